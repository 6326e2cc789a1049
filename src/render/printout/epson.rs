//! Lays out what an Epson FX or an IBM Graphics Printer would print: lines of characters, each in a style.

use crate::cp437;

/// The bits of [`Character::style`].
pub mod style {
    pub const EMPHASISED: u16 = 0x001;
    pub const DOUBLE_STRIKE: u16 = 0x002;
    pub const ITALIC: u16 = 0x004;
    pub const UNDERLINED: u16 = 0x008;
    pub const CONDENSED: u16 = 0x010;
    pub const ELITE: u16 = 0x020;
    pub const WIDE: u16 = 0x040;
    /// Until the end of the line.
    pub const WIDE_LINE: u16 = 0x080;
    pub const SUPERSCRIPT: u16 = 0x100;
    pub const SUBSCRIPT: u16 = 0x200;
}
use style::*;

const ESCAPE: u8 = 0x1B;
/// Lengths down the page are in 216ths of an inch.
const SIXTH_INCH: u32 = 36;
/// A wide carriage takes this many condensed characters, and then starts a new line.
const MAX_COLUMNS: usize = 272;
/// The bits of ESC !, from the lowest up. Proportional spacing is not followed.
const MASTER_SELECT: [u16; 8] = [ELITE, 0, CONDENSED, EMPHASISED, DOUBLE_STRIKE, WIDE, ITALIC, UNDERLINED];

#[derive(Clone, Copy, PartialEq)]
pub struct Character {
    pub glyph: char,
    pub style: u16,
}

const BLANK: Character = Character { glyph: ' ', style: 0 };

#[derive(Default)]
pub struct Line {
    pub characters: Vec<Character>,
    /// How far the paper moves after it, in 216ths of an inch.
    pub feed: u32,
}

#[derive(Default)]
pub struct Paper {
    /// A form feed ends a page.
    pub pages: Vec<Vec<Line>>,
    /// Whether bit images were skipped.
    pub has_graphics: bool,
}

struct Printer<'a> {
    input: &'a [u8],
    paper: Paper,
    page: Vec<Line>,
    line: Vec<Character>,
    column: usize,
    margin: usize,
    style: u16,
    spacing: u32,
    /// `None` for a stop at every eighth column.
    tabs: Option<&'a [u8]>,
}

pub fn print(input: &[u8]) -> Paper {
    let (paper, page, line) = Default::default();
    let mut printer =
        Printer { input, paper, page, line, column: 0, margin: 0, style: 0, spacing: SIXTH_INCH, tabs: None };
    while !printer.input.is_empty() {
        printer.obey_next();
    }
    printer.end_page();
    printer.paper
}

impl<'a> Printer<'a> {
    fn take(&mut self, count: usize) -> &'a [u8] {
        let (taken, rest) = self.input.split_at(count.min(self.input.len()));
        self.input = rest;
        taken
    }

    fn byte(&mut self) -> u8 {
        self.take(1).first().copied().unwrap_or(0)
    }

    fn word(&mut self) -> usize {
        u16::from_le_bytes([self.byte(), self.byte()]).into()
    }

    /// A list that a zero ends.
    fn list(&mut self) -> &'a [u8] {
        let list = self.take(self.input.iter().take_while(|&&byte| byte != 0).count());
        self.byte();
        list
    }

    fn set(&mut self, bits: u16, is_on: bool) {
        self.style = self.style & !bits | if is_on { bits } else { 0 };
    }

    /// Both 1 and "1" mean on.
    fn switch(&mut self, bits: u16) {
        let is_on = self.byte() & 1 != 0;
        self.set(bits, is_on);
    }

    fn obey_next(&mut self) {
        match self.byte() {
            ESCAPE => self.obey_escape(),
            0x08 => self.column = self.column.saturating_sub(1),
            b'\t' => self.tab(),
            b'\n' | 0x0B => self.new_line(),
            0x0C => self.end_page(),
            b'\r' => self.column = self.margin,
            0x0E => self.set(WIDE_LINE, true),
            0x0F => self.set(CONDENSED, true),
            0x12 => self.set(CONDENSED, false),
            0x14 => self.set(WIDE_LINE, false),
            ..b' ' | 0x7F => {}
            byte => self.strike(cp437::to_char(byte)),
        }
    }

    fn obey_escape(&mut self) {
        match self.byte() {
            b'@' => (self.style, self.spacing, self.margin, self.tabs) = (0, SIXTH_INCH, 0, None),
            0x0E => self.set(WIDE_LINE, true),
            0x0F => self.set(CONDENSED, true),
            code @ (b'E' | b'F') => self.set(EMPHASISED, code == b'E'),
            code @ (b'G' | b'H') => self.set(DOUBLE_STRIKE, code == b'G'),
            code @ (b'4' | b'5') => self.set(ITALIC, code == b'4'),
            code @ (b'M' | b'P') => self.set(ELITE, code == b'M'),
            b'-' => self.switch(UNDERLINED),
            b'W' => self.switch(WIDE),
            b'S' => {
                self.switch(SUBSCRIPT);
                self.set(SUPERSCRIPT, self.style & SUBSCRIPT == 0);
            }
            b'T' => self.set(SUPERSCRIPT | SUBSCRIPT, false),
            b'!' => {
                let mode = self.byte();
                for (bit, style) in MASTER_SELECT.into_iter().enumerate() {
                    self.set(style, mode >> bit & 1 != 0);
                }
            }
            b'0' => self.spacing = 27,
            b'1' => self.spacing = 21,
            b'2' => self.spacing = SIXTH_INCH,
            b'3' => self.spacing = self.byte().into(),
            b'A' => self.spacing = 3 * u32::from(self.byte()),
            b'J' => {
                let distance = self.byte();
                self.feed(distance.into());
            }
            b'l' => {
                self.margin = self.byte().into();
                self.column = self.column.max(self.margin);
            }
            b'D' => self.tabs = Some(self.list()),
            // In 60ths of an inch.
            b'$' => self.column = (self.margin + self.word() / 6).min(MAX_COLUMNS),
            code => self.skip_parameters(code),
        }
    }

    /// Passes over a command that does not show on the page.
    fn skip_parameters(&mut self, code: u8) {
        let length = match code {
            b'K' | b'L' | b'Y' | b'Z' | b'*' | b'^' => {
                self.paper.has_graphics = true;
                let mode = if matches!(code, b'*' | b'^') { self.byte() } else { 0 };
                // The modes from 32 up are those of 24 pins.
                let bytes_per_column = if code == b'^' { 2 } else { 1 + 2 * usize::from(mode >= 32) };
                bytes_per_column * self.word()
            }
            // Each of a range of characters has an attribute and 11 columns.
            b'&' => match *self.take(3) {
                [_, first, last] => 12 * (usize::from(last.saturating_sub(first)) + 1),
                _ => 0,
            },
            b'(' | b'[' => {
                self.byte();
                self.word()
            }
            b'B' | b'b' => {
                self.take((code == b'b').into());
                self.list();
                0
            }
            // A zero says that the page's length follows in inches.
            b'C' => (self.byte() == 0).into(),
            b':' => 3,
            b'\\' | b'?' | b'e' | b'f' | b'X' => 2,
            _ => b"\x19 %+/INQRU_aijkmpqrstwx".contains(&code).into(),
        };
        self.take(length);
    }

    fn tab(&mut self) {
        let column = self.column.saturating_sub(self.margin);
        let next = match self.tabs {
            Some(tabs) => tabs.iter().take(32).map(|&stop| usize::from(stop)).find(|&stop| stop > column),
            None => Some((column / 8 + 1) * 8),
        };
        self.column = next.map_or(self.column, |stop| self.margin + stop).min(MAX_COLUMNS);
    }

    /// Word processors print a character twice to make it bold, and over a `_` to underline it.
    fn strike(&mut self, glyph: char) {
        if self.column >= MAX_COLUMNS {
            self.new_line();
        }
        if self.line.len() <= self.column {
            self.line.resize(self.column + 1, BLANK);
        }
        let (old, style) = (self.line[self.column], self.style);
        self.line[self.column] = match (old.glyph, glyph) {
            (' ', _) => Character { glyph, style: style | old.style & UNDERLINED },
            (_, ' ') => old,
            _ if old.glyph == glyph => Character { glyph, style: old.style | style | DOUBLE_STRIKE },
            ('_', _) => Character { glyph, style: style | UNDERLINED },
            (_, '_') => Character { style: old.style | UNDERLINED, ..old },
            _ => old,
        };
        self.column += 1;
    }

    fn feed(&mut self, distance: u32) {
        match self.page.last_mut() {
            Some(last) if self.line.is_empty() && last.characters.is_empty() => {
                last.feed = last.feed.saturating_add(distance)
            }
            _ => self.page.push(Line { characters: std::mem::take(&mut self.line), feed: distance }),
        }
    }

    fn new_line(&mut self) {
        self.feed(self.spacing);
        self.column = self.margin;
        self.set(WIDE_LINE, false);
    }

    /// Blank pages are left out.
    fn end_page(&mut self) {
        self.new_line();
        let mut page = std::mem::take(&mut self.page);
        let is_blank = |line: &mut Line| line.characters.iter().all(|character| character.glyph == ' ');
        while page.pop_if(is_blank).is_some() {}
        if !page.is_empty() {
            self.paper.pages.push(page);
        }
    }
}
