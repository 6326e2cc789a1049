//! Unix has no sharing modes, and its locks are advisory.
//!
//! Each of the fifteen modes is assigned a byte far beyond the end of any DOS file. Opening a file takes a
//! shared lock on the byte of its mode, and then checks for locks on the bytes of conflicting modes.

use super::open_regular;
use super::range_lock::{self, LockType};
use crate::vfs::OpenMode;
use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::Path;

const FIRST_MODE_BYTE: u64 = 1 << 40;

fn mode_bytes() -> impl Iterator<Item = (OpenMode, Range<u64>)> {
    OpenMode::all().zip(FIRST_MODE_BYTE..).map(|(mode, byte)| (mode, byte..byte + 1))
}

fn has_conflicting_open(file: &File, mode: OpenMode) -> bool {
    let all = FIRST_MODE_BYTE..FIRST_MODE_BYTE + OpenMode::all().count() as u64;
    range_lock::is_held_by_another(file, &all)
        && mode_bytes()
            .any(|(other, byte)| !other.agrees_with(mode) && range_lock::is_held_by_another(file, &byte))
}

/// A shared lock needs a file that is open for reading.
fn open_without_mode_lock(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    open_regular(path, options.read(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK | libc::O_NOCTTY))
}

pub fn open(path: &Path, mode: OpenMode, options: &mut OpenOptions) -> io::Result<File> {
    let file = open_without_mode_lock(path, options)?;
    let is_locked =
        mode_bytes().any(|(own, byte)| own == mode && range_lock::set(&file, &byte, LockType::Shared));
    if is_locked && !has_conflicting_open(&file, mode) {
        Ok(file)
    } else {
        Err(ErrorKind::ResourceBusy.into())
    }
}

pub fn is_shared(path: &Path) -> bool {
    open_without_mode_lock(path, &mut File::options())
        .is_ok_and(|file| has_conflicting_open(&file, OpenMode::TO_REMOVE))
}

pub fn check_not_locked(file: &File, range: &Range<u64>) -> io::Result<()> {
    if range_lock::is_held_by_another(file, range) { Err(ErrorKind::WouldBlock.into()) } else { Ok(()) }
}

/// DOS gives a reader an exclusive lock. The host gives it only a shared one, so other holders are checked for.
pub fn lock(file: &File, range: &Range<u64>, may_write: bool) -> io::Result<()> {
    let lock_type = if may_write { LockType::Exclusive } else { LockType::Shared };
    if range_lock::set(file, range, lock_type) && !range_lock::is_held_by_another(file, range) {
        return Ok(());
    }
    unlock(file, range);
    Err(ErrorKind::WouldBlock.into())
}

pub fn unlock(file: &File, range: &Range<u64>) {
    range_lock::set(file, range, LockType::Released);
}

pub fn read_at(file: &File, buffer: &mut [u8], position: u64) -> io::Result<usize> {
    file.read_at(buffer, position)
}

pub fn write_at(file: &File, bytes: &[u8], position: u64) -> io::Result<usize> {
    file.write_at(bytes, position)
}
