//! Calibration, measured in emulated time.

use super::{START, head_reaches, scratch, screens, start};
use std::path::Path;

/// The cells that the snake covers in `millis`, counted from just after one of its first steps.
fn cells(drive: &Path, options: &str, command: &str, level: u64, millis: &[u64]) -> Vec<usize> {
    let from = START.1 + 6;
    let mut script = start(&format!("l{level}")) + &head_reaches(from);
    for (before, after) in [0].iter().chain(millis).zip(millis) {
        script += &format!("sleep {}ms\ntext -\n", after - before);
    }
    screens(drive, options, command, &script)
        .iter()
        .map(|screen| screen.snake().last().unwrap().1 - from)
        .collect()
}

/// The sixtieth step must come within 2% of its time.
fn assert_true_speed(drive: &Path, options: &str, command: &str, level: u64) {
    let millis = 60_000 / (4 + 2 * level);
    let covered = cells(drive, options, command, level, &[millis * 98 / 100, millis * 102 / 100]);
    assert!(covered[0] < 60 && covered[1] >= 60, "{options}, level {level}: {covered:?}");
}

#[test]
fn once_calibrated_each_level_runs_within_two_percent_at_any_processor_speed() {
    for mhz in ["4.77", "8", "33"] {
        let drive = scratch();
        for level in 1..=9 {
            assert_true_speed(drive.path(), &format!("--cpu-mhz {mhz}"), "slither", level);
        }
    }
}

#[test]
fn the_cost_of_the_console_is_allowed_for() {
    let drive = scratch();
    assert_true_speed(drive.path(), "--terminal vt100", "slither", 9);
    assert_true_speed(drive.path(), "--terminal adm3a --baud 2400", "slither calibrate", 5);
    screens(drive.path(), "", "termset ibm-ansi", "wait-exit");
    assert_true_speed(drive.path(), "", "slither", 9);
}

#[test]
fn calibration_copes_with_midnight_and_with_extreme_processors() {
    for options in ["--date 1987-03-30T23:59:59", "--cpu-mhz 0.1", "--cpu-mhz 10000"] {
        assert_true_speed(scratch().path(), options, "slither", 9);
    }
    // Two ticks before midnight, so that the count wraps while the loop is being timed.
    let drive = scratch();
    screens(drive.path(), "", "slither", "int 1A AX=0100 CX=0018 DX=00AE\nwait \"Demo\" 1s");
    assert_true_speed(drive.path(), "", "slither", 9);
}

#[test]
fn on_a_faster_processor_it_races_until_it_is_calibrated_again() {
    let drive = scratch();
    assert_true_speed(drive.path(), "--cpu-mhz 4.77", "slither", 1);
    // 6 cells a second, times 33 / 4.77.
    assert_eq!(cells(drive.path(), "--cpu-mhz 33", "slither", 1, &[1_000]), [41]);
    assert_true_speed(drive.path(), "--cpu-mhz 33", "slither CALIBRATE", 1);
    assert_true_speed(drive.path(), "--cpu-mhz 33", "slither", 1);
}

/// A step is two addresses of four bytes and two characters, so 300 baud allows three steps a second.
#[test]
fn a_slow_line_is_kept_full_and_keys_do_not_lag() {
    let (drive, options) = (scratch(), "--terminal adm3a --baud 300");
    let covered = cells(drive.path(), options, "slither", 9, &[10_000])[0];
    assert!((28..=30).contains(&covered), "{covered}");
    let script = format!("{}{}key Up\nsleep 700ms\ntext -", start("l9"), head_reaches(60));
    assert!(screens(drive.path(), options, "slither", &script)[0].snake()[0].0 < START.0);
    // A page of instructions takes a minute, but a key interrupts it within a row.
    screens(
        drive.path(),
        options,
        "slither",
        "type \"i\"\nwait \"The aim\"\ntype \"s\"\nwait \"SLITHER  Scoreboard\" 8s",
    );
}
