//! Data transfer: moves, the stack, addresses, flags and ports.

use crate::hardware::cpu::flags::{self, INTERRUPT, LazyFlags, TRAP};
use crate::hardware::cpu::state::{Reg8, Register, Register::*, Segment, Shadow};
use crate::hardware::cpu::step::operands::{Destination, Reg, Source};
use crate::hardware::cpu::step::{Exit, Flow, Next, Step, Stop};
use crate::hardware::cpu::width::{Byte, Width, Word};

#[inline(always)]
pub fn mov<W: Width, To: Destination, From: Source>(step: &mut Step) -> Flow {
    let value = From::get::<W>(step)?;
    To::set::<W>(step, value)?;
    Ok(Next::Follow)
}

#[inline(always)]
pub fn xchg<W: Width, Other: Destination>(step: &mut Step) -> Flow {
    let (own, other) = (Reg::get::<W>(step)?, Other::get::<W>(step)?);
    Other::set::<W>(step, own)?;
    Reg::set::<W>(step, other)?;
    Ok(Next::Follow)
}

#[inline(always)]
pub fn xlat(step: &mut Step) -> Flow {
    let offset = step.cpu()[Bx].wrapping_add(step.cpu().get(Reg8::Al).into());
    let byte = step.read::<Byte>(step.operation.segment, offset)?;
    step.cpu().set(Reg8::Al, byte as u8);
    Ok(Next::Follow)
}

#[inline(always)]
fn named_segment(step: &Step) -> Segment {
    Segment::numbered(step.operation.register as u8)
}

#[inline(always)]
fn load_segment(step: &mut Step, value: u16) -> Flow {
    let segment = named_segment(step);
    step.cpu().set_segment(segment, value);
    match segment {
        Segment::Ss => step.set_shadow(Shadow::InterruptsAndTrap),
        // Only the 8086 allows this.
        Segment::Cs => return step.leave(Exit::Pause),
        Segment::Es | Segment::Ds => {}
    }
    Ok(Next::Follow)
}

#[inline(always)]
pub fn mov_to_segment<From: Source>(step: &mut Step) -> Flow {
    let value = From::get::<Word>(step)?;
    load_segment(step, value as u16)
}

#[inline(always)]
pub fn mov_from_segment<To: Destination>(step: &mut Step) -> Flow {
    To::set::<Word>(step, step.core.cpu[named_segment(step)].into())?;
    Ok(Next::Follow)
}

#[inline(always)]
pub fn push<From: Source>(step: &mut Step) -> Flow {
    let value = From::get::<Word>(step)?;
    step.push([value as u16])?;
    Ok(Next::Follow)
}

/// The 8086 pushes the value that SP has afterwards.
pub fn push_lowered_sp(step: &mut Step) -> Flow {
    step.push([step.core.cpu[Sp].wrapping_sub(2)])?;
    Ok(Next::Follow)
}

#[inline(always)]
pub fn pop<To: Destination>(step: &mut Step) -> Flow {
    let top = step.cpu()[Sp];
    let [value] = step.pop()?;
    // SP moves first, so that POP SP keeps what it has read.
    if let Err(fault) = To::set::<Word>(step, value.into()) {
        step.core.cpu.set_word(Sp, top);
        return Err(fault);
    }
    Ok(Next::Follow)
}

#[inline(always)]
pub fn push_segment(step: &mut Step) -> Flow {
    step.push([step.core.cpu[named_segment(step)]])?;
    Ok(Next::Follow)
}

#[inline(always)]
pub fn pop_segment(step: &mut Step) -> Flow {
    let [value] = step.pop()?;
    load_segment(step, value)
}

#[inline(always)]
pub fn pusha(step: &mut Step) -> Flow {
    step.push(Register::ALL.map(|register| step.core.cpu[register]))?;
    Ok(Next::Follow)
}

#[inline(always)]
pub fn popa(step: &mut Step) -> Flow {
    let words: [u16; 8] = step.pop()?;
    for (register, word) in Register::ALL.into_iter().rev().zip(words) {
        if register != Sp {
            step.core.cpu.set_word(register, word);
        }
    }
    Ok(Next::Follow)
}

#[inline(always)]
pub fn lea(step: &mut Step) -> Flow {
    Reg::set::<Word>(step, step.offset().into())?;
    Ok(Next::Follow)
}

/// LES and LDS.
#[inline(always)]
pub fn load_pointer<const SEGMENT: u8>(step: &mut Step) -> Flow {
    let pointer = step.read_pointer()?;
    step.core.cpu.set_pointer(Segment::numbered(SEGMENT), step.operation.register, pointer);
    Ok(Next::Follow)
}

/// The flags register as it is pushed.
#[inline(always)]
pub fn flags_word(step: &Step) -> u16 {
    let cpu = &step.core.cpu;
    cpu.flags & flags::CONTROL | step.status.bits() | cpu.fixed_flags()
}

/// Returns whether the chain must end, for a single step or for an interrupt that was held off.
#[inline(always)]
pub fn load_flags(step: &mut Step, word: u16) -> bool {
    step.cpu().load_flags(word);
    step.status = LazyFlags::from_bits(word);
    word & TRAP != 0 || (word & INTERRUPT != 0 && step.core.interrupt_pending)
}

#[inline(always)]
pub fn pushf(step: &mut Step) -> Flow {
    step.push([flags_word(step)])?;
    Ok(Next::Follow)
}

#[inline(always)]
pub fn popf(step: &mut Step) -> Flow {
    let [word] = step.pop()?;
    if load_flags(step, word) { step.leave(Exit::Pause) } else { Ok(Next::Follow) }
}

#[inline(always)]
pub fn lahf(step: &mut Step) -> Flow {
    let word = flags_word(step);
    step.cpu().set(Reg8::Ah, word as u8);
    Ok(Next::Follow)
}

#[inline(always)]
pub fn sahf(step: &mut Step) -> Flow {
    let low = u16::from(step.cpu().get(Reg8::Ah));
    step.status = LazyFlags::from_bits(step.status.bits() & flags::OVERFLOW | low);
    Ok(Next::Follow)
}

/// The devices are a byte wide, so a word is two ports.
pub fn read_port<W: Width>(step: &mut Step, port: u16, cycle: u64) -> u32 {
    let mut value = 0;
    for number in 0..W::BYTES {
        value |= u32::from(step.core.io.read_port(port.wrapping_add(number), cycle)) << (8 * number);
    }
    value
}

pub fn write_port<W: Width>(step: &mut Step, port: u16, value: u32, cycle: u64) {
    for number in 0..W::BYTES {
        step.core.io.write_port(port.wrapping_add(number), (value >> (8 * number)) as u8, cycle);
    }
}

/// A port is accessed at the start of its instruction, which is known to lie before the next event.
pub fn start_cycle(step: &Step) -> u64 {
    step.end_cycle() - u64::from(step.operation.cycles)
}

pub fn after_port(step: &mut Step) -> Flow {
    if step.core.io.needs_attention() { step.leave(Exit::Stop(Stop::Attention)) } else { Ok(Next::Follow) }
}

/// IN.
pub fn input<W: Width, Port: Source>(step: &mut Step) -> Flow {
    let port = Port::get::<Word>(step)? as u16;
    let value = read_port::<W>(step, port, start_cycle(step));
    step.cpu().set_sized::<W>(Ax, value);
    after_port(step)
}

/// OUT.
pub fn output<W: Width, Port: Source>(step: &mut Step) -> Flow {
    let port = Port::get::<Word>(step)? as u16;
    write_port::<W>(step, port, step.core.cpu.sized::<W>(Ax), start_cycle(step));
    after_port(step)
}
