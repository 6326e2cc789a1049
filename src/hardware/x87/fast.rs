//! The common instructions, when their operands and results are normal numbers.
//!
//! These share their arithmetic and rounding with `compute`, but have no special cases. Each leaves
//! the whole instruction to `compute` as soon as it meets anything else.

use super::arithmetic::{order, quotient, root};
use super::convert::{read_double, read_integer, read_single, write};
use super::instruction::Operation::*;
use super::instruction::{Format, Instruction};
use super::number::{Extended, Number};
use super::rounding::Real;
use super::stack::{Register, Tag};
use super::wide::Wide;
use super::{Origin, X87};
use std::hint::cold_path;

/// The kinds of instruction that have a fast path. Each is compiled apart.
pub mod kind {
    pub const OTHER: u8 = 0;
    pub const LOAD: u8 = 1;
    pub const STORE: u8 = 2;
    pub const ADD: u8 = 3;
    pub const MULTIPLY: u8 = 4;
    pub const DIVIDE: u8 = 5;
    pub const COMPARE: u8 = 6;
    pub const EXCHANGE: u8 = 7;
    pub const SQUARE_ROOT: u8 = 8;
}

impl Instruction {
    /// One of the numbers in [`kind`].
    pub fn kind(self) -> u8 {
        match self.operation() {
            Fld => kind::LOAD,
            Fst => kind::STORE,
            Fadd | Fsub | Fsubr => kind::ADD,
            Fmul => kind::MULTIPLY,
            Fdiv | Fdivr => kind::DIVIDE,
            Fcom | Fucom => kind::COMPARE,
            Fxch => kind::EXCHANGE,
            Fsqrt => kind::SQUARE_ROOT,
            _ => kind::OTHER,
        }
    }
}

impl X87 {
    /// [`Self::execute`] for an instruction of this `kind`, which is meant to be a constant, as is the operand's
    /// length. Returns `None`, and changes nothing, if it meets a special case.
    #[inline(always)]
    pub fn try_fast(
        &mut self,
        kind: u8,
        instruction: Instruction,
        operand: &mut [u8],
        origin: &Origin,
    ) -> Option<bool> {
        let is_stored = match kind {
            kind::LOAD if operand.is_empty() => self.try_load_register(instruction),
            kind::LOAD => self.try_load(instruction, operand),
            kind::STORE if operand.is_empty() => self.try_store_register(instruction),
            kind::STORE => self.try_store(instruction, operand),
            kind::ADD => self.try_add(instruction, operand),
            kind::MULTIPLY => self.try_multiply(instruction, operand),
            kind::DIVIDE => self.try_divide(instruction, operand),
            kind::COMPARE => self.try_compare(instruction, operand),
            kind::EXCHANGE => self.try_exchange(instruction),
            kind::SQUARE_ROOT => self.try_square_root(instruction),
            _ => None,
        }?;
        self.pointers.record(instruction, !operand.is_empty(), origin);
        Some(is_stored)
    }

    /// ST(0), and ST(i) or a real in memory.
    #[inline(always)]
    fn normal_operands(&self, instruction: Instruction, operand: &[u8]) -> Option<(Number, Number)> {
        let source = if operand.is_empty() {
            self.stack.normal(instruction.register())?
        } else if operand.len() == 8 && instruction.has(Format::Double) {
            read_double(operand).normal()?
        } else if operand.len() == 4 && instruction.has(Format::Single) {
            read_single(operand).normal()?
        } else {
            return None;
        };
        Some((self.stack.normal(0)?, source))
    }

    #[inline(always)]
    fn deliver_normal(&mut self, instruction: Instruction, operand: &[u8], result: Wide) -> Option<bool> {
        let mut context = self.context();
        // The compiler makes a shorter copy of the rounding for the usual mode.
        let value = if context.has_default_rounding() {
            context.round_in_range(result, Real::EXTENDED)?
        } else {
            context.round_in_range(result, context.precision())?
        };
        let (destination, pops) =
            if !operand.is_empty() { (0, 0) } else { (instruction.destination(), instruction.pops()) };
        self.deliver(&context, Register { value, tag: Tag::Valid }, destination, pops);
        Some(false)
    }

    #[inline(always)]
    fn try_load_register(&mut self, instruction: Instruction) -> Option<bool> {
        let register = self.stack.get(instruction.register())?;
        self.try_push(register)
    }

    #[inline(always)]
    fn try_load(&mut self, instruction: Instruction, operand: &[u8]) -> Option<bool> {
        if operand.len() == 8 && instruction.has(Format::Double) {
            self.try_push_number(read_double(operand))
        } else if operand.len() == 4 && instruction.has(Format::Single) {
            self.try_push_number(read_single(operand))
        } else if operand.len() == 10 && instruction.has(Format::Extended) {
            self.try_push(Extended::read(operand).into())
        } else if operand.len() == 10 {
            None
        } else {
            self.try_push_number(read_integer(operand))
        }
    }

    #[inline(always)]
    fn try_push_number(&mut self, number: Number) -> Option<bool> {
        if number.is_normal() {
            return self.try_push(Register { value: number.pack_normal(), tag: Tag::Valid });
        }
        cold_path();
        if !number.is_zero() {
            return None;
        }
        self.try_push(Register { value: Extended::zero(number.is_negative), tag: Tag::Zero })
    }

    #[inline(always)]
    fn try_push(&mut self, register: Register) -> Option<bool> {
        if !self.stack.has_room() {
            return None;
        }
        self.push(self.context(), register);
        Some(false)
    }

    #[inline(always)]
    fn try_store_register(&mut self, instruction: Instruction) -> Option<bool> {
        let register = self.stack.get(0)?;
        self.deliver(&self.context(), register, instruction.register(), instruction.pops());
        Some(false)
    }

    #[inline(always)]
    fn try_store(&mut self, instruction: Instruction, operand: &mut [u8]) -> Option<bool> {
        let mut context = self.context();
        let x = self.stack.normal(0)?;
        if operand.len() == 8 && instruction.has(Format::Double) {
            write(operand, Real::DOUBLE.pack(context.round_in_range(x.into(), Real::DOUBLE)?));
        } else if operand.len() == 4 && instruction.has(Format::Single) {
            write(operand, Real::SINGLE.pack(context.round_in_range(x.into(), Real::SINGLE)?));
        } else if operand.len() <= 8 {
            write(operand, context.fit_integer(x, operand.len())?);
        } else if operand.len() == 10 && instruction.has(Format::Extended) {
            self.stack.contents(0).write(operand);
        } else {
            return None;
        }
        Some(self.deliver_stored(&context, instruction.pops()))
    }

    #[inline(always)]
    fn try_exchange(&mut self, instruction: Instruction) -> Option<bool> {
        let (top, other) = (self.stack.get(0)?, self.stack.get(instruction.register())?);
        self.exchange(&self.context(), top, other, instruction.register());
        Some(false)
    }

    #[inline(always)]
    fn try_add(&mut self, instruction: Instruction, operand: &[u8]) -> Option<bool> {
        let (top, source) = self.normal_operands(instruction, operand)?;
        let (a, b) = (top.negated_if(instruction.is(Fsubr)), source.negated_if(instruction.is(Fsub)));
        self.deliver_normal(instruction, operand, Wide::from(a).sum(b.into()))
    }

    #[inline(always)]
    fn try_multiply(&mut self, instruction: Instruction, operand: &[u8]) -> Option<bool> {
        let (a, b) = self.normal_operands(instruction, operand)?;
        self.deliver_normal(instruction, operand, Wide::from(a).product(b.into()))
    }

    #[inline(always)]
    fn try_divide(&mut self, instruction: Instruction, operand: &[u8]) -> Option<bool> {
        let (top, source) = self.normal_operands(instruction, operand)?;
        let (a, b) = if instruction.is(Fdiv) { (top, source) } else { (source, top) };
        self.deliver_normal(instruction, operand, quotient(a, b))
    }

    #[inline(always)]
    fn try_square_root(&mut self, instruction: Instruction) -> Option<bool> {
        let x = self.stack.normal(0).filter(|x| !x.is_negative)?;
        self.deliver_normal(instruction, &[], root(x))
    }

    #[inline(always)]
    fn try_compare(&mut self, instruction: Instruction, operand: &[u8]) -> Option<bool> {
        let (a, b) = self.normal_operands(instruction, operand)?;
        self.deliver_order(&self.context(), order(a, b), instruction.pops());
        Some(false)
    }
}
