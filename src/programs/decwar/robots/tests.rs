use super::*;
use crate::machine::{Config, Machine};
use crate::programs::decwar::rules::{Options, Row::*};
use crate::programs::decwar::settings::Settings;

/// Fights a war to its end, and returns it with its length.
fn fight(seed: u64, robots: usize) -> (Shared, Time) {
    let machine = Machine::new(&Config { seed, ..Config::default() });
    let options = Some(Options { romulan: seed.is_multiple_of(2), black_holes: seed.is_multiple_of(3) });
    let hub = Rc::new(Hub::new(machine.pc(), Settings { robots, options, ..Settings::default() }));
    let (mut fleet, mut now) = (Fleet::new(&hub), Time::ZERO);
    fleet.campaign = hub.ready().unwrap();
    while fleet.campaign.borrow().war.verdict().is_none() {
        assert!(now < Time::from_secs(48 * 3_600), "{robots} robots never end war {seed}");
        now = fleet.step(now);
    }
    (fleet.campaign, now)
}

#[test]
fn robots_capture_build_and_fight_until_one_side_has_won() {
    let (campaign, _) = fight(1, 8);
    let scores = &campaign.borrow().war.scores;
    for row in [EnemyDamage, EnemiesDestroyed, BaseDamage, PlanetsCaptured, BasesBuilt] {
        assert!(scores[..2].iter().all(|score| score.rows[row as usize] > 0), "{row:?}");
    }
}

#[test]
#[ignore = "it fights 240 wars"]
fn a_war_ends_with_any_number_of_robots() {
    for robots in [1, 2, 3, 7, 12, 18] {
        let mut minutes: Vec<u64> = (0..40).map(|seed| fight(seed, robots).1.as_millis() / 60_000).collect();
        minutes.sort();
        println!("{robots} robots: median {} minutes, longest {}", minutes[20], minutes[39]);
    }
}
