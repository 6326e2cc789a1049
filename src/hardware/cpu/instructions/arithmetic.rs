//! Addition, subtraction and sign extension, and the operand handling that the logical instructions share.

use crate::hardware::cpu::flags::LazyFlags;
use crate::hardware::cpu::state::{Reg8, Register::*};
use crate::hardware::cpu::step::operands::{Destination, Source};
use crate::hardware::cpu::step::{Flow, Next, Step};
use crate::hardware::cpu::width::{Byte, Width, Word};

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
    let (result, status) = Kind::apply::<W>(left, right, step.status);
    if Kind::STORES {
        Left::set::<W>(step, result)?;
    }
    step.status = status;
    Ok(Next::Follow)
}

#[inline(always)]
pub fn unary<Kind: Unary, W: Width, Operand: Destination>(step: &mut Step) -> Flow {
    let (result, status) = Kind::apply::<W>(Operand::get::<W>(step)?, step.status);
    Operand::set::<W>(step, result)?;
    step.status = status;
    Ok(Next::Follow)
}

#[inline(always)]
fn sum<W: Width>(left: u32, right: u32, carry: bool) -> (u32, LazyFlags) {
    let outcome = left + right + u32::from(carry);
    (outcome, LazyFlags::of_arithmetic::<W>(left, right, outcome))
}

#[inline(always)]
pub fn difference<W: Width>(left: u32, right: u32, borrow: bool) -> (u32, LazyFlags) {
    let outcome = left.wrapping_sub(right + u32::from(borrow));
    (outcome, LazyFlags::of_arithmetic::<W>(left, right, outcome))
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

#[inline(always)]
pub fn cbw(step: &mut Step) -> Flow {
    let cpu = step.cpu();
    cpu.set_word(Ax, Byte::signed(cpu.get(Reg8::Al).into()) as u16);
    Ok(Next::Follow)
}

#[inline(always)]
pub fn cwd(step: &mut Step) -> Flow {
    let cpu = step.cpu();
    cpu.set_word(Dx, (Word::signed(cpu[Ax].into()) >> Word::BITS) as u16);
    Ok(Next::Follow)
}
