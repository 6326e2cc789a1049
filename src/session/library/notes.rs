//! Tells the files that make up a package from the notes that come with it.

use crate::programs::launch::FileType;
use crate::session::package::is_junk;
use crate::vfs::wildcard::stem_and_extension;
use crate::vfs::{same_name, split};

/// No DOS program takes its data from these.
const NOTE_EXTENSIONS: [&str; 12] =
    ["diz", "nfo", "md", "pdf", "rtf", "docx", "odt", "htm", "html", "url", "jpg", "png"];
/// These are usually for the reader, but an engine may read its game from one.
const TEXT_EXTENSIONS: [&str; 9] = ["", "txt", "doc", "asc", "ans", "faq", "me", "1st", "now"];
const NOTE_STEMS: [&str; 3] = ["read", "note", "mynote"];
const SYSTEM_FILES: [&str; 3] = ["Thumbs.db", "desktop.ini", "Icon"];

fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let extension = stem_and_extension(split(path).1).1;
    extensions.iter().any(|known| same_name(known, extension))
}

/// Whether the package is the same with this file, without it, or with another version of it.
pub fn is_note(path: &str) -> bool {
    let name = split(path).1.to_lowercase();
    let has_note_name = NOTE_STEMS.iter().any(|stem| name.starts_with(stem));
    has_extension(path, &NOTE_EXTENSIONS)
        || (has_note_name && has_extension(path, &TEXT_EXTENSIONS))
        || SYSTEM_FILES.iter().any(|known| same_name(known, &name))
        || path.split('/').any(is_junk)
}

pub fn may_be_note(path: &str) -> bool {
    is_note(path) || has_extension(path, &TEXT_EXTENSIONS)
}

pub fn is_program(path: &str) -> bool {
    matches!(FileType::of(path), Some(FileType::Com | FileType::Exe))
}
