//! Parses a command's arguments.

use super::pattern::Pattern;
use super::words::{self, Word, parse_time};
use crate::hardware::clock::Time;
use std::num::NonZeroUsize;

/// A compiled regex takes many times the memory of its source.
const MAX_PATTERN_BYTES: usize = 64 << 10;

/// The words after the verb.
pub struct Arguments(pub std::vec::IntoIter<Word>);

pub fn hex<T: TryFrom<u32>>(text: &str, what: &str) -> Result<T, String> {
    let digits = text.strip_prefix("0x").or(text.strip_suffix(['h', 'H'])).unwrap_or(text);
    let number = u32::from_str_radix(digits, 16).ok().and_then(|number| number.try_into().ok());
    number.ok_or_else(|| format!("expected {what} in hexadecimal, not {text:?}"))
}

impl Arguments {
    /// Splits a line into its lower-case verb and its arguments. `None` if the line has no words.
    pub fn of_line(text: &str) -> Result<Option<(String, Self)>, String> {
        let mut arguments = Self(words::split(text)?.into_iter());
        Ok(arguments.optional().map(|verb| (verb.to_lowercase(), arguments)))
    }

    pub fn peek(&self) -> Option<&Word> {
        self.0.as_slice().first()
    }

    /// Takes the next word if it is this one, in any letter case.
    pub fn take(&mut self, keyword: &str) -> bool {
        let is_next = matches!(self.peek(), Some(Word::Bare(word)) if word.eq_ignore_ascii_case(keyword));
        if is_next {
            self.0.next();
        }
        is_next
    }

    pub fn is_number_next(&self) -> bool {
        matches!(self.peek(), Some(Word::Bare(word)) if word.starts_with(|glyph: char| glyph.is_ascii_digit()))
    }

    /// A number that counts from 1.
    pub fn count(&mut self, what: &str) -> Result<usize, String> {
        self.decimal::<NonZeroUsize>(what).map(usize::from)
    }

    /// Fails if a word is left.
    pub fn finish(&mut self) -> Result<(), String> {
        self.optional().map_or(Ok(()), |word| Err(format!("{word:?} is one word too many")))
    }

    pub fn optional(&mut self) -> Option<String> {
        self.0.next().map(Word::into_text)
    }

    pub fn text(&mut self, what: &str) -> Result<String, String> {
        self.optional().ok_or_else(|| format!("expected {what}"))
    }

    pub fn rest(&mut self) -> Vec<String> {
        self.0.by_ref().map(Word::into_text).collect()
    }

    pub fn decimal<T: std::str::FromStr>(&mut self, what: &str) -> Result<T, String> {
        let text = self.text(what)?;
        text.parse().map_err(|_| format!("expected {what}, not {text:?}"))
    }

    pub fn hex<T: TryFrom<u32>>(&mut self, what: &str) -> Result<T, String> {
        hex(&self.text(what)?, what)
    }

    pub fn bytes(&mut self) -> Result<Vec<u8>, String> {
        let first = self.hex("a byte")?;
        [Ok(first)].into_iter().chain(self.rest().iter().map(|text| hex(text, "a byte"))).collect()
    }

    /// Whether the next word is SEGMENT:OFFSET in plain numbers, or a segment that lacks its offset.
    pub fn is_real_address_next(&self) -> bool {
        let Some(Word::Bare(word) | Word::Quoted(word)) = self.peek() else { return false };
        let is_number = |text| hex::<u16>(text, "").is_ok();
        match word.split_once(':') {
            Some((segment, offset)) => is_number(segment) && is_number(offset),
            None => word.len() == 4 && is_number(word) && word.contains(char::is_numeric),
        }
    }

    pub fn address(&mut self) -> Result<(u16, u16), String> {
        let text = self.text("an address such as B800:0000")?;
        let (segment, offset) =
            text.split_once(':').ok_or_else(|| format!("expected SEGMENT:OFFSET, not {text:?}"))?;
        Ok((hex(segment, "a segment")?, hex(offset, "an offset")?))
    }

    /// A duration. A space may separate the number from its unit.
    pub fn time(&mut self, default: Option<Time>) -> Result<Time, String> {
        let text = self.rest().join(" ");
        default.filter(|_| text.is_empty()).map_or_else(|| parse_time(&text), Ok)
    }

    /// Whether [`Self::pattern`] would find a word of the right kind.
    pub fn is_pattern_next(&self) -> bool {
        matches!(self.peek(), Some(Word::Quoted(_) | Word::Pattern(_)))
    }

    pub fn pattern(&mut self) -> Result<Pattern, String> {
        match self.0.next() {
            Some(Word::Quoted(text)) => Ok(Pattern::Text(text)),
            Some(Word::Pattern(source)) if source.len() > MAX_PATTERN_BYTES => {
                Err(format!("the pattern is longer than {MAX_PATTERN_BYTES} bytes"))
            }
            Some(Word::Pattern(source)) => {
                let regex = regex_lite::RegexBuilder::new(&source).multi_line(true).build();
                regex.map(Pattern::Regex).map_err(|error| format!("bad pattern: {error}"))
            }
            _ => Err("expected \"text\" in quotes or a /pattern/".into()),
        }
    }
}
