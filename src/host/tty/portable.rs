//! The console's input on Windows, where keys arrive whole.

use crate::host::live::Descriptor;
use crossterm::event::{self, Event};
use std::io;
use std::time::Duration;

pub struct Keyboard;

impl Keyboard {
    pub fn open() -> io::Result<Self> {
        Ok(Self)
    }

    pub fn take_events(&mut self) -> io::Result<Vec<Event>> {
        let mut events = Vec::new();
        while event::poll(Duration::ZERO)? {
            events.push(event::read()?);
        }
        Ok(events)
    }

    /// Nothing to sleep on, so the loop polls.
    pub fn descriptors(&self) -> Vec<Descriptor> {
        Vec::new()
    }
}
