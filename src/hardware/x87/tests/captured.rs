//! Digests of what the x87 of an AMD EPYC does with seeded states, masked and unmasked.
//!
//! Each round is FRSTOR, one instruction and FNSAVE. Left out are the transcendental functions, whose
//! last bits differ among chips, and the instruction and operand pointers.

use super::samples::{Random, encodings};
use super::*;

/// For the opcodes D8h to DFh.
const DIGESTS: [u32; 8] =
    [0xF184_22F2, 0x608F_C540, 0xE012_4ECA, 0xF162_DE4F, 0xD965_1B8C, 0x27CD_70CB, 0xF9CC_F063, 0x10B6_F283];

fn run(instruction: Instruction, state: &mut [u8], operand: &mut [u8]) {
    let origin = Origin { is_protected_mode: true, ..Origin::default() };
    let mut x87 = X87::default();
    x87.execute(decode(0xDD26, true).unwrap(), state, &origin);
    let mut written = operand.to_vec();
    if x87.execute_both_ways(Instruction::from_bits(instruction.to_bits()), &mut written, &origin) {
        operand.copy_from_slice(&written);
    }
    x87.execute(decode(0xDD36, true).unwrap(), state, &origin);
}

#[test]
fn every_instruction_does_what_the_chip_does() {
    // FNV-1a.
    let mut digests = [0x811C_9DC5_u32; 8];
    for (code, instruction) in encodings() {
        if matches!(code, 0xD9F0..=0xD9F3 | 0xD9F9 | 0xD9FB | 0xD9FE | 0xD9FF) {
            continue;
        }
        let digest = &mut digests[usize::from(code >> 8 & 7)];
        let mut random = Random(code.into());
        // The forms with ST(i) come eight times.
        let has_register = length(instruction) == 0 && !(0xD9E0..=0xD9FF).contains(&code);
        for _ in 0..if has_register { 40 } else { 320 } {
            let (mut state, mut operand) = (random.state(), random.operand(length(instruction)));
            run(instruction, &mut state, &mut operand);
            for &byte in state[..12].iter().chain(&state[28..]).chain(operand.iter().take(12)) {
                *digest = (*digest ^ u32::from(byte)).wrapping_mul(0x0100_0193);
            }
        }
    }
    assert_eq!(digests, DIGESTS);
}
