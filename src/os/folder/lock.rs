//! The lock that keeps other b800 processes out of a folder.

use super::LOCK_FILE;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

const LOCK_TIMEOUT: Duration = Duration::from_secs(60);
/// Attempts further apart than this count as separate waits.
const MAX_RETRY_GAP: Duration = Duration::from_secs(5);

thread_local! {
    static MAY_WAIT: Cell<bool> = const { Cell::new(true) };
}

/// Call this on a thread that runs a machine in real time. A busy lock then gives `WouldBlock`, and the
/// program waits in emulated time. Other threads block, which takes no emulated time and keeps runs
/// repeatable.
pub fn never_wait_for_locks() {
    MAY_WAIT.set(false);
}

#[derive(Default)]
pub struct Locks {
    /// The locks that this drive holds, so that it never waits for itself.
    held: BTreeMap<PathBuf, Weak<File>>,
    /// The times of the first and the latest attempt of the current wait.
    wait: Option<(Instant, Instant)>,
}

impl Locks {
    pub fn take(&mut self, folder: &Path) -> io::Result<Arc<File>> {
        self.held.retain(|_, lock| lock.strong_count() > 0);
        if let Some(lock) = self.held.get(folder).and_then(Weak::upgrade) {
            return Ok(lock);
        }
        // Unix locks the folder itself, which leaves nothing behind. Windows needs a file.
        let file = if cfg!(unix) { File::open(folder)? } else { File::create(folder.join(LOCK_FILE))? };
        loop {
            match file.try_lock() {
                Ok(()) => break,
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) => self.wait_before_retry()?,
            }
        }
        let lock = Arc::new(file);
        self.wait = None;
        self.held.insert(folder.into(), Arc::downgrade(&lock));
        Ok(lock)
    }

    fn wait_before_retry(&mut self) -> io::Result<()> {
        let now = Instant::now();
        let current = self.wait.take().filter(|&(_, latest)| now - latest < MAX_RETRY_GAP);
        let first = current.map_or(now, |(first, _)| first);
        if now - first > LOCK_TIMEOUT {
            return Err(io::Error::other("another running copy has kept it locked for a minute"));
        }
        self.wait = Some((first, now));
        if !MAY_WAIT.get() {
            return Err(io::Error::new(ErrorKind::WouldBlock, "another running copy has locked it"));
        }
        std::thread::sleep(Duration::from_millis(5));
        Ok(())
    }
}
