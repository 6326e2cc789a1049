//! The processor's part of an x87 instruction: its operand in memory, and its exceptions.

use crate::hardware::cpu::exception::{NO_COPROCESSOR, X87_ERROR};
use crate::hardware::cpu::protection::require;
use crate::hardware::cpu::registers::{FarPointer, Register::Ax, Segment::Cs};
use crate::hardware::cpu::state::cr0;
use crate::hardware::cpu::step::access::{Access, first};
use crate::hardware::cpu::step::{Exit, Fallible, Fault, Flow, Next, Step, Stop};
use crate::hardware::cpu::width::{Byte, Word};
use crate::hardware::x87::{Instruction, Operand, Origin, kind};

/// An operation has up to this many cycles. A longer instruction spends the rest as it runs.
pub const OWN_CYCLES: u8 = 200;
/// That of FSAVE with 32-bit operands.
const LONGEST_OPERAND: usize = 108;

#[inline(always)]
fn require_coprocessor(step: &Step) -> Fallible<()> {
    require(
        step.core.cpu.system.cr0 & (cr0::EMULATE_COPROCESSOR | cr0::TASK_SWITCHED) == 0,
        NO_COPROCESSOR,
        0,
    )
}

/// An instruction for the x87 on a machine that has none, so that nothing is stored.
/// A probe only resets the x87 and reads its words. Any other instruction `COMPUTES`.
pub fn escape<const COMPUTES: bool>(step: &mut Step) -> Flow {
    require_coprocessor(step)?;
    if COMPUTES {
        return step
            .leave(Exit::Stop(Stop::NoX87(FarPointer::new(step.core.cpu[Cs], step.operation.ip as u16))));
    }
    Ok(Next::Follow)
}

/// Reports the unmasked exception that is pending. As on a PC, the processor halts before this instruction
/// until IRQ 13 comes. `None` if the handler has told the board to ignore the error.
fn report_error(step: &mut Step) -> Option<Flow> {
    if step.cpu().system.cr0 & cr0::NUMERIC_ERROR != 0 {
        return Some(Err(Fault::Exception(X87_ERROR, 0)));
    }
    if step.core.devices.set_x87_error(true) {
        return None;
    }
    step.core.cpu.ip = step.operation.ip;
    step.cpu().is_halted = true;
    Some(Ok(Next::Leave(Exit::Stop(Stop::Halt))))
}

#[inline(always)]
pub fn wait(step: &mut Step) -> Flow {
    let both = cr0::MONITOR_COPROCESSOR | cr0::TASK_SWITCHED;
    require(step.cpu().system.cr0 & both != both, NO_COPROCESSOR, 0)?;
    if step.cpu().x87.has_error() {
        step.need_slow_path()?;
        return report_error(step).unwrap_or(Ok(Next::Follow));
    }
    Ok(Next::Follow)
}

#[inline(always)]
fn origin(step: &Step, has_operand: bool) -> Origin {
    let cpu = &step.core.cpu;
    Origin {
        code_selector: cpu[Cs],
        code_offset: step.operation.ip,
        data_selector: if has_operand { cpu[step.operation.segment] } else { 0 },
        data_offset: if has_operand { step.offset() } else { 0 },
        is_protected_mode: cpu.is_protected(),
    }
}

/// An x87 instruction of a `KIND` that has a fast path, with an operand of `LENGTH` bytes.
#[inline(always)]
pub fn x87<const KIND: u8, const LENGTH: usize>(step: &mut Step) -> Flow {
    if step.is_slow {
        return any_x87(step);
    }
    require_coprocessor(step)?;
    if step.cpu().x87.has_error() {
        return Err(Fault::NeedsSlowPath);
    }
    let (segment, origin) = (step.operation.segment, origin(step, LENGTH > 0));
    let (mut operand, stores) = ([0; LENGTH], KIND == kind::STORE && LENGTH > 0);
    if stores {
        step.writable(segment, origin.data_offset, LENGTH as u32)?;
    } else if LENGTH > 0 {
        let bytes = step.readable(segment, origin.data_offset, LENGTH as u32)?;
        operand = *bytes.first_chunk().ok_or(Fault::NeedsSlowPath)?;
    }
    let instruction = Instruction::from_bits(step.operation.immediate);
    if step.core.cpu.x87.try_fast(KIND, instruction, &mut operand, &origin).ok_or(Fault::NeedsSlowPath)?
        && stores
    {
        *first(step.writable(segment, origin.data_offset, LENGTH as u32)?) = operand;
    }
    Ok(Next::Follow)
}

/// FNSTSW AX.
#[inline(always)]
pub fn status_to_ax(step: &mut Step) -> Flow {
    require_coprocessor(step)?;
    step.core.set_register::<Word>(Ax, step.core.cpu.x87.status_word().into());
    Ok(Next::Follow)
}

/// Any x87 instruction, whose decoded form is the immediate.
#[inline(never)]
pub fn any_x87(step: &mut Step) -> Flow {
    require_coprocessor(step)?;
    let instruction = Instruction::from_bits(step.operation.immediate);
    let had_error = step.cpu().x87.has_error();
    if had_error
        && instruction.waits()
        && let Some(flow) = report_error(step)
    {
        return flow;
    }
    let (length, access) = match instruction.operand() {
        Operand::None => (0, Access::Read),
        Operand::Read(length) => (length, Access::Read),
        Operand::Write(length) => (length, Access::Write),
    };
    let (operand, origin) = (&mut [0; LONGEST_OPERAND][..length.into()], origin(step, length > 0));
    let mut address = 0;
    if length > 0 {
        address =
            step.core.check_access(step.operation.segment, origin.data_offset, length.into(), access)?;
    }
    if let Some(bytes) = step.core.memory.ram(address as usize, operand.len()) {
        operand.copy_from_slice(bytes);
    } else if access == Access::Read {
        for (distance, byte) in (0..).zip(&mut *operand) {
            *byte = step.core.read_linear::<Byte>(address.wrapping_add(distance)) as u8;
        }
    }
    if step.core.cpu.x87.execute(instruction, operand, &origin) {
        for (distance, &byte) in (0..).zip(&*operand) {
            step.core.write_linear::<Byte>(address.wrapping_add(distance), byte.into());
        }
    }
    if had_error && !step.cpu().x87.has_error() {
        step.core.devices.set_x87_error(false);
    }
    step.spend(instruction.cycles().saturating_sub(OWN_CYCLES.into()).into());
    Ok(Next::Follow)
}
