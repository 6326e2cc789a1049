//! The terminal's input on Unix. crossterm's reader blocks on a sequence that it does not know.

use crate::frontend::live::{Descriptor, until_readable};
use crate::frontend::tty::InputReader;
use crossterm::event::Event;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::os::fd::{AsFd, AsRawFd};
use std::time::{Duration, Instant};

/// At most this many bytes are read before the machine runs again.
const READ_SIZE: usize = 4096;

pub struct Keyboard {
    /// Standard input, unbuffered: `poll` would not see buffered bytes.
    input: File,
    reader: InputReader,
    last_read: Instant,
}

impl Keyboard {
    pub fn open() -> io::Result<Self> {
        let input = io::stdin().as_fd().try_clone_to_owned()?.into();
        Ok(Self { input, reader: InputReader::default(), last_read: Instant::now() })
    }

    pub fn take_events(&mut self) -> io::Result<Vec<Event>> {
        let mut events = Vec::new();
        if until_readable(&[self.input.as_raw_fd()], Duration::ZERO) {
            self.read(&mut events)?;
        } else if self.reader.timeout().is_some_and(|timeout| self.last_read.elapsed() >= timeout) {
            self.reader.flush(&mut events);
        }
        Ok(events)
    }

    fn read(&mut self, events: &mut Vec<Event>) -> io::Result<()> {
        let mut buffer = [0; READ_SIZE];
        let count = match self.input.read(&mut buffer) {
            Ok(0) => return Err(io::Error::other("it has hung up")),
            Err(error) if matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::WouldBlock) => 0,
            read => read?,
        };
        for &byte in &buffer[..count] {
            self.reader.feed(byte, events);
        }
        self.last_read = Instant::now();
        Ok(())
    }

    /// The descriptors to poll. There are none while the reader is waiting for a timeout.
    pub fn descriptors(&self) -> Vec<Descriptor> {
        Vec::from_iter(self.reader.timeout().is_none().then(|| self.input.as_raw_fd()))
    }
}
