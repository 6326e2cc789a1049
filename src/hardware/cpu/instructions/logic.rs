//! The logical instructions.

use super::arithmetic::{Binary, Unary};
use crate::hardware::cpu::flags::Status;
use crate::hardware::cpu::width::Width;

pub struct And;
pub struct Or;
pub struct Xor;
pub struct Test;
pub struct Not;

#[inline(always)]
fn logical<W: Width>(result: u32) -> (u32, Status) {
    (result, Status::of_logic::<W>(result))
}

impl Binary for And {
    #[inline(always)]
    fn apply<W: Width>(left: u32, right: u32, _: Status) -> (u32, Status) {
        logical::<W>(left & right)
    }
}

impl Binary for Or {
    #[inline(always)]
    fn apply<W: Width>(left: u32, right: u32, _: Status) -> (u32, Status) {
        logical::<W>(left | right)
    }
}

impl Binary for Xor {
    #[inline(always)]
    fn apply<W: Width>(left: u32, right: u32, _: Status) -> (u32, Status) {
        logical::<W>(left ^ right)
    }
}

impl Binary for Test {
    const STORES: bool = false;

    #[inline(always)]
    fn apply<W: Width>(left: u32, right: u32, before: Status) -> (u32, Status) {
        And::apply::<W>(left, right, before)
    }
}

impl Unary for Not {
    #[inline(always)]
    fn apply<W: Width>(value: u32, before: Status) -> (u32, Status) {
        (!value, before)
    }
}
