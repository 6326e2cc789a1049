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
pub const STATUS: u16 = CARRY | PARITY | AUXILIARY | ZERO | SIGN | OVERFLOW;
pub const CONTROL: u16 = TRAP | INTERRUPT | DIRECTION;

const INTO_HIGH_DIGIT: u32 = 1 << 4;
const INTO_SIGN: u32 = 1 << 15;
const OUT_OF_SIGN: u32 = 1 << 16;
/// In a true result this bit equals the one above it. Where they differ, the parity is reversed.
const PARITY_REVERSED: u32 = 1 << 16;

/// The last result and its carries. Most flags are never read, so each is computed only on demand.
#[derive(Clone, Copy, Default)]
pub struct LazyFlags {
    /// Sign-extended.
    result: u32,
    /// The carry or borrow into each bit, placed as for a word.
    carries: u32,
}

impl LazyFlags {
    /// After an addition or subtraction of `left` and `right`, whose `outcome` is not yet truncated.
    #[inline(always)]
    pub fn of_arithmetic<W: Width>(left: u32, right: u32, outcome: u32) -> Self {
        let carries = left ^ right ^ outcome;
        let carries = if W::BITS == 8 { carries << 8 | carries & INTO_HIGH_DIGIT } else { carries };
        Self { result: W::signed(outcome) as u32, carries }
    }

    /// Sign, zero and parity follow `result`, and the others are clear.
    #[inline(always)]
    pub fn of_logic<W: Width>(result: u32) -> Self {
        Self { result: W::signed(result) as u32, carries: 0 }
    }

    #[inline(always)]
    pub fn with_carry_and_overflow(self, carry: bool, overflow: bool) -> Self {
        let top = u32::from(carry) * OUT_OF_SIGN + u32::from(carry != overflow) * INTO_SIGN;
        Self { carries: self.carries & INTO_HIGH_DIGIT | top, ..self }
    }

    /// After a shift or rotation: `carry` is 0 or 1, and the sign bit of `overflow` is that flag.
    /// A branch on the carry often follows, so the carry is computed in as few steps as possible.
    #[inline(always)]
    pub fn after_shift<W: Width>(self, carry: u32, overflow: u32) -> Self {
        let top = (carry * (OUT_OF_SIGN | INTO_SIGN)) ^ (overflow << (16 - W::BITS) & INTO_SIGN);
        Self { carries: self.carries & INTO_HIGH_DIGIT | top, ..self }
    }

    #[inline(always)]
    pub fn with_carry(self, carry: bool) -> Self {
        // Changing both bits keeps the overflow.
        let change = u32::from(carry != self.carry()) * (OUT_OF_SIGN | INTO_SIGN);
        Self { carries: self.carries ^ change, ..self }
    }

    /// With the carry of `earlier`, as after INC and DEC.
    #[inline(always)]
    pub fn keeping_carry(self, earlier: Self) -> Self {
        let change = (self.carries ^ earlier.carries) & OUT_OF_SIGN;
        Self { carries: self.carries ^ change ^ change >> 1, ..self }
    }

    #[inline(always)]
    pub fn with_auxiliary(self, auxiliary: bool) -> Self {
        Self { carries: self.carries & !INTO_HIGH_DIGIT | (u32::from(auxiliary) * INTO_HIGH_DIGIT), ..self }
    }

    #[inline(always)]
    pub fn carry(self) -> bool {
        self.carries & OUT_OF_SIGN != 0
    }

    #[inline(always)]
    pub fn overflow(self) -> bool {
        (self.carries ^ self.carries >> 1) & INTO_SIGN != 0
    }

    #[inline(always)]
    pub fn auxiliary(self) -> bool {
        self.carries & INTO_HIGH_DIGIT != 0
    }

    #[inline(always)]
    pub fn zero(self) -> bool {
        self.result as u16 == 0
    }

    #[inline(always)]
    pub fn sign(self) -> bool {
        (self.result as i32) < 0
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
        let result = u32::from(is_set(SIGN)) << 31
            | u32::from(!is_set(ZERO)) << 8
            | (u32::from(!is_set(PARITY)) * PARITY_REVERSED);
        Self { result, carries: 0 }
            .with_carry_and_overflow(is_set(CARRY), is_set(OVERFLOW))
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
