//! The FOSSIL's functions, with a script's `line 1` as the caller. The expected values are those of FSC-0015.

use super::*;

const MACROS: &str =
    "%include \"probe.inc\"|cpu 286|%macro fossil 1|mov ax, %1|xor dx, dx|int 14h|%endmacro|start:";

/// Runs `code` under `script`, with `|` between the lines of each. Returns the screen and what was sent.
fn run(code: &str, script: &str) -> (String, String) {
    let board = Board::new();
    board.put("t.asm", format!("{MACROS}|{code}|exit").replace('|', "\n"));
    let mut nasm = Command::new("nasm");
    nasm.current_dir(board.0.path()).args(["-I", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/dos/")]);
    assert!(nasm.args(["-o", "T.COM", "t.asm"]).status().expect("NASM must be installed").success());
    let script =
        format!("machine --drive . --serial-log sent.log|run T.COM|line 1 open|{script}|wait-exit|text -");
    let screen = common::headless(board.0.path(), &script.replace('|', "\n"));
    let lines: Vec<&str> = screen.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    (lines.join("; "), fs::read_to_string(board.path("sent.log")).unwrap())
}

#[test]
fn it_is_found_starts_again_and_describes_itself() {
    let code = "mov ax, 3514h|int 21h|words \"mark\", [es:bx + 6]|bytes \"last\", [es:bx + 8]|push cs|pop es|\
        fossil 0400h|fossil 0500h|fossil 0400h|words \"init\", ax, bx|fossil 0023h|words \"baud\", ax|\
        fossil 0700h|words \"tick\", ax, dx|mov di, 8000h|mov cx, 99|fossil 1B00h|words \"size\", ax, [di]|\
        bytes \"revision\", [di + 2]|dump \"rest\", 8008h, 11";
    let expected = "mark: 1954; last: 1B; init: 1954 051B; baud: 60B8; tick: 121C 0037; size: 0013 0013; \
        revision: 05; rest: 00 10 00 10 00 10 00 10 50 19 23";
    assert_eq!(run(code, "sleep 1ms").0, expected);
}

#[test]
fn input_is_peeked_read_in_blocks_and_purged_and_the_carrier_drops() {
    let code = "fossil 0400h|fossil 0200h|words \"read\", ax|fossil 0C00h|words \"peek\", ax|\
        mov di, 8000h|mov cx, 2|fossil 1800h|mov cx, ax|fossil 1900h|words \"block\", ax|\
        fossil 0300h|words \"status\", ax|fossil 0A00h|fossil 0C00h|words \"purged\", ax|\
        .up: fossil 0300h|test al, 80h|jnz .up|words \"down\", ax";
    let (screen, sent) = run(code, "sleep 1s|line 1 send \"abcd\"|sleep 1s|line 1 close");
    assert_eq!(screen, "read: 0061; peek: 0062; block: 0002; status: 61B8; purged: FFFF; down: 6038");
    assert_eq!(sent, "bc");
}

#[test]
fn a_door_that_never_initialises_the_driver_loses_nothing() {
    let code =
        "mov si, 4|.poll: fossil 0C00h|inc ax|jz .poll|fossil 0200h|mov ah, 1|int 14h|dec si|jnz .poll";
    assert_eq!(run(code, "sleep 1s|line 1 send \"abcd\"").1, "abcd");
    // With only the BIOS's functions, on the right port or on COM2.
    for port in [0, 1] {
        let code =
            format!("mov si, 4|mov dx, {port}|.next: mov ah, 2|int 14h|mov ah, 1|int 14h|dec si|jnz .next");
        assert_eq!(run(&code, "line 1 send \"abcd\"").1, "abcd");
    }
}

#[test]
fn a_stall_fills_the_buffer_and_xoff_holds_it_only_when_asked() {
    let code = "fossil 0400h|xor si, si|.fill: fossil 0B78h|add si, ax|test ax, ax|jnz .fill|\
        fossil 0300h|words \"full\", si, ax|fossil 0900h|fossil 0FF1h|fossil 1001h|fossil 0200h|\
        fossil 0121h|words \"held\", ax|fossil 0800h|fossil 1000h|words \"abort\", ax|fossil 1000h|words \"again\", ax";
    let script =
        "line 1 stall|sleep 1s|line 1 flow|line 1 send \"\\x13\\x0Bk\"|sleep 1s|line 1 send \"\\x11\"";
    assert_eq!(
        run(code, script),
        ("full: 1000 00A8; held: 20B8; abort: 0001; again: 0000".into(), "!".into())
    );
}

#[test]
fn the_console_the_timer_chain_and_appendages_are_served() {
    let code = "jmp .go|.ticks: dw 0|.tick: inc word [cs:.ticks]|retf|.go: \
        mov ax, 1601h|mov dx, .tick|int 14h|mov si, ax|fossil 0D00h|mov di, ax|fossil 0E00h|words \"keys\", si, di, ax|\
        mov ax, 1600h|mov dx, .tick|int 14h|mov si, ax|mov ax, 1600h|int 14h|words \"chain\", si, ax, [.ticks]|\
        mov ax, 7E81h|int 14h|mov si, bx|mov ah, 81h|int 14h|words \"appendage\", si, [.ticks]|\
        mov ah, 11h|mov dx, 0503h|int 14h|fossil 1341h|fossil 1542h|fossil 1200h|words \" at\", dx";
    // A second has 18 ticks.
    let expected = "keys: 0000 FFFF 1E61; chain: 0000 FFFF 0012; appendage: 0181 0013;    AB at: 0505";
    assert_eq!(run(code, "sleep 1s|key a").0, expected);
}

#[test]
fn a_door_that_counts_as_it_polls_rests_once_its_line_is_silent() {
    for (poll, seconds) in
        [("mov ax, 1680h|int 2Fh", 1), ("mov ax, 1000h|int 15h", 1), ("mov ah, 1|int 16h", 6)]
    {
        // The door counts its polls for 5 ticks after the given wait, and for 5 more after it has sent a byte.
        let code = format!(
            "fossil 0400h|push 40h|pop es|mov cx, {seconds} * 18|call .count|mov cx, 5|call .count|words \"resting\", si|\
             fossil 0121h|mov cx, 5|call .count|cmp si, 100|is \"busy\", a|exit|\
             .count: xor si, si|add cx, [es:6Ch]|.poll: inc si|{poll}|cmp cx, [es:6Ch]|jne .poll|ret"
        );
        assert_eq!(run(&code, "sleep 1ms").0, "resting: 0005; busy: yes");
    }
}

#[test]
fn the_watchdog_ends_a_program_that_has_lost_its_caller() {
    let (screen, _) =
        run("fossil 0400h|fossil 1401h|fossil 0200h", "sleep 1s|line 1 close|wait-exit|expect-status 1");
    assert_eq!(screen, "T.COM: it tried to restart the machine");
}
