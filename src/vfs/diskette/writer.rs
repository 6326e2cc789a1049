//! Makes the FAT12 file system of an image hold a given set of files. What is already right stays where it is.

use super::format::{ENTRY_SIZE, Format, SECTOR_SIZE};
use super::image::{DELETED, ESCAPED, FatEntry, label_in};
use crate::vfs::{DirEntry, Kind, ShortName, attribute};
use byteorder::{ByteOrder, LittleEndian};
use std::collections::BTreeMap;

const FREE: usize = 0;
const END_OF_CHAIN: usize = 0xFFF;
/// Stands for the root, as in the entry `..`.
const ROOT: usize = 0;

/// By [`key_of`] their paths. The contents are `None` for a folder, and for a file that cannot be read.
pub type Files = BTreeMap<Vec<String>, (DirEntry, Option<Vec<u8>>)>;

pub fn key_of(parts: &[String]) -> Vec<String> {
    parts.iter().map(|name| name.to_uppercase()).collect()
}

/// `present` is what the image has. Returns `None` if the files do not fit.
pub fn write_files(image: &mut [u8], format: Format, present: &[FatEntry], wanted: &Files) -> Option<()> {
    let mut writer = Writer { image, format, next_cluster: format.cluster_numbers().start };
    // The first cluster of each entry that is right.
    let mut placed = BTreeMap::from([(Vec::new(), ROOT)]);
    for old in present {
        let key = key_of(&old.parts);
        let (is_folder, has_parent) = (old.kind == Kind::Folder, placed.contains_key(&key[..key.len() - 1]));
        match wanted.get(&key) {
            Some((entry, bytes))
                if entry.is_folder() == is_folder && (bytes.is_none() || *bytes == old.bytes) =>
            {
                let has_other_stamp = !is_folder && entry.stamp != old.stamp;
                if has_other_stamp || entry.attributes & attribute::CHANGEABLE != old.attributes {
                    writer.set_details(old.offset, entry);
                }
                placed.insert(key, old.first_cluster);
            }
            // A program that writes sectors may not have finished its chain yet.
            None if has_parent && !is_folder && old.bytes.is_none() => {}
            _ => writer.delete(old),
        }
    }
    for (key, (entry, bytes)) in wanted {
        if !placed.contains_key(key) && (entry.is_folder() || bytes.is_some()) {
            let parent = *placed.get(&key[..key.len() - 1])?;
            placed.insert(key.clone(), writer.add(parent, entry, bytes.as_deref())?);
        }
    }
    Some(())
}

/// Returns `None` if the root folder is full.
pub fn write_label(image: &mut [u8], format: Format, label: Option<DirEntry>) -> Option<()> {
    let root = image.get_mut(format.root_bytes())?;
    if let Some((offset, _)) = label_in(root) {
        root[offset] = DELETED;
    }
    let mut writer = Writer { image, format, next_cluster: format.cluster_numbers().start };
    label.map_or(Some(()), |label| writer.add_entry(ROOT, &label, 0))
}

struct Writer<'a> {
    image: &'a mut [u8],
    format: Format,
    /// No cluster before it is free.
    next_cluster: usize,
}

impl Writer<'_> {
    fn set_link(&mut self, cluster: usize, link: usize) {
        for copy in 0..self.format.fats {
            if let Some((offset, shift)) = self.format.link_place(copy, cluster)
                && let Some(pair) = self.image.get_mut(offset..offset + 2)
            {
                let others = LittleEndian::read_u16(pair) & !(0xFFF << shift);
                LittleEndian::write_u16(pair, others | (link as u16) << shift);
            }
        }
    }

    fn delete(&mut self, entry: &FatEntry) {
        self.image[entry.offset] = DELETED;
        for cluster in Vec::from_iter(self.format.chain(self.image, entry.first_cluster)) {
            self.set_link(cluster, FREE);
        }
    }

    /// Stores up to a cluster of bytes as the end of a chain, and returns that cluster.
    fn append(&mut self, last: Option<usize>, bytes: &[u8]) -> Option<usize> {
        let mut clusters = self.next_cluster..self.format.cluster_numbers().end;
        let cluster = clusters.find(|&cluster| self.format.link(self.image, cluster) == Some(FREE))?;
        let place = self.image.get_mut(self.format.cluster_bytes(cluster))?;
        place.fill(0);
        place[..bytes.len()].copy_from_slice(bytes);
        self.set_link(cluster, END_OF_CHAIN);
        if let Some(last) = last {
            self.set_link(last, cluster);
        }
        self.next_cluster = cluster + 1;
        Some(cluster)
    }

    /// The offset of an unused directory entry. A full folder grows, unless it is the root.
    fn unused_entry(&mut self, folder: usize) -> Option<usize> {
        let (format, chain) = (self.format, Vec::from_iter(self.format.chain(self.image, folder)));
        let places = chain.iter().map(|&cluster| format.cluster_bytes(cluster));
        let places = places.chain((folder == ROOT).then(|| format.root_bytes()));
        let mut offsets = places.flat_map(|place| place.step_by(ENTRY_SIZE));
        let Some(offset) = offsets.find(|&offset| matches!(self.image.get(offset), Some(&(0 | DELETED))))
        else {
            return Some(format.cluster_bytes(self.append(Some(*chain.last()?), &[])?).start);
        };
        // A zero ends the folder, whatever follows it.
        if let Some(next) = offsets.next().filter(|_| self.image[offset] == 0) {
            *self.image.get_mut(next)? = 0;
        }
        Some(offset)
    }

    fn set_details(&mut self, offset: usize, entry: &DirEntry) {
        self.image[offset + 11] = entry.attributes;
        LittleEndian::write_u16_into(
            &[entry.stamp.time, entry.stamp.date],
            &mut self.image[offset + 22..][..4],
        );
    }

    fn add_entry(&mut self, folder: usize, entry: &DirEntry, first_cluster: usize) -> Option<()> {
        let offset = self.unused_entry(folder)?;
        let bytes = self.image.get_mut(offset..offset + ENTRY_SIZE)?;
        bytes.fill(0);
        bytes[..11].copy_from_slice(&entry.name.0);
        if bytes[0] == DELETED {
            bytes[0] = ESCAPED;
        }
        LittleEndian::write_u16(&mut bytes[26..], first_cluster as u16);
        LittleEndian::write_u32(&mut bytes[28..], entry.size);
        self.set_details(offset, entry);
        Some(())
    }

    /// Adds a file, or with no `bytes` a folder. Returns its first cluster.
    fn add(&mut self, parent: usize, entry: &DirEntry, bytes: Option<&[u8]>) -> Option<usize> {
        let Some(bytes) = bytes else {
            let folder = self.append(None, &[])?;
            self.add_entry(folder, &DirEntry { name: ShortName(*b".          "), ..*entry }, folder)?;
            self.add_entry(folder, &DirEntry { name: ShortName(*b"..         "), ..*entry }, parent)?;
            return self.add_entry(parent, entry, folder).map(|()| folder);
        };
        let mut chain = Vec::new();
        for part in bytes.chunks(self.format.cluster * SECTOR_SIZE) {
            chain.push(self.append(chain.last().copied(), part)?);
        }
        let first = chain.first().copied().unwrap_or(0);
        self.add_entry(parent, &DirEntry { size: bytes.len() as u32, ..*entry }, first).map(|()| first)
    }
}
