//! Windows enforces SHARE's modes and locks itself, except for compatibility mode.
#![expect(unsafe_code, reason = "the standard library locks only whole files")]

use super::open_regular;
use crate::vfs::{OpenMode, Sharing};
use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::os::windows::fs::{FileExt, OpenOptionsExt};
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use windows_sys::Win32::Foundation::{ERROR_LOCK_VIOLATION, ERROR_SHARING_VIOLATION};
use windows_sys::Win32::Storage::FileSystem::{
    DELETE, FILE_SHARE_DELETE, FILE_SHARE_READ, FILE_SHARE_WRITE, LockFile, UnlockFile,
};

fn map_sharing_error(error: io::Error) -> io::Error {
    match error.raw_os_error().map(|code| code as u32) {
        Some(ERROR_SHARING_VIOLATION) => ErrorKind::ResourceBusy.into(),
        Some(ERROR_LOCK_VIOLATION) => ErrorKind::WouldBlock.into(),
        _ => error,
    }
}

/// DOS allows deleting an open file only in compatibility mode.
pub fn open(path: &Path, mode: OpenMode, options: &mut OpenOptions) -> io::Result<File> {
    let share_mode = match mode.sharing {
        Sharing::Compatible => FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
        Sharing::DenyAll => 0,
        Sharing::DenyWrite => FILE_SHARE_READ,
        Sharing::DenyRead => FILE_SHARE_WRITE,
        Sharing::DenyNone => FILE_SHARE_READ | FILE_SHARE_WRITE,
    };
    open_regular(path, options.read(mode.reads()).share_mode(share_mode)).map_err(map_sharing_error)
}

pub fn is_shared(path: &Path) -> bool {
    let opened = open_regular(path, File::options().access_mode(DELETE)).map_err(map_sharing_error);
    opened.is_err_and(|error| error.kind() == ErrorKind::ResourceBusy)
}

/// Windows fails the read or write itself.
pub fn check_not_locked(_: &File, _: &Range<u64>) -> io::Result<()> {
    Ok(())
}

/// The start and the length, each with its low half first.
fn halves(range: &Range<u64>) -> [u32; 4] {
    let length = range.end - range.start;
    [range.start, range.start >> 32, length, length >> 32].map(|half| half as u32)
}

pub fn lock(file: &File, range: &Range<u64>, _may_write: bool) -> io::Result<()> {
    if range.is_empty() {
        return Ok(());
    }
    let [start, start_high, length, length_high] = halves(range);
    // SAFETY: the handle is open, and the rest are integers.
    let is_locked = unsafe { LockFile(file.as_raw_handle(), start, start_high, length, length_high) } != 0;
    if is_locked { Ok(()) } else { Err(map_sharing_error(io::Error::last_os_error())) }
}

pub fn unlock(file: &File, range: &Range<u64>) {
    let [start, start_high, length, length_high] = halves(range);
    // SAFETY: as in `lock`.
    unsafe { UnlockFile(file.as_raw_handle(), start, start_high, length, length_high) };
}

pub fn read_at(file: &File, buffer: &mut [u8], position: u64) -> io::Result<usize> {
    file.seek_read(buffer, position).map_err(map_sharing_error)
}

pub fn write_at(file: &File, bytes: &[u8], position: u64) -> io::Result<usize> {
    file.seek_write(bytes, position).map_err(map_sharing_error)
}
