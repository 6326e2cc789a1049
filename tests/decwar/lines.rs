//! How the server and TERM deal with the other end of a connection.

use super::server::Caller;
use super::{serve, ships_in_two_rows};
use crate::common;
use std::io::{Read, Write};
use std::net::TcpListener;
use std::time::{Duration, Instant};

#[test]
fn a_client_in_line_mode_gets_no_echo_until_it_asks_again() {
    let folder = ships_in_two_rows();
    let server = serve(&folder, &["--record", "war.script"]);
    let mut caller = server.join('W');
    caller.send(b"\xFF\xFD\x01\xFF\xFE\x01st t\r\n");
    assert_eq!(caller.expect("Command: "), "\u{FF}\u{FC}\x01\r\nTorpedoes         10\r\n\r\nCommand: ");
    caller.send(b"\xFF\xFD\x01st t\r\n");
    assert_eq!(caller.expect("Torpedoes"), "\u{FF}\u{FB}\x01st t\r\n\r\nTorpedoes");
    let recording = std::fs::read_to_string(folder.path().join("war.script")).unwrap();
    assert!(recording.contains("line 1 no-echo\n") && recording.contains("line 1 echo\n"));
    common::headless(folder.path(), &recording);
}

#[test]
#[cfg(unix)]
fn a_synch_costs_no_later_key_whichever_of_its_bytes_is_urgent() {
    use rustix::net::{SendFlags, send};
    let folder = ships_in_two_rows();
    let server = serve(&folder, &[]);
    let mut caller = server.join('W');
    for (urgent, rest) in [(&b"\xFF\xF2"[..], &b""[..]), (b"\xFF", b"\xF2")] {
        send(&caller.stream, urgent, SendFlags::OOB).unwrap();
        caller.send([rest, b"st t\r\n"].concat());
        assert!(caller.expect("Command: ").starts_with("st t\r\n\r\nTorpedoes"));
    }
}

#[test]
fn a_flood_is_recorded_no_faster_than_a_serial_line_carries_it() {
    let (folder, started) = (ships_in_two_rows(), Instant::now());
    let server = serve(&folder, &["--record", "war.script"]);
    let [mut bystander, mut rude] = ['E', 'W'].map(|ship| server.join(ship));
    rude.stream.set_write_timeout(Some(Duration::from_millis(300))).unwrap();
    rude.stream.write_all(&vec![b'x'; 32 << 20]).ok();
    bystander.send("st l\r");
    bystander.expect("20-10");
    drop(server);
    let recording = std::fs::read_to_string(folder.path().join("war.script")).unwrap();
    // The burst is five seconds' worth, and one read may overshoot it.
    let allowed = 11_520 * (started.elapsed().as_secs() + 8);
    assert!(recording.len() as u64 <= allowed, "{} bytes", recording.len());
    common::headless(folder.path(), &recording);
}

/// Plays `script` with TERM calling a board of our own, and returns what the script printed.
fn call_board(script: &str, board: impl FnOnce(Caller) + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let script = script.replace("BOARD", &listener.local_addr().unwrap().to_string());
    let board = std::thread::spawn(move || board(Caller::on(listener.accept().unwrap().0)));
    let printed = common::headless(tempfile::tempdir().unwrap().path(), &script);
    board.join().unwrap();
    printed
}

fn greet(mut caller: Caller) {
    caller.send("hello");
    caller.stream.read_to_end(&mut Vec::new()).ok();
}

#[test]
fn a_call_is_placed_during_a_sleep() {
    call_board("run term BOARD\nsleep 2s\nexpect \"hello\"", greet);
}

#[test]
fn the_time_before_a_call_is_not_waited_for_again() {
    call_board("run shell\nsleep 100d\ntype \"term BOARD\\r\"\nwait \"hello\"", greet);
}

#[test]
#[cfg(unix)]
fn a_gripe_that_waits_for_the_drives_lock_holds_up_nobody_else() {
    let folder = ships_in_two_rows();
    let server = serve(&folder, &["--drive", "."]);
    let [mut bystander, mut griper] = ['E', 'W'].map(|ship| server.join(ship));
    let lock = std::fs::File::open(folder.path()).unwrap();
    lock.lock().unwrap();
    griper.send("gripe\r\ntoo slow\x1a");
    griper.expect("too slow");
    for _ in 0..20 {
        bystander.send("st l\r");
        bystander.expect("20-10");
    }
    drop(lock);
    griper.expect("Gripe sent.");
    assert!(std::fs::read_to_string(folder.path().join("DECWAR.GRP")).unwrap().contains("too slow"));
}

#[test]
fn a_board_finds_a_terminal_of_80_by_25() {
    call_board("run term BOARD\nwait-exit", |mut caller| {
        caller.send("\x1b[255B\x1b[255C\x1b[6n\x1b[H\x1b[6n\x1b[999;999H\x1b[6n\x1b[5n");
        assert_eq!(caller.expect("0n"), "\x1b[25;80R\x1b[1;1R\x1b[25;80R\x1b[0n");
    });
}

#[test]
fn a_boards_erasing_starts_or_ends_at_the_cursor() {
    let cases = [
        ("J", "aaa|b|"),
        ("1J", "|  b|ccc"),
        ("2J", "||"),
        ("K", "aaa|b|ccc"),
        ("1K", "aaa|  b|ccc"),
        ("2K", "aaa||ccc"),
        ("?1h", "aaa|bbb|ccc"),
        ("2l", "aaa|bbb|ccc"),
    ];
    for (command, expected) in cases {
        let sent = format!(r"\e[2Jaaa\r\nbbb\r\nccc\e[2;2H\e[{command}");
        let script = format!(
            "run term board\nsleep 1s\nline 1000000000 open\nline 1000000000 send \"{sent}\"\nsleep 1s\ntext -"
        );
        let screen = common::headless(tempfile::tempdir().unwrap().path(), &script);
        assert_eq!(
            Vec::from_iter(screen.lines().take(3).map(str::trim_end)).join("|"),
            expected,
            "{command}"
        );
    }
}
