//! Writes a host file atomically, so that a reader or a crash never sees a partial one.
//!
//! The bytes go to a temporary file, which is then renamed. Its writer keeps it locked, so an unlocked one
//! belongs to a write that was killed.

use super::{PRIVATE_PREFIX, read_file};
use std::collections::BTreeSet;
use std::fs::{self, DirEntry, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use tempfile::TempPath;

const RANDOM_LETTERS: usize = 6;

/// Makes a change to the folder's names survive a power cut, where the host can.
pub fn sync_folder_of(path: &Path) {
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

fn with_temporary_name<T>(
    folder: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<(T, TempPath)> {
    let made =
        tempfile::Builder::new().prefix(PRIVATE_PREFIX).rand_bytes(RANDOM_LETTERS).make_in(folder, make);
    Ok(made.map_err(|error| io::Error::from(error.kind()))?.into_parts())
}

/// On Linux the file gets its name only when it is complete, so a kill leaves nothing behind.
#[cfg(target_os = "linux")]
fn write_unnamed(
    folder: &Path,
    fill: &dyn Fn(&File) -> io::Result<()>,
) -> io::Result<Option<(File, TempPath)>> {
    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
    use std::os::fd::AsRawFd;
    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let Ok(file) = open(folder, flags, Mode::from_raw_mode(0o666)).map(File::from) else { return Ok(None) };
    file.try_lock().ok();
    fill(&file)?;
    let unnamed = format!("/proc/self/fd/{}", file.as_raw_fd());
    let link = |path: &Path| Ok(linkat(CWD, &unnamed, CWD, path, AtFlags::SYMLINK_FOLLOW)?);
    Ok(with_temporary_name(folder, link).ok().map(|((), path)| (file, path)))
}

/// The file stays locked for as long as it is open.
fn write_temporary(beside: &Path, fill: &dyn Fn(&File) -> io::Result<()>) -> io::Result<(File, TempPath)> {
    let folder = beside.parent().ok_or(ErrorKind::IsADirectory)?;
    remove_abandoned_once(folder);
    #[cfg(target_os = "linux")]
    if let Some(written) = write_unnamed(folder, fill)? {
        return Ok(written);
    }
    loop {
        let (file, path) = with_temporary_name(folder, |path| File::create_new(path))?;
        file.lock().ok();
        // Another process may have removed it just before it was locked.
        if path.exists() {
            return fill(&file).map(|()| (file, path));
        }
    }
}

pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace_with(path, bytes, true)
}

/// Like [`replace`], but does not wait for the disk. It is for files that a run can make again.
pub fn replace_output(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let replaced = replace_with(path, bytes, false);
    // A file may be writable where it cannot be renamed over: in another user's folder, or mounted into a container.
    match replaced.as_ref().map_err(io::Error::kind) {
        Err(ErrorKind::PermissionDenied | ErrorKind::ResourceBusy | ErrorKind::ReadOnlyFilesystem) => {
            fs::write(path, bytes)
        }
        _ => replaced,
    }
}

fn replace_with(path: &Path, bytes: &[u8], syncs: bool) -> io::Result<()> {
    let (path, old) = file_to_replace(path)?;
    let (_file, temporary) = write_temporary(&path, &|mut file| {
        old.as_ref().map_or(Ok(()), |old| copy_ownership(file, old))?;
        file.write_all(bytes)?;
        if syncs { file.sync_all() } else { Ok(()) }
    })?;
    temporary.persist(&path).map_err(|failure| failure.error)?;
    if syncs {
        sync_folder_of(&path);
    }
    Ok(())
}

/// Like [`replace`], but returns false if the name is taken.
pub fn create(path: &Path, bytes: &[u8], modified: Option<std::time::SystemTime>) -> io::Result<bool> {
    let (_file, temporary) = write_temporary(path, &|mut file| {
        file.write_all(bytes)?;
        modified.map_or(Ok(()), |modified| file.set_modified(modified))?;
        file.sync_all()
    })?;
    match temporary.persist_noclobber(path) {
        Ok(()) => Ok(true),
        Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => Ok(false),
        Err(failure) => Err(failure.error),
    }
}

/// Treats an existing file at `to` as [`replace`] does, but needs no free space.
pub fn move_file(from: &Path, to: &Path) -> io::Result<()> {
    let (real_to, old) = file_to_replace(to)?;
    if (from.is_symlink() || to.is_symlink()) && from.canonicalize().is_ok_and(|from| from == real_to) {
        return Err(io::Error::new(ErrorKind::InvalidInput, "both names are the same file"));
    }
    if let Some(old) = old.filter(|_| from.is_file()) {
        copy_ownership(&File::options().read(true).write(cfg!(windows)).open(from)?, &old)?;
    }
    match fs::rename(from, &real_to) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices && from.is_file() => {
            replace(&real_to, &read_file(from)?)?;
            fs::remove_file(from)
        }
        renamed => renamed,
    }
}

/// Removes the entry if it is the temporary file of a killed write. Errors are ignored.
pub fn remove_if_abandoned(entry: &DirEntry) {
    let name = entry.file_name();
    let letters = name.to_str().and_then(|name| name.strip_prefix(PRIVATE_PREFIX)).unwrap_or_default();
    if letters.len() == RANDOM_LETTERS
        && letters.bytes().all(|letter| letter.is_ascii_alphanumeric())
        && entry.file_type().is_ok_and(|kind| kind.is_file())
        && let Ok(file) = File::open(entry.path())
        && file.try_lock().is_ok()
    {
        fs::remove_file(entry.path()).ok();
    }
}

pub fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        remove_if_abandoned(&entry);
    }
}

/// To list the folder for every write would take time in the square of their number.
fn remove_abandoned_once(folder: &Path) {
    static DONE: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    const MAX_REMEMBERED: usize = 1_024;
    let is_first = DONE.lock().is_ok_and(|mut done| {
        if done.len() == MAX_REMEMBERED {
            done.clear();
        }
        done.insert(folder.into())
    });
    if is_first {
        remove_abandoned(folder);
    }
}
