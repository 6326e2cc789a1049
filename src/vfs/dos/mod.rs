//! The drives as a DOS binary sees them: short names, dates, attributes, open files and DOS's error codes.

mod files;
mod folders;
mod open_files;
#[cfg(test)]
mod tests;

pub use open_files::FileId;
pub(super) use open_files::{FileHandle, MAX_LOCKS, MAX_OPEN_FILES, OpenFiles};

use super::entry::{DirEntry, Stamp, attribute};
use super::name::{DosPath, ShortName};
use super::quota::DRIVE_SIZE;
use super::storage::{Kind, Location};
use super::volume::Volume;
use super::{DRIVE_C, Drives, rom};
use crate::vfs::error::DosError;
use std::collections::BTreeMap;

/// Returned by [`Drives::dos`].
pub struct DosDrives<'a> {
    pub(super) drive: &'a mut Drives,
}

/// The result of looking up a name in an existing folder.
struct Lookup {
    location: Location,
    /// The stored entry of that name. Built-in files are ignored.
    entry: Option<DirEntry>,
}

impl DosDrives<'_> {
    pub fn has_drive(&self, drive: u8) -> bool {
        self.drive.volumes.contains_key(&drive)
    }

    pub fn current_drive(&self) -> u8 {
        self.drive.current_drive
    }

    pub fn select_drive(&mut self, drive: u8) -> Result<(), DosError> {
        self.volume(drive)?;
        self.drive.current_drive = drive;
        Ok(())
    }

    pub fn current_folder(&mut self, drive: u8) -> Result<Vec<ShortName>, DosError> {
        let volume = self.volume(drive)?;
        let current = volume.current.clone();
        volume.short_names(&current).ok_or(DosError::PathNotFound)
    }

    /// Free and total bytes.
    pub fn space(&mut self, drive: u8) -> Result<(u64, u64), DosError> {
        Ok((self.volume(drive)?.quota.free_bytes(), DRIVE_SIZE))
    }

    /// Converts long names to short ones. A part that does not exist yet must be a valid DOS name.
    pub fn short_path(&mut self, path: &str) -> Result<DosPath, DosError> {
        let (drive, location) = self.drive.locate(path, false).map_err(|_| DosError::PathNotFound)?;
        let volume = self.volume(drive)?;
        let names = volume.short_names(volume.below_root(&location)).ok_or(DosError::FileNotFound)?;
        Ok(DosPath { drive, names })
    }

    /// Bypasses the cache, and also finds built-in files. The root is a folder with a blank name.
    pub fn entry(&mut self, path: &DosPath) -> Result<DirEntry, DosError> {
        let lookup = self.look_up(path)?;
        let entry = lookup.entry.or_else(|| built_in_entry(path, &lookup.location));
        entry.or_else(|| self.alias_entry(path)).ok_or(DosError::FileNotFound)
    }

    /// Without the built-in files.
    pub fn entries(&mut self, folder: &DosPath) -> Result<&BTreeMap<ShortName, DirEntry>, DosError> {
        let location = self.folder(folder.drive, &folder.names)?;
        Ok(self.volume(folder.drive)?.entries(&location)?)
    }

    fn volume(&mut self, drive: u8) -> Result<&mut Volume, DosError> {
        self.drive.volumes.get_mut(&drive).ok_or(DosError::InvalidDrive)
    }

    /// The rest of a path that begins with the root's other name. A real folder may have that name too.
    fn after_alias<'a>(&mut self, drive: u8, names: &'a [ShortName]) -> Option<&'a [ShortName]> {
        let (first, rest) = names.split_first()?;
        self.volume(drive).ok()?.is_root_alias(&Location::default(), &first.to_string()).then_some(rest)
    }

    fn folder(&mut self, drive: u8, names: &[ShortName]) -> Result<Location, DosError> {
        self.real_folder(drive, names).or_else(|error| {
            let rest = self.after_alias(drive, names).ok_or(error)?;
            self.real_folder(drive, rest)
        })
    }

    fn real_folder(&mut self, drive: u8, names: &[ShortName]) -> Result<Location, DosError> {
        let volume = self.volume(drive).map_err(|_| DosError::PathNotFound)?;
        let mut folder = volume.root();
        for &name in names {
            folder = volume.find_short(&folder, name).ok().flatten().ok_or(DosError::PathNotFound)?;
            if !matches!(volume.storage.kind(&folder), Ok(Some(Kind::Folder))) {
                return Err(DosError::PathNotFound);
            }
        }
        Ok(folder)
    }

    /// The entry of the root under its other name, if `path` is that.
    fn alias_entry(&mut self, path: &DosPath) -> Option<DirEntry> {
        let &[name] = &path.names[..] else { return None };
        let entry = DirEntry { name, attributes: attribute::DIRECTORY, stamp: Stamp::default(), size: 0 };
        self.after_alias(path.drive, &path.names).map(|_| entry)
    }

    fn look_up(&mut self, path: &DosPath) -> Result<Lookup, DosError> {
        let found = self.look_up_as_written(path)?;
        if found.entry.is_none()
            && let Some(rest @ [_, ..]) = self.after_alias(path.drive, &path.names)
            && let Ok(in_root) = self.look_up_as_written(&DosPath { drive: path.drive, names: rest.into() })
            && in_root.entry.is_some()
        {
            return Ok(in_root);
        }
        Ok(found)
    }

    fn look_up_as_written(&mut self, path: &DosPath) -> Result<Lookup, DosError> {
        let Some((&name, parent)) = path.names.split_last() else {
            let name = ShortName::from_parts(b"", b"");
            let root = DirEntry { name, attributes: attribute::DIRECTORY, stamp: Stamp::default(), size: 0 };
            return Ok(Lookup { location: self.folder(path.drive, &[])?, entry: Some(root) });
        };
        let folder = self.folder(path.drive, parent)?;
        let volume = self.volume(path.drive)?;
        let location = volume.find_short(&folder, name)?.ok_or(DosError::FileNotFound)?;
        Ok(Lookup { entry: volume.entry(&location, name)?, location })
    }

    /// Looks up an entry that may be modified. The root and built-in files may not be.
    fn stored(&mut self, path: &DosPath) -> Result<(Location, DirEntry), DosError> {
        let Lookup { location, entry } = self.look_up(path)?;
        match entry {
            Some(entry) if !path.names.is_empty() => Ok((location, entry)),
            None if built_in_file(path.drive, &location).is_none() => Err(DosError::FileNotFound),
            _ => Err(DosError::AccessDenied),
        }
    }

    /// Looks up a name that is to be created. DOS reports an invalid name as "path not found".
    fn look_up_new(&mut self, path: &DosPath) -> Result<Lookup, DosError> {
        match self.look_up(path) {
            Err(DosError::FileNotFound) => Err(DosError::PathNotFound),
            lookup => lookup,
        }
    }
}

fn built_in_file(drive: u8, location: &Location) -> Option<&'static [u8]> {
    rom::read(&location.parts).filter(|_| drive == DRIVE_C)
}

fn built_in_entry(path: &DosPath, location: &Location) -> Option<DirEntry> {
    let size = built_in_file(path.drive, location)?.len() as u32;
    let name = *path.names.last()?;
    Some(DirEntry { name, attributes: attribute::ARCHIVE, stamp: Stamp::default(), size })
}
