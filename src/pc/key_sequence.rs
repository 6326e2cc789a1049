//! The parser of the escape sequences that terminals send, and the table of their keys.
//!
//! It has no state: each reader buffers its own input, and decides how long to wait for the rest of a sequence.

use super::Key;

pub const ESCAPE: u8 = 0x1B;
/// The 5 of the keypad, with Num Lock off.
pub const KEYPAD_CENTRE: Key = Key::Other(0x4C);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sequence<'a> {
    /// `[` for CSI, `O` for SS3, and `None` for ESC and a single byte.
    pub introducer: Option<u8>,
    pub parameters: &'a [u8],
    pub final_byte: u8,
}

impl<'a> Sequence<'a> {
    /// Parses the sequence at the start of the bytes that follow an ESC. Returns `None` if it is incomplete.
    pub fn parse(after_escape: &'a [u8]) -> Option<Self> {
        let (&first, rest) = after_escape.split_first()?;
        if !matches!(first, b'[' | b'O') {
            return Some(Self { introducer: None, parameters: &[], final_byte: first });
        }
        let end = rest.iter().position(|byte| !(b'0'..=b'?').contains(byte))?;
        Some(Self { introducer: Some(first), parameters: &rest[..end], final_byte: rest[end] })
    }

    /// In bytes, without the ESC.
    pub fn length(&self) -> usize {
        usize::from(self.introducer.is_some()) + self.parameters.len() + 1
    }

    pub fn is_csi(&self) -> bool {
        self.introducer == Some(b'[')
    }

    /// The parameter at `index`, if it is a number.
    pub fn number(&self, index: usize) -> Option<u32> {
        str::from_utf8(self.parameters).ok()?.split(';').nth(index)?.parse().ok()
    }

    /// The key, without its modifiers. `is_bbs` adds the sequences that only BBS terminal programs send.
    pub fn key(&self, is_bbs: bool) -> Option<Key> {
        let is_bbs = is_bbs && self.is_csi() && self.parameters.is_empty();
        Some(match (self.final_byte, self.number(0).unwrap_or(1)) {
            (b'A', _) => Key::Up,
            (b'B', _) => Key::Down,
            (b'C', _) => Key::Right,
            (b'D', _) => Key::Left,
            // A VT52 sends its arrows with no introducer, and has none of the other keys.
            _ if self.introducer.is_none() => return None,
            (b'E' | b'G', _) => KEYPAD_CENTRE,
            (b'H', _) | (b'~', 1 | 7) => Key::Home,
            (b'F', _) | (b'~', 4 | 8) => Key::End,
            (b'M', 1) => Key::Enter,
            (letter @ b'P'..=b'S', 1) => Key::Function(letter - b'P' + 1),
            (b'Z', _) => Key::BackTab,
            (b'~', 2) => Key::Insert,
            (b'~', 3) => Key::Delete,
            (b'~', 5) => Key::PageUp,
            (b'~', 6) => Key::PageDown,
            (b'~', number @ 11..=15) => Key::Function(number as u8 - 10),
            (b'~', number @ 17..=21) => Key::Function(number as u8 - 11),
            (b'~', number @ 23..=24) => Key::Function(number as u8 - 12),
            (b'K', _) if is_bbs => Key::End,
            (b'V', _) if is_bbs => Key::PageUp,
            (b'U', _) if is_bbs => Key::PageDown,
            (b'@', _) if is_bbs => Key::Insert,
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sequence_has_a_length_and_may_be_a_key() {
        let cases = [
            ("[Ax", Some((2, Some(Key::Up)))),
            ("OD", Some((2, Some(Key::Left)))),
            ("B\x1bB", Some((1, Some(Key::Down)))),
            ("[1;5Cx", Some((5, Some(Key::Right)))),
            ("[U", Some((2, Some(Key::PageDown)))),
            ("[99~", Some((4, None))),
            ("H", Some((1, None))),
            ("", None),
            ("[", None),
            ("[1;", None),
        ];
        for (input, expected) in cases {
            let sequence = Sequence::parse(input.as_bytes());
            assert_eq!(sequence.map(|found| (found.length(), found.key(true))), expected, "{input:?}");
        }
        assert_eq!(Sequence::parse(b"[U").unwrap().key(false), None);
    }
}
