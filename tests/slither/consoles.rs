//! One drive that is used from several consoles, and by a player with custom keys.

use super::*;
use crate::common::run;
use std::fs;

const NOTICE: &str = "TERMSET AUTO makes it fit every console.";

#[test]
fn a_default_that_does_not_fit_is_told_of_until_it_is_undone() {
    for (default, console, fits) in [
        ("IBM-CGA", "--terminal vt100", false),
        ("ADM3A", "", false),
        ("ADM3A", "--terminal vt100", false),
        ("VT52", "--terminal vt50h", false),
        ("VT100", "", true),
        ("ADM3A", "--terminal kaypro", true),
        ("VT50", "--terminal vt52", true),
    ] {
        let drive = scratch();
        assert_eq!(run(drive.path(), &["exec", "--drive", ".", "termset", default], "").status, 0);
        let script = "sleep 4s\ntext -\nsleep 30s\ntext -";
        for screen in screens(drive.path(), console, "slither", script) {
            assert_eq!(screen.contains(NOTICE), !fits, "{default} {console}: {screen:#?}");
        }
        assert!(
            run(drive.path(), &["exec", "--drive", ".", "termset", "auto"], "").stdout.contains("is removed")
        );
        let screen = &screens(drive.path(), console, "slither", "sleep 4s\ntext -")[0];
        assert!(screen.contains("Play a game") && !screen.contains(NOTICE), "{default} {console}");
    }
}

#[test]
fn going_back_to_automatic_keeps_all_else_in_the_file() {
    let (drive, before) = (scratch(), String::from_utf8(sample("NIRVOSYS.PSF")).unwrap());
    fs::write(drive.path().join("NIRVOSYS.PSF"), &before).unwrap();
    assert_eq!(run(drive.path(), &["exec", "--drive", ".", "termset"], "4\n").status, 0);
    let after = fs::read_to_string(drive.path().join("NIRVOSYS.PSF")).unwrap();
    assert_eq!(after, format!("PSF 1\n\n{}", before.split_once("end\n").unwrap().1));
}

/// Level 5 is 14 cells a second.
#[test]
fn each_rate_keeps_its_own_calibration() {
    let drive = scratch();
    for baud in [2_400, 9_600, 2_400] {
        let script = format!("{}{}text -\nsleep 2s\ntext -", start("l5"), head_reaches(12));
        let seen = screens(drive.path(), &format!("--terminal adm3a --baud {baud}"), "slither", &script);
        let cells = seen[1].snake().last().unwrap().1 - seen[0].snake().last().unwrap().1;
        assert!((27..=29).contains(&cells), "{cells} cells at {baud}");
    }
}

#[test]
fn a_calibration_that_names_no_rate_serves_the_rate_that_it_measured() {
    for (baud, is_known) in [(2_400, true), (9_600, true), (4_800, false)] {
        let drive = scratch();
        fs::write(drive.path().join("SLITHER.PSF"), sample("SLITHER-RATES.PSF")).unwrap();
        fs::write(drive.path().join("SLITHER.DAT"), sample("SLITHER.DAT")).unwrap();
        let options = format!("--terminal adm3a --baud {baud}");
        screens(drive.path(), &options, "slither", "wait \"Demo\"\ntype \"p\"\nwait \"S down\"");
        let is_unchanged = fs::read(drive.path().join("SLITHER.PSF")).unwrap() == sample("SLITHER-RATES.PSF");
        assert_eq!(is_unchanged, is_known, "{baud}");
    }
}

#[test]
fn a_lone_player_can_have_s_for_down_and_give_it_back() {
    let drive = scratch();
    let steer = |begin: &str| {
        let script = format!("{begin}{}type \"s\"\nsleep 600ms\ntext -", head_reaches(10));
        screens(drive.path(), "", "slither", &script)[0].snake().iter().any(|&(row, _)| row > START.0)
    };
    assert!(!steer(&start("")), "S is left in the manual");
    assert!(steer(&start("kwwasd")));
    assert!(steer(&start("")), "the keys are kept");
    assert!(!steer("type \"pk\\r\"\n"));
}
