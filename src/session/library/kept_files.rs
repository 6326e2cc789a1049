//! The files that programs have created or changed in a package.

use super::Package;
use crate::vfs::{Details, Kind, Location, Storage, missing_as_none};
use std::io;

pub const FILES: &str = "files";

/// A file that the library keeps.
pub struct KeptFile {
    pub parts: Vec<String>,
    pub size: u64,
    pub details: Details,
}

/// The files under `top`, with their paths from there.
pub fn files_under(storage: &mut dyn Storage, top: &Location) -> io::Result<Vec<KeptFile>> {
    let mut files = Vec::new();
    for (parts, kind) in storage.walk(top)? {
        if let Kind::File { size } = kind
            && let Some(details) = missing_as_none(storage.details(&Location::at(&parts)))?
        {
            files.push(KeptFile { parts: parts[top.parts.len()..].to_vec(), size, details });
        }
    }
    Ok(files)
}

impl Package {
    pub(super) fn open_files(&self) -> io::Result<Box<dyn Storage>> {
        self.store().open(&self.home.child(FILES))
    }

    /// Where a person finds the overlay's files.
    pub fn describe_files(&self) -> String {
        self.store().describe(&self.home.child(FILES))
    }

    /// The files that programs have created or changed.
    pub fn kept_files(&self) -> io::Result<Vec<KeptFile>> {
        let (mut storage, home) = self.open_for_listing()?;
        files_under(&mut *storage, &home.child(FILES))
    }
}
