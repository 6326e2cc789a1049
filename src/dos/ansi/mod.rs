//! ANSI.SYS: the console driver for the PC's own screen, as MS-DOS 4.0 has it.
//!
//! It differs from the original in three deliberate ways. An unknown sequence is dropped whole, where the
//! original prints its tail. The cursor stops on the last row, where the original lets it go one further.
//! Keys cannot be reassigned, because a displayed file could then plant commands at the prompt.

mod parser;

pub use parser::{Parser, Token};

use crate::bios::{Position, TextScreen, Window};
use crate::hardware::video::Cell;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// Converts between ANSI's order of colour bits (red, green, blue) and the adapter's (blue, green, red).
pub const SWAP_RED_AND_BLUE: [u8; 8] = [0, 4, 2, 6, 1, 5, 3, 7];
/// Among the video modes that `h` and `l` set, this number means wrapping instead.
const WRAP_MODE: u8 = 7;
/// The parameters of the device status report, `ESC[n`.
const STATUS_REQUEST: u8 = 5;
const CURSOR_REQUEST: u8 = 6;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Dialect {
    #[default]
    Dos,
    /// What bulletin boards expect of a caller's terminal.
    Terminal,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct AnsiSys {
    parser: Parser,
    attribute: u8,
    saved: Position,
    wraps: bool,
    pub dialect: Dialect,
    /// Replies to status requests. They are read from the console before any key.
    pub replies: VecDeque<u8>,
}

impl Default for AnsiSys {
    fn default() -> Self {
        Self {
            parser: Parser::default(),
            attribute: Cell::BLANK.attribute,
            saved: Position::default(),
            wraps: true,
            dialect: Dialect::Dos,
            replies: VecDeque::new(),
        }
    }
}

impl AnsiSys {
    pub fn write(&mut self, screen: &mut impl TextScreen, byte: u8) {
        let is_dos = self.dialect == Dialect::Dos;
        match self.parser.feed(byte) {
            Some(Token::Byte(byte)) => {
                if is_dos {
                    // A control code cancels an unfinished sequence.
                    self.parser = Parser::default();
                }
                self.print(screen, byte);
            }
            Some(Token::Control { marker, parameters, command }) if !is_dos => {
                let parameters: Vec<u8> = parameters.iter().map(|&number| number.min(255) as u8).collect();
                self.dispatch_as_terminal(screen, marker, &parameters, command);
            }
            Some(Token::Control { marker: None | Some(b'=' | b'?'), parameters, command }) => {
                // Each parameter is kept in a byte, which overflows.
                let parameters: Vec<u8> = parameters.iter().map(|&number| number as u8).collect();
                self.dispatch(screen, &parameters, command);
            }
            _ => {}
        }
    }

    /// If the BIOS's teletype can write `byte` as this driver would, colours its cell and returns the colour.
    pub fn prepare_teletype(&self, screen: &mut impl TextScreen, byte: u8) -> Option<u8> {
        let cursor = screen.cursor();
        let must_not_wrap = !self.wraps && cursor.column >= screen.last_column();
        if !self.parser.is_text(byte) || byte == b'\t' || must_not_wrap {
            return None;
        }
        if !matches!(byte, 0x07 | 0x08 | b'\r' | b'\n') && !screen.is_graphics() {
            let cell = screen.cell(cursor);
            screen.put(cursor, Cell { attribute: self.attribute, ..cell });
        }
        Some(self.attribute)
    }

    /// Drops a sequence that was left unfinished, and any reply that was not read, so that neither can
    /// disturb what comes next.
    pub fn end_sequence(&mut self) {
        self.parser = Parser::default();
        self.replies.clear();
    }

    fn print(&mut self, screen: &mut impl TextScreen, byte: u8) {
        let cursor = screen.cursor();
        match byte {
            b'\t' => {
                for _ in cursor.column % 8..8 {
                    self.print(screen, b' ');
                }
            }
            0x07 | 0x08 | b'\r' => screen.teletype(byte, None),
            b'\n' => self.feed_line(screen, cursor),
            _ if cursor.column < screen.last_column() => screen.teletype(byte, Some(self.attribute)),
            _ => {
                screen.put(cursor, Cell { character: byte, attribute: self.attribute });
                if self.wraps {
                    self.feed_line(screen, Position { column: 0, ..cursor });
                }
            }
        }
    }

    /// In colour the driver scrolls, giving the new row its attribute. In monochrome the BIOS scrolls.
    fn feed_line(&self, screen: &mut impl TextScreen, from: Position) {
        if from.row >= screen.last_row() && !screen.video().adapter().is_monochrome() {
            screen.scroll(Window::SCREEN, 1, screen.blank_attribute(self.attribute));
            screen.move_cursor(Position { row: screen.last_row(), ..from });
        } else {
            screen.move_cursor(from);
            screen.teletype(b'\n', None);
        }
    }

    /// `parameters` is never empty.
    fn dispatch(&mut self, screen: &mut impl TextScreen, parameters: &[u8], command: u8) {
        let number = |index: usize| parameters.get(index).map_or(1, |&number| number.max(1));
        let cursor = screen.cursor();
        let Position { row, column } = cursor;
        match command {
            b'A' => move_to(screen, row.saturating_sub(number(0)), column),
            b'B' => move_to(screen, row.saturating_add(number(0)), column),
            b'C' => move_to(screen, row, column.saturating_add(number(0))),
            b'D' => move_to(screen, row, column.saturating_sub(number(0))),
            // A row beyond the screen cancels the command. A column beyond it is clamped.
            b'H' | b'f' if number(0) - 1 <= screen.last_row() => {
                move_to(screen, number(0) - 1, number(1) - 1)
            }
            b's' => self.saved = cursor,
            b'u' => move_to(screen, self.saved.row, self.saved.column),
            // J, K and n ignore their parameter.
            b'J' => {
                screen.scroll(Window::SCREEN, 0, screen.blank_attribute(self.attribute));
                move_to(screen, 0, 0);
            }
            b'K' => self.erase_in_row(screen, column, screen.last_column()),
            b'n' => {
                let report = format!("\x1b[{:02};{:02}R\r", u16::from(row) + 1, u16::from(column) + 1);
                self.replies = report.into_bytes().into();
            }
            b'm' => self.set_colours(parameters, true),
            b'h' | b'l' => match parameters[0] {
                WRAP_MODE => self.wraps = command == b'h',
                mode @ (0..=6 | 13..=19) => screen.set_mode(mode),
                _ => {}
            },
            _ => {}
        }
    }

    fn dispatch_as_terminal(
        &mut self,
        screen: &mut impl TextScreen,
        marker: Option<u8>,
        parameters: &[u8],
        command: u8,
    ) {
        let Position { row, column } = screen.cursor();
        match (marker, command, parameters[0]) {
            (None, b'H' | b'f', wanted_row) => {
                let wanted_column = parameters.get(1).copied().unwrap_or_default();
                move_to(screen, wanted_row.saturating_sub(1), wanted_column.saturating_sub(1));
            }
            (None, b'J', 0) => {
                self.erase_in_row(screen, column, screen.last_column());
                let below = Window::rows(row.saturating_add(1), u8::MAX);
                screen.scroll(below, 0, screen.blank_attribute(self.attribute));
            }
            (None, b'J', 1) => {
                self.erase_in_row(screen, 0, column);
                if let Some(above) = row.checked_sub(1) {
                    screen.scroll(Window::rows(0, above), 0, screen.blank_attribute(self.attribute));
                }
            }
            (None, b'K', 1) => self.erase_in_row(screen, 0, column),
            (None, b'K', 2) => self.erase_in_row(screen, 0, screen.last_column()),
            (None, b'n', STATUS_REQUEST) => self.replies.extend(b"\x1b[0n"),
            (None, b'n', CURSOR_REQUEST) => {
                self.replies
                    .extend(format!("\x1b[{};{}R", u16::from(row) + 1, u16::from(column) + 1).bytes());
            }
            (None, b'm', _) => {
                let can_underline = screen.video().adapter().is_monochrome();
                self.set_colours(parameters, can_underline);
            }
            (None, b'A'..=b'D' | b's' | b'u', _)
            | (None, b'J', 2)
            | (None, b'K', 0)
            | (Some(b'=' | b'?'), b'h' | b'l', WRAP_MODE)
            | (Some(b'='), b'h', 2 | 3) => self.dispatch(screen, parameters, command),
            _ => {}
        }
    }

    /// Both columns are included.
    fn erase_in_row(&self, screen: &mut impl TextScreen, first: u8, last: u8) {
        let start = Position { row: screen.cursor().row, column: first };
        let count = (u16::from(last) + 1).saturating_sub(first.into());
        screen.write_cells(start, b' ', Some(self.attribute), count);
    }

    /// The attribute that underlines on a monochrome adapter is blue on any other.
    fn set_colours(&mut self, parameters: &[u8], can_underline: bool) {
        let mut parameters = parameters.iter().copied();
        while let Some(parameter) = parameters.next() {
            let colour = SWAP_RED_AND_BLUE[usize::from(parameter % 10 % 8)];
            let (kept, set) = match parameter {
                0 => (0, Cell::BLANK.attribute),
                1 => (0xFF, 0x08),
                4 if can_underline => (0xF8, 0x01),
                5 => (0xFF, 0x80),
                7 => (0xF8, 0x70),
                8 => (0x88, 0x00),
                30..=37 => (0xF8, colour),
                40..=47 => (0x8F, colour << 4),
                // Later terminals' 256-colour and RGB forms: their arguments are not attributes.
                38 | 48 => {
                    let arguments = if parameters.next() == Some(2) { 3 } else { 1 };
                    parameters.nth(arguments - 1);
                    continue;
                }
                _ => continue,
            };
            self.attribute = self.attribute & kept | set;
        }
    }
}

fn move_to(screen: &mut impl TextScreen, row: u8, column: u8) {
    screen
        .move_cursor(Position { row: row.min(screen.last_row()), column: column.min(screen.last_column()) });
}
