//! The programs, folders and zips that a curator has put in a folder.

use super::exhibit::Exhibit;
use super::lettering::Lettering;
use crate::Error;
use crate::dos::drive::{Drive, Kind, Storage, join, same_name, split};
use crate::host::folder::Folder;
use crate::host::zip_drive::{is_zip, open_zip};
use crate::programs::launch::{FileType, find_among, find_file, programs_below};
use std::cmp::Reverse;
use std::path::{Path, PathBuf};

const DESCRIPTION_FILE: &str = "FILE_ID.DIZ";
const LARGEST_DESCRIPTION: u64 = 16 << 10;
/// Of folders that only hold other folders.
const DEEPEST: usize = 4;
const MOST_OTHERS_NAMED: usize = 8;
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

/// What has been found in a folder.
#[derive(Default)]
pub struct Shelf {
    /// In the order of their titles.
    pub exhibits: Vec<Exhibit>,
    /// The names of what looks like an entry and is none, with the reasons.
    pub left_out: Vec<(String, String)>,
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn letters(name: &str) -> String {
    name.chars().filter(|glyph| glyph.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn is_helper(path: &str) -> bool {
    let name = stem(split(path).1).to_lowercase();
    HELPERS.iter().any(|helper| name.starts_with(helper)) || name.ends_with("setup")
}

fn is_litter(name: &str) -> bool {
    name.starts_with('.') || LITTER.iter().any(|litter| same_name(litter, name))
}

fn is_for_windows(bytes: &[u8]) -> bool {
    let pointer = bytes.get(NEW_HEADER_POINTER..).and_then(|rest| rest.first_chunk());
    let header = pointer.and_then(|&pointer| bytes.get(u32::from_le_bytes(pointer) as usize..));
    bytes.starts_with(b"MZ") && header.is_some_and(|header| header.starts_with(b"PE\0\0"))
}

/// Why the file is no program for DOS, if it is none.
fn flaw(drive: &mut Drive, path: &str) -> Option<String> {
    match drive.read(path) {
        Err(error) => Some(error.to_string()),
        Ok(bytes) if bytes.is_empty() => Some(format!("{} is empty", split(path).1)),
        Ok(bytes) => is_for_windows(&bytes).then(|| format!("{} is a program for Windows", split(path).1)),
    }
}

/// Puts the program first that a visitor would want of something called `title`.
fn rank(drive: &mut Drive, programs: &mut [String], title: &str) {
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

fn description(drive: &mut Drive, path: &str) -> Option<Vec<u8>> {
    drive.kind(path).ok()?.filter(|kind| kind.size() <= LARGEST_DESCRIPTION)?;
    drive.read(path).ok()
}

/// The name of `path` without its extension. A folder has none.
fn bare_name(path: &Path) -> String {
    let name = file_name(path);
    if path.is_dir() { name } else { stem(&name).into() }
}

fn title_of(path: &Path) -> String {
    let name = bare_name(path).replace('_', " ");
    let mut glyphs = name.trim().chars();
    glyphs.next().into_iter().flat_map(char::to_uppercase).chain(glyphs).collect()
}

/// The file beside `path` that has its name and this extension, in any letter case.
fn companion(path: &Path, extension: &str) -> Option<PathBuf> {
    let wanted = format!("{}.{extension}", bare_name(path));
    children(path.parent()?)
        .ok()?
        .into_iter()
        .find(|other| same_name(&file_name(other), &wanted) && other.is_file())
}

pub fn children(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries = folder.read_dir().map_err(|cause| Error::file(folder.display(), &cause))?;
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| !is_litter(&file_name(path)));
    paths.sort();
    Ok(paths)
}

fn is_program(path: &Path) -> bool {
    path.is_file() && FileType::of(&file_name(path)).is_some()
}

fn open(source: &Path) -> Result<Drive, Error> {
    let storage: Box<dyn Storage> = match is_zip(source) {
        true => Box::new(open_zip(source, None)?),
        false => Box::new(Folder::open(source).map_err(|cause| Error::file(source.display(), &cause))?),
    };
    Ok(Drive::new(storage))
}

/// The program to start in a folder or zip, and the others that it was preferred to.
fn choose(drive: &mut Drive, title: &str, wanted: Option<&str>) -> Result<(String, Vec<String>), String> {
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

/// The entry for a program, folder or zip. `wanted` names the file to run inside the last two.
pub fn exhibit(path: &Path, name: &str, wanted: Option<&str>) -> Result<Exhibit, String> {
    let is_loose = is_program(path);
    let source = path.parent().filter(|_| is_loose).unwrap_or(path);
    if !source.is_dir() && !is_zip(source) {
        return Err("it is not a .COM, .EXE, .BAT or .zip file, or a folder".into());
    }
    let mut drive = open(source).map_err(|error| error.to_string())?;
    let (program, others) = match is_loose {
        true => (format!("\\{}", file_name(path)), Vec::new()),
        false => choose(&mut drive, &bare_name(path), wanted)?,
    };
    if let Some(flaw) = flaw(&mut drive, &program) {
        return Err(flaw);
    }
    let (folder, file) = split(&program);
    let beside =
        companion(path, "diz").and_then(|diz| description(&mut open(diz.parent()?).ok()?, &file_name(&diz)));
    // The FILE_ID.DIZ among several loose programs could be that of any.
    let is_alone = || {
        let programs = children(source).unwrap_or_default().into_iter().filter(|other| is_program(other));
        programs.filter(|other| other != path && !is_helper(&file_name(other))).count() == 0
    };
    let mut inside = [folder, "\\"].into_iter().filter(|_| !is_loose || is_alone());
    let bytes =
        beside.or_else(|| inside.find_map(|folder| description(&mut drive, &join(folder, DESCRIPTION_FILE))));
    let mut lettering = Lettering::default();
    let (title, caption) =
        (lettering.line(&title_of(path)), lettering.description(&bytes.unwrap_or_default()));
    let mut exhibit = Exhibit::new(name, file, title, caption);
    exhibit.options.drive = Some(source.into());
    exhibit.options.cd = Some(format!("C:{folder}"));
    exhibit.recording = companion(path, "script");
    exhibit.notes.extend(lettering.note());
    if !others.is_empty() {
        let names: Vec<&str> = others.iter().take(MOST_OTHERS_NAMED).map(|path| split(path).1).collect();
        let more = if others.len() > names.len() { " and more" } else { "" };
        exhibit
            .notes
            .push(format!("{file} was preferred to {}{more}; `run` names another", names.join(", ")));
    }
    Ok(exhibit)
}

/// Whether a folder only groups programs that have folders or zips of their own.
fn is_group(folder: &Path) -> bool {
    let inside = children(folder).unwrap_or_default();
    if inside.iter().any(|path| is_program(path) || same_name(&file_name(path), DESCRIPTION_FILE)) {
        return false;
    }
    let has_programs =
        |path: &&PathBuf| open(path).is_ok_and(|mut drive| !programs_below(&mut drive, "\\").is_empty());
    inside.iter().any(|path| is_zip(path))
        || inside.iter().filter(|path| path.is_dir()).filter(has_programs).count() > 1
}

/// Puts `Level 9` before `Level 10`.
fn sorting_key(title: &str) -> Vec<(String, u64)> {
    let plain = title.chars().filter_map(deunicode::deunicode_char);
    let title = plain.collect::<String>().to_lowercase();
    let pieces = title.as_bytes().chunk_by(|one, next| !one.is_ascii_digit() || next.is_ascii_digit());
    let piece_key = |piece| {
        let piece = String::from_utf8_lossy(piece);
        let words = piece.trim_end_matches(|glyph: char| glyph.is_ascii_digit());
        (words.into(), piece[words.len()..].parse().unwrap_or_default())
    };
    pieces.map(piece_key).collect()
}

impl Shelf {
    /// `path` may also be a single zip or program.
    pub fn of(path: &Path) -> Result<Self, Error> {
        let mut shelf = Self::default();
        if path.is_file() {
            shelf.add(path, &file_name(path));
        } else {
            shelf.search(path, "", 0)?;
        }
        shelf.exhibits.sort_by_cached_key(|exhibit| sorting_key(&exhibit.entry.title));
        Ok(shelf)
    }

    fn search(&mut self, folder: &Path, prefix: &str, depth: usize) -> Result<(), Error> {
        let paths = children(folder)?;
        let is_main = |path: &PathBuf| {
            path.is_dir() || is_zip(path) || (is_program(path) && !is_helper(&file_name(path)))
        };
        let has_main = paths.iter().any(is_main);
        for path in &paths {
            let name = format!("{prefix}{}", file_name(path));
            if path.is_dir() && depth < DEEPEST && is_group(path) {
                self.search(path, &format!("{name}/"), depth + 1)?;
            } else if is_main(path) || (is_program(path) && !has_main) {
                self.add(path, &name);
            } else if is_program(path) {
                self.left_out.push((name, "it looks like a helper; a [[program]] table lists it".into()));
            }
        }
        Ok(())
    }

    fn add(&mut self, path: &Path, name: &str) {
        match exhibit(path, name, None) {
            Ok(exhibit) => self.exhibits.push(exhibit),
            Err(reason) => self.left_out.push((name.into(), reason)),
        }
    }
}

/// What `name` means below `folder`, in any letter case and with or without its extension.
pub fn locate(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut path = PathBuf::from(if Path::new(name).has_root() { Path::new("/") } else { folder });
    for part in name.split(['/', '\\']).filter(|part| !part.is_empty()) {
        if path.join(part).exists() {
            path.push(part);
            continue;
        }
        let inside = children(&path).ok()?;
        let whole = inside.iter().find(|other| same_name(&file_name(other), part));
        let bare = || {
            inside
                .iter()
                .find(|other| (is_program(other) || is_zip(other)) && same_name(&bare_name(other), part))
        };
        path = whole.or_else(bare)?.clone();
    }
    Some(path)
}
