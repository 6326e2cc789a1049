//! The operating system as a session's host.

use super::capture::{CaptureFiles, save};
use super::folder::{Folder, folder_id, local_time, read_file};
use super::library::{
    is_archive, open_archive_as, open_images, origin_of, package_of, read_archive, user_library,
};
use super::paths::data_folder;
use super::read_only_folder::ReadOnlyFolder;
use super::streams::notify;
use super::{shutdown, state_files};
use crate::Error;
use crate::bios::DateTime;
use crate::pc::Catalog;
use crate::programs::launch::find_file;
use crate::session::library::{FolderId, Library, Package};
use crate::session::{Capture, Files, Host, Launch, Options, Persistence, Session};
use crate::vfs::{DRIVE_C, Drives, Memory, Storage};
use std::hash::BuildHasher;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime};

pub struct Native;

/// Starts a session, with the capture files that its options name.
pub fn start(launch: &Launch, catalog: &Catalog) -> Result<Session, Error> {
    let has_captures = !launch.options.captures().is_empty();
    let capture = has_captures.then(|| Box::new(CaptureFiles::default()) as Box<dyn Capture>);
    Session::start(Rc::new(Native), launch, catalog, capture)
}

/// Finishes a session whose run ended with `status`. An error of the run takes priority over one of a capture.
pub fn finish(session: Session, status: Result<u8, Error>) -> Result<u8, Error> {
    let finished = session.finish();
    shutdown::final_status(status).and_then(|status| finished.map(|()| status))
}

pub fn local_now() -> DateTime {
    local_time(SystemTime::now())
}

impl Options {
    /// Fills in a random seed and the host's time.
    pub fn live(self) -> Self {
        let seed = std::hash::RandomState::new().hash_one(0) >> 32;
        Self { seed: self.seed.or(Some(seed)), date: self.date.or_else(|| Some(local_now())), ..self }
    }

    /// Makes the user's data folder drive C:, unless one is named.
    pub fn default_to_data_folder(&mut self) -> Result<(), Error> {
        let no_home = || Error::usage("there is no home folder to keep drive C: in; name one with --drive");
        self.drive = Some(self.drive.take().or_else(data_folder).ok_or_else(no_home)?);
        Ok(())
    }
}

impl Files for Native {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        read_file(path)
    }

    fn open_folder(&self, path: &Path) -> io::Result<Box<dyn Storage>> {
        if is_archive(path) {
            return Ok(Box::new(read_archive(path)?));
        }
        Ok(Box::new(ReadOnlyFolder::undated(Folder::open(path)?)))
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        save(path, bytes)
    }

    fn read_state_file(&self, path: &Path) -> io::Result<Vec<u8>> {
        state_files::read_bytes(path)
    }

    fn write_state(&self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        state_files::write(path, bytes)
    }

    fn discard(&self, path: &Path) {
        std::fs::remove_file(path).ok();
    }
}

impl Host for Native {
    fn clock(&self) -> Duration {
        static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
        ORIGIN.elapsed()
    }

    fn check_interrupt(&self) -> Result<(), Error> {
        shutdown::check()
    }

    fn notify(&self, notice: &str) {
        notify(notice);
    }

    /// The current folder is tried first.
    fn locate(&self, folder: &Path, path: &Path) -> PathBuf {
        let beside_script = folder.join(path);
        if !path.exists() && beside_script.exists() { beside_script } else { path.into() }
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn is_package(&self, path: &Path) -> bool {
        path.is_dir() || is_archive(path)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        dunce::canonicalize(path).ok()
    }

    fn folder_id(&self, path: &Path) -> Option<FolderId> {
        folder_id(path)
    }

    fn list_folder(&self, folder: &Path) -> io::Result<Vec<(PathBuf, bool)>> {
        let paths = std::fs::read_dir(folder)?.flatten().map(|entry| entry.path());
        Ok(paths.map(|path| (path.clone(), path.is_dir())).collect())
    }

    fn places(&self) -> Vec<PathBuf> {
        let home = etcetera::home_dir().ok();
        let downloads = home.as_ref().map(|home| home.join("Downloads"));
        let drives = ('C'..='Z').filter(|_| cfg!(windows)).map(|letter| format!("{letter}:\\").into());
        let all = [downloads, home, std::env::current_dir().ok()].into_iter().flatten().chain(drives);
        let mut places = Vec::from_iter(all.filter(|place| place.is_dir()));
        places.dedup();
        places
    }

    /// In the current folder.
    fn unused_stem(&self, extensions: &[&str]) -> PathBuf {
        let is_unused = |stem: &PathBuf| {
            extensions.iter().all(|ending| stem.with_extension(ending).symlink_metadata().is_err())
        };
        (1..).map(|number| PathBuf::from(format!("b800-{number:04}"))).find(is_unused).unwrap_or_default()
    }

    fn new_capture(&self) -> Result<Box<dyn Capture>, Error> {
        Ok(Box::new(CaptureFiles::default()))
    }

    fn library(&self) -> Result<Library, Error> {
        user_library()
    }

    fn package(&self, path: &Path) -> Result<Package, Error> {
        package_of(&user_library()?, path, &origin_of(path))
    }

    fn find_program(&self, folder: &Path, name: &str) -> Option<(PathBuf, String)> {
        find_program_file(name.as_ref()).or_else(|| find_program_file(&folder.join(name)))
    }

    fn open_diskettes(&self, paths: &[PathBuf], writes: Persistence) -> Result<Box<dyn Storage>, Error> {
        let library = (writes == Persistence::FoldersAndZips).then(user_library).transpose()?;
        Ok(Box::new(open_images(paths, library.as_ref()).map_err(Error::into_usage)?))
    }

    /// A missing folder for C: is created.
    fn open_drive(
        &self,
        drive: u8,
        path: Option<&Path>,
        writes: Persistence,
    ) -> Result<Box<dyn Storage>, Error> {
        let Some(path) = path else { return Ok(Box::new(Memory::default())) };
        if is_archive(path) {
            let library = (writes == Persistence::FoldersAndZips).then(user_library).transpose()?;
            return Ok(Box::new(open_archive_as(drive, path, library.as_ref()).map_err(Error::into_usage)?));
        }
        let unusable = |cause| Error::file(format!("drive {}", path.display()), &cause).into_usage();
        if writes == Persistence::Nothing {
            return Ok(Box::new(ReadOnlyFolder::with_memory_overlay(Folder::open(path).map_err(unusable)?)));
        }
        if drive == DRIVE_C && !path.exists() {
            std::fs::create_dir_all(path).map_err(unusable)?;
        }
        Ok(Box::new(Folder::open(path).map_err(unusable)?))
    }
}

/// The real folder and the name of a program file, whose letter case and extension need not be given.
fn find_program_file(path: &Path) -> Option<(PathBuf, String)> {
    if path.to_str()?.ends_with(std::path::is_separator) {
        return None;
    }
    let target = Native.real_path(path).filter(|target| path.is_symlink() && target.is_file());
    let path = target.as_deref().unwrap_or(path);
    let name = path.file_name()?.to_str().filter(|name| !name.contains(['\\', ':']))?;
    let folder = Native.real_path(&Path::new(".").join(path.parent()?))?;
    let file = find_file(&mut Drives::new(Box::new(Folder::open(&folder).ok()?)), name)?;
    Some((folder, file))
}
