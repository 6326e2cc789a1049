//! Gives an overlay the files of a saved state.

use super::{Layered, Removals, is_among};
use crate::vfs::storage::Selection;
use crate::vfs::{Base, Changes, Kind, Location, SavedBody};
use std::io;

impl Layered {
    /// For a layer that lives for one run. It is put back exactly.
    pub(super) fn restore_exactly(&mut self, saved: &Changes) -> io::Result<()> {
        let in_base = self.written_through.clone();
        let is_wanted = |location: &Location| !is_among(&in_base, location);
        if saved.base != self.base.as_base() {
            return saved.overlay(self, &is_wanted);
        }
        let upper = &mut *self.upper();
        saved.remove_others(&mut *upper.storage)?;
        saved.write(&mut *upper.storage, &is_wanted)?;
        upper.removed = saved.removed.clone();
        upper.removed.retain(|parts| is_wanted(&Location::at(parts)));
        Ok(())
    }

    /// For a layer that the library keeps. Nothing in it is removed, and what is replaced is set aside first.
    pub(super) fn restore_kept(
        &mut self,
        saved: &Changes,
        selection: Selection,
    ) -> io::Result<Option<String>> {
        let (mut obstacles, mut skipped) = (Vec::new(), Removals::new());
        for location in self.obstacles(saved, selection)? {
            // What another process is using stays in place, as in a host folder.
            if matches!(selection, Selection::Missing) || self.upper().storage.is_in_use(&location) {
                skipped.insert(location.parts);
            } else {
                obstacles.push(location);
            }
        }
        let mut notice = None;
        if let Some(keeper) = self.upper().keeper.as_mut().filter(|_| !obstacles.is_empty()) {
            notice = Some(keeper.set_aside(&obstacles)?);
        }
        if !matches!(selection, Selection::Missing) {
            self.restore_removals(saved, selection)?;
        }
        let is_wanted = |location: &Location| {
            let is_skipped =
                (1..=location.parts.len()).any(|depth| skipped.contains(&location.parts[..depth]));
            selection.includes(location) && !is_skipped
        };
        saved.write(self, &is_wanted)?;
        if let Selection::Only(_) = selection {
            self.note_newer_files(saved, selection)?;
        }
        Ok(notice)
    }

    /// The program has not read the files that were left in another version, so they are set aside if it replaces them.
    fn note_newer_files(&mut self, saved: &Changes, selection: Selection) -> io::Result<()> {
        let upper = &mut *self.upper();
        for (parts, kind) in upper.storage.walk(&Location::default())? {
            let file = Location::at(&parts);
            let mut is_saved = |bytes| upper.storage.holds(&file, bytes).unwrap_or(false);
            if kind != Kind::Folder
                && !selection.includes(&file)
                && !saved.bytes_of(&parts).is_some_and(&mut is_saved)
            {
                upper.note_newer(parts);
            }
        }
        Ok(())
    }

    pub(super) fn is_own(&self, base: Base) -> bool {
        base == self.base.as_base() || self.upper().keeper.as_ref().is_some_and(|keeper| keeper.is_own(base))
    }

    /// The kept files and folders that differ from the state's of the same name.
    fn obstacles(&self, saved: &Changes, selection: Selection) -> io::Result<Vec<Location>> {
        let storage = &mut self.upper().storage;
        let mut found = Vec::new();
        for (parts, entry) in &saved.entries {
            let location = Location::at(parts);
            let differs = match &entry.body {
                _ if !selection.includes(&location) => false,
                SavedBody::Folder => storage.kind(&location)?.is_some_and(|kind| kind != Kind::Folder),
                SavedBody::File(bytes) => {
                    storage.kind(&location)?.is_some() && !storage.holds(&location, bytes)?
                }
                SavedBody::Unread(_) => false,
            };
            if differs {
                found.push(location);
            }
        }
        Ok(found)
    }

    /// These concern only the package's own files, which are never lost.
    fn restore_removals(&mut self, saved: &Changes, selection: Selection) -> io::Result<()> {
        for parts in &saved.removed {
            let location = Location::at(parts);
            if selection.includes(&location) {
                self.remove_from_base(&location)?;
            }
        }
        if !self.is_own(saved.base) {
            return Ok(());
        }
        let upper = &mut *self.upper();
        upper.refresh_removals()?;
        let mut dropped = Removals::new();
        for parts in upper.removed.difference(&saved.removed) {
            let location = Location::at(parts);
            // A later file of this name stays, and must not be merged with a folder of the base.
            let is_file = matches!(upper.storage.kind(&location)?, Some(Kind::File { .. }));
            if selection.includes(&location) && !is_file {
                dropped.insert(parts.clone());
            }
        }
        if let Some(keeper) = upper.keeper.as_mut().filter(|_| !dropped.is_empty()) {
            keeper.drop_removals(&dropped)?;
        }
        upper.removed.retain(|parts| !dropped.contains(parts));
        Ok(())
    }
}
