//! From the host's key events to strokes on the emulated keyboard.
//!
//! Text comes from the characters that the host's layout produced, since a key's name says nothing of
//! AltGr or dead keys. All other keys go by name.

use crate::bios::keymap;
use crate::cp437;
use crate::hardware::keyboard::Scancode;
use crate::host::live::Event;
use crate::machine::Stroke;

/// The number tells the host's keys apart: under some layouts two stand for one of ours.
#[derive(Clone, Copy)]
pub enum Report {
    Down(u32, Scancode),
    Up(u32),
    Character(char),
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
    down: Vec<(u32, Stroke)>,
}

impl Keys {
    pub fn events(&mut self, reports: Vec<Report>) -> Vec<Event> {
        let mut events = Vec::new();
        let mut reports = reports.into_iter().peekable();
        while let Some(report) = reports.next() {
            match report {
                Report::Down(key, code) => {
                    let own = reports.next_if(
                        |next| matches!(next, Report::Character(character) if belongs_to(*character, code)),
                    );
                    let character =
                        if let Some(Report::Character(character)) = own { Some(character) } else { None };
                    events.extend(self.press(key, code, character).map(Event::Press));
                }
                Report::Up(key) => {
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

    fn press(&mut self, key: u32, code: Scancode, character: Option<char>) -> Option<Stroke> {
        // The emulated keyboard does its own repeating.
        if self.down.iter().any(|&(down, _)| down == key) {
            return None;
        }
        let is_down =
            |keys: [Scancode; 2]| self.down.iter().any(|(_, down)| keys.map(Stroke::Key).contains(down));
        // Windows reports AltGr as Ctrl.
        let is_chord = is_down([Scancode::ALT, Scancode::RIGHT_ALT])
            || (is_down([Scancode::CTRL, Scancode::RIGHT_CTRL]) && !cfg!(windows));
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
    use crate::machine::key_names;
    use Report::Character;

    fn down(name: &str) -> Report {
        let key = key_names::parse_key(name).unwrap();
        Report::Down(key.code.into(), key)
    }

    fn presses(reports: &[Report]) -> Vec<String> {
        let name =
            |event| if let Event::Press(stroke) = event { Some(key_names::name(stroke)) } else { None };
        Keys::default().events(reports.to_vec()).into_iter().filter_map(name).collect()
    }

    #[test]
    fn text_follows_the_layout_and_not_the_key() {
        let altgr_q = [down("Q"), Character('@')];
        let french_two = [down("LeftShift"), Character('2')];
        assert_eq!(presses(&[altgr_q, french_two].concat()), ["@", "Shift", "2"]);
    }

    #[test]
    fn the_hosts_repeats_and_control_codes_are_dropped() {
        let enter = [down("Enter"), Character('\r')];
        assert_eq!(presses(&[enter, enter].concat()), ["Enter"]);
        assert_eq!(presses(&[down("LeftCtrl"), down("C"), Character('\x03')]), ["Ctrl", "Keyc"]);
    }

    #[test]
    fn the_keypad_types_digits_only_under_the_hosts_num_lock() {
        assert_eq!(
            presses(&[down("Pad8"), Character('8'), down("Pad4"), Character('é')]),
            ["8", "Pad4", "é"]
        );
    }
}
