//! Functions 03xxh: calls to real mode, callbacks from there, and raw switches of mode.

use super::context::{Context, RESULTS_SIZE, STRUCTURE_SIZE, SelectorOffset};
use super::error::{CallResult, DpmiError};
use super::rom::{self, CALLBACKS, Stub};
use super::switches::Purpose;
use super::tables::{DATA, in_protected_mode, segment};
use super::{Fallible, Host};
use crate::hardware::cpu::{FarPointer, Register, Register::*, Segment::*, flags};
use serde::{Deserialize, Serialize};

pub const SIMULATE_INTERRUPT: u16 = 0x0300;
pub const CALL_FAR: u16 = 0x0301;
pub const CALL_WITH_FLAGS: u16 = 0x0302;
/// The most words that are copied from the client's stack.
const MAX_ARGUMENTS: u16 = 0x400;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Callback {
    pub client: usize,
    handler: SelectorOffset,
    structure: SelectorOffset,
    /// The selector through which the handler sees the real-mode stack.
    stack: u16,
}

/// After an interrupt in the other mode: its general registers, and its status flags.
pub fn take_results(context: &mut Context, results: &Context) {
    for register in Register::ALL.into_iter().filter(|&register| register != Sp) {
        context[register] = results[register];
    }
    context.flags = context.flags & !flags::STATUS | results.flags & flags::STATUS;
}

impl Host<'_> {
    /// The registers in the call structure at ES:EDI, and the CX words on the stack that go with them.
    pub(super) fn read_call(&self, context: &Context) -> CallResult<(Context, Vec<u16>)> {
        let structure = self.buffer(self.pointer(context, Es, Di), STRUCTURE_SIZE);
        let real = Context::from_structure(&self.bus.peek_array(structure.ok_or(DpmiError::InvalidValue)?));
        let (mut scratch, mut arguments) = (*context, Vec::new());
        if context.word(Cx) > MAX_ARGUMENTS {
            return Err(DpmiError::InvalidValue);
        }
        for _ in 0..context.word(Cx) {
            let [word] = self.pop(&mut scratch, 2).map_err(|_| DpmiError::InvalidValue)?;
            arguments.push(word as u16);
        }
        Ok((real, arguments))
    }

    pub(super) fn begin_call(
        &mut self,
        context: &Context,
        mut real: Context,
        mut arguments: Vec<u16>,
    ) -> Fallible {
        real.set_flag(flags::TRAP, false);
        if context.word(Ax) == SIMULATE_INTERRUPT {
            real.jump_real(self.real_handler(context[Bx] as u8)?);
        }
        if context.word(Ax) != CALL_FAR {
            arguments.insert(0, real.flags | 2);
            real.mask_interrupts();
        }
        self.cpu.cycles += 4 * arguments.len() as u64;
        self.call_real_mode(Purpose::Call, context, real, &arguments)
    }

    pub(super) fn return_from_real_mode(&mut self, depth: u8, context: &mut Context) -> Fallible {
        let (purpose, client) = self.end_switch(depth)?;
        let real = std::mem::replace(context, client);
        match purpose {
            Purpose::Device => {}
            Purpose::Interrupt => take_results(context, &real),
            Purpose::Call => {
                if let Some(structure) = self.buffer(self.pointer(context, Es, Di), STRUCTURE_SIZE) {
                    self.bus.poke_bytes(structure, &real.to_structure()[..RESULTS_SIZE]);
                }
                context.set_flag(flags::CARRY, false);
            }
            Purpose::DosMemory => return self.finish_dos_memory(context, &real),
            Purpose::Translation { vector, progress } => {
                return self.finish_translation(vector, progress, context, &real);
            }
        }
        self.enter_client(context)
    }

    pub(super) fn return_from_protected_mode(&mut self, depth: u8, context: &mut Context) -> Fallible {
        let structure = self.buffer(self.pointer(context, Es, Di), STRUCTURE_SIZE);
        let (purpose, mut real) = self.end_switch(depth)?;
        match purpose {
            Purpose::Interrupt => take_results(&mut real, context),
            Purpose::Call => {
                let structure = structure.ok_or("a callback returned with no call structure at ES:DI")?;
                real = Context::from_structure(&self.bus.peek_array(structure));
            }
            _ => {}
        }
        self.enter_real_mode(&real);
        Ok(())
    }

    pub(super) fn allocate_callback(&mut self, context: &mut Context) -> CallResult {
        let callbacks = &self.dpmi.callbacks;
        let index = callbacks.iter().position(Option::is_none).unwrap_or(callbacks.len());
        if index == usize::from(CALLBACKS) {
            return Err(DpmiError::NoCallbacks);
        }
        let callback = Callback {
            client: self.current(),
            handler: self.pointer(context, Ds, Si),
            structure: self.pointer(context, Es, Di),
            stack: self.add_descriptor(segment(0, 0xFFFF, DATA)).ok_or(DpmiError::NoCallbacks)?,
        };
        self.dpmi.callbacks.resize(self.dpmi.callbacks.len().max(index + 1), None);
        self.dpmi.callbacks[index] = Some(callback);
        let address = Stub::Callback(index as u8).address();
        context.set_word(Cx, address.segment);
        context.set_word(Dx, address.offset);
        Ok(())
    }

    pub(super) fn free_callback(&mut self, address: FarPointer) -> CallResult {
        let mut callbacks = (0..CALLBACKS).zip(&mut self.dpmi.callbacks);
        let slot = callbacks.find(|&(index, _)| Stub::Callback(index).address() == address);
        let callback = slot.and_then(|(_, slot)| slot.take()).ok_or(DpmiError::InvalidCallback)?;
        self.free_descriptor(callback.stack);
        Ok(())
    }

    pub(super) fn enter_callback(&mut self, index: usize, real: &mut Context) -> Fallible {
        real.jump_real(Stub::Callback(index as u8).address());
        let callback = self.dpmi.callbacks.get(index).copied().flatten();
        let callback = callback.ok_or("it called a DPMI callback that has been freed")?;
        let structure = self.buffer(callback.structure, STRUCTURE_SIZE);
        let structure = structure.ok_or("it called a DPMI callback whose call structure is gone")?;
        self.bus.poke_bytes(structure, &real.to_structure());
        self.set_descriptor(callback.stack, segment(u32::from(real[Ss]) << 4, 0xFFFF, DATA));
        let mut context = self.prepare_handler(Purpose::Call, real, callback.client, &[])?;
        context[Ds] = callback.stack;
        context[Si] = real.word(Sp).into();
        context[Es] = callback.structure.selector;
        context[Di] = callback.structure.offset;
        context.jump(callback.handler);
        self.enter_client(&context)
    }

    /// BX:CX gets an address for real mode, and SI:EDI one for protected mode.
    fn give_addresses(&self, context: &mut Context, real: FarPointer, protected: FarPointer) {
        let protected = in_protected_mode(protected);
        context.set_word(Bx, real.segment);
        context.set_word(Cx, real.offset);
        context.set_word(Si, protected.selector);
        self.set_offset(context, Di, protected.offset);
    }

    /// A raw switch overwrites nothing of the host's, so the state has no bytes and its routines only return.
    pub(super) fn give_state_routines(&self, context: &mut Context) {
        let protected = if self.client().is_32_bit { rom::RETURN_FAR_32 } else { rom::RETURN_FAR };
        context.set_word(Ax, 0);
        self.give_addresses(context, rom::RETURN_FAR, protected);
    }

    pub(super) fn give_raw_switches(&self, context: &mut Context) {
        self.give_addresses(context, Stub::RawToProtected.address(), Stub::RawToReal.address());
    }

    /// The new DS, ES, SS, ESP, CS and EIP are in AX, CX, DX, EBX, SI and EDI.
    pub(super) fn switch_raw(&mut self, context: &mut Context) -> Fallible {
        let old = *context;
        for (segment, register) in [(Ds, Ax), (Es, Cx), (Ss, Dx), (Cs, Si)] {
            context[segment] = old.word(register);
        }
        context[Fs] = 0;
        context[Gs] = 0;
        if self.cpu.is_protected() {
            self.note_protected_stack(&old);
            context[Sp] = old.word(Bx).into();
            context.ip = old[Di];
            self.enter_real_mode(context);
            return Ok(());
        }
        self.note_real_stack(&old);
        context[Sp] = self.offset_in(&old, Bx);
        context.ip = self.offset_in(&old, Di);
        self.enter_client(context)
    }
}
