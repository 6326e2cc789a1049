//! Expected values come from Intel's manual, and from mpmath with angles reduced by the 66-bit pi.

use super::*;

const F2XM1: u16 = 0xD9F0;
const FYL2X: u16 = 0xD9F1;
const FPTAN: u16 = 0xD9F2;
const FPATAN: u16 = 0xD9F3;
const FYL2XP1: u16 = 0xD9F9;
const FSINCOS: u16 = 0xD9FB;
const FSIN: u16 = 0xD9FE;
const FCOS: u16 = 0xD9FF;

#[test]
fn results_are_the_nearest_numbers() {
    for (code, x, y, expected) in [
        (FSIN, 0x3FFE_B333_3333_3333_3000, ONE, 0x3FFE_A4EB_734A_30CD_C035),
        (FSIN, 0xC000_A000_0000_0000_0000, ONE, 0xBFFE_9935_786E_7E55_8405),
        (FSIN, 0x403A_DE0B_6B3A_7640_0000, ONE, 0xBFFE_FE29_3239_D98B_5DC4),
        (FSIN, 0x4000_C90F_DAA2_2168_C235, ONE, 0xBFBF_8000_0000_0000_0000),
        (FCOS, 0x3FEE_A7C5_AC47_1B47_8800, ONE, 0x3FFE_FFFF_FFFF_C906_404C),
        (FCOS, 0x4001_8000_0000_0000_0000, ONE, 0xBFFE_A755_3036_D926_0623),
        (FCOS, 0xC008_FA00_0000_0000_0000, ONE, 0x3FFE_8FF8_133C_9F8D_DBA4),
        (F2XM1, 0x3FFE_FD70_A3D7_0A3D_7000, ONE, 0x3FFE_FC76_9E9B_9C35_DB73),
        (F2XM1, 0xBFFE_9999_9999_9999_9800, ONE, 0xBFFD_AE34_BAC4_6AC9_3A33),
        (F2XM1, 0x3F9B_A242_5FF7_5E15_0000, ONE, 0x3F9A_E0F0_6A33_9BB3_D939),
        (FPATAN, 0x3FFF_8000_0000_0000_0000, 0x3FFD_D1EB_851E_B851_E800, 0x3FFD_C737_C094_B172_7286),
        (FPATAN, 0x3FFF_8000_0000_0000_0000, 0x3FFD_D70A_3D70_A3D7_0800, 0x3FFD_CB95_E567_1F98_885F),
        (FPATAN, 0xC000_C000_0000_0000_0000, 0x4001_E000_0000_0000_0000, 0x3FFF_FCE3_591C_6321_A3DF),
        (FPATAN, 0xC001_A000_0000_0000_0000, 0xBFE1_8970_5F41_36B4_A800, 0xC000_C90F_DAA1_EA6F_0281),
        (FYL2X, 0x3FFF_B47A_E147_AE14_7800, 0x4000_C000_0000_0000_0000, 0x3FFF_BE58_D138_6237_E559),
        (FYL2X, 0x3FFE_FFFF_FE52_80D6_5800, ONE, 0xBFE8_9AE8_8054_004D_9197),
        (FYL2X, 0x43E3_BF21_E440_03AC_E000, 0xBFFB_CCCC_CCCC_CCCC_D000, 0xC005_C750_D0C7_1049_D56D),
        (FYL2XP1, 0xBFFD_947A_E147_AE14_7800, ONE, 0xBFFD_FCFB_DD32_EF00_418D),
        (FYL2XP1, 0x3FAB_F796_87AE_D3EE_C800, 0x4000_C000_0000_0000_0000, 0x3FAE_85F2_9F86_96E6_F9B3),
        (FPTAN, 0x3FFF_8000_0000_0000_0000, ONE, 0x3FFF_C759_22E5_F71D_2DC5),
        (FPTAN, 0xBFFF_C8F5_C28F_5C28_F800, ONE, 0xC009_9CF8_7FB9_BF3F_9663),
    ] {
        let mut x87 = X87::with(NEAREST, &[x, y]);
        x87.run(code);
        assert_eq!(x87.st(u32::from(code == FPTAN)), expected, "{code:X} of {x:X}");
        assert_eq!(x87.status.bits() & !C1, PRECISION);
    }
}

#[test]
fn an_angle_of_2_to_the_63_is_out_of_range() {
    let angle = 0x403E_8000_0000_0000_0000;
    for code in [FSIN, FCOS, FSINCOS, FPTAN] {
        check(NEAREST, code, &[angle], angle, C2);
        check(NEAREST, code, &[INFINITY], INDEFINITE, INVALID);
    }
}

#[test]
fn zeros_and_infinities_have_their_own_results() {
    check(NEAREST, FSIN, &[MINUS], MINUS, 0);
    check(NEAREST, FSINCOS, &[ZERO], ONE, 0);
    check(NEAREST, F2XM1, &[MINUS | INFINITY], MINUS | ONE, 0);
    check(NEAREST, FPATAN, &[ONE, MINUS], MINUS, 0);
    check(NEAREST, FPATAN, &[MINUS, ZERO], 0x4000_C90F_DAA2_2168_C235, PRECISION | C1);
    check(NEAREST, FYL2X, &[ZERO, ONE], MINUS | INFINITY, ZERO_DIVIDE);
    check(NEAREST, FYL2X, &[ONE, INFINITY], INDEFINITE, INVALID);
    check(NEAREST, FYL2X, &[MINUS | ONE, ONE], INDEFINITE, INVALID);
    check(NEAREST, FYL2XP1, &[MINUS, TWO], MINUS, 0);
}

#[test]
fn the_logarithm_of_a_power_of_two_is_exact() {
    for control in [NEAREST, DOWN, UP, CHOP] {
        check(control, FYL2X, &[integer(8), ONE], THREE, PRECISION);
    }
}
