//! Control transfer: jumps, loops, calls, interrupts, and the frames of procedures.

use super::exception::{OUT_OF_BOUNDS, OVERFLOW};
use super::transfer::load_flags;
use crate::hardware::cpu::flags::LazyFlags;
use crate::hardware::cpu::state::{FarPointer, Register::*, Segment};
use crate::hardware::cpu::step::operands::Source;
use crate::hardware::cpu::step::{Exit, Fault, Flow, Next, Step, Stop};
use crate::hardware::cpu::width::Word;

/// Whether the condition in the low four bits of a jump's opcode holds. Bit 0 negates it.
#[inline(always)]
fn holds(condition: u8, status: LazyFlags) -> bool {
    let is_less = status.sign() != status.overflow();
    let is_met = match condition >> 1 {
        0 => status.overflow(),
        1 => status.carry(),
        2 => status.zero(),
        3 => status.carry() | status.zero(),
        4 => status.sign(),
        5 => status.parity(),
        6 => is_less,
        _ => is_less | status.zero(),
    };
    is_met != (condition & 1 != 0)
}

#[inline(always)]
fn branch_if(step: &mut Step, is_taken: bool) -> Flow {
    if !is_taken {
        return Ok(Next::Follow);
    }
    step.spend(step.operation.displacement.into());
    Ok(Next::Branch)
}

#[inline(always)]
pub fn jump_if<const CONDITION: u8>(step: &mut Step) -> Flow {
    branch_if(step, holds(CONDITION, step.status))
}

#[inline(always)]
fn count_down(step: &mut Step) -> bool {
    let count = step.cpu()[Cx].wrapping_sub(1);
    step.core.cpu.set_word(Cx, count);
    count != 0
}

/// LOOP.
#[inline(always)]
pub fn loop_cx(step: &mut Step) -> Flow {
    let continues = count_down(step);
    branch_if(step, continues)
}

/// LOOPZ and LOOPNZ.
#[inline(always)]
pub fn loop_while<const ZERO: bool>(step: &mut Step) -> Flow {
    let continues = count_down(step) && step.status.zero() == ZERO;
    branch_if(step, continues)
}

#[inline(always)]
pub fn jcxz(step: &mut Step) -> Flow {
    branch_if(step, step.core.cpu[Cx] == 0)
}

#[inline(always)]
pub fn jump(_: &mut Step) -> Flow {
    Ok(Next::Branch)
}

/// The body of a trampoline: it jumps to the operation's own IP.
#[inline(always)]
pub fn jump_to_own_ip(step: &mut Step) -> Flow {
    step.core.cpu.ip = step.operation.ip;
    Ok(Next::Jump)
}

#[inline(always)]
pub fn call(step: &mut Step) -> Flow {
    step.push([step.operation.next_ip])?;
    Ok(Next::Branch)
}

#[inline(always)]
pub fn jump_indirect<Target: Source>(step: &mut Step) -> Flow {
    step.core.cpu.ip = Target::get::<Word>(step)? as u16;
    Ok(Next::Jump)
}

#[inline(always)]
pub fn call_indirect<Target: Source>(step: &mut Step) -> Flow {
    let target = Target::get::<Word>(step)?;
    step.push([step.operation.next_ip])?;
    step.cpu().ip = target as u16;
    Ok(Next::Jump)
}

#[inline(always)]
fn jump_far(step: &mut Step, target: FarPointer) -> Next {
    if target.segment == 0 && target.offset == 0 {
        let origin = FarPointer::new(step.core.cpu[Segment::Cs], step.operation.ip);
        step.cpu().jump(target);
        return Next::Leave(Exit::Stop(Stop::NullJump(origin)));
    }
    step.cpu().jump(target);
    Next::Jump
}

/// JMP and CALL to another segment. A direct target has its segment in the displacement.
#[inline(always)]
pub fn transfer_far<const IS_CALL: bool, const IS_INDIRECT: bool>(step: &mut Step) -> Flow {
    let direct = FarPointer::new(step.operation.displacement, step.operation.immediate);
    let target = if IS_INDIRECT { step.read_pointer()? } else { direct };
    if IS_CALL {
        step.push([step.core.cpu[Segment::Cs], step.operation.next_ip])?;
    }
    Ok(jump_far(step, target))
}

#[inline(always)]
fn drop_arguments(step: &mut Step) {
    step.core.cpu.set_word(Sp, step.core.cpu[Sp].wrapping_add(step.operation.immediate));
}

#[inline(always)]
pub fn ret(step: &mut Step) -> Flow {
    let [offset] = step.pop()?;
    drop_arguments(step);
    step.cpu().ip = offset;
    Ok(Next::Jump)
}

#[inline(always)]
pub fn retf(step: &mut Step) -> Flow {
    let [offset, segment] = step.pop()?;
    drop_arguments(step);
    Ok(jump_far(step, FarPointer::new(segment, offset)))
}

#[inline(always)]
pub fn int(step: &mut Step) -> Flow {
    step.leave(Exit::Interrupt(step.operation.immediate as u8))
}

pub fn into(step: &mut Step) -> Flow {
    if step.status.overflow() { step.leave(Exit::Interrupt(OVERFLOW)) } else { Ok(Next::Follow) }
}

#[inline(always)]
pub fn iret(step: &mut Step) -> Flow {
    let [offset, segment, flags] = step.pop()?;
    let must_pause = load_flags(step, flags);
    Ok(match jump_far(step, FarPointer::new(segment, offset)) {
        Next::Jump if must_pause => Next::Leave(Exit::Pause),
        next => next,
    })
}

pub fn bound(step: &mut Step) -> Flow {
    let [least, greatest] = step.read_words(step.operation.segment, step.offset())?;
    let index = step.core.cpu[step.operation.register] as i16;
    if !(least as i16..=greatest as i16).contains(&index) {
        return Err(Fault::Exception(OUT_OF_BOUNDS));
    }
    Ok(Next::Follow)
}

/// ENTER at nesting level 0. The immediate is the size of the locals.
#[inline(always)]
pub fn enter(step: &mut Step) -> Flow {
    step.push([step.core.cpu[Bp]])?;
    let cpu = &mut step.core.cpu;
    cpu.set_word(Bp, cpu[Sp]);
    cpu.set_word(Sp, cpu[Sp].wrapping_sub(step.operation.immediate));
    Ok(Next::Follow)
}

/// ENTER at the nesting level in the displacement: the enclosing frames' pointers are copied.
pub fn enter_nested(step: &mut Step) -> Flow {
    let (outer, frame) = (step.cpu()[Bp], step.cpu()[Sp].wrapping_sub(2));
    let levels = step.operation.displacement;
    step.write::<Word>(Segment::Ss, frame, outer.into())?;
    for level in 1..levels {
        let pointer = step.read::<Word>(Segment::Ss, outer.wrapping_sub(2 * level))?;
        step.write::<Word>(Segment::Ss, frame.wrapping_sub(2 * level), pointer)?;
    }
    let top = frame.wrapping_sub(2 * levels);
    step.write::<Word>(Segment::Ss, top, frame.into())?;
    step.core.cpu.set_word(Bp, frame);
    step.core.cpu.set_word(Sp, top.wrapping_sub(step.operation.immediate));
    step.spend(u32::from(levels) * u32::from(step.core.timing.enter_per_level));
    Ok(Next::Follow)
}

#[inline(always)]
pub fn leave(step: &mut Step) -> Flow {
    let frame = step.cpu()[Bp];
    let outer = step.read::<Word>(Segment::Ss, frame)?;
    step.cpu().set_word(Bp, outer as u16);
    step.core.cpu.set_word(Sp, frame.wrapping_add(2));
    Ok(Next::Follow)
}
