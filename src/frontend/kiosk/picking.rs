//! Which of the files that came together is the program that a visitor wants.

use crate::programs::launch::{FileType, find_among, find_file, programs_below};
use crate::vfs::{Drives, Kind, same_name, split};
use std::cmp::Reverse;

/// What a Mac adds to a zip, and what Windows and Linux add to a memory stick.
const LITTER: [&str; 4] = ["__MACOSX", "System Volume Information", "$RECYCLE.BIN", "lost+found"];
/// How the names begin of programs that came beside the real one.
const HELPERS: [&str; 20] = [
    "setup", "install", "uninst", "config", "setsound", "sndsetup", "setblast", "readme", "helpme", "order",
    "catalog", "register", "vendor", "dealers", "pkunzip", "deice", "dos4gw", "cwsdpmi", "brun", "autoexec",
];
const STARTERS: [&str; 5] = ["start", "play", "go", "run", "game"];
/// Fewer letters in common with the folder's name may be chance.
const SHORTEST_LIKENESS: usize = 3;
/// Where an .EXE file says that a header of Windows's is.
const NEW_HEADER_POINTER: usize = 0x3C;

pub fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn letters(name: &str) -> String {
    name.chars().filter(|glyph| glyph.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub fn is_helper(path: &str) -> bool {
    let name = stem(split(path).1).to_lowercase();
    HELPERS.iter().any(|helper| name.starts_with(helper)) || name.ends_with("setup")
}

pub fn is_litter(name: &str) -> bool {
    name.starts_with('.') || LITTER.iter().any(|litter| same_name(litter, name))
}

fn is_for_windows(bytes: &[u8]) -> bool {
    let pointer = bytes.get(NEW_HEADER_POINTER..).and_then(|rest| rest.first_chunk());
    let header = pointer.and_then(|&pointer| bytes.get(u32::from_le_bytes(pointer) as usize..));
    bytes.starts_with(b"MZ") && header.is_some_and(|header| header.starts_with(b"PE\0\0"))
}

/// Why the file is no program for DOS, if it is none.
pub fn flaw(drive: &mut Drives, path: &str) -> Option<String> {
    match drive.read(path) {
        Err(error) => Some(error.to_string()),
        Ok(bytes) if bytes.is_empty() => Some(format!("{} is empty", split(path).1)),
        Ok(bytes) => is_for_windows(&bytes).then(|| format!("{} is a program for Windows", split(path).1)),
    }
}

/// Puts the program first that a visitor would want of something called `title`.
fn rank(drive: &mut Drives, programs: &mut [String], title: &str) {
    let title = letters(title);
    programs.sort_by_cached_key(|path| {
        let (folder, file) = split(path);
        let name = letters(stem(file));
        let is_like = |other: &str| {
            name.len().min(other.len()) >= SHORTEST_LIKENESS
                && (other.contains(&name) || name.contains(other))
        };
        let own_folder = letters(split(folder.trim_end_matches('\\')).1);
        let is_namesake = name == title || name == own_folder;
        let is_likely =
            is_namesake || is_like(&title) || is_like(&own_folder) || STARTERS.contains(&name.as_str());
        let size = drive.kind(path).ok().flatten().map_or(0, Kind::size);
        // A batch file of the program's name is there to prepare for it.
        let is_wrapper = is_likely && FileType::of(file) == Some(FileType::Batch);
        let depth = folder.matches('\\').count();
        (is_helper(path) && !is_namesake, !is_namesake, !is_likely, depth, !is_wrapper, Reverse(size))
    });
}

/// The program to start in a folder or zip, and the others that it was preferred to.
pub fn choose(
    drive: &mut Drives,
    title: &str,
    wanted: Option<&str>,
) -> Result<(String, Vec<String>), String> {
    let mut programs = programs_below(drive, "\\");
    programs.retain(|path| !path.split('\\').any(is_litter));
    if let Some(wanted) = wanted {
        let found = find_file(drive, &format!("\\{}", wanted.replace('/', "\\").trim_start_matches('\\')));
        let spelt =
            |path: String| programs.iter().find(|known| same_name(known, &path)).cloned().unwrap_or(path);
        let found = found.map(spelt).or_else(|| find_among(&programs, wanted).cloned());
        return Ok((found.ok_or_else(|| format!("it holds no program called {wanted}"))?, Vec::new()));
    }
    rank(drive, &mut programs, title);
    let Some(best) = programs.iter().position(|path| flaw(drive, path).is_none()) else {
        let flaw = programs.first().and_then(|path| flaw(drive, path));
        return Err(flaw.unwrap_or_else(|| "it holds no .COM, .EXE or .BAT file".into()));
    };
    Ok((programs.remove(best), programs))
}
