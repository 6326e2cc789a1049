//! Dispatching from one operation to the next. Every call of a handler in this file is a tail call.
//!
//! A handler runs an instruction, finds the next operation and enters that one's handler. There are two ways
//! to make fewer indirect jumps: [`pairs`] for a native build, and [`switch`] for WebAssembly.

mod handlers;
mod pairs;
mod switch;

pub(crate) use handlers::{form, handler, infallible, rare};

use super::step::{Core, Exit, Fault, Flow, Form, Handler, Next, Operation, Step, Stop};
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

/// The place of an instruction's function in the dispatcher's list.
#[inline(always)]
pub fn rank_of(instruction: &dyn Any) -> u8 {
    if uses_switch!(USES_SWITCH.get()) { switch::rank_of(instruction) } else { pairs::rank_of(instruction) }
}

/// The handler for an operation of this form, before these operations.
pub fn handler_for(form: Form, following: &[Operation]) -> Handler {
    if uses_switch!(USES_SWITCH.get()) {
        form.fast
    } else {
        pairs::handler(form.rank, following).unwrap_or(form.fast)
    }
}

/// Runs the first operation and those that it leads to, for as long as there are cycles.
#[inline(always)]
pub fn enter(core: &mut Core, operations: &[Operation], cycles_left: i64) {
    if uses_switch!(core.uses_switch) {
        return switch::run(core, operations, cycles_left);
    }
    match operations.first() {
        Some(operation) if cycles_left > 0 => (operation.handler)(core, operations, cycles_left),
        _ => pause(core, operations, cycles_left),
    }
}

#[cold]
#[inline(never)]
fn pause(core: &mut Core, operations: &[Operation], cycles_left: i64) {
    core.cpu.ip = operations[0].ip;
    leave(core, Exit::Pause, cycles_left);
}

#[inline(always)]
fn leave(core: &mut Core, exit: Exit, cycles_left: i64) {
    core.exit = exit;
    core.cpu.cycles = core.chain_ends.wrapping_sub_signed(cycles_left);
}

/// Runs one instruction, and returns the cycles that are left after it.
#[inline(always)]
fn step(
    core: &mut Core,
    operation: &Operation,
    cycles_left: i64,
    is_slow: bool,
    instruction: impl Fn(&mut Step) -> Flow,
) -> (Flow, i64) {
    let mut step = Step { core, operation, cycles_left: cycles_left - i64::from(operation.cycles), is_slow };
    (instruction(&mut step), step.cycles_left)
}

#[inline(always)]
pub fn run_fast(
    core: &mut Core,
    operations: &[Operation],
    cycles_left: i64,
    instruction: impl Fn(&mut Step) -> Flow,
) {
    let [operation, _, ..] = operations else { return };
    match step(core, operation, cycles_left, false, instruction) {
        (Ok(next), cycles_left) => dispatch(core, operations, cycles_left, next),
        (Err(_), _) => retry_slow(core, operations, cycles_left),
    }
}

#[cold]
#[inline(never)]
fn retry_slow(core: &mut Core, operations: &[Operation], cycles_left: i64) {
    (core.forms[core.index_of(operations)].slow)(core, operations, cycles_left)
}

#[inline(always)]
pub fn run_slow(
    core: &mut Core,
    operations: &[Operation],
    cycles_left: i64,
    instruction: impl Fn(&mut Step) -> Flow,
) {
    let [operation, _, ..] = operations else { return };
    match step(core, operation, cycles_left, true, instruction) {
        (Ok(next), cycles_left) => {
            // After a change to code the chain ends, so that what follows is decoded again.
            let unused = if core.memory.watch.has_changed_code() { cycles_left.max(0) } else { 0 };
            core.chain_ends -= unused as u64;
            dispatch(core, operations, cycles_left - unused, next)
        }
        (Err(fault), cycles_left) => raise(core, operation, cycles_left, fault),
    }
}

#[cold]
#[inline(never)]
fn raise(core: &mut Core, operation: &Operation, cycles_left: i64, fault: Fault) {
    core.cpu.ip = operation.ip;
    let exit = match fault {
        Fault::Exception(vector, code) => Exit::Exception(vector, code),
        Fault::Unsupported(feature) => Exit::Stop(Stop::Unsupported(feature)),
        Fault::NeedsSlowPath => unreachable!("the slow copy handles every access"),
    };
    leave(core, exit, cycles_left)
}

/// A debug build shares one copy, since inlining it into every handler only costs build time there.
#[cfg_attr(not(any(unoptimised, debug_assertions)), inline(always))]
fn dispatch(core: &mut Core, operations: &[Operation], cycles_left: i64, next: Next) {
    match successor(core, operations, cycles_left, next) {
        Some(following) if uses_switch!(core.uses_switch) => {
            switch::return_to_loop(core, following, cycles_left)
        }
        Some(following) => enter(core, following, cycles_left),
        None => {}
    }
}

/// The operations from the one that runs next. Where there is none, this ends the chain.
#[inline(always)]
fn successor<'a, 'core: 'a>(
    core: &mut Core<'core>,
    operations: &'a [Operation],
    cycles_left: i64,
    next: Next,
) -> Option<&'a [Operation]> {
    let exit = match next {
        Next::Follow => return Some(&operations[1..]),
        Next::Branch => {
            let link = operations[0].displacement as usize;
            if link < core.operations.len() {
                return Some(&core.operations[link..]);
            }
            core.cpu.ip = operations[0].immediate;
            Exit::Unlinked(core.index_of(operations) as u32)
        }
        Next::Jump(ip) => {
            if let Some(following) = core.operations_at(ip) {
                return Some(following);
            }
            core.cpu.ip = ip;
            Exit::Decode
        }
        Next::Again => return Some(operations),
        Next::Leave(exit) => exit,
    };
    leave(core, exit, cycles_left);
    None
}
