//! Capture files are complete, however a run ends.
#![cfg(unix)]

use crate::captures::{complete_gif, complete_wav};
use crate::common::{b800, headless};
use crate::waiting::{eventually, poll};
use std::fs;
use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use tempfile::tempdir;

const CAPTURES: &str = "--wav k.wav --gif k.gif";

fn captured_bytes(folder: &Path) -> u64 {
    folder.join("k.wav").metadata().map_or(0, |file| file.len())
}

fn wait_for_capture(child: &mut Child, folder: &Path, wanted: u64) {
    eventually(|| {
        assert_eq!(child.try_wait().unwrap(), None);
        let bytes = captured_bytes(folder);
        (bytes >= wanted).then_some(()).ok_or(format!("{bytes} bytes of sound"))
    });
}

/// Starts `command`, and returns when it has captured some seconds.
fn start_capturing(folder: &Path, command: &mut Command) -> Child {
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_for_capture(&mut child, folder, 300_000);
    child
}

fn send(child: &Child, signal: i32) {
    Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
}

fn end_with(mut child: Child, signal: i32) -> ExitStatus {
    send(&child, signal);
    let ended = poll(|| child.try_wait().unwrap().ok_or(format!("signal {signal} did not end the run")));
    ended.inspect_err(|_| child.kill().unwrap()).unwrap()
}

fn assert_whole(folder: &Path) {
    let sound = complete_wav(&folder.join("k.wav")) / 480;
    // The last frame is held for a second.
    let picture = complete_gif(&folder.join("k.gif")) - 100;
    assert!(sound > 300 && sound.abs_diff(picture) <= 5, "{sound} and {picture} hundredths");
}

#[test]
fn a_signal_completes_a_scripts_captures_and_is_passed_on() {
    for (mode, signal) in
        [("headless --script", libc::SIGINT), ("headless --script", libc::SIGTERM), ("test", libc::SIGTERM)]
    {
        let folder = tempdir().unwrap();
        let script = format!("machine {CAPTURES} --record r.txt\nrun slither BELL\nsleep 10h\n");
        fs::write(folder.path().join("a.script"), script).unwrap();
        let child = start_capturing(folder.path(), b800(folder.path()).args(mode.split(' ')).arg("a.script"));
        assert_eq!(end_with(child, signal).signal(), Some(signal));
        assert_whole(folder.path());
        let recording = fs::read_to_string(folder.path().join("r.txt")).unwrap();
        headless(folder.path(), &format!("machine --wav again.wav\n{recording}"));
        assert_eq!(
            complete_wav(&folder.path().join("again.wav")),
            complete_wav(&folder.path().join("k.wav"))
        );
    }
}

#[test]
fn a_server_ends_in_good_order_when_its_terminal_hangs_up() {
    let folder = tempdir().unwrap();
    let arguments = format!("serve --listen 127.0.0.1:0 --speed 20 {CAPTURES} decwar");
    let child = start_capturing(folder.path(), b800(folder.path()).args(arguments.split(' ')));
    assert_eq!(end_with(child, libc::SIGHUP).code(), Some(0));
    assert_whole(folder.path());
}

#[test]
fn under_nohup_a_hang_up_is_still_ignored() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("a.script"), "run slither\nsleep 10h\n").unwrap();
    let line = format!("trap '' HUP; exec \"$0\" headless --script a.script {CAPTURES}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &line, env!("CARGO_BIN_EXE_b800")]).current_dir(folder.path());
    let mut child = start_capturing(folder.path(), &mut shell);
    send(&child, libc::SIGHUP);
    fs::remove_file(folder.path().join("a.script")).unwrap();
    wait_for_capture(&mut child, folder.path(), captured_bytes(folder.path()) + 1_000_000);
    assert_eq!(end_with(child, libc::SIGTERM).signal(), Some(libc::SIGTERM));
}

#[test]
fn a_job_that_waits_for_standard_input_still_completes_its_captures() {
    let folder = tempdir().unwrap();
    let mut command = b800(folder.path());
    command.args(format!("exec {CAPTURES} shell").split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"echo ready\n").unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    assert_eq!(end_with(child, libc::SIGTERM).signal(), Some(libc::SIGTERM));
    assert!(complete_wav(&folder.path().join("k.wav")) > 0);
    assert!(complete_gif(&folder.path().join("k.gif")) >= 100);
}

#[test]
fn even_a_killed_run_leaves_its_sound() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("a.script"), "run slither BELL\nsleep 10h\n").unwrap();
    let arguments = ["headless", "--script", "a.script", "--wav", "k.wav"];
    end_with(start_capturing(folder.path(), b800(folder.path()).args(arguments)), libc::SIGKILL);
    assert!(hound::WavReader::open(folder.path().join("k.wav")).unwrap().len() >= 96_000);
}
