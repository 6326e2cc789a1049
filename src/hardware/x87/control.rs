//! The control instructions, which raise no exceptions and leave the pointers alone.

use super::X87;
use super::convert::write;
use super::instruction::Instruction;
use super::instruction::Operation::*;
use super::number::first;
use super::status::EXCEPTIONS;

impl X87 {
    /// Returns as `execute` does.
    #[inline(never)]
    pub(super) fn run_control(
        &mut self,
        instruction: Instruction,
        operand: &mut [u8],
        is_protected_mode: bool,
    ) -> bool {
        match instruction.operation() {
            Fldcw => self.set_control_word(u16::from_le_bytes(first(operand))),
            Fldenv | Frstor => self.restore(operand, is_protected_mode),
            Fninit => self.initialize(),
            Fnclex => self.status.flags = 0,
            Fnstcw => write(operand, self.control.into()),
            Fnstsw => write(operand, self.status_word().into()),
            Fnstenv => {
                self.save(operand, is_protected_mode);
                self.control |= EXCEPTIONS;
            }
            Fnsave => {
                self.save(operand, is_protected_mode);
                self.initialize();
            }
            _ => {}
        }
        !instruction.waits() && !operand.is_empty()
    }

    /// FNINIT leaves the values in the registers.
    fn initialize(&mut self) {
        *self = Self { stack: self.stack, ..Self::default() };
        self.stack.set_top(0);
        self.stack.set_tag_word(0xFFFF);
    }

    /// Of the reserved bits, bit 6 reads as one. The 287's infinity control is kept, but ignored.
    pub(super) fn set_control_word(&mut self, word: u16) {
        self.control = u32::from(word) & 0x1F3F | 0x40;
    }
}
