//! Unix has no sharing modes, and its locks are advisory.
//!
//! Each of the fifteen modes is assigned two bytes far beyond the end of any DOS file. An open file has a shared lock on
//! the first. The second is locked only while the opener checks for conflicting modes, so that of two who open at the
//! same moment, one can tell that the other has not succeeded yet, and tries again.

use super::open_regular;
use super::range_lock::{self, LockType};
use crate::vfs::OpenMode;
use std::fs::{File, OpenOptions};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

/// The first byte of the modes that are held, and of those that are being asked for.
const HELD: u64 = 1 << 40;
const WANTED: u64 = HELD + 0x100;
/// A process that is stopped in the middle of opening must not block the others for long.
const MAX_ATTEMPTS: usize = 200;
const LONGEST_BACKOFF_MICROS: u64 = 500;

fn mode_bytes(first: u64) -> impl Iterator<Item = (OpenMode, Range<u64>)> {
    OpenMode::all().zip(first..).map(|(mode, byte)| (mode, byte..byte + 1))
}

fn set_mode_lock(file: &File, first: u64, mode: OpenMode, lock_type: LockType) -> bool {
    mode_bytes(first).any(|(own, byte)| own == mode && range_lock::set(file, &byte, lock_type))
}

fn has_conflict(file: &File, first: u64, mode: OpenMode) -> bool {
    let all = first..first + OpenMode::all().count() as u64;
    range_lock::is_held_by_another(file, &all)
        && mode_bytes(first)
            .any(|(other, byte)| !other.agrees_with(mode) && range_lock::is_held_by_another(file, &byte))
}

/// Returns whether the mode was granted, or `None` if a conflicting one is being asked for at this moment.
fn try_to_hold(file: &File, mode: OpenMode) -> Option<bool> {
    if !set_mode_lock(file, WANTED, mode, LockType::Shared) {
        return Some(false);
    }
    // A rival holds its mode before it stops asking for it, so the checks must come in this order.
    let has_rival = has_conflict(file, WANTED, mode);
    let is_granted = if has_conflict(file, HELD, mode) {
        Some(false)
    } else {
        (!has_rival).then(|| set_mode_lock(file, HELD, mode, LockType::Shared))
    };
    set_mode_lock(file, WANTED, mode, LockType::Released);
    is_granted
}

/// A shared lock needs a file that is open for reading.
fn open_without_mode_lock(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    open_regular(path, options.read(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK | libc::O_NOCTTY))
}

pub fn open(path: &Path, mode: OpenMode, options: &mut OpenOptions) -> io::Result<File> {
    let file = open_without_mode_lock(path, options)?;
    for attempt in 0..MAX_ATTEMPTS {
        match try_to_hold(&file, mode) {
            Some(true) => return Ok(file),
            Some(false) => break,
            None => {
                sleep(Duration::from_micros(RandomState::new().hash_one(attempt) % LONGEST_BACKOFF_MICROS))
            }
        }
    }
    Err(ErrorKind::ResourceBusy.into())
}

pub fn is_shared(path: &Path) -> bool {
    open_without_mode_lock(path, &mut File::options())
        .is_ok_and(|file| has_conflict(&file, HELD, OpenMode::TO_REMOVE))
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vfs::{Access, Sharing};
    use std::sync::atomic::{AtomicUsize, Ordering};

    #[test]
    fn of_two_who_open_at_once_exactly_one_succeeds() {
        const ROUNDS: usize = 500;
        let file = tempfile::NamedTempFile::new().unwrap();
        let mode = OpenMode { access: Access::Read, sharing: Sharing::DenyAll };
        let arrivals = AtomicUsize::new(0);
        // A barrier that sleeps would let the threads go too far apart to collide.
        let meet = || {
            let both = (arrivals.fetch_add(1, Ordering::SeqCst) + 1).next_multiple_of(2);
            while arrivals.load(Ordering::SeqCst) < both {
                std::thread::yield_now();
            }
        };
        let compete = || {
            let round = |_| {
                meet();
                let opened = open(file.path(), mode, &mut File::options());
                meet();
                opened.is_ok()
            };
            Vec::from_iter((0..ROUNDS).map(round))
        };
        let results = std::thread::scope(|scope| {
            [scope.spawn(compete), scope.spawn(compete)].map(|one| one.join().unwrap())
        });
        assert_eq!(results[0].iter().zip(&results[1]).filter(|(one, other)| one == other).count(), 0);
    }
}
