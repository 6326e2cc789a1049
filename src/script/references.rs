//! The snapshots and files that a script refers to, found without building its drives.

use super::Files;
use super::command::verbs;
use super::includes::{self, Source};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub struct References {
    pub snapshots: BTreeSet<String>,
    pub included: Vec<PathBuf>,
}

impl References {
    /// `None` if any line is invalid, since that line might be meant to use a snapshot.
    pub fn of(text: &str, folder: &Path, files: &dyn Files) -> Option<Self> {
        let mut snapshots = BTreeSet::new();
        let source = Source { name: String::new(), folder: folder.into() };
        let included = includes::read(text, &source, files, &mut |mut line| {
            if line.verb == "snapshot" {
                snapshots.insert(line.arguments.snapshot_name()?);
                line.arguments.finish()?;
            }
            if verbs().any(|verb| verb == line.verb) { Ok(()) } else { Err(line.verb) }
        });
        Some(Self { included: included.ok()?, snapshots })
    }
}
