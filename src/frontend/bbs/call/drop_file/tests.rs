use super::*;
use crate::pc::Random;
use std::path::Path;

/// The first 31 lines, which are all that early BBS software wrote.
const DOOR_SYS: &str = "COM2:|9600|8|12|19200|Y|Y|Y|Y|Jane Doe|Reno, NV|555-0100|555-0101|secret|80|7|03/14/92|\
    2730|45|GR|23|N||0|12/31/99|17|Z|0|0|0|999";
const DORINFO: &str = "The Board|SAM|SMITH|COM1|38400 BAUD,N,8,1|0|JANE|DOE||1|80|45";
const DOOR32: &str = "2|5|115200|Mystic 1.12|17|Jane Doe|Kor|80|45|1|12";

fn parsed(name: &str, lines: &str) -> Result<CallerInfo, String> {
    parse(Path::new(name), lines.replace('|', "\r\n").as_bytes()).map_err(|error| error.to_string())
}

fn written(user: &CallerInfo, node: u32, name: &str) -> Vec<String> {
    let (folder, time_left) = (format!("C:\\NODE{node}"), user.time_left);
    let files =
        write_all(user, &NodeInfo { node, folder, baud: 38_400, time_left, now: DateTime::default() });
    let (_, bytes) = files.iter().find(|(found, _)| found == name).unwrap();
    String::from_utf8_lossy(bytes).split_terminator("\r\n").map(String::from).collect()
}

fn summary(user: &CallerInfo) -> (&str, &str, u32, u64, Option<u32>) {
    (&user.name, &user.handle, user.security, user.time_left.unwrap().as_secs(), user.node)
}

#[test]
fn each_format_is_read_however_it_was_saved_or_named() {
    for (name, lines, expected) in [
        ("door.sys", DOOR_SYS, ("Jane Doe", "Jane Doe", 80, 2_730, Some(12))),
        ("DORINFOc.DEF", DORINFO, ("JANE DOE", "JANE DOE", 80, 2_700, Some(12))),
        ("Door32.Sys", DOOR32, ("Jane Doe", "Kor", 80, 2_700, Some(12))),
    ] {
        for (start, between, end) in [
            ("", "\r\n", ""),
            ("\u{FEFF}", "\n", "\n\n"),
            ("\r\n", " \t\r\n ", "\r\n\x1a"),
            ("", "\r", "\0\0"),
        ] {
            let text = format!("{start}{}{end}", lines.replace('|', between));
            assert_eq!(summary(&parse(Path::new(name), text.as_bytes()).unwrap()), expected, "{text:?}");
        }
        assert_eq!(parsed("drop.txt", lines).unwrap().name, expected.0);
    }
}

#[test]
fn quirks_of_bbs_software_are_accepted() {
    let enigma = parsed("DORINFO0.DEF", "|op|op|COM1|57600|0|Kor|Kor||2|30|546|-1").unwrap();
    assert_eq!(summary(&enigma), ("Kor Kor", "Kor", 30, 546 * 60, Some(10)));
    let sockets = [DOOR32.into(), DOOR32.replace("2|5|", "2|-1|"), DOOR32.replace("2|5|", "0|5|")];
    assert_eq!(sockets.map(|lines| parsed("door32.sys", &lines).unwrap().socket), [Some(5), None, None]);
    let synchronet = parsed("DOOR.SYS", &DOOR_SYS.replace("2730|45", "32767|1440")).unwrap();
    assert_eq!(summary(&synchronet).3, 86_400);
    assert_eq!(written(&synchronet, 1, "DOOR.SYS")[17..19], ["32760", "546"]);
}

#[test]
fn synchronet_numbers_dorinfo_files_in_hexadecimal_and_rbbs_by_letter() {
    for (suffix, synchronet, rbbs) in [("9", 9, 9), ("A", 10, 11), ("F", 15, 16), ("10", 16, 10)] {
        let node = |lines: &str| parsed(&format!("DORINFO{suffix}.DEF"), lines).unwrap().node.unwrap();
        assert_eq!((node(DORINFO), node(&format!("{DORINFO}|-1"))), (synchronet, rbbs));
    }
    let user = parsed("DOOR32.SYS", DOOR32).unwrap();
    assert_eq!(written(&user, 10, "DORINFOA.DEF"), written(&user, 10, "DORINFO0.DEF"));
}

#[test]
fn pcboard_sys_has_its_fields_at_their_offsets() {
    let user = parsed("DOOR32.SYS", DOOR32).unwrap();
    let node_info = NodeInfo {
        node: 12,
        folder: String::new(),
        baud: 38_400,
        time_left: user.time_left,
        now: DateTime::default(),
    };
    let bytes = pcboard::write(&user, &node_info);
    assert_eq!(&bytes[..40], b"-1 0 0 0 -1YU3840038400\x11\0Jane           ");
    assert_eq!((&bytes[84..112], bytes[125]), (&b"Jane Doe                 \x2D\0\x0C"[..], b'1'));
    for (name, length) in [("pcboard.sys", 144), ("drop", 128)] {
        let read = parse(Path::new(name), &bytes[..length]).unwrap();
        assert_eq!((summary(&read), read.record), (("Jane Doe", "Jane Doe", 30, 2_700, Some(12)), 17));
    }
    assert!(parse(Path::new("PCBOARD.SYS"), &bytes[..100]).unwrap_err().to_string().contains("128 bytes"));
}

#[test]
fn callinfo_bbs_has_its_fields_on_their_lines() {
    let lines = written(&parsed("DOOR.SYS", DOOR_SYS).unwrap(), 12, "CALLINFO.BBS");
    let at =
        |numbers: &[usize]| numbers.iter().map(|&number| &*lines[number - 1]).collect::<Vec<_>>().join("|");
    assert_eq!(
        at(&[1, 2, 3, 4, 5, 6, 8, 23, 29, 31, 35]),
        "Jane Doe|6|Reno, NV|80|45|COLOR|17|23|COM1|38400|12"
    );
    for name in ["callinfo.bbs", "drop"] {
        assert_eq!(
            summary(&parsed(name, &lines.join("|")).unwrap()),
            ("Jane Doe", "Jane Doe", 80, 2_700, Some(12))
        );
    }
}

#[test]
fn an_error_names_its_line() {
    for (name, lines, message) in [
        ("DOOR.SYS", "", "DOOR.SYS:10: the file ends before the caller's name"),
        (
            "DORINFO1.DEF",
            &DORINFO.replace("|45", "|lots"),
            "DORINFO1.DEF:12: expected the minutes left, not \"lots\"",
        ),
        (
            "door32.sys",
            &DOOR32.replace("|5|", "|x|"),
            "door32.sys:2: expected the socket's handle, not \"x\"",
        ),
        (
            "notes.txt",
            "Dear sysop",
            "notes.txt: not a DOOR.SYS, DORINFOn.DEF, DOOR32.SYS, PCBOARD.SYS or CALLINFO.BBS",
        ),
    ] {
        assert_eq!(parsed(name, lines).unwrap_err(), message);
    }
}

#[test]
fn each_field_is_written_on_its_line() {
    let user = parsed("DOOR.SYS", &DOOR_SYS.replace("Jane", "Jane\x1b")).unwrap();
    let at = |name: &str, numbers: &[usize]| {
        let lines = written(&user, 12, name);
        (lines.len(), numbers.iter().map(|&number| lines[number - 1].as_str()).collect::<Vec<_>>().join("|"))
    };
    let door_sys = "COM1:|38400|12|Jane? Doe|555-0100|PASSWORD|80|2730|45|GR|23|17|Jane? Doe";
    assert_eq!(at("DOOR.SYS", &[1, 2, 4, 10, 12, 14, 15, 18, 19, 20, 21, 26, 36]), (52, door_sys.into()));
    assert_eq!(at("DORINFOB.DEF", &[4, 7, 8, 9, 10, 11, 12]), (13, "COM1|Jane?|Doe|Reno, NV|1|80|45".into()));
    assert_eq!(at("DOOR32.SYS", &[1, 5, 7, 8, 9, 11]), (11, "1|17|Jane? Doe|80|45|12".into()));
    assert_eq!(
        at("CHAIN.TXT", &[1, 2, 11, 14, 15, 16, 20, 21]),
        (32, "17|Jane? Doe|80|1|1|2730|38400|1".into())
    );
}

#[test]
fn no_damage_causes_a_panic_or_moves_a_line() {
    let mut random = Random::new(1);
    for (name, lines) in [("DOOR.SYS", DOOR_SYS), ("DORINFO1.DEF", DORINFO), ("x", DOOR32)].repeat(300) {
        let mut bytes = lines.replace('|', "\r\n").into_bytes();
        for _ in 0..3 {
            let place = random.below(bytes.len());
            bytes[place] = *random.pick(b"\r\n\0\x1a\xFF-9 ").unwrap();
        }
        if let Ok(user) = parse(Path::new(name), &bytes) {
            assert_eq!(written(&user, 1, "DOOR.SYS").len(), 52);
        }
    }
}
