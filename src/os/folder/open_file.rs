//! A host file that a binary has open.

use super::details::host_time;
use super::sharing;
use crate::vfs::{Disposition, OpenFile, OpenMode, Stamp};
use std::cell::Cell;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

/// A program that commits in a loop must not keep the machine waiting for the disk.
const MIN_COMMIT_INTERVAL: Duration = Duration::from_secs(1);

/// When any file of the drive was last synced to disk.
pub type LastCommit = Rc<Cell<Option<Instant>>>;

pub struct HostFile {
    file: File,
    may_write: bool,
    last_commit: LastCommit,
}

impl HostFile {
    pub fn open(path: &Path, mode: OpenMode, how: Disposition, last_commit: LastCommit) -> io::Result<Self> {
        let may_write = mode.writes() || how != Disposition::Existing;
        let file =
            sharing::open(path, mode, File::options().write(may_write).create_new(how == Disposition::New))?;
        if how == Disposition::Truncate {
            file.set_len(0)?;
        }
        Ok(Self { file, may_write, last_commit })
    }

    /// Calls `step` with the count so far until `length` bytes are transferred or it makes no progress.
    fn transfer(
        &self,
        position: u64,
        length: usize,
        mut step: impl FnMut(usize) -> io::Result<usize>,
    ) -> io::Result<usize> {
        sharing::check_not_locked(&self.file, &(position..position + length as u64))?;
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

impl OpenFile for HostFile {
    fn read_at(&mut self, position: u64, buffer: &mut [u8]) -> io::Result<usize> {
        self.transfer(position, buffer.len(), |done| {
            sharing::read_at(&self.file, &mut buffer[done..], position + done as u64)
        })
    }

    fn write_at(&mut self, position: u64, bytes: &[u8]) -> io::Result<usize> {
        self.transfer(position, bytes.len(), |done| {
            sharing::write_at(&self.file, &bytes[done..], position + done as u64)
        })
    }

    fn size(&mut self) -> io::Result<u64> {
        Ok(self.file.metadata()?.len())
    }

    fn set_size(&mut self, size: u64) -> io::Result<()> {
        let old = self.size()?;
        sharing::check_not_locked(&self.file, &(old.min(size)..old.max(size)))?;
        self.file.set_len(size)
    }

    fn set_stamp(&mut self, stamp: Stamp) -> io::Result<()> {
        self.file.set_modified(host_time(stamp).ok_or(ErrorKind::InvalidInput)?)
    }

    fn lock(&mut self, range: Range<u64>) -> io::Result<()> {
        sharing::lock(&self.file, &range, self.may_write)
    }

    fn unlock(&mut self, range: Range<u64>) -> io::Result<()> {
        sharing::unlock(&self.file, &range);
        Ok(())
    }

    fn commit(&mut self) -> io::Result<()> {
        if self.may_write && self.last_commit.get().is_none_or(|last| last.elapsed() > MIN_COMMIT_INTERVAL) {
            self.file.sync_data()?;
            self.last_commit.set(Some(Instant::now()));
        }
        Ok(())
    }
}
