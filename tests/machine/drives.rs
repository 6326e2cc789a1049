//! Drives and PROGRAM on the command line. Batch files stand in for any program file.

use crate::common::{Run, b800, run, zipped};
use std::fs;
use std::path::Path;
use tempfile::TempDir;

/// Each batch file prints its name, its first argument and the current folder.
fn text_of(name: &str) -> String {
    format!("@echo off\r\necho {name} [%1]\r\ncd\r\n")
}

fn scratch(files: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text_of(name)).unwrap();
    }
    folder
}

fn write_zip(path: &Path, files: &[&str]) {
    fs::write(path, zipped(&Vec::from_iter(files.iter().map(|&name| (name, text_of(name)))))).unwrap();
}

fn exec(folder: &TempDir, line: &str) -> Run {
    run(folder.path(), &Vec::from_iter(["exec"].into_iter().chain(line.split(' '))), "")
}

#[test]
fn program_is_a_file_a_folder_or_a_zip() {
    let folder =
        scratch(&["top.bat", "type.bat", "tools/Make.Bat", "work/IN.BAT", "two/A.BAT", "two/sub/B.BAT"]);
    write_zip(&folder.path().join("game.ZIP"), &["Game/GO.BAT", "Game/README"]);
    for (line, printed) in [
        ("TOP x", "top.bat [x] C:\\"),
        ("type.bat", "type.bat [] C:\\"),
        ("tools/make.bat x", "tools/Make.Bat [x] C:\\"),
        ("tools\\make", "tools/Make.Bat [] C:\\"),
        ("--drive work in", "work/IN.BAT [] C:\\"),
        ("--drive work tools/Make.Bat", "tools/Make.Bat [] C:\\"),
        ("--mount d=two --cd d:sub b", "two/sub/B.BAT [] D:\\sub"),
        ("--mount D:=game.ZIP d:go", "Game/GO.BAT [] C:\\"),
        ("tools x", "tools/Make.Bat [x] C:\\"),
        ("two b x", "two/sub/B.BAT [x] C:\\sub"),
        ("game.ZIP x", "Game/GO.BAT [x] C:\\"),
        ("game.ZIP go.bat x", "Game/GO.BAT [x] C:\\"),
        ("--drive game.ZIP go", "Game/GO.BAT [] C:\\"),
        ("--drive work game.ZIP", "Game/GO.BAT [] D:\\"),
    ] {
        let ended = exec(&folder, line);
        assert_eq!(ended.stdout.trim().replace('\n', " "), printed, "{line}: {}", ended.stderr);
    }
    assert_eq!(exec(&folder, "type top.bat").stdout, exec(&folder, "TYPE.EXE top.bat").stdout);
    assert!(exec(&folder, "type top.bat").stdout.starts_with("@echo off"));
}

#[test]
fn a_wrong_program_or_drive_is_refused_plainly() {
    let folder = scratch(&["two/A.BAT", "two/sub/B.BAT", "none/README", "text.zip"]);
    write_zip(&folder.path().join("out.zip"), &["A.BAT", "../B.BAT"]);
    for (line, message) in [
        ("two", "two holds several programs; name one after it: A.BAT, sub\\B.BAT"),
        ("two c", "two holds no program called c; it has A.BAT, sub\\B.BAT"),
        ("none", "none holds no .COM, .EXE or .BAT file"),
        ("none/README", "none/README is not a .COM, .EXE or .BAT file, an archive or a diskette image"),
        ("GAME.EXE", "there is no program called GAME.EXE"),
        ("text.zip", "text.zip: not a zip file, or a damaged one"),
        ("out.zip", "out.zip: the name \"../B.BAT\" leads out of the archive"),
        ("--drive gone.zip shell", "gone.zip: "),
        ("--mount D=gone shell", "drive gone: "),
        ("--mount DD=two shell", "expected a drive letter"),
        ("--cd gone shell", "gone: no such folder"),
        ("--drive two --cd gone a.bat", "gone: no such folder"),
    ] {
        let ended = exec(&folder, line);
        assert!(ended.status == 2 && ended.stderr.contains(message), "{line}: {}", ended.stderr);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4);
}

#[test]
fn a_zip_is_never_changed_and_a_batch_job_keeps_nothing() {
    let folder = scratch(&[]);
    let zip = folder.path().join("game.zip");
    write_zip(&zip, &["GO.BAT"]);
    let before = fs::read(&zip).unwrap();
    let mut command = b800(folder.path());
    command.env("XDG_DATA_HOME", folder.path()).args([
        "exec",
        "--drive",
        "game.zip",
        "shell",
        "/C",
        "del GO.BAT",
    ]);
    assert!(command.status().unwrap().success());
    assert_eq!((fs::read(&zip).unwrap(), fs::read_dir(folder.path()).unwrap().count()), (before, 1));
}

#[test]
fn the_list_starts_on_the_main_program_and_names_those_in_folders() {
    let folder = tempfile::tempdir().unwrap();
    let screen_of = |zip: &str, names: &[&str]| {
        write_zip(&folder.path().join(zip), names);
        crate::common::headless(folder.path(), &format!("run {zip} browse\nwait \"Enter\"\ntext -"))
    };
    assert!(screen_of("kroz.zip", &["ALPHA.BAT", "KROZ.BAT", "SETUP.BAT"]).contains("┌─ KROZ.BAT ─"));
    let screen = screen_of("two.zip", &["DOCS/A.TXT", "TOOLS/SETUP.BAT", "X/TWO.BAT"]);
    assert!(
        screen.contains("┌─ X ─") && screen.contains("X\\TWO.BAT") && !screen.contains("There is no"),
        "{screen}"
    );
}

#[test]
fn a_recording_of_the_browser_replays_without_the_drives() {
    let folder = scratch(&["other/Long name.bat"]);
    write_zip(&folder.path().join("two.zip"), &["A.BAT", "sub/B.BAT"]);
    let keys = "machine --mount E=other\nrun two.zip\nwait \"A.BAT\"\ntype \"e\\r\"\nwait \"Long name\"\nwait \"Dated\"\n";
    let last_screen = "sleep 1s\ntext -\n";
    let ended = run(
        folder.path(),
        &["headless", "--script", "-", "--record", "run.script"],
        &format!("{keys}{last_screen}"),
    );
    assert!(ended.status == 0 && ended.stdout.contains("E:\\"), "{}", ended.stderr);
    let recording = fs::read_to_string(folder.path().join("run.script")).unwrap();
    let replayed = run(scratch(&[]).path(), &["headless", "--script", "-"], &format!("{recording}text -\n"));
    assert_eq!((replayed.stdout, replayed.stderr), (ended.stdout, String::new()));
}
