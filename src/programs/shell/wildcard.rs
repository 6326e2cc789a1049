//! `*` and `?` in file names.

use crate::Error;
use crate::dos::drive::{Drive, Entry, Kind, join, split};

pub fn has_wildcards(path: &str) -> bool {
    split(path).1.contains(['*', '?'])
}

pub fn stem_and_ending(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or((name, ""))
}

/// As in DOS, the two sides of the dot match apart, so that `*.*` also finds a name with no dot.
fn matches(pattern: &str, name: &str) -> bool {
    if !pattern.contains('.') {
        return matches_part(pattern, name);
    }
    let (pattern, name) = (stem_and_ending(pattern), stem_and_ending(name));
    matches_part(pattern.0, name.0) && matches_part(pattern.1, name.1)
}

fn matches_part(pattern: &str, text: &str) -> bool {
    let text: Vec<char> = text.to_lowercase().chars().collect();
    // For each length, whether the pattern so far can match that much of the text.
    let mut reached: Vec<bool> = (0..=text.len()).map(|length| length == 0).collect();
    for wanted in pattern.to_lowercase().chars() {
        let shortest = reached.iter().position(|&is_reached| is_reached);
        let can_reach = |length: usize| match wanted {
            '*' => shortest.is_some_and(|shortest| length >= shortest),
            // At the end of a name, ? also stands for nothing.
            '?' if length == text.len() && reached[length] => true,
            _ => length > 0 && reached[length - 1] && (wanted == '?' || wanted == text[length - 1]),
        };
        reached = (0..=text.len()).map(can_reach).collect();
    }
    reached[text.len()]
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
    match (stem_and_ending(pattern), stem_and_ending(name)) {
        _ if !has_wildcards(pattern) => pattern.into(),
        _ if !pattern.contains('.') => part(pattern, name),
        (new, old) => format!("{}.{}", part(new.0, old.0), part(new.1, old.1)).trim_end_matches('.').into(),
    }
}

/// The folder that `path` leads to, and the entries that it names there. A folder names all that is in it.
pub fn entries<'a>(drive: &mut Drive, path: &'a str) -> Result<(&'a str, Vec<Entry>), Error> {
    if !has_wildcards(path) && drive.kind(path)? == Some(Kind::Folder) {
        return Ok((path, drive.list(path)?));
    }
    let (folder, pattern) = split(path);
    let mut entries = drive.list(folder)?;
    entries.retain(|entry| matches(pattern, &entry.name));
    // Where the host has two spellings, a plain name means the one that the drive would read.
    if !has_wildcards(path) && entries.len() > 1 {
        entries =
            vec![entries.swap_remove(entries.iter().position(|entry| entry.name == pattern).unwrap_or(0))];
    }
    Ok((folder, entries))
}

/// The paths of the files that `path` names, of which there is at least one.
///
/// A built-in file must be named in full: a job on a host folder does not mean it by `*.TXT`.
pub fn files(drive: &mut Drive, path: &str) -> Result<Vec<String>, Error> {
    let (folder, entries) = entries(drive, path)?;
    // A host name with a separator in it would read as the path of some other file.
    let is_file = |entry: &&Entry| entry.kind != Kind::Folder && !entry.name.contains(['\\', ':']);
    let mut paths: Vec<String> =
        entries.iter().filter(is_file).map(|entry| join(folder, &entry.name)).collect();
    if has_wildcards(path) || folder == path {
        paths.retain(|path| drive.is_stored(path) != Ok(false));
    }
    if paths.is_empty() { Err(not_found(path)) } else { Ok(paths) }
}

pub fn not_found(path: &str) -> Error {
    Error::new(format!("File not found - {path}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_match_as_in_dos() {
        let names = ["HOF.ANS", "hof.dat", "HOFBACK", "a.b.ans"];
        let found = |pattern| names.map(|name| u8::from(matches(pattern, name)));
        assert_eq!(found("*.*"), [1, 1, 1, 1]);
        assert_eq!(found("*.ans"), [1, 0, 0, 1]);
        assert_eq!(found("*."), [0, 0, 1, 0]);
        assert_eq!(found("H*"), [1, 1, 1, 0]);
        assert_eq!(found("h?f??.*"), [1, 1, 0, 0]);
        assert_eq!(found("hof"), [0, 0, 0, 0]);
    }

    #[test]
    fn patterns_make_new_names() {
        let made = ["*.BAK", "X??9.*", "*.", "NEW"].map(|pattern| apply(pattern, "game1.txt"));
        assert_eq!(made, ["game1.BAK", "Xam9.txt", "game1", "NEW"]);
    }
}
