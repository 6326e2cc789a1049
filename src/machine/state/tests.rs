//! A restored run is the run that was saved, and no file makes b800 panic.

use super::{History, STATE, State};
use crate::hardware::clock::Time;
use crate::hardware::cpu::with_each_dispatcher;
use crate::hardware::mouse::{MousePosition, Report};
use crate::machine::{Config, Input, Machine};
use crate::pc::{Program, Random};
use crate::programs;
use crate::vfs::{Layered, Memory, RestoreScope, Storage};
use ciborium::Value;

/// See `scribe.asm` beside it.
const SCRIBE: &[u8] = include_bytes!("../../../tests/states/SCRIBE.COM");
const END: Time = Time::from_millis(700);

fn unstarted(is_layered: bool) -> Machine {
    let mut base = Memory::default();
    base.insert(&["SCRIBE.COM".into()], Some(SCRIBE.into()));
    base.insert(&["OLD".into()], Some(b"from the base".into()));
    let storage: Box<dyn Storage> = if is_layered {
        Box::new(Layered::new(Box::new(base), Box::new(Memory::default())))
    } else {
        Box::new(base)
    };
    let config = Config { x86_khz: 2_000, ..Config::default() };
    let mut machine = Machine::with(&config, storage, programs::catalog(Vec::new()));
    machine.listen(true);
    machine
}

fn started(is_layered: bool) -> Machine {
    let mut machine = unstarted(is_layered);
    machine.start(&Program::binary("SCRIBE.COM"), &[]);
    machine
}

fn saved(machine: &Machine) -> Vec<u8> {
    machine.with_state(|state| state.encode()).unwrap()
}

fn restore(machine: &mut Machine, file: &[u8]) {
    machine.restore(State::decode(file).unwrap(), RestoreScope::All).unwrap();
}

/// Runs until `end`, with the scripted inputs that fall in that time.
fn play_until(machine: &mut Machine, end: Time) {
    let mouse = Input::Mouse(Report { place: MousePosition { x: 9_000, y: 20_000 }, buttons: 1 });
    let inputs = [(90, Input::Text("a long line of text".into())), (240, mouse), (400, Input::Speed(3_000))];
    for (millis, input) in inputs {
        let time = Time::from_millis(millis);
        if machine.now() < time && time <= end {
            machine.run_until(time);
            machine.input(input);
        }
    }
    machine.run_until(end);
}

fn assert_ends_intact(machine: &mut Machine) {
    machine.press("Esc").unwrap();
    machine.run_for(Time::from_secs(3));
    assert_eq!(machine.outcome(), Some(&Ok(0)), "{}", machine.text());
    assert!(machine.text().contains("whole"));
}

fn restoring_changes_nothing(count: u64) {
    for is_layered in [false, true] {
        let mut straight = started(is_layered);
        play_until(&mut straight, END);
        let (state, sound) = (saved(&straight), straight.take_sound());
        assert!(sound.iter().any(|&sample| sample > 1_000));
        assert_ends_intact(&mut straight);
        for seed in 0..count {
            // Every other instant lies in the busy start, or in the work that follows a tick.
            let random = &mut Random::new(seed);
            let (tick, within) = (random.below(12) as u64 * 65_536 * 12, random.below(60_000) as u64);
            let anywhere = random.below(END.clocks() as usize) as u64;
            let instant = Time::from_clocks(if seed % 2 == 0 { tick + within } else { anywhere });
            let mut machine = started(is_layered);
            play_until(&mut machine, instant);
            let (file, mut heard) = (saved(&machine), machine.take_sound());
            // Into a new machine, or into this one after it has run further.
            match seed % 3 {
                0 => machine = unstarted(is_layered),
                1 => machine.run_for(Time::from_millis(170)),
                _ => assert_ends_intact(&mut machine),
            }
            restore(&mut machine, &file);
            play_until(&mut machine, END);
            heard.extend(machine.take_sound());
            assert!(saved(&machine) == state, "seed {seed}: the state differs");
            assert!(heard == sound, "seed {seed}: the sound differs");
            assert_ends_intact(&mut machine);
        }
    }
}

#[test]
fn saving_and_restoring_at_any_instant_changes_nothing() {
    with_each_dispatcher(|| restoring_changes_nothing(crate::mutator::rounds(8) as _));
}

#[test]
#[ignore = "slow"]
fn saving_and_restoring_at_many_more_instants_changes_nothing() {
    with_each_dispatcher(|| restoring_changes_nothing(150));
}

#[test]
fn restoring_a_state_replaces_a_running_prompt() {
    let mut machine = started(false);
    machine.run_for(Time::from_millis(200));
    let file = saved(&machine);
    machine.type_text("S").unwrap();
    machine.run_for(Time::from_millis(400));
    assert!(machine.text().contains("C:\\>"));
    assert!(machine.with_state(|_| ()).unwrap_err().to_string().contains("built-in program cannot be saved"));
    restore(&mut machine, &file);
    assert_ends_intact(&mut machine);
}

#[test]
fn a_binary_inside_a_prompt_inside_a_binary_comes_back_to_the_first() {
    let mut machine = started(false);
    // MOV AH, 8; INT 21h; RET
    machine.pc().write_file("KEY.COM", &[0xB4, 0x08, 0xCD, 0x21, 0xC3]).unwrap();
    machine.type_text("Skey\r").unwrap();
    machine.run_for(Time::from_millis(600));
    assert_eq!(machine.running_binary().as_deref(), Some("KEY.COM"));
    let mut other = unstarted(false);
    restore(&mut other, &saved(&machine));
    other.type_text("x").unwrap();
    other.run_for(Time::from_millis(100));
    assert_eq!(other.running_binary().as_deref(), Some("SCRIBE.COM"));
    assert_ends_intact(&mut other);
}

#[test]
fn releasing_the_keys_of_a_state_clears_the_shift_flags() {
    let mut machine = started(false);
    machine.run_for(Time::from_millis(100));
    for stroke in crate::machine::key_names::parse_chord("Ctrl+Shift").unwrap() {
        machine.input(Input::Press(stroke));
    }
    let shift_flags = |machine: &Machine| machine.pc().peek(0x40, 0x17) & 0x0F;
    machine.run_for(Time::from_millis(100));
    assert_eq!(shift_flags(&machine), 0b0110);
    let mut state = State::decode(&saved(&machine)).unwrap();
    state.release_keys();
    machine.restore(state, RestoreScope::All).unwrap();
    machine.run_for(Time::from_millis(100));
    assert_eq!(shift_flags(&machine), 0);
}

#[test]
fn a_file_that_is_changed_or_cut_anywhere_is_refused() {
    let mut machine = started(false);
    machine.run_for(Time::from_millis(100));
    let (file, random) = (saved(&machine), &mut Random::new(1));
    for at in (0..40).chain((0..200).map(|_| random.below(file.len()))) {
        let mut changed = file.clone();
        changed[at] ^= 1 << (at % 8);
        assert!(State::decode(&changed).is_err() && State::decode(&file[..at]).is_err(), "{at}");
    }
}

fn leaves<'a>(value: &'a mut Value, path: String, found: &mut Vec<(String, &'a mut Value)>) {
    match value {
        Value::Map(fields) => {
            for (name, value) in fields {
                leaves(value, format!("{path}.{}", name.as_text().unwrap_or("?")), found);
            }
        }
        // The first few stand for the rest.
        Value::Array(items) => {
            for item in items.iter_mut().take(3) {
                leaves(item, format!("{path}[]"), found);
            }
        }
        leaf => found.push((path, leaf)),
    }
}

fn tree_of(machine: &Machine) -> Value {
    STATE.decode(&saved(machine)).unwrap()
}

#[test]
fn fields_are_found_by_name_and_unknown_ones_are_passed_over() {
    let mut machine = started(false);
    machine.run_for(Time::from_millis(200));
    let mut tree = tree_of(&machine);
    let board = tree.as_map_mut().unwrap()[0].1.as_map_mut().unwrap();
    board.push(("coprocessor".into(), Value::Null));
    board.reverse();
    let mut other = unstarted(false);
    restore(&mut other, &STATE.encode(&tree));
    assert!(saved(&other) == saved(&machine));
}

#[test]
fn no_path_in_a_state_leads_off_the_drive() {
    let mut machine = started(false);
    machine.run_for(Time::from_millis(200));
    for name in ["..", "/etc", "", "a/b"] {
        let (mut tree, mut found) = (tree_of(&machine), Vec::new());
        leaves(&mut tree, String::new(), &mut found);
        *found.into_iter().find(|(path, _)| path.ends_with("open_files[].path[]")).unwrap().1 = name.into();
        assert!(State::decode(&STATE.encode(&tree)).is_err(), "{name}");
    }
}

/// The value under these names.
fn field<'a>(tree: &'a mut Value, path: &str) -> &'a mut Value {
    path.split('.').fold(tree, |node, name| {
        &mut node.as_map_mut().unwrap().iter_mut().find(|(key, _)| key.as_text() == Some(name)).unwrap().1
    })
}

#[test]
fn the_xms_blocks_of_the_first_release_load_whole() {
    // Copies 6 bytes from offset 1,024 of handle 2 to the screen.
    #[rustfmt::skip]
    const SHOW: &[u8] = &[
        0xB8, 0x10, 0x43, 0xCD, 0x2F, 0x06, 0x53, 0x89, 0xE5, // MOV AX, 4310h; INT 2Fh; PUSH ES; PUSH BX; MOV BP, SP
        0xBE, 0x13, 0x01, 0xB4, 0x0B, 0xFF, 0x5E, 0x00,       // MOV SI, move; MOV AH, 0Bh; CALL FAR [BP]
        0xEB, 0xFE, 6, 0, 0, 0, 2, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0, 0xB8, // JMP $; move
    ];
    let mut tree: Value = STATE.decode(include_bytes!("../../../tests/formats/state-1.state")).unwrap();
    let contents = [&[0; 1_024][..], b"X\x07M\x07S\x07"].concat();
    let mut blocks = &mut tree;
    for name in ["board", "kernel", "drivers", "xms", "blocks"] {
        let mut fields = blocks.as_map_mut().unwrap().iter_mut();
        blocks = &mut fields.find(|(key, _)| key.as_text() == Some(name)).unwrap().1;
    }
    for (block, (kb, bytes)) in
        blocks.as_array_mut().unwrap().iter_mut().zip([(4_000, vec![]), (96, contents)])
    {
        let fields = [("kb", kb.into()), ("bytes", Value::Bytes(bytes)), ("locks", 0.into())];
        *block = Value::Map(fields.map(|(name, value)| (name.into(), value)).into());
    }
    let mut machine = unstarted(false);
    restore(&mut machine, &STATE.encode(&tree));
    let saved_again = saved(&machine);
    restore(&mut machine, &saved_again);
    machine.pc().write_file("SHOW.COM", SHOW).unwrap();
    machine.start(&Program::binary("SHOW.COM"), &[]);
    machine.run_for(Time::from_millis(50));
    assert!(machine.text().starts_with("XMS"), "{}", machine.text());
}

#[test]
fn time_passes_after_a_state_whose_events_are_long_overdue() {
    let mut machine = started(false);
    machine.input(Input::Press(crate::machine::Keystroke::Character(b'a')));
    machine.run_for(Time::from_millis(200));
    let later = Value::from(1_u64 << 50);
    let mut tree = tree_of(&machine);
    let cycles = field(&mut tree, "board.cpu.cycles").clone();
    for (name, value) in [
        ("now", later.clone()),
        ("caught_up", later.clone()),
        ("sound_card.caught_up", later.clone()),
        ("sound_card.waveform", Value::Null),
        ("pace.origin", Value::Array(vec![later, cycles])),
        ("speaker.listening", false.into()),
        ("serial.receiver.arrival", 0.into()),
        ("serial.modem.hangs_up_at", 0.into()),
    ] {
        *field(&mut tree, &format!("board.bus.devices.{name}")) = value;
    }
    restore(&mut machine, &STATE.encode(&tree));
    assert!(machine.next_event() >= machine.now());
    machine.run_for(Time::from_millis(50));
    assert!(machine.next_event() > machine.now());
}

#[test]
fn a_state_cannot_ask_for_a_speed_that_would_stall_the_host() {
    let mut machine = started(false);
    machine.run_for(Time::from_millis(100));
    for (name, value) in [("board.bus.devices.pace.hz", 401_000_000), ("shell_khz", 401_000)] {
        let mut tree = tree_of(&machine);
        *field(&mut tree, name) = value.into();
        *field(&mut tree, "board.cpu.is_halted") = true.into();
        let state = State::decode(&STATE.encode(&tree)).unwrap();
        assert!(machine.check_speed_of(&state).unwrap_err().to_string().ends_with("--cpu-mhz 401"));
        assert!(
            Machine::new(&Config { x86_khz: 401_000, ..Config::default() }).check_speed_of(&state).is_ok()
        );
    }
}

/// Anybody can write any number into a state and correct its checksum.
#[test]
#[ignore = "slow"]
fn no_number_in_a_state_causes_a_panic() {
    let mut machine = started(false);
    play_until(&mut machine, Time::from_millis(250));
    let tree = tree_of(&machine);
    let mut failures = Vec::new();
    for number in 0.. {
        for value in [0, 0xFF, 0xFFFF, 0xFFFF_FFFF, 1 << 44, u64::MAX] {
            let (mut tree, mut found) = (tree.clone(), Vec::new());
            leaves(&mut tree, String::new(), &mut found);
            let Some((path, leaf)) = found.into_iter().filter(|(_, leaf)| leaf.is_integer()).nth(number)
            else {
                return assert!(failures.is_empty(), "{failures:#?}");
            };
            *leaf = value.into();
            let Ok(state) = State::decode(&STATE.encode(&tree)) else { continue };
            eprintln!("{path} = {value:X}");
            let run = || {
                let mut machine = unstarted(false);
                machine.restore(state, RestoreScope::All).ok();
                machine.press("Esc").unwrap();
                machine.run_for(Time::from_millis(120));
                machine.with_video(|video| video.live_picture(machine.now()).resolved_row(0));
                machine.text()
            };
            if std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).is_err() {
                failures.push(format!("{path} = {value:X}"));
            }
        }
    }
}

#[test]
fn the_history_gives_back_each_moment_and_costs_only_what_changed() {
    let (mut machine, mut history, mut files) = (started(false), History::default(), Vec::new());
    let step = Time::from_millis(100);
    for _ in 0..8 {
        machine.run_for(step);
        history.note(&machine, step).unwrap();
        files.push(saved(&machine));
    }
    assert!(history.store.bytes < 3 * files[0].len() + 8 * 16_384, "{}", history.store.bytes);
    while let Some(file) = files.pop() {
        assert!(history.latest().unwrap().encode() == file);
        assert_eq!(history.step_back(), (!files.is_empty()).then_some(step));
    }
}

#[test]
fn a_full_history_thins_out_and_still_reaches_back_a_minute() {
    let (mut machine, mut history, mut random) = (started(false), History::default(), Random::new(1));
    machine.run_for(Time::from_millis(100));
    // Noise that is shifted shares no piece with what it was, and cannot be compressed.
    let noise = Vec::from_iter((0..1 << 20).map(|_| random.below(256) as u8));
    for moment in 0..50 {
        machine.pc().write_file("NOISE", &noise[moment..]).unwrap();
        history.note(&machine, Time::from_millis(1_500)).unwrap();
        assert!(history.store.bytes <= 32 << 20);
    }
    let steps = Vec::from_iter(std::iter::from_fn(|| history.step_back()).map(Time::as_millis));
    assert!(steps.iter().sum::<u64>() >= 60_000 && steps.len() < 32, "{steps:?}");
    assert!(steps.iter().all(|&step| step <= 4_500), "{steps:?}");
}
