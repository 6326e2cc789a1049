//! The drives to mount on a machine before it is powered on.

use super::storage::Storage;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Mounts {
    /// By drive number.
    pub storages: BTreeMap<u8, Box<dyn Storage>>,
    /// The current drive and folder at the start, if not `C:\`.
    pub start: Option<String>,
}

impl Mounts {
    /// Replaces each storage with the result of `wrap`.
    pub fn wrapped(self, mut wrap: impl FnMut(u8, Box<dyn Storage>) -> Box<dyn Storage>) -> Self {
        let storages = self.storages.into_iter().map(|(drive, storage)| (drive, wrap(drive, storage)));
        Self { storages: storages.collect(), start: self.start }
    }
}
