//! The console's input on Windows.

use crate::frontend::live::Descriptor;
use crate::frontend::tty::keys::TRUE_ALT;
use crossterm::event::{self, Event, KeyCode, KeyModifiers};
use std::io;
use std::os::windows::io::AsRawHandle;
use std::time::Duration;

pub struct Keyboard(io::Stdin);

/// The console tells Alt from Esc, and reports AltGr as Ctrl and Alt with the character that it types.
fn with_true_modifiers(mut event: Event) -> Event {
    if let Event::Key(key) = &mut event
        && key.modifiers.contains(KeyModifiers::ALT)
    {
        let is_typed = matches!(key.code, KeyCode::Char(glyph) if !glyph.is_ascii_alphanumeric());
        if is_typed && key.modifiers.contains(KeyModifiers::CONTROL) {
            key.modifiers = KeyModifiers::NONE;
        } else {
            key.modifiers.toggle(KeyModifiers::ALT | TRUE_ALT);
        }
    }
    event
}

impl Keyboard {
    pub fn open() -> io::Result<Self> {
        Ok(Self(io::stdin()))
    }

    pub fn take_events(&mut self) -> io::Result<Vec<Event>> {
        let mut events = Vec::new();
        while event::poll(Duration::ZERO)? {
            events.push(with_true_modifiers(event::read()?));
        }
        Ok(events)
    }

    pub fn descriptors(&self) -> Vec<Descriptor> {
        vec![self.0.as_raw_handle() as Descriptor]
    }
}
