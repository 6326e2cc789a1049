//! The hardware and the BIOS, as a binary finds them.

use super::{Drive, printed};
use crate::common;

#[test]
fn an_interrupt_waits_for_the_instruction_after_sti_and_after_a_load_of_ss() {
    // A timer interrupt is already pending each time. The handler records how many INCs have run.
    let code = "hook 8, tick, old | call pend | sti | inc cx | inc cx | words 'sti', [seen]
        call pend | mov dx, ss | sti | mov ss, dx | inc cx | inc cx | words 'ss', [seen] | unhook 8, old | exit
        pend: cli | mov al, 0Ah | out 20h, al | .wait: in al, 20h | test al, 1 | jz .wait | mov cx, 0 | ret
        tick: mov [cs:seen], cx | jmp far [cs:old]
        old: dd 0 | seen: dw 9";
    assert_eq!(printed(code), "sti: 0001; ss: 0001");
}

#[test]
fn the_keyboard_controller_opens_a20_on_a_286() {
    let code = "load es, 0FFFFh | push ds | load ds, 0 | mov byte [4F0h], 1 | pop ds
        mov al, 0D1h | out 64h, al | mov al, 0DFh | out 60h, al | mov byte [es:500h], 2 | mov bl, [es:500h]
        mov al, 0D1h | out 64h, al | mov al, 0DDh | out 60h, al | bytes 'open, closed', bl, [es:500h]";
    let drive = Drive::with(code);
    assert_eq!(drive.printed(), "open, closed: 02 01");
    assert_eq!(drive.exec(&["--cpu", "8086", "T.COM"], "").stdout, "open, closed: 02 02\n");
}

#[test]
fn the_keyboard_controller_keeps_its_settings_and_can_hold_keys_back() {
    let code =
        "cli | mov al, 0ADh | out 64h, al | mov al, 20h | out 64h, al | in al, 60h | sti | bytes 'off', al
        call_int 15h, 8600h, 0, 8, 0 | call_int 16h, 0100h | is 'nothing came', z
        mov al, 60h | out 64h, al | mov al, 45h | out 60h, al | call_int 16h, 0 | words 'then', ax";
    let screen = Drive::with(code).screen_after("", "sleep 100ms | hold a | wait-exit");
    assert_eq!(screen, "off: 55; nothing came: yes; then: 1E61");
}

#[test]
fn a_handler_and_the_bios_both_read_each_byte_about_a_millisecond_apart() {
    let code = "mov al, 34h | out 43h, al | mov al, 0 | out 40h, al | out 40h, al | hook 9, key, old
        .wait: cmp byte [count], 4 | jb .wait | unhook 9, old | dump 'seen', seen, 4
        mov ax, [times_] | sub ax, [times_ + 2] | mov cl, 119 | div cl | bytes 'tenths of a ms', al
        call_int 16h, 1000h | words 'key', ax | exit
        key: pusha | mov bx, [cs:count] | in al, 60h | mov [cs:seen + bx], al | inc word [cs:count] | add bx, bx
        mov al, 0 | out 43h, al | in al, 40h | mov ah, al | in al, 40h | xchg al, ah | mov [cs:times_ + bx], ax
        popa | jmp far [cs:old]
        old: dd 0 | count: dw 0 | seen: dd 0 | times_: dq 0";
    let screen = Drive::with(code).screen_after("", "sleep 20ms | key Up | wait-exit");
    assert_eq!(screen, "seen: E0 48 E0 C8; tenths of a ms: 0A; key: 48E0");
}

#[test]
fn only_ctrl_makes_a_break_of_pause_and_scroll_lock() {
    let drive = Drive::with(
        "hook 1Bh, broken, old | .wait: inc word [turns] | call_int 16h, 0100h | jz .wait
        call_int 16h, 0 | words 'key, breaks', ax, [breaks] | unhook 1Bh, old | exit
        broken: inc word [cs:breaks] | iret | old: dd 0 | breaks: dw 0 | turns: dw 0",
    );
    for chord in ["Ctrl+Pause", "Ctrl+ScrollLock", "Break"] {
        assert_eq!(
            drive.screen_after("", &format!("sleep 20ms | key {chord} | wait-exit")),
            "key, breaks: 0000 0001"
        );
    }
    // The key that ends the pause is used up.
    assert_eq!(
        drive.screen_after("", "sleep 20ms | key Pause | key a | key b | wait-exit"),
        "key, breaks: 3062 0000"
    );
}

#[test]
fn the_rom_names_its_model_and_refuses_what_is_missing() {
    let code = "push ds | load ds, 0F000h | bytes 'model', [0FFFEh] | text 'date', 0FFF5h, 8 | dump 'blank glyph', 0FA6Eh + 20h * 8, 2
        mov byte [0FFFEh], 0 | bytes 'written', [0FFFEh] | load ds, 40h | bytes 'last row', [84h] | pop ds
        call_int 15h, 0EE00h | is 'refused', c | bytes 'with', ah | call_int 13h, 0800h, 0, 0, 80h | is 'no disk', c";
    let run = Drive::with(code).exec(&["--adapter", "cga", "T.COM"], "");
    let expected = "model: FC\ndate: [01/01/92]\nblank glyph: 00 00\nwritten: FC\nlast row: 00\nrefused: yes\nwith: 86\nno disk: yes\n";
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), (expected, ""));
}

#[test]
fn the_end_of_a_bell_leaves_a_later_tone_alone() {
    let port_b_after = |script: &str| {
        let printed = common::headless(
            Drive::new().path(),
            &format!("int 10 AX=0E07\n{script}sleep 1s\nin 61\nshow AX"),
        );
        u8::from_str_radix(&printed.trim()[5..], 16).unwrap() & 3
    };
    assert_eq!([port_b_after(""), port_b_after("out 43 B6\nout 42 00 04\nout 61 03\n")], [0, 3]);
}

/// 65,536 rounds of LOOP at 17 cycles take 233.6 ms at 4.77 MHz, so twenty of them 85.05 ticks.
#[test]
fn a_delay_loop_takes_as_long_as_on_an_xt() {
    let code = "load es, 40h | hlt | mov si, [es:6Ch] | mov bx, 20 | mov cx, 0 | .again: loop $ | dec bx | jnz .again
        mov ax, [es:6Ch] | sub ax, si | words 'ticks', ax";
    let run = Drive::with(code).exec(&["--cpu", "8086", "--cpu-mhz", "4.77", "T.COM"], "");
    assert_eq!(run.stdout, format!("ticks: {:04X}\n", 85));
}
