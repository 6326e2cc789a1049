//! SHARE's modes and record locks between processes, as locks of the host. None of these calls waits for a holder.

#[cfg(unix)]
mod range_lock;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub use system::{check_not_locked, is_shared, lock, open, read_at, unlock, write_at};

use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;

/// Opens a regular file. `path` must contain no link. The type is checked again in case the file was swapped.
fn open_regular(path: &Path, options: &OpenOptions) -> io::Result<File> {
    let not_regular = || io::Error::other("not an ordinary file");
    if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(not_regular());
    }
    let file = options.open(path)?;
    if file.metadata()?.is_file() { Ok(file) } else { Err(not_regular()) }
}
