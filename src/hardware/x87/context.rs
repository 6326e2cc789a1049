//! The exceptions that one instruction raises, and their masked responses.

use super::number::{Class, Extended, Number, QUIET_BIT};
use super::status::{C1, DENORMAL, INVALID, STACK_FAULT, ZERO_DIVIDE, flag};

/// The control word under which an instruction runs, and the status bits that it has set.
pub struct Context {
    pub control: u32,
    pub raised: u32,
}

impl Context {
    #[inline]
    pub fn is_masked(&self, exception: u32) -> bool {
        self.control & exception != 0
    }

    /// Whether one of `exceptions` is raised and not masked.
    #[inline]
    pub fn has_unmasked(&self, exceptions: u32) -> bool {
        self.raised & !self.control & exceptions != 0
    }

    /// An invalid operation hides every other exception.
    pub fn invalid(&mut self) -> Extended {
        self.raised = INVALID | self.raised & STACK_FAULT;
        Extended::INDEFINITE
    }

    pub fn stack_underflow(&mut self) -> Extended {
        self.raised = INVALID | STACK_FAULT;
        Extended::INDEFINITE
    }

    /// An underflow in the same instruction comes first.
    pub fn stack_overflow(&mut self) -> Extended {
        self.raised = INVALID | STACK_FAULT | flag(C1, self.raised & STACK_FAULT == 0);
        Extended::INDEFINITE
    }

    /// A division by zero hides a denormal operand.
    pub fn zero_divide(&mut self, is_negative: bool) -> Extended {
        self.raised = ZERO_DIVIDE;
        Extended::infinity(is_negative)
    }

    /// Gives the result if either operand is not a number. Otherwise it reports a denormal operand.
    #[inline]
    pub fn check_both(&mut self, a: Number, b: Number) -> Option<Extended> {
        let is_plain = |x: Number| x.is_normal() || x.is_zero();
        if is_plain(a) && is_plain(b) { None } else { self.check_unusual(a, b) }
    }

    #[cold]
    fn check_unusual(&mut self, a: Number, b: Number) -> Option<Extended> {
        let has = |class| a.class == class || b.class == class;
        if has(Class::Empty) {
            return Some(self.stack_underflow());
        }
        if has(Class::Unsupported) {
            return Some(self.invalid());
        }
        if !has(Class::Nan) {
            self.raised |= flag(DENORMAL, has(Class::Denormal));
            return None;
        }
        self.raised |= flag(INVALID, a.is_signalling() || b.is_signalling());
        // Of two NaNs the one with the larger significand survives, and then the positive one.
        let rank = |x: Number| (x.class == Class::Nan, x.significand, !x.is_negative);
        let nan = if rank(a) > rank(b) { a } else { b };
        Some(Extended { significand: nan.significand | QUIET_BIT, ..nan.pack() })
    }

    /// As `check_both`, for a single operand.
    #[inline]
    pub fn check(&mut self, x: Number) -> Option<Extended> {
        self.check_both(x, x)
    }
}
