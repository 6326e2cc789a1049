//! The status word. An exception's mask is the same bit of the control word.

use serde::{Deserialize, Serialize};
use std::hint::select_unpredictable;

pub const INVALID: u32 = 0x01;
pub const DENORMAL: u32 = 0x02;
pub const ZERO_DIVIDE: u32 = 0x04;
pub const OVERFLOW: u32 = 0x08;
pub const UNDERFLOW: u32 = 0x10;
pub const PRECISION: u32 = 0x20;
pub const EXCEPTIONS: u32 = 0x3F;
pub const STACK_FAULT: u32 = 0x40;
pub const ERROR_SUMMARY: u32 = 0x80;
pub const BUSY: u32 = 0x8000;

pub const C0: u32 = 0x0100;
/// After a stack fault, that it was an overflow. After rounding, that the magnitude grew.
pub const C1: u32 = 0x0200;
pub const C2: u32 = 0x0400;
pub const C3: u32 = 0x4000;

pub const TOP_SHIFT: u32 = 11;

const FLAGS: u32 = EXCEPTIONS | STACK_FAULT;
const CODES: u32 = C0 | C2 | C3;

/// `bits` if the condition holds, and otherwise none.
#[inline]
pub fn flag(bits: u32, condition: bool) -> u32 {
    select_unpredictable(condition, bits, 0)
}

/// The status word without TOP, ES and B, in the parts that instructions write separately.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    /// The exceptions and the stack fault, which stay set until they are cleared.
    pub flags: u32,
    pub c1: bool,
    /// C0, C2 and C3.
    pub codes: u32,
}

impl Status {
    pub fn from_bits(bits: u32) -> Self {
        Self { flags: bits & FLAGS, c1: bits & C1 != 0, codes: bits & CODES }
    }

    #[inline]
    pub fn bits(self) -> u32 {
        self.flags & FLAGS | flag(C1, self.c1) | self.codes & CODES
    }

    /// Adds the flags in `bits`, and takes C1 from them.
    #[inline(always)]
    pub fn raise(&mut self, bits: u32) {
        self.flags |= bits & FLAGS;
        self.c1 = bits & C1 != 0;
    }
}
