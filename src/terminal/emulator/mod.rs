//! A terminal on the far end of COM1. All of them are 7-bit.

mod models;
#[cfg(test)]
mod tests;
mod tube;
mod vt100;

pub use models::Model;

use crate::bios::KeyCode;
use crate::dos::ansi::{Parser, Token};
use crate::hardware::clock::Time;
use crate::hardware::video::{Adapter, Video};
use crate::pc::Key;
use models::{ANY, Addressing};
use std::collections::VecDeque;
use tube::{Action, LAST_COLUMN, Tube};
use vt100::Vt100;

const RUBOUT: u8 = 0x7F;
const SHIFT_OUT: u8 = 0x0E;
const SHIFT_IN: u8 = 0x0F;

pub struct Terminal {
    model: &'static Model,
    tube: Tube,
    /// The bytes so far of a code that is not complete.
    code: Vec<u8>,
    /// The bytes so far of a cursor address.
    address: Option<Vec<u8>>,
    ansi: (Parser, Vt100),
    busy_until: Time,
    /// When each byte that waits in the silo gets its turn.
    silo: VecDeque<Time>,
}

impl Terminal {
    pub fn new(model: &'static Model, adapter: Adapter) -> Self {
        let tube = Tube::new(adapter, model.rows, model.margin);
        let (code, silo) = (Vec::new(), VecDeque::new());
        Self { model, tube, code, address: None, ansi: Default::default(), busy_until: Time::ZERO, silo }
    }

    pub fn video(&self) -> &Video {
        self.tube.video()
    }

    /// Takes a byte off the line. Returns whether it rang the bell.
    pub fn receive(&mut self, byte: u8, arrival: Time) -> bool {
        let byte = byte & 0x7F;
        // Fill characters are dropped before the silo, which is what makes them padding.
        if matches!(byte, 0 | RUBOUT) && self.address.is_none() {
            return false;
        }
        self.silo.retain(|&turn| turn > arrival);
        if self.silo.len() >= self.model.silo {
            return false;
        }
        let turn = self.busy_until.max(arrival);
        self.silo.push_back(turn);
        let action = match self.model.addressing {
            Addressing::Ansi => self.decode_ansi(byte),
            _ => self.decode(byte),
        };
        let micros =
            self.model.slow.iter().find(|(slow, _)| *slow == action).map_or(0, |&(_, micros)| micros);
        self.busy_until = turn + Time::from_micros(micros);
        std::mem::take(&mut self.tube.bell_rang)
    }

    fn decode_ansi(&mut self, byte: u8) -> Action {
        let (parser, vt100) = &mut self.ansi;
        match parser.feed(byte) {
            Some(Token::Byte(shift @ (SHIFT_OUT | SHIFT_IN))) => vt100.shifted = shift == SHIFT_OUT,
            Some(Token::Byte(0x0B | 0x0C)) => self.tube.act(Action::LineFeed),
            Some(Token::Byte(byte @ b' '..)) => self.tube.print(vt100.glyph(byte)),
            Some(Token::Byte(byte)) => return self.decode(byte),
            Some(Token::Escape { intermediate, command }) => {
                vt100.escape(&mut self.tube, intermediate, command)
            }
            Some(Token::Control { marker, parameters, command }) => {
                return vt100.control(&mut self.tube, marker, &parameters, command);
            }
            None => {}
        }
        Action::Nothing
    }

    fn decode(&mut self, byte: u8) -> Action {
        if let Some(address) = &mut self.address {
            address.push(byte);
            if let [first, second] = address[..] {
                self.address = None;
                let (row, column) = match self.model.addressing {
                    Addressing::Microterm => (first % 24, second % 80),
                    Addressing::Hazeltine => (second % 32, first % 96),
                    _ => (first.saturating_sub(32), second.saturating_sub(32)),
                };
                self.tube.move_to(row, column);
            }
            return Action::Nothing;
        }
        self.code.push(byte);
        let begins_so = |code: &[u8]| {
            code.len() >= self.code.len()
                && code.iter().zip(&self.code).all(|(&known, &got)| known == got || known == ANY)
        };
        let action = match self.model.codes.iter().copied().flatten().find(|(code, _)| begins_so(code)) {
            Some((code, _)) if code.len() > self.code.len() => return Action::Nothing,
            Some(&(_, action)) => action,
            None => {
                if byte >= b' ' {
                    self.tube.print(byte);
                }
                Action::Nothing
            }
        };
        self.code.clear();
        self.address = (action == Action::Address).then(Vec::new);
        let cursor = self.tube.cursor();
        if action == Action::Left && self.model.wraps_back && cursor.column == 0 && cursor.row > 0 {
            self.tube.move_to(cursor.row - 1, LAST_COLUMN);
        } else {
            self.tube.act(action);
        }
        action
    }

    /// What the terminal sends for a key of the keyboard in front of the user.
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
