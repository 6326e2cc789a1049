//! Programs that were not written as doors, as a caller's terminal shows them.

use super::*;

/// Until Q, it prints each key's scan code and character, both with bit 5 set.
const SHOW_KEYS: &[u8] = &[
    0xB4, 0x00, 0xCD, 0x16, 0x3C, b'Q', 0x74, 0x0D, 0x0D, 0x20, 0x20, 0x86, 0xE0, 0xCD, 0x29, 0x86, 0xE0,
    0xCD, 0x29, 0xEB, 0xEB, 0xC3,
];

pub struct Terminal {
    stream: TcpStream,
    parser: vt100::Parser,
    is_utf8: bool,
}

impl Terminal {
    pub fn new(caller: Caller, rows: u16, is_utf8: bool) -> Self {
        Self { stream: caller.stream, parser: vt100::Parser::new(rows, 80, 0), is_utf8 }
    }

    pub fn send(&mut self, keys: &[u8]) {
        self.stream.write_all(keys).unwrap();
    }

    /// Returns the screen once it has `text`.
    pub fn expect(&mut self, text: &str) -> String {
        while !self.parser.screen().contents().contains(text) {
            let mut buffer = [0; 4096];
            let count = self.stream.read(&mut buffer).unwrap_or(0);
            assert!(count > 0, "no {text:?} in:\n{}", self.parser.screen().contents());
            let bytes = &buffer[..count];
            if self.is_utf8 {
                self.parser.process(bytes);
            } else {
                let glyph =
                    |&byte: &u8| if byte.is_ascii() { byte.into() } else { b800::cp437::to_char(byte) };
                self.parser.process(bytes.iter().map(glyph).collect::<String>().as_bytes());
            }
            if bytes.windows(4).any(|sequence| sequence == b"\x1b[6n") {
                let rows = self.parser.screen().size().0;
                self.send(format!("\x1b[{rows};80R").as_bytes());
            }
        }
        self.parser.screen().contents()
    }
}

#[test]
fn a_text_program_gets_scancodes_and_no_key_is_a_hotkey() {
    let board = Board::new();
    board.put("KEYS.COM", SHOW_KEYS);
    let (mut door, caller) = board.connected(&["KEYS.COM"]);
    let mut terminal = Terminal::new(caller, 25, false);
    // Up is 48h, Page Down 51h, F1 3Bh, M 32h and ] 1Bh.
    terminal.send(b"\x1b[A\x1b[U\x1bOPm\x1d");
    terminal.expect("h q ; 2m;=");
    terminal.send(b"Q");
    drop(terminal);
    assert_eq!(door.status(), 0);
}

#[test]
fn what_a_program_prints_before_it_ends_is_seen() {
    let board = Board::new();
    board.put("HELLO.BAT", b"@echo Hello, \xC9\xCD\xBB caller on node %NODE%\r\n");
    let (status, sent, _) = piped(board.door(&["--utf8", "--node", "4", "HELLO.BAT"]), b"");
    let mut parser = vt100::Parser::new(25, 80, 0);
    parser.process(&sent);
    assert_eq!((status, parser.screen().contents().trim_end()), (0, "Hello, ╔═╗ caller on node 4"));
}

#[test]
fn the_menu_fits_24_rows_and_leads_to_slither_but_to_no_prompt() {
    for is_utf8 in [false, true] {
        let board = Board::new();
        board.put("KEYS.COM", SHOW_KEYS);
        let (_door, caller) = board.connected(if is_utf8 { &["--utf8", "menu"] } else { &["menu"] });
        let mut terminal = Terminal::new(caller, 24, is_utf8);
        terminal.expect("─ Programs ─");
        let menu = terminal.expect("Enter Start");
        assert!(menu.contains("ADDCHAR") && !menu.contains("prompt") && !menu.contains("F2"), "{menu}");
        terminal.send(b"\x1bOQ\r");
        terminal.expect("I Instructions");
    }
}

#[test]
fn only_the_sysop_can_offer_the_prompt() {
    let board = Board::new();
    board.put("GAME.BAT", "@command\r\n@command /k\r\n@command /c echo Still here\r\n");
    let (_, sent, _) = piped(board.door(&["GAME.BAT"]), b"md MINE\r");
    let sent = String::from_utf8_lossy(&sent);
    assert!(sent.contains("no DOS prompt for callers") && sent.contains("Still here"), "{sent}");
    assert!(!exists(&board, "MINE"));
    assert_eq!(piped(board.door(&["shell"]), b"md MINE\rexit\r").0, 0);
    assert!(exists(&board, "MINE"));
}

fn join(board: &Board, handle: &str, node: u32, answers: &str) -> (Door, Caller) {
    let drop_file = board.drop_file(handle, node, -1);
    let (door, mut caller) = board.connected(&["--dropfile", &drop_file, "decwar", "--tournament", "DOORS"]);
    caller.send(answers);
    caller.expect("Command: ");
    (door, caller)
}

#[test]
fn decwars_doors_share_a_war_that_outlives_the_first_and_quit_leaves() {
    let board = Board::new();
    let (mut first_door, mut first) = join(&board, "Kor", 1, "\re\rw\r");
    let (_second_door, mut second) = join(&board, "Jim\x1b[2J", 2, "\rf\re\r");
    second.send("users\r");
    let users = second.expect("Command: ");
    assert!(users.contains("Wolf       KOR ") && users.contains("Excalibur  JIM?[2J "), "{users}");
    first.send("quit\ryes\r");
    assert!(!String::from_utf8(rest(first.stream)).unwrap().contains("EXIT"));
    assert_eq!(first_door.status(), 0);
    second.send("users\r");
    let users = second.expect("Command: ");
    assert!(users.contains("JIM") && !users.contains("KOR"), "{users}");
}

#[test]
fn decwars_door_joins_the_server_of_its_drive_and_passes_on_a_complaint() {
    let board = Board::new();
    let (status, _, errors) = piped(board.door(&["decwar", "--robots", "19"]), b"");
    assert!(status == 2 && errors.contains("from 0 to 18"), "{errors}");
    let server = board.serve(&["decwar", "--tournament", "DOORS"]);
    let mut by_telnet = server.join('E');
    let _through_door = join(&board, "Kor", 1, "\re\rw\r");
    by_telnet.send("users\r");
    by_telnet.expect("Wolf       KOR ");
    board.wait_for_log("is Kor");
}

#[test]
fn a_batch_file_that_starts_decwar_hosts_one_war_and_runs_once() {
    let board = Board::new();
    board.put("WAR.BAT", "@echo off\r\necho started>> STARTS.TXT\r\ndecwar --tournament DOORS\r\n");
    let server = board.serve(&["WAR.BAT"]);
    let mut by_telnet = server.join('E');
    let _through_door = join(&board, "Kor", 1, "\re\rw\r");
    by_telnet.send("users\r");
    by_telnet.expect("Wolf       KOR ");
    assert_eq!(fs::read(board.path("STARTS.TXT")).unwrap(), b"started\r\n");
}

#[test]
fn the_host_that_a_door_starts_has_the_doors_drives_folder_and_variables() {
    let (board, other) = (Board::new(), Board::new());
    fs::create_dir(other.path("WAR")).unwrap();
    other.put("WAR/GO.BAT", "@echo %GALAXY%> SEEN.TXT\r\n@decwar\r\n");
    let mount = format!("D={}", other.0.path().display());
    let (_door, mut caller) =
        board.connected(&["--mount", &mount, "--cd", "D:\\WAR", "--env", "GALAXY=M31", "GO.BAT"]);
    caller.expect("<CR>");
    assert_eq!(fs::read(other.path("WAR/SEEN.TXT")).unwrap(), b"M31\r\n");
}
