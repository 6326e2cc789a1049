//! Expected values come from Intel's manual.

use super::*;

#[test]
fn each_format_holds_minus_1234() {
    for (load, store, bits) in [
        (0xD900, 0xD918, 0xC49A_4000),
        (0xDD00, 0xDD18, 0xC093_4800_0000_0000),
        (0xDB28, 0xDB38, 0xC009_9A40_0000_0000_0000),
        (0xDF00, 0xDF18, 0xFB2E),
        (0xDB00, 0xDB18, 0xFFFF_FB2E),
        (0xDF28, 0xDF38, 0xFFFF_FFFF_FFFF_FB2E),
        (0xDF20, 0xDF30, 0x8000_0000_0000_0000_1234),
    ] {
        let mut x87 = X87::default();
        assert_eq!(x87.run_with(load, bits), None);
        assert_eq!(x87.st(0), 0xC009_9A40_0000_0000_0000);
        assert_eq!((x87.run(store), x87.status_word()), (Some(bits), 0));
    }
}

#[test]
fn a_number_that_does_not_fit_is_stored_as_the_indefinite() {
    for (store, value, bits, status) in [
        (0xDF10, -32_768, 0x8000, 0),
        (0xDF10, 32_768, 0x8000, INVALID),
        (0xDF30, 10i64.pow(18) - 1, 0x99_9999_9999_9999_9999, 0),
        (0xDF30, 10i64.pow(18), INDEFINITE, INVALID),
    ] {
        let mut x87 = X87::with(NEAREST, &[integer(value)]);
        assert_eq!((x87.run(store), x87.status.bits()), (Some(bits), status));
    }
}

/// After an FADD at 1234:5678 of the single real at 9ABC:DEF0.
fn after_fadd(is_protected_mode: bool) -> (X87, Origin) {
    let origin = Origin {
        code_selector: 0x1234,
        code_offset: 0x5678,
        data_selector: 0x9ABC,
        data_offset: 0xDEF0,
        is_protected_mode,
    };
    let mut x87 = X87::with(NEAREST, &[ONE]);
    x87.execute(decode(0xD806, false).unwrap(), &mut [0; 4], &origin);
    (x87, Origin { is_protected_mode, ..Origin::default() })
}

#[test]
fn the_environment_has_four_formats() {
    const ONES: u16 = 0xFFFF;
    let formats: [(bool, &[u16]); 4] = [
        (false, &[0x037F, 0x3800, 0x3FFF, 0x79B8, 0x1006, 0x8AB0, 0xA000]),
        (true, &[0x037F, 0x3800, 0x3FFF, 0x5678, 0x1234, 0xDEF0, 0x9ABC]),
        (
            false,
            &[0x037F, ONES, 0x3800, ONES, 0x3FFF, ONES, 0x79B8, ONES, 0x1006, 0, 0x8AB0, ONES, 0xA000, 0],
        ),
        (true, &[0x037F, ONES, 0x3800, ONES, 0x3FFF, ONES, 0x5678, 0, 0x1234, 6, 0xDEF0, 0, 0x9ABC, ONES]),
    ];
    for (is_protected_mode, words) in formats {
        let (mut x87, origin) = after_fadd(is_protected_mode);
        let [fnsave, frstor, fnstenv] =
            [0xDD30, 0xDD20, 0xD930].map(|code| decode(code, words.len() > 7).unwrap());
        let mut state = vec![0; length(fnsave)];
        assert!(x87.execute(fnsave, &mut state, &origin));
        assert_eq!((x87.status_word(), x87.stack.tag_word()), (0, 0xFFFF));
        assert_eq!(Extended::read(&state[2 * words.len()..]), Extended::ONE);

        let mut x87 = X87::default();
        assert!(!x87.execute(frstor, &mut state, &origin));
        let mut environment = vec![0; length(fnstenv)];
        assert!(x87.execute(fnstenv, &mut environment, &origin));
        assert_eq!(environment, Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes())));
        assert_eq!(x87.st(0), ONE);
    }
}

#[test]
fn later_and_reserved_instructions_are_invalid() {
    for code in [0xDAC0, 0xDBD8, 0xDBF0, 0xDFE8, 0xDB08, 0xDD08, 0xDF08, 0xD908, 0xD9D1, 0xD9EF, 0xDED8] {
        assert!(decode(code, false).is_none(), "{code:X}");
    }
}

#[test]
fn only_the_no_wait_instructions_do_not_wait() {
    let codes = samples::encodings().filter(|(_, instruction)| !instruction.waits()).map(|(code, _)| code);
    let expected = [0xD936, 0xD93E, 0xDBE0, 0xDBE1, 0xDBE2, 0xDBE3, 0xDBE4, 0xDD36, 0xDD3E, 0xDFE0];
    assert_eq!(Vec::from_iter(codes), expected);
}
