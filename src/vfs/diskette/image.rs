//! Reads an image, and the files of its FAT12 file system.

use super::format::{ENTRY_SIZE, Format, Geometry, LARGEST_IMAGE, SECTOR_SIZE};
use crate::vfs::{DirEntry, Kind, ShortName, Stamp, attribute};
use byteorder::{ByteOrder, LittleEndian};
use std::collections::BTreeSet;
use std::io::{self, ErrorKind, Read};
use std::ops::Range;

pub const DELETED: u8 = 0xE5;
/// Stands for [`DELETED`] as the first letter of a name.
pub const ESCAPED: u8 = 0x05;
/// A label's attributes, and those of a piece of a long name.
const LONG_NAME: u8 = 0x0F;
pub const MAX_DEPTH: usize = 15;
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
    /// Where its directory entry is in the image.
    pub offset: usize,
    pub first_cluster: usize,
    pub kind: Kind,
    /// The default if the entry's is no date.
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

/// The volume label among the entries of a root folder, and its offset there.
pub fn label_in(root: &[u8]) -> Option<(usize, DirEntry)> {
    let (index, entry) = entries_in(root).enumerate().find(|(_, entry)| {
        entry[0] != DELETED && entry[11] & attribute::VOLUME_LABEL != 0 && entry[11] != LONG_NAME
    })?;
    let name = ShortName(*entry.first_chunk()?);
    Some((index * ENTRY_SIZE, DirEntry { name, attributes: entry[11], stamp: stamp_of(entry), size: 0 }))
}

fn stamp_of(entry: &[u8; ENTRY_SIZE]) -> Stamp {
    Stamp { date: LittleEndian::read_u16(&entry[24..]), time: LittleEndian::read_u16(&entry[22..]) }
}

fn entries_in(folder: &[u8]) -> impl Iterator<Item = &[u8; ENTRY_SIZE]> {
    folder.as_chunks().0.iter().take_while(|entry| entry[0] != 0)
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

    /// Whether it may hold a program or data outside its files.
    pub fn may_boot(&self) -> bool {
        let Some(format) = Format::of(&self.sectors, self.sectors.len()) else { return true };
        let data = self.sectors.get(format.first_data_sector() * SECTOR_SIZE..).unwrap_or_default();
        has_own_boot_code(&self.sectors[..SECTOR_SIZE]) && data.iter().any(|&byte| byte != data[0])
    }
}

/// The format and the files, unless the image has no file system that can be read.
pub fn file_system(image: &[u8]) -> Option<(Format, Vec<FatEntry>)> {
    let format = Format::of(image, image.len())?;
    Some((format, Reader::read_all(image, format).ok()?))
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
        reader.read_folder(&[format.root_bytes()], &[])?;
        Ok(reader.entries)
    }

    fn read(&mut self, places: &[Range<usize>]) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        for place in places {
            self.room =
                self.room.checked_sub(place.len()).ok_or_else(|| refusal("the diskette is damaged"))?;
            bytes.extend(
                self.image.get(place.clone()).ok_or_else(|| refusal("the diskette image is cut short"))?,
            );
        }
        Ok(bytes)
    }

    /// Follows a chain to its end, or for `size` bytes.
    fn places(&self, first: usize, mut size: usize) -> Vec<Range<usize>> {
        let places = self.format.chain(self.image, first).map_while(|cluster| {
            let place = self.format.cluster_bytes(cluster);
            let length = place.len().min(size);
            size -= length;
            (length > 0).then_some(place.start..place.start + length)
        });
        places.collect()
    }

    /// Entries that DOS could not open are left out. Copy protection and directory art made many.
    fn read_folder(&mut self, places: &[Range<usize>], path: &[String]) -> io::Result<()> {
        let (folder, mut names) = (self.read(places)?, BTreeSet::new());
        let offsets = places.iter().flat_map(|place| place.clone().step_by(ENTRY_SIZE));
        for (offset, entry) in offsets.zip(entries_in(&folder)) {
            if entry[0] == DELETED || entry[11] & attribute::VOLUME_LABEL != 0 {
                continue;
            }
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
            let bytes = if is_folder { None } else { Some(self.read(&self.places(cluster, size))?) };
            self.entries.push(FatEntry {
                parts: parts.clone(),
                offset,
                first_cluster: cluster,
                kind: if is_folder { Kind::Folder } else { Kind::File { size: size as u64 } },
                stamp: Some(stamp_of(entry)).filter(|stamp| stamp.moment().is_some()).unwrap_or_default(),
                attributes: entry[11] & attribute::CHANGEABLE,
                bytes: bytes.filter(|bytes| bytes.len() == size),
            });
            if is_folder && parts.len() < MAX_DEPTH && self.folders_seen.insert(cluster) {
                self.read_folder(&self.places(cluster, usize::MAX), &parts)?;
            }
        }
        Ok(())
    }
}
