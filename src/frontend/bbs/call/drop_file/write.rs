//! Writing DOOR.SYS, DORINFOn.DEF, DOOR32.SYS and CHAIN.TXT, each for a caller on COM1.

use super::{CallerInfo, NODE_SIGNS};
use crate::bios::DateTime;
use crate::cp437;
use std::time::Duration;

/// Doors count the seconds in 16 bits with a sign.
const LONGEST_TIME: Duration = Duration::from_mins(546);

/// What b800 itself adds to the facts about a caller.
pub struct Setup {
    pub node: u32,
    pub folder: String,
    pub baud: u32,
    pub time_left: Option<Duration>,
    pub now: DateTime,
}

impl Setup {
    fn seconds(&self) -> u64 {
        self.time_left.unwrap_or(LONGEST_TIME).min(LONGEST_TIME).as_secs()
    }

    /// A door that is told 0 sends its caller away at once.
    fn minutes(&self) -> u64 {
        (self.seconds() / 60).max(1)
    }

    fn date(&self) -> String {
        format!("{:02}/{:02}/{:02}", self.now.month, self.now.day, self.now.year % 100)
    }
}

macro_rules! lines {
    ($($fact:expr),* $(,)?) => { vec![$($fact.to_string()),*] };
}

/// The name and the bytes of each file.
pub fn write_all(visitor: &CallerInfo, setup: &Setup) -> Vec<(String, Vec<u8>)> {
    let mut files = vec![
        ("DOOR.SYS".into(), door_sys(visitor, setup)),
        ("DOOR32.SYS".into(), door32(visitor, setup)),
        ("CHAIN.TXT".into(), chain(visitor, setup)),
        ("DORINFO1.DEF".into(), dorinfo(visitor, setup)),
    ];
    // Some doors want the node in the name, and others always 1.
    if let Some((sign, _)) = NODE_SIGNS.chars().zip(1..).skip(1).find(|&(_, node)| node == setup.node) {
        files.push((format!("DORINFO{sign}.DEF"), dorinfo(visitor, setup)));
    }
    let bytes = |lines: Vec<String>| {
        lines.iter().flat_map(|line| [cp437::encode(line), b"\r\n".into()].concat()).collect()
    };
    files.into_iter().map(|(name, lines)| (name, bytes(lines))).collect()
}

fn door_sys(visitor: &CallerInfo, setup: &Setup) -> Vec<String> {
    let (date, folder) = (setup.date(), format!("{}\\", setup.folder));
    let time = format!("{:02}:{:02}", setup.now.hour, setup.now.minute);
    let (graphics, ansi) = if visitor.has_ansi { ("GR", "Y") } else { ("NG", "N") };
    // The board's word counts only where it describes the caller. His password is not left lying on the drive.
    let known =
        |number: usize, usual: &str| visitor.door_sys.get(number - 1).cloned().unwrap_or(usual.into());
    #[rustfmt::skip]
    let lines = lines![
        // The port, its speed and data bits, the node, the locked speed; screen, printer, bell and alarm.
        "COM1:", setup.baud, 8, setup.node, setup.baud, "Y", "N", "N", "N",
        // From 10: name, place, two telephones, password, security, calls, the last call, the time left.
        visitor.name, visitor.location, known(12, "000-000-0000"), known(13, "000-000-0000"), "PASSWORD",
        visitor.security, known(16, "1"), known(17, &date), setup.seconds(), setup.minutes(),
        // From 20: graphics, rows, expert mode, conferences, the present one, expiry, record, protocol.
        known(20, graphics), visitor.rows, known(22, "N"), known(23, "1"), known(24, "1"), known(25, "12/31/79"),
        visitor.record, known(27, "Z"),
        // From 28: uploads, downloads, KB today, KB allowed, birthday, two folders, sysop, handle, next event.
        known(28, "0"), known(29, "0"), known(30, "0"), known(31, "9999"), known(32, "01/01/70"), folder, folder,
        visitor.sysop, visitor.handle, known(37, "00:00"),
        // From 38: error correction, ANSI, record locking, colour, time credit, last scan, this call, the last.
        "Y", known(39, ansi), "Y", known(41, "7"), known(42, "0"), known(43, &date), known(44, &time),
        known(45, &time),
        // From 46: files allowed, files today, KB up, KB down, comment, doors opened, messages.
        known(46, "999"), known(47, "0"), known(48, "0"), known(49, "0"), known(50, ""), known(51, "0"),
        known(52, "0"),
    ];
    lines
}

fn dorinfo(visitor: &CallerInfo, setup: &Setup) -> Vec<String> {
    let [(sysop_first, sysop_last), (first, last)] =
        [&visitor.sysop, &visitor.name].map(|name| name.split_once(' ').unwrap_or((name, "")));
    let (networked, has_fossil) = (0, -1);
    #[rustfmt::skip]
    let lines = lines![
        visitor.board, sysop_first, sysop_last, "COM1", format!("{} BAUD,N,8,1", setup.baud), networked,
        first, last, visitor.location, u8::from(visitor.has_ansi), visitor.security, setup.minutes(), has_fossil,
    ];
    lines
}

fn door32(visitor: &CallerInfo, setup: &Setup) -> Vec<String> {
    let (serial, port) = (1, 1);
    #[rustfmt::skip]
    let lines = lines![
        serial, port, setup.baud, visitor.board, visitor.record, visitor.name, visitor.handle, visitor.security,
        setup.minutes(), u8::from(visitor.has_ansi), setup.node,
    ];
    lines
}

fn chain(visitor: &CallerInfo, setup: &Setup) -> Vec<String> {
    let folder = format!("{}\\", setup.folder);
    #[rustfmt::skip]
    let lines = lines![
        // Number, handle, name, call sign, age, sex, gold, the last call, columns, rows, security.
        visitor.record, visitor.handle, visitor.name, "", 21, "M", 0, setup.date(), 80, visitor.rows,
        visitor.security,
        // From 12: co-sysop, sysop, ANSI, remote, seconds left, two folders, the log, speed, port.
        0, 0, u8::from(visitor.has_ansi), 1, setup.seconds(), folder, folder, "NODE.LOG", setup.baud, 1,
        // From 22: board, sysop, when he called, seconds used, KB and files up, then down, framing, locked speed, node.
        visitor.board, visitor.sysop, setup.now.seconds(), 0, 0, 0, 0, 0, "8N1", setup.baud, setup.node,
    ];
    lines
}
