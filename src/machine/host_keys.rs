//! Translates the host's key events to keystrokes on the emulated keyboard.
//!
//! Text keys use the character that the host's layout produced, because a key's name does not reflect AltGr
//! or dead keys. All other keys are mapped by name.

use super::{Input, Keystroke};
use crate::bios::keymap;
use crate::cp437;
use crate::hardware::keyboard::Scancode;

const CTRL_KEYS: [Scancode; 2] = [Scancode::CTRL, Scancode::RIGHT_CTRL];
const ALT_KEYS: [Scancode; 2] = [Scancode::ALT, Scancode::RIGHT_ALT];

/// The number identifies the host's key. In some layouts two host keys map to one scancode.
#[derive(Clone, Copy)]
pub enum HostKeyEvent {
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

/// If the host names keys by position, only the control code shows which letter the layout has there.
fn key_for_control_code(control: char, key: Scancode) -> Option<Scancode> {
    let has_cap = keymap::translate(key, keymap::Level::Plain)?.1.is_ascii_graphic();
    let number = u8::try_from(control).ok().filter(|number| has_cap && (1..=26).contains(number))?;
    key_with_cap(b'a' + number - 1)
}

/// The US key that types `cap` without Shift.
pub fn key_with_cap(cap: u8) -> Option<Scancode> {
    keymap::key_for(cap).filter(|(_, level)| *level == keymap::Level::Plain).map(|(key, _)| key)
}

#[derive(Default)]
pub struct KeyTranslator {
    down: Vec<(u32, Keystroke)>,
    /// A Mac has no AltGr. Its Option key acts as both Alt and AltGr.
    pub is_mac: bool,
}

impl KeyTranslator {
    pub fn new(is_mac: bool) -> Self {
        Self { down: Vec::new(), is_mac }
    }

    pub fn inputs(&mut self, events: Vec<HostKeyEvent>) -> Vec<Input> {
        let mut inputs = Vec::new();
        let mut events = events.into_iter().peekable();
        while let Some(event) = events.next() {
            match event {
                HostKeyEvent::Down(key, code) => {
                    let character = match events.peek() {
                        Some(&HostKeyEvent::Character(next)) if belongs_to(next, code) => {
                            events.next().and(Some(next))
                        }
                        _ => None,
                    };
                    self.press(key, code, character, &mut inputs);
                }
                HostKeyEvent::Up(key) => {
                    let released = self.down.extract_if(.., |(down, _)| *down == key);
                    inputs.extend(released.map(|(_, stroke)| Input::Release(stroke)));
                }
                // The character's key has no name, so the host will report no release.
                HostKeyEvent::Character(character) => {
                    if let Some(byte @ 1..) = cp437::stream_byte(character) {
                        let stroke = Keystroke::Character(byte);
                        inputs.extend([Input::Press(stroke), Input::Release(stroke)]);
                    }
                }
            }
        }
        inputs
    }

    fn press(&mut self, key: u32, code: Scancode, character: Option<char>, inputs: &mut Vec<Input>) {
        // The emulated keyboard does its own repeating.
        if self.down.iter().any(|&(down, _)| down == key) {
            return;
        }
        let is_among = |keys: [Scancode; 2], stroke: &Keystroke| keys.map(Keystroke::Key).contains(stroke);
        let has_ctrl = self.down.iter().any(|(_, down)| is_among(CTRL_KEYS, down));
        if self.is_mac && !has_ctrl && character.is_some_and(|character| character.is_ascii_graphic()) {
            let options = self.down.extract_if(.., |(_, down)| is_among(ALT_KEYS, down));
            inputs.extend(options.map(|(_, stroke)| Input::Release(stroke)));
        }
        let is_chord = has_ctrl || self.down.iter().any(|(_, down)| is_among(ALT_KEYS, down));
        let stroke = match character {
            Some(character) if !character.is_control() && !is_chord => {
                cp437::printable(character).map(Keystroke::Character)
            }
            Some(control) if has_ctrl => {
                Some(Keystroke::Key(key_for_control_code(control, code).unwrap_or(code)))
            }
            _ => Some(Keystroke::Key(code)),
        };
        if let Some(stroke) = stroke {
            self.down.push((key, stroke));
            inputs.push(Input::Press(stroke));
        }
    }

    /// Call this on losing focus, because the host then sends the releases to another window.
    pub fn release_all(&mut self) -> impl Iterator<Item = Input> {
        self.down.drain(..).rev().map(|(_, stroke)| Input::Release(stroke))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::key_names;
    use HostKeyEvent::Character;

    fn down(name: &str) -> HostKeyEvent {
        let key = key_names::parse_key(name).unwrap();
        HostKeyEvent::Down(key.code.into(), key)
    }

    fn presses(events: &[HostKeyEvent]) -> Vec<String> {
        let name =
            |event| if let Input::Press(stroke) = event { Some(key_names::name(stroke)) } else { None };
        KeyTranslator::default().inputs(events.to_vec()).into_iter().filter_map(name).collect()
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
    fn ctrl_takes_the_layouts_letter_and_not_that_of_the_keys_place() {
        assert_eq!(presses(&[down("Ctrl"), down("Y"), Character('\x1A')]), ["Ctrl", "Keyz"]);
        assert_eq!(presses(&[down("Ctrl"), down("Enter"), Character('\n')]), ["Ctrl", "Enter"]);
    }

    #[test]
    fn a_macs_option_types_signs_and_is_alt_for_the_rest() {
        let inputs = |key, character| {
            KeyTranslator::new(true).inputs(vec![down("Alt"), down(key), Character(character)])
        };
        let [alt, f] = ["Alt", "F"].map(|name| Keystroke::Key(key_names::parse_key(name).unwrap()));
        let at_sign = Input::Press(Keystroke::Character(b'@'));
        assert_eq!(inputs("L", '@'), [Input::Press(alt), Input::Release(alt), at_sign]);
        assert_eq!(inputs("F", 'ƒ'), [Input::Press(alt), Input::Press(f)]);
    }

    #[test]
    fn the_keypad_types_digits_only_under_the_hosts_num_lock() {
        assert_eq!(
            presses(&[down("Pad8"), Character('8'), down("Pad4"), Character('é')]),
            ["8", "Pad4", "é"]
        );
    }
}
