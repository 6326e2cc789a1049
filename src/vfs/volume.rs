//! One drive: its storage, current folder, quota and caches.
//!
//! Every change is reported here, so that the caches stay valid without listing a folder again.

use super::diskette::{self, DisketteSet, SectorCache};
use super::entry::{DirEntry, Stamp, attribute};
use super::history::ChangeHistory;
use super::index::Index;
use super::name::ShortName;
use super::quota::Quota;
use super::same_name;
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
    entries: Option<BTreeMap<ShortName, DirEntry>>,
    /// The names in `entries` that have changed since they were read.
    stale: BTreeSet<ShortName>,
}

pub struct Volume {
    pub storage: Box<dyn Storage>,
    /// The current folder from [`Self::root`] down, spelt as the storage has it.
    pub current: Vec<String>,
    pub diskettes: Option<DisketteSet>,
    pub(super) sectors: Option<SectorCache>,
    pub quota: Quota,
    folders: BTreeMap<Vec<String>, FolderCache>,
    /// The dates of files written by this run, from the machine's clock. The storage has the host's dates.
    stamps: BTreeMap<Vec<String>, Stamp>,
    /// A cache of the storage's changes, cleared by any write.
    changes: Option<Rc<Changes>>,
    /// Counts this run's changes.
    pub change_count: u64,
    /// For a drive that the library keeps: what this run has changed, and when.
    pub history: Option<ChangeHistory>,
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
    #[serde(default)]
    diskettes: Option<DisketteSet>,
}

impl VolumeState {
    /// The paths that may be passed to a storage, and so need checking.
    pub fn paths(&self) -> impl Iterator<Item = Vec<String>> {
        let names = self.short_names.values().flatten().map(|(name, _)| vec![name.clone()]);
        names.chain([self.current.clone()])
    }

    pub fn current(&self) -> &[String] {
        &self.current
    }

    /// Whether the saved run has written this file.
    pub fn has_written(&self, parts: &[String]) -> bool {
        self.stamps.contains_key(parts)
    }
}

impl Volume {
    pub fn new(storage: Box<dyn Storage>) -> Self {
        Self {
            history: storage.package().map(|_| ChangeHistory::default()),
            diskettes: DisketteSet::of(storage.diskette_count()),
            sectors: None,
            change_count: 0,
            storage,
            current: Vec::new(),
            quota: Quota::default(),
            folders: BTreeMap::new(),
            stamps: BTreeMap::new(),
            changes: None,
        }
    }

    /// The folder of the storage that programs see as the drive's root.
    pub fn root(&self) -> Location {
        Location::at(self.diskettes.map(|set| diskette::folder_name(set.inserted.into())).as_slice())
    }

    /// The names that lead from [`Self::root`] to `location`.
    pub fn below_root<'a>(&self, location: &'a Location) -> &'a [String] {
        location.parts.get(self.diskettes.is_some().into()..).unwrap_or_default()
    }

    pub fn current_location(&self) -> Location {
        self.root().join(&self.current)
    }

    /// `None` for a host folder.
    pub fn changes(&mut self, room: u64) -> io::Result<Option<Rc<Changes>>> {
        if self.changes.is_none() && self.storage.is_restorable(&Location::default()) {
            self.changes = Some(Rc::new(self.storage.changes(room)?));
        }
        Ok(self.changes.clone())
    }

    pub fn forget_changes(&mut self) {
        self.changes = None;
    }

    pub fn state(&self) -> VolumeState {
        let mut short_names = BTreeMap::<_, Vec<_>>::new();
        for (parts, folder) in &self.folders {
            for (name, short) in folder.index.generated_names() {
                short_names.entry(parts.clone()).or_default().push((name.clone(), short));
            }
        }
        let (current, stamps) = (self.current.clone(), self.stamps.clone());
        VolumeState { current, quota: self.quota.clone(), stamps, short_names, diskettes: self.diskettes }
    }

    /// Also clears the caches.
    pub fn restore_state(&mut self, state: &VolumeState) {
        self.current.clone_from(&state.current);
        // A state cannot turn a host folder into a set.
        if self.storage.is_restorable(&Location::default()) {
            let own = DisketteSet::of(self.storage.diskette_count());
            let restored = state.diskettes.map(|saved| own.map_or(saved, |own| own.with_state_of(saved)));
            self.diskettes = restored.or(self.diskettes);
        }
        self.stamps.clone_from(&state.stamps);
        self.quota.restore(&state.quota);
        self.change_count += 1;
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

    /// Whether `name` in `folder` is the storage's alias of its root.
    pub fn is_root_alias(&self, folder: &Location, name: &str) -> bool {
        let is_alias =
            |alias: String| same_name(&alias, name) || same_name(&Index::short_name_alone(&alias), name);
        folder.parts.is_empty() && self.storage.root_alias().is_some_and(is_alias)
    }

    /// Call this before a name is removed. A name that differs only in letter case then keeps its own short
    /// name, and is not taken for the removed one.
    pub fn fix_short_names(&mut self, location: &Location) {
        self.known(&location.parent()).ok();
    }

    /// Like [`Self::find`] for a short name in an existing folder. `None` if the name is invalid.
    pub fn find_short(&mut self, folder: &Location, short: ShortName) -> io::Result<Option<Location>> {
        let Some(name) = short.stored() else { return Ok(None) };
        let exact = folder.child(&name);
        if !self.folders.contains_key(&folder.parts) && self.storage.kind(&exact)?.is_some() {
            return Ok(Some(exact));
        }
        let long = self.known(folder)?.index.long_name(short);
        Ok(Some(long.map_or(exact, |known| folder.child(known))))
    }

    /// The short name of each of `parts`, if each has one or would have one once it is made.
    pub fn short_names(&mut self, parts: &[String]) -> Option<Vec<ShortName>> {
        let mut folder = self.root();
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

    /// By short name. Only entries that have changed since the last call are read again.
    pub fn entries(&mut self, folder: &Location) -> io::Result<&BTreeMap<ShortName, DirEntry>> {
        let known = self.known(folder)?;
        let stale = std::mem::take(&mut known.stale);
        let to_read: Vec<_> = match &known.entries {
            Some(_) => stale
                .into_iter()
                .map(|short| (short, known.index.long_name(short).map(String::from)))
                .collect(),
            None => known.index.names().map(|(short, long)| (short, Some(long.into()))).collect(),
        };
        let mut entries = known.entries.take().unwrap_or_default();
        for (short, long) in to_read {
            match long.and_then(|long| self.entry(&folder.child(&long), short).ok().flatten()) {
                Some(entry) => entries.insert(short, entry),
                None => entries.remove(&short),
            };
        }
        Ok(self.folders.entry(folder.parts.clone()).or_default().entries.insert(entries))
    }

    fn folder_of<'a>(&mut self, location: &'a Location) -> Option<(&mut FolderCache, &'a str)> {
        let (name, parent) = location.parts.split_last()?;
        Some((self.folders.get_mut(parent)?, name))
    }

    /// Records that a file's size, date or attributes have changed.
    pub fn note_changed(&mut self, location: &Location) {
        self.changes = None;
        self.change_count += 1;
        if let Some(history) = &mut self.history {
            history.note(&location.parts);
        }
        if let Some((folder, name)) = self.folder_of(location).filter(|(folder, _)| folder.entries.is_some())
        {
            folder.stale.extend(folder.index.short_name(name));
        }
    }

    /// The files and folders that this run has written, and when.
    pub fn written(&self) -> impl Iterator<Item = (Location, Stamp)> {
        self.stamps.iter().map(|(parts, &stamp)| (Location::at(parts), stamp))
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
