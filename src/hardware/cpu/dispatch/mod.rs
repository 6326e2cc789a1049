//! Dispatching from one operation to the next. Every call of a handler in this file is a tail call.

mod common;
mod switch;

use super::step::{CAPACITY, Core, Exit, Fault, Flow, Next, Operations, Step, UNCOMMON, UNKNOWN};
use crate::hardware::cpu::flags::LazyFlags;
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

/// The handler that runs an instruction's function through `run_fast` or `run_slow`.
macro_rules! handler {
    ($path:ident, $instruction:expr) => {
        |core, operations, index, cycles_left, status| {
            $crate::hardware::cpu::dispatch::$path(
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

/// The fast and the slow copy of an instruction's function.
macro_rules! form {
    ($instruction:expr) => {
        $crate::hardware::cpu::step::Form {
            rank: $crate::hardware::cpu::dispatch::rank_of(&$instruction),
            fast: $crate::hardware::cpu::dispatch::handler!(run_fast, $instruction),
            slow: $crate::hardware::cpu::dispatch::handler!(run_slow, $instruction),
        }
    };
}

/// Only the slow copy, for an instruction that is too rare to gain from a fast one.
macro_rules! rare {
    ($instruction:expr) => {
        $crate::hardware::cpu::step::Form::single(
            $crate::hardware::cpu::step::UNCOMMON,
            $crate::hardware::cpu::dispatch::handler!(run_slow, $instruction),
        )
    };
}

/// Only the fast copy, for an instruction that cannot fail: it accesses no memory and raises no exception.
macro_rules! infallible {
    ($instruction:expr) => {
        $crate::hardware::cpu::step::Form::single(
            $crate::hardware::cpu::dispatch::rank_of(&$instruction),
            $crate::hardware::cpu::dispatch::handler!(run_fast, $instruction),
        )
    };
}

pub(crate) use {form, handler, infallible, rare};

pub fn rank_of(instruction: &dyn Any) -> u8 {
    if uses_switch!(USES_SWITCH.get()) { switch::rank_of(instruction) } else { common::rank_of(instruction) }
}

/// Runs the operation at `index` and those that it leads to, for as long as there are cycles.
#[inline(always)]
pub fn enter(core: &mut Core, operations: &Operations, index: usize, cycles_left: i64, status: LazyFlags) {
    if uses_switch!(core.uses_switch) {
        return switch::run(core, operations, index, cycles_left, status);
    }
    if cycles_left <= 0 {
        return pause(core, operations, index, cycles_left, status);
    }
    let operation = &operations[index % CAPACITY];
    match operation.rank {
        UNCOMMON => (operation.fast)(core, operations, index, cycles_left, status),
        rank => common::run(rank, core, operations, index, cycles_left, status),
    }
}

#[cold]
#[inline(never)]
fn pause(core: &mut Core, operations: &Operations, index: usize, cycles_left: i64, status: LazyFlags) {
    core.cpu.ip = operations[index % CAPACITY].ip;
    leave(core, Exit::Pause, cycles_left, status);
}

#[inline(always)]
fn leave(core: &mut Core, exit: Exit, cycles_left: i64, status: LazyFlags) {
    core.exit = exit;
    core.status = status;
    core.cpu.cycles = core.chain_ends.wrapping_sub_signed(cycles_left);
}

#[inline(always)]
pub fn run_fast(
    core: &mut Core,
    operations: &Operations,
    index: usize,
    cycles_left: i64,
    status: LazyFlags,
    instruction: impl Fn(&mut Step) -> Flow,
) {
    let operation = &operations[index % CAPACITY];
    let after = cycles_left - i64::from(operation.cycles);
    let mut step = Step { core, operation, status, cycles_left: after, is_slow: false };
    match instruction(&mut step) {
        Ok(next) => dispatch_next(step.core, operations, index, step.cycles_left, step.status, next),
        Err(_) => retry_slow(core, operations, index, cycles_left, status),
    }
}

#[cold]
#[inline(never)]
fn retry_slow(core: &mut Core, operations: &Operations, index: usize, cycles_left: i64, status: LazyFlags) {
    (operations[index % CAPACITY].slow)(core, operations, index, cycles_left, status)
}

#[inline(always)]
pub fn run_slow(
    core: &mut Core,
    operations: &Operations,
    index: usize,
    cycles_left: i64,
    status: LazyFlags,
    instruction: impl Fn(&mut Step) -> Flow,
) {
    let operation = &operations[index % CAPACITY];
    let after = cycles_left - i64::from(operation.cycles);
    let mut step = Step { core, operation, status, cycles_left: after, is_slow: true };
    match instruction(&mut step) {
        Ok(next) => {
            let Step { core, status, cycles_left, .. } = step;
            // After a change to code the chain ends, so that what follows is decoded again.
            let unused = if core.memory.watch.has_changed_code() { cycles_left.max(0) } else { 0 };
            core.chain_ends -= unused as u64;
            dispatch_next(core, operations, index, cycles_left - unused, status, next)
        }
        Err(Fault::Exception(number)) => {
            core.cpu.ip = operation.ip;
            leave(core, Exit::Interrupt(number), after, status)
        }
        Err(Fault::NeedsSlowPath) => unreachable!("the slow copy handles every access"),
    }
}

/// A debug build shares one copy, since inlining it into every handler only costs build time there.
#[cfg_attr(not(any(unoptimised, debug_assertions)), inline(always))]
fn dispatch_next(
    core: &mut Core,
    operations: &Operations,
    index: usize,
    cycles_left: i64,
    status: LazyFlags,
    next: Next,
) {
    match successor(core, operations, index, cycles_left, status, next) {
        Some(following) if uses_switch!(core.uses_switch) => {
            switch::return_to_loop(core, operations, following, cycles_left, status)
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
    status: LazyFlags,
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
