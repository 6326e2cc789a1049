//! Diskette drives.
//!
//! One storage holds a whole set: the folder `DISK1` has the files of the first diskette, and `DISK1.IMG` its
//! sectors. The drive's root is the folder of the one that is inserted. So a set is layered, kept, saved and
//! recorded as any other storage is.

mod format;
mod image;

pub use format::{Format, Geometry, SECTOR_SIZE};
pub use image::{Image, has_boot_code, has_own_boot_code};

use super::{Access, DirEntry, Disposition, Drives, Kind, Location, OpenMode, Sharing, not_found};
use serde::{Deserialize, Serialize};
use std::io::{self, ErrorKind};

pub const DRIVE_A: u8 = 0;

pub fn folder_name(number: u8) -> String {
    format!("DISK{number}")
}

pub fn image_name(number: u8) -> String {
    format!("DISK{number}.IMG")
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

    fn image(&self, drive: u8) -> io::Result<Location> {
        Ok(Location::of(&image_name(self.diskettes(drive).ok_or_else(not_found)?.inserted)))
    }

    /// Opens the sectors of the inserted diskette, and checks that it has `count` of them from `first` on.
    fn open_sectors(
        &mut self,
        drive: u8,
        access: Access,
        first: usize,
        count: usize,
    ) -> io::Result<Box<dyn super::OpenFile>> {
        let (image, mode) = (self.image(drive)?, OpenMode { access, sharing: Sharing::DenyNone });
        let storage = &mut self.volumes.get_mut(&drive).ok_or_else(not_found)?.storage;
        let size = storage.kind(&image)?.map_or(0, Kind::size);
        if first as u64 + count as u64 > size / SECTOR_SIZE as u64 {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        storage.open(&image, mode, Disposition::Existing)
    }

    /// Fails with `UnexpectedEof` beyond the last sector.
    pub fn read_sectors(&mut self, drive: u8, first: usize, count: usize) -> io::Result<Vec<u8>> {
        let mut image = self.open_sectors(drive, Access::Read, first, count)?;
        let mut bytes = vec![0; count * SECTOR_SIZE];
        image.read_at((first * SECTOR_SIZE) as u64, &mut bytes)?;
        Ok(bytes)
    }

    pub fn write_sectors(&mut self, drive: u8, first: usize, bytes: &[u8]) -> io::Result<()> {
        let mut file =
            self.open_sectors(drive, Access::ReadWrite, first, bytes.len().div_ceil(SECTOR_SIZE))?;
        let (written, image, now) =
            (file.write_at((first * SECTOR_SIZE) as u64, bytes), self.image(drive)?, self.now);
        if let Some(volume) = self.volumes.get_mut(&drive) {
            volume.note_stamp(&image, now);
        }
        if written? < bytes.len() { Err(ErrorKind::StorageFull.into()) } else { Ok(()) }
    }

    /// The first two sectors, and the size of the image.
    fn image_start(&mut self, drive: u8) -> Option<(Vec<u8>, usize)> {
        let size = self.open_sectors(drive, Access::Read, 0, 0).ok()?.size().ok()?;
        Some((self.read_sectors(drive, 0, 2).ok()?, size.try_into().ok()?))
    }

    pub fn diskette_geometry(&mut self, drive: u8) -> Option<Geometry> {
        self.image_start(drive).and_then(|(start, size)| Geometry::of_image(&start, size))
    }

    /// `None` unless the drive has a diskette with DOS's file system.
    pub fn diskette_format(&mut self, drive: u8) -> Option<Format> {
        self.image_start(drive).and_then(|(start, size)| Format::of(&start, size))
    }

    pub fn diskette_label(&mut self, drive: u8) -> Option<DirEntry> {
        let format = self.diskette_format(drive)?;
        let first = format.first_root_sector();
        image::label_in(&self.read_sectors(drive, first, format.first_data_sector() - first).ok()?)
    }
}
