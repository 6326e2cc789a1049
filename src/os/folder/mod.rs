//! A host folder as a drive.

mod changes;
mod details;
mod lock;
mod open_file;
mod replace;
mod reserved;
mod sharing;

pub use details::local_time;
pub use lock::never_wait_for_locks;
pub use replace::{replace, replace_output};

use crate::session::library::FolderId;
use crate::vfs::{
    Details, Disposition, Entry, Kind, LARGEST_FILE, Location, Lock, OpenFile, OpenMode, Stamp, Storage,
    Version, outside_drive,
};
use changes::ChangeDetector;
use details::{Attributes, host_time};
use lock::Locks;
use open_file::{HostFile, LastCommit};
use replace::{move_file, remove_abandoned, remove_if_abandoned, sync_folder_of};
pub use reserved::is_reserved_on_windows;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

/// Names that begin so are b800's own: the library, locks and temporary files. Programs cannot reach them.
const PRIVATE_PREFIX: &str = ".b800-";
const LOCK_FILE: &str = ".b800-lock";

#[derive(Default)]
pub struct Folder {
    root: PathBuf,
    locks: Locks,
    changes: ChangeDetector,
    attributes: Attributes,
    last_commit: LastCommit,
    /// Whether not even the files of killed writes are removed.
    pub is_read_only: bool,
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
        // A batch job's user may give a whole host path into the library.
        let is_host_path =
            location.anywhere && location.parts.first().is_some_and(|top| Path::new(top).has_root());
        let mut path = self.root.clone();
        for part in &location.parts {
            if is_private(part) && !is_host_path {
                return Err(io::Error::new(ErrorKind::PermissionDenied, "that name is b800's own"));
            }
            path.push(part);
            if !location.anywhere && path.is_symlink() {
                self.target_of(&path)?;
            }
        }
        Ok(path)
    }

    fn target_of(&self, link: &Path) -> io::Result<PathBuf> {
        let is_public = |inside: &Path| !inside.iter().any(|name| is_private(&name.to_string_lossy()));
        let is_on_drive = |real: &PathBuf| real.strip_prefix(&self.root).is_ok_and(is_public);
        link.canonicalize().ok().filter(is_on_drive).ok_or_else(outside_drive)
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

fn is_private(name: &str) -> bool {
    let start = name.as_bytes().get(..PRIVATE_PREFIX.len());
    // Windows also knows such a name by its short form.
    let is_short_form = || name.to_ascii_uppercase().starts_with("B800-") && name.contains('~');
    start.is_some_and(|start| start.eq_ignore_ascii_case(PRIVATE_PREFIX.as_bytes()))
        || (cfg!(windows) && is_short_form())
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

/// Removes a folder that is empty, or holds only files that b800 has left behind.
fn remove_folder(path: &Path) -> io::Result<()> {
    if fs::remove_dir(path).is_ok() {
        return Ok(());
    }
    remove_abandoned(path);
    if fs::read_dir(path)?.all(|entry| entry.is_ok_and(|entry| entry.file_name() == LOCK_FILE)) {
        fs::remove_file(path.join(LOCK_FILE)).ok();
    }
    fs::remove_dir(path)
}

fn nanoseconds(time: io::Result<SystemTime>) -> u64 {
    time.ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).map_or(0, |span| span.as_nanos() as u64)
}

/// The time on the clock of [`Version::changed`].
pub fn version_clock() -> u64 {
    nanoseconds(Ok(SystemTime::now()))
}

/// A program can set a file's modification time, but not the time of its last change.
#[cfg(unix)]
fn version_of(_: &Path, metadata: &Metadata) -> Version {
    use std::os::unix::fs::MetadataExt;
    let changed =
        (metadata.ctime() as u64).wrapping_mul(1_000_000_000).wrapping_add(metadata.ctime_nsec() as u64);
    Version { changed, file_id: metadata.ino(), size: metadata.len() }
}

#[cfg(not(unix))]
fn version_of(path: &Path, metadata: &Metadata) -> Version {
    let real = path.canonicalize().unwrap_or_else(|_| path.into());
    let file_id = crate::checksum::checksum(real.as_os_str().as_encoded_bytes()).into();
    Version { changed: nanoseconds(metadata.modified()), file_id, size: metadata.len() }
}

pub fn folder_id(path: &Path) -> Option<FolderId> {
    let metadata = path.metadata().ok()?;
    let inode = if cfg!(unix) { version_of(path, &metadata).file_id } else { 0 };
    Some(FolderId { created: nanoseconds(metadata.created()), inode })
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
            if is_private(&name) {
                if !self.is_read_only {
                    remove_if_abandoned(&entry);
                }
                continue;
            }
            let is_broken_link =
                entry.file_type()?.is_symlink() && !matches!(self.kind(&folder.child(&name)), Ok(Some(_)));
            if !is_broken_link && !is_reserved(&folder.child(&name)) {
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

    fn write_if_new(&mut self, file: &Location, bytes: &[u8], details: Details) -> io::Result<bool> {
        let path = self.path(file)?;
        let is_new =
            self.changes.change(&[&path], || replace::create(&path, bytes, host_time(details.stamp)))?;
        if is_new && self.attributes.details(&path)?.attributes != details.attributes {
            self.attributes.set(&path, details.attributes)?;
        }
        if !is_new {
            self.changes.forget(path.parent().unwrap_or(&path));
        }
        Ok(is_new)
    }

    fn is_link(&mut self, location: &Location) -> bool {
        self.path(location).is_ok_and(|path| path.is_symlink())
    }

    fn version(&mut self, file: &Location) -> io::Result<Option<Version>> {
        let path = self.path(file)?;
        match path.metadata() {
            Ok(metadata) => Ok(metadata.is_file().then(|| version_of(&path, &metadata))),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
            Err(error) => Err(error),
        }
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
