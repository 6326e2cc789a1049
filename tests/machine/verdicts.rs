//! A test passes only if the program has done what it should.

use super::{assemble, assert_prints, folder_with};

const PROMPT: &str = "mov dx, prompt | mov ah, 9 | int 21h";
const TEXT: &str = "prompt: db 'Ready$'";
/// Exits with the key in AL.
const EXIT: &str = "mov ah, 4Ch | int 21h";

/// Runs `script` as a test of T.COM, which is built from `code`.
#[track_caller]
fn check(code: &str, script: &str, status: i32, said: &[&str]) -> tempfile::TempDir {
    let script = format!("file T.COM from T.COM\nfile GO.BAT text \"@T\\r\\n@echo after\"\n{script}");
    let folder = folder_with(&[("t.script", &script)]);
    assemble(&folder, "T", &format!("{code} | {TEXT}"));
    assert_prints(&folder, "test --update t.script", status, said);
    folder
}

#[test]
fn a_crash_fails_the_test_at_once_and_is_not_stored() {
    for (crash, reason) in [("xor bx, bx | div bx", "divide overflow"), ("jmp 0:0", "jumped to 0000:0000")] {
        for run in ["run T.COM", "run GO.BAT", "run shell\ntype \"t\\r\""] {
            let script = format!("{run}\nwait \"Ready\"\nsnapshot s");
            let folder = check(&format!("{PROMPT} | {crash}"), &script, 1, &[reason]);
            assert!(!folder.path().join("s.snap").exists());
        }
    }
}

#[test]
fn a_script_can_expect_a_crash() {
    let code = "xor bx, bx | div bx";
    check(code, "run T.COM\nwait-exit\nexpect-status 1", 0, &[]);
    check(code, "run GO.BAT\nwait \"divide overflow\"\nwait \"after\"", 0, &[]);
    check(code, "run GO.BAT\nwait-exit\nexpect \"after\"", 1, &["t.script:4: the program crashed: T.COM"]);
}

#[test]
fn only_a_pattern_with_words_of_the_message_expects_a_crash() {
    let crash = |line: &str, status, said: &[&str]| {
        check("xor bx, bx | div bx", &format!("run shell\ntype \"t\\r\"\nsleep 1s\n{line}"), status, said)
    };
    for line in ["wait /[a-z]+/", "expect \"d\"", "expect /./", "expect \"T.COM\""] {
        crash(line, 1, &["the program crashed"]);
    }
    for line in ["expect \"overflow\"", "expect /(?i)DIVIDE +overflow/", "expect /stopped at \\w+:0102/"] {
        crash(line, 0, &[]);
    }
}

#[test]
fn going_back_does_not_undo_an_exit_with_an_error() {
    let code = format!("mov ah, 0 | int 16h | {EXIT}");
    check(&code, "run T.COM\nkey a\nwait-exit\nback 2\nstep", 1, &["ended with status 97"]);
    check(&code, "run T.COM\nkey a\nexpect-status 97\nback", 0, &[]);
    check(&code, "run T.COM\nbreak CS:0106\nkey a\ncontinue\nexpect-register AL 61\nback", 0, &[]);
}

/// Each empties the buffer, and then reads a key.
const FLUSHES: [&str; 4] = [
    "mov ax, 0C08h | int 21h",
    "drain: mov ah, 1 | int 16h | jz poll | mov ah, 0 | int 16h | jmp drain \
     | poll: mov ah, 1 | int 16h | jz poll | mov ah, 0 | int 16h",
    "drain: mov ah, 6 | mov dl, 0FFh | int 21h | jnz drain | mov ah, 8 | int 21h",
    "push 40h | pop es | mov ax, [es:1Ch] | mov [es:1Ah], ax | mov ah, 0 | int 16h",
];

fn delay(milliseconds: u32) -> String {
    let microseconds = milliseconds * 1_000;
    format!("mov cx, {} | mov dx, {} | mov ah, 86h | int 15h", microseconds >> 16, microseconds & 0xFFFF)
}

#[test]
fn a_key_after_a_wait_arrives_although_the_program_empties_the_buffer() {
    for (flush, pause) in FLUSHES.into_iter().zip([3, 700, 40, 300]) {
        let code = format!("{PROMPT} | {} | {flush} | {EXIT}", delay(pause));
        check(&code, "run T.COM\nwait \"Ready\"\nkey Space\nwait-exit 5s\nexpect-status 32", 0, &[]);
    }
}

#[test]
fn the_shift_keys_of_a_chord_do_not_reach_keys_that_were_typed_before() {
    // It reads six keys, slowly, and exits with the shift keys that were down at any of them.
    let pause = delay(9);
    let code = format!(
        "mov si, 6 | next: {pause} | mov ah, 0 | int 16h | mov ah, 2 | int 16h | or bl, al | dec si | jnz next | mov al, bl | {EXIT}"
    );
    check(&code, "run T.COM\ntype \"abcdef\"\nkey Ctrl+S\nwait-exit\nexpect-status 0", 0, &[]);
}

#[test]
fn a_failure_says_that_a_key_was_thrown_away() {
    for flush in FLUSHES {
        let code = format!("{PROMPT} | {} | {flush} | {EXIT}", delay(100));
        let said = ["did not end", "threw", "`key Space` at t.script:5"];
        check(&code, "run T.COM\nsleep 10ms\nkey Space\nwait-exit 1s", 1, &said);
    }
}

#[test]
fn show_prints_the_registers_of_the_program() {
    let code = format!("mov bx, 1234h | mov ax, 0800h | stc | int 21h | {EXIT}");
    let script =
        "run T.COM\nsleep 1s\nshow BX CF\nint 12\nshow AX\nkey a\nwait-exit\nshow BX\nexpect \"none\"";
    check(&code, script, 1, &["BX=1234 CF=1\nAX=0280\nBX=1234\n"]);
    check(&code, "run T.COM\nkey a\nwait-exit\nshow AX\nexpect \"none\"", 1, &["AX=4C61\n"]);
}

#[test]
fn names_of_snapshots_must_suit_every_system() {
    for (one, other, said) in [
        ("Menu", "menu", "snapshot menu shares a file with snapshot Menu"),
        ("a", "a.diff", "snapshot a.diff shares a file with snapshot a"),
        ("aux", "aux", "snapshot aux names a device on Windows"),
    ] {
        let scripts = [one, other].map(|name| format!("snapshot {name}"));
        let folder = folder_with(&[("1.script", &scripts[0]), ("2.script", &scripts[1])]);
        assert_prints(&folder, "test --update .", 1, &[said]);
        assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2);
    }
    let folder = folder_with(&[("1.script", "snapshot Menu"), ("2.script", "snapshot menu")]);
    assert_prints(&folder, "test --update 1.script", 0, &[]);
    assert_prints(&folder, "test --update 2.script", 1, &["shares a file"]);
}

#[test]
fn a_difference_is_told_as_runs_of_cells() {
    let folder = folder_with(&[("t.script", "poke B800:0002 61 1E 62 1E 63 1E 64 1E 65 1E\nsnapshot s")]);
    assert_prints(&folder, "test --update t.script", 0, &[]);
    let changed = "poke B800:0002 78 1E 62 1E 79 1E 64 4F 65 4F\nsnapshot s";
    std::fs::write(folder.path().join("t.script"), changed).unwrap();
    let said = [
        "row 1, columns 2-4: expected \"abc\", found \"xby\", in yellow on blue\n",
        "row 1, columns 5-6: \"de\" is white on red, not yellow on blue\n",
    ];
    assert_prints(&folder, "test t.script", 1, &said);
}
