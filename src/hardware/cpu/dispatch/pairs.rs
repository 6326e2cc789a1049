//! The native dispatcher's handlers for two instructions in a row.
//!
//! A host predicts few indirect jumps, so large programs gain from each one that is saved. A jump after a
//! comparison also takes the flags from the host's registers.

use super::ranks::{Ranks, for_types};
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
use crate::hardware::cpu::width::{Byte, Dword, Word};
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

static PAIRS: LazyLock<Pairs> = LazyLock::new(|| {
    let mut pairs = Pairs::default();
    for_types!(W in [Byte, Word, Dword] {
        add_pairs!(
            pairs,
            [binary::<Cmp, W, RmReg, Imm>, binary::<Cmp, W, RmReg, Reg>, binary::<Cmp, W, Based, Imm>],
            [jump_if::<2>, jump_if::<3>, jump_if::<4>, jump_if::<5>, jump_if::<6>, jump_if::<7>,
             jump_if::<12>, jump_if::<13>, jump_if::<14>, jump_if::<15>]
        );
        add_pairs!(
            pairs,
            [binary::<Test, W, RmReg, Reg>, binary::<Test, W, RmReg, Imm>, binary::<Test, W, Based, Imm>,
             binary::<Or, W, RmReg, Reg>, binary::<Cmp, W, Reg, Based>, binary::<Cmp, W, Based, Reg>, unary::<Dec, W, RmReg>],
            [jump_if::<4>, jump_if::<5>]
        );
    });
    // How a 16-bit program shifts a longer number, or takes a number's bits one by one.
    add_pairs!(
        pairs,
        [shift::<Shl, Word, RmReg, One>],
        [shift::<Rcl, Word, RmReg, One>, shift::<Shl, Word, RmReg, One>]
    );
    add_pairs!(
        pairs,
        [shift::<Shr, Word, RmReg, One>, shift::<Sar, Word, RmReg, One>],
        [shift::<Rcr, Word, RmReg, One>]
    );
    add_pairs!(
        pairs,
        [shift::<Shl, Word, RmReg, One>, shift::<Shr, Word, RmReg, One>],
        [jump_if::<2>, jump_if::<3>]
    );
    for_types!(W in [Word, Dword] {
        add_pairs!(pairs, [unary::<Inc, W, RmReg>, unary::<Dec, W, RmReg>], [unary::<Inc, W, RmReg>, push::<W, RmReg>]);
        add_pairs!(pairs, [push::<W, Mem>, push::<W, Imm>], [push::<W, Mem>, push::<W, RmReg>, call::<W>]);
        add_pairs!(pairs, [mov::<Byte, Based, Imm>, mov::<Byte, Based, Reg>], [binary::<Add, W, RmReg, Reg>, unary::<Inc, W, RmReg>]);
    });
    for_types!(W in [Byte, Word] {
        add_pairs!(pairs, [single::<Stos, W>, unary::<Inc, W, RmReg>], [loop_cx]);
    });
    for_types!(W in [Word, Dword] {
        add_pairs!(
            pairs,
            [mov::<W, Reg, Based>, mov::<W, Based, Reg>, mov::<W, RmReg, Reg>, push::<W, RmReg>, pop::<W, RmReg>,
             binary::<Add, W, RmReg, Imm>, binary::<Sub, W, RmReg, Imm>, mov::<W, RmReg, Imm>, binary::<Add, W, RmReg, Reg>],
            [mov::<W, Reg, Based>, mov::<W, Based, Reg>, mov::<W, RmReg, Reg>, push::<W, RmReg>, pop::<W, RmReg>,
             binary::<Add, W, RmReg, Imm>, binary::<Sub, W, RmReg, Imm>, mov::<W, RmReg, Imm>, binary::<Add, W, RmReg, Reg>, call::<W>, ret::<W>, jump]
        );
    });
    pairs
});

pub fn rank_of(instruction: &dyn Any) -> u8 {
    PAIRS.ranks.get(instruction)
}

/// The handler for an operation of this rank and the next one, if they are a listed pair.
pub fn handler(rank: u8, following: &[Operation]) -> Option<Handler> {
    PAIRS.handlers.get(&(rank, following.first()?.rank)).copied()
}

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
