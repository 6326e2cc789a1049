//! The files that one machine has open, with SHARE's checks between them.
//!
//! A storage that other machines use too makes the same checks against those.

use crate::vfs::error::DosError;
use crate::vfs::{Location, OpenFile, OpenMode, Stamp};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Range;

/// The largest value of FILES= in CONFIG.SYS.
pub const MAX_OPEN_FILES: usize = 255;
pub const MAX_LOCKS: usize = 1_024;

/// Identifies an open file. Numbers are never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FileId(u64);

pub struct FileHandle {
    pub file: Box<dyn OpenFile>,
    pub drive: u8,
    /// `None` once it has been deleted.
    pub location: Option<Location>,
    pub mode: OpenMode,
    pub stamp: Stamp,
    /// The file's attributes, if they lack the archive bit. The first write sets that bit.
    pub unarchived: Option<u8>,
    pub locks: Vec<Range<u64>>,
    /// Once the file has been deleted: a number that all its handles have.
    pub deleted_as: Option<FileId>,
    /// For a [watched](crate::vfs::Drives::watched) file: its contents before this handle could change them.
    pub closed_version: Option<Vec<u8>>,
}

impl FileHandle {
    pub fn new(
        file: Box<dyn OpenFile>,
        drive: u8,
        location: Option<Location>,
        mode: OpenMode,
        stamp: Stamp,
    ) -> Self {
        let locks = Vec::new();
        Self {
            file,
            drive,
            location,
            mode,
            stamp,
            unarchived: None,
            locks,
            deleted_as: None,
            closed_version: None,
        }
    }

    pub fn is(&self, drive: u8, location: &Location) -> bool {
        self.drive == drive && self.location.as_ref() == Some(location)
    }
}

#[derive(Default)]
pub struct OpenFiles {
    pub files: BTreeMap<FileId, FileHandle>,
    pub last_id: u64,
}

impl OpenFiles {
    pub fn check_capacity(&self) -> Result<(), DosError> {
        if self.files.len() < MAX_OPEN_FILES { Ok(()) } else { Err(DosError::TooManyOpenFiles) }
    }

    pub fn add(&mut self, opened: FileHandle) -> FileId {
        self.last_id += 1;
        self.files.insert(FileId(self.last_id), opened);
        FileId(self.last_id)
    }

    pub fn get(&mut self, id: FileId) -> Result<&mut FileHandle, DosError> {
        self.files.get_mut(&id).ok_or(DosError::InvalidHandle)
    }

    /// Returns the handle if it was the last one to a deleted file.
    pub fn close(&mut self, id: FileId) -> Result<Option<FileHandle>, DosError> {
        let closed = self.files.remove(&id).ok_or(DosError::InvalidHandle)?;
        let is_last = self.files.values().all(|other| other.deleted_as != closed.deleted_as);
        Ok(Some(closed).filter(|closed| closed.deleted_as.is_some() && is_last))
    }

    pub fn check_sharing(&self, drive: u8, file: &Location, mode: OpenMode) -> Result<(), DosError> {
        let conflicts = |other: &FileHandle| other.is(drive, file) && !other.mode.agrees_with(mode);
        if self.files.values().any(conflicts) { Err(DosError::SharingViolation) } else { Ok(()) }
    }

    /// Fails if any of `range` is locked through another handle to the same file.
    pub fn check_not_locked(&self, id: FileId, range: &Range<u64>) -> Result<(), DosError> {
        let opened = self.files.get(&id).ok_or(DosError::InvalidHandle)?;
        let Some(location) = &opened.location else { return Ok(()) };
        for (other_id, other) in &self.files {
            if *other_id != id && overlaps_any(range, &other.locks) && other.is(opened.drive, location) {
                return Err(DosError::LockViolation);
            }
        }
        Ok(())
    }

    /// SHARE refuses a lock that overlaps any other, even the caller's own.
    pub fn lock(&mut self, id: FileId, range: Range<u64>) -> Result<(), DosError> {
        self.check_not_locked(id, &range)?;
        if self.files.values().map(|opened| opened.locks.len()).sum::<usize>() >= MAX_LOCKS {
            return Err(DosError::SharingBufferFull);
        }
        let opened = self.get(id)?;
        if overlaps_any(&range, &opened.locks) {
            return Err(DosError::LockViolation);
        }
        opened.file.lock(range.clone())?;
        opened.locks.push(range);
        Ok(())
    }

    /// The range must be exactly one that was locked.
    pub fn unlock(&mut self, id: FileId, range: Range<u64>) -> Result<(), DosError> {
        let opened = self.get(id)?;
        let index = opened.locks.iter().position(|lock| *lock == range).ok_or(DosError::LockViolation)?;
        opened.locks.swap_remove(index);
        Ok(opened.file.unlock(range)?)
    }

    /// Returns whether the file is open.
    pub fn note_removed(&mut self, drive: u8, file: &Location) -> bool {
        let mut first = None;
        for (&id, opened) in self.files.iter_mut().filter(|(_, opened)| opened.is(drive, file)) {
            opened.location = None;
            opened.deleted_as = Some(*first.get_or_insert(id));
        }
        first.is_some()
    }

    pub fn note_renamed(&mut self, drive: u8, from: &Location, to: &Location) {
        for opened in self.files.values_mut().filter(|opened| opened.drive == drive) {
            if let Some(location) = &mut opened.location
                && let Some(rest) = location.parts.strip_prefix(&from.parts[..])
            {
                location.parts = [&to.parts, rest].concat();
            }
        }
    }
}

fn overlaps_any(range: &Range<u64>, locks: &[Range<u64>]) -> bool {
    locks.iter().any(|lock| lock.start.max(range.start) < lock.end.min(range.end))
}
