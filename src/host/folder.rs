//! A host folder as drive C:.

use crate::dos::drive::{Entry, Kind, LARGEST_FILE, Location, Lock, Storage, off_the_drive};
use std::collections::BTreeMap;
use std::fs::{self, DirEntry, File, Metadata, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

const TEMPORARY_PREFIX: &str = ".b800-";
const LOCK_FILE: &str = ".b800-lock";
/// No write that is still going on has a temporary file this old.
const ABANDONED_AFTER: Duration = Duration::from_secs(3_600);
const LOCK_PATIENCE: Duration = Duration::from_secs(60);

pub struct Folder {
    root: PathBuf,
    /// The locks that this drive holds, so that it never waits for itself.
    locks: BTreeMap<PathBuf, Weak<File>>,
}

impl Folder {
    pub fn open(root: &Path) -> io::Result<Self> {
        let root = root.canonicalize()?;
        if root.is_dir() {
            Ok(Self { root, locks: BTreeMap::new() })
        } else {
            Err(ErrorKind::NotADirectory.into())
        }
    }

    /// The host path, once it is sure that no link leads it off the drive.
    fn path(&self, location: &Location) -> io::Result<PathBuf> {
        let path = location.parts.iter().fold(self.root.clone(), |path, part| path.join(part));
        if !location.anywhere {
            let existing = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok());
            if !existing
                .and_then(|known| known.canonicalize().ok())
                .is_some_and(|real| real.starts_with(&self.root))
            {
                return Err(off_the_drive());
            }
        }
        Ok(path)
    }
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

fn too_large() -> io::Error {
    io::Error::new(ErrorKind::FileTooLarge, format!("larger than the limit of {} MB", LARGEST_FILE >> 20))
}

/// Makes a change to the folder's names survive a power cut, where the host can.
fn sync_folder_of(path: &Path) {
    if let Some(folder) = path.parent().and_then(|folder| File::open(folder).ok()) {
        folder.sync_all().ok();
    }
}

/// The file that a write to `path` changes, which through a link is the link's target, and what it was like.
fn file_to_replace(path: &Path) -> io::Result<(PathBuf, Option<Metadata>)> {
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    let old = path.metadata().ok();
    match &old {
        Some(old) if old.is_dir() => Err(ErrorKind::IsADirectory.into()),
        Some(old) if !old.is_file() => Err(io::Error::other("not an ordinary file")),
        // A rename asks only for the folder's permission, so the file's own is tried here.
        Some(_) if File::options().write(true).open(&path).is_err_and(is_refusal) => {
            Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"))
        }
        _ => Ok((path, old)),
    }
}

fn is_refusal(error: io::Error) -> bool {
    error.kind() == ErrorKind::PermissionDenied
}

/// Gives `file` the owner and permissions of the one whose place it takes.
fn inherit(file: &File, old: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away; anybody else can at most keep its group.
        fchown(file, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(file, None, Some(old.gid()))).ok();
    }
    if file.metadata()?.permissions() == old.permissions() {
        return Ok(());
    }
    file.set_permissions(old.permissions())
}

/// Writes beside the file and then renames, so that a reader or a crash sees the old or the new, whole.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let (path, old) = file_to_replace(path)?;
    let folder = path.parent().ok_or(ErrorKind::IsADirectory)?;
    let create = |path: &Path| File::create_new(path);
    let made = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(folder, create);
    let mut temporary = made.map_err(|error| io::Error::from(error.kind()))?;
    let file = temporary.as_file_mut();
    old.iter().try_for_each(|old| inherit(file, old))?;
    file.write_all(bytes)?;
    file.sync_all()?;
    temporary.persist(&path).map_err(|failure| failure.error)?;
    sync_folder_of(&path);
    Ok(())
}

/// Has the same effect on a file that is already at `to` as [`replace`], but needs no space.
fn move_file(from: &Path, to: &Path) -> io::Result<()> {
    let (to, old) = file_to_replace(to)?;
    if let Some(old) = old.filter(|_| from.is_file()) {
        inherit(&File::options().read(true).write(cfg!(windows)).open(from)?, &old)?;
    }
    match fs::rename(from, &to) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices && from.is_file() => {
            replace(&to, &read_file(from)?)?;
            fs::remove_file(from)?;
        }
        renamed => renamed?,
    }
    sync_folder_of(&to);
    Ok(())
}

/// Removes a folder that holds nothing, or only the unseen leavings of writes that were killed.
fn remove_folder(path: &Path) -> io::Result<()> {
    let entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
    if entries.iter().all(is_temporary) {
        entries.iter().try_for_each(|entry| fs::remove_file(entry.path()))?;
    }
    fs::remove_dir(path)
}

/// Clears away what killed writes left long ago, as far as it can.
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

fn wait_for_lock(folder: &Path) -> io::Result<File> {
    // Unix locks the folder itself, which leaves nothing behind. Windows needs a file.
    let file = if cfg!(unix) { File::open(folder)? } else { File::create(folder.join(LOCK_FILE))? };
    let started = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) if started.elapsed() > LOCK_PATIENCE => {
                return Err(io::Error::other("another running copy has kept it locked for a minute"));
            }
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(5)),
        }
    }
}

impl Storage for Folder {
    fn kind(&mut self, location: &Location) -> io::Result<Option<Kind>> {
        kind_at(&self.path(location)?)
    }

    fn list(&mut self, folder: &Location) -> io::Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(self.path(folder)?)? {
            let entry = entry?;
            let Some(name) =
                entry.file_name().into_string().ok().filter(|name| !name.starts_with(TEMPORARY_PREFIX))
            else {
                continue;
            };
            let kind = if entry.file_type()?.is_symlink() {
                self.kind(&folder.child(&name))
            } else {
                kind_at(&entry.path())
            };
            entries.extend(kind.ok().flatten().map(|kind| Entry { name, kind }));
        }
        Ok(entries)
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
        replace(&self.path(file)?, bytes)
    }

    fn rename(&mut self, from: &Location, to: &Location) -> io::Result<()> {
        move_file(&self.path(from)?, &self.path(to)?)
    }

    fn remove(&mut self, location: &Location) -> io::Result<()> {
        let path = self.path(location)?;
        let removed =
            if path.symlink_metadata()?.is_dir() { remove_folder(&path) } else { fs::remove_file(&path) };
        removed.map(|()| sync_folder_of(&path))
    }

    fn make_folder(&mut self, folder: &Location) -> io::Result<()> {
        let path = self.path(folder)?;
        fs::create_dir(&path).map(|()| sync_folder_of(&path))
    }

    fn lock(&mut self, folder: &Location) -> io::Result<Lock> {
        let path = self.path(folder)?.canonicalize()?;
        self.locks.retain(|_, lock| lock.strong_count() > 0);
        let held = self.locks.get(&path).and_then(Weak::upgrade);
        let lock = held.map_or_else(|| wait_for_lock(&path).map(Arc::new), Ok)?;
        remove_abandoned(&path);
        self.locks.insert(path, Arc::downgrade(&lock));
        Ok(Box::new(lock))
    }
}

#[cfg(all(test, unix))]
mod tests;
