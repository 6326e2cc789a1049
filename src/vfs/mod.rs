//! The drives: a storage for each letter, with DOS paths. The built-in files appear beneath the files of C:.
//!
//! Names match in any letter case, `\` and `/` both separate, and a new file keeps the case it was given.
//! Rust programs use string paths and replace whole files. DOS binaries go through [`Drives::dos`].

mod archive;
mod contents;
pub mod diskette;
mod dos;
mod entry;
pub mod error;
mod history;
mod index;
pub mod journal;
mod layered;
mod memory;
mod name;
mod quota;
pub mod rom;
mod saved;
mod sectors;
mod sharing;
mod storage;
mod target;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod volume;
mod watched;
pub mod wildcard;

pub use archive::{
    Archive, DISKETTES_FOLDER, Diskette, Inventory, has_archive_name, has_image_name, set_order,
};
pub use dos::{DosDrives, FileId};
pub use entry::{DirEntry, Stamp, attribute};
pub use layered::{Keeper, Layered, Removals};
pub use memory::{Body, Memory, Node};
pub use name::{DRIVE_C, DRIVE_COUNT, DosPath, ShortName};
pub use quota::{BYTES_PER_NAME, SharedQuota};
pub use saved::{RestoreScope, SavedDrives};
pub use sharing::{Access, OpenMode, Sharing};
pub use storage::{
    Base, Changes, Details, Disposition, Entry, Kind, LARGEST_FILE, Location, Lock, OpenFile, SavedBody,
    Selection, Storage, Version, missing_as_none, not_found, outside_drive,
};
pub use volume::move_keys;

use crate::Error;
use dos::OpenFiles;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::rc::Rc;
use target::ResolvedPath;
use volume::Volume;

const MAX_PATH_LENGTH: usize = 4096;

pub fn same_name(one: &str, other: &str) -> bool {
    one.chars().flat_map(char::to_lowercase).eq(other.chars().flat_map(char::to_lowercase))
}

/// `name` inside `folder`, as a path for [`Drives`].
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

/// The number of the drive that `path` starts with, as `D:\X` does, and the rest of it.
pub fn split_drive(path: &str) -> (Option<u8>, &str) {
    match path.as_bytes() {
        [letter, b':', ..] if letter.is_ascii_alphabetic() => {
            (Some(letter.to_ascii_uppercase() - b'A'), &path[2..])
        }
        _ => (None, path),
    }
}

pub fn drive_letter(drive: u8) -> char {
    char::from(b'A' + drive)
}

/// The drives to mount on a machine before it is powered on.
#[derive(Default)]
pub struct Mounts {
    /// By drive number.
    pub storages: BTreeMap<u8, Box<dyn Storage>>,
    /// The current drive and folder at the start, if not `C:\`.
    pub start: Option<String>,
}

impl Mounts {
    /// Replaces each storage with the result of `wrap`.
    pub fn wrapped(self, mut wrap: impl FnMut(u8, Box<dyn Storage>) -> Box<dyn Storage>) -> Self {
        let storages = self.storages.into_iter().map(|(drive, storage)| (drive, wrap(drive, storage)));
        Self { storages: storages.collect(), start: self.start }
    }
}

pub struct Drives {
    volumes: BTreeMap<u8, Volume>,
    current_drive: u8,
    open_files: OpenFiles,
    /// Once a binary has run, the quota also applies to Rust programs, since a binary can start the shell.
    enforces_quota: bool,
    /// The machine's clock, which dates what Rust programs write.
    pub now: Stamp,
    /// While set, `/...`, `..` and links mean what they do on the host. Only a batch job has it.
    pub host_paths: bool,
    /// Set when [`Self::lock`] fails only because it may not wait.
    pub was_locked_out: bool,
    /// Set when a sector call fails because this drive has more files than its diskette holds.
    pub overfull_drive: Option<u8>,
    /// Patterns for the names of the files that [`Self::read_as_closed`] can read while they are being written.
    pub watched: Vec<String>,
    /// The files of C: that programs may not open or read.
    pub private_files: Option<FileFilter>,
}

pub type FileFilter = Rc<dyn Fn(&Location) -> bool>;

impl Default for Drives {
    /// With an empty C: in memory.
    fn default() -> Self {
        Self::new(Box::new(Memory::default()))
    }
}

impl Drives {
    /// `storage` is C:.
    pub fn new(storage: Box<dyn Storage>) -> Self {
        Self {
            volumes: BTreeMap::from([(DRIVE_C, Volume::new(storage))]),
            current_drive: DRIVE_C,
            open_files: OpenFiles::default(),
            enforces_quota: false,
            now: Stamp::default(),
            host_paths: false,
            was_locked_out: false,
            overfull_drive: None,
            watched: Vec::new(),
            private_files: None,
        }
    }

    pub fn mount(&mut self, drive: u8, storage: Box<dyn Storage>) {
        self.volumes.insert(drive, Volume::new(storage));
    }

    pub fn attach(&mut self, mounts: Mounts) -> Result<(), Error> {
        for (drive, storage) in mounts.storages {
            self.mount(drive, storage);
        }
        mounts.start.map_or(Ok(()), |folder| self.enter(&folder).map_err(Error::into_usage))
    }

    pub fn into_storages(self) -> BTreeMap<u8, Box<dyn Storage>> {
        self.volumes.into_iter().map(|(drive, volume)| (drive, volume.storage)).collect()
    }

    /// The numbers of the mounted drives, in order.
    pub fn drives(&self) -> Vec<u8> {
        self.volumes.keys().copied().collect()
    }

    /// Also charges what is added to any drive to `quota`.
    pub fn share_quota(&mut self, quota: &Rc<dyn SharedQuota>) {
        for volume in self.volumes.values_mut() {
            volume.quota.shared = Some(quota.clone());
        }
    }

    /// Grows with every change that this run makes.
    pub fn change_count(&self) -> u64 {
        self.volumes.values().map(|volume| volume.change_count).sum()
    }

    /// The library's name for the package that a drive is, if its changes are kept there.
    pub fn package(&self, drive: u8) -> Option<String> {
        self.volumes.get(&drive)?.storage.package()
    }

    pub fn dos(&mut self) -> DosDrives<'_> {
        self.enforces_quota = true;
        DosDrives { drive: self }
    }

    fn locate(&mut self, path: &str, anywhere: bool) -> io::Result<(u8, Location)> {
        if path.len() > MAX_PATH_LENGTH || path.contains(char::is_control) {
            return Err(io::Error::new(ErrorKind::InvalidInput, "not a valid file name"));
        }
        let (named_drive, rest) = split_drive(path);
        let is_from_root = rest.starts_with(['\\', '/']);
        let host_root = match named_drive {
            Some(drive) if drive != DRIVE_C && self.volumes.contains_key(&drive) => None,
            Some(_) if anywhere && is_from_root && cfg!(windows) => Some(&path[..3]),
            None if anywhere && path.starts_with('/') => Some("/"),
            _ => None,
        };
        let drive = if host_root.is_some() { DRIVE_C } else { named_drive.unwrap_or(self.current_drive) };
        let volume = self.volumes.get_mut(&drive).ok_or_else(outside_drive)?;
        let parts =
            if is_from_root { Vec::from_iter(host_root.map(String::from)) } else { volume.current.clone() };
        // No path leads from a diskette to the host.
        let anywhere = anywhere && volume.diskettes.is_none();
        let mut location = Location { anywhere, ..volume.root().join(&parts) };
        let mut names = rest.split(['\\', '/']).peekable();
        while let Some(name) = names.next() {
            match name {
                "" | "." => {}
                ".." if anywhere => location.parts.push(name.into()),
                ".." if volume.below_root(&location).is_empty() => return Err(outside_drive()),
                ".." => drop(location.parts.pop()),
                _ if !anywhere && name.contains(':') => return Err(outside_drive()),
                _ => {
                    let inner = volume.find(&location, name)?;
                    let is_alias = names.peek().is_some() && volume.is_root_alias(&location, name);
                    if !is_alias || volume.storage.kind(&inner)? == Some(Kind::Folder) {
                        location = inner;
                    }
                }
            }
        }
        Ok((drive, location))
    }

    fn at<T>(
        &mut self,
        path: &str,
        act: impl FnOnce(&mut ResolvedPath) -> io::Result<T>,
    ) -> Result<T, Error> {
        let done = self.locate(path, self.host_paths).and_then(|(drive, location)| {
            let volume = self.volumes.get_mut(&drive).ok_or_else(outside_drive)?;
            act(&mut ResolvedPath { volume, drive, location })
        });
        done.map_err(|cause| Error::file(if path.is_empty() { "." } else { path }, &cause))
    }

    /// What is at `path`, on the drive or built in.
    pub fn kind(&mut self, path: &str) -> Result<Option<Kind>, Error> {
        self.at(path, |target| Ok(target.stored()?.or(target.built_in())))
    }

    /// The date and attributes of what is at `path`.
    pub fn details(&mut self, path: &str) -> Result<Details, Error> {
        self.at(path, |target| match (target.stored()?, target.built_in()) {
            (None, Some(kind)) => Ok(Details::plain(kind)),
            _ => target.volume.details(&target.location),
        })
    }

    /// Whether `path` is on the drive itself, and not only built in.
    pub fn is_stored(&mut self, path: &str) -> Result<bool, Error> {
        self.at(path, |target| Ok(target.stored()?.is_some()))
    }

    /// The whole paths and dates of what this run has written, except on diskettes that are not inserted.
    pub fn written(&self) -> Vec<(String, Stamp)> {
        let mut written = Vec::new();
        for (&drive, volume) in &self.volumes {
            let root = volume.root();
            for (file, stamp) in volume.written().filter(|(file, _)| file.parts.starts_with(&root.parts)) {
                written.push((dos_path(drive, volume.below_root(&file)), stamp));
            }
        }
        written
    }

    /// Whether two paths lead to one file, through a link or through two drives.
    pub fn is_same_file(&mut self, one: &str, other: &str) -> Result<bool, Error> {
        let one = self.at(one, |file| file.volume.storage.version(&file.location))?;
        Ok(one.is_some() && one == self.at(other, |file| file.volume.storage.version(&file.location))?)
    }

    fn is_private(&self, drive: u8, file: &Location) -> bool {
        drive == DRIVE_C && self.private_files.as_ref().is_some_and(|includes| includes(file))
    }

    /// The file's bytes, or `None` if there is no such file.
    pub fn read_if_present(&mut self, path: &str) -> Result<Option<Vec<u8>>, Error> {
        let is_private = self.private_files.is_some()
            && self.locate(path, false).is_ok_and(|(drive, file)| self.is_private(drive, &file));
        self.at(path, |file| match file.stored()? {
            Some(_) if is_private => Err(ErrorKind::PermissionDenied.into()),
            Some(_) => file.volume.storage.read(&file.location).map(Some),
            None => Ok(file.built_in().and(rom::read(&file.location.parts)).map(<[u8]>::to_vec)),
        })
    }

    pub fn read(&mut self, path: &str) -> Result<Vec<u8>, Error> {
        self.read_if_present(path)?.ok_or_else(|| Error::file(path, &not_found()))
    }

    /// Replaces the file atomically.
    pub fn write(&mut self, path: &str, bytes: &[u8]) -> Result<(), Error> {
        let (now, enforces_quota) = (self.now, self.enforces_quota);
        self.at(path, |file| {
            file.prepare_for_file(now)?;
            file.add(bytes.len() as u64, now, enforces_quota, |storage, file| storage.write(file, bytes))
        })
    }

    /// Sets a file's date. If the host refuses, this run sees the new date anyway.
    pub fn set_stamp(&mut self, path: &str, stamp: Stamp) -> Result<(), Error> {
        self.at(path, |file| {
            file.volume.storage.set_stamp(&file.location, stamp).ok();
            file.volume.note_stamp(&file.location, stamp);
            Ok(())
        })
    }

    /// Renames a file, replacing `to` if it exists.
    pub fn rename(&mut self, from: &str, to: &str) -> Result<(), Error> {
        let now = self.now;
        let (drive, source) = self.at(from, |source| {
            source.check_not_built_in()?;
            match source.stored()? {
                Some(Kind::File { .. }) => Ok((source.drive, source.location.clone())),
                Some(Kind::Folder) => Err(ErrorKind::IsADirectory.into()),
                None => Err(not_found()),
            }
        })?;
        self.at(to, |target| {
            if target.drive != drive {
                return Err(io::Error::new(ErrorKind::CrossesDevices, "not on the same drive"));
            }
            target.prepare_for_file(now)?;
            target.volume.fix_short_names(&source);
            target.volume.storage.rename(&source, &target.location)?;
            target.volume.storage.sync(&target.location);
            target.volume.note_renamed(&source, &target.location);
            Ok(())
        })
    }

    /// Removes a file or an empty folder.
    pub fn remove(&mut self, path: &str) -> Result<(), Error> {
        let (drive, location, size) = self.at(path, |target| {
            target.check_not_built_in()?;
            Ok((target.drive, target.location.clone(), target.stored()?.map_or(0, Kind::size)))
        })?;
        self.remove_at(drive, &location, size).map_err(|cause| Error::file(path, &cause))?;
        if let Some(volume) = self.volumes.get_mut(&drive) {
            volume.storage.sync(&location);
        }
        Ok(())
    }

    fn remove_at(&mut self, drive: u8, location: &Location, size: u64) -> io::Result<()> {
        let volume = self.volumes.get_mut(&drive).ok_or_else(outside_drive)?;
        volume.fix_short_names(location);
        volume.storage.remove(location)?;
        // A deleted file counts against the quota for as long as it is open.
        if !self.open_files.note_removed(drive, location) {
            volume.quota.note_size(size, 0);
        }
        volume.quota.note_removed_name();
        volume.note_removed(location);
        Ok(())
    }

    pub fn make_folder(&mut self, path: &str) -> Result<(), Error> {
        let (now, enforces_quota) = (self.now, self.enforces_quota);
        self.at(path, |folder| {
            folder.copy_built_in_folders(folder.location.parts.len().saturating_sub(1), now)?;
            folder.add(0, now, enforces_quota, |storage, folder| storage.make_folder(folder))?;
            folder.volume.storage.sync(&folder.location);
            Ok(())
        })
    }

    /// A folder's entries, built-in ones included, sorted by name.
    pub fn list(&mut self, path: &str) -> Result<Vec<Entry>, Error> {
        self.at(path, |folder| {
            let mut built_in =
                if folder.drive == DRIVE_C { rom::list(&folder.location.parts) } else { Vec::new() };
            let mut entries = if folder.stored()?.is_none() && !built_in.is_empty() {
                Vec::new()
            } else {
                folder.volume.storage.list(&folder.location)?
            };
            built_in.retain(|rom| !entries.iter().any(|entry| same_name(&entry.name, &rom.name)));
            entries.append(&mut built_in);
            entries.sort_by_cached_key(|entry| (entry.name.to_uppercase(), entry.name.clone()));
            Ok(entries)
        })
    }

    /// Locks the folder against other b800 processes, for a read-modify-write, until the lock is dropped.
    pub fn lock(&mut self, folder: &str) -> Result<Lock, Error> {
        let now = self.now;
        let mut is_taken = false;
        let lock = self.at(folder, |folder| match folder.stored()?.or(folder.built_in()) {
            Some(Kind::Folder) => {
                // A folder that is only built in has nothing on the host to lock.
                folder.copy_built_in_folders(folder.location.parts.len(), now)?;
                let lock = folder.volume.storage.lock(&folder.location);
                is_taken = lock.as_ref().is_err_and(|error| error.kind() == ErrorKind::WouldBlock);
                lock
            }
            _ => Err(io::Error::new(ErrorKind::NotFound, "no such folder")),
        });
        self.was_locked_out |= is_taken;
        lock
    }

    /// The current folder of the current drive, such as `C:\GAMES`.
    pub fn current_folder(&self) -> String {
        let volume = self.volumes.get(&self.current_drive);
        dos_path(self.current_drive, volume.map_or(&[], |volume| &volume.current))
    }

    /// Appends `/` to a Unix host path, so that [`join`] uses that separator instead of a backslash.
    pub fn for_joining(&self, folder: &str) -> String {
        let is_open = self.host_paths && cfg!(unix) && !split(folder).1.is_empty();
        format!("{folder}{}", if is_open { "/" } else { "" })
    }

    /// The absolute form of `path`, in the letter case that the drive has.
    pub fn full_path(&mut self, path: &str) -> Result<String, Error> {
        self.at(path, |target| Ok(dos_path(target.drive, target.volume.below_root(&target.location))))
    }

    /// Like [`Self::full_path`], but for a path as a binary gives it, which is never a host path.
    pub fn path_on_drive(&mut self, path: &str) -> Option<String> {
        let (drive, location) = self.locate(path, false).ok()?;
        Some(dos_path(drive, self.volumes.get(&drive)?.below_root(&location)))
    }

    /// Makes `path` the current folder, and its drive the current drive.
    pub fn enter(&mut self, path: &str) -> Result<(), Error> {
        self.change_folder(path)?;
        self.current_drive = self.at(path, |folder| Ok(folder.drive))?;
        Ok(())
    }

    /// The host path of `path`. Emulation must not depend on it, so it is only for notices and batch jobs.
    pub fn host_path(&mut self, path: &str) -> Option<String> {
        self.at(path, |target| Ok(target.volume.storage.host_path(&target.location))).ok()?
    }

    /// As in DOS, a path on another drive changes that drive's current folder, and not the current drive.
    pub fn change_folder(&mut self, path: &str) -> Result<(), Error> {
        // With a separator at its end, the path may be the root's other name.
        let inside = join(path, ".");
        let found = if self.kind(path)? == Some(Kind::Folder) { path } else { &inside };
        if self.kind(found)? != Some(Kind::Folder) {
            return Err(Error::new(format!("{path}: no such folder")));
        }
        self.at(found, |folder| {
            folder.volume.current = folder.volume.below_root(&folder.location).into();
            Ok(())
        })
    }
}

fn dos_path(drive: u8, parts: &[String]) -> String {
    format!("{}:\\{}", drive_letter(drive), parts.join("\\"))
}
