//! The drive as one visitor has it: only score files reach the real one, and all else ends with the visit.

use crate::dos::drive::{Entry, Kind, Location, Lock, Memory, Storage, not_found};
use std::collections::BTreeSet;
use std::io::{self, ErrorKind};

pub struct VisitorDrive {
    lasting: Box<dyn Storage>,
    score_files: Vec<String>,
    changes: Memory,
    removed: BTreeSet<Vec<String>>,
}

impl VisitorDrive {
    pub fn new(lasting: Box<dyn Storage>, score_files: Vec<String>) -> Self {
        Self { lasting, score_files, changes: Memory::default(), removed: BTreeSet::new() }
    }

    fn is_score_file(&self, location: &Location) -> bool {
        matches!(&location.parts[..], [name] if self.score_files.iter().any(|kept| kept.eq_ignore_ascii_case(name)))
    }

    /// Mirrors the folder that holds `location` among the changes, so that it can be written to.
    fn prepare(&mut self, location: &Location) -> io::Result<()> {
        let parts = location.parts.split_last().map_or(&[][..], |(_, parent)| parent).to_vec();
        let parent = Location { parts, anywhere: false };
        if self.kind(&parent)? != Some(Kind::Folder) {
            return Err(not_found());
        }
        if !parent.parts.is_empty() {
            self.changes.insert(&parent.parts, None);
        }
        Ok(())
    }
}

impl Storage for VisitorDrive {
    fn kind(&mut self, location: &Location) -> io::Result<Option<Kind>> {
        match self.changes.kind(location)? {
            None if !self.removed.contains(&location.parts) => self.lasting.kind(location),
            kind => Ok(kind),
        }
    }

    fn list(&mut self, folder: &Location) -> io::Result<Vec<Entry>> {
        let (changed, lasting) = match (self.changes.list(folder), self.lasting.list(folder)) {
            (Err(_), Err(cause)) => return Err(cause),
            (changed, lasting) => (changed.unwrap_or_default(), lasting.unwrap_or_default()),
        };
        let still_shows = |entry: &Entry| {
            !self.removed.contains(&folder.child(&entry.name).parts)
                && changed.iter().all(|new| new.name != entry.name)
        };
        Ok([lasting.into_iter().filter(still_shows).collect(), changed].concat())
    }

    fn read(&mut self, file: &Location) -> io::Result<Vec<u8>> {
        match self.changes.kind(file)? {
            None if !self.removed.contains(&file.parts) => self.lasting.read(file),
            _ => self.changes.read(file),
        }
    }

    fn write(&mut self, file: &Location, bytes: &[u8]) -> io::Result<()> {
        if self.is_score_file(file) {
            self.removed.remove(&file.parts);
            return self.lasting.write(file, bytes);
        }
        self.prepare(file)?;
        self.changes.write(file, bytes)
    }

    fn rename(&mut self, from: &Location, to: &Location) -> io::Result<()> {
        let bytes = self.read(from)?;
        self.remove(from)?;
        self.write(to, &bytes)
    }

    fn remove(&mut self, location: &Location) -> io::Result<()> {
        if self.kind(location)?.ok_or_else(not_found)? == Kind::Folder && !self.list(location)?.is_empty() {
            return Err(ErrorKind::DirectoryNotEmpty.into());
        }
        self.changes.remove(location).ok();
        self.removed.insert(location.parts.clone());
        Ok(())
    }

    fn make_folder(&mut self, folder: &Location) -> io::Result<()> {
        if self.kind(folder)?.is_some() {
            return Err(ErrorKind::AlreadyExists.into());
        }
        self.prepare(folder)?;
        self.changes.make_folder(folder)
    }

    fn edition(&mut self, folder: &Location) -> io::Result<u64> {
        self.lasting.edition(folder)
    }

    fn lock(&mut self, folder: &Location) -> io::Result<Lock> {
        if folder.parts.is_empty() { self.lasting.lock(folder) } else { self.changes.lock(folder) }
    }
}
