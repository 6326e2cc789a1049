//! A block that the DSP moves by DMA. Its progress is computed from the clock, in the DSP's microseconds.

use super::adpcm::Encoding;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum TransferKind {
    Output(Encoding),
    /// Nothing is plugged in, so every sample is silence.
    Input,
    /// Counts samples without DMA.
    Silence,
    /// The answer to command E2h, by which Creative's drivers check the channel. It raises no interrupt.
    Identification(u8),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Transfer {
    pub kind: TransferKind,
    /// The bytes left in the block, less one.
    pub count: u16,
    pub is_auto_init: bool,
    /// Whether the next byte is a whole sample, from which ADPCM starts.
    pub has_reference: bool,
    pub is_paused: bool,
}

impl Transfer {
    pub fn bytes_left(&self) -> u64 {
        u64::from(self.count) + 1
    }

    pub fn samples_per_byte(&self) -> u64 {
        match self.kind {
            TransferKind::Output(encoding) => encoding.samples_per_byte(),
            _ => 1,
        }
    }

    /// How many bytes can move, if the DMA channel has `available`.
    pub fn bytes_possible(&self, available: u64) -> u64 {
        match self.kind {
            _ if self.is_paused => 0,
            TransferKind::Silence => self.bytes_left(),
            _ => self.bytes_left().min(available),
        }
    }
}

/// Bytes of one block that have come due.
pub struct Burst {
    /// As it was before them.
    pub transfer: Transfer,
    pub length: u64,
    /// The microsecond of the first, and the microseconds of each sample.
    pub start: u64,
    pub period: u64,
}
