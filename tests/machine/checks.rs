//! The script commands that check files, colours and tones, and the report of a binary's failure.

use super::{assert_prints, folder_with, printed};

/// The script, with `|` between its lines, must fail and print each of `said`.
#[track_caller]
fn fails(script: &str, said: &[&str]) -> String {
    assert_prints(&folder_with(&[("s", &script.replace('|', "\n"))]), "headless --script s", 1, said)
}

#[track_caller]
fn passes(script: &str) {
    assert_prints(&folder_with(&[("s", &script.replace('|', "\n"))]), "headless --script s", 0, &[]);
}

/// The lines that run this machine code as T.COM.
fn binary(code: &[u8]) -> String {
    let text: String = code.iter().map(|byte| format!("\\x{byte:02X}")).collect();
    format!("file T.COM text \"{text}\"|run T.COM")
}

/// The lines that sound the speaker through the timer.
fn tone(hertz: u32, millis: u32) -> String {
    let [low, high, ..] = (1_193_182 / hertz).to_le_bytes();
    format!("out 43 B6|out 42 {low:X} {high:X}|out 61 3|sleep {millis}ms|out 61 0")
}

#[test]
fn a_key_is_struck_as_often_as_its_count_says() {
    let keys = printed(&format!("key 1 2\nkey 3\n{}int 16 AX=0100\nshow ZF", "int 16\nshow AX\n".repeat(3)));
    assert_eq!(keys, "AX=0231 AX=0231 AX=0433 ZF=1");
}

#[test]
fn wait_not_ends_when_the_text_has_gone() {
    let start = r#"run shell|type "echo abc\r"|wait /^abc/"#;
    passes(&format!(r#"{start}|paste "cls\r"|expect "abc"|wait-not /a.c/ 1s|expect-not "abc""#));
    fails(&format!(r#"{start}|wait-not "abc" 2s"#), &["s:4: \"abc\" did not go away within 2s"]);
}

#[test]
fn files_are_checked_from_the_root_in_any_letter_case() {
    let start = r#"folder D:|run shell|type "md sub\rcd sub\recho café> a.txt\recho x> d:b\r"|wait-quiet"#;
    passes(&format!(
        r#"{start}|expect-file SUB/A.TXT|expect-file sub\a.txt "café\r\n"|expect-file SUB/A.TXT /^caf.$/|expect-file D:/B "x\n"|expect-no-file A.TXT"#
    ));
    fails(&format!("{start}|expect-file A.TXT \"c\""), &["C:\\A.TXT does not exist"]);
    fails(&format!("{start}|expect-file D:/B \"y\""), &[r#""y" is not in D:\B, which holds "x\r\n""#]);
    fails(&format!("{start}|expect-no-file SUB"), &["C:\\SUB exists"]);
}

#[test]
fn a_file_is_compared_with_one_beside_the_script() {
    let script = "file A text abcd\nfile B text abxd\nexpect-file A from wanted\nexpect-file B from wanted";
    let folder = folder_with(&[("in/s", script), ("in/wanted", "abcd")]);
    assert_prints(
        &folder,
        "headless --script in/s",
        1,
        &["s:4: C:\\B differs", r#"after 2 bytes: expected "cd", found "xd""#],
    );
}

#[test]
fn colours_are_checked_by_name_or_number_on_every_cell() {
    let start = "poke B800:00A4 48 1E 69 1E 21 9C";
    for check in [
        "3 2 yellow",
        "3 2 1e",
        "\"Hi\" Yellow on Blue",
        "5 2 LightRed on blue blinking",
        "5 2 light-red on light-blue",
        "1 1 light-gray on black",
    ] {
        passes(&format!("{start}|expect-colour {check}"));
    }
    fails(
        &format!("{start}|expect-color \"Hi!\" yellow"),
        &["row 2, column 5 is light-red on blue blinking (9C), not yellow"],
    );
    fails(&format!("{start}|expect-colour 5 2 light-red on blue"), &["not light-red on blue"]);
    fails(&format!("{start}|expect-colour 81 1 07"), &["no column 81"]);
}

#[test]
fn tones_are_heard_in_order_with_about_their_pitch_and_length() {
    let tune =
        [tone(440, 200), tone(466, 100), "sleep 50ms".into(), tone(466, 300), tone(2_000, 20)].join("|");
    passes(&format!(
        "expect-silence|{tune}|expect-tone 445Hz 190ms|expect-tone 466 100ms|expect-tone 466 Hz 0.3s|expect-tone 2000|expect-silence"
    ));
    fails(
        &format!("{tune}|expect-tone 415Hz"),
        &["a tone of 415 Hz did not sound", "played 440 Hz for ", ", 466 Hz for "],
    );
    fails(&format!("{tune}|expect-tone 440Hz 300ms"), &["440 Hz and 300 ms did not sound"]);
    fails(&format!("{tune}|expect-tone 466Hz|expect-tone 440Hz"), &["440 Hz did not sound"]);
    fails(&format!("{tune}|expect-silence"), &["expected silence"]);
    fails("wait-tone 440Hz", &["within 60s; there was no tone"]);
    // A tone that never ends has no length.
    fails(&format!("{}|out 61 3|expect-tone 440Hz 1s", tone(440, 1)), &["ms so far"]);
}

#[test]
fn a_tone_is_one_tone_however_it_is_made() {
    passes(&format!("{}expect-tone 500Hz 200ms", "out 61 2|sleep 1ms|out 61 0|sleep 1ms|".repeat(100)));
    passes(&format!("{}expect-tone 700Hz 220ms", format!("{}|", tone(700, 55)).repeat(4)));
    passes(&format!("{}|out 61 3|expect-tone 60Hz", tone(60, 0)));
}

#[test]
fn a_failure_in_a_binary_shows_its_last_calls_and_its_place() {
    // MOV AX,3D00h; MOV DX,110h; INT 21h, and at 108h what follows. The name is at 110h.
    let program = |rest: &[u8]| {
        let mut code = [&[0xB8, 0x00, 0x3D, 0xBA, 0x10, 0x01, 0xCD, 0x21], rest].concat();
        code.resize(0x10, 0x90);
        binary(&[&code[..], b"NONE.DAT\0"].concat())
    };
    let call = ":0108 INT 21h AX=3D00";
    let spinning = format!("{}|wait \"ready\" 1s", program(&[0xFA, 0xEB, 0xFE]));
    fails(
        &spinning,
        &[call, "open \"NONE.DAT\" -> AX=0002", ":0109, before the bytes EB FE", "interrupts off"],
    );
    let reading = format!("{}|wait-exit 1s", program(&[0xB4, 0x00, 0xCD, 0x16]));
    fails(&reading, &[call, "waiting in INT 16h, which returns to ", ":010C; the PSP"]);
    let crashing = format!("{}|wait-exit", program(&[0xBB, 0x34, 0x12, 0x0F, 0xFF]));
    fails(&crashing, &[call, "the processor stopped at ", ":010B: ", "BX=1234"]);
    // A loop that asks for the time does not push the earlier call out.
    let polling = format!("{}|sleep 1s|expect \"x\"", program(&[0xB4, 0x2C, 0xCD, 0x21, 0xEB, 0xFA]));
    assert_eq!(fails(&polling, &[call, "(repeated)"]).matches("INT 21h AX=").count(), 2);

    let leaving = program(&[0xB8, 0x03, 0x4C, 0xCD, 0x21]).replace('|', "\n") + "\nwait-exit";
    assert_prints(
        &folder_with(&[("a.script", &leaving)]),
        "test .",
        1,
        &["ended with status 3", call, ":010D INT 21h AX=4C03"],
    );
    assert!(!fails("run menu|expect \"absent\"", &[]).contains("processor"));
}
