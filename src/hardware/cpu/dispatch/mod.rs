//! From one operation to the next. Every call in this file is the last thing that its caller does.

mod common;
mod switch;

use super::step::{CAPACITY, Core, Exit, Flow, Next, Operations, Step, Trouble, UNCOMMON, UNKNOWN};
use crate::hardware::cpu::flags::Status;
use crate::hardware::cpu::state::Segment;
use crate::hardware::memory::linear;
use std::any::Any;

/// Otherwise each operation calls the next itself. The unit tests try this way, and all other tests that one.
const USES_SWITCH: bool = cfg!(any(target_family = "wasm", test));

/// The handler that runs an instruction's function by way of `quickly` or `carefully`.
macro_rules! handler {
    ($way:ident, $instruction:expr) => {
        |core, operations, index, cycles_left, status| {
            $crate::hardware::cpu::dispatch::$way(
                core,
                operations,
                index,
                cycles_left,
                status,
                #[inline(always)]
                |step| $instruction(step),
            )
        }
    };
}

/// Both copies of an instruction's function.
macro_rules! form {
    ($instruction:expr) => {
        $crate::hardware::cpu::step::Form {
            rank: $crate::hardware::cpu::dispatch::rank_of(&$instruction),
            quick: $crate::hardware::cpu::dispatch::handler!(quickly, $instruction),
            careful: $crate::hardware::cpu::dispatch::handler!(carefully, $instruction),
        }
    };
}

/// For an instruction that is too rare to deserve a quick copy.
macro_rules! rare {
    ($instruction:expr) => {{
        let careful: $crate::hardware::cpu::step::Handler =
            $crate::hardware::cpu::dispatch::handler!(carefully, $instruction);
        $crate::hardware::cpu::step::Form {
            rank: $crate::hardware::cpu::step::UNCOMMON,
            quick: careful,
            careful,
        }
    }};
}

pub(crate) use {form, handler, rare};

pub fn rank_of(instruction: &dyn Any) -> u8 {
    if USES_SWITCH { switch::rank_of(instruction) } else { common::rank_of(instruction) }
}

/// Runs the operation at `index` and those that it leads to, for as long as there are cycles.
#[inline(always)]
pub fn enter(core: &mut Core, operations: &Operations, index: usize, cycles_left: i64, status: Status) {
    if USES_SWITCH {
        return switch::run(core, operations, index, cycles_left, status);
    }
    if cycles_left <= 0 {
        return pause(core, operations, index, cycles_left, status);
    }
    let operation = &operations[index % CAPACITY];
    match operation.rank {
        UNCOMMON => (operation.quick)(core, operations, index, cycles_left, status),
        rank => common::run(rank, core, operations, index, cycles_left, status),
    }
}

#[cold]
#[inline(never)]
fn pause(core: &mut Core, operations: &Operations, index: usize, cycles_left: i64, status: Status) {
    core.cpu.ip = operations[index % CAPACITY].ip;
    leave(core, Exit::Pause, cycles_left, status);
}

#[inline(always)]
fn leave(core: &mut Core, exit: Exit, cycles_left: i64, status: Status) {
    core.exit = exit;
    core.status = status;
    core.cpu.cycles = core.chain_ends.wrapping_sub_signed(cycles_left);
}

#[inline(always)]
pub fn quickly(
    core: &mut Core,
    operations: &Operations,
    index: usize,
    cycles_left: i64,
    status: Status,
    instruction: impl Fn(&mut Step) -> Flow,
) {
    let operation = &operations[index % CAPACITY];
    let after = cycles_left - i64::from(operation.cycles);
    let mut step = Step { core, operation, status, cycles_left: after, is_careful: false };
    match instruction(&mut step) {
        Ok(next) => go_on(step.core, operations, index, step.cycles_left, step.status, next),
        Err(_) => give_up(core, operations, index, cycles_left, status),
    }
}

#[cold]
#[inline(never)]
fn give_up(core: &mut Core, operations: &Operations, index: usize, cycles_left: i64, status: Status) {
    (operations[index % CAPACITY].careful)(core, operations, index, cycles_left, status)
}

#[inline(always)]
pub fn carefully(
    core: &mut Core,
    operations: &Operations,
    index: usize,
    cycles_left: i64,
    status: Status,
    instruction: impl Fn(&mut Step) -> Flow,
) {
    let operation = &operations[index % CAPACITY];
    let after = cycles_left - i64::from(operation.cycles);
    let mut step = Step { core, operation, status, cycles_left: after, is_careful: true };
    match instruction(&mut step) {
        Ok(next) => {
            let Step { core, status, cycles_left, .. } = step;
            // After a change to code the chain ends, so that what follows is decoded again.
            let withheld = if core.memory.watch.has_changed_code() { cycles_left.max(0) } else { 0 };
            core.chain_ends -= withheld as u64;
            go_on(core, operations, index, cycles_left - withheld, status, next)
        }
        Err(Trouble::Exception(number)) => {
            core.cpu.ip = operation.ip;
            leave(core, Exit::Interrupt(number), after, status)
        }
        Err(Trouble::NeedsCare) => unreachable!("the careful copy never gives up"),
    }
}

#[inline(always)]
fn go_on(
    core: &mut Core,
    operations: &Operations,
    index: usize,
    cycles_left: i64,
    status: Status,
    next: Next,
) {
    match successor(core, operations, index, cycles_left, status, next) {
        Some(following) if USES_SWITCH => switch::hand_back(core, operations, following, cycles_left, status),
        Some(following) => enter(core, operations, following, cycles_left, status),
        None => {}
    }
}

/// The index of the operation that runs next. Where there is none, this ends the chain.
#[inline(always)]
fn successor(
    core: &mut Core,
    operations: &Operations,
    index: usize,
    cycles_left: i64,
    status: Status,
    next: Next,
) -> Option<usize> {
    let operation = &operations[index % CAPACITY];
    let exit = match next {
        Next::Follow => return Some(index + 1),
        Next::Branch if operation.link != UNKNOWN => return Some(operation.link.into()),
        Next::Branch => {
            core.cpu.ip = operation.immediate;
            Exit::Unlinked(index as u16)
        }
        Next::Jump => {
            let target = core.starts[linear(core.cpu[Segment::Cs], core.cpu.ip) as usize];
            // The same bytes may have been decoded for another segment, with other offsets.
            if target != UNKNOWN && operations[usize::from(target) % CAPACITY].ip == core.cpu.ip {
                return Some(target.into());
            }
            Exit::Pause
        }
        Next::Again => return Some(index),
        Next::Leave(exit) => exit,
    };
    leave(core, exit, cycles_left, status);
    None
}
