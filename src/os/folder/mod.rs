//! A host folder as a drive.

mod changes;
mod details;
mod lock;
mod open_file;
mod reserved;
mod sharing;

pub use details::local_time;
pub use lock::never_wait_for_locks;

use crate::vfs::{
    Details, Disposition, Entry, Kind, LARGEST_FILE, Location, Lock, OpenFile, OpenMode, Stamp, Storage,
    outside_drive,
};
use changes::ChangeDetector;
use details::Attributes;
use lock::Locks;
use open_file::{HostFile, LastCommit};
use reserved::is_reserved_on_windows;
use std::fs::{self, DirEntry, File, Metadata};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

const TEMPORARY_PREFIX: &str = ".b800-";
const LOCK_FILE: &str = ".b800-lock";
/// A temporary file this old belongs to a write that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(3_600);

#[derive(Default)]
pub struct Folder {
    root: PathBuf,
    locks: Locks,
    changes: ChangeDetector,
    attributes: Attributes,
    last_commit: LastCommit,
}

impl Folder {
    pub fn open(root: &Path) -> io::Result<Self> {
        let root = root.canonicalize()?;
        if root.is_dir() {
            Ok(Self { root, ..Self::default() })
        } else {
            Err(ErrorKind::NotADirectory.into())
        }
    }

    /// The host path. Fails if a symbolic link in it leads outside the drive.
    fn path(&self, location: &Location) -> io::Result<PathBuf> {
        if is_reserved(location) {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "Windows allows no file of that name"));
        }
        let mut path = self.root.clone();
        for part in &location.parts {
            path.push(part);
            if !location.anywhere && path.is_symlink() {
                self.target_of(&path)?;
            }
        }
        Ok(path)
    }

    fn target_of(&self, link: &Path) -> io::Result<PathBuf> {
        link.canonicalize().ok().filter(|real| real.starts_with(&self.root)).ok_or_else(outside_drive)
    }

    fn move_with(
        &mut self,
        from: &Location,
        to: &Location,
        act: fn(&Path, &Path) -> io::Result<()>,
    ) -> io::Result<()> {
        let (from, to) = (self.path(from)?, self.path(to)?);
        self.changes.change(&[&from, &to], || act(&from, &to))?;
        self.changes.forget(&from);
        self.attributes.rename(&from, Some(&to));
        Ok(())
    }

    /// The path of the file itself, where `path` may be a link to it.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        if path.is_symlink() { self.target_of(path) } else { Ok(path.into()) }
    }
}

/// A batch job's path may also hold `..` and the root of a host's drive.
fn is_reserved(location: &Location) -> bool {
    let is_step = |part: &str| location.anywhere && (part == ".." || part.ends_with(std::path::is_separator));
    cfg!(windows) && location.parts.iter().any(|part| !is_step(part) && is_reserved_on_windows(part))
}

fn kind_at(path: &Path) -> io::Result<Option<Kind>> {
    match path.metadata() {
        Ok(metadata) if metadata.is_dir() => Ok(Some(Kind::Folder)),
        Ok(metadata) => Ok(Some(Kind::File { size: metadata.len() })),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        Err(error) => Err(error),
    }
}

/// Reads to the end, but refuses more than [`LARGEST_FILE`].
pub fn read_limited(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if source.take(LARGEST_FILE + 1).read_to_end(&mut bytes)? as u64 > LARGEST_FILE {
        return Err(too_large());
    }
    Ok(bytes)
}

pub fn read_file(path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
    read_limited(File::open(path)?)
}

pub fn too_large() -> io::Error {
    io::Error::new(ErrorKind::FileTooLarge, format!("larger than the limit of {} MB", LARGEST_FILE >> 20))
}

/// Makes a change to the folder's names survive a power cut, where the host can.
fn sync_folder_of(path: &Path) {
    if let Some(folder) = path.parent().and_then(|folder| File::open(folder).ok()) {
        folder.sync_all().ok();
    }
}

/// The file that a write to `path` changes, after following links, and its metadata if it exists.
fn file_to_replace(path: &Path) -> io::Result<(PathBuf, Option<Metadata>)> {
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    let old = path.metadata().ok();
    let is_denied = |error: io::Error| error.kind() == ErrorKind::PermissionDenied;
    match &old {
        Some(old) if old.is_dir() => Err(ErrorKind::IsADirectory.into()),
        Some(old) if !old.is_file() => Err(io::Error::other("not an ordinary file")),
        // A rename checks only the folder's permissions, so the file's own are checked here.
        Some(_) if File::options().write(true).open(&path).is_err_and(is_denied) => {
            Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"))
        }
        _ => Ok((path, old)),
    }
}

/// Gives `file` the owner and permissions of the file that it replaces.
fn copy_ownership(file: &File, old: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root can change the owner. Other users can at most keep the group.
        fchown(file, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(file, None, Some(old.gid()))).ok();
    }
    if file.metadata()?.permissions() == old.permissions() {
        return Ok(());
    }
    file.set_permissions(old.permissions())
}

/// Writes a temporary file and renames it, so that a reader or a crash never sees a partial file.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let (path, old) = file_to_replace(path)?;
    let folder = path.parent().ok_or(ErrorKind::IsADirectory)?;
    let create = |path: &Path| File::create_new(path);
    let made = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(folder, create);
    let mut temporary = made.map_err(|error| io::Error::from(error.kind()))?;
    let file = temporary.as_file_mut();
    if let Some(old) = &old {
        copy_ownership(file, old)?;
    }
    file.write_all(bytes)?;
    file.sync_all()?;
    temporary.persist(&path).map_err(|failure| failure.error)?;
    sync_folder_of(&path);
    Ok(())
}

/// Treats an existing file at `to` as [`replace`] does, but needs no free space.
fn move_file(from: &Path, to: &Path) -> io::Result<()> {
    let (to, old) = file_to_replace(to)?;
    if let Some(old) = old.filter(|_| from.is_file()) {
        copy_ownership(&File::options().read(true).write(cfg!(windows)).open(from)?, &old)?;
    }
    match fs::rename(from, &to) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices && from.is_file() => {
            replace(&to, &read_file(from)?)?;
            fs::remove_file(from)?;
        }
        renamed => renamed?,
    }
    Ok(())
}

/// Renames unless `to` exists. This is atomic where the host allows, because programs use it to claim a name.
fn move_to_new(from: &Path, to: &Path) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, from, CWD, to, RenameFlags::NOREPLACE).is_ok() {
            return Ok(());
        }
    }
    if to.symlink_metadata().is_ok() { Err(ErrorKind::AlreadyExists.into()) } else { fs::rename(from, to) }
}

/// Removes a folder that is empty or holds only temporary files of killed writes.
fn remove_folder(path: &Path) -> io::Result<()> {
    let entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
    if entries.iter().all(is_temporary) {
        entries.iter().try_for_each(|entry| fs::remove_file(entry.path()))?;
    }
    fs::remove_dir(path)
}

/// Removes old temporary files of killed writes. Errors are ignored.
fn remove_abandoned(folder: &Path) {
    let age = |entry: &DirEntry| entry.metadata().ok()?.modified().ok()?.elapsed().ok();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_temporary) {
        if entry.file_name() != LOCK_FILE && age(&entry).is_some_and(|age| age > ABANDONED_AFTER) {
            fs::remove_file(entry.path()).ok();
        }
    }
}

fn is_temporary(entry: &DirEntry) -> bool {
    entry.file_name().to_string_lossy().starts_with(TEMPORARY_PREFIX)
}

impl Storage for Folder {
    fn kind(&mut self, location: &Location) -> io::Result<Option<Kind>> {
        if is_reserved(location) { Ok(None) } else { kind_at(&self.path(location)?) }
    }

    fn list(&mut self, folder: &Location) -> io::Result<Vec<Entry>> {
        let path = self.path(folder)?;
        let with_kind = |name: String| Some(Entry { kind: kind_at(&path.join(&name)).ok()??, name });
        Ok(self.names(folder)?.into_iter().filter_map(with_kind).collect())
    }

    fn names(&mut self, folder: &Location) -> io::Result<Vec<String>> {
        let path = self.path(folder)?;
        let mut names = Vec::new();
        for entry in fs::read_dir(&path)? {
            let entry = entry?;
            let Ok(name) = entry.file_name().into_string() else { continue };
            let is_broken_link =
                entry.file_type()?.is_symlink() && !matches!(self.kind(&folder.child(&name)), Ok(Some(_)));
            if !is_broken_link && !is_reserved(&folder.child(&name)) && !name.starts_with(TEMPORARY_PREFIX) {
                names.push(name);
            }
        }
        self.changes.set_name_count(&path, names.len());
        Ok(names)
    }

    fn generation(&mut self, folder: &Location) -> io::Result<u64> {
        Ok(self.changes.generation(self.path(folder)?))
    }

    fn read(&mut self, file: &Location) -> io::Result<Vec<u8>> {
        let path = self.path(file)?;
        match path.metadata()? {
            metadata if metadata.is_dir() => Err(ErrorKind::IsADirectory.into()),
            // Opening a pipe or a device could block for ever.
            metadata if !metadata.is_file() => Err(io::Error::other("not an ordinary file")),
            metadata if metadata.len() > LARGEST_FILE => Err(too_large()),
            _ => read_file(path),
        }
    }

    fn write(&mut self, file: &Location, bytes: &[u8]) -> io::Result<()> {
        let path = self.path(file)?;
        self.changes.change(&[&path], || replace(&path, bytes))
    }

    fn rename(&mut self, from: &Location, to: &Location) -> io::Result<()> {
        self.move_with(from, to, move_file)
    }

    fn rename_to_new(&mut self, from: &Location, to: &Location) -> io::Result<()> {
        self.move_with(from, to, move_to_new)
    }

    fn remove(&mut self, location: &Location) -> io::Result<()> {
        let path = self.path(location)?;
        let is_folder = path.symlink_metadata()?.is_dir();
        self.changes
            .change(&[&path], || if is_folder { remove_folder(&path) } else { fs::remove_file(&path) })?;
        self.changes.forget(&path);
        self.attributes.rename(&path, None);
        Ok(())
    }

    fn make_folder(&mut self, folder: &Location) -> io::Result<()> {
        let path = self.path(folder)?;
        self.changes.change(&[&path], || fs::create_dir(&path))
    }

    fn sync(&mut self, location: &Location) {
        if let Ok(path) = self.path(location) {
            sync_folder_of(&path.canonicalize().unwrap_or(path));
        }
    }

    fn details(&mut self, location: &Location) -> io::Result<Details> {
        self.attributes.details(&self.path(location)?)
    }

    fn set_attributes(&mut self, location: &Location, attributes: u8) -> io::Result<()> {
        self.attributes.set(&self.path(location)?, attributes)
    }

    fn set_stamp(&mut self, location: &Location, stamp: Stamp) -> io::Result<()> {
        let path = self.real_path(&self.path(location)?)?;
        // Not every host lets a folder be opened, and nothing depends on a folder's date.
        if path.is_dir() {
            return Ok(());
        }
        HostFile::open(&path, OpenMode::TO_REMOVE, Disposition::Existing, self.last_commit.clone())?
            .set_stamp(stamp)
    }

    fn open(&mut self, file: &Location, mode: OpenMode, how: Disposition) -> io::Result<Box<dyn OpenFile>> {
        let path = self.real_path(&self.path(file)?)?;
        let open = || HostFile::open(&path, mode, how, self.last_commit.clone());
        let opened = if how == Disposition::New { self.changes.change(&[&path], open) } else { open() };
        Ok(Box::new(opened?))
    }

    fn host_path(&self, location: &Location) -> Option<String> {
        Some(dunce::simplified(&self.path(location).ok()?).display().to_string())
    }

    fn is_shared(&mut self, file: &Location) -> bool {
        self.path(file).and_then(|path| self.real_path(&path)).is_ok_and(|path| sharing::is_shared(&path))
    }

    fn lock(&mut self, folder: &Location) -> io::Result<Lock> {
        let path = self.path(folder)?;
        // Whoever held the lock may have changed the folder a moment ago.
        self.changes.forget(&path);
        let path = path.canonicalize()?;
        let lock = self.locks.take(&path)?;
        remove_abandoned(&path);
        Ok(Box::new(lock))
    }
}

#[cfg(all(test, unix))]
mod tests;

#[cfg(all(test, target_os = "linux"))]
mod dos_tests;
