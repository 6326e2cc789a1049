//! How much one run may add to a drive. It is counted here, not asked of the host, so every run sees the same.

use serde::{Deserialize, Serialize};
use std::io::{self, ErrorKind};

/// Past this the disk is full. What the run deletes or cuts is given back.
pub const MOST_ADDED_BYTES: u64 = 128 << 20;
/// Files and folders.
pub const MOST_ADDED_NAMES: u32 = 65_536;
/// The size that every drive claims to have.
pub const DRIVE_SIZE: u64 = 2 * MOST_ADDED_BYTES;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Allowance {
    bytes: u64,
    names: u32,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { bytes: MOST_ADDED_BYTES, names: MOST_ADDED_NAMES }
    }
}

impl Allowance {
    /// No more than a run starts with, whatever a saved state claims.
    pub fn bounded(self) -> Self {
        Self { bytes: self.bytes.min(MOST_ADDED_BYTES), names: self.names.min(MOST_ADDED_NAMES) }
    }

    pub fn free_bytes(&self) -> u64 {
        self.bytes
    }

    pub fn check_size(&self, old: u64, new: u64) -> io::Result<()> {
        if new.saturating_sub(old) > self.bytes { Err(ErrorKind::StorageFull.into()) } else { Ok(()) }
    }

    pub fn note_size(&mut self, old: u64, new: u64) {
        self.bytes = self.bytes.saturating_add(old).saturating_sub(new).min(MOST_ADDED_BYTES);
    }

    pub fn check_name(&self) -> io::Result<()> {
        if self.names == 0 { Err(ErrorKind::StorageFull.into()) } else { Ok(()) }
    }

    pub fn note_new_name(&mut self) {
        self.names = self.names.saturating_sub(1);
    }

    pub fn note_removed_name(&mut self) {
        self.names = MOST_ADDED_NAMES.min(self.names + 1);
    }
}
