//! Exceptions: the client's handlers, the instructions that the host performs for it, and its end if it has none.

use super::context::{Context, SelectorOffset};
use super::rom::Stub;
use super::tables::in_protected_mode;
use super::{Fallible, Host};
use crate::hardware::cpu::exception::{self, *};
use crate::hardware::cpu::{Register, Segment::Cs, flags};

/// In an error code, the bits that say that it names a gate, and that no device is the cause.
const CODE_KIND: u32 = 3;
const NAMES_GATE: u32 = 2;

const INT: u8 = 0xCD;
const HLT: u8 = 0xF4;

fn describe(vector: u8, code: u32) -> String {
    let cause = match vector {
        DIVIDE_ERROR => "divide overflow",
        OUT_OF_BOUNDS => "an index is out of bounds",
        INVALID_OPCODE => "invalid instruction",
        NO_COPROCESSOR => "it has turned the coprocessor off, and then used it",
        NOT_PRESENT => "a segment is not present",
        STACK_FAULT => "stack fault",
        GENERAL_PROTECTION => "general protection fault",
        _ => "fault",
    };
    if exception::has_error_code(vector) {
        format!("{cause} (exception {vector:02X}h, error code {code:04X})")
    } else {
        format!("{cause} (exception {vector:02X}h)")
    }
}

impl Host<'_> {
    pub(super) fn take_exception(&mut self, vector: u8, code: u32, context: &mut Context) -> Fallible {
        if vector == GENERAL_PROTECTION
            && let Some(result) = self.perform_privileged(code, context)
        {
            return result;
        }
        self.log.note_exception(self.bus.now(), context.location(), &describe(vector, code));
        let Some(&handler) = self.client().exceptions.get(&vector) else {
            return self.serve_exception(vector, code, context);
        };
        let mut entered = *context;
        let is_outermost = self.enter_locked_stack(&mut entered);
        let back = in_protected_mode(Stub::AfterException { is_outermost }.address());
        let ([ip, selector, flags], stack) = (context.interrupt_frame(), context.stack());
        let frame = [
            back.offset,
            back.selector.into(),
            code,
            ip,
            selector,
            flags,
            stack.offset,
            stack.selector.into(),
        ];
        let pushed = self.push(&mut entered, self.word_size(), &frame);
        pushed.map_err(|_| format!("{}, with no stack left for its handler", describe(vector, code)))?;
        entered.mask_interrupts();
        entered.jump(handler);
        self.enter_client(&entered)
    }

    /// Performs what programs expect to be allowed: INT through a gate of level 0, HLT and reading CR0.
    fn perform_privileged(&mut self, code: u32, context: &mut Context) -> Option<Fallible> {
        let address = self.descriptor(context[Cs]).base.wrapping_add(context.ip);
        match self.bus.peek_array(address) {
            [INT, vector, _] if code & CODE_KIND == NAMES_GATE => {
                context.ip = context.ip.wrapping_add(2);
                return Some(self.take_software_interrupt(vector, context));
            }
            [HLT, ..] if context.flags & flags::INTERRUPT != 0 => {
                context.ip = context.ip.wrapping_add(1);
                self.cpu.is_halted = true;
            }
            [0x0F, 0x20, modrm @ 0xC0..=0xC7] => {
                context.ip = context.ip.wrapping_add(3);
                context[Register::numbered(modrm)] = self.cpu.system.cr0;
            }
            _ => return None,
        }
        Some(self.enter_client(context))
    }

    /// Continues as the frame says, which the handler may have changed. Returns its error code.
    fn unwind_exception(&mut self, is_outermost: bool, context: &mut Context) -> Fallible<u32> {
        let [code, ip, selector, flags, offset, stack] = self.pop(context, self.word_size())?;
        context.return_through([ip, selector, flags]);
        context.set_stack(SelectorOffset { selector: stack as u16, offset });
        if is_outermost {
            self.change_stacks(|stacks| stacks.is_locked = false);
        }
        Ok(code)
    }

    pub(super) fn return_from_exception(&mut self, is_outermost: bool, context: &mut Context) -> Fallible {
        self.unwind_exception(is_outermost, context)?;
        self.enter_client(context)
    }

    /// A client's handler has jumped to the one that it had found.
    pub(super) fn end_of_exception_chain(&mut self, vector: u8, context: &mut Context) -> Fallible {
        let [back, _] = self.pop(context, self.word_size())?;
        let is_outermost = back as u16 == Stub::AfterException { is_outermost: true }.address().offset;
        let code = self.unwind_exception(is_outermost, context)?;
        self.serve_exception(vector, code, context)
    }

    /// Exceptions 0 to 5 and 7 become interrupts. Real mode could not mend a fault, so it gets only the traps.
    fn serve_exception(&mut self, vector: u8, code: u32, context: &mut Context) -> Fallible {
        let has_handler = self.client().interrupts.contains_key(&vector);
        match vector {
            SINGLE_STEP..=OVERFLOW => self.take_software_interrupt(vector, context),
            DIVIDE_ERROR | OUT_OF_BOUNDS | NO_COPROCESSOR if has_handler => {
                self.take_software_interrupt(vector, context)
            }
            _ => Err(describe(vector, code)),
        }
    }

    pub(super) fn exception_handler(&self, vector: u8) -> SelectorOffset {
        let default = in_protected_mode(Stub::DefaultException(vector).address());
        self.client().exceptions.get(&vector).copied().unwrap_or(default)
    }
}
