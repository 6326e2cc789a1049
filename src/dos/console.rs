//! The console: the PC's own screen and keyboard, a terminal on COM1, or a batch job's standard streams.

use super::ansi::{AnsiSys, Parser};
use super::transcript::Transcript;
use crate::text::END_OF_FILE;
use serde::{Deserialize, Serialize};

/// The cycles that DOS, ANSI.SYS and the BIOS take for one byte: about 8,000 bytes a second at 4.77 MHz.
pub const CYCLES_PER_BYTE: u64 = 600;
/// Console output appears this many bytes at a time.
pub const BURST: usize = 16;
/// A binary can seek back this far in standard input.
const MAX_REWIND: usize = 16 << 20;

pub enum Console {
    Screen,
    /// A terminal of this type is on COM1.
    Serial(&'static str),
    Batch(Batch),
}

/// The state of the CON driver.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ConsoleDriver {
    pub ansi: AnsiSys,
    /// DOS reports a key with no character as 0 and then its scan code, which waits here.
    pub pending: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Output,
    Errors,
}

#[derive(Debug, PartialEq)]
pub enum Printed {
    /// Output of a Rust program, with `\n` line ends.
    Text(String),
    /// Output of a binary, unchanged.
    Bytes(Vec<u8>),
}

/// How urgently a batch job needs more standard input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Demand {
    #[default]
    Nothing,
    /// The program has polled for input. It is waiting for input if it goes idle.
    WhenIdle,
    /// The program has asked whether input is ready, and continues if there is none.
    IfReady,
    Waiting,
}

/// A batch job's standard streams. The host drains `printed`, and supplies input on demand.
#[derive(Default)]
pub struct Batch {
    pub printed: Vec<(Stream, Printed)>,
    pub input: StandardInput,
    /// Standard output is closed or full.
    pub output_failed: bool,
    /// The job has written its files, and its output is only a report.
    pub has_done_work: bool,
    /// Whether standard input and standard output are a terminal of the host's.
    pub is_terminal: [bool; 2],
    pub escapes: Parser,
    pub transcript: Transcript,
}

/// In code page 437, with the line ends of DOS unless it is raw.
#[derive(Default)]
pub struct StandardInput {
    bytes: Vec<u8>,
    /// The number of bytes that have been discarded from the front of `bytes`.
    discarded: u64,
    position: usize,
    pub has_ended: bool,
    pub demand: Demand,
    /// Whether the host has checked for more input and found none.
    pub is_silent: bool,
}

impl Console {
    pub fn is_screen(&self) -> bool {
        matches!(self, Self::Screen)
    }

    pub fn as_batch(&mut self) -> Option<&mut Batch> {
        if let Self::Batch(batch) = self { Some(batch) } else { None }
    }
}

impl Batch {
    pub fn print_bytes(&mut self, stream: Stream, bytes: &[u8]) {
        match self.printed.last_mut() {
            Some((last, Printed::Bytes(earlier))) if *last == stream => earlier.extend(bytes),
            _ => self.printed.push((stream, Printed::Bytes(bytes.to_vec()))),
        }
    }
}

impl StandardInput {
    /// An empty slice marks the end of the input.
    pub fn append(&mut self, bytes: &[u8]) {
        if self.position > 2 * MAX_REWIND {
            self.bytes.drain(..MAX_REWIND);
            self.discarded += MAX_REWIND as u64;
            self.position -= MAX_REWIND;
        }
        self.bytes.extend(bytes);
        self.has_ended |= bytes.is_empty();
        self.demand = Demand::Nothing;
        self.is_silent = false;
    }

    pub fn note_silence(&mut self) {
        self.demand = Demand::Nothing;
        self.is_silent = true;
    }

    pub fn unread(&self) -> &[u8] {
        &self.bytes[self.position..]
    }

    pub fn take(&mut self, most: usize) -> Vec<u8> {
        let taken = self.unread()[..most.min(self.unread().len())].to_vec();
        self.position += taken.len();
        taken
    }

    pub fn position(&self) -> u64 {
        self.discarded + self.position as u64
    }

    /// Clamps `position` to the buffered bytes.
    pub fn seek(&mut self, position: u64) {
        self.position = position.saturating_sub(self.discarded).min(self.bytes.len() as u64) as usize;
    }

    pub fn ask(&mut self, demand: Demand) {
        if !self.has_ended {
            self.demand = self.demand.max(demand);
        }
    }

    /// The next byte as a keystroke: any line end is one Enter, and 1A is the end of the input.
    pub fn keystroke(&mut self, demand: Demand) -> Option<u8> {
        loop {
            let follows_return = self.bytes[..self.position].ends_with(b"\r");
            match self.unread().first() {
                Some(&END_OF_FILE) => {
                    self.has_ended = true;
                    return None;
                }
                Some(b'\n') if follows_return => self.position += 1,
                Some(&byte) => {
                    self.position += 1;
                    return Some(if byte == b'\n' { b'\r' } else { byte });
                }
                None => {
                    self.ask(demand);
                    return None;
                }
            }
        }
    }
}
