//! What the rest of the galaxy does after a captain's turn, and when the war ends.

use super::ports::planet_power;
use super::*;

/// Bases regain this much strength while each ship of the other side takes a turn.
const BASE_REPAIR: i32 = 25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarResult {
    Victory(Side),
    BothLose,
}

impl War {
    /// Completes the turn that `order` took.
    pub fn end_turn(&mut self, me: ShipId, order: &Order, now: Millis) -> Option<Notice> {
        let side = me.side();
        if !matches!(order, Order::Phasers { .. } | Order::Torpedoes(_)) {
            self[me].repair_devices(REPAIR_PER_TURN);
        }
        self.ports_act(side, Some(side), BASE_REPAIR / self.players(Some(side)).max(1));
        if self.options.romulan && self.romulan_acts(now) {
            self.ports_act(side, None, 2 * BASE_REPAIR / (self.players(None) + 1));
        }
        self.scores[side.index()].turns += 1;
        let ship = &mut self[me];
        ship.score.turns += 1;
        let lacks_life_support = ship.is_out(Device::LifeSupport);
        ship.life_reserve -= i32::from(lacks_life_support && !ship.is_docked);
        if ship.life_reserve < 0 {
            ship.damage = FATAL_DAMAGE;
        }
        let warning = lacks_life_support.then_some(Notice::Reserves(ship.life_reserve));
        self.check_end(me);
        warning
    }

    /// All bases and planets except those of the side `resting` fire, and those bases regain `repair` strength.
    fn ports_act(&mut self, mover: Side, resting: Option<Side>, repair: i32) {
        for slot in 0..self.bases.len() {
            if let Some(Base { side, at, strength, .. }) = self.bases[slot]
                && Some(side) != resting
            {
                let base = Contact::plain(Object::Base(side), at, strength);
                self.port_fires(base, BASE_RANGE, DEFAULT_POWER, Observers(Some(mover)));
            }
        }
        for index in 0..self.planets.len() {
            let Planet { owner, at, builds, .. } = self.planets[index];
            let is_idle = if owner.is_none() { self.dice.heads() } else { owner == resting };
            if !is_idle {
                let planet = Contact::plain(Object::Planet(owner), at, builds);
                self.port_fires(planet, PLANET_RANGE, planet_power(builds), Observers(owner));
            }
        }
        for base in self.bases.iter_mut().flatten().filter(|base| Some(base.side) != resting) {
            base.strength = (base.strength + repair).min(FULL_STRENGTH);
        }
    }

    fn port_fires(&mut self, port: Contact, range: i32, power: i32, observers: Observers) {
        for id in ShipId::all() {
            let ship = &self[id];
            if ship.is_exposed()
                && ship.at.distance(port.at) <= range
                && port.object.side() != Some(id.side())
            {
                self.phaser_hit(port, self.ship_contact(id), power, observers);
            }
        }
        if let Some(romulan) = self.romulan().filter(|romulan| romulan.at.distance(port.at) <= range) {
            let observers = if matches!(port.object, Object::Base(_)) { Observers::ALL } else { observers };
            self.phaser_hit(port, romulan, power, observers);
        }
    }

    /// Removes the ship if its own order has destroyed it, and checks whether the war is over.
    pub(super) fn check_end(&mut self, me: ShipId) {
        if self[me].is_flying && self[me].is_wrecked() {
            self.destroy(self[me].at);
            self.unlink(me);
        }
        self.verdict = self.verdict.or(match Side::BOTH.map(|side| self.has_lost(side)) {
            [false, false] => None,
            [true, true] => Some(WarResult::BothLose),
            [true, false] => Some(WarResult::Victory(Side::Empire)),
            [false, true] => Some(WarResult::Victory(Side::Federation)),
        });
    }

    pub fn has_port(&self, side: Side) -> bool {
        self.base_count(side) > 0 || self.planets.iter().any(|planet| planet.owner == Some(side))
    }

    /// A side that starts with nothing in a prepared galaxy has not lost just because nobody has joined it yet.
    fn has_lost(&self, side: Side) -> bool {
        let holds_nothing = || !self.has_port(side) && !side.ships().any(|id| self[id].is_flying);
        self.base_count(side) == 0
            && (self.planets.is_empty() || (self.has_losses[side.index()] && holds_nothing()))
    }

    pub fn verdict(&self) -> Option<WarResult> {
        self.verdict
    }
}
