//! From one operation to the next. Every call in this file is the last thing that its caller does.

mod common;
mod switch;

use super::step::{CAPACITY, Core, Exit, Flow, Next, Operations, Step, Trouble, UNCOMMON, UNKNOWN};
use crate::hardware::cpu::flags::Status;
use crate::hardware::cpu::state::Segment;
use crate::hardware::memory::linear;
use std::any::Any;
use std::cell::Cell;

thread_local! {
    /// Whether the switch loop dispatches, instead of each operation calling the next. Only tests change it.
    pub static USES_SWITCH: Cell<bool> = const { Cell::new(cfg!(target_family = "wasm")) };
}

/// Outside unit tests this is a constant, so that only one dispatcher is compiled.
macro_rules! uses_switch {
    ($in_tests:expr) => {
        cfg!(target_family = "wasm") || (cfg!(test) && $in_tests)
    };
}

/// Runs `test` with the browser's dispatcher, then with the native one. It must make its own machines.
#[cfg(test)]
pub fn with_each_dispatcher<T>(test: impl Fn() -> T) -> [T; 2] {
    [true, false].map(|uses_switch| {
        println!("with the switch dispatcher: {uses_switch}");
        USES_SWITCH.set(uses_switch);
        test()
    })
}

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

/// Only the slow copy, for an instruction that is too rare to gain from a fast one.
macro_rules! rare {
    ($instruction:expr) => {
        $crate::hardware::cpu::step::Form::single(
            $crate::hardware::cpu::step::UNCOMMON,
            $crate::hardware::cpu::dispatch::handler!(carefully, $instruction),
        )
    };
}

/// Only the fast copy, for an instruction that cannot fail: it accesses no memory and raises no exception.
macro_rules! infallible {
    ($instruction:expr) => {
        $crate::hardware::cpu::step::Form::single(
            $crate::hardware::cpu::dispatch::rank_of(&$instruction),
            $crate::hardware::cpu::dispatch::handler!(quickly, $instruction),
        )
    };
}

pub(crate) use {form, handler, infallible, rare};

pub fn rank_of(instruction: &dyn Any) -> u8 {
    if uses_switch!(USES_SWITCH.get()) { switch::rank_of(instruction) } else { common::rank_of(instruction) }
}

/// Runs the operation at `index` and those that it leads to, for as long as there are cycles.
#[inline(always)]
pub fn enter(core: &mut Core, operations: &Operations, index: usize, cycles_left: i64, status: Status) {
    if uses_switch!(core.uses_switch) {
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

/// A debug build shares one copy, since inlining it into every handler only costs build time there.
#[cfg_attr(not(debug_assertions), inline(always))]
fn go_on(
    core: &mut Core,
    operations: &Operations,
    index: usize,
    cycles_left: i64,
    status: Status,
    next: Next,
) {
    match successor(core, operations, index, cycles_left, status, next) {
        Some(following) if uses_switch!(core.uses_switch) => {
            switch::hand_back(core, operations, following, cycles_left, status)
        }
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
