//! Pushing and popping, and the frames of procedures.

use super::transfer::{after_segment_load, load_segment, named_segment};
use crate::hardware::cpu::registers::{Register, Register::*, Segment::Ss};
use crate::hardware::cpu::step::access::Access;
use crate::hardware::cpu::step::operands::{Destination, Source};
use crate::hardware::cpu::step::{Exit, Flow, Next, Step};
use crate::hardware::cpu::width::{Width, Word};

#[inline(always)]
pub fn push<W: Width, From: Source>(step: &mut Step) -> Flow {
    let value = From::get::<W>(step)?;
    step.push::<W, 1>([value])?;
    Ok(Next::Follow)
}

/// The 8086 pushes the value that SP has afterwards.
pub fn push_lowered_sp(step: &mut Step) -> Flow {
    step.push::<Word, 1>([step.core.cpu.dword(Sp).wrapping_sub(2)])?;
    Ok(Next::Follow)
}

#[inline(always)]
pub fn pop<W: Width, To: Destination>(step: &mut Step) -> Flow {
    let top = step.cpu().dword(Sp);
    let [value] = step.pop::<W, 1>()?;
    // SP moves first: POP SP keeps what it has read, and an address uses the new ESP.
    if let Err(fault) = To::load::<W>(step, value) {
        step.cpu().set_dword(Sp, top);
        return Err(fault);
    }
    Ok(Next::Follow)
}

#[inline(always)]
pub fn push_segment<W: Width>(step: &mut Step) -> Flow {
    step.push::<W, 1>([step.core.cpu[named_segment(step)].into()])?;
    Ok(Next::Follow)
}

#[inline(always)]
pub fn pop_segment<W: Width>(step: &mut Step) -> Flow {
    let [selector] = step.peek::<Word, 1>()?;
    // The pointer moves by the rules of the old stack.
    let (top, mask) = (step.core.stack_offset(W::BYTES), step.core.stack_mask);
    load_segment(step, selector as u16)?;
    step.cpu().set_masked(Sp, top, mask);
    after_segment_load(step)
}

#[inline(always)]
pub fn pusha<W: Width>(step: &mut Step) -> Flow {
    step.push::<W, 8>(Register::ALL.map(|register| step.core.cpu.dword(register)))?;
    Ok(Next::Follow)
}

#[inline(always)]
pub fn popa<W: Width>(step: &mut Step) -> Flow {
    let values = step.pop::<W, 8>()?;
    for register in [Ax, Cx, Dx, Bx, Bp, Si, Di] {
        step.core.set_register::<W>(register, values[7 - register as usize]);
    }
    Ok(Next::Follow)
}

#[inline(always)]
pub fn pushf<W: Width>(step: &mut Step) -> Flow {
    step.push::<W, 1>([step.core.flags()])?;
    Ok(Next::Follow)
}

#[inline(always)]
pub fn popf<W: Width>(step: &mut Step) -> Flow {
    let [flags] = step.pop::<W, 1>()?;
    step.core.load_flags(flags, W::BITS == 32);
    if step.core.have_flags_changed_course() { step.leave(Exit::Pause) } else { Ok(Next::Follow) }
}

/// ENTER at nesting level 0. The immediate is the size of the locals.
#[inline(always)]
pub fn enter<W: Width>(step: &mut Step) -> Flow {
    step.push::<W, 1>([step.core.cpu.dword(Bp)])?;
    step.core.set_register::<W>(Bp, step.core.cpu.dword(Sp));
    step.core.release_stack(step.operation.immediate.wrapping_neg());
    Ok(Next::Follow)
}

/// ENTER at the nesting level in the displacement: the enclosing frames' pointers are copied.
pub fn enter_nested<W: Width>(step: &mut Step) -> Flow {
    let (levels, locals) = (step.operation.displacement, step.operation.immediate);
    step.core.atomically(|core| {
        let outer = core.cpu.dword(Bp);
        core.push::<W>(&[outer])?;
        let frame = core.cpu.dword(Sp);
        for level in 1..levels {
            let pointer = core.read::<W>(Ss, outer.wrapping_sub(level * W::BYTES) & core.stack_mask)?;
            core.push::<W>(&[pointer])?;
        }
        core.push::<W>(&[frame])?;
        core.set_register::<W>(Bp, frame);
        core.release_stack(locals.wrapping_neg());
        core.check_access(Ss, core.stack_offset(0), 1, Access::Write)
    })?;
    step.spend(levels * u32::from(step.core.timing.enter_per_level));
    Ok(Next::Follow)
}

#[inline(always)]
pub fn leave<W: Width>(step: &mut Step) -> Flow {
    let frame = step.core.cpu.dword(Bp) & step.core.stack_mask;
    let outer = step.read::<W>(Ss, frame)?;
    step.core.set_stack_pointer(frame.wrapping_add(W::BYTES));
    step.core.set_register::<W>(Bp, outer);
    Ok(Next::Follow)
}
