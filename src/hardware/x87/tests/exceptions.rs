//! Expected values come from Intel's manual.

use super::samples::{Random, encodings};
use super::*;

const UNMASKED: u16 = 0x0340;
const LARGEST: u128 = 0x7FFE_FFFF_FFFF_FFFF_FFFF;
const LEAST_NORMAL: u128 = 0x0001_8000_0000_0000_0000;

#[test]
fn masked_exceptions_give_their_default_results() {
    check(NEAREST, FSUB, &[INFINITY, INFINITY], INDEFINITE, INVALID);
    check(NEAREST, FADD, &[ONE, 0x3FFF_4000_0000_0000_0000], INDEFINITE, INVALID);
    check(NEAREST, FADD, &[ONE, INFINITY + 1], 0x7FFF_C000_0000_0000_0001, INVALID);
    check(NEAREST, FDIV, &[ONE, MINUS], MINUS | INFINITY, ZERO_DIVIDE);
    check(NEAREST, FMUL, &[LARGEST, TWO], INFINITY, OVERFLOW | PRECISION | C1);
    check(CHOP, FMUL, &[LARGEST, TWO], LARGEST, OVERFLOW | PRECISION);
    check(NEAREST, FDIV, &[LEAST_NORMAL, TWO], 1 << 62, 0);
    check(NEAREST, FDIV, &[3, TWO], 2, DENORMAL | UNDERFLOW | PRECISION | C1);
}

#[test]
fn an_unmasked_exception_in_an_operand_leaves_the_destination() {
    check(UNMASKED, FSQRT, &[MINUS | ONE], MINUS | ONE, INVALID);
    check(UNMASKED, FDIV, &[ONE, ZERO], ONE, ZERO_DIVIDE);
    check(UNMASKED, FADD, &[TWO, 1], TWO, DENORMAL);
}

#[test]
fn an_unmasked_overflow_or_underflow_biases_the_exponent() {
    check(UNMASKED, FMUL, &[LARGEST, TWO], 0x1FFF_FFFF_FFFF_FFFF_FFFF, OVERFLOW);
    check(UNMASKED, FDIV, &[LEAST_NORMAL, TWO], 0x6000_8000_0000_0000_0000, UNDERFLOW);
}

#[test]
fn an_unmasked_overflow_neither_stores_nor_pops() {
    let mut x87 = X87::with(UNMASKED, &[LARGEST]);
    assert_eq!(x87.run(0xDD18), None);
    assert_eq!(x87.status_word(), 0xB888);
}

#[test]
fn the_stack_overflows_and_underflows() {
    check(NEAREST, 0xD9E8, &[TWO; 8], INDEFINITE, INVALID | STACK_FAULT | C1);
    check(UNMASKED, 0xD9E8, &[TWO; 8], TWO, INVALID | STACK_FAULT | C1);
    check(NEAREST, FADD, &[TWO], INDEFINITE, INVALID | STACK_FAULT);
}

#[test]
fn unmasking_a_raised_flag_is_an_error_until_it_is_cleared() {
    let mut x87 = X87::with(NEAREST, &[ONE, ZERO]);
    x87.run(FDIV);
    assert!(!x87.has_error());
    x87.run_with(0xD928, UNMASKED.into());
    assert!(x87.has_error());
    assert_eq!(x87.run(0xDD38), Some(0xB084));
    x87.run(0xDBE2);
    assert_eq!((x87.has_error(), x87.status_word()), (false, 0x3000));
}

#[test]
fn a_damaged_state_causes_no_panic() {
    use super::super::stack::{Register, Tag};
    let mut random = Random(1);
    for (_, instruction) in encodings() {
        for _ in 0..30 {
            let mut x87 = X87 { control: random.next() as u32, ..X87::default() };
            x87.status = Status { flags: random.next() as u32, c1: true, codes: random.next() as u32 };
            for index in 0..7 {
                let value = Extended { significand: random.bits(), sign_exponent: random.bits() as u16 };
                let tag = [Tag::Valid, Tag::Valid, Tag::Zero, Tag::Special][random.next() as usize % 4];
                x87.stack.set(index, Register { value, tag });
            }
            x87.execute(instruction, &mut [0xA5; 108][..length(instruction)], &Origin::default());
        }
    }
}
