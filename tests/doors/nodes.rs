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

fn files_in(board: &Board, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(board.path(folder)).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn drop_files_go_with_the_call_or_after_a_kill_with_the_next() {
    let board = Board::with_doors();
    board.put("START.BAT", "@if exist NODE2\\DOOR32.SYS echo Bob > SEEN.TXT\r\n");
    let (bob, alice) = (board.drop_file("Bob", 2, -1), board.drop_file("Alice", 1, -1));
    let alice_calls = || piped(board.door(&["--door", "--dropfile", &alice, "START.BAT"]), b"");
    let (door, mut caller) = board.connected(&["--dropfile", &bob, "FOSSIL.COM"]);
    caller.expect(READY);
    board.put("NODE2/GAME.CFG", "");
    drop(door);
    assert!(exists(&board, "NODE2/DOOR32.SYS"));
    alice_calls();
    assert!(!exists(&board, "SEEN.TXT") && files_in(&board, "NODE1").is_empty());
    assert_eq!(files_in(&board, "NODE2"), ["GAME.CFG"]);

    let (_door, mut caller) = board.connected(&["--dropfile", &bob, "FOSSIL.COM"]);
    caller.expect(READY);
    alice_calls();
    assert!(exists(&board, "NODE2/DOOR32.SYS"));
}

#[test]
fn a_changed_drop_file_stays_until_the_next_call_and_the_boards_own_for_good() {
    let board = Board::new();
    board.put("START.BAT", "@echo Result >> NODE%NODE%\\DOOR.SYS\r\n");
    fs::create_dir(board.path("NODE2")).unwrap();
    fs::rename(board.path(&board.drop_file("Bob", 2, -1)), board.path("NODE2/DOOR32.SYS")).unwrap();
    piped(board.door(&["--door", "--dropfile", "NODE2/DOOR32.SYS", "START.BAT"]), b"");
    assert_eq!(files_in(&board, "NODE2"), ["B800.LST", "DOOR.SYS", "DOOR32.SYS"]);
    piped(board.door(&["--door", "START.BAT"]), b"");
    assert_eq!(files_in(&board, "NODE2"), ["DOOR32.SYS"]);
}

#[test]
fn a_call_does_not_move_to_another_folder_if_an_argument_names_its_node() {
    let board = Board::with_doors();
    let (_door, mut bob) = board.connected(&["--node", "2", "FOSSIL.COM"]);
    bob.expect(READY);
    let drop_file = board.drop_file("Alice", 2, -1);
    let alice = ["--cd", "NODE{node}", "--dropfile", &drop_file, "FOSSIL.COM"];
    let (status, _, errors) = piped(board.door(&[&alice[..], &["2"]].concat()), b"Q");
    assert!(status == 1 && errors.contains("node 2 is in use"), "{errors}");
    let (_door, mut moved) = board.connected(&[&alice[..], &["DOOR32.SYS"]].concat());
    assert_eq!(handle_seen(&mut moved), "Alice");
}

#[test]
fn the_log_has_the_first_and_last_failures_screens_and_blames_no_good_call() {
    for (lines, screens, ending) in [
        ("BNU|echo Error 2|E", &["Error 2"][..], "E.COM ended with exit code 3"),
        (
            "echo Error 2|E|cls|echo Error 5|ONE|cls",
            &["Error 2", "Error 5"],
            "ONE.COM ended with exit code 1",
        ),
        ("echo Error 2|E|if errorlevel 3 OK", &["Error 2"], "the program ended"),
        ("BNU|OK", &[], "the program ended"),
    ] {
        let board = Board::new();
        for (name, code) in [("E.COM", 3), ("ONE.COM", 1), ("OK.COM", 0)] {
            board.put(name, [0xB8, code, 0x4C, 0xCD, 0x21]);
        }
        board.put("START.BAT", format!("@echo off\r\n{}\r\n", lines.replace('|', "\r\n")));
        let (mut door, _caller) = board.connected(&["--door", "--log", "calls.log", "START.BAT"]);
        door.status();
        let log = fs::read_to_string(board.path("calls.log")).unwrap();
        assert!(screens.iter().all(|text| log.contains(&format!(": | {text}\n"))), "{log}");
        assert!(log.trim_end().ends_with(ending), "{log}");
    }
}

fn dorinfo1(board: &Board, folder: &str, name: &str) -> String {
    let path = format!("{folder}/DORINFO1.DEF");
    fs::create_dir_all(board.path(folder)).unwrap();
    board.put(&path, format!("BBS\nA\nB\nCOM1\n38400\n0\n{name}\nNLN\nHere\n1\n30\n60\n"));
    path
}

#[test]
fn a_door_that_the_board_has_told_another_node_cannot_read_its_callers_files() {
    let board = Board::with_doors();
    let (_door, mut bob) = board.connected(&["--dropfile", &board.drop_file("Bob", 2, -1), "FOSSIL.COM"]);
    bob.expect(READY);
    let alice = dorinfo1(&board, "temp", "Alice");
    board.put("START.BAT", "@ctty aux\r\n@type \\node1\\door32.sys\r\n@type \\node2\\door32.sys\r\n");
    for program in [&["START.BAT"][..], &["FOSSIL.COM", "\\NODE2\\DOOR32.SYS"]] {
        let (_, sent, _) = piped(board.door(&[&["--door", "--dropfile", &alice], program].concat()), b"DQ");
        let sent = String::from_utf8_lossy(&sent);
        assert!(!sent.contains("Bob") && sent.contains("Alice") == (program.len() == 1), "{sent}");
    }
}

#[test]
fn a_dorinfo1_in_a_nodes_folder_is_that_nodes() {
    let board = Board::with_doors();
    let _calls = [("NODE2", "Bob"), ("NODE1", "Alice")].map(|(folder, name)| {
        let (own, read) = (dorinfo1(&board, folder, name), format!("\\{folder}\\DOOR32.SYS"));
        let (door, mut caller) = board.connected(&["--dropfile", &own, "FOSSIL.COM", &read]);
        assert_eq!(handle_seen(&mut caller), name);
        (door, caller)
    });
}
