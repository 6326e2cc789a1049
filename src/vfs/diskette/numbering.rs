//! A drive numbers its diskettes in the order in which they were given. The library has its own number for each.

use super::{folder_name, image_name};
use crate::vfs::{
    Details, Disposition, Entry, Kind, Location, Lock, OpenFile, OpenMode, Stamp, Storage, Version,
};
use std::io;

/// The n of `DISKn` or `DISKn.IMG`.
pub fn number_in(name: &str) -> Option<usize> {
    name.strip_prefix("DISK")?.trim_end_matches(".IMG").parse().ok()
}

/// `DISKn` or `DISKn.IMG` with another n.
pub fn renumbered(name: &str, number: usize) -> String {
    if name.contains('.') { image_name(number) } else { folder_name(number) }
}

/// The default changes no path.
#[derive(Clone, Default)]
pub struct Numbering {
    /// The stored number of each diskette: first those in the drive, and then the others.
    order: Vec<usize>,
    in_drive: usize,
}

impl Numbering {
    /// `given` are the stored numbers of the drive's diskettes, of `count` in all.
    pub fn new(given: &[usize], count: usize) -> Self {
        let others = (1..=count).filter(|number| !given.contains(number));
        Self { order: given.iter().copied().chain(others).collect(), in_drive: given.len() }
    }

    /// Whether the paths of a drive that had these diskettes mean the same here.
    pub fn agrees_with(&self, given: &[usize]) -> bool {
        self.order.starts_with(given)
    }

    pub fn stored(&self, location: &Location) -> Location {
        let mut location = location.clone();
        if let Some(top) = location.parts.first_mut()
            && let Some(&number) = number_in(top).and_then(|shown| self.order.get(shown.checked_sub(1)?))
        {
            *top = renumbered(top, number);
        }
        location
    }

    /// The reverse of [`Self::stored`]. `None` for a diskette that the drive lacks.
    pub fn shown(&self, parts: &[String]) -> Option<Vec<String>> {
        let mut parts = parts.to_vec();
        if let Some(top) = parts.first_mut().filter(|_| !self.order.is_empty()) {
            let number = number_in(top)?;
            *top = renumbered(top, 1 + self.order[..self.in_drive].iter().position(|&own| own == number)?);
        }
        Some(parts)
    }

    /// `storage` with the drive's numbers.
    pub fn apply_to(&self, storage: Box<dyn Storage>) -> Box<dyn Storage> {
        if self.order.is_empty() {
            storage
        } else {
            Box::new(Renumbered { storage, numbering: self.clone() })
        }
    }
}

struct Renumbered {
    storage: Box<dyn Storage>,
    numbering: Numbering,
}

impl Storage for Renumbered {
    fn kind(&mut self, location: &Location) -> io::Result<Option<Kind>> {
        self.storage.kind(&self.numbering.stored(location))
    }

    fn list(&mut self, folder: &Location) -> io::Result<Vec<Entry>> {
        let entries = self.storage.list(&self.numbering.stored(folder))?;
        if !folder.parts.is_empty() {
            return Ok(entries);
        }
        let shown = |Entry { name, kind }| Some(Entry { name: self.numbering.shown(&[name])?.pop()?, kind });
        Ok(entries.into_iter().filter_map(shown).collect())
    }

    fn read(&mut self, file: &Location) -> io::Result<Vec<u8>> {
        self.storage.read(&self.numbering.stored(file))
    }

    fn lock(&mut self, folder: &Location) -> io::Result<Lock> {
        self.storage.lock(&self.numbering.stored(folder))
    }

    fn write(&mut self, file: &Location, bytes: &[u8]) -> io::Result<()> {
        self.storage.write(&self.numbering.stored(file), bytes)
    }

    fn write_if_new(&mut self, file: &Location, bytes: &[u8], details: Details) -> io::Result<bool> {
        self.storage.write_if_new(&self.numbering.stored(file), bytes, details)
    }

    fn rename(&mut self, from: &Location, to: &Location) -> io::Result<()> {
        self.storage.rename(&self.numbering.stored(from), &self.numbering.stored(to))
    }

    fn rename_to_new(&mut self, from: &Location, to: &Location) -> io::Result<()> {
        self.storage.rename_to_new(&self.numbering.stored(from), &self.numbering.stored(to))
    }

    fn remove(&mut self, location: &Location) -> io::Result<()> {
        self.storage.remove(&self.numbering.stored(location))
    }

    fn make_folder(&mut self, folder: &Location) -> io::Result<()> {
        self.storage.make_folder(&self.numbering.stored(folder))
    }

    fn version(&mut self, file: &Location) -> io::Result<Option<Version>> {
        self.storage.version(&self.numbering.stored(file))
    }

    fn is_link(&mut self, location: &Location) -> bool {
        self.storage.is_link(&self.numbering.stored(location))
    }

    fn is_shared(&mut self, file: &Location) -> bool {
        self.storage.is_shared(&self.numbering.stored(file))
    }

    fn sync(&mut self, location: &Location) {
        self.storage.sync(&self.numbering.stored(location));
    }

    fn generation(&mut self, folder: &Location) -> io::Result<u64> {
        self.storage.generation(&self.numbering.stored(folder))
    }

    fn details(&mut self, location: &Location) -> io::Result<Details> {
        self.storage.details(&self.numbering.stored(location))
    }

    fn set_attributes(&mut self, location: &Location, attributes: u8) -> io::Result<()> {
        self.storage.set_attributes(&self.numbering.stored(location), attributes)
    }

    fn set_stamp(&mut self, location: &Location, stamp: Stamp) -> io::Result<()> {
        self.storage.set_stamp(&self.numbering.stored(location), stamp)
    }

    fn open(&mut self, file: &Location, mode: OpenMode, how: Disposition) -> io::Result<Box<dyn OpenFile>> {
        self.storage.open(&self.numbering.stored(file), mode, how)
    }
}
