//! Every instruction but the control instructions, on any operands.

use super::X87;
use super::context::Context;
use super::convert::{read_decimal, read_double, read_integer, read_single, write};
use super::instruction::Operation::*;
use super::instruction::{Format, Instruction};
use super::number::{Class, Extended, Number};
use super::rounding::Real;
use super::status::{C0, C1, C2, C3, flag};
use super::trigonometry::{Circular, is_out_of_range};
use super::wide::Wide;

impl X87 {
    /// Returns as `execute` does.
    #[inline(never)]
    pub(super) fn compute(&mut self, instruction: Instruction, operand: &mut [u8]) -> bool {
        match instruction.operation() {
            Fld => self.load(instruction, operand),
            Fst => return self.store(instruction, operand),
            Fstp1 => self.store_unchecked(instruction.register()),
            Fxch => self.exchange_any(instruction.register()),
            Ffree => self.free(instruction.register(), instruction.pops()),
            Fdecstp => self.rotate(7),
            Fincstp => self.rotate(1),
            Fld1 => self.push_value(self.context(), Extended::ONE),
            Fldz => self.push_value(self.context(), Extended::zero(false)),
            Fldl2t => self.load_constant(&Wide::LOG2_10),
            Fldl2e => self.load_constant(&Wide::LOG2_E),
            Fldpi => self.load_constant(&Wide::PI),
            Fldlg2 => self.load_constant(&Wide::LOG10_2),
            Fldln2 => self.load_constant(&Wide::LN_2),
            Fadd | Fsub | Fsubr | Fmul | Fdiv | Fdivr => self.arithmetic(instruction, operand),
            Fcom | Fucom | Ftst => self.compare(instruction, operand),
            Fxam => self.examine(),
            Fchs => self.set_sign(!self.stack.contents(0).is_negative()),
            Fabs => self.set_sign(false),
            Fsqrt => self.unary(Context::square_root),
            Frndint => self.unary(Context::nearby_integer),
            F2xm1 => self.unary(Context::exp2_minus_one),
            Fscale => self.binary(Context::scale, 0),
            Fpatan => self.binary(Context::arctangent, 1),
            Fyl2x => self.binary(Context::y_log2, 1),
            Fyl2xp1 => self.binary(Context::y_log2_plus_one, 1),
            Fxtract => self.split(Context::extract),
            Fprem | Fprem1 => self.remainder(instruction.is(Fprem1)),
            Fsin | Fcos | Fsincos | Fptan => self.circular(instruction),
            _ => {}
        }
        false
    }

    /// ST(i), or the number in memory.
    #[inline]
    fn source(&self, instruction: Instruction, operand: &[u8]) -> Number {
        match instruction.format() {
            Format::Register => self.stack.number(instruction.register()),
            Format::Single => read_single(operand),
            Format::Double => read_double(operand),
            Format::Decimal => read_decimal(operand),
            _ => read_integer(operand),
        }
    }

    /// The bits of ST(index). Moving them can raise nothing but a stack fault.
    fn copy(&self, context: &mut Context, index: u32) -> Extended {
        self.stack.get(index).map_or_else(|| context.stack_underflow(), |register| register.value)
    }

    fn load(&mut self, instruction: Instruction, operand: &[u8]) {
        let mut context = self.context();
        let value = match instruction.format() {
            Format::Register => self.copy(&mut context, instruction.register()),
            Format::Extended => Extended::read(operand),
            _ => {
                let number = self.source(instruction, operand);
                context.check(number).unwrap_or_else(|| number.pack())
            }
        };
        self.push_value(context, value);
    }

    /// A constant is rounded by the rounding control, but never reported as inexact.
    #[inline(never)]
    fn load_constant(&mut self, constant: &Wide) {
        self.push_value(self.context(), self.context().round(*constant));
    }

    fn store(&mut self, instruction: Instruction, operand: &mut [u8]) -> bool {
        let mut context = self.context();
        let x = self.stack.number(0);
        match instruction.format() {
            Format::Register => {
                let value = self.copy(&mut context, 0);
                self.deliver_value(&context, value, instruction.register(), instruction.pops());
                return false;
            }
            Format::Single => write(operand, context.pack_real(x, Real::SINGLE)),
            Format::Double => write(operand, context.pack_real(x, Real::DOUBLE)),
            Format::Extended => self.copy(&mut context, 0).write(operand),
            Format::Decimal => context.pack_decimal(x, operand),
            _ => write(operand, context.pack_integer(x, operand.len())),
        }
        self.deliver_stored(&context, instruction.pops())
    }

    /// FSTP1 pops an empty register without a stack fault.
    fn store_unchecked(&mut self, index: u32) {
        if let Some(register) = self.stack.get(0) {
            self.stack.set(index, register);
        }
        self.free(0, 1);
    }

    fn exchange_any(&mut self, index: u32) {
        let mut context = self.context();
        let (top, other) = (self.copy(&mut context, 0), self.copy(&mut context, index));
        self.exchange(&context, top.into(), other.into(), index);
    }

    fn free(&mut self, index: u32, pops: u32) {
        self.stack.free(index);
        if pops != 0 {
            self.stack.pop();
        }
        self.status.c1 = false;
    }

    fn rotate(&mut self, index: u32) {
        self.stack.rotate(index);
        self.status.c1 = false;
    }

    fn arithmetic(&mut self, instruction: Instruction, operand: &[u8]) {
        let mut context = self.context();
        let (top, source) = (self.stack.number(0), self.source(instruction, operand));
        let (a, b) =
            if matches!(instruction.operation(), Fsubr | Fdivr) { (source, top) } else { (top, source) };
        let result = match instruction.operation() {
            Fmul => context.multiply(a, b),
            Fdiv | Fdivr => context.divide(a, b),
            operation => context.add(a, b.negated_if(operation != Fadd)),
        };
        self.deliver_value(&context, result, instruction.destination(), instruction.pops());
    }

    fn compare(&mut self, instruction: Instruction, operand: &[u8]) {
        let mut context = self.context();
        let other =
            if instruction.is(Ftst) { Number::integer(false, 0) } else { self.source(instruction, operand) };
        let codes = context.compare(self.stack.number(0), other, instruction.is(Fucom));
        self.deliver_order(&context, codes, instruction.pops());
    }

    fn examine(&mut self) {
        let class = self.stack.number(0).class as u8;
        self.status.codes = flag(C3, class & 4 != 0) | flag(C2, class & 2 != 0) | flag(C0, class & 1 != 0);
        self.status.c1 = self.stack.contents(0).is_negative();
    }

    fn set_sign(&mut self, is_negative: bool) {
        let mut context = self.context();
        let value = match self.stack.get(0) {
            Some(register) => register.value.with_sign(is_negative),
            None => context.stack_underflow(),
        };
        self.deliver_value(&context, value, 0, 0);
    }

    /// Replaces ST(0) with a function of it.
    #[inline(never)]
    fn unary(&mut self, function: fn(&mut Context, Number) -> Extended) {
        let mut context = self.context();
        let result = function(&mut context, self.stack.number(0));
        self.deliver_value(&context, result, 0, 0);
    }

    /// Leaves a function of ST(0) and ST(1) on top, after no pop or one.
    #[inline(never)]
    fn binary(&mut self, function: fn(&mut Context, Number, Number) -> Extended, pops: u32) {
        let mut context = self.context();
        let result = function(&mut context, self.stack.number(0), self.stack.number(1));
        self.deliver_value(&context, result, pops, pops);
    }

    /// Replaces ST(0) with one function of it, and pushes another.
    #[inline(never)]
    fn split(&mut self, function: fn(&mut Context, Number) -> [Extended; 2]) {
        let mut context = self.context();
        let x = self.stack.number(0);
        let [lower, upper] = if self.stack.has_room() || x.class == Class::Empty {
            function(&mut context, x)
        } else {
            [context.stack_overflow(); 2]
        };
        if self.report(&context) {
            self.stack.set(0, lower.into());
            self.stack.push(upper.into());
        }
    }

    fn remainder(&mut self, is_nearest: bool) {
        let mut context = self.context();
        let (remainder, codes) = context.remainder(self.stack.number(0), self.stack.number(1), is_nearest);
        self.status.codes &= !C2;
        if self.report(&context) {
            self.stack.set(0, remainder.into());
            if let Some(codes) = codes {
                self.status.codes = codes & !C1;
                self.status.c1 = codes & C1 != 0;
            }
        }
    }

    /// An angle that is out of range sets C2, and stays as it is. A stack overflow comes first.
    fn circular(&mut self, instruction: Instruction) {
        let operation = instruction.operation();
        self.status.codes &= !C2;
        if is_out_of_range(self.stack.number(0))
            && (matches!(operation, Fsin | Fcos) || self.stack.has_room())
        {
            self.status.codes |= C2;
            self.status.c1 = false;
            return;
        }
        match operation {
            Fsin => self.unary(|context, x| context.circular(Circular::Sine, x)),
            Fcos => self.unary(|context, x| context.circular(Circular::Cosine, x)),
            Fsincos => self.split(|context, x| {
                let cosine = context.circular(Circular::Cosine, x);
                // C1 tells how the sine was rounded.
                context.raised &= !C1;
                [context.circular(Circular::Sine, x), cosine]
            }),
            _ => self.split(|context, x| {
                let tangent = context.circular(Circular::Tangent, x);
                [tangent, if tangent.unpack().class == Class::Nan { tangent } else { Extended::ONE }]
            }),
        }
    }
}
