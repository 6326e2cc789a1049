//! The script syntax for paths on the drives and for file attributes.

use super::words::quote;
use crate::vfs::{DRIVE_C, attribute, drive_letter, split_drive};

pub const MAX_DEPTH: usize = 64;
const NO_ATTRIBUTES: &str = "-";
const ATTRIBUTE_LETTERS: [(char, u8); 4] = [
    ('R', attribute::READ_ONLY),
    ('H', attribute::HIDDEN),
    ('S', attribute::SYSTEM),
    ('A', attribute::ARCHIVE),
];

/// `A/B` is on C:, and `D:/A/B` on D:. `D:` alone is that drive's root, and `.` is C:'s.
pub fn parse_path(path: &str) -> Result<(u8, Vec<String>), String> {
    let (drive, names) = match split_drive(path) {
        (Some(drive), "" | "/" | "\\") => return Ok((drive, Vec::new())),
        (None, "." | "./" | ".\\") => return Ok((DRIVE_C, Vec::new())),
        (Some(drive), rest) if rest.starts_with(['/', '\\']) => (drive, &rest[1..]),
        _ => (DRIVE_C, path),
    };
    let parts: Vec<String> = names.split(['/', '\\']).map(String::from).collect();
    let is_valid =
        parts.len() <= MAX_DEPTH && parts.iter().all(|part| !matches!(part.as_str(), "" | "." | ".."));
    is_valid.then_some((drive, parts)).ok_or_else(|| invalid_path_message(path))
}

pub fn invalid_path_message(path: &str) -> String {
    format!("{path:?} is not a name below the drive's root")
}

/// The inverse of [`parse_path`]. `None` for a host name that contains `\`.
pub fn path_word(drive: u8, parts: &[String]) -> Option<String> {
    let names = parts.join("/");
    let needs_letter = drive != DRIVE_C || split_drive(&names).0.is_some();
    let path = if needs_letter { format!("{}:/{names}", drive_letter(drive)) } else { names };
    parse_path(&path).is_ok_and(|(_, read)| read == parts).then(|| quote(&path))
}

pub fn parse_attributes(word: &str) -> Result<u8, String> {
    let mut attributes = 0;
    for letter in word.chars().filter(|_| word != NO_ATTRIBUTES) {
        let known = ATTRIBUTE_LETTERS.iter().find(|(known, _)| known.eq_ignore_ascii_case(&letter));
        attributes |=
            known.ok_or_else(|| format!("expected some of the letters RHSA, or -, not {word:?}"))?.1;
    }
    Ok(attributes)
}

pub fn attributes_word(attributes: u8) -> String {
    let letters = ATTRIBUTE_LETTERS.iter().filter(|(_, bit)| attributes & bit != 0);
    let word: String = letters.map(|(letter, _)| letter).collect();
    if word.is_empty() { NO_ATTRIBUTES.into() } else { word }
}
