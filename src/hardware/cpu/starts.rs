//! For each address, the operation that begins there.

use super::descriptor::Rights;
use super::registers::Segment;
use super::state::Cpu;
use std::ops::Range;

const PAGE: usize = 4_096;
const TAG_SHIFT: u32 = 30;

/// The same bytes are other instructions in another mode. So an entry is an index plus this tag, and with any
/// other tag it lies beyond the last operation.
#[inline]
pub fn mode_tag(cpu: &Cpu) -> u32 {
    let is_32_bit = cpu.descriptor(Segment::Cs).rights.has(Rights::BIG);
    (u32::from(cpu.is_protected()) << 1 | u32::from(is_32_bit)) << TAG_SHIFT
}

/// Only the pages that hold code have entries. The entry 0 stands for no operation.
#[derive(Default)]
pub struct Starts(Vec<Option<Box<[u32; PAGE]>>>);

impl Starts {
    #[inline(always)]
    pub fn get(&self, address: usize) -> u32 {
        match self.0.get(address / PAGE) {
            Some(Some(page)) => page[address % PAGE],
            _ => 0,
        }
    }

    /// The operation's index, whatever its mode.
    #[inline]
    pub(super) fn index(&self, address: usize) -> usize {
        (self.get(address) % (1 << TAG_SHIFT)) as usize
    }

    /// The index of the first operation that begins at one of `addresses`, which moves past it.
    pub(super) fn next_in(&self, addresses: &mut Range<usize>) -> Option<usize> {
        while let Some(address) = addresses.next() {
            match self.0.get(address / PAGE)? {
                None => addresses.start = addresses.start.next_multiple_of(PAGE),
                Some(page) if page[address % PAGE] != 0 => return Some(self.index(address)),
                Some(_) => {}
            }
        }
        None
    }

    pub(super) fn set(&mut self, address: usize, entry: u32) {
        if self.0.len() <= address / PAGE {
            self.0.resize(address / PAGE + 1, None);
        }
        self.0[address / PAGE].get_or_insert_with(|| Box::new([0; PAGE]))[address % PAGE] = entry;
    }
}
