//! How much one run may add to a drive. The host is not asked, so every run sees the same free space.

use serde::{Deserialize, Serialize};
use std::io::{self, ErrorKind};

/// The disk is full at this many added bytes. Deleting or truncating a file frees its bytes.
pub const MAX_ADDED_BYTES: u64 = 128 << 20;
/// Files and folders.
pub const MAX_ADDED_NAMES: u32 = 65_536;
/// The size that every drive claims to have.
pub const DRIVE_SIZE: u64 = 2 * MAX_ADDED_BYTES;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Quota {
    bytes: u64,
    names: u32,
}

impl Default for Quota {
    fn default() -> Self {
        Self { bytes: MAX_ADDED_BYTES, names: MAX_ADDED_NAMES }
    }
}

impl Quota {
    /// Clamps a quota that comes from a saved state to the initial quota.
    pub fn bounded(self) -> Self {
        Self { bytes: self.bytes.min(MAX_ADDED_BYTES), names: self.names.min(MAX_ADDED_NAMES) }
    }

    pub fn free_bytes(&self) -> u64 {
        self.bytes
    }

    pub fn check_size(&self, old: u64, new: u64) -> io::Result<()> {
        if new.saturating_sub(old) > self.bytes { Err(ErrorKind::StorageFull.into()) } else { Ok(()) }
    }

    pub fn note_size(&mut self, old: u64, new: u64) {
        self.bytes = self.bytes.saturating_add(old).saturating_sub(new).min(MAX_ADDED_BYTES);
    }

    pub fn check_name(&self) -> io::Result<()> {
        if self.names == 0 { Err(ErrorKind::StorageFull.into()) } else { Ok(()) }
    }

    pub fn note_new_name(&mut self) {
        self.names = self.names.saturating_sub(1);
    }

    pub fn note_removed_name(&mut self) {
        self.names = MAX_ADDED_NAMES.min(self.names + 1);
    }
}
