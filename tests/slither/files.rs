//! Finding, sharing and protecting the data files.

use super::{one_meal, sample, scratch, screens};
use crate::common::run;
use std::fs;

const SHOWS_SCORES: &str = "type \"s\"\nwait \"Python\"";

#[test]
fn files_are_found_in_the_current_folder_then_on_path_then_on_datapath() {
    let drive = scratch();
    let scores = String::from_utf8(sample("SLITHER.DAT")).unwrap();
    for (folder, name) in [("data", "ByDatapath"), ("bin", "ByPath"), (".", "Current")] {
        fs::create_dir_all(drive.path().join(folder)).unwrap();
        fs::write(drive.path().join(folder).join("slither.dat"), scores.replace("Python", name)).unwrap();
        let options = "--env PATH=A:/;C:/NONE;;C:/BIN --env DATAPATH=DATA";
        screens(drive.path(), options, "slither", &format!("type \"s\"\nwait \"{name}\""));
    }
}

#[test]
fn scores_that_have_gone_missing_are_asked_for() {
    let drive = scratch();
    screens(drive.path(), "", "slither", "wait \"Demo\"");
    fs::remove_file(drive.path().join("SLITHER.DAT")).unwrap();
    fs::create_dir(drive.path().join("GAMES")).unwrap();
    fs::write(drive.path().join("GAMES/SLITHER.DAT"), sample("SLITHER.DAT")).unwrap();
    let answers =
        "wait \"is not in C:\\\\ or BIN.\"\ntype \"toys\\r\"\nwait \"no directory toys\"\ntype \"games\\r\"";
    screens(drive.path(), "--env PATH=BIN", "slither", &format!("{answers}\n{SHOWS_SCORES}"));
    assert!(!drive.path().join("SLITHER.DAT").exists());
}

#[test]
fn a_damaged_file_is_named_with_its_line_and_left_as_it_is() {
    let files = [("SLITHER.DAT", 9), ("SLITHER.PSF", 35), ("NIRVOSYS.PSF", 46)];
    let junk: [&[u8]; 3] = [b"junk\n", b"\xFF\0\n", b"\x1Amore"];
    for ((name, line), junk) in files.into_iter().flat_map(|file| junk.map(|junk| (file, junk))) {
        let (drive, damaged) = (scratch(), [&sample(name), junk].concat());
        fs::write(drive.path().join(name), &damaged).unwrap();
        let tools =
            ["termset", "termset vt100", "lspset", "newterm"].map(|tool| format!("exec --drive . {tool}"));
        for command in ["headless --drive . slither".into()]
            .iter()
            .chain(tools.iter().filter(|_| name == "NIRVOSYS.PSF"))
        {
            let failed = run(drive.path(), &command.split(' ').collect::<Vec<_>>(), "");
            assert!(
                failed.status == 1 && failed.stderr.contains(&format!("{name}:{line}: ")),
                "{}",
                failed.stderr
            );
        }
        assert_eq!(fs::read(drive.path().join(name)).unwrap(), damaged);
    }
}

#[test]
fn copies_that_run_at_once_keep_each_others_scores() {
    let (drive, meal) = (scratch(), one_meal());
    std::thread::scope(|scope| {
        for copy in 0..8 {
            let script = format!("{meal}wait \"Your name\"\ntype \"copy {copy}\\r\"\nwait \"Highest\"");
            let folder = drive.path();
            scope.spawn(move || screens(folder, "", "slither", &script));
        }
    });
    let saved = fs::read_to_string(drive.path().join("SLITHER.DAT")).unwrap();
    assert!((0..8).all(|copy| saved.matches(&format!("\"copy {copy}\"")).count() == 1), "{saved}");
}

#[test]
fn files_saved_by_other_editors_open() {
    let drive = scratch();
    for name in ["SLITHER.DAT", "SLITHER.PSF"] {
        let text = String::from_utf8(sample(name)).unwrap().replace('\n', " \r\n\r\n\t");
        fs::write(drive.path().join(name.to_lowercase()), format!("\u{FEFF}{text}\u{1A}")).unwrap();
    }
    screens(drive.path(), "", "slither", &format!("wait \"▒▒▒\"\n{SHOWS_SCORES}"));
}

#[test]
fn a_wrong_call_says_what_is_right() {
    let cases = [
        ("headless slither COLOR", 2, "did you mean COLORS?"),
        ("headless slither LEVEL=0", 2, "LEVEL=1 to 9"),
        ("headless --adapter mda slither COLORS", 1, "IBM-CGA"),
        ("exec slither", 2, "needs a screen"),
        ("exec termset vt10", 1, "did you mean VT"),
        ("exec lspset NONE.PSF", 1, "NONE.PSF: no such file"),
    ];
    for (command, status, message) in cases {
        let failed = run(scratch().path(), &command.split(' ').collect::<Vec<_>>(), "");
        assert!(failed.status == status && failed.stderr.contains(message), "{command}: {}", failed.stderr);
    }
}

#[test]
fn termset_as_a_batch_job_changes_the_drive_that_slither_is_played_on() {
    let home = scratch();
    let listed = |drive| run(home.path(), &["exec", "--drive", drive, "lspset"], "").stdout;
    assert_eq!(run(home.path(), &["exec", "termset", "VT100"], "").status, 0);
    assert!(listed("b800").contains("(default)") && !listed(".").contains("(default)"));
    assert!(run(home.path(), &["exec", "lspset"], "").stdout.contains("(default)"));
    assert_eq!(run(home.path(), &["exec", "termset", "AUTO"], "").status, 0);
    assert!(!listed("b800").contains("(default)"));
}
