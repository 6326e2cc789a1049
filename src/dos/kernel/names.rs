//! Parsing the file names and paths that programs pass to DOS.

use super::{CallResult, Dos};
use crate::hardware::cpu::FarPointer;
use crate::vfs::error::DosError;
use crate::vfs::{DosPath, ShortName};
use serde::{Deserialize, Serialize};

/// Besides the space and the control codes, these end a name.
pub const SEPARATORS: &[u8] = b".\"/\\[]:|<>+=;,";
const STEM: std::ops::Range<usize> = 0..8;
pub const EXTENSION: std::ops::Range<usize> = 8..11;
pub const BLANK: ShortName = ShortName([b' '; 11]);
const MAX_TEXT_LENGTH: u16 = 128;
/// 64 bytes for the folder, plus a file name.
const MAX_PATH_LENGTH: usize = 79;

/// The upper case of bytes 80-A7. A letter whose capital the code page lacks loses its accent.
const UPPER_ACCENTED: &[u8; 40] = b"\x80\x9AEA\x8EA\x8F\x80EEEIII\x8E\x8F\x90\x92\x92O\x99OUUY\x99\x9A\x9B\x9C\x9D\x9E\x9FAIOU\xA5\xA5\xA6\xA7";
/// The collating weights of the same bytes.
const WEIGHT_ACCENTED: &[u8; 40] = b"CUEAAAACEEEIIIAAEAAOOOUUYOU$$$$$AIOUNN\xA6\xA7";

pub fn upper_case(byte: u8) -> u8 {
    let accented = byte.checked_sub(0x80).and_then(|index| UPPER_ACCENTED.get(usize::from(index)));
    accented.copied().unwrap_or(byte.to_ascii_uppercase())
}

pub fn sort_weight(byte: u8) -> u8 {
    let accented = byte.checked_sub(0x80).and_then(|index| WEIGHT_ACCENTED.get(usize::from(index)));
    accented.copied().unwrap_or(byte.to_ascii_uppercase())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Device {
    Console,
    Nothing,
    Serial,
    Printer,
    Clock,
    /// A driver that programs open only to see whether it is there.
    Driver,
}

impl Device {
    /// A device's name means the device with any extension.
    pub fn named(name: &ShortName) -> Option<Self> {
        Some(match name.stem() {
            b"CON" => Self::Console,
            b"NUL" | b"COM2" | b"COM3" | b"COM4" => Self::Nothing,
            b"AUX" | b"COM1" => Self::Serial,
            b"PRN" | b"LPT1" | b"LPT2" | b"LPT3" => Self::Printer,
            b"CLOCK$" => Self::Clock,
            b"EMMXXXX0" | b"XMSXXXX0" => Self::Driver,
            _ => return None,
        })
    }
}

fn ends_name(byte: u8) -> bool {
    byte < b' ' || SEPARATORS.contains(&byte)
}

/// Truncates text that is too long. A `*` fills the rest of the field with `?`.
fn fill(field: &mut [u8], text: &[u8]) {
    let star = text.iter().position(|&byte| byte == b'*');
    for (index, byte) in field.iter_mut().enumerate() {
        *byte = match text.get(index) {
            _ if star.is_some_and(|star| index >= star) => b'?',
            Some(&letter) => upper_case(letter),
            None => b' ',
        };
    }
}

/// The name in an FCB, which a program may have spelt in lower case or with a `*`.
pub fn pattern_of(field: [u8; 11]) -> ShortName {
    let mut name = BLANK;
    for part in [STEM, EXTENSION] {
        fill(&mut name.0[part.clone()], &field[part]);
    }
    name
}

/// One part of a path, which may have wildcards.
fn parse_part(text: &[u8]) -> Option<ShortName> {
    let mut pieces = text.split(|&byte| byte == b'.');
    let (stem, extension) = (pieces.next()?, pieces.next().unwrap_or_default());
    let is_valid = pieces.all(<[u8]>::is_empty) && !stem.iter().chain(extension).any(|&byte| ends_name(byte));
    let mut name = BLANK;
    fill(&mut name.0[STEM], stem);
    fill(&mut name.0[EXTENSION], extension);
    (is_valid && name.0[0] != b' ').then_some(name)
}

/// A name at the start of a command line, as function 29h takes it.
pub struct Parsed {
    /// 1 is A:.
    pub drive: Option<u8>,
    pub stem: Option<[u8; 8]>,
    pub extension: Option<[u8; 3]>,
    pub length: usize,
}

pub fn parse_for_fcb(text: &[u8], skips_separator: bool) -> Parsed {
    let is_blank = |byte: &&u8| matches!(byte, b' ' | b'\t');
    let skip_blanks = |text: &mut &[u8]| *text = &text[text.iter().take_while(is_blank).count()..];
    let mut rest = text;
    skip_blanks(&mut rest);
    if let [b':' | b';' | b',' | b'=' | b'+', after @ ..] = rest
        && skips_separator
    {
        rest = after;
        skip_blanks(&mut rest);
    }
    let mut parsed = Parsed { drive: None, stem: None, extension: None, length: 0 };
    if let [letter, b':', after @ ..] = rest
        && *letter > b' '
        && !ends_name(*letter)
    {
        parsed.drive = Some(letter.to_ascii_uppercase().wrapping_sub(b'@'));
        rest = after;
    }
    let word_length = |text: &[u8]| text.iter().take_while(|&&byte| byte != b' ' && !ends_name(byte)).count();
    let (stem, after) = rest.split_at(word_length(rest));
    rest = after;
    if !stem.is_empty() {
        fill(parsed.stem.insert([0; 8]), stem);
    }
    if let [b'.', after @ ..] = rest {
        let (extension, after) = after.split_at(word_length(after));
        fill(parsed.extension.insert([0; 3]), extension);
        rest = after;
    }
    Parsed { length: text.len() - rest.len(), ..parsed }
}

impl DosPath {
    pub(super) fn child(&self, name: ShortName) -> Self {
        Self { drive: self.drive, names: [&self.names[..], &[name]].concat() }
    }

    pub(super) fn parent(&self) -> Self {
        Self { drive: self.drive, names: self.names[..self.names.len().saturating_sub(1)].to_vec() }
    }

    pub(super) fn name(&self) -> ShortName {
        self.names.last().copied().unwrap_or(BLANK)
    }
}

impl Dos<'_> {
    /// Resolves a drive number, where 0 is the current drive and 1 is A:.
    pub(super) fn numbered_drive(&mut self, number: u8) -> Result<u8, DosError> {
        let drive = number.checked_sub(1).unwrap_or(self.drives().current_drive());
        if self.drives().has_drive(drive) { Ok(drive) } else { Err(DosError::InvalidDrive) }
    }

    pub(super) fn current_folder(&mut self, drive: u8) -> Result<DosPath, DosError> {
        Ok(DosPath { drive, names: self.drives().current_folder(drive).map_err(|_| DosError::PathNotFound)? })
    }

    pub(super) fn path_text(&self, at: FarPointer) -> Vec<u8> {
        self.bytes_before(0, at, MAX_TEXT_LENGTH)
    }

    /// Resolves a path to an absolute one. Its last name may have wildcards.
    pub(super) fn resolve(&mut self, text: &[u8]) -> Result<DosPath, DosError> {
        let (drive, rest) = match text.trim_ascii() {
            [letter, b':', rest @ ..] => (letter.to_ascii_uppercase().wrapping_sub(b'A'), rest),
            rest => (self.drives().current_drive(), rest),
        };
        let is_separator = |byte: &u8| matches!(byte, b'\\' | b'/');
        let mut path = self.current_folder(drive)?;
        if rest.first().is_some_and(is_separator) {
            path.names.clear();
        }
        // Only a root may end in a separator.
        if rest.is_empty() || (rest.len() > 1 && rest.last().is_some_and(is_separator)) {
            return Err(DosError::PathNotFound);
        }
        let mut parts = rest.split(is_separator).filter(|part| !part.is_empty()).peekable();
        while let Some(part) = parts.next() {
            let is_last = parts.peek().is_none();
            let device =
                part.strip_suffix(b":").and_then(parse_part).filter(|name| Device::named(name).is_some());
            match (part, device.or_else(|| parse_part(part))) {
                (b".", _) => {}
                (b"..", _) => drop(path.names.pop().ok_or(DosError::PathNotFound)?),
                (_, Some(name)) if is_last || !name.has_wildcards() => path.names.push(name),
                _ if is_last => return Err(DosError::FileNotFound),
                _ => return Err(DosError::PathNotFound),
            }
        }
        if path.text().len() > MAX_PATH_LENGTH { Err(DosError::PathNotFound) } else { Ok(path) }
    }

    /// The path of one file or folder, from the text at `at`.
    pub(super) fn path_at(&mut self, at: FarPointer) -> CallResult<DosPath> {
        let path = self.resolve(&self.path_text(at))?;
        if path.name().has_wildcards() { Err(DosError::FileNotFound.into()) } else { Ok(path) }
    }

    /// A device is in every folder that exists, and in `\DEV`.
    pub(super) fn device_at(&mut self, path: &DosPath) -> Result<Option<Device>, DosError> {
        let Some(device) = Device::named(&path.name()) else { return Ok(None) };
        let folder = path.parent();
        let is_dev = matches!(&folder.names[..], [name] if name.dotted() == b"DEV");
        let exists = is_dev || self.drives().entry(&folder).is_ok_and(|entry| entry.is_folder());
        if exists { Ok(Some(device)) } else { Err(DosError::PathNotFound) }
    }
}
