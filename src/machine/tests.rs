//! Properties of binaries' runs: the same however time is cut, the same from a copy, and never a panic.

use super::state::STATE;
use super::{Config, Input, Machine};
use crate::board::Board;
use crate::hardware::clock::Time;
use crate::hardware::cpu::Processor;
use crate::mutator::mutated;
use crate::pc::{Program, Random};

/// Hooks the tick, at 1,165 Hz, and the keyboard. The tick's handler patches an immediate in the loop,
/// and the loop patches an opcode of its own. Everything, the timer's count too, goes into BP and on screen.
#[rustfmt::skip]
const RESTLESS: &[u8] = &[
    0xB8, 0x08, 0x25, 0xBA, 0x43, 0x01, 0xCD, 0x21, // 100 MOV AX, 2508h; MOV DX, tick; INT 21h
    0xB8, 0x09, 0x25, 0xBA, 0x4E, 0x01, 0xCD, 0x21, // 108 MOV AX, 2509h; MOV DX, key; INT 21h
    0xB0, 0x00, 0xE6, 0x40, 0xB0, 0x04, 0xE6, 0x40, // 110 MOV AL, 0; OUT 40h, AL; MOV AL, 4; OUT 40h, AL
    0xB8, 0x00, 0xB8, 0x8E, 0xC0,                   // 118 MOV AX, B800h; MOV ES, AX
    0xBB, 0x00, 0x00,                               // 11D again: MOV BX, patched
    0x01, 0xDD,                                     // 120 ADD BP, BX, or SUB
    0x80, 0x36, 0x20, 0x01, 0x28,                   // 122 XOR BYTE [120h], 28h
    0xE4, 0x40, 0x31, 0xC5, 0xD1, 0xC5,             // 127 IN AL, 40h; XOR BP, AX; ROL BP, 1
    0x89, 0xE8, 0x89, 0xE9, 0xB5, 0x00,             // 12D MOV AX, BP; MOV CX, BP; MOV CH, 0
    0x81, 0xE7, 0xFF, 0x07, 0xF3, 0xAB,             // 133 AND DI, 7FFh; REP STOSW
    0xFA, 0xB4, 0x2C, 0xCD, 0x21, 0xFB, 0x01, 0xD5, // 139 CLI; MOV AH, 2Ch; INT 21h; STI; ADD BP, DX
    0xEB, 0xDA,                                     // 141 JMP again
    0x2E, 0x01, 0x0E, 0x1E, 0x01,                   // 143 tick: ADD [CS:11Eh], CX
    0x50, 0xB0, 0x20, 0x90, 0xEB, 0x09,             // 148 PUSH AX; MOV AL, 20h; NOP; JMP end
    0x50, 0xE4, 0x60, 0x01, 0xC5, 0x01, 0xFD,       // 14E key: PUSH AX; IN AL, 60h; ADD BP, AX; ADD BP, DI
    0xB0, 0x20,                                     // 155 MOV AL, 20h
    0xE6, 0x20, 0x58, 0xCF,                         // 157 end: OUT 20h, AL; POP AX; IRET
];

/// Waits for a key by polling, with the time and DOS's idle call in between, and prints it.
#[rustfmt::skip]
const POLLING: &[u8] = &[
    0xB4, 0x2C, 0xCD, 0x21, 0xCD, 0x28,             // 100 MOV AH, 2Ch; INT 21h; INT 28h
    0xB4, 0x01, 0xCD, 0x16, 0x74, 0xF4,             // 106 MOV AH, 1; INT 16h; JZ 100h
    0xB4, 0x01, 0xCD, 0x21, 0xEB, 0xEE,             // 10C MOV AH, 1; INT 21h; JMP 100h
];

/// Polls in a long round, in which the registers repeat while a variable counts to 256.
#[rustfmt::skip]
const LONG_ROUND: &[u8] = &[
    0xB4, 0x01, 0xCD, 0x16,                         // 100 MOV AH, 1; INT 16h
    0x31, 0xC0, 0xFE, 0x06, 0x00, 0x02,             // 104 XOR AX, AX; INC BYTE [200h]
    0x75, 0xF8, 0xEB, 0xF2,                         // 10A JNZ 104h; JMP 100h
];

/// MOV AH, 1; INT 16h; INC WORD [200h]; JMP to the start
const COUNTING: &[u8] = &[0xB4, 0x01, 0xCD, 0x16, 0xFF, 0x06, 0x00, 0x02, 0xEB, 0xF6];

fn started(name: &str, code: &[u8], processor: Processor, khz: u32) -> Machine {
    let mut machine = Machine::new(&Config { processor, x86_khz: khz, ..Config::default() });
    machine.pc().write_file(name, code).unwrap();
    machine.start(&Program::binary(name), &[]);
    machine
}

fn state(machine: &Machine) -> Vec<u8> {
    let mut board = machine.pc().board().clone();
    board.bus.devices.catch_up();
    STATE.encode(&board)
}

/// The state after 300 ms with some typing. `between` is called at each cut, and gives the next slice.
fn state_after_typing(mut machine: Machine, mut between: impl FnMut(&Machine) -> u64) -> Vec<u8> {
    for (millis, text) in [(61, "a"), (62, "Bc"), (190, "d"), (300, "")] {
        let end = Time::from_millis(millis);
        while machine.now() < end {
            let slice = Time::from_clocks(between(&machine));
            machine.run_until(end.min(machine.now() + slice));
        }
        machine.input(Input::Text(text.into()));
    }
    assert!(machine.is_running(), "{:?}", machine.outcome());
    state(&machine)
}

#[test]
fn a_run_is_the_same_however_time_is_sliced() {
    let machines = [(Processor::I286, 8_000), (Processor::I8086, 4_770), (Processor::I286, 33_333)];
    for (seed, code) in [RESTLESS, POLLING, COUNTING, LONG_ROUND].into_iter().enumerate() {
        for (processor, khz) in machines {
            let start = || started("T.COM", code, processor, khz);
            let whole = state_after_typing(start(), |_| u64::MAX);
            for longest in [300, 20_000, 900_000] {
                let mut random = Random::new(seed as u64);
                let sliced = state_after_typing(start(), |_| 1 + random.below(longest) as u64);
                assert!(sliced == whole, "program {seed} at {khz} kHz, in slices of up to {longest} clocks");
            }
        }
    }
}

#[test]
fn skipping_an_idle_loop_changes_nothing() {
    let start = || started("T.COM", POLLING, Processor::I286, 25_000);
    // Each touch from outside makes the search begin again, so it never gets to skip.
    let unskipped = state_after_typing(start(), |machine| {
        assert!(machine.is_computing());
        machine.pc().board().note_external_change();
        150
    });
    assert!(unskipped == state_after_typing(start(), |_| u64::MAX));
}

#[test]
fn only_a_program_that_does_nothing_between_its_polls_is_idle() {
    // XOR AX, AX; MOV DS, AX; MOV AX, [46Ch]; CMP AX, [46Ch]; JE back to the CMP; JMP to the start
    let watching_the_tick =
        [0x31, 0xC0, 0x8E, 0xD8, 0xA1, 0x6C, 0x04, 0x3B, 0x06, 0x6C, 0x04, 0x74, 0xFA, 0xEB, 0xF1];
    for (code, is_idle) in [
        (POLLING, true),
        (&watching_the_tick, true),
        (&[0xEB, 0xFE], true),
        (LONG_ROUND, true),
        (COUNTING, false),
    ] {
        let mut machine = started("T.COM", code, Processor::I286, 25_000);
        machine.run_for(Time::from_millis(130));
        assert_eq!(machine.is_computing(), !is_idle, "{code:02X?}");
    }
}

#[test]
fn a_board_goes_on_alike_after_being_cloned_or_serialised() {
    let start = || started("T.COM", RESTLESS, Processor::I286, 8_000);
    let mut is_cloned = false;
    let replaced = state_after_typing(start(), |machine| {
        let board = &mut *machine.pc().board();
        is_cloned = !is_cloned;
        board.restore_from(match is_cloned {
            true => board.clone(),
            false => STATE.decode::<Board>(&STATE.encode(board)).unwrap(),
        });
        1_000_003
    });
    assert!(replaced == state_after_typing(start(), |_| u64::MAX));
}

/// Random bytes soon meet an invalid opcode, so there are also runs of calls with random registers.
fn random_program(random: &mut Random) -> Vec<u8> {
    let mut byte = || random.below(256) as u8;
    if byte() < 80 {
        return (0..2_000).map(|_| byte()).collect();
    }
    let mut code = Vec::new();
    for _ in 0..150 {
        for register in [1, 2, 3, 5, 6, 7] {
            let (low, high) = if byte() < 128 { (byte() % 8, 0) } else { (byte(), byte()) };
            code.extend([0xB8 + register, low, high]);
        }
        let (vector, function) = match byte() % 16 {
            0 | 1 => (0x10, byte() % 0x1D),
            2 => (0x67, 0x40 + byte() % 0x20),
            3 => ([0x13, 0x15, 0x1A, 0x2F, 0x33][usize::from(byte() % 5)], byte() & byte()),
            4 => (0x33, 0),
            _ => (0x21, 0x0D + byte() % 0x60),
        };
        code.extend([0xB8, if vector == 0x33 { byte() % 0x30 } else { byte() % 8 }, function, 0xCD, vector]);
    }
    code
}

fn run_strangers(count: u64) {
    // One page with a header of two paragraphs and one relocation, and INT 20h.
    let exe = [
        &b"MZ\0\0\x01\0\x01\0\x02\0\x10\0\xFF\xFF\0\0\0\x01\0\0\0\0\0\0\x1C\0\0\0\x02\0\0\0"[..],
        &[0xCD, 0x20, 0, 0],
    ]
    .concat();
    for seed in 0..count {
        let mut random = Random::new(seed);
        let file = if seed % 4 == 0 { mutated(&mut random, &exe) } else { random_program(&mut random) };
        let processor = if seed % 3 == 0 { Processor::I8086 } else { Processor::I286 };
        let mut machine = started("T.EXE", &file, processor, 8_000);
        machine.type_text("x\r\x03").unwrap();
        machine.run_for(Time::from_millis(200));
        let has_crashed =
            |machine: &Machine| matches!(machine.outcome(), Some(Err(error)) if error.status() == 101);
        assert!(!has_crashed(&machine), "seed {seed}: {:?}", machine.outcome());
        assert!(machine.pc().board().is_valid(), "seed {seed}: its state would be refused");
        // Whatever it has done, another program can take its place.
        machine.start(&Program::new("next", "Ends at once", async |_, _| Ok(0)), &[]);
        machine.run_for(Time::from_millis(20));
        assert!(!has_crashed(&machine), "seed {seed}: {:?}", machine.outcome());
    }
}

#[test]
fn random_bytes_random_calls_and_damaged_headers_never_panic() {
    run_strangers(60);
}

#[test]
#[ignore = "slow"]
fn many_more_of_them_never_panic() {
    run_strangers(6_000);
}
