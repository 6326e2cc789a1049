//! A kiosk's rules for names.

use super::{one_meal, sample, scratch, screens};
use std::fs;

/// Plays a game that scores, goes on with `script`, and returns the name in the file.
fn name_after(options: &str, script: &str) -> String {
    let drive = scratch();
    let script = format!("{}wait \"goes on the scoreboard\"\n{script}\nwait \"Highest scores\"", one_meal());
    screens(drive.path(), options, "slither", &script);
    let scores = fs::read_to_string(drive.path().join("SLITHER.DAT")).unwrap();
    scores.lines().last().unwrap().split('"').nth(1).unwrap().into()
}

#[test]
fn initials_are_typed_or_chosen_with_the_arrows() {
    let option = "--initials-only";
    assert_eq!(name_after(option, "type \"a1bcd\\r\""), "ABC");
    let stick =
        ["Up", "Up", "Right", "Down", "Right", "Up", "Enter"].map(|key| format!("key {key}")).join("\n");
    assert_eq!(name_after(option, &stick), "BZA");
}

#[test]
fn a_refused_name_is_asked_for_again_and_never_stored() {
    let option = "--refuse-name toad";
    assert_eq!(name_after(option, "type \"T0AD\\r\"\nwait \"another name\"\ntype \"Ann\\r\""), "Ann");
    assert_eq!(name_after(option, "type \"toad\"\nkey Esc"), "Anonymous");
}

#[test]
fn older_names_are_shown_by_the_rules_and_stay_in_the_file() {
    let drive = scratch();
    fs::write(drive.path().join("SLITHER.DAT"), sample("SLITHER.DAT")).unwrap();
    // Earlier releases wrote these settings as variables.
    let options = "--env B800_INITIALS=1 --env B800_REFUSED=mamba";
    let shown = &screens(drive.path(), options, "slither", "type \"s\"\nwait \"PYT\"\nwait-quiet\ntext -")[0];
    assert!(shown.contains(" 2 --- ") && shown.contains(" 4 BC "), "{shown:?}");
    assert_eq!(fs::read(drive.path().join("SLITHER.DAT")).unwrap(), sample("SLITHER.DAT"));
}
