//! The records of PDATA.HST, BDATA.HST, SHIP.HST, XYPLAN.HST and GEN.HST. Ids count from 1.

use byteorder::{ByteOrder, LittleEndian};
use std::ops::Range;

pub const PLANETS: usize = 500;
pub const RACES: i16 = 11;
/// A word, such as the unreliable count with which a file of records begins.
pub const WORD: usize = 2;

pub mod planet {
    use super::{Range, Table};

    pub const TABLE: Table = Table { start: super::WORD, record_size: 85 };
    pub const OWNER: usize = 0;
    pub const CODE: Range<usize> = 4..7;
    /// A 32-bit number.
    pub const CLANS: usize = 29;
    pub const HAPPINESS: usize = 69;
}

pub mod base {
    use super::{Range, Table};

    pub const TABLE: Table = Table { start: super::WORD, record_size: 156 };
    /// 0 if the planet has no base.
    pub const OWNER: usize = 2;
    /// These two index the owner's list of hulls, so for another race they would mean other ships.
    pub const HULL_STOCK: Range<usize> = 34..74;
    pub const BUILD_ORDER: Range<usize> = 142..156;
}

pub mod ship {
    use super::{Range, Table};

    pub const TABLE: Table = Table { start: super::WORD, record_size: 107 };
    pub const MIN_COUNT: usize = 500;
    pub const MAX_COUNT: usize = 999;
    /// 0 in a free slot.
    pub const OWNER: usize = 2;
    pub const CODE: Range<usize> = 4..7;
}

pub mod position {
    pub const TABLE: super::Table = super::Table { start: 0, record_size: 6 };
    pub const OWNER: usize = 4;
}

pub mod general {
    /// PHost's size. HOST adds to it.
    pub const MIN_SIZE: usize = 288;
    /// A word for each race, which is not 0 if it plays.
    pub const PLAYERS: super::Table = super::Table { start: 46, record_size: super::WORD };
}

/// Where a file has its records.
pub struct Table {
    pub start: usize,
    pub record_size: usize,
}

impl Table {
    /// Where `count` records end.
    pub const fn size(&self, count: usize) -> usize {
        self.start + count * self.record_size
    }

    /// The whole records in a file.
    pub fn count(&self, file: &[u8]) -> usize {
        file.len().saturating_sub(self.start) / self.record_size
    }

    pub fn get<'a>(&self, file: &'a [u8], id: usize) -> &'a [u8] {
        &file[self.size(id - 1)..self.size(id)]
    }

    pub fn get_mut<'a>(&self, file: &'a mut [u8], id: usize) -> &'a mut [u8] {
        &mut file[self.size(id - 1)..self.size(id)]
    }
}

pub fn word(bytes: &[u8], at: usize) -> i16 {
    LittleEndian::read_i16(&bytes[at..])
}

pub fn set_word(bytes: &mut [u8], at: usize, value: i16) {
    LittleEndian::write_i16(&mut bytes[at..], value);
}

pub fn long(bytes: &[u8], at: usize) -> i32 {
    LittleEndian::read_i32(&bytes[at..])
}

pub fn set_long(bytes: &mut [u8], at: usize, value: i32) {
    LittleEndian::write_i32(&mut bytes[at..], value);
}
