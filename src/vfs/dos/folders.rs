//! The DOS calls that create, enter and remove folders, and that delete, rename and set attributes.

use super::DosDrives;
use crate::vfs::error::DosError;
use crate::vfs::{DosPath, Location, OpenMode, Stamp, attribute};

impl DosDrives<'_> {
    /// Changes the current folder of the path's drive, but not the current drive.
    pub fn change_folder(&mut self, path: &DosPath) -> Result<(), DosError> {
        let folder = self.folder(path.drive, &path.names)?;
        let volume = self.volume(path.drive)?;
        volume.current = volume.below_root(&folder).into();
        Ok(())
    }

    pub fn make_folder(&mut self, path: &DosPath, now: Stamp) -> Result<(), DosError> {
        let lookup = self.look_up_new(path)?;
        let is_alias = self.alias_entry(path).is_some();
        let volume = self.volume(path.drive)?;
        if lookup.entry.is_some() || is_alias || volume.quota.check_name().is_err() {
            return Err(DosError::AccessDenied);
        }
        volume.storage.make_folder(&lookup.location).map_err(|_| DosError::AccessDenied)?;
        volume.quota.note_new_name();
        volume.note_created(&lookup.location, now);
        Ok(())
    }

    pub fn remove_folder(&mut self, path: &DosPath) -> Result<(), DosError> {
        let folder = self.folder(path.drive, &path.names)?;
        let volume = self.volume(path.drive)?;
        if volume.current_location() == folder {
            return Err(DosError::CurrentDirectory);
        }
        volume.fix_short_names(&folder);
        if folder == volume.root() || volume.storage.remove(&folder).is_err() {
            return Err(DosError::AccessDenied);
        }
        volume.quota.note_removed_name();
        volume.note_removed(&folder);
        Ok(())
    }

    pub fn remove_file(&mut self, path: &DosPath) -> Result<(), DosError> {
        let (file, entry) = self.stored(path)?;
        if entry.attributes & (attribute::READ_ONLY | attribute::DIRECTORY) != 0 {
            return Err(DosError::AccessDenied);
        }
        self.check_not_shared(path.drive, &file)?;
        Ok(self.drive.remove_at(path.drive, &file, entry.size.into())?)
    }

    /// A file may move to another folder of its drive. A folder can only change its name.
    pub fn rename(&mut self, from: &DosPath, to: &DosPath) -> Result<(), DosError> {
        if from.drive != to.drive && self.has_drive(from.drive) && self.has_drive(to.drive) {
            return Err(DosError::NotSameDevice);
        }
        let (source, entry) = self.stored(from)?;
        let target = self.look_up_new(to)?;
        if target.entry.is_some() || (entry.is_folder() && source.parent() != target.location.parent()) {
            return Err(DosError::AccessDenied);
        }
        if self.volume(from.drive)?.current_location().parts.starts_with(&source.parts) {
            return Err(DosError::CurrentDirectory);
        }
        if !entry.is_folder() {
            self.check_not_shared(from.drive, &source)?;
        }
        let volume = self.volume(from.drive)?;
        volume.fix_short_names(&source);
        volume.storage.rename_to_new(&source, &target.location).map_err(|_| DosError::AccessDenied)?;
        volume.note_renamed(&source, &target.location);
        self.drive.open_files.note_renamed(from.drive, &source, &target.location);
        Ok(())
    }

    pub fn set_attributes(&mut self, path: &DosPath, attributes: u8) -> Result<(), DosError> {
        let (location, _) = self.stored(path)?;
        if attributes & !attribute::CHANGEABLE != 0 {
            return Err(DosError::AccessDenied);
        }
        let volume = self.volume(path.drive)?;
        volume.storage.set_attributes(&location, attributes)?;
        volume.note_changed(&location);
        Ok(())
    }

    fn check_not_shared(&mut self, drive: u8, file: &Location) -> Result<(), DosError> {
        self.drive.open_files.check_sharing(drive, file, OpenMode::TO_REMOVE)?;
        if self.volume(drive)?.storage.is_shared(file) { Err(DosError::SharingViolation) } else { Ok(()) }
    }
}
