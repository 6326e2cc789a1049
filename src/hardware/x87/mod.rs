//! The 486's floating-point unit.
//!
//! All arithmetic is done in integers, so that results are the same on every host. The processor
//! moves the memory operand and raises the interrupt; this module does the rest.

mod arithmetic;
mod compute;
mod context;
mod control;
mod convert;
mod decode;
mod deliver;
mod environment;
mod fast;
mod instruction;
mod logarithms;
mod number;
mod remainder;
mod rounding;
mod stack;
mod status;
#[cfg(test)]
mod tests;
mod timing;
mod trigonometry;
mod wide;

pub use fast::kind;
pub use instruction::{Instruction, Operand};

use environment::Pointers;
use serde::{Deserialize, Serialize};
use stack::Stack;
use status::{BUSY, ERROR_SUMMARY, EXCEPTIONS, Status, TOP_SHIFT};

/// The registers of the x87. The default is the state after FNINIT.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct X87 {
    stack: Stack,
    control: u32,
    status: Status,
    pointers: Pointers,
}

/// Where an instruction and its memory operand are, and which environment format applies.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin {
    /// CS.
    pub code_selector: u16,
    /// The offset of the instruction's first prefix.
    pub code_offset: u32,
    /// The segment of the memory operand, if there is one.
    pub data_selector: u16,
    /// The offset of the memory operand, if there is one.
    pub data_offset: u32,
    /// False in real mode and in virtual-8086 mode.
    pub is_protected_mode: bool,
}

impl Default for X87 {
    fn default() -> Self {
        Self {
            stack: Stack::default(),
            control: 0x037F,
            status: Status::default(),
            pointers: Pointers::default(),
        }
    }
}

impl X87 {
    /// What FNSTSW stores.
    #[inline]
    pub fn status_word(&self) -> u16 {
        let summary = if self.has_error() { ERROR_SUMMARY | BUSY } else { 0 };
        (self.status.bits() | self.stack.top() << TOP_SHIFT | summary) as u16
    }

    /// Whether an unmasked exception is pending: the ES flag, and the FERR# pin.
    #[inline]
    pub fn has_error(&self) -> bool {
        self.status.flags & !self.control & EXCEPTIONS != 0
    }

    /// Runs one instruction. `operand` is as long as [`Instruction::operand`] says, and for a read it
    /// holds the memory's bytes. Returns whether `operand` is to be written to memory.
    pub fn execute(&mut self, instruction: Instruction, operand: &mut [u8], origin: &Origin) -> bool {
        if instruction.is_control() {
            return self.run_control(instruction, operand, origin.is_protected_mode);
        }
        self.pointers.record(instruction, !operand.is_empty(), origin);
        self.compute(instruction, operand)
    }
}
