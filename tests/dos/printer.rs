//! The printer: through DOS, the BIOS and the port.

use super::{Drive, printed};
use std::fs;

/// Prints "abcd" in four ways.
const PRINTS: &str = "dos 500h, 61h|mov bx, 4|dos 4000h, 'b', 1|mov ax, 'c'|xor dx, dx|int 17h|\
    mov dx, 378h|mov al, 'd'|out dx, al|mov dl, 7Ah|mov al, 0Dh|out dx, al|dec ax|out dx, al";

#[test]
fn one_port_is_announced_and_ready() {
    let code = "int 11h|and ax, 0C000h|push 40h|pop es|words 'ports', ax, [es:8], [es:10]|\
        mov ah, 2|xor dx, dx|int 17h|bytes 'status', ah|mov ah, 0|int 17h|bytes 'sent', ah";
    assert_eq!(printed(code), "ports: 4000 0378 0000; status: 90; sent: 10");
}

#[test]
fn the_option_takes_all_that_is_printed_in_order() {
    let drive = Drive::with(PRINTS);
    fs::write(drive.path().join("B.BAT"), "@T\r\n@echo e>prn\r\n").unwrap();
    let run = drive.exec(&["--printer", "out.prn", "B.BAT"], "");
    assert_eq!((run.status, &*run.stderr), (0, ""));
    assert_eq!(fs::read(drive.path().join("out.prn")).unwrap(), b"abcde\r\n");
    assert!(drive.exec(&["T.COM"], "").stderr.contains("--printer"));
}

#[test]
fn a_script_checks_what_is_printed() {
    let drive = Drive::with(&format!("dos 800h|{PRINTS}"));
    drive.screen_after("", "sleep 1s|expect-no-file PRN|key x|wait-exit|expect-file PRN \"abcd\"");
    let script = "key x\nwait-exit\nexpect-file lpt1: \"e\"";
    let run = crate::common::run(drive.path(), &["headless", "--script", "-", "T.COM"], script);
    assert!(run.status == 1 && run.stderr.contains("which holds \"abcd\""), "{}", run.stderr);
}
