//! Far jumps, calls and returns in protected mode. After a fault the caller puts the registers back.

use super::{requested_privilege, require};
use crate::hardware::cpu::descriptor::{Entry, RPL, Rights, SystemKind};
use crate::hardware::cpu::exception::{GENERAL_PROTECTION, NOT_PRESENT};
use crate::hardware::cpu::flags::{NESTED_TASK, VIRTUAL_8086};
use crate::hardware::cpu::registers::Segment;
use crate::hardware::cpu::step::{Core, Fallible, Fault, Feature};

const MAX_GATE_PARAMETERS: usize = 31;

/// What a far call pushes, and in which size.
#[derive(Clone, Copy)]
pub struct Call {
    pub return_ip: u32,
    pub is_32_bit: bool,
}

impl Core<'_> {
    /// Loads CS and IP, and changes to `privilege`.
    pub(super) fn enter_code(&mut self, selector: u16, entry: Entry, ip: u32, privilege: u8) -> Fallible<()> {
        require(ip <= entry.descriptor().limit, GENERAL_PROTECTION, 0)?;
        self.cpu.privilege = privilege;
        self.cpu.ip = ip;
        self.commit_segment(Segment::Cs, selector & !RPL | u16::from(privilege), entry);
        Ok(())
    }

    /// The code segment that a gate leads to, and the level at which it will run.
    pub(super) fn code_behind_gate(&mut self, selector: u16) -> Fallible<(Entry, u8)> {
        let entry = self.entry(selector, GENERAL_PROTECTION)?;
        let rights = entry.rights();
        require(rights.is_code() && rights.privilege() <= self.cpu.privilege, GENERAL_PROTECTION, selector)?;
        require(rights.has(Rights::PRESENT), NOT_PRESENT, selector)?;
        Ok((entry, if rights.is_conforming() { self.cpu.privilege } else { rights.privilege() }))
    }

    /// JMP, or with `call`, CALL.
    pub fn transfer_protected(&mut self, selector: u16, ip: u32, call: Option<Call>) -> Fallible<()> {
        let entry = self.entry(selector, GENERAL_PROTECTION)?;
        let (rights, level) = (entry.rights(), self.cpu.privilege);
        let is_allowed = match rights.system_kind() {
            Some(SystemKind::CallGate | SystemKind::TaskGate | SystemKind::AvailableTask) => {
                self.is_visible(selector, rights)
            }
            _ if rights.is_conforming() => rights.privilege() <= level,
            _ => rights.is_code() && rights.privilege() == level && requested_privilege(selector) <= level,
        };
        require(is_allowed, GENERAL_PROTECTION, selector)?;
        require(rights.has(Rights::PRESENT), NOT_PRESENT, selector)?;
        match rights.system_kind() {
            Some(SystemKind::CallGate) => return self.pass_call_gate(entry, call),
            Some(_) => return Err(Fault::Unsupported(Feature::TaskSwitching)),
            None => {}
        }
        if let Some(Call { return_ip, is_32_bit }) = call {
            self.push_sized(is_32_bit, &[self.cpu[Segment::Cs].into(), return_ip])?;
        }
        self.enter_code(selector, entry, ip, level)
    }

    fn pass_call_gate(&mut self, gate: Entry, call: Option<Call>) -> Fallible<()> {
        let ((selector, ip), is_32_bit) = (gate.gate_target(), gate.rights().is_386_system());
        let (entry, level) = self.code_behind_gate(selector)?;
        if level < self.cpu.privilege {
            require(call.is_some(), GENERAL_PROTECTION, selector)?;
            let parameters = &mut [0; MAX_GATE_PARAMETERS][..gate.gate_parameters() as usize];
            self.peek_sized(is_32_bit, parameters)?;
            parameters.reverse();
            self.switch_to_inner_stack(level, is_32_bit)?;
            self.push_sized(is_32_bit, parameters)?;
        }
        if let Some(Call { return_ip, .. }) = call {
            self.push_sized(is_32_bit, &[self.cpu[Segment::Cs].into(), return_ip])?;
        }
        self.enter_code(selector, entry, ip, level)
    }

    /// RETF, which also removes `arguments` bytes from each stack.
    pub fn return_protected(&mut self, is_32_bit: bool, arguments: u32) -> Fallible<()> {
        let [ip, selector] = self.pop_sized(is_32_bit)?;
        self.return_to(selector as u16, ip, is_32_bit, arguments)
    }

    /// IRET.
    pub fn return_from_protected_interrupt(&mut self, is_32_bit: bool) -> Fallible<()> {
        if self.cpu.flag(NESTED_TASK) {
            return Err(Fault::Unsupported(Feature::TaskSwitching));
        }
        let [ip, selector, flags] = self.pop_sized(is_32_bit)?;
        if flags & VIRTUAL_8086 != 0 && self.cpu.privilege == 0 {
            return Err(Fault::Unsupported(Feature::Virtual8086));
        }
        self.load_flags(flags, is_32_bit);
        self.return_to(selector as u16, ip, is_32_bit, 0)
    }

    fn return_to(&mut self, selector: u16, ip: u32, is_32_bit: bool, arguments: u32) -> Fallible<()> {
        let entry = self.entry(selector, GENERAL_PROTECTION)?;
        let (rights, level) = (entry.rights(), requested_privilege(selector));
        let has_level =
            if rights.is_conforming() { rights.privilege() <= level } else { rights.privilege() == level };
        require(rights.is_code() && has_level && level >= self.cpu.privilege, GENERAL_PROTECTION, selector)?;
        require(rights.has(Rights::PRESENT), NOT_PRESENT, selector)?;
        self.release_stack(arguments);
        if level > self.cpu.privilege {
            let [pointer, stack] = self.pop_sized(is_32_bit)?;
            self.load_stack_segment(stack as u16, level, GENERAL_PROTECTION)?;
            self.set_stack_pointer(pointer.wrapping_add(arguments));
            for segment in Segment::DATA {
                let rights = self.cpu.descriptor(segment).rights;
                if rights.has(Rights::SEGMENT) && !rights.is_conforming() && rights.privilege() < level {
                    self.load_null(segment, 0);
                }
            }
        }
        self.enter_code(selector, entry, ip, level)
    }
}
