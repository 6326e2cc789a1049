use crate::hardware::clock::Time;
use crate::machine::{Config, Machine};
use crate::pc::Random;
use std::collections::BTreeSet;

/// Mostly keys that lead on, so that the later screens are reached.
const KEYS: &str = "Enter Enter Enter Enter Enter Enter Enter Enter Esc Esc Esc Down Down Down Down Up Left Right PgDn \
    End Home Tab Space Backspace F1 F2 F3 F4 F5 F6 a a y y s l r 1 9 9";

/// Returns the titles of the screens that were seen.
fn press_at_random(seed: u64, count: usize) -> BTreeSet<String> {
    let (keys, mut random) = (KEYS.split_whitespace().collect::<Vec<_>>(), Random::new(seed));
    let (mut machine, mut titles) = (Machine::new(&Config { seed, ..Config::default() }), BTreeSet::new());
    for pressed in 0..count {
        if pressed == 0 || machine.outcome().is_some_and(|outcome| *outcome.as_ref().unwrap() == 0) {
            machine.start_named("addchar", &[]).unwrap();
        }
        machine.press(if random.below(400) == 0 { "F10" } else { random.pick(&keys).unwrap() }).unwrap();
        machine.run_for(Time::from_millis(100));
        let text = machine.text();
        let title = text.lines().nth(1).and_then(|line| line.split('─').nth(1));
        titles.extend(title.map(|title| title.trim().into()));
    }
    titles
}

#[test]
fn random_keys_do_no_harm() {
    let titles = press_at_random(1, crate::mutator::rounds(2_000));
    assert!(titles.len() > 3 && (cfg!(unoptimised) || titles.contains("Select non-weapon proficiencies")));
}

#[test]
#[ignore = "slow"]
fn many_random_keys_reach_every_screen_and_do_no_harm() {
    let titles: BTreeSet<String> = (2..6).flat_map(|seed| press_at_random(seed, 25_000)).collect();
    for title in [
        "Set up your own method",
        "Assign the values",
        "Distribute thieving skill points",
        "Save",
        "Raise level",
        "Equipment",
        "Select spells",
    ] {
        assert!(titles.contains(title), "{title}");
    }
}

fn type_text(machine: &mut Machine, text: &str) -> String {
    for glyph in text.chars() {
        machine.press(&if glyph == '\r' { "Enter".into() } else { glyph.to_string() }).unwrap();
        machine.run_for(Time::from_millis(100));
    }
    machine.text()
}

#[test]
fn raising_asks_before_it_replaces_a_file_that_has_changed() {
    let sheet = crate::programs::addchar::sheet::write(&super::character(
        &super::STANDARD,
        "Human:Fighter",
        [12; 6],
        0,
    ));
    let edited = format!("{sheet}Owes 5 gp\n");
    for (meanwhile, answer) in [(&sheet, "Saved as A.CHR"), (&edited, "has changed since it was loaded")] {
        let mut machine = Machine::new(&Config::default());
        machine.drives().write("A.CHR", sheet.as_bytes()).unwrap();
        machine.start_named("addchar", &[]).unwrap();
        type_text(&mut machine, "standard\rraise\r\r\r");
        machine.drives().write("A.CHR", meanwhile.as_bytes()).unwrap();
        let screen = type_text(&mut machine, "\r\r");
        assert!(screen.contains(answer), "{screen}");
        let is_kept = machine.drives().read("A.CHR").unwrap() == edited.as_bytes();
        assert_eq!(is_kept, *meanwhile == edited);
    }
}
