//! Where each instruction takes its operands from, and where it puts its results.

use super::context::Context;
use super::convert::unpack_decimal;
use super::instruction::Operation::*;
use super::instruction::{Format, Instruction};
use super::number::{Class, Extended, Number, first};
use super::rounding::Real;
use super::status::*;
use super::trigonometry::{Circular, is_out_of_range};
use super::wide::Wide;
use super::{Origin, X87};

/// These are found before the operation. If one is unmasked, the stack stays as it was.
const OPERAND_EXCEPTIONS: u16 = INVALID | DENORMAL | ZERO_DIVIDE;

impl X87 {
    /// Runs one instruction. `operand` is as long as [`Instruction::operand`] says, and for a read it
    /// holds the memory's bytes. Returns whether `operand` is to be written to memory.
    pub fn execute(&mut self, instruction: Instruction, operand: &mut [u8], origin: &Origin) -> bool {
        if !instruction.is_control() {
            self.pointers.record(instruction, origin);
        }
        match instruction.operation() {
            Fld => self.load(instruction, operand),
            Fst => return self.store(instruction, operand),
            Fstp1 => self.store_unchecked(instruction),
            Fxch => self.exchange(instruction.register()),
            Ffree => self.free(instruction),
            Fdecstp => self.rotate(7),
            Fincstp => self.rotate(1),
            Fld1 => self.push(self.context(), Extended::ONE),
            Fldz => self.push(self.context(), Extended::zero(false)),
            Fldl2t => self.load_constant(&Wide::LOG2_10),
            Fldl2e => self.load_constant(&Wide::LOG2_E),
            Fldpi => self.load_constant(&Wide::PI),
            Fldlg2 => self.load_constant(&Wide::LOG10_2),
            Fldln2 => self.load_constant(&Wide::LN_2),
            Fadd | Fsub | Fsubr => self.add(instruction, operand),
            Fmul => self.multiply(instruction, operand),
            Fdiv | Fdivr => self.divide(instruction, operand),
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
            Fprem => self.remainder(false),
            Fprem1 => self.remainder(true),
            Fsin | Fcos | Fsincos | Fptan => self.circular(instruction),
            Fldcw => self.set_control_word(u16::from_le_bytes(first(operand))),
            Fldenv | Frstor => self.restore(operand, origin.is_protected_mode),
            Fninit => self.initialize(),
            Fnclex => self.status &= CONDITION_CODES,
            Fnstcw => return write(operand, self.control.into()),
            Fnstsw => return write(operand, self.status_word().into()),
            Fnstenv => {
                self.save(operand, origin.is_protected_mode);
                self.control |= EXCEPTIONS;
                return true;
            }
            Fnsave => {
                self.save(operand, origin.is_protected_mode);
                self.initialize();
                return true;
            }
            Fnop | Ignored => {}
        }
        false
    }

    #[inline]
    fn context(&self) -> Context {
        Context { control: self.control, raised: 0 }
    }

    /// Sets the exception flags and C1. Returns whether the instruction goes on to deliver its result.
    #[inline(always)]
    fn report(&mut self, context: &Context) -> bool {
        if context.has_unmasked(OPERAND_EXCEPTIONS) {
            let kept = OPERAND_EXCEPTIONS | flag(STACK_FAULT | C1, context.raised & STACK_FAULT != 0);
            self.status = self.status & !C1 | context.raised & kept;
            return false;
        }
        self.status = self.status & !C1 | context.raised;
        true
    }

    #[inline(always)]
    fn deliver(&mut self, context: &Context, result: Extended, destination: u8, pops: u8) {
        if self.report(context) {
            self.stack.set(destination, result);
            if pops != 0 {
                self.stack.pop();
            }
        }
    }

    /// ST(i), or the number in memory.
    #[inline(always)]
    fn source(&self, instruction: Instruction, operand: &[u8]) -> Number {
        match instruction.format() {
            Format::Register => self.stack.number(instruction.register()),
            Format::Single => Real::SINGLE.unpack(u32::from_le_bytes(first(operand)).into()),
            Format::Double => Real::DOUBLE.unpack(u64::from_le_bytes(first(operand))),
            _ => Number::signed_integer(match operand.len() {
                2 => i16::from_le_bytes(first(operand)).into(),
                4 => i32::from_le_bytes(first(operand)).into(),
                _ => i64::from_le_bytes(first(operand)),
            }),
        }
    }

    /// The bits of ST(index), which no exception but a stack underflow applies to.
    #[inline(always)]
    fn copy(&self, context: &mut Context, index: u8) -> Extended {
        self.stack.get(index).unwrap_or_else(|| context.stack_underflow())
    }

    #[inline(always)]
    fn push(&mut self, mut context: Context, value: Extended) {
        let value = if self.stack.has_room() { value } else { context.stack_overflow() };
        // A denormal is loaded even if its exception is unmasked.
        context.control |= DENORMAL;
        if self.report(&context) {
            self.stack.push(value);
        }
    }

    #[inline(never)]
    fn load(&mut self, instruction: Instruction, operand: &[u8]) {
        let mut context = self.context();
        let value = match instruction.format() {
            Format::Register => self.copy(&mut context, instruction.register()),
            Format::Extended => Extended::read(operand),
            Format::Decimal => unpack_decimal(operand).pack(),
            _ => {
                let number = self.source(instruction, operand);
                context.check(number).unwrap_or_else(|| number.pack())
            }
        };
        self.push(context, value);
    }

    /// A constant is rounded by the rounding control, but never reported as inexact.
    #[inline(never)]
    fn load_constant(&mut self, constant: &Wide) {
        self.push(self.context(), self.context().round(*constant));
    }

    #[inline(never)]
    fn store(&mut self, instruction: Instruction, operand: &mut [u8]) -> bool {
        let mut context = self.context();
        match instruction.format() {
            Format::Register => {
                let value = self.copy(&mut context, 0);
                self.deliver(&context, value, instruction.register(), instruction.pops());
                return false;
            }
            Format::Single => _ = write(operand, context.pack_real(self.stack.number(0), Real::SINGLE)),
            Format::Double => _ = write(operand, context.pack_real(self.stack.number(0), Real::DOUBLE)),
            Format::Extended => self.copy(&mut context, 0).write(operand),
            Format::Decimal => context.pack_decimal(self.stack.number(0), operand),
            _ => _ = write(operand, context.pack_integer(self.stack.number(0), 8 * operand.len() as u32)),
        }
        let is_stored = self.report(&context) && !context.has_unmasked(OVERFLOW | UNDERFLOW);
        if is_stored && instruction.pops() != 0 {
            self.stack.pop();
        }
        is_stored
    }

    /// FSTP1 pops an empty register without a stack fault.
    fn store_unchecked(&mut self, instruction: Instruction) {
        if let Some(value) = self.stack.get(0) {
            self.stack.set(instruction.register(), value);
        }
        self.stack.free(0);
        self.rotate(1);
    }

    #[inline(never)]
    fn exchange(&mut self, index: u8) {
        let mut context = self.context();
        let (top, other) = (self.copy(&mut context, 0), self.copy(&mut context, index));
        if self.report(&context) {
            self.stack.set(0, other);
            self.stack.set(index, top);
        }
    }

    fn free(&mut self, instruction: Instruction) {
        self.stack.free(instruction.register());
        if instruction.pops() != 0 {
            self.stack.pop();
        }
        self.status &= !C1;
    }

    fn rotate(&mut self, index: u8) {
        self.stack.rotate(index);
        self.status &= !C1;
    }

    #[inline(never)]
    fn add(&mut self, instruction: Instruction, operand: &[u8]) {
        let mut context = self.context();
        let a = self.stack.number(0).negated_if(instruction.operation() == Fsubr);
        let b = self.source(instruction, operand).negated_if(instruction.operation() == Fsub);
        let sum = context.add(a, b);
        self.deliver(&context, sum, instruction.destination(), instruction.pops());
    }

    #[inline(never)]
    fn multiply(&mut self, instruction: Instruction, operand: &[u8]) {
        let mut context = self.context();
        let product = context.multiply(self.stack.number(0), self.source(instruction, operand));
        self.deliver(&context, product, instruction.destination(), instruction.pops());
    }

    #[inline(never)]
    fn divide(&mut self, instruction: Instruction, operand: &[u8]) {
        let mut context = self.context();
        let (top, source) = (self.stack.number(0), self.source(instruction, operand));
        let (a, b) = if instruction.operation() == Fdiv { (top, source) } else { (source, top) };
        let quotient = context.divide(a, b);
        self.deliver(&context, quotient, instruction.destination(), instruction.pops());
    }

    #[inline(never)]
    fn compare(&mut self, instruction: Instruction, operand: &[u8]) {
        let mut context = self.context();
        let operation = instruction.operation();
        let other =
            if operation == Ftst { Number::integer(false, 0) } else { self.source(instruction, operand) };
        let codes = context.compare(self.stack.number(0), other, operation == Fucom);
        self.status = self.status & !CONDITION_CODES | codes;
        if self.report(&context) {
            for _ in 0..instruction.pops() {
                self.stack.pop();
            }
        }
    }

    #[inline(never)]
    fn examine(&mut self) {
        let class = self.stack.number(0).class as u8;
        let codes = flag(C3, class & 4 != 0) | flag(C2, class & 2 != 0) | flag(C0, class & 1 != 0);
        self.status = self.status & !CONDITION_CODES | codes | flag(C1, self.stack.contents(0).is_negative());
    }

    fn set_sign(&mut self, is_negative: bool) {
        let mut context = self.context();
        let value = self.stack.get(0).map_or_else(|| context.stack_underflow(), |x| x.with_sign(is_negative));
        self.deliver(&context, value, 0, 0);
    }

    /// Replaces ST(0) with a function of it.
    #[inline(never)]
    fn unary(&mut self, function: fn(&mut Context, Number) -> Extended) {
        let mut context = self.context();
        let result = function(&mut context, self.stack.number(0));
        self.deliver(&context, result, 0, 0);
    }

    /// Leaves a function of ST(0) and ST(1) on top, after no pop or one.
    #[inline(never)]
    fn binary(&mut self, function: fn(&mut Context, Number, Number) -> Extended, pops: u8) {
        let mut context = self.context();
        let result = function(&mut context, self.stack.number(0), self.stack.number(1));
        self.deliver(&context, result, pops, pops);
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
            self.stack.set(0, lower);
            self.stack.push(upper);
        }
    }

    #[inline(never)]
    fn remainder(&mut self, is_nearest: bool) {
        let mut context = self.context();
        let (remainder, codes) = context.remainder(self.stack.number(0), self.stack.number(1), is_nearest);
        self.status &= !C2;
        if self.report(&context) {
            self.stack.set(0, remainder);
            if let Some(codes) = codes {
                self.status = self.status & !CONDITION_CODES | codes;
            }
        }
    }

    /// An angle that is out of range sets C2, and stays as it is.
    #[inline(never)]
    fn circular(&mut self, instruction: Instruction) {
        let operation = instruction.operation();
        self.status &= !(C1 | C2);
        if is_out_of_range(self.stack.number(0))
            && (matches!(operation, Fsin | Fcos) || self.stack.has_room())
        {
            self.status |= C2;
            return;
        }
        match operation {
            Fsin => self.unary(|context, x| context.circular(Circular::Sine, x)),
            Fcos => self.unary(|context, x| context.circular(Circular::Cosine, x)),
            Fsincos => self.split(|context, x| {
                let sine = context.circular(Circular::Sine, x);
                context.raised &= !C1;
                [sine, context.circular(Circular::Cosine, x)]
            }),
            _ => self.split(|context, x| {
                let tangent = context.circular(Circular::Tangent, x);
                [tangent, if tangent.unpack().class == Class::Nan { tangent } else { Extended::ONE }]
            }),
        }
    }
}

/// Fills an operand of up to eight bytes. Returns whether there is one.
#[inline(always)]
fn write(operand: &mut [u8], bits: u64) -> bool {
    match operand.len() {
        2 => operand.copy_from_slice(&(bits as u16).to_le_bytes()),
        4 => operand.copy_from_slice(&(bits as u32).to_le_bytes()),
        8 => operand.copy_from_slice(&bits.to_le_bytes()),
        _ => return false,
    }
    true
}
