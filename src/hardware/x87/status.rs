//! The bits of the status word. An exception's mask is the same bit of the control word.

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
pub const CONDITION_CODES: u32 = C0 | C1 | C2 | C3;

pub const TOP_SHIFT: u32 = 11;
pub const TOP: u32 = 7 << TOP_SHIFT;

/// `bits` if the condition holds, and otherwise none.
#[inline]
pub fn flag(bits: u32, condition: bool) -> u32 {
    select_unpredictable(condition, bits, 0)
}
