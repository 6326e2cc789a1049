//! The interface between a drive and whatever holds its files.

mod changes;
mod tree;

pub use changes::{Base, Changes, SavedBody, Selection, too_large};
pub use tree::missing_as_none;

use super::entry::{Stamp, attribute};
use super::sharing::OpenMode;
use serde::{Deserialize, Serialize};
use std::any::Any;
use std::io::{self, ErrorKind};
use std::ops::Range;

/// The largest file that is read into memory.
pub const LARGEST_FILE: u64 = 64 << 20;

pub fn not_found() -> io::Error {
    io::Error::new(ErrorKind::NotFound, "no such file or folder")
}

pub fn outside_drive() -> io::Error {
    io::Error::new(ErrorKind::PermissionDenied, "that path leads off the drive")
}

/// A file or folder, named exactly as the storage spells it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    /// Names from the drive's root down. They may be `..` or a host root only if `anywhere` is set.
    pub parts: Vec<String>,
    /// Whether it may lie outside the drive, as the arguments of a batch job may.
    pub anywhere: bool,
}

impl Location {
    pub fn at(parts: &[String]) -> Self {
        Self { parts: parts.to_vec(), anywhere: false }
    }

    /// From names with `/` between them.
    pub fn of(path: &str) -> Self {
        Self {
            parts: path.split('/').filter(|name| !name.is_empty()).map(String::from).collect(),
            anywhere: false,
        }
    }

    pub fn join(&self, parts: &[String]) -> Self {
        Self { parts: [&self.parts, parts].concat(), anywhere: self.anywhere }
    }

    pub fn child(&self, name: &str) -> Self {
        Self { parts: self.parts.iter().cloned().chain([name.to_owned()]).collect(), anywhere: self.anywhere }
    }

    /// The parent folder. The root is its own parent.
    pub fn parent(&self) -> Self {
        Self { parts: self.parts[..self.parts.len().saturating_sub(1)].to_vec(), anywhere: self.anywhere }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    File { size: u64 },
    Folder,
}

impl Kind {
    /// 0 for a folder.
    pub fn size(self) -> u64 {
        if let Self::File { size } = self { size } else { 0 }
    }
}

/// A name in a folder. It has no date, so that the host's clock affects only runs that ask for [`Details`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    pub kind: Kind,
}

/// The attributes and date of a file or folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Details {
    /// Only bits of [`attribute::CHANGEABLE`].
    pub attributes: u8,
    pub stamp: Stamp,
}

impl Details {
    /// The defaults for a file or folder.
    pub fn plain(kind: Kind) -> Self {
        let attributes = if kind == Kind::Folder { 0 } else { attribute::ARCHIVE };
        Self { attributes, stamp: Stamp::default() }
    }
}

/// Differs after any change to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version {
    /// When it last changed, on the storage's own clock.
    pub changed: u64,
    /// Tells a file from one that has replaced it, where the host can.
    pub file_id: u64,
    pub size: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disposition {
    Existing,
    /// The file exists, and is truncated once the sharing checks have passed.
    Truncate,
    /// Fails if the name is taken.
    New,
}

/// A file that is read and written in place. A range locked by another machine fails with `WouldBlock`.
pub trait OpenFile {
    /// Fills `buffer` unless the file ends first.
    fn read_at(&mut self, position: u64, buffer: &mut [u8]) -> io::Result<usize>;
    /// Writes all of `bytes` unless the storage is full.
    fn write_at(&mut self, position: u64, bytes: &[u8]) -> io::Result<usize>;
    fn size(&mut self) -> io::Result<u64>;
    fn set_size(&mut self, size: u64) -> io::Result<()>;

    /// This method and the following ones matter only to a storage that is persistent or shared.
    fn set_stamp(&mut self, _: Stamp) -> io::Result<()> {
        Ok(())
    }

    fn lock(&mut self, _: Range<u64>) -> io::Result<()> {
        Ok(())
    }

    fn unlock(&mut self, _: Range<u64>) -> io::Result<()> {
        Ok(())
    }

    fn commit(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Releases a folder's lock when dropped.
pub type Lock = Box<dyn Any>;

pub trait Storage {
    /// What is at `location`, if anything.
    fn kind(&mut self, location: &Location) -> io::Result<Option<Kind>>;
    fn list(&mut self, folder: &Location) -> io::Result<Vec<Entry>>;
    fn read(&mut self, file: &Location) -> io::Result<Vec<u8>>;
    /// Waits for the folder's inter-process lock. Fails with `WouldBlock` where waiting is not allowed.
    fn lock(&mut self, folder: &Location) -> io::Result<Lock>;

    /// Replaces the file atomically and durably. This default and the next three are those of a read-only storage.
    fn write(&mut self, _file: &Location, _: &[u8]) -> io::Result<()> {
        Err(ErrorKind::ReadOnlyFilesystem.into())
    }

    /// Replaces `to` if it exists.
    fn rename(&mut self, _from: &Location, _to: &Location) -> io::Result<()> {
        Err(ErrorKind::ReadOnlyFilesystem.into())
    }

    /// Removes a file or an empty folder.
    fn remove(&mut self, _: &Location) -> io::Result<()> {
        Err(ErrorKind::ReadOnlyFilesystem.into())
    }

    fn make_folder(&mut self, _: &Location) -> io::Result<()> {
        Err(ErrorKind::ReadOnlyFilesystem.into())
    }

    /// Creates a file atomically, unless the name is taken. Returns whether it did.
    fn write_if_new(&mut self, file: &Location, bytes: &[u8], details: Details) -> io::Result<bool> {
        if self.kind(file)?.is_some() {
            return Ok(false);
        }
        self.write(file, bytes)?;
        self.set_stamp(file, details.stamp)?;
        self.set_attributes(file, details.attributes).map(|()| true)
    }

    /// `None` for anything but a file in a storage that others may change.
    fn version(&mut self, _file: &Location) -> io::Result<Option<Version>> {
        Ok(None)
    }

    fn is_link(&mut self, _: &Location) -> bool {
        false
    }

    /// A name that leads from the root back to the root. It is the top folder of a zip.
    fn root_alias(&self) -> Option<String> {
        None
    }

    /// How many diskettes it holds, if it is a [set](crate::vfs::diskette).
    fn diskette_count(&self) -> u8 {
        0
    }

    /// The library's name for the package whose changes this storage keeps.
    fn package(&self) -> Option<String> {
        None
    }

    /// Fails unless `location` lies in a folder and is not a folder itself.
    fn check_creatable(&mut self, location: &Location) -> io::Result<()> {
        if self.kind(location)? == Some(Kind::Folder) {
            return Err(ErrorKind::IsADirectory.into());
        }
        if self.kind(&location.parent())? == Some(Kind::Folder) { Ok(()) } else { Err(not_found()) }
    }

    /// Flushes the creation, renaming or removal of `location` to disk.
    fn sync(&mut self, _location: &Location) {}

    /// The names that [`Storage::list`] gives, which may be quicker to get.
    fn names(&mut self, folder: &Location) -> io::Result<Vec<String>> {
        Ok(self.list(folder)?.into_iter().map(|entry| entry.name).collect())
    }

    /// A counter that changes whenever another process may have changed the folder's contents.
    fn generation(&mut self, _folder: &Location) -> io::Result<u64> {
        Ok(0)
    }

    fn details(&mut self, location: &Location) -> io::Result<Details> {
        Ok(Details::plain(self.kind(location)?.ok_or(ErrorKind::NotFound)?))
    }

    fn set_attributes(&mut self, _: &Location, _attributes: u8) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    fn set_stamp(&mut self, _: &Location, _: Stamp) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    /// Renames a file or a folder, and fails if the new name has been taken in the meantime.
    fn rename_to_new(&mut self, from: &Location, to: &Location) -> io::Result<()> {
        self.rename(from, to)
    }

    /// Fails with `ResourceBusy` if another machine has the file open in a conflicting mode.
    fn open(&mut self, _file: &Location, _: OpenMode, _: Disposition) -> io::Result<Box<dyn OpenFile>> {
        Err(ErrorKind::Unsupported.into())
    }

    /// The path on the host, if there is one.
    fn host_path(&self, _: &Location) -> Option<String> {
        None
    }

    /// Whether loading a state may overwrite this location. That is never so in a host folder.
    fn is_restorable(&self, _: &Location) -> bool {
        false
    }

    /// How a saved state identifies this storage when it is the base of an overlay.
    fn as_base(&self) -> Base {
        Base::Folder
    }

    /// Whether changes relative to `base` were made on this same package.
    fn has_base(&self, _base: Base) -> bool {
        false
    }

    /// The changes to a restorable storage. Fails if they take more than `room` bytes.
    fn changes(&mut self, _room: u64) -> io::Result<Changes> {
        Err(ErrorKind::Unsupported.into())
    }

    /// Called only while no file is open. Returns a notice if files were set aside.
    fn restore_changes(&mut self, _: &Changes, _: Selection) -> io::Result<Option<String>> {
        Err(ErrorKind::Unsupported.into())
    }

    /// Whether another machine has the file open in a mode that keeps it from being renamed or deleted.
    fn is_shared(&mut self, _file: &Location) -> bool {
        false
    }
}
