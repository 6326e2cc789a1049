//! How an instruction ends: its flags, and its result unless an unmasked exception prevents that.

use super::X87;
use super::context::Context;
use super::number::Extended;
use super::stack::Register;
use super::status::*;

/// These are found before the operation. If one is unmasked, the stack stays as it was.
const OPERAND_EXCEPTIONS: u32 = INVALID | DENORMAL | ZERO_DIVIDE;

impl X87 {
    #[inline(always)]
    pub(super) fn context(&self) -> Context {
        Context { control: self.control, raised: 0 }
    }

    /// Sets the exception flags and C1. Returns whether the instruction goes on to deliver its result.
    #[inline(always)]
    pub(super) fn report(&mut self, context: &Context) -> bool {
        if context.has_unmasked(OPERAND_EXCEPTIONS) {
            let kept = OPERAND_EXCEPTIONS | flag(STACK_FAULT | C1, context.raised & STACK_FAULT != 0);
            self.status.raise(context.raised & kept);
            return false;
        }
        self.status.raise(context.raised);
        true
    }

    /// Writes a register, and then pops once or not at all.
    #[inline(always)]
    pub(super) fn deliver(&mut self, context: &Context, result: Register, destination: u32, pops: u32) {
        if self.report(context) {
            self.stack.set(destination, result);
            if pops != 0 {
                self.stack.pop();
            }
        }
    }

    /// `deliver`, for a value that has yet to be tagged.
    #[inline(never)]
    pub(super) fn deliver_value(&mut self, context: &Context, result: Extended, destination: u32, pops: u32) {
        self.deliver(context, result.into(), destination, pops);
    }

    /// Returns whether a result goes to memory. One that is out of range does so only if that is masked.
    #[inline(always)]
    pub(super) fn deliver_stored(&mut self, context: &Context, pops: u32) -> bool {
        let is_stored = self.report(context) && !context.has_unmasked(OVERFLOW | UNDERFLOW);
        if is_stored && pops != 0 {
            self.stack.pop();
        }
        is_stored
    }

    /// A comparison sets the condition codes even if an exception is unmasked.
    #[inline(always)]
    pub(super) fn deliver_order(&mut self, context: &Context, codes: u32, pops: u32) {
        self.status.codes = codes;
        if self.report(context) && pops != 0 {
            self.stack.pop();
            if pops == 2 {
                self.stack.pop();
            }
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, mut context: Context, register: Register) {
        let register = if self.stack.has_room() { register } else { context.stack_overflow().into() };
        // A denormal is loaded even if its exception is unmasked.
        context.control |= DENORMAL;
        if self.report(&context) {
            self.stack.push(register);
        }
    }

    /// `push`, for a value that has yet to be tagged.
    #[inline(never)]
    pub(super) fn push_value(&mut self, context: Context, value: Extended) {
        self.push(context, value.into());
    }

    /// Gives ST(0) and ST(index) each other's values.
    #[inline(always)]
    pub(super) fn exchange(&mut self, context: &Context, top: Register, other: Register, index: u32) {
        if self.report(context) {
            self.stack.set(0, other);
            self.stack.set(index, top);
        }
    }
}
