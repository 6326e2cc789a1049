//! Operations on a storage that involve several files and folders.

use super::{Disposition, Kind, Location, Storage};
use crate::vfs::sharing::{Access, OpenMode, Sharing};
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};

impl dyn Storage + '_ {
    /// Every file and folder under `top`, sorted by path. What another process removes meanwhile is left out.
    pub fn walk(&mut self, top: &Location) -> io::Result<BTreeMap<Vec<String>, Kind>> {
        let (mut found, mut folders) = (BTreeMap::new(), vec![top.clone()]);
        while let Some(folder) = folders.pop() {
            for entry in missing_as_none(self.list(&folder))?.unwrap_or_default() {
                let location = folder.child(&entry.name);
                found.insert(location.parts.clone(), entry.kind);
                // A link can lead back to its parent.
                if entry.kind == Kind::Folder && !self.is_link(&location) {
                    folders.push(location);
                }
            }
        }
        Ok(found)
    }

    /// Creates `folder` and its parents, where they are missing.
    pub fn make_folders(&mut self, folder: &Location) -> io::Result<()> {
        if self.kind(folder)? == Some(Kind::Folder) || folder.parts.is_empty() {
            return Ok(());
        }
        self.make_folders(&folder.parent())?;
        match self.make_folder(folder) {
            // Another process has made it.
            Err(_) if self.kind(folder)? == Some(Kind::Folder) => Ok(()),
            made => made,
        }
    }

    /// Replaces a file atomically, and creates the folders that lead to it.
    pub fn put(&mut self, file: &Location, bytes: &[u8]) -> io::Result<()> {
        self.make_folders(&file.parent())?;
        self.write(file, bytes)
    }

    /// Like [`Storage::read`], but for files of up to `limit` bytes.
    pub fn read_up_to(&mut self, file: &Location, limit: u64) -> io::Result<Vec<u8>> {
        let size = self.kind(file)?.map_or(0, Kind::size);
        if size <= super::LARGEST_FILE || size > limit {
            return self.read(file);
        }
        let mode = OpenMode { access: Access::Read, sharing: Sharing::Compatible };
        let mut bytes = vec![0; size as usize];
        let length = self.open(file, mode, Disposition::Existing)?.read_at(0, &mut bytes)?;
        bytes.truncate(length);
        Ok(bytes)
    }

    /// Whether `file` exists and has these bytes.
    pub fn holds(&mut self, file: &Location, bytes: &[u8]) -> io::Result<bool> {
        let size = bytes.len() as u64;
        Ok(self.kind(file)? == Some(Kind::File { size }) && self.read_up_to(file, size)? == bytes)
    }

    /// Whether another process has the file open.
    pub fn is_in_use(&mut self, file: &Location) -> bool {
        let mode = OpenMode { access: Access::Read, sharing: Sharing::DenyAll };
        self.open(file, mode, Disposition::Existing)
            .is_err_and(|cause| cause.kind() == ErrorKind::ResourceBusy)
    }

    /// Removes a file, or a folder with all that is in it.
    pub fn remove_all(&mut self, top: &Location) -> io::Result<()> {
        if self.kind(top)? == Some(Kind::Folder) && !self.is_link(top) {
            for parts in self.walk(top)?.keys().rev() {
                self.remove(&Location::at(parts))?;
            }
        }
        missing_as_none(self.remove(top)).map(drop)
    }
}

pub fn missing_as_none<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}
