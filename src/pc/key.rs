//! Keys, in a form that a program can match on.

use crate::bios::KeyCode;
use crate::cp437;

/// A key that was pressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names are the keys")]
pub enum Key {
    /// A printable character, space included.
    Char(char),
    /// Ctrl with this upper-case letter or sign.
    Ctrl(char),
    /// F1 to F12.
    Function(u8),
    Enter,
    Escape,
    /// Backspace, or a terminal's Rubout.
    Backspace,
    Tab,
    /// Shift with Tab.
    BackTab,
    Up,
    Down,
    Left,
    Right,
    Home,
    End,
    PageUp,
    PageDown,
    Insert,
    Delete,
    /// Any other key, by the scan code that INT 16h gives it.
    Other(u8),
}

impl Key {
    pub(crate) fn from_byte(byte: u8) -> Self {
        match byte {
            b'\r' => Self::Enter,
            0x1B => Self::Escape,
            0x08 | 0x7F => Self::Backspace,
            b'\t' => Self::Tab,
            ..b' ' => Self::Ctrl(char::from(byte + b'@')),
            _ => Self::Char(cp437::to_char(byte)),
        }
    }

    pub(crate) fn from_code(code: KeyCode) -> Self {
        let KeyCode { scan, character } = code.compatible();
        if character == 0 { Self::from_scan(scan) } else { Self::from_byte(character) }
    }

    /// A key that types no character.
    pub(crate) fn from_scan(scan: u8) -> Self {
        match scan {
            0x0F => Self::BackTab,
            0x3B..=0x44 => Self::Function(scan - 0x3A),
            0x85 | 0x86 => Self::Function(scan - 0x7A),
            0x47 => Self::Home,
            0x48 => Self::Up,
            0x49 => Self::PageUp,
            0x4B => Self::Left,
            0x4D => Self::Right,
            0x4F => Self::End,
            0x50 => Self::Down,
            0x51 => Self::PageDown,
            0x52 => Self::Insert,
            0x53 => Self::Delete,
            _ => Self::Other(scan),
        }
    }
}
