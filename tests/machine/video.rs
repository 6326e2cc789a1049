use super::picture::Picture;
use super::printed;

const NO_CURSOR: &str = "int 10 AX=0100 CX=2000";

#[test]
fn each_adapter_has_its_size_and_its_colour_six() {
    for (options, segment, size, colour) in [
        ("--adapter vga", "B800", (720, 400), 0xAA5500),
        ("--adapter cga", "B800", (640, 200), 0xAA5500),
        ("--adapter mda", "B000", (720, 350), 0x00AA00),
        ("--adapter mda --phosphor amber", "B000", (720, 350), 0xC07800),
    ] {
        let picture = Picture::after(&format!("machine {options}\npoke {segment}:0 DB 06"));
        assert_eq!(((picture.width, picture.height), picture.at(0, 0)), (size, colour), "{options}");
    }
}

#[test]
fn the_ninth_dot_repeats_only_for_line_drawing_glyphs() {
    let picture = Picture::after(&format!("{NO_CURSOR}\npoke B800:0 DB 07 B2 07"));
    assert_eq!((picture.lit_lines(8).len(), picture.lit_lines(17).len()), (16, 0));
}

#[test]
fn the_mda_underlines_brightens_reverses_and_hides() {
    let picture = Picture::after(&format!(
        "machine --adapter mda\n{NO_CURSOR}\npoke B000:0 20 01 DB 0F 20 70 DB 00 20 40"
    ));
    assert_eq!(picture.lit_lines(4), [12]);
    assert_eq!([13, 22, 31, 40].map(|x| picture.at(x, 5)), [0x55FF55, 0x00AA00, 0, 0]);
    assert_eq!(
        printed(
            "machine --adapter mda\npoke B000:0 41\npeek B100:0 1\npeek B800:0 1\nint 10 AX=0F00\nshow AX"
        ),
        "41 FF AX=5007"
    );
}

#[test]
fn the_cursor_has_its_shape_and_place() {
    assert_eq!(Picture::after("").lit_lines(0), [13, 14]);
    assert_eq!(Picture::after("machine --adapter cga").lit_lines(0), [6, 7]);
    assert_eq!(Picture::after("machine --adapter mda").lit_lines(0), [11, 12]);
    assert_eq!(
        Picture::after("int 10 AX=0100 CX=0007\nint 10 AX=0200 DX=0002").lit_lines(18),
        Vec::from_iter(0..16)
    );
    assert_eq!(Picture::after("machine --adapter cga\nint 10 AX=0100 CX=0601").lit_lines(0), [0, 1, 6, 7]);
    // Row 2, column 3 is cell 163, which is A3h.
    assert_eq!(printed("int 10 AX=0200 DX=0203\nout 3D4 0F\nin 3D5\nshow AX\npeek 40:50 2"), "AX=00A3 03 02");
}

/// Sixteen frames last 228.3 ms on the VGA, 267.0 ms on the CGA and 321.2 ms on the MDA.
#[test]
fn blinking_follows_the_adapters_frame_count() {
    for (adapter, segment, half) in [("vga", "B800", 228), ("cga", "B800", 267), ("mda", "B000", 321)] {
        let after = |millis: u32| {
            Picture::after(&format!("machine --adapter {adapter}\npoke {segment}:2 DB 87\nsleep {millis}ms"))
        };
        assert_eq!(
            [half, half + 1, 2 * half + 1].map(|millis| after(millis).at(12, 3) != 0),
            [true, false, true],
            "{adapter}"
        );
        assert_eq!(
            [half / 2, half / 2 + 1].map(|millis| after(millis).lit_lines(0).len()),
            [2, 0],
            "{adapter}"
        );
    }
}

#[test]
fn bit_seven_is_a_bright_background_until_the_next_mode_set() {
    for (adapter, blink_off) in [("vga", "int 10 AX=1003 BX=0000"), ("cga", "out 3D8 09")] {
        let background = |then: &str| {
            Picture::after(&format!("machine --adapter {adapter}\n{blink_off}\n{then}\npoke B800:0 20 97"))
                .at(0, 0)
        };
        assert_eq!([background(""), background("int 10 AX=0003")], [0x5555FF, 0x0000AA]);
    }
}

/// A VGA line takes 31.78 µs, of which 25.4 are visible; the vertical sync is lines 412 and 413.
#[test]
fn the_status_port_follows_the_beam() {
    assert_eq!(
        printed("at 10us\nin 3DA\nshow AX\nat 28us\nin 3DA\nshow AX\nat 13110us\nin 3DA\nshow AX"),
        "AX=0000 AX=0001 AX=0009"
    );
}

#[test]
fn a_font_loads_through_the_ports() {
    let plane_two = "out 3C4 2\nout 3C5 4\nout 3C4 4\nout 3C5 7\nout 3CE 6\nout 3CF 4";
    let text_again = "out 3C4 2\nout 3C5 3\nout 3C4 4\nout 3C5 3\nout 3CE 6\nout 3CF E";
    let picture = Picture::after(&format!("{NO_CURSOR}\n{plane_two}\npoke A000:0400 80 00 80\n{text_again}"));
    assert_eq!(picture.lit_lines(0), [0, 2]);
}

#[test]
fn line_compare_splits_the_screen() {
    // Page 1 on top; from scan line 32 on, which is the third row, address 0.
    let split = "int 10 AX=0501\nout 3D4 18\nout 3D5 1F\nout 3D4 7\nout 3D5 F\nout 3D4 9\nout 3D5 F";
    assert_eq!(printed(&format!("poke B800:0 61\npoke B800:10A0 62\n{split}\ntext -")), "b a");
}

#[test]
fn a_string_is_written_with_its_attributes() {
    let script = "poke 2000:0 48 1E 69 2F\nint 10 AX=1303 CX=2 DX=004F ES=2000\npeek B800:9E 4\nint 10 AX=0300\nshow DX";
    assert_eq!(printed(script), "48 1E 69 2F DX=0101");
}

#[test]
fn palette_calls_read_back_what_they_set() {
    let script = "int 10 AX=1000 BX=2A05\nint 10 AX=1007 BX=0005\nshow BX\n\
        int 10 AX=1010 BX=002A DX=3F00 CX=2001\nint 10 AX=1015 BX=002A\nshow DX CX\npoke B800:0 DB 05";
    assert_eq!(printed(script), "BX=2A05 DX=3F00 CX=2001");
    assert_eq!(Picture::after(script).at(0, 0), 0xFF8204);
}
