//! Converts a browser's key events to keyboard reports.

use crate::checksum::checksum;
use crate::hardware::keyboard::Scancode;
use crate::machine::host_keys::{HostKeyEvent, key_with_cap};
use crate::machine::key_names::parse_key;

/// A browser numbers the mouse's buttons as the driver does, and has more.
pub const ALL_BUTTONS: u8 = 0b111;

/// The `KeyboardEvent.code` values that differ from our key names by more than an `Arrow`, `Digit` or `Num` prefix.
#[rustfmt::skip]
const RENAMED: [(&str, &str); 23] = [
    ("ShiftLeft", "Shift"), ("ShiftRight", "RightShift"), ("ControlLeft", "Ctrl"), ("ControlRight", "RightCtrl"),
    ("AltLeft", "Alt"), ("AltRight", "RightAlt"), ("NumpadAdd", "PadPlus"), ("NumpadSubtract", "PadMinus"),
    ("NumpadMultiply", "PadStar"), ("NumpadDivide", "PadSlash"), ("NumpadDecimal", "PadDot"), ("Backquote", "`"),
    ("Minus", "-"), ("Equal", "="), ("BracketLeft", "["), ("BracketRight", "]"), ("Backslash", "\\"),
    ("Semicolon", ";"), ("Quote", "'"), ("Comma", ","), ("Period", "."), ("Slash", "/"),
    // The host applies the lock keys itself.
    ("CapsLock", ""),
];

/// The key of a US keyboard with the same letter, or else the one in the same place.
fn scancode(code: &str, character: Option<char>) -> Option<Scancode> {
    if let Some(letter) = character.filter(char::is_ascii_alphabetic) {
        return key_with_cap(letter.to_ascii_lowercase() as u8);
    }
    let renamed = RENAMED.iter().find(|(theirs, _)| *theirs == code).map(|(_, ours)| *ours);
    let shortened = ["Arrow", "Digit", "Num"].iter().find_map(|start| code.strip_prefix(start));
    parse_key(renamed.or(shortened).unwrap_or(code)).ok()
}

pub fn pressed(code: &str, key: &str) -> Vec<HostKeyEvent> {
    match key {
        // Windows sends a left Ctrl before AltGr.
        "AltGraph" => released("ControlLeft"),
        "Dead" => Vec::new(),
        _ => {
            let character = key.parse().ok();
            let down =
                scancode(code, character).map(|key| HostKeyEvent::Down(checksum(code.as_bytes()), key));
            down.into_iter().chain(character.map(HostKeyEvent::Character)).collect()
        }
    }
}

pub fn released(code: &str) -> Vec<HostKeyEvent> {
    vec![HostKeyEvent::Up(checksum(code.as_bytes()))]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::host_keys::KeyTranslator;
    use crate::machine::{Input, key_names};

    fn presses(keys: &[(&str, &str)]) -> Vec<String> {
        let inputs =
            KeyTranslator::default().inputs(keys.iter().flat_map(|(code, key)| pressed(code, key)).collect());
        let name =
            |input| if let Input::Press(stroke) = input { Some(key_names::name(stroke)) } else { None };
        inputs.into_iter().filter_map(name).collect()
    }

    #[test]
    fn named_keys_map_by_position() {
        let keys = [
            ("ArrowUp", "ArrowUp"),
            ("Numpad8", "ArrowUp"),
            ("NumLock", "NumLock"),
            ("PageDown", "PageDown"),
        ];
        assert_eq!(presses(&keys), ["Up", "Pad8", "PgDn"]);
        assert_eq!(presses(&[("Escape", "Escape"), ("NumpadEnter", "Enter")]), ["Esc", "PadEnter"]);
    }

    #[test]
    fn other_layouts_type_their_own_characters_and_keep_their_chords() {
        let ctrl = ("ControlLeft", "Control");
        assert_eq!(presses(&[("KeyY", "z"), ("Semicolon", "ö"), ("IntlBackslash", "<")]), ["z", "ö", "<"]);
        assert_eq!(presses(&[ctrl, ("AltRight", "AltGraph"), ("KeyQ", "@")]), ["Ctrl", "@"]);
        assert_eq!(presses(&[ctrl, ("KeyY", "z"), ("KeyC", "с")]), ["Ctrl", "Keyz", "Keyc"]);
    }
}
