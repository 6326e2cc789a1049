//! `b800 test` on a whole suite: what it stores, removes, asks and reports.

use super::{assert_prints, folder_with};
use crate::common::run;
use std::fs;
use tempfile::TempDir;

/// The line that puts `text` at the start of the second row.
fn show(text: &str) -> String {
    text.bytes().fold("poke B800:00A0".into(), |line, byte| format!("{line} {byte:X} 07"))
}

fn write(folder: &TempDir, name: &str, lines: &[&str]) {
    fs::write(folder.path().join(name), lines.join("\n")).unwrap();
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

fn names(folder: &TempDir) -> String {
    let entries = fs::read_dir(folder.path()).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names.join(" ")
}

/// The scripts `a` and `b`, with their stored snapshots of the same names.
fn stored_pair() -> TempDir {
    let folder = folder_with(&[]);
    for name in ["a", "b"] {
        write(&folder, &format!("{name}.script"), &[&show("good"), &format!("snapshot {name}")]);
    }
    assert_prints(&folder, "test --update .", 0, &["wrote ./a.snap\nwrote ./a.png\nwrote ./b.snap"]);
    folder
}

#[test]
fn an_update_stores_only_from_scripts_that_otherwise_pass() {
    let folder = stored_pair();
    assert!(!assert_prints(&folder, "test --update .", 0, &[]).contains("wrote"));
    write(&folder, "b.script", &[&show("fine"), "snapshot b"]);
    for failing in ["snapshot a\nsnapshot new\nexpect \"good\"", "run type NONE\nwait-exit\nsnapshot a"] {
        write(&folder, "a.script", &[failing]);
        assert!(!assert_prints(&folder, "test --update .", 1, &["1 passed; 1 failed"]).contains("wrote ./a"));
        assert!(read(&folder, "a.snap").contains("|good") && !names(&folder).contains("new"));
    }
    assert!(read(&folder, "b.snap").contains("|fine"));
}

#[test]
fn an_update_does_not_take_a_snapshot_from_a_script_that_matches_it() {
    let folder = stored_pair();
    write(&folder, "0.script", &[&show("else"), "snapshot a"]);
    assert_prints(
        &folder,
        "test --update .",
        1,
        &["0.script:2 and ./a.script:2 show different screens", "2 passed"],
    );
    assert!(read(&folder, "a.snap").contains("|good"));
}

#[test]
fn an_empty_script_fails() {
    for text in ["", "\u{FEFF}# only a note\r\n\r\n", "machine --seed 2\nfile A text b"] {
        assert_prints(&folder_with(&[("a.script", text)]), "test .", 1, &["a.script: the script is empty"]);
    }
}

#[test]
fn a_mask_hides_what_matches_and_nothing_else() {
    let folder = folder_with(&[]);
    write(&folder, "a.script", &[&show("took 250"), "snapshot a"]);
    assert_prints(&folder, "test --update .", 0, &[]);
    for (mask, text, status) in [
        (r"mask /\d+/", "took 731", 0),
        (r"mask /\d+/", "took 9", 0),
        (r"mask /\d+/", "took 12345", 0),
        (r"mask /\d+/", "took ERR", 1),
        (r"mask /\d+/", "look 731", 1),
        ("mask /\\d+/\nunmask", "took 731", 1),
        ("mask \"731\"", "took 731", 0),
        ("mask 6 2 3 1", "took ERR", 0),
        ("mask 6 2 2 9", "took ERR", 1),
    ] {
        write(&folder, "a.script", &[mask, &show(text), "snapshot a"]);
        assert_prints(&folder, "test .", status, &[]);
        if status == 0 {
            assert_prints(&folder, "test --update .", 0, &[]);
            assert!(read(&folder, "a.snap").contains("|took 250"), "{mask} {text}");
        }
    }
}

#[test]
fn a_mask_covers_the_dots_of_its_cells_in_every_mode() {
    for mode in ["01", "04", "06", "10", "12", "13"] {
        let script = |mask: &str, digit: u8| {
            format!(
                "{mask}\nint 10 AX=00{mode}\nint 10 AX=0200 DX=0A14\nint 10 AX=093{digit} BX=0001 CX=1\nsnapshot a"
            )
        };
        let folder = folder_with(&[("a.script", &script("", 1))]);
        assert_prints(&folder, "test --update .", 0, &[]);
        for (mask, status) in [(r"mask /\d/", 0), ("mask 21 11 1 1", 0), ("mask 21 12 9 9", 1)] {
            write(&folder, "a.script", &[&script(mask, 8)]);
            assert_prints(&folder, "test .", status, &[]);
        }
    }
}

#[test]
fn a_filter_chooses_scripts_and_options_reach_them_all() {
    let folder = folder_with(&[
        ("t/Mono.script", "machine --adapter cga\nint 10 AX=0F00\nshow AX\nexpect \"x\""),
        ("t/other.script", "sleep 1s"),
    ]);
    assert_prints(&folder, "test t --filter OTH", 0, &["1 passed; 0 failed; 1 filtered out"]);
    assert_prints(&folder, "test t -f mono -f other --adapter mda", 1, &["AX=5007", "1 passed; 1 failed"]);
    assert_prints(&folder, "test t --filter none", 2, &["whose path holds none"]);
    assert_prints(&folder, "test t other", 2, &["use --filter"]);
    assert_prints(&folder, "test t --wav a.wav", 2, &["--wav captures one script"]);
    assert_prints(&folder, "test t --wav a.wav -f other", 0, &[]);
    assert_eq!(names(&folder), "a.wav t");
}

#[test]
fn leftovers_are_reported_and_removed_only_on_request() {
    let folder = stored_pair();
    write(&folder, "a.script", &["snapshot a"]);
    write(&folder, "b.script", &["snapshot b"]);
    write(&folder, "foreign.snap", &["---", "source: lib.rs", "---"]);
    write(&folder, "logo.png", &[]);
    assert!(!assert_prints(&folder, "test --prune .", 1, &[]).contains("removed"));
    let all = names(&folder);

    // Neither a filter nor a line that cannot be read makes a snapshot unused.
    assert!(!assert_prints(&folder, "test --prune . --filter a.s", 1, &[]).contains("removed"));
    write(&folder, "b.script", &["snapshto b"]);
    assert!(!assert_prints(&folder, "test --prune .", 2, &[]).contains("removed"));
    write(&folder, "b.script", &["sleep 1s"]);
    assert_prints(&folder, "test --prune b.script", 0, &[]);
    assert_prints(
        &folder,
        "test . -f b.s",
        0,
        &["unused: ./b.snap\nunused: ./b.png\nstale: ./b.actual.png\nstale: ./b.diff.png\n`"],
    );
    assert_prints(&folder, "test . -f b.s --deny-unused", 1, &[]);
    assert_eq!(names(&folder), all);

    write(&folder, "a.script", &[&show("good"), "snapshot a"]);
    assert_prints(&folder, "test --prune .", 0, &["removed ./a.diff.png", "removed ./b.snap"]);
    assert_eq!(names(&folder), "a.png a.script a.snap b.script foreign.snap logo.png");
}

#[test]
fn a_review_stores_what_is_accepted() {
    let folder = stored_pair();
    write(&folder, "a.script", &[&show("gold"), "snapshot a"]);
    write(&folder, "b.script", &[&show("food"), "snapshot b", "snapshot c"]);
    let review = |answers| run(folder.path(), &["test", "--review", "."], answers);
    assert!(review("").status == 1 && !names(&folder).contains("c.snap"));
    let ended = review("what?\nn\nw\nY\r\nq\n");
    assert!(
        ended.status == 1
            && ended.stdout.contains("\n  ^\n1 of 3: ./a.script:2")
            && ended.stdout.contains("stored 1 of 3"),
        "{}",
        ended.stdout
    );
    assert!(read(&folder, "a.snap").contains("|good") && read(&folder, "b.snap").contains("|food"));
    assert_eq!(review("a\n").status, 0);
    assert_eq!(names(&folder), "a.png a.script a.snap b.png b.script b.snap c.png c.snap");
}

#[test]
fn the_web_page_holds_its_pictures_and_keeps_text_as_text() {
    let folder = stored_pair();
    write(&folder, "a.script", &[&show("<b>&x"), "snapshot a", "text -", "expect \"<i>\""]);
    assert_prints(&folder, "test . --html out/r.html", 1, &[]);
    let page = read(&folder, "out/r.html");
    // Stored, new, their difference, and the last screen. Every PNG begins like this.
    assert_eq!(page.matches("src=\"data:image/png;base64,iVBORw0KGgo").count(), 4);
    assert!(page.contains("&lt;b&gt;&amp;x") && !page.contains("<b>") && !page.contains("<i>"));
    assert_prints(&folder, "test . --html a.script", 2, &["this run reads that file"]);
}

#[cfg(unix)]
#[test]
fn the_example_passes_its_own_ci_job() {
    use std::process::Command;
    let (example, copy) = (concat!(env!("CARGO_MANIFEST_DIR"), "/examples/todo/."), folder_with(&[]));
    assert!(Command::new("cp").arg("-R").arg(example).arg(copy.path()).status().unwrap().success());
    // The steps before this one install the tools.
    let job = read(&copy, "ci.yml");
    let step = job
        .split_once("name: Test\n")
        .unwrap()
        .1
        .lines()
        .next()
        .unwrap()
        .trim()
        .strip_prefix("run: ")
        .unwrap();
    let mut shell = Command::new("sh");
    let ended = shell
        .args(["-c", step])
        .current_dir(copy.path())
        .env("B800", env!("CARGO_BIN_EXE_b800"))
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&ended.stdout);
    assert!(ended.status.success() && printed.contains("\ncoverage of todo.asm: "), "{printed}");
    assert!(
        read(&copy, "build/report.xml").contains(r#"tests="6" failures="0""#)
            && read(&copy, "build/report.html").contains("6 passed")
    );
    assert_prints(&copy, "headless --script demo.script --gif build/demo.gif --crt", 0, &[]);
}
