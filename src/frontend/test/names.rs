//! Finds snapshots whose files would be one file on Windows or macOS, or could not be made there.

use super::result::TestResult;
use super::suite::canonical;
use crate::Error;
use crate::os::folder::is_reserved_on_windows;
use crate::script::snapshot::{ACTUAL, DIFF, PICTURE, TEXT};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Those file systems ignore letter case. The pictures of a mismatch of `a` are those of a snapshot `a.diff`.
fn file_key(name: &str) -> String {
    let picture = format!("{}{PICTURE}", name.to_uppercase().to_lowercase());
    [ACTUAL, DIFF, PICTURE].iter().find_map(|ending| picture.strip_suffix(ending)).unwrap_or_default().into()
}

fn stored_names(folder: &Path) -> Vec<String> {
    let files = std::fs::read_dir(folder).into_iter().flatten().flatten();
    files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(TEXT)?.into())).collect()
}

/// Fails the scripts that take such a snapshot, so that it is not stored.
pub fn fail_collisions(results: &mut [TestResult]) {
    let mut folders: BTreeMap<PathBuf, BTreeMap<String, BTreeSet<String>>> = BTreeMap::new();
    for shot in results.iter().flat_map(|result| &result.artifacts.shots) {
        let folder = canonical(&shot.request.folder);
        let stored = if folders.contains_key(&folder) { Vec::new() } else { stored_names(&folder) };
        let names = folders.entry(folder).or_default();
        for name in stored.into_iter().chain([shot.request.name.clone()]) {
            names.entry(file_key(&name)).or_default().insert(name);
        }
    }
    for result in results {
        for request in result.artifacts.shots.iter().map(|shot| &shot.request) {
            let name = &request.name;
            let other =
                folders[&canonical(&request.folder)][&file_key(name)].iter().find(|other| *other != name);
            let cause = match other {
                Some(other) => format!("shares a file with snapshot {other} on some systems"),
                None if is_reserved_on_windows(&request.file_name(TEXT)) => {
                    "names a device on Windows".into()
                }
                None => continue,
            };
            let error = Error::new(format!("{}: snapshot {name} {cause}; rename it", request.location));
            result.error.get_or_insert(error);
        }
    }
}
