//! Finding the files that a pattern names, and deriving new names from a pattern.

use crate::Error;
use crate::vfs::wildcard::{matches, stem_and_extension};
use crate::vfs::{Details, Drives, Entry, Kind, attribute, join, split};

/// Links can make a tree endless.
const MAX_FOLDERS: usize = 65_536;
const MAX_FOLDER_DEPTH: usize = 32;

pub fn has_wildcards(path: &str) -> bool {
    split(path).1.contains(['*', '?'])
}

/// The new name that `pattern` makes of `name`, as in `REN *.TXT *.BAK`.
pub fn apply(pattern: &str, name: &str) -> String {
    let part = |pattern: &str, text: &str| {
        let mut old = text.chars();
        let replace = |wanted| match wanted {
            '*' => old.by_ref().collect(),
            '?' => String::from_iter(old.next()),
            _ => old.next().map_or(wanted, |_| wanted).to_string(),
        };
        pattern.chars().map(replace).collect::<String>()
    };
    if !has_wildcards(pattern) {
        return pattern.into();
    }
    let (new, old) = (stem_and_extension(pattern), stem_and_extension(name));
    format!("{}.{}", part(new.0, old.0), part(new.1, old.1)).trim_end_matches('.').into()
}

/// The new path of `source` for a `target` that may end in a pattern.
pub fn renamed(target: &str, source: &str) -> String {
    let (folder, pattern) = split(target);
    format!("{folder}{}", apply(pattern, split(source).1))
}

/// Whether the pattern matches every 8.3 name.
pub fn matches_all(pattern: &str) -> bool {
    let is_open = |part: &str, length| {
        part.chars().all(|glyph| "*?".contains(glyph)) && (part.contains('*') || part.len() >= length)
    };
    let (stem, extension) = stem_and_extension(pattern);
    is_open(stem, 8) && is_open(extension, 3)
}

/// The 8.3 name by which a binary knows the file.
pub fn alias(drive: &mut Drives, path: &str) -> Option<String> {
    Some(drive.dos().short_path(path).ok()?.names.pop()?.to_string())
}

/// A host's dot files are hidden from binaries, but not from the shell.
pub fn is_hidden(name: &str, details: Details) -> bool {
    details.attributes & (attribute::HIDDEN | attribute::SYSTEM) != 0 && !name.starts_with('.')
}

/// The entries of `folder` that match. A pattern with a tilde is also tried on the 8.3 aliases.
pub fn entries(drive: &mut Drives, folder: &str, pattern: &str) -> Result<Vec<Entry>, Error> {
    let mut entries = drive.list(folder)?;
    entries.retain(|entry| {
        let mut alias = || alias(drive, &join(folder, &entry.name)).unwrap_or_default();
        matches(pattern, &entry.name) || (pattern.contains('~') && matches(pattern, &alias()))
    });
    Ok(entries)
}

/// The paths of the files that `path` names, of which there is at least one. A folder names all that are in it.
pub fn files(drive: &mut Drives, path: &str) -> Result<Vec<String>, Error> {
    let is_folder = !has_wildcards(path) && drive.kind(path)? == Some(Kind::Folder);
    let (folder, pattern) = if is_folder { (path, "*.*") } else { split(path) };
    let paths = files_in(drive, folder, pattern)?;
    if paths.is_empty() { Err(not_found(path)) } else { Ok(paths) }
}

/// Wildcards skip built-in and hidden files, which must be named in full.
pub fn files_in(drive: &mut Drives, folder: &str, pattern: &str) -> Result<Vec<String>, Error> {
    if !has_wildcards(pattern) {
        // `NAME.` is how DOS says that there is no extension.
        for name in [pattern, pattern.trim_end_matches('.')] {
            let path = join(folder, name);
            if let Some(Kind::File { .. }) = drive.kind(&path)? {
                // Built-in files are shown in upper case.
                let full_path =
                    if drive.is_stored(&path)? { drive.full_path(&path)? } else { name.to_uppercase() };
                return Ok(vec![join(folder, split(&full_path).1)]);
            }
        }
        return Ok(Vec::new());
    }
    let mut paths = Vec::new();
    for entry in entries(drive, folder, pattern)? {
        let path = join(folder, &entry.name);
        if entry.kind != Kind::Folder && is_visible(drive, &path, &entry.name) {
            paths.push(path);
        }
    }
    Ok(paths)
}

fn is_visible(drive: &mut Drives, path: &str, name: &str) -> bool {
    // A host name with a separator in it would read as the path of some other file.
    !name.contains(['\\', ':'])
        && drive.is_stored(path) != Ok(false)
        && !drive.details(path).is_ok_and(|details| is_hidden(name, details))
}

/// The folders under `top` as relative paths, parents first. The first is empty, for `top` itself.
pub fn tree(drive: &mut Drives, top: &str) -> Result<Vec<String>, Error> {
    let (mut folders, mut waiting) = (Vec::new(), vec![String::new()]);
    while let Some(folder) = waiting.pop() {
        if folders.len() >= MAX_FOLDERS || folder.matches('\\').count() >= MAX_FOLDER_DEPTH {
            return Err(Error::new(format!("{}: too many folders, or too deep", drive.full_path(top)?)));
        }
        for entry in drive.list(&join(top, &folder))?.iter().rev() {
            let inner = join(&folder, &entry.name);
            if entry.kind == Kind::Folder && is_visible(drive, &join(top, &inner), &entry.name) {
                waiting.push(inner);
            }
        }
        folders.push(folder);
    }
    Ok(folders)
}

pub fn not_found(path: &str) -> Error {
    Error::new(format!("File not found - {path}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_make_new_names() {
        let made = ["*.BAK", "X??9.*", "*.", "NEW"].map(|pattern| apply(pattern, "game1.txt"));
        assert_eq!(made, ["game1.BAK", "Xam9.txt", "game1", "NEW"]);
    }
}
