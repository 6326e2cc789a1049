//! Resolves a program's name to a built-in program, a binary or a batch file.

use crate::Error;
use crate::pc::{Catalog, Program};
use crate::vfs::{Drives, Kind, join, same_name, split};
use std::collections::VecDeque;

/// The program that offers a choice among the programs of the drives.
pub const BROWSER: &str = "browse";
/// The terminal program, which dials the address that it is given.
pub const TERMINAL: &str = "term";
/// As a program's name, this boots the diskette.
pub const BOOT: &str = "A:";
const SHELL: &str = "shell";

/// A drive may be a whole home folder, so a search for programs visits at most this many folders.
const MAX_FOLDERS_SEARCHED: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileType {
    Com,
    Exe,
    Batch,
}

/// In the order in which DOS tries them.
const EXTENSIONS: [(&str, FileType); 3] =
    [("COM", FileType::Com), ("EXE", FileType::Exe), ("BAT", FileType::Batch)];

impl FileType {
    pub fn of(path: &str) -> Option<Self> {
        let (_, extension) = path.rsplit_once('.')?;
        EXTENSIONS.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(extension)).map(|(_, kind)| kind)
    }
}

/// The program that runs `name`, and its arguments. A file must be named with its extension.
pub fn program_for(
    catalog: &Catalog,
    name: &str,
    arguments: &[String],
) -> Result<(Program, Vec<String>), Error> {
    if let Ok(program) = catalog.find(name) {
        return Ok((program, arguments.into()));
    }
    match FileType::of(name) {
        // In a batch job the shell would take a leading `/` for the host's root.
        Some(FileType::Batch) => Ok((catalog.find(SHELL)?, [&[name.replace('/', "\\")], arguments].concat())),
        Some(_) => Ok((Program::binary(name), arguments.into())),
        None if same_name(name, BOOT) => Ok((Program::boot_sector(), Vec::new())),
        None => Ok((catalog.find(name)?, arguments.into())),
    }
}

/// The names that a program file called `name` may have.
fn file_names(name: &str) -> Vec<String> {
    match FileType::of(name) {
        Some(_) => vec![name.into()],
        None => EXTENSIONS.map(|(extension, _)| format!("{name}.{extension}")).into(),
    }
}

/// The path of the program file that `name` means, with its extension.
pub fn find_file(drive: &mut Drives, name: &str) -> Option<String> {
    file_names(name).into_iter().find(|path| matches!(drive.kind(path), Ok(Some(Kind::File { .. }))))
}

/// The first of `paths` that ends in the program file `name`.
pub fn find_among<'a>(paths: &'a [String], name: &str) -> Option<&'a String> {
    file_names(name).iter().find_map(|name| paths.iter().find(|path| same_name(split(path).1, name)))
}

/// The paths of the program files in `top` and the folders below it, the nearest first.
pub fn programs_below(drive: &mut Drives, top: &str) -> Vec<String> {
    files_below(drive, top, &|name| FileType::of(name).is_some())
}

pub fn files_below(drive: &mut Drives, top: &str, is_wanted: &dyn Fn(&str) -> bool) -> Vec<String> {
    let (mut files, mut folders) = (Vec::new(), VecDeque::from([top.to_owned()]));
    for _ in 0..MAX_FOLDERS_SEARCHED {
        let Some(folder) = folders.pop_front() else { break };
        for entry in drive.list(&folder).unwrap_or_default() {
            match entry.kind {
                _ if entry.name.starts_with('.') => {}
                Kind::Folder => folders.push_back(join(&folder, &entry.name)),
                Kind::File { .. } if is_wanted(&entry.name) => files.push(join(&folder, &entry.name)),
                Kind::File { .. } => {}
            }
        }
    }
    files
}
