//! Opcodes D8-DF, which are the x87's.

use super::{Choice, Decoder};
use crate::hardware::cpu::dispatch::{form, rare};
use crate::hardware::cpu::instructions::coprocessor::{escape, status_to_ax, x87};
use crate::hardware::x87::{Instruction, Operand};

const STATUS_TO_AX: (u8, u8) = (0xDF, 0xE0);

/// Whether an instruction only handles the x87's control, status or whole state, as a probe for it does.
fn is_control(opcode: u8, modrm: u8) -> bool {
    match opcode {
        0xD9 | 0xDD if modrm < 0xC0 => modrm >> 3 & 7 >= 4,
        0xDB => (0xE0..=0xE4).contains(&modrm),
        _ => (opcode, modrm) == STATUS_TO_AX,
    }
}

impl Decoder<'_> {
    pub(super) fn escape(&mut self, opcode: u8) -> Choice {
        let modrm = self.bytes.get(self.out.length).copied().unwrap_or(0);
        self.modrm();
        if !self.is_486 {
            let form = if is_control(opcode, modrm) { rare!(escape::<false>) } else { rare!(escape::<true>) };
            return (self.cost(self.timing.load), form);
        }
        let Some(instruction) = Instruction::decode(opcode, modrm, self.has_32_bit_operands) else {
            return self.invalid();
        };
        if (opcode, modrm) == STATUS_TO_AX {
            return (instruction.cycles() as u8, form!(status_to_ax));
        }
        self.out.operation.immediate = instruction.to_bits();
        let form = match instruction.operand() {
            Operand::None => form!(x87::<0, false>),
            Operand::Read(2) => form!(x87::<2, false>),
            Operand::Read(4) => form!(x87::<4, false>),
            Operand::Read(8) => form!(x87::<8, false>),
            Operand::Read(10) => form!(x87::<10, false>),
            Operand::Write(2) => form!(x87::<2, true>),
            Operand::Write(4) => form!(x87::<4, true>),
            Operand::Write(8) => form!(x87::<8, true>),
            Operand::Write(10) => form!(x87::<10, true>),
            _ => rare!(x87::<0, false>),
        };
        // Its own cycles do not fit in a byte, and are spent as it runs. One is for passing it to the x87.
        (1, form)
    }
}
