//! The names of keys in scripts and configuration files.

use super::{Keystroke, MAX_TEXT_BYTES};
use crate::bios::keymap::{self, Level};
use crate::cp437;
use crate::error::suggestion;
use crate::hardware::keyboard::Scancode;

/// Each key's names, the usual one first.
#[rustfmt::skip]
const NAMED: &[(&str, Scancode)] = {
    const fn plain(code: u8) -> Scancode { Scancode::plain(code) }
    const fn grey(code: u8) -> Scancode { Scancode::grey(code) }
    &[
        ("Esc Escape", plain(0x01)), ("Backspace BkSp", plain(0x0E)), ("Tab", plain(0x0F)),
        ("Enter Return", plain(0x1C)), ("Space", plain(0x39)),
        ("Ctrl Control LeftCtrl", Scancode::CTRL), ("RightCtrl", Scancode::RIGHT_CTRL),
        ("Shift LeftShift", Scancode::SHIFT), ("RightShift", Scancode::RIGHT_SHIFT),
        ("Alt LeftAlt", Scancode::ALT), ("RightAlt", Scancode::RIGHT_ALT),
        ("CapsLock", plain(0x3A)), ("NumLock", plain(0x45)), ("ScrollLock", plain(0x46)),
        ("Break", Scancode::BREAK), ("Pause", Scancode::PAUSE),
        ("PrintScreen PrtSc", Scancode::PRINT_SCREEN), ("SysRq SysReq", Scancode::SYSTEM_REQUEST),
        ("F1", plain(0x3B)), ("F2", plain(0x3C)), ("F3", plain(0x3D)), ("F4", plain(0x3E)),
        ("F5", plain(0x3F)), ("F6", plain(0x40)), ("F7", plain(0x41)), ("F8", plain(0x42)),
        ("F9", plain(0x43)), ("F10", plain(0x44)), ("F11", plain(0x57)), ("F12", plain(0x58)),
        ("Home", grey(0x47)), ("Up", grey(0x48)), ("PgUp PageUp", grey(0x49)), ("Left", grey(0x4B)),
        ("Right", grey(0x4D)), ("End", grey(0x4F)), ("Down", grey(0x50)), ("PgDn PageDown", grey(0x51)),
        ("Ins Insert", grey(0x52)), ("Del Delete", grey(0x53)),
        ("Pad7", plain(0x47)), ("Pad8", plain(0x48)), ("Pad9", plain(0x49)), ("PadMinus", plain(0x4A)),
        ("Pad4", plain(0x4B)), ("Pad5", plain(0x4C)), ("Pad6", plain(0x4D)), ("PadPlus", plain(0x4E)),
        ("Pad1", plain(0x4F)), ("Pad2", plain(0x50)), ("Pad3", plain(0x51)), ("Pad0", plain(0x52)),
        ("PadDot", plain(0x53)), ("PadStar", plain(0x37)), ("PadSlash", grey(0x35)), ("PadEnter", grey(0x1C)),
    ]
};

/// A key by name, or by the character on its cap.
pub fn parse_key(name: &str) -> Result<Scancode, String> {
    let names = || NAMED.iter().flat_map(|&(names, key)| names.split(' ').map(move |name| (name, key)));
    let by_name = names().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, key)| key);
    let cap = name.strip_prefix("Key").unwrap_or(name).parse().ok();
    let by_cap = || keymap::key_for(cp437::printable(cap?)?).map(|(key, _)| key);
    let unknown =
        || format!("there is no key called {name:?}{}", suggestion(name, names().map(|(name, _)| name)));
    by_name.or_else(by_cap).ok_or_else(unknown)
}

/// Parses keys joined by `+`, in the order they are pressed. A single character means the keys that type it.
pub fn parse_chord(chord: &str) -> Result<Vec<Keystroke>, String> {
    let (modifiers, last) = match chord.strip_suffix("++") {
        Some(modifiers) => (modifiers, "+"),
        None => chord.rsplit_once('+').filter(|(_, last)| !last.is_empty()).unwrap_or(("", chord)),
    };
    match last.parse() {
        Ok(glyph) if modifiers.is_empty() => Ok(vec![Keystroke::Character(typed_byte(glyph)?)]),
        _ => modifiers
            .split_terminator('+')
            .chain([last])
            .map(|name| parse_key(name).map(Keystroke::Key))
            .collect(),
    }
}

/// The name that [`parse_chord`] reads back as `stroke`. A key of the main block is `Key` and its cap.
pub fn name(stroke: Keystroke) -> String {
    match stroke {
        Keystroke::Character(character) => cp437::stream_char(character).into(),
        Keystroke::Key(key) => match NAMED.iter().find(|&&(_, known)| known == key) {
            Some((names, _)) => names.split(' ').next().unwrap_or_default().into(),
            None => keymap::translate(key, Level::Plain)
                .map_or_else(String::new, |(_, cap)| format!("Key{}", char::from(cap))),
        },
    }
}

fn typed_byte(glyph: char) -> Result<u8, String> {
    cp437::stream_byte(glyph)
        .filter(|&byte| byte != 0)
        .ok_or_else(|| format!("{glyph:?} cannot be typed in code page 437"))
}

/// The keystrokes for `text`, in which every kind of line end is Enter.
pub fn typed_bytes(text: &str) -> Result<Vec<u8>, String> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(format!("the text is longer than {MAX_TEXT_BYTES} bytes"));
    }
    text.replace("\r\n", "\r").replace('\n', "\r").chars().map(typed_byte).collect()
}

/// Converts pasted text to keystrokes. Control characters and characters outside CP437 become `?`.
pub fn pasted_bytes(text: &str) -> Result<Vec<u8>, String> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(format!("Not pasted: more than {} KB", MAX_TEXT_BYTES >> 10));
    }
    let keystroke = |glyph| match glyph {
        '\r' | '\n' => b'\r',
        '\t' => b'\t',
        _ => cp437::printable(glyph).unwrap_or(b'?'),
    };
    Ok(text.replace("\r\n", "\n").chars().map(keystroke).collect())
}
