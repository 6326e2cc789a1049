//! A host file that a binary has open, with SHARE's modes and record locks as locks of the host.
//!
//! Each of the fifteen modes has a byte far beyond the end of any DOS file. Whoever opens a file takes a
//! shared lock on the byte of their mode, and then looks whether anybody holds that of one which disagrees.

use super::details::host_time;
use super::range_lock::{self, Hold};
use crate::dos::drive::{OpenFile, OpenMode, Opening, Stamp};
use std::cell::Cell;
use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

const FIRST_MODE_BYTE: u64 = 1 << 40;
/// A program that commits in a loop must not keep the machine waiting for the disk.
const PAUSE_BETWEEN_COMMITS: Duration = Duration::from_secs(1);

/// When any file of a drive last went to the disk.
pub type LastCommit = Rc<Cell<Option<Instant>>>;

pub struct HostFile {
    file: File,
    may_write: bool,
    last_commit: LastCommit,
}

fn mode_bytes() -> impl Iterator<Item = (OpenMode, Range<u64>)> {
    OpenMode::all().zip(FIRST_MODE_BYTE..).map(|(mode, byte)| (mode, byte..byte + 1))
}

fn somebody_objects(file: &File, mode: OpenMode) -> bool {
    let all = FIRST_MODE_BYTE..FIRST_MODE_BYTE + OpenMode::all().count() as u64;
    range_lock::is_held_by_another(file, &all)
        && mode_bytes()
            .any(|(other, byte)| !other.agrees_with(mode) && range_lock::is_held_by_another(file, &byte))
}

/// `path` has no link in it. The checks hold even if something else takes the file's place meanwhile.
fn open_ordinary(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    let not_ordinary = || io::Error::other("not an ordinary file");
    if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(not_ordinary());
    }
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        options,
        libc::O_NOFOLLOW | libc::O_NONBLOCK | libc::O_NOCTTY,
    );
    let file = options.read(true).open(path)?;
    if file.metadata()?.is_file() { Ok(file) } else { Err(not_ordinary()) }
}

pub fn is_shared(path: &Path) -> bool {
    open_ordinary(path, &mut File::options()).is_ok_and(|file| somebody_objects(&file, OpenMode::TO_REMOVE))
}

impl HostFile {
    pub fn open(path: &Path, mode: OpenMode, opening: Opening, last_commit: LastCommit) -> io::Result<Self> {
        let may_write = mode.writes() || opening != Opening::Existing;
        let file = open_ordinary(path, File::options().write(may_write).create_new(opening == Opening::New))?;
        let is_marked =
            mode_bytes().any(|(own, byte)| own == mode && range_lock::set(&file, &byte, Hold::Shared));
        if !is_marked || somebody_objects(&file, mode) {
            return Err(ErrorKind::ResourceBusy.into());
        }
        if opening == Opening::Emptied {
            file.set_len(0)?;
        }
        Ok(Self { file, may_write, last_commit })
    }

    fn check_not_locked(&self, range: Range<u64>) -> io::Result<()> {
        if range_lock::is_held_by_another(&self.file, &range) {
            Err(ErrorKind::WouldBlock.into())
        } else {
            Ok(())
        }
    }

    /// Repeats `step`, which is given the count so far, until `length` bytes have moved or no more will.
    fn transfer(
        &self,
        position: u64,
        length: usize,
        mut step: impl FnMut(usize) -> io::Result<usize>,
    ) -> io::Result<usize> {
        self.check_not_locked(position..position + length as u64)?;
        let mut done = 0;
        while done < length {
            match step(done) {
                Ok(0) => break,
                Ok(count) => done += count,
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                Err(_) if done > 0 => break,
                Err(cause) => return Err(cause),
            }
        }
        Ok(done)
    }
}

#[cfg(unix)]
use std::os::unix::fs::FileExt;
#[cfg(unix)]
const READ_AT: fn(&File, &mut [u8], u64) -> io::Result<usize> = FileExt::read_at;
#[cfg(unix)]
const WRITE_AT: fn(&File, &[u8], u64) -> io::Result<usize> = FileExt::write_at;

#[cfg(windows)]
use std::os::windows::fs::FileExt;
#[cfg(windows)]
const READ_AT: fn(&File, &mut [u8], u64) -> io::Result<usize> = FileExt::seek_read;
#[cfg(windows)]
const WRITE_AT: fn(&File, &[u8], u64) -> io::Result<usize> = FileExt::seek_write;

impl OpenFile for HostFile {
    fn read_at(&mut self, position: u64, buffer: &mut [u8]) -> io::Result<usize> {
        self.transfer(position, buffer.len(), |done| {
            READ_AT(&self.file, &mut buffer[done..], position + done as u64)
        })
    }

    fn write_at(&mut self, position: u64, bytes: &[u8]) -> io::Result<usize> {
        self.transfer(position, bytes.len(), |done| {
            WRITE_AT(&self.file, &bytes[done..], position + done as u64)
        })
    }

    fn size(&mut self) -> io::Result<u64> {
        Ok(self.file.metadata()?.len())
    }

    fn set_size(&mut self, size: u64) -> io::Result<()> {
        let old = self.size()?;
        self.check_not_locked(old.min(size)..old.max(size))?;
        self.file.set_len(size)
    }

    fn set_stamp(&mut self, stamp: Stamp) -> io::Result<()> {
        self.file.set_modified(host_time(stamp).ok_or(ErrorKind::InvalidInput)?)
    }

    fn lock(&mut self, range: Range<u64>) -> io::Result<()> {
        // DOS lets a reader lock others out. The host gives it only a shared lock, so it looks for other holders.
        let hold = if self.may_write { Hold::Exclusive } else { Hold::Shared };
        if range_lock::set(&self.file, &range, hold) && !range_lock::is_held_by_another(&self.file, &range) {
            return Ok(());
        }
        self.unlock(range)?;
        Err(ErrorKind::WouldBlock.into())
    }

    fn unlock(&mut self, range: Range<u64>) -> io::Result<()> {
        range_lock::set(&self.file, &range, Hold::Released);
        Ok(())
    }

    fn commit(&mut self) -> io::Result<()> {
        if self.may_write && self.last_commit.get().is_none_or(|last| last.elapsed() > PAUSE_BETWEEN_COMMITS)
        {
            self.file.sync_data()?;
            self.last_commit.set(Some(Instant::now()));
        }
        Ok(())
    }
}
