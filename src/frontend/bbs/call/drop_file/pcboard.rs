//! PCBOARD.SYS, a record with its fields at fixed offsets. Text is padded with spaces, and numbers are 16 bits.

use super::{CallerInfo, NodeInfo};
use crate::{Error, cp437};
use std::ops::Range;
use std::time::Duration;

pub const NAME: &str = "PCBOARD.SYS";
/// Version 14.0 ends here. Later versions add the fields from [`USES_ANSI`] on.
const SHORT_SIZE: usize = 128;
const SIZE: usize = 144;

/// Display on, printer, bell and alarm off, no sysop flag, and error correction.
const SWITCHES: Range<usize> = 0..11;
const GRAPHICS: usize = 11;
const CHAT_STATUS: usize = 12;
const PORT_SPEED: Range<usize> = 13..18;
const CONNECT_SPEED: Range<usize> = 18..23;
const RECORD: usize = 23;
const FIRST_NAME: Range<usize> = 25..40;
const PASSWORD: Range<usize> = 40..52;
const LOGON_MINUTE: usize = 52;
const LOGON_TIME: Range<usize> = 56..61;
const MINUTES_ALLOWED: usize = 61;
const LANGUAGE: Range<usize> = 80..84;
const FULL_NAME: Range<usize> = 84..109;
const MINUTES_LEFT: usize = 109;
const NODE: usize = 111;
/// The time of the next event, and two flags for it.
const EVENT: Range<usize> = 112..121;
/// The digit of the COM port, and a blank flag.
const PORT: Range<usize> = 125..127;
const USES_ANSI: usize = 128;
const YES_AND_NO: Range<usize> = 133..135;
/// The highest usual rate that has five digits.
const HIGHEST_SPEED: u32 = 57_600;

/// Whether the bytes begin with the first two switches, each of which is `-1` or ` 0`.
pub fn is_record(bytes: &[u8]) -> bool {
    bytes.len() >= SHORT_SIZE && bytes[..4].chunks(2).all(|flag| flag == b"-1" || flag == b" 0")
}

pub fn parse(bytes: &[u8]) -> Result<CallerInfo, Error> {
    if bytes.len() < SHORT_SIZE {
        return Err(Error::new(format!("expected at least {SHORT_SIZE} bytes, not {}", bytes.len())));
    }
    let word = |at: usize| i16::from_le_bytes([bytes[at], bytes[at + 1]]);
    let name = cp437::decode(&bytes[FULL_NAME]);
    if name.trim().is_empty() {
        return Err(Error::new(format!("expected the caller's name at offset {}", FULL_NAME.start)));
    }
    // Version 14.0 has a space for a board with one node.
    let has_node = bytes[NODE] != 0 && (bytes[NODE] != b' ' || bytes.len() > SHORT_SIZE);
    Ok(CallerInfo {
        record: word(RECORD).cast_unsigned().into(),
        has_ansi: bytes[GRAPHICS] == b'Y' || bytes.get(USES_ANSI) == Some(&1),
        time_left: Some(Duration::from_mins(word(MINUTES_LEFT).max(0) as u64)),
        node: has_node.then_some(bytes[NODE].into()),
        ..CallerInfo::named(name.trim())
    })
}

pub fn write(user: &CallerInfo, node_info: &NodeInfo) -> Vec<u8> {
    let mut bytes = vec![0; SIZE];
    let speed = node_info.baud.min(HIGHEST_SPEED).to_string();
    for (field, text) in [
        (SWITCHES, "-1 0 0 0 -1"),
        (PORT_SPEED, &speed),
        (CONNECT_SPEED, &speed),
        (FIRST_NAME, user.name.split(' ').next().unwrap_or_default()),
        (PASSWORD, "PASSWORD"),
        (LOGON_TIME, &node_info.time()),
        (LANGUAGE, ""),
        (FULL_NAME, &user.name),
        (EVENT, "00:00 0 0"),
        (PORT, "1"),
        (YES_AND_NO, "YN"),
    ] {
        let mut padded = cp437::encode(text);
        padded.resize(field.len(), b' ');
        bytes[field].copy_from_slice(&padded);
    }
    let minutes = node_info.minutes() as u16;
    let logon = 60 * u16::from(node_info.now.hour) + u16::from(node_info.now.minute);
    let record = user.record.try_into().unwrap_or(u16::MAX);
    for (at, word) in
        [(RECORD, record), (LOGON_MINUTE, logon), (MINUTES_ALLOWED, minutes), (MINUTES_LEFT, minutes)]
    {
        bytes[at..at + 2].copy_from_slice(&word.to_le_bytes());
    }
    bytes[GRAPHICS] = if user.has_ansi { b'Y' } else { b'N' };
    bytes[CHAT_STATUS] = b'U';
    bytes[NODE] = node_info.node.try_into().unwrap_or(0);
    bytes[USES_ANSI] = user.has_ansi.into();
    bytes
}
