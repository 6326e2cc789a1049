//! The opcodes after 0F: the 286's system instructions, and what the 386 and 486 add.

use super::forms::{by_rm, by_size, by_width};
use super::{Choice, Decoder};
use crate::hardware::cpu::dispatch::{form, infallible, rare};
use crate::hardware::cpu::instructions::arithmetic::{cmpxchg, xadd};
use crate::hardware::cpu::instructions::bits::{self, bit_scan, bit_test};
use crate::hardware::cpu::instructions::multiply::imul_into_register;
use crate::hardware::cpu::instructions::shift::double_shift;
use crate::hardware::cpu::instructions::system;
use crate::hardware::cpu::instructions::transfer::{movsx, movzx};
use crate::hardware::cpu::registers::{Register, Segment};
use crate::hardware::cpu::step::Form;
use crate::hardware::cpu::step::operands::{Count, Imm, Mem, Reg, RmReg, Source};
use crate::hardware::cpu::width::{Byte, Word};

impl Decoder<'_> {
    pub(super) fn two_byte(&mut self) -> Choice {
        let (opcode, timing) = (self.byte(), self.timing);
        match opcode {
            0x01 => self.table_group(),
            0x06 => (timing.load[0], rare!(system::clts)),
            _ if !self.is_486 => self.invalid(),
            0x00 => self.selector_group(),
            0x08 | 0x09 => (timing.system, rare!(system::flush)),
            0x20..=0x23 => self.special_register(opcode),
            0x80..=0x8F => self.jump_if(opcode, true),
            0xA0 => self.push_segment(Segment::Fs),
            0xA1 => self.pop_segment(Segment::Fs),
            0xA8 => self.push_segment(Segment::Gs),
            0xA9 => self.pop_segment(Segment::Gs),
            0xB2 => self.load_pointer(Segment::Ss),
            0xB4 => self.load_pointer(Segment::Fs),
            0xB5 => self.load_pointer(Segment::Gs),
            0xC8..=0xCF => {
                self.out.operation.register = Register::numbered(opcode);
                (timing.simple, by_size!(self, W => infallible!(bits::bswap::<W>)))
            }
            0x02 | 0x03 | 0x90..=0x9F | 0xA3..=0xA5 | 0xAB..=0xAD | 0xAF..=0xB7 | 0xBA..=0xC1 => {
                self.two_byte_with_modrm(opcode)
            }
            _ => self.invalid(),
        }
    }

    fn two_byte_with_modrm(&mut self, opcode: u8) -> Choice {
        let (field, timing) = (self.modrm(), self.timing);
        let (cost, form) = match opcode {
            0x02 => (
                [timing.system; 2],
                by_size!(self, W => by_rm!(self, rare, rare, Rm => system::lar::<W, Rm>)),
            ),
            0x03 => (
                [timing.system; 2],
                by_size!(self, W => by_rm!(self, rare, rare, Rm => system::lsl::<W, Rm>)),
            ),
            0x90..=0x9F => {
                self.out.operation.immediate = opcode.into();
                (timing.set_byte, by_rm!(self, Rm => bits::set_if::<Rm>))
            }
            0xA3 | 0xAB | 0xB3 | 0xBB => (timing.bit_test, self.bit_test::<Reg>(opcode >> 3)),
            0xBA if field >= 4 => {
                self.immediate(false);
                (timing.bit_test, self.bit_test::<Imm>(field))
            }
            0xA4 | 0xAC => {
                self.immediate(false);
                (timing.double_shift, self.double_shift::<Imm>(opcode == 0xA4))
            }
            0xA5 | 0xAD => (timing.double_shift, self.double_shift::<Count>(opcode == 0xA5)),
            0xAF => (
                [timing.multiply_signed[self.size_index(1)]; 2],
                by_size!(self, W => by_rm!(self, Rm => imul_into_register::<W, Rm, Reg>)),
            ),
            0xB0 | 0xB1 => (
                timing.exchange,
                by_width!(self, opcode, W => by_rm!(self, rare, rare, Rm => cmpxchg::<W, Rm>)),
            ),
            0xC0 | 0xC1 => {
                (timing.exchange, by_width!(self, opcode, W => by_rm!(self, rare, rare, Rm => xadd::<W, Rm>)))
            }
            0xB6 => (timing.extend, by_size!(self, W => by_rm!(self, Rm => movzx::<W, Byte, Rm>))),
            0xB7 => (timing.extend, by_size!(self, W => by_rm!(self, Rm => movzx::<W, Word, Rm>))),
            0xBE => (timing.extend, by_size!(self, W => by_rm!(self, Rm => movsx::<W, Byte, Rm>))),
            0xBF => (timing.extend, by_size!(self, W => by_rm!(self, Rm => movsx::<W, Word, Rm>))),
            0xBC => ([timing.bit_scan; 2], self.bit_scan::<false>()),
            0xBD => ([timing.bit_scan; 2], self.bit_scan::<true>()),
            _ => return self.invalid(),
        };
        (self.cost(cost), form)
    }

    fn bit_scan<const IS_REVERSE: bool>(&self) -> Form {
        by_size!(self, W => by_rm!(self, rare, rare, Rm => bit_scan::<IS_REVERSE, W, Rm>))
    }

    fn bit_test<Number: Source>(&self, kind: u8) -> Form {
        by_size!(self, W => match kind & 3 {
            0 => by_rm!(self, rare, rare, Rm => bit_test::<0, W, Rm, Number>),
            1 => by_rm!(self, rare, rare, Rm => bit_test::<1, W, Rm, Number>),
            2 => by_rm!(self, rare, rare, Rm => bit_test::<2, W, Rm, Number>),
            _ => by_rm!(self, rare, rare, Rm => bit_test::<3, W, Rm, Number>),
        })
    }

    fn double_shift<By: Source>(&self, is_left: bool) -> Form {
        by_size!(self, W => if is_left {
            by_rm!(self, rare, infallible, Rm => double_shift::<true, W, Rm, By>)
        } else {
            by_rm!(self, rare, infallible, Rm => double_shift::<false, W, Rm, By>)
        })
    }

    /// Opcode 0F 00. A selector that is stored in memory is always a word.
    fn selector_group(&mut self) -> Choice {
        let form = match (self.modrm(), self.is_memory) {
            (0, true) => rare!(system::store_selector::<false, Word, Mem>),
            (1, true) => rare!(system::store_selector::<true, Word, Mem>),
            (0, false) => by_size!(self, W => rare!(system::store_selector::<false, W, RmReg>)),
            (1, false) => by_size!(self, W => rare!(system::store_selector::<true, W, RmReg>)),
            (2, _) => by_rm!(self, rare, rare, Rm => system::load_selector::<false, Rm>),
            (3, _) => by_rm!(self, rare, rare, Rm => system::load_selector::<true, Rm>),
            (4, _) => by_rm!(self, rare, rare, Rm => system::verify::<false, Rm>),
            (5, _) => by_rm!(self, rare, rare, Rm => system::verify::<true, Rm>),
            _ => return self.invalid(),
        };
        (self.timing.system, form)
    }

    /// Opcode 0F 01.
    fn table_group(&mut self) -> Choice {
        let form = match (self.modrm(), self.is_memory) {
            (0, true) => rare!(system::store_table::<true>),
            (1, true) => rare!(system::store_table::<false>),
            (2, true) => by_size!(self, W => rare!(system::load_table::<true, W>)),
            (3, true) => by_size!(self, W => rare!(system::load_table::<false, W>)),
            (4, true) => rare!(system::smsw::<Word, Mem>),
            (4, false) => by_size!(self, W => rare!(system::smsw::<W, RmReg>)),
            (6, _) => by_rm!(self, rare, rare, Rm => system::lmsw::<Rm>),
            (7, true) if self.is_486 => rare!(system::flush),
            _ => return self.invalid(),
        };
        (self.cost(self.timing.load), form)
    }

    /// MOV with a control or debug register. The other operand is a register, whatever the mode bits say.
    fn special_register(&mut self, opcode: u8) -> Choice {
        let modrm = self.byte();
        let number = modrm >> 3 & 7;
        self.out.has_32_bits = true;
        self.out.operation.base = Register::numbered(modrm);
        self.out.operation.immediate = number.into();
        let form = match opcode {
            0x21 => rare!(system::mov_debug::<false>),
            0x23 => rare!(system::mov_debug::<true>),
            _ if !matches!(number, 0 | 2 | 3) => return self.invalid(),
            0x20 => rare!(system::mov_control::<false>),
            _ => rare!(system::mov_control::<true>),
        };
        (self.timing.system, form)
    }
}
