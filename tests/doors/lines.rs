//! Our two doors on every kind of line.

use super::assembly::{DOORS, READY};
use super::*;
use std::fs::File;
use std::os::fd::{FromRawFd, OwnedFd};

const READY_BYTES: &[u8] = b"Ready\xDB";

fn every_byte() -> Vec<u8> {
    (0..=255).collect()
}

/// Checks that only the door's own output arrives. With `is_telnet`, FF is doubled.
fn converse(line: &mut (impl Read + Write), is_telnet: bool) {
    let wire = [every_byte(), if is_telnet { vec![0xFF] } else { vec![] }].concat();
    for (typed, expected) in [
        (vec![], READY_BYTES.to_vec()),
        ([b"E", &wire[..]].concat(), [&wire[..], READY_BYTES].concat()),
        (b"\x03\x1d\x11\x13xQ".to_vec(), b"\x03\x1d\x11\x13x".to_vec()),
    ] {
        line.write_all(&typed).unwrap();
        let mut found = vec![0; expected.len()];
        line.read_exact(&mut found).unwrap();
        assert_eq!(found, expected);
    }
}

#[expect(unsafe_code, reason = "the standard library has no pseudo-terminals")]
fn pseudo_terminal() -> (File, OwnedFd) {
    use std::ptr::{null, null_mut};
    let (mut master, mut slave) = (0, 0);
    // SAFETY: the last three arguments may be null, and on success both descriptors are new.
    unsafe {
        assert_eq!(libc::openpty(&mut master, &mut slave, null_mut(), null(), null()), 0);
        // The copies, unlike the originals, are closed in a child.
        (File::from_raw_fd(master).try_clone().unwrap(), OwnedFd::from_raw_fd(slave).try_clone().unwrap())
    }
}

#[test]
fn on_pipes_all_bytes_pass_and_their_end_drops_the_carrier() {
    for door in DOORS {
        let board = Board::with_doors();
        let (status, sent, errors) = piped(board.door(&[door]), &[b"E", &every_byte()[..]].concat());
        assert_eq!(
            (status, sent, errors),
            (3, [READY_BYTES, &every_byte(), READY_BYTES].concat(), "".into())
        );
        assert!(exists(&board, "SAVED.DAT"));
    }
}

#[test]
fn a_pseudo_terminal_is_raw_for_the_call_and_then_as_it_was() {
    let board = Board::with_doors();
    for door in DOORS {
        let (mut master, slave) = pseudo_terminal();
        let modes = || rustix::termios::tcgetattr(&slave).unwrap().local_modes;
        let (before, copy) = (modes(), || slave.try_clone().unwrap());
        let mut door = Door(board.door(&[door]).stdin(copy()).stdout(copy()).stderr(copy()).spawn().unwrap());
        converse(&mut master, false);
        assert_eq!((door.status(), modes()), (7, before));
    }
}

#[test]
fn it_connects_raw_or_by_telnet() {
    let board = Board::with_doors();
    for name in DOORS {
        let (mut door, mut caller) = board.connected(&[name]);
        converse(&mut caller.stream, false);
        assert_eq!((rest(caller.stream), door.status()), (vec![], 7));

        let (mut door, mut caller) = board.connected(&["--telnet", name]);
        let mut greeting = [0; 12];
        caller.stream.read_exact(&mut greeting).unwrap();
        // WILL ECHO, WILL SUPPRESS-GO-AHEAD, WILL BINARY, DO BINARY.
        assert_eq!(&greeting, b"\xFF\xFB\x01\xFF\xFB\x03\xFF\xFB\x00\xFF\xFD\x00");
        converse(&mut caller.stream, true);
        assert_eq!((rest(caller.stream), door.status()), (vec![], 7));
    }
}

#[test]
fn the_socket_of_door32_sys_is_left_to_the_board_as_it_was() {
    let board = Board::with_doors();
    let drop_file = board.drop_file("Kor", 1, 9);
    for (name, protocol) in DOORS.into_iter().flat_map(|name| [(name, "--raw"), (name, "--log=calls.log")]) {
        let (mut caller, mut boards_end) = socket_pair();
        boards_end.set_nonblocking(protocol == "--raw").unwrap();
        let flags = rustix::fs::fcntl_getfl(&boards_end).unwrap();
        let mut shell = Command::new("sh");
        shell.current_dir(board.0.path()).stdin(OwnedFd::from(boards_end.try_clone().unwrap()));
        shell.args(["-c", "exec \"$@\" 9<&0 </dev/null", "sh", env!("CARGO_BIN_EXE_b800"), "door"]);
        let mut door = Door(shell.args(["--dropfile", &drop_file, protocol, name]).spawn().unwrap());
        converse(&mut caller, protocol != "--raw");
        assert_eq!((door.status(), rustix::fs::fcntl_getfl(&boards_end).unwrap()), (7, flags));
        boards_end.write_all(b"!").unwrap();
        drop((boards_end, shell));
        assert_eq!(rest(caller), b"!");
    }
}

#[test]
fn every_way_of_ending_a_call_lets_the_door_save() {
    type Act = fn(&Door, &mut Caller);
    let ways: [(&[&str], Act, &str); 6] = [
        (&[], |_, caller| caller.stream.shutdown(std::net::Shutdown::Both).unwrap(), "the caller hung up"),
        (&[], |door, _| send_signal(&door.0, "-HUP"), "told to stop"),
        (&[], |door, _| send_signal(&door.0, "-TERM"), "told to stop"),
        (&[], |_, caller| caller.send("H"), "ended after"),
        (&["--time-limit", "1s"], |_, _| {}, "time is up"),
        (&["--idle-limit", "1s"], |_, _| {}, "idle too long"),
    ];
    for (name, (options, act, reason)) in DOORS.into_iter().flat_map(|name| ways.map(|way| (name, way))) {
        let board = Board::with_doors();
        let (mut door, mut caller) = board.connected(&[options, &["--log", "calls.log", name]].concat());
        caller.expect(READY);
        act(&door, &mut caller);
        assert_eq!((rest(caller.stream), door.status()), (vec![], 3), "{name} {reason}");
        assert!(exists(&board, "SAVED.DAT"));
        board.wait_for_log(reason);
    }
}

#[test]
fn the_boards_time_limit_holds_and_a_door_that_ignores_it_is_ended() {
    let board = Board::with_doors();
    let drop_file = board.drop_file("Kor", 1, -1);
    // The 30 minutes pass in two seconds.
    let options = ["--dropfile", &drop_file, "--speed", "900", "--idle-limit", "0", "--log", "calls.log"];
    let (mut door, mut caller) = board.connected(&[&options[..], &["FOSSIL.COM"]].concat());
    caller.send("L");
    assert_eq!((rest(caller.stream), door.status()), (READY_BYTES.into(), 0));
    board.wait_for_log("ignored the hang-up");
    board.wait_for_log("time is up");
}

#[test]
#[ignore = "slow"]
fn a_slow_caller_holds_his_door_back_and_loses_nothing() {
    let board = Board::with_doors();
    let mut slow =
        Door(board.door(&["FOSSIL.COM"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
    slow.0.stdin.as_mut().unwrap().write_all(b"FQ").unwrap();
    // Meanwhile another caller receives the same output in full.
    let other = Board::with_doors();
    let (_door, mut quick) = other.connected(&["FOSSIL.COM"]);
    quick.send("FFQ");
    let flood = [every_byte().repeat(1_024), READY_BYTES.into()].concat();
    assert!(rest(quick.stream) == [READY_BYTES, &flood, &flood].concat());
    assert!(exists(&other, "SENT.DAT") && !exists(&board, "SENT.DAT"));
    assert!(rest(slow.0.stdout.take().unwrap()) == [READY_BYTES, &flood].concat());
    assert_eq!(slow.status(), 7);
}

#[test]
fn three_processes_that_add_to_one_locked_record_lose_nothing() {
    let board = Board::with_doors();
    board.put("COUNT.DAT", [0, 0]);
    let mut calls = ["FOSSIL.COM", "UART.COM", "FOSSIL.COM"].map(|name| board.connected(&[name]));
    for (_, caller) in &mut calls {
        caller.expect(READY);
    }
    for (_, caller) in &mut calls {
        caller.send("AQ");
    }
    for (mut door, caller) in calls {
        assert_eq!((rest(caller.stream), door.status()), (READY_BYTES.into(), 7));
    }
    assert_eq!(fs::read(board.path("COUNT.DAT")).unwrap(), 900u16.to_le_bytes());
}

#[test]
fn a_door_gets_its_drop_file_in_the_folder_of_its_node() {
    let board = Board::with_doors();
    let drop_file = board.drop_file("Kor", 3, -1).to_uppercase().replace("TEMP", "temp");
    let sent = |arguments: &[&str]| {
        let (_, sent, _) =
            piped(board.door(&[&["--utf8", "--dropfile", &drop_file], arguments].concat()), b"DQ");
        String::from_utf8(sent).unwrap()
    };
    let dorinfo = "Test\r\nSysop\r\n\r\nCOM1\r\n38400 BAUD,N,8,1\r\n0\r\nJane\r\nDoe\r\nUnknown\r\n1\r\n50\r\n30\r\n-1\r\n";
    assert_eq!(sent(&["UART.COM", "\\NODE{node}\\DORINFO{node}.DEF"]), format!("Ready█{dorinfo}Ready█"));
    let named = sent(&["--bbs-name", "The Keep", "--sysop", "Ann Lee", "UART.COM", "\\NODE3\\DORINFO1.DEF"]);
    assert!(named.starts_with("Ready█The Keep\r\nAnn\r\nLee\r\n"), "{named}");
    assert!(
        sent(&["--cd", "NODE{node}", "FOSSIL.COM", "CHAIN.TXT"])
            .starts_with("Ready█3\r\nKor\r\nJane Doe\r\n")
    );
}

#[test]
fn a_call_is_recorded_and_replays_with_the_same_bytes() {
    let board = Board::with_doors();
    for name in DOORS {
        let (_, sent, _) = piped(board.door(&["--record", "call.script", name]), b"hello");
        let replay = ["headless", "--script", "call.script", "--serial-log", "sent.log"];
        assert_eq!(common::run(board.0.path(), &replay, "").stderr, "");
        assert_eq!([sent, fs::read(board.path("sent.log")).unwrap()], [b"Ready\xDBhello"; 2]);
    }
}

#[test]
fn wrong_calls_are_refused_with_the_reason() {
    let board = Board::new();
    board.put("DOOR.SYS", "COM1:\r\n38400\r\n8\r\nfirst\r\n");
    let closed_handle = board.drop_file("Kor", 1, 99);
    for (arguments, complaint) in [
        (["--dropfile", "DOOR.SYS"], "DOOR.SYS:4: expected a node number up to 9999, not \"first\""),
        (["--dropfile", "DORINFO1.DEF"], "DORINFO1.DEF: "),
        (["--dropfile", &closed_handle], "handle 99 is no open socket"),
        (["--time-limit", "soon"], "expected a time such as 90s"),
        (["--connect", "127.0.0.1"], "cannot reach 127.0.0.1"),
    ] {
        let (status, sent, errors) = piped(board.door(&[&arguments[..], &["menu"]].concat()), b"");
        assert!(status > 0 && sent.is_empty() && errors.contains(complaint), "{errors}");
    }
}
