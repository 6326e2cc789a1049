//! Finds the scripts to run.

use crate::Error;
use crate::os::scripts;
use crate::script::References;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Suite {
    /// Every script under the paths, with the files that it refers to if it can be parsed.
    pub scripts: Vec<(PathBuf, Option<References>)>,
    /// The scripts to run, in order.
    pub tests: Vec<PathBuf>,
    pub filtered_out: usize,
    /// All other files in the folders that were searched.
    pub other_files: BTreeSet<PathBuf>,
}

/// The canonical path, which is the same for all paths to one file or folder.
pub fn canonical(path: &Path) -> PathBuf {
    Path::new(".").join(path).canonicalize().unwrap_or_else(|_| path.into())
}

impl Suite {
    /// With `filters`, only a script whose path holds one of them is run.
    pub fn find(paths: &[PathBuf], filters: &[String]) -> Result<Self, Error> {
        let (mut suite, mut found) = (Self::default(), BTreeSet::new());
        for path in paths {
            suite.collect(path, &mut found).map_err(|cause| {
                let may_be_a_name = paths.len() > 1 && !path.exists() && path.components().count() == 1;
                let hint = if may_be_a_name { "; to choose tests by name, use --filter" } else { "" };
                Error::usage(format!("{}{hint}", Error::file(path.display(), &cause)))
            })?;
        }
        suite.scripts = found.iter().map(|path| (path.clone(), scripts::references(path))).collect();
        let references = suite.scripts.iter().filter_map(|(_, references)| references.as_ref());
        let included: BTreeSet<&PathBuf> = references.flat_map(|references| &references.included).collect();
        let parts: BTreeSet<PathBuf> = included.into_iter().map(|path| canonical(path)).collect();
        found.retain(|path| parts.is_empty() || paths.contains(path) || !parts.contains(&canonical(path)));

        let is_chosen = |path: &PathBuf| {
            let name = path.to_string_lossy().to_lowercase();
            filters.is_empty() || filters.iter().any(|filter| name.contains(&filter.to_lowercase()))
        };
        suite.tests = found.iter().filter(|path| is_chosen(path)).cloned().collect();
        suite.filtered_out = found.len() - suite.tests.len();
        if suite.tests.is_empty() {
            let places: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
            let mut message = format!("found no *.script in {}", places.join(", "));
            if !found.is_empty() {
                message += &format!(" whose path holds {}", filters.join(" or "));
            }
            return Err(Error::usage(message));
        }
        Ok(suite)
    }

    /// A file that the user names is a script, whatever its extension. Links to folders are not followed.
    fn collect(&mut self, path: &Path, scripts: &mut BTreeSet<PathBuf>) -> std::io::Result<()> {
        if !path.metadata()?.is_dir() {
            scripts.insert(path.into());
            return Ok(());
        }
        for entry in std::fs::read_dir(path)? {
            let entry = entry?;
            let path = entry.path();
            if entry.file_type()?.is_dir() {
                self.collect(&path, scripts)?;
            } else if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("script"))
                && path.is_file()
            {
                scripts.insert(path);
            } else {
                self.other_files.insert(path);
            }
        }
        Ok(())
    }
}
