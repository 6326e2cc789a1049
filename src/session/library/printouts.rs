//! Kept print jobs: `0001.prn` has the bytes, and `0001.html` their text as a page.
//!
//! The bytes are stored as they are printed. Until the page has been made, there is an empty `0001.unfinished`.

use super::{Library, Package};
use crate::render::printout;
use crate::vfs::{
    Access, Disposition, Kind, Location, OpenFile, OpenMode, Sharing, Storage, missing_as_none,
};
use std::io;

const IN_LIBRARY: &str = ".b800-printouts";
const IN_PACKAGE: &str = "printouts";
const BYTES: &str = ".prn";
const PAGE: &str = ".html";
const UNFINISHED: &str = ".unfinished";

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
        let entries = storage.list(&folder)?.into_iter().filter(|entry| !entry.name.ends_with(UNFINISHED));
        Ok(entries.map(|entry| (entry.name, entry.kind.size())).collect())
    }
}

/// A job that is being printed.
pub struct PrintJob {
    printouts: Printouts,
    /// Its files' name, without an ending.
    number: String,
    file: Box<dyn OpenFile>,
    size: u64,
}

impl PrintJob {
    pub fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        let written = self.file.write_at(self.size, bytes)?;
        self.size += written as u64;
        if written < bytes.len() { Err(io::ErrorKind::StorageFull.into()) } else { Ok(()) }
    }

    /// Returns where a person finds the job's page, or its bytes if it has no text.
    pub fn finish(self) -> io::Result<String> {
        let Self { printouts, number, mut file, .. } = self;
        file.commit()?;
        let store = &printouts.library.store;
        let _lock = store.lock()?;
        drop(file);
        printouts.make_page(&mut *store.open(&printouts.home)?, &number)
    }
}

impl Printouts {
    fn file(&self, number: &str, ending: &str) -> Location {
        self.folder.child(&format!("{number}{ending}"))
    }

    pub fn begin_job(&self) -> io::Result<PrintJob> {
        let store = &self.library.store;
        let _lock = store.lock()?;
        let mut storage = store.open(&self.home)?;
        storage.make_folders(&self.folder)?;
        let names = storage.names(&self.folder)?;
        let last = names.iter().filter_map(|name| name.split('.').next()?.parse::<u32>().ok()).max();
        let number = format!("{:04}", u64::from(last.unwrap_or(0)) + 1);
        let mode = OpenMode { access: Access::ReadWrite, sharing: Sharing::DenyWrite };
        let file = storage.open(&self.file(&number, BYTES), mode, Disposition::New)?;
        storage.write(&self.file(&number, UNFINISHED), &[])?;
        Ok(PrintJob { printouts: self.clone(), number, file, size: 0 })
    }

    fn make_page(&self, storage: &mut dyn Storage, number: &str) -> io::Result<String> {
        let mut file = self.file(number, BYTES);
        if let Some(page) = missing_as_none(storage.read(&file))?.and_then(|job| printout::page(&job)) {
            file = self.file(number, PAGE);
            storage.write(&file, page.as_bytes())?;
        }
        missing_as_none(storage.remove(&self.file(number, UNFINISHED)))?;
        Ok(self.library.store.describe(&self.home.join(&file.parts)))
    }

    /// Makes the pages of the jobs whose process was killed, and returns where they are.
    pub fn finish_abandoned_jobs(&self) -> io::Result<Vec<String>> {
        let (store, mut storage) = (&self.library.store, self.library.store.open(&self.home)?);
        let mut names = storage.names(&self.folder).unwrap_or_default();
        names.sort();
        let mut places = Vec::new();
        for number in names.iter().filter_map(|name| name.strip_suffix(UNFINISHED)) {
            let _lock = store.lock()?;
            if !storage.is_in_use(&self.file(number, BYTES)) {
                places.push(self.make_page(&mut *storage, number)?);
            }
        }
        Ok(places)
    }

    pub fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        self.library.store.open(&self.home)?.read(&self.folder.child(name))
    }
}
