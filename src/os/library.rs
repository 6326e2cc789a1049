//! The library in a host folder, and the host's zips and folders as its packages.

use super::folder::{Folder, folder_id, local_time, version_clock};
use super::paths::data_folder;
use super::read_only_folder::ReadOnlyFolder;
use crate::Error;
use crate::bios::DateTime;
use crate::session::library::{FolderId, Library, Origin, Package, Store};
use crate::vfs::diskette::DRIVE_A;
use crate::vfs::{Archive, Layered, Location, Lock, Memory, Storage, has_archive_name, has_image_name};
use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

const LOCK_FILE: &str = ".b800-library-lock";

pub struct FolderStore(pub PathBuf);

impl FolderStore {
    fn path(&self, location: &Location) -> PathBuf {
        location.parts.iter().fold(self.0.clone(), |path, name| path.join(name))
    }
}

impl Store for FolderStore {
    fn open(&self, folder: &Location) -> io::Result<Box<dyn Storage>> {
        let path = self.path(folder);
        let opened = fs::create_dir_all(&path).and_then(|()| Folder::open(&path));
        Ok(Box::new(
            opened.map_err(|cause| io::Error::new(cause.kind(), Error::file(path.display(), &cause)))?,
        ))
    }

    fn lock(&self) -> io::Result<Lock> {
        fs::create_dir_all(&self.0)?;
        let file = File::options().write(true).create(true).truncate(false).open(self.0.join(LOCK_FILE))?;
        match file.lock() {
            Err(cause) if cause.kind() != ErrorKind::Unsupported => Err(cause),
            _ => Ok(Box::new(file)),
        }
    }

    fn now(&self) -> DateTime {
        local_time(SystemTime::now())
    }

    fn clock(&self) -> u64 {
        version_clock()
    }

    fn tag(&self) -> u32 {
        std::process::id()
    }

    fn describe(&self, location: &Location) -> String {
        self.path(location).display().to_string()
    }

    fn has_gone(&self, location: &str) -> bool {
        Path::new(location).try_exists().is_ok_and(|exists| !exists)
    }
}

/// Reads a [`FolderStore`], and throws away what is written to it.
pub struct ReadOnlyStore(pub FolderStore);

impl Store for ReadOnlyStore {
    fn open(&self, folder: &Location) -> io::Result<Box<dyn Storage>> {
        let path = self.0.path(folder);
        if !path.exists() {
            return Ok(Box::new(Memory::default()));
        }
        Ok(Box::new(ReadOnlyFolder::with_memory_overlay(Folder::open(&path)?)))
    }

    fn lock(&self) -> io::Result<Lock> {
        Ok(Box::new(()))
    }

    fn now(&self) -> DateTime {
        self.0.now()
    }

    fn clock(&self) -> u64 {
        self.0.clock()
    }

    fn tag(&self) -> u32 {
        self.0.tag()
    }

    fn describe(&self, location: &Location) -> String {
        self.0.describe(location)
    }

    fn has_gone(&self, location: &str) -> bool {
        self.0.has_gone(location)
    }
}

/// The user's own, in the data folder.
pub fn user_library() -> Result<Library, Error> {
    let folder = data_folder().ok_or_else(|| Error::new("there is no home folder to keep files in"))?;
    Ok(Library::new(Rc::new(FolderStore(folder))))
}

pub fn is_archive(path: &Path) -> bool {
    has_archive_name(path) && !path.is_dir()
}

fn open_file(path: &Path) -> io::Result<BufReader<File>> {
    // Opening a pipe could block for ever.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("not an ordinary file"));
    }
    Ok(BufReader::new(File::open(path)?))
}

pub fn read_archive(path: &Path) -> io::Result<Archive<BufReader<File>>> {
    Archive::open_named(path, open_file(path)?)
}

pub fn origin_of(path: &Path) -> Origin {
    let place = place_of(path);
    if path.is_dir() {
        return place;
    }
    let images = Vec::from_iter(has_image_name(path).then(|| place.clone()));
    Origin { images, folder_id: FolderId::default(), ..place }
}

fn place_of(path: &Path) -> Origin {
    let real = dunce::canonicalize(path).unwrap_or_else(|_| path.into());
    Origin {
        name: real.file_name().unwrap_or_default().to_string_lossy().into(),
        location: real.to_string_lossy().into(),
        folder_id: folder_id(&real).unwrap_or_default(),
        ..Origin::default()
    }
}

/// An archive as a drive. Its changes are kept in `library` if there is one, and otherwise in memory.
pub fn open_archive(path: &Path, library: Option<&Library>) -> Result<Layered, Error> {
    open_archive_as(DRIVE_A, path, library)
}

/// Like [`open_archive`], for this drive. See [`Archive::open_for`].
pub fn open_archive_as(drive: u8, path: &Path, library: Option<&Library>) -> Result<Layered, Error> {
    layered(open_file(path).and_then(|file| Archive::open_for(drive, path, file)), &[path.into()], library)
}

/// Like [`open_archive`], for a set of diskette images.
pub fn open_images(paths: &[PathBuf], library: Option<&Library>) -> Result<Layered, Error> {
    layered(Archive::read_images(paths, &open_file), paths, library)
}

fn layered(
    archive: io::Result<Archive<BufReader<File>>>,
    paths: &[PathBuf],
    library: Option<&Library>,
) -> Result<Layered, Error> {
    let (path, mut origin) = (&paths[0], origin_of(&paths[0]));
    origin.images.extend(paths[1..].iter().map(|path| place_of(path)));
    let opened = archive.and_then(|mut archive| match library {
        Some(library) => library.identify_zip(&mut archive, &origin)?.drive(Box::new(archive)),
        None => Ok(Layered::new(Box::new(archive), Box::new(Memory::default()))),
    });
    opened.map_err(|cause| Error::file(path.display(), &cause))
}

/// The package that a zip or folder is.
pub fn package_of(library: &Library, path: &Path, origin: &Origin) -> Result<Package, Error> {
    let package = if is_archive(path) {
        read_archive(path).and_then(|mut archive| library.identify_zip(&mut archive, origin))
    } else {
        Folder::open(path).and_then(|mut folder| library.identify_folder(&mut folder, origin))
    };
    package.map_err(|cause| Error::file(path.display(), &cause))
}
