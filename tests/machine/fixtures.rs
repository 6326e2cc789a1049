//! Where a script's files come from: includes, copied folders, and the drives of a test.

use super::{assert_prints, folder_with};
use std::fs;

/// It fails if it finds what it has written before.
const WRITER: &str = r#"run shell
expect-no-file NEW.TXT
expect-file OLD.TXT "old"
type "echo new> new.txt\rdel old.txt\r"
wait-quiet
expect-file NEW.TXT "new"
expect-no-file OLD.TXT
"#;

fn names(folder: &tempfile::TempDir, inside: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.path().join(inside)).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn a_fixture_is_the_same_for_every_run() {
    for (first_line, options) in [
        ("folder . from game", ""),
        ("machine --drive game", ""),
        ("machine --mount C=game", ""),
        ("", " --drive t/game"),
        ("machine --drive elsewhere", " --drive t/game"),
    ] {
        let folder =
            folder_with(&[("t/a.script", &format!("{first_line}\n{WRITER}")), ("t/game/old.txt", "old")]);
        for _ in 0..2 {
            assert_prints(&folder, &format!("test t{options}"), 0, &[]);
        }
        assert_eq!([names(&folder, "t/game"), names(&folder, "")], [["old.txt"], ["t"]], "{first_line}");
    }
    assert_prints(
        &folder_with(&[("a.script", WRITER)]),
        "test . --drive absent",
        1,
        &["drive absent: No such file"],
    );
}

#[test]
fn a_test_does_not_change_the_folder_of_its_program() {
    let script = "run game/GO.BAT\nwait-exit\nexpect-file NEW.TXT \"new\"";
    let folder = folder_with(&[("a.script", script), ("game/GO.BAT", "echo new> new.txt")]);
    assert_prints(&folder, "test .", 0, &[]);
    assert_eq!(names(&folder, "game"), ["GO.BAT"]);
}

#[test]
fn a_scripts_own_drive_is_written_by_headless_but_never_by_test() {
    let script = format!("machine --drive game\n{WRITER}");
    let folder = folder_with(&[("t/a.script", &script), ("game/old.txt", "old"), ("t/game/other", "")]);
    assert_prints(&folder, "test t", 0, &[]);
    assert_eq!(names(&folder, "game"), ["old.txt"]);
    assert_prints(&folder, "headless --script t/a.script", 0, &[]);
    assert_eq!(names(&folder, "game"), ["new.txt"]);
    let folder = folder_with(&[("t/a.script", "machine --drive missing\nsleep 1s")]);
    assert_prints(&folder, "test t", 0, &[]);
    assert!(!folder.path().join("missing").exists());
}

#[test]
fn a_package_brings_the_folder_that_cd_names() {
    let folder = folder_with(&[("game/DATA/MAP", "caves"), ("game/PLAY.BAT", "@type MAP")]);
    assert_prints(&folder, "exec --cd DATA game", 0, &["caves"]);
}

#[test]
fn folders_and_zips_are_copied_over_each_other() {
    let zip = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/zip-layer-1/game.zip");
    let script = format!(
        r#"folder . from one
        folder SUB from two
        file sub/B.TXT text third
        folder D: from {zip:?}
        expect-file SUB/A.TXT "second"
        expect-file SUB/B.TXT "third"
        expect-file SUB/DEEP/C "deep"
        expect-file D:/LEVELS/TWO.DAT"#
    );
    let files = [
        ("s", &script[..]),
        ("one/sub/a.txt", "first"),
        ("one/sub/deep/c", "deep"),
        ("two/A.TXT", "second"),
        ("two/b.txt", ""),
    ];
    assert_prints(&folder_with(&files), "headless --script s", 0, &[]);
}

#[test]
fn a_copied_file_has_the_same_date_on_every_host() {
    // It opens A, asks for its date, and exits with the low byte: 3 << 5 | 30 for 30 March.
    let code = r"\xB8\x00\x3D\xBA\x14\x01\xCD\x21\x93\xB8\x00\x57\xCD\x21\x88\xD0\xB4\x4C\xCD\x21A\x00";
    let script =
        format!("folder . from one\nfile T.COM text \"{code}\"\nrun T.COM\nwait-exit\nexpect-status 126");
    assert_prints(&folder_with(&[("s", &script), ("one/a", "")]), "headless --script s", 0, &[]);
}

#[test]
fn an_included_file_finds_its_own_files_and_is_named_in_errors() {
    let folder = folder_with(&[
        ("t/a.script", "include ../parts/start.inc\nexpect-file X \"data\"\ninclude ../parts/check.inc"),
        ("parts/start.inc", "\u{FEFF}mask /x/\r\nfile X from data.txt\r\ninclude run.inc\r\n\x1A"),
        ("parts/run.inc", "run shell"),
        ("parts/data.txt", "data"),
        ("parts/check.inc", "\nexpect \"absent\""),
    ]);
    assert_prints(&folder, "test t", 1, &["t/a.script:3: t/../parts/check.inc:2: \"absent\" is not"]);
    fs::write(folder.path().join("parts/run.inc"), "slep 1s").unwrap();
    assert_prints(
        &folder,
        "test t",
        2,
        &["t/a.script:1: t/../parts/start.inc:3: t/../parts/run.inc:1: slep"],
    );
}

#[test]
fn includes_without_an_end_are_refused() {
    let many = |name: &str| format!("include {name}\n").repeat(30);
    let folder = folder_with(&[
        ("a", "include b"),
        ("b", "include a"),
        ("d/c", "include ../d/c"),
        ("1", &many("2")),
        ("2", &many("3")),
        ("3", &many("4")),
        ("4", ""),
    ]);
    for (script, cause) in [("a", "includes itself"), ("d/c", "16 deep"), ("1", "at most 10000 files")] {
        assert_prints(&folder, &format!("headless --script {script}"), 2, &[cause]);
    }
}

#[test]
fn a_script_that_another_includes_is_no_test_of_its_own() {
    let folder =
        folder_with(&[("a.script", "run menu\ninclude part.script"), ("part.script", "wait \"Programs\"")]);
    assert_prints(&folder, "test .", 0, &["1 passed; 0 failed"]);
}
