//! The sound card under slicing, listening, saving and edited states.

use super::started;
use crate::machine::state::{STATE, State};
use crate::vfs::RestoreScope;
use crate::{Config, Machine, Processor, Random, SoundCard, Time};
use ciborium::Value;

/// Keeps changing the 256 bytes at 80000h. Its handler of IRQ 7 adds up the DMA addresses that it reads.
#[rustfmt::skip]
const PLAYER: &[u8] = &[
    0xB8, 0x0F, 0x25, 0xBA, 0x14, 0x01, 0xCD, 0x21, // 100 MOV AX, 250Fh; MOV DX, 114h; INT 21h
    0xB8, 0x00, 0x80, 0x8E, 0xC0,                   // 108 MOV AX, 8000h; MOV ES, AX
    0xFE, 0xC3, 0x26, 0x00, 0x1F, 0xEB, 0xF9,       // 10D INC BL; ADD [ES:BX], BL; JMP 10Dh
    0xBA, 0x2E, 0x02, 0xEC, 0xE4, 0x02, 0x00, 0xC1, // 114 MOV DX, 22Eh; IN AL, DX; IN AL, 2; ADD CL, AL
    0xB0, 0x20, 0xE6, 0x20, 0xCF,                   // 11C MOV AL, 20h; OUT 20h, AL; IRET
];
const END: Time = Time::from_millis(120);

/// Plays a note and all the drums, and the buffer in blocks of 100 bytes.
fn playing(is_listening: bool) -> Machine {
    let mut machine = started("T.COM", PLAYER, Processor::I486, 2_000);
    machine.listen(is_listening);
    machine.run_for(Time::from_millis(20));
    let dma = [(0x0B, 0x59), (0x83, 8), (0x03, 0xFF), (0x03, 0), (0x0A, 1), (0x21, 0)];
    let dsp = [0xD1, 0x40, 165, 0x48, 99, 0, 0x1C].map(|byte| (0x22C, byte));
    let envelopes = (0x60..0x76).map(|register| (register, 0xC4));
    let fm = envelopes.chain([(0x23, 0xE1), (0xB0, 0x31), (0xB7, 0x09), (0xB8, 0x0A), (0xBD, 0x3F), (4, 3)]);
    let fm = fm.flat_map(|(register, byte)| [(0x388, register), (0x389, byte)]);
    for (port, byte) in dma.into_iter().chain(dsp).chain(fm) {
        machine.pc().write_port(port, byte);
    }
    machine.settle();
    machine
}

fn saved(machine: &Machine) -> Vec<u8> {
    machine.with_state(|state| state.encode()).unwrap()
}

fn restored(file: &[u8], config: &Config) -> Option<Machine> {
    let mut machine = Machine::new(config);
    machine.listen(true);
    machine.restore(State::decode(file).ok()?, RestoreScope::All).unwrap();
    Some(machine)
}

#[test]
fn slicing_and_restoring_change_neither_the_state_nor_the_sound() {
    let mut whole = playing(true);
    whole.run_until(END);
    let sound = whole.take_sound();
    assert!(sound.iter().any(|&sample| sample > 10_000));
    let (mut machine, mut heard, mut random) = (playing(true), Vec::new(), Random::new(1));
    while machine.now() < END {
        machine.run_until(END.min(machine.now() + Time::from_clocks(random.below(9_000) as u64)));
        heard.extend(machine.take_sound());
        if random.below(60) == 0 {
            machine = restored(&saved(&machine), &Config::default()).unwrap();
        }
    }
    assert!(heard == sound);
    assert!(super::state(&machine) == super::state(&whole));
}

#[test]
fn a_listener_changes_nothing() {
    let [heard, unheard] = [true, false].map(|is_listening| {
        let mut machine = playing(is_listening);
        machine.run_until(END);
        // This discards the waveform of both.
        machine.listen(true);
        machine.listen(false);
        super::state(&machine)
    });
    assert!(heard == unheard);
}

#[test]
fn a_loop_that_polls_the_card_is_skipped_exactly() {
    // A short silence with the DSP's busy bit and the second timer, and a long one with neither.
    for (length, timers, status) in [(0x03, 0x02, 0x2C), (0x1F, 0x00, 0x2E)] {
        #[rustfmt::skip]
        let code = [
            0xBA, 0x2C, 0x02, 0xB0, 0x80, 0xEE,         // 100 MOV DX, 22Ch; MOV AL, 80h; OUT DX, AL
            0xB0, length, 0xEE, 0xEE,                   // 106 MOV AL, length; OUT DX, AL; OUT DX, AL
            0xBA, 0x88, 0x03, 0xB8, 0x04, timers, 0xEF, // 10A MOV DX, 388h; MOV AX, timers:04; OUT DX, AX
            0xBA, 0x88, 0x03, 0xEC, 0x88, 0xC3,         // 111 MOV DX, 388h; IN AL, DX; MOV BL, AL
            0xBA, 0x2E, 0x02, 0xEC, 0xB2, status, 0xEC, // 117 MOV DX, 22Eh; IN AL, DX; MOV DL, status; IN AL, DX
            0xEB, 0xF1,                                 // 11E JMP 111h
        ];
        assert!(super::assert_skipping_changes_nothing(&code, 1), "{length}");
    }
}

#[test]
fn a_state_brings_its_own_card_and_blaster_follows() {
    let mut old = Machine::new(&Config::default());
    let state = State::decode(include_bytes!("../../../tests/formats/state-1.state")).unwrap();
    old.restore_without_drives(state);
    assert_eq!((old.pc().read_port(0x388), old.pc().view().environment.get("BLASTER")), (0xFF, None));
    let without = Config { sound_card: SoundCard::None, ..Config::default() };
    let new = restored(&saved(&playing(false)), &without).unwrap();
    assert_eq!(new.pc().view().environment["BLASTER"], "A220 I7 D1 T3");
}

/// The numbers of the sound card, but only two items of each array.
fn numbers<'a>(value: &'a mut Value, is_wanted: bool, found: &mut Vec<&'a mut Value>) {
    match value {
        Value::Map(fields) => {
            for (name, field) in fields {
                numbers(field, is_wanted || name.as_text() == Some("sound_card"), found);
            }
        }
        Value::Array(items) => {
            for item in items.iter_mut().take(2) {
                numbers(item, is_wanted, found);
            }
        }
        Value::Integer(_) if is_wanted => found.push(value),
        _ => {}
    }
}

#[test]
#[ignore = "slow"]
fn no_number_of_a_playing_card_causes_a_panic() {
    let mut machine = playing(true);
    machine.run_until(Time::from_millis(30));
    let tree: Value = STATE.decode(&saved(&machine)).unwrap();
    for index in 0.. {
        for number in [0, 0xFF, 0x7FFF, 0xFFFF, 0xFFFF_FFFF, 1 << 43, u64::MAX] {
            let (mut tree, mut found) = (tree.clone(), Vec::new());
            numbers(&mut tree, false, &mut found);
            let Some(leaf) = found.into_iter().nth(index) else { return assert!(index > 30) };
            *leaf = number.into();
            if let Some(mut machine) = restored(&STATE.encode(&tree), &Config::default()) {
                machine.run_for(Time::from_millis(15));
                assert!(machine.next_event() > machine.now());
            }
        }
    }
}
