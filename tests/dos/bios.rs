//! What IBM's BIOS does beyond its documented results, and what the AT adds to it.

use super::{Drive, printed};
use crate::common;

#[test]
fn the_tick_keeps_ax_dx_and_ds_around_a_handler_of_int_1ch() {
    let code =
        "hook 1Ch, tick, old | mov ax, 1111h | mov dx, 2222h | hlt | mov bx, ds | mov cx, cs | sub bx, cx
        words 'kept', ax, dx, bx | words 'DS in the handler', [seen] | unhook 1Ch, old | exit
        tick: mov [cs:seen], ds | xor ax, ax | xor dx, dx | mov ds, dx | iret | old: dd 0 | seen: dw 0";
    assert_eq!(printed(code), "kept: 1111 2222 0000; DS in the handler: 0040");
}

#[test]
fn the_tick_counts_the_diskette_motor_down() {
    assert_eq!(
        printed("load es, 40h | hlt | mov byte [es:40h], 9 | hlt | hlt | bytes 'count', [es:40h]"),
        "count: 07"
    );
}

#[test]
fn calls_let_a_waiting_interrupt_in_and_only_the_key_check_leaves_interrupts_on() {
    for (call, flag) in
        [("16h, 0100h", 2), ("16h, 0200h", 0), ("10h, 0F00h", 0), ("1Ah, 0", 0), ("21h, 2C00h", 0)]
    {
        let code = format!(
            "load es, 40h | cli | mov al, 0Ah | out 20h, al | .wait: in al, 20h | test al, 1 | jz .wait
            mov si, [es:6Ch] | call_int {call} | mov di, [es:6Ch] | pushf | pop bx | sti
            sub di, si | and bh, 2 | words 'ticks', di | bytes 'flag', bh"
        );
        assert_eq!(printed(&code), format!("ticks: 0001; flag: {flag:02}"), "{call}");
    }
}

/// 300 ms are 5.5 ticks.
#[test]
fn an_event_wait_posts_its_byte_and_refuses_a_second_wait() {
    let code =
        "hlt | call_int 15h, 8300h, flag, 4, 93E0h | is 'refused', c | call_int 15h, 8300h | is 'again', c
        load es, 40h | mov si, [es:6Ch] | .wait: cmp byte [flag], 1 | je .wait | mov ax, [es:6Ch] | sub ax, si
        bytes 'ticks, byte, active', al, [flag], [es:0A0h] | exit | flag: db 1";
    assert_eq!(printed(code), "refused: no; again: yes; ticks, byte, active: 05 81 00");
}

/// 18 ticks are 0.989 s, which hold 63 periods at 64 Hz.
#[test]
fn the_clock_interrupts_through_the_second_controller() {
    let code = "hook 70h, clock, old | hlt | load es, 40h | mov si, [es:6Ch] | add si, 18
        mov ax, 2A0Ah | out 70h, ax | mov al, 0Ch | out 70h, al | in al, 71h | mov ax, 420Bh | out 70h, ax
        .wait: hlt | cmp si, [es:6Ch] | jne .wait | mov ax, 020Bh | out 70h, ax | unhook 70h, old
        cmp word [count], 64 | sbb ax, ax | sub [count], ax | words 'rounded up', [count] | exit
        clock: push ax | inc word [cs:count] | mov al, 0Ch | out 70h, al | in al, 71h
        mov al, 20h | out 0A0h, al | out 20h, al | pop ax | iret | old: dd 0 | count: dw 0";
    assert_eq!(printed(code), "rounded up: 0040");
}

#[test]
fn the_alarm_calls_int_4ah_at_the_time_that_dos_has_set() {
    let code = "hook 4Ah, alarm, old | dos 2D00h, 0, 0730h | call_int 1Ah, 0600h, 0, 0730h, 0300h
        .wait: hlt | cmp byte [rung], 0 | je .wait | call_int 1Ah, 0700h | unhook 4Ah, old
        mov al, 0 | out 70h, al | in al, 71h | mov bl, al | mov al, 4 | out 70h, al | in al, 71h
        bytes 'hour, second', al, bl | exit | alarm: inc byte [cs:rung] | iret | old: dd 0 | rung: db 0";
    assert_eq!(printed(code), "hour, second: 07 03");
}

/// 25 rows of 80 characters, and 26 line ends of two bytes.
#[test]
fn print_screen_sends_the_screen_to_int_17h() {
    let code = "say 'Hi' | hook 17h, printer, old | call_int 16h, 0 | mov bx, ax | unhook 17h, old
        load es, 50h | words ' key, count', bx, [count] | dump 'first', buffer, 5 | bytes 'status', [es:0] | exit
        printer: push bx | mov bx, [cs:count] | mov [cs:buffer + bx], al | inc word [cs:count] | pop bx
        mov ah, 90h | iret | old: dd 0 | count: dw 0 | buffer: times 2100 db 0";
    let screen =
        Drive::with(code).screen_after("", "sleep 50ms | key PrintScreen | key Ctrl+PrintScreen | wait-exit");
    assert_eq!(screen, "Hi key, count: 7200 0804; first: 0A 0D 48 69 20; status: 00");
}

#[test]
fn system_request_is_reported_to_int_15h_going_down_and_up() {
    let code = "hook 15h, system, old | call_int 16h, 0 | unhook 15h, old | dump 'seen', seen, 3 | exit
        system: cmp ah, 85h | jne .on | push bx | mov bx, [cs:count] | mov [cs:seen + bx], al
        inc word [cs:count] | pop bx | .on: jmp far [cs:old] | old: dd 0 | count: dw 0 | seen: db 9, 9, 9";
    assert_eq!(
        Drive::with(code).screen_after("", "sleep 20ms | key SysRq | key a | wait-exit"),
        "seen: 00 01 09"
    );
}

#[test]
fn the_keyboard_answers_its_commands() {
    let code = "cli | mov al, 0F0h | call send | mov al, 0 | call send | call get | bytes 'set', al
        mov al, 0FEh | call send | bytes 'resent', al | mov al, 0F1h | call send | bytes 'unknown', al
        mov al, 0F5h | call send | mov al, 0 | out 21h, al | sti
        call_int 15h, 8600h, 0, 8, 0 | call_int 16h, 0100h | is 'stopped', z | exit
        send: mov ah, al | mov al, 2 | out 21h, al | mov al, ah | out 60h, al
        get: in al, 64h | test al, 1 | jz get | in al, 60h | ret";
    let screen = Drive::with(code).screen_after("", "sleep 200ms | hold a | wait-exit");
    assert_eq!(screen, "set: 41; resent: 41; unknown: FE; stopped: yes");
}

#[test]
fn a_transfer_to_address_zero_is_reported_with_its_origin() {
    for (code, message) in [
        ("jmp 0:0", "it jumped to 0000:0000, where there is no code"),
        ("call far [cs:null] | null: dd 0", "it called 0000:0000"),
        ("push 0 | push 0 | retf", "it returned to 0000:0000"),
        ("int 61h", "it called INT 61h, for which no handler is installed"),
    ] {
        let run = Drive::with(code).exec(&["T.COM"], "");
        assert!(run.stderr.contains("stopped at") && run.stderr.contains(message), "{}", run.stderr);
        assert!(!run.stderr.contains("stopped at 0000"), "{}", run.stderr);
    }
}

/// Colour 0 is red from the retrace on, and blue after 100 of the 200 lines.
#[test]
fn a_colour_that_changes_within_each_frame_shows_where_the_beam_was() {
    let cga =
        ("--adapter cga", 4, 100, "mov dx, 3D9h | mov al, bl | out dx, al", [4, 1], [0xAA0000, 0x0000AA]);
    let dac = "mov dx, 3C8h | mov al, 0 | out dx, al | inc dx | mov al, bl | out dx, al
        mov al, 0 | out dx, al | mov al, bl | not al | out dx, al";
    for (options, mode, lines, set, [first, second], colours) in
        [cga, ("", 0x13, 200, dac, [0x3F, 0], [0xFF0000, 0x0000FF])]
    {
        let drive = Drive::with(&format!(
            "call_int 10h, {mode} | frame: mov dx, 3DAh | .sync: in al, dx | test al, 8 | jz .sync
            mov bl, {first} | call colour | mov dx, 3DAh | mov cx, {lines}
            .shown: in al, dx | test al, 1 | jnz .shown | .blank: in al, dx | test al, 1 | jz .blank | loop .shown
            mov bl, {second} | call colour | jmp frame | colour: {set} | ret"
        ));
        common::headless(
            drive.path(),
            &format!("machine --drive . {options}\nrun T.COM\nsleep 300ms\nscreenshot s.png"),
        );
        let file = std::io::BufReader::new(std::fs::File::open(drive.path().join("s.png")).unwrap());
        let mut decoder = png::Decoder::new(file);
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut dots = vec![0; 320 * 200 * 3];
        decoder.read_info().unwrap().next_frame(&mut dots).unwrap();
        let colour =
            |line: usize| dots[line * 320 * 3..][..3].iter().fold(0, |rgb, &part| rgb << 8 | u32::from(part));
        assert_eq!(
            [0, 99, 100, 199].map(colour),
            [colours[0], colours[0], colours[1], colours[1]],
            "{options}"
        );
    }
}

#[test]
fn the_bios_reads_the_real_time_clock_while_the_tick_is_masked() {
    let code = "mov ah, 3|mov cx, 1234h|mov dx, 5600h|int 1Ah|mov al, 1|out 21h, al|\
        again: mov ah, 2|int 1Ah|cmp dh, 58h|jne again|words 'time', cx, dx";
    assert_eq!(Drive::with(code).screen_after("", "sleep 3s"), "time: 1234 5800");
}

#[test]
fn a_byte_for_the_keyboard_enables_its_interface() {
    let code = "cli|mov al, 0ADh|out 64h, al|mov al, 0EEh|out 60h, al|\
        again: in al, 64h|test al, 1|jz again|in al, 60h|bytes 'echo', al";
    assert_eq!(Drive::with(code).screen_after("", "sleep 1s"), "echo: EE");
}

/// Editors read the shift flags when they read a key, and take Alt for a command or for their menu.
#[test]
fn a_character_that_the_layout_lacks_is_typed_without_alt_in_the_shift_flags() {
    let code = "load es, 40h | xor si, si | say 'ready'
        .poll: or si, [es:17h] | call_int 16h, 0100h | jz .poll | call_int 16h, 0 | int 29h | cmp al, '.' | jne .poll
        and si, 8 | words ' Alt', si";
    let drive = Drive::with(code);
    let after = |keys: &str| drive.screen_after("", &format!("wait \"ready\"\n{keys}\nwait-exit"));
    for keys in ["paste \"Grüße, éàü.\"", "type \"Gr\"\nkey ü\nkey ß\ntype \"e, éàü.\""] {
        assert!(after(keys).contains("Grüße, éàü. Alt: 0000"), "{}", after(keys));
    }
    let by_hand = after("type \"ß\"\nhold Alt\nkey Pad1\nkey Pad2\nkey Pad9\nrelease Alt\ntype \".\"");
    assert!(by_hand.contains("ßü. Alt: 0008"), "{by_hand}");
}

/// The handler reads the port and takes a while to pass the code on, and the program keeps the buffer full.
#[test]
fn spelled_characters_do_not_overflow_the_key_buffer() {
    let code = "hook 9, key, old | say 'ready'
        .next: mov cx, 20000 | loop $ | call_int 16h, 0 | int 29h | cmp al, '.' | jne .next | unhook 9, old | exit
        key: push ax | push cx | in al, 60h | mov cx, 100 | loop $ | pop cx | pop ax | jmp far [cs:old] | old: dd 0";
    let text = "éàü äö ".repeat(8) + ".";
    let script = format!("wait \"ready\"\npaste \"{text}\"\nwait-exit");
    assert_eq!(Drive::with(code).screen_after("--cpu-mhz 4.77", &script), format!("ready{text}"));
}
