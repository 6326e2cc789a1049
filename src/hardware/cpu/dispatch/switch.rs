//! The dispatcher for WebAssembly: one loop with a switch over all the usual forms.
//!
//! In WebAssembly an indirect call has its index and type checked, and costs more than most instructions.
//! The loop makes no call until it ends, so its variables stay in registers.

use super::ranks::Ranks;
use super::{leave, pause, retry_slow, step, successor};
use crate::hardware::cpu::instructions::arithmetic::{self, *};
use crate::hardware::cpu::instructions::logic::*;
use crate::hardware::cpu::instructions::shift::*;
use crate::hardware::cpu::instructions::string::{self, Lods, Movs, Stos};
use crate::hardware::cpu::instructions::transfer::{self, mov};
use crate::hardware::cpu::instructions::{control, multiply, stack};
use crate::hardware::cpu::step::operands::{Based, Count, Imm, Mem, One, Reg, RmReg};
use crate::hardware::cpu::step::{Core, Exit, Handler, Operation};
use crate::hardware::cpu::width::{Byte, Dword, Word};
use std::any::Any;
use std::sync::LazyLock;

/// Repeats a block with `$name` as each of the types.
macro_rules! for_types {
    ($name:ident in [$($type:ty),*] $body:block) => { $({ type $name = $type; $body })* };
}

macro_rules! for_conditions {
    ($each:ident, $($condition:literal)*) => { $($each!(control::jump_if::<$condition>);)* };
}

/// Calls the macro `$each` with every form in the loop. A form's place in this order is its rank.
macro_rules! for_forms {
    ($each:ident) => {
        for_types!(W in [Word, Byte, Dword] {
            for_types!(Rm in [RmReg, Based, Mem] {
                $each!(mov::<W, Rm, Reg>);
                $each!(mov::<W, Reg, Rm>);
                $each!(mov::<W, Rm, Imm>);
                $each!(binary::<Test, W, Rm, Imm>);
                $each!(binary::<Cmp, W, Rm, Reg>);
                $each!(binary::<Cmp, W, Reg, Rm>);
                $each!(binary::<Cmp, W, Rm, Imm>);
            });
            for_types!(Rm in [RmReg, Mem] {
                $each!(unary::<Inc, W, Rm>);
                $each!(unary::<Dec, W, Rm>);
                $each!(binary::<Add, W, Rm, Reg>);
                $each!(binary::<Add, W, Reg, Rm>);
                $each!(binary::<Add, W, Rm, Imm>);
            });
            for_types!(Kind in [Or, And, Sub, Xor] {
                $each!(binary::<Kind, W, RmReg, Reg>);
                $each!(binary::<Kind, W, RmReg, Imm>);
            });
            $each!(binary::<Test, W, RmReg, Reg>);
            for_types!(Kind in [Shl, Shr] {
                $each!(shift::<Kind, W, RmReg, One>);
            });
            for_types!(Kind in [Movs, Stos, Lods] {
                $each!(string::single::<Kind, W>);
            });
        });
        for_types!(W in [Word, Dword] {
            for_types!(Rm in [RmReg, Mem] {
                $each!(stack::push::<W, Rm>);
                $each!(control::transfer_indirect::<false, W, Rm>);
            });
            for_types!(Kind in [Shl, Shr] {
                $each!(shift::<Kind, W, RmReg, Count>);
                $each!(shift::<Kind, W, RmReg, Imm>);
            });
            $each!(binary::<Sub, W, Reg, Mem>);
            $each!(stack::push::<W, Imm>);
            $each!(stack::pop::<W, RmReg>);
            $each!(stack::leave::<W>);
            $each!(transfer::lea::<W>);
            $each!(control::call::<W>);
            $each!(control::ret::<W>);
        });
        for_types!(Rm in [RmReg, Mem] {
            $each!(transfer::mov_to_segment::<Rm>);
            $each!(transfer::movzx::<Dword, Byte, Rm>);
            $each!(multiply::mul::<Word, Rm>);
        });
        for_types!(Kind in [Rol, Rcl, Rcr] {
            $each!(shift::<Kind, Word, RmReg, One>);
        });
        for_conditions!($each, 2 3 4 5 6 7 8 9 12 13 14 15);
        $each!(transfer::movzx::<Dword, Word, Mem>);
        $each!(transfer::xchg::<Word, RmReg>);
        $each!(transfer::load_pointer::<Word>);
        $each!(multiply::div::<Word, RmReg>);
        $each!(stack::push_segment::<Word>);
        $each!(stack::pop_segment::<Word>);
        $each!(arithmetic::extend_accumulator::<Word>);
        $each!(control::jump);
        $each!(control::loop_cx);
        $each!(control::transfer_far::<true, false, Word>);
        $each!(control::retf::<Word>);
        $each!(control::trampoline);
    };
}

static RANKS: LazyLock<Ranks> = LazyLock::new(|| {
    let mut ranks = Ranks::default();
    macro_rules! add {
        ($instruction:expr) => {
            ranks.add(&$instruction)
        };
    }
    for_forms!(add);
    ranks
});

pub fn rank_of(instruction: &dyn Any) -> u8 {
    RANKS.get(instruction)
}

pub fn run<'a, 'core: 'a>(core: &mut Core<'core>, mut operations: &'a [Operation], mut budget: i64) {
    loop {
        run_usual_forms(core, operations, budget);
        let Exit::Before { index, count } = core.exit else { return };
        operations = &core.operations[index as usize..][..count as usize];
        budget = core.chain_ends.wrapping_sub(core.cpu.cycles).cast_signed();
    }
}

/// Continues the loop with these operations after one that ran outside it.
#[inline(always)]
pub fn return_to_loop(core: &mut Core, operations: &[Operation], budget: i64) {
    let exit = Exit::Before { index: core.index_of(&operations[0]) as u32, count: operations.len() as u32 };
    leave(core, exit, budget);
}

/// Ends with the first operation that is not in the loop, or that needs the slow path.
#[inline(never)]
fn run_usual_forms<'a, 'core: 'a>(core: &mut Core<'core>, mut operations: &'a [Operation], mut budget: i64) {
    let handler: Handler = loop {
        let [operation, _, ..] = operations else { break pause };
        // The compiler makes one jump table of all these tests.
        let mut tried = 0;
        macro_rules! attempt {
            ($instruction:expr) => {
                tried += 1;
                if operation.rank == tried - 1 {
                    let (Ok(next), spent) = step(
                        core,
                        operation,
                        budget,
                        false,
                        #[inline(always)]
                        |step| $instruction(step),
                    ) else {
                        break retry_slow;
                    };
                    let Some(following) = successor(core, operations, budget, spent, next) else { return };
                    (operations, budget) = following;
                    continue;
                }
            };
        }
        for_forms!(attempt);
        break operation.handler;
    };
    handler(core, operations, budget)
}
