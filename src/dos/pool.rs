//! The pool of extended memory from which XMS and DPMI both allocate.
//!
//! The lowest free address is always taken, since the host pays for memory up to the last byte written.

use crate::hardware::Bus;
use crate::hardware::memory::{ADDRESS_SPACE, MAX_RAM};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Range;

/// All extended memory beyond the high memory area.
pub const ADDRESSES: Range<u32> = ADDRESS_SPACE as u32..MAX_RAM as u32;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Pool {
    /// The length of each block in use, by its address. None is empty.
    used: BTreeMap<u32, u32>,
}

impl Pool {
    pub fn is_valid(&self) -> bool {
        let mut end = ADDRESSES.start;
        for (&address, &length) in &self.used {
            if address < end || length == 0 || length > ADDRESSES.end.saturating_sub(address) {
                return false;
            }
            end = address + length;
        }
        true
    }

    /// The free ranges, each from its first address that is a multiple of `alignment`.
    fn gaps(&self, alignment: u32) -> impl Iterator<Item = Range<u32>> {
        let starts = self.used.iter().map(|(address, length)| address + length);
        let ends = self.used.keys().copied().chain([ADDRESSES.end]);
        let gaps = [ADDRESSES.start].into_iter().chain(starts).zip(ends);
        gaps.map(move |(start, end)| start.next_multiple_of(alignment)..end)
    }

    pub fn largest_free(&self, alignment: u32) -> u32 {
        self.gaps(alignment).map(|gap| gap.len() as u32).max().unwrap_or(0)
    }

    pub fn used_bytes(&self) -> u32 {
        self.used.values().sum()
    }

    pub fn free_bytes(&self) -> u32 {
        ADDRESSES.len() as u32 - self.used_bytes()
    }

    /// Returns the block's address. The length must not be 0.
    pub fn allocate(&mut self, length: u32, alignment: u32) -> Option<u32> {
        let address = self.gaps(alignment).find(|gap| length > 0 && gap.len() >= length as usize)?.start;
        self.used.insert(address, length);
        Some(address)
    }

    pub fn free(&mut self, address: u32) {
        self.used.remove(&address);
    }

    /// Changes a block's length, and moves it with its contents if it cannot stay. Returns its new address.
    pub fn resize(&mut self, address: u32, length: u32, alignment: u32, bus: &mut Bus) -> Option<u32> {
        let old_length = self.used.remove(&address)?;
        let end = self.used.range(address..).next().map_or(ADDRESSES.end, |(&next, _)| next);
        if (1..=end - address).contains(&length) {
            self.used.insert(address, length);
            return Some(address);
        }
        let Some(moved) = self.allocate(length, alignment) else {
            self.used.insert(address, old_length);
            return None;
        };
        let contents = bus.peek_bytes(address, old_length as usize);
        bus.poke_bytes(moved, &contents);
        Some(moved)
    }
}
