//! The sectors of the inserted diskette, which agree with its files.
//!
//! What a program reads is the stored image, with the files as they are now written into it. What it writes changes
//! the stored image, and each file that this makes different.

use super::diskette::{
    FatEntry, Files, Format, Geometry, LARGEST_IMAGE, MAX_DEPTH, SECTOR_SIZE, SectorCache, file_system,
    image_name, key_of, label_in, write_files, write_label,
};
use super::volume::Volume;
use super::{Access, DirEntry, Disposition, Drives, Kind, Location, OpenMode, Sharing, not_found};
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::ops::Range;

/// This bounds the work of one call. 2.88 MB has 2,863 clusters.
const MAX_ENTRIES: usize = 4_096;
const TO_READ: OpenMode = OpenMode { access: Access::Read, sharing: Sharing::DenyNone };
const TO_WRITE: OpenMode = OpenMode { access: Access::ReadWrite, sharing: Sharing::DenyNone };

fn does_not_fit() -> io::Error {
    io::Error::new(ErrorKind::FileTooLarge, "its files take more room than the diskette has")
}

impl Volume {
    fn image(&self) -> io::Result<Location> {
        Ok(Location::of(&image_name(self.diskettes.ok_or_else(not_found)?.inserted.into())))
    }

    fn diskette_version(&mut self) -> io::Result<(Location, u64, u64)> {
        Ok((self.root(), self.change_count, self.storage.generation(&self.root())?))
    }

    /// The bytes that these sectors take in the image.
    fn sector_range(&mut self, first: usize, count: usize) -> io::Result<Range<usize>> {
        let size = self.storage.kind(&self.image()?)?.map_or(0, Kind::size).min(LARGEST_IMAGE as u64);
        if first as u64 + count as u64 > size / SECTOR_SIZE as u64 {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        Ok(first * SECTOR_SIZE..(first + count) * SECTOR_SIZE)
    }

    fn stored_sectors(&mut self, first: usize, count: usize) -> io::Result<Vec<u8>> {
        let range = self.sector_range(first, count)?;
        let mut bytes = vec![0; range.len()];
        let mut image = self.storage.open(&self.image()?, TO_READ, Disposition::Existing)?;
        image.read_at(range.start as u64, &mut bytes)?;
        Ok(bytes)
    }

    /// `None` if there are more than any diskette holds.
    fn diskette_files(&mut self) -> io::Result<Option<Files>> {
        let (mut files, mut folders, mut size) = (Files::new(), vec![self.root()], 0);
        while let Some(folder) = folders.pop() {
            for entry in Vec::from_iter(self.entries(&folder)?.values().copied()) {
                let Some(location) = self.find_short(&folder, entry.name)? else { continue };
                size += u64::from(entry.size);
                if files.len() == MAX_ENTRIES || size > 2 * LARGEST_IMAGE as u64 {
                    return Ok(None);
                }
                let bytes = (!entry.is_folder()).then(|| self.storage.read(&location).ok()).flatten();
                let key = key_of(self.below_root(&location));
                if entry.is_folder() && key.len() < MAX_DEPTH {
                    folders.push(location);
                }
                files.insert(key, (entry, bytes));
            }
        }
        Ok(Some(files))
    }

    fn current_sectors(&mut self) -> io::Result<&mut SectorCache> {
        let version = self.diskette_version()?;
        if let Some(cache) = self.sectors.take().filter(|cache| cache.version == version) {
            return Ok(self.sectors.insert(cache));
        }
        let size = self.storage.kind(&self.image()?)?.map_or(0, Kind::size).min(LARGEST_IMAGE as u64);
        let stored = self.stored_sectors(0, size as usize / SECTOR_SIZE)?;
        let mut bytes = stored.clone();
        let fits = match file_system(&stored) {
            Some((format, present)) => {
                self.diskette_files()?.and_then(|files| write_files(&mut bytes, format, &present, &files))
            }
            None => Some(()),
        };
        let is_stored = bytes == stored;
        Ok(self.sectors.insert(SectorCache { version, bytes: fits.map(|()| bytes), is_stored }))
    }

    fn locate_entry(&mut self, entry: &FatEntry) -> io::Result<Location> {
        entry.parts.iter().try_fold(self.root(), |folder, name| self.find(&folder, name))
    }

    fn remove_entry(&mut self, entry: &FatEntry) -> io::Result<()> {
        let location = self.locate_entry(entry)?;
        let Some(kind) = self.storage.kind(&location)? else { return Ok(()) };
        self.storage.remove(&location)?;
        self.quota.note_size(kind.size(), 0);
        self.quota.note_removed_name();
        self.note_removed(&location);
        Ok(())
    }

    /// Creates the file or folder if it is missing, and gives it the entry's date and attributes.
    fn put_entry(&mut self, entry: &FatEntry) -> io::Result<()> {
        let location = self.locate_entry(entry)?;
        if self.storage.kind(&location)?.is_none() {
            if let Some(bytes) = &entry.bytes {
                if self.storage.open(&location, TO_WRITE, Disposition::New)?.write_at(0, bytes)? < bytes.len()
                {
                    return Err(ErrorKind::StorageFull.into());
                }
            } else {
                self.storage.make_folder(&location)?;
            }
            self.quota.note_size(0, entry.kind.size());
            self.quota.note_new_name();
        }
        // The host may refuse these. No data is lost if it does.
        self.storage.set_attributes(&location, entry.attributes).ok();
        self.storage.set_stamp(&location, entry.stamp).ok();
        self.note_created(&location, entry.stamp);
        Ok(())
    }
}

/// The folders, and the files that can be read. `None` if there is no file system.
fn whole_entries(image: &[u8]) -> Option<BTreeMap<Vec<String>, FatEntry>> {
    let entries = file_system(image)?.1.into_iter();
    let whole = entries.filter(|entry| entry.kind == Kind::Folder || entry.bytes.is_some());
    Some(whole.map(|entry| (entry.parts.clone(), entry)).collect())
}

impl Drives {
    /// Fails with `UnexpectedEof` beyond the last sector, and with `FileTooLarge` if the files do not fit.
    pub fn read_sectors(&mut self, drive: u8, first: usize, count: usize) -> io::Result<Vec<u8>> {
        let volume = self.volumes.get_mut(&drive).ok_or_else(not_found)?;
        let range = volume.sector_range(first, count)?;
        // No file changes the boot sector.
        if range.end <= SECTOR_SIZE {
            return volume.stored_sectors(first, count);
        }
        let image = volume.current_sectors()?.bytes.as_ref().ok_or_else(does_not_fit)?;
        Ok(image.get(range).ok_or(ErrorKind::UnexpectedEof)?.to_vec())
    }

    /// Also fails with `PermissionDenied`, and writes nothing, if that would change a file that is open.
    pub fn write_sectors(&mut self, drive: u8, first: usize, bytes: &[u8]) -> io::Result<()> {
        let volume = self.volumes.get_mut(&drive).ok_or_else(not_found)?;
        let start = volume.sector_range(first, bytes.len().div_ceil(SECTOR_SIZE))?.start;
        let cache = volume.current_sectors()?;
        let mut image = cache.bytes.clone().ok_or_else(does_not_fit)?;
        let changed = if cache.is_stored { start..start + bytes.len() } else { 0..image.len() };
        let old = whole_entries(&image);
        let (had_files, old) = (old.is_some(), old.unwrap_or_default());
        image.get_mut(start..start + bytes.len()).ok_or(ErrorKind::UnexpectedEof)?.copy_from_slice(bytes);
        let new = whole_entries(&image);
        let (has_files, new) = (new.is_some(), new.unwrap_or_default());
        if new.len() > MAX_ENTRIES {
            return Err(does_not_fit());
        }
        let is_gone = |entry: &&FatEntry| new.get(&entry.parts).is_none_or(|now| now.bytes != entry.bytes);
        for entry in old.values().filter(is_gone) {
            let file = volume.locate_entry(entry)?;
            if self.open_files.files.values().any(|opened| opened.is(drive, &file)) {
                return Err(ErrorKind::PermissionDenied.into());
            }
        }

        let stored = volume.image()?;
        let mut file = volume.storage.open(&stored, TO_WRITE, Disposition::Existing)?;
        let written = file.write_at(changed.start as u64, &image[changed.clone()]);
        volume.note_stamp(&stored, self.now);
        if written? < changed.len() {
            return Err(ErrorKind::StorageFull.into());
        }
        for entry in old.values().rev().filter(is_gone) {
            volume.remove_entry(entry)?;
        }
        for entry in new.values() {
            let is_same = |old: &FatEntry| {
                (&old.bytes, old.stamp, old.attributes) == (&entry.bytes, entry.stamp, entry.attributes)
            };
            if !old.get(&entry.parts).is_some_and(is_same) {
                volume.put_entry(entry)?;
            }
        }
        // A file system that has just appeared lacks the files that were written before it.
        if had_files || !has_files {
            let version = volume.diskette_version()?;
            volume.sectors = Some(SectorCache { version, bytes: Some(image), is_stored: true });
        }
        Ok(())
    }

    /// The first two sectors, and the size of the image.
    fn image_start(&mut self, drive: u8) -> Option<(Vec<u8>, usize)> {
        let volume = self.volumes.get_mut(&drive)?;
        let size = volume.storage.kind(&volume.image().ok()?).ok()??.size();
        Some((volume.stored_sectors(0, 2).ok()?, size.try_into().ok()?))
    }

    pub fn diskette_geometry(&mut self, drive: u8) -> Option<Geometry> {
        self.image_start(drive).and_then(|(start, size)| Geometry::of_image(&start, size))
    }

    /// `None` unless the drive has a diskette with DOS's file system.
    pub fn diskette_format(&mut self, drive: u8) -> Option<Format> {
        self.image_start(drive).and_then(|(start, size)| Format::of(&start, size))
    }

    /// The first sector of the root folder, and how many it has.
    fn root_sectors(&mut self, drive: u8) -> Option<(usize, usize)> {
        let format = self.diskette_format(drive)?;
        Some((format.first_root_sector(), format.first_data_sector() - format.first_root_sector()))
    }

    pub fn diskette_label(&mut self, drive: u8) -> Option<DirEntry> {
        let (first, count) = self.root_sectors(drive)?;
        label_in(&self.volumes.get_mut(&drive)?.stored_sectors(first, count).ok()?).map(|(_, label)| label)
    }

    /// Replaces the label, or deletes it.
    pub fn set_diskette_label(&mut self, drive: u8, label: Option<DirEntry>) -> io::Result<()> {
        let (first, count) = self.root_sectors(drive).ok_or_else(not_found)?;
        let mut image = self.read_sectors(drive, 0, first + count)?;
        let format = self.diskette_format(drive).ok_or_else(not_found)?;
        write_label(&mut image, format, label).ok_or(ErrorKind::StorageFull)?;
        self.write_sectors(drive, first, &image[first * SECTOR_SIZE..])
    }
}
