//! One drive: its storage, current folder, quota and caches.
//!
//! Every change is reported here, so that the caches stay valid without listing a folder again.

use super::entry::{DirEntry, Stamp, attribute};
use super::index::Index;
use super::name::ShortName;
use super::quota::Quota;
use super::storage::{Changes, Details, Kind, Location, Storage};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::rc::Rc;

#[derive(Default)]
struct FolderCache {
    /// The storage's generation at the last listing, and whether links that leave the drive were included.
    listed: Option<(u64, bool)>,
    index: Index,
    entries: Option<Rc<[DirEntry]>>,
    /// The names in `entries` that have changed since they were read.
    stale: BTreeSet<ShortName>,
}

pub struct Volume {
    pub storage: Box<dyn Storage>,
    /// The current folder, spelt as the storage has it.
    pub current: Vec<String>,
    pub quota: Quota,
    folders: BTreeMap<Vec<String>, FolderCache>,
    /// The dates of files written by this run, from the machine's clock. The storage has the host's dates.
    stamps: BTreeMap<Vec<String>, Stamp>,
    /// A cache of the storage's changes, cleared by any write.
    changes: Option<Rc<Changes>>,
}

/// The part of a [`Volume`] that is saved in a state. The rest is cache.
#[derive(Serialize, Deserialize)]
pub struct VolumeState {
    current: Vec<String>,
    #[serde(rename = "allowance")]
    quota: Quota,
    stamps: BTreeMap<Vec<String>, Stamp>,
    /// By folder.
    short_names: BTreeMap<Vec<String>, Vec<(String, ShortName)>>,
}

impl VolumeState {
    /// The paths that may be passed to a storage, and so need checking.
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
            quota: Quota::default(),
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

    pub fn state(&self) -> VolumeState {
        let mut short_names = BTreeMap::<_, Vec<_>>::new();
        for (parts, folder) in &self.folders {
            for (name, short) in folder.index.generated_names() {
                short_names.entry(parts.clone()).or_default().push((name.clone(), short));
            }
        }
        let (current, stamps) = (self.current.clone(), self.stamps.clone());
        VolumeState { current, quota: self.quota, stamps, short_names }
    }

    /// Also clears the caches.
    pub fn restore_state(&mut self, state: &VolumeState) {
        self.current.clone_from(&state.current);
        self.stamps.clone_from(&state.stamps);
        self.quota = state.quota.bounded();
        self.changes = None;
        self.folders.clear();
        for (parts, names) in &state.short_names {
            let index = &mut self.folders.entry(parts.clone()).or_default().index;
            for (name, short) in names {
                index.assign(name, *short);
            }
        }
    }

    fn known(&mut self, folder: &Location) -> io::Result<&mut FolderCache> {
        let listed = Some((self.storage.generation(folder)?, folder.anywhere));
        let known = self.folders.entry(folder.parts.clone()).or_default();
        if known.listed != listed {
            known.index.refresh(self.storage.names(folder)?);
            known.listed = listed;
            known.entries = None;
        }
        Ok(known)
    }

    /// Finds `name` in any letter case or as a short name. If missing, returns where it would be created.
    pub fn find(&mut self, folder: &Location, name: &str) -> io::Result<Location> {
        let exact = folder.child(name);
        if self.storage.kind(&exact)?.is_some() || self.storage.kind(folder)? != Some(Kind::Folder) {
            return Ok(exact);
        }
        let index = &self.known(folder)?.index;
        let by_short_name = || index.long_name(ShortName::of(name)?).filter(|long| index.contains(long));
        Ok(index.spelling(name).or_else(by_short_name).map_or(exact, |known| folder.child(known)))
    }

    /// Like [`Self::find`] for a short name in an existing folder. `None` if the name is invalid.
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

    /// Sorted by short name. Only entries that have changed since the last call are read again.
    pub fn entries(&mut self, folder: &Location) -> io::Result<Rc<[DirEntry]>> {
        let known = self.known(folder)?;
        let stale = std::mem::take(&mut known.stale);
        let (mut entries, to_read): (Vec<_>, Vec<_>) = match &known.entries {
            Some(entries) if stale.is_empty() => return Ok(entries.clone()),
            Some(entries) => {
                let with_long_name = |short| (short, known.index.long_name(short).map(String::from));
                (entries.to_vec(), stale.into_iter().map(with_long_name).collect())
            }
            None => {
                (Vec::new(), known.index.names().map(|(short, long)| (short, Some(long.into()))).collect())
            }
        };
        for (short, long) in to_read {
            let entry = long.and_then(|long| self.entry(&folder.child(&long), short).ok().flatten());
            let place = entries.partition_point(|known| known.name < short);
            let is_listed = entries.get(place).is_some_and(|known| known.name == short);
            entries.splice(place..place + usize::from(is_listed), entry);
        }
        let entries: Rc<[DirEntry]> = entries.into();
        self.folders.entry(folder.parts.clone()).or_default().entries = Some(entries.clone());
        Ok(entries)
    }

    fn folder_of<'a>(&mut self, location: &'a Location) -> Option<(&mut FolderCache, &'a str)> {
        let (name, parent) = location.parts.split_last()?;
        Some((self.folders.get_mut(parent)?, name))
    }

    /// Records that a file's size, date or attributes have changed.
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

    /// Records that a file or folder has been created or replaced.
    pub fn note_created(&mut self, location: &Location, now: Stamp) {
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

/// Moves the values at the path `from`, and at all paths below it, to `to`.
pub fn move_keys<T>(map: &mut BTreeMap<Vec<String>, T>, from: &[String], to: &[String]) {
    let below = map.range(from.to_vec()..).map(|(path, _)| path).take_while(|path| path.starts_with(from));
    for path in below.cloned().collect::<Vec<_>>() {
        if let Some(value) = map.remove(&path) {
            map.insert([to, &path[from.len()..]].concat(), value);
        }
    }
}
