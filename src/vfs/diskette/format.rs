//! The formats of diskettes: their geometry, and where DOS has its tables.

use byteorder::{ByteOrder, LittleEndian};
use std::collections::BTreeSet;
use std::ops::Range;

pub const SECTOR_SIZE: usize = 512;
pub const ENTRY_SIZE: usize = 32;
const ENTRIES_PER_SECTOR: usize = SECTOR_SIZE / ENTRY_SIZE;
const FIRST_CLUSTER: usize = 2;
/// A little more than 2.88 MB.
pub const LARGEST_IMAGE: usize = 6_144 * SECTOR_SIZE;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Geometry {
    pub cylinders: usize,
    pub heads: usize,
    /// On each track.
    pub sectors: usize,
}

/// What the BIOS parameter block says. Lengths are in sectors.
#[derive(Clone, Copy)]
pub struct Format {
    pub geometry: Geometry,
    pub media: u8,
    pub total: usize,
    pub cluster: usize,
    pub reserved: usize,
    pub fats: usize,
    pub fat: usize,
    pub root_entries: usize,
}

const fn standard([cylinders, heads, sectors]: [usize; 3], media: u8, tables: [usize; 3]) -> Format {
    let (geometry, [cluster, fat, root_entries]) = (Geometry { cylinders, heads, sectors }, tables);
    Format {
        geometry,
        media,
        total: cylinders * heads * sectors,
        cluster,
        reserved: 1,
        fats: 2,
        fat,
        root_entries,
    }
}

/// From 160 KB to 2.88 MB.
const STANDARD: [Format; 8] = [
    standard([40, 1, 8], 0xFE, [1, 1, 64]),
    standard([40, 1, 9], 0xFC, [1, 2, 64]),
    standard([40, 2, 8], 0xFF, [2, 1, 112]),
    standard([40, 2, 9], 0xFD, [2, 2, 112]),
    standard([80, 2, 9], 0xF9, [2, 3, 112]),
    standard([80, 2, 15], 0xF9, [1, 7, 224]),
    standard([80, 2, 18], 0xF0, [1, 9, 224]),
    standard([80, 2, 36], 0xF0, [2, 9, 240]),
];

impl Geometry {
    pub fn size(self) -> usize {
        self.cylinders * self.heads * self.sectors * SECTOR_SIZE
    }

    pub fn of_size(size: usize) -> Option<Self> {
        Self::holding(size).filter(|geometry| geometry.size() == size)
    }

    /// The smallest standard one with room for `size` bytes.
    pub fn holding(size: usize) -> Option<Self> {
        STANDARD.iter().map(|format| format.geometry).find(|geometry| geometry.size() >= size)
    }

    /// `start` is the first two sectors of an image of `size` bytes.
    pub fn of_image(start: &[u8], size: usize) -> Option<Self> {
        let declared = Format::of(start, size).map(|format| format.geometry);
        declared.filter(|geometry| geometry.size() == size).or(Self::of_size(size)).or(declared)
    }

    /// The number of a sector on the diskette. Those of a track count from 1.
    pub fn locate(self, cylinder: usize, head: usize, sector: usize) -> Option<usize> {
        let exists = cylinder < self.cylinders && head < self.heads && (1..=self.sectors).contains(&sector);
        exists.then(|| (cylinder * self.heads + head) * self.sectors + sector - 1)
    }
}

impl Format {
    /// DOS 1 wrote no parameter block, and DOS 2 does not trust it. They go by the first byte of the FAT.
    pub fn of(start: &[u8], size: usize) -> Option<Self> {
        let media = match start.get(SECTOR_SIZE..)? {
            &[media, 0xFF, 0xFF, ..] => Some(media),
            _ => None,
        };
        let with_media = STANDARD.iter().filter(|format| Some(format.media) == media);
        let by_media = with_media.min_by_key(|format| format.geometry.size().abs_diff(size)).copied();
        match Self::declared(start) {
            Some(declared) if Some(declared.media) == media || declared.total * SECTOR_SIZE == size => {
                Some(declared)
            }
            declared => by_media.or(declared),
        }
    }

    fn declared(boot: &[u8]) -> Option<Self> {
        let boot: &[u8; 28] = boot.first_chunk()?;
        let [sector_size, reserved, root_entries, total, fat, sectors, heads] =
            [11, 14, 17, 19, 22, 24, 26].map(|offset| usize::from(LittleEndian::read_u16(&boot[offset..])));
        let [cluster, fats] = [13, 16].map(|offset| usize::from(boot[offset]));
        if sector_size != SECTOR_SIZE || !(1..=63).contains(&sectors) || !(1..=2).contains(&heads) {
            return None;
        }
        let geometry = Geometry { cylinders: total.div_ceil(heads * sectors), heads, sectors };
        let format = Self { geometry, media: boot[21], total, cluster, reserved, fats, fat, root_entries };
        let has_tables =
            [reserved, fat, root_entries].iter().all(|&length| length > 0) && (1..=2).contains(&fats);
        let fits = format.first_data_sector() < total && geometry.size() <= LARGEST_IMAGE;
        (has_tables && fits && cluster.is_power_of_two()).then_some(format)
    }

    pub fn first_root_sector(&self) -> usize {
        self.reserved + self.fats * self.fat
    }

    pub fn first_data_sector(&self) -> usize {
        self.first_root_sector() + self.root_entries.div_ceil(ENTRIES_PER_SECTOR)
    }

    pub fn clusters(&self) -> usize {
        (self.total - self.first_data_sector()) / self.cluster
    }

    pub fn cluster_numbers(&self) -> Range<usize> {
        FIRST_CLUSTER..FIRST_CLUSTER + self.clusters()
    }

    /// Where a cluster is in the image, in bytes.
    pub fn cluster_bytes(&self, cluster: usize) -> Range<usize> {
        let start = (self.first_data_sector() + (cluster - FIRST_CLUSTER) * self.cluster) * SECTOR_SIZE;
        start..start + self.cluster * SECTOR_SIZE
    }

    pub fn root_bytes(&self) -> Range<usize> {
        let start = self.first_root_sector() * SECTOR_SIZE;
        start..start + self.root_entries * ENTRY_SIZE
    }

    /// The offset of the word that has a cluster's 12 bits in one copy of the FAT, and their shift in it.
    pub fn link_place(&self, copy: usize, cluster: usize) -> Option<(usize, usize)> {
        let (start, offset) = ((self.reserved + copy * self.fat) * SECTOR_SIZE, cluster * 3 / 2);
        (offset + 2 <= self.fat * SECTOR_SIZE).then_some((start + offset, cluster % 2 * 4))
    }

    /// A cluster's entry in the FAT.
    pub fn link(&self, image: &[u8], cluster: usize) -> Option<usize> {
        let (offset, shift) = self.link_place(0, cluster)?;
        Some(usize::from(u16::from_le_bytes(*image.get(offset..)?.first_chunk()?)) >> shift & 0xFFF)
    }

    /// The clusters from `first` on, to the end of their chain or to where it loops.
    pub fn chain(self, image: &[u8], first: usize) -> impl Iterator<Item = usize> {
        let mut seen = BTreeSet::new();
        std::iter::successors(Some(first), move |&cluster| self.link(image, cluster))
            .take_while(move |cluster| self.cluster_numbers().contains(cluster) && seen.insert(*cluster))
    }
}
