//! The grammar that the data files share: `#` comments, fields closed by `;`, text closed by a lone `.`.

use super::{Record, find};
use crate::Error;
use crate::error::suggestion;
use crate::programs::addchar::terms::{Alignment, MAX_ITEM_COUNT, fold, same, single_spaced};
use std::ops::RangeInclusive;

/// The version of the files that state one.
const FORMAT: &str = "1";

fn line_breaks(text: &str) -> usize {
    text.bytes().filter(|&byte| byte == b'\n').count()
}

/// A piece of a file, with its file name and line number for errors.
#[derive(Clone, Debug)]
pub struct Field<'a> {
    file: &'a str,
    pub line: usize,
    pub text: String,
}

impl<'a> Field<'a> {
    /// `text` begins on `line`; the space around it is dropped.
    pub fn new(file: &'a str, line: usize, text: &str) -> Self {
        let trimmed = text.trim_start();
        let line = line + line_breaks(&text[..text.len() - trimmed.len()]);
        Self { file, line, text: trimmed.trim_end().into() }
    }

    /// Another text at the same place.
    pub fn with_text(&self, text: &str) -> Self {
        Self::new(self.file, self.line, text)
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::at(self.file, self.line, cause)
    }

    pub fn expected(&self, what: &str) -> Error {
        let hint = if self.text.contains('\n') { "; is the separator after it missing?" } else { "" };
        match self.text.lines().next() {
            Some(found) => self.error(format!("expected {what}, not \"{found:.40}\"{hint}")),
            None => self.error(format!("expected {what}")),
        }
    }

    /// The error for a name that is none of `known`.
    pub fn unknown<'k>(&self, what: &str, known: impl IntoIterator<Item = &'k str>) -> Error {
        let known: &mut dyn Iterator<Item = &str> = &mut known.into_iter();
        Error::new(format!("{}{}", self.expected(what), suggestion(&self.text, known)))
    }

    pub fn is(&self, word: &str) -> bool {
        same(&self.text, word)
    }

    /// The pieces between separators, empty ones included.
    pub fn pieces(&self, is_separator: fn(char) -> bool) -> Vec<Self> {
        let mut line = self.line;
        let piece = |text: &str| {
            let field = Self::new(self.file, line, text.strip_suffix(is_separator).unwrap_or(text));
            line += line_breaks(text);
            field
        };
        let mut pieces: Vec<Self> = self.text.split_inclusive(is_separator).map(piece).collect();
        if self.text.is_empty() || self.text.ends_with(is_separator) {
            pieces.push(Self::new(self.file, line, ""));
        }
        pieces
    }

    /// The non-empty pieces between separators. `none` is an empty list.
    pub fn split(&self, is_separator: fn(char) -> bool) -> Vec<Self> {
        let mut pieces = self.pieces(is_separator);
        pieces.retain(|piece| !piece.text.is_empty());
        if self.text.eq_ignore_ascii_case("none") { Vec::new() } else { pieces }
    }

    pub fn list(&self) -> Vec<Self> {
        self.split(|glyph| glyph == ',')
    }

    /// A list whose entries each stand on one line, so that a missing separator is reported at its line.
    pub fn names(&self) -> Result<Vec<Self>, Error> {
        let list = self.list();
        match list.iter().find_map(|entry| Some((entry, entry.text.split_once('\n')?.0.trim()))) {
            Some((entry, start)) => Err(entry.error(format!("expected ',' or ';' after \"{start:.40}\""))),
            None => Ok(list),
        }
    }

    pub fn words(&self) -> Vec<Self> {
        self.split(|glyph| glyph == ',' || glyph.is_whitespace())
    }

    /// The text before and after the first of `marks`.
    pub fn split_once(&self, marks: &[char]) -> Option<(Self, Self)> {
        let (before, after) = self.text.split_once(marks)?;
        let line = self.line + line_breaks(before);
        Some((Self::new(self.file, self.line, before), Self::new(self.file, line, after)))
    }

    /// Splits off the last word.
    pub fn last_word(&self) -> (Self, Self) {
        let (rest, word) = self.text.rsplit_once(char::is_whitespace).unwrap_or((&self.text, ""));
        (self.with_text(rest), self.with_text(word))
    }

    /// `Torch x3` as the name and the count, which is 1 if left out.
    pub fn counted(&self) -> Result<(Self, i32), Error> {
        let (name, word) = self.last_word();
        match word.text.strip_prefix(['x', 'X']) {
            Some(count) if count.starts_with(|glyph: char| glyph.is_ascii_digit()) => {
                Ok((name, word.with_text(count).number("a count", 1..=MAX_ITEM_COUNT)?))
            }
            _ => Ok((self.clone(), 1)),
        }
    }

    pub fn name(&self, what: &str, longest: usize) -> Result<String, Error> {
        let name = single_spaced(&self.text);
        let fits = (1..=longest).contains(&name.chars().count())
            && !self.text.contains([':', ';', '=', '\n'])
            && !name.contains(char::is_control);
        fits.then_some(name)
            .ok_or_else(|| self.expected(&format!("{what} of 1 to {longest} characters, without : ; or =")))
    }

    pub fn number(&self, what: &str, range: RangeInclusive<i32>) -> Result<i32, Error> {
        let number = self.text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| self.expected(&format!("{what} from {} to {}", range.start(), range.end())))
    }

    /// Exactly `N` words.
    pub fn row<const N: usize>(&self, what: &str) -> Result<[Self; N], Error> {
        let wrong =
            |words: Vec<Self>| self.error(format!("expected {what}: {N} in all, not {}", words.len()));
        self.words().try_into().map_err(wrong)
    }

    pub fn numbers<const N: usize>(&self, what: &str, range: RangeInclusive<i32>) -> Result<[i32; N], Error> {
        let mut numbers = [0; N];
        for (number, word) in numbers.iter_mut().zip(self.row::<N>(what)?) {
            *number = word.number(what, range.clone())?;
        }
        Ok(numbers)
    }

    pub fn flag(&self, what: &str) -> Result<bool, Error> {
        match fold(&self.text).as_str() {
            "yes" | "y" | "true" | "1" => Ok(true),
            "no" | "n" | "false" | "0" => Ok(false),
            _ => Err(self.expected(&format!("yes or no for {what}"))),
        }
    }

    pub fn alignment(&self) -> Result<Alignment, Error> {
        Alignment::named(&self.text).ok_or_else(|| self.unknown("an alignment", Alignment::NAMES))
    }

    /// The record that the text names.
    pub fn record<'r, T: Record>(&self, what: &str, records: &[&'r T]) -> Result<&'r T, Error> {
        find(records, &self.text).ok_or_else(|| self.unknown(what, records.iter().map(|one| one.name())))
    }

    /// Looks the text up in `choices`.
    pub fn one_of<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, Error> {
        let found = choices.iter().find(|(word, _)| self.is(word)).map(|&(_, meaning)| meaning);
        found.ok_or_else(|| {
            let words: Vec<&str> = choices.iter().map(|&(word, _)| word).collect();
            self.expected(&format!("one of {}", words.join(" ")))
        })
    }
}

/// Walks through a file.
pub struct Reader<'a> {
    file: &'a str,
    lines: std::str::Lines<'a>,
    /// The number of the line being read, and what is left of it.
    line: usize,
    rest: &'a str,
}

impl<'a> Reader<'a> {
    pub fn new(file: &'a str, text: &'a str) -> Self {
        Self { file, lines: text.lines(), line: 0, rest: "" }
    }

    /// What is left of this line, which stays unread.
    pub fn here(&self) -> Field<'a> {
        Field::new(self.file, self.line, self.rest)
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::at(self.file, self.line.max(1), cause)
    }

    fn next_line(&mut self) -> bool {
        let line = self.lines.next();
        self.line += usize::from(line.is_some());
        self.rest = line.and_then(|line| line.split('#').next()).unwrap_or_default();
        line.is_some()
    }

    pub fn is_at_line_end(&self) -> bool {
        self.rest.trim_start().is_empty()
    }

    /// Moves on to the next thing to read, and gives its first character.
    pub fn peek(&mut self) -> Option<char> {
        while self.is_at_line_end() && self.next_line() {}
        self.rest.trim_start().chars().next()
    }

    /// Moves on to the next record, past any spare `;`. Returns whether there is one.
    pub fn has_record(&mut self) -> bool {
        while self.skip(';') {}
        self.peek().is_some()
    }

    /// Moves past `mark` if that comes next.
    pub fn skip(&mut self, mark: char) -> bool {
        let is_next = self.peek() == Some(mark);
        if is_next {
            self.rest = &self.rest.trim_start()[mark.len_utf8()..];
        }
        is_next
    }

    /// Moves past `format 1;`, with which a file may begin.
    pub fn format(&mut self) -> Result<(), Error> {
        self.peek();
        let here = self.here();
        let (word, version) = here.with_text(here.text.trim_end_matches(';')).last_word();
        if !word.is("format") {
            return Ok(());
        }
        if version.text != FORMAT {
            return Err(version.expected(&format!("format {FORMAT}, which this ADDCHAR reads")));
        }
        self.rest = "";
        Ok(())
    }

    pub fn rest_of_line(&mut self) -> Field<'a> {
        Field::new(self.file, self.line, std::mem::take(&mut self.rest))
    }

    /// The next field of this line.
    pub fn next(&mut self, what: &str) -> Result<Field<'a>, Error> {
        let (text, rest) =
            self.rest.split_once(';').ok_or_else(|| self.error(format!("expected {what} and then ';'")))?;
        self.rest = rest;
        Ok(Field::new(self.file, self.line, text))
    }

    /// The next field of this line, which needs no `;` if it is the last, and is empty after that.
    pub fn last(&mut self) -> Field<'a> {
        let (text, rest) = self.rest.split_once(';').unwrap_or((self.rest, ""));
        self.rest = rest;
        Field::new(self.file, self.line, text)
    }

    /// The last field of this line, if it is there.
    pub fn optional(&mut self) -> Option<Field<'a>> {
        Some(self.last()).filter(|field| !field.text.is_empty())
    }

    /// A field that starts a line and ends on it.
    pub fn first(&mut self, what: &str) -> Result<Field<'a>, Error> {
        self.peek();
        self.next(what)
    }

    /// A field that may run over several lines.
    pub fn long(&mut self, what: &str) -> Result<Field<'a>, Error> {
        self.until(';', what)
    }

    pub fn until(&mut self, mark: char, what: &str) -> Result<Field<'a>, Error> {
        self.peek();
        let (line, mut text) = (self.line, String::new());
        loop {
            if let Some((last, rest)) = self.rest.split_once(mark) {
                self.rest = rest;
                return Ok(Field::new(self.file, line, &(text + last)));
            }
            text.extend([self.rest, "\n"]);
            if !self.next_line() {
                return Err(Error::at(self.file, line, format!("expected {what} and then '{mark}'")));
            }
        }
    }

    /// The free text on the lines below, up to one that holds only `.`.
    pub fn description(&mut self) -> Result<String, Error> {
        if !self.is_at_line_end() {
            return Err(self.rest_of_line().expected("the end of the line"));
        }
        let mut lines = Vec::new();
        while self.next_line() {
            let text = std::mem::take(&mut self.rest).trim();
            // A forgotten dot would otherwise make the whole record part of the next one's text.
            let is_data = text.starts_with(|glyph: char| glyph.is_ascii_digit()) || text.contains('=');
            match text {
                "." => return Ok(lines.join("\n")),
                _ if is_data && text.ends_with(';') => break,
                "" => {}
                _ => lines.push(text),
            }
        }
        Err(self.error("expected a line holding only '.' to close the description above"))
    }
}
