//! Dispatching from one operation to the next. Every call of a handler in this file is a tail call.
//!
//! A handler runs an instruction, finds the next operation and enters that one's handler. There are two ways
//! to make fewer indirect jumps: [`pairs`] for a native build, and [`switch`] for WebAssembly.
//!
//! Cycles are counted only at jumps. Each operation knows when it starts within its block, so the `budget`, the
//! cycles that were left at the block's start, stays the same while instructions fall through. A jump goes on
//! only if the whole of the next block starts in time. Otherwise the run loop cuts the slice of operations
//! short, and its bounds check ends the chain.

mod handlers;
mod pairs;
mod ranks;
mod switch;

pub(crate) use handlers::{form, handler, infallible, rare};

use super::step::{Core, Exit, Fault, Flow, Form, Handler, LATEST_START, Next, Operation, Step, Stop};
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

/// Runs a chain: the first operation, and those that it leads to and that start within `cycles`.
#[inline(always)]
pub fn run_chain(core: &mut Core, mut operations: &[Operation], cycles: i64) {
    let budget = cycles + i64::from(operations[0].start);
    if budget <= LATEST_START {
        // The first operation that is too late stays, since a pause needs its IP. So does one of the next block.
        let is_in_time =
            |next: &&Operation| (i64::from(operations[0].start.max(1))..budget).contains(&next.start.into());
        operations =
            &operations[..operations.len().min(2 + operations[1..].iter().take_while(is_in_time).count())];
    }
    if uses_switch!(core.uses_switch) {
        return switch::run(core, operations, budget);
    }
    // The operation's own handler may be a pair's, which does not fit.
    (core.form_of(&operations[0]).fast)(core, operations, budget)
}

/// Ends the chain before the first operation.
#[cold]
#[inline(never)]
fn pause(core: &mut Core, operations: &[Operation], budget: i64) {
    core.cpu.ip = operations[0].ip;
    leave(core, Exit::Pause, budget - i64::from(operations[0].start));
}

#[inline(always)]
fn leave(core: &mut Core, exit: Exit, cycles_left: i64) {
    core.exit = exit;
    core.cpu.cycles = core.chain_ends.wrapping_sub_signed(cycles_left);
}

/// Runs one instruction. Returns also the cycles that it has spent beyond its operation's.
#[inline(always)]
fn step(
    core: &mut Core,
    operation: &Operation,
    budget: i64,
    is_slow: bool,
    instruction: impl Fn(&mut Step) -> Flow,
) -> (Flow, i64) {
    let mut step = Step { core, operation, budget, spent: 0, is_slow };
    (instruction(&mut step), step.spent)
}

#[inline(always)]
pub fn run_fast(
    core: &mut Core,
    operations: &[Operation],
    budget: i64,
    instruction: impl Fn(&mut Step) -> Flow,
) {
    let [operation, _, ..] = operations else { return pause(core, operations, budget) };
    match step(core, operation, budget, false, instruction) {
        (Ok(next), spent) => dispatch(core, operations, budget, spent, next),
        (Err(_), _) => retry_slow(core, operations, budget),
    }
}

#[cold]
#[inline(never)]
fn retry_slow(core: &mut Core, operations: &[Operation], budget: i64) {
    (core.form_of(&operations[0]).slow)(core, operations, budget)
}

#[inline(always)]
pub fn run_slow(
    core: &mut Core,
    operations: &[Operation],
    budget: i64,
    instruction: impl Fn(&mut Step) -> Flow,
) {
    let [operation, _, ..] = operations else { return pause(core, operations, budget) };
    match step(core, operation, budget, true, instruction) {
        (Ok(next), mut spent) => {
            if core.memory.watch.has_changed_code() {
                // The chain has to end, so that what follows is decoded again. It gives its cycles back.
                let unused = budget.max(0) + LATEST_START;
                core.chain_ends = core.chain_ends.wrapping_sub(unused as u64);
                spent += unused;
            }
            dispatch(core, operations, budget, spent, next)
        }
        (Err(fault), _) => raise(core, operation, budget, fault),
    }
}

#[cold]
#[inline(never)]
fn raise(core: &mut Core, operation: &Operation, budget: i64, fault: Fault) {
    core.cpu.ip = operation.ip;
    let exit = match fault {
        Fault::Exception(vector, code) => Exit::Exception(vector, code),
        Fault::Unsupported(feature) => Exit::Stop(Stop::Unsupported(feature)),
        Fault::NeedsSlowPath => unreachable!("the slow copy handles every access"),
    };
    leave(core, exit, budget - i64::from(operation.end))
}

/// A debug build shares one copy, since inlining it into every handler only costs build time there.
#[cfg_attr(not(any(unoptimised, debug_assertions)), inline(always))]
fn dispatch(core: &mut Core, operations: &[Operation], budget: i64, spent: i64, next: Next) {
    let Some((following, budget)) = successor(core, operations, budget, spent, next) else { return };
    if uses_switch!(core.uses_switch) {
        return switch::return_to_loop(core, following, budget);
    }
    (following[0].handler)(core, following, budget)
}

/// The operations from the one that runs next, with their budget. Where there is none, this ends the chain.
#[inline(always)]
fn successor<'a, 'core: 'a>(
    core: &mut Core<'core>,
    operations: &'a [Operation],
    budget: i64,
    spent: i64,
    next: Next,
) -> Option<(&'a [Operation], i64)> {
    let operation = &operations[0];
    let cycles_left = budget - spent - i64::from(operation.end);
    let (following, budget) = match next {
        Next::Follow if spent == 0 => return Some((&operations[1..], budget)),
        Next::Follow => (&operations[1..], budget - spent),
        Next::Again => (operations, cycles_left + i64::from(operation.start)),
        Next::Branch => match core.operations.get(operation.displacement as usize) {
            Some(_) => (
                &core.operations[operation.displacement as usize..],
                budget - spent - i64::from(operation.jump_cycles),
            ),
            None => {
                leave_unlinked(core, operations, budget - spent);
                return None;
            }
        },
        Next::Jump(ip) | Next::Return(ip) => {
            let is_return = matches!(next, Next::Return(_));
            let found = if is_return { core.operations_after_call(ip) } else { core.operations_at(ip) };
            let Some(following) = found else {
                core.cpu.ip = ip;
                leave(core, Exit::Decode, cycles_left);
                return None;
            };
            (following, cycles_left + i64::from(following[0].start))
        }
        Next::Leave(exit) => {
            leave(core, exit, cycles_left);
            return None;
        }
    };
    if budget <= LATEST_START {
        pause(core, following, budget);
        return None;
    }
    Some((following, budget))
}

#[cold]
#[inline(never)]
fn leave_unlinked(core: &mut Core, operations: &[Operation], budget: i64) {
    core.cpu.ip = operations[0].immediate;
    let exit = Exit::Unlinked(core.index_of(&operations[0]) as u32);
    leave(core, exit, budget - i64::from(operations[0].jump_cycles));
}
