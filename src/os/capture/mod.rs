//! Files made from a run: pictures, sound, the serial line and the recording.

mod gif;
mod recorder;
mod set;
mod streams;

pub use set::CaptureFiles;

use crate::Error;
use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

fn create(path: &Path) -> Result<BufWriter<File>, Error> {
    File::create(path).map(BufWriter::new).map_err(|cause| Error::file(path.display(), &cause))
}

/// Writes an output file, and any folders that lead to it.
pub fn save(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    made.and_then(|()| std::fs::write(path, bytes)).map_err(|cause| Error::file(path.display(), &cause))
}
