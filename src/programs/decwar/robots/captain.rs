//! A robot's tactics: mend, fight, resupply, build, conquer, explore, in that order.

use super::navigator::Chart;
use crate::pc::Random;
use crate::programs::decwar::rules::*;

/// It makes for a port with less energy or more damage than this.
const SHORT_OF_ENERGY: i32 = 18_000;
const BADLY_HURT: i32 = 12_000;
/// It keeps this much to get home with.
const RESERVE: i32 = 7_000;
/// It leaves port with no less energy and shields, and no more damage, than this.
const REFITTED: (i32, i32, i32) = (46_000, 900, 3_000);
/// Phasers never overheat at this power.
const SAFE_POWER: i32 = 189;
/// An enemy ship this near is fought, and one a little farther is approached.
const FIGHTING_RANGE: i32 = 6;
/// Shields below this seldom deflect a torpedo.
const SOFT_SHIELDS: i32 = 600;
const TORPEDO_RANGE: i32 = 6;
/// How many sectors out of its way it goes for a base rather than a planet, or to leave a planet to a friend.
const BASE_APPEAL: i32 = 8;
const COURTESY: i32 = 20;
/// After so many moves toward one goal it wanders for a while, in case it is stuck.
const MOST_MOVES: u32 = 40;
const WANDERING_MOVES: u32 = 5;
/// Two ships that dock between shots could duel for ever. After so many decisions with an enemy in sight
/// and nothing conquered, it pays him no heed for as many again.
const LONGEST_DUEL: u32 = 60;

pub struct Captain {
    pub ship: ShipId,
    is_refitting: bool,
    waypoint: Option<Sector>,
    moves: u32,
    duelling: u32,
}

/// Fires if a weapon is ready, and otherwise waits for one.
fn attack(chart: &Chart, Sighting { party, distance, .. }: Sighting, now: Millis) -> Option<Order> {
    let ship = chart.ship;
    let has_phasers = !ship.is_out(Device::Phasers) && ship.energy > RESERVE;
    let is_soft =
        !party.shields_up || party.strength < SOFT_SHIELDS || party.object == Object::Romulan || !has_phasers;
    let has_torpedoes = ship.torpedoes > 0 && !ship.is_out(Device::Tubes) && ship.tubes_ready <= now;
    if has_torpedoes && is_soft && distance <= TORPEDO_RANGE && chart.has_line_of_fire(party.at) {
        return Some(Order::Torpedoes(vec![party.at; LARGEST_BURST.min(ship.torpedoes as usize)]));
    }
    (has_phasers && ship.phasers_ready() <= now).then_some(Order::Phasers { power: SAFE_POWER, at: party.at })
}

/// Raises the shields for a fight, or for an order that ends under a port's guns, and otherwise lowers them.
fn set_shields(chart: &Chart, foe: Option<Sighting>, next: Option<&Order>) -> Option<Order> {
    let ship = chart.ship;
    let destination = if let Some(Order::Move(_, to)) = next { *to } else { ship.at };
    let is_in_danger = foe.is_some() || chart.is_under_guns(destination);
    let can_raise = ship.shields > 0 && ship.energy > RESERVE / 2 && !ship.is_out(Device::Shields);
    match (is_in_danger, ship.shields_up) {
        (true, false) if can_raise => Some(Order::RaiseShields),
        (false, true) => Some(Order::LowerShields),
        _ => None,
    }
}

impl Captain {
    pub fn new(ship: ShipId) -> Self {
        Self { ship, is_refitting: false, waypoint: None, moves: 0, duelling: 0 }
    }

    /// Nothing means waiting a moment.
    pub fn decide(&mut self, war: &War, now: Millis, random: &mut Random) -> Option<Order> {
        let chart = Chart::new(war, self.ship);
        let is_foe = |object: Object| {
            matches!(object, Object::Ship(_) | Object::Romulan) && object.is_enemy_of(self.ship.side())
        };
        let foe = chart.best(|sighting| {
            (is_foe(sighting.party.object) && chart.is_on_scan(sighting)).then_some(sighting.distance)
        });
        self.duelling =
            (self.duelling + u32::from(foe.is_some() || self.duelling >= LONGEST_DUEL)) % (2 * LONGEST_DUEL);
        let order = self.choose(&chart, foe.filter(|_| self.duelling < LONGEST_DUEL), now, random);
        if matches!(order, Some(Order::Capture(_) | Order::Build(_))) {
            self.duelling = 0;
        }
        let order = set_shields(&chart, foe, order.as_ref()).or(order);
        self.moves = if matches!(order, Some(Order::Move(..))) { self.moves + 1 } else { 0 };
        order
    }

    fn choose(
        &mut self,
        chart: &Chart,
        foe: Option<Sighting>,
        now: Millis,
        random: &mut Random,
    ) -> Option<Order> {
        let (ship, side) = (chart.ship, self.ship.side());
        let vital = [Device::LifeSupport, Device::Warp, Device::Phasers, Device::Shields, Device::Computer];
        if vital.iter().any(|&device| ship.is_out(device)) {
            return Some(Order::Repair(Repair::Usual));
        }
        let (energy, shields, damage) = REFITTED;
        self.is_refitting |= ship.energy < SHORT_OF_ENERGY
            || (ship.shields < SOFT_SHIELDS && foe.is_none())
            || ship.damage > BADLY_HURT;
        self.is_refitting &= ship.energy < energy || ship.shields < shields || ship.damage > damage;
        let is_port = |object: Object| object.side() == Some(side) && !matches!(object, Object::Ship(_));
        let port = chart
            .best(|sighting| is_port(sighting.party.object).then_some(sighting.distance))
            .filter(|_| self.is_refitting);
        let shot = foe.filter(|foe| foe.distance <= FIGHTING_RANGE).map(|foe| attack(chart, foe, now));
        match (shot, port, foe) {
            (Some(Some(order)), ..) if port.is_none() || matches!(order, Order::Torpedoes(_)) => Some(order),
            (_, Some(port), _) if port.distance <= 1 => Some(Order::Dock),
            (_, Some(port), _) => chart.steer(port.party.at, 1),
            (Some(None), ..) if ship.energy > RESERVE => None,
            (None, None, Some(foe)) if !self.is_refitting && !chart.is_guarded(foe.party.at) => {
                chart.steer(foe.party.at, FIGHTING_RANGE / 2)
            }
            _ => self.campaign(chart, now, random),
        }
    }

    /// What it does with no enemy ship about.
    fn campaign(&mut self, chart: &Chart, now: Millis, random: &mut Random) -> Option<Order> {
        let (ship, side) = (chart.ship, self.ship.side());
        let needs_bases = chart.own_bases() < BASES_PER_SIDE;
        let goal = chart.best(|&Sighting { party, distance, .. }| {
            let detour = if chart.is_friend_nearer(party.at) { COURTESY } else { 0 };
            match party.object {
                Object::Base(owner) if owner != side && ship.energy > RESERVE => Some(distance - BASE_APPEAL),
                Object::Planet(_) if chart.is_guarded(party.at) => None,
                Object::Planet(owner) if owner != Some(side) => Some(distance + detour),
                Object::Planet(_) if needs_bases => Some(distance + detour - party.strength),
                _ => None,
            }
        });
        let Some(goal @ Sighting { party, distance, .. }) =
            goal.filter(|_| self.moves % (MOST_MOVES + WANDERING_MOVES) < MOST_MOVES)
        else {
            return self.explore(chart, random);
        };
        match party.object {
            Object::Base(_) if distance == BASE_RANGE + 1 => attack(chart, goal, now),
            Object::Base(_) => chart.steer(party.at, BASE_RANGE + 1),
            planet if planet.is_enemy_of(side) && party.strength > 1 && ship.energy > SHORT_OF_ENERGY => {
                match distance - PLANET_RANGE {
                    1 => (ship.phasers_ready() <= now)
                        .then_some(Order::Phasers { power: SAFE_POWER, at: party.at }),
                    _ => chart.steer(party.at, PLANET_RANGE + 1),
                }
            }
            _ if distance > 1 => chart.steer(party.at, 1),
            planet if planet.side() == Some(side) => Some(Order::Build(party.at)),
            _ => Some(Order::Capture(party.at)),
        }
    }

    fn explore(&mut self, chart: &Chart, random: &mut Random) -> Option<Order> {
        let is_stale = self.moves.is_multiple_of(MOST_MOVES / 2);
        self.waypoint.take_if(|at| is_stale || at.distance(chart.ship.at) <= SAFE_WARP);
        let mut coordinate = || random.between(1, GALAXY_SIZE);
        chart.steer(*self.waypoint.get_or_insert_with(|| Sector::new(coordinate(), coordinate())), 0)
    }
}
