//! The instructions for system software: control registers, descriptor tables and selectors.

use crate::hardware::cpu::descriptor::{Entry, LOCAL, RPL, Rights, SystemKind, is_null};
use crate::hardware::cpu::exception::{GENERAL_PROTECTION, INVALID_OPCODE, NOT_PRESENT};
use crate::hardware::cpu::protection::require;
use crate::hardware::cpu::state::{SystemSegment, Table, cr0};
use crate::hardware::cpu::step::access::Access;
use crate::hardware::cpu::step::operands::{Destination, Reg, RmReg, Source};
use crate::hardware::cpu::step::{Exit, Fallible, Fault, Feature, Flow, Next, Step, Stop};
use crate::hardware::cpu::width::{Dword, Width, Word};

/// The bits of CR0 that LMSW loads, and those that exist in a 486.
const MACHINE_STATUS: u32 = 0x0F;
const CR0_BITS: u32 = 0xE005_003F;
/// The 286 reads the other bits of its machine status word as ones.
const UNUSED_STATUS: u32 = 0xFFF0;
/// In a task's descriptor.
const BUSY: u16 = 0x02;
/// In DR7.
const ENABLED_BREAKPOINTS: u32 = 0xFF;

/// SGDT and SIDT. The 286 fills the sixth byte with ones, by which programs tell it from a 386.
pub fn store_table<const IS_GLOBAL: bool>(step: &mut Step) -> Flow {
    let (system, segment) = (&step.core.cpu.system, step.operation.segment);
    let Table { limit, base } = if IS_GLOBAL { system.global_table } else { system.interrupt_table };
    let high = base >> 16 | if step.cpu().is_486() { 0 } else { 0xFF00 };
    step.core.check_access(segment, step.offset_plus(4), 2, Access::Write)?;
    for (distance, word) in [(0, limit.into()), (2, base), (4, high)] {
        step.write::<Word>(segment, step.offset_plus(distance), word)?;
    }
    Ok(Next::Follow)
}

/// LGDT and LIDT. With 16-bit operands the base has 24 bits.
pub fn load_table<const IS_GLOBAL: bool, W: Width>(step: &mut Step) -> Flow {
    step.core.require_level_0()?;
    let mut word = |distance| step.read::<Word>(step.operation.segment, step.offset_plus(distance));
    let (limit, base) = (word(0)? as u16, word(2)? | word(4)? << 16);
    let system = &mut step.cpu().system;
    let table = if IS_GLOBAL { &mut system.global_table } else { &mut system.interrupt_table };
    *table = Table { limit, base: if W::BITS == 32 { base } else { base & 0xFF_FFFF } };
    Ok(Next::Follow)
}

pub fn smsw<W: Width, To: Destination>(step: &mut Step) -> Flow {
    let unused = if step.cpu().is_486() { 0 } else { UNUSED_STATUS };
    let system = &step.core.cpu.system;
    let status = system.cr0 | (u32::from(system.appears_virtual) * cr0::PROTECTION_ENABLE);
    To::set::<W>(step, unused | status)?;
    Ok(Next::Follow)
}

/// It cannot leave protected mode.
pub fn lmsw<From: Source>(step: &mut Step) -> Flow {
    step.core.require_level_0()?;
    let kept = step.core.cpu.system.cr0 & (!MACHINE_STATUS | cr0::PROTECTION_ENABLE);
    let status = From::get::<Word>(step)? & MACHINE_STATUS;
    load_cr0(step, kept | status)
}

pub fn clts(step: &mut Step) -> Flow {
    step.core.require_level_0()?;
    step.cpu().system.cr0 &= !cr0::TASK_SWITCHED;
    Ok(Next::Follow)
}

fn load_cr0(step: &mut Step, value: u32) -> Flow {
    let (protects, pages) = (value & cr0::PROTECTION_ENABLE != 0, value & cr0::PAGING != 0);
    require(protects || !pages, GENERAL_PROTECTION, 0)?;
    if pages {
        return Err(Fault::Unsupported(Feature::Paging));
    }
    let cpu = step.cpu();
    if protects && !cpu.is_486() {
        return Err(Fault::Unsupported(Feature::ProtectedMode));
    }
    let was_protected = cpu.is_protected();
    cpu.system.appears_virtual = false;
    if was_protected && !protects {
        cpu.enter_real_mode();
    }
    cpu.system.cr0 = value & CR0_BITS | cpu.system.cr0 & cr0::EXTENSION_TYPE;
    step.core.update_all_limits();
    step.leave(if protects && !was_protected { Exit::Stop(Stop::ProtectedMode) } else { Exit::Pause })
}

/// MOV from and to CR0, CR2 and CR3, whose number is the immediate.
pub fn mov_control<const IS_LOAD: bool>(step: &mut Step) -> Flow {
    step.core.require_level_0()?;
    let (value, system) = (RmReg::get::<Dword>(step)?, &mut step.core.cpu.system);
    let register = match step.operation.immediate {
        0 if IS_LOAD => return load_cr0(step, value),
        0 => &mut system.cr0,
        2 => &mut system.cr2,
        _ => &mut system.cr3,
    };
    if IS_LOAD {
        *register = value;
    }
    let value = *register;
    RmReg::set::<Dword>(step, value)?;
    Ok(Next::Follow)
}

/// MOV from and to the debug register whose number is the immediate. DR4 and DR5 are DR6 and DR7.
pub fn mov_debug<const IS_LOAD: bool>(step: &mut Step) -> Flow {
    step.core.require_level_0()?;
    let number = [0, 1, 2, 3, 6, 7, 6, 7][step.operation.immediate as usize % 8];
    if IS_LOAD {
        let value = RmReg::get::<Dword>(step)?;
        if number == 7 && value & ENABLED_BREAKPOINTS != 0 {
            return Err(Fault::Unsupported(Feature::Breakpoints));
        }
        step.cpu().system.debug[number] = value;
    } else {
        RmReg::set::<Dword>(step, step.core.cpu.system.debug[number])?;
    }
    Ok(Next::Follow)
}

/// INVD, WBINVD and INVLPG. There is no cache and no paging.
pub fn flush(step: &mut Step) -> Flow {
    step.core.require_level_0()?;
    Ok(Next::Follow)
}

fn require_protected_mode(step: &Step) -> Fallible<()> {
    require(step.core.cpu.is_protected(), INVALID_OPCODE, 0)
}

/// SLDT and STR.
pub fn store_selector<const IS_TASK: bool, W: Width, To: Destination>(step: &mut Step) -> Flow {
    require_protected_mode(step)?;
    let system = &step.core.cpu.system;
    let selector = if IS_TASK { system.task.selector } else { system.local_table.selector };
    To::set::<W>(step, selector.into())?;
    Ok(Next::Follow)
}

/// LLDT and LTR.
pub fn load_selector<const IS_TASK: bool, From: Source>(step: &mut Step) -> Flow {
    require_protected_mode(step)?;
    step.core.require_level_0()?;
    let selector = From::get::<Word>(step)? as u16;
    if !IS_TASK && is_null(selector) {
        step.cpu().system.local_table = SystemSegment { selector, ..SystemSegment::default() };
        return Ok(Next::Follow);
    }
    let descriptor = step.core.entry(selector, GENERAL_PROTECTION)?.descriptor();
    let kind = if IS_TASK { SystemKind::AvailableTask } else { SystemKind::LocalTable };
    require(
        selector & LOCAL == 0 && descriptor.rights.system_kind() == Some(kind),
        GENERAL_PROTECTION,
        selector,
    )?;
    require(descriptor.rights.has(Rights::PRESENT), NOT_PRESENT, selector)?;
    if IS_TASK {
        step.core.mark_entry(selector, descriptor.rights, BUSY);
        step.cpu().system.task = SystemSegment { selector, descriptor };
    } else {
        step.cpu().system.local_table = SystemSegment { selector, descriptor };
    }
    Ok(Next::Follow)
}

/// The descriptor that the operand names, if it is visible and passes `test`. The zero flag says so.
fn inspect<From: Source>(step: &mut Step, test: fn(Rights) -> bool) -> Fallible<Option<Entry>> {
    require_protected_mode(step)?;
    let selector = From::get::<Word>(step)? as u16;
    let entry = step.core.entry(selector, GENERAL_PROTECTION).ok();
    let entry = entry.filter(|entry| test(entry.rights()) && step.core.is_visible(selector, entry.rights()));
    step.core.status = step.core.status.with_zero(entry.is_some());
    Ok(entry)
}

/// VERR and VERW.
pub fn verify<const IS_WRITE: bool, From: Source>(step: &mut Step) -> Flow {
    inspect::<From>(step, if IS_WRITE { Rights::is_writable } else { Rights::is_readable })?;
    Ok(Next::Follow)
}

fn has_limit(rights: Rights) -> bool {
    use SystemKind::{AvailableTask, BusyTask, LocalTable};
    rights.has(Rights::SEGMENT) || matches!(rights.system_kind(), Some(AvailableTask | BusyTask | LocalTable))
}

pub fn lar<W: Width, From: Source>(step: &mut Step) -> Flow {
    use SystemKind::{CallGate, TaskGate};
    let has_rights =
        |rights: Rights| has_limit(rights) || matches!(rights.system_kind(), Some(CallGate | TaskGate));
    if let Some(entry) = inspect::<From>(step, has_rights)? {
        Reg::set::<W>(step, (entry.0 >> 32) as u32 & 0x00FF_FF00)?;
    }
    Ok(Next::Follow)
}

pub fn lsl<W: Width, From: Source>(step: &mut Step) -> Flow {
    if let Some(entry) = inspect::<From>(step, has_limit)? {
        Reg::set::<W>(step, entry.descriptor().limit)?;
    }
    Ok(Next::Follow)
}

pub fn arpl<Target: Destination>(step: &mut Step) -> Flow {
    require_protected_mode(step)?;
    let (selector, level) = (Target::get::<Word>(step)? as u16, Reg::get::<Word>(step)? as u16 & RPL);
    let is_raised = selector & RPL < level;
    if is_raised {
        Target::set::<Word>(step, (selector & !RPL | level).into())?;
    }
    step.core.status = step.core.status.with_zero(is_raised);
    Ok(Next::Follow)
}
