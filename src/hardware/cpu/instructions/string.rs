//! The string instructions, alone and repeated.

use super::arithmetic::difference;
use super::transfer::{after_port, read_port, start_cycle, write_port};
use crate::hardware::cpu::flags::DIRECTION;
use crate::hardware::cpu::state::{Cpu, Register, Register::*, Segment, Segment::Es};
use crate::hardware::cpu::step::{Exit, Fallible, Fault, Flow, Next, Step, Stop};
use crate::hardware::cpu::width::Width;
use crate::hardware::memory::linear;
use std::ops::Range;

/// For fewer elements than this, preparing a block move takes longer than it saves.
const SHORTEST_BLOCK: u16 = 12;

pub trait StringOp: 'static {
    /// Whether the zero flag can end a repetition.
    const COMPARES: bool = false;

    fn once<W: Width>(step: &mut Step) -> Fallible<()>;

    /// Whether `count` iterations are faster with [`Self::in_block`].
    #[inline(always)]
    fn suits_block(_count: u16) -> bool {
        false
    }

    /// Does `count` iterations at once, without advancing SI and DI. Returns the registers to advance.
    fn in_block<W: Width>(_step: &mut Step, _count: u16) -> Option<&'static [Register]> {
        None
    }
}

#[inline(always)]
fn advance<W: Width>(cpu: &mut Cpu, register: Register, count: u16) {
    let stride = if cpu.flag(DIRECTION) { W::BYTES.wrapping_neg() } else { W::BYTES };
    cpu.set_word(register, cpu[register].wrapping_add(stride.wrapping_mul(count)));
}

#[inline(always)]
fn read_source<W: Width>(step: &mut Step) -> Fallible<u32> {
    step.read::<W>(step.operation.segment, step.core.cpu[Si])
}

#[inline(always)]
fn store<W: Width>(step: &mut Step, value: u32) -> Fallible<()> {
    step.write::<W>(Es, step.core.cpu[Di], value)?;
    advance::<W>(step.cpu(), Di, 1);
    Ok(())
}

#[inline(always)]
fn compare<W: Width>(step: &mut Step, value: u32) -> Fallible<()> {
    let other = step.read::<W>(Es, step.core.cpu[Di])?;
    step.status = difference::<W>(value, other, false).1;
    advance::<W>(step.cpu(), Di, 1);
    Ok(())
}

/// The addresses that `count` elements take up, unless they wrap around in their segment.
fn span<W: Width>(cpu: &Cpu, segment: Segment, register: Register, count: u16) -> Option<Range<usize>> {
    let beyond_first = (count - 1).checked_mul(W::BYTES)?;
    let lowest = if cpu.flag(DIRECTION) { cpu[register].checked_sub(beyond_first)? } else { cpu[register] };
    let highest = lowest.checked_add(beyond_first)?.checked_add(W::BYTES - 1)?;
    Some(linear(cpu[segment], lowest) as usize..linear(cpu[segment], highest) as usize + 1)
}

pub struct Movs;
pub struct Stos;
pub struct Lods;
pub struct Cmps;
pub struct Scas;

impl StringOp for Movs {
    #[inline(always)]
    fn once<W: Width>(step: &mut Step) -> Fallible<()> {
        let value = read_source::<W>(step)?;
        store::<W>(step, value)?;
        advance::<W>(step.cpu(), Si, 1);
        Ok(())
    }

    #[inline(always)]
    fn suits_block(count: u16) -> bool {
        count >= SHORTEST_BLOCK
    }

    fn in_block<W: Width>(step: &mut Step, count: u16) -> Option<&'static [Register]> {
        let core = &mut *step.core;
        let source = span::<W>(&core.cpu, step.operation.segment, Si, count)?;
        let target = span::<W>(&core.cpu, Es, Di, count)?;
        // A move that runs into its own output repeats a pattern, which a block move would not.
        let (behind, ahead) = if core.cpu.flag(DIRECTION) { (&target, &source) } else { (&source, &target) };
        if behind.start < ahead.start && ahead.start < behind.end {
            return None;
        }
        let is_done = if let Some(bytes) = core.io.flat_video(source.start, source.len()) {
            match core.memory.for_block_write(target.clone()) {
                Some(memory) => {
                    memory[target].copy_from_slice(bytes);
                    true
                }
                None => core.io.write_flat_video(target.start, &Vec::from(bytes)),
            }
        } else {
            let bytes = core.memory.conventional().get(source.clone())?;
            if !core.io.write_flat_video(target.start, bytes) {
                core.memory.for_block_write(target.clone())?.copy_within(source, target.start);
            }
            true
        };
        is_done.then_some(&[Si, Di])
    }
}

impl StringOp for Stos {
    #[inline(always)]
    fn once<W: Width>(step: &mut Step) -> Fallible<()> {
        store::<W>(step, step.core.cpu.sized::<W>(Ax))
    }

    #[inline(always)]
    fn suits_block(count: u16) -> bool {
        count >= SHORTEST_BLOCK
    }

    fn in_block<W: Width>(step: &mut Step, count: u16) -> Option<&'static [Register]> {
        let core = &mut *step.core;
        let target = span::<W>(&core.cpu, Es, Di, count)?;
        let word = core.cpu[Ax].to_le_bytes();
        let pattern = &word[..W::BYTES.into()];
        if let Some(memory) = core.memory.for_block_write(target.clone()) {
            match *pattern {
                [byte] => memory[target].fill(byte),
                _ => memory[target].as_chunks_mut().0.fill(word),
            }
        } else {
            core.io.flat_video(target.start, target.len())?;
            core.io.write_flat_video(target.start, &pattern.repeat(count.into())).then_some(())?;
        }
        Some(&[Di])
    }
}

impl StringOp for Lods {
    #[inline(always)]
    fn once<W: Width>(step: &mut Step) -> Fallible<()> {
        let value = read_source::<W>(step)?;
        step.cpu().set_sized::<W>(Ax, value);
        advance::<W>(step.cpu(), Si, 1);
        Ok(())
    }
}

impl StringOp for Cmps {
    const COMPARES: bool = true;

    #[inline(always)]
    fn once<W: Width>(step: &mut Step) -> Fallible<()> {
        let value = read_source::<W>(step)?;
        compare::<W>(step, value)?;
        advance::<W>(step.cpu(), Si, 1);
        Ok(())
    }
}

impl StringOp for Scas {
    const COMPARES: bool = true;

    #[inline(always)]
    fn once<W: Width>(step: &mut Step) -> Fallible<()> {
        compare::<W>(step, step.core.cpu.sized::<W>(Ax))
    }
}

#[inline(always)]
pub fn single<Kind: StringOp, W: Width>(step: &mut Step) -> Flow {
    Kind::once::<W>(step)?;
    Ok(Next::Follow)
}

/// Under REP. Each iteration starts before the deadline, as an instruction would, and the cycles of the
/// prefix are spent at the end. So it costs the same however often it is interrupted.
///
/// The immediate is the value of the zero flag that lets a comparison go on.
#[inline(always)]
pub fn repeated<Kind: StringOp, W: Width>(step: &mut Step) -> Flow {
    let iteration_cycles = i64::from(step.operation.displacement);
    let (wanted, available) = (step.cpu()[Cx], step.cycles_left + step.core.reserve);
    let count = if i64::from(wanted) * iteration_cycles <= available {
        wanted
    } else {
        ((available - 1) / iteration_cycles + 1) as u16
    };
    let (mut done, mut has_stopped) = (0, false);
    if Kind::suits_block(count) {
        if !step.is_slow {
            return Err(Fault::NeedsSlowPath);
        }
        for &register in Kind::in_block::<W>(step, count).unwrap_or_default() {
            advance::<W>(step.cpu(), register, count);
            done = count;
        }
    }
    while done < count && !has_stopped {
        match Kind::once::<W>(step) {
            Ok(()) => done += 1,
            Err(fault) if done == 0 => return Err(fault),
            Err(_) => break,
        }
        has_stopped = Kind::COMPARES && step.status.zero() != (step.operation.immediate != 0);
        if step.is_slow && step.core.memory.watch.has_changed_code() {
            break;
        }
    }
    step.core.cpu.set_word(Cx, wanted - done);
    step.cycles_left -= i64::from(done) * iteration_cycles;
    if done < wanted && !has_stopped {
        return Ok(Next::Again);
    }
    step.spend(step.core.timing.repeat.into());
    Ok(Next::Follow)
}

/// INS and OUTS. Under REP each iteration is a separate instruction, since a port access may move the next event.
pub fn port_string<W: Width, const IS_INPUT: bool, const REPEATS: bool>(step: &mut Step) -> Flow {
    if REPEATS && step.cpu()[Cx] == 0 {
        return Ok(Next::Follow);
    }
    let (port, cycle) = (step.cpu()[Dx], start_cycle(step));
    if IS_INPUT {
        let value = read_port::<W>(step, port, cycle);
        store::<W>(step, value)?;
    } else {
        let value = read_source::<W>(step)?;
        write_port::<W>(step, port, value, cycle);
        advance::<W>(step.cpu(), Si, 1);
    }
    if REPEATS {
        step.cpu()[Cx] -= 1;
    }
    if !REPEATS || step.cpu()[Cx] == 0 {
        return after_port(step);
    }
    step.core.cpu.ip = step.operation.ip;
    Ok(if step.core.io.needs_attention() { Next::Leave(Exit::Stop(Stop::Attention)) } else { Next::Again })
}
