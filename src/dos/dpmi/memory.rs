//! Functions 05xxh: blocks of extended memory. There is no paging, so a linear address is a physical one.

use super::Host;
use super::context::Context;
use super::error::{CallResult, DpmiError};
use crate::dos::pool;
use crate::hardware::cpu::{Register::*, Segment::Es};
use serde::{Deserialize, Serialize};

pub const PAGE_SIZE: u32 = 4_096;
/// Roughly what a host takes to search its list of blocks.
const SEARCH_CYCLES: u64 = 2_000;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct MemoryBlock {
    pub address: u32,
    length: u32,
}

impl MemoryBlock {
    pub fn is_valid(&self) -> bool {
        pool::ADDRESSES.contains(&self.address) && self.length < pool::ADDRESSES.end
    }
}

/// BX:CX, in whole pages.
fn length_asked_for(context: &Context) -> CallResult<u32> {
    match context.pair(Bx, Cx) {
        0 => Err(DpmiError::InvalidValue),
        bytes => bytes.checked_next_multiple_of(PAGE_SIZE).ok_or(DpmiError::NoLinearMemory),
    }
}

impl Host<'_> {
    pub(super) fn describe_free_memory(&mut self, context: &Context) -> CallResult {
        const UNKNOWN: u32 = u32::MAX;
        self.cpu.cycles += SEARCH_CYCLES;
        let largest = self.pool.largest_free(PAGE_SIZE) / PAGE_SIZE;
        let (free, all) = (self.pool.free_bytes() / PAGE_SIZE, pool::ADDRESSES.len() as u32 / PAGE_SIZE);
        // In bytes, the largest block. In pages: the largest unlocked and locked, the address space, the unlocked,
        // the free, all, the free address space and the paging file.
        let fields =
            [largest * PAGE_SIZE, largest, largest, all, free, free, all, free, 0, UNKNOWN, UNKNOWN, UNKNOWN];
        let bytes = fields.map(u32::to_le_bytes).concat();
        let buffer =
            self.buffer(self.pointer(context, Es, Di), bytes.len()).ok_or(DpmiError::InvalidValue)?;
        self.bus.poke_bytes(buffer, &bytes);
        Ok(())
    }

    pub(super) fn allocate_memory(&mut self, context: &mut Context) -> CallResult {
        self.cpu.cycles += SEARCH_CYCLES;
        let length = length_asked_for(context)?;
        let handle = self.dpmi.last_handle.checked_add(1).ok_or(DpmiError::NoHandles)?;
        let address = self.pool.allocate(length, PAGE_SIZE).ok_or(DpmiError::NoPhysicalMemory)?;
        self.dpmi.last_handle = handle;
        self.client_mut().memory.insert(handle, MemoryBlock { address, length });
        context.set_pair(Bx, Cx, address);
        context.set_pair(Si, Di, handle);
        Ok(())
    }

    pub(super) fn free_memory(&mut self, handle: u32) -> CallResult {
        let block = self.client_mut().memory.remove(&handle).ok_or(DpmiError::InvalidHandle)?;
        self.pool.free(block.address);
        Ok(())
    }

    pub(super) fn resize_memory(&mut self, context: &mut Context) -> CallResult {
        self.cpu.cycles += SEARCH_CYCLES;
        let (handle, length) = (context.pair(Si, Di), length_asked_for(context)?);
        let old = *self.client().memory.get(&handle).ok_or(DpmiError::InvalidHandle)?;
        let address = self.pool.resize(old.address, length, PAGE_SIZE, self.bus);
        let address = address.ok_or(DpmiError::NoPhysicalMemory)?;
        if address != old.address {
            self.cpu.cycles += u64::from(old.length);
        }
        self.client_mut().memory.insert(handle, MemoryBlock { address, length });
        context.set_pair(Bx, Cx, address);
        Ok(())
    }
}
