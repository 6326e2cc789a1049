//! The drop files in `C:\NODEn`. They last as long as the call, since a door may be told another node than b800 is.

use super::ROOT;
use super::drop_file::{self, CallerInfo, NodeInfo};
use super::nodes::{LAST_NODE, Nodes};
use crate::Error;
use crate::os::native::Native;
use crate::session::Launch;
use crate::vfs::{DRIVE_C, Drives, Location, join};
use std::fs;
use std::path::{Path, PathBuf};

const PREFIX: &str = "NODE";
/// Names the files of its folder that are b800's to delete. A BBS may write its own beside them.
const LIST: &str = "B800.LST";

pub fn folder_of(node: u32) -> String {
    format!("{ROOT}{PREFIX}{node}")
}

fn node_named(folder: &str) -> Option<u32> {
    folder.to_uppercase().strip_prefix(PREFIX)?.parse().ok()
}

/// The node whose folder this host folder is, if `drive` is C:.
pub fn node_at(folder: &Path, drive: &Path) -> Option<u32> {
    let node = node_named(folder.strip_prefix(drive.canonicalize().ok()?).ok()?.to_str()?)?;
    (1..=LAST_NODE).contains(&node).then_some(node)
}

/// Whether it is a drop file of another node than `own`.
pub fn is_other_callers(own: u32, file: &Location) -> bool {
    let [folder, name] = &file.parts[..] else { return false };
    node_named(folder).is_some_and(|node| node != own) && drop_file::has_drop_file_name(name)
}

/// Deletes the files that it has written when it is dropped.
pub struct NodeFolder {
    drives: Drives,
    is_host_folder: bool,
    folder: String,
    /// The real path of the BBS's drop file, or of the folder that holds it.
    boards_own: Option<PathBuf>,
    written: Vec<(String, Vec<u8>)>,
}

impl NodeFolder {
    pub fn open(launch: &Launch, node_info: &NodeInfo, boards_own: Option<&Path>) -> Result<Self, Error> {
        let mut drives =
            launch.mounts(&Native)?.storages.remove(&DRIVE_C).map(Drives::new).unwrap_or_default();
        drives.now = node_info.now.into();
        Ok(Self {
            drives,
            is_host_folder: launch.options.drive.as_ref().is_some_and(|drive| drive.is_dir()),
            folder: node_info.folder.clone(),
            boards_own: boards_own.and_then(|path| path.canonicalize().ok()),
            written: Vec::new(),
        })
    }

    pub fn has_files(&mut self) -> bool {
        self.drives.list(&self.folder).is_ok_and(|files| !files.is_empty())
    }

    /// Drop files need not survive a power cut, so in a host folder they bypass the drive, which waits for the disk.
    fn host_path(&mut self, file: &str) -> Option<String> {
        self.drives.host_path(file).filter(|_| self.is_host_folder)
    }

    fn is_boards_own(&mut self, file: &str) -> bool {
        let real = self.host_path(file).and_then(|path| fs::canonicalize(path).ok());
        real.zip(self.boards_own.as_deref())
            .is_some_and(|(real, own)| real == own || real.parent() == Some(own))
    }

    fn put(&mut self, file: &str, bytes: &[u8]) -> Result<(), Error> {
        match self.host_path(file) {
            Some(path) => fs::write(&path, bytes).map_err(|cause| Error::file(&path, &cause)),
            None => self.drives.write(file, bytes),
        }
    }

    /// Reads the file first, or the library would set aside one that another process has written.
    fn delete(&mut self, file: &str) -> Result<(), Error> {
        if self.drives.read_if_present(file)?.is_none() {
            return Ok(());
        }
        match self.host_path(file) {
            Some(path) => fs::remove_file(&path).map_err(|cause| Error::file(&path, &cause)),
            None => self.drives.remove(file),
        }
    }

    pub fn write(&mut self, user: &CallerInfo, node_info: &NodeInfo) -> Result<(), Error> {
        if self.drives.kind(&self.folder)?.is_none() {
            self.drives.make_folder(&self.folder)?;
        }
        let files = drop_file::write_all(user, node_info);
        let mut ours = files.clone();
        ours.retain(|(name, _)| !self.is_boards_own(&join(&self.folder, name)));
        let list: String = ours.iter().flat_map(|(name, _)| [name, "\r\n"]).collect();
        self.put(&join(&self.folder, LIST), list.as_bytes())?;
        self.written = ours;
        files.iter().try_for_each(|(name, bytes)| self.put(&join(&self.folder, name), bytes))
    }

    /// Deletes what is left on the nodes that are not in use. Returns what went wrong.
    pub fn clear_idle_nodes(&mut self, nodes: &Nodes) -> Vec<Error> {
        let entries = self.drives.list(ROOT).unwrap_or_default().into_iter();
        let numbers = entries.filter_map(|entry| node_named(&entry.name));
        numbers.filter_map(|node| self.clear_if_idle(node, nodes).err()).collect()
    }

    fn clear_if_idle(&mut self, node: u32, nodes: &Nodes) -> Result<(), Error> {
        let folder = folder_of(node);
        let Ok(list) = self.drives.read(&join(&folder, LIST)) else { return Ok(()) };
        if !nodes.are_shared() || nodes.caller(node).is_some() {
            return Ok(());
        }
        let list = String::from_utf8_lossy(&list);
        let is_name = |name: &&str| name.chars().all(|glyph| glyph.is_ascii_alphanumeric() || glyph == '.');
        for name in list.split_whitespace().filter(is_name).chain([LIST]) {
            let file = join(&folder, name);
            if !self.is_boards_own(&file) {
                self.delete(&file)?;
            }
        }
        Ok(())
    }
}

/// A file that the door has changed may hold results for the BBS, so it stays until the next call starts.
impl Drop for NodeFolder {
    fn drop(&mut self) {
        let mut is_cleared = !self.written.is_empty();
        for (name, bytes) in std::mem::take(&mut self.written) {
            let file = join(&self.folder, &name);
            let is_changed = self.drives.read(&file).is_ok_and(|present| present != bytes);
            is_cleared &= !is_changed && self.delete(&file).is_ok();
        }
        if is_cleared {
            self.delete(&join(&self.folder, LIST)).ok();
        }
    }
}
