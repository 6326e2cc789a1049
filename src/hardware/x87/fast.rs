//! The common instructions, when their operands and results are normal numbers.
//!
//! These share their arithmetic and rounding with `compute`, but have no special cases. Each leaves
//! the whole instruction to `compute` as soon as it meets anything else.

use super::X87;
use super::arithmetic::{order, quotient, root};
use super::convert::{read_double, read_integer, read_single, write};
use super::instruction::Operation::*;
use super::instruction::{Format, Instruction, Operation};
use super::number::{Extended, Number};
use super::rounding::Real;
use super::stack::{Register, Tag};
use super::wide::Wide;
use std::hint::cold_path;

type Handler = fn(&mut X87, Instruction, &mut [u8]) -> bool;

/// Wraps an attempt that gives `None` if it has changed nothing and needs `compute`.
macro_rules! or_compute {
    ($attempt:expr) => {
        |x87, instruction, operand| match $attempt(x87, instruction, operand) {
            Some(is_stored) => is_stored,
            None => {
                cold_path();
                x87.compute(instruction, operand)
            }
        }
    };
}

/// In pairs: for the forms with no memory operand, and for those with one.
pub static HANDLERS: [Handler; 16] = [
    X87::compute,
    X87::compute,
    or_compute!(X87::try_load_register),
    or_compute!(X87::try_load),
    or_compute!(X87::try_store_register),
    or_compute!(X87::try_store),
    or_compute!(X87::try_add::<false>),
    or_compute!(X87::try_add::<true>),
    or_compute!(X87::try_multiply::<false>),
    or_compute!(X87::try_multiply::<true>),
    or_compute!(X87::try_divide::<false>),
    or_compute!(X87::try_divide::<true>),
    or_compute!(X87::try_compare::<false>),
    or_compute!(X87::try_compare::<true>),
    // These two have no memory forms.
    or_compute!(X87::try_exchange),
    or_compute!(X87::try_square_root),
];

/// An index into `HANDLERS`.
pub fn handler_index(operation: Operation, format: Format) -> u32 {
    let pair = match operation {
        Fld => 1,
        Fst => 2,
        Fadd | Fsub | Fsubr => 3,
        Fmul => 4,
        Fdiv | Fdivr => 5,
        Fcom | Fucom => 6,
        Fxch => return 14,
        Fsqrt => return 15,
        _ => 0,
    };
    2 * pair + u32::from(format != Format::Register)
}

impl X87 {
    /// ST(0), and ST(i) or a real in memory.
    #[inline(always)]
    fn normal_operands<const IS_MEMORY: bool>(
        &self,
        instruction: Instruction,
        operand: &[u8],
    ) -> Option<(Number, Number)> {
        let source = if !IS_MEMORY {
            self.stack.normal(instruction.register())?
        } else if instruction.has(Format::Double) {
            read_double(operand).normal()?
        } else if instruction.has(Format::Single) {
            read_single(operand).normal()?
        } else {
            return None;
        };
        Some((self.stack.normal(0)?, source))
    }

    #[inline(always)]
    fn deliver_normal<const IS_MEMORY: bool>(
        &mut self,
        instruction: Instruction,
        result: Wide,
    ) -> Option<bool> {
        let mut context = self.context();
        // The compiler makes a shorter copy of the rounding for the usual mode.
        let value = if context.has_default_rounding() {
            context.round_in_range(result, Real::EXTENDED)?
        } else {
            cold_path();
            context.round_in_range(result, context.precision())?
        };
        let (destination, pops) =
            if IS_MEMORY { (0, 0) } else { (instruction.destination(), instruction.pops()) };
        self.deliver(&context, Register { value, tag: Tag::Valid }, destination, pops);
        Some(false)
    }

    #[inline(always)]
    fn try_load_register(&mut self, instruction: Instruction, _: &[u8]) -> Option<bool> {
        let register = self.stack.get(instruction.register())?;
        self.try_push(register)
    }

    #[inline(always)]
    fn try_load(&mut self, instruction: Instruction, operand: &[u8]) -> Option<bool> {
        if instruction.has(Format::Double) {
            self.try_push_number(read_double(operand))
        } else if instruction.has(Format::Single) {
            self.try_push_number(read_single(operand))
        } else if instruction.has(Format::Extended) {
            self.try_push(Extended::read(operand).into())
        } else if instruction.has(Format::Decimal) {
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
    fn try_store_register(&mut self, instruction: Instruction, _: &[u8]) -> Option<bool> {
        let register = self.stack.get(0)?;
        self.deliver(&self.context(), register, instruction.register(), instruction.pops());
        Some(false)
    }

    #[inline(always)]
    fn try_store(&mut self, instruction: Instruction, operand: &mut [u8]) -> Option<bool> {
        let mut context = self.context();
        let x = self.stack.normal(0)?;
        if instruction.has(Format::Double) {
            write(operand, Real::DOUBLE.pack(context.round_in_range(x.into(), Real::DOUBLE)?));
        } else if instruction.has(Format::Single) {
            write(operand, Real::SINGLE.pack(context.round_in_range(x.into(), Real::SINGLE)?));
        } else if operand.len() <= 8 {
            write(operand, context.fit_integer(x, operand.len())?);
        } else if instruction.has(Format::Extended) {
            self.stack.contents(0).write(operand);
        } else {
            return None;
        }
        Some(self.deliver_stored(&context, instruction.pops()))
    }

    #[inline(always)]
    fn try_exchange(&mut self, instruction: Instruction, _: &[u8]) -> Option<bool> {
        let (top, other) = (self.stack.get(0)?, self.stack.get(instruction.register())?);
        self.exchange(&self.context(), top, other, instruction.register());
        Some(false)
    }

    #[inline(always)]
    fn try_add<const IS_MEMORY: bool>(&mut self, instruction: Instruction, operand: &[u8]) -> Option<bool> {
        let (top, source) = self.normal_operands::<IS_MEMORY>(instruction, operand)?;
        let (a, b) = (top.negated_if(instruction.is(Fsubr)), source.negated_if(instruction.is(Fsub)));
        self.deliver_normal::<IS_MEMORY>(instruction, Wide::from(a).sum(b.into()))
    }

    #[inline(always)]
    fn try_multiply<const IS_MEMORY: bool>(
        &mut self,
        instruction: Instruction,
        operand: &[u8],
    ) -> Option<bool> {
        let (a, b) = self.normal_operands::<IS_MEMORY>(instruction, operand)?;
        self.deliver_normal::<IS_MEMORY>(instruction, Wide::from(a).product(b.into()))
    }

    #[inline(always)]
    fn try_divide<const IS_MEMORY: bool>(
        &mut self,
        instruction: Instruction,
        operand: &[u8],
    ) -> Option<bool> {
        let (top, source) = self.normal_operands::<IS_MEMORY>(instruction, operand)?;
        let (a, b) = if instruction.is(Fdiv) { (top, source) } else { (source, top) };
        self.deliver_normal::<IS_MEMORY>(instruction, quotient(a, b))
    }

    #[inline(always)]
    fn try_square_root(&mut self, instruction: Instruction, _: &[u8]) -> Option<bool> {
        let x = self.stack.normal(0).filter(|x| !x.is_negative)?;
        self.deliver_normal::<false>(instruction, root(x))
    }

    #[inline(always)]
    fn try_compare<const IS_MEMORY: bool>(
        &mut self,
        instruction: Instruction,
        operand: &[u8],
    ) -> Option<bool> {
        let (a, b) = self.normal_operands::<IS_MEMORY>(instruction, operand)?;
        self.deliver_order(&self.context(), order(a, b), instruction.pops());
        Some(false)
    }
}
