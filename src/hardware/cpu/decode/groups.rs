//! The opcodes in which three bits choose among eight instructions.

use super::forms::{by_address, by_rm, by_size, by_width};
use super::{Choice, Decoder, SERVICE_CYCLES, SERVICE_OPCODE};
use crate::hardware::cpu::dispatch::{form, infallible, rare};
use crate::hardware::cpu::instructions::arithmetic::{
    Adc, Add, Binary, Cmp, Dec, Inc, Neg, Sbb, Sub, Unary, binary, unary,
};
use crate::hardware::cpu::instructions::logic::{And, Not, Or, Test, Xor};
use crate::hardware::cpu::instructions::shift::{Rcl, Rcr, Rol, Ror, Sar, SetAll, Shift, Shl, Shr, shift};
use crate::hardware::cpu::instructions::{control, multiply, processor, stack};
use crate::hardware::cpu::registers::Register;
use crate::hardware::cpu::step::Form;
use crate::hardware::cpu::step::operands::{Based, Imm, Mem, Reg, Source};

/// Which operands an arithmetic instruction has, with the destination first.
#[derive(Clone, Copy)]
enum Operands {
    RmAndReg,
    RegAndMemory,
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
        let is_to_register = opcode & 2 != 0;
        if is_to_register && !self.is_memory {
            self.swap_registers();
        }
        let operands =
            if is_to_register && self.is_memory { Operands::RegAndMemory } else { Operands::RmAndReg };
        self.choose_binary(opcode, opcode >> 3, operands)
    }

    /// Opcodes 80-83.
    pub(super) fn arithmetic_immediate(&mut self, opcode: u8, field: u8) -> Choice {
        self.immediate(opcode == 0x81);
        self.choose_binary(opcode, field, Operands::RmAndImmediate)
    }

    pub(super) fn test_immediate(&mut self, opcode: u8) -> Choice {
        self.immediate(opcode & 1 != 0);
        let form = by_width!(self, opcode, W => by_address!(self, Rm => binary::<Test, W, Rm, Imm>));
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
        let is_based = self.is_memory && self.out.operation.index == Register::Zero;
        if is_based && !Kind::STORES {
            return (self.cost(cost), self.based_comparison(opcode, operands));
        }
        let form = by_width!(self, opcode, W => match operands {
            Operands::RmAndReg => by_rm!(self, Rm => binary::<Kind, W, Rm, Reg>),
            Operands::RegAndMemory => form!(binary::<Kind, W, Reg, Mem>),
            Operands::RmAndImmediate => by_rm!(self, Rm => binary::<Kind, W, Rm, Imm>),
        });
        (self.cost(cost), form)
    }

    /// CMP is common enough to have forms for an address with no index.
    fn based_comparison(&self, opcode: u8, operands: Operands) -> Form {
        by_width!(self, opcode, W => match operands {
            Operands::RmAndReg => form!(binary::<Cmp, W, Based, Reg>),
            Operands::RegAndMemory => form!(binary::<Cmp, W, Reg, Based>),
            Operands::RmAndImmediate => form!(binary::<Cmp, W, Based, Imm>),
        })
    }

    fn unary<Kind: Unary>(&self, opcode: u8) -> Choice {
        let form = by_width!(self, opcode, W => by_rm!(self, Rm => unary::<Kind, W, Rm>));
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
        by_width!(self, opcode, W => by_rm!(self, rare, infallible, Rm => shift::<Kind, W, Rm, By>))
    }

    fn set_all<By: Source>(&self, opcode: u8) -> Form {
        by_width!(self, opcode, W => by_rm!(self, rare, rare, Rm => shift::<SetAll, W, Rm, By>))
    }

    /// Opcodes F6 and F7.
    pub(super) fn unary_group(&mut self, opcode: u8) -> Choice {
        let timing = self.timing;
        let (costs, form) = match self.modrm() {
            0 | 1 => return self.test_immediate(opcode),
            2 => return self.unary::<Not>(opcode),
            3 => return self.unary::<Neg>(opcode),
            4 => (timing.multiply, by_width!(self, opcode, W => by_rm!(self, Rm => multiply::mul::<W, Rm>))),
            5 => (
                timing.multiply_signed,
                by_width!(self, opcode, W => by_rm!(self, Rm => multiply::imul::<W, Rm>)),
            ),
            6 => (
                timing.divide,
                by_width!(self, opcode, W => by_rm!(self, form, form, Rm => multiply::div::<W, Rm>)),
            ),
            _ => {
                let sign: i32 = if self.is_8086 && self.repeat.is_some() { -1 } else { 1 };
                self.out.operation.immediate = sign as u32;
                (
                    timing.divide_signed,
                    by_width!(self, opcode, W => by_rm!(self, form, form, Rm => multiply::idiv::<W, Rm>)),
                )
            }
        };
        (costs[self.size_index(opcode)] + self.cost([0, timing.memory_factor]), form)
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
            2 => (timing.call, self.transfer_indirect::<true>()),
            3 => (timing.call_far, by_size!(self, W => form!(control::transfer_far::<true, true, W>))),
            4 => (timing.jump, self.transfer_indirect::<false>()),
            5 => (timing.jump_far, by_size!(self, W => form!(control::transfer_far::<false, true, W>))),
            _ => return self.push_operand(),
        };
        self.unconditional(self.cost(cost), form)
    }

    fn transfer_indirect<const IS_CALL: bool>(&self) -> Form {
        by_size!(self, W => by_rm!(self, form, form, Rm => control::transfer_indirect::<IS_CALL, W, Rm>))
    }

    pub(super) fn push_operand(&self) -> Choice {
        let form = match self.out.operation.base {
            Register::Sp if self.is_8086 => rare!(stack::push_lowered_sp),
            _ => by_size!(self, W => by_rm!(self, form, form, Rm => stack::push::<W, Rm>)),
        };
        (self.cost(self.timing.push), form)
    }
}
