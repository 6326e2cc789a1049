//! From a program's name to something that runs: a built-in program, a binary or a batch file.

use crate::Error;
use crate::pc::{Catalog, Program};
use crate::vfs::{Drives, Kind, join, same_name, split};
use std::collections::VecDeque;

/// The program that offers a choice among the programs of the drives.
pub const BROWSER: &str = "browse";
/// The program that makes the machine a terminal on a call to the address that it is given.
pub const TERMINAL: &str = "term";
const SHELL: &str = "shell";

/// A drive may be a whole home folder, so a search for programs looks into no more folders than this.
const MOST_FOLDERS_SEARCHED: usize = 100;
const MOST_PROGRAMS_NAMED: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileType {
    Com,
    Exe,
    Batch,
}

/// In the order in which DOS tries them.
const ENDINGS: [(&str, FileType); 3] =
    [("COM", FileType::Com), ("EXE", FileType::Exe), ("BAT", FileType::Batch)];

impl FileType {
    pub fn of(path: &str) -> Option<Self> {
        let (_, ending) = path.rsplit_once('.')?;
        ENDINGS.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(ending)).map(|(_, kind)| kind)
    }
}

/// What runs `command`, and its arguments. A file must be named with its extension.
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
        None => Ok((catalog.find(name)?, arguments.into())),
    }
}

/// The names that a program file called `name` may have.
fn file_names(name: &str) -> Vec<String> {
    match FileType::of(name) {
        Some(_) => vec![name.into()],
        None => ENDINGS.map(|(ending, _)| format!("{name}.{ending}")).into(),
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
    let (mut programs, mut folders) = (Vec::new(), VecDeque::from([top.to_owned()]));
    for _ in 0..MOST_FOLDERS_SEARCHED {
        let Some(folder) = folders.pop_front() else { break };
        for entry in drive.list(&folder).unwrap_or_default() {
            match entry.kind {
                _ if entry.name.starts_with('.') => {}
                Kind::Folder => folders.push_back(join(&folder, &entry.name)),
                Kind::File { .. } if FileType::of(&entry.name).is_some() => {
                    programs.push(join(&folder, &entry.name))
                }
                Kind::File { .. } => {}
            }
        }
    }
    programs
}

pub enum Choice<'a> {
    Program {
        path: String,
        arguments: &'a [String],
    },
    /// The user is to choose, beginning in this folder.
    Open {
        folder: String,
    },
}

/// The program under `root` that `words` begin with, or the only one.
/// The choice is left open only with `can_ask`. Errors call the drive `source`.
pub fn choose<'a>(
    drive: &mut Drives,
    root: &str,
    source: &str,
    words: &'a [String],
    can_ask: bool,
) -> Result<Choice<'a>, Error> {
    let programs = programs_below(drive, root);
    let first = words.first().map_or("", String::as_str);
    let named = find_file(drive, &format!("{root}{first}")).or_else(|| find_among(&programs, first).cloned());
    match (named, &programs[..]) {
        (Some(path), _) if !words.is_empty() => Ok(Choice::Program { path, arguments: &words[1..] }),
        (_, [only]) if FileType::of(first).is_none() => {
            Ok(Choice::Program { path: only.clone(), arguments: words })
        }
        (_, [_, _, ..]) if words.is_empty() && can_ask => {
            Ok(Choice::Open { folder: common_folder(&programs).unwrap_or(root).into() })
        }
        _ => Err(no_choice(source, first, &programs)),
    }
}

/// The folder of the nearest program, if all the others lie in it too.
fn common_folder(programs: &[String]) -> Option<&str> {
    let nearest = split(programs.first()?).0;
    programs.iter().all(|path| path.starts_with(nearest)).then_some(nearest)
}

fn no_choice(source: &str, wanted: &str, programs: &[String]) -> Error {
    let shown = programs
        .iter()
        .take(MOST_PROGRAMS_NAMED)
        .map(|path| path["C:\\".len()..].replace(char::is_control, "?"));
    let mut list = shown.collect::<Vec<_>>().join(", ");
    if programs.len() > MOST_PROGRAMS_NAMED {
        list += &format!(" and {} more", programs.len() - MOST_PROGRAMS_NAMED);
    }
    Error::usage(match (programs, wanted) {
        ([], _) => format!("{source} holds no .COM, .EXE or .BAT file"),
        (_, "") => format!("{source} holds several programs; name one after it: {list}"),
        _ => format!("{source} holds no program called {wanted}; it has {list}"),
    })
}
