//! What the rest of the galaxy does after a captain's turn, and when the war ends.

use super::ports::planet_power;
use super::report::Audience;
use super::*;

/// Bases regain this much strength while each ship of the other side takes a turn.
const BASE_MENDING: i32 = 25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Victory(Side),
    BothLose,
}

impl War {
    /// Completes the turn that `order` took.
    pub fn end_turn(&mut self, me: ShipId, order: &Order, now: Millis) -> Option<Notice> {
        let side = me.side();
        if !matches!(order, Order::Phasers { .. } | Order::Torpedoes(_)) {
            self[me].mend_devices(REPAIR_PER_TURN);
        }
        self.ports_act(side, Some(side), BASE_MENDING / self.players(Some(side)).max(1));
        if self.options.romulan && self.romulan_acts(now) {
            self.ports_act(side, None, 2 * BASE_MENDING / (self.players(None) + 1));
        }
        self.scores[side.index()].turns += 1;
        let ship = &mut self[me];
        ship.score.turns += 1;
        let is_choking = ship.is_out(Device::LifeSupport);
        ship.life_reserve -= i32::from(is_choking && !ship.is_docked);
        if ship.life_reserve < 0 {
            ship.damage = FATAL_DAMAGE;
        }
        let warning = is_choking.then_some(Notice::Reserves(ship.life_reserve));
        self.conclude(me);
        warning
    }

    /// All ports but those of `resting` fire, and their bases mend.
    fn ports_act(&mut self, mover: Side, resting: Option<Side>, mending: i32) {
        for slot in 0..self.bases.len() {
            if let Some(Base { side, at, strength, .. }) = self.bases[slot]
                && Some(side) != resting
            {
                let base = Party::plain(Object::Base(side), at, strength);
                self.port_fires(base, BASE_RANGE, USUAL_POWER, Audience(Some(mover)));
            }
        }
        for index in 0..self.planets.len() {
            let Planet { owner, at, builds, .. } = self.planets[index];
            let is_idle = if owner.is_none() { self.dice.heads() } else { owner == resting };
            if !is_idle {
                let planet = Party::plain(Object::Planet(owner), at, builds);
                self.port_fires(planet, PLANET_RANGE, planet_power(builds), Audience(owner));
            }
        }
        for base in self.bases.iter_mut().flatten().filter(|base| Some(base.side) != resting) {
            base.strength = (base.strength + mending).min(FULL_STRENGTH);
        }
    }

    fn port_fires(&mut self, port: Party, range: i32, power: i32, audience: Audience) {
        for id in ShipId::all() {
            let ship = &self[id];
            if ship.is_exposed()
                && ship.at.distance(port.at) <= range
                && port.object.side() != Some(id.side())
            {
                self.phaser_hit(port, self.ship_party(id), power, audience);
            }
        }
        if let Some(romulan) = self.romulan().filter(|romulan| romulan.at.distance(port.at) <= range) {
            let audience = if matches!(port.object, Object::Base(_)) { Audience::ALL } else { audience };
            self.phaser_hit(port, romulan, power, audience);
        }
    }

    /// Removes a ship that its own order has finished, and sees whether the war is over.
    pub(super) fn conclude(&mut self, me: ShipId) {
        if self[me].is_flying && self[me].is_wrecked() {
            self.destroy(self[me].at);
            self.unlink(me);
        }
        self.verdict = self.verdict.or(match Side::BOTH.map(|side| self.has_lost(side)) {
            [false, false] => None,
            [true, true] => Some(Verdict::BothLose),
            [true, false] => Some(Verdict::Victory(Side::Empire)),
            [false, true] => Some(Verdict::Victory(Side::Federation)),
        });
    }

    pub fn has_port(&self, side: Side) -> bool {
        self.base_count(side) > 0 || self.planets.iter().any(|planet| planet.owner == Some(side))
    }

    /// A side that a prepared galaxy gave nothing has not lost merely because nobody has joined it yet.
    fn has_lost(&self, side: Side) -> bool {
        let holds_nothing = || !self.has_port(side) && !side.ships().any(|id| self[id].is_flying);
        self.base_count(side) == 0
            && (self.planets.is_empty() || (self.has_bled[side.index()] && holds_nothing()))
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.verdict
    }
}
