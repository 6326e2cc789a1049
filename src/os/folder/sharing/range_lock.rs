//! The host's locks on ranges of a file. None of these calls waits.
//!
//! On Linux and macOS a lock belongs to the open file. On other kinds of Unix it belongs to the process, so it
//! holds only against other processes.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::fd::AsRawFd;

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
use libc::{F_GETLK as GET, F_SETLK as SET};
#[cfg(any(target_os = "linux", target_os = "macos"))]
use libc::{F_OFD_GETLK as GET, F_OFD_SETLK as SET};

#[derive(Clone, Copy)]
pub enum LockType {
    /// Needs a file that is open for reading.
    Shared,
    /// Needs a file that is open for writing.
    Exclusive,
    Released,
}

/// Calls `fcntl`, and returns whether the resulting `flock` describes a lock.
#[allow(unsafe_code)]
fn control(file: &File, command: libc::c_int, range: &Range<u64>, lock_type: LockType) -> io::Result<bool> {
    // SAFETY: `flock` holds only integers, for which zeros are valid.
    let mut record: libc::flock = unsafe { std::mem::zeroed() };
    record.l_type = match lock_type {
        LockType::Shared => libc::F_RDLCK,
        LockType::Exclusive => libc::F_WRLCK,
        LockType::Released => libc::F_UNLCK,
    } as _;
    record.l_whence = libc::SEEK_SET as _;
    record.l_start = libc::off_t::try_from(range.start).map_err(io::Error::other)?;
    record.l_len = libc::off_t::try_from(range.end - range.start).map_err(io::Error::other)?;
    // SAFETY: the descriptor is open, and both commands take a pointer to one `flock`, which outlives the call.
    if unsafe { libc::fcntl(file.as_raw_fd(), command, &raw mut record) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(record.l_type != libc::F_UNLCK as libc::c_short)
}

/// Returns whether the lock was granted. An empty range is skipped, because to the host it means "to the end".
pub fn set(file: &File, range: &Range<u64>, lock_type: LockType) -> bool {
    let error_code = || control(file, SET, range, lock_type).err().and_then(|error| error.raw_os_error());
    range.is_empty() || !matches!(error_code(), Some(libc::EAGAIN | libc::EACCES))
}

pub fn is_held_by_another(file: &File, range: &Range<u64>) -> bool {
    !range.is_empty() && control(file, GET, range, LockType::Exclusive).unwrap_or(false)
}
