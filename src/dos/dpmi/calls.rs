//! INT 31h: the choice of the function, and those that need only a line or two.

use super::client::{PROCESSOR, VERSION};
use super::context::{Context, SelectorOffset};
use super::descriptors::INCREMENT;
use super::error::{CallResult, DpmiError};
use super::memory::PAGE_SIZE;
use super::real_calls::{CALL_WITH_FLAGS, SIMULATE_INTERRUPT};
use super::rom::EXCEPTIONS;
use super::{Fallible, Host};
use crate::bios::Registers;
use crate::dos::log::{Entry, Return};
use crate::hardware::cpu::{FarPointer, Register::*, Segment::*, flags};
use crate::hardware::memory::MEGABYTE;

const VECTOR: u8 = 0x31;
/// The host has 32 bits, and reflects interrupts to real mode, not to virtual 8086 mode.
const FEATURES: u16 = 0b011;
/// The first vectors of the two interrupt controllers.
const CONTROLLER_VECTORS: u16 = 0x0870;
/// For function 0E00h: there is a coprocessor, and it is a 486's.
const HAS_X87: u16 = 0x44;

fn for_log(context: &Context, carry: bool) -> Registers {
    let [ax, bx, cx, dx, bp, si, di] = [Ax, Bx, Cx, Dx, Bp, Si, Di].map(|register| context.word(register));
    Registers { ax, bx, cx, dx, bp, si, di, es: context[Es], ds: context[Ds], zero: false, carry }
}

fn exception_in_bl(context: &Context) -> CallResult<u8> {
    Some(context[Bx] as u8).filter(|&vector| vector < EXCEPTIONS).ok_or(DpmiError::InvalidValue)
}

impl Host<'_> {
    pub(super) fn call_function(&mut self, context: &mut Context) -> Fallible {
        let call = *context;
        let result = match call.word(Ax) {
            0x0100..=0x0102 => return self.call_dos_memory(context),
            SIMULATE_INTERRUPT..=CALL_WITH_FLAGS => match self.read_call(&call) {
                Ok((real, arguments)) => return self.begin_call(&call, real, arguments),
                Err(error) => Err(error),
            },
            function @ ..0x0100 => self.descriptor_function(function, context),
            function @ 0x0200..0x0300 => self.vector_function(function, context),
            function => self.other_function(function, context),
        };
        self.finish_function(&call, context, result)
    }

    pub(super) fn finish_function(
        &mut self,
        call: &Context,
        context: &mut Context,
        result: CallResult,
    ) -> Fallible {
        if let Err(error) = result {
            context.set_word(Ax, error.code());
        }
        context.set_flag(flags::CARRY, result.is_err());
        let entry = Entry::new(call.location(), VECTOR, for_log(call, false));
        self.log.note_call(self.bus.now(), entry, Return::Done(for_log(context, result.is_err())));
        self.enter_client(context)
    }

    fn descriptor_function(&mut self, function: u16, context: &mut Context) -> CallResult {
        let selector = context.word(Bx);
        match function {
            0x0000 if context.word(Cx) == 0 => return Err(DpmiError::InvalidValue),
            0x0000 => {
                let first = self.allocate_descriptors(context.word(Cx)).ok_or(DpmiError::NoDescriptors)?;
                context.set_word(Ax, first);
            }
            0x0001 => {
                self.allocated(selector)?;
                self.free_descriptor(selector);
            }
            0x0002 => context.set_word(Ax, self.selector_for_segment(selector)?),
            0x0003 => context.set_word(Ax, INCREMENT),
            // These two are reserved. They once locked and unlocked a segment, and extenders still call them.
            0x0004 | 0x0005 => {}
            0x0006 => context.set_pair(Cx, Dx, self.visible(selector)?.base),
            0x0007 => self.set_base(selector, context.pair(Cx, Dx))?,
            0x0008 => self.set_limit(selector, context.pair(Cx, Dx))?,
            0x0009 => self.set_rights(selector, context.word(Cx))?,
            0x000A => context.set_word(Ax, self.create_alias(selector)?),
            0x000B => self.copy_descriptor_out(context)?,
            0x000C => self.copy_descriptor_in(context)?,
            0x000D => self.allocate_specific(selector)?,
            _ => return Err(DpmiError::Unsupported),
        }
        Ok(())
    }

    fn vector_function(&mut self, function: u16, context: &mut Context) -> CallResult {
        let vector = context[Bx] as u8;
        match function {
            0x0200 => {
                let handler = self.real_vector(vector);
                context.set_word(Cx, handler.segment);
                context.set_word(Dx, handler.offset);
            }
            0x0201 => self.set_real_vector(vector, FarPointer::new(context.word(Cx), context.word(Dx))),
            0x0202 => self.give_handler(self.exception_handler(exception_in_bl(context)?), context),
            0x0203 => {
                let (vector, handler) = (exception_in_bl(context)?, self.given_handler(context)?);
                self.client_mut().exceptions.insert(vector, handler);
            }
            0x0204 => self.give_handler(self.interrupt_handler(vector), context),
            0x0205 => self.set_interrupt_handler(vector, self.given_handler(context)?),
            _ => return Err(DpmiError::Unsupported),
        }
        Ok(())
    }

    /// The handler in CX:EDX.
    fn given_handler(&self, context: &Context) -> CallResult<SelectorOffset> {
        self.visible(context.word(Cx))?;
        Ok(SelectorOffset { selector: context.word(Cx), offset: self.offset_in(context, Dx) })
    }

    fn give_handler(&self, handler: SelectorOffset, context: &mut Context) {
        context.set_word(Cx, handler.selector);
        self.set_offset(context, Dx, handler.offset);
    }

    fn other_function(&mut self, function: u16, context: &mut Context) -> CallResult {
        match function {
            0x0303 => self.allocate_callback(context)?,
            0x0304 => self.free_callback(FarPointer::new(context.word(Cx), context.word(Dx)))?,
            0x0305 => self.give_state_routines(context),
            0x0306 => self.give_raw_switches(context),
            0x0400 => {
                context.set_word(Ax, VERSION);
                context.set_word(Bx, FEATURES);
                context[Cx] = context[Cx] & !0xFF | u32::from(PROCESSOR);
                context.set_word(Dx, CONTROLLER_VECTORS);
            }
            0x0500 => self.describe_free_memory(context)?,
            0x0501 => self.allocate_memory(context)?,
            0x0502 => self.free_memory(context.pair(Si, Di))?,
            0x0503 => self.resize_memory(context)?,
            // Locking pages and advice on paging. A host with no virtual memory lets them succeed.
            0x0600..=0x0603 | 0x0700..=0x0703 => {}
            0x0604 => context.set_pair(Bx, Cx, PAGE_SIZE),
            // Mapping a device's memory, which has its physical address already, and 1.0's call to undo that.
            0x0800 if context.pair(Bx, Cx) < MEGABYTE as u32 => return Err(DpmiError::InvalidValue),
            0x0800 | 0x0801 => {}
            // Disabling, enabling and reading the interrupt flag.
            0x0900..=0x0902 => {
                context[Ax] = context[Ax] & !0xFF | u32::from(context.flags & flags::INTERRUPT != 0);
                if function != 0x0902 {
                    context.set_flag(flags::INTERRUPT, function == 0x0901);
                }
            }
            // The processor has no hardware breakpoints, so no watchpoint is ever free.
            0x0B00 => return Err(DpmiError::NoHandles),
            0x0B01..=0x0B03 => return Err(DpmiError::InvalidHandle),
            // From version 1.0: the state of the coprocessor.
            0x0E00 => context.set_word(Ax, HAS_X87 | u16::from(self.client().coprocessor)),
            0x0E01 => self.client_mut().coprocessor = context[Bx] as u8 & 3,
            _ => return Err(DpmiError::Unsupported),
        }
        Ok(())
    }
}
