//! Where the 8086 and the 286 differ, and what the captured cases leave out. The values are Intel's.

use super::case::stack_address;
use super::{index_of, rig_with};
use b800::Processor::{self, I286, I8086};
use b800::rig::Rig;

const TRAP: u16 = 0x100;

pub fn stepped(model: Processor, code: &[u8], settings: &[(&str, u16)]) -> Rig {
    let mut rig = rig_with(model, code, settings);
    rig.run(1, false);
    rig
}

pub fn get(rig: &Rig, name: &str) -> u16 {
    rig.registers()[index_of(name)]
}

pub fn top_of_stack(rig: &Rig) -> u16 {
    u16::from_le_bytes([0, 1].map(|distance| rig.peek(stack_address(&rig.registers(), distance))))
}

/// The interrupt that has been taken, with the offset that it returns to.
pub fn interrupt(rig: &Rig) -> Option<(u16, u16)> {
    (get(rig, "cs") == 0x4000).then(|| (get(rig, "ip"), top_of_stack(rig)))
}

/// The result on the 8086, then on the 286.
fn on_both<T>(code: &[u8], settings: &[(&str, u16)], look: impl Fn(&Rig) -> T) -> [T; 2] {
    [I8086, I286].map(|model| look(&stepped(model, code, settings)))
}

#[test]
fn flag_bits_12_to_15_are_set_on_one_and_clear_on_the_other() {
    for given in [0x0000, 0xF000] {
        assert_eq!(on_both(&[0x9C], &[("flags", given)], top_of_stack), [0xF002, 0x0002]);
    }
}

#[test]
fn push_sp_and_long_shifts_differ() {
    assert_eq!(on_both(&[0x54], &[], top_of_stack), [0x0FFE, 0x1000]);
    assert_eq!(on_both(&[0xD3, 0xE0], &[("ax", 1), ("cx", 33)], |rig| get(rig, "ax")), [0, 2]);
}

#[test]
fn a_divide_error_returns_to_the_next_instruction_or_to_its_own() {
    let expected = [Some((0, 0x102)), Some((0, 0x100))];
    assert_eq!(on_both(&[0xF7, 0xF1], &[], interrupt), expected);
    assert_eq!(on_both(&[0xD4, 0x00], &[], interrupt), expected);
}

#[test]
fn only_the_286_gives_the_most_negative_quotient_and_ignores_rep_before_idiv() {
    let result = |rig: &Rig| interrupt(rig).is_none().then(|| get(rig, "ax"));
    assert_eq!(on_both(&[0xF6, 0xF9], &[("ax", 0xFF00), ("cx", 2)], result), [None, Some(0x0080)]);
    assert_eq!(on_both(&[0xF7, 0xF9], &[("dx", 0xFFFF), ("cx", 2)], result), [None, Some(0x8000)]);
    assert_eq!(on_both(&[0xF7, 0xF9], &[("dx", 0x8000), ("cx", 0xFFFF)], result), [None, None]);
    assert_eq!(on_both(&[0xF3, 0xF6, 0xF9], &[("ax", 6), ("cx", 2)], result), [Some(0x00FD), Some(0x0003)]);
}

#[test]
fn decimal_adjustment_differs_at_the_edges() {
    let result = |rig: &Rig| (get(rig, "ax"), get(rig, "flags") & 1);
    assert_eq!(on_both(&[0x37], &[("ax", 0x00FF)], result), [(0x0105, 1), (0x0205, 1)]);
    assert_eq!(on_both(&[0x3F], &[("ax", 0x0500), ("flags", 0x10)], result), [(0x040A, 1), (0x030A, 1)]);
    assert_eq!(on_both(&[0x27], &[("ax", 0x009A), ("flags", 0x10)], result), [(0x00A0, 0), (0x0000, 1)]);
    assert_eq!(on_both(&[0x2F], &[("ax", 0x0003), ("flags", 0x10)], result), [(0x00FD, 0), (0x00FD, 1)]);
}

#[test]
fn the_286_faults_at_the_end_of_a_segment() {
    let store = on_both(&[0xA3, 0xFF, 0xFF], &[("ax", 0x1234)], |rig| (interrupt(rig), rig.peek(0x3_0000)));
    assert_eq!(store, [(None, 0x12), (Some((13, 0x100)), 0)]);
    let fetch = on_both(&[0xB0, 0x07], &[("ip", 0xFFFF)], |rig| (interrupt(rig), get(rig, "ax")));
    assert_eq!(fetch, [(None, 7), (Some((13, 0xFFFF)), 0)]);
}

#[test]
fn the_286_refuses_what_the_8086_took_for_something_else() {
    let refused: [&[u8]; 9] = [
        &[0x0F, 0xFF],
        &[0x63, 0],
        &[0x66, 0],
        &[0x8E, 0xC8],
        &[0x8C, 0xE0],
        &[0x8F, 0xC8],
        &[0xC6, 0xC8, 0],
        &[0xFF, 0xF8],
        &[0x8D, 0xC0],
    ];
    for code in refused {
        assert_eq!(on_both(code, &[], interrupt), [None, Some((6, 0x100))], "{code:02X?}");
    }
    assert_eq!(get(&stepped(I8086, &[0x0F], &[]), "cs"), 0, "POP CS");
}

#[test]
fn bound_faults_outside_its_range() {
    for (index, expected) in [(0xFFFE, None), (5, None), (6, Some((5, 0x100))), (0xFFFD, Some((5, 0x100)))] {
        let mut rig = rig_with(I286, &[0x62, 0x07], &[("ax", index)]);
        for (address, byte) in (0x3_0000..).zip([0xFE, 0xFF, 5, 0]) {
            rig.poke(address, byte);
        }
        rig.run(1, false);
        assert_eq!(interrupt(&rig), expected);
    }
}

#[test]
fn the_coprocessor_is_missing_and_the_286_shows_its_status_word() {
    // FNSTSW [0] stores nothing.
    let mut rig = rig_with(I286, &[0xDD, 0x3E, 0, 0], &[]);
    rig.poke(0x3_0000, 0x5A);
    rig.run(1, false);
    assert_eq!((get(&rig, "ip"), rig.peek(0x3_0000)), (0x104, 0x5A));
    assert_eq!(get(&stepped(I286, &[0x0F, 0x01, 0xE0], &[]), "ax"), 0xFFF0);
    // LMSW asks for emulation, and then FNINIT traps.
    let mut rig = stepped(I286, &[0x0F, 0x01, 0xF0, 0xDB, 0xE3], &[("ax", 4)]);
    rig.run(1, false);
    assert_eq!(interrupt(&rig), Some((7, 0x103)));
    assert_eq!(stepped(I286, &[0x0F, 0x01, 0x07], &[]).peek(0x3_0005), 0xFF, "SGDT");
}

#[test]
fn the_trap_follows_each_instruction_but_a_load_of_ss() {
    assert_eq!(on_both(&[0x90], &[("flags", TRAP)], interrupt), [Some((1, 0x101)); 2]);
    let mut rig = stepped(I286, &[0x8E, 0xD0, 0x90], &[("flags", TRAP), ("ax", 0x2000)]);
    assert_eq!(interrupt(&rig), None);
    rig.run(1, false);
    assert_eq!(interrupt(&rig), Some((1, 0x103)));
    let round = stepped(I286, &[0xF3, 0xAA], &[("flags", TRAP), ("cx", 5)]);
    assert_eq!((interrupt(&round), get(&round, "cx")), (Some((1, 0x100)), 4));
}

#[test]
fn a_move_into_its_own_output_repeats_the_pattern() {
    let mut rig = rig_with(I286, &[0xF3, 0xA4, 0xF4], &[("di", 2), ("cx", 100)]);
    rig.poke(0x3_0000, 7);
    rig.run(10_000, false);
    assert_eq!([100, 101, 102].map(|offset| rig.peek(0x3_0000 + offset)), [7, 0, 0]);
}

#[test]
fn a_loop_of_60_000_instructions_runs() {
    // 60,000 times INC AX, twice over: DEC CX; JZ over JMP 0100h; HLT.
    let code = [
        vec![0x40; 60_000],
        vec![0x49, 0x74, 0x03, 0xE9],
        60_006u16.wrapping_neg().to_le_bytes().into(),
        vec![0xF4],
    ]
    .concat();
    let mut rig = rig_with(I286, &code, &[("cx", 2)]);
    rig.run(1_000_000, false);
    assert_eq!(get(&rig, "ax"), (120_000 % 0x1_0000) as u16);
}
