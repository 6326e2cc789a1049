//! The sound card, as a binary finds it. `tests/cases/probes/blaster.asm` covers detection and plain blocks.

use super::{Drive, printed};
use crate::common::headless;
use std::fs;

const MACROS: &str =
    "%macro send 2-* | mov dx, %1 | %rep %0 - 1 | %rotate 1 | mov al, %1 | out dx, al | %endrep | %endmacro
    %macro dma 3 | send 0Ch, 0 | send 0Bh, %1 | send 83h, %2 | send 2, 0, 0 | send 3, %3, 0 | send 0Ah, 1 | %endmacro
    %macro pause 0 | hlt | hlt | %endmacro";

#[test]
fn a_timer_is_found_by_counting_reads_at_any_speed() {
    let code = "send 388h, 2 | send 389h, 0FFh | send 388h, 4 | send 389h, 21h | dec dx | in al, dx | mov bl, al
        mov cx, 100 | delay: in al, dx | loop delay | mov bh, al | mov dx, 22Ah | in al, dx | bytes 'card', bl, bh, al";
    let drive = Drive::with(&format!("{MACROS} | {code}"));
    for (card, expected) in [("sb2", "06 C6 AA"), ("adlib", "06 C6 FF"), ("none", "FF FF FF")] {
        let run = drive.exec(&["--sound-card", card, "--cpu-mhz", "200", "T.COM"], "");
        assert_eq!(run.stdout, format!("card: {expected}\n"));
    }
}

#[test]
fn irq_7_is_masked_until_a_program_wants_it() {
    assert_eq!(printed("in al, 21h | and al, 80h | bytes 'mask', al"), "mask: 80");
}

#[test]
fn input_is_silence_and_waits_for_its_channel() {
    let code = "load es, 8000h | mov word [es:2], 0101h | send 22Ch, 24h, 2, 0 | pause | mov bl, [es:2]
        dma 45h, 8, 9 | pause | in al, 3 | bytes 'input', bl, [es:2], [es:3], al";
    assert_eq!(printed(&format!("{MACROS} | {code}")), "input: 01 80 01 06");
}

#[test]
fn the_dsp_identifies_itself_by_dma() {
    // AAh + (96h ^ 12h), and that + (A5h ^ 34h).
    let code =
        "load es, 8000h | dma 45h, 8, 1 | send 22Ch, 0E2h, 12h, 0E2h, 34h | bytes 'sums', [es:0], [es:1]";
    assert_eq!(printed(&format!("{MACROS} | {code}")), "sums: 2E BF");
}

#[test]
fn auto_init_can_be_paused_continued_and_left() {
    // Three blocks of 50 bytes take the channel's count from 255 to 105.
    let code =
        "hook 0Fh, done, old | send 21h, 0 | dma 59h, 8, 255 | send 22Ch, 48h, 49, 0, 1Ch, 0D0h | pause | mov bl, [blocks]
        send 22Ch, 0D4h | pause | pause | pause | in al, 3 | bytes 'blocks', bl, [blocks], al | unhook 0Fh, old | exit
        done: pusha | inc byte [cs:blocks] | mov dx, 22Eh | in al, dx | cmp byte [cs:blocks], 2 | jne .end
        send 22Ch, 0DAh | .end: send 20h, 20h | popa | iret
        blocks: db 0 | old: dd 0";
    assert_eq!(printed(&format!("{MACROS} | {code}")), "blocks: 00 03 69");
}

#[test]
fn dma_reaches_the_last_megabyte() {
    // Input makes five bytes silence. The zeros after them make the rest of a square wave, of 1 kHz.
    let code = "dma 45h, 0FEh, 4 | send 22Ch, 24h, 4, 0 | pause
        dma 59h, 0FEh, 9 | send 22Ch, 0D1h, 40h, 156, 1Ch | forever: hlt | jmp forever";
    assert_eq!(Drive::with(&format!("{MACROS} | {code}")).screen_after("", "wait-tone 1000Hz"), "");
}

#[test]
fn blaster_names_the_card_and_a_recording_that_names_none_has_none() {
    let drive = Drive::new();
    let set = "run shell\ntype \"set\\r\"\nsleep 1s\n";
    let screen = |script: &str| headless(drive.path(), &format!("{script}text -"));
    assert!(screen(&format!("machine --record r.script\n{set}")).contains("BLASTER=A220 I7 D1 T3"));
    assert!(screen(&format!("machine --env BLASTER=A240\n{set}")).contains("BLASTER=A240"));
    assert!(!screen(&format!("machine --sound-card adlib\n{set}")).contains("BLASTER"));
    let recording = fs::read_to_string(drive.path().join("r.script")).unwrap();
    assert!(screen(&recording).contains("BLASTER"));
    assert!(!screen(&recording.replace(" --sound-card sb2", "")).contains("BLASTER"));
}

#[test]
fn a_note_that_has_died_away_stays_silent_after_a_state() {
    let code = "send 388h, 63h | send 389h, 0F8h | send 388h, 83h | send 389h, 0F8h | send 388h, 0B0h | send 389h, 32h
        forever: hlt | jmp forever";
    let drive = Drive::with(&format!("{MACROS} | {code}"));
    headless(drive.path(), "machine --drive .\nrun T.COM\nwait-tone 194Hz\nsleep 2s\nsave-state n.state");
    headless(drive.path(), "machine --drive . --state n.state\nsleep 1s\nexpect-silence");
}
