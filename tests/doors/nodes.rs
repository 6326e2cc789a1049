//! A board that reuses a node, and what the sysop learns of a call.

use super::assembly::READY;
use super::*;

/// The name in the drop file that the door finds.
fn handle_seen(caller: &mut Caller) -> String {
    caller.expect(READY);
    caller.send("D");
    caller.expect(READY).lines().nth(6).unwrap().into()
}

#[test]
fn a_reused_node_hangs_up_on_the_door_that_was_left_running() {
    let board = Board::with_doors();
    // The board has filled in the node itself.
    let call = |handle| {
        let drop_file = board.drop_file(handle, 2, -1);
        board.connected(&[
            "--log",
            "calls.log",
            "--dropfile",
            &drop_file,
            "FOSSIL.COM",
            "\\NODE2\\DOOR32.SYS",
        ])
    };
    let (mut first_door, mut first) = call("Bob");
    assert_eq!(handle_seen(&mut first), "Bob");
    let (_door, mut second) = call("Alice");
    assert_eq!(handle_seen(&mut second), "Alice");
    assert_eq!((rest(first.stream), first_door.status(), exists(&board, "SAVED.DAT")), (vec![], 3, true));
    board.wait_for_log("the board gave the node to another caller");
}

#[test]
fn a_node_that_another_board_uses_is_refused_unless_b800_fills_in_the_node() {
    let board = Board::with_doors();
    let server = board.serve(&["--door", "FOSSIL.COM"]);
    let mut guest = server.call();
    guest.expect(READY);
    let drop_file = board.drop_file("Alice", 1, -1);
    let (status, sent, errors) =
        piped(board.door(&["--dropfile", &drop_file, "FOSSIL.COM", "\\NODE1\\DOOR32.SYS"]), b"DQ");
    assert!(status == 1 && sent.is_empty() && errors.contains("node 1 is in use"), "{errors}");
    let (_door, mut alice) =
        board.connected(&["--dropfile", &drop_file, "FOSSIL.COM", "\\NODE{node}\\DOOR32.SYS"]);
    assert_eq!(handle_seen(&mut alice), "Alice");
    guest.send("still here");
    guest.expect("still here");
}

#[test]
fn callers_who_all_come_with_dorinfo1_do_not_hang_up_on_each_other() {
    let board = Board::with_doors();
    let mut calls = ["Bob", "Alice"].map(|name| {
        board.put("DORINFO1.DEF", format!("BBS\nA\nB\nCOM1\n38400\n0\n{name}\nNLN\nHere\n1\n30\n60\n"));
        let (door, mut caller) =
            board.connected(&["--dropfile", "DORINFO1.DEF", "FOSSIL.COM", "\\NODE{node}\\DOOR32.SYS"]);
        assert_eq!(handle_seen(&mut caller), name);
        (door, caller)
    });
    calls[0].1.send("still here");
    calls[0].1.expect("still here");
}

#[test]
fn a_failure_inside_a_batch_file_is_logged_with_the_local_screen() {
    // INT 0 is a division by zero. The other program exits with code 200.
    let (crash, exit): (&[u8], &[u8]) = (b"\xCD\x00", b"\xB8\xC8\x4C\xCD\x21");
    for (line, ending) in [
        ("CRASH", "the program failed: CRASH.COM: stopped at"),
        ("FAIL", "FAIL.COM ended with exit code 200"),
        ("MISSING", "the program failed: Bad command or file name - MISSING"),
    ] {
        let board = Board::new();
        board.put("CRASH.COM", crash);
        board.put("FAIL.COM", exit);
        board.put("START.BAT", format!("@echo Cannot open PLAYER.DAT\r\n@{line}\r\n@cls\r\n"));
        let (mut door, _caller) = board.connected(&["--door", "--log", "calls.log", "START.BAT"]);
        door.status();
        let log = fs::read_to_string(board.path("calls.log")).unwrap();
        assert!(log.contains(ending) && !log.contains("the program ended"), "{log}");
        assert!(log.contains(": | Cannot open PLAYER.DAT\n"), "{log}");
    }
}

#[test]
fn the_sysop_lists_the_callers_and_watches_a_local_screen() {
    let board = Board::with_doors();
    board.put("START.BAT", "@echo For the sysop\r\n@FOSSIL\r\n");
    let (_door, mut caller) =
        board.connected(&["--door", "--dropfile", &board.drop_file("Kor", 3, -1), "START.BAT"]);
    caller.expect(READY);
    let watch = |node: &[&str]| common::run(board.0.path(), &[&["watch", "--drive", "."], node].concat(), "");
    assert_eq!(watch(&[]).stdout, "   3  Kor\n");
    assert!(watch(&["3"]).stdout.starts_with("For the sysop\n"));
    assert!(watch(&["1"]).stderr.contains("nobody is on node 1"));
}
