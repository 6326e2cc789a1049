//! State files that the user names.

use super::folder::replace;
use crate::Error;
use crate::machine::state::{LARGEST_STATE, STATE};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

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
