//! One drive: its storage, and what the run keeps in mind about it.
//!
//! Every change goes through here, so that what is kept stays true without a new listing.

use super::allowance::Allowance;
use super::entry::{DirEntry, Stamp, attribute};
use super::index::Index;
use super::name::ShortName;
use super::storage::{Changes, Details, Kind, Location, Storage};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::rc::Rc;

#[derive(Default)]
struct KnownFolder {
    /// The storage's edition when it was listed, and whether links off the drive were listed too.
    listed: Option<(u64, bool)>,
    index: Index,
    entries: Option<Rc<[DirEntry]>>,
    /// Those of `entries` that the run has changed since.
    stale: BTreeSet<ShortName>,
}

pub struct Volume {
    pub storage: Box<dyn Storage>,
    /// The current folder, spelt as the storage has it.
    pub current: Vec<String>,
    pub allowance: Allowance,
    folders: BTreeMap<Vec<String>, KnownFolder>,
    /// The dates of what the run has written, by the machine's clock. The storage has the host's.
    stamps: BTreeMap<Vec<String>, Stamp>,
    /// As they were last saved, until anything changes.
    changes: Option<Rc<Changes>>,
}

/// What a saved state keeps of a [`Volume`]. The rest can be learnt again.
#[derive(Serialize, Deserialize)]
pub struct Notes {
    current: Vec<String>,
    allowance: Allowance,
    stamps: BTreeMap<Vec<String>, Stamp>,
    /// By folder.
    short_names: BTreeMap<Vec<String>, Vec<(String, ShortName)>>,
}

impl Notes {
    /// Those that may reach a storage.
    pub fn paths(&self) -> impl Iterator<Item = Vec<String>> {
        let names = self.short_names.values().flatten().map(|(name, _)| vec![name.clone()]);
        names.chain([self.current.clone()])
    }
}

impl Volume {
    pub fn new(storage: Box<dyn Storage>) -> Self {
        Self {
            storage,
            current: Vec::new(),
            allowance: Allowance::default(),
            folders: BTreeMap::new(),
            stamps: BTreeMap::new(),
            changes: None,
        }
    }

    /// `None` for a host folder.
    pub fn changes(&mut self, room: u64) -> io::Result<Option<Rc<Changes>>> {
        if self.changes.is_none() && self.storage.is_restorable(&Location::default()) {
            self.changes = Some(Rc::new(self.storage.changes(room)?));
        }
        Ok(self.changes.clone())
    }

    pub fn may_have_changed(&self) -> bool {
        self.changes.is_none()
    }

    pub fn notes(&self) -> Notes {
        let mut short_names = BTreeMap::<_, Vec<_>>::new();
        for (parts, folder) in &self.folders {
            for (name, short) in folder.index.made_up_names() {
                short_names.entry(parts.clone()).or_default().push((name.clone(), short));
            }
        }
        let (current, stamps) = (self.current.clone(), self.stamps.clone());
        Notes { current, allowance: self.allowance, stamps, short_names }
    }

    /// Forgets all else that it knows of its storage.
    pub fn take_up(&mut self, notes: &Notes) {
        self.current.clone_from(&notes.current);
        self.stamps.clone_from(&notes.stamps);
        self.allowance = notes.allowance.bounded();
        self.changes = None;
        self.folders.clear();
        for (parts, names) in &notes.short_names {
            let index = &mut self.folders.entry(parts.clone()).or_default().index;
            for (name, short) in names {
                index.give(name, *short);
            }
        }
    }

    fn known(&mut self, folder: &Location) -> io::Result<&mut KnownFolder> {
        let listed = Some((self.storage.generation(folder)?, folder.anywhere));
        let known = self.folders.entry(folder.parts.clone()).or_default();
        if known.listed != listed {
            known.index.refresh(self.storage.names(folder)?);
            known.listed = listed;
            known.entries = None;
        }
        Ok(known)
    }

    /// Where `name` is in `folder`, in any letter case or as a short name, or else where it would be made.
    pub fn find(&mut self, folder: &Location, name: &str) -> io::Result<Location> {
        let exact = folder.child(name);
        if self.storage.kind(&exact)?.is_some() || self.storage.kind(folder)? != Some(Kind::Folder) {
            return Ok(exact);
        }
        let index = &self.known(folder)?.index;
        let by_short_name = || index.long_name(ShortName::of(name)?).filter(|long| index.contains(long));
        Ok(index.spelling(name).or_else(by_short_name).map_or(exact, |known| folder.child(known)))
    }

    /// The same for a binary's name, in a folder that exists. `None` if no file can have that name.
    pub fn find_short(&mut self, folder: &Location, short: ShortName) -> io::Result<Option<Location>> {
        let Some(name) = short.stored() else { return Ok(None) };
        let exact = folder.child(&name);
        if !self.folders.contains_key(&folder.parts) && self.storage.kind(&exact)?.is_some() {
            return Ok(Some(exact));
        }
        let index = &self.known(folder)?.index;
        let long = index.long_name(short);
        let found = long.filter(|long| index.contains(long)).or_else(|| index.spelling(&name)).or(long);
        Ok(Some(found.map_or(exact, |known| folder.child(known))))
    }

    /// The short name of each of `parts`, if each has one or would have one once it is made.
    pub fn short_names(&mut self, parts: &[String]) -> Option<Vec<ShortName>> {
        let mut folder = Location::default();
        let mut names = Vec::new();
        for name in parts {
            let own = ShortName::of(name);
            if !self.folders.contains_key(&folder.parts) && own.is_some_and(|own| own.to_string() == *name) {
                names.push(own?);
            } else {
                let given = self.known(&folder).ok().and_then(|known| known.index.short_name(name));
                names.push(given.or(own)?);
            }
            folder.parts.push(name.clone());
        }
        Some(names)
    }

    pub fn details(&mut self, location: &Location) -> io::Result<Details> {
        let stored = self.storage.details(location)?;
        Ok(Details { stamp: self.written_at(location).unwrap_or(stored.stamp), ..stored })
    }

    pub fn written_at(&self, location: &Location) -> Option<Stamp> {
        self.stamps.get(&location.parts).copied()
    }

    pub fn entry(&mut self, location: &Location, name: ShortName) -> io::Result<Option<DirEntry>> {
        let Some(kind) = self.storage.kind(location)? else { return Ok(None) };
        let Details { attributes, stamp } = self.details(location)?;
        Ok(Some(match kind {
            Kind::File { size } => {
                DirEntry { name, attributes, stamp, size: size.try_into().unwrap_or(u32::MAX) }
            }
            Kind::Folder => DirEntry { name, attributes: attributes | attribute::DIRECTORY, stamp, size: 0 },
        }))
    }

    /// Sorted by short name. Only what has changed since the last call is looked at again.
    pub fn entries(&mut self, folder: &Location) -> io::Result<Rc<[DirEntry]>> {
        let known = self.known(folder)?;
        let stale = std::mem::take(&mut known.stale);
        let (mut entries, to_look_at): (Vec<_>, Vec<_>) = match &known.entries {
            Some(entries) if stale.is_empty() => return Ok(entries.clone()),
            Some(entries) => {
                let with_long_name = |short| (short, known.index.long_name(short).map(String::from));
                (entries.to_vec(), stale.into_iter().map(with_long_name).collect())
            }
            None => {
                (Vec::new(), known.index.names().map(|(short, long)| (short, Some(long.into()))).collect())
            }
        };
        for (short, long) in to_look_at {
            let entry = long.and_then(|long| self.entry(&folder.child(&long), short).ok().flatten());
            let place = entries.partition_point(|known| known.name < short);
            let is_listed = entries.get(place).is_some_and(|known| known.name == short);
            entries.splice(place..place + usize::from(is_listed), entry);
        }
        let entries: Rc<[DirEntry]> = entries.into();
        self.folders.entry(folder.parts.clone()).or_default().entries = Some(entries.clone());
        Ok(entries)
    }

    fn folder_of<'a>(&mut self, location: &'a Location) -> Option<(&mut KnownFolder, &'a str)> {
        let (name, parent) = location.parts.split_last()?;
        Some((self.folders.get_mut(parent)?, name))
    }

    /// Its size, date or attributes have changed.
    pub fn note_changed(&mut self, location: &Location) {
        self.changes = None;
        if let Some((folder, name)) = self.folder_of(location).filter(|(folder, _)| folder.entries.is_some())
        {
            folder.stale.extend(folder.index.short_name(name));
        }
    }

    pub fn note_stamp(&mut self, location: &Location, stamp: Stamp) {
        if self.written_at(location) != Some(stamp) {
            self.stamps.insert(location.parts.clone(), stamp);
        }
        self.note_changed(location);
    }

    /// It has been made, or replaced.
    pub fn note_made(&mut self, location: &Location, now: Stamp) {
        self.note_name(location);
        self.note_stamp(location, now);
    }

    fn note_name(&mut self, location: &Location) {
        if let Some((folder, name)) = self.folder_of(location) {
            folder.index.add(name);
        }
        self.note_changed(location);
    }

    pub fn note_removed(&mut self, location: &Location) {
        self.note_changed(location);
        if let Some((folder, name)) = self.folder_of(location) {
            folder.index.remove(name);
        }
        self.folders.remove(&location.parts);
        self.stamps.remove(&location.parts);
    }

    pub fn note_renamed(&mut self, from: &Location, to: &Location) {
        if from.parts == to.parts {
            return;
        }
        self.stamps.remove(&to.parts);
        move_keys(&mut self.stamps, &from.parts, &to.parts);
        move_keys(&mut self.folders, &from.parts, &to.parts);
        self.note_removed(from);
        self.note_name(to);
    }
}

/// Moves what is kept under the path `from`, and under all paths below it, to `to`.
pub fn move_keys<T>(map: &mut BTreeMap<Vec<String>, T>, from: &[String], to: &[String]) {
    let below = map.range(from.to_vec()..).map(|(path, _)| path).take_while(|path| path.starts_with(from));
    for path in below.cloned().collect::<Vec<_>>() {
        if let Some(value) = map.remove(&path) {
            map.insert([to, &path[from.len()..]].concat(), value);
        }
    }
}
