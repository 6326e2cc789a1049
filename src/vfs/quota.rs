//! How much one run may add to a drive. The host is not asked, so every run sees the same free space.

use serde::{Deserialize, Serialize};
use std::io::{self, ErrorKind};
use std::rc::Rc;

/// The disk is full at this many added bytes. Deleting or truncating a file frees its bytes.
pub const MAX_ADDED_BYTES: u64 = 128 << 20;
/// Files and folders.
pub const MAX_ADDED_NAMES: u32 = 65_536;
/// The size that every drive claims to have.
pub const DRIVE_SIZE: u64 = 2 * MAX_ADDED_BYTES;
/// What a name counts for in a [`SharedQuota`].
pub const BYTES_PER_NAME: u64 = 4_096;

/// A further limit, on what many runs add together.
pub trait SharedQuota {
    /// Makes sure that this run may add `bytes`, and returns how many of them it may.
    fn reserve(&self, bytes: u64) -> u64;
    fn note_size(&self, old: u64, new: u64);
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Quota {
    bytes: u64,
    names: u32,
    #[serde(skip)]
    pub shared: Option<Rc<dyn SharedQuota>>,
}

impl Default for Quota {
    fn default() -> Self {
        Self { bytes: MAX_ADDED_BYTES, names: MAX_ADDED_NAMES, shared: None }
    }
}

impl Quota {
    /// Takes the counts of a saved state, but no more than a new run has.
    pub fn restore(&mut self, saved: &Self) {
        self.bytes = saved.bytes.min(MAX_ADDED_BYTES);
        self.names = saved.names.min(MAX_ADDED_NAMES);
    }

    pub fn free_bytes(&self) -> u64 {
        self.bytes
    }

    /// How many of `wanted` further bytes fit.
    pub fn room_for(&self, wanted: u64) -> u64 {
        let own = wanted.min(self.bytes);
        self.shared.as_ref().map_or(own, |shared| shared.reserve(own))
    }

    pub fn check_size(&self, old: u64, new: u64) -> io::Result<()> {
        let growth = new.saturating_sub(old);
        if growth > self.bytes || self.room_for(growth) < growth {
            return Err(ErrorKind::StorageFull.into());
        }
        Ok(())
    }

    pub fn note_size(&mut self, old: u64, new: u64) {
        self.bytes = self.bytes.saturating_add(old).saturating_sub(new).min(MAX_ADDED_BYTES);
        self.note_shared(old, new);
    }

    fn note_shared(&self, old: u64, new: u64) {
        if let Some(shared) = &self.shared {
            shared.note_size(old, new);
        }
    }

    pub fn check_name(&self) -> io::Result<()> {
        let is_full =
            self.shared.as_ref().is_some_and(|shared| shared.reserve(BYTES_PER_NAME) < BYTES_PER_NAME);
        if self.names == 0 || is_full { Err(ErrorKind::StorageFull.into()) } else { Ok(()) }
    }

    pub fn note_new_name(&mut self) {
        self.names = self.names.saturating_sub(1);
        self.note_shared(0, BYTES_PER_NAME);
    }

    pub fn note_removed_name(&mut self) {
        self.names = MAX_ADDED_NAMES.min(self.names + 1);
        self.note_shared(BYTES_PER_NAME, 0);
    }
}
