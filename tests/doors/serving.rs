//! `b800 serve`: nodes, limits and the log.

use super::assembly::READY;
use super::screens::Terminal;
use super::*;
use rustix::net::{AddressFamily, SocketFlags, SocketType, bind, connect, socket_with};
use std::net::SocketAddr;

const BUSY: &str = "all lines are busy";

/// A call from 127.0.0.`host`.
fn call_from(server: &Server, host: u8) -> Caller {
    let socket = socket_with(AddressFamily::INET, SocketType::STREAM, SocketFlags::CLOEXEC, None).unwrap();
    bind(&socket, &SocketAddr::from(([127, 0, 0, host], 0))).unwrap();
    connect(&socket, &server.address.parse::<SocketAddr>().unwrap()).unwrap();
    Caller::on(socket.into())
}

#[test]
fn callers_are_limited_in_all_and_from_one_address_and_all_is_logged() {
    for (program, greeting) in [("menu", "Programs"), ("decwar", "<CR>")] {
        let board = Board::new();
        let server = board.serve(&["--max-callers", "3", "--max-per-address", "2", program]);
        let calls = [(2, greeting), (2, greeting), (2, BUSY), (3, greeting), (4, BUSY)];
        let mut callers = Vec::from(calls.map(|(host, answer)| {
            let mut caller = call_from(&server, host);
            caller.expect(answer);
            caller
        }));
        board.wait_for_log("refused, too many calls from that address");
        board.wait_for_log("refused, all lines are busy");
        let leaver = callers.remove(0);
        let address = leaver.stream.local_addr().unwrap();
        drop(leaver);
        board.wait_for_log(&format!(" 1 {address}: connected"));
        board.wait_for_log(&format!(" 1 {address}: ended after 0:"));
        wait_until(|| call_from(&server, 2).stream.read_exact(&mut [0; 100]).is_ok());
    }
}

#[test]
fn the_idle_are_told_so_and_dropped() {
    for program in ["menu", "decwar"] {
        let board = Board::new();
        let server = board.serve(&["--idle-limit", "1s", program]);
        assert!(rest(server.call().stream).ends_with(b"\r\nHanging up: idle too long.\r\n"));
    }
}

#[test]
fn each_caller_has_a_machine_and_all_have_one_drive() {
    let board = Board::new();
    let server = board.serve(&["shell"]);
    let [mut first, mut second] = [(); 2].map(|()| {
        let mut terminal = Terminal::new(server.call(), 25, false);
        terminal.expect("C:\\>");
        terminal
    });
    first.send(b"echo From node %NODE% > NOTE.TXT\r\nset MINE=1\r\0echo Done%MINE%\r\n");
    first.expect("Done1");
    second.send(b"type NOTE.TXT\rset\recho On %NODE%\r");
    let screen = second.expect("On 2");
    assert!(screen.contains("From node 1") && !screen.contains("MINE"), "{screen}");
}

#[test]
#[ignore = "slow"]
fn a_door_in_an_endless_loop_delays_nobody_and_its_node_comes_free() {
    let board = Board::with_doors();
    let server = board.serve(&["--door", "--ask-name", "FOSSIL.COM", "\\NODE{node}\\DOOR32.SYS"]);
    let join = |name: &str| {
        let mut caller = server.call();
        caller.expect("Your name: ");
        caller.send(format!("{name}\r\n"));
        caller.expect(READY);
        caller
    };
    let mut looping = join("Kor");
    looping.send("L");
    let mut other = join("Jim|\x1b[A Kirkk\x08");
    other.send("a\r\nb\r\0SD");
    assert_eq!(other.expect(READY), format!("a\rb\r{READY}"));
    assert!(other.expect(READY).contains("\r\nJim Kirk\r\nJim Kirk\r\n30\r\n546\r\n1\r\n2\r\n"));
    drop(looping);
    board.wait_for_log("the caller hung up");
    let mut third = join("Kang");
    third.send("D");
    assert!(third.expect(READY).contains("Kang\r\n30\r\n546\r\n1\r\n1\r\n"));
}

#[test]
fn a_server_that_is_stopped_lets_its_doors_save() {
    let board = Board::with_doors();
    let mut server = board.serve(&["--door", "UART.COM"]);
    let mut caller = server.call();
    caller.expect(READY);
    send_signal(&server.process, "-TERM");
    assert_eq!(rest(caller.stream), b"");
    assert!(server.process.wait().unwrap().success() && exists(&board, "SAVED.DAT"));
}
