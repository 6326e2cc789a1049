//! The opcodes in which three bits choose among eight instructions.

use super::forms::{by_rm, by_width};
use super::{Choice, Decoder, SERVICE_CYCLES, SERVICE_OPCODE};
use crate::hardware::cpu::dispatch::{form, infallible, rare};
use crate::hardware::cpu::instructions::arithmetic::{
    Adc, Add, Binary, Cmp, Dec, Inc, Neg, Sbb, Sub, Unary, binary, unary,
};
use crate::hardware::cpu::instructions::logic::{And, Not, Or, Test, Xor};
use crate::hardware::cpu::instructions::shift::{Rcl, Rcr, Rol, Ror, Sar, SetAll, Shift, Shl, Shr, shift};
use crate::hardware::cpu::instructions::{control, multiply, processor, transfer};
use crate::hardware::cpu::state::Register;
use crate::hardware::cpu::step::Form;
use crate::hardware::cpu::step::operands::{Imm, Reg, Source};

const GLOBAL_TABLE: usize = 0;
const VECTOR_TABLE: usize = 1;

/// Which operands an arithmetic instruction has, with the destination first.
#[derive(Clone, Copy)]
enum Operands {
    RmAndReg,
    RegAndRm,
    RmAndImmediate,
}

impl Decoder<'_> {
    /// Bits 3-5 of the opcode give the operation, and bits 1 and 2 its operands.
    pub(super) fn arithmetic(&mut self, opcode: u8) -> Choice {
        if opcode & 4 != 0 {
            self.out.operation.base = Register::Ax;
            self.immediate(opcode & 1 != 0);
            return self.choose_binary(opcode, opcode >> 3, Operands::RmAndImmediate);
        }
        self.modrm();
        self.choose_binary(
            opcode,
            opcode >> 3,
            if opcode & 2 == 0 { Operands::RmAndReg } else { Operands::RegAndRm },
        )
    }

    /// Opcodes 80-83.
    pub(super) fn arithmetic_immediate(&mut self, opcode: u8, field: u8) -> Choice {
        self.immediate(opcode == 0x81);
        self.choose_binary(opcode, field, Operands::RmAndImmediate)
    }

    pub(super) fn test_immediate(&mut self, opcode: u8) -> Choice {
        self.immediate(opcode & 1 != 0);
        let form = by_width!(opcode, W => by_rm!(self, Rm => binary::<Test, W, Rm, Imm>));
        (self.cost(self.timing.compare_immediate), form)
    }

    fn choose_binary(&self, opcode: u8, number: u8, operands: Operands) -> Choice {
        let choose = [
            Self::binary::<Add>,
            Self::binary::<Or>,
            Self::binary::<Adc>,
            Self::binary::<Sbb>,
            Self::binary::<And>,
            Self::binary::<Sub>,
            Self::binary::<Xor>,
            Self::binary::<Cmp>,
        ];
        choose[usize::from(number & 7)](self, opcode, operands)
    }

    fn binary<Kind: Binary>(&self, opcode: u8, operands: Operands) -> Choice {
        let cost = match (operands, Kind::STORES) {
            (Operands::RmAndImmediate, true) => self.timing.modify_immediate,
            (Operands::RmAndImmediate, false) => self.timing.compare_immediate,
            (Operands::RmAndReg, true) => self.timing.modify,
            _ => self.timing.combine,
        };
        let form = by_width!(opcode, W => match operands {
            Operands::RmAndReg => by_rm!(self, Rm => binary::<Kind, W, Rm, Reg>),
            Operands::RegAndRm => by_rm!(self, Rm => binary::<Kind, W, Reg, Rm>),
            Operands::RmAndImmediate => by_rm!(self, Rm => binary::<Kind, W, Rm, Imm>),
        });
        (self.cost(cost), form)
    }

    fn unary<Kind: Unary>(&self, opcode: u8) -> Choice {
        let form = by_width!(opcode, W => by_rm!(self, Rm => unary::<Kind, W, Rm>));
        (self.cost(self.timing.increment), form)
    }

    pub(super) fn shift<By: Source>(&self, opcode: u8, field: u8, cycles: u8) -> Choice {
        let choose = match field {
            0 => Self::shift_form::<Rol, By>,
            1 => Self::shift_form::<Ror, By>,
            2 => Self::shift_form::<Rcl, By>,
            3 => Self::shift_form::<Rcr, By>,
            5 => Self::shift_form::<Shr, By>,
            6 if self.is_8086 => Self::set_all::<By>,
            4 | 6 => Self::shift_form::<Shl, By>,
            _ => Self::shift_form::<Sar, By>,
        };
        (cycles, choose(self, opcode))
    }

    fn shift_form<Kind: Shift, By: Source>(&self, opcode: u8) -> Form {
        by_width!(opcode, W => by_rm!(self, Rm => shift::<Kind, W, Rm, By>))
    }

    fn set_all<By: Source>(&self, opcode: u8) -> Form {
        by_width!(opcode, W => by_rm!(self, rare, rare, Rm => shift::<SetAll, W, Rm, By>))
    }

    /// Opcodes F6 and F7.
    pub(super) fn unary_group(&mut self, opcode: u8) -> Choice {
        let timing = self.timing;
        let (costs, form) = match self.modrm() {
            0 | 1 => return self.test_immediate(opcode),
            2 => return self.unary::<Not>(opcode),
            3 => return self.unary::<Neg>(opcode),
            4 => (timing.multiply, by_width!(opcode, W => by_rm!(self, Rm => multiply::mul::<W, Rm>))),
            5 => {
                (timing.multiply_signed, by_width!(opcode, W => by_rm!(self, Rm => multiply::imul::<W, Rm>)))
            }
            6 => (
                timing.divide,
                by_width!(opcode, W => by_rm!(self, form, form, Rm => multiply::div::<W, Rm>)),
            ),
            _ => {
                let sign: i16 = if self.is_8086 && self.repeat.is_some() { -1 } else { 1 };
                self.out.operation.immediate = sign as u16;
                (
                    timing.divide_signed,
                    by_width!(opcode, W => by_rm!(self, form, form, Rm => multiply::idiv::<W, Rm>)),
                )
            }
        };
        (costs[usize::from(opcode & 1)] + self.cost([0, timing.memory_factor]), form)
    }

    /// Opcodes FE and FF.
    pub(super) fn increment_group(&mut self, opcode: u8) -> Choice {
        let timing = self.timing;
        if self.is_in_rom && self.bytes.starts_with(&SERVICE_OPCODE) {
            self.byte();
            self.out.operation.immediate = self.byte().into();
            return self.unconditional(SERVICE_CYCLES, infallible!(processor::request_service));
        }
        let (cost, form) = match self.modrm() {
            0 => return self.unary::<Inc>(opcode),
            1 => return self.unary::<Dec>(opcode),
            field if !self.is_8086 && (opcode == 0xFE || field == 7) => return self.invalid(),
            3 | 5 if !self.is_8086 && !self.is_memory => return self.invalid(),
            2 => (timing.call, by_rm!(self, form, form, Rm => control::call_indirect::<Rm>)),
            3 => (timing.call_far, form!(control::transfer_far::<true, true>)),
            4 => (timing.jump, by_rm!(self, Rm => control::jump_indirect::<Rm>)),
            5 => (timing.jump_far, form!(control::transfer_far::<false, true>)),
            _ => return self.push_operand(),
        };
        self.unconditional(self.cost(cost), form)
    }

    pub(super) fn push_operand(&self) -> Choice {
        let form = match self.out.operation.base {
            Register::Sp if self.is_8086 => rare!(transfer::push_lowered_sp),
            _ => by_rm!(self, form, form, Rm => transfer::push::<Rm>),
        };
        (self.cost(self.timing.push), form)
    }

    /// What the 286 has after opcode 0F, as far as real mode allows it.
    pub(super) fn system_group(&mut self) -> Choice {
        let form = match self.byte() {
            0x01 => match (self.modrm(), self.is_memory) {
                (0, true) => rare!(processor::store_table::<GLOBAL_TABLE>),
                (1, true) => rare!(processor::store_table::<VECTOR_TABLE>),
                (2, true) => rare!(processor::load_table::<GLOBAL_TABLE>),
                (3, true) => rare!(processor::load_table::<VECTOR_TABLE>),
                (4, _) => by_rm!(self, rare, rare, Rm => processor::smsw::<Rm>),
                (6, _) => by_rm!(self, rare, rare, Rm => processor::lmsw::<Rm>),
                _ => return self.invalid(),
            },
            0x06 => rare!(processor::clts),
            _ => return self.invalid(),
        };
        (self.cost(self.timing.load), form)
    }
}
