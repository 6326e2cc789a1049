//! Detects, without listing a folder, whether another process may have changed it.
//!
//! The folder's modification time shows most changes. It misses a write inside a file, and a second change
//! within one tick of the host's clock. So folders are also listed periodically, large ones less often, which
//! keeps the total work linear.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

/// Longer than one tick of the clock that timestamps files.
const CLOCK_STEP: Duration = Duration::from_millis(20);
/// While its modification time is unreliable, a folder with up to this many names is listed on every lookup.
const FEW_NAMES: usize = 16;
const TRUSTED_FOR: Duration = Duration::from_secs(1);
const TRUSTED_FOR_EACH_NAME: Duration = Duration::from_micros(100);

struct FolderRecord {
    generation: u64,
    since: Instant,
    changed: Option<SystemTime>,
    /// Whether `changed` was so recent that another change could have the same time.
    is_racy: bool,
    names: usize,
    lookups: usize,
}

impl FolderRecord {
    fn is_current(&self, changed: Option<SystemTime>) -> bool {
        let is_listing_due = self.is_racy && self.lookups + FEW_NAMES >= self.names;
        let is_old = self.since.elapsed() > TRUSTED_FOR + TRUSTED_FOR_EACH_NAME * self.names as u32;
        self.changed == changed && !is_listing_due && !is_old
    }
}

#[derive(Default)]
pub struct ChangeDetector {
    folders: BTreeMap<PathBuf, FolderRecord>,
    last_generation: u64,
}

fn modified_time(folder: &Path) -> Option<SystemTime> {
    folder.metadata().and_then(|metadata| metadata.modified()).ok()
}

impl ChangeDetector {
    pub fn generation(&mut self, folder: PathBuf) -> u64 {
        let changed = modified_time(&folder);
        if let Some(record) = self.folders.get_mut(&folder).filter(|record| record.is_current(changed)) {
            record.lookups += 1;
            return record.generation;
        }
        self.last_generation += 1;
        let age = changed.and_then(|changed| changed.elapsed().ok());
        let is_racy = age.is_none_or(|age| age < CLOCK_STEP);
        let (generation, since) = (self.last_generation, Instant::now());
        self.folders
            .insert(folder, FolderRecord { generation, since, changed, is_racy, names: 0, lookups: 0 });
        generation
    }

    pub fn set_name_count(&mut self, folder: &Path, names: usize) {
        if let Some(record) = self.folders.get_mut(folder) {
            record.names = names;
        }
    }

    /// Forces a new generation, whatever the folder's modification time is.
    pub fn forget(&mut self, folder: &Path) {
        self.folders.remove(folder);
    }

    /// Runs `act`, which changes `paths`, without counting that as an external change.
    pub fn change<T>(&mut self, paths: &[&Path], act: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        let is_current = |folder: &&Path| {
            self.folders.get(*folder).is_some_and(|record| record.changed == modified_time(folder))
        };
        let current: Vec<&Path> = paths.iter().filter_map(|path| path.parent()).filter(is_current).collect();
        let done = act()?;
        for folder in current {
            if let Some(record) = self.folders.get_mut(folder) {
                record.changed = modified_time(folder);
                record.is_racy = true;
            }
        }
        Ok(done)
    }
}
