//! An instruction's access to the stack.

use super::access::{load, store};
use super::{Core, Fallible, Step};
use crate::hardware::cpu::registers::{Register::Sp, Segment::Ss};
use crate::hardware::cpu::width::Width;

impl Core<'_> {
    /// The offset that lies `distance` above the top of the stack.
    #[inline(always)]
    pub fn stack_offset(&self, distance: u32) -> u32 {
        self.cpu.dword(Sp).wrapping_add(distance) & self.stack_mask
    }

    /// Sets SP, or ESP if the stack has 32 bits.
    #[inline(always)]
    pub fn set_stack_pointer(&mut self, offset: u32) {
        self.cpu.set_masked(Sp, offset, self.stack_mask);
    }

    #[inline(always)]
    pub fn release_stack(&mut self, bytes: u32) {
        self.set_stack_pointer(self.cpu.dword(Sp).wrapping_add(bytes));
    }

    /// Pushes the values in their order. After a fault the stack pointer is as it was.
    #[inline(never)]
    pub fn push<W: Width>(&mut self, values: &[u32]) -> Fallible<()> {
        let mut distance = 0u32;
        for &value in values {
            distance = distance.wrapping_sub(W::BYTES);
            self.write::<W>(Ss, self.stack_offset(distance), value)?;
        }
        self.release_stack(distance);
        Ok(())
    }

    /// Reads the values on the stack, the topmost first, and leaves them there.
    #[inline(never)]
    pub fn peek<W: Width>(&mut self, values: &mut [u32]) -> Fallible<()> {
        for (number, value) in (0..).zip(values) {
            *value = self.read::<W>(Ss, self.stack_offset(number * W::BYTES))?;
        }
        Ok(())
    }
}

impl Step<'_, '_> {
    /// Pushes the values in their order. The fast copy writes all of them or none.
    #[inline(always)]
    pub fn push<W: Width, const COUNT: usize>(&mut self, values: [u32; COUNT]) -> Fallible<()> {
        if self.is_slow {
            return self.core.push::<W>(&values);
        }
        let (pointer, length) = (self.core.cpu.dword(Sp), W::BYTES * COUNT as u32);
        // Where the pointer would wrap, this offset is beyond the limit.
        let bytes = self.writable(Ss, self.core.stack_offset(0).wrapping_sub(length), length)?;
        for number in 0..COUNT {
            store::<W>(&mut bytes[(COUNT - 1 - number) * W::BYTES as usize..], values[number]);
        }
        self.core.cpu.set_dword(Sp, pointer.wrapping_sub(length));
        Ok(())
    }

    /// Reads the values on the stack, the topmost first. [`Self::release`] removes them.
    #[inline(always)]
    pub fn peek<W: Width, const COUNT: usize>(&mut self) -> Fallible<[u32; COUNT]> {
        let mut values = [0; COUNT];
        if self.is_slow {
            self.core.peek::<W>(&mut values)?;
            return Ok(values);
        }
        let bytes = self.readable(Ss, self.core.stack_offset(0), W::BYTES * COUNT as u32)?;
        for number in 0..COUNT {
            values[number] = load::<W>(&bytes[number * W::BYTES as usize..]);
        }
        Ok(values)
    }

    /// Removes bytes that [`Self::peek`] has read. In the fast copy that shows that the pointer does not wrap.
    #[inline(always)]
    pub fn release(&mut self, bytes: u32) {
        if self.is_slow {
            self.core.release_stack(bytes);
        } else {
            self.core.cpu.set_dword(Sp, self.core.cpu.dword(Sp).wrapping_add(bytes));
        }
    }

    #[inline(always)]
    pub fn pop<W: Width, const COUNT: usize>(&mut self) -> Fallible<[u32; COUNT]> {
        let values = self.peek::<W, COUNT>()?;
        self.release(W::BYTES * COUNT as u32);
        Ok(values)
    }
}
