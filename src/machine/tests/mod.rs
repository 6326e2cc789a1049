//! Properties of binaries' runs: they do not depend on slicing, skipping or copying, and never panic.

mod protected;
mod sound;

use super::state::STATE;
use super::{Config, Input, Machine};
use crate::board::Board;
use crate::hardware::clock::Time;
use crate::hardware::cpu::{Processor, with_each_dispatcher};
use crate::hardware::mouse::{MousePosition, Report};
use crate::mutator::{mutated, rounds};
use crate::pc::line::{COM1_LINE, LineEvent};
use crate::pc::{Program, Random};

/// Hooks the tick, at 1,165 Hz, and the keyboard. The tick's handler patches an immediate in the loop,
/// and the loop patches an opcode of its own. Everything, the timer's count too, goes into BP and on screen.
#[rustfmt::skip]
const SELF_MODIFYING: &[u8] = &[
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

/// Mixes the timer's count into 32-bit registers, FS and the x87, whose division by zero raises IRQ 13.
#[rustfmt::skip]
const WIDE: &[u8] = &[
    0xC7, 0x06, 0x80, 0x00, 0x7B, 0x0B,             // 100 MOV WORD [80h], B7Bh: round up, and report a division by zero
    0xE4, 0x40, 0x66, 0x0F, 0xB6, 0xC8,             // 106 again: IN AL, 40h; MOVZX ECX, AL
    0x66, 0x0F, 0xA5, 0xD5, 0x66, 0x6B, 0xD2, 0x25, // 10C SHLD EBP, EDX, CL; IMUL EDX, 37
    0x66, 0x67, 0x8D, 0x54, 0x8A, 0x01, 0x8E, 0xE2, // 114 LEA EDX, [EDX+ECX*4+1]; MOV FS, DX
    0x66, 0x67, 0x0F, 0xC1, 0x2C, 0x8D, 0, 4, 0, 0, // 11C XADD [ECX*4+400h], EBP
    0xDB, 0xE3, 0xD9, 0x2E, 0x80, 0x00,             // 126 FNINIT; FLDCW [80h]
    0xDB, 0x06, 0x00, 0x04, 0xD9, 0xFE,             // 12C FILD DWORD [400h]; FSIN
    0x80, 0xE1, 0x0F, 0x89, 0x0E, 0x82, 0x00,       // 132 AND CL, 15; MOV [82h], CX
    0xDE, 0x36, 0x82, 0x00, 0xDD, 0x16, 0x00, 0x04, // 139 FIDIV WORD [82h]; FST QWORD [400h]
    0xEB, 0xC3,                                     // 141 JMP again
];

/// Waits for a key by polling, with the time and DOS's idle call in between, and prints it.
#[rustfmt::skip]
const POLLING: &[u8] = &[
    0xB4, 0x2C, 0xCD, 0x21, 0xCD, 0x28,             // 100 MOV AH, 2Ch; INT 21h; INT 28h
    0xB4, 0x01, 0xCD, 0x16, 0x74, 0xF4,             // 106 MOV AH, 1; INT 16h; JZ 100h
    0xB4, 0x01, 0xCD, 0x21, 0xEB, 0xEE,             // 10C MOV AH, 1; INT 21h; JMP 100h
];

/// Polls in a long loop, in which the registers repeat while a variable counts to 256.
#[rustfmt::skip]
const LONG_LOOP: &[u8] = &[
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

/// The state after 300 ms with some typing. `between` is called before each slice, and gives its length.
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
fn a_run_is_the_same_however_time_is_sliced_and_with_either_dispatcher() {
    check_slicing(&[5_000]);
}

#[test]
#[ignore = "slow"]
fn a_run_is_also_the_same_in_tiny_and_in_huge_slices() {
    check_slicing(&[300, 20_000, 900_000]);
}

fn check_slicing(longest_slices: &[usize]) {
    let machines = [(Processor::I486, 8_000), (Processor::I8086, 4_770), (Processor::I286, 15_333)];
    for (seed, code) in [SELF_MODIFYING, POLLING, COUNTING, LONG_LOOP, WIDE].into_iter().enumerate() {
        for &(processor, khz) in &machines[..if code == WIDE { 1 } else { rounds(machines.len()) }] {
            let start = || started("T.COM", code, processor, khz);
            let whole = state_after_typing(start(), |_| u64::MAX);
            for &longest in longest_slices {
                with_each_dispatcher(|| {
                    let mut random = Random::new(seed as u64);
                    let sliced = state_after_typing(start(), |_| 1 + random.below(longest) as u64);
                    assert!(
                        sliced == whole,
                        "program {seed} at {khz} kHz, in slices of up to {longest} clocks"
                    );
                });
            }
        }
    }
}

/// Code that leaves a value in AX, and whether a loop that waits for that value to change must be skipped.
#[rustfmt::skip]
const POLLS: &[(&[u8], bool)] = &[
    (&[0xB4, 0x01, 0xCD, 0x16], true),                                     // INT 16h: peek at a key
    (&[0xE4, 0x64, 0xE4, 0x60], true),                                     // the keyboard controller
    (&[0x31, 0xC0, 0x8E, 0xC0, 0x26, 0xA1, 0x6C, 0x04], true),             // the tick count in memory
    (&[0xB4, 0x00, 0xCD, 0x1A, 0x89, 0xD0], true),                         // INT 1Ah: the tick count
    (&[0xB4, 0x03, 0xCD, 0x10, 0xB4, 0x02, 0xCD, 0x10], true),             // INT 10h: get and set the cursor
    (&[0xB8, 0x03, 0x00, 0xCD, 0x33, 0x89, 0xC8], true),                   // INT 33h: the position
    (&[0xB8, 0x0B, 0x00, 0xCD, 0x33, 0x89, 0xC8], true),                   // INT 33h: the motion counters
    (&[0xBA, 0xFD, 0x03, 0xEC], true),                                     // COM1's line status
    (&[0x31, 0xD2, 0xB4, 0x03, 0xCD, 0x14], true),                         // INT 14h: status
    (&[0x31, 0xD2, 0xB4, 0x0C, 0xCD, 0x14], true),                         // FOSSIL: peek
    (&[0xBA, 0xFD, 0x03, 0xEC, 0xB8, 0x80, 0x16, 0xCD, 0x2F], true),       // a door that yields its time slice
    (&[0xBA, 0xFD, 0x03, 0xEC, 0xB4, 0x0B, 0xCD, 0x21,
       0xB8, 0x80, 0x16, 0xCD, 0x2F], true),                               // one that also polls DOS
    (&[0xB4, 0x0B, 0xCD, 0x21, 0xCD, 0x28], true),                         // DOS: input status, idle
    (&[0xB4, 0x06, 0xB2, 0xFF, 0xCD, 0x21], true),                         // DOS: direct console input
    (&[0xB4, 0x2C, 0xCD, 0x21, 0x89, 0xD0], true),                         // DOS: the time
    (&[0xB8, 0x06, 0x44, 0x31, 0xDB, 0xCD, 0x21], true),                   // IOCTL: input status
    (&[0xD9, 0xE8, 0xDF, 0x1E, 0x04, 0x02, 0x66, 0x31, 0xC0], true),       // FLD1; FISTP; XOR EAX, EAX
    (&[0xD9, 0xF7, 0x31, 0xC0], true),                                     // FINCSTP, which repeats after eight
    (&[0xE4, 0x40, 0xE4, 0x40, 0x24, 0x80], false),                        // the top bit of timer 0
    (&[0xE4, 0x61, 0x24, 0x20], false),                                    // timer 2's output
    (&[0xB0, 0x00, 0xE6, 0x70, 0xE4, 0x71], false),                        // the CMOS clock's seconds
    (&[0xBA, 0xDA, 0x03, 0xEC, 0x24, 0x08], false),                        // vertical retrace
    (&[0xBA, 0xD4, 0x03, 0xEC, 0x40, 0xEE, 0x31, 0xC0], false),            // increments the CRTC's index
    (&[0xBA, 0xC0, 0x03, 0xB0, 0x3F, 0xEE], false),                        // toggles the attribute flip-flop
    (&[0xB8, 0x02, 0x33, 0x80, 0xF2, 0x01, 0xCD, 0x21, 0xB2, 0x00], false), // DOS: swap the BREAK setting
    (&[0xB4, 0x86, 0x31, 0xC9, 0x31, 0xD2, 0xCD, 0x15], false),            // INT 15h: wait for no time
    (&[0xB4, 0x43, 0xBB, 0x01, 0x00, 0xCD, 0x67, 0x31, 0xD2], false),      // EMS: allocate a page
    (&[0xB8, 0x03, 0x00, 0xCD, 0x33, 0x83, 0xC1, 0x08, 0x80, 0xE5, 0x01,   // INT 33h: move the hidden pointer
       0xB8, 0x04, 0x00, 0xCD, 0x33, 0xB9, 0x40, 0x00, 0xE2, 0xFE], false), // right, then delay
];

/// Repeats `poll`, and each time that AX changes, adds timer 0's count to a sum in memory.
fn polling_loop(poll: &[u8]) -> Vec<u8> {
    let back = |length: usize| ((poll.len() + length) as u8).wrapping_neg();
    // CMP AX, [200h]; JE to the start
    let compare = [0x3B, 0x06, 0x00, 0x02, 0x74, back(6)];
    // MOV [200h], AX; IN AL, 40h; ADD [202h], AX; JMP to the start
    let record = [0xA3, 0x00, 0x02, 0xE4, 0x40, 0x01, 0x06, 0x02, 0x02, 0xEB, back(17)];
    [poll, &compare, &record].concat()
}

/// Runs `code` for 850 ms with input from a caller, the keyboard and the mouse, with and without skipping.
/// Returns whether the run with skipping ends in an idle loop.
fn assert_skipping_changes_nothing(code: &[u8], seed: u64) -> bool {
    let [(skipping, skipping_cpus), (plain, plain_cpus)] = [false, true].map(|is_disabled| {
        let (mut machine, mut random) = (started("T.COM", code, Processor::I486, 1_500), Random::new(seed));
        machine.pc().board().idle.is_disabled = is_disabled;
        for input in [
            Input::Line(LineEvent::Opened(COM1_LINE)),
            Input::Line(LineEvent::Received(COM1_LINE, b"hi".into())),
            Input::Text(b"a".into()),
            Input::Mouse(Report { place: MousePosition { x: 9_000, y: 20_000 }, buttons: 1 }),
        ] {
            machine.run_for(Time::from_micros(random.below(60_000) as u64));
            machine.input(input);
        }
        // Runs that have differed may converge again, so the registers are also compared on the way.
        let mut cpus = Vec::new();
        for millis in (250..=850).step_by(20) {
            machine.run_until(Time::from_millis(millis));
            cpus.push(machine.pc().board().cpu);
        }
        (machine, cpus)
    });
    assert!(skipping_cpus == plain_cpus, "seed {seed}: {code:02X?}");
    assert!(state(&skipping) == state(&plain), "seed {seed}: {code:02X?}");
    assert_eq!(skipping.outcome(), plain.outcome(), "seed {seed}: {code:02X?}");
    skipping.is_running() && !skipping.is_computing()
}

#[test]
fn polling_loops_run_the_same_with_and_without_skipping() {
    for (seed, &(poll, must_skip)) in (0..).zip(POLLS) {
        let is_idle = assert_skipping_changes_nothing(&polling_loop(poll), seed);
        assert!(is_idle || !must_skip, "{poll:02X?} is not skipped");
    }
}

/// Each loop has two of [`POLLS`], or one of them after a random call.
fn skip_random_loops(count: u64) {
    let is_idle = |&seed: &u64| {
        let random = &mut Random::new(seed);
        let [first, second] = [(); 2].map(|()| POLLS[random.below(POLLS.len())].0);
        let first = if seed % 3 == 0 { first.to_vec() } else { random_call(random) };
        assert_skipping_changes_nothing(&polling_loop(&[&first, second].concat()), seed)
    };
    let idle_loops = (0..count).filter(is_idle).count();
    assert!(idle_loops as u64 >= count / 8, "only {idle_loops} loops were idle");
}

#[test]
fn random_loops_run_the_same_with_and_without_skipping() {
    with_each_dispatcher(|| skip_random_loops(rounds(24) as u64));
}

#[test]
#[ignore = "slow"]
fn many_more_random_loops_run_the_same_with_and_without_skipping() {
    with_each_dispatcher(|| skip_random_loops(1_000));
}

#[test]
fn only_a_program_that_does_nothing_between_its_polls_is_idle() {
    for (code, is_idle) in [(POLLING, true), (&[0xEB, 0xFE], true), (LONG_LOOP, true), (COUNTING, false)] {
        let mut machine = started("T.COM", code, Processor::I486, 25_000);
        machine.run_for(Time::from_millis(130));
        assert_eq!(machine.is_computing(), !is_idle, "{code:02X?}");
    }
}

#[test]
fn a_board_runs_the_same_after_being_cloned_or_serialised() {
    check_copies(SELF_MODIFYING, Processor::I286);
    check_copies(WIDE, Processor::I486);
}

fn check_copies(code: &[u8], processor: Processor) {
    with_each_dispatcher(|| {
        let start = || started("T.COM", code, processor, 8_000);
        let mut is_cloned = false;
        let replaced = state_after_typing(start(), |machine| {
            let board = &mut *machine.pc().board();
            is_cloned = !is_cloned;
            let copy: Board =
                if is_cloned { board.clone() } else { STATE.decode(&STATE.encode(board)).unwrap() };
            board.exchange(copy);
            1_000_003
        });
        assert!(replaced == state_after_typing(start(), |_| u64::MAX));
    });
}

/// Loads random registers, and calls DOS, the BIOS or a driver.
fn random_call(random: &mut Random) -> Vec<u8> {
    let mut byte = || random.below(256) as u8;
    let mut code = Vec::new();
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
    code
}

/// Random bytes, or more often a run of random calls.
fn random_program(random: &mut Random) -> Vec<u8> {
    if random.below(256) < 80 {
        // Handlers of INT 06h and 0Dh that skip a byte let more of them run.
        let mut code = vec![0xEB, 0x08, 0x55, 0x89, 0xE5, 0xFF, 0x46, 0x02, 0x5D, 0xCF, 0xBA, 0x02, 0x01];
        for vector in [0x06, 0x0D] {
            code.extend([0xB8, vector, 0x25, 0xCD, 0x21]);
        }
        code.extend((0..2_000).map(|_| random.below(256) as u8));
        return code;
    }
    (0..150).flat_map(|_| random_call(random)).collect()
}

fn run_random_programs(count: u64) {
    // One page with a header of two paragraphs and one relocation, and INT 20h.
    let exe = [
        &b"MZ\0\0\x01\0\x01\0\x02\0\x10\0\xFF\xFF\0\0\0\x01\0\0\0\0\0\0\x1C\0\0\0\x02\0\0\0"[..],
        &[0xCD, 0x20, 0, 0],
    ]
    .concat();
    for seed in 0..count {
        let mut random = Random::new(seed);
        let file = if seed % 4 == 0 { mutated(&mut random, &exe) } else { random_program(&mut random) };
        let processor =
            [Processor::I8086, Processor::I286, Processor::I486, Processor::I486, Processor::I486]
                [seed as usize % 5];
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
    with_each_dispatcher(|| run_random_programs(rounds(20) as u64));
}

#[test]
#[ignore = "slow"]
fn many_more_random_programs_never_panic() {
    with_each_dispatcher(|| run_random_programs(3_000));
}
