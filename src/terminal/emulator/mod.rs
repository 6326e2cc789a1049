//! A terminal on the far end of COM1. All of them are 7-bit.

mod models;
mod screen;
#[cfg(test)]
mod tests;
mod vt100;

pub use models::Model;

use crate::bios::KeyCode;
use crate::dos::ansi::{Parser, Token};
use crate::hardware::clock::Time;
use crate::hardware::video::{Adapter, Video};
use crate::pc::Key;
use models::{ANY, Addressing};
use screen::{Command, LAST_COLUMN, TerminalScreen};
use std::collections::VecDeque;
use vt100::Vt100;

const RUBOUT: u8 = 0x7F;
const SHIFT_OUT: u8 = 0x0E;
const SHIFT_IN: u8 = 0x0F;

pub struct Terminal {
    model: &'static Model,
    screen: TerminalScreen,
    /// The bytes so far of a code that is not complete.
    code: Vec<u8>,
    /// The bytes so far of a cursor address.
    address: Option<Vec<u8>>,
    ansi: (Parser, Vt100),
    busy_until: Time,
    /// When each byte in the input FIFO will be processed.
    fifo: VecDeque<Time>,
}

impl Terminal {
    pub fn new(model: &'static Model, adapter: Adapter) -> Self {
        let screen = TerminalScreen::new(adapter, model.rows, model.margin);
        let (code, fifo) = (Vec::new(), VecDeque::new());
        Self { model, screen, code, address: None, ansi: Default::default(), busy_until: Time::ZERO, fifo }
    }

    pub fn video(&self) -> &Video {
        self.screen.video()
    }

    /// Receives a byte from the line. Returns whether it rang the bell.
    pub fn receive(&mut self, byte: u8, arrival: Time) -> bool {
        let byte = byte & 0x7F;
        // Fill characters are dropped before they reach the FIFO, which is why they work as padding.
        if matches!(byte, 0 | RUBOUT) && self.address.is_none() {
            return false;
        }
        self.fifo.retain(|&turn| turn > arrival);
        if self.fifo.len() >= self.model.fifo {
            return false;
        }
        let turn = self.busy_until.max(arrival);
        self.fifo.push_back(turn);
        let command = match self.model.addressing {
            Addressing::Ansi => self.decode_ansi(byte),
            _ => self.decode(byte),
        };
        let micros =
            self.model.slow.iter().find(|(slow, _)| *slow == command).map_or(0, |&(_, micros)| micros);
        self.busy_until = turn + Time::from_micros(micros);
        std::mem::take(&mut self.screen.bell_rang)
    }

    fn decode_ansi(&mut self, byte: u8) -> Command {
        let (parser, vt100) = &mut self.ansi;
        match parser.feed(byte) {
            Some(Token::Byte(shift @ (SHIFT_OUT | SHIFT_IN))) => vt100.shifted = shift == SHIFT_OUT,
            Some(Token::Byte(0x0B | 0x0C)) => self.screen.execute(Command::LineFeed),
            Some(Token::Byte(byte @ b' '..)) => self.screen.print(vt100.glyph(byte)),
            Some(Token::Byte(byte)) => return self.decode(byte),
            Some(Token::Escape { intermediate, command }) => {
                vt100.escape(&mut self.screen, intermediate, command)
            }
            Some(Token::Control { marker, parameters, command }) => {
                return vt100.control(&mut self.screen, marker, &parameters, command);
            }
            None => {}
        }
        Command::Nothing
    }

    fn decode(&mut self, byte: u8) -> Command {
        if let Some(address) = &mut self.address {
            address.push(byte);
            if let [first, second] = address[..] {
                self.address = None;
                let (row, column) = match self.model.addressing {
                    Addressing::Microterm => (first % 24, second % 80),
                    Addressing::Hazeltine => (second % 32, first % 96),
                    _ => (first.saturating_sub(32), second.saturating_sub(32)),
                };
                self.screen.move_to(row, column);
            }
            return Command::Nothing;
        }
        self.code.push(byte);
        let is_match = |code: &[u8]| {
            code.len() >= self.code.len()
                && code.iter().zip(&self.code).all(|(&known, &got)| known == got || known == ANY)
        };
        let command = match self.model.codes.iter().copied().flatten().find(|(code, _)| is_match(code)) {
            Some((code, _)) if code.len() > self.code.len() => return Command::Nothing,
            Some(&(_, command)) => command,
            None => {
                if byte >= b' ' {
                    self.screen.print(byte);
                }
                Command::Nothing
            }
        };
        self.code.clear();
        self.address = (command == Command::Address).then(Vec::new);
        let cursor = self.screen.cursor();
        if command == Command::Left && self.model.wraps_back && cursor.column == 0 && cursor.row > 0 {
            self.screen.move_to(cursor.row - 1, LAST_COLUMN);
        } else {
            self.screen.execute(command);
        }
        command
    }

    /// The bytes that the terminal sends for a key of the host's keyboard.
    pub fn key(&self, code: KeyCode) -> Vec<u8> {
        let key = Key::from_code(code);
        let Some(arrow) = [Key::Up, Key::Down, Key::Left, Key::Right].iter().position(|&arrow| arrow == key)
        else {
            let typed = if key == Key::Delete { RUBOUT } else { code.character };
            return Vec::from_iter((1..=RUBOUT).contains(&typed).then_some(typed));
        };
        let mut bytes = self.model.arrows[arrow].to_vec();
        if self.ansi.1.application_keys {
            bytes[1] = b'O';
        }
        bytes
    }
}
