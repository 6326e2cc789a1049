//! The string instructions, alone and repeated.

use super::arithmetic::difference;
use super::control::{counter, set_counter};
use crate::hardware::cpu::flags::DIRECTION;
use crate::hardware::cpu::registers::{Register, Register::*, Segment, Segment::Es};
use crate::hardware::cpu::step::access::{self, Access};
use crate::hardware::cpu::step::{Fallible, Flow, Next, Step};
use crate::hardware::cpu::width::Width;

/// For fewer elements than this, preparing a block move takes longer than it saves.
const SHORTEST_BLOCK: u32 = 4;
/// A longer repetition is done in parts, so that trying a block costs little where it fails.
const LONGEST_BLOCK: u32 = 0x4000;

pub trait StringOp: 'static {
    /// Whether the zero flag can end a repetition.
    const COMPARES: bool = false;
    /// The registers that it advances.
    const INDICES: &[Register];

    fn once<W: Width>(step: &mut Step) -> Fallible<()>;

    /// Does up to `count` iterations at once, without advancing SI and DI, and returns how many.
    /// A comparison leaves the last one, which sets the flags, to [`Self::once`].
    #[inline(always)]
    fn in_block<W: Width>(_step: &mut Step, _count: u32) -> Option<u32> {
        None
    }
}

/// SI or DI, or with 32-bit addresses ESI or EDI.
#[inline(always)]
pub fn index(step: &Step, register: Register) -> u32 {
    step.core.cpu.dword(register) & step.operation.address_mask
}

#[inline(always)]
pub fn advance<W: Width>(step: &mut Step, register: Register, count: u32) {
    let cpu = &mut step.core.cpu;
    let stride = if cpu.flag(DIRECTION) { W::BYTES.wrapping_neg() } else { W::BYTES };
    let moved = cpu.dword(register).wrapping_add(stride.wrapping_mul(count));
    cpu.set_masked(register, moved, step.operation.address_mask);
}

#[inline(always)]
pub fn read_source<W: Width>(step: &mut Step) -> Fallible<u32> {
    step.read::<W>(step.operation.segment, index(step, Si))
}

#[inline(always)]
pub fn store<W: Width>(step: &mut Step, value: u32) -> Fallible<()> {
    step.write::<W>(Es, index(step, Di), value)?;
    advance::<W>(step, Di, 1);
    Ok(())
}

#[inline(always)]
fn compare<W: Width>(step: &mut Step, value: u32) -> Fallible<()> {
    let other = step.read::<W>(Es, index(step, Di))?;
    step.core.status = difference::<W>(value, other, false).1;
    advance::<W>(step, Di, 1);
    Ok(())
}

/// The lowest address of `count` elements, unless they wrap around or leave their segment.
#[inline(always)]
fn block_address<W: Width>(
    step: &Step,
    segment: Segment,
    register: Register,
    count: u32,
    access: Access,
) -> Option<usize> {
    let (first, length) = (index(step, register), count * W::BYTES);
    let lowest = if step.core.cpu.flag(DIRECTION) { first.checked_sub(length - W::BYTES)? } else { first };
    lowest.checked_add(length - 1).filter(|&last| last <= step.operation.address_mask)?;
    let address = step.core.fast_address(segment, lowest, length, access);
    if address.is_none() && !step.core.is_journaling {
        // The fast path leaves out a segment's last bytes.
        return Some(step.core.check_access(segment, lowest, length, access).ok()? as usize);
    }
    address
}

/// The bytes of the next `count` elements, if they lie upwards in RAM.
#[inline(always)]
fn elements<'a, W: Width>(
    step: &'a Step,
    segment: Segment,
    register: Register,
    count: u32,
) -> Option<&'a [u8]> {
    if step.core.cpu.flag(DIRECTION) {
        return None;
    }
    let address = block_address::<W>(step, segment, register, count, Access::Read)?;
    step.core.memory.ram(address, (count * W::BYTES) as usize)
}

/// How many of the elements at ES:DI let a comparison go on. `left` gives the other operand by its offset.
#[inline(always)]
fn count_passing<W: Width>(step: &Step, count: u32, left: impl Fn(usize) -> u32) -> Option<u32> {
    let (bytes, mut offset) = (elements::<W>(step, Es, Di, count)?, 0);
    while offset < bytes.len() && goes_on(step, left(offset) == access::load::<W>(&bytes[offset..])) {
        offset += W::BYTES as usize;
    }
    Some(offset as u32 / W::BYTES)
}

/// Whether REPE or REPNE goes on after a comparison. The immediate is 1 for REPE.
#[inline(always)]
fn goes_on(step: &Step, is_equal: bool) -> bool {
    is_equal == (step.operation.immediate != 0)
}

pub struct Movs;
pub struct Stos;
pub struct Lods;
pub struct Cmps;
pub struct Scas;

impl StringOp for Movs {
    const INDICES: &[Register] = &[Si, Di];

    #[inline(always)]
    fn once<W: Width>(step: &mut Step) -> Fallible<()> {
        let value = read_source::<W>(step)?;
        store::<W>(step, value)?;
        advance::<W>(step, Si, 1);
        Ok(())
    }

    #[inline(always)]
    fn in_block<W: Width>(step: &mut Step, count: u32) -> Option<u32> {
        let source = block_address::<W>(step, step.operation.segment, Si, count, Access::Read)?;
        let target = block_address::<W>(step, Es, Di, count, Access::Write)?;
        let (core, length) = (&mut *step.core, (count * W::BYTES) as usize);
        // A move that runs into its own output repeats a pattern, which a block move would not.
        let (behind, ahead) = if core.cpu.flag(DIRECTION) { (target, source) } else { (source, target) };
        if behind < ahead && ahead - behind < length {
            return None;
        }
        if let Some(bytes) = core.memory.ram(source, length) {
            if core.devices.video.flat(target as u32, length).is_some() {
                return core.devices.video.write_flat(target as u32, bytes).then_some(count);
            }
            return core.memory.move_block(source, target, length).and(Some(count));
        }
        let bytes = core.devices.video.flat(source as u32, length)?;
        match core.memory.for_block_write(target, length) {
            Some(memory) => memory.copy_from_slice(bytes),
            None => core.devices.video.write_flat(target as u32, &Vec::from(bytes)).then_some(())?,
        }
        Some(count)
    }
}

impl StringOp for Stos {
    const INDICES: &[Register] = &[Di];

    #[inline(always)]
    fn once<W: Width>(step: &mut Step) -> Fallible<()> {
        store::<W>(step, step.core.register::<W>(Ax))
    }

    #[inline(always)]
    fn in_block<W: Width>(step: &mut Step, count: u32) -> Option<u32> {
        let target = block_address::<W>(step, Es, Di, count, Access::Write)?;
        let (core, size) = (&mut *step.core, W::BYTES as usize);
        let (value, length) = (core.register::<W>(Ax), count as usize * size);
        if let Some(memory) = core.memory.for_block_write(target, length) {
            for element in memory.chunks_exact_mut(size) {
                access::store::<W>(element, value);
            }
            return Some(count);
        }
        core.devices.video.flat(target as u32, length)?;
        core.devices
            .video
            .write_flat(target as u32, &value.to_le_bytes()[..size].repeat(count as usize))
            .then_some(count)
    }
}

impl StringOp for Lods {
    const INDICES: &[Register] = &[Si];

    #[inline(always)]
    fn once<W: Width>(step: &mut Step) -> Fallible<()> {
        let value = read_source::<W>(step)?;
        step.core.load_register::<W>(Ax, value);
        advance::<W>(step, Si, 1);
        Ok(())
    }
}

impl StringOp for Cmps {
    const INDICES: &[Register] = &[Si, Di];
    const COMPARES: bool = true;

    #[inline(always)]
    fn once<W: Width>(step: &mut Step) -> Fallible<()> {
        let value = read_source::<W>(step)?;
        compare::<W>(step, value)?;
        advance::<W>(step, Si, 1);
        Ok(())
    }

    #[inline(always)]
    fn in_block<W: Width>(step: &mut Step, count: u32) -> Option<u32> {
        let source = elements::<W>(step, step.operation.segment, Si, count - 1)?;
        count_passing::<W>(
            step,
            count - 1,
            #[inline(always)]
            |offset| access::load::<W>(&source[offset..]),
        )
    }
}

impl StringOp for Scas {
    const INDICES: &[Register] = &[Di];
    const COMPARES: bool = true;

    #[inline(always)]
    fn once<W: Width>(step: &mut Step) -> Fallible<()> {
        compare::<W>(step, step.core.register::<W>(Ax))
    }

    #[inline(always)]
    fn in_block<W: Width>(step: &mut Step, count: u32) -> Option<u32> {
        count_passing::<W>(
            step,
            count - 1,
            #[inline(always)]
            |_| step.core.register::<W>(Ax),
        )
    }
}

#[inline(always)]
pub fn single<Kind: StringOp, W: Width>(step: &mut Step) -> Flow {
    Kind::once::<W>(step)?;
    Ok(Next::Follow)
}

/// Under REP. Each iteration starts before the deadline, as an instruction would, and the cycles of the
/// prefix are spent at the end. So it costs the same however often it is interrupted.
#[inline(always)]
pub fn repeated<Kind: StringOp, W: Width>(step: &mut Step) -> Flow {
    let iteration_cycles = i64::from(step.operation.displacement);
    let (wanted, available) = (counter(step), step.cycles_left() + step.core.reserve);
    let mut count = wanted.min(LONGEST_BLOCK);
    if i64::from(count) * iteration_cycles > available {
        count = ((available - 1) / iteration_cycles + 1) as u32;
    }
    let (mut done, mut has_stopped) = (0, false);
    if count >= SHORTEST_BLOCK
        && let Some(in_block) = Kind::in_block::<W>(step, count)
    {
        for &register in Kind::INDICES {
            advance::<W>(step, register, in_block);
        }
        done = in_block;
    }
    while done < count && !has_stopped {
        match Kind::once::<W>(step) {
            Ok(()) => done += 1,
            Err(fault) if done == 0 => return Err(fault),
            Err(_) => break,
        }
        has_stopped = Kind::COMPARES && !goes_on(step, step.core.status.zero());
        if step.is_slow && step.core.memory.watch.has_changed_code() {
            break;
        }
    }
    set_counter(step, wanted - done);
    step.spent += i64::from(done) * iteration_cycles;
    if done < wanted && !has_stopped {
        return Ok(Next::Again);
    }
    step.spend(step.core.timing.repeat.into());
    Ok(Next::Follow)
}
