//! Opcodes D8-DF, which are the x87's.

use super::{Choice, Decoder};
use crate::hardware::cpu::dispatch::{form, rare};
use crate::hardware::cpu::instructions::coprocessor::{OWN_CYCLES, any_x87, escape, status_to_ax, x87};
use crate::hardware::cpu::step::Form;
use crate::hardware::x87::{Instruction, Operand, kind};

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
        self.out.operation.immediate = instruction.to_bits();
        let form = if (opcode, modrm) == STATUS_TO_AX { form!(status_to_ax) } else { x87_form(instruction) };
        (instruction.cycles().min(OWN_CYCLES.into()) as u8, form)
    }
}

fn x87_form(instruction: Instruction) -> Form {
    let length = match instruction.operand() {
        Operand::None => 0,
        Operand::Read(length) | Operand::Write(length) => length,
    };
    macro_rules! with_fast_path {
        ($($kind:ident: $($length:literal)*,)*) => {
            match (instruction.kind(), length) {
                $($((kind::$kind, $length) => form!(x87::<{ kind::$kind }, $length>),)*)*
                _ => rare!(any_x87),
            }
        };
    }
    with_fast_path! {
        LOAD: 0 2 4 8 10,
        STORE: 0 2 4 8 10,
        ADD: 0 4 8,
        MULTIPLY: 0 4 8,
        DIVIDE: 0 4 8,
        COMPARE: 0 4 8,
        EXCHANGE: 0,
        SQUARE_ROOT: 0,
    }
}
