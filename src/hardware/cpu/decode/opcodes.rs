//! The opcode map.

use super::forms::{by_address, by_rm, by_size, by_width};
use super::{Choice, Decoder};
use crate::hardware::cpu::dispatch::{form, infallible, rare};
use crate::hardware::cpu::exception::{BREAKPOINT, SINGLE_STEP};
use crate::hardware::cpu::instructions::arithmetic::{self, Dec, Inc, binary, unary};
use crate::hardware::cpu::instructions::logic::Test;
use crate::hardware::cpu::instructions::string::{self, Cmps, Lods, Movs, Scas, Stos, StringOp};
use crate::hardware::cpu::instructions::transfer::{self, mov};
use crate::hardware::cpu::instructions::{
    control, coprocessor, decimal, multiply, ports, processor, stack, system,
};
use crate::hardware::cpu::registers::{Register, Segment};
use crate::hardware::cpu::step::Form;
use crate::hardware::cpu::step::operands::{Based, Count, Imm, Mem, One, Reg, RmReg, Source};
use crate::hardware::cpu::width::Word;

/// ENTER takes its nesting level modulo this.
const NESTING_LEVELS: u8 = 32;

impl Decoder<'_> {
    pub(super) fn opcode(&mut self, opcode: u8) -> Choice {
        match opcode {
            // The 8086 ignores a bit of these, and the 286 has other instructions there.
            0x60..=0x6F if self.is_8086 => self.opcode(opcode | 0x10),
            0xC0 | 0xC1 | 0xC8 | 0xC9 if self.is_8086 => self.opcode(opcode | 0x02),
            0x0F if !self.is_8086 => self.two_byte(),
            0x00..=0x3F => self.rows_0_to_3(opcode),
            0x40..=0x5F => self.rows_4_and_5(opcode),
            0x60..=0x6F => self.row_6(opcode),
            0x70..=0x7F => self.jump_if(opcode, false),
            0x80..=0x8F => self.row_8(opcode),
            0x90..=0x9F => self.row_9(opcode),
            0xA0..=0xBF => self.rows_a_and_b(opcode),
            0xC0..=0xCF => self.row_c(opcode),
            0xD0..=0xDF => self.row_d(opcode),
            0xE0..=0xEF => self.row_e(opcode),
            0xF0..=0xFF => self.row_f(opcode),
        }
    }

    fn rows_0_to_3(&mut self, opcode: u8) -> Choice {
        let timing = self.timing;
        match opcode {
            0x06 | 0x0E | 0x16 | 0x1E => self.push_segment(Segment::numbered(opcode >> 3)),
            0x07 | 0x0F | 0x17 | 0x1F => self.pop_segment(Segment::numbered(opcode >> 3)),
            0x27 => (timing.adjust, rare!(decimal::adjust_packed::<1>)),
            0x2F => (timing.adjust, rare!(decimal::adjust_packed::<-1>)),
            0x37 => (timing.adjust, rare!(decimal::adjust_unpacked::<1>)),
            0x3F => (timing.adjust, rare!(decimal::adjust_unpacked::<-1>)),
            _ => self.arithmetic(opcode),
        }
    }

    fn rows_4_and_5(&mut self, opcode: u8) -> Choice {
        let timing = self.timing;
        self.out.operation.base = Register::numbered(opcode);
        match opcode {
            0x40..=0x47 => (timing.increment[0], by_size!(self, W => infallible!(unary::<Inc, W, RmReg>))),
            0x48..=0x4F => (timing.increment[0], by_size!(self, W => infallible!(unary::<Dec, W, RmReg>))),
            0x50..=0x57 => self.push_operand(),
            _ => (timing.pop[0], by_size!(self, W => form!(stack::pop::<W, RmReg>))),
        }
    }

    fn row_6(&mut self, opcode: u8) -> Choice {
        let timing = self.timing;
        match opcode {
            0x60 => (timing.push_all, by_size!(self, W => form!(stack::pusha::<W>))),
            0x61 => (timing.push_all, by_size!(self, W => form!(stack::popa::<W>))),
            0x62 => self.on_memory(timing.bound, by_size!(self, W => rare!(control::bound::<W>))),
            0x63 if self.is_486 => {
                self.modrm();
                (timing.system, by_rm!(self, rare, rare, Rm => system::arpl::<Rm>))
            }
            0x68 | 0x6A => {
                self.immediate(opcode == 0x68);
                (timing.push[0], by_size!(self, W => form!(stack::push::<W, Imm>)))
            }
            0x69 | 0x6B => {
                self.modrm();
                self.immediate(opcode == 0x69);
                let form =
                    by_size!(self, W => by_rm!(self, Rm => multiply::imul_into_register::<W, Rm, Imm>));
                (timing.multiply_signed[self.size_index(1)], form)
            }
            0x6C..=0x6F => {
                self.out.operation.immediate = self.repeat.is_some().into();
                let form = by_width!(self, opcode, W => if opcode < 0x6E {
                    rare!(ports::port_string::<true, W>)
                } else {
                    rare!(ports::port_string::<false, W>)
                });
                (timing.port, form)
            }
            _ => self.invalid(),
        }
    }

    fn row_8(&mut self, opcode: u8) -> Choice {
        let timing = self.timing;
        if opcode == 0x8D {
            return self.on_memory(timing.load_address, by_size!(self, W => infallible!(transfer::lea::<W>)));
        }
        let field = self.modrm();
        // The 8086 ignores the bits of the reg field that have no meaning.
        let number = if self.is_8086 { field & 3 } else { field };
        let is_segment = number < if self.is_486 { 6 } else { 4 };
        self.out.operation.immediate = number.into();
        let (cost, form) = match opcode {
            0x80..=0x83 => return self.arithmetic_immediate(opcode, field),
            0x84 | 0x85 => {
                (timing.combine, by_width!(self, opcode, W => by_rm!(self, Rm => binary::<Test, W, Rm, Reg>)))
            }
            0x86 | 0x87 => {
                (timing.exchange, by_width!(self, opcode, W => by_rm!(self, Rm => transfer::xchg::<W, Rm>)))
            }
            0x88 | 0x89 => {
                (timing.store, by_width!(self, opcode, W => by_address!(self, Rm => mov::<W, Rm, Reg>)))
            }
            0x8A | 0x8B if !self.is_memory => {
                self.swap_registers();
                (timing.load, by_width!(self, opcode, W => infallible!(mov::<W, RmReg, Reg>)))
            }
            0x8A | 0x8B => {
                (timing.load, by_width!(self, opcode, W => by_address!(self, Rm => mov::<W, Reg, Rm>)))
            }
            0x8C if is_segment && self.is_memory => {
                (timing.store, form!(transfer::mov_from_segment::<Word, Mem>))
            }
            0x8C if is_segment => {
                (timing.store, by_size!(self, W => infallible!(transfer::mov_from_segment::<W, RmReg>)))
            }
            0x8E if is_segment && (self.is_8086 || number != Segment::Cs as u8) => {
                (timing.load, by_rm!(self, form, form, Rm => transfer::mov_to_segment::<Rm>))
            }
            0x8F if self.is_8086 || field == 0 => {
                (timing.pop, by_size!(self, W => by_rm!(self, form, form, Rm => stack::pop::<W, Rm>)))
            }
            _ => return self.invalid(),
        };
        (self.cost(cost), form)
    }

    fn row_9(&mut self, opcode: u8) -> Choice {
        let timing = self.timing;
        match opcode {
            0x90 => (timing.exchange_accumulator, infallible!(processor::nop)),
            0x91..=0x97 => {
                self.out.operation.base = Register::numbered(opcode);
                (timing.exchange_accumulator, by_size!(self, W => infallible!(transfer::xchg::<W, RmReg>)))
            }
            0x98 => (timing.simple, by_size!(self, W => infallible!(arithmetic::extend_accumulator::<W>))),
            0x99 => (timing.simple, by_size!(self, W => infallible!(arithmetic::extend_into_dx::<W>))),
            0x9A => self.far::<true>(timing.call_far[0]),
            0x9B => (timing.simple, form!(coprocessor::wait)),
            0x9C => (timing.push[0], by_size!(self, W => form!(stack::pushf::<W>))),
            0x9D => (timing.pop[0], by_size!(self, W => form!(stack::popf::<W>))),
            0x9E => (timing.simple, infallible!(processor::sahf)),
            _ => (timing.simple, infallible!(processor::lahf)),
        }
    }

    fn rows_a_and_b(&mut self, opcode: u8) -> Choice {
        let timing = self.timing;
        match opcode {
            0xA0..=0xA3 => {
                self.out.operation.displacement = self.offset();
                let form = by_width!(self, opcode, W => if opcode < 0xA2 {
                    form!(mov::<W, Reg, Based>)
                } else {
                    form!(mov::<W, Based, Reg>)
                });
                (timing.move_accumulator, form)
            }
            0xA4 | 0xA5 => self.string::<Movs>(opcode, timing.move_string),
            0xA6 | 0xA7 => self.string::<Cmps>(opcode, timing.compare_string),
            0xA8 | 0xA9 => {
                self.out.operation.base = Register::Ax;
                self.test_immediate(opcode)
            }
            0xAA | 0xAB => self.string::<Stos>(opcode, timing.store_string),
            0xAC | 0xAD => self.string::<Lods>(opcode, timing.load_string),
            0xAE | 0xAF => self.string::<Scas>(opcode, timing.scan_string),
            _ => {
                self.out.operation.base = Register::numbered(opcode);
                self.move_immediate(opcode >> 3)
            }
        }
    }

    fn row_c(&mut self, opcode: u8) -> Choice {
        let timing = self.timing;
        match opcode {
            0xC0 | 0xC1 => {
                let field = self.modrm();
                self.immediate(false);
                self.shift::<Imm>(opcode, field, self.cost(timing.shift) + timing.shift_per_bit)
            }
            0xC2 | 0xC3 | 0xCA | 0xCB => {
                if opcode & 1 == 0 {
                    self.out.operation.immediate = self.word();
                }
                if opcode < 0xCA {
                    self.unconditional(timing.near_return, by_size!(self, W => form!(control::ret::<W>)))
                } else {
                    self.unconditional(timing.far_return, by_size!(self, W => form!(control::retf::<W>)))
                }
            }
            0xC4 => self.load_pointer(Segment::Es),
            0xC5 => self.load_pointer(Segment::Ds),
            0xC6 | 0xC7 => match self.modrm() {
                1.. if !self.is_8086 => self.invalid(),
                _ => self.move_immediate(opcode),
            },
            0xC8 => {
                self.out.operation.immediate = self.word();
                let level = self.byte() % NESTING_LEVELS;
                self.out.operation.displacement = level.into();
                let form = by_size!(self, W => match level {
                    0 => form!(stack::enter::<W>),
                    _ => rare!(stack::enter_nested::<W>),
                });
                (timing.enter, form)
            }
            0xC9 => (timing.pop[0], by_size!(self, W => form!(stack::leave::<W>))),
            0xCC => self.int(BREAKPOINT),
            0xCD => {
                let vector = self.byte();
                self.int(vector)
            }
            0xCE => (timing.branch[0], rare!(control::into)),
            _ => self.unconditional(timing.interrupt_return, by_size!(self, W => form!(control::iret::<W>))),
        }
    }

    fn row_d(&mut self, opcode: u8) -> Choice {
        let timing = self.timing;
        match opcode {
            0xD0 | 0xD1 => {
                let field = self.modrm();
                self.shift::<One>(opcode, field, self.cost(timing.shift_once))
            }
            0xD2 | 0xD3 => {
                let field = self.modrm();
                self.shift::<Count>(opcode, field, self.cost(timing.shift) + timing.shift_per_bit)
            }
            0xD4 => {
                self.immediate(false);
                (timing.adjust_multiply, rare!(decimal::aam))
            }
            0xD5 => {
                self.immediate(false);
                (timing.adjust_divide, rare!(decimal::aad))
            }
            0xD6 => (timing.simple, rare!(processor::salc)),
            0xD7 => (timing.translate, form!(transfer::xlat)),
            _ => self.escape(opcode),
        }
    }

    fn row_e(&mut self, opcode: u8) -> Choice {
        let timing = self.timing;
        match opcode {
            0xE0 => self.branch(timing.count_branch, false, infallible!(control::loop_while::<false>)),
            0xE1 => self.branch(timing.count_branch, false, infallible!(control::loop_while::<true>)),
            0xE2 => self.branch(timing.count_branch, false, infallible!(control::loop_cx)),
            0xE3 => self.branch(timing.count_branch, false, infallible!(control::jcxz)),
            0xE4..=0xE7 => {
                self.out.operation.immediate = self.byte().into();
                self.port::<Imm>(opcode)
            }
            0xE8 => {
                self.target(true);
                self.unconditional(timing.call_direct, by_size!(self, W => form!(control::call::<W>)))
            }
            0xE9 | 0xEB => {
                self.target(opcode == 0xE9);
                self.unconditional(timing.jump_direct, infallible!(control::jump))
            }
            0xEA => self.far::<false>(timing.jump_far[0]),
            _ => {
                self.out.operation.register = Register::Dx;
                self.port::<Reg>(opcode)
            }
        }
    }

    fn row_f(&mut self, opcode: u8) -> Choice {
        let form = match opcode {
            0xF1 if self.is_486 => return self.int(SINGLE_STEP),
            0xF4 => rare!(processor::hlt),
            0xF5 => infallible!(processor::cmc),
            0xF6 | 0xF7 => return self.unary_group(opcode),
            0xF8 => infallible!(processor::set_carry::<false>),
            0xF9 => infallible!(processor::set_carry::<true>),
            0xFA => form!(processor::cli),
            0xFB => form!(processor::sti),
            0xFC => infallible!(processor::set_direction::<false>),
            0xFD => infallible!(processor::set_direction::<true>),
            0xFE | 0xFF => return self.increment_group(opcode),
            _ => return self.invalid(),
        };
        (self.timing.simple, form)
    }

    pub(super) fn push_segment(&mut self, segment: Segment) -> Choice {
        self.out.operation.immediate = segment as u32;
        (self.timing.push[0], by_size!(self, W => form!(stack::push_segment::<W>)))
    }

    pub(super) fn pop_segment(&mut self, segment: Segment) -> Choice {
        self.out.operation.immediate = segment as u32;
        (self.timing.pop[0], by_size!(self, W => form!(stack::pop_segment::<W>)))
    }

    pub(super) fn load_pointer(&mut self, segment: Segment) -> Choice {
        self.out.operation.immediate = segment as u32;
        self.on_memory(self.timing.load_pointer, by_size!(self, W => form!(transfer::load_pointer::<W>)))
    }

    fn int(&mut self, vector: u8) -> Choice {
        self.out.operation.immediate = vector.into();
        self.unconditional(self.timing.simple, rare!(control::int))
    }

    /// For an instruction whose ModR/M byte must name memory. The 8086 does not check.
    fn on_memory(&mut self, cycles: u8, form: Form) -> Choice {
        self.modrm();
        if self.is_memory || self.is_8086 { (cycles, form) } else { self.invalid() }
    }

    fn move_immediate(&mut self, opcode: u8) -> Choice {
        self.immediate(opcode & 1 != 0);
        let form = by_width!(self, opcode, W => by_address!(self, Rm => mov::<W, Rm, Imm>));
        (self.cost(self.timing.move_immediate), form)
    }

    fn branch(&mut self, [cycles, when_taken]: [u8; 2], is_full: bool, form: Form) -> Choice {
        self.target(is_full);
        self.out.operation.jump_cycles = when_taken.into();
        (cycles, form)
    }

    pub(super) fn jump_if(&mut self, opcode: u8, is_full: bool) -> Choice {
        macro_rules! for_conditions {
            ($($condition:literal)*) => { [$(|| infallible!(control::jump_if::<$condition>)),*] };
        }
        let form = for_conditions!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)[usize::from(opcode & 15)]();
        self.branch(self.timing.branch, is_full, form)
    }

    fn far<const IS_CALL: bool>(&mut self, cycles: u8) -> Choice {
        self.immediate(true);
        self.out.operation.displacement = self.word();
        self.unconditional(cycles, by_size!(self, W => form!(control::transfer_far::<IS_CALL, false, W>)))
    }

    fn port<Port: Source>(&mut self, opcode: u8) -> Choice {
        let form = by_width!(self, opcode, W => if opcode & 2 == 0 {
            rare!(ports::input::<W, Port>)
        } else {
            rare!(ports::output::<W, Port>)
        });
        (self.timing.port, form)
    }

    fn string<Kind: StringOp>(&mut self, opcode: u8, [alone, each_iteration]: [u8; 2]) -> Choice {
        let Some(while_zero) = self.repeat else {
            return (alone, by_width!(self, opcode, W => form!(string::single::<Kind, W>)));
        };
        self.out.operation.immediate = while_zero.into();
        self.out.operation.displacement = each_iteration.into();
        // All of its cycles are spent as it runs.
        self.extra_cycles = 0;
        (0, by_width!(self, opcode, W => form!(string::repeated::<Kind, W>)))
    }
}
