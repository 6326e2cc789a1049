use crate::common::headless;
use b800::{Config, Key, Machine, Program, Time};

/// The screen's rows and its cells after TYPE has shown `text`, which is written as in a script.
fn typed(text: &str) -> (Vec<String>, Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    let screen = headless(
        folder.path(),
        &format!("file A.ANS text \"{text}\"\nrun type a.ans\nwait-exit\ntext -\ndump cells"),
    );
    (
        screen.lines().map(|row| row.trim_end().into()).collect(),
        std::fs::read(folder.path().join("cells")).unwrap(),
    )
}

#[test]
fn column_80_wraps_at_once_unless_wrapping_is_off() {
    let full = "x".repeat(80);
    assert_eq!(typed(&format!(r"{full}\r\ny")).0[..3], [&full, "", "y"]);
    assert_eq!(typed(&format!(r"\e[=7l{full}z\r\ny")).0[..2], [&format!("{}z", &full[1..]), "y"]);
}

#[test]
fn moves_stop_at_the_edges_and_the_position_is_saved() {
    let rows = typed(r"\e[2;3Ha\e[s\e[99A\e[99Db\e[99B\e[2Cc\e[ud").0;
    assert_eq!([&rows[0], &rows[1], &rows[24]], ["b", "  ad", "   c"]);
}

#[test]
fn colours_and_erasing() {
    let cells = typed(r"junk\e[44m\e[2J\e[1;31ma\e[0;5;7mb\e[0;42m\e[K").1;
    assert_eq!((&cells[..6], &cells[158..162]), (&b"a\x1Cb\xF0 \x27"[..], &b" \x27 \x17"[..]));
}

/// The console takes 16 bytes at a time, so each padding cuts the sequences at another place.
#[test]
fn unknown_sequences_are_swallowed_whole_wherever_they_are_cut() {
    let unknown = r#"\e[?25l\e[0;59;\"dir\";13p\e]0;title\x07\e(B\e[38;5;1m\e[1 q\e[6n"#;
    for padding in 0..16 {
        let (rows, cells) = typed(&format!(r"{}{unknown}ok", r"\r".repeat(padding)));
        assert_eq!((rows.concat().as_str(), cells[1]), ("ok", 0x07));
    }
}

#[test]
fn a_1a_hides_the_sauce_record() {
    assert_eq!(typed(r"art\x1ASAUCE00").0.concat(), "art");
}

/// Each value is the masks of MS-DOS 4.0's table applied to 9A, which is blinking light green on blue.
#[test]
fn every_attribute_follows_the_table() {
    let colours = [0, 4, 2, 6, 1, 5, 3, 7];
    let mut cases =
        vec![(0, 0x07), (1, 0x9A), (2, 0x9A), (4, 0x99), (5, 0x9A), (7, 0xF8), (8, 0x88), (39, 0x9A)];
    cases.extend((30..).zip(colours.map(|colour| 0x98 | colour)));
    cases.extend((40..).zip(colours.map(|colour| 0x8A | colour << 4)));
    let text: String = cases.iter().map(|(number, _)| format!(r"\e[0;1;5;32;44m\e[{number}mx")).collect();
    for ((number, attribute), cell) in cases.into_iter().zip(typed(&text).1.chunks(2)) {
        assert_eq!(cell[1], attribute, "{number}");
    }
}

#[test]
fn markers_count_for_nothing_and_either_letter_sets_a_mode() {
    let full = "x".repeat(79);
    for off in ["7l", "=7l", "?7l", "7;3l"] {
        assert_eq!(typed(&format!(r"\e[{off}{full}yz")).0[..2], [&format!("{full}z"), ""], "{off}");
    }
    assert_eq!(typed(&format!(r"\e[7l\e[7h{full}yz")).0[1], "z");
    for (command, expected) in [("3h", "b"), ("=3l", "b"), ("?2J", "b"), ("=8h", "ab"), ("=20h", "ab")] {
        assert_eq!(typed(&format!(r"a\e[{command}b")).0[0], expected, "{command}");
    }
}

#[test]
fn numbers_are_bytes_and_a_row_off_the_screen_voids_a_move() {
    assert_eq!(typed(r"a\e[26;10Hb\e[258Cc\e[1;200H\e[76Dd").0[0], "ab dc");
}

#[test]
fn a_control_code_ends_a_sequence() {
    assert_eq!(typed(r"a\e[3\x081m").0[0], "1m");
}

#[test]
fn scrolling_brings_in_a_row_of_the_current_attribute() {
    for scroll in [r"\e[25;1H\n", r"\e[25;80Hx"] {
        assert_eq!(typed(&format!(r"\e[44m{scroll}")).1[3998..], *b" \x17");
    }
}

#[test]
fn the_cursor_report_has_two_digits_each_and_a_return() {
    for (place, report) in [("12;34", b"\x1b[12;34R\r"), ("1;2", b"\x1b[01;02R\r")] {
        let asker = Program::new("ask", "", async |pc, arguments| {
            let place = &arguments[0];
            pc.write(format!("\x1b[6n\x1b[{place}H\x1b[6n").as_bytes()).await;
            let byte = |key| match key {
                Key::Escape => 0x1B,
                Key::Enter => b'\r',
                Key::Char(glyph) => glyph as u8,
                _ => 0,
            };
            pc.write_file("REPLY", &Vec::from_iter(std::iter::from_fn(|| pc.poll_key()).map(byte)))?;
            Ok(0)
        });
        let mut machine = Machine::new(&Config::default());
        machine.start(&asker, &[place]);
        machine.run_for(Time::from_secs(1));
        assert_eq!(machine.pc().read_file("REPLY").unwrap().unwrap(), report);
    }
}

#[test]
fn a_file_that_is_shown_types_nothing_at_the_prompt() {
    let screen = |sequences: &str| {
        let script = format!(
            "file A text \"{sequences}\"\nrun shell\ntype \"type a\\rmore a\\recho ok\\r\"\nwait-quiet\ntext -"
        );
        headless(tempfile::tempdir().unwrap().path(), &script)
    };
    assert_eq!(screen(r#"\e[6n\e[13;\"del a\";13p"#), screen(r"\e[0m"));
}
