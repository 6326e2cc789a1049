//! The bits of the status word. An exception's mask is the same bit of the control word.

pub const INVALID: u16 = 0x01;
pub const DENORMAL: u16 = 0x02;
pub const ZERO_DIVIDE: u16 = 0x04;
pub const OVERFLOW: u16 = 0x08;
pub const UNDERFLOW: u16 = 0x10;
pub const PRECISION: u16 = 0x20;
pub const EXCEPTIONS: u16 = 0x3F;
pub const STACK_FAULT: u16 = 0x40;
pub const ERROR_SUMMARY: u16 = 0x80;
pub const BUSY: u16 = 0x8000;

pub const C0: u16 = 0x0100;
/// After a stack fault, that it was an overflow. After rounding, that the magnitude grew.
pub const C1: u16 = 0x0200;
pub const C2: u16 = 0x0400;
pub const C3: u16 = 0x4000;
pub const CONDITION_CODES: u16 = C0 | C1 | C2 | C3;

pub const TOP_SHIFT: u32 = 11;
pub const TOP: u16 = 7 << TOP_SHIFT;

/// `bits` if the condition holds, and otherwise none.
#[inline]
pub fn flag(bits: u16, condition: bool) -> u16 {
    bits * u16::from(condition)
}
