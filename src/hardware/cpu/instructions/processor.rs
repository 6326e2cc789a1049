//! Processor control: flags, halting, invalid instructions and requests for services.

use crate::hardware::cpu::exception::GENERAL_PROTECTION;
use crate::hardware::cpu::flags::{
    self, ALIGNMENT_CHECK, DIRECTION, INTERRUPT, IO_PRIVILEGE, LazyFlags, TRAP,
};
use crate::hardware::cpu::protection::require;
use crate::hardware::cpu::registers::Reg8;
use crate::hardware::cpu::state::Shadow;
use crate::hardware::cpu::step::{Core, Exit, Fault, Flow, Next, Step, Stop};

impl Core<'_> {
    /// As POPF and IRET do. The flags that the present level may not change keep their values.
    #[inline(always)]
    pub fn load_flags(&mut self, value: u32, is_32_bit: bool) {
        let cpu = &mut self.cpu;
        let mut kept = 0;
        if cpu.privilege > 0 {
            kept = IO_PRIVILEGE | if cpu.has_io_privilege() { 0 } else { INTERRUPT };
        }
        cpu.load_flags(value as u16 & !kept | cpu.flags & kept);
        if is_32_bit {
            cpu.checks_alignment = value & ALIGNMENT_CHECK != 0;
        }
        self.status = LazyFlags::from_bits(value as u16);
    }

    /// Whether the chain must end after the flags have been loaded, so that the run loop sees them.
    #[inline(always)]
    pub fn have_flags_changed_course(&self) -> bool {
        self.cpu.flag(TRAP)
            || self.cpu.checks_alignment
            || (self.cpu.flag(INTERRUPT) && self.interrupt_pending)
    }
}

#[inline(always)]
pub fn nop(_: &mut Step) -> Flow {
    Ok(Next::Follow)
}

/// STC and CLC.
#[inline(always)]
pub fn set_carry<const IS_SET: bool>(step: &mut Step) -> Flow {
    step.core.status = step.core.status.with_carry(IS_SET);
    Ok(Next::Follow)
}

#[inline(always)]
pub fn cmc(step: &mut Step) -> Flow {
    step.core.status = step.core.status.with_carry(!step.core.status.carry());
    Ok(Next::Follow)
}

/// CLD and STD.
#[inline(always)]
pub fn set_direction<const IS_SET: bool>(step: &mut Step) -> Flow {
    step.cpu().set_flag(DIRECTION, IS_SET);
    Ok(Next::Follow)
}

#[inline(always)]
pub fn cli(step: &mut Step) -> Flow {
    require(step.cpu().has_io_privilege(), GENERAL_PROTECTION, 0)?;
    step.cpu().set_flag(INTERRUPT, false);
    Ok(Next::Follow)
}

#[inline(always)]
pub fn sti(step: &mut Step) -> Flow {
    require(step.cpu().has_io_privilege(), GENERAL_PROTECTION, 0)?;
    if !step.cpu().flag(INTERRUPT) {
        step.cpu().set_flag(INTERRUPT, true);
        step.set_shadow(Shadow::Interrupts);
    }
    if step.core.interrupt_pending { step.leave(Exit::Pause) } else { Ok(Next::Follow) }
}

#[inline(always)]
pub fn lahf(step: &mut Step) -> Flow {
    let low = step.core.flags() as u8;
    step.cpu().set(Reg8::Ah, low);
    Ok(Next::Follow)
}

#[inline(always)]
pub fn sahf(step: &mut Step) -> Flow {
    let low = u16::from(step.cpu().get(Reg8::Ah));
    step.core.status = LazyFlags::from_bits(step.core.status.bits() & flags::OVERFLOW | low);
    Ok(Next::Follow)
}

/// Undocumented: AL becomes FF or 00, from the carry.
pub fn salc(step: &mut Step) -> Flow {
    let byte = if step.core.status.carry() { 0xFF } else { 0 };
    step.cpu().set(Reg8::Al, byte);
    Ok(Next::Follow)
}

pub fn hlt(step: &mut Step) -> Flow {
    step.core.require_level_0()?;
    step.cpu().is_halted = true;
    step.leave(Exit::Stop(Stop::Halt))
}

/// An invalid instruction: raises the exception whose number is in the immediate.
pub fn raise(step: &mut Step) -> Flow {
    Err(Fault::Exception(step.operation.immediate as u8, 0))
}

#[inline(always)]
pub fn request_service(step: &mut Step) -> Flow {
    step.leave(Exit::Stop(Stop::Service(step.operation.immediate as u8)))
}
