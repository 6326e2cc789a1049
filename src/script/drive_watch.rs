//! Notes what a run learns of the drive as it was at the start, so that a recording can lay it out again.

use crate::dos::drive::{Entry, Kind, Location, Lock, Storage};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::rc::Rc;

pub enum Finding {
    /// Only that it is there, and its size.
    Seen(Kind),
    Read(Vec<u8>),
}

pub type Findings = Rc<RefCell<Vec<(Vec<String>, Finding)>>>;

#[derive(PartialEq, PartialOrd)]
enum Knowledge {
    Seen,
    /// Read, or changed by the run itself, which the replay will do again.
    Settled,
}

pub struct DriveWatch {
    storage: Box<dyn Storage>,
    known: BTreeMap<Vec<String>, Knowledge>,
    findings: Findings,
}

impl DriveWatch {
    pub fn new(storage: Box<dyn Storage>, findings: Findings) -> Self {
        Self { storage, known: BTreeMap::new(), findings }
    }

    fn learn(
        &mut self,
        location: &Location,
        knowledge: Knowledge,
        finding: impl FnOnce() -> Option<Finding>,
    ) {
        if !location.parts.is_empty()
            && self.known.get(&location.parts).is_none_or(|known| *known < knowledge)
        {
            self.known.insert(location.parts.clone(), knowledge);
            self.findings.borrow_mut().extend(finding().map(|finding| (location.parts.clone(), finding)));
        }
    }

    fn note_change(&mut self, location: &Location) {
        self.kind(location).ok();
        self.learn(location, Knowledge::Settled, || None);
    }
}

impl Storage for DriveWatch {
    fn kind(&mut self, location: &Location) -> io::Result<Option<Kind>> {
        let kind = self.storage.kind(location)?;
        if let Some(kind) = kind {
            self.learn(location, Knowledge::Seen, || Some(Finding::Seen(kind)));
        }
        Ok(kind)
    }

    fn list(&mut self, folder: &Location) -> io::Result<Vec<Entry>> {
        let mut entries = self.storage.list(folder)?;
        entries.sort_by(|one, other| one.name.cmp(&other.name));
        for entry in &entries {
            self.learn(&folder.child(&entry.name), Knowledge::Seen, || Some(Finding::Seen(entry.kind)));
        }
        Ok(entries)
    }

    fn read(&mut self, file: &Location) -> io::Result<Vec<u8>> {
        let bytes = self.storage.read(file)?;
        self.learn(file, Knowledge::Settled, || Some(Finding::Read(bytes.clone())));
        Ok(bytes)
    }

    fn write(&mut self, file: &Location, bytes: &[u8]) -> io::Result<()> {
        self.note_change(file);
        self.storage.write(file, bytes)
    }

    fn rename(&mut self, from: &Location, to: &Location) -> io::Result<()> {
        // It may be read later under its new name.
        self.read(from).ok();
        self.note_change(to);
        self.storage.rename(from, to)
    }

    fn remove(&mut self, location: &Location) -> io::Result<()> {
        // A folder goes only if it is empty.
        self.list(location).ok();
        self.note_change(location);
        self.storage.remove(location)
    }

    fn make_folder(&mut self, folder: &Location) -> io::Result<()> {
        self.note_change(folder);
        self.storage.make_folder(folder)
    }

    fn sync(&mut self, location: &Location) {
        self.storage.sync(location);
    }

    fn edition(&mut self, folder: &Location) -> io::Result<u64> {
        self.storage.edition(folder)
    }

    fn lock(&mut self, folder: &Location) -> io::Result<Lock> {
        self.storage.lock(folder)
    }
}
