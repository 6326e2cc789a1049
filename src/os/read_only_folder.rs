//! A host folder that is only read. It takes no lock, so any number of tests can use it at once.

use super::folder::Folder;
use crate::vfs::{
    Details, Disposition, Entry, Kind, Layered, Location, Lock, Memory, OpenFile, OpenMode, Storage,
    not_found,
};
use std::io;

pub struct ReadOnlyFolder {
    folder: Folder,
    /// Whether the host's dates and attributes show.
    is_dated: bool,
}

impl ReadOnlyFolder {
    /// Hides the host's dates, which differ between checkouts of the same folder.
    pub fn undated(mut folder: Folder) -> Self {
        folder.is_read_only = true;
        Self { folder, is_dated: false }
    }

    /// A drive that starts as the folder is, and keeps its changes in memory.
    pub fn with_memory_overlay(folder: Folder) -> Layered {
        Layered::new(Box::new(Self { is_dated: true, ..Self::undated(folder) }), Box::new(Memory::default()))
    }
}

impl Storage for ReadOnlyFolder {
    fn kind(&mut self, location: &Location) -> io::Result<Option<Kind>> {
        self.folder.kind(location)
    }

    fn list(&mut self, folder: &Location) -> io::Result<Vec<Entry>> {
        self.folder.list(folder)
    }

    fn read(&mut self, file: &Location) -> io::Result<Vec<u8>> {
        self.folder.read(file)
    }

    fn details(&mut self, location: &Location) -> io::Result<Details> {
        if self.is_dated {
            return self.folder.details(location);
        }
        Ok(Details::plain(self.kind(location)?.ok_or_else(not_found)?))
    }

    fn open(&mut self, file: &Location, mode: OpenMode, how: Disposition) -> io::Result<Box<dyn OpenFile>> {
        let mut copy = Memory::default();
        copy.insert(&file.parts, Some(self.read(file)?));
        copy.open(file, mode, how)
    }

    fn lock(&mut self, _: &Location) -> io::Result<Lock> {
        Ok(Box::new(()))
    }
}
