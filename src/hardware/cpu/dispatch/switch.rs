//! The dispatcher for WebAssembly: one loop with a switch over all the usual forms.
//!
//! In WebAssembly an indirect call has its index and type checked, and costs more than most instructions.
//! The loop makes no call until it ends, so its variables stay in registers.

use super::{leave, pause, successor};
use crate::hardware::cpu::flags::LazyFlags;
use crate::hardware::cpu::instructions::arithmetic::{self, *};
use crate::hardware::cpu::instructions::logic::*;
use crate::hardware::cpu::instructions::shift::*;
use crate::hardware::cpu::instructions::string::{self, Cmps, Lods, Movs, Scas, Stos};
use crate::hardware::cpu::instructions::transfer::{self, mov};
use crate::hardware::cpu::instructions::{control, multiply};
use crate::hardware::cpu::state::Segment;
use crate::hardware::cpu::step::operands::{Count, Imm, Mem, One, Reg, RmReg};
use crate::hardware::cpu::step::{CAPACITY, Core, Exit, Handler, Operations, Step, UNCOMMON};
use crate::hardware::cpu::width::{Byte, Word};
use std::any::{Any, TypeId};
use std::collections::BTreeMap;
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
        for_types!(W in [Byte, Word] {
            for_types!(Rm in [RmReg, Mem] {
                $each!(mov::<W, Rm, Reg>);
                $each!(mov::<W, Reg, Rm>);
                $each!(mov::<W, Rm, Imm>);
                for_types!(Kind in [Add, Or, Adc, Sbb, And, Sub, Xor, Cmp] {
                    $each!(binary::<Kind, W, Rm, Reg>);
                    $each!(binary::<Kind, W, Reg, Rm>);
                    $each!(binary::<Kind, W, Rm, Imm>);
                });
                $each!(binary::<Test, W, Rm, Reg>);
                $each!(binary::<Test, W, Rm, Imm>);
                $each!(unary::<Inc, W, Rm>);
                $each!(unary::<Dec, W, Rm>);
                $each!(multiply::mul::<W, Rm>);
            });
            $each!(unary::<Neg, W, RmReg>);
            $each!(unary::<Not, W, RmReg>);
            $each!(multiply::div::<W, RmReg>);
            $each!(transfer::xchg::<W, RmReg>);
            for_types!(Kind in [Rol, Ror, Rcl, Rcr, Shl, Shr, Sar] {
                $each!(shift::<Kind, W, RmReg, One>);
            });
            for_types!(Kind in [Shl, Shr] {
                $each!(shift::<Kind, W, RmReg, Count>);
                $each!(shift::<Kind, W, RmReg, Imm>);
            });
            for_types!(Kind in [Movs, Stos, Lods, Cmps, Scas] {
                $each!(string::single::<Kind, W>);
            });
        });
        for_types!(Rm in [RmReg, Mem] {
            $each!(transfer::push::<Rm>);
            $each!(transfer::pop::<Rm>);
            $each!(transfer::mov_to_segment::<Rm>);
            $each!(transfer::mov_from_segment::<Rm>);
            $each!(control::call_indirect::<Rm>);
            $each!(control::jump_indirect::<Rm>);
        });
        for_conditions!($each, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
        $each!(transfer::push::<Imm>);
        $each!(transfer::push_segment);
        $each!(transfer::pop_segment);
        $each!(transfer::lea);
        $each!(transfer::xlat);
        $each!(transfer::load_pointer::<{ Segment::Es as u8 }>);
        $each!(transfer::load_pointer::<{ Segment::Ds as u8 }>);
        $each!(arithmetic::cbw);
        $each!(arithmetic::cwd);
        $each!(control::jump);
        $each!(control::jcxz);
        $each!(control::loop_cx);
        $each!(control::call);
        $each!(control::transfer_far::<true, false>);
        $each!(control::ret);
        $each!(control::retf);
        $each!(control::enter);
        $each!(control::leave);
        $each!(control::jump_to_own_ip);
    };
}

/// Code that patches itself is decoded again and again, so a rank must be quick to find.
static RANKS: LazyLock<BTreeMap<TypeId, u8>> = LazyLock::new(|| {
    let mut forms = Vec::new();
    macro_rules! add {
        ($instruction:expr) => {
            forms.push($instruction.type_id())
        };
    }
    for_forms!(add);
    assert!(forms.len() < UNCOMMON.into());
    let mut ranks = BTreeMap::new();
    // `collect` would link a sort, and the browser's build has to be small.
    ranks.extend(forms.into_iter().zip(0..));
    ranks
});

/// The rank of an instruction's function, or [`UNCOMMON`].
pub fn rank_of(instruction: &dyn Any) -> u8 {
    RANKS.get(&instruction.type_id()).copied().unwrap_or(UNCOMMON)
}

pub fn run(core: &mut Core, operations: &Operations, index: usize, cycles_left: i64, status: LazyFlags) {
    run_usual_forms(core, operations, index, cycles_left, status);
    while let Exit::Before(index) = core.exit {
        let cycles_left = core.chain_ends.wrapping_sub(core.cpu.cycles).cast_signed();
        run_usual_forms(core, operations, index.into(), cycles_left, core.status);
    }
}

/// Continues the loop at `index` after an operation that ran outside it.
#[inline(always)]
pub fn return_to_loop(
    core: &mut Core,
    operations: &Operations,
    index: usize,
    cycles_left: i64,
    status: LazyFlags,
) {
    core.cpu.ip = operations[index % CAPACITY].ip;
    leave(core, Exit::Before(index as u16), cycles_left, status);
}

/// Ends with the first operation that is not in the loop, or that needs the slow path.
#[inline(never)]
fn run_usual_forms(
    core: &mut Core,
    operations: &Operations,
    mut index: usize,
    mut cycles_left: i64,
    mut status: LazyFlags,
) {
    let handler: Handler = loop {
        if cycles_left <= 0 {
            break pause;
        }
        let operation = &operations[index % CAPACITY];
        let after = cycles_left - i64::from(operation.cycles);
        let mut step = Step { core, operation, status, cycles_left: after, is_slow: false };
        // The compiler makes one jump table of all these tests.
        let mut tried = 0;
        macro_rules! attempt {
            ($instruction:expr) => {
                tried += 1;
                if operation.rank == tried - 1 {
                    let Ok(next) = $instruction(&mut step) else { break operation.slow };
                    cycles_left = step.cycles_left;
                    status = step.status;
                    match successor(core, operations, index, cycles_left, status, next) {
                        Some(following) => index = following,
                        None => return,
                    }
                    continue;
                }
            };
        }
        for_forms!(attempt);
        break operation.fast;
    };
    handler(core, operations, index, cycles_left, status)
}
