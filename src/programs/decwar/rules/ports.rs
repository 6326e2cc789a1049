//! Docking at bases and planets, and capturing and building planets.

use super::ship::FULL_RESERVE;
use super::*;

/// What a planet gives in one turn. A base gives twice as much.
const DOCK_ENERGY: i32 = 5_000;
const DOCK_SHIELDS: i32 = 100;
const DOCK_TORPEDOES: i32 = 5;
const DOCK_HULL_REPAIR: i32 = 500;

const CAPTURE_PAUSE: Millis = 5_000;
const CAPTURE_PAUSE_PER_BUILD: Millis = 1_000;
const CAPTURE_ENERGY_PER_BUILD: i32 = 500;
const CAPTURE_POINTS: i32 = 1_000;
/// A build takes this much longer than a move.
const BUILD_PAUSE: Millis = 3_000;
const BUILD_POINTS: [i32; 5] = [500, 1_000, 1_500, 2_000, 5_000];

pub(super) fn planet_power(builds: i32) -> i32 {
    50 + 30 * builds
}

impl War {
    /// How many planets' worth of supplies the best adjacent port has.
    fn port_size(&self, me: ShipId) -> Option<i32> {
        let size = |at| match self.board.get(at)? {
            Object::Base(side) if side == me.side() => Some(2),
            Object::Planet(Some(side)) if side == me.side() => Some(1),
            _ => None,
        };
        self[me].at.within(1).filter_map(size).max()
    }

    pub(super) fn dock(&mut self, me: ShipId) -> OrderResult {
        let size = self.port_size(me).ok_or(OrderError::NoPort)?;
        let ship = &mut self[me];
        ship.energy = (ship.energy + size * DOCK_ENERGY).min(FULL_ENERGY);
        ship.set_shields(ship.shields + size * DOCK_SHIELDS);
        ship.torpedoes = (ship.torpedoes + size * DOCK_TORPEDOES).min(FULL_TORPEDOES);
        ship.damage = (ship.damage - size * DOCK_HULL_REPAIR * if ship.is_docked { 2 } else { 1 }).max(0);
        ship.life_reserve = FULL_RESERVE;
        ship.condition = Condition::Green;
        ship.is_docked = true;
        Ok(Effect::turn(vec![Notice::Docked], self.turn_pause()))
    }

    /// Records that a side has lost something, and undocks its ships that no longer have a port beside them.
    pub(super) fn note_loss(&mut self, side: Side) {
        self.has_losses[side.index()] = true;
        for id in side.ships() {
            if self[id].is_docked && self.port_size(id).is_none() {
                self[id].is_docked = false;
                self[id].condition = Condition::Red;
            }
        }
    }

    fn adjacent_planet(&self, me: ShipId, at: Sector) -> OrderResult<Contact> {
        if self[me].at.distance(at) > 1 {
            return Err(OrderError::PlanetTooFar);
        }
        self.contact_at(at)
            .filter(|contact| matches!(contact.object, Object::Planet(_)))
            .ok_or(OrderError::NoPlanet)
    }

    pub(super) fn capture(&mut self, me: ShipId, at: Sector) -> OrderResult {
        let (planet, owner) = (self.adjacent_planet(me, at)?, Some(me.side()));
        if planet.object.side() == owner {
            return Err(OrderError::AlreadyCaptured);
        }
        self.board.set(at, Some(Object::Planet(owner)));
        if let Some(planet) = self.planet_at(at) {
            planet.owner = owner;
            planet.builds = 0;
        }
        if let Some(loser) = planet.object.side() {
            self.note_loss(loser);
        }
        self[me].energy -= CAPTURE_ENERGY_PER_BUILD * planet.strength;
        self.phaser_hit(planet, self.ship_contact(me), planet_power(planet.strength), Observers(owner));
        self.award(Scorer::Captain(me), Row::PlanetsCaptured, CAPTURE_POINTS);
        let mut notices = vec![Notice::Capturing(planet)];
        notices.extend((!self[me].is_flying).then_some(Notice::LostInCapture));
        Ok(Effect::turn(notices, CAPTURE_PAUSE + CAPTURE_PAUSE_PER_BUILD * planet.strength as Millis))
    }

    pub(super) fn build(&mut self, me: ShipId, at: Sector) -> OrderResult {
        let (Contact { object, strength: builds, .. }, side) = (self.adjacent_planet(me, at)?, me.side());
        let has_room = self.base_count(side) < BASES_PER_SIDE;
        let planet =
            self.planet_at(at).filter(|_| object.side() == Some(side)).ok_or(OrderError::NotCaptured)?;
        let notice = if builds < MOST_BUILDS {
            planet.builds += 1;
            Notice::Builds(planet.builds)
        } else if has_room {
            let known = planet.known;
            self.planets.retain(|planet| planet.at != at);
            self.add_base(Base { side, at, strength: FULL_STRENGTH, known });
            Notice::BaseBuilt(at)
        } else {
            return Err(OrderError::TooManyBases);
        };
        self.award(Scorer::Captain(me), Row::BasesBuilt, BUILD_POINTS[builds as usize]);
        Ok(Effect::turn(vec![notice], self.turn_pause() + BUILD_PAUSE))
    }

    pub(super) fn add_base(&mut self, base: Base) {
        let mut slots = self.bases.iter_mut().skip(base.side.index() * BASES_PER_SIDE).take(BASES_PER_SIDE);
        if let Some(slot) = slots.find(|slot| slot.is_none()) {
            self.board.set(base.at, Some(Object::Base(base.side)));
            *slot = Some(base);
        }
    }
}
