//! `folder NAME from PATH`: a copy of a host folder or zip file on a drive in memory.

use super::layout::MAX_DEPTH;
use crate::vfs::{Details, Entry, Kind, Location, Memory, Storage, same_name};
use std::io;

fn entries(memory: &mut Memory, folder: &[String]) -> Vec<Entry> {
    memory.list(&Location { parts: folder.into(), anywhere: false }).unwrap_or_default()
}

fn existing_name(entries: &[Entry], name: &str) -> String {
    let exact = entries.iter().find(|entry| entry.name == name);
    let known = exact.or_else(|| entries.iter().find(|entry| same_name(&entry.name, name)));
    known.map_or(name, |entry| &entry.name).into()
}

/// The path, with each existing component in the letter case that it has on the drive.
pub fn with_existing_case(memory: &mut Memory, mut parts: Vec<String>) -> Vec<String> {
    for depth in 0..parts.len() {
        parts[depth] = existing_name(&entries(memory, &parts[..depth]), &parts[depth]);
    }
    parts
}

/// Copies the folder `from` of `original` into the folder `to`.
pub fn copy_folder(
    original: &mut dyn Storage,
    from: &Location,
    memory: &mut Memory,
    to: &[String],
) -> io::Result<()> {
    if to.len() > MAX_DEPTH {
        return Err(io::Error::other(format!("its folders lie more than {MAX_DEPTH} deep")));
    }
    let earlier = entries(memory, to);
    for Entry { name, kind } in original.list(from)? {
        let (from, to) = (from.child(&name), [to, &[existing_name(&earlier, &name)]].concat());
        let named = |cause: io::Error| io::Error::other(format!("{}: {cause}", from.parts.join("/")));
        let bytes = if kind == Kind::Folder { None } else { Some(original.read(&from).map_err(named)?) };
        memory.insert(&to, bytes);
        let details = original.details(&from).map_err(named)?;
        if details != Details::plain(kind) {
            memory.set_details(&to, details)?;
        }
        if memory.is_overfull() {
            return Err(io::Error::other("the drive is full"));
        }
        if kind == Kind::Folder {
            copy_folder(original, &from, memory, &to)?;
        }
    }
    Ok(())
}
