//! Addition, subtraction and sign extension, and the operand handling that the logical instructions share.

use crate::hardware::cpu::flags::LazyFlags;
use crate::hardware::cpu::registers::Register::*;
use crate::hardware::cpu::step::operands::{Destination, Reg, Source};
use crate::hardware::cpu::step::{Flow, Next, Step};
use crate::hardware::cpu::width::Width;

/// An operation on two operands.
pub trait Binary: 'static {
    /// CMP and TEST keep only the flags.
    const STORES: bool = true;

    fn apply<W: Width>(left: u32, right: u32, before: LazyFlags) -> (u32, LazyFlags);
}

/// An operation on one operand.
pub trait Unary: 'static {
    fn apply<W: Width>(value: u32, before: LazyFlags) -> (u32, LazyFlags);
}

#[inline(always)]
pub fn binary<Kind: Binary, W: Width, Left: Destination, Right: Source>(step: &mut Step) -> Flow {
    let (left, right) = (Left::get::<W>(step)?, Right::get::<W>(step)?);
    let (result, status) = Kind::apply::<W>(left, right, step.core.status);
    if Kind::STORES {
        Left::set::<W>(step, result)?;
    }
    step.core.status = status;
    Ok(Next::Follow)
}

#[inline(always)]
pub fn unary<Kind: Unary, W: Width, Operand: Destination>(step: &mut Step) -> Flow {
    let (result, status) = Kind::apply::<W>(Operand::get::<W>(step)?, step.core.status);
    Operand::set::<W>(step, result)?;
    step.core.status = status;
    Ok(Next::Follow)
}

#[inline(always)]
pub fn sum<W: Width>(left: u32, right: u32, carry: bool) -> (u32, LazyFlags) {
    let (left, right) = (W::signed(left), W::signed(right));
    let exact = left + right + i64::from(carry);
    (exact as u32, LazyFlags::of_arithmetic::<W>(left, right, exact))
}

#[inline(always)]
pub fn difference<W: Width>(left: u32, right: u32, borrow: bool) -> (u32, LazyFlags) {
    let (left, right) = (W::signed(left), W::signed(right));
    let exact = left - right - i64::from(borrow);
    (exact as u32, LazyFlags::of_arithmetic::<W>(left, right, exact))
}

pub struct Add;
pub struct Adc;
pub struct Sub;
pub struct Sbb;
pub struct Cmp;
pub struct Inc;
pub struct Dec;
pub struct Neg;

impl Binary for Add {
    #[inline(always)]
    fn apply<W: Width>(left: u32, right: u32, _: LazyFlags) -> (u32, LazyFlags) {
        sum::<W>(left, right, false)
    }
}

impl Binary for Adc {
    #[inline(always)]
    fn apply<W: Width>(left: u32, right: u32, before: LazyFlags) -> (u32, LazyFlags) {
        sum::<W>(left, right, before.carry())
    }
}

impl Binary for Sub {
    #[inline(always)]
    fn apply<W: Width>(left: u32, right: u32, _: LazyFlags) -> (u32, LazyFlags) {
        difference::<W>(left, right, false)
    }
}

impl Binary for Sbb {
    #[inline(always)]
    fn apply<W: Width>(left: u32, right: u32, before: LazyFlags) -> (u32, LazyFlags) {
        difference::<W>(left, right, before.carry())
    }
}

impl Binary for Cmp {
    const STORES: bool = false;

    #[inline(always)]
    fn apply<W: Width>(left: u32, right: u32, before: LazyFlags) -> (u32, LazyFlags) {
        Sub::apply::<W>(left, right, before)
    }
}

impl Unary for Inc {
    #[inline(always)]
    fn apply<W: Width>(value: u32, before: LazyFlags) -> (u32, LazyFlags) {
        let (result, status) = sum::<W>(value, 1, false);
        (result, status.keeping_carry(before))
    }
}

impl Unary for Dec {
    #[inline(always)]
    fn apply<W: Width>(value: u32, before: LazyFlags) -> (u32, LazyFlags) {
        let (result, status) = difference::<W>(value, 1, false);
        (result, status.keeping_carry(before))
    }
}

impl Unary for Neg {
    #[inline(always)]
    fn apply<W: Width>(value: u32, _: LazyFlags) -> (u32, LazyFlags) {
        difference::<W>(0, value, false)
    }
}

/// CBW and CWDE.
#[inline(always)]
pub fn extend_accumulator<W: Width>(step: &mut Step) -> Flow {
    let value = W::signed(step.core.cpu.dword(Ax) << (W::BITS / 2)) >> (W::BITS / 2);
    step.core.set_register::<W>(Ax, value as u32);
    Ok(Next::Follow)
}

/// CWD and CDQ.
#[inline(always)]
pub fn extend_into_dx<W: Width>(step: &mut Step) -> Flow {
    let sign = W::signed(step.core.register::<W>(Ax)) >> W::BITS;
    step.core.set_register::<W>(Dx, sign as u32);
    Ok(Next::Follow)
}

pub fn xadd<W: Width, Target: Destination>(step: &mut Step) -> Flow {
    let old = Target::get::<W>(step)?;
    let (result, status) = sum::<W>(old, Reg::get::<W>(step)?, false);
    // The register may be part of the address. If it is the target too, it keeps the sum.
    Target::set::<W>(step, result)?;
    if Target::IS_MEMORY || step.operation.base != step.operation.register {
        Reg::set::<W>(step, old)?;
    }
    step.core.status = status;
    Ok(Next::Follow)
}

/// The target is written also if it differs, with its own value.
pub fn cmpxchg<W: Width, Target: Destination>(step: &mut Step) -> Flow {
    let (old, new) = (Target::get::<W>(step)?, Reg::get::<W>(step)?);
    let status = difference::<W>(step.core.register::<W>(Ax), old, false).1;
    Target::set::<W>(step, if status.zero() { new } else { old })?;
    if !status.zero() {
        step.core.set_register::<W>(Ax, old);
    }
    step.core.status = status;
    Ok(Next::Follow)
}
