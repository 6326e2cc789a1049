//! Text helpers. This is the only place that decides how the bytes of a file become text.

use crate::cp437;
use unicode_bom::Bom;

/// Ctrl+Z, which ends a DOS text file.
pub const END_OF_FILE: u8 = 0x1A;

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Cp437,
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    /// Gives `None` only for invalid UTF-8.
    fn decode(self, bytes: &[u8]) -> Option<String> {
        let utf16 = |unit: fn([u8; 2]) -> u16| {
            String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
        };
        match self {
            Self::Cp437 => Some(cp437::decode_stream(bytes)),
            Self::Utf8 => str::from_utf8(bytes).ok().map(String::from),
            Self::Utf16Le => Some(utf16(u16::from_le_bytes)),
            Self::Utf16Be => Some(utf16(u16::from_be_bytes)),
        }
    }

    fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Cp437 => cp437::encode_stream(text),
            Self::Utf8 => text.into(),
            Self::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// A decoded file, with what is needed to write it back in the same encoding.
pub struct TextFile<'a> {
    /// The byte order mark, or nothing.
    pub bom: &'a [u8],
    /// The text, with its line ends as they were stored.
    pub text: String,
    /// The end-of-file mark and all bytes after it, or the odd last byte of a UTF-16 file.
    pub trailer: &'a [u8],
    encoding: Encoding,
}

impl<'a> TextFile<'a> {
    /// A byte order mark names the encoding. Without one, plain ASCII and invalid UTF-8 are CP437.
    pub fn parse(bytes: &'a [u8]) -> Self {
        let bom = Bom::from(bytes);
        let (encoding, (bom, rest)) = match bom {
            Bom::Utf8 => (Encoding::Utf8, bytes.split_at(bom.len())),
            Bom::Utf16Le => (Encoding::Utf16Le, bytes.split_at(bom.len())),
            Bom::Utf16Be => (Encoding::Utf16Be, bytes.split_at(bom.len())),
            _ if before_end_of_file(bytes).is_ascii() => (Encoding::Cp437, bytes.split_at(0)),
            _ => (Encoding::Utf8, bytes.split_at(0)),
        };
        // In UTF-16 the byte 1A can be half of a letter, so whole code units are compared.
        let mark = encoding.encode("\x1A");
        let end = rest.chunks(mark.len()).position(|unit| unit == mark);
        let (body, trailer) = rest.split_at(end.unwrap_or(rest.len() / mark.len()) * mark.len());
        match encoding.decode(body) {
            Some(text) => Self { bom, text, trailer, encoding },
            None => Self { bom, text: cp437::decode_stream(body), trailer, encoding: Encoding::Cp437 },
        }
    }

    /// Like [`Self::parse`], for a screen. A short piece of CP437 art can be valid UTF-8, but then only as letters
    /// that CP437 lacks.
    pub fn parse_picture(bytes: &'a [u8]) -> Self {
        let file = Self::parse(bytes);
        let is_drawable = |glyph: char| !glyph.is_ascii() && cp437::stream_byte(glyph).is_some();
        if !file.bom.is_empty() || file.text.chars().any(is_drawable) {
            return file;
        }
        Self { text: cp437::decode_stream(before_end_of_file(bytes)), encoding: Encoding::Cp437, ..file }
    }

    /// `text` with this file's byte order mark and encoding.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        [self.bom, &self.encoding.encode(text)].concat()
    }
}

/// The text of a file, as [`TextFile::parse`] reads it, with `\n` for every line end.
pub fn decode(bytes: &[u8]) -> String {
    TextFile::parse(bytes).text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

/// Like [`decode`], for a file that has been added to after an end-of-file mark. The marks are left out.
#[cfg(not(target_family = "wasm"))]
pub fn decode_past_end(bytes: &[u8]) -> String {
    let mark = TextFile::parse(bytes).encoding.encode("\x1A");
    decode(&Vec::from_iter(bytes.chunks(mark.len()).filter(|unit| *unit != mark).flatten().copied()))
}

/// The text of a file in CP437, for the console.
pub fn file_to_cp437(bytes: &[u8]) -> Vec<u8> {
    cp437::encode_stream(&TextFile::parse_picture(bytes).text)
}

/// A line from a pipe in CP437. A line that is not UTF-8 is taken to be in CP437 already.
#[cfg(not(target_family = "wasm"))]
pub fn line_to_cp437(line: &[u8]) -> Vec<u8> {
    let line = line.strip_prefix::<[u8]>(Bom::Utf8.as_ref()).unwrap_or(line);
    str::from_utf8(line).map_or_else(|_| line.into(), cp437::encode_stream)
}

pub fn before_end_of_file(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == END_OF_FILE).next().unwrap_or_default()
}

/// `text` made safe as the content of an HTML or XML element, or of an attribute in double quotes.
pub fn escape_html(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for glyph in text.chars() {
        match glyph {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\n' | '\t' => escaped.push(glyph),
            // XML 1.0 forbids most of these, and a terminal would take some as commands.
            _ if glyph.is_control() || matches!(glyph, '\u{FFFE}' | '\u{FFFF}') => escaped.push('?'),
            _ => escaped.push(glyph),
        }
    }
    escaped
}

/// Each line that is not blank, trimmed, with its number counted from 1.
pub fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// Breaks `text` into lines of at most `width` characters, at spaces where it can and at each `\n`.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let mut line: Vec<char> = Vec::new();
        for word in paragraph.split_whitespace() {
            for piece in word.chars().collect::<Vec<_>>().chunks(width.max(1)) {
                if !line.is_empty() && line.len() + 1 + piece.len() > width {
                    lines.push(line.drain(..).collect());
                }
                line.extend((!line.is_empty()).then_some(' '));
                line.extend(piece);
            }
        }
        lines.push(line.into_iter().collect());
    }
    lines
}

/// `text`, cut to `room` characters with a `»` if it is longer.
pub fn shortened(text: &str, room: usize) -> String {
    if text.chars().count() <= room { text.into() } else { format!("{text:.0$}»", room.saturating_sub(1)) }
}

/// Like [`shortened`], but it keeps the end, which matters most in a path and in what is being typed.
pub fn shortened_at_start(text: &str, room: usize) -> String {
    match text.chars().count().saturating_sub(room) {
        0 => text.into(),
        surplus => format!("«{}", String::from_iter(text.chars().skip(surplus + 1))),
    }
}

/// The text with `?` for each control character, so that a name from a user cannot become an escape sequence.
pub fn mask_controls(text: &str) -> String {
    text.replace(char::is_control, "?")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_reads_the_same() {
        let saved: [&[u8]; 6] = [
            b"a\n\xC3\xA9\n",
            b"\xEF\xBB\xBFa\r\n\xC3\xA9\r\n\x1A",
            b"a\r\x82\r\x1Ajunk",
            b"\xFF\xFEa\0\r\0\n\0\xE9\0\r\0\n\0",
            b"\xFF\xFEa\0\n\0\xE9\0\n\0\x1A",
            b"\xFE\xFF\0a\0\n\0\xE9\0\n",
        ];
        for bytes in saved {
            assert_eq!(decode(bytes), "a\né\n");
            let file = TextFile::parse(bytes);
            assert_eq!([&file.encode(&file.text), file.trailer].concat(), bytes);
        }
    }

    #[test]
    fn markup_and_control_characters_are_escaped() {
        assert_eq!(escape_html("<a b=\"&\">\x1b\u{FFFF}é\n"), "&lt;a b=&quot;&amp;&quot;&gt;??é\n");
    }

    #[test]
    fn wrapping_breaks_at_spaces_and_splits_long_words() {
        assert_eq!(wrap("one two three\n\nabcdefghi", 7), ["one two", "three", "", "abcdefg", "hi"]);
    }
}
