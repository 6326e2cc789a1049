//! Drive C:, a storage laid over the built-in files, with DOS's paths.
//!
//! Names match in any letter case, `\` and `/` both separate, and a new file keeps the case it was given.

pub mod journal;
mod memory;
pub mod rom;
mod storage;
#[cfg(test)]
mod tests;

pub use memory::Memory;
pub use storage::{Entry, Kind, LARGEST_FILE, Location, Lock, Storage};

use crate::Error;
use std::io::{self, ErrorKind};

const LONGEST_PATH: usize = 4096;

pub fn not_found() -> io::Error {
    io::Error::new(ErrorKind::NotFound, "no such file or folder")
}

pub fn off_the_drive() -> io::Error {
    io::Error::new(ErrorKind::PermissionDenied, "that path leads off the drive")
}

pub fn same_name(one: &str, other: &str) -> bool {
    one.chars().flat_map(char::to_lowercase).eq(other.chars().flat_map(char::to_lowercase))
}

/// `name` inside `folder`, as a path for [`Drive`].
pub fn join(folder: &str, name: &str) -> String {
    match folder {
        "" => name.into(),
        _ if folder.ends_with(['/', '\\', ':']) => format!("{folder}{name}"),
        _ if folder.contains('/') => format!("{folder}/{name}"),
        _ => format!("{folder}\\{name}"),
    }
}

/// The folder of `path`, with its separator, and the last name: the reverse of [`join`].
pub fn split(path: &str) -> (&str, &str) {
    let after_drive = if path.as_bytes().get(1) == Some(&b':') { 2 } else { 0 };
    path.split_at(path.rfind(['/', '\\']).map_or(after_drive, |separator| separator + 1))
}

pub struct Drive {
    storage: Box<dyn Storage>,
    current: Vec<String>,
    /// While set, `/...`, `..` and links mean what they do on the host. Only a batch job has it.
    pub host_paths: bool,
}

impl Drive {
    pub fn new(storage: Box<dyn Storage>) -> Self {
        Self { storage, current: Vec::new(), host_paths: false }
    }

    fn locate(&mut self, path: &str) -> io::Result<Location> {
        if path.len() > LONGEST_PATH || path.contains(char::is_control) {
            return Err(io::Error::new(ErrorKind::InvalidInput, "not a valid file name"));
        }
        let mut location = Location { parts: self.current.clone(), anywhere: self.host_paths };
        let rest = match path.as_bytes() {
            [letter, b':', b'\\' | b'/', ..]
                if cfg!(windows) && self.host_paths && letter.is_ascii_alphabetic() =>
            {
                location.parts = vec![path[..3].into()];
                &path[3..]
            }
            [b'/', ..] if self.host_paths => {
                location.parts = vec!["/".into()];
                &path[1..]
            }
            [b'c' | b'C', b':', ..] => &path[2..],
            [letter, b':', ..] if letter.is_ascii_alphabetic() => return Err(off_the_drive()),
            _ => path,
        };
        if rest.starts_with(['\\', '/']) && !(self.host_paths && path.starts_with('/')) {
            location.parts.clear();
        }
        for name in rest.split(['\\', '/']) {
            match name {
                "" | "." => {}
                ".." if self.host_paths => location.parts.push(name.into()),
                ".." => drop(location.parts.pop().ok_or_else(off_the_drive)?),
                _ if !self.host_paths && name.contains(':') => return Err(off_the_drive()),
                _ => location = self.child_in_any_case(&location, name)?,
            }
        }
        Ok(location)
    }

    fn child_in_any_case(&mut self, folder: &Location, name: &str) -> io::Result<Location> {
        let exact = folder.child(name);
        if self.storage.kind(&exact)?.is_some() || self.storage.kind(folder)? != Some(Kind::Folder) {
            return Ok(exact);
        }
        let names = self.storage.list(folder)?.into_iter().map(|entry| entry.name);
        Ok(names.filter(|known| same_name(known, name)).min().map_or(exact, |known| folder.child(&known)))
    }

    fn at<T>(
        &mut self,
        path: &str,
        act: impl FnOnce(&mut dyn Storage, &Location) -> io::Result<T>,
    ) -> Result<T, Error> {
        let located = self.locate(path);
        located
            .and_then(|location| act(&mut *self.storage, &location))
            .map_err(|cause| Error::file(if path.is_empty() { "." } else { path }, &cause))
    }

    /// What is at `path`, on the drive or built in.
    pub fn kind(&mut self, path: &str) -> Result<Option<Kind>, Error> {
        self.at(path, |storage, location| Ok(storage.kind(location)?.or(rom::kind(&location.parts))))
    }

    /// Whether `path` is on the drive itself, and not only built in.
    pub fn is_stored(&mut self, path: &str) -> Result<bool, Error> {
        self.at(path, |storage, location| Ok(storage.kind(location)?.is_some()))
    }

    /// The file's bytes, or `None` if there is no such file.
    pub fn read_if_present(&mut self, path: &str) -> Result<Option<Vec<u8>>, Error> {
        self.at(path, |storage, file| match storage.kind(file)? {
            Some(_) => storage.read(file).map(Some),
            None => Ok(rom::read(&file.parts).map(<[u8]>::to_vec)),
        })
    }

    pub fn read(&mut self, path: &str) -> Result<Vec<u8>, Error> {
        self.read_if_present(path)?.ok_or_else(|| Error::file(path, &not_found()))
    }

    /// Replaces the file whole or not at all.
    pub fn write(&mut self, path: &str, bytes: &[u8]) -> Result<(), Error> {
        self.at(path, |storage, file| {
            refuse_built_in_folder(file)?;
            copy_built_in_folders(storage, file)?;
            storage.write(file, bytes)
        })
    }

    /// Renames a file, replacing `to` if it exists.
    pub fn rename(&mut self, from: &str, to: &str) -> Result<(), Error> {
        let source = self.at(from, |storage, source| {
            refuse_built_in(storage, source)?;
            match storage.kind(source)? {
                Some(Kind::File { .. }) => Ok(source.clone()),
                Some(Kind::Folder) => Err(ErrorKind::IsADirectory.into()),
                None => Err(not_found()),
            }
        })?;
        self.at(to, |storage, target| {
            refuse_built_in_folder(target)?;
            copy_built_in_folders(storage, target)?;
            storage.rename(&source, target)
        })
    }

    /// Removes a file or an empty folder.
    pub fn remove(&mut self, path: &str) -> Result<(), Error> {
        self.at(path, |storage, location| {
            refuse_built_in(storage, location).and_then(|()| storage.remove(location))
        })
    }

    pub fn make_folder(&mut self, path: &str) -> Result<(), Error> {
        self.at(path, |storage, folder| {
            copy_built_in_folders(storage, folder).and_then(|()| storage.make_folder(folder))
        })
    }

    /// A folder's entries, built-in ones included, sorted by name.
    pub fn list(&mut self, path: &str) -> Result<Vec<Entry>, Error> {
        self.at(path, |storage, folder| {
            let mut built_in = rom::list(&folder.parts);
            let mut entries = if storage.kind(folder)?.is_none() && !built_in.is_empty() {
                Vec::new()
            } else {
                storage.list(folder)?
            };
            built_in.retain(|rom| !entries.iter().any(|entry| same_name(&entry.name, &rom.name)));
            entries.append(&mut built_in);
            entries.sort_by_cached_key(|entry| (entry.name.to_uppercase(), entry.name.clone()));
            Ok(entries)
        })
    }

    /// Keeps other running copies out of a read, change and write in the folder, until dropped.
    pub fn lock(&mut self, folder: &str) -> Result<Lock, Error> {
        self.at(folder, |storage, folder| match storage.kind(folder)?.or(rom::kind(&folder.parts)) {
            Some(Kind::Folder) => {
                // A folder that is only built in has nothing on the host to lock.
                copy_built_in_folders(storage, &folder.child(""))?;
                storage.lock(folder)
            }
            _ => Err(io::Error::new(ErrorKind::NotFound, "no such folder")),
        })
    }

    /// As DOS writes it: `C:\GAMES`.
    pub fn current_folder(&self) -> String {
        dos_path(&self.current)
    }

    /// `folder`, ended so that what [`join`] makes of it reads as the caller would write it.
    pub fn for_joining(&self, folder: &str) -> String {
        let is_open = self.host_paths && cfg!(unix) && !split(folder).1.is_empty();
        format!("{folder}{}", if is_open { "/" } else { "" })
    }

    /// `path` from the root, spelt as the drive has it.
    pub fn full_path(&mut self, path: &str) -> Result<String, Error> {
        self.at(path, |_, location| Ok(dos_path(&location.parts)))
    }

    pub fn change_folder(&mut self, path: &str) -> Result<(), Error> {
        if self.kind(path)? != Some(Kind::Folder) {
            return Err(Error::new(format!("{path}: no such folder")));
        }
        self.current = self.at(path, |_, folder| Ok(folder.parts.clone()))?;
        Ok(())
    }
}

fn dos_path(parts: &[String]) -> String {
    format!("C:\\{}", parts.join("\\"))
}

fn refuse_built_in(storage: &mut dyn Storage, location: &Location) -> io::Result<()> {
    if location.parts.is_empty()
        || (storage.kind(location)?.is_none() && rom::kind(&location.parts).is_some())
    {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is built in"));
    }
    Ok(())
}

/// A file in place of a built-in folder would hide all that is in it.
fn refuse_built_in_folder(file: &Location) -> io::Result<()> {
    if rom::kind(&file.parts) == Some(Kind::Folder) { Err(ErrorKind::IsADirectory.into()) } else { Ok(()) }
}

/// Makes the folders on the way to `location` that so far exist only among the built-in files.
fn copy_built_in_folders(storage: &mut dyn Storage, location: &Location) -> io::Result<()> {
    for depth in 1..location.parts.len() {
        let folder = Location { parts: location.parts[..depth].to_vec(), anywhere: location.anywhere };
        if rom::kind(&folder.parts) == Some(Kind::Folder) && storage.kind(&folder)?.is_none() {
            storage.make_folder(&folder)?;
        }
    }
    Ok(())
}
