//! Saved states on the host: their files, and the drives that they were saved with.

use super::folder::replace;
use super::paths::states_folder;
use crate::Error;
use crate::checksum::checksum;
use crate::machine::state::{LARGEST_STATE, STATE, Sources};
use crate::vfs::DRIVE_C;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

pub const EXTENSION: &str = "state";

pub fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(LARGEST_STATE).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Writes atomically, and refuses to overwrite a file that is not a state.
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

/// The quick-save slots: a folder for each drive C:, with a file for each binary.
pub struct Slots(PathBuf);

impl Slots {
    pub fn of(sources: &Sources) -> Result<Self, Error> {
        let folder =
            states_folder().ok_or_else(|| Error::new("there is no home folder to keep states in"))?;
        let source = sources.get(&DRIVE_C).map_or("", String::as_str);
        let stem = Path::new(source).file_stem().unwrap_or_default().to_string_lossy();
        Ok(Self(folder.join(format!("{stem:.40}-{:08x}", checksum(source.as_bytes())))))
    }

    pub fn path(&self, binary: &str) -> PathBuf {
        let name = binary.replace(|glyph: char| !glyph.is_alphanumeric() && glyph != '.', "_");
        self.0.join(format!("{name}.{EXTENSION}"))
    }

    /// The binary's own state, or else the newest, since a game may run several binaries in turn.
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
