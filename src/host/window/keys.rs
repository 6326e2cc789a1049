//! From minifb's key callbacks to strokes on the emulated keyboard.
//!
//! Text comes from the characters that the host's layout produced, since minifb's `Key` says nothing of
//! AltGr, dead keys or most letters outside ASCII. All other keys go by name.

use crate::bios::keymap;
use crate::cp437;
use crate::hardware::keyboard::Scancode;
use crate::host::live::Event;
use crate::machine::{Stroke, key_names};
use minifb::Key;
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Clone, Copy)]
enum Report {
    Key(Key, bool),
    Character(char),
}

/// Polling loses the keys of a fast burst; the callbacks deliver them all, in order.
#[derive(Clone, Default)]
pub struct Inbox(Rc<RefCell<Vec<Report>>>);

impl minifb::InputCallback for Inbox {
    fn add_char(&mut self, code: u32) {
        self.0.borrow_mut().extend(char::from_u32(code).map(Report::Character));
    }

    fn set_key_state(&mut self, key: Key, down: bool) {
        self.0.borrow_mut().push(Report::Key(key, down));
    }
}

/// The key of a US keyboard with the same name or cap. The host applies the lock keys itself.
fn scancode(key: Key) -> Option<Scancode> {
    let name = format!("{key:?}");
    let name = match key {
        Key::CapsLock | Key::NumLock => return None,
        Key::Apostrophe => "'",
        Key::Backquote => "`",
        Key::Backslash => "\\",
        Key::Comma => ",",
        Key::Equal => "=",
        Key::LeftBracket => "[",
        Key::Minus => "-",
        Key::Period => ".",
        Key::RightBracket => "]",
        Key::Semicolon => ";",
        Key::Slash => "/",
        Key::Pause => "Break",
        Key::NumPadAsterisk => "PadStar",
        _ => name.strip_prefix("Num").unwrap_or(&name),
    };
    key_names::parse_key(name).ok()
}

/// Whether `character`, reported right after `key` went down, can have come from it.
fn belongs_to(character: char, key: Scancode) -> bool {
    match keymap::translate(key, keymap::Level::Plain) {
        _ if keymap::is_numeric(key) => character.is_ascii_digit() || ".,\x7f".contains(character),
        Some((_, b' '..=b'~')) => true,
        _ => character.is_control() && !Scancode::MODIFIERS.contains(&key),
    }
}

#[derive(Default)]
pub struct Keys {
    pub inbox: Inbox,
    down: Vec<(Key, Stroke)>,
}

impl Keys {
    pub fn take_events(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        let mut reports = self.inbox.0.take().into_iter().peekable();
        while let Some(report) = reports.next() {
            match report {
                Report::Key(key, true) => {
                    let Some(code) = scancode(key) else { continue };
                    let own = reports.next_if(
                        |next| matches!(next, Report::Character(character) if belongs_to(*character, code)),
                    );
                    let character =
                        if let Some(Report::Character(character)) = own { Some(character) } else { None };
                    events.extend(self.press(key, code, character).map(Event::Press));
                }
                Report::Key(key, false) => {
                    events.extend(
                        self.down
                            .extract_if(.., |(down, _)| *down == key)
                            .map(|(_, stroke)| Event::Release(stroke)),
                    );
                }
                // Its key has no name, so its release will not be reported.
                Report::Character(character) => {
                    let stroke =
                        cp437::stream_byte(character).filter(|&byte| byte != 0).map(Stroke::Character);
                    events.extend(
                        stroke.into_iter().flat_map(|stroke| [Event::Press(stroke), Event::Release(stroke)]),
                    );
                }
            }
        }
        events
    }

    fn press(&mut self, key: Key, code: Scancode, character: Option<char>) -> Option<Stroke> {
        let is_down = |keys: &[Key]| self.down.iter().any(|(down, _)| keys.contains(down));
        // The emulated keyboard does its own repeating.
        if is_down(&[key]) {
            return None;
        }
        // Windows reports AltGr as Ctrl.
        let is_chord = is_down(&[Key::LeftAlt, Key::RightAlt])
            || (is_down(&[Key::LeftCtrl, Key::RightCtrl]) && !cfg!(windows));
        let stroke = match character.filter(|character| !character.is_control() && !is_chord) {
            Some(character) => Stroke::Character(cp437::printable(character)?),
            None => Stroke::Key(code),
        };
        self.down.push((key, stroke));
        Some(stroke)
    }

    /// For when the focus goes: the releases will be reported to another window.
    pub fn release_all(&mut self) -> impl Iterator<Item = Event> {
        self.down.drain(..).rev().map(|(_, stroke)| Event::Release(stroke))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Report::{Character, Key as Named};

    fn presses(reports: &[Report]) -> Vec<String> {
        let mut keys = Keys::default();
        keys.inbox.0.replace(reports.to_vec());
        let name =
            |event| if let Event::Press(stroke) = event { Some(key_names::name(stroke)) } else { None };
        keys.take_events().into_iter().filter_map(name).collect()
    }

    #[test]
    fn text_follows_the_layout_and_not_the_key() {
        let altgr_q = [Named(Key::Q, true), Character('@')];
        let french_two = [Named(Key::LeftShift, true), Character('2')];
        assert_eq!(presses(&[altgr_q, french_two].concat()), ["@", "Shift", "2"]);
    }

    #[test]
    fn the_hosts_repeats_and_control_codes_are_dropped() {
        let enter = [Named(Key::Enter, true), Character('\r')];
        assert_eq!(presses(&[enter, enter].concat()), ["Enter"]);
        assert_eq!(
            presses(&[Named(Key::LeftCtrl, true), Named(Key::C, true), Character('\x03')]),
            ["Ctrl", "Keyc"]
        );
    }

    #[test]
    fn the_keypad_types_digits_only_under_the_hosts_num_lock() {
        assert_eq!(
            presses(&[Named(Key::NumPad8, true), Character('8'), Named(Key::NumPad4, true), Character('é')]),
            ["8", "Pad4", "é"]
        );
    }
}
