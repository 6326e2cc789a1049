//! A zip file as a read-only storage. A file is unpacked when it is first read.

use super::entry::Stamp;
use super::memory::Memory;
use super::sharing::OpenMode;
use super::storage::{
    Base, Details, Disposition, Entry, Kind, LARGEST_FILE, Location, Lock, OpenFile, Storage,
};
use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Read, Seek};
use std::path::Path;
use zip::{CompressionMethod, ZipArchive};

/// Unpacked files stay in memory, so their total size is limited.
pub const MAX_UNPACKED_BYTES: u64 = 256 << 20;
pub const MAX_NAMES: usize = 65_536;
const MAX_NAME_LENGTH: usize = 255;
const MAX_DEPTH: usize = 16;
/// The folder in which macOS's archiver stores resource forks.
const APPLE_FOLDER: &str = "__MACOSX";

pub struct Archive<R> {
    zip: ZipArchive<R>,
    tree: Memory,
    /// The index in the zip of each file that has not been unpacked yet.
    packed: BTreeMap<Vec<String>, usize>,
    fingerprint: u32,
}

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

/// Early archivers wrote DOS's `\` between the names.
fn parts_of(name: &str) -> io::Result<Vec<String>> {
    let parts: Vec<&str> = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    if name.starts_with(['/', '\\']) || name.contains(':') || parts.contains(&"..") {
        return Err(invalid_data(format!("the name {name:.MAX_NAME_LENGTH$?} leads out of the zip file")));
    }
    if name.len() > MAX_NAME_LENGTH || parts.len() > MAX_DEPTH {
        let reason = format!("a name has more than {MAX_NAME_LENGTH} bytes or {MAX_DEPTH} parts");
        return Err(invalid_data(reason));
    }
    if name.contains(char::is_control) {
        return Err(invalid_data(format!("{name:?} is not a valid file name")));
    }
    Ok(parts.into_iter().map(String::from).collect())
}

/// Returns `None` for entries that are skipped: the root, symbolic links and macOS's metadata.
fn member(zip: &ZipArchive<impl Read + Seek>, number: usize) -> io::Result<Option<Member>> {
    use CompressionMethod::{Deflated, Implode, Reduce, Shrink, Stored};
    let entry = zip.by_index_data(number).map_err(damaged)?;
    let name = entry.name().map_err(damaged)?;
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

fn strip_top_folder(members: &mut Vec<Member>) {
    let Some(top) = members.first().map(|member| member.parts[0].clone()) else { return };
    let is_inside =
        |member: &Member| member.parts[0] == top && (member.parts.len() > 1 || member.kind == Kind::Folder);
    if members.iter().all(is_inside) {
        members.retain(|member| member.parts.len() > 1);
        for member in members {
            member.parts.remove(0);
        }
    }
}

/// FNV-1a of the files' names and checksums.
fn fingerprint(members: &[Member]) -> u32 {
    const BASIS: u32 = 0x811C_9DC5;
    const PRIME: u32 = 0x0100_0193;
    let mut hash = BASIS;
    for member in members.iter().filter(|member| member.kind != Kind::Folder) {
        for byte in member.parts.join("/").bytes().chain(member.checksum.to_le_bytes()) {
            hash = (hash ^ u32::from(byte)).wrapping_mul(PRIME);
        }
    }
    hash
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
        strip_top_folder(&mut members);
        // Sorting puts each folder before its contents.
        members.sort_by(|one, other| one.parts.cmp(&other.parts));
        let fingerprint = fingerprint(&members);
        let mut archive = Self { zip, tree: Memory::default(), packed: BTreeMap::new(), fingerprint };
        for member in members {
            archive.add(member)?;
            if archive.tree.name_count().max(archive.zip.len()) > MAX_NAMES {
                return Err(invalid_data(format!("it holds more than {MAX_NAMES} files and folders")));
            }
        }
        Ok(archive)
    }

    /// Attributes are dropped, as PKUNZIP does, so that a game copied from a CD can write to its files.
    fn add(&mut self, Member { number, parts, kind, stamp, .. }: Member) -> io::Result<()> {
        if (1..=parts.len()).any(|depth| self.packed.contains_key(&parts[..depth])) {
            return Err(invalid_data(format!("two entries are named {:?}", parts.join("/"))));
        }
        match kind {
            Kind::Folder => self.tree.insert(&parts, None),
            Kind::File { size } => {
                self.tree.insert_unread(&parts, size);
                self.packed.insert(parts.clone(), number);
            }
        }
        self.tree.set_details(&parts, Details { stamp, ..Details::plain(kind) })
    }

    /// Depends only on the files in the zip, not on the zip's own name or location.
    pub fn fingerprint(&self) -> u32 {
        self.fingerprint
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
