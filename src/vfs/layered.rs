//! An overlay: a read-only base storage under a second storage that receives all changes.
//!
//! A file is copied up before it is first changed. A file deleted from the base is only marked as removed.

use super::sharing::OpenMode;
use super::storage::{
    Base, Changes, Details, Disposition, Entry, Kind, Location, Lock, OpenFile, Storage, not_found,
};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::rc::{Rc, Weak};

/// Records removals from the base, so that they persist after the run.
pub trait RemovalLog {
    fn add(&mut self, parts: &[String]) -> io::Result<()>;
    fn replace(&mut self, removed: &BTreeSet<Vec<String>>) -> io::Result<()>;
}

type SharedFile = RefCell<Box<dyn OpenFile>>;

pub struct Layered {
    base: Box<dyn Storage>,
    changes: Box<dyn Storage>,
    /// Whiteouts: these paths of the base, and everything under them, are hidden.
    removed: BTreeSet<Vec<String>>,
    log: Option<Box<dyn RemovalLog>>,
    /// Files in the root that are written to the base itself.
    kept: Vec<String>,
    /// Open files of the base. They switch to the copy when the file is copied up.
    readers: Vec<(Location, OpenMode, Weak<SharedFile>)>,
}

fn is_among(kept: &[String], location: &Location) -> bool {
    matches!(&location.parts[..], [name] if kept.iter().any(|kept| kept.eq_ignore_ascii_case(name)))
}

impl Layered {
    pub fn new(base: Box<dyn Storage>, changes: Box<dyn Storage>) -> Self {
        Self { base, changes, removed: BTreeSet::new(), log: None, kept: Vec::new(), readers: Vec::new() }
    }

    /// Starts with the removals of earlier runs, and logs new ones.
    pub fn with_removals(self, removed: BTreeSet<Vec<String>>, log: Box<dyn RemovalLog>) -> Self {
        Self { removed, log: Some(log), ..self }
    }

    /// Writes to these files in the root go straight to the base, as a kiosk's scores do.
    pub fn keeping(self, kept: Vec<String>) -> Self {
        Self { kept, ..self }
    }

    fn is_kept(&self, location: &Location) -> bool {
        is_among(&self.kept, location)
    }

    fn kind_in_base(&mut self, location: &Location) -> io::Result<Option<Kind>> {
        let is_removed =
            (1..=location.parts.len()).any(|depth| self.removed.contains(&location.parts[..depth]));
        if is_removed { Ok(None) } else { self.base.kind(location) }
    }

    /// The layer that has `location`.
    fn layer_of(&mut self, location: &Location) -> io::Result<&mut dyn Storage> {
        if self.changes.kind(location)?.is_some() {
            Ok(&mut *self.changes)
        } else if self.kind_in_base(location)?.is_some() {
            Ok(&mut *self.base)
        } else {
            Err(not_found())
        }
    }

    /// Checks that `location` can be created, and copies its parent folder to the upper layer.
    fn prepare(&mut self, location: &Location) -> io::Result<()> {
        self.check_creatable(location)?;
        self.copy_up(&location.parent())
    }

    fn copy_up(&mut self, location: &Location) -> io::Result<()> {
        if self.changes.kind(location)?.is_some() {
            return Ok(());
        }
        let kind = self.kind_in_base(location)?.ok_or_else(not_found)?;
        self.copy_up(&location.parent())?;
        match kind {
            Kind::Folder => self.changes.make_folder(location)?,
            Kind::File { .. } => self.changes.write(location, &self.base.read(location)?)?,
        }
        let Details { attributes, stamp } = self.base.details(location)?;
        self.changes.set_stamp(location, stamp)?;
        self.changes.set_attributes(location, attributes)?;
        self.move_readers_up(location)
    }

    fn copy_all_up(&mut self, location: &Location) -> io::Result<()> {
        self.copy_up(location)?;
        if self.kind_in_base(location)? == Some(Kind::Folder) {
            for entry in self.list(location)? {
                self.copy_all_up(&location.child(&entry.name))?;
            }
        }
        Ok(())
    }

    fn move_readers_up(&mut self, file: &Location) -> io::Result<()> {
        for (_, mode, reader) in self.readers.extract_if(.., |(location, ..)| location.parts == file.parts) {
            if let Some(reader) = reader.upgrade() {
                reader.replace(self.changes.open(file, mode, Disposition::Existing)?);
            }
        }
        Ok(())
    }

    fn remove_from_base(&mut self, location: &Location) -> io::Result<()> {
        if self.kind_in_base(location)?.is_some() {
            if let Some(log) = &mut self.log {
                log.add(&location.parts)?;
            }
            self.removed.insert(location.parts.clone());
            self.readers.retain(|(file, ..)| !file.parts.starts_with(&location.parts));
        }
        Ok(())
    }

    fn move_with(
        &mut self,
        from: &Location,
        to: &Location,
        act: impl FnOnce(&mut dyn Storage) -> io::Result<()>,
    ) -> io::Result<()> {
        if self.is_kept(to) {
            let bytes = self.read(from)?;
            self.remove(from)?;
            return self.write(to, &bytes);
        }
        self.prepare(to)?;
        self.copy_all_up(from)?;
        act(&mut *self.changes)?;
        self.remove_from_base(from)
    }
}

impl Storage for Layered {
    fn is_restorable(&self, location: &Location) -> bool {
        !self.is_kept(location)
    }

    fn as_base(&self) -> Base {
        self.base.as_base()
    }

    fn changes(&mut self, room: u64) -> io::Result<Changes> {
        let changes = Changes::read(&mut *self.changes, self.base.as_base(), room)?;
        Ok(Changes { removed: self.removed.clone(), ..changes })
    }

    fn restore_changes(&mut self, saved: &Changes) -> io::Result<()> {
        let kept = self.kept.clone();
        let is_wanted = |location: &Location| !is_among(&kept, location);
        if saved.base != self.base.as_base() {
            // The persistent layer belongs to this zip, and the state was saved with a different one.
            if self.log.is_some() && matches!(saved.base, Base::Zip(_)) {
                return Err(io::Error::other("the state was saved with another zip file"));
            }
            return saved.overlay(self, is_wanted);
        }
        saved.remove_others(&mut *self.changes)?;
        saved.write(&mut *self.changes, is_wanted)?;
        let removed = saved.removed.iter().filter(|parts| is_wanted(&Location::at(parts))).cloned().collect();
        if let Some(log) = self.log.as_mut().filter(|_| removed != self.removed) {
            log.replace(&removed)?;
        }
        self.removed = removed;
        Ok(())
    }

    fn kind(&mut self, location: &Location) -> io::Result<Option<Kind>> {
        match self.changes.kind(location)? {
            None => self.kind_in_base(location),
            kind => Ok(kind),
        }
    }

    fn list(&mut self, folder: &Location) -> io::Result<Vec<Entry>> {
        let mut entries = self.layer_of(folder)?.list(folder)?;
        if self.changes.kind(folder)?.is_none() {
            entries.retain(|entry| !self.removed.contains(&folder.child(&entry.name).parts));
        } else if self.kind_in_base(folder)? == Some(Kind::Folder) {
            let mut merged = BTreeMap::new();
            for Entry { name, kind } in self.base.list(folder)? {
                if !self.removed.contains(&folder.child(&name).parts) {
                    merged.insert(name, kind);
                }
            }
            merged.extend(entries.into_iter().map(|entry| (entry.name, entry.kind)));
            entries = merged.into_iter().map(|(name, kind)| Entry { name, kind }).collect();
        }
        Ok(entries)
    }

    fn generation(&mut self, folder: &Location) -> io::Result<u64> {
        let below = if self.kind_in_base(folder)?.is_some() { self.base.generation(folder)? } else { 0 };
        let above = if self.changes.kind(folder)?.is_some() { self.changes.generation(folder)? } else { 0 };
        Ok(below + above)
    }

    fn details(&mut self, location: &Location) -> io::Result<Details> {
        self.layer_of(location)?.details(location)
    }

    fn read(&mut self, file: &Location) -> io::Result<Vec<u8>> {
        self.layer_of(file)?.read(file)
    }

    fn write(&mut self, file: &Location, bytes: &[u8]) -> io::Result<()> {
        if self.is_kept(file) {
            self.removed.remove(&file.parts);
            return self.base.write(file, bytes);
        }
        self.prepare(file)?;
        self.changes.write(file, bytes)
    }

    fn open(&mut self, file: &Location, mode: OpenMode, how: Disposition) -> io::Result<Box<dyn OpenFile>> {
        if self.is_kept(file) {
            let was_removed = self.removed.remove(&file.parts);
            return self.base.open(file, mode, if was_removed { Disposition::Truncate } else { how });
        }
        let is_below = self.changes.kind(file)?.is_none() && self.kind_in_base(file)?.is_some();
        match how {
            Disposition::New if is_below => return Err(ErrorKind::AlreadyExists.into()),
            Disposition::New => self.prepare(file)?,
            Disposition::Existing if is_below && !mode.writes() => {
                let reading = Rc::new(RefCell::new(self.base.open(file, mode, how)?));
                self.readers.retain(|(.., reader)| reader.strong_count() > 0);
                self.readers.push((file.clone(), mode, Rc::downgrade(&reading)));
                return Ok(Box::new(Reader(reading)));
            }
            Disposition::Existing | Disposition::Truncate => self.copy_up(file)?,
        }
        self.changes.open(file, mode, how)
    }

    fn is_shared(&mut self, file: &Location) -> bool {
        self.changes.is_shared(file)
    }

    fn set_attributes(&mut self, location: &Location, attributes: u8) -> io::Result<()> {
        // A copy would hide later writes to the base, and the base's file must not become read-only.
        if self.is_kept(location) {
            return Ok(());
        }
        self.copy_up(location)?;
        self.changes.set_attributes(location, attributes)
    }

    fn rename(&mut self, from: &Location, to: &Location) -> io::Result<()> {
        self.move_with(from, to, |changes| changes.rename(from, to))
    }

    fn rename_to_new(&mut self, from: &Location, to: &Location) -> io::Result<()> {
        self.move_with(from, to, |changes| changes.rename_to_new(from, to))
    }

    fn remove(&mut self, location: &Location) -> io::Result<()> {
        if self.kind(location)?.ok_or_else(not_found)? == Kind::Folder && !self.list(location)?.is_empty() {
            return Err(ErrorKind::DirectoryNotEmpty.into());
        }
        // In this order, a crash between the two steps cannot make the base's older file reappear.
        self.remove_from_base(location)?;
        if self.changes.kind(location)?.is_some() { self.changes.remove(location) } else { Ok(()) }
    }

    fn make_folder(&mut self, folder: &Location) -> io::Result<()> {
        if self.kind(folder)?.is_some() {
            return Err(ErrorKind::AlreadyExists.into());
        }
        self.prepare(folder)?;
        self.changes.make_folder(folder)
    }

    fn sync(&mut self, location: &Location) {
        self.changes.sync(location);
    }

    fn lock(&mut self, folder: &Location) -> io::Result<Lock> {
        if folder.parts.is_empty() && !self.kept.is_empty() {
            return self.base.lock(folder);
        }
        self.copy_up(folder)?;
        self.changes.lock(folder)
    }
}

/// A file of the base that is open for reading. It never modifies the base, not even a date.
struct Reader(Rc<SharedFile>);

impl OpenFile for Reader {
    fn read_at(&mut self, position: u64, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.borrow_mut().read_at(position, buffer)
    }

    fn size(&mut self) -> io::Result<u64> {
        self.0.borrow_mut().size()
    }

    fn write_at(&mut self, _: u64, _: &[u8]) -> io::Result<usize> {
        Err(ErrorKind::PermissionDenied.into())
    }

    fn set_size(&mut self, _: u64) -> io::Result<()> {
        Err(ErrorKind::PermissionDenied.into())
    }

    fn lock(&mut self, range: Range<u64>) -> io::Result<()> {
        self.0.borrow_mut().lock(range)
    }

    fn unlock(&mut self, range: Range<u64>) -> io::Result<()> {
        self.0.borrow_mut().unlock(range)
    }
}
