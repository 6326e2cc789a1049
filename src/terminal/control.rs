//! Control strings, in the notation of TERMSET and the .PSF files: `<27>=<row+32><column+32><delay 5>`.

use super::psf::number;
use crate::bios::Position;

const LONGEST_TEXT: usize = 200;
const LONGEST_DELAY_MILLIS: u32 = 500;
/// A start bit, eight data bits and a stop bit.
pub const BITS_PER_BYTE: u32 = 10;
/// NUL, which terminals ignore. A delay is sent as enough of these to fill its time.
const FILL: u8 = 0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ControlString(Vec<Token>);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Token {
    Byte(u8),
    Delay { millis: u32 },
    Row(Coding),
    Column(Coding),
}

/// How a row or column, counted from 0, is sent.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Coding {
    offset: u8,
    /// A threshold, and the offset that values above it get instead.
    above: Option<(u8, u8)>,
    /// The value is sent as decimal digits instead of one byte.
    is_decimal: bool,
}

impl Coding {
    /// `text` is what follows `row` or `column`, without spaces: `+80above47+128`.
    fn parse(text: &str) -> Result<Self, String> {
        let offset = |text: &str| match text.strip_prefix('+') {
            Some(digits) => number(digits, 0, u8::MAX),
            None if text.is_empty() => Ok(0),
            None => Err("expected a form such as <row+32> or <column+1 decimal>".to_owned()),
        };
        let (text, is_decimal) = text.strip_suffix("decimal").map_or((text, false), |rest| (rest, true));
        let Some((normal, exception)) = text.split_once("above") else {
            return Ok(Self { offset: offset(text)?, above: None, is_decimal });
        };
        let (limit, other) = exception.split_at(exception.find('+').unwrap_or(exception.len()));
        Ok(Self {
            offset: offset(normal)?,
            above: Some((number(limit, 0, u8::MAX)?, offset(other)?)),
            is_decimal,
        })
    }

    fn send(self, value: u8, out: &mut Vec<u8>) {
        let offset = self.above.filter(|&(limit, _)| value > limit).map_or(self.offset, |(_, other)| other);
        if self.is_decimal {
            out.extend((u16::from(value) + u16::from(offset)).to_string().bytes());
        } else {
            out.push(value.wrapping_add(offset));
        }
    }
}

impl Token {
    /// Parses the text between `<` and `>`.
    fn parse(text: &str) -> Result<Self, String> {
        let text = text.to_lowercase();
        if let Some(coding) = text.strip_prefix("row") {
            Coding::parse(coding).map(Self::Row)
        } else if let Some(coding) = text.strip_prefix("column") {
            Coding::parse(coding).map(Self::Column)
        } else if let Some(millis) = text.strip_prefix("delay") {
            number(millis, 0, LONGEST_DELAY_MILLIS).map(|millis| Self::Delay { millis })
        } else {
            number(&text, 0, u8::MAX).map(Self::Byte)
        }
    }
}

impl ControlString {
    /// Spaces are ignored. A space character is written `<32>`, and `<` is written `<60>`.
    fn parse_any(text: &str) -> Result<Self, String> {
        if text.len() > LONGEST_TEXT {
            return Err(format!("longer than {LONGEST_TEXT} characters"));
        }
        let text: String = text.split_whitespace().collect();
        let (mut tokens, mut rest) = (Vec::new(), text.as_str());
        while let Some(first) = rest.chars().next() {
            if first == '<' {
                let (inside, after) =
                    rest[1..].split_once('>').ok_or("a < has no >; the character is <60>")?;
                tokens.push(Token::parse(inside).map_err(|cause| format!("in <{inside:.30}>, {cause}"))?);
                rest = after;
            } else if first.is_ascii_graphic() {
                tokens.push(Token::Byte(first as u8));
                rest = &rest[1..];
            } else {
                return Err("write a character that is not plain ASCII by its code, as in <27>".into());
            }
        }
        Ok(Self(tokens))
    }

    fn coordinates(&self) -> [bool; 2] {
        let has_row = self.0.iter().any(|token| matches!(token, Token::Row(_)));
        [has_row, self.0.iter().any(|token| matches!(token, Token::Column(_)))]
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let control = Self::parse_any(text)?;
        if control.coordinates().contains(&true) {
            return Err("only the cursor address has a row and a column".into());
        }
        Ok(control)
    }

    pub fn parse_address(text: &str) -> Result<Self, String> {
        let control = Self::parse_any(text)?;
        if !control.is_empty() && control.coordinates().contains(&false) {
            return Err("it needs a <row> and a <column>, as in <27>=<row+32><column+32>".into());
        }
        Ok(control)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Appends the bytes for the position `at`, with each delay padded for `baud`.
    pub fn send(&self, at: Position, baud: u32, out: &mut Vec<u8>) {
        for token in &self.0 {
            match *token {
                Token::Byte(byte) => out.push(byte),
                Token::Delay { millis } => {
                    out.extend((0..(millis * baud).div_ceil(1_000 * BITS_PER_BYTE)).map(|_| FILL));
                }
                Token::Row(coding) => coding.send(at.row, out),
                Token::Column(coding) => coding.send(at.column, out),
            }
        }
    }

    /// The bytes without any padding.
    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.send(Position::default(), 0, &mut bytes);
        bytes
    }
}
