//! `b800 exec` in a pipe.

use super::Drive;
use crate::common;
use std::fs;
use std::io::{Read, Write};
use std::process::Stdio;
use std::time::Duration;

/// Copies handle 0 to handle 1, and takes a short read for the end, as many filters do.
const COPY: &str = "mov bx, 0 | dos 3F00h, 4000h, 1000h | mov cx, ax | mov bx, 1 | dos 4000h, 4000h | cmp cx, 1000h | je start";

#[test]
fn text_changes_code_page_and_line_ends_and_raw_bytes_do_not() {
    let drive = Drive::with("mov bx, 0 | dos 3F00h, 4000h, 20 | dump 'in', 4000h, ax | say {82h, 13, 10}");
    assert_eq!(drive.exec(&["T.COM"], "\u{FEFF}é\nb\r\n").stdout, "in: 82 0D 0A 62 0D 0A\né\n");
    let bytes: Vec<u8> = (0..100_000u32).map(|index| (index * 7) as u8).collect();
    let drive = Drive::with(COPY);
    fs::write(drive.path().join("in"), &bytes).unwrap();
    let mut command = common::b800(drive.path());
    let output = command
        .args(["exec", "--raw", "T.COM"])
        .stdin(fs::File::open(drive.path().join("in")).unwrap())
        .output();
    assert!(output.unwrap().stdout == bytes);
}

#[test]
fn a_slow_pipe_does_not_end_early() {
    let drive = Drive::with(COPY);
    let mut child = common::b800(drive.path())
        .args(["exec", "T.COM"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    for piece in [&b"caf\xC3"[..], b"\xA9\r", b"\nend\n"] {
        child.stdin.as_mut().unwrap().write_all(piece).unwrap();
        std::thread::sleep(Duration::from_millis(50));
    }
    assert_eq!(child.wait_with_output().unwrap().stdout, "café\nend\n".as_bytes());
}

#[test]
fn the_screen_goes_to_standard_error_and_arguments_and_status_pass_through() {
    let code = "text 'tail', 81h, 9 | mov bx, 2 | dos 4000h, 'two ', 4 | mov al, 'f' | int 29h | call_int 10h, 0E00h + 't' | exit 42";
    let run = Drive::with(code).exec(&["T.COM", "-x", "/b", "C;"], "");
    assert_eq!((run.status, run.stdout.as_str(), run.stderr.as_str()), (42, "tail: [ -x /b C;]\n", "two ft"));
}

#[test]
fn keys_come_from_standard_input_and_its_end_is_no_hang() {
    for wait in [
        "call_int 16h, 0",
        ".poll: call_int 16h, 0100h | jz .poll | call_int 16h, 0",
        "dos 0800h | cmp al, 1Ah | je start",
    ] {
        let run =
            Drive::with(&format!("{wait} | bytes 'key', al | jmp start")).exec(&["--raw", "T.COM"], "y\r");
        assert_eq!((run.status, run.stdout.as_str()), (1, "key: 79\r\nkey: 0D\r\n"), "{wait}");
        assert!(run.stderr.contains("waits for input, but there is no more"), "{}", run.stderr);
    }
}

#[test]
fn a_glance_at_a_silent_pipe_does_not_wait_and_a_closed_one_ends_the_program() {
    let drive = Drive::with("dos 0B00h | bytes 'ready', al | jmp start");
    let mut child = common::b800(drive.path())
        .args(["exec", "T.COM"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (_silent, mut first) = (child.stdin.take(), [0; 10]);
    child.stdout.take().unwrap().read_exact(&mut first).unwrap();
    assert_eq!((&first, child.wait().unwrap().code()), (b"ready: 00\n", Some(141)));
}

#[test]
fn an_unsupported_call_is_named_once_and_the_trace_has_arguments_and_results() {
    let drive = Drive::with("dos 5300h | dos 5300h | dos 3D00h, 'NONE.TXT' | dos 3C00h, 'NEW.TXT', 0");
    let run = drive.exec(&["--trace", "calls.log", "T.COM"], "");
    assert_eq!(run.stderr, "b800: the program called INT 21h function 53h, which is not supported\n");
    let trace = fs::read_to_string(drive.path().join("calls.log")).unwrap();
    for part in [
        "INT 21h AX=3D00",
        "open \"NONE.TXT\" -> AX=0002, error: file not found",
        "create \"NEW.TXT\" -> AX=0005",
    ] {
        assert!(trace.contains(part), "{trace}");
    }
}
