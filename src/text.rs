//! Text files as people really save them.

use crate::cp437;

pub const END_OF_FILE: u8 = 0x1A;
pub const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";

/// Reads UTF-8, UTF-16 with its byte order mark, or else CP437. Every line end becomes `\n`, and
/// 1A ends the text.
pub fn decode(bytes: &[u8]) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>())
    };
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => {
            let bytes = before_end_of_file(bytes.strip_prefix(UTF8_MARK).unwrap_or(bytes));
            str::from_utf8(bytes)
                .map_or_else(|_| bytes.iter().copied().map(cp437::stream_char).collect(), String::from)
        }
    };
    let text = text.split(char::from(END_OF_FILE)).next().unwrap_or_default();
    let mut unified = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((line, after)) = rest.split_once('\r') {
        unified.extend([line, "\n"]);
        rest = after.strip_prefix("\r\n").or(after.strip_prefix('\n')).unwrap_or(after);
    }
    unified + rest
}

pub fn before_end_of_file(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == END_OF_FILE).next().unwrap_or_default()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_reads_the_same() {
        let saved: [&[u8]; 5] = [
            b"a\n\xC3\xA9\n",
            b"\xEF\xBB\xBFa\r\n\xC3\xA9\r\n\x1A",
            b"a\r\x82\r\x1Ajunk",
            b"\xFF\xFEa\0\r\0\n\0\xE9\0\r\0\n\0",
            b"\xFE\xFF\0a\0\n\0\xE9\0\n",
        ];
        saved.into_iter().for_each(|bytes| assert_eq!(decode(bytes), "a\né\n"));
    }

    #[test]
    fn wrapping_breaks_at_spaces_and_splits_long_words() {
        assert_eq!(wrap("one two three\n\nabcdefghi", 7), ["one two", "three", "", "abcdefg", "hi"]);
    }
}
