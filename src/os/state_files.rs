//! Saved states on the host: their files, and the drives that they were saved with.

use super::fixture::Fixture;
use super::folder::{Folder, replace};
use super::options::{Options, users_folder};
use super::zip_drive::{is_zip, open_zip};
use crate::Error;
use crate::checksum::checksum;
use crate::machine::state::{LARGEST_STATE, STATE, Sources, State};
use crate::vfs::{DRIVE_C, Location, Mounts, Storage, drive_letter};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

/// In the user's data folder, where the `.b800-` keeps it off drive C:.
const SLOTS: &str = ".b800-states";
pub const EXTENSION: &str = "state";

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(LARGEST_STATE).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn naming(path: &Path) -> impl Fn(Error) -> Error {
    move |error| Error::usage(format!("{}: {error}", path.display()))
}

pub fn read(path: &Path) -> Result<State<'static>, Error> {
    let bytes = read_bytes(path).map_err(|cause| Error::file(path.display(), &cause).into_usage())?;
    State::decode(&bytes).map_err(naming(path))
}

/// Replaces only a state, and that whole or not at all.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let failed = |cause| Error::file(path.display(), &cause);
    let path = &std::path::absolute(path).map_err(failed)?;
    if path.is_file() {
        let old = read_bytes(path).map_err(failed)?;
        if let Some(cause) = STATE.check_whole(&old).err().filter(|_| !old.is_empty()) {
            return Err(Error::new(format!("{}: {cause}; it is left as it is", path.display())));
        }
    }
    path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| replace(path, bytes)).map_err(failed)
}

pub fn sources(options: &Options) -> Sources {
    let c = options.drive.iter().map(|path| (DRIVE_C, path));
    let all = c.chain(options.mount.iter().map(|(drive, path)| (*drive, path)));
    all.filter_map(|(drive, path)| Some((drive, dunce::canonicalize(path).ok()?.to_str()?.into()))).collect()
}

/// Mounts the state's folders and zips where the user has named none, and returns what to say of that.
/// The state may be a stranger's, so such a folder is only read.
pub fn lend_drives(
    state: &State,
    options: &Options,
    mounts: &mut Mounts,
    sources: &mut Sources,
) -> Result<Vec<String>, Error> {
    let mut notices = Vec::new();
    for (&drive, source) in &state.sources {
        if sources.get(&drive) == Some(source) || is_named(drive, options, mounts) {
            continue;
        }
        let (path, letter, name) =
            (Path::new(source), drive_letter(drive), source.replace(char::is_control, "?"));
        let storage = if is_zip(path) && path.is_file() {
            open_zip(path, None)?
        } else if let Ok(folder) = Folder::open(path) {
            Fixture::under_memory(folder)
        } else {
            notices
                .push(format!("{letter}: was {name}, which is not here; name the program's folder or zip"));
            continue;
        };
        notices.push(format!("{letter}: is {name}; changes are kept only if you name it"));
        mounts.storages.insert(drive, Box::new(storage));
        sources.insert(drive, source.clone());
    }
    Ok(notices)
}

fn is_named(drive: u8, options: &Options, mounts: &mut Mounts) -> bool {
    let is_laid_out = |storage: &mut Box<dyn Storage>| {
        storage.names(&Location::default()).is_ok_and(|names| !names.is_empty())
    };
    match &options.drive {
        _ if drive != DRIVE_C => mounts.storages.contains_key(&drive),
        Some(path) => Some(path) != users_folder().as_ref(),
        None => mounts.storages.get_mut(&drive).is_some_and(is_laid_out),
    }
}

/// The states of the hotkeys: a folder for each drive C:, with a file for each binary.
pub struct Slots(PathBuf);

impl Slots {
    pub fn of(sources: &Sources) -> Result<Self, Error> {
        let home = users_folder().ok_or_else(|| Error::new("there is no home folder to keep states in"))?;
        let source = sources.get(&DRIVE_C).map_or("", String::as_str);
        let stem = Path::new(source).file_stem().unwrap_or_default().to_string_lossy();
        Ok(Self(home.join(SLOTS).join(format!("{stem:.40}-{:08x}", checksum(source.as_bytes())))))
    }

    pub fn path(&self, binary: &str) -> PathBuf {
        let name = binary.replace(|glyph: char| !glyph.is_alphanumeric() && glyph != '.', "_");
        self.0.join(format!("{name}.{EXTENSION}"))
    }

    /// The binary's own, or else the newest, since a game may be several binaries in a row.
    pub fn to_load(&self, binary: Option<&str>) -> io::Result<PathBuf> {
        if let Some(own) = binary.map(|binary| self.path(binary)).filter(|own| own.is_file()) {
            return Ok(own);
        }
        let paths = fs::read_dir(&self.0)?.flatten().map(|entry| entry.path());
        let states = paths.filter(|path| path.extension().is_some_and(|ending| ending == EXTENSION));
        let newest = states.max_by_key(|path| path.metadata().and_then(|file| file.modified()).ok());
        newest.ok_or_else(|| ErrorKind::NotFound.into())
    }
}
