//! The modes other than 80x25 text.

use super::picture::Picture;
use super::printed;
use crate::common::headless;
use crate::mutator::rounds;
use b800::{Adapter, Config, Machine, Program, Random, Registers};
use std::fs;
use tempfile::tempdir;

const WHITE: u32 = 0xFF_FFFF;
const ROWS_43: &str = "int 10 AX=1201 BX=0030\nint 10 AX=0003\nint 10 AX=1112";

fn teletype(text: &str) -> String {
    text.bytes().map(|byte| format!("int 10 AX=0E{byte:02X} BX=0003\n")).collect()
}

/// The coordinates of the pixels that are not black.
fn lit(script: &str) -> Vec<(usize, usize)> {
    let picture = Picture::after(script);
    let dots = (0..picture.dots.len()).filter(|&dot| picture.dots[dot] != 0);
    dots.map(|dot| (dot % picture.width, dot / picture.width)).collect()
}

#[test]
fn each_mode_has_its_dots_and_cells_and_scrolls_its_text() {
    for (setting, size, columns, rows) in [
        ("int 10 AX=0001", (360, 400), 40, 25),
        ("int 10 AX=1111", (720, 400), 80, 28),
        (ROWS_43, (640, 350), 80, 43),
        ("int 10 AX=1112", (720, 400), 80, 50),
        ("int 10 AX=0004", (320, 200), 40, 25),
        ("int 10 AX=0006", (640, 200), 80, 25),
        ("int 10 AX=000D", (320, 200), 40, 25),
        ("int 10 AX=000E", (640, 200), 80, 25),
        ("int 10 AX=0010", (640, 350), 80, 25),
        ("int 10 AX=0010\nint 10 AX=1123 BX=0003", (640, 350), 80, 43),
        ("int 10 AX=0011", (640, 480), 80, 30),
        ("int 10 AX=0012", (640, 480), 80, 30),
        ("int 10 AX=0013", (320, 200), 40, 25),
        ("machine --adapter cga\nint 10 AX=0001", (320, 200), 40, 25),
        ("machine --adapter cga\nint 10 AX=0004", (320, 200), 40, 25),
        ("machine --adapter cga\nint 10 AX=0006", (640, 200), 80, 25),
    ] {
        // The third letter wraps from the last cell.
        let corner = format!("int 10 AX=0200 DX={:02X}{:02X}", rows - 1, columns - 2);
        let script = format!("{setting}\n{corner}\n{}text t\ndump d\nscreenshot s.png", teletype("abc"));
        let folder = tempdir().unwrap();
        headless(folder.path(), &script);
        let picture = Picture::open(&folder.path().join("s.png"));
        assert_eq!((picture.width, picture.height), size, "{setting}");
        let expected = format!("{:columns$}\n", "").repeat(rows - 2)
            + &format!("{:>columns$}\n{:columns$}\n", "ab", "c");
        assert_eq!(fs::read_to_string(folder.path().join("t")).unwrap(), expected, "{setting}");
        assert_eq!(fs::read(folder.path().join("d")).unwrap().len(), 2 * columns * rows, "{setting}");
    }
}

#[test]
fn the_bios_reads_back_a_character_that_it_drew() {
    for mode in [0x04, 0x06, 0x0D, 0x12, 0x13] {
        let script = format!("int 10 AX={mode:04X}\nint 10 AX=09E4 BX=0001 CX=1\nint 10 AX=0800\nshow AX");
        assert_eq!(printed(&script), "AX=00E4", "{mode}");
    }
}

#[test]
fn text_is_found_off_the_grid() {
    // Panned by three dots, and raised by five lines of 80 bytes.
    let moved = "in 3DA\nout 3C0 33 03\nout 3D4 0C\nout 3D5 01\nout 3D4 0D\nout 3D5 90";
    let script =
        format!("int 10 AX=0012\nint 10 AX=0200 DX=0505\n{}{moved}\ntext -", teletype("A game, 2 up"));
    assert_eq!(printed(&script), "A game, 2 up");
}

#[test]
fn the_cga_has_three_palettes_and_a_chosen_colour() {
    for (setting, colours) in [
        ("int 10 AX=0004", [0, 0x55FFFF, 0xFF55FF, WHITE]),
        ("int 10 AX=0004\nout 3D9 01", [0x0000AA, 0x00AA00, 0xAA0000, 0xAA5500]),
        ("int 10 AX=0005", [0, 0x55FFFF, 0xFF5555, WHITE]),
        ("int 10 AX=0006\nint 10 AX=0B00 BX=000E", [0, 0, 0, 0xFFFF55]),
    ] {
        let picture = Picture::after(&format!("machine --adapter cga\n{setting}\npoke B800:2000 1B"));
        assert_eq!([0, 1, 2, 3].map(|x| picture.at(x, 1)), colours, "{setting}");
    }
}

#[test]
fn the_prompts_mode_command_sets_each_size() {
    for (words, columns, rows) in
        [("co40", 40, 25), ("80,43", 80, 43), ("con lines=43", 80, 43), ("con cols=40 lines=50", 40, 50)]
    {
        let script = format!("run shell\ntype \"mode {words}\\r\"\nwait-quiet\ntext -");
        let screen = headless(tempdir().unwrap().path(), &script);
        assert_eq!(
            (screen.lines().next().unwrap().len(), screen.lines().count()),
            (columns, rows),
            "{words}"
        );
    }
}

#[test]
fn rows_of_two_lines_give_160_by_100() {
    let registers = "out 3D8 09\nout 3D4 06\nout 3D5 64\nout 3D4 09\nout 3D5 01";
    // The right half of the last of 8,000 cells.
    let dots = lit(&format!("machine --adapter cga\n{registers}\npoke B800:3E7E DE 0F"));
    assert_eq!((dots.len(), dots[0], dots[7]), (8, (636, 198), (639, 199)));
}

#[test]
fn panning_moves_the_picture_left_and_may_stop_at_the_split() {
    let dot = "int 10 AX=0C0F CX=0010 DX=0000\nin 3DA";
    assert_eq!(lit(&format!("int 10 AX=000D\n{dot}\nout 3C0 33 03")), [(13, 0)]);
    assert_eq!(lit(&format!("int 10 AX=0013\n{dot}\nout 3C0 33 06")), [(13, 0)]);
    let split = "out 3D4 18\nout 3D5 63\nout 3D4 07\nout 3D5 0F\nout 3D4 09\nout 3D5 80";
    assert_eq!(lit(&format!("int 10 AX=000D\n{dot}\nout 3C0 33 03\n{split}")), [(13, 0), (13, 50)]);
    assert_eq!(lit(&format!("int 10 AX=000D\n{dot}\nout 3C0 33 03 30 21\n{split}")), [(13, 0), (16, 50)]);
}

#[test]
fn text_scrolls_smoothly() {
    // With nine dots to a cell, 2 pans by three. The first four lines are skipped.
    let dots =
        lit("int 10 AX=0100 CX=2000\npoke B800:2 DB 07\nin 3DA\nout 3C0 33 02\nout 3D4 08\nout 3D5 04");
    assert_eq!((dots.len(), dots[0], dots[9 * 12 - 1]), (9 * 12, (6, 0), (14, 11)));
}

#[test]
fn the_dac_mask_hides_bits_of_a_dot() {
    assert_eq!(Picture::after("int 10 AX=0013\npoke A000:0 2F\nout 3C6 0F").at(0, 0), WHITE);
}

#[test]
fn unchaining_mode_13_shows_its_bytes_at_every_fourth_offset() {
    let unchain = "out 3C4 04\nout 3C5 06\nout 3D4 14\nout 3D5 00\nout 3D4 17\nout 3D5 E3";
    assert_eq!(lit(&format!("int 10 AX=0013\npoke A000:5 0F\n{unchain}")), [(17, 0)]);
}

/// With 480 lines, a frame has 525 of 31.78 µs, and the sync is lines 490 and 491.
#[test]
fn the_retrace_follows_the_registers() {
    let script = "int 10 AX=0012\nat 13110us\nin 3DA\nshow AX\nat 15580us\nin 3DA\nshow AX\nat 32263us\nin 3DA\nshow AX";
    assert_eq!(printed(script), "AX=0000 AX=0009 AX=0009");
}

#[test]
fn a_vga_tells_of_itself_and_a_cga_does_not() {
    let calls = "int 10 AX=1A00\nshow AX BX\nint 10 AX=1200 BX=0010\nshow BX\nint 10 AX=1C00 CX=7\nshow AX";
    assert_eq!(printed(calls), "AX=1A1A BX=0008 BX=0003 AX=1C00");
    assert_eq!(printed(&format!("machine --adapter cga\n{calls}")), "AX=1A00 BX=0000 BX=0010 AX=1C00");
    // The mode and columns; then rows, character height, displays, colours, pages and the code of the lines.
    let state = "int 10 AX=0012\nint 10 AX=1B00 ES=2000\nshow AX\npeek 2000:4 3\npeek 2000:22 9";
    assert_eq!(printed(state), "AX=1B1B 12 50 00 1E 10 00 08 00 10 00 01 03");
}

#[test]
fn ansi_sys_follows_the_mode() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("a"), "\x1b[=19h\x1b[2J\x1b[25;99Hxy").unwrap();
    headless(folder.path(), "file A from a\nrun type a\nwait-exit\ntext t\nscreenshot s.png");
    let text = fs::read_to_string(folder.path().join("t")).unwrap();
    assert!(text.ends_with(&format!("{:>40}\n{:40}\n", "x", "y")), "{text}");
    assert_eq!(Picture::open(&folder.path().join("s.png")).at(0, 0), 0);
}

#[test]
fn a_gif_that_meets_graphics_is_4_to_3_throughout() {
    let folder = tempdir().unwrap();
    let graphics = "int 10 AX=0013\npoke A000:F9FF 0F\nsleep 100ms";
    headless(folder.path(), &format!("machine --gif a.gif\npoke B800:0 DB 04\nsleep 100ms\n{graphics}"));
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(fs::File::open(folder.path().join("a.gif")).unwrap()).unwrap();
    assert_eq!((decoder.width(), decoder.height()), (640, 480));
    let frames: Vec<_> = decoder.into_iter().map(Result::unwrap).collect();
    assert_eq!(frames[0].buffer[..4], [0xAA, 0, 0, 0xFF]);
    assert!(frames.last().unwrap().buffer.ends_with(&[0xFF; 8]));
    assert_eq!(frames.iter().map(|frame| frame.delay).sum::<u16>(), 120);
}

#[test]
fn a_stored_snapshot_of_another_size_opens_and_is_compared() {
    let folder = tempdir().unwrap();
    for ending in ["snap", "png"] {
        let sample = format!("{}/tests/formats/snapshot-2.{ending}", env!("CARGO_MANIFEST_DIR"));
        fs::copy(sample, folder.path().join(format!("s.{ending}"))).unwrap();
    }
    headless(folder.path(), &format!("int 10 AX=0013\n{}snapshot s", teletype("Hi")));
    fs::write(folder.path().join("other.script"), format!("{ROWS_43}\nsnapshot s")).unwrap();
    let ended = crate::common::run(folder.path(), &["headless", "--script", "other.script"], "");
    assert!(ended.stderr.contains("the screen has 80x43 cells, not 40x25"), "{}", ended.stderr);
}

#[test]
fn any_registers_and_calls_leave_a_picture_of_the_geometry() {
    let meddler = Program::new("meddle", "Writes noise to the adapter", async |pc, arguments| {
        let mut random = Random::new(arguments[0].parse().unwrap());
        let mut below = |limit| random.below(limit) as u16;
        let mut call = Registers::default();
        call.ax = below(0x14);
        pc.interrupt(0x10, call).await;
        for _ in 0..30 {
            let port = [0x3C4, 0x3CE, 0x3D4, 0x3D4, 0x3B4, 0x3D8, 0x3C0][usize::from(below(7))];
            pc.write_port(port, below(0x19) as u8);
            pc.write_port(if port == 0x3C0 { port } else { port + 1 }, below(256) as u8);
            pc.poke(0x40, 0x49 + below(0x42), below(256) as u8);
            pc.poke(0xA000 + below(0x2000), 0, pc.peek(0xA000 + below(0x2000), 1));
            (call.ax, call.bx, call.cx, call.dx) =
                (0x100 + below(0x1B00), below(0x1_0000), below(99), below(0x1_0000));
            pc.interrupt(0x10, call).await;
        }
        Ok(0)
    });
    for seed in 0..rounds(60) {
        let mut config = Config::default();
        config.adapter =
            [Adapter::Vga, Adapter::Vga, Adapter::Cga, Adapter::Mda(Default::default())][seed % 4];
        let mut machine = Machine::new(&config);
        machine.start(&meddler, &[&seed.to_string()]);
        assert!(matches!(machine.outcome(), Some(Ok(0))), "{seed}: {:?}", machine.outcome());
        let (width, height) = b800::measure::draw_unscaled(&mut Default::default(), &machine);
        assert!((1..=width * height).contains(&machine.cells().len()), "{seed}");
    }
}
