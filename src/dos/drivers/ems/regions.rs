//! Function 57h: moving or exchanging bytes, whether or not their pages are in a window.

use super::{Ems, EmsError};
use crate::hardware::Bus;
use crate::hardware::cpu::FarPointer;
use crate::hardware::memory::{Bank, MEGABYTE, PAGE_SIZE, linear};

const CONVENTIONAL: u8 = 0;
const EXPANDED: u8 = 1;
/// In the request, after the length. Each has a type, a handle, an offset, and a segment or page.
const SOURCE: u16 = 4;
const TARGET: u16 = 11;

struct Region {
    /// The handle and its pages, unless the region is in conventional memory.
    expanded: Option<(u16, Vec<Bank>)>,
    start: usize,
}

impl Region {
    fn read(&self, length: usize, bus: &Bus) -> Vec<u8> {
        match &self.expanded {
            None => bus.peek_bytes(self.start as u32, length),
            Some((_, pages)) => (self.start..)
                .take(length)
                .map(|at| bus.memory.read_bank(pages[at / PAGE_SIZE], at % PAGE_SIZE))
                .collect(),
        }
    }

    fn write(&self, bytes: &[u8], bus: &mut Bus) {
        let Some((_, pages)) = &self.expanded else { return bus.poke_bytes(self.start as u32, bytes) };
        let (mut at, mut rest) = (self.start, bytes);
        while !rest.is_empty() {
            let (part, after) = rest.split_at(rest.len().min(PAGE_SIZE - at % PAGE_SIZE));
            bus.memory.write_bank(pages[at / PAGE_SIZE], at % PAGE_SIZE, part);
            at += part.len();
            rest = after;
        }
    }

    fn overlaps(&self, other: &Self, length: usize) -> bool {
        self.expanded == other.expanded && self.start.abs_diff(other.start) < length
    }
}

impl Ems {
    fn region(&mut self, at: FarPointer, length: usize, bus: &Bus) -> Result<Region, EmsError> {
        let [handle, offset, page] = [1, 3, 5].map(|field| bus.peek_word(at.plus(field).linear()));
        match bus.peek(at.linear()) {
            CONVENTIONAL if linear(page, offset) as usize + length > MEGABYTE => {
                Err(EmsError::PassesOneMegabyte)
            }
            CONVENTIONAL => Ok(Region { expanded: None, start: linear(page, offset) as usize }),
            EXPANDED => {
                let pages = self.handle(handle)?.pages.clone();
                let start = usize::from(page) * PAGE_SIZE + usize::from(offset);
                match pages.len() {
                    _ if usize::from(offset) >= PAGE_SIZE => Err(EmsError::OffsetBeyondPage),
                    count if usize::from(page) >= count => Err(EmsError::NoSuchPage),
                    count if start + length > count * PAGE_SIZE => Err(EmsError::RegionTooLong),
                    _ => Ok(Region { expanded: Some((handle, pages)), start }),
                }
            }
            _ => Err(EmsError::NoSuchMemoryType),
        }
    }

    pub(super) fn move_region(
        &mut self,
        request: FarPointer,
        exchanges: bool,
        bus: &mut Bus,
    ) -> Result<(), EmsError> {
        let length = bus.peek_long(request.linear()) as usize;
        if length > MEGABYTE {
            return Err(EmsError::OverOneMegabyte);
        }
        let source = self.region(request.plus(SOURCE), length, bus)?;
        let target = self.region(request.plus(TARGET), length, bus)?;
        let overlaps = source.overlaps(&target, length);
        if overlaps && exchanges {
            return Err(EmsError::OverlapInExchange);
        }
        let moved = source.read(length, bus);
        if exchanges {
            source.write(&target.read(length, bus), bus);
        }
        target.write(&moved, bus);
        if overlaps && source.expanded.is_some() { Err(EmsError::OverlapMoved) } else { Ok(()) }
    }
}
