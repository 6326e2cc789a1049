//! The writable layer of an overlay, which its open files use too.

use crate::vfs::{Base, Location, Storage, Version};
use std::collections::{BTreeMap, BTreeSet};
use std::io;

/// Whiteouts: these paths of the base, and everything under them, are hidden.
pub type Removals = BTreeSet<Vec<String>>;

/// What the library provides for a layer that outlasts the run, and that other processes may share.
pub trait Keeper {
    /// The library's name for the package.
    fn package(&self) -> String;

    /// Whether `base` is this package, in any of its editions that share the layer.
    fn is_own(&self, base: Base) -> bool;

    /// The stored removals, if another process has changed them since the last call.
    fn changed_removals(&mut self) -> io::Result<Option<Removals>>;

    fn add_removal(&mut self, parts: &[String]) -> io::Result<()>;

    fn drop_removals(&mut self, dropped: &Removals) -> io::Result<()>;

    /// Moves files or folders out of the layer, to where the user can get them back. Returns a notice.
    fn set_aside(&mut self, locations: &[Location]) -> io::Result<String>;

    /// Like [`Self::set_aside`], but the file stays.
    fn copy_aside(&mut self, file: &Location) -> io::Result<()>;

    /// Whether a file has got this version after the drive was opened.
    fn is_recent(&self, version: Version) -> bool;
}

pub struct Upper {
    pub storage: Box<dyn Storage>,
    pub keeper: Option<Box<dyn Keeper>>,
    pub removed: Removals,
    /// Counts the changes to `removed` that other processes have made.
    pub foreign_removals: u64,
    /// The version of each file that this run last read or wrote. `None` while the run is writing it.
    seen: BTreeMap<Vec<String>, Option<Version>>,
    /// Files that are newer than the state which the run goes on from.
    newer: BTreeSet<Vec<String>>,
}

impl Upper {
    pub fn new(storage: Box<dyn Storage>, keeper: Option<Box<dyn Keeper>>) -> Self {
        Self {
            storage,
            keeper,
            removed: Removals::new(),
            foreign_removals: 0,
            seen: BTreeMap::new(),
            newer: BTreeSet::new(),
        }
    }

    pub fn has(&mut self, location: &Location) -> io::Result<bool> {
        Ok(self.storage.kind(location)?.is_some())
    }

    pub fn refresh_removals(&mut self) -> io::Result<()> {
        if let Some(keeper) = &mut self.keeper
            && let Some(removed) = keeper.changed_removals()?
        {
            self.removed = removed;
            self.foreign_removals += 1;
        }
        Ok(())
    }

    pub fn hides(&mut self, location: &Location) -> io::Result<bool> {
        self.refresh_removals()?;
        Ok((1..=location.parts.len()).any(|depth| self.removed.contains(&location.parts[..depth])))
    }

    pub fn hide(&mut self, parts: &[String]) -> io::Result<()> {
        if let Some(keeper) = &mut self.keeper {
            keeper.add_removal(parts)?;
        }
        self.removed.insert(parts.to_vec());
        Ok(())
    }

    pub fn note_seen(&mut self, file: &Location) {
        if self.keeper.is_none() {
            return;
        }
        match self.storage.version(file) {
            Ok(Some(version)) => self.seen.insert(file.parts.clone(), Some(version)),
            _ => self.seen.remove(&file.parts),
        };
    }

    pub fn note_writing(&mut self, file: &Location) {
        self.seen.insert(file.parts.clone(), None);
    }

    pub fn note_newer(&mut self, parts: Vec<String>) {
        self.seen.remove(&parts);
        self.newer.insert(parts);
    }

    /// Whether another process has written the file during this run, and this run has not read that version.
    pub fn is_unseen(&mut self, file: &Location) -> io::Result<bool> {
        let Some(keeper) = &self.keeper else { return Ok(false) };
        let Some(version) = self.storage.version(file)? else { return Ok(false) };
        let is_seen = self.seen.get(&file.parts).is_some_and(|seen| seen.is_none_or(|seen| seen == version));
        Ok(version.size > 0 && (keeper.is_recent(version) || self.newer.contains(&file.parts)) && !is_seen)
    }

    /// Call this before a file is replaced or removed. Two runs that save under one name then lose nothing.
    pub fn protect(&mut self, file: &Location) -> io::Result<()> {
        if self.is_unseen(file)?
            && let Some(keeper) = &mut self.keeper
        {
            keeper.copy_aside(file)?;
        }
        Ok(())
    }

    /// Runs `act`, which changes a file's version but not its contents. `after` is the file's name afterwards.
    pub fn touch(
        &mut self,
        before: &Location,
        after: &Location,
        act: &mut dyn FnMut(&mut dyn Storage) -> io::Result<()>,
    ) -> io::Result<()> {
        let was_unseen = self.is_unseen(before)?;
        act(&mut *self.storage)?;
        self.seen.remove(&before.parts);
        if !was_unseen {
            self.note_seen(after);
        }
        Ok(())
    }
}
