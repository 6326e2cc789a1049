//! `package.json`: what the library knows a package by.

use super::Package;
use crate::text;
use crate::vfs::{Location, Storage, missing_as_none};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io;

pub const FILE: &str = "package.json";
/// A package takes in no more than this.
pub const MAX_DISKETTES: usize = 255;
const VERSION: u32 = 1;

/// What stays the same when a host folder or file is renamed: its time of creation, and its inode. A host that
/// lacks one has 0 there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FolderId {
    pub created: u64,
    pub inode: u64,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct KnownDiskette {
    /// Its image's file name.
    pub name: String,
    /// Of its sectors, in every edition.
    pub checksums: Vec<u32>,
    pub is_blank: bool,
    /// Where its image has been, the first place first. There are none while another package has its latest files.
    pub locations: Vec<String>,
    pub file_id: FolderId,
    /// The locations of equal images that are diskettes of their own.
    pub copies: Vec<String>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    /// 0 if there is no such file, as in the folders of release 9d4b7c5.
    pub version: u32,
    /// The name that the user knows it by.
    pub name: String,
    /// The last few host paths or browser keys that it was opened by. The latest comes last.
    pub locations: Vec<String>,
    /// In a browser, the part of the page's address that starts it.
    pub link: String,
    pub folder_id: FolderId,
    /// Of every edition that has been found to be this package.
    pub fingerprints: Vec<u32>,
    /// The CRC-32 of each file: for a zip, without the notes that were added later. For a folder, of a recent sample.
    pub files: BTreeMap<String, u32>,
    /// Those of `A/DISK1`, `A/DISK2` and so on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diskettes: Vec<KnownDiskette>,
    /// The numbers of the diskettes in each set that has been given, by its fingerprint.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub sets: BTreeMap<u32, Vec<usize>>,
    /// A package that seems to be an earlier edition, whose files have not been carried over.
    pub earlier: Option<String>,
    /// How often that has been offered.
    pub offers: u32,
    /// Set if the file is damaged or of a later version. It is then never written.
    #[serde(skip)]
    is_unreadable: bool,
}

impl Manifest {
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        serde_json::from_str(&text::decode(bytes)).ok().filter(|manifest: &Self| manifest.version == VERSION)
    }

    pub fn named(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    /// What another library needs of it, which names no place.
    pub fn for_export(&self) -> Self {
        let Self { name, fingerprints, files, diskettes, .. } = self.clone();
        let without_places = |KnownDiskette { name, checksums, is_blank, .. }| KnownDiskette {
            name,
            checksums,
            is_blank,
            ..KnownDiskette::default()
        };
        let diskettes = diskettes.into_iter().take(MAX_DISKETTES).map(without_places).collect();
        Self { fingerprints, files, diskettes, ..Self::named(name) }
    }

    pub fn shares_edition(&self, other: &Self) -> bool {
        self.fingerprints.iter().any(|fingerprint| other.fingerprints.contains(fingerprint))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec_pretty(&Self { version: VERSION, ..self.clone() }).unwrap_or_default()
    }

    /// A package without a readable manifest is still known by its folder's name, which ends in a fingerprint.
    pub(super) fn read(storage: &mut dyn Storage, folder: &str) -> Self {
        let bytes = missing_as_none(storage.read(&Location::default().child(folder).child(FILE)));
        if let Ok(Some(bytes)) = &bytes
            && let Some(manifest) = Self::parse(bytes)
        {
            return manifest;
        }
        let (name, ending) = folder.rsplit_once('-').unwrap_or((folder, ""));
        Self {
            name: name.into(),
            fingerprints: Vec::from_iter(u32::from_str_radix(ending, 16)),
            is_unreadable: !matches!(bytes, Ok(None)),
            ..Self::default()
        }
    }

    /// Whether its folder has no manifest at all.
    pub(super) fn is_missing(&self) -> bool {
        self.version == 0 && !self.is_unreadable
    }
}

impl Package {
    /// Changes the manifest, and stores it if that makes a difference. The caller holds the store's lock.
    pub(super) fn update(&mut self, change: impl FnOnce(&mut Manifest)) -> io::Result<()> {
        let before = self.manifest.clone();
        change(&mut self.manifest);
        if self.manifest.is_unreadable || (self.manifest == before && before.version == VERSION) {
            return Ok(());
        }
        self.manifest.version = VERSION;
        let (mut storage, home) = self.open_for_listing()?;
        storage.put(&home.child(FILE), &self.manifest.to_bytes())
    }
}
