//! Tells, without listing a folder, whether somebody else may have changed it.
//!
//! A folder's time of change says so, but the host's clock moves in steps: a change in the same step as the
//! one before leaves no trace, nor does a write inside a file. So a folder is also listed now and then, the
//! more seldom the larger it is, which keeps the work linear.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

/// Longer than one step of the clock that dates files.
const CLOCK_STEP: Duration = Duration::from_millis(20);
/// While its time proves nothing, a folder of up to this many names is listed at every look.
const FEW_NAMES: usize = 16;
const TRUSTED_FOR: Duration = Duration::from_secs(1);
const TRUSTED_FOR_EACH_NAME: Duration = Duration::from_micros(100);

struct Watch {
    generation: u64,
    since: Instant,
    changed: Option<SystemTime>,
    /// Whether `changed` was so recent that another change could have the same time.
    is_unsure: bool,
    names: usize,
    looks: usize,
}

impl Watch {
    fn holds(&self, changed: Option<SystemTime>) -> bool {
        let has_earned_a_listing = self.is_unsure && self.looks + FEW_NAMES >= self.names;
        let is_old = self.since.elapsed() > TRUSTED_FOR + TRUSTED_FOR_EACH_NAME * self.names as u32;
        self.changed == changed && !has_earned_a_listing && !is_old
    }
}

#[derive(Default)]
pub struct Watches {
    folders: BTreeMap<PathBuf, Watch>,
    last_edition: u64,
}

fn time_of_change(folder: &Path) -> Option<SystemTime> {
    folder.metadata().and_then(|metadata| metadata.modified()).ok()
}

impl Watches {
    pub fn generation(&mut self, folder: PathBuf) -> u64 {
        let changed = time_of_change(&folder);
        if let Some(watch) = self.folders.get_mut(&folder).filter(|watch| watch.holds(changed)) {
            watch.looks += 1;
            return watch.generation;
        }
        self.last_edition += 1;
        let age = changed.and_then(|changed| changed.elapsed().ok());
        let is_unsure = age.is_none_or(|age| age < CLOCK_STEP);
        let (generation, since) = (self.last_edition, Instant::now());
        self.folders.insert(folder, Watch { generation, since, changed, is_unsure, names: 0, looks: 0 });
        generation
    }

    pub fn note_listing(&mut self, folder: &Path, names: usize) {
        if let Some(watch) = self.folders.get_mut(folder) {
            watch.names = names;
        }
    }

    /// Gives the folder a new edition, whatever its time says.
    pub fn forget(&mut self, folder: &Path) {
        self.folders.remove(folder);
    }

    /// Makes a change of our own to the names `paths`, which does not count as somebody else's.
    pub fn change<T>(&mut self, paths: &[&Path], act: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        let is_current = |folder: &&Path| {
            self.folders.get(*folder).is_some_and(|watch| watch.changed == time_of_change(folder))
        };
        let current: Vec<&Path> = paths.iter().filter_map(|path| path.parent()).filter(is_current).collect();
        let done = act()?;
        for folder in current {
            if let Some(watch) = self.folders.get_mut(folder) {
                watch.changed = time_of_change(folder);
                watch.is_unsure = true;
            }
        }
        Ok(done)
    }
}
