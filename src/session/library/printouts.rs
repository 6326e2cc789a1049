//! Kept print jobs: `0001.prn` has the bytes, and `0001.html` their text as a page.

use super::{Library, Package};
use crate::render::printout;
use crate::vfs::{Kind, Location};
use std::io;

const IN_LIBRARY: &str = ".b800-printouts";
const IN_PACKAGE: &str = "printouts";

/// A folder of print jobs.
#[derive(Clone)]
pub struct Printouts {
    library: Library,
    /// The folder of the store to open, and the place in it.
    home: Location,
    folder: Location,
}

impl Library {
    /// The jobs of all programs, as a desktop keeps them.
    pub fn printouts(&self) -> Printouts {
        Printouts { library: self.clone(), home: Location::of(IN_LIBRARY), folder: Location::default() }
    }
}

impl Package {
    /// Its own jobs, as a browser keeps them.
    pub fn printouts(&self) -> Printouts {
        Printouts { library: self.library.clone(), home: self.home.clone(), folder: Location::of(IN_PACKAGE) }
    }

    /// The name and size of each of their files. This loads none of them in a browser.
    pub fn list_printouts(&self) -> io::Result<Vec<(String, u64)>> {
        let (mut storage, home) = self.open_for_listing()?;
        let folder = home.child(IN_PACKAGE);
        if storage.kind(&folder)? != Some(Kind::Folder) {
            return Ok(Vec::new());
        }
        Ok(storage.list(&folder)?.into_iter().map(|entry| (entry.name, entry.kind.size())).collect())
    }
}

impl Printouts {
    /// Returns where a person finds the job's page, or its bytes if it has no text.
    pub fn keep(&self, job: &[u8]) -> io::Result<String> {
        let store = &self.library.store;
        let _lock = store.lock()?;
        let mut storage = store.open(&self.home)?;
        storage.make_folders(&self.folder)?;
        let names = storage.names(&self.folder)?;
        let last = names.iter().filter_map(|name| name.split('.').next()?.parse::<u32>().ok()).max();
        let number = u64::from(last.unwrap_or(0)) + 1;
        let mut file = self.folder.child(&format!("{number:04}.prn"));
        storage.write(&file, job)?;
        if let Some(page) = printout::page(job) {
            file = self.folder.child(&format!("{number:04}.html"));
            storage.write(&file, page.as_bytes())?;
        }
        Ok(store.describe(&self.home.join(&file.parts)))
    }

    pub fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        self.library.store.open(&self.home)?.read(&self.folder.child(name))
    }
}
