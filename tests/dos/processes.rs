//! Programs that start programs, and the memory that they get.

use super::{Drive, printed};

/// Starts the program at DS:DX with the tail at `tail`.
const RUN: &str = "run: mov [block + 4], cs | load es, cs | mov bx, block | mov ax, 4B00h | int 21h | ret
    block: dw 0, tail, 0, 5Ch, 0, 6Ch, 0";

#[test]
fn over_600_kb_are_free_unless_the_machine_has_less() {
    let drive = Drive::with(
        "mov ax, [2] | mov bx, cs | sub ax, bx | cmp ax, 600 * 64 | is 'over 600 KB', a | int 12h | words 'KB', ax",
    );
    assert_eq!(drive.printed(), "over 600 KB: yes; KB: 0280");
    assert_eq!(drive.exec(&["--memory", "256", "T.COM"], "").stdout, "over 600 KB: no\nKB: 0100\n");
}

#[test]
fn a_program_that_starts_itself_gets_doss_error_at_the_32nd_level() {
    let code = format!(
        "mov sp, 800h | mov bx, 80h | dos 4A00h | name dx, 'T.COM' | call run | jc .deepest | dos 4D00h | inc ax | mov ah, 4Ch | int 21h
        .deepest: status 'exec' | exit 1 | tail: db 0, 13 | {RUN}"
    );
    let run = Drive::with(&code).exec(&["T.COM"], "");
    assert_eq!((run.status, run.stdout.as_str()), (32, "exec: error 08\n"));
}

#[test]
fn comspec_can_be_found_and_is_our_shell() {
    let code = format!(
        "shrink | push ds | mov ds, [2Ch] | text 'first', 0 | dos 4300h, 8 | pop ds | status 'exists'
        name dx, 'C:\\COMMAND.COM' | call run | status 'exec' | exit | tail: db 11, ' /C ECHO hi', 13 | {RUN}"
    );
    assert_eq!(printed(&code), "first: [COMSPEC=C:\\COMMAND.COM]; exists: ok; hi; exec: ok");
}

#[test]
fn the_old_ways_out_and_cp_ms_way_in_work() {
    assert_eq!(printed("mov cl, 2 | mov dl, 'A' | call 5 | ret"), "A");
    assert_eq!(printed("say 'B' | mov ah, 0 | int 21h"), "B");
}

#[test]
fn a_program_that_wrecks_the_machine_leaves_the_next_one_a_whole_dos() {
    let drive = Drive::with("say {'whole', 13, 10}");
    drive.add(
        "WRECK.COM",
        "cli | mov al, 0FFh | out 21h, al | load es, 0 | mov di, 0 | mov cx, 1400h | rep stosw | hlt",
    );
    std::fs::write(drive.path().join("B.BAT"), "@echo off\nWRECK\nT\n").unwrap();
    let run = drive.exec(&["B.BAT"], "");
    assert_eq!(run.stdout, "whole\n", "{}", run.stderr);
}
