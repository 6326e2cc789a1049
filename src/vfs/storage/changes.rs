//! The files of a restorable storage as a saved state holds them, and how they are restored.

use super::{Details, Kind, Location, Storage};
use crate::vfs::attribute;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};

/// What the changes are relative to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Base {
    /// They are the whole drive.
    Nothing,
    Folder,
    /// With its fingerprint.
    Zip(u32),
}

#[derive(Serialize, Deserialize)]
pub enum SavedBody {
    Folder,
    File(#[serde(with = "serde_bytes")] Vec<u8>),
    /// A file of which a recording knows only the size.
    Unread(u64),
}

#[derive(Serialize, Deserialize)]
pub struct SavedEntry {
    pub body: SavedBody,
    pub details: Details,
}

#[derive(Serialize, Deserialize)]
pub struct Changes {
    pub base: Base,
    /// A folder comes before what is in it.
    pub entries: BTreeMap<Vec<String>, SavedEntry>,
    /// The paths that have been deleted from the base.
    pub removed: BTreeSet<Vec<String>>,
}

pub fn too_large(room: u64) -> io::Error {
    io::Error::new(ErrorKind::FileTooLarge, format!("its files take more than {} MB", room >> 20))
}

/// Which of a state's files are restored on a drive that the library keeps.
#[derive(Clone, Copy)]
pub enum Selection<'a> {
    All,
    /// Those that would replace no kept file.
    Missing,
    Only(&'a dyn Fn(&Location) -> bool),
}

impl Selection<'_> {
    pub fn includes(self, location: &Location) -> bool {
        if let Self::Only(includes) = self { includes(location) } else { true }
    }
}

impl Changes {
    /// Fails if the files have more than `room` bytes.
    pub fn read(storage: &mut dyn Storage, base: Base, room: u64) -> io::Result<Self> {
        let found = storage.walk(&Location::default())?;
        if found.values().map(|kind| kind.size()).fold(0, u64::saturating_add) > room {
            return Err(too_large(room));
        }
        let mut entries = BTreeMap::new();
        for (parts, kind) in found {
            let location = Location::at(&parts);
            let body = match kind {
                Kind::Folder => SavedBody::Folder,
                Kind::File { size } => match storage.read_up_to(&location, room) {
                    // Another process has just removed it.
                    Err(cause) if cause.kind() == ErrorKind::NotFound => continue,
                    Err(cause) if cause.kind() == ErrorKind::Unsupported => SavedBody::Unread(size),
                    bytes => SavedBody::File(bytes?),
                },
            };
            entries.insert(parts, SavedEntry { body, details: storage.details(&location)? });
        }
        Ok(Self { base, entries, removed: BTreeSet::new() })
    }

    pub fn bytes_of(&self, file: &[String]) -> Option<&[u8]> {
        match &self.entries.get(file)?.body {
            SavedBody::File(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// Removes the entries of `storage` that these changes lack, or have with another kind.
    pub fn remove_others(&self, storage: &mut dyn Storage) -> io::Result<()> {
        for (parts, kind) in storage.walk(&Location::default())?.into_iter().rev() {
            let is_alike =
                |saved: &SavedEntry| matches!(saved.body, SavedBody::Folder) == (kind == Kind::Folder);
            if !self.entries.get(&parts).is_some_and(is_alike) {
                storage.remove(&Location::at(&parts))?;
            }
        }
        Ok(())
    }

    /// Writes the entries that `is_wanted` selects, where they differ from the storage.
    pub fn write(&self, storage: &mut dyn Storage, is_wanted: &dyn Fn(&Location) -> bool) -> io::Result<()> {
        for (parts, SavedEntry { body, details }) in &self.entries {
            let location = Location::at(parts);
            match body {
                _ if !is_wanted(&location) => continue,
                SavedBody::Unread(_) => continue,
                SavedBody::Folder if storage.kind(&location)? == Some(Kind::Folder) => {}
                SavedBody::Folder => storage.make_folder(&location)?,
                SavedBody::File(bytes) => write_if_different(storage, &location, bytes)?,
            }
            // The host may refuse these. No data is lost if it does.
            let present = storage.details(&location)?;
            if present.stamp != details.stamp {
                storage.set_stamp(&location, details.stamp).ok();
            }
            if present.attributes != details.attributes {
                storage.set_attributes(&location, details.attributes).ok();
            }
        }
        Ok(())
    }

    /// Applies the changes to a drive with another base. Only files that the saved run deleted are removed.
    pub fn overlay(
        &self,
        storage: &mut dyn Storage,
        is_wanted: &dyn Fn(&Location) -> bool,
    ) -> io::Result<()> {
        for parts in self.removed.iter().rev().filter(|parts| !self.entries.contains_key(*parts)) {
            let location = Location::at(parts);
            if is_wanted(&location) {
                storage.remove(&location).ok();
            }
        }
        self.write(storage, is_wanted)
    }
}

fn write_if_different(storage: &mut dyn Storage, file: &Location, bytes: &[u8]) -> io::Result<()> {
    match storage.kind(file)? {
        Some(_) if storage.holds(file, bytes).unwrap_or(false) => return Ok(()),
        // The file may have become read-only.
        Some(kind) if storage.details(file)?.attributes & attribute::READ_ONLY != 0 => {
            storage.set_attributes(file, Details::plain(kind).attributes).ok();
        }
        _ => {}
    }
    storage.write(file, bytes)
}
