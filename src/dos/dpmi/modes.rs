//! Loading the processor with a context in either mode, and access to a context's stack.

use super::context::{Context, SelectorOffset};
use super::tables::segment;
use super::{Fallible, Host};
use crate::hardware::cpu::descriptor::{Descriptor, RPL, Rights, is_null};
use crate::hardware::cpu::{Register, Register::Sp, Segment, Segment::*, Table, cr0, flags};

const COPROCESSOR_BITS: u32 = cr0::MONITOR_COPROCESSOR | cr0::EMULATE_COPROCESSOR;

/// Whether code at level 3 may have this in a segment register.
fn is_loadable(register: Segment, rights: Rights) -> bool {
    let has_kind = match register {
        Cs => rights.is_code(),
        Ss => rights.is_writable(),
        _ => rights.is_readable(),
    };
    has_kind && rights.has(Rights::PRESENT) && rights.privilege() == 3
}

impl Host<'_> {
    pub(super) fn enter_real_mode(&mut self, context: &Context) {
        self.cpu.enter_real_mode();
        self.cpu.system.cr0 &= !COPROCESSOR_BITS;
        self.cpu.system.interrupt_table = Table { base: 0, limit: 0x3FF };
        for register in Segment::ALL {
            self.cpu.set_descriptor(register, 0, segment(0, 0xFFFF, Rights::REAL.0));
        }
        context.store(self.cpu);
        self.cpu.ip &= 0xFFFF;
    }

    /// Every segment is loaded anew. A data segment whose descriptor has been freed becomes null.
    pub(super) fn enter_client(&mut self, context: &Context) -> Fallible {
        context.store(self.cpu);
        for register in Segment::ALL {
            let (selector, descriptor) = (context[register], self.descriptor(context[register]));
            match (register, is_loadable(register, descriptor.rights)) {
                (Cs, true) if descriptor.contains(context.ip, 1) => {
                    self.cpu.set_descriptor(Cs, selector | RPL, descriptor);
                }
                (Cs, _) => return Err("the DPMI host was to continue here, and there is no code".into()),
                (Ss, true) => self.cpu.set_descriptor(Ss, selector | RPL, descriptor),
                (Ss, false) => return Err(format!("its stack segment {selector:04X} is not valid")),
                (_, true) => self.cpu.set_descriptor(register, selector, descriptor),
                (_, false) => {
                    let null = if is_null(selector) { selector } else { 0 };
                    self.cpu.set_descriptor(register, null, Descriptor::default());
                }
            }
        }
        self.load_tables();
        let coprocessor = (u32::from(self.client().coprocessor) << 1) & COPROCESSOR_BITS;
        self.cpu.system.cr0 = self.cpu.system.cr0 & !COPROCESSOR_BITS | coprocessor | cr0::PROTECTION_ENABLE;
        self.cpu.privilege = 3;
        self.cpu.flags = self.cpu.flags & !flags::NESTED_TASK | flags::IO_PRIVILEGE;
        Ok(())
    }

    /// The bytes of a word on the client's stack.
    pub(super) fn word_size(&self) -> u32 {
        if self.client().is_32_bit { 4 } else { 2 }
    }

    /// An offset that the client passes, which has as many bits as the client.
    pub(super) fn offset_in(&self, context: &Context, register: Register) -> u32 {
        if self.client().is_32_bit { context[register] } else { context.word(register).into() }
    }

    pub(super) fn set_offset(&self, context: &mut Context, register: Register, offset: u32) {
        if self.client().is_32_bit {
            context[register] = offset;
        } else {
            context.set_word(register, offset as u16);
        }
    }

    pub(super) fn pointer(&self, context: &Context, segment: Segment, offset: Register) -> SelectorOffset {
        SelectorOffset { selector: context[segment], offset: self.offset_in(context, offset) }
    }

    /// The linear address of a client's buffer, if it lies within its segment.
    pub(super) fn buffer(&self, at: SelectorOffset, length: usize) -> Option<u32> {
        let descriptor = self.descriptor(at.selector);
        let is_valid = is_loadable(Ds, descriptor.rights) && descriptor.contains(at.offset, length as u32);
        is_valid.then(|| descriptor.base.wrapping_add(at.offset))
    }

    /// Moves the stack pointer, and returns the linear address of the bytes that it has passed over.
    pub(super) fn move_stack(&self, context: &mut Context, distance: i32) -> Fallible<u32> {
        let stack = self.descriptor(context[Ss]);
        let mask = stack.rights.offset_mask();
        let (old, new) = (context[Sp] & mask, context[Sp].wrapping_add_signed(distance) & mask);
        let lower = if distance < 0 { new } else { old };
        if !stack.rights.is_writable() || !stack.contains(lower, distance.unsigned_abs()) {
            return Err("it ran over the end of its stack".into());
        }
        context[Sp] = context[Sp] & !mask | new;
        Ok(stack.base.wrapping_add(lower))
    }

    /// Pushes values of `size` bytes each, so that the first is topmost.
    pub(super) fn push(&mut self, context: &mut Context, size: u32, values: &[u32]) -> Fallible {
        for value in values.iter().rev() {
            let address = self.move_stack(context, -(size as i32))?;
            self.bus.poke_bytes(address, &value.to_le_bytes()[..size as usize]);
        }
        Ok(())
    }

    pub(super) fn pop<const COUNT: usize>(&self, context: &mut Context, size: u32) -> Fallible<[u32; COUNT]> {
        let mut values = [0; COUNT];
        for value in &mut values {
            let address = self.move_stack(context, size as i32)?;
            *value = if size == 4 { self.bus.peek_long(address) } else { self.bus.peek_word(address).into() };
        }
        Ok(values)
    }

    /// Pushes words on a real-mode stack, so that the first is topmost.
    pub(super) fn push_real(&mut self, context: &mut Context, words: &[u16]) {
        for &word in words.iter().rev() {
            context.set_word(Sp, context.word(Sp).wrapping_sub(2));
            self.bus.poke_word(context.real_stack().linear(), word);
        }
    }
}
