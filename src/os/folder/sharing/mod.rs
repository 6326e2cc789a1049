//! SHARE's modes and record locks between processes, as locks of the host. None of these calls waits.

#[cfg(unix)]
mod range_lock;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub use system::{check_not_locked, is_shared, lock, open, read_at, unlock, write_at};

use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;

/// `path` has no link in it. The checks hold even if something else takes the file's place meanwhile.
fn open_ordinary(path: &Path, options: &OpenOptions) -> io::Result<File> {
    let not_ordinary = || io::Error::other("not an ordinary file");
    if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(not_ordinary());
    }
    let file = options.open(path)?;
    if file.metadata()?.is_file() { Ok(file) } else { Err(not_ordinary()) }
}
