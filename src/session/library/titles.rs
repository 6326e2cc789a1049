//! What is remembered of each title: its settings, how to start it again, and a picture for the shelf.

use super::states::title_folder;
use super::{Library, Package};
use crate::bios::DateTime;
use crate::session::settings::Settings;
use crate::text;
use crate::vfs::{Kind, Location, Storage, missing_as_none};
use serde::{Deserialize, Serialize};
use std::io;
use std::path::PathBuf;

pub const TITLES: &str = ".b800-titles";
pub const RECORD: &str = "title.json";
const PICTURE: &str = "screen.png";
/// Stands for the package of the built-in programs. A real one's name ends in a checksum.
const BUILT_IN: &str = "built-in";
const VERSION: u32 = 1;
const LARGEST_FILE: u64 = 8 << 20;

/// The drives and the command that a title was last started with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Start {
    pub drive: Option<PathBuf>,
    pub mount: Vec<(u8, PathBuf)>,
    pub diskettes: Vec<PathBuf>,
    pub cd: Option<String>,
    pub env: Vec<(String, String)>,
    pub command: Vec<String>,
}

impl Start {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.diskettes.iter().chain(&self.drive).chain(self.mount.iter().map(|(_, path)| path))
    }
}

/// `title.json`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TitleRecord {
    version: u32,
    pub name: String,
    /// Its whole DOS path, or a built-in program's name.
    pub program: String,
    /// When it was last started. Empty if it is not on the shelf.
    pub played: String,
    pub start: Start,
    /// The binary that was running when it was last left, unless it has been played to its end since.
    pub unfinished: Option<String>,
    /// The file name of the state that it was left in.
    pub state: String,
    /// Whether its package's files were all older than 1986 at the first start.
    pub is_early: bool,
    pub settings: Settings,
}

#[derive(Clone)]
pub struct Title {
    library: Library,
    /// The package's name, and the title's folder.
    place: Location,
    pub record: TitleRecord,
}

impl PartialEq for Title {
    fn eq(&self, other: &Self) -> bool {
        self.place == other.place
    }
}

impl Library {
    fn title_at(&self, package: &str, folder: &str) -> Title {
        let place = Location::default().child(package).child(folder);
        Title { library: self.clone(), place, record: TitleRecord::default() }
    }

    /// Its record is not read yet.
    pub fn built_in_title(&self, name: &str) -> Title {
        self.title_at(BUILT_IN, &title_folder(name))
    }

    /// The titles that have been played, the latest first.
    pub fn shelf(&self) -> io::Result<Vec<Title>> {
        let (mut storage, mut titles) = (self.store.open(&Location::of(TITLES))?, Vec::new());
        for package in storage.list(&Location::default())?.iter().filter(|entry| entry.kind == Kind::Folder) {
            for folder in storage.names(&Location::default().child(&package.name))? {
                let mut title = self.title_at(&package.name, &folder);
                if title.read_from(&mut *storage).is_ok() && !title.record.played.is_empty() {
                    titles.push(title);
                }
            }
        }
        titles.sort_by(|one, other| other.record.played.cmp(&one.record.played));
        Ok(titles)
    }
}

impl Package {
    /// Its record is not read yet.
    pub fn title(&self, program: &str) -> Title {
        self.library.title_at(self.name(), &title_folder(program))
    }
}

impl Title {
    fn open(&self) -> io::Result<Box<dyn Storage>> {
        self.library.store.open(&Location::of(TITLES))
    }

    /// Where a person finds its record.
    pub fn describe(&self) -> String {
        self.library.store.describe(&Location::of(TITLES).join(&self.place.parts).child(RECORD))
    }

    pub fn is_built_in(&self) -> bool {
        self.place.parts[0] == BUILT_IN
    }

    pub fn is_new(&self) -> bool {
        self.record.version == 0
    }

    pub fn played(&self) -> Option<DateTime> {
        self.record.played.parse().ok()
    }

    /// Enough of the package to reach its states.
    pub fn package(&self) -> io::Result<Package> {
        self.library.package(&self.place.parts[0])
    }

    pub fn read(&mut self) -> io::Result<()> {
        self.read_from(&mut *self.open()?)
    }

    fn read_from(&mut self, storage: &mut dyn Storage) -> io::Result<()> {
        let Some(bytes) = missing_as_none(storage.read_up_to(&self.place.child(RECORD), LARGEST_FILE))?
        else {
            return Ok(());
        };
        let record: TitleRecord = serde_json::from_str(&text::decode(&bytes)).map_err(io::Error::other)?;
        if record.version != VERSION {
            return Err(io::Error::other(format!("version {} needs another b800", record.version)));
        }
        record.settings.check().map_err(io::Error::other)?;
        self.record = record;
        Ok(())
    }

    /// Applies `change` to the record as it is stored now, which another process may have changed. A record that
    /// cannot be read is left as it is.
    pub fn update(&mut self, change: impl FnOnce(&mut TitleRecord)) -> io::Result<()> {
        let (_lock, mut storage) = (self.library.store.lock()?, self.open()?);
        self.read_from(&mut *storage)?;
        let before = self.record.clone();
        change(&mut self.record);
        self.record.version = VERSION;
        if self.record == before {
            return Ok(());
        }
        storage.put(&self.place.child(RECORD), &serde_json::to_vec_pretty(&self.record)?)
    }

    /// A PNG of its screen.
    pub fn picture(&self) -> io::Result<Vec<u8>> {
        self.open()?.read_up_to(&self.place.child(PICTURE), LARGEST_FILE)
    }

    pub fn set_picture(&self, png: &[u8]) -> io::Result<()> {
        self.open()?.put(&self.place.child(PICTURE), png)
    }
}
