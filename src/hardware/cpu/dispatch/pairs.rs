//! The native dispatcher's handlers for two instructions in a row.
//!
//! A host predicts few indirect jumps, so large programs gain from each one that is saved. A jump after a
//! comparison also takes the flags from the host's registers.

use super::ranks::Ranks;
use super::{dispatch, retry_slow, run_fast, step};
use crate::hardware::cpu::instructions::arithmetic::*;
use crate::hardware::cpu::instructions::control::{call, jump, jump_if, loop_cx, ret};
use crate::hardware::cpu::instructions::logic::*;
use crate::hardware::cpu::instructions::shift::{Rcl, Rcr, Sar, Shl, Shr, shift};
use crate::hardware::cpu::instructions::stack::{pop, push};
use crate::hardware::cpu::instructions::string::{Stos, single};
use crate::hardware::cpu::instructions::transfer::mov;
use crate::hardware::cpu::step::operands::{Based, Imm, Mem, One, Reg, RmReg};
use crate::hardware::cpu::step::{Core, Flow, Handler, Next, Operation, Step};
use crate::hardware::cpu::width::{Byte, Dword, Width, Word};
use std::any::Any;
use std::collections::BTreeMap;
use std::sync::LazyLock;

#[derive(Default)]
struct Pairs {
    ranks: Ranks,
    handlers: BTreeMap<(u8, u8), Handler>,
}

impl Pairs {
    #[inline(never)]
    fn add(&mut self, first: &dyn Any, second: &dyn Any, handler: Handler) {
        self.handlers.insert((self.ranks.add(first), self.ranks.add(second)), handler);
    }
}

/// Adds each of the first instructions before each of the second.
macro_rules! add_pairs {
    ($pairs:ident, [$($first:expr),* $(,)?], $seconds:tt) => { $(add_pairs!($pairs, @ $first, $seconds);)* };
    ($pairs:ident, @ $first:expr, [$($second:expr),* $(,)?]) => {
        $($pairs.add(&$first, &$second, |core, operations, budget| {
            run_pair(core, operations, budget, #[inline(always)] |step| $first(step), #[inline(always)] |step| $second(step))
        });)*
    };
}

/// A comparison, and the conditional jump after it.
#[rustfmt::skip]
fn add_comparisons<W: Width>(pairs: &mut Pairs) {
    add_pairs!(
        pairs,
        [binary::<Cmp, W, RmReg, Imm>, binary::<Cmp, W, RmReg, Reg>, binary::<Cmp, W, Based, Imm>],
        [jump_if::<2>, jump_if::<3>, jump_if::<4>, jump_if::<5>, jump_if::<6>, jump_if::<7>,
         jump_if::<12>, jump_if::<13>, jump_if::<14>, jump_if::<15>]
    );
    add_pairs!(
        pairs,
        [binary::<Test, W, RmReg, Reg>, binary::<Test, W, RmReg, Imm>, binary::<Test, W, Based, Imm>,
         binary::<Or, W, RmReg, Reg>, binary::<Cmp, W, Reg, Based>, binary::<Cmp, W, Based, Reg>,
         unary::<Dec, W, RmReg>],
        [jump_if::<4>, jump_if::<5>]
    );
}

/// The commonest instructions of compiled code, whose word or doubleword is `W`.
#[rustfmt::skip]
fn add_moves<W: Width>(pairs: &mut Pairs) {
    add_pairs!(
        pairs,
        [mov::<W, Reg, Based>, mov::<W, Based, Reg>, mov::<W, RmReg, Reg>, mov::<W, RmReg, Imm>,
         push::<W, RmReg>, pop::<W, RmReg>,
         binary::<Add, W, RmReg, Imm>, binary::<Sub, W, RmReg, Imm>, binary::<Add, W, RmReg, Reg>],
        [mov::<W, Reg, Based>, mov::<W, Based, Reg>, mov::<W, RmReg, Reg>, mov::<W, RmReg, Imm>,
         push::<W, RmReg>, pop::<W, RmReg>,
         binary::<Add, W, RmReg, Imm>, binary::<Sub, W, RmReg, Imm>, binary::<Add, W, RmReg, Reg>,
         call::<W>, ret::<W>, jump]
    );
    add_pairs!(pairs, [unary::<Inc, W, RmReg>, unary::<Dec, W, RmReg>], [unary::<Inc, W, RmReg>, push::<W, RmReg>]);
    add_pairs!(pairs, [push::<W, Mem>, push::<W, Imm>], [push::<W, Mem>, push::<W, RmReg>, call::<W>]);
    add_pairs!(
        pairs,
        [mov::<Byte, Based, Imm>, mov::<Byte, Based, Reg>],
        [binary::<Add, W, RmReg, Reg>, unary::<Inc, W, RmReg>]
    );
}

/// How 16-bit code shifts a longer number, takes a number's bits one by one, and ends a loop.
#[rustfmt::skip]
fn add_16_bit_idioms(pairs: &mut Pairs) {
    add_pairs!(
        pairs,
        [shift::<Shl, Word, RmReg, One>],
        [shift::<Rcl, Word, RmReg, One>, shift::<Shl, Word, RmReg, One>, jump_if::<2>, jump_if::<3>]
    );
    add_pairs!(pairs, [shift::<Shr, Word, RmReg, One>], [shift::<Rcr, Word, RmReg, One>, jump_if::<2>, jump_if::<3>]);
    add_pairs!(pairs, [shift::<Sar, Word, RmReg, One>], [shift::<Rcr, Word, RmReg, One>]);
    add_pairs!(pairs, [single::<Stos, Byte>, single::<Stos, Word>, unary::<Inc, Word, RmReg>], [loop_cx]);
}

static PAIRS: LazyLock<Pairs> = LazyLock::new(|| {
    let mut pairs = Pairs::default();
    add_comparisons::<Word>(&mut pairs);
    // The others would only make an unoptimised build take longer.
    if !cfg!(unoptimised) {
        add_comparisons::<Byte>(&mut pairs);
        add_comparisons::<Dword>(&mut pairs);
        add_moves::<Word>(&mut pairs);
        add_moves::<Dword>(&mut pairs);
        add_16_bit_idioms(&mut pairs);
    }
    pairs
});

pub fn rank_of(instruction: &dyn Any) -> u8 {
    PAIRS.ranks.get(instruction)
}

/// The handler for an operation of this rank and the next one, if they are a listed pair.
pub fn handler(rank: u8, following: &[Operation]) -> Option<Handler> {
    PAIRS.handlers.get(&(rank, following.first()?.rank)).copied()
}

/// Where a deadline has cut the second operation off, the first one runs alone.
#[inline(always)]
fn run_pair(
    core: &mut Core,
    operations: &[Operation],
    budget: i64,
    first: impl Fn(&mut Step) -> Flow,
    second: impl Fn(&mut Step) -> Flow,
) {
    let [operation, _, _, ..] = operations else { return retry_slow(core, operations, budget) };
    match step(core, operation, budget, false, first) {
        (Ok(Next::Follow), 0) => run_fast(core, &operations[1..], budget, second),
        (Ok(next), spent) => dispatch(core, operations, budget, spent, next),
        (Err(_), _) => retry_slow(core, operations, budget),
    }
}
