//! The tables and habits of MS-DOS that its manuals leave out.

use super::{Drive, printed};

fn batch_output(drive: &Drive, lines: &str) -> String {
    std::fs::write(drive.path().join("B.BAT"), format!("@echo off\r\n{}\r\n", lines.replace(';', "\r\n")))
        .unwrap();
    let run = drive.exec(&["B.BAT"], "");
    assert_eq!(run.stderr, "");
    run.stdout
}

#[test]
fn the_file_table_follows_an_open_file() {
    let code = "dos 3C00h, 'NEW.DAT', 0 | mov bx, ax | dos 4000h, 0, 9 | seek 0, 4 | push bx
        call_int 2Fh, 1220h | mov bl, [es:di] | call_int 2Fh, 1216h | is 'missing', c | pop bx
        words 'users, mode, size, position', [es:di], [es:di + 2], [es:di + 11h], [es:di + 15h]
        push ds | load ds, es | lea si, [di + 20h] | text 'name', si, 11 | pop ds
        dos 3E00h | words 'closed', [es:di] | call_int 2Fh, 1216h, 255 | is 'beyond', c";
    let expected = "missing: no; users, mode, size, position: 0001 0002 0009 0004; name: [NEW     DAT]; closed: 0000; beyond: yes";
    assert_eq!(printed(code), expected);
}

#[test]
fn doss_own_routines_answer() {
    let code = "name si, 'c:a/b' | mov di, buffer | call_int 2Fh, 1211h | text 'normal', buffer
        call_int 2Fh, 1212h | words 'length', cx | call_int 2Fh, 121Eh | is 'same', z
        call_int 2Fh, 121Ah | bytes 'drive', al | push 'q' | call_int 2Fh, 1213h | pop cx | bytes 'upper', al
        name dx, 'T.COM' | mov cl, 0 | call_int 2Fh, 1226h | words 'handle', ax | exit | buffer: times 9 db 1";
    assert_eq!(
        printed(code),
        "normal: [C:A\\B]; length: 0006; same: yes; drive: 03; upper: 51; handle: 0005"
    );
}

#[test]
fn a_program_changes_the_master_environment_which_int_2eh_leads_to() {
    let drive = Drive::with(
        "dos 352Eh | mov es, [es:2Ch] | mov di, -1 | .find: inc di | cmp word [es:di], 'QZ' | jne .find
        mov word [es:di + 3], 'ne' | mov word [es:di + 5], 'w' | mov byte [es:di + 7], 0",
    );
    assert_eq!(
        batch_output(&drive, "set A=kept;set QZ=old;set R=gone;T;echo %A% %QZ% [%R%]"),
        "kept new []\n"
    );
}

#[test]
fn int_2eh_runs_a_line_with_the_shells_own_variables() {
    let drive = Drive::with(
        "shrink | mov si, set | int 2Eh | mov si, child | int 2Eh | words 'back', ax | exit
        set: db 7, 'SET X=1', 13 | child: db 1, 'U', 13",
    );
    drive.add("U.COM", "say {'child', 13, 10}");
    assert_eq!(batch_output(&drive, "T;echo %X%"), "child\nback: 0000\n1\n");
}

#[test]
fn a_volume_label_is_made_found_once_and_deleted() {
    let drive = Drive::with(
        "dos 1600h, fcb | bytes 'made', al | dos 1000h, fcb | bytes 'closed', al | dos 3C00h, 'OTHER', 8 | status 'second'
        dos 4E00h, '*.*', 8 | text 'found', 9Eh | dos 4F00h | status 'next' | dos 4E00h, 'D*.*', 0 | status 'as a file'
        dos 1300h, fcb | dos 3C00h, 'OTHER', 8 | status 'after deleting' | exit
        fcb: db 0FFh, 0, 0, 0, 0, 0, 8, 0, 'DISK ONE   ' | times 30 db 0",
    );
    let expected = "made: 00\nclosed: 00\nsecond: error 05\nfound: [DISK ONE]\nnext: error 12\nas a file: error 12\n\
        after deleting: ok\n\n Volume in drive C is OTHER\n";
    assert!(batch_output(&drive, "T;vol").starts_with(expected), "{}", batch_output(&drive, "T;vol"));
}

#[test]
fn ctrl_s_holds_output_until_the_next_key() {
    let drive = Drive::with(
        "say 'one' | call_int 15h, 8600h, 0, 2, 0 | dos 0200h, 50 | call_int 16h, 0100h | is ' used up', z",
    );
    assert_eq!(drive.screen_after("", "sleep 20ms | key Ctrl+S | sleep 2s"), "one");
    assert_eq!(
        drive.screen_after("", "sleep 20ms | key Ctrl+S | sleep 2s | key a | wait-exit"),
        "one2 used up: yes"
    );
}

#[test]
fn output_goes_through_a_hooked_int_10h() {
    let code = "hook 10h, video, old | say {'a', 27, '[3Ca', 13, 10} | unhook 10h, old | say 'a' | exit
        video: cmp ax, 0E61h | jne .on | inc ax | .on: jmp far [cs:old] | old: dd 0";
    assert_eq!(Drive::with(code).screen_after("", "wait-exit"), "b   b; a");
}

#[test]
fn echo_takes_brackets_as_signs_and_keeps_its_spaces() {
    let drive = Drive::new();
    assert_eq!(
        batch_output(&drive, "echo[;echo];echo 1>A;echo 1 > B;echo 1 >C ;type A;type B;type C"),
        "\n\n1\n1 \n1  \n"
    );
}

#[test]
fn drivers_are_in_ram_and_sectors_fit_in_16_bits() {
    let code = "dos 3533h | call where | dos 3567h | call where | dos 3514h | call where | call_int 2Fh, 4310h | call where
        dos 3600h, 0 | mul bx | words 'sectors', ax | exit | where: mov ax, es | cmp ax, 0A000h | is 'RAM', b | ret";
    assert_eq!(printed(code), "RAM: yes; RAM: yes; RAM: yes; RAM: yes; sectors: 7800");
}

#[test]
fn code_that_is_patched_through_another_ems_window_runs_as_patched() {
    let code = "call_int 67h, 4300h, 1 | call_int 67h, 4400h, 0 | call_int 67h, 4401h, 0 | load es, 0E000h
        mov word [es:0], 01B0h | mov byte [es:2], 0CBh | call 0E400h:0 | mov bl, al
        mov byte [es:1], 2 | call 0E400h:0 | bytes 'results', bl, al";
    assert_eq!(printed(code), "results: 01 02");
}

#[test]
fn ems_serves_an_operating_system_until_it_locks_the_functions() {
    let code = "mov di, buffer | call_int 67h, 5900h | words 'status, page', ax, [buffer] | call_int 67h, 5B01h, 1 | bytes 'set 1', ah
        call_int 67h, 5D01h | call_int 67h, 5900h | bytes 'locked', ah | inc bx | call_int 67h, 5D00h | bytes 'wrong key', ah
        dec bx | call_int 67h, 5D02h | call_int 67h, 5900h | bytes 'returned', ah | exit | buffer: times 10 db 0";
    assert_eq!(printed(code), "status, page: 0000 0400; set 1: 9C; locked: A4; wrong key: A4; returned: 00");
}

#[test]
fn a_copied_psp_keeps_the_parent_and_tells_a_small_segments_size() {
    let code = "mov dx, [2] | sub dx, 100h | mov es, dx | dos 2600h | mov ax, [es:16h] | cmp ax, [16h] | is 'same parent', e
        words 'sizes', [6], [es:6]";
    assert_eq!(printed(code), "same parent: yes; sizes: FEF0 0F00");
}
