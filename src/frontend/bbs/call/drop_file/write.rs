//! Writes the drop files, each for a caller on COM1.

use super::{CHAIN, CallerInfo, NODE_CHARACTERS, NodeInfo, pcboard};
use crate::cp437;

macro_rules! lines {
    ($($fact:expr),* $(,)?) => { vec![$($fact.to_string()),*] };
}

/// The name and the bytes of each file.
pub fn write_all(user: &CallerInfo, node_info: &NodeInfo) -> Vec<(String, Vec<u8>)> {
    let mut files = vec![
        ("DOOR.SYS".into(), door_sys(user, node_info)),
        ("DOOR32.SYS".into(), door32(user, node_info)),
        (CHAIN.into(), chain(user, node_info)),
        ("CALLINFO.BBS".into(), callinfo(user, node_info)),
        ("DORINFO1.DEF".into(), dorinfo(user, node_info)),
    ];
    // Some doors want the node in the name, and others always 1.
    if let Some((sign, _)) =
        NODE_CHARACTERS.chars().zip(1..).skip(1).find(|&(_, node)| node == node_info.node)
    {
        files.push((format!("DORINFO{sign}.DEF"), dorinfo(user, node_info)));
    }
    // A door that is set up for Synchronet looks for nodes 10 to 15 in hexadecimal.
    if (10..=15).contains(&node_info.node) {
        files.push((format!("DORINFO{:X}.DEF", node_info.node), dorinfo(user, node_info)));
    }
    let bytes = |lines: Vec<String>| {
        lines.iter().flat_map(|line| [cp437::encode(line), b"\r\n".into()].concat()).collect()
    };
    let texts = files.into_iter().map(|(name, lines)| (name, bytes(lines)));
    texts.chain([(pcboard::NAME.into(), pcboard::write(user, node_info))]).collect()
}

#[rustfmt::skip]
fn door_sys(user: &CallerInfo, node_info: &NodeInfo) -> Vec<String> {
    let (date, folder) = (node_info.date(), format!("{}\\", node_info.folder));
    let time = node_info.time();
    let (graphics, ansi) = if user.has_ansi { ("GR", "Y") } else { ("NG", "N") };
    // Only the lines about the caller are copied from the BBS's file. The password is never written to the drive.
    let known =
        |number: usize, default: &str| user.door_sys.get(number - 1).cloned().unwrap_or(default.into());
    lines![
        // The port, its speed and data bits, the node, the locked speed; screen, printer, bell and alarm.
        "COM1:", node_info.baud, 8, node_info.node, node_info.baud, "Y", "N", "N", "N",
        // From 10: name, place, two telephones, password, security, calls, the last call, the time left.
        user.name, user.location, known(12, "000-000-0000"), known(13, "000-000-0000"), "PASSWORD",
        user.security, known(16, "1"), known(17, &date), node_info.seconds(), node_info.minutes(),
        // From 20: graphics, rows, expert mode, conferences, the present one, expiry, record, protocol.
        known(20, graphics), user.rows, known(22, "N"), known(23, "1"), known(24, "1"), known(25, "12/31/79"),
        user.record, known(27, "Z"),
        // From 28: uploads, downloads, KB today, KB allowed, birthday, two folders, sysop, handle, next event.
        known(28, "0"), known(29, "0"), known(30, "0"), known(31, "9999"), known(32, "01/01/70"), folder, folder,
        user.sysop, user.handle, known(37, "00:00"),
        // From 38: error correction, ANSI, record locking, colour, time credit, last scan, this call, the last.
        "Y", known(39, ansi), "Y", known(41, "7"), known(42, "0"), known(43, &date), known(44, &time),
        known(45, &time),
        // From 46: files allowed, files today, KB up, KB down, comment, doors opened, messages.
        known(46, "999"), known(47, "0"), known(48, "0"), known(49, "0"), known(50, ""), known(51, "0"),
        known(52, "0"),
    ]
}

#[rustfmt::skip]
fn dorinfo(user: &CallerInfo, node_info: &NodeInfo) -> Vec<String> {
    let [(sysop_first, sysop_last), (first, last)] =
        [&user.sysop, &user.name].map(|name| name.split_once(' ').unwrap_or((name, "")));
    let (networked, has_fossil) = (0, -1);
    lines![
        user.bbs_name, sysop_first, sysop_last, "COM1", format!("{} BAUD,N,8,1", node_info.baud), networked,
        first, last, user.location, u8::from(user.has_ansi), user.security, node_info.minutes(), has_fossil,
    ]
}

#[rustfmt::skip]
fn door32(user: &CallerInfo, node_info: &NodeInfo) -> Vec<String> {
    let (serial, port) = (1, 1);
    lines![
        serial, port, node_info.baud, user.bbs_name, user.record, user.name, user.handle, user.security,
        node_info.minutes(), u8::from(user.has_ansi), node_info.node,
    ]
}

#[rustfmt::skip]
fn callinfo(user: &CallerInfo, node_info: &NodeInfo) -> Vec<String> {
    /// Each rate's code is its index. 0 stands in for code 5, a local call.
    const RATES: [u32; 7] = [2_400, 300, 1_200, 9_600, 19_200, 0, 38_400];
    let rate = RATES.iter().position(|&rate| rate == node_info.baud).unwrap_or(RATES.len());
    let (date, time) = (node_info.date(), node_info.time());
    lines![
        // Name, speed, place, security, minutes left, colour, password, record, seconds left, entry and logon time.
        user.name, rate, user.location, user.security, node_info.minutes(),
        if user.has_ansi { "COLOR" } else { "MONO" }, "PASSWORD", user.record, node_info.seconds(), time,
        format!("{time} {date}"),
        // From 12: conferences, files and KB today with their limits, telephone, the last call, mode, protocol.
        "", 0, 999, 0, 9999, "000-000-0000", format!("{date} {time}"), "NOVICE", "All",
        // From 21: the last scan, calls, rows, the last message, uploads, downloads, data bits, remote, port.
        date, 1, user.rows, 0, 0, 0, 8, "REMOTE", "COM1",
        // From 30: birthday, locked speed, already connected, the kind of connection, now, node, door.
        "01/01/70", node_info.baud, "FALSE", "Normal Connection", format!("{date} {time}"), node_info.node, 0,
    ]
}

#[rustfmt::skip]
fn chain(user: &CallerInfo, node_info: &NodeInfo) -> Vec<String> {
    let folder = format!("{}\\", node_info.folder);
    lines![
        // Number, handle, name, call sign, age, sex, gold, the last call, columns, rows, security.
        user.record, user.handle, user.name, "", 21, "M", 0, node_info.date(), 80, user.rows,
        user.security,
        // From 12: co-sysop, sysop, ANSI, remote, seconds left, two folders, the log, speed, port.
        0, 0, u8::from(user.has_ansi), 1, node_info.seconds(), folder, folder, "NODE.LOG", node_info.baud, 1,
        // From 22: BBS, sysop, logon time, seconds used, KB and files up, then down, framing, locked speed, node.
        user.bbs_name, user.sysop, node_info.now.seconds(), 0, 0, 0, 0, 0, "8N1", node_info.baud, node_info.node,
    ]
}
