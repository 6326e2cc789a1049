//! Expected values come from arithmetic and from Intel's manual.

use super::*;

#[test]
fn a_third_is_rounded_by_each_mode_and_precision() {
    check(NEAREST, FDIV, &[ONE, THREE], 0x3FFD_AAAA_AAAA_AAAA_AAAB, PRECISION | C1);
    check(DOWN, FDIV, &[ONE, THREE], 0x3FFD_AAAA_AAAA_AAAA_AAAA, PRECISION);
    check(DOWN, FDIV, &[MINUS | ONE, THREE], 0xBFFD_AAAA_AAAA_AAAA_AAAB, PRECISION | C1);
    check(UP, FDIV, &[MINUS | ONE, THREE], 0xBFFD_AAAA_AAAA_AAAA_AAAA, PRECISION);
    check(CHOP, FDIV, &[ONE, THREE], 0x3FFD_AAAA_AAAA_AAAA_AAAA, PRECISION);
    check(0x027F, FDIV, &[ONE, THREE], 0x3FFD_AAAA_AAAA_AAAA_A800, PRECISION);
    check(0x007F, FDIV, &[ONE, THREE], 0x3FFD_AAAA_AB00_0000_0000, PRECISION | C1);
}

#[test]
fn a_tie_goes_to_the_even_number() {
    let half_unit = 0x3FBF_8000_0000_0000_0000;
    check(NEAREST, FADD, &[ONE, half_unit], ONE, PRECISION);
    check(NEAREST, FADD, &[ONE + 1, half_unit], ONE + 2, PRECISION | C1);
    check(NEAREST, FADD, &[ONE, half_unit + 1], ONE + 1, PRECISION | C1);
    check(NEAREST, FADD, &[0x3FFF_FFFF_FFFF_FFFF_FFFF, half_unit], TWO, PRECISION | C1);
}

#[test]
fn a_difference_of_zero_is_negative_only_when_rounding_down() {
    check(NEAREST, FSUB, &[THREE, THREE], ZERO, 0);
    check(DOWN, FSUB, &[THREE, THREE], MINUS, 0);
    check(UP, FADD, &[MINUS, MINUS], MINUS, 0);
}

#[test]
fn the_root_of_a_square_is_exact() {
    for root in (1..3_000_000_000).step_by(2_999_999) {
        check(UP, FSQRT, &[integer(root * root)], integer(root), 0);
    }
    check(NEAREST, FSQRT, &[TWO], 0x3FFF_B504_F333_F9DE_6484, PRECISION);
    check(NEAREST, FSQRT, &[0x4000_FFFF_FFFF_FFFF_FFFF], 0x3FFF_FFFF_FFFF_FFFF_FFFF, PRECISION);
    check(NEAREST, FSQRT, &[MINUS], MINUS, 0);
}

#[test]
fn a_remainder_leaves_three_bits_of_its_quotient() {
    check(NEAREST, 0xD9F8, &[integer(17), THREE], TWO, C0 | C1);
    check(NEAREST, 0xD9F5, &[integer(17), THREE], MINUS | ONE, C0 | C3);
}

#[test]
fn a_partial_remainder_is_completed_by_repeating_it() {
    // 2^1001 is 2 modulo 3.
    let mut x87 = X87::with(NEAREST, &[TWO + (1000 << 64), THREE]);
    x87.run(0xD9F8);
    assert_eq!(x87.status.bits(), C2);
    while x87.status.bits() & C2 != 0 {
        x87.run(0xD9F8);
    }
    assert_eq!(x87.st(0), TWO);
}

#[test]
fn fscale_undoes_fxtract() {
    let mut x87 = X87::with(NEAREST, &[integer(-96)]);
    x87.run(0xD9F4);
    assert_eq!([x87.st(0), x87.st(1)], [0xBFFF_C000_0000_0000_0000, integer(6)]);
    x87.run(0xD9FD);
    assert_eq!(x87.st(0), integer(-96));
}

#[test]
fn comparisons_and_fxam_set_the_condition_codes() {
    check(NEAREST, 0xD8D1, &[MINUS | TWO, MINUS | ONE], MINUS | TWO, C0);
    check(NEAREST, 0xD8D1, &[ZERO, MINUS], ZERO, C3);
    check(NEAREST, 0xD8D1, &[ONE, INDEFINITE], ONE, C3 | C2 | C0 | INVALID);
    check(NEAREST, 0xDDE1, &[ONE, INDEFINITE], ONE, C3 | C2 | C0);
    for (value, codes) in [(ONE, C2), (MINUS, C3 | C1), (INFINITY, C2 | C0), (1, C3 | C2), (1 << 64, 0)] {
        check(NEAREST, 0xD9E5, &[value], value, codes);
    }
}

#[test]
fn pi_follows_the_rounding_control_and_raises_nothing() {
    check(NEAREST, 0xD9EB, &[], 0x4000_C90F_DAA2_2168_C235, 0);
    check(CHOP, 0xD9EB, &[], 0x4000_C90F_DAA2_2168_C234, 0);
}
