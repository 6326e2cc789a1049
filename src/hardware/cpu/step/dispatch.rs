//! From one operation to the next. Every call here is the last thing that its caller does.

use super::{CAPACITY, Core, Exit, Flow, Next, Operations, Step, Trouble, UNKNOWN};
use crate::hardware::cpu::flags::Status;
use crate::hardware::cpu::state::Segment;
use crate::hardware::memory::linear;

/// Both copies of an instruction's function.
macro_rules! form {
    ($instruction:expr) => {
        $crate::hardware::cpu::step::Form {
            quick: |core, operations, index, cycles_left, status| {
                $crate::hardware::cpu::step::dispatch::quickly(
                    core,
                    operations,
                    index,
                    cycles_left,
                    status,
                    $instruction,
                )
            },
            careful: $instruction,
        }
    };
}
pub(crate) use form;

/// For an instruction that is too rare to deserve a quick copy.
pub const fn rare(instruction: fn(&mut Step) -> Flow) -> super::Form {
    super::Form { quick: carefully, careful: instruction }
}

/// Runs the operation at `index` and those that it leads to, for as long as there are cycles.
#[inline(always)]
pub fn enter(core: &mut Core, operations: &Operations, index: usize, cycles_left: i64, status: Status) {
    if cycles_left <= 0 {
        return pause(core, operations, index, cycles_left, status);
    }
    (operations[index % CAPACITY].form.quick)(core, operations, index, cycles_left, status)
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
        Err(_) => carefully(core, operations, index, cycles_left, status),
    }
}

#[cold]
#[inline(never)]
pub fn carefully(core: &mut Core, operations: &Operations, index: usize, cycles_left: i64, status: Status) {
    let (next, cycles_left, status) = run_careful_copy(core, operations, index, cycles_left, status);
    // After a change to code, what follows is decoded again.
    let withheld = if core.memory.watch.has_changed_code() { cycles_left.max(0) } else { 0 };
    core.chain_ends -= withheld as u64;
    go_on(core, operations, index, cycles_left - withheld, status, next)
}

#[inline(always)]
fn run_careful_copy(
    core: &mut Core,
    operations: &Operations,
    index: usize,
    cycles_left: i64,
    status: Status,
) -> (Next, i64, Status) {
    let operation = &operations[index % CAPACITY];
    let after = cycles_left - i64::from(operation.cycles);
    let mut step = Step { core, operation, status, cycles_left: after, is_careful: true };
    match (operation.form.careful)(&mut step) {
        Ok(next) => (next, step.cycles_left, step.status),
        Err(Trouble::Exception(number)) => {
            core.cpu.ip = operation.ip;
            (Next::Leave(Exit::Interrupt(number)), after, status)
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
    let operation = &operations[index % CAPACITY];
    match next {
        Next::Follow => enter(core, operations, index + 1, cycles_left, status),
        Next::Branch if operation.link != UNKNOWN => {
            enter(core, operations, operation.link.into(), cycles_left, status)
        }
        Next::Branch => {
            core.cpu.ip = operation.immediate;
            leave(core, Exit::Unlinked(index as u16), cycles_left, status);
        }
        Next::Jump => {
            let target = core.starts[linear(core.cpu[Segment::Cs], core.cpu.ip) as usize];
            // The same bytes may have been decoded for another segment, with other offsets.
            if target != UNKNOWN && operations[usize::from(target) % CAPACITY].ip == core.cpu.ip {
                enter(core, operations, target.into(), cycles_left, status)
            } else {
                leave(core, Exit::Pause, cycles_left, status)
            }
        }
        Next::Again => enter(core, operations, index, cycles_left, status),
        Next::Leave(exit) => leave(core, exit, cycles_left, status),
    }
}
