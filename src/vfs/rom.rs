//! The files that the machine ships with. `roms/PROGRAM/NAME` appears as `C:\NAME`.

use super::storage::{Entry, Kind};
use include_dir::{Dir, DirEntry, include_dir};

static ROMS: Dir = include_dir!("$CARGO_MANIFEST_DIR/roms");

fn name(entry: &'static DirEntry) -> &'static str {
    entry.path().file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn children(parts: &[String]) -> Vec<&'static DirEntry<'static>> {
    match parts {
        [] => ROMS.dirs().flat_map(Dir::entries).collect(),
        _ => find(parts).map(|folder| folder.children().iter().collect()).unwrap_or_default(),
    }
}

fn find(parts: &[String]) -> Option<&'static DirEntry<'static>> {
    let (last, parent) = parts.split_last()?;
    children(parent).into_iter().find(|entry| name(entry).eq_ignore_ascii_case(last))
}

fn kind_of(entry: &DirEntry) -> Kind {
    entry.as_file().map_or(Kind::Folder, |file| Kind::File { size: file.contents().len() as u64 })
}

pub fn kind(parts: &[String]) -> Option<Kind> {
    find(parts).map(kind_of)
}

pub fn read(parts: &[String]) -> Option<&'static [u8]> {
    find(parts)?.as_file().map(|file| file.contents())
}

pub fn list(parts: &[String]) -> Vec<Entry> {
    let entry = |child| Entry { name: name(child).into(), kind: kind_of(child) };
    children(parts).into_iter().map(entry).collect()
}
