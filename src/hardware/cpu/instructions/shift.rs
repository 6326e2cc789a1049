//! Shifts and rotations.

use super::arithmetic::sum;
use crate::hardware::cpu::flags::LazyFlags;
use crate::hardware::cpu::step::operands::{Destination, Reg, Source};
use crate::hardware::cpu::step::{Flow, Next, Step};
use crate::hardware::cpu::width::{Byte, Width};

/// The 286 and later take the count modulo 32. The 8086 takes all of it.
const LONGEST_ON_286: u32 = 31;

pub trait Shift: 'static {
    /// `count` is at least 1.
    fn apply<W: Width>(value: u32, count: u32, before: LazyFlags) -> (u32, LazyFlags);
}

#[inline(always)]
pub fn shift<Kind: Shift, W: Width, Operand: Destination, By: Source>(step: &mut Step) -> Flow {
    let mut count = By::get::<Byte>(step)?;
    if count > LONGEST_ON_286 && !step.cpu().is_8086() {
        count &= LONGEST_ON_286;
    }
    let value = Operand::get::<W>(step)?;
    if count > 0 {
        let (result, status) = Kind::apply::<W>(value, count, step.core.status);
        Operand::set::<W>(step, result)?;
        step.core.status = status;
        // The operation's own cycles include one bit.
        step.spend((count - 1) * u32::from(step.core.timing.shift_per_bit));
    }
    Ok(Next::Follow)
}

/// SHLD and SHRD. A word that is shifted by more than 16 takes in the register a second time, as on a 486.
#[inline(always)]
pub fn double_shift<const IS_LEFT: bool, W: Width, Operand: Destination, By: Source>(
    step: &mut Step,
) -> Flow {
    let (value, count) = (Operand::get::<W>(step)?, By::get::<Byte>(step)? & LONGEST_ON_286);
    if count == 0 {
        return Ok(Next::Follow);
    }
    let fill = u64::from(Reg::get::<W>(step)?) * (u64::from(u32::MAX) / u64::from(W::MASK));
    let (result, carry) = if IS_LEFT {
        let last = (u64::from(value) << 32 | fill) << (count - 1);
        ((last >> 31) as u32, last >> (31 + W::BITS) & 1)
    } else {
        let last = (fill << W::BITS | u64::from(value)) >> (count - 1);
        ((last >> 1) as u32, last & 1)
    };
    Operand::set::<W>(step, result)?;
    let has_changed_sign = W::signed(result ^ value) < 0;
    step.core.status =
        LazyFlags::of_logic::<W>(result).with_carry(carry != 0).with_overflow(has_changed_sign);
    Ok(Next::Follow)
}

/// Leftwards, the overflow flag says that the last step changed the sign.
#[inline(always)]
fn after_left<W: Width>(result: u32, carry: u32, status: LazyFlags) -> (u32, LazyFlags) {
    (result, status.with_carry(carry != 0).with_overflow(result >> (W::BITS - 1) & 1 != carry))
}

/// Rightwards, the old sign is now the bit below the new one.
#[inline(always)]
fn after_right<W: Width>(result: u32, carry: u32, status: LazyFlags) -> (u32, LazyFlags) {
    (result, status.with_carry(carry != 0).with_overflow(W::signed(result ^ result << 1) < 0))
}

/// Rotates the low `bits` of `value`. `count` is at most `bits`.
#[inline(always)]
fn rotated_left(value: u64, count: u32, bits: u32) -> u64 {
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
        let result = rotated_left(value.into(), count % W::BITS, W::BITS) as u32;
        after_left::<W>(result, result & 1, before)
    }
}

impl Shift for Ror {
    #[inline(always)]
    fn apply<W: Width>(value: u32, count: u32, before: LazyFlags) -> (u32, LazyFlags) {
        let result = rotated_left(value.into(), W::BITS - count % W::BITS, W::BITS) as u32;
        after_right::<W>(result, result >> (W::BITS - 1), before)
    }
}

impl Shift for Rcl {
    #[inline(always)]
    fn apply<W: Width>(value: u32, count: u32, before: LazyFlags) -> (u32, LazyFlags) {
        let bits = W::BITS + 1;
        let ring = rotated_left(u64::from(before.carry()) << W::BITS | u64::from(value), count % bits, bits);
        after_left::<W>(ring as u32 & W::MASK, (ring >> W::BITS) as u32, before)
    }
}

impl Shift for Rcr {
    #[inline(always)]
    fn apply<W: Width>(value: u32, count: u32, before: LazyFlags) -> (u32, LazyFlags) {
        let bits = W::BITS + 1;
        let ring =
            rotated_left(u64::from(before.carry()) << W::BITS | u64::from(value), bits - count % bits, bits);
        after_right::<W>(ring as u32 & W::MASK, (ring >> W::BITS) as u32, before)
    }
}

impl Shift for Shl {
    #[inline(always)]
    fn apply<W: Width>(value: u32, count: u32, _: LazyFlags) -> (u32, LazyFlags) {
        // The last step is the addition of the operand to itself, with its flags.
        let last = value << (count - 1).min(LONGEST_ON_286);
        sum::<W>(last, last, false)
    }
}

impl Shift for Shr {
    #[inline(always)]
    fn apply<W: Width>(value: u32, count: u32, _: LazyFlags) -> (u32, LazyFlags) {
        let last = value >> (count - 1).min(LONGEST_ON_286);
        after_right::<W>(last >> 1, last & 1, LazyFlags::of_logic::<W>(last >> 1))
    }
}

impl Shift for Sar {
    #[inline(always)]
    fn apply<W: Width>(value: u32, count: u32, _: LazyFlags) -> (u32, LazyFlags) {
        let last = W::signed(value) >> (count - 1).min(LONGEST_ON_286);
        let result = (last >> 1) as u32;
        after_right::<W>(result, last as u32 & 1, LazyFlags::of_logic::<W>(result))
    }
}

impl Shift for SetAll {
    #[inline(always)]
    fn apply<W: Width>(_: u32, _: u32, _: LazyFlags) -> (u32, LazyFlags) {
        (W::MASK, LazyFlags::of_logic::<W>(W::MASK))
    }
}
