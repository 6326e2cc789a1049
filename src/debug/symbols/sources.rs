//! Finds source files. Listings and maps name them as DOS does, or not at all.

use crate::session::Files;
use crate::text;
use std::path::{Component, Path, PathBuf};

/// Without `.` and, as far as possible, `..`, so that all scripts name a file in one way.
fn normalised(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components().filter(|&component| component != Component::CurDir) {
        if component == Component::ParentDir && normal.file_name().is_some() {
            normal.pop();
        } else {
            normal.push(component);
        }
    }
    normal
}

pub struct Sources<'a> {
    /// The listing or the map.
    pub path: &'a Path,
    pub script_folder: &'a Path,
    pub files: &'a dyn Files,
}

impl Sources<'_> {
    pub fn own_path(&self) -> PathBuf {
        normalised(self.path)
    }

    /// Looks beside the listing and the script, and in the folders above those. Gives the path and the text.
    pub fn find(&self, name: &str) -> Option<(PathBuf, String)> {
        let (name, beside) = (name.replace('\\', "/"), self.path.parent()?);
        let last = name.rsplit(['/', ':']).next()?;
        let folders =
            [beside.into(), beside.join(".."), self.script_folder.into(), self.script_folder.join("..")];
        let spellings = [&name, last].map(|name| [name.to_owned(), name.to_lowercase(), name.to_uppercase()]);
        let mut paths = folders
            .iter()
            .flat_map(|folder: &PathBuf| spellings.iter().flatten().map(|name| folder.join(name)));
        paths.find_map(|path| Some((normalised(&path), text::decode(&self.files.read(&path).ok()?))))
    }

    /// The path of a file, which is beside the listing if it cannot be found.
    pub fn path_of(&self, name: &str) -> PathBuf {
        let last = name.rsplit(['/', '\\', ':']).next().unwrap_or(name);
        self.find(name).map_or_else(|| normalised(&self.path.with_file_name(last)), |(path, _)| path)
    }

    /// The name that the source of a listing is taken to have.
    pub fn main_name(&self) -> String {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let names = ["asm", "ASM", "nasm", "s"].map(|ending| format!("{stem}.{ending}"));
        names.iter().find(|name| self.find(name).is_some()).unwrap_or(&names[0]).clone()
    }
}
