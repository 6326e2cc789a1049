//! Blocks of conventional memory: functions 01xxh, and DOS's 48h to 4Ah from protected mode. DOS is called in real
//! mode, and the selectors follow.

use super::context::Context;
use super::descriptors::INCREMENT;
use super::error::{CallResult, DpmiError};
use super::interrupts::DOS;
use super::switches::Purpose;
use super::tables::{DATA, segment};
use super::{Fallible, Host};
use crate::hardware::cpu::{Register::*, Segment::Es, flags};

const ALLOCATE: u8 = 0x48;
const FREE: u8 = 0x49;
const RESIZE: u8 = 0x4A;
const TILE: u32 = 0x1_0000;

fn is_dos_call(context: &Context) -> bool {
    context.word(Ax).to_be_bytes()[0] >= ALLOCATE
}

/// DOS's function, and the block's selector. DPMI numbers the same three functions from 0.
fn request(context: &Context) -> (u8, u16) {
    let [ah, al] = context.word(Ax).to_be_bytes();
    if is_dos_call(context) { (ah, context[Es]) } else { (ALLOCATE.wrapping_add(al), context.word(Dx)) }
}

fn bytes_asked_for(context: &Context) -> u32 {
    u32::from(context.word(Bx)) << 4
}

impl Host<'_> {
    /// A 16-bit client gets a selector for each 64 KB of a block.
    fn tile_count(&self, bytes: u32) -> u16 {
        if self.client().is_32_bit { 1 } else { bytes.div_ceil(TILE).clamp(1, 16) as u16 }
    }

    /// The selectors that a block has, or would have with this size.
    fn tiles(&self, first: u16, bytes: u32) -> Vec<u16> {
        (0..self.tile_count(bytes)).map_while(|tile| first.checked_add(tile * INCREMENT)).collect()
    }

    fn present_tiles(&self, first: u16) -> Vec<u16> {
        self.tiles(first, self.descriptor(first).limit.saturating_add(1))
    }

    pub(super) fn call_dos_memory(&mut self, context: &mut Context) -> Fallible {
        let call = *context;
        match self.prepare_dos_memory(&call) {
            Ok(real) => self.reflect(Purpose::DosMemory, DOS, &call, real),
            Err(error) => self.finish_function(&call, context, Err(error)),
        }
    }

    /// The registers for the call to DOS, if there are descriptors for its result.
    fn prepare_dos_memory(&mut self, context: &Context) -> CallResult<Context> {
        let ((function, first), bytes) = (request(context), bytes_asked_for(context));
        let mut real = self.real_registers(context);
        real.set_word(Ax, u16::from(function) << 8);
        if function == ALLOCATE {
            self.find_descriptors(self.tile_count(bytes)).ok_or(DpmiError::NoDescriptors)?;
            return Ok(real);
        }
        real[Es] = u16::try_from(self.allocated(first)?.base >> 4).map_err(|_| DpmiError::InvalidSelector)?;
        let mut added = self.tiles(first, bytes).into_iter().skip(self.present_tiles(first).len());
        if function == RESIZE && !added.all(|selector| self.is_selector_free(selector)) {
            return Err(DpmiError::NoDescriptors);
        }
        Ok(real)
    }

    pub(super) fn finish_dos_memory(&mut self, context: &mut Context, real: &Context) -> Fallible {
        let call = *context;
        let result = if real.flags & flags::CARRY == 0 {
            self.describe_dos_block(context, real.word(Ax))
        } else {
            context.set_word(Bx, real.word(Bx));
            Err(DpmiError::Dos(real.word(Ax)))
        };
        self.finish_function(&call, context, result)
    }

    fn describe_dos_block(&mut self, context: &mut Context, allocated: u16) -> CallResult {
        let ((function, first), bytes) = (request(context), bytes_asked_for(context));
        let (first, base) = if function == ALLOCATE {
            let first = self.find_descriptors(self.tile_count(bytes)).ok_or(DpmiError::NoDescriptors)?;
            if is_dos_call(context) {
                context.set_word(Ax, first);
            } else {
                context.set_word(Ax, allocated);
                context.set_word(Dx, first);
            }
            (first, u32::from(allocated) << 4)
        } else {
            let base = self.allocated(first)?.base;
            for selector in self.present_tiles(first) {
                self.free_descriptor(selector);
            }
            (first, base)
        };
        if function == FREE {
            return Ok(());
        }
        // The first selector reaches the whole block.
        for (start, selector) in (0..).step_by(TILE as usize).zip(self.tiles(first, bytes)) {
            let length = if start == 0 { bytes } else { TILE.min(bytes - start) };
            self.allocate_specific(selector)?;
            self.set_descriptor(selector, segment(base.wrapping_add(start), length.saturating_sub(1), DATA));
        }
        Ok(())
    }
}
