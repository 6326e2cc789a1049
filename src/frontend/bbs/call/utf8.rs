//! Translates between a door, which expects a CP437 BBS terminal, and a caller's UTF-8 terminal.

use crate::cp437;

const BACKSPACE: u8 = 0x08;
const FORM_FEED: u8 = 0x0C;
const DELETE: u8 = 0x7F;
/// The control codes that a BBS terminal acts on. It shows the others as glyphs.
const CONTROLS: &[u8] = b"\0\x07\x08\t\n\r\x1b";
/// On a BBS terminal this also sends the cursor home.
const CLEAR: &str = "\x1b[2J";
const HOME: &str = "\x1b[H";

#[derive(Default)]
pub struct Utf8 {
    /// How much of [`CLEAR`] the output ends with.
    matched: usize,
    /// The bytes so far of an incomplete character from the caller.
    pending: Vec<u8>,
}

impl Utf8 {
    pub fn for_caller(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut text = String::new();
        for &byte in bytes {
            match byte {
                FORM_FEED => text.extend([CLEAR, HOME]),
                _ if CONTROLS.contains(&byte) => text.push(byte.into()),
                _ => text.push(cp437::to_char(byte)),
            }
            let continues = |length: usize| (CLEAR.as_bytes()[length] == byte).then_some(length + 1);
            self.matched = continues(self.matched).or_else(|| continues(0)).unwrap_or(0);
            if self.matched == CLEAR.len() {
                text += HOME;
                self.matched = 0;
            }
        }
        text.into()
    }

    pub fn for_door(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut typed = Vec::new();
        for &byte in bytes {
            let is_continuation = matches!(byte, 0x80..=0xBF);
            if !is_continuation && !std::mem::take(&mut self.pending).is_empty() {
                typed.push(b'?');
            }
            self.pending.push(byte);
            match str::from_utf8(&self.pending) {
                Ok(_) if byte == DELETE => typed.push(BACKSPACE),
                Ok(text) => typed.extend(text.chars().map(|glyph| cp437::stream_byte(glyph).unwrap_or(b'?'))),
                Err(error) if error.error_len().is_none() => continue,
                Err(_) => typed.push(b'?'),
            }
            self.pending.clear();
        }
        typed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_work_a_byte_at_a_time() {
        let mut utf8 = Utf8::default();
        let shown = b"\x1b\x1b[2J\xC9\x10\r\n\x0C".iter().flat_map(|&byte| utf8.for_caller(&[byte]));
        assert_eq!(Vec::from_iter(shown), "\x1b\x1b[2J\x1b[H╔►\r\n\x1b[2J\x1b[H".as_bytes());
        let typed = ["é€\x7f".as_bytes(), b"\xC3a\xFF\x1b"].concat();
        assert_eq!(
            Vec::from_iter(typed.iter().flat_map(|&byte| utf8.for_door(&[byte]))),
            b"\x82?\x08?a?\x1b"
        );
    }
}
