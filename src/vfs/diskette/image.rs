//! Reads an image, and the files of its FAT12 file system.

use super::format::{Format, Geometry, LARGEST_IMAGE, SECTOR_SIZE};
use crate::vfs::{DirEntry, Kind, ShortName, Stamp, attribute};
use byteorder::{ByteOrder, LittleEndian};
use std::collections::BTreeSet;
use std::io::{self, ErrorKind, Read};

const ENTRY_SIZE: usize = 32;
const DELETED: u8 = 0xE5;
/// Stands for [`DELETED`] as the first letter of a name.
const ESCAPED: u8 = 0x05;
/// A label's attributes, and those of a piece of a long name.
const LONG_NAME: u8 = 0x0F;
const FIRST_CLUSTER: usize = 2;
const MAX_DEPTH: usize = 15;
/// JMP, CLI, CLD, XOR, SUB, MOV, CALL, PUSH CS and NOP. The PC's BIOS asked for no signature.
const FIRST_OPCODES: &[u8] = b"\xEB\xE9\xEA\xFA\xFC\x31\x33\x29\x2B\x8C\xB0\xB4\xB8\xBA\xBB\xBC\xE8\x0E\x90";
/// What a boot sector says if all that it can do is to load DOS from files.
const DOS_MESSAGES: [&[u8]; 5] = [b"system dis", b"bootable", b"disk error", b"boot failure", b"ibmbio"];

pub struct Image {
    /// Filled up to the end of the last track.
    pub sectors: Vec<u8>,
    /// A folder comes before what is in it.
    pub entries: Vec<FatEntry>,
}

pub struct FatEntry {
    pub parts: Vec<String>,
    pub kind: Kind,
    pub stamp: Stamp,
    pub attributes: u8,
    /// `None` if its chain of clusters is broken.
    pub bytes: Option<Vec<u8>>,
}

fn refusal(reason: &str) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, reason)
}

fn has_signature(sector: &[u8]) -> bool {
    sector.get(SECTOR_SIZE - 2..SECTOR_SIZE) == Some(&[0x55, 0xAA])
}

pub fn has_boot_code(sector: &[u8]) -> bool {
    sector
        .first()
        .is_some_and(|first| FIRST_OPCODES.contains(first) || (*first != 0 && has_signature(sector)))
}

/// Whether a boot sector is a program's own, and not the one that FORMAT writes.
pub fn has_own_boot_code(sector: &[u8]) -> bool {
    let text = sector.to_ascii_lowercase();
    let says = |message: &&[u8]| text.windows(message.len()).any(|words| words == *message);
    has_boot_code(sector) && !DOS_MESSAGES.iter().any(says)
}

/// The volume label among the entries of a root folder.
pub fn label_in(root: &[u8]) -> Option<DirEntry> {
    let is_label =
        |entry: &&[u8; ENTRY_SIZE]| entry[11] & attribute::VOLUME_LABEL != 0 && entry[11] != LONG_NAME;
    let entry = used_entries(root).find(is_label)?;
    Some(DirEntry {
        name: ShortName(*entry.first_chunk()?),
        attributes: entry[11],
        stamp: stamp_of(entry),
        size: 0,
    })
}

fn stamp_of(entry: &[u8; ENTRY_SIZE]) -> Stamp {
    Stamp { date: LittleEndian::read_u16(&entry[24..]), time: LittleEndian::read_u16(&entry[22..]) }
}

fn used_entries(folder: &[u8]) -> impl Iterator<Item = &[u8; ENTRY_SIZE]> {
    folder.as_chunks().0.iter().take_while(|entry| entry[0] != 0).filter(|entry| entry[0] != DELETED)
}

impl Image {
    pub fn read(source: impl Read) -> io::Result<Self> {
        let mut sectors = Vec::new();
        source.take(LARGEST_IMAGE as u64 + 1).read_to_end(&mut sectors)?;
        let size = sectors.len();
        if size > LARGEST_IMAGE {
            return Err(refusal("too large for a diskette image, which has at most 2.88 MB"));
        }
        // Some tools leave out the unused sectors at the end.
        let short = || Geometry::holding(size).filter(|_| size % SECTOR_SIZE == 0 && has_signature(&sectors));
        let geometry = Geometry::of_image(&sectors, size).or_else(short);
        let geometry = geometry.ok_or_else(|| refusal("not a diskette image, or a damaged one"))?;
        let entries = match Format::of(&sectors, size) {
            Some(format) => Reader::read_all(&sectors, format)?,
            None if has_boot_code(&sectors) => Vec::new(),
            None => return Err(refusal("the diskette is not formatted for DOS, and does not boot")),
        };
        sectors.resize(geometry.size(), 0);
        Ok(Self { sectors, entries })
    }
}

struct Reader<'a> {
    image: &'a [u8],
    format: Format,
    /// Files may share clusters, so what they hold together needs a limit.
    room: usize,
    entries: Vec<FatEntry>,
    folders_seen: BTreeSet<usize>,
}

impl<'a> Reader<'a> {
    fn read_all(image: &'a [u8], format: Format) -> io::Result<Vec<FatEntry>> {
        let (entries, folders_seen) = Default::default();
        let mut reader = Self { image, format, room: 2 * LARGEST_IMAGE, entries, folders_seen };
        let root = reader.bytes(format.first_root_sector(), format.root_entries * ENTRY_SIZE)?;
        reader.read_folder(root, &[])?;
        Ok(reader.entries)
    }

    fn bytes(&self, sector: usize, length: usize) -> io::Result<&'a [u8]> {
        let bytes = self.image.get(sector * SECTOR_SIZE..).and_then(|rest| rest.get(..length));
        bytes.ok_or_else(|| refusal("the diskette image is cut short"))
    }

    /// Follows a chain to its end, or for `size` bytes.
    fn read_chain(&mut self, mut cluster: usize, size: usize) -> io::Result<Vec<u8>> {
        let format = self.format;
        let fat = self.bytes(format.reserved, format.fat * SECTOR_SIZE)?;
        let (mut bytes, mut seen) = (Vec::new(), BTreeSet::new());
        let clusters = FIRST_CLUSTER..FIRST_CLUSTER + format.clusters();
        while bytes.len() < size && clusters.contains(&cluster) && seen.insert(cluster) {
            let length = (format.cluster * SECTOR_SIZE).min(size - bytes.len());
            self.room = self.room.checked_sub(length).ok_or_else(|| refusal("the diskette is damaged"))?;
            bytes.extend(
                self.bytes(format.first_data_sector() + (cluster - FIRST_CLUSTER) * format.cluster, length)?,
            );
            let pair = fat.get(cluster * 3 / 2..).and_then(<[u8]>::first_chunk).copied().unwrap_or_default();
            cluster = usize::from(u16::from_le_bytes(pair) >> (cluster % 2 * 4) & 0xFFF);
        }
        Ok(bytes)
    }

    /// Entries that DOS could not open are left out. Copy protection and directory art made many.
    fn read_folder(&mut self, folder: &[u8], path: &[String]) -> io::Result<()> {
        let mut names = BTreeSet::new();
        for entry in used_entries(folder).filter(|entry| entry[11] & attribute::VOLUME_LABEL == 0) {
            let mut short = ShortName(std::array::from_fn(|index| entry[index]));
            if short.0[0] == ESCAPED {
                short.0[0] = DELETED;
            }
            let Some(name) = short.stored().filter(|name| !name.starts_with('.')) else { continue };
            let cluster = usize::from(LittleEndian::read_u16(&entry[26..]));
            let size = LittleEndian::read_u32(&entry[28..]) as usize;
            let is_folder = entry[11] & attribute::DIRECTORY != 0;
            if (!is_folder && size > LARGEST_IMAGE) || !names.insert(name.clone()) {
                continue;
            }
            let parts = [path, &[name]].concat();
            let bytes = if is_folder { None } else { Some(self.read_chain(cluster, size)?) };
            self.entries.push(FatEntry {
                parts: parts.clone(),
                kind: if is_folder { Kind::Folder } else { Kind::File { size: size as u64 } },
                stamp: stamp_of(entry),
                attributes: entry[11] & attribute::CHANGEABLE,
                bytes: bytes.filter(|bytes| bytes.len() == size),
            });
            if is_folder && parts.len() < MAX_DEPTH && self.folders_seen.insert(cluster) {
                let inside = self.read_chain(cluster, usize::MAX)?;
                self.read_folder(&inside, &parts)?;
            }
        }
        Ok(())
    }
}
