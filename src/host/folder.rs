//! A host folder as drive C:.

use crate::dos::drive::{Entry, Kind, LARGEST_FILE, Location, Lock, Storage, off_the_drive};
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const TEMPORARY_PREFIX: &str = ".b800-";
const LOCK_PATIENCE: Duration = Duration::from_secs(60);

pub struct Folder {
    root: PathBuf,
}

impl Folder {
    pub fn open(root: &Path) -> io::Result<Self> {
        let root = root.canonicalize()?;
        if root.is_dir() { Ok(Self { root }) } else { Err(ErrorKind::NotADirectory.into()) }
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

fn too_large() -> io::Error {
    io::Error::new(ErrorKind::FileTooLarge, format!("larger than the limit of {} MB", LARGEST_FILE >> 20))
}

/// Makes a change to the folder's names survive a power cut, where the host can.
fn sync_folder_of(path: &Path) {
    if let Some(folder) = path.parent().and_then(|folder| File::open(folder).ok()) {
        folder.sync_all().ok();
    }
}

/// Writes beside the file and then renames, so that a reader or a crash sees the old or the new, whole.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Through a link it is the target that changes.
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    let old = path.metadata().ok();
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
    }
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("not an ordinary file"));
    }
    let folder = path.parent().ok_or(ErrorKind::IsADirectory)?;
    let create = |path: &Path| File::create_new(path);
    let made = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(folder, create);
    let mut temporary = made.map_err(|error| io::Error::from(error.kind()))?;
    let file = temporary.as_file_mut();
    file.write_all(bytes)?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away; for anybody else it stays theirs.
            fchown(&*file, Some(old.uid()), Some(old.gid())).ok();
        }
        file.set_permissions(old.permissions())?;
    }
    file.sync_all()?;
    temporary.persist(&path).map_err(|failure| failure.error)?;
    sync_folder_of(&path);
    Ok(())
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
            _ => read_limited(File::open(path)?),
        }
    }

    fn write(&mut self, file: &Location, bytes: &[u8]) -> io::Result<()> {
        replace(&self.path(file)?, bytes)
    }

    fn rename(&mut self, from: &Location, to: &Location) -> io::Result<()> {
        let to = self.path(to)?;
        fs::rename(self.path(from)?, &to).map(|()| sync_folder_of(&to))
    }

    fn remove(&mut self, location: &Location) -> io::Result<()> {
        let path = self.path(location)?;
        let removed =
            if path.symlink_metadata()?.is_dir() { fs::remove_dir(&path) } else { fs::remove_file(&path) };
        removed.map(|()| sync_folder_of(&path))
    }

    fn make_folder(&mut self, folder: &Location) -> io::Result<()> {
        let path = self.path(folder)?;
        fs::create_dir(&path).map(|()| sync_folder_of(&path))
    }

    fn lock(&mut self, folder: &Location) -> io::Result<Lock> {
        let path = self.path(folder)?;
        // Unix locks the folder itself, which leaves nothing behind. Windows needs a file.
        let file = if cfg!(unix) { File::open(path)? } else { File::create(path.join(".b800-lock"))? };
        let started = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Box::new(file)),
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) if started.elapsed() > LOCK_PATIENCE => {
                    return Err(io::Error::other("another running copy has kept it locked for a minute"));
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(5)),
            }
        }
    }
}
