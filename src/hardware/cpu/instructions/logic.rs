//! The logical instructions.

use super::arithmetic::{Binary, Unary};
use crate::hardware::cpu::flags::LazyFlags;
use crate::hardware::cpu::width::Width;

pub struct And;
pub struct Or;
pub struct Xor;
pub struct Test;
pub struct Not;

#[inline(always)]
fn logical<W: Width>(result: u32) -> (u32, LazyFlags) {
    (result, LazyFlags::of_logic::<W>(result))
}

impl Binary for And {
    #[inline(always)]
    fn apply<W: Width>(left: u32, right: u32, _: LazyFlags) -> (u32, LazyFlags) {
        logical::<W>(left & right)
    }
}

impl Binary for Or {
    #[inline(always)]
    fn apply<W: Width>(left: u32, right: u32, _: LazyFlags) -> (u32, LazyFlags) {
        logical::<W>(left | right)
    }
}

impl Binary for Xor {
    #[inline(always)]
    fn apply<W: Width>(left: u32, right: u32, _: LazyFlags) -> (u32, LazyFlags) {
        logical::<W>(left ^ right)
    }
}

impl Binary for Test {
    const STORES: bool = false;

    #[inline(always)]
    fn apply<W: Width>(left: u32, right: u32, before: LazyFlags) -> (u32, LazyFlags) {
        And::apply::<W>(left, right, before)
    }
}

impl Unary for Not {
    #[inline(always)]
    fn apply<W: Width>(value: u32, before: LazyFlags) -> (u32, LazyFlags) {
        (!value, before)
    }
}
