//! A robot's tactics, by priority: repair, fight, resupply, build, capture, explore.

use super::navigator::Navigator;
use crate::pc::Random;
use crate::programs::decwar::rules::*;

/// A robot heads for a port if it has less energy or more damage than these.
const SHORT_OF_ENERGY: i32 = 18_000;
const BADLY_DAMAGED: i32 = 12_000;
/// The energy that a robot keeps for reaching a port.
const RESERVE: i32 = 7_000;
/// The least energy, the least shields and the most damage with which a robot leaves port.
const REFITTED: (i32, i32, i32) = (46_000, 900, 3_000);
/// Phasers never overheat at this power.
const SAFE_POWER: i32 = 189;
/// An enemy ship this near is fought, and one a little farther is approached.
const FIGHTING_RANGE: i32 = 6;
/// Shields below this seldom deflect a torpedo.
const WEAK_SHIELDS: i32 = 600;
const TORPEDO_RANGE: i32 = 6;
/// In sectors: the bonus for an enemy base as a goal, and the penalty for a planet that a friend is nearer to.
const BASE_BONUS: i32 = 8;
const FRIEND_PENALTY: i32 = 20;
/// After this many moves toward one goal, a robot explores for a while in case it is stuck.
const MOST_MOVES: u32 = 40;
const WANDERING_MOVES: u32 = 5;
/// Two ships that dock between shots could duel for ever. After this many decisions with an enemy in sight and no
/// capture or build, a robot ignores enemy ships for the same number of decisions.
const LONGEST_DUEL: u32 = 60;

pub struct Captain {
    pub ship: ShipId,
    is_refitting: bool,
    waypoint: Option<Sector>,
    moves: u32,
    duel_length: u32,
}

/// Fires if a weapon is ready, and otherwise waits for one.
fn attack(navigator: &Navigator, Sighting { contact, distance, .. }: Sighting, now: Millis) -> Option<Order> {
    let ship = navigator.ship;
    let has_phasers = !ship.is_out(Device::Phasers) && ship.energy > RESERVE;
    let is_vulnerable = !contact.shields_up
        || contact.strength < WEAK_SHIELDS
        || contact.object == Object::Romulan
        || !has_phasers;
    let has_torpedoes = ship.torpedoes > 0 && !ship.is_out(Device::Tubes) && ship.tubes_ready <= now;
    if has_torpedoes && is_vulnerable && distance <= TORPEDO_RANGE && navigator.has_line_of_fire(contact.at) {
        return Some(Order::Torpedoes(vec![contact.at; LARGEST_BURST.min(ship.torpedoes as usize)]));
    }
    (has_phasers && ship.phasers_ready() <= now)
        .then_some(Order::Phasers { power: SAFE_POWER, at: contact.at })
}

/// Raises the shields for a fight, or for an order that ends under a port's guns, and otherwise lowers them.
fn set_shields(navigator: &Navigator, enemy: Option<Sighting>, next: Option<&Order>) -> Option<Order> {
    let ship = navigator.ship;
    let destination = if let Some(Order::Move(_, to)) = next { *to } else { ship.at };
    let is_in_danger = enemy.is_some() || navigator.is_under_guns(destination);
    let can_raise = ship.shields > 0 && ship.energy > RESERVE / 2 && !ship.is_out(Device::Shields);
    match (is_in_danger, ship.shields_up) {
        (true, false) if can_raise => Some(Order::RaiseShields),
        (false, true) => Some(Order::LowerShields),
        _ => None,
    }
}

impl Captain {
    pub fn new(ship: ShipId) -> Self {
        Self { ship, is_refitting: false, waypoint: None, moves: 0, duel_length: 0 }
    }

    /// Returns `None` to wait.
    pub fn decide(&mut self, war: &War, now: Millis, random: &mut Random) -> Option<Order> {
        let navigator = Navigator::new(war, self.ship);
        let is_enemy = |object: Object| {
            matches!(object, Object::Ship(_) | Object::Romulan) && object.is_enemy_of(self.ship.side())
        };
        let enemy = navigator.best(|sighting| {
            (is_enemy(sighting.contact.object) && navigator.is_on_scan(sighting)).then_some(sighting.distance)
        });
        if enemy.is_some() || self.duel_length >= LONGEST_DUEL {
            self.duel_length = (self.duel_length + 1) % (2 * LONGEST_DUEL);
        }
        let order = self.choose(&navigator, enemy.filter(|_| self.duel_length < LONGEST_DUEL), now, random);
        if matches!(order, Some(Order::Capture(_) | Order::Build(_))) {
            self.duel_length = 0;
        }
        let order = set_shields(&navigator, enemy, order.as_ref()).or(order);
        self.moves = if matches!(order, Some(Order::Move(..))) { self.moves + 1 } else { 0 };
        order
    }

    fn choose(
        &mut self,
        navigator: &Navigator,
        enemy: Option<Sighting>,
        now: Millis,
        random: &mut Random,
    ) -> Option<Order> {
        let (ship, side) = (navigator.ship, self.ship.side());
        let vital = [Device::LifeSupport, Device::Warp, Device::Phasers, Device::Shields, Device::Computer];
        if vital.iter().any(|&device| ship.is_out(device)) {
            return Some(Order::Repair(Repair::Usual));
        }
        let (energy, shields, damage) = REFITTED;
        self.is_refitting |= ship.energy < SHORT_OF_ENERGY
            || (ship.shields < WEAK_SHIELDS && enemy.is_none())
            || ship.damage > BADLY_DAMAGED;
        self.is_refitting &= ship.energy < energy || ship.shields < shields || ship.damage > damage;
        let is_port = |object: Object| object.side() == Some(side) && !matches!(object, Object::Ship(_));
        let port = navigator
            .best(|sighting| is_port(sighting.contact.object).then_some(sighting.distance))
            .filter(|_| self.is_refitting);
        let shot =
            enemy.filter(|enemy| enemy.distance <= FIGHTING_RANGE).map(|enemy| attack(navigator, enemy, now));
        match (shot, port, enemy) {
            (Some(Some(order)), ..) if port.is_none() || matches!(order, Order::Torpedoes(_)) => Some(order),
            (_, Some(port), _) if port.distance <= 1 => Some(Order::Dock),
            (_, Some(port), _) => navigator.steer(port.contact.at, 1),
            (Some(None), ..) if ship.energy > RESERVE => None,
            (None, None, Some(enemy)) if !self.is_refitting && !navigator.is_guarded(enemy.contact.at) => {
                navigator.steer(enemy.contact.at, FIGHTING_RANGE / 2)
            }
            _ => self.expand(navigator, now, random),
        }
    }

    /// Chooses an order when there is no enemy ship to fight.
    fn expand(&mut self, navigator: &Navigator, now: Millis, random: &mut Random) -> Option<Order> {
        let (ship, side) = (navigator.ship, self.ship.side());
        let needs_bases = navigator.own_bases() < BASES_PER_SIDE;
        let goal = navigator.best(|&Sighting { contact, distance, .. }| {
            let detour = if navigator.is_friend_nearer(contact.at) { FRIEND_PENALTY } else { 0 };
            match contact.object {
                Object::Base(owner) if owner != side && ship.energy > RESERVE => Some(distance - BASE_BONUS),
                Object::Planet(_) if navigator.is_guarded(contact.at) => None,
                Object::Planet(owner) if owner != Some(side) => Some(distance + detour),
                Object::Planet(_) if needs_bases => Some(distance + detour - contact.strength),
                _ => None,
            }
        });
        let Some(goal @ Sighting { contact, distance, .. }) =
            goal.filter(|_| self.moves % (MOST_MOVES + WANDERING_MOVES) < MOST_MOVES)
        else {
            return self.explore(navigator, random);
        };
        match contact.object {
            Object::Base(_) if distance == BASE_RANGE + 1 => attack(navigator, goal, now),
            Object::Base(_) => navigator.steer(contact.at, BASE_RANGE + 1),
            planet if planet.is_enemy_of(side) && contact.strength > 1 && ship.energy > SHORT_OF_ENERGY => {
                match distance - PLANET_RANGE {
                    1 => (ship.phasers_ready() <= now)
                        .then_some(Order::Phasers { power: SAFE_POWER, at: contact.at }),
                    _ => navigator.steer(contact.at, PLANET_RANGE + 1),
                }
            }
            _ if distance > 1 => navigator.steer(contact.at, 1),
            planet if planet.side() == Some(side) => Some(Order::Build(contact.at)),
            _ => Some(Order::Capture(contact.at)),
        }
    }

    fn explore(&mut self, navigator: &Navigator, random: &mut Random) -> Option<Order> {
        let is_stale = self.moves.is_multiple_of(MOST_MOVES / 2);
        self.waypoint.take_if(|at| is_stale || at.distance(navigator.ship.at) <= SAFE_WARP);
        let mut coordinate = || random.between(1, GALAXY_SIZE);
        navigator.steer(*self.waypoint.get_or_insert_with(|| Sector::new(coordinate(), coordinate())), 0)
    }
}
