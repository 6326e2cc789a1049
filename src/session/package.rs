//! Which program of a folder or zip to start. Every front end uses this rule.

use crate::programs::launch::{BOOT, BROWSER, FileType, files_below, find_among, find_file, programs_below};
use crate::text::mask_controls;
use crate::vfs::diskette::{DRIVE_A, has_own_boot_code};
use crate::vfs::wildcard::stem;
use crate::vfs::{DRIVE_C, Drives, Kind, drive_letter, has_archive_name, same_name, split, split_drive};
use std::cmp::Reverse;
use std::path::Path;

/// What a Mac adds to a zip, and what Windows and Linux add to a memory stick.
const JUNK: [&str; 4] = ["__MACOSX", "System Volume Information", "$RECYCLE.BIN", "lost+found"];
/// Prefixes of the names of installers and other programs that come with the main one.
const HELPERS: [&str; 20] = [
    "setup", "install", "uninst", "config", "setsound", "sndsetup", "setblast", "readme", "helpme", "order",
    "catalog", "register", "vendor", "dealers", "pkunzip", "deice", "dos4gw", "cwsdpmi", "brun", "autoexec",
];
const LAUNCHER_NAMES: [&str; 5] = ["start", "play", "go", "run", "game"];
/// A name that has fewer letters in common with the package's may match by chance.
const SHORTEST_MATCH: usize = 3;
/// Where an .EXE file has the offset of its PE or NE header, if it has one.
const NEW_HEADER_POINTER: usize = 0x3C;
/// Where the NE header of a 16-bit program names its operating system.
const TARGET_SYSTEM: usize = 0x36;
const WINDOWS: u8 = 2;
const MOST_PROGRAMS_NAMED: usize = 20;

/// The name of a folder, or that of a zip without its extension.
pub fn title(package: &Path) -> String {
    let name = package.file_name().unwrap_or_default().to_string_lossy();
    if has_archive_name(package) { stem(&name).into() } else { name.into() }
}

/// What to call a program of the file or folder `package`. A folder may hold many that have nothing to do with it.
pub fn name_of(package: &str, program: &str) -> String {
    let title = title(package.as_ref());
    let is_own = has_archive_name(package.as_ref()) || FileType::of(program).is_none();
    if is_own || name_match(program, &title) <= NameMatch::Similar {
        title
    } else {
        stem(split(program).1).into()
    }
}

fn letters(name: &str) -> String {
    name.chars().filter(|glyph| glyph.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub fn is_helper(path: &str) -> bool {
    let name = stem(split(path).1).to_lowercase();
    HELPERS.iter().any(|helper| name.starts_with(helper)) || name.ends_with("setup")
}

pub fn is_junk(name: &str) -> bool {
    name.starts_with('.') || JUNK.iter().any(|junk| same_name(junk, name))
}

pub fn is_basic(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| same_name(extension, "BAS"))
}

pub fn needs_interpreter(name: &str) -> String {
    let name = mask_controls(name);
    format!("{name} is a BASIC program, which needs an interpreter such as GWBASIC.EXE; b800 has none")
}

/// Why there is nothing to start under `root`, as the rest of a sentence.
pub fn why_no_program(drives: &mut Drives, root: &str) -> String {
    let basic = files_below(drives, root, &is_basic).into_iter().next();
    let hint = basic.map(|path| format!(". {}", needs_interpreter(split(&path).1))).unwrap_or_default();
    format!("holds no .COM, .EXE or .BAT file{hint}")
}

/// Whether the drive has a diskette that starts a program of its own.
pub fn boots_itself(drives: &mut Drives, drive: u8) -> bool {
    let has_no_format = drives.diskette_format(drive).is_none();
    let has_basic = !files_below(drives, &format!("{}:\\", drive_letter(drive)), &is_basic).is_empty();
    !has_basic
        && drives.read_sectors(drive, 0, 1).is_ok_and(|sector| has_no_format || has_own_boot_code(&sector))
}

fn is_for_windows(bytes: &[u8]) -> bool {
    let pointer = bytes.get(NEW_HEADER_POINTER..).and_then(|rest| rest.first_chunk());
    let header = pointer.and_then(|&pointer| bytes.get(u32::from_le_bytes(pointer) as usize..));
    let is_windows = |header: &[u8]| {
        header.starts_with(b"PE\0\0")
            || (header.starts_with(b"NE") && header.get(TARGET_SYSTEM) == Some(&WINDOWS))
    };
    bytes.starts_with(b"MZ") && header.is_some_and(is_windows)
}

/// Why the file cannot run under DOS, if it cannot.
pub fn why_unusable(drive: &mut Drives, path: &str) -> Option<String> {
    match drive.read(path) {
        Err(error) => Some(error.to_string()),
        Ok(bytes) if bytes.is_empty() => Some(format!("{} is empty", split(path).1)),
        Ok(bytes) => is_for_windows(&bytes).then(|| format!("{} is a program for Windows", split(path).1)),
    }
}

/// How well a file's name says that it is the main program. The best comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NameMatch {
    /// It has the name of the package, or of its own folder.
    Exact,
    /// It has a part of such a name, or one like `START`.
    Similar,
    Unrelated,
    SimilarHelper,
    Helper,
}

fn name_match(path: &str, title: &str) -> NameMatch {
    let (folder, file) = split(path);
    let name = letters(stem(file));
    let titles = [letters(title), letters(split(folder.trim_end_matches('\\')).1)];
    let overlaps = |title: &String| {
        name.len().min(title.len()) >= SHORTEST_MATCH && (title.contains(&name) || name.contains(title))
    };
    let is_similar = titles.iter().any(overlaps) || LAUNCHER_NAMES.contains(&name.as_str());
    match (is_helper(path), is_similar) {
        _ if titles.contains(&name) => NameMatch::Exact,
        (false, true) => NameMatch::Similar,
        (false, false) => NameMatch::Unrelated,
        (true, true) => NameMatch::SimilarHelper,
        (true, false) => NameMatch::Helper,
    }
}

/// The programs under `root`, without those that other systems have left there.
pub fn programs(drives: &mut Drives, root: &str) -> Vec<String> {
    let mut programs = programs_below(drives, root);
    programs.retain(|path| !path.split('\\').any(is_junk));
    programs
}

/// The program that the user means by `name`: a path from `root`, or a file name in any folder.
pub fn find_named(drives: &mut Drives, root: &str, programs: &[String], name: &str) -> Option<String> {
    let path = format!("{root}{}", name.replace('/', "\\").trim_start_matches('\\'));
    match find_file(drives, &path) {
        Some(path) => Some(programs.iter().find(|known| same_name(known, &path)).cloned().unwrap_or(path)),
        None => find_among(programs, name).cloned(),
    }
}

/// The main program of a package called `title`, and the others from the most likely down.
pub fn main_program(
    drives: &mut Drives,
    programs: &[String],
    title: &str,
) -> Result<(String, Vec<String>), String> {
    let mut ranked = programs.to_vec();
    ranked.sort_by_cached_key(|path| {
        let name_match = name_match(path, title);
        let is_likely = !matches!(name_match, NameMatch::Unrelated | NameMatch::Helper);
        // A batch file with such a name sets the program up.
        let is_launcher = is_likely && FileType::of(path) == Some(FileType::Batch);
        let size = drives.kind(path).ok().flatten().map_or(0, Kind::size);
        (name_match, path.matches('\\').count(), !is_launcher, Reverse(size))
    });
    let Some(best) = ranked.iter().position(|path| why_unusable(drives, path).is_none()) else {
        let cause = ranked.first().and_then(|path| why_unusable(drives, path));
        return Err(cause.unwrap_or_else(|| format!("it {}", why_no_program(drives, "\\"))));
    };
    Ok((ranked.remove(best), ranked))
}

/// The main program, unless the names leave it in doubt. With `can_ask` a second episode is reason to doubt.
fn clear_main_program(
    drives: &mut Drives,
    programs: &[String],
    title: &str,
    can_ask: bool,
) -> Option<String> {
    let (main, others) = main_program(drives, programs, title).ok()?;
    let level = match name_match(&main, title) {
        NameMatch::Exact if can_ask => NameMatch::Similar,
        level => level,
    };
    let is_rival = |other: &String| {
        // GAME.BAT beside GAME.EXE is the same program, and one outside its folder belongs to another.
        let is_same = same_name(stem(other), stem(&main));
        let is_separate = !other.starts_with(split(&main).0) && !is_helper(other);
        !is_same && (is_separate || name_match(other, title) <= level)
    };
    let has_rival = others.iter().any(|other| is_rival(other) && why_unusable(drives, other).is_none());
    (!has_rival).then_some(main)
}

/// A program, or a list for the user to choose from, which opens in `folder` with `main` selected.
pub enum Choice<'a> {
    Program {
        path: String,
        arguments: &'a [String],
    },
    List {
        folder: String,
        main: Option<String>,
    },
    /// The diskette in A:.
    Boot,
}

/// What to start under `root`: the program that `words` begin with, or else the main one. An error is the rest
/// of a sentence that begins with the package's name.
pub fn choose<'a>(
    drives: &mut Drives,
    root: &str,
    title: &str,
    words: &'a [String],
    can_ask: bool,
) -> Result<Choice<'a>, String> {
    let programs = programs(drives, root);
    let list = |drives: &mut Drives| list_of(drives, &programs, root, title);
    let first = words.first().map_or("", String::as_str);
    if !words.is_empty()
        && let Some(path) = find_named(drives, root, &programs, first)
    {
        return Ok(Choice::Program { path, arguments: &words[1..] });
    }
    let is_diskette = split_drive(root).0 == Some(DRIVE_A);
    match (&programs[..], words) {
        (_, [word]) if is_diskette && same_name(word, BOOT) => Ok(Choice::Boot),
        _ if is_basic(first) && programs.len() != 1 => {
            Err(format!("cannot start it: {}", needs_interpreter(first)))
        }
        ([], []) if is_diskette && boots_itself(drives, DRIVE_A) => Ok(Choice::Boot),
        ([], _) => Err(why_no_program(drives, root)),
        ([_, others @ ..], [word])
            if can_ask && same_name(word, BROWSER) && (is_diskette || !others.is_empty()) =>
        {
            Ok(list(drives))
        }
        ([only], _) if FileType::of(first).is_none() => {
            Ok(Choice::Program { path: only.clone(), arguments: words })
        }
        (_, []) => match clear_main_program(drives, &programs, title, can_ask) {
            Some(path) => Ok(Choice::Program { path, arguments: words }),
            None if can_ask => Ok(list(drives)),
            None => Err(format!("holds several programs; name one after it: {}", names(root, &programs))),
        },
        _ => Err(format!("holds no program called {first}; it has {}", names(root, &programs))),
    }
}

/// What to start on the C: of a set of diskettes: the list, once a program has been installed there, or a program
/// that `words` name and the diskette lacks.
pub fn installed<'a>(drives: &mut Drives, words: &'a [String], can_ask: bool) -> Option<Choice<'a>> {
    const DISKETTE: &str = "A:\\";
    const HARD_DISK: &str = "C:\\";
    let mut installed = programs(drives, HARD_DISK);
    installed.retain(|path| drives.is_stored(path).unwrap_or(false));
    let Some((name, arguments)) = words.split_first() else {
        return (can_ask && !installed.is_empty()).then(|| list_of(drives, &installed, HARD_DISK, ""));
    };
    let on_diskette = programs(drives, DISKETTE);
    let name = match split_drive(name) {
        (Some(DRIVE_C), rest) => rest,
        _ if find_named(drives, DISKETTE, &on_diskette, name).is_some() => return None,
        _ => name,
    };
    Some(Choice::Program { path: find_named(drives, HARD_DISK, &installed, name)?, arguments })
}

fn list_of(drives: &mut Drives, programs: &[String], root: &str, title: &str) -> Choice<'static> {
    let main = main_program(drives, programs, title).ok().map(|(main, _)| main);
    Choice::List { folder: common_folder(programs).unwrap_or(root).into(), main }
}

/// The folder of the nearest program, if all the others are in it too.
fn common_folder(programs: &[String]) -> Option<&str> {
    let nearest = split(programs.first()?).0;
    programs.iter().all(|path| path.starts_with(nearest)).then_some(nearest)
}

fn names(root: &str, programs: &[String]) -> String {
    let shown = programs.iter().take(MOST_PROGRAMS_NAMED);
    let list = Vec::from_iter(shown.map(|path| mask_controls(&path[root.len()..]))).join(", ");
    match programs.len().saturating_sub(MOST_PROGRAMS_NAMED) {
        0 => list,
        more => format!("{list} and {more} more"),
    }
}
