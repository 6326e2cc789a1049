//! The files that the page has handed over. Fetching one takes time, so a start that lacks one is tried again.

use crate::Error;
use crate::script::Files;
use crate::vfs::{Archive, Memory, Storage, has_zip_name, not_found};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::path::Path;

#[derive(Default)]
pub struct Given {
    /// `None` for a file that the page has looked for in vain.
    files: BTreeMap<String, Option<Vec<u8>>>,
    wanted: RefCell<Option<String>>,
}

impl Given {
    pub fn add(&mut self, name: String, bytes: Option<Vec<u8>>) {
        self.files.insert(name, bytes);
    }

    /// The first file that was asked for and is unknown.
    pub fn take_wanted(&self) -> Option<String> {
        self.wanted.take()
    }

    /// All of them, in one folder.
    pub fn as_folder(&self) -> Memory {
        let mut folder = Memory::default();
        for (name, bytes) in self.files.iter().filter(|(_, bytes)| bytes.is_some()) {
            folder.insert(std::slice::from_ref(name), bytes.clone());
        }
        folder
    }
}

impl Files for Given {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let name = path.to_string_lossy();
        let known = self.files.get(&*name);
        if known.is_none() {
            self.wanted.borrow_mut().get_or_insert_with(|| name.into());
        }
        known.cloned().flatten().ok_or_else(not_found)
    }

    fn open_folder(&self, path: &Path) -> io::Result<Box<dyn Storage>> {
        if !has_zip_name(path) {
            return Err(io::Error::other("a browser cannot read a folder; make it a zip file"));
        }
        Ok(Box::new(Archive::open(Cursor::new(self.read(path)?))?))
    }

    /// A script's screenshots and dumps have nowhere to go.
    fn write(&self, _: &Path, _: &[u8]) -> Result<(), Error> {
        Ok(())
    }

    fn discard(&self, _: &Path) {}
}
