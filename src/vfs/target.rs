//! A resolved string path: a location on a drive, with the built-in files beneath it.

use super::entry::Stamp;
use super::name::DRIVE_C;
use super::rom;
use super::storage::{Kind, Location, Storage};
use super::volume::Volume;
use std::io::{self, ErrorKind};

pub struct ResolvedPath<'a> {
    pub volume: &'a mut Volume,
    pub drive: u8,
    pub location: Location,
}

impl ResolvedPath<'_> {
    pub fn stored(&mut self) -> io::Result<Option<Kind>> {
        self.volume.storage.kind(&self.location)
    }

    pub fn built_in(&self) -> Option<Kind> {
        rom::kind(&self.location.parts).filter(|_| self.drive == DRIVE_C)
    }

    pub fn check_not_built_in(&mut self) -> io::Result<()> {
        if self.volume.below_root(&self.location).is_empty()
            || (self.stored()?.is_none() && self.built_in().is_some())
        {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is built in"));
        }
        Ok(())
    }

    pub fn prepare_for_file(&mut self, now: Stamp) -> io::Result<()> {
        // A file in place of a built-in folder would hide all that is in it.
        if self.built_in() == Some(Kind::Folder) {
            return Err(ErrorKind::IsADirectory.into());
        }
        self.copy_built_in_folders(self.location.parts.len().saturating_sub(1), now)
    }

    /// Creates those of the path's first `count` folders that exist only among the built-in files.
    pub fn copy_built_in_folders(&mut self, count: usize, now: Stamp) -> io::Result<()> {
        for depth in 1..=count {
            let folder =
                Location { parts: self.location.parts[..depth].to_vec(), anywhere: self.location.anywhere };
            let is_built_in = self.drive == DRIVE_C && rom::kind(&folder.parts) == Some(Kind::Folder);
            if is_built_in && self.volume.storage.kind(&folder)?.is_none() {
                self.volume.storage.make_folder(&folder)?;
                self.volume.storage.sync(&folder);
                self.volume.note_created(&folder, now);
            }
        }
        Ok(())
    }

    /// Calls `make` to create a file or folder of `size` bytes here, and charges it to the quota.
    pub fn add(
        &mut self,
        size: u64,
        now: Stamp,
        enforces_quota: bool,
        make: impl FnOnce(&mut dyn Storage, &Location) -> io::Result<()>,
    ) -> io::Result<()> {
        let old_size = self.stored()?.map(Kind::size);
        let Self { volume, location, .. } = self;
        if enforces_quota {
            volume.quota.check_size(old_size.unwrap_or(0), size)?;
            if old_size.is_none() {
                volume.quota.check_name()?;
            }
        }
        make(&mut *volume.storage, location)?;
        volume.quota.note_size(old_size.unwrap_or(0), size);
        if old_size.is_none() {
            volume.quota.note_new_name();
        }
        volume.note_created(location, now);
        Ok(())
    }
}
