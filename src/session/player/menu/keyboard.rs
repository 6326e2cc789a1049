//! The keyboard on the screen.

use super::entry::{Action, Entry};
use crate::hardware::game_port::PadButton;
use crate::hardware::keyboard::Scancode;
use crate::machine::Keystroke;
use crate::machine::key_names::{name, parse_key};
use crate::pc::Key;
use crate::session::settings::Settings;
use std::ops::Range;

/// This key stands for a button's usual function, or for typing nothing.
const NO_KEY: &str = "None";
/// Each row's first column, and the names of its keys.
const ROWS: [(usize, &str); 8] = [
    (4, "Esc F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12"),
    (4, "` 1 2 3 4 5 6 7 8 9 0 - = Backspace"),
    (4, "Tab Q W E R T Y U I O P [ ] \\"),
    (11, "A S D F G H J K L ; ' Enter"),
    (4, "Shift Z X C V B N M , . / RightShift"),
    (4, "Ctrl Alt Space Ins Del Home End PgUp PgDn"),
    (4, "Left Up Down Right PadPlus PadMinus Pause"),
    (4, "Pad1 Pad2 Pad3 Pad4 Pad5 Pad6 Pad7 Pad8 Pad9 None"),
];

/// Each key's name, row and columns.
pub fn layout() -> Vec<(&'static str, usize, Range<usize>)> {
    let mut keys = Vec::new();
    for (row, (mut column, names)) in ROWS.into_iter().enumerate() {
        for name in names.split(' ') {
            keys.push((name, row, column..column + name.len() + 2));
            column += name.len() + 3;
        }
    }
    keys
}

pub fn cap(key: Scancode) -> String {
    let name = name(Keystroke::Key(key));
    name.strip_prefix("Key").map_or(name.clone(), str::to_uppercase)
}

pub fn entries(button: Option<PadButton>, settings: &Settings, latched: &[Scancode]) -> Vec<Entry> {
    let held = String::from_iter(latched.iter().map(|&key| format!(" {} is held.", cap(key))));
    let entry = |(name, ..): (&str, _, _)| {
        let key = parse_key(name).ok().filter(|_| name != NO_KEY);
        match (button, key) {
            (Some(button), _) => {
                let help = format!(
                    "Choose a key for the pad's {}. {NO_KEY} gives it its usual function.",
                    button.name()
                );
                Entry::new(name, help, Action::Map(button, key))
                    .first_if(key.is_some() && key == settings.key_of(button))
            }
            (None, _) => Entry::new(
                name,
                format!("Choose a key to type.{held}"),
                key.map_or(Action::Back, Action::Type),
            ),
        }
    };
    layout().into_iter().map(entry).collect()
}

/// The key that an arrow leads to, or the one with a typed character.
pub fn target_of(key: Key, selected: usize) -> Option<usize> {
    let keys = layout();
    let (_, row, columns) = keys.get(selected)?;
    let nearest_in = |wanted: usize| {
        let distance =
            |&index: &usize| (keys[index].2.start + keys[index].2.end).abs_diff(columns.start + columns.end);
        (0..keys.len()).filter(|&index| keys[index].1 == wanted % ROWS.len()).min_by_key(distance)
    };
    match key {
        Key::Left => Some((selected + keys.len() - 1) % keys.len()),
        Key::Right => Some((selected + 1) % keys.len()),
        Key::Up => nearest_in(row + ROWS.len() - 1),
        Key::Down => nearest_in(row + 1),
        Key::Char(glyph) => keys.iter().position(|(name, ..)| name.eq_ignore_ascii_case(&glyph.to_string())),
        _ => None,
    }
}
