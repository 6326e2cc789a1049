//! One folder of a mirror, as a storage.

use super::Replica;
use crate::checksum::checksum;
use crate::vfs::{
    Details, Disposition, Entry, Kind, Location, Lock, Memory, OpenFile, OpenMode, Stamp, Storage, Version,
};
use std::cell::RefCell;
use std::io;
use std::rc::Rc;

pub struct MirrorFolder {
    replica: Rc<RefCell<Replica>>,
    top: Location,
    /// How many of the mirror's changes were made through this storage.
    own_changes: u64,
}

impl MirrorFolder {
    pub(super) fn new(replica: Rc<RefCell<Replica>>, top: Location) -> Self {
        Self { replica, top, own_changes: 0 }
    }

    /// The folder itself is made when it is first needed, and again if another tab has removed it.
    fn at<T>(
        &mut self,
        location: &Location,
        act: impl FnOnce(&mut Memory, &Location) -> io::Result<T>,
    ) -> io::Result<T> {
        let tree = &mut self.replica.borrow_mut().tree;
        if tree.kind(&self.top)?.is_none() {
            tree.insert(&self.top.parts, None);
        }
        act(tree, &self.top.join(&location.parts))
    }

    fn note_change(&mut self, location: &Location) {
        self.replica.borrow_mut().note_change(&self.top.join(&location.parts).parts);
        self.own_changes += 1;
    }
}

impl Storage for MirrorFolder {
    fn kind(&mut self, location: &Location) -> io::Result<Option<Kind>> {
        self.at(location, Memory::kind)
    }

    fn list(&mut self, folder: &Location) -> io::Result<Vec<Entry>> {
        self.at(folder, Memory::list)
    }

    fn read(&mut self, file: &Location) -> io::Result<Vec<u8>> {
        self.at(file, Memory::read)
    }

    fn details(&mut self, location: &Location) -> io::Result<Details> {
        self.at(location, Memory::details)
    }

    fn generation(&mut self, _: &Location) -> io::Result<u64> {
        Ok(self.replica.borrow().clock - self.own_changes)
    }

    fn version(&mut self, file: &Location) -> io::Result<Option<Version>> {
        let Some(Kind::File { size }) = self.kind(file)? else { return Ok(None) };
        let path = self.top.join(&file.parts).parts;
        let changed = self.replica.borrow().changed_at.get(&path).copied().unwrap_or(0);
        Ok(Some(Version { changed, file_id: checksum(path.join("/").as_bytes()).into(), size }))
    }

    fn write(&mut self, file: &Location, bytes: &[u8]) -> io::Result<()> {
        self.note_change(file);
        self.at(file, |tree, file| tree.write(file, bytes))
    }

    fn open(&mut self, file: &Location, mode: OpenMode, how: Disposition) -> io::Result<Box<dyn OpenFile>> {
        if how != Disposition::Existing {
            self.note_change(file);
        }
        self.at(file, |tree, file| tree.open(file, mode, how))
    }

    fn rename(&mut self, from: &Location, to: &Location) -> io::Result<()> {
        self.note_change(to);
        let to = self.top.join(&to.parts);
        self.at(from, |tree, from| tree.rename(from, &to))
    }

    fn remove(&mut self, location: &Location) -> io::Result<()> {
        self.note_change(location);
        self.replica.borrow_mut().changed_at.remove(&self.top.join(&location.parts).parts);
        self.at(location, Memory::remove)
    }

    fn make_folder(&mut self, folder: &Location) -> io::Result<()> {
        self.note_change(folder);
        self.at(folder, Memory::make_folder)
    }

    fn set_attributes(&mut self, location: &Location, attributes: u8) -> io::Result<()> {
        self.at(location, |tree, location| tree.set_attributes(location, attributes))
    }

    fn set_stamp(&mut self, location: &Location, stamp: Stamp) -> io::Result<()> {
        self.at(location, |tree, location| tree.set_stamp(location, stamp))
    }

    fn lock(&mut self, _: &Location) -> io::Result<Lock> {
        Ok(Box::new(()))
    }
}
