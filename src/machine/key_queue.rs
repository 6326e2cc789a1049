//! The queue of keyboard input. It turns keys and text into make and break codes, in order, and no faster
//! than the BIOS buffer empties.

use crate::bios::keymap::{self, Level};
use crate::board::Board;
use crate::hardware::clock::Time;
use crate::hardware::keyboard::Scancode;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// Typed text flows at 250 characters a second.
const TYPING_INTERVAL: Time = Time::from_millis(4);
/// A key press waits this long for room in the BIOS buffer. Then it is sent anyway, and the BIOS beeps.
const FULL_BUFFER_TIMEOUT: Time = Time::from_secs(2);
/// The limit on text that is typed or pasted at once.
pub const MAX_TEXT_BYTES: usize = 1 << 20;

/// A key or character that can be pressed and released.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Keystroke {
    /// This key, under whatever modifiers are held.
    Key(Scancode),
    /// Whichever key types this CP437 character, with the modifiers that it takes on a US keyboard.
    Character(u8),
}

impl Keystroke {
    /// The US key that this keystroke presses.
    pub fn key(self) -> Option<Scancode> {
        match self {
            Self::Key(key) => Some(key),
            Self::Character(character) => keymap::key_for(character).map(|(key, _)| key),
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
enum KeyAction {
    Press(Keystroke),
    Release(Keystroke),
    Type(u8),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct KeyQueue {
    queue: VecDeque<KeyAction>,
    /// The keystrokes that will be held once the queue is empty.
    down: Vec<Keystroke>,
    /// The modifiers that the user holds. `sent` has those that the emulated keyboard holds.
    held: Vec<Scancode>,
    sent: Vec<Scancode>,
    not_before: Time,
    blocked_since: Option<Time>,
}

impl KeyQueue {
    pub fn press(&mut self, stroke: Keystroke) {
        if !self.down.contains(&stroke) {
            self.down.push(stroke);
        }
        self.queue.push_back(KeyAction::Press(stroke));
    }

    pub fn release(&mut self, stroke: Keystroke) {
        self.down.retain(|&down| down != stroke);
        self.queue.push_back(KeyAction::Release(stroke));
    }

    pub fn release_all(&mut self) {
        self.queue.extend(self.down.drain(..).rev().map(KeyAction::Release));
    }

    pub fn type_text(&mut self, text: &[u8]) {
        self.queue.extend(text.iter().copied().map(KeyAction::Type));
    }

    pub fn is_down(&self, stroke: Keystroke) -> bool {
        self.down.contains(&stroke)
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
            // A binary can empty the buffer between events, so the buffer is polled at fixed times.
            Some(_) if self.blocked_since.is_some() && !board.is_parked() => {
                Some(Time::from_clocks((now.clocks() + 1).next_multiple_of(TYPING_INTERVAL.clocks())))
            }
            Some(KeyAction::Type(_)) => Some(self.not_before),
            _ => self.blocked_since.map(|since| since + FULL_BUFFER_TIMEOUT),
        };
        due.filter(|&due| due > now).unwrap_or(Time::NEVER)
    }

    /// Sends the actions that are due, and returns whether there were any. `has_reader` is false if no
    /// program runs.
    pub fn feed(&mut self, board: &mut Board, has_reader: bool) -> bool {
        let (now, backlog) = (board.now(), self.queue.len());
        while let Some(action) = self.queue.front() {
            let keyboard = &board.bus.devices.keyboard;
            // A key's effect depends on earlier keys such as Caps Lock, so those must arrive first.
            if keyboard.is_paced && !keyboard.is_idle() {
                break;
            }
            let is_full = !board.bios().has_room_for_key();
            self.blocked_since = self.blocked_since.or(Some(now)).filter(|_| is_full);
            let should_wait =
                has_reader && self.blocked_since.is_some_and(|since| now < since + FULL_BUFFER_TIMEOUT);
            // A program may have kept the last spelling's Alt from the BIOS.
            board.bus.devices.keyboard.will_spell = false;
            match *action {
                KeyAction::Type(_) if is_full || now < self.not_before => break,
                KeyAction::Press(_) if should_wait => break,
                KeyAction::Type(character) => {
                    self.send_character(board, character, true);
                    self.send_character(board, character, false);
                    self.not_before = now + TYPING_INTERVAL;
                }
                KeyAction::Press(stroke) => self.send_keystroke(board, stroke, true),
                KeyAction::Release(stroke) => self.send_keystroke(board, stroke, false),
            }
            self.queue.pop_front();
        }
        self.queue.len() != backlog
    }

    fn send_keystroke(&mut self, board: &mut Board, stroke: Keystroke, down: bool) {
        match stroke {
            Keystroke::Character(character) => self.send_character(board, character, down),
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
                        send_key(board, Scancode::BREAK, true);
                        send_key(board, Scancode::BREAK, false);
                    }
                    _ => send_key(board, key, down),
                }
            }
        }
    }

    fn send_character(&mut self, board: &mut Board, character: u8, down: bool) {
        match keymap::key_for(character) {
            Some((key, level)) if down => {
                let modifier = match level {
                    Level::Ctrl => Some(Scancode::CTRL),
                    _ => ((level == Level::Shift) != board.bios().is_locked(key)).then_some(Scancode::SHIFT),
                };
                self.set_modifiers(board, modifier.as_slice());
                return send_key(board, key, true);
            }
            Some((key, _)) => send_key(board, key, false),
            // A character that the US layout lacks is typed as Alt and its decimal code on the keypad.
            None if down => {
                board.bus.devices.keyboard.will_spell = !self.sent.contains(&Scancode::ALT);
                self.set_modifiers(board, &[Scancode::ALT]);
                for key in character.to_string().bytes().filter_map(keymap::keypad_key) {
                    send_key(board, key, true);
                    send_key(board, key, false);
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
                send_key(board, key, wanted.contains(&key));
            }
        }
        self.sent = wanted.to_vec();
    }
}

fn send_key(board: &mut Board, key: Scancode, down: bool) {
    let now = board.now();
    if down {
        board.bus.devices.keyboard.press(key, now);
    } else {
        board.bus.devices.keyboard.release(key);
    }
    board.note_external_change();
}
