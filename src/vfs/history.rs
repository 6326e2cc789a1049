//! Which paths of a drive a run has changed since each of its checkpoints.
//!
//! Rewinding restores only those, and so leaves alone what other processes have written.

use std::collections::BTreeMap;

/// Beyond this many paths, everything counts as changed.
const MAX_PATHS: usize = 65_536;

#[derive(Default)]
pub struct ChangeHistory {
    /// The number of the latest checkpoint.
    pub checkpoint: u64,
    /// The checkpoint after which each path last changed. A folder stands for all that is in it.
    changed_after: BTreeMap<Vec<String>, u64>,
}

impl ChangeHistory {
    pub fn note(&mut self, parts: &[String]) {
        if let Some(checkpoint) = self.changed_after.get_mut(parts) {
            *checkpoint = self.checkpoint;
        } else if self.changed_after.len() < MAX_PATHS {
            self.changed_after.insert(parts.to_vec(), self.checkpoint);
        } else {
            self.changed_after.clear();
            self.note(&[]);
        }
    }

    /// Whether the path, a folder that holds it, or something in it has changed.
    pub fn has_changed(&self, parts: &[String], since: u64) -> bool {
        let mut above = (0..parts.len()).filter_map(|depth| self.changed_after.get(&parts[..depth]));
        let mut below =
            self.changed_after.range(parts.to_vec()..).take_while(|(path, _)| path.starts_with(parts));
        above.any(|&after| after >= since) || below.any(|(_, &after)| after >= since)
    }
}
