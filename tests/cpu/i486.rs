//! What the 486 adds in real mode, as far as the exercisers leave it out. The values are Intel's.

use super::models::{get, interrupt, stepped, top_of_stack};
use super::rig_with;
use b800::Processor::{I286, I486};
use b800::rig::Rig;

const HLT: u8 = 0xF4;

/// Runs `code` up to its end.
fn ran(code: &[u8], settings: &[(&str, u16)]) -> Rig {
    let mut rig = rig_with(I486, &[code, &[HLT]].concat(), settings);
    rig.run(10_000, false);
    rig
}

fn dword(rig: &Rig, address: usize) -> u32 {
    u32::from_le_bytes([0, 1, 2, 3].map(|distance| rig.peek(address + distance)))
}

#[test]
fn flag_bits_12_to_14_and_the_alignment_check_can_be_set_and_the_id_flag_cannot() {
    // PUSH DWORD 003CF000h; POPFD; PUSHFD
    let rig = ran(&[0x66, 0x68, 0x00, 0xF0, 0x3C, 0x00, 0x66, 0x9D, 0x66, 0x9C], &[]);
    assert_eq!(dword(&rig, 0x2_0FFC), 0x0004_7002);
    assert_eq!(interrupt(&stepped(I486, &[0x0F, 0xA2], &[])), Some((6, 0x100)), "CPUID");
}

#[test]
fn a_division_changes_the_flags_as_intels_does() {
    // Cyrix's keeps them after 5 / 2, and NexGen's keeps the zero flag after 5555h / 2.
    assert_ne!(get(&stepped(I486, &[0xF6, 0xF3], &[("ax", 5), ("bx", 2)]), "flags") & 0xFF, 0x02);
    let rig = stepped(I486, &[0xF7, 0xF1], &[("ax", 0x5555), ("cx", 2), ("flags", 0x40)]);
    assert_eq!((get(&rig, "ax"), get(&rig, "flags") & 0x40), (0x2AAA, 0));
}

#[test]
fn the_status_word_and_sgdt_tell_it_from_a_286() {
    assert_eq!(get(&stepped(I486, &[0x0F, 0x01, 0xE0], &[]), "ax"), 0x0010);
    assert_eq!(stepped(I486, &[0x0F, 0x01, 0x07], &[]).peek(0x3_0005), 0);
}

#[test]
fn fs_and_gs_are_loaded_pushed_and_used() {
    // MOV FS, AX; PUSH FS; POP GS; MOV [GS:2], BX; MOV CX, [FS:2]; MOV DX, GS
    let code =
        [0x8E, 0xE0, 0x0F, 0xA0, 0x0F, 0xA9, 0x65, 0x89, 0x1E, 2, 0, 0x64, 0x8B, 0x0E, 2, 0, 0x8C, 0xEA];
    let rig = ran(&code, &[("ax", 0x5000), ("bx", 0x1234)]);
    assert_eq!((rig.peek(0x5_0002), get(&rig, "cx"), get(&rig, "dx")), (0x34, 0x1234, 0x5000));
    // MOV WORD [2], 6000h; MOV WORD [0], 40h; LSS SP, [0]
    let rig = ran(&[0xC7, 0x06, 2, 0, 0, 0x60, 0xC7, 0x06, 0, 0, 0x40, 0, 0x0F, 0xB2, 0x26, 0, 0], &[]);
    assert_eq!((get(&rig, "ss"), get(&rig, "sp")), (0x6000, 0x40));
}

#[test]
fn an_access_beyond_64_kb_faults_and_on_the_stack_it_is_a_stack_fault() {
    let cases: [(&[u8], u16); 4] = [
        // MOV AL, [DWORD 10000h]
        (&[0x67, 0xA0, 0, 0, 1, 0], 13),
        // MOV EAX, [FFFDh]
        (&[0x66, 0xA1, 0xFD, 0xFF], 13),
        // MOV AX, [BP-1]
        (&[0x8B, 0x46, 0xFF], 12),
        // JMP DWORD FAR 1000h:10000h
        (&[0x66, 0xEA, 0, 0, 1, 0, 0, 0x10], 13),
    ];
    for (code, vector) in cases {
        assert_eq!(interrupt(&stepped(I486, code, &[])), Some((vector, 0x100)), "{code:02X?}");
    }
    assert_eq!(interrupt(&stepped(I486, &[0x66, 0xA1, 0xFC, 0xFF], &[])), None);
}

#[test]
fn the_stack_pointer_wraps_at_64_kb_and_keeps_its_upper_half() {
    // MOV ESP, 12340000h; PUSH AX; MOV [0], ESP; POP AX; MOV [4], ESP
    let code = [0x66, 0xBC, 0, 0, 0x34, 0x12, 0x50, 0x66, 0x89, 0x26, 0, 0, 0x58, 0x66, 0x89, 0x26, 4, 0];
    let rig = ran(&code, &[("ax", 7)]);
    assert_eq!(
        (dword(&rig, 0x3_0000), dword(&rig, 0x3_0004), rig.peek(0x2_FFFE)),
        (0x1234_FFFE, 0x1234_0000, 7)
    );
}

#[test]
fn far_calls_returns_and_frames_take_doublewords() {
    // CALL DWORD FAR 1000h:0109h; HLT; ENTER 8, 2; MOV BX, SP; LEAVE; RETF 4, each with 32-bit operands
    let call = [0x66, 0x9A, 0x09, 0x01, 0, 0, 0, 0x10, HLT];
    let procedure = [0x66, 0xC8, 8, 0, 2, 0x89, 0xE3, 0x66, 0xC9, 0x66, 0xCA, 4, 0];
    let rig = ran(&[&call[..], &procedure].concat(), &[("bp", 0x800)]);
    assert_eq!(
        [0xFFC, 0xFF8, 0xFF4, 0xFEC].map(|offset| dword(&rig, 0x2_0000 + offset)),
        [0x1000, 0x108, 0x800, 0xFF4]
    );
    assert_eq!(["ip", "sp", "bp", "bx"].map(|name| get(&rig, name)), [0x109, 0x1004, 0x800, 0xFE4]);
}

#[test]
fn lock_is_invalid_unless_memory_is_changed() {
    let valid: [&[u8]; 4] =
        [&[0xF0, 0x01, 0x07], &[0xF0, 0x87, 0x07], &[0xF0, 0xFF, 0x07], &[0xF0, 0x0F, 0xAB, 0x07]];
    let invalid: [&[u8]; 4] = [&[0xF0, 0x01, 0xC0], &[0xF0, 0x39, 0x07], &[0xF0, 0x89, 0x07], &[0xF0, 0x90]];
    for (codes, expected) in [(valid, None), (invalid, Some((6, 0x100)))] {
        for code in codes {
            assert_eq!(interrupt(&stepped(I486, code, &[])), expected, "{code:02X?}");
        }
    }
}

#[test]
fn an_instruction_may_have_15_bytes_and_on_the_286_10() {
    for (model, longest) in [(I286, 10), (I486, 15)] {
        let nop =
            |length: usize| interrupt(&stepped(model, &[vec![0x2E; length - 1], vec![0x90]].concat(), &[]));
        assert_eq!([longest, longest + 1, 40].map(nop), [None, Some((13, 0x100)), Some((13, 0x100))]);
    }
}

#[test]
fn the_instructions_for_selectors_are_invalid_in_real_mode() {
    let codes: [&[u8]; 4] = [&[0x63, 0xC0], &[0x0F, 0x00, 0xC0], &[0x0F, 0x02, 0xC0], &[0x0F, 0x03, 0xC0]];
    for code in codes {
        assert_eq!(interrupt(&stepped(I486, code, &[])), Some((6, 0x100)), "{code:02X?}");
    }
}

#[test]
fn push_sp_pushes_the_old_value() {
    assert_eq!(top_of_stack(&stepped(I486, &[0x54], &[])), 0x1000);
}
