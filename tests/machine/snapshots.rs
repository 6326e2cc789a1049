use super::picture::Picture;
use crate::common::run;
use std::fs;
use std::path::Path;
use tempfile::tempdir;

const SCRIPT: &str = "poke B800:00A4 48 1E 69 1E 00 07\nsnapshot greeting\n";

#[test]
fn every_programs_screens_are_as_stored() {
    let ended = run(Path::new(env!("CARGO_MANIFEST_DIR")), &["test", "tests/screens", "tests/formats"], "");
    assert_eq!(ended.status, 0, "{}{}", ended.stdout, ended.stderr);
}

#[test]
fn the_example_program_passes_its_own_snapshot_test() {
    #[path = "../../examples/reaction/program.rs"]
    mod example;
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/reaction");
    assert_eq!(b800::run_command(vec![example::program()], ["b800", "test", folder]), 0);
}

#[test]
fn a_snapshot_is_written_only_on_request_and_fails_on_one_attribute() {
    let folder = tempdir().unwrap();
    let (path, test) = (
        |name: &str| folder.path().join(name),
        |words: &[&str]| run(folder.path(), &[&["test", "."], words].concat(), ""),
    );
    fs::write(path("a.script"), SCRIPT).unwrap();
    let missing = test(&[]);
    assert!(missing.status == 1 && missing.stdout.contains("--update") && !path("greeting.snap").exists());
    assert_eq!([test(&["--update"]).status, test(&[]).status], [0, 0]);
    let stored = fs::read_to_string(path("greeting.snap")).unwrap();
    assert!(stored.contains("02 |  Hi␀ ") && stored.contains("\n02 07*2 1E*2 07*76\n"), "{stored}");

    fs::write(path("a.script"), SCRIPT.replace("69 1E", "69 1F")).unwrap();
    fs::write(path("b.script"), "sleep 1s").unwrap();
    let changed = test(&["--junit", "report.xml"]);
    assert_eq!(changed.status, 1);
    for said in
        ["a.script:2: ", "row 2, column 4: \"i\" is white on blue, not yellow on blue", "1 passed; 1 failed"]
    {
        assert!(changed.stdout.contains(said), "{}", changed.stdout);
    }
    assert!(Picture::open(&path("greeting.actual.png")).dots.contains(&0xFF_FFFF));
    let marked = Picture::open(&path("greeting.diff.png"));
    assert_eq!([18, 27, 36].map(|x| marked.at(x, 16) >> 16 > 0x70), [false, true, false]);
    let report = fs::read_to_string(path("report.xml")).unwrap();
    assert!(report.contains(r#"tests="2" failures="1""#) && report.contains("row 2, column 4"));
    assert_eq!(fs::read_to_string(path("greeting.snap")).unwrap(), stored);
}

#[test]
fn a_change_of_palette_alone_fails_and_a_damaged_snapshot_is_left_alone() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("a.script"), SCRIPT).unwrap();
    run(folder.path(), &["test", "--update", "."], "");
    fs::write(folder.path().join("a.script"), format!("int 10 AX=1000 BX=0401\n{SCRIPT}")).unwrap();
    assert!(
        run(folder.path(), &["test", "."], "")
            .stdout
            .contains("the dots differ (cursor, font or palette)\n  row 2, columns 3-4")
    );

    fs::write(folder.path().join("greeting.snap"), "b800 snapshot 1\n01 |short|").unwrap();
    assert!(
        run(folder.path(), &["test", "--update", "."], "")
            .stdout
            .contains("greeting.snap:2: expected 80 characters")
    );
    assert!(fs::read_to_string(folder.path().join("greeting.snap")).unwrap().ends_with("|short|"));
}

#[test]
fn another_picture_of_a_snapshots_name_is_left_alone() {
    let folder = tempdir().unwrap();
    let picture = || fs::read(folder.path().join("greeting.png")).unwrap();
    run(folder.path(), &["headless", "--script", "-"], "screenshot greeting.png");
    let before = picture();
    fs::write(folder.path().join("a.script"), SCRIPT).unwrap();
    let ended = run(folder.path(), &["test", "--update", "."], "");
    assert!(ended.status != 0 && ended.stdout.contains("has no greeting.snap beside it"), "{}", ended.stdout);
    assert_eq!(picture(), before);
}

#[test]
fn two_screens_cannot_be_stored_under_one_name() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("a.script"), SCRIPT).unwrap();
    fs::write(folder.path().join("b.script"), "snapshot greeting").unwrap();
    let ended = run(folder.path(), &["test", "--update", "."], "");
    assert!(ended.status == 1 && ended.stdout.contains("the same name"), "{}", ended.stdout);
}

#[test]
fn finding_no_script_is_an_error() {
    let ended = run(tempdir().unwrap().path(), &["test", "."], "");
    assert!(ended.status == 2 && ended.stderr.contains("no *.script"));
}
