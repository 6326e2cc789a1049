//! Processor control: flags, halting, the missing coprocessor, and the 286's system registers.

use super::exception::NO_COPROCESSOR;
use crate::hardware::cpu::flags::INTERRUPT;
use crate::hardware::cpu::state::{Reg8, Shadow, Table};
use crate::hardware::cpu::step::operands::{Destination, Source};
use crate::hardware::cpu::step::{Exit, Fault, Flow, Next, Step, Stop};
use crate::hardware::cpu::width::Word;

// In the machine status word.
const PROTECTION_ENABLE: u8 = 0x01;
const MONITOR_COPROCESSOR: u8 = 0x02;
const EMULATE_COPROCESSOR: u8 = 0x04;
const TASK_SWITCHED: u8 = 0x08;
const UNUSED_STATUS: u32 = 0xFFF0;

#[inline(always)]
pub fn nop(_: &mut Step) -> Flow {
    Ok(Next::Follow)
}

/// STC and CLC.
#[inline(always)]
pub fn set_carry<const IS_SET: bool>(step: &mut Step) -> Flow {
    step.status = step.status.with_carry(IS_SET);
    Ok(Next::Follow)
}

#[inline(always)]
pub fn cmc(step: &mut Step) -> Flow {
    step.status = step.status.with_carry(!step.status.carry());
    Ok(Next::Follow)
}

/// CLD, STD and CLI.
#[inline(always)]
pub fn set_control<const FLAG: u16, const IS_SET: bool>(step: &mut Step) -> Flow {
    step.cpu().set_flag(FLAG, IS_SET);
    Ok(Next::Follow)
}

#[inline(always)]
pub fn sti(step: &mut Step) -> Flow {
    if !step.cpu().flag(INTERRUPT) {
        step.cpu().set_flag(INTERRUPT, true);
        step.set_shadow(Shadow::Interrupts);
    }
    if step.core.interrupt_pending { step.leave(Exit::Pause) } else { Ok(Next::Follow) }
}

/// Undocumented: AL becomes FF or 00, from the carry.
pub fn salc(step: &mut Step) -> Flow {
    let byte = if step.status.carry() { 0xFF } else { 0 };
    step.cpu().set(Reg8::Al, byte);
    Ok(Next::Follow)
}

pub fn hlt(step: &mut Step) -> Flow {
    step.cpu().is_halted = true;
    step.leave(Exit::Stop(Stop::Halt))
}

/// An instruction for the coprocessor. There is no coprocessor, so nothing is stored.
pub fn escape(step: &mut Step) -> Flow {
    if step.cpu().machine_status & (EMULATE_COPROCESSOR | TASK_SWITCHED) != 0 {
        return Err(Fault::Exception(NO_COPROCESSOR));
    }
    Ok(Next::Follow)
}

pub fn wait(step: &mut Step) -> Flow {
    if !step.cpu().machine_status & (MONITOR_COPROCESSOR | TASK_SWITCHED) == 0 {
        return Err(Fault::Exception(NO_COPROCESSOR));
    }
    Ok(Next::Follow)
}

/// An invalid instruction: raises the exception whose number is in the immediate.
pub fn raise(step: &mut Step) -> Flow {
    Err(Fault::Exception(step.operation.immediate as u8))
}

#[inline(always)]
pub fn request_service(step: &mut Step) -> Flow {
    step.leave(Exit::Stop(Stop::Service(step.operation.immediate as u8)))
}

/// SGDT and SIDT. The 286 fills the sixth byte with ones, by which programs tell it from a 386.
pub fn store_table<const TABLE: usize>(step: &mut Step) -> Flow {
    let Table { limit, base } = step.cpu().tables[TABLE];
    for (at, word) in [(0, limit.into()), (2, base), (4, base >> 16 | 0xFF00)] {
        step.write::<Word>(step.operation.segment, step.offset().wrapping_add(at), word)?;
    }
    Ok(Next::Follow)
}

/// LGDT and LIDT.
pub fn load_table<const TABLE: usize>(step: &mut Step) -> Flow {
    let [limit, low, high] = step.read_words(step.operation.segment, step.offset())?;
    step.cpu().tables[TABLE] = Table { limit, base: u32::from(high & 0xFF) << 16 | u32::from(low) };
    Ok(Next::Follow)
}

pub fn smsw<To: Destination>(step: &mut Step) -> Flow {
    To::set::<Word>(step, UNUSED_STATUS | u32::from(step.core.cpu.machine_status))?;
    Ok(Next::Follow)
}

pub fn lmsw<From: Source>(step: &mut Step) -> Flow {
    let status = (From::get::<Word>(step)? & !UNUSED_STATUS) as u8;
    if status & PROTECTION_ENABLE != 0 {
        step.core.cpu.ip = step.operation.ip;
        return Ok(Next::Leave(Exit::Stop(Stop::ProtectedMode)));
    }
    step.cpu().machine_status = status;
    Ok(Next::Follow)
}

pub fn clts(step: &mut Step) -> Flow {
    step.cpu().machine_status &= !TASK_SWITCHED;
    Ok(Next::Follow)
}
