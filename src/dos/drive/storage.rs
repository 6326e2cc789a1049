//! The seam between the drive and whatever holds its files.

use std::any::Any;
use std::io;

/// No file is read that is larger.
pub const LARGEST_FILE: u64 = 64 << 20;

/// A file or folder, named exactly as the storage spells it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    /// Names from the drive's root down. Only if `anywhere` is set may they be `..` or a host root.
    pub parts: Vec<String>,
    /// Whether it may lie outside the drive, as the arguments of a batch job may.
    pub anywhere: bool,
}

impl Location {
    pub fn child(&self, name: &str) -> Self {
        Self { parts: self.parts.iter().cloned().chain([name.to_owned()]).collect(), anywhere: self.anywhere }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    File { size: u64 },
    Folder,
}

/// A name in a folder. It has no date, because the host's clock must not reach a run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    pub kind: Kind,
}

/// Releases a folder's lock when dropped.
pub type Lock = Box<dyn Any>;

pub trait Storage {
    /// What is at `location`, if anything.
    fn kind(&mut self, location: &Location) -> io::Result<Option<Kind>>;
    fn list(&mut self, folder: &Location) -> io::Result<Vec<Entry>>;
    fn read(&mut self, file: &Location) -> io::Result<Vec<u8>>;
    /// Replaces the file whole or not at all, and durably.
    fn write(&mut self, file: &Location, bytes: &[u8]) -> io::Result<()>;
    /// Replaces `to` if it exists.
    fn rename(&mut self, from: &Location, to: &Location) -> io::Result<()>;
    /// Removes a file or an empty folder.
    fn remove(&mut self, location: &Location) -> io::Result<()>;
    fn make_folder(&mut self, folder: &Location) -> io::Result<()>;
    /// Waits until no other running copy holds the folder's lock.
    fn lock(&mut self, folder: &Location) -> io::Result<Lock>;
}
