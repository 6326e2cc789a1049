use super::Row::*;
use super::*;
use crate::pc::Random;

fn near(random: &mut Random, at: Sector, range: i32) -> Sector {
    let sectors: Vec<Sector> = at.within(range).collect();
    *random.pick(&sectors).unwrap()
}

/// Eighteen ships among stars, holes and ports, in one corner of the galaxy.
fn crowded(random: &mut Random) -> War {
    let mut free: Vec<Sector> = Sector::new(1, 1).within(24).collect();
    let mut take =
        |count| -> Vec<Sector> { (0..count).map(|_| free.swap_remove(random.below(free.len()))).collect() };
    let start = |(id, at)| ShipStart { id, at: Some(at), ship: Ship::new() };
    let base = |(side, at)| Base::new(side, at, FULL_STRENGTH);
    let scenario = Scenario {
        romulan: true,
        mean_dice: false,
        stars: take(120),
        black_holes: take(25),
        ships: ShipId::all().zip(take(SHIPS)).map(start).collect(),
        bases: Side::BOTH.repeat(2).into_iter().zip(take(4)).map(base).collect(),
        planets: take(30).into_iter().map(|at| Planet::new(None, at, 0)).collect(),
    };
    War::prepared(&scenario, Random::new(random.below(1 << 30) as u64))
}

fn random_order(war: &War, me: ShipId, random: &mut Random) -> Order {
    let others: Vec<Contact> = war.sightings(Some(me)).map(|sighting| sighting.contact).collect();
    let within = |range, random: &mut Random| {
        let sectors: Vec<Sector> =
            others.iter().map(|other| other.at).filter(|at| at.distance(war[me].at) <= range).collect();
        *random.pick(&sectors).unwrap()
    };
    let neighbour = if let Some(Object::Ship(id)) = war.object_at(within(1, random)) { id } else { me };
    match random.below(16) {
        0..3 => Order::Move(Engine::Warp, near(random, war[me].at, 7)),
        3 => Order::Move(Engine::Impulse, near(random, war[me].at, 1)),
        4 => Order::Phasers { power: random.between(40, 510), at: within(11, random) },
        5 => Order::Torpedoes((0..random.below(5)).map(|_| near(random, war[me].at, 10)).collect()),
        6 => Order::Dock,
        7 => Order::Capture(within(1, random)),
        8 | 9 => Order::Build(within(1, random)),
        10 => Order::Repair(*random.pick(&[Repair::Usual, Repair::All, Repair::Units(-5)]).unwrap()),
        11 => [Order::RaiseShields, Order::LowerShields, Order::TractorOff][random.below(3)].clone(),
        12 => Order::TransferToShields(random.between(-3_000, 3_000)),
        13 => Order::Energy(neighbour, random.between(-10, 5_000)),
        _ => Order::Tractor(neighbour),
    }
}

fn check_invariants(war: &War) {
    let contacts: Vec<Contact> = war.sightings(None).map(|sighting| sighting.contact).collect();
    for contact in &contacts {
        assert_eq!(war.object_at(contact.at), Some(contact.object));
        let limits = match contact.object {
            Object::Planet(_) => 0..=MOST_BUILDS,
            Object::Ship(_) => 0..=FULL_STRENGTH,
            _ => 1..=FULL_STRENGTH,
        };
        assert!(limits.contains(&contact.strength), "{contact:?}");
        assert_eq!(contacts.iter().filter(|other| other.at == contact.at).count(), 1);
    }
    for id in war.flying() {
        let ship = &war[id];
        assert!((1..=FULL_ENERGY).contains(&ship.energy), "{ship:?}");
        assert!((0..FATAL_DAMAGE).contains(&ship.damage), "{ship:?}");
        assert!((0..=FULL_TORPEDOES).contains(&ship.torpedoes));
        assert!(ship.device_damage.iter().all(|&damage| damage >= 0));
        if let Some(partner) = ship.tractor.map(|partner| &war[partner]) {
            assert!(partner.tractor == Some(id) && partner.is_flying && partner.at.distance(ship.at) == 1);
            assert!(!ship.shields_up);
        }
        let is_port = |at| matches!(war.object_at(at), Some(port @ (Object::Base(_) | Object::Planet(_))) if port.side() == Some(id.side()));
        assert!(!ship.is_docked || ship.at.within(2).any(is_port));
    }
}

fn count_sectors(war: &War, counts: impl Fn(Object) -> bool) -> usize {
    Sector::new(1, 1).within(GALAXY_SIZE).filter(|&at| war.object_at(at).is_some_and(&counts)).count()
}

fn fight_at_random(seed: u64, orders: u64) {
    let mut random = Random::new(seed);
    let (mut war, ships) = (crowded(&mut random), ShipId::all().collect::<Vec<_>>());
    let mut retired: [Vec<Score>; 2] = Default::default();
    for now in (0..orders).map(|count| 200 * count) {
        let me = *random.pick(&ships).unwrap();
        if !war[me].is_flying {
            retired[me.side().index()].push(war.release(me).score);
            war.commission(me, None);
        }
        let order = random_order(&war, me, &mut random);
        if war.perform(me, &order, now).is_ok_and(|effect| effect.pause.is_some()) {
            war.end_turn(me, &order, now);
        }
        check_invariants(&war);
    }
    // Every ship, base, planet and Romulan on the map has its record.
    let has_record = |object| !matches!(object, Object::Star | Object::BlackHole);
    assert_eq!(count_sectors(&war, has_record), war.sightings(None).count());
    for side in Side::BOTH {
        let captains = || side.ships().map(|id| &war[id].score).chain(&retired[side.index()]);
        let sum = |row: Row| captains().map(|score| score.rows[row as usize]).sum::<i64>();
        let total = &war.scores[side.index()];
        assert_eq!(total.turns, captains().map(|score| score.turns).sum::<i64>());
        for row in [BaseDamage, PlanetsCaptured, BasesBuilt, StarsDestroyed, PlanetsDestroyed] {
            assert_eq!(total.rows[row as usize], sum(row), "{row:?}");
        }
        // Ports add to these rows for the side alone.
        for row in [EnemyDamage, RomulanDamage] {
            assert!(total.rows[row as usize] >= sum(row), "{row:?}");
        }
    }
}

#[test]
fn random_orders_from_eighteen_ships_keep_the_invariants() {
    for seed in 0..12 {
        fight_at_random(seed, 1_000);
    }
}

#[test]
#[ignore = "it gives a million orders"]
fn a_million_random_orders_keep_the_invariants() {
    for seed in 12..512 {
        fight_at_random(seed, 2_000);
    }
}

#[test]
fn a_galaxy_has_the_originals_numbers_and_new_ships_start_safe() {
    for seed in 0..30 {
        let mut war = War::random(Options { romulan: false, black_holes: true }, Random::new(seed));
        let count = |wanted| count_sectors(&war, |object| object == wanted);
        assert_eq!(Side::BOTH.map(|side| count(Object::Base(side))), [10, 10]);
        assert!((20..=80).contains(&count(Object::Planet(None))));
        assert!((10..=50).contains(&count(Object::BlackHole)));
        assert!((100..=350).contains(&count(Object::Star)) && count(Object::Star) % 5 == 0);
        for id in ShipId::all() {
            war.commission(id, None);
            assert!(war.bases().all(|base| base.side == id.side() || base.at.distance(war[id].at) > 4));
        }
    }
}

/// The percentage of fresh duels in which the outcome of `order` is as `counts` says.
fn percent(shields: i32, order: &Order, counts: impl Fn(&Effect, Option<&Report>) -> bool) -> f64 {
    const DUELS: u32 = 6_000;
    let [me, foe] = Side::BOTH.map(|side| side.ships().next().unwrap());
    let mut war = War::random(Options::default(), Random::new(1));
    for at in Sector::new(30, 30).within(RANGE) {
        war.destroy(at);
    }
    let duel = |_: &u32| {
        war.commission(me, Some(&Ship { at: Sector::new(30, 30), ..Ship::new() }));
        war.commission(foe, Some(&Ship { at: Sector::new(30, 31), shields, ..Ship::new() }));
        counts(&war.perform(me, order, 0).unwrap(), war[me].reports.front())
    };
    (0..DUELS).filter(duel).count() as f64 * 100.0 / f64::from(DUELS)
}

#[test]
fn chances_are_the_originals() {
    let has = |notice: Notice| move |effect: &Effect, _: Option<&Report>| effect.notices.contains(&notice);
    let is_hurt =
        |effect: &Effect, _: Option<&Report>| matches!(effect.notices[..], [_, Notice::EnginesDamaged(_)]);
    let is_deflected = |_: &Effect, report: Option<&Report>| matches!(report, Some(Report::Hit(hit)) if hit.kind == HitKind::Deflected);
    let runs = |sectors: i32| move |_: &Effect, report: Option<&Report>| matches!(report, Some(Report::Missed { at, .. }) if at.v == 30 + sectors);
    let phasers = |power| Order::Phasers { power, at: Sector::new(30, 31) };
    let (at_foe, at_nothing) =
        (Order::Torpedoes(vec![Sector::new(30, 31)]), Order::Torpedoes(vec![Sector::new(31, 30)]));
    let warp = |factor: i32| Order::Move(Engine::Warp, Sector::new(30 + factor, 30));
    for (found, expected) in [
        (percent(1_000, &phasers(189), has(Notice::PhasersOverheat)), 0.0),
        (percent(1_000, &phasers(200), has(Notice::PhasersOverheat)), 6.0),
        (percent(1_000, &phasers(300), has(Notice::PhasersOverheat)), 37.0),
        (percent(1_000, &phasers(500), has(Notice::PhasersOverheat)), 63.0),
        (percent(1_000, &at_foe, is_deflected), 40.5),
        (percent(500, &at_foe, is_deflected), 16.0),
        (percent(100, &at_foe, is_deflected), 0.0),
        (percent(1_000, &at_nothing, has(Notice::Misfire(1))), 4.0),
        (percent(1_000, &at_nothing, runs(8)), 62.5),
        (percent(1_000, &at_nothing, runs(9)), 25.0),
        (percent(1_000, &at_nothing, runs(10)), 12.5),
        (percent(1_000, &warp(5), is_hurt), 10.0),
        (percent(1_000, &warp(6), is_hurt), 20.0),
    ] {
        let three_sigma = 3.0 * f64::sqrt(expected * (100.0 - expected) / 6_000.0);
        assert!((found - expected).abs() <= three_sigma, "{found} is not {expected}");
    }
}
