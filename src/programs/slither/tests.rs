use super::controls::Steering;
use super::rules::field::Direction;
use super::rules::{Level, Players, Targets, Variation};
use super::scores::{self, Record, ScoreFile, Scores};
use super::settings::Settings;
use super::timing::Calibration;
use crate::hardware::clock::Time;
use crate::machine::{Config, Machine};
use crate::mutator::{mutated_text, rounds};
use crate::os::folder::Folder;
use crate::os::read_only_folder::ReadOnlyFolder;
use crate::pc::{Key, Random};
use crate::programs::catalog;
use crate::terminal::emulator::Model;
use crate::terminal::psf::Psf;
use crate::terminal::search::DataFile;

const SCORES: &str = include_str!("../../../tests/formats/slither/SLITHER.DAT");
const SETTINGS: &str = include_str!("../../../tests/formats/slither/SLITHER.PSF");

fn record(level: usize, units: usize, name: &str) -> Record {
    let (variation, score, length) = (Variation::default(), level * units, 5 + units);
    Record { variation, level: Level::ALL[level - 1], score, length, name: name.into() }
}

fn read_settings(text: &str) -> Result<Settings, crate::Error> {
    Settings::read(&Psf::parse("F", text)?)
}

#[test]
fn every_key_of_the_manual_steers() {
    use Direction::*;
    let alone = [(Left, "4ASGHI"), (Right, "6DFJKP"), (Up, "890WERYU"), (Down, "25ZXCO ")];
    let left = [(Left, "ASG"), (Right, "DFJ"), (Up, "WERY"), (Down, "ZXC")];
    let right = [(Left, "4HI"), (Right, "6KP"), (Up, "890U"), (Down, "25O ")];
    for (people, player, table) in [(1, 0, alone), (2, 0, left), (2, 1, right)] {
        for (direction, keys) in table {
            for key in keys.chars().flat_map(|key| [key, key.to_ascii_lowercase()]) {
                let mut steering = Steering::new(&vec![direction.onwards()[1]; people], None, None);
                steering.press(Key::Char(key));
                assert_eq!(steering.next_turn(player), Some(direction), "{key}");
                assert_eq!(steering.next_turn(people - 1 - player), None, "{key}");
            }
        }
    }
}

#[test]
fn a_held_key_and_a_reversal_do_not_use_up_a_step() {
    let mut steering = Steering::new(&[Direction::Right], None, None);
    for key in [Key::Right, Key::Left, Key::Up, Key::Up, Key::Down, Key::Left] {
        steering.press(key);
    }
    assert_eq!(
        [0; 3].map(|player| steering.next_turn(player)),
        [Some(Direction::Up), Some(Direction::Left), None]
    );
}

#[test]
fn a_board_keeps_the_top_fifteen_and_each_levels_best() {
    let (mut scores, variation) = (Scores::default(), Variation::default());
    assert!(!scores.has_room_for(&record(1, 0, "")));
    scores.add(record(1, 20, "slow"));
    for units in 1..=20 {
        scores.add(record(9, units, "fast"));
    }
    let top: Vec<_> = scores.top(variation).map(|record| record.score).collect();
    assert_eq!(top, (6..=20).rev().map(|units| 9 * units).collect::<Vec<_>>());
    assert_eq!(scores.best(variation, Level::ALL[0]), Some(&record(1, 20, "slow")));
    let candidates =
        [record(9, 6, ""), record(9, 7, ""), record(1, 20, ""), record(1, 21, ""), record(2, 1, "")];
    assert_eq!(candidates.map(|record| scores.has_room_for(&record)), [false, true, false, true, true]);
    assert_eq!(scores.to_string().lines().count(), 2 + 16);
}

#[test]
fn a_save_merges_what_another_copy_wrote_meanwhile() {
    let machine = Machine::new(&Config::default());
    let open = || ScoreFile::open(machine.pc(), DataFile::new("", scores::FILE)).unwrap();
    let (mut first, mut second) = (open(), open());
    at_once(first.add(machine.pc(), record(1, 3, "one"))).unwrap();
    at_once(second.add(machine.pc(), record(1, 4, "two"))).unwrap();
    assert_eq!(
        open().scores.top(Variation::default()).map(|record| &record.name).collect::<Vec<_>>(),
        ["two", "one"]
    );
}

/// The result of work that has nothing to wait for.
fn at_once<T>(work: impl Future<Output = T>) -> T {
    match std::pin::pin!(work).poll(&mut std::task::Context::from_waker(std::task::Waker::noop())) {
        std::task::Poll::Ready(result) => result,
        std::task::Poll::Pending => panic!("it waits"),
    }
}

#[test]
fn a_file_that_is_damaged_during_a_run_is_left_alone_and_the_score_waits() {
    let machine = Machine::new(&Config::default());
    let (pc, place) = (machine.pc(), DataFile::new("", scores::FILE));
    let mut file = ScoreFile::open(pc, place.clone()).unwrap();
    pc.write_file(scores::FILE, b"junk").unwrap();
    assert!(
        at_once(file.add(pc, record(1, 3, "one"))).unwrap_err().to_string().starts_with("SLITHER.DAT:1:")
    );
    assert_eq!(place.read(pc).unwrap(), "junk");
    pc.write_file(scores::FILE, b"").unwrap();
    at_once(file.add(pc, record(1, 4, "two"))).unwrap();
    assert!(place.read(pc).unwrap().ends_with("1 4 9 \"two\"\nStationary One-snake 1 3 8 \"one\"\n"));
}

#[test]
fn a_read_only_drive_lets_one_play_and_says_what_was_not_saved() {
    let empty = tempfile::tempdir().unwrap();
    let drive = ReadOnlyFolder::undated(Folder::open(empty.path()).unwrap());
    let mut machine = Machine::with(&Config::default(), Box::new(drive), catalog(Vec::new()));
    machine.start_named("slither", &[]).unwrap();
    for (keys, expected) in
        [("", "Demo"), ("p", "Not saved: SLITHER.PSF: read-only"), ("\rw", "hit the wall")]
    {
        machine.type_text(keys).unwrap();
        machine.run_for(Time::from_secs(2));
        assert!(machine.text().contains(expected), "{}", machine.text());
    }
}

#[test]
fn the_stored_samples_open() {
    let variation = Variation { targets: Targets::Dodging, players: Players::TwoPlayer };
    let best = Scores::parse("F", SCORES).unwrap().best(variation, Level::ALL[8]).cloned();
    assert_eq!(best, Some(Record { variation, ..record(9, 12, "Zoë \"Z\" ;#") }));
    let settings = read_settings(SETTINGS).unwrap();
    let calibration = Calibration { loops_per_second: 95_400, nanoseconds_per_write: 12_600 };
    assert_eq!((settings.calibrations["VIDEO-MEMORY"], settings.symbols), (calibration, *b"O%@\xB1"));
    assert_eq!(settings.inks[5].to_string(), "light green on black");
    assert_eq!(settings.keys.unwrap()[1], [Key::Left, Key::Right, Key::Char('='), Key::Char(' ')]);
}

#[test]
fn damaged_files_are_refused_with_their_name_or_else_survive_a_save() {
    let mut random = Random::new(2);
    for _ in 0..3_000 {
        let scores = Scores::parse("F", &mutated_text(&mut random, SCORES))
            .map(|scores| assert_eq!(Scores::parse("F", &scores.to_string()), Ok(scores)));
        let settings = read_settings(&mutated_text(&mut random, SETTINGS)).map(|settings| {
            let sets = [settings.symbols_set(), settings.colors_set(), settings.keys_set()];
            let again = read_settings(&Psf::parse("F", "").unwrap().with(&sets)).unwrap();
            assert_eq!(again.symbols, settings.symbols);
            assert_eq!(again.inks, settings.inks);
            assert_eq!(again.keys, settings.keys);
        });
        for error in [scores.err(), settings.err()].into_iter().flatten() {
            assert!(error.to_string().starts_with("F:"), "{error}");
        }
    }
}

#[test]
fn random_keys_break_neither_slither_nor_termset() {
    let keys =
        "Enter Enter Enter Esc Up Down Left Right Space Backspace F1 p l t g k i s y n a d w x 1 2 3 9 <";
    let (keys, mut random): (Vec<_>, _) = (keys.split(' ').collect(), Random::new(4));
    let commands: [(&str, &[&str]); 3] =
        [("slither", &["BELL"]), ("slither", &["SYMBOLS"]), ("termset", &[])];
    for terminal in [None, Some("vt50"), Some("hz1500")] {
        let terminal = terminal.map(|name| Model::named(name).unwrap());
        for (program, arguments) in commands {
            let mut machine = Machine::new(&Config { console: terminal.into(), ..Config::default() });
            for _ in 0..rounds(800) {
                if !machine.is_running() {
                    assert!(matches!(machine.outcome(), None | Some(Ok(0))), "{:?}", machine.outcome());
                    machine.start_named(program, arguments).unwrap();
                }
                machine.press(random.pick(&keys).unwrap()).unwrap();
                machine.run_for(Time::from_millis(random.below(300) as u64));
            }
        }
    }
}
