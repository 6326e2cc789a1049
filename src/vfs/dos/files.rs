//! A binary's open files, which are read and written in place.

use super::open_files::{FileHandle, FileId};
use super::{DosDrives, Lookup, built_in_file};
use crate::vfs::contents::Contents;
use crate::vfs::error::DosError;
use crate::vfs::volume::Volume;
use crate::vfs::{
    Details, DirEntry, Disposition, DosPath, Kind, Location, OpenMode, Sharing, Stamp, attribute,
};
use std::io::ErrorKind;
use std::ops::Range;

const MAX_SIZE: u64 = u32::MAX as u64;

fn range(start: u32, length: u64) -> Range<u64> {
    start.into()..u64::from(start) + length
}

impl DosDrives<'_> {
    pub fn open(&mut self, path: &DosPath, mut mode: OpenMode) -> Result<FileId, DosError> {
        self.drive.open_files.check_capacity()?;
        let Lookup { location, entry } = self.look_up(path)?;
        let Some(entry) = entry else { return self.open_built_in(path.drive, location, mode) };
        let is_read_only = entry.attributes & attribute::READ_ONLY != 0;
        if entry.is_folder() || (is_read_only && mode.writes()) {
            return Err(DosError::AccessDenied);
        }
        // SHARE lets programs that use compatibility mode share a read-only file.
        if is_read_only && mode.sharing == Sharing::Compatible {
            mode.sharing = Sharing::DenyWrite;
        }
        let details = Details { attributes: entry.attributes, stamp: entry.stamp };
        self.open_stored(path.drive, location, mode, Disposition::Existing, details)
    }

    /// A built-in file that is opened for writing is first copied to the drive.
    fn open_built_in(&mut self, drive: u8, location: Location, mode: OpenMode) -> Result<FileId, DosError> {
        let bytes = built_in_file(drive, &location).ok_or(DosError::FileNotFound)?;
        let details = Details::plain(Kind::File { size: bytes.len() as u64 });
        if mode.writes() {
            let volume = self.volume(drive)?;
            volume.storage.write(&location, bytes)?;
            volume.note_created(&location, details.stamp);
            return self.open_stored(drive, location, mode, Disposition::Existing, details);
        }
        let opened = FileHandle::new(Box::new(Contents::from(bytes)), drive, None, mode, details.stamp);
        Ok(self.drive.open_files.add(opened))
    }

    fn open_stored(
        &mut self,
        drive: u8,
        location: Location,
        mode: OpenMode,
        how: Disposition,
        Details { attributes, stamp }: Details,
    ) -> Result<FileId, DosError> {
        if self.drive.is_private(drive, &location) {
            return Err(DosError::AccessDenied);
        }
        self.drive.open_files.check_sharing(drive, &location, mode)?;
        let closed_version = if mode.writes() { self.drive.read_if_watched(drive, &location) } else { None };
        let file = self.volume(drive)?.storage.open(&location, mode, how)?;
        let unarchived = (attributes & attribute::ARCHIVE == 0).then_some(attributes);
        let opened = FileHandle::new(file, drive, Some(location), mode, stamp);
        let opened = FileHandle { unarchived, closed_version, ..opened };
        Ok(self.drive.open_files.add(opened))
    }

    /// Creates or truncates a file. A file created as read-only can still be written until it is closed.
    pub fn create(
        &mut self,
        path: &DosPath,
        mode: OpenMode,
        attributes: u8,
        must_be_new: bool,
        now: Stamp,
    ) -> Result<FileId, DosError> {
        self.drive.open_files.check_capacity()?;
        let Lookup { location, entry } = self.look_up_new(path)?;
        if attributes & (attribute::DIRECTORY | attribute::VOLUME_LABEL) != 0 {
            return Err(DosError::AccessDenied);
        }
        let attributes = attributes & attribute::CHANGEABLE | attribute::ARCHIVE;
        let how = match entry {
            Some(old) if must_be_new && !old.is_folder() => return Err(DosError::FileExists),
            Some(old) if !may_replace(&old, attributes) => return Err(DosError::AccessDenied),
            Some(_) => Disposition::Truncate,
            None if self.volume(path.drive)?.quota.check_name().is_err() => {
                return Err(DosError::CannotMake);
            }
            None => Disposition::New,
        };
        let details = Details { attributes, stamp: now };
        let id = match self.open_stored(path.drive, location.clone(), mode, how, details) {
            // Another process has created the file since it was looked up.
            Err(DosError::FileExists) if !must_be_new => {
                self.open_stored(path.drive, location.clone(), mode, Disposition::Truncate, details)?
            }
            opened => opened?,
        };
        let volume = self.volume(path.drive)?;
        match entry {
            Some(old) => volume.quota.note_size(old.size.into(), 0),
            None => volume.quota.note_new_name(),
        }
        volume.note_created(&location, now);
        if attributes != entry.map_or(attribute::ARCHIVE, |old| old.attributes) {
            // The file is open by now, so a host that cannot set attributes is not an error.
            volume.storage.set_attributes(&location, attributes).ok();
        }
        Ok(id)
    }

    /// Fills `buffer` unless the file ends first.
    pub fn read_at(&mut self, id: FileId, position: u32, buffer: &mut [u8]) -> Result<usize, DosError> {
        self.drive.open_files.check_not_locked(id, &range(position, buffer.len() as u64))?;
        let opened = self.drive.open_files.get(id)?;
        if !opened.mode.reads() {
            return Err(DosError::AccessDenied);
        }
        Ok(opened.file.read_at(position.into(), buffer)?)
    }

    /// Returns how much was written, which is less than all when the disk is full.
    pub fn write_at(
        &mut self,
        id: FileId,
        position: u32,
        bytes: &[u8],
        now: Stamp,
    ) -> Result<usize, DosError> {
        self.drive.open_files.check_not_locked(id, &range(position, bytes.len() as u64))?;
        let (opened, volume) = self.writable(id)?;
        let (position, size) = (u64::from(position), opened.file.size()?);
        let growth = volume.quota.room_for((position + bytes.len() as u64).saturating_sub(size));
        let room = (size + growth).min(MAX_SIZE).saturating_sub(position);
        let bytes = &bytes[..room.min(bytes.len() as u64) as usize];
        if bytes.is_empty() {
            return Ok(0);
        }
        let written = match opened.file.write_at(position, bytes) {
            Err(cause) if cause.kind() == ErrorKind::StorageFull => return Ok(0),
            written => written?,
        };
        volume.quota.note_size(size, size.max(position + written as u64));
        note_written(opened, volume, now);
        Ok(written)
    }

    /// Truncates the file, or extends it with zeros.
    pub fn set_size(&mut self, id: FileId, size: u32, now: Stamp) -> Result<(), DosError> {
        let (old, new) = (self.drive.open_files.get(id)?.file.size()?, u64::from(size));
        self.drive.open_files.check_not_locked(id, &(old.min(new)..old.max(new)))?;
        let (opened, volume) = self.writable(id)?;
        volume.quota.check_size(old, new)?;
        opened.file.set_size(new)?;
        volume.quota.note_size(old, new);
        note_written(opened, volume, now);
        Ok(())
    }

    pub fn size(&mut self, id: FileId) -> Result<u32, DosError> {
        Ok(self.drive.open_files.get(id)?.file.size()?.min(MAX_SIZE) as u32)
    }

    pub fn stamp(&mut self, id: FileId) -> Result<Stamp, DosError> {
        let (opened, volume) = self.opened(id)?;
        Ok(opened.location.as_ref().and_then(|location| volume.written_at(location)).unwrap_or(opened.stamp))
    }

    /// The date persists after the file is closed, unless the file is written again.
    pub fn set_stamp(&mut self, id: FileId, stamp: Stamp) -> Result<(), DosError> {
        let (opened, volume) = self.opened(id)?;
        // The host may refuse, as for another user's file. This run sees the new date anyway.
        opened.file.set_stamp(stamp).ok();
        note_stamp(opened, volume, stamp);
        Ok(())
    }

    /// Never waits. The range may lie past the end of the file.
    pub fn lock(&mut self, id: FileId, start: u32, length: u32) -> Result<(), DosError> {
        self.drive.open_files.lock(id, range(start, length.into()))
    }

    pub fn unlock(&mut self, id: FileId, start: u32, length: u32) -> Result<(), DosError> {
        self.drive.open_files.unlock(id, range(start, length.into()))
    }

    pub fn commit(&mut self, id: FileId) -> Result<(), DosError> {
        let FileHandle { drive, location, .. } = self.drive.open_files.get(id)?;
        let (drive, location) = (*drive, location.clone());
        let closed_version = location.and_then(|location| self.drive.read_if_watched(drive, &location));
        let opened = self.drive.open_files.get(id)?;
        opened.closed_version = closed_version;
        Ok(opened.file.commit()?)
    }

    /// Also releases its locks, and the room of a deleted file.
    pub fn close(&mut self, id: FileId) -> Result<(), DosError> {
        // A watched file has a new closed version.
        if let Ok((_, volume)) = self.writable(id) {
            volume.change_count += 1;
        }
        if let Some(mut deleted) = self.drive.open_files.close(id)? {
            self.volume(deleted.drive)?.quota.note_size(deleted.file.size().unwrap_or(0), 0);
        }
        Ok(())
    }

    fn opened(&mut self, id: FileId) -> Result<(&mut FileHandle, &mut Volume), DosError> {
        let opened = self.drive.open_files.get(id)?;
        let volume = self.drive.volumes.get_mut(&opened.drive).ok_or(DosError::InvalidDrive)?;
        Ok((opened, volume))
    }

    fn writable(&mut self, id: FileId) -> Result<(&mut FileHandle, &mut Volume), DosError> {
        let (opened, volume) = self.opened(id)?;
        if opened.mode.writes() { Ok((opened, volume)) } else { Err(DosError::AccessDenied) }
    }
}

/// A hidden or system file can only be replaced by a file that has the same attribute.
fn may_replace(old: &DirEntry, attributes: u8) -> bool {
    let unmatched = (attribute::HIDDEN | attribute::SYSTEM) & !attributes;
    old.attributes & (attribute::READ_ONLY | attribute::DIRECTORY | unmatched) == 0
}

fn note_written(opened: &mut FileHandle, volume: &mut Volume, now: Stamp) {
    if let (Some(attributes), Some(location)) = (opened.unarchived.take(), &opened.location) {
        volume.storage.set_attributes(location, attributes | attribute::ARCHIVE).ok();
    }
    note_stamp(opened, volume, now);
}

fn note_stamp(opened: &mut FileHandle, volume: &mut Volume, stamp: Stamp) {
    opened.stamp = stamp;
    if let Some(location) = &opened.location {
        volume.note_stamp(location, stamp);
    }
}
