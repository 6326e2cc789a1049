//! Snapshots that no script uses, and pictures of failures that are past.

use super::suite::{Suite, real};
use super::verdict::Verdict;
use crate::Error;
use crate::os::folder::read_file;
use crate::os::streams::print_line;
use crate::script::snapshot::{self, ACTUAL, DIFF, PICTURE, TEXT};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Leftovers {
    unused: Vec<PathBuf>,
    stale: Vec<PathBuf>,
}

/// What the scripts of one folder do with the names of snapshots. They are in lower case, as some hosts
/// make no difference.
#[derive(Default)]
struct Names {
    used: BTreeSet<String>,
    /// Those that have failed in this run, or belong to a script that was not run.
    may_differ: BTreeSet<String>,
    /// Whether a script cannot be read, so that nothing is sure.
    is_unknown: bool,
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// By each folder's real path.
fn names_by_folder(suite: &Suite, verdicts: &[Verdict]) -> BTreeMap<PathBuf, Names> {
    let mut folders: BTreeMap<PathBuf, Names> = BTreeMap::new();
    for (script, survey) in &suite.scripts {
        let names = folders.entry(real(folder_of(script))).or_default();
        names.is_unknown |= survey.is_none();
        for name in survey.iter().flat_map(|survey| &survey.snapshots) {
            names.used.insert(name.to_lowercase());
            if suite.tests.binary_search(script).is_err() {
                names.may_differ.insert(name.to_lowercase());
            }
        }
    }
    for shot in verdicts.iter().flat_map(Verdict::changed_shots) {
        folders
            .entry(real(&shot.request.folder))
            .or_default()
            .may_differ
            .insert(shot.request.name.to_lowercase());
    }
    folders
}

impl Leftovers {
    /// Looks only in the folders that were searched.
    pub fn find(suite: &Suite, verdicts: &[Verdict]) -> Self {
        let (folders, no_names, mut found) =
            (names_by_folder(suite, verdicts), Names::default(), Self::default());
        for file in &suite.other_files {
            let file_name = file.file_name().unwrap_or_default().to_string_lossy();
            let split = |ending| Some((file_name.strip_suffix(ending)?, ending));
            let Some((name, ending)) = [TEXT, ACTUAL, DIFF].into_iter().find_map(split) else { continue };
            let names = folders.get(&real(folder_of(file))).unwrap_or(&no_names);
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
                found
                    .unused
                    .extend(Some(file.with_extension(&PICTURE[1..])).filter(|picture| picture.is_file()));
            }
        }
        found
    }

    pub fn has_unused(&self) -> bool {
        !self.unused.is_empty()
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
