//! How HOF.ANS was saved. The bulletin is written in the same way.

use crate::cp437;
use crate::text::UTF8_MARK;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    Cp437,
    Utf8,
    Utf16LittleEndian,
    Utf16BigEndian,
}

/// Stands for any character of UTF-16 that is not ASCII.
const OTHER: u8 = 0xFF;

impl Encoding {
    /// By the byte order mark, or without one by the zero halves that every field has.
    pub fn utf16_of(file: &[u8]) -> Option<Self> {
        match file {
            [0xFF, 0xFE, ..] => Some(Self::Utf16LittleEndian),
            [0xFE, 0xFF, ..] => Some(Self::Utf16BigEndian),
            _ => match file.windows(8).position(|bytes| bytes == b"1\x001\x001\x001\x00")? % 2 {
                0 => Some(Self::Utf16LittleEndian),
                _ => Some(Self::Utf16BigEndian),
            },
        }
    }

    /// A little CP437 art can pass for UTF-8, but then it spells only two-byte letters that CP437 lacks.
    pub fn of_bytes(picture: &[u8]) -> Self {
        let proves_utf8 =
            |glyph: char| glyph.len_utf8() > 2 || (!glyph.is_ascii() && cp437::printable(glyph).is_some());
        let is_utf8 = picture.starts_with(UTF8_MARK)
            || str::from_utf8(picture).is_ok_and(|text| text.contains(proves_utf8));
        if is_utf8 { Self::Utf8 } else { Self::Cp437 }
    }

    /// The bytes that an ASCII character takes.
    pub fn unit_size(self) -> usize {
        self.encode(" ").len()
    }

    /// One byte for each unit, in which ASCII stands for itself.
    pub fn units(self, file: &[u8]) -> Vec<u8> {
        let read = match self {
            Self::Cp437 | Self::Utf8 => return file.into(),
            Self::Utf16LittleEndian => u16::from_le_bytes,
            Self::Utf16BigEndian => u16::from_be_bytes,
        };
        file.as_chunks().0.iter().map(|&pair| u8::try_from(read(pair)).unwrap_or(OTHER)).collect()
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Cp437 => cp437::encode(text),
            Self::Utf8 => text.into(),
            Self::Utf16LittleEndian => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16BigEndian => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}
