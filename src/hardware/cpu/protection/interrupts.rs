//! Entering an interrupt's handler, in both modes, and what happens if that faults.

use crate::hardware::cpu::descriptor::{Rights, SystemKind};
use crate::hardware::cpu::exception::{self, DOUBLE_FAULT, GENERAL_PROTECTION, NOT_PRESENT};
use crate::hardware::cpu::flags::{INTERRUPT, NESTED_TASK, TRAP};
use crate::hardware::cpu::registers::{FarPointer, Segment};
use crate::hardware::cpu::state::Shadow;
use crate::hardware::cpu::step::{Core, Fallible, Fault, Feature, Stop};
use crate::hardware::cpu::width::{Byte, Dword, Word};

// In an error code: the fault came while an event from outside the program was delivered; it names a gate.
const EXTERNAL: u16 = 1;
const IN_INTERRUPT_TABLE: u16 = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    /// INT, INT3 or INTO.
    Instruction,
    Device,
    /// With its error code.
    Exception(u16),
}

impl Core<'_> {
    /// Enters the handler of a device's interrupt or an exception, or that of a fault on the way.
    pub fn deliver(&mut self, first: u8, mut cause: Cause) -> Option<Stop> {
        let mut vector = first;
        self.cpu.is_halted = false;
        self.cpu.shadow = Shadow::Nothing;
        self.cpu.cycles += u64::from(self.timing.interrupt);
        loop {
            let (next, code) = match self.interrupt(vector, cause) {
                Ok(()) => return None,
                Err(Fault::Exception(next, code)) => (next, code),
                Err(Fault::Unsupported(feature)) => return Some(Stop::Unsupported(feature)),
                Err(Fault::NeedsSlowPath) => unreachable!("an interrupt takes the slow path"),
            };
            // Every fault on the way is contributory, so this ends after three rounds at most.
            (vector, cause) = match cause {
                Cause::Exception(_) if vector == DOUBLE_FAULT => return Some(Stop::Shutdown(first)),
                Cause::Exception(_) if exception::is_contributory(vector) => {
                    (DOUBLE_FAULT, Cause::Exception(0))
                }
                _ => (next, Cause::Exception(code | EXTERNAL)),
            };
        }
    }

    /// Enters the handler, which will return to the present IP.
    #[inline]
    pub fn interrupt(&mut self, vector: u8, cause: Cause) -> Fallible<()> {
        if self.cpu.is_protected() {
            self.atomically(|core| core.pass_interrupt_gate(vector, cause))
        } else {
            self.follow_vector(vector, cause)
        }
    }

    /// Whether the last interrupt has led to the vector table, because it has no handler.
    pub fn is_at_null_vector(&self) -> bool {
        !self.cpu.is_protected() && self.cpu.position() == FarPointer::default()
    }

    fn follow_vector(&mut self, vector: u8, cause: Cause) -> Fallible<()> {
        let (table, offset) = (self.cpu.system.interrupt_table, 4 * u16::from(vector));
        if offset + 3 > table.limit && self.cpu.is_486() {
            let exception = if cause == Cause::Instruction { GENERAL_PROTECTION } else { DOUBLE_FAULT };
            return Err(Fault::Exception(exception, 0));
        }
        let handler = self.read_linear::<Dword>(table.base.wrapping_add(offset.into()));
        let base = self.cpu.base(Segment::Ss);
        for word in [self.flags(), self.cpu[Segment::Cs].into(), self.cpu.ip] {
            self.release_stack(2u32.wrapping_neg());
            let (low, high) = (self.stack_offset(0), self.stack_offset(1));
            if high == 0 {
                self.write_linear::<Byte>(base.wrapping_add(low), word);
                self.write_linear::<Byte>(base, word >> 8);
            } else {
                self.write_linear::<Word>(base.wrapping_add(low), word);
            }
        }
        self.cpu.set_flag(INTERRUPT | TRAP, false);
        self.cpu.checks_alignment = false;
        self.cpu.jump(FarPointer::new((handler >> 16) as u16, handler as u16));
        Ok(())
    }

    fn pass_interrupt_gate(&mut self, vector: u8, cause: Cause) -> Fallible<()> {
        let (table, offset) = (self.cpu.system.interrupt_table, 8 * u16::from(vector));
        let fault = |exception| Err(Fault::Exception(exception, offset | IN_INTERRUPT_TABLE));
        if offset + 7 > table.limit {
            return fault(GENERAL_PROTECTION);
        }
        let gate = self.read_entry(table.base.wrapping_add(offset.into()));
        let (rights, kind) = (gate.rights(), gate.rights().system_kind());
        let is_gate =
            matches!(kind, Some(SystemKind::InterruptGate | SystemKind::TrapGate | SystemKind::TaskGate));
        if !is_gate || (cause == Cause::Instruction && rights.privilege() < self.cpu.privilege) {
            return fault(GENERAL_PROTECTION);
        }
        if !rights.has(Rights::PRESENT) {
            return fault(NOT_PRESENT);
        }
        if kind == Some(SystemKind::TaskGate) {
            return Err(Fault::Unsupported(Feature::TaskSwitching));
        }
        let ((selector, ip), is_32_bit) = (gate.gate_target(), rights.is_386_system());
        let (entry, level) = self.code_behind_gate(selector)?;
        if level < self.cpu.privilege {
            self.switch_to_inner_stack(level, is_32_bit)?;
        }
        self.push_sized(is_32_bit, &[self.flags(), self.cpu[Segment::Cs].into(), self.cpu.ip])?;
        if let Cause::Exception(code) = cause
            && exception::has_error_code(vector)
        {
            self.push_sized(is_32_bit, &[code.into()])?;
        }
        let masks_interrupts = kind == Some(SystemKind::InterruptGate);
        self.cpu.set_flag(TRAP | NESTED_TASK | if masks_interrupts { INTERRUPT } else { 0 }, false);
        self.enter_code(selector, entry, ip, level)
    }
}
