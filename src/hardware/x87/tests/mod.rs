mod arithmetic;
mod captured;
mod exceptions;
mod formats;
mod samples;
mod transcendental;

use super::number::Extended;
use super::status::*;
use super::{Instruction, Operand, Origin, X87};

// Control words with every exception masked.
const NEAREST: u16 = 0x037F;
const DOWN: u16 = 0x077F;
const UP: u16 = 0x0B7F;
const CHOP: u16 = 0x0F7F;

// An extended real is written as its 80 bits.
const ZERO: u128 = 0;
const ONE: u128 = 0x3FFF_8000_0000_0000_0000;
const TWO: u128 = 0x4000_8000_0000_0000_0000;
const THREE: u128 = 0x4000_C000_0000_0000_0000;
const INFINITY: u128 = 0x7FFF_8000_0000_0000_0000;
const INDEFINITE: u128 = 0xFFFF_C000_0000_0000_0000;
const MINUS: u128 = 1 << 79;

// The operands of these are ST(0) and ST(1).
const FADD: u16 = 0xD8C1;
const FMUL: u16 = 0xD8C9;
const FSUB: u16 = 0xD8E1;
const FDIV: u16 = 0xD8F1;
const FSQRT: u16 = 0xD9FA;

fn decode(code: u16, is_32_bit: bool) -> Option<Instruction> {
    Instruction::decode((code >> 8) as u8, code as u8, is_32_bit)
}

fn length(instruction: Instruction) -> usize {
    match instruction.operand() {
        Operand::None => 0,
        Operand::Read(length) | Operand::Write(length) => length.into(),
    }
}

fn integer(value: i64) -> u128 {
    let mut x87 = X87::default();
    x87.run_with(0xDF28, value as u128);
    x87.st(0)
}

impl X87 {
    /// Also checks that the fast path does the same, or nothing.
    fn execute_both_ways(&mut self, instruction: Instruction, operand: &mut [u8], origin: &Origin) -> bool {
        let (before, mut fast, mut fast_operand) = (*self, *self, operand.to_vec());
        let is_stored = self.execute(instruction, operand, origin);
        match fast.try_fast(instruction.kind(), instruction, &mut fast_operand, origin) {
            Some(stores) => assert_eq!((fast, stores, &fast_operand[..]), (*self, is_stored, &*operand)),
            None => assert_eq!(fast, before),
        }
        is_stored
    }

    /// `values` begins with ST(0).
    fn with(control: u16, values: &[u128]) -> Self {
        let mut x87 = Self::default();
        x87.run_with(0xD928, control.into());
        for &value in values.iter().rev() {
            x87.run_with(0xDB28, value);
        }
        x87
    }

    /// Runs an opcode and ModR/M byte, and gives what is stored in memory.
    fn run_with(&mut self, code: u16, memory: u128) -> Option<u128> {
        let instruction = decode(code, false).unwrap();
        let mut bytes = memory.to_le_bytes();
        let is_stored =
            self.execute_both_ways(instruction, &mut bytes[..length(instruction)], &Origin::default());
        is_stored.then_some(u128::from_le_bytes(bytes))
    }

    fn run(&mut self, code: u16) -> Option<u128> {
        self.run_with(code, 0)
    }

    fn st(&self, index: u32) -> u128 {
        let Extended { significand, sign_exponent } = self.stack.contents(index);
        u128::from(sign_exponent) << 64 | u128::from(significand)
    }
}

/// Checks ST(0), the exception flags and the condition codes after one instruction.
#[track_caller]
fn check(control: u16, code: u16, values: &[u128], result: u128, status: u32) {
    let mut x87 = X87::with(control, values);
    x87.run(code);
    assert_eq!(
        format!("{:020X} {:04X}", x87.st(0), x87.status.bits()),
        format!("{result:020X} {status:04X}")
    );
}
