//! The fingers on the emulated keyboard: turns keys and text into make and break codes, in order and
//! no faster than the BIOS buffer empties.

use crate::bios::keymap::{self, Level};
use crate::board::Board;
use crate::hardware::clock::Time;
use crate::hardware::keyboard::Scancode;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// Typed text flows at 250 characters a second.
const TYPING_INTERVAL: Time = Time::from_millis(4);
/// A pressed key waits this long for a busy program to make room; then it overflows, with the beep.
const PATIENCE: Time = Time::from_secs(2);
/// More than this is refused.
pub const MAX_TEXT_BYTES: usize = 1 << 20;

/// What is held down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Keystroke {
    /// This key, under whatever modifiers are held.
    Key(Scancode),
    /// Whichever key types this CP437 character, with the modifiers that it takes on a US keyboard.
    Character(u8),
}

impl Keystroke {
    /// The key of a US keyboard that goes down for it.
    pub fn key(self) -> Option<Scancode> {
        match self {
            Self::Key(key) => Some(key),
            Self::Character(character) => keymap::key_for(character).map(|(key, _)| key),
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
enum Action {
    Press(Keystroke),
    Release(Keystroke),
    Type(u8),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Typist {
    queue: VecDeque<Action>,
    /// All that will be down once the queue is through.
    down: Vec<Keystroke>,
    /// The modifiers that the person holds, and those that the keyboard has been told of.
    held: Vec<Scancode>,
    sent: Vec<Scancode>,
    not_before: Time,
    blocked_since: Option<Time>,
}

impl Typist {
    pub fn press(&mut self, stroke: Keystroke) {
        if !self.down.contains(&stroke) {
            self.down.push(stroke);
        }
        self.queue.push_back(Action::Press(stroke));
    }

    pub fn release(&mut self, stroke: Keystroke) {
        self.down.retain(|&down| down != stroke);
        self.queue.push_back(Action::Release(stroke));
    }

    pub fn let_go(&mut self) {
        self.queue.extend(self.down.drain(..).rev().map(Action::Release));
    }

    pub fn type_text(&mut self, text: &[u8]) {
        self.queue.extend(text.iter().copied().map(Action::Type));
    }

    pub fn has_key_down(&self) -> bool {
        !self.down.is_empty()
    }

    pub fn backlog(&self) -> usize {
        self.queue.len()
    }

    /// When [`Self::feed`] can next do something without the program reading a key.
    pub fn next_event(&self, board: &Board) -> Time {
        let now = board.now();
        let due = match self.queue.front() {
            // A binary makes room in the buffer between events, so there is a look at fixed moments.
            Some(_) if self.blocked_since.is_some() && !board.is_parked() => {
                Some(Time::from_clocks((now.clocks() + 1).next_multiple_of(TYPING_INTERVAL.clocks())))
            }
            Some(Action::Type(_)) => Some(self.not_before),
            _ => self.blocked_since.map(|since| since + PATIENCE),
        };
        due.filter(|&due| due > now).unwrap_or(Time::NEVER)
    }

    /// Does all that is due, and says whether there was anything. `has_reader` is false on a bare machine.
    pub fn feed(&mut self, board: &mut Board, has_reader: bool) -> bool {
        let (now, backlog) = (board.now(), self.queue.len());
        while let Some(action) = self.queue.front() {
            let keyboard = &board.bus.devices.keyboard;
            // What a key does depends on those before it, such as Caps Lock, so they have to arrive first.
            if keyboard.is_paced && !keyboard.is_idle() {
                break;
            }
            let is_full = board.bios().is_key_buffer_full();
            self.blocked_since = self.blocked_since.or(Some(now)).filter(|_| is_full);
            let is_patient = has_reader && self.blocked_since.is_some_and(|since| now < since + PATIENCE);
            match *action {
                Action::Type(_) if is_full || now < self.not_before => break,
                Action::Press(_) if is_patient => break,
                Action::Type(character) => {
                    self.move_character(board, character, true);
                    self.move_character(board, character, false);
                    self.not_before = now + TYPING_INTERVAL;
                }
                Action::Press(stroke) => self.move_stroke(board, stroke, true),
                Action::Release(stroke) => self.move_stroke(board, stroke, false),
            }
            self.queue.pop_front();
        }
        self.queue.len() != backlog
    }

    fn move_stroke(&mut self, board: &mut Board, stroke: Keystroke, down: bool) {
        match stroke {
            Keystroke::Character(character) => self.move_character(board, character, down),
            Keystroke::Key(key) if Scancode::MODIFIERS.contains(&key) => {
                self.held.retain(|&held| held != key);
                self.held.extend(down.then_some(key));
                self.set_modifiers(board, &self.held.clone());
            }
            Keystroke::Key(key) => {
                self.set_modifiers(board, &self.held.clone());
                let has_ctrl =
                    self.held.contains(&Scancode::CTRL) || self.held.contains(&Scancode::RIGHT_CTRL);
                match key {
                    // With Ctrl the Pause key is Break, and sends its make and break codes at once.
                    Scancode::PAUSE if has_ctrl && down => {
                        move_key(board, Scancode::BREAK, true);
                        move_key(board, Scancode::BREAK, false);
                    }
                    _ => move_key(board, key, down),
                }
            }
        }
    }

    fn move_character(&mut self, board: &mut Board, character: u8, down: bool) {
        match keymap::key_for(character) {
            Some((key, level)) if down => {
                let modifier = match level {
                    Level::Ctrl => Some(Scancode::CTRL),
                    _ => ((level == Level::Shift) != board.bios().is_locked(key)).then_some(Scancode::SHIFT),
                };
                self.set_modifiers(board, modifier.as_slice());
                return move_key(board, key, true);
            }
            Some((key, _)) => move_key(board, key, false),
            // What the US layout lacks is spelled in decimal on the keypad, with Alt held.
            None if down => {
                self.set_modifiers(board, &[Scancode::ALT]);
                for key in character.to_string().bytes().filter_map(keymap::keypad_key) {
                    move_key(board, key, true);
                    move_key(board, key, false);
                }
                self.set_modifiers(board, &[]);
            }
            None => {}
        }
        self.set_modifiers(board, &self.held.clone());
    }

    fn set_modifiers(&mut self, board: &mut Board, wanted: &[Scancode]) {
        for key in Scancode::MODIFIERS {
            if wanted.contains(&key) != self.sent.contains(&key) {
                move_key(board, key, wanted.contains(&key));
            }
        }
        self.sent = wanted.to_vec();
    }
}

fn move_key(board: &mut Board, key: Scancode, down: bool) {
    let now = board.now();
    if down {
        board.bus.devices.keyboard.press(key, now);
    } else {
        board.bus.devices.keyboard.release(key);
    }
    board.note_external_change();
}
