//! The opcode map.

use super::forms::{by_rm, by_width};
use super::{Choice, Decoder};
use crate::hardware::cpu::dispatch::{form, infallible, rare};
use crate::hardware::cpu::flags::{DIRECTION, INTERRUPT};
use crate::hardware::cpu::instructions::arithmetic::{self, Dec, Inc, binary, unary};
use crate::hardware::cpu::instructions::exception::BREAKPOINT;
use crate::hardware::cpu::instructions::logic::Test;
use crate::hardware::cpu::instructions::string::{self, Cmps, Lods, Movs, Scas, Stos, StringOp};
use crate::hardware::cpu::instructions::transfer::{self, mov};
use crate::hardware::cpu::instructions::{control, decimal, multiply, processor};
use crate::hardware::cpu::state::{Register, Segment};
use crate::hardware::cpu::step::Form;
use crate::hardware::cpu::step::operands::{Count, Imm, Mem, One, Reg, RmReg, Source};
use crate::hardware::cpu::width::{Byte, Word};

/// ENTER takes its nesting level modulo this.
const NESTING_LEVELS: u8 = 32;

impl Decoder<'_> {
    pub(super) fn opcode(&mut self, opcode: u8) -> Choice {
        match opcode {
            // The 8086 ignores a bit of these, and the 286 has other instructions there.
            0x60..=0x6F if self.is_8086 => self.opcode(opcode | 0x10),
            0xC0 | 0xC1 | 0xC8 | 0xC9 if self.is_8086 => self.opcode(opcode | 0x02),
            0x0F if !self.is_8086 => self.system_group(),
            0x00..=0x3F => self.rows_0_to_3(opcode),
            0x40..=0x5F => self.rows_4_and_5(opcode),
            0x60..=0x6F => self.row_6(opcode),
            0x70..=0x7F => self.branch(self.timing.branch, jump_if(opcode)),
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
            0x06 | 0x0E | 0x16 | 0x1E => {
                self.on_register(opcode >> 3, timing.push[0], form!(transfer::push_segment))
            }
            0x07 | 0x0F | 0x17 | 0x1F => {
                self.on_register(opcode >> 3, timing.pop[0], form!(transfer::pop_segment))
            }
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
            0x40..=0x47 => (timing.increment[0], infallible!(unary::<Inc, Word, RmReg>)),
            0x48..=0x4F => (timing.increment[0], infallible!(unary::<Dec, Word, RmReg>)),
            0x50..=0x57 => self.push_operand(),
            _ => (timing.pop[0], form!(transfer::pop::<RmReg>)),
        }
    }

    fn row_6(&mut self, opcode: u8) -> Choice {
        let timing = self.timing;
        match opcode {
            0x60 => (timing.push_all, form!(transfer::pusha)),
            0x61 => (timing.push_all, form!(transfer::popa)),
            0x62 => self.on_memory(timing.bound, rare!(control::bound)),
            0x68 | 0x6A => {
                self.immediate(opcode == 0x68);
                (timing.push[0], form!(transfer::push::<Imm>))
            }
            0x69 | 0x6B => {
                self.modrm();
                self.immediate(opcode == 0x69);
                (timing.multiply_signed[1], by_rm!(self, Rm => multiply::imul_immediate::<Rm>))
            }
            0x6C..=0x6F => {
                let form = by_width!(opcode, W => match (opcode < 0x6E, self.repeat.is_some()) {
                    (true, false) => rare!(string::port_string::<W, true, false>),
                    (true, true) => rare!(string::port_string::<W, true, true>),
                    (false, false) => rare!(string::port_string::<W, false, false>),
                    (false, true) => rare!(string::port_string::<W, false, true>),
                });
                (timing.port, form)
            }
            _ => self.invalid(),
        }
    }

    fn row_8(&mut self, opcode: u8) -> Choice {
        let timing = self.timing;
        if opcode == 0x8D {
            return self.on_memory(timing.load_address, infallible!(transfer::lea));
        }
        let field = self.modrm();
        // The 8086 ignores the bits of the reg field that have no meaning.
        let is_segment = self.is_8086 || field < 4;
        let (cost, form) = match opcode {
            0x80..=0x83 => return self.arithmetic_immediate(opcode, field),
            0x84 | 0x85 => {
                (timing.combine, by_width!(opcode, W => by_rm!(self, Rm => binary::<Test, W, Rm, Reg>)))
            }
            0x86 | 0x87 => {
                (timing.exchange, by_width!(opcode, W => by_rm!(self, Rm => transfer::xchg::<W, Rm>)))
            }
            0x88 | 0x89 => (timing.store, by_width!(opcode, W => by_rm!(self, Rm => mov::<W, Rm, Reg>))),
            0x8A | 0x8B => (timing.load, by_width!(opcode, W => by_rm!(self, Rm => mov::<W, Reg, Rm>))),
            0x8C if is_segment => (timing.store, by_rm!(self, Rm => transfer::mov_from_segment::<Rm>)),
            0x8E if is_segment && (self.is_8086 || Segment::numbered(field) != Segment::Cs) => {
                (timing.load, by_rm!(self, Rm => transfer::mov_to_segment::<Rm>))
            }
            0x8F if self.is_8086 || field == 0 => {
                (timing.pop, by_rm!(self, form, form, Rm => transfer::pop::<Rm>))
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
                (timing.exchange_accumulator, infallible!(transfer::xchg::<Word, RmReg>))
            }
            0x98 => (timing.simple, infallible!(arithmetic::cbw)),
            0x99 => (timing.simple, infallible!(arithmetic::cwd)),
            0x9A => self.far(timing.call_far[0], form!(control::transfer_far::<true, false>)),
            0x9B => (timing.simple, rare!(processor::wait)),
            0x9C => (timing.push[0], form!(transfer::pushf)),
            0x9D => (timing.pop[0], form!(transfer::popf)),
            0x9E => (timing.simple, infallible!(transfer::sahf)),
            _ => (timing.simple, infallible!(transfer::lahf)),
        }
    }

    fn rows_a_and_b(&mut self, opcode: u8) -> Choice {
        let timing = self.timing;
        match opcode {
            0xA0..=0xA3 => {
                self.out.operation.displacement = self.word();
                let form = by_width!(opcode, W => if opcode < 0xA2 {
                    form!(mov::<W, Reg, Mem>)
                } else {
                    form!(mov::<W, Mem, Reg>)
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
                    self.immediate(true);
                }
                if opcode < 0xCA {
                    self.unconditional(timing.near_return, form!(control::ret))
                } else {
                    self.unconditional(timing.far_return, form!(control::retf))
                }
            }
            0xC4 => {
                self.on_memory(timing.load_pointer, form!(transfer::load_pointer::<{ Segment::Es as u8 }>))
            }
            0xC5 => {
                self.on_memory(timing.load_pointer, form!(transfer::load_pointer::<{ Segment::Ds as u8 }>))
            }
            0xC6 | 0xC7 => match self.modrm() {
                1.. if !self.is_8086 => self.invalid(),
                _ => self.move_immediate(opcode),
            },
            0xC8 => {
                self.immediate(true);
                let level = self.byte() % NESTING_LEVELS;
                self.out.operation.displacement = level.into();
                (timing.enter, if level == 0 { form!(control::enter) } else { rare!(control::enter_nested) })
            }
            0xC9 => (timing.pop[0], form!(control::leave)),
            0xCC | 0xCD => {
                self.out.operation.immediate = if opcode == 0xCC { BREAKPOINT } else { self.byte() }.into();
                self.unconditional(timing.simple, infallible!(control::int))
            }
            0xCE => (timing.branch[0], rare!(control::into)),
            _ => self.unconditional(timing.interrupt_return, form!(control::iret)),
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
            _ => {
                self.modrm();
                (self.cost(timing.load), rare!(processor::escape))
            }
        }
    }

    fn row_e(&mut self, opcode: u8) -> Choice {
        let timing = self.timing;
        match opcode {
            0xE0 => self.branch(timing.count_branch, infallible!(control::loop_while::<false>)),
            0xE1 => self.branch(timing.count_branch, infallible!(control::loop_while::<true>)),
            0xE2 => self.branch(timing.count_branch, infallible!(control::loop_cx)),
            0xE3 => self.branch(timing.count_branch, infallible!(control::jcxz)),
            0xE4..=0xE7 => {
                self.out.operation.immediate = self.byte().into();
                self.port::<Imm>(opcode)
            }
            0xE8 => {
                self.target(true);
                self.unconditional(timing.call_direct, form!(control::call))
            }
            0xE9 | 0xEB => {
                self.target(opcode == 0xE9);
                self.unconditional(timing.jump_direct, infallible!(control::jump))
            }
            0xEA => self.far(timing.jump_far[0], form!(control::transfer_far::<false, false>)),
            _ => {
                self.out.operation.register = Register::Dx;
                self.port::<Reg>(opcode)
            }
        }
    }

    fn row_f(&mut self, opcode: u8) -> Choice {
        let form = match opcode {
            0xF4 => rare!(processor::hlt),
            0xF5 => infallible!(processor::cmc),
            0xF6 | 0xF7 => return self.unary_group(opcode),
            0xF8 => infallible!(processor::set_carry::<false>),
            0xF9 => infallible!(processor::set_carry::<true>),
            0xFA => infallible!(processor::set_control::<INTERRUPT, false>),
            0xFB => infallible!(processor::sti),
            0xFC => infallible!(processor::set_control::<DIRECTION, false>),
            0xFD => infallible!(processor::set_control::<DIRECTION, true>),
            0xFE | 0xFF => return self.increment_group(opcode),
            _ => return self.invalid(),
        };
        (self.timing.simple, form)
    }

    fn on_register(&mut self, number: u8, cycles: u8, form: Form) -> Choice {
        self.out.operation.register = Register::numbered(number);
        (cycles, form)
    }

    /// For an instruction whose ModR/M byte must name memory. The 8086 does not check.
    fn on_memory(&mut self, cycles: u8, form: Form) -> Choice {
        self.modrm();
        if self.is_memory || self.is_8086 { (cycles, form) } else { self.invalid() }
    }

    fn move_immediate(&mut self, opcode: u8) -> Choice {
        self.immediate(opcode & 1 != 0);
        let form = by_width!(opcode, W => by_rm!(self, Rm => mov::<W, Rm, Imm>));
        (self.cost(self.timing.move_immediate), form)
    }

    fn branch(&mut self, [cycles, when_taken]: [u8; 2], form: Form) -> Choice {
        self.target(false);
        self.out.operation.displacement = when_taken.into();
        (cycles, form)
    }

    fn far(&mut self, cycles: u8, form: Form) -> Choice {
        self.immediate(true);
        self.out.operation.displacement = self.word();
        self.unconditional(cycles, form)
    }

    fn port<Port: Source>(&mut self, opcode: u8) -> Choice {
        let form = match opcode & 3 {
            0 => rare!(transfer::input::<Byte, Port>),
            1 => rare!(transfer::input::<Word, Port>),
            2 => rare!(transfer::output::<Byte, Port>),
            _ => rare!(transfer::output::<Word, Port>),
        };
        (self.timing.port, form)
    }

    fn string<Kind: StringOp>(&mut self, opcode: u8, [alone, each_iteration]: [u8; 2]) -> Choice {
        let Some(while_zero) = self.repeat else {
            return (alone, by_width!(opcode, W => form!(string::single::<Kind, W>)));
        };
        self.out.operation.immediate = while_zero.into();
        self.out.operation.displacement = each_iteration.into();
        // All of its cycles are spent as it runs.
        self.extra_cycles = 0;
        (0, by_width!(opcode, W => form!(string::repeated::<Kind, W>)))
    }
}

fn jump_if(opcode: u8) -> Form {
    macro_rules! for_conditions {
        ($($condition:literal)*) => { [$(|| infallible!(control::jump_if::<$condition>)),*] };
    }
    for_conditions!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)[usize::from(opcode & 15)]()
}
