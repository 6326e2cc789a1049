//! The library: all that is kept for a user, under every front end.
//!
//! A package is what the user brings: a zip, a folder or loose files. A title is one program of a package.
//!
//! | In the store | Holds |
//! |---|---|
//! | `.b800-zips/PACKAGE/` | `package.json`; the overlay, as `files/` and `removed.txt`; and `aside/` |
//! | `.b800-states/PACKAGE/TITLE/` | The title's last few quick states, and a folder for each other slot |
//! | `.b800-titles/PACKAGE/TITLE/` | `title.json` and `screen.png` |
//! | `.b800-states/PACKAGE/` | For a host folder, also its `package.json` and `aside/` |
//! | `.b800-printouts/` | Print jobs. A browser has them in `printouts/` of each package |

mod aside;
mod diskette_files;
mod diskettes;
mod identity;
mod kept_files;
mod layer;
mod manifest;
pub mod mirror;
mod notes;
mod printouts;
mod states;
#[cfg(test)]
mod tests;
mod titles;
mod transfer;

pub use aside::{AsideSet, Mode as AsideMode};
pub use identity::Origin;
pub use kept_files::KeptFile;
pub use manifest::{FolderId, Manifest};
pub use notes::is_note;
pub use printouts::{PrintJob, Printouts};
pub use states::{KeptState, SLOTS, Slot};
pub use titles::{Start, Title, TitleRecord};
pub use transfer::Bundle;

use crate::bios::DateTime;
use crate::vfs::{Kind, Location, Lock, Storage};
use std::io;
use std::rc::Rc;

const ZIPS: &str = ".b800-zips";
const STATE_ENDING: &str = ".state";
const STATES: &str = ".b800-states";

/// Where a library is: a folder on a desktop, or a copy of the browser's database.
pub trait Store {
    /// The storage whose root is this folder, which is created if it is missing.
    fn open(&self, folder: &Location) -> io::Result<Box<dyn Storage>>;

    /// Waits until no other process is changing the library's own files. It is not reentrant.
    fn lock(&self) -> io::Result<Lock>;

    fn now(&self) -> DateTime;

    /// The time on the clock of [`crate::vfs::Version::changed`].
    fn clock(&self) -> u64;

    /// Differs between the processes or tabs that use the store at one time.
    fn tag(&self) -> u32;

    /// How a message names a place in the store.
    fn describe(&self, location: &Location) -> String;

    /// What the user looks at the library with.
    fn viewer(&self) -> &'static str {
        "b800 files"
    }

    /// Whether a package that was at this location is known to be there no more.
    fn has_gone(&self, _location: &str) -> bool {
        false
    }
}

#[derive(Clone)]
pub struct Library {
    pub store: Rc<dyn Store>,
    /// The folders of the store that hold the packages of each kind.
    zips: &'static str,
    folders: &'static str,
}

#[derive(Clone)]
pub struct Package {
    library: Library,
    /// Its folder in the store.
    home: Location,
    pub manifest: Manifest,
}

impl Library {
    pub fn new(store: Rc<dyn Store>) -> Self {
        Self { store, zips: ZIPS, folders: STATES }
    }

    /// A separate list of packages, in this folder of the store.
    pub fn within(store: Rc<dyn Store>, folder: &'static str) -> Self {
        Self { store, zips: folder, folders: folder }
    }

    /// The package whose overlay is kept under this name.
    pub fn package(&self, name: &str) -> io::Result<Package> {
        let root = Location::of(self.zips);
        Ok(self.read_package(&mut *self.store.open(&root)?, &root, name))
    }

    /// The packages that have an overlay.
    pub fn packages(&self) -> io::Result<Vec<Package>> {
        self.packages_in(self.zips)
    }

    fn packages_in(&self, root: &str) -> io::Result<Vec<Package>> {
        let root = Location::of(root);
        let mut storage = self.store.open(&root)?;
        let mut entries = storage.list(&Location::default())?;
        entries.retain(|entry| entry.kind == Kind::Folder);
        entries.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(entries.iter().map(|entry| self.read_package(&mut *storage, &root, &entry.name)).collect())
    }

    fn read_package(&self, storage: &mut dyn Storage, root: &Location, name: &str) -> Package {
        Package { library: self.clone(), home: root.child(name), manifest: Manifest::read(storage, name) }
    }
}

impl Package {
    /// The name of its folder, which never changes.
    pub fn name(&self) -> &str {
        self.home.parts.last().map_or("", String::as_str)
    }

    fn store(&self) -> &dyn Store {
        &*self.library.store
    }

    fn open(&self) -> io::Result<Box<dyn Storage>> {
        self.store().open(&self.home)
    }

    /// The folder that holds it, and its own location there. This loads none of its files in a browser.
    fn open_for_listing(&self) -> io::Result<(Box<dyn Storage>, Location)> {
        Ok((self.store().open(&self.home.parent())?, Location::default().child(self.name())))
    }

    /// Deletes all that is kept for it. Only the user asks for this.
    pub fn remove(&self) -> io::Result<()> {
        let _lock = self.store().lock()?;
        for root in [titles::TITLES, STATES, self.library.zips] {
            self.store().open(&Location::of(root))?.remove_all(&Location::default().child(self.name()))?;
        }
        Ok(())
    }
}

/// An entry of a folder whose names begin with a serial number and a date, as `000012_1991-06-15_12.34.56_1a2b`.
/// The number orders them, even if the clock is put back.
#[derive(Clone)]
pub struct Numbered {
    pub name: String,
    pub number: u64,
    pub date: DateTime,
}

impl Numbered {
    fn parse(name: String) -> Option<Self> {
        let [number, day, time, tag] = name.split('_').collect::<Vec<_>>()[..] else { return None };
        // A copy that the user has made and named is not the library's to delete.
        u32::from_str_radix(tag.strip_suffix(STATE_ENDING).unwrap_or(tag), 16).ok()?;
        let date = format!("{day}T{}", time.replace('.', ":")).parse().ok()?;
        Some(Self { number: number.parse::<u32>().ok()?.into(), date, name })
    }

    /// The oldest comes first. Other names are left out.
    fn list(storage: &mut dyn Storage, folder: &Location) -> io::Result<Vec<Self>> {
        if storage.kind(folder)? != Some(Kind::Folder) {
            return Ok(Vec::new());
        }
        let mut found = Vec::from_iter(storage.names(folder)?.into_iter().filter_map(Self::parse));
        found.sort_by(|one, other| (one.number, &one.name).cmp(&(other.number, &other.name)));
        Ok(found)
    }

    fn name_after(earlier: &[Self], store: &dyn Store) -> String {
        let number = earlier.last().map_or(1, |last| last.number + 1);
        let date = store.now().to_string().replace('T', "_").replace(':', ".");
        format!("{number:06}_{date}_{:04x}", store.tag())
    }
}

/// `text` as part of a file name that is valid on every host.
fn plain_name(text: &str) -> String {
    let is_plain = |glyph: char| glyph.is_alphanumeric() || "-_.~".contains(glyph);
    text.trim_start_matches('.').replace(|glyph| !is_plain(glyph), "_")
}
