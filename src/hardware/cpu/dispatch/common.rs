//! The eight commonest forms of compiled code, which a native build reaches by conditional branches.
//!
//! A host predicts far more conditional branches than indirect jumps. With an indirect jump for every
//! instruction, a large program such as an assembler overflows that predictor and takes nearly twice as
//! long. Sixteen forms gain no more, and slow small loops down.

use super::run_fast;
use crate::hardware::cpu::flags::LazyFlags;
use crate::hardware::cpu::instructions::control::jump_if;
use crate::hardware::cpu::instructions::transfer::{mov, pop, push};
use crate::hardware::cpu::step::operands::{Mem, Reg, RmReg};
use crate::hardware::cpu::step::{Core, Operations, UNCOMMON};
use crate::hardware::cpu::width::{Byte, Word};
use std::any::Any;

const IF_ZERO: u8 = 4;
const IF_NOT_ZERO: u8 = 5;

/// Lists each form with its rank, and makes [`rank_of`] and [`run_ranked`] from the list.
macro_rules! ranked {
    ($($rank:literal: $instruction:expr,)*) => {
        /// The rank of an instruction's function, or [`UNCOMMON`].
        pub fn rank_of(instruction: &dyn Any) -> u8 {
            let known = [$(($instruction.type_id(), $rank)),*];
            known.iter().find(|(id, _)| *id == instruction.type_id()).map_or(UNCOMMON, |&(_, rank)| rank)
        }

        #[inline(never)]
        fn run_ranked<const RANK: u8>(core: &mut Core, operations: &Operations, index: usize, cycles_left: i64, status: LazyFlags) {
            match RANK {
                $($rank => run_fast(core, operations, index, cycles_left, status, #[inline(always)] |step| $instruction(step)),)*
                _ => unreachable!("every rank is listed"),
            }
        }
    };
}

ranked! {
    0: mov::<Word, Reg, Mem>,
    1: mov::<Word, Mem, Reg>,
    2: mov::<Word, Reg, RmReg>,
    3: mov::<Byte, Reg, Mem>,
    4: push::<RmReg>,
    5: pop::<RmReg>,
    6: jump_if::<IF_ZERO>,
    7: jump_if::<IF_NOT_ZERO>,
}

/// Tests the bits of the rank one by one. A `match` would become the indirect jump that this avoids.
#[inline(always)]
pub fn run(
    rank: u8,
    core: &mut Core,
    operations: &Operations,
    index: usize,
    cycles_left: i64,
    status: LazyFlags,
) {
    macro_rules! choose {
        ($known:expr) => { run_ranked::<{ $known }>(core, operations, index, cycles_left, status) };
        ($known:expr, $bit:literal $(, $lower:literal)*) => {
            if rank & $bit == 0 { choose!($known $(, $lower)*) } else { choose!($known + $bit $(, $lower)*) }
        };
    }
    choose!(0, 4, 2, 1)
}
