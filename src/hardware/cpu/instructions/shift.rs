//! Shifts and rotations.

use crate::hardware::cpu::flags::LazyFlags;
use crate::hardware::cpu::step::operands::{Destination, Source};
use crate::hardware::cpu::step::{Flow, Next, Step};
use crate::hardware::cpu::width::{Byte, Width};

/// The 286 takes the count modulo 32. The 8086 takes all of it.
const LONGEST_ON_286: u32 = 31;

pub trait Shift: 'static {
    /// `count` is at least 1.
    fn apply<W: Width>(value: u32, count: u32, before: LazyFlags) -> (u32, LazyFlags);
}

#[inline(always)]
pub fn shift<Kind: Shift, W: Width, Operand: Destination, By: Source>(step: &mut Step) -> Flow {
    let mut count = By::get::<Byte>(step)?;
    if !step.cpu().is_8086() {
        count &= LONGEST_ON_286;
    }
    let value = Operand::get::<W>(step)?;
    if count > 0 {
        let (result, status) = Kind::apply::<W>(value, count, step.status);
        Operand::set::<W>(step, result)?;
        step.status = status;
        // The operation's own cycles include one bit.
        step.spend((count - 1) * u32::from(step.core.timing.shift_per_bit));
    }
    Ok(Next::Follow)
}

/// Leftwards, the overflow flag says that the last step changed the sign.
#[inline(always)]
fn after_left<W: Width>(result: u32, carry: u32, status: LazyFlags) -> (u32, LazyFlags) {
    (result, status.after_shift::<W>(carry, result ^ carry << (W::BITS - 1)))
}

/// Rightwards, the old sign is now the bit below the new one.
#[inline(always)]
fn after_right<W: Width>(result: u32, carry: u32, status: LazyFlags) -> (u32, LazyFlags) {
    (result, status.after_shift::<W>(carry, result ^ result << 1))
}

/// Rotates the low `bits` of `value`. `count` is at most `bits`.
#[inline(always)]
fn rotated_left(value: u32, count: u32, bits: u32) -> u32 {
    (value << count | value >> (bits - count)) & ((1 << bits) - 1)
}

pub struct Rol;
pub struct Ror;
pub struct Rcl;
pub struct Rcr;
pub struct Shl;
pub struct Shr;
pub struct Sar;
/// The 8086's undocumented sixth shift, which sets every bit.
pub struct SetAll;

impl Shift for Rol {
    #[inline(always)]
    fn apply<W: Width>(value: u32, count: u32, before: LazyFlags) -> (u32, LazyFlags) {
        let result = rotated_left(value, count % W::BITS, W::BITS);
        after_left::<W>(result, result & 1, before)
    }
}

impl Shift for Ror {
    #[inline(always)]
    fn apply<W: Width>(value: u32, count: u32, before: LazyFlags) -> (u32, LazyFlags) {
        let result = rotated_left(value, W::BITS - count % W::BITS, W::BITS);
        after_right::<W>(result, result >> (W::BITS - 1), before)
    }
}

impl Shift for Rcl {
    #[inline(always)]
    fn apply<W: Width>(value: u32, count: u32, before: LazyFlags) -> (u32, LazyFlags) {
        let bits = W::BITS + 1;
        let ring = rotated_left(u32::from(before.carry()) << W::BITS | value, count % bits, bits);
        after_left::<W>(ring & W::MASK, ring >> W::BITS, before)
    }
}

impl Shift for Rcr {
    #[inline(always)]
    fn apply<W: Width>(value: u32, count: u32, before: LazyFlags) -> (u32, LazyFlags) {
        let bits = W::BITS + 1;
        let ring = rotated_left(u32::from(before.carry()) << W::BITS | value, bits - count % bits, bits);
        after_right::<W>(ring & W::MASK, ring >> W::BITS, before)
    }
}

impl Shift for Shl {
    #[inline(always)]
    fn apply<W: Width>(value: u32, count: u32, _: LazyFlags) -> (u32, LazyFlags) {
        // The last step is the addition of the operand to itself, with its flags.
        let last = value << (count - 1).min(W::BITS) & W::MASK;
        (last << 1, LazyFlags::of_arithmetic::<W>(last, last, last << 1))
    }
}

impl Shift for Shr {
    #[inline(always)]
    fn apply<W: Width>(value: u32, count: u32, _: LazyFlags) -> (u32, LazyFlags) {
        let last = value >> (count - 1).min(W::BITS);
        after_right::<W>(last >> 1, last & 1, LazyFlags::of_logic::<W>(last >> 1))
    }
}

impl Shift for Sar {
    #[inline(always)]
    fn apply<W: Width>(value: u32, count: u32, _: LazyFlags) -> (u32, LazyFlags) {
        let last = (W::signed(value) >> (count - 1).min(W::BITS)) as u32;
        after_right::<W>(last >> 1, last & 1, LazyFlags::of_logic::<W>(last >> 1))
    }
}

impl Shift for SetAll {
    #[inline(always)]
    fn apply<W: Width>(_: u32, _: u32, _: LazyFlags) -> (u32, LazyFlags) {
        (W::MASK, LazyFlags::of_logic::<W>(W::MASK))
    }
}
