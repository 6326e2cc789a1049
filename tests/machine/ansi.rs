use crate::common::headless;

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
