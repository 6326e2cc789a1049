//! Seeded noise, for the hardware, the parsers and every program.

use crate::mutator::{mutated, rounds};
use b800::{Adapter, Config, Machine, Phosphor, Random, Time};
use std::fs;

const CRASHED: u8 = 101;

fn random_hardware_scripts(rounds: u64) {
    let folder = tempfile::tempdir().unwrap();
    let mut crashes = 0;
    for seed in 0..rounds {
        let mut random = Random::new(seed);
        let mut script = format!(
            "machine --adapter {} --wav n.wav --gif n.gif\n",
            ["vga", "cga", "mda"][seed as usize % 3]
        );
        for _ in 0..1_000 {
            let mut word = || {
                [random.below(4), random.below(0x30), random.below(0x2000), random.below(0x1_0000), 0xFFFF]
                    [random.below(5)]
            };
            let [a, b, c, d, e] = [(); 5].map(|()| word());
            let port =
                [0x21, 0x40, 0x60, 0x3B0, 0x3C0, 0x3C8, 0x3D4, 0x3F8][random.below(8)] + random.below(8);
            script += &match random.below(12) {
                0..=2 => format!("out {port:X} {:X} {:X}", a & 0xFF, b & 0xFF),
                3 => format!("in {port:X}"),
                4 => format!("poke 40:{:X} {:X} {:X}", random.below(0xD0), a & 0xFF, b & 0xFF),
                5 => format!("poke {a:X}:{b:X} {:X}", c & 0xFF),
                6 => format!("scancode {:X} {:X}", random.below(256), random.below(256)),
                7 | 8 => format!(
                    "int 10 AX={:02X}{:02X} BX={b:X} CX={:X} DX={d:X} ES={e:X} BP={a:X}",
                    random.below(0x1B),
                    a & 0x3F,
                    c & 0x3FF
                ),
                9 => format!(
                    "int {} AX={:X}{:02X} BX={b:X} CX={c:X} DX={d:X}",
                    ["16", "1A"][a % 2],
                    [1, 2, 3, 5, 0x11, 0x12][b % 6],
                    e & 0xFF
                ),
                10 => format!("int 1A AX=0{}00 CX={c:X} DX={d:X}", random.below(8)),
                _ => format!("sleep {}us", random.below(9_000)),
            };
            script.push('\n');
        }
        script += "screenshot n.png\ntext -";
        let ended = crate::common::run(folder.path(), &["headless", "--script", "-"], &script);
        // The noise may overwrite an interrupt vector, and a crash ends the script.
        if ended.status == 1 && ended.stderr.contains("an interrupt handler failed: ") {
            crashes += 1;
            continue;
        }
        assert_eq!(ended.status, 0, "seed {seed}: {}", ended.stderr);
        let widths: Vec<usize> = ended.stdout.lines().map(|line| line.chars().count()).collect();
        assert!(widths[0] > 0 && widths.iter().all(|&width| width == widths[0]), "seed {seed}");
    }
    assert!(crashes <= rounds / 2, "{crashes} of {rounds} scripts ended early");
}

#[test]
fn random_port_memory_and_bios_calls_do_no_harm() {
    random_hardware_scripts(rounds(8) as _);
}

#[test]
#[ignore = "slow"]
fn many_random_port_memory_and_bios_calls_do_no_harm() {
    random_hardware_scripts(300);
}

#[test]
fn a_damaged_script_passes_or_is_refused_with_its_line() {
    let sound = "version 1\nmachine --adapter cga --date 1990-01-01T10:00:00 --env A=b\nfile a/B text \"x\\x1b\"\nfolder d\n\
        type \"a\\r\"\nkey Ctrl++\nhold KeyA\nrelease KeyA\nline 1 send \"x\"\nsleep 1.5ms\nat 2s\nwait /^ +$/ 1s\nwait-quiet\n\
        expect-not \"z\"\nout 61 0\npoke 40:17 0\npeek 0:0 2\nint 10 AX=0E41\nshow AX ZF\nscancode 1E 9E\n";
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Random::new(1));
    for number in 0..400 {
        fs::write(folder.path().join(format!("{number}.script")), mutated(&mut random, sound.as_bytes()))
            .unwrap();
    }
    let ended = crate::common::run(folder.path(), &["test", "."], "");
    let failed = ended.stdout.matches("... FAILED").count();
    assert!(ended.stderr.is_empty() && (1..400).contains(&failed), "{}", ended.stderr);
    assert_eq!(ended.stdout.matches(".script:").count(), failed);
}

#[test]
fn damaged_ansi_art_is_typed_to_its_end() {
    let art = "\x1b[2J\x1b[1;33;44m\x1b[25;79Hab\x1b[s\x1b[9A\x1b[K\x1b[=7l\t\x1b[0;1;\"x\"p\x1b]t\x07\x1b[38;2;1;2;3m\x1b[u\x1b[=3h\r\n";
    let mut random = Random::new(2);
    let mut machine = Machine::new(&Config::default());
    machine
        .pc()
        .write_file(
            "A",
            &(0..rounds(2_000))
                .flat_map(|_| mutated(&mut random, art.as_bytes()))
                .filter(|&byte| byte != 0x1A)
                .collect::<Vec<_>>(),
        )
        .unwrap();
    machine.start_named("type", &["A"]).unwrap();
    machine.run_for(Time::from_secs(60));
    assert_eq!(machine.outcome(), Some(&Ok(0)));
}

/// Every program that reads the keyboard, with arguments that keep it reading.
const INTERACTIVE: [&str; 12] = [
    "slither",
    "slither SYMBOLS COLORS",
    "termset",
    "decwar",
    "decwar --robots 3",
    "decwar --watch",
    "term 127.0.0.1:1",
    "addchar",
    "hof --demo",
    "giveplan --demo",
    "shell",
    "menu",
];

fn random_key(random: &mut Random) -> String {
    const NAMED: [&str; 25] = [
        "Enter",
        "Enter",
        "Enter",
        "Enter",
        "Enter",
        "Space",
        "Up",
        "Down",
        "Down",
        "Left",
        "Right",
        "PgUp",
        "PgDn",
        "Home",
        "End",
        "Backspace",
        "Del",
        "Tab",
        "F1",
        "F2",
        "Esc",
        "1",
        "2",
        "y",
        "n",
    ];
    match random.below(100) {
        0 => format!("Ctrl+{}", char::from(random.between(0x41, 0x5A) as u8)),
        1 => b800::cp437::to_char(random.between(0x80, 0xFF) as u8).into(),
        2..50 => char::from(random.between(0x20, 0x7E) as u8).into(),
        _ => NAMED[random.below(NAMED.len())].into(),
    }
}

/// A program that ends is started again on the same drive. One that stops reading keys has hung.
/// A `Machine` has no network, so TERM's call is never placed.
fn feed(command: &str, seed: u64, keys: usize) {
    let (mut config, mut random) = (Config::default(), Random::new(seed));
    config.adapter = [Adapter::Vga, Adapter::Cga, Adapter::Mda(Phosphor::Green)][seed as usize % 3];
    let (mut machine, words) = (Machine::new(&config), Vec::from_iter(command.split(' ')));
    let head_and_tail = |machine: &Machine| [0x1A, 0x1C].map(|offset| machine.pc().peek(0x40, offset));
    machine.start_named(words[0], &words[1..]).unwrap();
    for count in 0..keys {
        machine.press(&random_key(&mut random)).unwrap();
        machine.run_for(Time::from_millis(random.below(100) as u64));
        for waited in 0.. {
            let [head, tail] = head_and_tail(&machine);
            if let Some(outcome) = machine.outcome() {
                let has_crashed = outcome.as_ref().is_err_and(|error| error.status() == CRASHED);
                assert!(!has_crashed, "{command}, key {count}: {outcome:?}");
                machine.pc().poke(0x40, 0x1A, tail);
                machine.start_named(words[0], &words[1..]).unwrap();
            }
            if head == tail {
                break;
            }
            assert!(waited < 200, "{command} hangs at key {count}:\n{}", machine.text());
            machine.run_for(Time::from_millis(100));
        }
    }
}

fn feed_every_program(keys: usize) {
    std::thread::scope(|scope| {
        for (seed, command) in (0..).zip(INTERACTIVE) {
            scope.spawn(move || feed(command, seed, keys));
        }
    });
}

#[test]
fn every_program_takes_random_keys() {
    feed_every_program(rounds(400));
}

#[test]
#[ignore = "slow"]
fn every_program_takes_a_million_random_keys() {
    feed_every_program(1_000_000);
}
