//! A zip, .ARC or .LZH file, or a set of diskette images, as a read-only storage. A file is unpacked when it is
//! first read.

mod arc;
mod lzh;
mod names;
mod set;

pub use names::Inventory;
pub use set::{Diskette, set_order};

use super::diskette::Image;
use super::entry::{Stamp, attribute};
use super::memory::Memory;
use super::sharing::OpenMode;
use super::storage::{
    Base, Details, Disposition, Entry, Kind, LARGEST_FILE, Location, Lock, OpenFile, Storage,
};
use names::parts_of;
use std::collections::BTreeMap;
use std::io::{self, Cursor, ErrorKind, Read, Seek};
use std::path::Path;
use std::rc::Rc;
use zip::{CompressionMethod, ZipArchive};

/// Unpacked files stay in memory, so their total size is limited.
pub const MAX_UNPACKED_BYTES: u64 = 256 << 20;
pub const MAX_NAMES: usize = 65_536;
/// The folder in which macOS's archiver stores resource forks.
const APPLE_FOLDER: &str = "__MACOSX";

const IMAGE_EXTENSIONS: [&str; 7] = ["img", "ima", "dsk", "vfd", "flp", "360", "720"];
const LZH_EXTENSIONS: [&str; 2] = ["lzh", "lha"];
/// The folder of a package's overlay that has the changes to its diskettes.
pub const DISKETTES_FOLDER: &str = "A";

pub struct Archive<R> {
    source: Source<R>,
    /// With their paths in the archive.
    members: Vec<Member>,
    tree: Memory,
    /// The files that have not been unpacked yet.
    packed: BTreeMap<Vec<String>, Packing>,
    fingerprint: u32,
    diskettes: Vec<Diskette>,
}

enum Source<R> {
    Zip(ZipArchive<R>),
    Bytes(Vec<u8>),
}

/// Where a file's contents are.
#[derive(Clone)]
enum Packing {
    /// With its index.
    Zip(usize),
    Arc(arc::Packed),
    /// With the offset of its header.
    Lzh(usize),
    Plain(Rc<[u8]>),
    /// A diskette's directory names it, but its clusters cannot be found.
    Lost,
}

#[derive(Clone)]
struct Member {
    packing: Packing,
    parts: Vec<String>,
    kind: Kind,
    stamp: Stamp,
    attributes: u8,
    checksum: u32,
}

impl Member {
    /// Returns `None` for the root and for macOS's metadata. As PKUNZIP does, it drops the attributes, so that a
    /// game copied from a CD can write to its files.
    fn named(
        name: &str,
        kind: Kind,
        stamp: Stamp,
        checksum: u32,
        packing: Packing,
    ) -> io::Result<Option<Self>> {
        let parts = parts_of(name)?;
        if parts.first().is_none_or(|first| first == APPLE_FOLDER) {
            return Ok(None);
        }
        if kind.size() > LARGEST_FILE {
            return Err(invalid_data(format!("{name:?} unpacks to more than {} MB", LARGEST_FILE >> 20)));
        }
        let stamp = if stamp.moment().is_some() { stamp } else { Stamp::default() };
        let attributes = if kind == Kind::Folder { 0 } else { attribute::ARCHIVE };
        Ok(Some(Self { packing, parts, kind, stamp, attributes, checksum }))
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|ending| extensions.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

pub fn has_image_name(path: &Path) -> bool {
    has_extension(path, &IMAGE_EXTENSIONS)
}

/// Whether [`Archive::open_named`] is meant for it.
pub fn has_archive_name(path: &Path) -> bool {
    has_extension(path, &["zip", "arc"]) || has_extension(path, &LZH_EXTENSIONS) || has_image_name(path)
}

fn invalid_data(reason: impl Into<String>) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, reason.into())
}

fn damaged<E>(_: E) -> io::Error {
    invalid_data("the archive is damaged")
}

/// Returns `None` for entries that are skipped: the root, symbolic links and macOS's metadata.
fn member(zip: &ZipArchive<impl Read + Seek>, number: usize) -> io::Result<Option<Member>> {
    use CompressionMethod::{Deflated, Implode, Reduce, Shrink, Stored};
    let entry = zip.by_index_data(number).map_err(damaged)?;
    let name = entry.name().unwrap_or_else(|_| String::from_utf8_lossy(entry.name_raw()));
    let kind = if entry.is_dir() { Kind::Folder } else { Kind::File { size: entry.size() } };
    let stamp = entry.last_modified().map(|time| Stamp { date: time.datepart(), time: time.timepart() });
    let member = Member::named(&name, kind, stamp.unwrap_or_default(), entry.crc32(), Packing::Zip(number))?;
    let Some(member) = member.filter(|_| !entry.is_symlink()) else { return Ok(None) };
    if entry.encrypted() {
        return Err(invalid_data(format!("{name:?} needs a password")));
    }
    if !matches!(entry.compression(), Stored | Deflated | Shrink | Reduce(_) | Implode) {
        return Err(invalid_data(format!("{name:?} uses an unsupported compression method")));
    }
    Ok(Some(member))
}

fn too_many_names() -> io::Error {
    invalid_data(format!("it holds more than {MAX_NAMES} files and folders"))
}

/// The only folder in the zip's root, and whether there are files beside it.
fn top_folder(members: &[Member]) -> Option<(&str, bool)> {
    let is_in_folder = |member: &&Member| member.parts.len() > 1 || member.kind == Kind::Folder;
    let top = &members.iter().find(is_in_folder)?.parts[0];
    let is_only = members.iter().filter(is_in_folder).all(|member| member.parts[0] == *top);
    is_only.then(|| (top.as_str(), !members.iter().all(|member| is_in_folder(&member))))
}

impl Archive<Cursor<Rc<[u8]>>> {
    /// One with no files, which a state takes for `base`.
    pub fn blank(base: Base) -> Self {
        let fingerprint = if let Base::Zip(fingerprint) = base { fingerprint } else { 0 };
        let (members, tree, packed) = Default::default();
        Self { source: Source::Bytes(Vec::new()), members, tree, packed, fingerprint, diskettes: Vec::new() }
    }
}

impl<R: Read + Seek> Archive<R> {
    /// Reads a zip's central directory. Fails if any entry is unsafe or unsupported.
    pub fn open(source: R) -> io::Result<Self> {
        let zip = ZipArchive::new(source).map_err(|_| invalid_data("not a zip file, or a damaged one"))?;
        if zip.len() > MAX_NAMES {
            return Err(too_many_names());
        }
        let mut members = Vec::new();
        for number in 0..zip.len() {
            members.extend(member(&zip, number)?);
        }
        Self::with(Source::Zip(zip), members, Vec::new())
    }

    /// Opens a package in the format that its name gives.
    pub fn open_named(name: &Path, source: R) -> io::Result<Self> {
        Self::open_for(super::diskette::DRIVE_A, name, source)
    }

    /// Only in a diskette drive does an archive of images stand for those images.
    pub fn open_for(drive: u8, name: &Path, source: R) -> io::Result<Self> {
        let for_drive =
            |archive: Self| if drive < super::DRIVE_C { archive.or_its_images() } else { Ok(archive) };
        if has_image_name(name) {
            return Self::of_images(vec![Image::read(source)?], &[]);
        }
        if has_extension(name, &["zip"]) {
            return for_drive(Self::open(source)?);
        }
        let mut bytes = Vec::new();
        if source.take(LARGEST_FILE + 1).read_to_end(&mut bytes)? as u64 > LARGEST_FILE {
            return Err(invalid_data(format!("it is larger than {} MB", LARGEST_FILE >> 20)));
        }
        let members =
            if has_extension(name, &LZH_EXTENSIONS) { lzh::members(&bytes) } else { arc::members(&bytes) };
        for_drive(Self::with(Source::Bytes(bytes), members?, Vec::new())?)
    }

    fn with(source: Source<R>, members: Vec<Member>, diskettes: Vec<Diskette>) -> io::Result<Self> {
        if members.len() > MAX_NAMES {
            return Err(too_many_names());
        }
        if members.iter().map(|member| member.kind.size()).sum::<u64>() > MAX_UNPACKED_BYTES {
            return Err(invalid_data(format!("it unpacks to more than {} MB", MAX_UNPACKED_BYTES >> 20)));
        }
        let (tree, packed) = Default::default();
        let mut archive = Self { source, members, tree, packed, fingerprint: 0, diskettes };
        archive
            .set_root(top_folder(&archive.members).is_some_and(|(_, has_files_beside)| !has_files_beside))?;
        Ok(archive)
    }

    /// Whether the archive's root has exactly one folder.
    pub fn has_top_folder(&self) -> bool {
        self.diskettes.is_empty() && top_folder(&self.members).is_some()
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
        self.inventory_of(&self.sorted_members(is_top_folder_root))
    }

    /// The paths are those that changed files have in the package's overlay.
    fn inventory_of(&self, members: &[Member]) -> Inventory {
        let top = if self.diskettes.is_empty() { String::new() } else { format!("{DISKETTES_FOLDER}/") };
        let files = members.iter().filter(|member| member.kind != Kind::Folder);
        Inventory(files.map(|member| (top.clone() + &member.parts.join("/"), member.checksum)).collect())
    }

    pub fn set_root(&mut self, is_top_folder_root: bool) -> io::Result<()> {
        let top = top_folder(&self.members).filter(|_| is_top_folder_root);
        let members = self.sorted_members(top.is_some());
        self.tree = Memory::default();
        self.tree.root_alias = top.map(|(name, _)| name.into());
        self.packed.clear();
        self.fingerprint = self.inventory_of(&members).fingerprint();
        let mut folders = BTreeMap::new();
        for member in members {
            self.add(member, &mut folders)?;
            if self.tree.name_count() > MAX_NAMES {
                return Err(too_many_names());
            }
        }
        Ok(())
    }

    /// As in DOS, folders that differ only in letter case are one. `folders` has their first spellings.
    fn add(&mut self, member: Member, folders: &mut BTreeMap<Vec<String>, Vec<String>>) -> io::Result<()> {
        let Member { packing, mut parts, kind, stamp, attributes, .. } = member;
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
                self.packed.insert(parts.clone(), packing);
            }
        }
        self.tree.set_details(&parts, Details { stamp, attributes })
    }

    fn unpack(&mut self, file: &Location) -> io::Result<()> {
        let Some(packing) = self.packed.get(&file.parts) else { return Ok(()) };
        let size = self.tree.kind(file)?.map_or(0, Kind::size);
        let bytes = match (packing, &mut self.source) {
            (&Packing::Zip(number), Source::Zip(zip)) => {
                let mut bytes = Vec::new();
                // Reading one byte more detects a wrong declared size. Reading to the end verifies the checksum.
                zip.by_index(number)
                    .map_err(damaged)?
                    .take(size + 1)
                    .read_to_end(&mut bytes)
                    .map_err(damaged)?;
                Some(bytes)
            }
            (Packing::Arc(packed), Source::Bytes(archive)) => arc::unpack(archive, packed, size as usize),
            (&Packing::Lzh(at), Source::Bytes(archive)) => lzh::unpack(archive, at, size as usize),
            (Packing::Plain(bytes), _) => Some(bytes.to_vec()),
            _ => return Err(invalid_data("the diskette is damaged")),
        };
        let bytes = bytes.filter(|bytes| bytes.len() as u64 == size).ok_or_else(|| damaged(()))?;
        self.tree.insert(&file.parts, Some(bytes));
        self.packed.remove(&file.parts);
        Ok(())
    }
}

impl<R: Read + Seek> Storage for Archive<R> {
    fn as_base(&self) -> Base {
        Base::Zip(self.fingerprint)
    }

    fn diskette_count(&self) -> u8 {
        self.diskettes.len() as u8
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
