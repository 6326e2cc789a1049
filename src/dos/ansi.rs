//! ANSI.SYS: the console driver for the PC's own screen.

use crate::bios::{Position, Screen, Window};
use crate::hardware::video::{COLUMNS, Cell};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

const ESCAPE: u8 = 0x1B;
const LAST_COLUMN: u8 = COLUMNS as u8 - 1;
/// Later parameters of one sequence are dropped.
const MOST_PARAMETERS: usize = 32;
/// ANSI counts colours in the order red, green, blue; the adapter blue, green, red. It converts both ways.
pub const SWAP_RED_AND_BLUE: [u8; 8] = [0, 4, 2, 6, 1, 5, 3, 7];

/// What [`Parser`] finds in a stream of bytes.
#[derive(Debug, PartialEq)]
pub enum Piece {
    Byte(u8),
    /// `ESC` and one final byte, after any intermediate bytes, of which the last is given.
    Escape {
        intermediate: Option<u8>,
        command: u8,
    },
    /// `ESC [`. `marker` is a private or intermediate byte, such as the `?` of `ESC[?7h`.
    Control {
        marker: Option<u8>,
        parameters: Vec<u16>,
        command: u8,
    },
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
enum State {
    #[default]
    Text,
    Escape,
    Control,
    /// Inside the quotes of a key reassignment, which this byte closes.
    Quoted(u8),
    /// A command string, such as a window title, which a bell or the next escape ends.
    CommandString,
}

/// Splits a stream into text and whole escape sequences, however it is cut up on the way.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Parser {
    state: State,
    marker: Option<u8>,
    parameters: Vec<u16>,
}

impl Parser {
    pub fn feed(&mut self, byte: u8) -> Option<Piece> {
        match (self.state, byte) {
            (_, ESCAPE) => *self = Self { state: State::Escape, ..Self::default() },
            (State::Text, _) => return Some(Piece::Byte(byte)),
            // A sequence that is never closed must not swallow the rest of the file.
            (State::Quoted(_) | State::CommandString, b'\r' | b'\n')
            | (State::Escape | State::Control, 0x80..) => {
                self.state = State::Text;
                return Some(Piece::Byte(byte));
            }
            (State::Quoted(quote), _) if byte == quote => self.state = State::Control,
            (State::CommandString, 0x07) | (_, 0x18) => self.state = State::Text,
            (State::Quoted(_) | State::CommandString, _) | (_, 0x7F) => {}
            (_, ..b' ') => return Some(Piece::Byte(byte)),
            (State::Escape, b'[') if self.marker.is_none() => {
                (self.state, self.parameters) = (State::Control, vec![0])
            }
            (State::Escape, b']' | b'P' | b'X' | b'^' | b'_') if self.marker.is_none() => {
                self.state = State::CommandString
            }
            (State::Escape, b' '..=b'/') => self.marker = Some(byte),
            (State::Escape, command) => {
                self.state = State::Text;
                return Some(Piece::Escape { intermediate: self.marker, command });
            }
            (State::Control, b'0'..=b'9') => {
                if let Some(last) = self.parameters.last_mut() {
                    *last = last.saturating_mul(10).saturating_add(u16::from(byte - b'0'));
                }
            }
            (State::Control, b';') => {
                self.parameters.truncate(MOST_PARAMETERS);
                self.parameters.push(0);
            }
            // After a digit a quote is an intermediate byte; at the start of a parameter it opens a string.
            (State::Control, b'"' | b'\'') if self.parameters.last() == Some(&0) => {
                self.state = State::Quoted(byte)
            }
            (State::Control, ..b'@') => self.marker = Some(byte),
            (State::Control, command) => {
                self.state = State::Text;
                let parameters = std::mem::take(&mut self.parameters);
                return Some(Piece::Control { marker: self.marker, parameters, command });
            }
        }
        None
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct AnsiSys {
    parser: Parser,
    attribute: u8,
    saved: Position,
    wraps: bool,
    /// What a binary reads from the console before any key.
    pub replies: VecDeque<u8>,
}

impl Default for AnsiSys {
    fn default() -> Self {
        Self {
            parser: Parser::default(),
            attribute: Cell::BLANK.attribute,
            saved: Position::default(),
            wraps: true,
            replies: VecDeque::new(),
        }
    }
}

impl AnsiSys {
    pub fn write(&mut self, screen: &mut impl Screen, byte: u8) {
        match self.parser.feed(byte) {
            Some(Piece::Byte(byte)) => self.print(screen, byte),
            Some(Piece::Control { marker: None, parameters, command }) => {
                self.obey(screen, &parameters, command)
            }
            Some(Piece::Control {
                marker: Some(b'=' | b'?'),
                parameters,
                command: command @ (b'h' | b'l'),
            }) if parameters == [7] => {
                self.wraps = command == b'h';
            }
            Some(Piece::Control { marker: Some(b'='), parameters, command: b'h' })
                if matches!(parameters[..], [2 | 3]) =>
            {
                screen.set_mode(parameters[0] as u8);
            }
            _ => {}
        }
    }

    /// Drops a sequence that was left unfinished, so that it cannot swallow what is printed next.
    pub fn end_sequence(&mut self) {
        self.parser = Parser::default();
        self.replies.clear();
    }

    fn print(&mut self, screen: &mut impl Screen, byte: u8) {
        let cursor = screen.cursor();
        match byte {
            b'\t' => (cursor.column % 8..8).for_each(|_| self.print(screen, b' ')),
            0x07 | 0x08 | b'\n' | b'\r' => screen.teletype(byte, None),
            _ if !self.wraps && cursor.column >= LAST_COLUMN => {
                screen.put(cursor, Cell { character: byte, attribute: self.attribute });
            }
            _ => screen.teletype(byte, Some(self.attribute)),
        }
    }

    fn obey(&mut self, screen: &mut impl Screen, parameters: &[u16], command: u8) {
        let number = |index: usize| parameters.get(index).map_or(1, |&number| number.clamp(1, 255) as u8);
        let cursor = screen.cursor();
        let Position { row, column } = cursor;
        let (row, column) = match command {
            b'A' => (row.saturating_sub(number(0)), column),
            b'B' => (row.saturating_add(number(0)), column),
            b'C' => (row, column.saturating_add(number(0))),
            b'D' => (row, column.saturating_sub(number(0))),
            b'H' | b'f' => (number(0) - 1, number(1) - 1),
            b'u' => (self.saved.row, self.saved.column),
            // ANSI.SYS clears the whole screen whatever the parameter, and goes home.
            b'J' => {
                screen.scroll(Window::SCREEN, 0, self.attribute);
                (0, 0)
            }
            b'K' => {
                let rest = (COLUMNS as u16).saturating_sub(column.into());
                return screen.write_cells(cursor, b' ', Some(self.attribute), rest);
            }
            b'm' => return self.set_colours(parameters, screen.video().adapter().is_monochrome()),
            b's' => return self.saved = cursor,
            b'n' => {
                self.replies = format!("\x1b[{:02};{:02}R\r", u16::from(row) + 1, u16::from(column) + 1)
                    .into_bytes()
                    .into();
                return;
            }
            _ => return,
        };
        screen.move_cursor(Position { row: row.min(screen.last_row()), column: column.min(LAST_COLUMN) });
    }

    fn set_colours(&mut self, parameters: &[u16], monochrome: bool) {
        let mut parameters = parameters.iter().copied();
        while let Some(parameter) = parameters.next() {
            let colour = SWAP_RED_AND_BLUE[usize::from(parameter % 10 % 8)];
            let (kept, set) = match parameter {
                0 => (0, Cell::BLANK.attribute),
                1 => (0xFF, 0x08),
                4 if monochrome => (0xF8, 0x01),
                5 => (0xFF, 0x80),
                7 => (0x88, 0x70),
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
