//! 8.3 names and paths, as a DOS binary sees them.

use super::wildcard;
use crate::cp437;
use serde::{Deserialize, Serialize};
use std::fmt;

/// Drives count from A:, which is 0.
pub const DRIVE_C: u8 = 2;
pub const DRIVE_COUNT: u8 = 26;

pub const STEM_LENGTH: usize = 8;
pub const EXTENSION_LENGTH: usize = 3;

const INVALID_BYTES: &[u8] = b"\"*+,./:;<=>?[\\]|\x7F";
/// The letters of code page 437 that have a case, as far as DOS knows.
const ACCENTED_LETTERS: [std::ops::RangeInclusive<u8>; 2] = [0x80..=0x9A, 0xA0..=0xA5];
/// These name a device with any extension, so a file with such a name could not be opened.
const DEVICES: [&str; 12] =
    ["AUX", "CLOCK$", "COM1", "COM2", "COM3", "COM4", "CON", "LPT1", "LPT2", "LPT3", "NUL", "PRN"];

/// Upper-case CP437, each part padded with spaces, as in a directory entry or an FCB.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ShortName(pub [u8; 11]);

impl ShortName {
    /// Truncates parts that are too long.
    pub(super) fn from_parts(stem: &[u8], extension: &[u8]) -> Self {
        let mut name = [b' '; STEM_LENGTH + EXTENSION_LENGTH];
        let (stem_field, extension_field) = name.split_at_mut(STEM_LENGTH);
        for (field, text) in [(stem_field, stem), (extension_field, extension)] {
            let length = text.len().min(field.len());
            field[..length].copy_from_slice(&text[..length]);
        }
        Self(name)
    }

    /// `name` in upper case, if it is a valid 8.3 name.
    pub fn of(name: &str) -> Option<Self> {
        let (stem, extension) = name.split_once('.').unwrap_or((name, ""));
        let encode = |text: &str| text.chars().map(name_byte).collect::<Option<Vec<u8>>>();
        let (stem, extension) = (encode(stem)?, encode(extension)?);
        let fits = (1..=STEM_LENGTH).contains(&stem.len()) && extension.len() <= EXTENSION_LENGTH;
        let is_device = DEVICES.iter().any(|device| device.as_bytes() == stem);
        (fits && !is_device && !name.ends_with('.')).then(|| Self::from_parts(&stem, &extension))
    }

    /// VFAT's basis name, to which `~1` is added: no spaces, one dot, and `_` for invalid characters.
    pub(super) fn basis(name: &str) -> Self {
        let name = name.trim_matches(['.', ' ']);
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let encode = |text: &str| -> Vec<u8> {
            let kept = text.chars().filter(|glyph| !matches!(glyph, '.' | ' '));
            kept.map(|glyph| name_byte(glyph).unwrap_or(b'_')).collect()
        };
        Self::from_parts(&encode(stem), &encode(extension))
    }

    pub fn stem(&self) -> &[u8] {
        without_padding(&self.0[..STEM_LENGTH])
    }

    pub fn extension(&self) -> &[u8] {
        without_padding(&self.0[STEM_LENGTH..])
    }

    /// DOS expands each `*` to `?` when it parses a pattern.
    pub fn has_wildcards(&self) -> bool {
        self.0.contains(&b'?')
    }

    /// Whether this pattern matches `name`. A `?` also matches the padding.
    pub fn matches(&self, name: &Self) -> bool {
        wildcard::matches_sequence(&self.0, &name.0)
    }

    /// `NAME.EXT`, or `NAME` if there is no extension.
    pub fn dotted(&self) -> Vec<u8> {
        match self.extension() {
            [] => self.stem().to_vec(),
            extension => [self.stem(), b".", extension].concat(),
        }
    }

    /// The name of a new file in a storage. `None` if it has a path separator or another invalid byte.
    pub(super) fn stored(&self) -> Option<String> {
        let is_valid = self.0[0] != b' ' && self.0.iter().all(|&byte| is_allowed(byte));
        is_valid.then(|| self.to_string())
    }
}

fn without_padding(field: &[u8]) -> &[u8] {
    let length = field.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1);
    &field[..length]
}

fn is_allowed(byte: u8) -> bool {
    byte >= b' ' && !INVALID_BYTES.contains(&byte)
}

/// The byte that stands for `glyph` in a short name.
fn name_byte(glyph: char) -> Option<u8> {
    let byte = cp437::printable(glyph).filter(|&byte| byte != b' ' && is_allowed(byte))?;
    if ACCENTED_LETTERS.iter().any(|letters| letters.contains(&byte)) {
        cp437::printable(glyph.to_uppercase().next()?)
    } else {
        Some(byte.to_ascii_uppercase())
    }
}

impl fmt::Display for ShortName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&cp437::decode(&self.dotted()))
    }
}

impl fmt::Debug for ShortName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A path from the root of a drive, with no `.` or `..`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct DosPath {
    /// 0 is A:.
    pub drive: u8,
    pub names: Vec<ShortName>,
}

impl DosPath {
    /// `C:\A\B.TXT`.
    pub fn text(&self) -> Vec<u8> {
        let names: Vec<Vec<u8>> = self.names.iter().map(ShortName::dotted).collect();
        [vec![b'A'.saturating_add(self.drive), b':', b'\\'], names.join(&b'\\')].concat()
    }
}

impl fmt::Display for DosPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&cp437::decode(&self.text()))
    }
}
