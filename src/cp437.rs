//! Code page 437, the character set of the PC's ROM.

#[rustfmt::skip]
const CONTROL_GLYPHS: [char; 32] = [
    ' ', '☺', '☻', '♥', '♦', '♣', '♠', '•', '◘', '○', '◙', '♂', '♀', '♪', '♫', '☼',
    '►', '◄', '↕', '‼', '¶', '§', '▬', '↨', '↑', '↓', '→', '←', '∟', '↔', '▲', '▼',
];

#[rustfmt::skip]
const UPPER_HALF: [char; 128] = [
    'Ç', 'ü', 'é', 'â', 'ä', 'à', 'å', 'ç', 'ê', 'ë', 'è', 'ï', 'î', 'ì', 'Ä', 'Å',
    'É', 'æ', 'Æ', 'ô', 'ö', 'ò', 'û', 'ù', 'ÿ', 'Ö', 'Ü', '¢', '£', '¥', '₧', 'ƒ',
    'á', 'í', 'ó', 'ú', 'ñ', 'Ñ', 'ª', 'º', '¿', '⌐', '¬', '½', '¼', '¡', '«', '»',
    '░', '▒', '▓', '│', '┤', '╡', '╢', '╖', '╕', '╣', '║', '╗', '╝', '╜', '╛', '┐',
    '└', '┴', '┬', '├', '─', '┼', '╞', '╟', '╚', '╔', '╩', '╦', '╠', '═', '╬', '╧',
    '╨', '╤', '╥', '╙', '╘', '╒', '╓', '╫', '╪', '┘', '┌', '█', '▄', '▌', '▐', '▀',
    'α', 'ß', 'Γ', 'π', 'Σ', 'σ', 'µ', 'τ', 'Φ', 'Θ', 'Ω', 'δ', '∞', 'φ', 'ε', '∩',
    '≡', '±', '≥', '≤', '⌠', '⌡', '÷', '≈', '°', '∙', '·', '√', 'ⁿ', '²', '■', '\u{A0}',
];

/// The glyph that the screen shows for `byte`. It is never a control character.
pub fn to_char(byte: u8) -> char {
    match byte {
        0x00..=0x1F => CONTROL_GLYPHS[usize::from(byte)],
        0x7F => '⌂',
        0x20..=0x7E => char::from(byte),
        _ => UPPER_HALF[usize::from(byte - 0x80)],
    }
}

/// The byte whose glyph is `glyph`, the pictures at 01-1F and 7F included.
pub fn from_char(glyph: char) -> Option<u8> {
    match glyph {
        ' '..='~' => Some(glyph as u8),
        'β' => Some(0xE1),
        'μ' => Some(0xE6),
        _ => (0x80..=0xFF).chain(0x01..=0x1F).chain([0x7F]).find(|&byte| to_char(byte) == glyph),
    }
}

/// Like [`from_char`], but only for bytes that no console or terminal takes as a command.
pub(crate) fn printable(glyph: char) -> Option<u8> {
    from_char(glyph).filter(|byte| !byte.is_ascii_control())
}

/// `text` as bytes that are safe to send to a console: anything unprintable becomes `?`.
pub fn encode(text: &str) -> Vec<u8> {
    text.chars().map(|glyph| printable(glyph).unwrap_or(b'?')).collect()
}

/// `bytes` as the screen would show them.
pub fn decode(bytes: &[u8]) -> String {
    bytes.iter().copied().map(to_char).collect()
}

/// The character that `byte` means in a stream of text, where 00-1F and 7F are controls.
pub(crate) fn stream_char(byte: u8) -> char {
    if byte.is_ascii() { char::from(byte) } else { to_char(byte) }
}

/// The reverse of [`stream_char`].
pub(crate) fn stream_byte(glyph: char) -> Option<u8> {
    if glyph.is_ascii() { Some(glyph as u8) } else { printable(glyph) }
}

/// `bytes` as a stream of text, with its control characters kept.
pub(crate) fn decode_stream(bytes: &[u8]) -> String {
    bytes.iter().copied().map(stream_char).collect()
}

/// The reverse of [`decode_stream`]. A character that CP437 lacks becomes `?`.
pub(crate) fn encode_stream(text: &str) -> Vec<u8> {
    text.chars().map(|glyph| stream_byte(glyph).unwrap_or(b'?')).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_glyph_but_nul_maps_back_to_its_byte() {
        for byte in 1..=255 {
            assert_eq!(from_char(to_char(byte)), Some(byte));
        }
    }

    #[test]
    fn the_picture_of_escape_is_not_encoded_as_escape() {
        assert_eq!(encode("ä←\x1b[2J€"), b"\x84??[2J?");
    }
}
