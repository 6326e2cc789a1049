//! What users have made stays, through the command line. A door keeps a zip's files as the window does.

use crate::common::{Run, b800, run, zipped};
use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use tempfile::{TempDir, tempdir};

fn sample() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/data-folder-1")
}

fn copy_tree(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_tree(&entry.path(), &target)
        } else {
            drop(fs::copy(entry.path(), target))
        }
    }
}

/// With `game.zip`; see `game.asm` beside it.
fn with_game() -> TempDir {
    let folder = tempdir().unwrap();
    fs::copy(sample().join("game.zip"), folder.path().join("game.zip")).unwrap();
    folder
}

fn words(folder: &TempDir, line: &str) -> Run {
    run(folder.path(), &Vec::from_iter(line.split(' ')), "")
}

fn succeed(folder: &TempDir, line: &str) -> String {
    let ended = words(folder, line);
    assert_eq!(ended.status, 0, "{line}: {}", ended.stderr);
    ended.stdout
}

/// Types `keys` and then `?` in a call, and returns the game's answer, such as `E1/2 has E1/1`.
fn call(folder: &TempDir, line: &str, keys: &str) -> String {
    let mut door = b800(folder.path());
    door.args(["door", "--stdio", "--screen", "--log", "log"]).args(line.split(' '));
    let mut child = door.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(format!("{keys}?").as_bytes()).unwrap();
    let (mut screen, mut buffer) = (vt100::Parser::new(25, 80, 0), [0; 4_096]);
    let answer = loop {
        let length = child.stdout.as_mut().unwrap().read(&mut buffer).unwrap();
        screen.process(&buffer[..length]);
        let text = screen.screen().contents();
        let answer = text.lines().map(str::trim_end).find(|line| line.contains(" has ") && line.len() == 13);
        if answer.is_some() || length == 0 {
            break answer.unwrap_or(&text).into();
        }
    };
    child.kill().unwrap();
    child.wait().unwrap();
    answer
}

fn save_state(folder: &TempDir, program: &str, keys: &str) {
    let script = format!("type \"{keys}\"\nsleep 1s\nsave-state s.state");
    let arguments = Vec::from_iter("headless --script -".split(' ').chain(program.split(' ')));
    assert_eq!(run(folder.path(), &arguments, &script).status, 0);
}

#[test]
fn the_data_folder_of_9d4b7c5_opens_whole_after_its_zip_is_renamed_or_gains_a_note() {
    for has_note in [false, true] {
        let folder = tempdir().unwrap();
        copy_tree(&sample(), folder.path());
        let zip = folder.path().join("moved.zip");
        fs::rename(folder.path().join("game.zip"), &zip).unwrap();
        if has_note {
            let file = fs::File::options().read(true).write(true).open(&zip).unwrap();
            let mut writer = zip::ZipWriter::new_append(file).unwrap();
            writer.start_file("NOTES.TXT", zip::write::SimpleFileOptions::default()).unwrap();
            writer.finish().unwrap();
        }
        assert_eq!(call(&folder, "moved.zip EP1\\GAME", ""), "E1/0 has E1/2");
        let listing = succeed(&folder, "files moved.zip");
        let state = listing.lines().find(|line| line.contains("EP1\\GAME.COM")).expect(&listing);
        assert!(listing.contains("EP1\\A.SAV") && listing.contains("EP1\\B.SAV"), "{listing}");
        let state = state.rsplit(' ').next().unwrap();
        assert_eq!(call(&folder, &format!("--state {state} moved.zip EP1\\GAME"), ""), "E1/1 has E1/2");
        succeed(&folder, "files moved.zip --export all.zip");
        let mut export =
            zip::ZipArchive::new(fs::File::open(folder.path().join("all.zip")).unwrap()).unwrap();
        let removed = std::io::read_to_string(export.by_name(".b800-package/removed.txt").unwrap()).unwrap();
        assert_eq!(removed, "b800 zip layer 1\n/EP1/OLD.DAT/\n");
    }
}

#[test]
fn the_stored_library_and_export_of_version_1_open() {
    let (stored, folder, other) = (sample().with_file_name("library-1"), with_game(), with_game());
    copy_tree(&stored, folder.path());
    assert!(succeed(&folder, "files").contains("game.zip: 2 files, 1 state, 1 set aside"));
    succeed(&folder, "files game.zip --restore 1");
    assert_eq!(call(&folder, "game.zip EP1\\GAME", ""), "E1/0 has E1/2");
    fs::copy(stored.join("export.zip"), other.path().join("export.zip")).unwrap();
    succeed(&other, "files game.zip --import export.zip");
    assert_eq!(call(&other, "game.zip EP1\\GAME", ""), "E1/0 has E1/1");
}

#[test]
fn the_stored_diskettes_of_version_1_open() {
    let folder = tempdir().unwrap();
    copy_tree(&sample().with_file_name("diskettes-1"), folder.path());
    assert!(succeed(&folder, "files disk2.img").contains("C\\GAME.CFG"));
    // PATCH.COM writes a capital L into the first sector of LEVEL.DAT, as it has done before.
    let lines = "@echo off\r\nctty aux\r\na:patch\r\nfor %%f in (a:level.dat a:save b:save) do type %%f\r\n\
        if exist b:old.dat echo not deleted\r\n";
    fs::write(folder.path().join("B.BAT"), lines).unwrap();
    let shown = succeed(&folder, "door --stdio --door --mount A=disk2.img --mount B=disk1.img B.BAT");
    assert_eq!(shown, "Level two\r\nsecond\r\nfirst\r\n");
}

#[test]
fn every_call_from_a_state_finds_what_earlier_calls_have_saved() {
    let folder = with_game();
    save_state(&folder, "game.zip EP1\\GAME", "a");
    assert_eq!(call(&folder, "--state s.state game.zip EP1\\GAME", ""), "E1/1 has E1/1");
    assert_eq!(call(&folder, "--state s.state game.zip EP1\\GAME", "ba"), "E1/3 has E1/3");
    assert_eq!(call(&folder, "--state s.state game.zip EP1\\GAME", ""), "E1/1 has E1/3");
}

#[test]
fn files_go_to_another_library_and_what_they_replace_comes_back() {
    let (folder, other) = (with_game(), with_game());
    call(&folder, "game.zip EP1\\GAME", "a");
    call(&other, "game.zip EP1\\GAME", "ba");
    succeed(&folder, "files game.zip --export mine.zip");
    assert!(words(&folder, "files game.zip --export game.zip").stderr.contains("already exists"));
    let import = format!("files game.zip --import {}", folder.path().join("mine.zip").display());
    assert_eq!(succeed(&other, &import), "Brought in 1 file.\nWhat was there is set 1: EP1\\A.SAV\n");
    assert_eq!(call(&other, "game.zip EP1\\GAME", ""), "E1/0 has E1/1");
    succeed(&other, "files game.zip --restore 1");
    assert_eq!(call(&other, "game.zip EP1\\GAME", ""), "E1/0 has E1/2");
    assert!(succeed(&other, "files").contains("game.zip: 2 files, 0 states, 2 sets aside"));
}

#[test]
fn a_new_edition_starts_clean_and_is_offered_the_old_files() {
    let folder = with_game();
    call(&folder, "game.zip EP1\\GAME", "a");
    let mut old = zip::ZipArchive::new(fs::File::open(sample().join("game.zip")).unwrap()).unwrap();
    let mut program = Vec::new();
    old.by_name("QUEST/EP2/GAME.COM").unwrap().read_to_end(&mut program).unwrap();
    fs::write(folder.path().join("game.zip"), zipped(&[("QUEST/EP1/GAME.COM", program)])).unwrap();
    assert_eq!(call(&folder, "game.zip", ""), "E2/0 has none");
    assert!(fs::read_to_string(folder.path().join("log")).unwrap().contains("--carry-over"));
    succeed(&folder, "files game.zip --carry-over");
    assert_eq!(call(&folder, "game.zip", ""), "E2/0 has E1/1");
}

/// Unpacks an episode into a folder.
fn unpack(folder: &TempDir, episode: u8, name: &str) {
    let mut zip = zip::ZipArchive::new(fs::File::open(sample().join("game.zip")).unwrap()).unwrap();
    fs::create_dir(folder.path().join(name)).unwrap();
    let mut program = fs::File::create(folder.path().join(name).join("GAME.COM")).unwrap();
    std::io::copy(&mut zip.by_name(&format!("QUEST/EP{episode}/GAME.COM")).unwrap(), &mut program).unwrap();
}

#[test]
fn the_state_of_another_program_is_refused_even_if_it_has_the_same_name() {
    let folder = with_game();
    for (episode, name) in [(1, "one"), (2, "two"), (1, "copy")] {
        unpack(&folder, episode, name);
    }
    save_state(&folder, "one", "a");
    let load =
        |program: &str| run(folder.path(), &["headless", "--script", "-", "--state", "s.state", program], "");
    for program in ["two", "two/GAME.COM", "game.zip"] {
        let refused = load(program);
        assert!(refused.status == 2 && refused.stderr.contains("is not on this drive"), "{}", refused.stderr);
    }
    fs::rename(folder.path().join("one"), folder.path().join("renamed")).unwrap();
    assert_eq!([load("copy").status, load("renamed").status], [0, 0]);
}

#[test]
fn a_state_gets_no_folder_that_the_user_has_not_named_except_the_one_that_it_was_saved_in() {
    let folder = with_game();
    unpack(&folder, 1, "one");
    fs::create_dir(folder.path().join("private")).unwrap();
    fs::write(folder.path().join("private/A.SAV"), "mine").unwrap();
    save_state(&folder, "--mount D=private --cd D: one/GAME.COM", "");
    let answer = |program: &[&str]| {
        let arguments = [&["headless", "--script", "-", "--state", "s.state"], program].concat();
        run(folder.path(), &arguments, "type \"?\"\nsleep 1s\ntext -")
    };
    assert!(answer(&["--mount", "D=private"]).stdout.contains("has mine"));
    for program in [&[][..], &["one/GAME.COM"]] {
        let ended = answer(program);
        assert!(
            ended.stdout.contains("has none") && ended.stderr.contains("--mount D=PATH"),
            "{}",
            ended.stderr
        );
    }
    // On another person's computer, the same path is another folder.
    save_state(&folder, "one", "");
    fs::rename(folder.path().join("one"), folder.path().join("gone")).unwrap();
    fs::rename(folder.path().join("private"), folder.path().join("one")).unwrap();
    fs::copy(folder.path().join("gone/GAME.COM"), folder.path().join("one/GAME.COM")).unwrap();
    assert!(answer(&[]).stdout.contains("has none"));
}

#[test]
fn a_recording_of_a_zip_knows_its_top_folder() {
    let folder = with_game();
    let script = concat!(r#"type "type \\quest\\ep1\\old.dat\r""#, "\nsleep 2s");
    let arguments = ["headless", "--script", "-", "--record", "r.script", "--drive", "game.zip", "shell"];
    let recorded = run(folder.path(), &arguments, &format!("{script}\ntext -"));
    assert!(recorded.stdout.lines().any(|line| line.trim_end() == "old"), "{}", recorded.stderr);
    let recording = fs::read_to_string(folder.path().join("r.script")).unwrap();
    assert_eq!(
        run(folder.path(), &["headless", "--script", "-"], &(recording + "text -")).stdout,
        recorded.stdout
    );
}

#[test]
fn a_run_that_opens_a_file_too_large_for_its_recording_fails() {
    let folder = tempdir().unwrap();
    unpack(&folder, 1, "one");
    fs::File::create(folder.path().join("one/A.SAV")).unwrap().set_len(65 << 20).unwrap();
    let ended = run(
        folder.path(),
        &["headless", "--script", "-", "--record", "r.script", "one"],
        "type \"?\"\nsleep 1s",
    );
    assert!(
        ended.status == 1 && ended.stderr.contains("the recording cannot hold A.SAV"),
        "{}",
        ended.stderr
    );
}

#[test]
#[cfg(unix)]
fn move_does_not_destroy_a_file_that_has_two_names() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("real"), "precious").unwrap();
    std::os::unix::fs::symlink("real", folder.path().join("link")).unwrap();
    for line in ["real D:real", "link real", "real link", "link D:real"] {
        let ended = words(&folder, &format!("exec --mount D=. shell /C move {line}"));
        assert!((ended.stdout + &ended.stderr).contains("the same file"), "{line}");
        assert_eq!(fs::read(folder.path().join("real")).unwrap(), b"precious");
    }
}

#[test]
fn an_fcb_in_rom_is_only_an_error() {
    let folder = tempdir().unwrap();
    for function in [0x14, 0x15, 0x21, 0x22, 0x23, 0x24, 0x27, 0x28] {
        // MOV AX, F000h; MOV DS, AX; MOV DX, 8000h; MOV AH, function; INT 21h; RET
        fs::write(
            folder.path().join("P.COM"),
            [0xB8, 0, 0xF0, 0x8E, 0xD8, 0xBA, 0, 0x80, 0xB4, function, 0xCD, 0x21, 0xC3],
        )
        .unwrap();
        succeed(&folder, "exec P.COM");
    }
}
