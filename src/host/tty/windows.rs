//! The console's input on Windows, where keys arrive whole.

use crate::host::live::Descriptor;
use crossterm::Command;
use crossterm::event::{self, DisableMouseCapture, EnableMouseCapture, Event, KeyCode, KeyModifiers};
use std::io;
use std::os::windows::io::AsRawHandle;
use std::time::Duration;

pub struct Keyboard {
    wants_mouse: bool,
}

/// The console tells Alt from Esc, and reports AltGr as Ctrl and Alt with the character that it types.
fn with_true_modifiers(mut event: Event) -> Event {
    if let Event::Key(key) = &mut event
        && key.modifiers.contains(KeyModifiers::ALT)
    {
        let is_typed = matches!(key.code, KeyCode::Char(glyph) if !glyph.is_ascii_alphanumeric());
        if is_typed && key.modifiers.contains(KeyModifiers::CONTROL) {
            key.modifiers = KeyModifiers::NONE;
        } else {
            key.modifiers.toggle(KeyModifiers::ALT | super::keys::TRUE_ALT);
        }
    }
    event
}

impl Keyboard {
    pub fn open() -> io::Result<Self> {
        // Asking also turns them on.
        if !crossterm::ansi_support::supports_ansi() {
            return Err(io::Error::other("it knows no ANSI sequences; Windows 10 or later is needed"));
        }
        Ok(Self { wants_mouse: false })
    }

    /// While the console keeps the mouse, it selects text by itself.
    pub fn want_mouse(&mut self, is_wanted: bool) {
        match (std::mem::replace(&mut self.wants_mouse, is_wanted), is_wanted) {
            (false, true) => drop(EnableMouseCapture.execute_winapi()),
            (true, false) => drop(DisableMouseCapture.execute_winapi()),
            _ => {}
        }
    }

    pub fn take_events(&mut self) -> io::Result<Vec<Event>> {
        let mut events = Vec::new();
        while event::poll(Duration::ZERO)? {
            events.push(with_true_modifiers(event::read()?));
        }
        Ok(events)
    }

    pub fn descriptors(&self) -> Vec<Descriptor> {
        vec![io::stdin().as_raw_handle() as Descriptor]
    }
}

/// The console's mode from before the mouse is a raw one, so that is given up afterwards.
impl Drop for Keyboard {
    fn drop(&mut self) {
        self.want_mouse(false);
    }
}
