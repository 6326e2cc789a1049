//! Finds snapshots that no script uses, and stale pictures of earlier failures.

use super::result::TestResult;
use super::suite::{Suite, canonical};
use crate::Error;
use crate::os::folder::read_file;
use crate::os::streams::print_line;
use crate::script::snapshot::{self, ACTUAL, DIFF, PICTURE, TEXT};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct UnusedFiles {
    pub unused: Vec<PathBuf>,
    stale: Vec<PathBuf>,
}

/// The snapshot names that the scripts of one folder use. They are in lower case, since some file systems ignore case.
#[derive(Default)]
struct SnapshotNames {
    used: BTreeSet<String>,
    /// The names that failed in this run, or belong to a script that was not run.
    may_differ: BTreeSet<String>,
    /// Whether a script could not be read, so that any snapshot may be in use.
    is_unknown: bool,
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// By each folder's real path.
fn names_by_folder(suite: &Suite, results: &[TestResult]) -> BTreeMap<PathBuf, SnapshotNames> {
    let mut folders: BTreeMap<PathBuf, SnapshotNames> = BTreeMap::new();
    for (script, references) in &suite.scripts {
        let names = folders.entry(canonical(folder_of(script))).or_default();
        names.is_unknown |= references.is_none();
        for name in references.iter().flat_map(|references| &references.snapshots) {
            names.used.insert(name.to_lowercase());
            if suite.tests.binary_search(script).is_err() {
                names.may_differ.insert(name.to_lowercase());
            }
        }
    }
    for shot in results.iter().flat_map(TestResult::changed_shots) {
        let names = folders.entry(canonical(&shot.request.folder)).or_default();
        names.may_differ.insert(shot.request.name.to_lowercase());
    }
    folders
}

impl UnusedFiles {
    /// Looks only in the folders that were searched.
    pub fn find(suite: &Suite, results: &[TestResult]) -> Self {
        let (folders, no_names) = (names_by_folder(suite, results), SnapshotNames::default());
        let mut found = Self::default();
        for file in &suite.other_files {
            let file_name = file.file_name().unwrap_or_default().to_string_lossy();
            let split = |ending| Some((file_name.strip_suffix(ending)?, ending));
            let Some((name, ending)) = [TEXT, ACTUAL, DIFF].into_iter().find_map(split) else { continue };
            let names = folders.get(&canonical(folder_of(file))).unwrap_or(&no_names);
            if names.is_unknown || !file.is_file() {
                continue;
            }
            if ending != TEXT {
                // A snapshot may be called `a.diff`.
                let is_stored = file.with_extension(&TEXT[1..]).exists();
                if !is_stored && !names.may_differ.contains(&name.to_lowercase()) {
                    found.stale.push(file.clone());
                }
            } else if !names.used.contains(&name.to_lowercase())
                && read_file(file).is_ok_and(|bytes| snapshot::is_snapshot(&bytes))
            {
                found.unused.push(file.clone());
                let picture = file.with_extension(&PICTURE[1..]);
                found.unused.extend(picture.is_file().then_some(picture));
            }
        }
        found
    }

    pub fn lines(&self) -> Vec<String> {
        let unused = self.unused.iter().map(|file| format!("unused: {}", file.display()));
        unused.chain(self.stale.iter().map(|file| format!("stale: {}", file.display()))).collect()
    }

    pub fn print(&self) {
        let lines = self.lines();
        if !lines.is_empty() {
            print_line(&format!("\n{}\n`b800 test --prune` removes these files", lines.join("\n")));
        }
    }

    pub fn remove(&self) -> Result<(), Error> {
        // Two of the paths may have led to one folder.
        for file in self.unused.iter().chain(&self.stale).filter(|file| file.exists()) {
            std::fs::remove_file(file).map_err(|cause| Error::file(file.display(), &cause))?;
            print_line(&format!("removed {}", file.display()));
        }
        Ok(())
    }
}
