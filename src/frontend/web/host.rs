//! A web page as a session's host.
//!
//! The page has to fetch a file before it can hand it over. So a start that needs an unknown file fails, the page
//! fetches that file, and the start is tried again.

use super::changes::with_changes;
use crate::Error;
use crate::programs::launch::FileType;
use crate::session::{Files, Host, Persistence};
use crate::vfs::{Archive, Changes, DRIVE_C, Memory, Storage, has_zip_name, not_found, split};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

/// The name of the folder that holds all the files.
pub const ALL_FILES: &str = "what you dropped";

#[derive(Clone, Default)]
pub struct Browser {
    /// `None` for a file that the page could not find.
    pub files: BTreeMap<String, Option<Rc<[u8]>>>,
    /// What earlier visits have changed on C:.
    pub changes: Option<Rc<Changes>>,
    /// The first unknown file that was asked for.
    pub missing: RefCell<Option<String>>,
    pub clock: Cell<Duration>,
}

impl Browser {
    pub fn advance_clock(&self, span: Duration) {
        self.clock.set(self.clock.get().saturating_add(span));
    }

    fn get(&self, path: &Path) -> io::Result<Rc<[u8]>> {
        let name = path.to_string_lossy();
        let known = self.files.get(&*name);
        if known.is_none() {
            self.missing.borrow_mut().get_or_insert_with(|| name.into());
        }
        known.cloned().flatten().ok_or_else(not_found)
    }

    /// A zip file, a folder of all the files, or a folder with one program file.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Storage>> {
        let name = path.to_string_lossy();
        let mut folder = Memory::default();
        if name == ALL_FILES {
            for (name, bytes) in self.files.iter().filter(|(_, bytes)| bytes.is_some()) {
                folder.insert(std::slice::from_ref(name), bytes.as_deref().map(Vec::from));
            }
        } else if FileType::of(&name).is_some() {
            folder.insert(&[split(&name).1.into()], Some(self.read(path)?));
        } else {
            return self.open_folder(path);
        }
        Ok(Box::new(folder))
    }
}

impl Files for Browser {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Ok(self.get(path)?.to_vec())
    }

    fn open_folder(&self, path: &Path) -> io::Result<Box<dyn Storage>> {
        if !has_zip_name(path) {
            return Err(io::Error::other("a browser cannot read a folder; make it a zip file"));
        }
        Ok(Box::new(Archive::open(Cursor::new(self.get(path)?))?))
    }
}

impl Host for Browser {
    fn clock(&self) -> Duration {
        self.clock.get()
    }

    fn locate(&self, folder: &Path, path: &Path) -> PathBuf {
        folder.join(path)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.get(path).is_ok()
    }

    fn is_package(&self, path: &Path) -> bool {
        path == Path::new(ALL_FILES) || has_zip_name(path)
    }

    fn find_program(&self, folder: &Path, name: &str) -> Option<(PathBuf, String)> {
        let path = folder.join(name);
        (FileType::of(name).is_some() && self.is_file(&path)).then(|| (path, split(name).1.into()))
    }

    /// All writes stay in memory. The page stores those to C:.
    fn open_drive(&self, drive: u8, path: Option<&Path>, _: Persistence) -> Result<Box<dyn Storage>, Error> {
        let base = match path {
            Some(path) => self.open(path).map_err(|cause| Error::file(path.display(), &cause))?,
            None => Box::new(Memory::default()),
        };
        let changes = self.changes.as_deref().filter(|_| drive == DRIVE_C);
        Ok(Box::new(with_changes(base, changes).map_err(|cause| Error::file("the kept files", &cause))?))
    }
}
