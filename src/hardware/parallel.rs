//! LPT1, with a printer that takes each byte at once.

use serde::{Deserialize, Serialize};

/// The data register. The status and control registers follow it.
pub const LPT1: u16 = 0x378;
pub const STATUS: u16 = 1;
pub const CONTROL: u16 = 2;
pub const PARALLEL_LINE: u8 = 7;

// In the control register.
pub const STROBE: u8 = 0x01;
/// Low resets the printer.
pub const NOT_INITIALISE: u8 = 0x04;
pub const SELECT: u8 = 0x08;
const INTERRUPT_ENABLE: u8 = 0x10;
const UNUSED_CONTROL: u8 = 0xE0;

/// Not busy, no acknowledge pulse, selected and no error. The low three bits are not wired.
const READY: u8 = 0xDF;
/// Busy, out of paper and in error.
const OUT_OF_PAPER: u8 = 0x77;
/// The printer has paper for this many bytes in one run.
pub const PAPER_BYTES: usize = 64 << 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct ParallelPort {
    data: u8,
    control: u8,
    /// What has been printed since the host last took it. No state can take that back.
    #[serde(skip)]
    printed: Vec<u8>,
    /// How much the host has taken.
    #[serde(skip)]
    pub paper_used: usize,
}

impl Default for ParallelPort {
    fn default() -> Self {
        Self { data: 0, control: SELECT | NOT_INITIALISE, printed: Vec::new(), paper_used: 0 }
    }
}

impl ParallelPort {
    fn paper_left(&self) -> usize {
        PAPER_BYTES.saturating_sub(self.paper_used + self.printed.len())
    }

    pub fn read(&self, port: u16) -> u8 {
        match port - LPT1 {
            STATUS if self.paper_left() == 0 => OUT_OF_PAPER,
            STATUS => READY,
            CONTROL => self.control | UNUSED_CONTROL,
            _ => self.data,
        }
    }

    /// Returns whether the printer's acknowledgement raises the port's interrupt.
    pub fn write(&mut self, port: u16, byte: u8) -> bool {
        match port - LPT1 {
            STATUS => {}
            CONTROL => {
                let before = std::mem::replace(&mut self.control, byte);
                if byte & !before & STROBE != 0 {
                    return self.print(&[self.data]) && byte & INTERRUPT_ENABLE != 0;
                }
            }
            _ => self.data = byte,
        }
        false
    }

    /// Sends bytes as a driver does. Returns false if the paper has run out.
    pub fn print(&mut self, bytes: &[u8]) -> bool {
        let room = self.paper_left();
        self.printed.extend(&bytes[..bytes.len().min(room)]);
        bytes.len() <= room
    }

    pub fn take_printed(&mut self) -> Vec<u8> {
        self.paper_used += self.printed.len();
        std::mem::take(&mut self.printed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_is_printed_once_for_each_strobe() {
        let mut port = ParallelPort::default();
        port.write(LPT1, b'A');
        let interrupts = [0x0D, 0x0D, 0x0C, 0x1D].map(|control| port.write(LPT1 + CONTROL, control));
        assert_eq!((port.take_printed(), interrupts), (b"AA".to_vec(), [false, false, false, true]));
    }

    #[test]
    fn the_paper_runs_out() {
        let mut port = ParallelPort { paper_used: PAPER_BYTES - 1, ..ParallelPort::default() };
        assert!(!port.print(b"AB"));
        assert_eq!((port.read(LPT1 + STATUS) & 0x20, port.take_printed()), (0x20, b"A".to_vec()));
    }
}
