//! The gamepad in scripts: as the joystick, as keys, and in recordings.

use super::printed;
use crate::common::{headless, run};
use std::fs;

/// For ever: times the first stick's X axis, and stores the count of reads at 9000:0000, the port's byte at
/// 9000:0002, and the BIOS's X and Y at 9000:0004.
#[rustfmt::skip]
const JOYSTICK: &[u8] = &[
    0x68, 0x00, 0x90, 0x1F,                         // PUSH 9000h; POP DS
    0xBA, 0x01, 0x02, 0x31, 0xC9, 0xFA, 0xEE,       // MOV DX, 201h; XOR CX, CX; CLI; OUT DX, AL
    0xEC, 0xA8, 0x01, 0xE0, 0xFB, 0xFB,             // IN AL, DX; TEST AL, 1; LOOPNZ; STI
    0xF7, 0xD9, 0x89, 0x0E, 0, 0, 0x24, 0xF0, 0xA2, 2, 0, // NEG CX; MOV [0], CX; AND AL, F0h; MOV [2], AL
    0xB4, 0x84, 0xBA, 0x01, 0x00, 0xCD, 0x15,       // MOV AH, 84h; MOV DX, 1; INT 15h
    0xA3, 4, 0, 0x89, 0x1E, 6, 0, 0xEB, 0xD8,       // MOV [4], AX; MOV [6], BX; JMP
];

fn file(name: &str, bytes: &[u8]) -> String {
    format!(
        "file {name} text \"{}\"\nrun {name}\n",
        String::from_iter(bytes.iter().map(|byte| format!("\\x{byte:02X}")))
    )
}

fn words_after(steps: &str) -> Vec<u16> {
    let text =
        printed(&format!("{}sleep 50ms\n{steps}\nsleep 200ms\npeek 9000:0000 8", file("J.COM", JOYSTICK)));
    let bytes = Vec::from_iter(text.split(' ').map(|byte| u8::from_str_radix(byte, 16).unwrap()));
    bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect()
}

#[test]
fn a_program_times_the_stick_and_reads_the_buttons() {
    assert_eq!(words_after(""), [0, 0xF0, 0, 0]);
    let [left, middle, right] =
        ["pad-hold Left\npad-hold A", "pad B", "pad-stick 100 -100\npad-hold Y"].map(words_after);
    assert_eq!([&left[1..], &middle[1..], &right[1..]], [[0xE0, 1, 128], [0xF0, 128, 128], [0x70, 255, 1]]);
    // The pulses last 24, 574 and 1,124 µs, and a pass of the loop between one and three.
    assert!((8..=24).contains(&left[0]) && (right[0] - middle[0]).abs_diff(middle[0] - left[0]) <= 2);
}

#[test]
fn the_pad_presses_keys_unless_the_joystick_is_being_read() {
    let tail = "sleep 100ms\npad X 2\npeek 0040:001C 1";
    // The BIOS's buffer begins at 1Eh, and a key takes two bytes.
    assert_eq!(printed(&format!("{}{tail}", file("LOOP.COM", &[0xEB, 0xFE]))), "22");
    assert_eq!(printed(&format!("{}{tail}", file("J.COM", JOYSTICK))), "1E");
}

#[test]
fn slither_is_started_from_the_menu_and_steered_and_the_recording_replays() {
    let folder = tempfile::tempdir().unwrap();
    let steps = "run menu\npad Down\npad Up\npad A\nwait \"Scoreboard\"\npad Start\nwait \"Stationary\"\npad A\nsleep 1s\n";
    let script = format!("{steps}pad Up\nsleep 1s\ntext -");
    let played = run(folder.path(), &["headless", "--record", "r.script", "--script", "-"], &script).stdout;
    assert!(played.lines().filter(|line| line.contains('*')).count() >= 4, "{played}");
    let recording = fs::read_to_string(folder.path().join("r.script")).unwrap();
    assert!(recording.contains("pad-state 0 0 Up"));
    assert_eq!(headless(folder.path(), &format!("{recording}text -")), played);
}

#[test]
fn a_wrong_button_or_tilt_is_named() {
    for (line, cause) in
        [("pad Z", "one of A B X Y"), ("pad-stick 0 101", "-100 to 100"), ("mouse-by 1", "-32768")]
    {
        let ended = run(tempfile::tempdir().unwrap().path(), &["headless", "--script", "-"], line);
        assert!(
            ended.status == 2 && ended.stderr.contains(cause) && ended.stderr.contains(":1"),
            "{}",
            ended.stderr
        );
    }
}
