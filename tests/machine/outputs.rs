//! No output file overwrites an input, and a failure to write one is reported.

use crate::common::{b800, run};
use std::fs;
use tempfile::tempdir;

#[test]
fn an_output_that_is_an_input_is_refused_before_anything_is_written() {
    let script = "file A from art.txt\n";
    let files = [
        ("a.script", script),
        ("art.txt", "art"),
        ("old.wav", "sound"),
        ("k.txt", ""),
        ("c/Logo.ans", "logo"),
    ];
    let cases = [
        ("headless --script a.script --wav old.wav --record a.script", "", "reads that file"),
        ("headless --script a.script --serial-log ./c/../a.script", "", "reads that file"),
        ("headless --script a.script --record link.txt", "", "reads that file"),
        ("headless --script a.script --record art.txt", "", "reads that file"),
        ("headless --script -", "file A from art.txt\ntext art.txt", "reads that file"),
        ("headless --script - --wav old.wav", "snapshot s\nscreenshot s.png", "reads that file"),
        ("headless --drive c --serial-log c/Logo.ans type LOGO.ANS", "", "reads that file"),
        ("exec --serial-log art.txt type ART.TXT", "", "reads that file"),
        ("headless --record art.txt decwar --galaxy art.txt", "", "reads that file"),
        ("kiosk --config k.txt --serial-log k.txt", "", "reads that file"),
        ("test --junit a.script .", "", "reads that file"),
        ("headless --record new --serial-log ./new", "", "writes that file too"),
        ("headless --script - --record new", "dump new", "writes that file too"),
        ("headless --wav old.wav --gif t.mp4", "", "name it .gif"),
        ("headless --gif old.wav", "", "name it .gif"),
        ("headless --wav t.MP3", "", "name it .wav"),
        ("headless --record t.gif", "", "name it .script"),
        ("headless --script -", "text first.txt\nscreenshot t.jpg", "name it .png"),
    ];
    for (arguments, input, complaint) in cases {
        let folder = tempdir().unwrap();
        let path = |name| folder.path().join(name);
        fs::create_dir(path("c")).unwrap();
        for (name, text) in files {
            fs::write(path(name), text).unwrap();
        }
        fs::hard_link(path("a.script"), path("link.txt")).unwrap();
        let ended = run(folder.path(), &arguments.split(' ').collect::<Vec<_>>(), input);
        assert!(ended.status == 2 && ended.stderr.contains(complaint), "{arguments}: {}", ended.stderr);
        for (name, text) in files {
            assert_eq!(fs::read_to_string(path(name)).unwrap(), text, "{arguments}");
        }
        assert_eq!(folder.path().read_dir().unwrap().count(), files.len() + 1, "{arguments}");
    }
}

#[test]
fn a_capture_that_cannot_be_made_leaves_the_others_alone() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("old.wav"), "sound").unwrap();
    let ended = run(folder.path(), &["headless", "--wav", "old.wav", "--gif", "nowhere/a.gif"], "");
    assert!(ended.status == 1 && ended.stderr.contains("nowhere/a.gif"), "{}", ended.stderr);
    assert_eq!(fs::read(folder.path().join("old.wav")).unwrap(), b"sound");
}

#[test]
#[cfg(target_os = "linux")]
fn a_script_on_standard_input_is_an_input_too() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.script");
    fs::write(&path, "sleep 1s\n").unwrap();
    let mut command = b800(folder.path());
    command.args(["headless", "--script", "-", "--record", "a.script"]).stdin(fs::File::open(&path).unwrap());
    assert_eq!(command.output().unwrap().status.code(), Some(2));
    assert_eq!(fs::read_to_string(path).unwrap(), "sleep 1s\n");
}

#[test]
#[cfg(target_os = "linux")]
fn every_command_fails_when_standard_output_is_full() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("a.script"), "poke B800:0 41\ndump -").unwrap();
    for arguments in
        ["list", "completions bash", "--help", "--version", "test .", "headless --script a.script"]
    {
        let full = fs::File::create("/dev/full").unwrap();
        let output = b800(folder.path()).args(arguments.split(' ')).stdout(full).output().unwrap();
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && complaint.contains("standard output"), "{arguments}");
    }
}
