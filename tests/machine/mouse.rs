//! The mouse: its driver, the script commands, and the screens that can be clicked.

use super::picture::Picture;
use super::printed;
use crate::common::{headless, run};
use std::fs;
use tempfile::tempdir;

/// MOV AH, 0; INT 16h
const WAIT_FOR_KEY: &[u8] = &[0xB4, 0x00, 0xCD, 0x16];
/// PUSH CS; POP ES
const ES_IS_CS: &[u8] = &[0x0E, 0x07];
/// The offset of the code that follows a program's first jump.
const HANDLER: u16 = 0x103;
/// Appends AX, BX, CX and DX to the log at 9000:0002, whose length is the word before it.
#[rustfmt::skip]
const LOG: &[u8] = &[
    0x1E, 0x68, 0x00, 0x90, 0x1F,       // PUSH DS; PUSH 9000h; POP DS
    0x8B, 0x36, 0x00, 0x00,             // MOV SI, [0]
    0x89, 0x44, 2, 0x89, 0x5C, 4,       // MOV [SI+2], AX; MOV [SI+4], BX
    0x89, 0x4C, 6, 0x89, 0x54, 8,       // MOV [SI+6], CX; MOV [SI+8], DX
    0x83, 0x06, 0x00, 0x00, 8, 0x1F,    // ADD WORD [0], 8; POP DS
];
const RETF: &[u8] = &[0xCB];

/// MOV AX, BX, CX, DX, SI and DI, as many as are given; INT
fn interrupt(number: u8, registers: &[u16]) -> Vec<u8> {
    let moves = [0xB8, 0xBB, 0xB9, 0xBA, 0xBE, 0xBF].into_iter().zip(registers);
    moves.flat_map(|(opcode, word)| [opcode, *word as u8, (word >> 8) as u8]).chain([0xCD, number]).collect()
}

fn call(registers: &[u16]) -> Vec<u8> {
    interrupt(0x33, registers)
}

/// A call whose results go into the log.
fn ask(function: u16, bx: u16) -> Vec<u8> {
    [&call(&[function, bx, 0, 0]), LOG].concat()
}

/// The script line of a program that resets the mouse and goes on with `pieces`. It ends in INT 20h.
fn program(name: &str, handler: &[u8], pieces: &[&[u8]]) -> String {
    let jump = [0xE9, handler.len() as u8, 0];
    let bytes = [&jump, handler, &call(&[0]), ES_IS_CS, &pieces.concat(), &[0xCD, 0x20]].concat();
    format!("file {name} text \"{}\"\n", String::from_iter(bytes.iter().map(|byte| format!("\\x{byte:02X}"))))
}

/// The log that a script leaves.
fn log_of(script: &str) -> Vec<[u16; 4]> {
    let text = printed(&format!("{script}\npeek 9000:0000 200"));
    let bytes: Vec<u8> = text.split(' ').map(|byte| u8::from_str_radix(byte, 16).unwrap()).collect();
    let words: Vec<u16> = bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect();
    words[1..][..usize::from(words[0] / 2)].as_chunks().0.to_vec()
}

/// Runs a program, then `script`, then presses a last key. Returns the program's log.
fn log(handler: &[u8], pieces: &[&[u8]], script: &str) -> Vec<[u16; 4]> {
    let file = program("M.COM", handler, pieces);
    log_of(&format!("{file}run M.COM\nsleep 100ms\n{script}\nkey Enter\nwait-exit 5s"))
}

#[test]
fn presses_and_releases_are_counted_until_they_are_asked_for() {
    let asked = [ask(5, 0), ask(5, 0), ask(6, 1), ask(5, 2), ask(3, 0), ask(0x0B, 0), ask(0x0B, 0)].concat();
    let script = "click 1 1\nclick 11 3\nclick 80 25 right\nmouse 51 8";
    // From the middle at 320, 100 to that of a cell at 404, 60, at one mickey a pixel across and two down.
    let mickeys = [0x0B, 0, 84, -80i16 as u16];
    let found = log(&[], &[WAIT_FOR_KEY, &asked], script);
    assert_eq!(found[..5], [[0, 2, 80, 16], [0, 0, 80, 16], [0, 1, 632, 192], [0; 4], [3, 0, 400, 56]]);
    assert!(found[5].iter().zip(mickeys).all(|(&found, wanted)| found.abs_diff(wanted) <= 1), "{found:?}");
    assert_eq!(found[6], [0x0B, 0, 0, 0]);
}

#[test]
fn a_captured_mouse_moves_a_recentred_pointer_by_its_mickeys_and_a_click_does_not() {
    let look = [WAIT_FOR_KEY, &ask(3, 0), &ask(0x0B, 0), &call(&[4, 0, 320, 100])].concat();
    let script = "mouse-by 100 0\nkey a\nmouse-by 100 -1\nmouse-by 0 -19\npointer 32768 32768 left\nsleep 9ms\nkey a\n\
        mouse-by -30000 30000";
    let found = log(&[], &[&interrupt(0x10, &[0x12]), &call(&[4, 0, 320, 100]), &look, &look, &look], script);
    // One mickey is a pixel across, and two are one down.
    assert_eq!(
        found[..4],
        [[3, 0, 420, 100], [0x0B, 0, 100, 0], [3, 1, 420, 90], [0x0B, 0, 100, -20i16 as u16]]
    );
    assert_eq!(found[4..], [[3, 1, 0, 479], [0x0B, 0, -30_000i16 as u16, 30_000]]);
}

#[test]
fn the_pointer_stays_in_a_range_whose_ends_come_in_either_order() {
    let ranges = [call(&[7, 0, 320, 160]), call(&[8, 0, 16, 64])].concat();
    let found = log(&[], &[&ranges, WAIT_FOR_KEY, &ask(3, 0), &ask(0x31, 0), &ask(0x26, 0)], "mouse 1 25");
    assert_eq!(found, [[3, 0, 160, 64], [160, 16, 320, 64], [0x26, 0, 639, 199]]);
}

#[test]
fn a_handler_hears_of_the_events_in_its_mask() {
    let install = call(&[0x0C, 0, 0x0A, HANDLER]);
    let found =
        log(&[LOG, RETF].concat(), &[&install, WAIT_FOR_KEY], "click 2 3\nclick 4 5 right\nclick 1 1 middle");
    assert_eq!(found, [[0x02, 1, 8, 16], [0x08, 2, 24, 32]]);
}

#[test]
fn a_handler_waits_for_interrupts_to_be_on_and_is_not_entered_twice() {
    // MOV BP, 30; XOR CX, CX; LOOP to itself; DEC BP; JNZ to the XOR. That is about a second.
    let delay: &[u8] = &[0xBD, 30, 0, 0x31, 0xC9, 0xE2, 0xFE, 0x4D, 0x75, 0xF9];
    let (cli, sti, mark): (&[u8], &[u8], _) = (&[0xFA], &[0xFB], ask(0x1E, 0));
    let kinds = |log: Vec<[u16; 4]>| Vec::from_iter(log.iter().map(|entry| entry[0]));
    let install = call(&[0x0C, 0, 0x06, HANDLER]);
    let held_back =
        log(&[LOG, RETF].concat(), &[&install, cli, delay, &mark, sti, WAIT_FOR_KEY], "click 1 1");
    assert_eq!(kinds(held_back), [0x1E, 2, 4]);
    let slow = log(&[LOG, sti, delay, &mark, RETF].concat(), &[&install, WAIT_FOR_KEY], "click 1 1");
    assert_eq!(kinds(slow), [2, 0x1E, 4, 0x1E]);
}

#[test]
fn a_handler_for_shift_takes_the_clicks_with_shift() {
    let install = [&call(&[0x18, 0, 0x22, HANDLER]), LOG].concat();
    let script = "click 1 1\nhold Shift\nclick 2 2\nrelease Shift";
    let found = log(&[LOG, RETF].concat(), &[&install, WAIT_FOR_KEY], script);
    assert_eq!(found, [[0x18, 0, 0x22, HANDLER], [0x22, 1, 8, 8]]);
}

#[test]
fn a_saved_state_comes_back_and_anything_else_is_ignored() {
    const BUFFER: u16 = 0x8000;
    let set = [call(&[4, 0, 80, 40]), call(&[0x0C, 0, 0x1F, 0x1234])].concat();
    let restore = [call(&[0x16, 0, 0, BUFFER]), call(&[0]), call(&[0x17, 0, 0, BUFFER])].concat();
    let found = log(&[], &[&set, &restore, &call(&[0x17, 0, 0, 0x100]), &ask(3, 0), &ask(0x14, 0)], "");
    assert_eq!(found, [[3, 0, 80, 40], [0x14, 0, 0x1F, 0x1234]]);
}

/// Saved machine states can hold such a buffer, so these are the bytes that earlier builds wrote.
#[test]
fn the_buffer_of_a_saved_state_keeps_its_layout() {
    let expected = format!(
        "62 38 4D 31 01 80 05 C8 01 1F 80 08 00 8E 03 01 00 01 10 80 04 20 A0 01 01 02 05 FF 02 {}\
         08 10 00 00 00 22 80 A0 02 B4 24 00 00 00 00 00 00 32 32 32 01 01",
        "00 ".repeat(33)
    );
    // PUSH 9000h; POP ES
    let set_es: &[u8] = &[0x68, 0x00, 0x90, 0x07];
    let calls: [&[u16]; 9] = [
        &[7, 0, 0xFFF0, 0x200],
        &[0x0A, 1, 2, 5],
        &[9, 0xFFFF, 2, 0x1000],
        &[0x10, 0, 8, 16, 256, 80],
        &[0x18, 0, 0x22, 0x1234],
        &[0x16, 0, 0, 0],
        // After a reset, the restored settings are saved again at 9000:0100.
        &[0],
        &[0x17, 0, 0, 0],
        &[0x16, 0, 0, 0x100],
    ];
    let file = program("M.COM", &[], &[set_es, &calls.map(call).concat()]);
    let found = printed(&format!("{file}run M.COM\nwait-exit\npeek 9000:0000 54\npeek 9000:0100 54"));
    assert_eq!(found, format!("{expected} {expected}"));
}

#[test]
fn no_call_with_wild_registers_upsets_the_driver() {
    let mut calls = Vec::new();
    for word in [0x7FFF, 0x8000, 0xFFFF, 1, 0] {
        // Functions that install a handler are left out, since the wild address would be called.
        for function in (1..0x70).filter(|function| ![0x0C, 0x14, 0x18].contains(function)) {
            calls.extend([ES_IS_CS, &call(&[function, word, word, word | 0x8000, !word, word])].concat());
        }
        calls.extend([&call(&[1]), &call(&[0x1D, 0]), WAIT_FOR_KEY].concat());
    }
    let script = "click 1 1\nclick 40 25\nkey a\n".repeat(4);
    assert_eq!(log(&[], &[&calls, &ask(0, 0)], &script), [[0xFFFF, 3, 0, 0]]);
}

/// The screen after a script, and whether the cell in column 3 of row 2 is then lit as the pointer is.
fn shows_pointer(script: &str) -> (String, bool) {
    let folder = tempdir().unwrap();
    let text = headless(folder.path(), &format!("{script}\nscreenshot s.png\ntext -"));
    (text, Picture::open(&folder.path().join("s.png")).dots[16 * 720 + 2 * 9] == 0xAAAAAA)
}

#[test]
fn the_text_pointer_shows_when_it_is_neither_hidden_nor_excluded() {
    let (show, hide) = (call(&[1]), call(&[2]));
    let (over, beside) = (call(&[0x10, 0, 16, 8, 100, 100]), call(&[0x10, 0, 24, 8, 100, 100]));
    let cases: [(&[&[u8]], bool); 8] = [
        (&[], false),
        (&[&show], true),
        (&[&show, &show, &hide], false),
        (&[&hide, &show], false),
        (&[&show, &over], false),
        (&[&show, &beside], true),
        (&[&show, &over, &show], true),
        (&[&show, &interrupt(0x10, &[3])], false),
    ];
    for (index, (calls, is_shown)) in cases.into_iter().enumerate() {
        let file = program("M.COM", &[], &[&calls.concat(), WAIT_FOR_KEY]);
        assert_eq!(shows_pointer(&format!("{file}run M.COM\nsleep 100ms\nmouse 3 2")).1, is_shown, "{index}");
    }
}

#[test]
fn a_program_leaves_neither_its_handler_nor_its_pointer_behind() {
    let careless = program("A.COM", &[LOG, RETF].concat(), &[&call(&[1]), &call(&[0x0C, 0, 0x7F, HANDLER])]);
    // This program waits instead of resetting the mouse.
    let start = format!("{careless}file B.COM text \"\\xB4\\x00\\xCD\\x16\\xCD\\x20\"\nrun shell");
    let script = format!("{start}\ntype \"a\\rb\\r\"\nsleep 1s\nclick 3 2");
    let (screen, has_pointer) = shows_pointer(&script);
    assert!(screen.contains(">b") && !has_pointer, "{screen}");
    assert_eq!(log_of(&script), Vec::<[u16; 4]>::new());
}

#[test]
fn a_program_that_only_polls_sees_a_tap_that_takes_no_time() {
    // TEST BX, BX; JZ to the call
    let until_press = [&call(&[3])[..], &call(&[0x0B]), &call(&[5, 0]), &[0x85, 0xDB, 0x74, 0xEA]].concat();
    assert_eq!(
        log(&[], &[&until_press, LOG], "sleep 1s\npointer 0 0 left\npointer 0 0\nsleep 1s"),
        [[1, 1, 0, 0]]
    );
}

#[test]
fn a_recording_of_clicks_replays_to_the_same_memory() {
    let folder = tempdir().unwrap();
    // The handler also logs the timer's count: IN AL, 40h
    let handler = [&[0xE4, 0x40], LOG, RETF].concat();
    let file = program("M.COM", &handler, &[&call(&[0x0C, 0, 0x7F, HANDLER]), WAIT_FOR_KEY]);
    let (steps, look) =
        ("sleep 7ms\nclick 9 9\npointer 1 2 left right\npointer 3 4\nsleep 1s", "peek 9000:0000 40");
    let played =
        headless(folder.path(), &format!("machine --record r.script\n{file}run M.COM\n{steps}\n{look}"));
    let recording = fs::read_to_string(folder.path().join("r.script")).unwrap();
    // Seven events: three movements, two presses and two releases.
    assert!(played.starts_with("38 00") && recording.contains("pointer 1 2 left right"), "{played}");
    assert_eq!(headless(folder.path(), &format!("{recording}{look}")), played);
}

#[test]
fn a_wrong_mouse_command_says_what_is_wrong() {
    for (line, complaint) in [
        ("click 0 1", "a column, counted from 1"),
        ("click File", "\"text\" in quotes"),
        ("mouse 1", "expected a row"),
        ("click 1 1 twice", "left, right or middle"),
        ("mouse 81 1", "80x25 has no column 81"),
        ("click \"File\"", "\"File\" is not on the screen"),
        ("pointer 65536 0", "from 0 to 65535"),
    ] {
        let ended = run(tempdir().unwrap().path(), &["headless", "--script", "-"], line);
        assert!(ended.status != 0 && ended.stderr.contains(complaint), "{line}: {}", ended.stderr);
    }
}

#[test]
fn each_video_mode_has_its_virtual_screen() {
    for (mode, corner) in [
        (1, [624, 192]),
        (4, [638, 199]),
        (6, [639, 199]),
        (0x10, [639, 349]),
        (0x12, [639, 479]),
        (0x13, [638, 199]),
    ] {
        let found = log(
            &[],
            &[&interrupt(0x10, &[mode]), WAIT_FOR_KEY, &ask(3, 0)],
            "pointer 65535 65535\nsleep 100ms",
        );
        assert_eq!(found[0][2..], corner, "mode {mode:X}");
    }
    let fifty_rows = interrupt(0x10, &[0x1112, 0]);
    assert_eq!(log(&[], &[&fifty_rows, WAIT_FOR_KEY, &ask(3, 0)], "mouse 80 50"), [[3, 0, 632, 392]]);
}

#[test]
fn the_graphics_pointer_has_the_programs_shape_around_its_hot_spot() {
    let folder = tempdir().unwrap();
    // It keeps the whole picture, and flips the first dot of its first line and the last of its last.
    let masks = [&[0xFF; 32][..], &[0x00, 0x80], &[0; 28], &[0x01, 0x00]].concat();
    let calls =
        [interrupt(0x10, &[0x12]), call(&[9, 5, 3, HANDLER]), call(&[4, 0, 100, 50]), call(&[1])].concat();
    let file = program("M.COM", &masks, &[&calls, WAIT_FOR_KEY]);
    headless(folder.path(), &format!("{file}run M.COM\nsleep 1s\nscreenshot s.png"));
    let dots = Picture::open(&folder.path().join("s.png")).dots;
    let lit = (0..dots.len()).filter(|&index| dots[index] != 0).map(|index| (index % 640, index / 640));
    assert_eq!(Vec::from_iter(lit), [(95, 47), (110, 62)]);
}
