//! Saved states through the command line, with `tests/states/scribe.asm`, which checks its own work.

use crate::common::{Run, run, zipped};
use std::fs;
use std::path::Path;
use tempfile::{TempDir, tempdir};

const SCRIBE: &[u8] = include_bytes!("../states/SCRIBE.COM");
const ENDING: &str = "sleep 300ms\nkey Esc\nwait-exit\nexpect \"whole\"\ntext -";

/// With the program in the folder `game` and in `game.zip`.
fn with_game() -> TempDir {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join("game")).unwrap();
    fs::write(folder.path().join("game/SCRIBE.COM"), SCRIBE).unwrap();
    fs::write(folder.path().join("game.zip"), zipped(&[("SCRIBE.COM", SCRIBE)])).unwrap();
    folder
}

fn play(folder: &TempDir, words: &str, script: &str) -> Run {
    let words = ["headless", "--cpu-mhz", "2", "--script", "-"].into_iter().chain(words.split_whitespace());
    run(folder.path(), &Vec::from_iter(words), script)
}

fn succeed(folder: &TempDir, words: &str, script: &str) -> Run {
    let ended = play(folder, words, script);
    assert_eq!(ended.status, 0, "{}", ended.stderr);
    ended
}

fn save_midway(folder: &TempDir, words: &str) -> Run {
    succeed(folder, words, &format!("sleep 300ms\nsave-state s.state\n{ENDING}"))
}

fn read(folder: &TempDir, name: &str) -> Vec<u8> {
    fs::read(folder.path().join(name)).unwrap()
}

#[test]
fn a_restored_run_has_the_same_screen_and_sound_with_or_without_its_program_named() {
    const WAV_HEADER: usize = 44;
    let folder = with_game();
    let straight = succeed(&folder, "--wav whole.wav game.zip", &format!("sleep 300ms\n{ENDING}"));
    assert_eq!(save_midway(&folder, "game.zip").stdout, straight.stdout);
    for program in ["game.zip", ""] {
        let restored = succeed(&folder, &format!("--state s.state --wav rest.wav {program}"), ENDING);
        assert_eq!(restored.stdout, straight.stdout);
        // 300 ms are 14,400 samples of two bytes.
        assert!(read(&folder, "rest.wav")[WAV_HEADER..] == read(&folder, "whole.wav")[WAV_HEADER + 28_800..]);
    }
}

#[test]
fn a_drive_in_memory_travels_with_the_state() {
    let (folder, elsewhere) = (with_game(), tempdir().unwrap());
    let script = format!(
        "file SCRIBE.COM from game/SCRIBE.COM\nrun SCRIBE.COM\nsleep 300ms\nsave-state s.state\n{ENDING}"
    );
    let straight = succeed(&folder, "", &script);
    fs::write(elsewhere.path().join("s.state"), read(&folder, "s.state")).unwrap();
    let restored = succeed(&elsewhere, "", &format!("machine --state s.state\n{ENDING}"));
    assert_eq!((restored.stdout, restored.stderr), (straight.stdout, String::new()));
}

#[test]
fn the_stored_state_of_version_1_goes_on() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("s.state"), include_bytes!("../formats/state-1.state")).unwrap();
    succeed(&folder, "--state s.state", ENDING);
}

/// It is of `tests/states/client.asm`.
#[test]
fn the_stored_state_of_version_2_goes_on() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("s.state"), include_bytes!("../formats/state-2.state")).unwrap();
    succeed(&folder, "--state s.state", "key Space\nwait-exit\nexpect \"dot, product: 002A 03E8\"");
}

#[test]
fn in_a_host_folder_newer_data_stays_and_the_program_writes_beside_it() {
    let folder = with_game();
    let straight = save_midway(&folder, "game");
    let log = read(&folder, "game/LOG");
    fs::write(folder.path().join("game/LOG"), "newer").unwrap();
    fs::write(folder.path().join("game/NOTES"), "later").unwrap();
    let restored = succeed(&folder, "--state s.state game", ENDING);
    assert_eq!(restored.stdout, straight.stdout);
    assert_eq!([read(&folder, "game/LOG"), read(&folder, "game/NOTES")], [b"newer", b"later"]);
    assert_eq!(read(&folder, "game/LOG.restored-1"), log);
    assert!(restored.stderr.contains(r"C:\LOG has newer data, so the program writes to C:\LOG.restored-1"));
    assert!(restored.stderr.contains("C: is a host folder"));
}

#[test]
fn an_open_file_that_is_unchanged_or_gone_is_carried_on_under_its_own_name() {
    for is_gone in [false, true] {
        let folder = with_game();
        succeed(&folder, "game", "sleep 300ms\nsave-state s.state");
        let length = read(&folder, "game/LOG").len();
        if is_gone {
            fs::remove_file(folder.path().join("game/LOG")).unwrap();
        }
        succeed(&folder, "--state s.state game", ENDING);
        assert!(read(&folder, "game/LOG").len() > length);
        assert!(!folder.path().join("game/LOG.restored-1").exists());
    }
}

#[test]
fn a_folder_that_only_the_state_names_is_never_written() {
    let folder = with_game();
    save_midway(&folder, "game");
    fs::write(folder.path().join("game/LOG"), "newer").unwrap();
    fs::write(folder.path().join("game/OLD"), "newer").unwrap();
    assert!(succeed(&folder, "--state s.state", ENDING).stderr.contains("kept only if you name it"));
    assert_eq!([read(&folder, "game/LOG"), read(&folder, "game/OLD")], [b"newer"; 2]);
    assert_eq!(fs::read_dir(folder.path().join("game")).unwrap().count(), 3);
}

#[test]
fn a_state_whose_program_is_missing_is_refused_by_name() {
    let folder = with_game();
    save_midway(&folder, "game.zip");
    fs::create_dir(folder.path().join("empty")).unwrap();
    let refused = play(&folder, "--state s.state --drive empty", ENDING);
    assert_eq!(refused.status, 2);
    assert!(refused.stderr.contains(r"s.state: it was saved by C:\SCRIBE.COM, and"), "{}", refused.stderr);
    assert_eq!(fs::read_dir(folder.path().join("empty")).unwrap().count(), 0);
}

#[test]
fn a_run_from_a_state_can_be_recorded() {
    let folder = with_game();
    save_midway(&folder, "game.zip");
    let recorded = succeed(&folder, "--state s.state --record r.script game.zip", ENDING);
    fs::remove_file(folder.path().join("game.zip")).unwrap();
    let script = String::from_utf8(read(&folder, "r.script")).unwrap() + "text -";
    assert_eq!(succeed(&folder, "", &script).stdout, recorded.stdout);
}

#[test]
fn what_cannot_be_saved_or_loaded_is_refused_and_no_file_suffers() {
    let folder = with_game();
    save_midway(&folder, "game.zip");
    let good = read(&folder, "s.state");
    fs::write(folder.path().join("cut.state"), &good[..good.len() - 1]).unwrap();
    fs::write(folder.path().join("new.state"), "b800 state 3\n").unwrap();
    fs::write(folder.path().join("good"), &good).unwrap();
    fs::write(folder.path().join("notes"), "mine").unwrap();
    for (words, script, status, cause) in [
        ("slither", "save-state s.state", 1, "input:1: a built-in program cannot be saved"),
        ("", "save-state s.state", 1, "no program is running"),
        ("--terminal vt100 game.zip", "save-state s.state", 1, "--terminal has no states"),
        ("game.zip", "save-state notes", 1, "notes: not a b800 state; it is left as it is"),
        ("game.zip", "save-state new.state", 1, "version 3 needs a newer b800"),
        ("--state cut.state", "sleep 1s", 2, "cut.state: the state is damaged"),
        ("--state notes", "sleep 1s", 2, "notes: not a b800 state"),
        ("--state none.state", "sleep 1s", 2, "none.state: No such file"),
        ("--state good --trace good", "sleep 1s", 2, "this run reads that file"),
    ] {
        let refused = play(&folder, words, script);
        assert!(refused.status == status && refused.stderr.contains(cause), "{words}: {}", refused.stderr);
    }
    assert!(read(&folder, "s.state") == good && read(&folder, "notes") == b"mine");
}

#[test]
fn the_stored_program_is_what_its_source_gives() {
    let (folder, source) = (tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/states"));
    let mut nasm = std::process::Command::new("nasm");
    nasm.args(["-f", "bin", "-o"]).arg(folder.path().join("T.COM")).arg(source.join("scribe.asm"));
    assert!(nasm.status().unwrap().success() && read(&folder, "T.COM") == SCRIBE);
}
