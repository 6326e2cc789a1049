//! TERMSET, LSPSET and NEWTERM.

use super::{head_reaches, sample, scratch, screens, start};
use crate::common::{headless, run};
use std::fs;
use std::path::Path;

fn exec(drive: &Path, command: &[&str], input: &str) -> String {
    let done = run(drive, &[&["exec", "--drive", "."], command].concat(), input);
    assert_eq!(done.status, 0, "{}{}", done.stdout, done.stderr);
    done.stdout
}

/// LSPSET's entries, with single spaces.
fn listing(drive: &Path) -> Vec<String> {
    let listed = exec(drive, &["lspset"], "");
    let entries = listed.lines().filter(|line| line.starts_with("TERMLIB"));
    entries.map(|line| line.split_whitespace().skip(1).collect::<Vec<_>>().join(" ")).collect()
}

/// Script lines that wait for each question and type its answer.
fn answering(steps: &[(&str, &str)]) -> String {
    steps.iter().map(|(question, answer)| format!("wait \"{question}\"\ntype \"{answer}\"\n")).collect()
}

fn arrows() -> String {
    ["up", "down", "left", "right"]
        .map(|arrow| format!("wait \"the {arrow} arrow. If\"\nkey {arrow}\n"))
        .concat()
}

#[test]
fn a_standard_type_is_chosen_tested_named_and_made_the_default() {
    let drive = scratch();
    let script = answering(&[
        ("Which?", "1\\r"),
        ("Which terminal? [WY50]", "\\r"),
        ("Change any", "\\r"),
        ("Test it?", "\\r"),
        ("screen clear", "y"),
        ("four corners", "y"),
        ("Nothing follows this.   ", "y"),
        ("STANDOUT", "y"),
        ("cursor hidden", "y"),
        ("cursor back", "y"),
    ]) + &arrows()
        + &answering(&[("Everything works", "hall\\r"), ("the default", "\\r")]);
    screens(drive.path(), "--terminal wy50", "termset", &format!("{script}wait-exit"));
    assert_eq!(listing(drive.path()), ["(default) 4 Wyse 50", "HALL 4 Wyse 50"]);
}

#[test]
fn a_terminal_that_was_defined_by_questions_plays_slither() {
    let drive = scratch();
    let answers = "3\nMine\n\n\n\n\n<27\n<27>* <delay 2>\n<27>=<row+32>\n<27>=<row+32><column+32>\n\n\n\n<11>\n\n\n\n\n\n\
        two words\nmine\nno\n";
    let printed = exec(drive.path(), &["termset"], answers);
    assert_eq!(printed.matches("No: ").count(), 4, "{printed}");
    assert_eq!(listing(drive.path()), ["MINE 4 Mine"]);
    exec(drive.path(), &["termset", "Mine"], "");
    assert_eq!(listing(drive.path()), ["MINE 4 Mine", "(default) 4 Mine"]);
    let script = format!("{}{}key Up\nwait \"hit the wall\" 3s", start(""), head_reaches(20));
    screens(drive.path(), "--terminal soroc --baud 38400", "slither", &script);
}

#[test]
fn a_definition_that_fails_its_test_is_not_stored() {
    let drive = scratch();
    let script = answering(&[("Which?", "1\\rvt52\\r\\r\\r"), ("screen clear", "yyy"), ("up arrow", "")])
        + "key Up\n"
        + &answering(&[("arrow keys failed", "n\\r"), ("Nothing was changed", "")]);
    screens(drive.path(), "--terminal vt100", "termset", &script);
    assert!(!drive.path().join("NIRVOSYS.PSF").exists());
}

#[test]
fn an_earlier_configuration_can_be_given_scan_lines() {
    let drive = scratch();
    exec(drive.path(), &["termset"], "1\nibm-mono\nno\nclone\nno\n");
    let cursor_after_slither = |answers: &str| {
        exec(drive.path(), &["termset"], answers);
        headless(
            drive.path(),
            "machine --drive . --adapter mda\nrun slither\nkey Esc\nwait-exit\nint 10 AX=0300\nshow CX",
        )
    };
    assert_eq!(cursor_after_slither("2\n\nno\n\nyes\n"), "CX=0B0C\n");
    assert_eq!(cursor_after_slither("2\n\nyes\n\n\n8\n\n\n\nyes\nyes\n"), "CX=0607\n");
}

#[test]
fn termset_asks_where_the_earlier_configurations_are() {
    let drive = scratch();
    fs::create_dir(drive.path().join("SYS")).unwrap();
    fs::write(drive.path().join("SYS/NIRVOSYS.PSF"), sample("NIRVOSYS.PSF")).unwrap();
    let printed = exec(drive.path(), &["termset"], "2\nsys\nclone\n\n\n\n");
    assert!(printed.contains("CLONE is stored in sys\\NIRVOSYS.PSF"), "{printed}");
}

#[test]
fn newterm_converts_what_lspset_shows_to_be_old() {
    let drive = scratch();
    fs::write(drive.path().join("NIRVOSYS.PSF"), sample("NIRVOSYS.PSF")).unwrap();
    assert_eq!(listing(drive.path())[2..], ["ACT 2", "HAZEL 3"]);
    assert!(
        run(drive.path(), &["exec", "--drive", ".", "termset", "hazel"], "")
            .stderr
            .contains(":35: version 3 is old; NEWTERM")
    );
    exec(drive.path(), &["newterm"], "");
    assert_eq!(listing(drive.path())[2..], ["ACT 4", "HAZEL 4"]);
    assert!(exec(drive.path(), &["newterm"], "").starts_with("No definition"));
    assert_eq!(fs::read(drive.path().join("NIRVOSYS.BAK")).unwrap(), sample("NIRVOSYS.PSF"));
    let converted = fs::read_to_string(drive.path().join("NIRVOSYS.PSF")).unwrap();
    for line in
        ["; NEWTERM converts", "clear = <12><delay 12>\n", "address = <126><17><column+0><row+0><delay 1>\n"]
    {
        assert!(converted.contains(line), "{converted}");
    }
    exec(drive.path(), &["termset", "hazel"], "");
    screens(drive.path(), "--terminal hz1500", "slither", &(start("") + &head_reaches(70)));
}
