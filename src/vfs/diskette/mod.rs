//! Diskette drives.
//!
//! One storage holds a whole set: the folder `DISK1` has the files of the first diskette, and `DISK1.IMG` its
//! sectors. The drive's root is the folder of the one that is inserted. So a set is layered, kept, saved and
//! recorded as any other storage is.

mod format;
mod image;
mod numbering;
#[cfg(test)]
mod tests;
mod writer;

pub use format::{Format, Geometry, SECTOR_SIZE};
pub use image::{Image, has_boot_code, has_own_boot_code};
pub use numbering::{Numbering, number_in, renumbered};
pub(super) use {
    format::LARGEST_IMAGE,
    image::{FatEntry, MAX_DEPTH, file_system, label_in},
    writer::{Files, key_of, write_files, write_label},
};

use super::{Drives, Kind, Location};
use serde::{Deserialize, Serialize};

pub const DRIVE_A: u8 = 0;

pub fn folder_name(number: usize) -> String {
    format!("DISK{number}")
}

pub fn image_name(number: usize) -> String {
    format!("DISK{number}.IMG")
}

/// The sectors of the inserted diskette as programs see them.
pub(super) struct SectorCache {
    /// The diskette's folder, and the counts of changes by this run and by others, for which they are valid.
    pub version: (Location, u64, u64),
    /// `None` if the files do not fit.
    pub bytes: Option<Vec<u8>>,
    /// Whether the stored image has these bytes.
    pub is_stored: bool,
}

/// The diskettes of a drive.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct DisketteSet {
    pub count: u8,
    /// Counted from 1.
    pub inserted: u8,
    /// The drive's change line, which stays active until the BIOS has been asked.
    has_changed: bool,
}

impl DisketteSet {
    pub(super) fn of(count: u8) -> Option<Self> {
        (count > 0).then_some(Self { count, inserted: 1, has_changed: false })
    }

    /// A saved drive, with the diskettes that this set has.
    pub(super) fn with_state_of(self, saved: Self) -> Self {
        if saved.inserted <= self.count {
            Self { count: self.count, ..saved }
        } else {
            Self { has_changed: true, ..self }
        }
    }

    /// The number of the one after the inserted one. The first follows the last.
    pub fn next(self) -> u8 {
        if self.inserted < self.count { self.inserted + 1 } else { 1 }
    }
}

impl Drives {
    pub fn diskettes(&self, drive: u8) -> Option<DisketteSet> {
        self.volumes.get(&drive)?.diskettes
    }

    /// The first drive that has several diskettes.
    pub fn diskette_set(&self) -> Option<(u8, DisketteSet)> {
        let mut sets = self.volumes.iter().filter_map(|(&drive, volume)| Some((drive, volume.diskettes?)));
        sets.find(|(_, set)| set.count > 1)
    }

    /// Files that are open stay those of their own diskette. A number that the set lacks does nothing.
    pub fn insert_diskette(&mut self, number: u8) {
        let Some((drive, set)) = self.diskette_set() else { return };
        let Some(volume) = self.volumes.get_mut(&drive).filter(|_| (1..=set.count).contains(&number)) else {
            return;
        };
        volume.diskettes = Some(DisketteSet { inserted: number, has_changed: true, ..set });
        if !matches!(volume.storage.kind(&volume.current_location()), Ok(Some(Kind::Folder))) {
            volume.current.clear();
        }
    }

    pub fn take_diskette_change(&mut self, drive: u8) -> bool {
        let set = self.volumes.get_mut(&drive).and_then(|volume| volume.diskettes.as_mut());
        set.is_some_and(|set| std::mem::take(&mut set.has_changed))
    }
}
