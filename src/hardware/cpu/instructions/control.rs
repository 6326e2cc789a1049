//! Control transfer: jumps, loops, calls and interrupts.

use crate::hardware::cpu::exception::{GENERAL_PROTECTION, OUT_OF_BOUNDS, OVERFLOW};
use crate::hardware::cpu::flags::{LazyFlags, TRAP};
use crate::hardware::cpu::protection::interrupts::Cause;
use crate::hardware::cpu::protection::require;
use crate::hardware::cpu::protection::transfers::Call;
use crate::hardware::cpu::registers::{FarPointer, Register::Cx, Segment::Cs};
use crate::hardware::cpu::step::operands::{Reg, Source};
use crate::hardware::cpu::step::{Core, Exit, Fallible, Fault, Flow, Next, Step, Stop};
use crate::hardware::cpu::width::Width;

/// Whether the condition in the low four bits of a jump's opcode holds. Bit 0 negates it.
#[inline(always)]
pub fn holds(condition: u8, status: LazyFlags) -> bool {
    let is_met = match condition >> 1 & 7 {
        0 => status.overflow(),
        1 => status.carry(),
        2 => status.zero(),
        3 => status.carry() | status.zero(),
        4 => status.sign(),
        5 => status.parity(),
        6 => status.less(),
        _ => status.less() | status.zero(),
    };
    is_met != (condition & 1 != 0)
}

#[inline(always)]
fn branch_if(is_taken: bool) -> Flow {
    Ok(if is_taken { Next::Branch } else { Next::Follow })
}

#[inline(always)]
pub fn jump_if<const CONDITION: u8>(step: &mut Step) -> Flow {
    branch_if(holds(CONDITION, step.core.status))
}

/// CX or ECX, as the address size says.
#[inline(always)]
pub fn counter(step: &Step) -> u32 {
    step.core.cpu.dword(Cx) & step.operation.address_mask
}

#[inline(always)]
pub fn set_counter(step: &mut Step, count: u32) {
    step.core.cpu.set_masked(Cx, count, step.operation.address_mask);
}

#[inline(always)]
fn count_down(step: &mut Step) -> bool {
    let count = step.core.cpu.dword(Cx).wrapping_sub(1);
    set_counter(step, count);
    count & step.operation.address_mask != 0
}

/// LOOP.
#[inline(always)]
pub fn loop_cx(step: &mut Step) -> Flow {
    let continues = count_down(step);
    branch_if(continues)
}

/// LOOPZ and LOOPNZ.
#[inline(always)]
pub fn loop_while<const ZERO: bool>(step: &mut Step) -> Flow {
    let continues = count_down(step) && step.core.status.zero() == ZERO;
    branch_if(continues)
}

#[inline(always)]
pub fn jcxz(step: &mut Step) -> Flow {
    branch_if(counter(step) == 0)
}

#[inline(always)]
pub fn jump(_: &mut Step) -> Flow {
    Ok(Next::Branch)
}

/// Jumps to the instruction at the operation's own IP, wherever that is cached.
#[inline(always)]
pub fn trampoline(step: &mut Step) -> Flow {
    Ok(Next::Jump(step.operation.ip))
}

#[inline(always)]
pub fn call<W: Width>(step: &mut Step) -> Flow {
    step.push::<W, 1>([step.next_ip()])?;
    step.core.note_call(step.next_ip());
    Ok(Next::Branch)
}

#[inline(always)]
fn check_target(step: &Step, ip: u32) -> Fallible<()> {
    require(ip <= step.core.code_limit, GENERAL_PROTECTION, 0)
}

/// A near JMP or CALL to the offset in a register or in memory.
#[inline(always)]
pub fn transfer_indirect<const IS_CALL: bool, W: Width, Target: Source>(step: &mut Step) -> Flow {
    let ip = Target::get::<W>(step)?;
    check_target(step, ip)?;
    if IS_CALL {
        step.push::<W, 1>([step.next_ip()])?;
        step.core.note_call(step.next_ip());
    }
    Ok(Next::Jump(ip))
}

/// The immediate is the size of the arguments.
#[inline(always)]
pub fn ret<W: Width>(step: &mut Step) -> Flow {
    let [ip] = step.peek::<W, 1>()?;
    check_target(step, ip)?;
    step.core.release_stack(W::BYTES + step.operation.immediate);
    Ok(Next::Return(ip))
}

#[inline(always)]
fn jump_in_real_mode(step: &mut Step, segment: u16, ip: u32) -> Next {
    let origin = step.core.cpu[Cs];
    step.cpu().set_segment(Cs, segment);
    if segment == 0 && ip == 0 {
        step.cpu().ip = 0;
        return Next::Leave(Exit::Stop(Stop::NullJump(FarPointer::new(origin, step.operation.ip as u16))));
    }
    Next::Jump(ip)
}

/// Makes a far transfer in protected mode. The run loop finds the code, since its mode may differ.
#[inline(always)]
fn in_protected_mode(step: &mut Step, transfer: impl FnOnce(&mut Core) -> Fallible<()>) -> Flow {
    step.need_slow_path()?;
    step.core.atomically(transfer)?;
    Ok(Next::Leave(Exit::Pause))
}

/// JMP and CALL to another segment. A direct target has its segment in the displacement.
#[inline(always)]
pub fn transfer_far<const IS_CALL: bool, const IS_INDIRECT: bool, W: Width>(step: &mut Step) -> Flow {
    let direct = (step.operation.displacement as u16, step.operation.immediate & W::MASK);
    let (segment, ip) = if IS_INDIRECT { step.read_pointer::<W>()? } else { direct };
    if step.cpu().is_protected() {
        let call = IS_CALL.then_some(Call { return_ip: step.next_ip(), is_32_bit: W::BITS == 32 });
        return in_protected_mode(step, |core| core.transfer_protected(segment, ip, call));
    }
    check_target(step, ip)?;
    if IS_CALL {
        step.push::<W, 2>([step.core.cpu[Cs].into(), step.next_ip()])?;
        step.core.note_call(step.next_ip());
    }
    Ok(jump_in_real_mode(step, segment, ip))
}

#[inline(always)]
pub fn retf<W: Width>(step: &mut Step) -> Flow {
    let arguments = step.operation.immediate;
    if step.cpu().is_protected() {
        return in_protected_mode(step, |core| core.return_protected(W::BITS == 32, arguments));
    }
    let [ip, segment] = step.peek::<W, 2>()?;
    check_target(step, ip)?;
    step.core.release_stack(2 * W::BYTES + arguments);
    Ok(match jump_in_real_mode(step, segment as u16, ip) {
        Next::Jump(ip) => Next::Return(ip),
        next => next,
    })
}

#[inline(always)]
pub fn iret<W: Width>(step: &mut Step) -> Flow {
    if step.cpu().is_protected() {
        return in_protected_mode(step, |core| core.return_from_protected_interrupt(W::BITS == 32));
    }
    let [ip, segment, flags] = step.peek::<W, 3>()?;
    check_target(step, ip)?;
    step.release(3 * W::BYTES);
    step.core.load_flags(flags, W::BITS == 32);
    Ok(match jump_in_real_mode(step, segment as u16, ip) {
        Next::Jump(_) if step.core.have_flags_changed_course() => {
            step.cpu().ip = ip;
            Next::Leave(Exit::Pause)
        }
        next => next,
    })
}

/// Enters an interrupt's handler, which returns to the next instruction.
pub fn software_interrupt(step: &mut Step, vector: u8) -> Flow {
    let must_leave = step.cpu().flag(TRAP) || step.cpu().is_protected();
    step.cpu().ip = step.next_ip();
    step.core.interrupt(vector, Cause::Instruction)?;
    step.spend(step.core.timing.interrupt.into());
    Ok(if step.core.is_at_null_vector() {
        Next::Leave(Exit::Stop(Stop::NullVector(vector)))
    } else if must_leave {
        Next::Leave(Exit::Interrupted)
    } else {
        Next::Jump(step.core.cpu.ip)
    })
}

pub fn int(step: &mut Step) -> Flow {
    software_interrupt(step, step.operation.immediate as u8)
}

pub fn into(step: &mut Step) -> Flow {
    if step.core.status.overflow() { software_interrupt(step, OVERFLOW) } else { Ok(Next::Follow) }
}

pub fn bound<W: Width>(step: &mut Step) -> Flow {
    let least = step.read::<W>(step.operation.segment, step.offset())?;
    let greatest = step.read::<W>(step.operation.segment, step.offset_plus(W::BYTES))?;
    if !(W::signed(least)..=W::signed(greatest)).contains(&W::signed(Reg::get::<W>(step)?)) {
        return Err(Fault::Exception(OUT_OF_BOUNDS, 0));
    }
    Ok(Next::Follow)
}
