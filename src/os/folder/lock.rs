//! The lock that keeps other running copies out of a folder.

use super::LOCK_FILE;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(60);
/// Tries that lie further apart than this belong to different waits.
const LONGEST_GAP: Duration = Duration::from_secs(5);

thread_local! {
    static MAY_WAIT: Cell<bool> = const { Cell::new(true) };
}

/// For a thread that runs a machine in real time. A lock that is taken then gives `WouldBlock`, and the
/// program waits on the machine's clock. Elsewhere the wait takes no emulated time, so runs stay repeatable.
pub fn never_wait_for_locks() {
    MAY_WAIT.set(false);
}

#[derive(Default)]
pub struct Locks {
    /// So that a drive never waits for itself.
    held: BTreeMap<PathBuf, Weak<File>>,
    /// The first and the latest try of the present wait.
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
                Err(TryLockError::WouldBlock) => self.wait_a_little()?,
            }
        }
        let lock = Arc::new(file);
        self.wait = None;
        self.held.insert(folder.into(), Arc::downgrade(&lock));
        Ok(lock)
    }

    fn wait_a_little(&mut self) -> io::Result<()> {
        let now = Instant::now();
        let going_on = self.wait.take().filter(|&(_, latest)| now - latest < LONGEST_GAP);
        let first = going_on.map_or(now, |(first, _)| first);
        if now - first > PATIENCE {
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
