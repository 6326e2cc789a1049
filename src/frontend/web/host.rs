//! A web page as a session's host.
//!
//! The page has to fetch a file before it can hand it over. So a start that needs an unknown file fails, the page
//! fetches that file, and the start is tried again.

use super::request::LinkParams;
use crate::Error;
use crate::checksum::checksum;
use crate::programs::launch::FileType;
use crate::session::library::{Library, Origin};
use crate::session::{Files, Host, Persistence};
use crate::vfs::diskette::DRIVE_A;
use crate::vfs::{
    Archive, DRIVE_C, Inventory, Layered, Location, Memory, Storage, has_archive_name, has_image_name,
    not_found, split,
};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

/// The name of the folder that holds all the files.
pub const ALL_FILES: &str = "what you dropped";

/// The key of the drive that the built-in programs share.
const BUILT_IN: &str = "built-in";

#[derive(Clone, Default)]
pub struct Browser {
    /// `None` for a file that the page could not find.
    pub files: BTreeMap<String, Option<Rc<[u8]>>>,
    /// `None` if nothing is to be kept.
    pub library: Option<Library>,
    pub link: LinkParams,
    /// The first unknown file that was asked for.
    pub missing: RefCell<Option<String>>,
    pub clock: Cell<Duration>,
}

impl Browser {
    pub fn advance_clock(&self, span: Duration) {
        self.clock.set(self.clock.get().saturating_add(span));
    }

    fn get(&self, path: &Path) -> io::Result<Rc<[u8]>> {
        let name = path.strip_prefix(ALL_FILES).unwrap_or(path).to_string_lossy();
        let known = self.files.get(&*name);
        if known.is_none() {
            self.missing.borrow_mut().get_or_insert_with(|| name.into());
        }
        known.cloned().flatten().ok_or_else(not_found)
    }

    /// A folder of all the files, or with one program file. `None` for any other path.
    fn loose_files(&self, path: &Path) -> io::Result<Option<Memory>> {
        let name = path.to_string_lossy();
        let mut folder = Memory::default();
        if name == ALL_FILES {
            for (name, bytes) in self.files.iter().filter(|(_, bytes)| bytes.is_some()) {
                folder.insert(std::slice::from_ref(name), bytes.as_deref().map(Vec::from));
            }
        } else if FileType::of(&name).is_some() {
            folder.insert(&[split(&name).1.into()], Some(self.read(path)?));
        } else {
            return Ok(None);
        }
        Ok(Some(folder))
    }

    fn archive(&self, drive: u8, path: &Path) -> io::Result<Archive<Cursor<Rc<[u8]>>>> {
        if !has_archive_name(path) {
            return Err(io::Error::other("a browser cannot read a folder; make it a zip file"));
        }
        Archive::open_for(drive, path, Cursor::new(self.get(path)?))
    }

    /// `paths` are the archive's files.
    fn layered(
        &self,
        mut archive: Archive<Cursor<Rc<[u8]>>>,
        origin: Origin,
        paths: &[PathBuf],
    ) -> io::Result<Layered> {
        let images = paths.iter().filter(|path| has_image_name(path)).map(|path| self.place_of(path));
        let origin = &Origin { images: images.collect(), ..origin };
        match &self.library {
            Some(library) => library.identify_zip(&mut archive, origin)?.drive(Box::new(archive)),
            None => Ok(Layered::new(Box::new(archive), Box::new(Memory::default()))),
        }
    }

    fn place_of(&self, path: &Path) -> Origin {
        let (name, link) = (path.to_string_lossy(), self.link.link.clone());
        Origin { name: split(&name).1.into(), location: name.into(), link, ..Origin::default() }
    }

    /// The program that the link runs is known by the link's key. Any other drive is known by its files.
    fn origin(&self, drive: u8, path: Option<&Path>) -> Origin {
        let LinkParams { key, title, link, .. } = self.link.clone();
        let (name, location, link) = match path {
            None => ("Built-in programs".into(), BUILT_IN.into(), String::new()),
            Some(_) if drive == DRIVE_C && key != BUILT_IN => (title, key, link),
            Some(path) => return self.place_of(path),
        };
        Origin { name, location, link, is_authoritative: true, ..Origin::default() }
    }

    fn open(&self, drive: u8, path: Option<&Path>) -> io::Result<Layered> {
        let origin = self.origin(drive, path);
        let in_memory = |base| Ok(Layered::new(base, Box::new(Memory::default())));
        let loose = path.map(|path| self.loose_files(path)).transpose()?.flatten();
        if let Some(path) = path.filter(|_| loose.is_none()) {
            return self.layered(self.archive(drive, path)?, origin, &[path.into()]);
        }
        let mut files = loose.unwrap_or_default();
        let Some(library) = &self.library else { return in_memory(Box::new(files)) };
        let mut inventory = Inventory::default();
        for name in files.names(&Location::default())? {
            let checksum = checksum(&files.read(&Location::default().child(&name))?);
            inventory.0.push((name, checksum));
        }
        library.identify(&[inventory], &origin)?.0.drive(Box::new(files))
    }
}

impl Files for Browser {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Ok(self.get(path)?.to_vec())
    }

    fn open_folder(&self, path: &Path) -> io::Result<Box<dyn Storage>> {
        if path == Path::new(ALL_FILES) {
            return Ok(Box::new(self.loose_files(path)?.unwrap_or_default()));
        }
        Ok(Box::new(self.archive(DRIVE_A, path)?))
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
        path == Path::new(ALL_FILES) || has_archive_name(path)
    }

    fn find_program(&self, folder: &Path, name: &str) -> Option<(PathBuf, String)> {
        let path = folder.join(name);
        (FileType::of(name).is_some() && self.is_file(&path)).then(|| (path, split(name).1.into()))
    }

    fn library(&self) -> Result<Library, Error> {
        self.library
            .clone()
            .ok_or_else(|| Error::new("nothing is stored for a recording, or for a link with a state"))
    }

    /// The diskettes are what the link runs, and so are known as its C: would be.
    fn open_diskettes(&self, paths: &[PathBuf], _: Persistence) -> Result<Box<dyn Storage>, Error> {
        let set = Archive::read_images(paths, &|path| self.get(path).map(Cursor::new));
        let opened = set.and_then(|set| self.layered(set, self.origin(DRIVE_C, Some(&paths[0])), paths));
        Ok(Box::new(opened.map_err(|cause| Error::file(paths[0].display(), &cause))?))
    }

    fn open_drive(&self, drive: u8, path: Option<&Path>, _: Persistence) -> Result<Box<dyn Storage>, Error> {
        let name = path.unwrap_or(Path::new("the kept files")).display();
        Ok(Box::new(self.open(drive, path).map_err(|cause| Error::file(name, &cause))?))
    }
}
