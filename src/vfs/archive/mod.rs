//! A zip file as a read-only storage. A file is unpacked when it is first read.

mod names;

pub use names::Inventory;

use super::entry::Stamp;
use super::memory::Memory;
use super::sharing::OpenMode;
use super::storage::{
    Base, Details, Disposition, Entry, Kind, LARGEST_FILE, Location, Lock, OpenFile, Storage,
};
use names::parts_of;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Read, Seek};
use std::path::Path;
use zip::{CompressionMethod, ZipArchive};

/// Unpacked files stay in memory, so their total size is limited.
pub const MAX_UNPACKED_BYTES: u64 = 256 << 20;
pub const MAX_NAMES: usize = 65_536;
/// The folder in which macOS's archiver stores resource forks.
const APPLE_FOLDER: &str = "__MACOSX";

pub struct Archive<R> {
    zip: ZipArchive<R>,
    /// With their paths in the zip.
    members: Vec<Member>,
    tree: Memory,
    /// The index in the zip of each file that has not been unpacked yet.
    packed: BTreeMap<Vec<String>, usize>,
    fingerprint: u32,
}

#[derive(Clone)]
struct Member {
    number: usize,
    parts: Vec<String>,
    kind: Kind,
    stamp: Stamp,
    checksum: u32,
}

pub fn has_zip_name(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
}

fn invalid_data(reason: impl Into<String>) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, reason.into())
}

fn damaged<E>(_: E) -> io::Error {
    invalid_data("the zip file is damaged")
}

/// Returns `None` for entries that are skipped: the root, symbolic links and macOS's metadata.
fn member(zip: &ZipArchive<impl Read + Seek>, number: usize) -> io::Result<Option<Member>> {
    use CompressionMethod::{Deflated, Implode, Reduce, Shrink, Stored};
    let entry = zip.by_index_data(number).map_err(damaged)?;
    let name = entry.name().unwrap_or_else(|_| String::from_utf8_lossy(entry.name_raw()));
    let parts = parts_of(&name)?;
    if parts.first().is_none_or(|first| first == APPLE_FOLDER) || entry.is_symlink() {
        return Ok(None);
    }
    let kind = if entry.is_dir() { Kind::Folder } else { Kind::File { size: entry.size() } };
    if entry.encrypted() {
        return Err(invalid_data(format!("{name:?} needs a password")));
    }
    if !matches!(entry.compression(), Stored | Deflated | Shrink | Reduce(_) | Implode) {
        return Err(invalid_data(format!("{name:?} uses an unsupported compression method")));
    }
    if kind.size() > LARGEST_FILE {
        return Err(invalid_data(format!("{name:?} unpacks to more than {} MB", LARGEST_FILE >> 20)));
    }
    let stamp = entry.last_modified().map(|time| Stamp { date: time.datepart(), time: time.timepart() });
    let stamp = stamp.filter(|stamp| stamp.moment().is_some()).unwrap_or_default();
    Ok(Some(Member { number, parts, kind, stamp, checksum: entry.crc32() }))
}

/// The only folder in the zip's root, and whether there are files beside it.
fn top_folder(members: &[Member]) -> Option<(&str, bool)> {
    let is_in_folder = |member: &&Member| member.parts.len() > 1 || member.kind == Kind::Folder;
    let top = &members.iter().find(is_in_folder)?.parts[0];
    let is_only = members.iter().filter(is_in_folder).all(|member| member.parts[0] == *top);
    is_only.then(|| (top.as_str(), !members.iter().all(|member| is_in_folder(&member))))
}

fn inventory_of(members: &[Member]) -> Inventory {
    let files = members.iter().filter(|member| member.kind != Kind::Folder);
    Inventory(files.map(|member| (member.parts.join("/"), member.checksum)).collect())
}

impl<R: Read + Seek> Archive<R> {
    /// Reads the central directory. Fails if any entry is unsafe or unsupported.
    pub fn open(source: R) -> io::Result<Self> {
        let zip = ZipArchive::new(source).map_err(|_| invalid_data("not a zip file, or a damaged one"))?;
        let mut members = Vec::new();
        for number in 0..zip.len().min(MAX_NAMES + 1) {
            members.extend(member(&zip, number)?);
        }
        if members.iter().map(|member| member.kind.size()).sum::<u64>() > MAX_UNPACKED_BYTES {
            return Err(invalid_data(format!("it unpacks to more than {} MB", MAX_UNPACKED_BYTES >> 20)));
        }
        let (tree, packed) = Default::default();
        let mut archive = Self { zip, members, tree, packed, fingerprint: 0 };
        archive
            .set_root(top_folder(&archive.members).is_some_and(|(_, has_files_beside)| !has_files_beside))?;
        Ok(archive)
    }

    /// Whether the zip's root has exactly one folder.
    pub fn has_top_folder(&self) -> bool {
        top_folder(&self.members).is_some()
    }

    /// Whether that folder is the root of the drive. At first it is, unless there are files beside it.
    pub fn is_top_folder_root(&self) -> bool {
        self.tree.root_alias.is_some()
    }

    /// Sorting puts each folder before its contents.
    fn sorted_members(&self, is_top_folder_root: bool) -> Vec<Member> {
        let mut members = self.members.clone();
        if is_top_folder_root {
            members.retain(|member| member.parts.len() > 1 || member.kind != Kind::Folder);
            for member in members.iter_mut().filter(|member| member.parts.len() > 1) {
                member.parts.remove(0);
            }
        }
        members.sort_by(|one, other| one.parts.cmp(&other.parts));
        members
    }

    pub fn inventory(&self, is_top_folder_root: bool) -> Inventory {
        inventory_of(&self.sorted_members(is_top_folder_root))
    }

    pub fn set_root(&mut self, is_top_folder_root: bool) -> io::Result<()> {
        let top = top_folder(&self.members).filter(|_| is_top_folder_root);
        let members = self.sorted_members(top.is_some());
        self.tree = Memory::default();
        self.tree.root_alias = top.map(|(name, _)| name.into());
        self.packed.clear();
        self.fingerprint = inventory_of(&members).fingerprint();
        let mut folders = BTreeMap::new();
        for member in members {
            self.add(member, &mut folders)?;
            if self.tree.name_count().max(self.zip.len()) > MAX_NAMES {
                return Err(invalid_data(format!("it holds more than {MAX_NAMES} files and folders")));
            }
        }
        Ok(())
    }

    /// Attributes are dropped, as PKUNZIP does, so that a game copied from a CD can write to its files.
    /// As in DOS, folders that differ only in letter case are one. `folders` has their first spellings.
    fn add(&mut self, member: Member, folders: &mut BTreeMap<Vec<String>, Vec<String>>) -> io::Result<()> {
        let Member { number, mut parts, kind, stamp, .. } = member;
        let mut key = Vec::new();
        for depth in 0..parts.len() - usize::from(kind != Kind::Folder) {
            key.push(parts[depth].to_uppercase());
            let spelling = folders.entry(key.clone()).or_insert_with(|| parts[..=depth].to_vec());
            parts[depth].clone_from(&spelling[depth]);
            // A file has the same name as this folder, and gives way.
            self.packed.remove(&parts[..=depth]);
        }
        match kind {
            Kind::Folder => self.tree.insert(&parts, None),
            Kind::File { .. } if self.tree.kind(&Location::at(&parts))?.is_some() => return Ok(()),
            Kind::File { size } => {
                self.tree.insert_unread(&parts, size);
                self.packed.insert(parts.clone(), number);
            }
        }
        self.tree.set_details(&parts, Details { stamp, ..Details::plain(kind) })
    }

    fn unpack(&mut self, file: &Location) -> io::Result<()> {
        let Some(&number) = self.packed.get(&file.parts) else { return Ok(()) };
        let size = self.tree.kind(file)?.map_or(0, Kind::size);
        let mut bytes = Vec::new();
        // Reading one byte more detects a wrong declared size. Reading to the end verifies the checksum.
        let member = self.zip.by_index(number).map_err(damaged)?;
        member.take(size + 1).read_to_end(&mut bytes).map_err(damaged)?;
        if bytes.len() as u64 != size {
            return Err(damaged(()));
        }
        self.tree.insert(&file.parts, Some(bytes));
        self.packed.remove(&file.parts);
        Ok(())
    }
}

impl<R: Read + Seek> Storage for Archive<R> {
    fn as_base(&self) -> Base {
        Base::Zip(self.fingerprint)
    }

    fn root_alias(&self) -> Option<String> {
        self.tree.root_alias()
    }

    fn kind(&mut self, location: &Location) -> io::Result<Option<Kind>> {
        self.tree.kind(location)
    }

    fn list(&mut self, folder: &Location) -> io::Result<Vec<Entry>> {
        self.tree.list(folder)
    }

    fn details(&mut self, location: &Location) -> io::Result<Details> {
        self.tree.details(location)
    }

    fn read(&mut self, file: &Location) -> io::Result<Vec<u8>> {
        self.unpack(file)?;
        self.tree.read(file)
    }

    fn open(&mut self, file: &Location, mode: OpenMode, how: Disposition) -> io::Result<Box<dyn OpenFile>> {
        if mode.writes() || how != Disposition::Existing {
            return Err(ErrorKind::ReadOnlyFilesystem.into());
        }
        self.unpack(file)?;
        self.tree.open(file, mode, how)
    }

    fn lock(&mut self, folder: &Location) -> io::Result<Lock> {
        self.tree.lock(folder)
    }
}

#[cfg(test)]
mod tests;
