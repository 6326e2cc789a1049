//! Delay loops against Intel's tables.

use super::rig_with;
use b800::Processor::{I286, I486, I8086};

/// The cycles of one round of a loop that runs CX times and ends in HLT.
fn round(model: b800::Processor, code: &[u8]) -> u64 {
    let cycles = |count| rig_with(model, code, &[("cx", count)]).run(1_000_000, false);
    (cycles(1_100) - cycles(100)) / 1_000
}

#[test]
fn loop_takes_17_cycles_on_the_8086_and_8_and_the_next_instructions_bytes_on_the_286() {
    assert_eq!([I8086, I286].map(|model| round(model, &[0xE2, 0xFE, 0xF4])), [17, 10]);
}

#[test]
fn counting_down_with_a_jump_takes_the_sum_of_its_parts() {
    assert_eq!([I8086, I286].map(|model| round(model, &[0x49, 0x75, 0xFD, 0xF4])), [2 + 16, 2 + 9]);
}

#[test]
fn a_repeated_move_and_a_multiplication_cost_what_the_tables_say() {
    assert_eq!([I8086, I286].map(|model| round(model, &[0xF3, 0xA5, 0xF4])), [17, 4]);
    assert_eq!(round(I286, &[0xF7, 0xE3, 0xE2, 0xFC, 0xF4]), 21 + 10);
    assert!((118 + 17..=133 + 17).contains(&round(I8086, &[0xF7, 0xE3, 0xE2, 0xFC, 0xF4])));
}

#[test]
fn in_real_mode_the_486_keeps_the_286s_pace() {
    let loops: [&[u8]; 3] = [&[0xE2, 0xFE, 0xF4], &[0xF3, 0xA5, 0xF4], &[0xF7, 0xE3, 0xE2, 0xFC, 0xF4]];
    assert_eq!(loops.map(|code| round(I486, code)), [10, 4, 21 + 10]);
}
