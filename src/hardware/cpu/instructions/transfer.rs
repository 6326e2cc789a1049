//! Data transfer: moves, addresses and segment registers.

use crate::hardware::cpu::registers::{Reg8, Register::Bx, Segment};
use crate::hardware::cpu::state::Shadow;
use crate::hardware::cpu::step::operands::{Destination, Reg, Source};
use crate::hardware::cpu::step::{Exit, Fallible, Flow, Next, Step};
use crate::hardware::cpu::width::{Byte, Width, Word};

#[inline(always)]
pub fn mov<W: Width, To: Destination, From: Source>(step: &mut Step) -> Flow {
    let value = From::get::<W>(step)?;
    To::load::<W>(step, value)?;
    Ok(Next::Follow)
}

#[inline(always)]
pub fn movzx<W: Width, Narrow: Width, From: Source>(step: &mut Step) -> Flow {
    let value = From::get::<Narrow>(step)?;
    Reg::load::<W>(step, value)?;
    Ok(Next::Follow)
}

#[inline(always)]
pub fn movsx<W: Width, Narrow: Width, From: Source>(step: &mut Step) -> Flow {
    let value = Narrow::signed(From::get::<Narrow>(step)?);
    Reg::load::<W>(step, value as u32)?;
    Ok(Next::Follow)
}

#[inline(always)]
pub fn xchg<W: Width, Other: Destination>(step: &mut Step) -> Flow {
    let (own, other) = (Reg::get::<W>(step)?, Other::get::<W>(step)?);
    Other::load::<W>(step, own)?;
    Reg::load::<W>(step, other)?;
    Ok(Next::Follow)
}

#[inline(always)]
pub fn xlat(step: &mut Step) -> Flow {
    let offset = step.cpu().dword(Bx).wrapping_add(step.cpu().get(Reg8::Al).into());
    let byte = step.read::<Byte>(step.operation.segment, offset & step.operation.address_mask)?;
    step.cpu().set(Reg8::Al, byte as u8);
    Ok(Next::Follow)
}

#[inline(always)]
pub fn lea<W: Width>(step: &mut Step) -> Flow {
    Reg::load::<W>(step, step.offset())?;
    Ok(Next::Follow)
}

/// The segment register that an instruction moves, pushes or loads. Its number is the immediate.
#[inline(always)]
pub fn named_segment(step: &Step) -> Segment {
    Segment::ALL[(step.operation.immediate as usize).min(Segment::Gs as usize)]
}

#[inline(always)]
pub fn load_segment(step: &mut Step, selector: u16) -> Fallible<()> {
    let segment = named_segment(step);
    if step.cpu().is_protected() {
        step.need_slow_path()?;
        return step.core.load_protected_segment(segment, selector);
    }
    step.cpu().set_segment(segment, selector);
    Ok(())
}

/// After MOV or POP to a segment register.
#[inline(always)]
pub fn after_segment_load(step: &mut Step) -> Flow {
    match named_segment(step) {
        Segment::Ss => step.set_shadow(Shadow::InterruptsAndTrap),
        // Only the 8086 allows this.
        Segment::Cs => return step.leave(Exit::Pause),
        _ => {}
    }
    Ok(Next::Follow)
}

#[inline(always)]
pub fn mov_to_segment<From: Source>(step: &mut Step) -> Flow {
    let selector = From::get::<Word>(step)?;
    load_segment(step, selector as u16)?;
    after_segment_load(step)
}

#[inline(always)]
pub fn mov_from_segment<W: Width, To: Destination>(step: &mut Step) -> Flow {
    To::load::<W>(step, step.core.cpu[named_segment(step)].into())?;
    Ok(Next::Follow)
}

/// LDS, LES, LFS, LGS and LSS.
#[inline(always)]
pub fn load_pointer<W: Width>(step: &mut Step) -> Flow {
    let (selector, offset) = step.read_pointer::<W>()?;
    load_segment(step, selector)?;
    Reg::load::<W>(step, offset)?;
    Ok(Next::Follow)
}
