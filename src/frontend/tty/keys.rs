//! From a terminal's keys to strokes. A terminal reports no releases, so each key is a tap.

use crate::frontend::live::Event;
use crate::machine::key_names::parse_chord;
use crossterm::event::{self, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

/// Marks an Alt that the host reported as a modifier, as opposed to an ESC prefix.
pub const TRUE_ALT: KeyModifiers = KeyModifiers::META;

pub fn events(event: event::Event) -> Vec<Event> {
    match event {
        event::Event::Key(key) => taps(key),
        event::Event::Paste(text) => vec![Event::Paste(text)],
        _ => Vec::new(),
    }
}

fn taps(key: KeyEvent) -> Vec<Event> {
    let is_ctrl = key.modifiers.contains(KeyModifiers::CONTROL);
    let name = match key.code {
        _ if key.kind == KeyEventKind::Release => return Vec::new(),
        // Ctrl+] and Ctrl+5 are the same byte.
        KeyCode::Char(']' | '5') if is_ctrl => return vec![Event::Close],
        KeyCode::Char(glyph) => glyph.to_string(),
        KeyCode::F(number) => format!("F{number}"),
        KeyCode::BackTab => "Tab".into(),
        KeyCode::KeypadBegin => "Pad5".into(),
        named => format!("{named:?}"),
    };
    let is_character = matches!(key.code, KeyCode::Char(_));
    let is_alt = key.modifiers.contains(KeyModifiers::ALT);
    let is_shift =
        (key.modifiers.contains(KeyModifiers::SHIFT) && !is_character) || key.code == KeyCode::BackTab;
    let modifiers = [(is_ctrl, "Ctrl+"), (key.modifiers.contains(TRUE_ALT), "Alt+"), (is_shift, "Shift+")];
    let held = String::from_iter(modifiers.into_iter().filter_map(|(is_held, name)| is_held.then_some(name)));
    // A terminal sends Alt with a key as ESC and that key. It is passed on as those two keys, since programs need Esc
    // more.
    let chords = [is_alt.then(|| "Esc".into()), Some(held + &name)];
    let mut events = Vec::new();
    for chord in chords.into_iter().flatten() {
        let strokes = parse_chord(&chord).unwrap_or_default();
        events.extend(strokes.iter().copied().map(Event::Press));
        events.extend(strokes.into_iter().rev().map(Event::Release));
    }
    events
}
