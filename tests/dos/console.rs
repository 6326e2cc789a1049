//! DOS's console: line editing, Ctrl+C, and a program's own handlers behind it.

use super::Drive;

const TWO_LINES: &str = "dos 0A00h, line | say {10} | dos 0A00h, line | say {10}
    mov cl, [line + 1] | mov ch, 0 | text 'got', line + 2, cx | exit | line: db 9, 0 | times 9 db 0";

#[test]
fn a_line_is_edited_from_the_one_before() {
    let drive = Drive::with(TWO_LINES);
    let second =
        |keys: &str| drive.screen_after("", &format!("type \"abcdef\\r\" | {keys} | key Enter | wait-exit"));
    assert_eq!(second("key F3"), "abcdef; abcdef; got: [abcdef]");
    assert_eq!(
        second("key Right | key Del | key F1 | key Ins | type \"XY\" | key F3"),
        "abcdef; acXYdef; got: [acXYdef]"
    );
    assert_eq!(second("key F2 | key d | key Backspace | key z"), "abcdef; abz; got: [abz]");
    assert_eq!(second("type \"0123456789\""), "abcdef; 01234567; got: [01234567]");
    assert_eq!(second("type \"no\" | key Esc | type \"yes\""), "abcdef; no\\; yes; got: [yes]");
}

#[test]
fn a_read_from_con_gives_a_line_in_pieces_and_raw_mode_gives_keys() {
    let code = "mov bx, 0 | dos 3F00h, buffer, 3 | mov si, ax | dos 3F00h, buffer + 3, 20 | words 'counts', si, ax
        dump 'bytes', buffer, 6 | dos 3F00h, buffer, 20 | words 'after ^Z', ax
        dos 4400h | or dl, 20h | mov dh, 0 | mov ax, 4401h | int 21h | dos 3F00h, buffer, 3 | dump 'raw', buffer, 3 | exit
        buffer: times 24 db 0";
    let screen = Drive::with(code).screen_after("", "type \"wxyz\\r\\x1A\\r\\x03\" | key F1 | wait-exit");
    assert_eq!(
        screen,
        "wxyz; counts: 0003 0003; bytes: 77 78 79 7A 0D 0A; ^Z; after ^Z: 0000; raw: 03 00 3B"
    );
}

#[test]
fn ctrl_c_ends_a_program_unless_its_handler_says_otherwise() {
    let with_handler = |handler: &str, status: u8| {
        let code =
            format!("{handler} | dos 0800h | bytes 'key', al | exit | restart: iret | stop: stc | retf");
        let script = format!("sleep 10ms | key Ctrl+C | key a | wait-exit | expect-status {status}");
        Drive::with(&code).screen_after("", &script)
    };
    assert_eq!(with_handler("nop", 130), "^C");
    assert_eq!(with_handler("dos 2523h, restart", 0), "^C; key: 61");
    assert_eq!(with_handler("dos 2523h, stop", 130), "^C");
}

#[test]
fn ctrl_break_stops_a_program_that_only_prints() {
    let screen = Drive::with("dos 0200h, 13 | jmp start")
        .screen_after("", "sleep 1s | key Ctrl+Pause | wait-exit 1s | expect-status 130");
    assert_eq!(screen, "^C");
}

#[test]
fn dos_goes_through_a_programs_own_int_16h_28h_and_29h() {
    let code = "hook 16h, keys, old_16 | hook 28h, idle, old_28 | hook 29h, shout, old_29 | dos 0100h | say {'quiet', 13, 10}
        unhook 29h, old_29 | unhook 28h, old_28 | unhook 16h, old_16 | bytes 'InDOS while idle', [in_dos] | exit
        keys: cmp ah, 10h | jne .chain | pushf | call far [cs:old_16] | inc ax | iret | .chain: jmp far [cs:old_16]
        idle: pusha | push es | dos 3400h | mov al, [es:bx] | mov [cs:in_dos], al | pop es | popa | iret
        shout: cmp al, 'a' | jb .chain | sub al, 20h | .chain: jmp far [cs:old_29]
        old_16: dd 0 | old_28: dd 0 | old_29: dd 0 | in_dos: db 0";
    assert_eq!(
        Drive::with(code).screen_after("", "sleep 200ms | key a | wait-exit"),
        "BQUIET; InDOS while idle: 01"
    );
}

#[test]
fn a_terminal_on_com1_is_the_console_of_a_binary_too() {
    let screen = Drive::with(TWO_LINES).screen_after("--terminal vt100", "type \"one\\rtwo\\r\" | wait-exit");
    assert_eq!(screen, "one; two; got: [two]");
}
