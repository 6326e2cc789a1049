//! Finds the files that an entry writes during `--check`, which are the candidates for its `keep` setting.

use crate::checksum::checksum;
use crate::vfs::{Drives, Stamp, join, same_name, split, wildcard};
use std::collections::BTreeSet;

const MOST_NAMED: usize = 20;

/// The whole path, date and checksum of each file that has been written on some drives.
pub struct WrittenFiles(BTreeSet<(String, Stamp, u32)>);

impl WrittenFiles {
    pub fn of(drives: &mut Drives) -> Self {
        let mut files = BTreeSet::new();
        for (path, stamp) in drives.written() {
            if let Ok(bytes) = drives.read(&path) {
                files.insert((path.to_uppercase(), stamp, checksum(&bytes)));
            }
        }
        Self(files)
    }

    /// Lines about the files that have been written since `earlier`. They are named as `keep` would name them, which
    /// is from the program's `folder`.
    pub fn report_since(&self, earlier: &Self, folder: &str, keep: &[String]) -> Vec<String> {
        let folder = join(&folder.to_uppercase(), "");
        let (mut kept, mut discarded) = (Vec::new(), Vec::new());
        for (path, ..) in self.0.difference(&earlier.0) {
            match path.strip_prefix(&folder) {
                Some(name) if keep.iter().any(|pattern| matches(pattern, name)) => kept.push(name),
                name => discarded.push(name.unwrap_or(path)),
            }
        }
        let line = |(names, fate): (Vec<&str>, &str)| {
            let mut listed = names[..names.len().min(MOST_NAMED)].join(", ").replace('\\', "/");
            if names.len() > MOST_NAMED {
                listed += &format!(" and {} more", names.len() - MOST_NAMED);
            }
            (!names.is_empty()).then(|| format!("writes {listed} ({fate})"))
        };
        [(kept, "kept"), (discarded, "not kept")].into_iter().filter_map(line).collect()
    }
}

fn matches(pattern: &str, path: &str) -> bool {
    let ((wanted_folder, pattern), (folder, name)) = (split(pattern), split(path));
    same_name(wanted_folder, folder) && wildcard::matches_whole_name(pattern, name)
}
