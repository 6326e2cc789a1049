//! The same properties in protected mode, and the speed that it brings.

use super::{POLLS, polling_loop, random_call, started, state, state_after_typing};
use crate::board::Board;
use crate::hardware::clock::Time;
use crate::hardware::cpu::{Processor::I486, with_each_dispatcher};
use crate::machine::state::{History, STATE};
use crate::machine::{Config, Input, Machine};
use crate::mutator::rounds;
use crate::pc::{Program, Random};

/// `code` as a DPMI client. It begins at 120h, with ES equal to DS.
#[rustfmt::skip]
fn client(is_32_bit: bool, code: &[u8]) -> Vec<u8> {
    let start = [
        0xB8, 0x87, 0x16, 0xCD, 0x2F,                   // 100 MOV AX, 1687h; INT 2Fh
        0x0E, 0x68, 0x15, 0x01, 0x06, 0x57,             // 105 PUSH CS; PUSH 115h; PUSH ES; PUSH DI
        0x68, 0x00, 0x80, 0x07,                         // 10B PUSH 8000h; POP ES
        0xB8, is_32_bit.into(), 0x00, 0x90, 0x90, 0xCB, // 10F MOV AX, bits; NOP; NOP; RETF
        0x1E, 0x07, 0x90, 0x90, 0x90, 0x90, 0x90, 0x90, // 115 PUSH DS; POP ES
        0x90, 0x90, 0x90,
    ];
    [&start, code].concat()
}

/// Takes the tick and passes it on, and mixes the timer's count into BP between calls to DOS.
#[rustfmt::skip]
const BUSY_CLIENT: &[u8] = &[
    0xB8, 0x04, 0x02, 0xB3, 0x08, 0xCD, 0x31,           // 120 MOV AX, 204h; MOV BL, 8; INT 31h
    0x89, 0x16, 0x00, 0x02, 0x89, 0x0E, 0x02, 0x02,     // 127 MOV [200h], DX; MOV [202h], CX
    0x40, 0x8C, 0xC9, 0xBA, 0x45, 0x01, 0xCD, 0x31,     // 12F INC AX; MOV CX, CS; MOV DX, tick; INT 31h
    0xB4, 0x2C, 0xCD, 0x21, 0xE4, 0x40,                 // 137 again: MOV AH, 2Ch; INT 21h; IN AL, 40h
    0x01, 0xC5, 0x01, 0xFD, 0xD1, 0xC5, 0xEB, 0xF2,     // 13D ADD BP, AX; ADD BP, DI; ROL BP, 1; JMP again
    0x47, 0x2E, 0xFF, 0x2E, 0x00, 0x02,                 // 145 tick: INC DI; JMP FAR [CS:200h]
];

/// CLI; MOV EAX, CR0; INC AX; MOV CR0, EAX
const SWITCH_ON: &[u8] = &[0xFA, 0x0F, 0x20, 0xC0, 0x40, 0x0F, 0x22, 0xC0];
/// DEC AX; MOV CR0, EAX; STI
const SWITCH_OFF: &[u8] = &[0x48, 0x0F, 0x22, 0xC0, 0xFB];
/// MOV AH, 0; INT 16h; MOV AH, 4Ch; INT 21h
const END_AFTER_KEY: &[u8] = &[0xB4, 0x00, 0xCD, 0x16, 0xB4, 0x4C, 0xCD, 0x21];

/// At a speed that protected mode does not raise, so that a test takes little time.
fn started_slowly(code: &[u8]) -> Machine {
    let mut machine = started("T.COM", code, I486, 2_000);
    machine.input(Input::Speed(2_000));
    machine
}

#[test]
fn a_client_runs_the_same_however_it_is_sliced_and_after_being_serialised() {
    let code = client(false, BUSY_CLIENT);
    let whole = state_after_typing(started_slowly(&code), |_| u64::MAX);
    with_each_dispatcher(|| {
        let mut random = Random::new(1);
        assert!(state_after_typing(started_slowly(&code), |_| 1 + random.below(3_000) as u64) == whole);
    });
    let replaced = state_after_typing(started_slowly(&code), |machine| {
        let board = &mut *machine.pc().board();
        let copy: Board = STATE.decode(&STATE.encode(board)).unwrap();
        assert!(copy.is_valid());
        board.exchange(copy);
        400_009
    });
    assert!(replaced == whole);
}

#[test]
fn the_speed_rises_with_the_first_switch_and_returns_at_the_end() {
    for code in [client(true, END_AFTER_KEY), [SWITCH_ON, SWITCH_OFF, END_AFTER_KEY].concat()] {
        let states = [7, u64::MAX].map(|clocks| {
            let mut machine = started("T.COM", &code, I486, 25_000);
            assert_eq!(machine.x86_khz(), 25_000);
            let end = Time::from_millis(3);
            while machine.now() < end {
                machine.run_until(end.min(machine.now() + Time::from_clocks(clocks)));
            }
            assert_eq!(machine.x86_khz(), 66_000);
            machine.press("a").unwrap();
            machine.run_for(Time::from_millis(200));
            assert_eq!((machine.outcome(), machine.x86_khz()), (Some(&Ok(b'a')), 25_000));
            state(&machine)
        });
        assert!(states[0] == states[1]);
    }
}

#[test]
fn a_chosen_or_a_higher_speed_stays() {
    for (cpu_khz, x86_khz) in [(8_000, 8_000), (4_770, 100_000)] {
        let mut machine = Machine::new(&Config { cpu_khz, x86_khz, ..Config::default() });
        machine.pc().write_file("T.COM", &client(false, END_AFTER_KEY)).unwrap();
        machine.start(&Program::binary("T.COM"), &[]);
        machine.run_for(Time::from_millis(50));
        assert!(machine.pc().board().is_valid() && machine.is_running());
        assert_eq!(machine.x86_khz(), x86_khz);
    }
}

#[test]
fn a_client_that_polls_through_the_host_is_skipped_exactly() {
    // MOV DI, 400h; MOV BYTE [DI + 1Dh], 1; MOV AX, 300h; MOV BX, 16h; XOR CX, CX; INT 31h; MOV AX, [DI + 20h]
    let simulated: &[u8] = &[
        0xBF, 0x00, 0x04, 0xC6, 0x45, 0x1D, 0x01, 0xB8, 0x00, 0x03, 0xBB, 0x16, 0x00, 0x31, 0xC9, 0xCD, 0x31,
        0x8B, 0x45, 0x20,
    ];
    // The count is in a register that only the host's record holds while real mode runs.
    let counting = [&[0x46], simulated].concat();
    for (poll, must_skip) in [(POLLS[0].0, true), (simulated, true), (&counting, false)] {
        let [skipping, plain] = [false, true].map(|is_disabled| {
            let mut machine = started_slowly(&client(true, &polling_loop(poll)));
            machine.pc().board().idle.is_disabled = is_disabled;
            machine.run_for(Time::from_millis(100));
            machine.press("a").unwrap();
            machine.run_until(Time::from_millis(520));
            machine
        });
        assert!(skipping.is_running() && state(&skipping) == state(&plain), "{poll:02X?}");
        assert_eq!(skipping.is_computing(), !must_skip, "{poll:02X?}");
    }
}

#[test]
fn a_history_of_15_megabytes_keeps_its_bound_and_costs_only_what_changed() {
    let (mut machine, mut history) = (started_slowly(&client(true, END_AFTER_KEY)), History::default());
    machine.run_for(Time::from_millis(20));
    let mut random = Random::new(1);
    let noise = Vec::from_iter((0..1 << 20).map(|_| random.below(256) as u8));
    for megabyte in 1..15 {
        // Noise that is shifted shares no chunk with what it was.
        machine.pc().board().bus.poke_bytes((megabyte + 1) << 20, &noise[megabyte as usize..]);
    }
    for moment in 0..rounds(8) {
        machine.pc().board().bus.poke_bytes(2 << 20, &noise[100 + moment..]);
        history.note(&machine, Time::from_millis(250)).unwrap();
    }
    let latest = machine.with_state(|state| state.encode()).unwrap();
    assert!(history.latest().unwrap().encode() == latest);
    assert_eq!(std::iter::from_fn(|| history.step_back()).count(), rounds(8) - 1, "none had to be dropped");
}

/// Loads registers with small numbers, likely selectors or noise, and calls the host.
fn random_dpmi_call(random: &mut Random) -> Vec<u8> {
    let mut code = Vec::new();
    for register in [1, 2, 3, 6, 7] {
        let value = match random.below(8) {
            0..3 => random.below(3),
            3 | 4 => 0x9F + 8 * random.below(8),
            5 => random.below(0x2000),
            6 => 0xFFFF_FFFF - random.below(64),
            _ => random.below(1 << 16) << random.below(17),
        };
        code.extend([0x66, 0xB8 + register]);
        code.extend((value as u32).to_le_bytes());
    }
    let (group, functions) =
        [(0, 14), (0, 14), (1, 3), (2, 6), (3, 7), (5, 4), (5, 4), (8, 2), (9, 3), (14, 2)][random.below(10)];
    code.extend([0xB8, random.below(functions) as u8, group, 0xCD, 0x31]);
    code
}

/// Writes noise into the host's tables or its records, through a selector for all of them.
#[rustfmt::skip]
fn random_damage(random: &mut Random) -> Vec<u8> {
    let [low, high, ..] = ([0, 0x80, 0x200, 0x800, 0x1000, 0x3080][random.below(6)] + random.below(0x80)).to_le_bytes();
    vec![
        0x31, 0xC0, 0xB9, 0x01, 0x00, 0xCD, 0x31, 0x93,             // allocate a descriptor, into BX
        0xB8, 0x07, 0x00, 0xB9, 0x11, 0x00, 0x31, 0xD2, 0xCD, 0x31, // its base is 110000h
        0x40, 0xB1, 0x01, 0xCD, 0x31, 0x8E, 0xE3,                   // its limit is 10000h; MOV FS, BX
        0x64, 0xC6, 0x06, low, high, random.below(256) as u8,       // MOV BYTE [FS:offset], noise
    ]
}

/// A handler that skips a byte after each of the common exceptions, so that random code runs for long.
#[rustfmt::skip]
const SKIP_FAULTS: &[u8] = &[
    0xB3, 0x0D, 0xB8, 0x03, 0x02, 0x8C, 0xC9,           // 120 MOV BL, 0Dh; next: MOV AX, 203h; MOV CX, CS
    0xBA, 0x32, 0x01, 0xCD, 0x31, 0xFE, 0xCB,           // 127 MOV DX, handler; INT 31h; DEC BL
    0x79, 0xF2, 0xEB, 0x06,                             // 12E JNS next; JMP past the handler
    0x89, 0xE5, 0xFF, 0x46, 0x06, 0xCB,                 // 132 handler: MOV BP, SP; INC WORD [BP + 6]; RETF
];

/// Level 0, with tables of noise, in which every gate leads back to the noise at 200h.
#[rustfmt::skip]
fn own_protected_mode(random: &mut Random) -> Vec<u8> {
    let mut code = [
        &[0x66, 0x31, 0xDB, 0x8C, 0xCB, 0x66, 0xC1, 0xE3, 0x04][..], // EBX = the base of CS
        &[0x66, 0x01, 0x1E, 0x42, 0x01, 0x66, 0x01, 0x1E, 0x48, 0x01], // ADD [142h], EBX; ADD [148h], EBX
        &[0x66, 0x01, 0x1E, 0x5A, 0x01],                             // ADD [15Ah], EBX
        &[0x0F, 0x01, 0x16, 0x40, 0x01, 0x0F, 0x01, 0x1E, 0x46, 0x01], // LGDT [140h]; LIDT [146h]
        SWITCH_ON,
        &[0xEA, 0x00, 0x02, 0x08, 0x00],                             // JMP 8:200h
    ].concat();
    code.resize(0x40, 0);
    code.extend([0xFF, 0xFF, 0x50, 0x01, 0, 0, 0x7F, 0x00, 0x80, 0x01, 0, 0]);
    code.resize(0x58, 0);
    code.extend([0xFF, 0xFF, 0, 0, 0, 0x9A, [0, 0x40][random.below(2)], 0]);
    code.resize(0x80, 0x92);
    for _ in 0..16 {
        code.extend([random.below(256) as u8, 2 + random.below(7) as u8, 0x08, 0, 0, [0x86, 0x8F][random.below(2)], 0, 0]);
    }
    code
}

fn random_program(seed: u64) -> Vec<u8> {
    let random = &mut Random::new(seed);
    let noise = Vec::from_iter((0..2_000).map(|_| random.below(256) as u8));
    match seed % 4 {
        0 => [own_protected_mode(random), noise].concat(),
        1 => client(false, &[SKIP_FAULTS, &noise].concat()),
        _ => {
            let piece = |_| match random.below(24) {
                0 => random_damage(random),
                1..6 => random_call(random),
                _ => random_dpmi_call(random),
            };
            client(seed % 4 == 2, &Vec::from_iter((0..150).flat_map(piece)))
        }
    }
}

fn run_random_programs(count: u64) {
    // MOV DI, 400h; MOV AX, 500h; INT 31h; MOV AL, [DI + 2]; MOV AH, 4Ch; INT 21h
    let measure =
        client(false, &[0xBF, 0, 4, 0xB8, 0, 5, 0xCD, 0x31, 0x8A, 0x45, 0x02, 0xB4, 0x4C, 0xCD, 0x21]);
    for seed in 0..count {
        let mut machine = started_slowly(&random_program(seed));
        machine.type_text("x\r\x03").unwrap();
        machine.run_for(Time::from_millis(200));
        assert!(machine.pc().board().is_valid(), "seed {seed}: its state would be refused");
        // Whatever it has done, another client can take its place.
        machine.pc().write_file("NEXT.COM", &measure).ok();
        machine.start(&Program::binary("NEXT.COM"), &[]);
        machine.run_for(Time::from_millis(100));
        let has_crashed = matches!(machine.outcome(), Some(Err(error)) if error.status() == 101);
        assert!(!has_crashed, "seed {seed}: {:?}", machine.outcome());
    }
}

#[test]
fn random_code_and_random_dpmi_calls_never_panic() {
    with_each_dispatcher(|| run_random_programs(rounds(40) as u64));
}

#[test]
#[ignore = "slow"]
fn many_more_random_clients_never_panic() {
    with_each_dispatcher(|| run_random_programs(3_000));
}
