//! The flags register, and the lazy form of its six status flags.

use super::width::Width;

pub const CARRY: u16 = 0x0001;
pub const PARITY: u16 = 0x0004;
pub const AUXILIARY: u16 = 0x0010;
pub const ZERO: u16 = 0x0040;
pub const SIGN: u16 = 0x0080;
pub const TRAP: u16 = 0x0100;
pub const INTERRUPT: u16 = 0x0200;
pub const DIRECTION: u16 = 0x0400;
pub const OVERFLOW: u16 = 0x0800;
pub const IO_PRIVILEGE: u16 = 0x3000;
pub const NESTED_TASK: u16 = 0x4000;
pub const VIRTUAL_8086: u32 = 1 << 17;
pub const ALIGNMENT_CHECK: u32 = 1 << 18;
pub const STATUS: u16 = CARRY | PARITY | AUXILIARY | ZERO | SIGN | OVERFLOW;
pub const CONTROL: u16 = TRAP | INTERRUPT | DIRECTION;

const INTO_HIGH_DIGIT: i64 = 1 << 4;
/// In a true result this bit equals the one above it. Where they differ, the parity is reversed.
const PARITY_REVERSED: i64 = 1 << 32;

/// The last result and its carries. Most flags are never read, so each is computed only on demand.
///
/// Operands are sign-extended, so that the carry out of any width runs on to the top bit.
#[derive(Clone, Copy, Default)]
pub struct LazyFlags {
    /// Truncated to its width, and then sign-extended.
    result: i64,
    /// Negative if the result was before it was truncated: the sign and overflow flags differ.
    exact: i64,
    /// The carry or borrow into each bit.
    carries: i64,
}

impl LazyFlags {
    /// After an addition or subtraction of the sign-extended `left` and `right`.
    #[inline(always)]
    pub fn of_arithmetic<W: Width>(left: i64, right: i64, exact: i64) -> Self {
        Self { result: W::signed(exact as u32), exact, carries: left ^ right ^ exact }
    }

    /// Sign, zero and parity follow `result`, and the others are clear.
    #[inline(always)]
    pub fn of_logic<W: Width>(result: u32) -> Self {
        let result = W::signed(result);
        Self { result, exact: result, carries: 0 }
    }

    #[inline(always)]
    pub fn with_carry(self, carry: bool) -> Self {
        Self { carries: self.carries & INTO_HIGH_DIGIT | i64::from(carry) << 63, ..self }
    }

    #[inline(always)]
    pub fn with_overflow(self, overflow: bool) -> Self {
        Self { exact: self.result ^ -i64::from(overflow), ..self }
    }

    /// With the carry of `earlier`, as after INC and DEC.
    #[inline(always)]
    pub fn keeping_carry(self, earlier: Self) -> Self {
        Self { carries: self.carries & INTO_HIGH_DIGIT | earlier.carries & !INTO_HIGH_DIGIT, ..self }
    }

    #[inline(always)]
    pub fn with_auxiliary(self, auxiliary: bool) -> Self {
        Self { carries: self.carries & !INTO_HIGH_DIGIT | (i64::from(auxiliary) * INTO_HIGH_DIGIT), ..self }
    }

    pub fn with_zero(self, zero: bool) -> Self {
        Self::from_bits(self.bits() & !ZERO | (u16::from(zero) * ZERO))
    }

    #[inline(always)]
    pub fn carry(self) -> bool {
        self.carries < 0
    }

    #[inline(always)]
    pub fn overflow(self) -> bool {
        self.result ^ self.exact < 0
    }

    /// Whether the sign and overflow flags differ.
    #[inline(always)]
    pub fn less(self) -> bool {
        self.exact < 0
    }

    #[inline(always)]
    pub fn auxiliary(self) -> bool {
        self.carries & INTO_HIGH_DIGIT != 0
    }

    #[inline(always)]
    pub fn zero(self) -> bool {
        self.result as u32 == 0
    }

    #[inline(always)]
    pub fn sign(self) -> bool {
        self.result < 0
    }

    #[inline(always)]
    pub fn parity(self) -> bool {
        let is_reversed = (self.result ^ self.result >> 1) & PARITY_REVERSED != 0;
        (self.result as u8).count_ones().is_multiple_of(2) != is_reversed
    }

    /// The six flags as the register holds them.
    #[inline(always)]
    pub fn bits(self) -> u16 {
        u16::from(self.carry()) * CARRY
            + u16::from(self.parity()) * PARITY
            + u16::from(self.auxiliary()) * AUXILIARY
            + u16::from(self.zero()) * ZERO
            + u16::from(self.sign()) * SIGN
            + u16::from(self.overflow()) * OVERFLOW
    }

    #[inline(always)]
    pub fn from_bits(flags: u16) -> Self {
        let is_set = |flag| flags & flag != 0;
        // The low byte stays 0, which has even parity.
        let result = i64::from(is_set(SIGN)) << 63
            | i64::from(!is_set(ZERO)) << 8
            | (i64::from(!is_set(PARITY)) * PARITY_REVERSED);
        Self { result, exact: 0, carries: 0 }
            .with_carry(is_set(CARRY))
            .with_overflow(is_set(OVERFLOW))
            .with_auxiliary(is_set(AUXILIARY))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_combination_of_flags_survives_the_lazy_form() {
        for flags in 0..0x1000 {
            assert_eq!(LazyFlags::from_bits(flags).bits(), flags & STATUS);
        }
    }
}
