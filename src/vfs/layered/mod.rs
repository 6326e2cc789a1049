//! An overlay: a read-only base storage under a second storage that receives all changes.
//!
//! A file is copied up before it is first changed. A file deleted from the base is only marked as removed.

mod files;
mod restore;
mod upper;

pub use upper::{Keeper, Removals};

use super::entry::Stamp;
use super::sharing::{OpenMode, Sharing};
use super::storage::{
    Base, Changes, Details, Disposition, Entry, Kind, Location, Lock, OpenFile, Selection, Storage, Version,
    not_found,
};
use files::{BaseFile, Reader, Writer};
use std::cell::{RefCell, RefMut};
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::rc::{Rc, Weak};
use upper::Upper;

pub struct Layered {
    base: Box<dyn Storage>,
    upper: Rc<RefCell<Upper>>,
    /// Files in the root that are written to the base itself.
    written_through: Vec<String>,
    readers: Vec<Weak<RefCell<BaseFile>>>,
}

fn is_among(names: &[String], location: &Location) -> bool {
    matches!(&location.parts[..], [name] if names.iter().any(|known| known.eq_ignore_ascii_case(name)))
}

impl Layered {
    /// The changes live as long as `changes` does, and nobody else sees them.
    pub fn new(base: Box<dyn Storage>, changes: Box<dyn Storage>) -> Self {
        let upper = Rc::new(RefCell::new(Upper::new(changes, None)));
        Self { base, upper, written_through: Vec::new(), readers: Vec::new() }
    }

    /// The changes belong to the library, and other processes may share them.
    pub fn kept(
        base: Box<dyn Storage>,
        changes: Box<dyn Storage>,
        keeper: Box<dyn Keeper>,
    ) -> io::Result<Self> {
        let layered = Self::new(base, changes);
        layered.upper().keeper = Some(keeper);
        layered.upper().refresh_removals()?;
        Ok(layered)
    }

    /// Writes to these files in the root go straight to the base, as a kiosk's scores do.
    pub fn writing_through(self, names: Vec<String>) -> Self {
        Self { written_through: names, ..self }
    }

    fn upper(&self) -> RefMut<'_, Upper> {
        self.upper.borrow_mut()
    }

    fn is_written_through(&self, location: &Location) -> bool {
        is_among(&self.written_through, location)
    }

    fn kind_in_base(&mut self, location: &Location) -> io::Result<Option<Kind>> {
        let Some(kind) = self.base.kind(location)? else { return Ok(None) };
        Ok((!self.upper().hides(location)?).then_some(kind))
    }

    /// Whether `location` is in the upper layer. Fails if neither layer has it.
    fn is_above(&mut self, location: &Location) -> io::Result<bool> {
        if self.upper().has(location)? {
            return Ok(true);
        }
        self.kind_in_base(location)?.map(|_| false).ok_or_else(not_found)
    }

    /// Checks that `location` can be created, and copies its parent folder to the upper layer.
    fn prepare(&mut self, location: &Location) -> io::Result<()> {
        self.check_creatable(location)?;
        self.copy_up(&location.parent())
    }

    /// If two processes do this at once, both use the first one's copy.
    fn copy_up(&mut self, location: &Location) -> io::Result<()> {
        if self.is_above(location)? {
            return Ok(());
        }
        self.copy_up(&location.parent())?;
        let details = self.base.details(location)?;
        let upper = &mut *self.upper.borrow_mut();
        if self.base.kind(location)? == Some(Kind::Folder) {
            upper.storage.make_folders(location)?;
            upper.storage.set_stamp(location, details.stamp)?;
            return upper.storage.set_attributes(location, details.attributes);
        }
        if upper.storage.write_if_new(location, &self.base.read(location)?, details)? {
            upper.note_seen(location);
        }
        for reader in self.readers.iter().filter_map(Weak::upgrade) {
            let reader = &mut *reader.borrow_mut();
            if reader.location.as_ref().is_some_and(|open| open.parts == location.parts) {
                reader.switch_to_copy(upper)?;
            }
        }
        Ok(())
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

    fn remove_from_base(&mut self, location: &Location) -> io::Result<()> {
        if self.kind_in_base(location)?.is_some() {
            self.upper().hide(&location.parts)?;
            for reader in self.readers.iter().filter_map(Weak::upgrade) {
                reader.borrow_mut().location.take_if(|open| open.parts.starts_with(&location.parts));
            }
        }
        Ok(())
    }

    fn move_with(
        &mut self,
        from: &Location,
        to: &Location,
        act: &mut dyn FnMut(&mut dyn Storage) -> io::Result<()>,
    ) -> io::Result<()> {
        if self.is_written_through(to) {
            let bytes = self.read(from)?;
            self.remove(from)?;
            return self.write(to, &bytes);
        }
        self.prepare(to)?;
        self.copy_all_up(from)?;
        // In this order, the base's older file never shows under the old name.
        self.remove_from_base(from)?;
        self.upper().touch(from, to, act)
    }

    fn open_in_base(&mut self, file: &Location, mode: OpenMode) -> io::Result<Box<dyn OpenFile>> {
        let file = Rc::new(RefCell::new(BaseFile {
            file: self.base.open(file, mode, Disposition::Existing)?,
            details: self.base.details(file)?,
            location: Some(file.clone()),
            mode,
        }));
        self.readers.retain(|reader| reader.strong_count() > 0);
        self.readers.push(Rc::downgrade(&file));
        let shared_upper = self.upper().keeper.is_some().then(|| self.upper.clone());
        Ok(Box::new(Reader { file, shared_upper }))
    }

    fn open_above(
        &mut self,
        file: &Location,
        mode: OpenMode,
        how: Disposition,
    ) -> io::Result<Box<dyn OpenFile>> {
        let upper = &mut *self.upper();
        if how == Disposition::Truncate {
            upper.protect(file)?;
        }
        let opened = upper.storage.open(file, mode, how)?;
        if upper.keeper.is_none() || (how == Disposition::Existing && !mode.writes()) {
            upper.note_seen(file);
            return Ok(opened);
        }
        // A program that lets others write to its file changes only its own records.
        let is_unseen =
            how == Disposition::Existing && mode.sharing != Sharing::DenyNone && upper.is_unseen(file)?;
        upper.note_writing(file);
        Ok(Box::new(Writer { file: opened, location: file.clone(), upper: self.upper.clone(), is_unseen }))
    }
}

impl Storage for Layered {
    fn is_restorable(&self, location: &Location) -> bool {
        !self.is_written_through(location)
    }

    fn package(&self) -> Option<String> {
        self.upper().keeper.as_ref().map(|keeper| keeper.package())
    }

    fn diskette_count(&self) -> u8 {
        self.base.diskette_count()
    }

    fn root_alias(&self) -> Option<String> {
        self.base.root_alias()
    }

    fn as_base(&self) -> Base {
        self.base.as_base()
    }

    fn has_base(&self, base: Base) -> bool {
        self.is_own(base)
    }

    fn changes(&mut self, room: u64) -> io::Result<Changes> {
        let upper = &mut *self.upper();
        upper.refresh_removals()?;
        let changes = Changes::read(&mut *upper.storage, self.base.as_base(), room)?;
        Ok(Changes { removed: upper.removed.clone(), ..changes })
    }

    fn restore_changes(&mut self, saved: &Changes, selection: Selection) -> io::Result<Option<String>> {
        if self.package().is_some() {
            return self.restore_kept(saved, selection);
        }
        self.restore_exactly(saved).map(|()| None)
    }

    fn kind(&mut self, location: &Location) -> io::Result<Option<Kind>> {
        let above = self.upper().storage.kind(location)?;
        if above.is_some() { Ok(above) } else { self.kind_in_base(location) }
    }

    fn list(&mut self, folder: &Location) -> io::Result<Vec<Entry>> {
        let is_above = self.is_above(folder)?;
        let mut entries = Vec::new();
        if !is_above || self.kind_in_base(folder)? == Some(Kind::Folder) {
            entries = self.base.list(folder)?;
            let upper = self.upper();
            entries.retain(|entry| !upper.removed.contains(&folder.child(&entry.name).parts));
        }
        if !is_above {
            return Ok(entries);
        }
        entries.extend(self.upper().storage.list(folder)?);
        let mut merged = BTreeMap::new();
        for Entry { name, kind } in entries {
            merged.insert(name, kind);
        }
        Ok(merged.into_iter().map(|(name, kind)| Entry { name, kind }).collect())
    }

    fn generation(&mut self, folder: &Location) -> io::Result<u64> {
        let below = if self.kind_in_base(folder)?.is_some() { self.base.generation(folder)? } else { 0 };
        let upper = &mut *self.upper();
        let above = if upper.has(folder)? { upper.storage.generation(folder)? } else { 0 };
        Ok(below + above + (upper.foreign_removals << 32))
    }

    fn version(&mut self, file: &Location) -> io::Result<Option<Version>> {
        self.upper().storage.version(file)
    }

    fn details(&mut self, location: &Location) -> io::Result<Details> {
        if self.is_above(location)? {
            self.upper().storage.details(location)
        } else {
            self.base.details(location)
        }
    }

    fn read(&mut self, file: &Location) -> io::Result<Vec<u8>> {
        if !self.is_above(file)? {
            return self.base.read(file);
        }
        self.upper().note_seen(file);
        self.upper().storage.read(file)
    }

    fn write(&mut self, file: &Location, bytes: &[u8]) -> io::Result<()> {
        if self.is_written_through(file) {
            self.upper().removed.remove(&file.parts);
            return self.base.write(file, bytes);
        }
        self.prepare(file)?;
        let upper = &mut *self.upper();
        upper.protect(file)?;
        upper.storage.write(file, bytes)?;
        upper.note_seen(file);
        Ok(())
    }

    fn open(&mut self, file: &Location, mode: OpenMode, how: Disposition) -> io::Result<Box<dyn OpenFile>> {
        if self.is_written_through(file) {
            let was_removed = self.upper().removed.remove(&file.parts);
            return self.base.open(file, mode, if was_removed { Disposition::Truncate } else { how });
        }
        let is_below = !self.upper().has(file)? && self.kind_in_base(file)?.is_some();
        match how {
            Disposition::New if is_below => return Err(ErrorKind::AlreadyExists.into()),
            Disposition::New => self.prepare(file)?,
            Disposition::Existing if is_below && !mode.writes() => return self.open_in_base(file, mode),
            Disposition::Existing | Disposition::Truncate => self.copy_up(file)?,
        }
        self.open_above(file, mode, how)
    }

    fn is_shared(&mut self, file: &Location) -> bool {
        self.upper().storage.is_shared(file)
    }

    fn set_attributes(&mut self, location: &Location, attributes: u8) -> io::Result<()> {
        // A copy would hide later writes to the base, and the base's file must not become read-only.
        if self.is_written_through(location) {
            return Ok(());
        }
        self.copy_up(location)?;
        self.upper().touch(location, location, &mut |storage| storage.set_attributes(location, attributes))
    }

    /// A date alone is not worth a copy, so this fails for a file of the base.
    fn set_stamp(&mut self, location: &Location, stamp: Stamp) -> io::Result<()> {
        self.upper().touch(location, location, &mut |storage| storage.set_stamp(location, stamp))
    }

    fn rename(&mut self, from: &Location, to: &Location) -> io::Result<()> {
        self.upper().protect(to)?;
        self.move_with(from, to, &mut |storage| storage.rename(from, to))
    }

    fn rename_to_new(&mut self, from: &Location, to: &Location) -> io::Result<()> {
        self.move_with(from, to, &mut |storage| storage.rename_to_new(from, to))
    }

    fn remove(&mut self, location: &Location) -> io::Result<()> {
        if self.kind(location)?.ok_or_else(not_found)? == Kind::Folder && !self.list(location)?.is_empty() {
            return Err(ErrorKind::DirectoryNotEmpty.into());
        }
        self.upper().protect(location)?;
        // In this order, a crash between the two steps cannot make the base's older file reappear.
        self.remove_from_base(location)?;
        let upper = &mut *self.upper();
        if upper.has(location)? {
            upper.storage.remove(location)?;
            upper.note_seen(location);
        }
        Ok(())
    }

    fn make_folder(&mut self, folder: &Location) -> io::Result<()> {
        if self.kind(folder)?.is_some() {
            return Err(ErrorKind::AlreadyExists.into());
        }
        self.prepare(folder)?;
        self.upper().storage.make_folder(folder)
    }

    fn sync(&mut self, location: &Location) {
        self.upper().storage.sync(location);
    }

    fn lock(&mut self, folder: &Location) -> io::Result<Lock> {
        if folder.parts.is_empty() && !self.written_through.is_empty() {
            return self.base.lock(folder);
        }
        self.copy_up(folder)?;
        self.upper().storage.lock(folder)
    }
}
