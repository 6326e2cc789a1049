//! Finding the operation that a jump or a return leads to.

use super::{Core, Operation};
use crate::hardware::cpu::registers::Segment;
use std::hint::cold_path;

const DEPTH: usize = 16;

/// The return addresses of the latest calls, each with its entry in `Starts`. A call looks that up early, so
/// that the instructions after the return need not wait for the stack and the table.
#[derive(Default)]
pub struct Returns {
    entries: [(u32, u32); DEPTH],
    depth: usize,
}

impl<'a> Core<'a> {
    #[inline(always)]
    fn code_address(&self, ip: u32) -> u32 {
        self.cpu.base(Segment::Cs).wrapping_add(ip)
    }

    #[inline(always)]
    fn operations_for(&self, entry: u32, ip: u32) -> Option<&'a [Operation]> {
        let index = (entry ^ self.mode_tag) as usize;
        // The same bytes may have been decoded for another segment, with other offsets.
        if self.operations.get(index)?.ip == ip { Some(&self.operations[index..]) } else { None }
    }

    /// The operations from that of the instruction at `ip` on, if it has been decoded.
    #[inline(always)]
    pub fn operations_at(&self, ip: u32) -> Option<&'a [Operation]> {
        self.operations_for(self.starts.get(self.code_address(ip) as usize), ip)
    }

    #[inline(always)]
    pub fn note_call(&mut self, return_ip: u32) {
        let address = self.code_address(return_ip);
        self.returns.depth = self.returns.depth.wrapping_add(1);
        self.returns.entries[self.returns.depth % DEPTH] = (address, self.starts.get(address as usize));
    }

    /// [`Self::operations_at`] for a return.
    #[inline(always)]
    pub fn operations_after_call(&mut self, ip: u32) -> Option<&'a [Operation]> {
        let (address, entry) = self.returns.entries[self.returns.depth % DEPTH];
        self.returns.depth = self.returns.depth.wrapping_sub(1);
        if address != self.code_address(ip) {
            cold_path();
            return self.operations_at(ip);
        }
        self.operations_for(entry, ip)
    }
}
