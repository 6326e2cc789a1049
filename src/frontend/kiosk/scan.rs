//! Finds the programs, folders and zips in the kiosk's folder.

use super::exhibit::Exhibit;
use super::transliterator::Transliterator;
use super::{description, picture};
use crate::Error;
use crate::os::folder::Folder;
use crate::os::library::{is_archive, open_archive};
use crate::os::state_files;
use crate::programs::launch::{BOOT, FileType, programs_below};
use crate::session::package::{self, is_helper, is_junk, why_unusable};
use crate::vfs::wildcard::stem;
use crate::vfs::{DRIVE_C, Drives, join, same_name, split};
use std::path::{Path, PathBuf};

const DESCRIPTION_FILE: &str = "FILE_ID.DIZ";
const LARGEST_DESCRIPTION: u64 = 16 << 10;
/// How deep to search in folders that hold only other folders.
const MAX_DEPTH: usize = 4;
const MAX_OTHERS_NAMED: usize = 8;

/// The result of searching a folder.
#[derive(Default)]
pub struct FolderScan {
    /// Sorted by title.
    pub exhibits: Vec<Exhibit>,
    /// The name of each file or folder that was skipped, and the reason.
    pub skipped: Vec<(String, String)>,
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

fn read_description(drives: &mut Drives, path: &str) -> Option<Vec<u8>> {
    drives.kind(path).ok()?.filter(|kind| kind.size() <= LARGEST_DESCRIPTION)?;
    drives.read(path).ok()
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
    file_in(path.parent()?, &bare_name(path), &[extension])
}

/// The file that has this name and the earliest of the extensions.
fn file_in(folder: &Path, name: &str, extensions: &[&str]) -> Option<PathBuf> {
    let inside = children(folder).ok()?;
    let with_extension = |extension| {
        let wanted = format!("{name}.{extension}");
        inside.iter().find(|other| same_name(&file_name(other), &wanted) && other.is_file())
    };
    extensions.iter().find_map(with_extension).cloned()
}

pub fn picture_in(folder: &Path, name: &str) -> Option<PathBuf> {
    file_in(folder, name, &picture::EXTENSIONS)
}

pub fn children(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries = folder.read_dir().map_err(|cause| Error::file(folder.display(), &cause))?;
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| !is_junk(&file_name(path)));
    paths.sort();
    Ok(paths)
}

fn is_program(path: &Path) -> bool {
    path.is_file() && FileType::of(&file_name(path)).is_some()
}

/// Opens a zip file or a folder as a drive.
pub fn open_drive(source: &Path) -> Result<Drives, Error> {
    if is_archive(source) {
        return Ok(Drives::new(Box::new(open_archive(source, None)?)));
    }
    let folder = Folder::open(source).map_err(|cause| Error::file(source.display(), &cause))?;
    Ok(Drives::new(Box::new(folder)))
}

/// The menu entry for a program, folder or zip. `wanted` names the file to run inside a folder or zip.
pub fn exhibit(path: &Path, name: &str, wanted: Option<&str>) -> Result<Exhibit, String> {
    let is_loose = is_program(path);
    // Follows a symbolic link, since the program's data files are beside its target.
    let real = path.canonicalize().map_err(|cause| Error::file(path.display(), &cause).to_string())?;
    let source = real.parent().filter(|_| is_loose).unwrap_or(path);
    if !source.is_dir() && !is_archive(source) {
        return Err("it is not a .COM, .EXE or .BAT file, an archive, a diskette image or a folder".into());
    }
    let mut drives = open_drive(source).map_err(|error| error.to_string())?;
    let is_diskette = drives.diskettes(DRIVE_C).is_some();
    let has_no_program = is_diskette && package::programs(&mut drives, "\\").is_empty();
    let boots = is_diskette
        && wanted.map_or_else(
            || has_no_program && package::boots_itself(&mut drives, DRIVE_C),
            |name| same_name(name, BOOT),
        );
    let (program, others) = if boots {
        (format!("\\{BOOT}"), Vec::new())
    } else if is_loose {
        (format!("\\{}", file_name(&real)), Vec::new())
    } else {
        let programs = package::programs(&mut drives, "\\");
        if let Some(wanted) = wanted {
            let found = package::find_named(&mut drives, "\\", &programs, wanted);
            (found.ok_or_else(|| format!("it holds no program called {wanted}"))?, Vec::new())
        } else {
            package::main_program(&mut drives, &programs, &bare_name(path))?
        }
    };
    if let Some(cause) = why_unusable(&mut drives, &program).filter(|_| !boots) {
        return Err(cause);
    }
    let (folder, file) = split(&program);
    let beside = companion(path, "diz")
        .and_then(|diz| read_description(&mut open_drive(diz.parent()?).ok()?, &file_name(&diz)));
    // In a folder with several loose programs, a FILE_ID.DIZ could describe any of them, so it is ignored.
    let is_alone = || {
        let is_other_program =
            |other: &PathBuf| *other != real && is_program(other) && !is_helper(&file_name(other));
        !children(source).unwrap_or_default().iter().any(is_other_program)
    };
    let mut inside = [folder, "\\"].into_iter().filter(|_| !is_loose || is_alone());
    let bytes = beside
        .or_else(|| inside.find_map(|folder| read_description(&mut drives, &join(folder, DESCRIPTION_FILE))));
    let mut transliterator = Transliterator::default();
    let title = transliterator.line(&title_of(path));
    let caption = description::caption(&bytes.unwrap_or_default(), &mut transliterator);
    let mut exhibit = Exhibit::new(name, file, title, caption);
    exhibit.is_loose = is_loose;
    exhibit.picture_file = picture_in(path.parent().unwrap_or(path), &bare_name(path));
    exhibit.options.drive = Some(source.into());
    exhibit.options.cd = Some(format!("{}:{folder}", if is_diskette { 'A' } else { 'C' }));
    if is_diskette {
        exhibit.options.diskettes = vec![source.into()];
        exhibit.options.is_drive_default = true;
    }
    if wanted.is_none() {
        exhibit.recording = companion(path, "script");
        exhibit.state = companion(path, state_files::EXTENSION);
    }
    exhibit.notes.extend(transliterator.note());
    if !others.is_empty() {
        let names: Vec<&str> = others.iter().take(MAX_OTHERS_NAMED).map(|path| split(path).1).collect();
        let more = if others.len() > names.len() { " and more" } else { "" };
        let note = format!("{file} was chosen over {}{more}; set `run` to choose another", names.join(", "));
        exhibit.notes.push(note);
    }
    Ok(exhibit)
}

/// Whether a folder only groups programs that have folders or zips of their own.
fn is_group(folder: &Path) -> bool {
    let inside = children(folder).unwrap_or_default();
    if inside.iter().any(|path| is_program(path) || same_name(&file_name(path), DESCRIPTION_FILE)) {
        return false;
    }
    let has_programs = |path: &&PathBuf| {
        open_drive(path).is_ok_and(|mut drives| !programs_below(&mut drives, "\\").is_empty())
    };
    inside.iter().any(|path| is_archive(path))
        || inside.iter().filter(|path| path.is_dir()).filter(has_programs).count() > 1
}

/// Puts `Level 9` before `Level 10`.
fn sorting_key(title: &str) -> Vec<(String, u64)> {
    let plain = title.chars().filter_map(deunicode::deunicode_char);
    let title: Vec<char> = plain.collect::<String>().to_lowercase().chars().collect();
    let pieces = title.chunk_by(|one, next| !one.is_ascii_digit() || next.is_ascii_digit());
    let piece_key = |piece| {
        let piece = String::from_iter(piece);
        let words = piece.trim_end_matches(|glyph: char| glyph.is_ascii_digit());
        (words.into(), piece[words.len()..].parse().unwrap_or_default())
    };
    pieces.map(piece_key).collect()
}

impl FolderScan {
    /// `path` may also be a single zip or program.
    pub fn of(path: &Path) -> Result<Self, Error> {
        let mut scan = Self::default();
        if path.is_file() {
            scan.add(path, &file_name(path));
        } else {
            scan.search(path, "", 0)?;
        }
        scan.exhibits.sort_by_cached_key(|exhibit| sorting_key(&exhibit.entry.title));
        Ok(scan)
    }

    fn search(&mut self, folder: &Path, prefix: &str, depth: usize) -> Result<(), Error> {
        let paths = children(folder)?;
        let is_main = |path: &PathBuf| {
            path.is_dir() || is_archive(path) || (is_program(path) && !is_helper(&file_name(path)))
        };
        let has_main = paths.iter().any(is_main);
        for path in &paths {
            let name = format!("{prefix}{}", file_name(path));
            if path.is_dir() && depth < MAX_DEPTH && is_group(path) {
                self.search(path, &format!("{name}/"), depth + 1)?;
            } else if is_main(path) || (is_program(path) && !has_main) {
                self.add(path, &name);
            } else if is_program(path) {
                self.skipped
                    .push((name, "it looks like a helper; add a [[program]] table to list it".into()));
            }
        }
        Ok(())
    }

    fn add(&mut self, path: &Path, name: &str) {
        match exhibit(path, name, None) {
            Ok(exhibit) => self.exhibits.push(exhibit),
            Err(reason) => self.skipped.push((name.into(), reason)),
        }
    }
}

/// Finds `name` below `folder`, in any letter case and with or without its extension.
pub fn locate(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut path = PathBuf::from(if Path::new(name).has_root() { Path::new("/") } else { folder });
    for part in name.split(['/', '\\']).filter(|part| !part.is_empty()) {
        if path.join(part).exists() {
            path.push(part);
            continue;
        }
        let inside = children(&path).ok()?;
        let whole = inside.iter().find(|other| same_name(&file_name(other), part));
        let is_runnable = |other: &&PathBuf| is_program(other) || is_archive(other);
        let bare = || inside.iter().filter(is_runnable).find(|other| same_name(&bare_name(other), part));
        path = whole.or_else(bare)?.clone();
    }
    Some(path)
}
