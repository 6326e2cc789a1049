//! What a phaser or a torpedo does to its victim, whoever fires it.

use super::path::Step;
use super::report::Audience;
use super::score::{BASE_KILL_POINTS, Credit, KILL_POINTS};
use super::*;

/// A hit is critical if its size, times its luck plus a tenth, reaches this.
const CRITICAL_HIT: f64 = 1_700.0;
/// What a phaser of power 1 would do to a bare hull at no distance. Shields halve it.
const PHASER_YIELD: f64 = 80.0;
const SMALLEST_TORPEDO_HIT: f64 = 4_000.0;
const PLANET_LOSS_POINTS: i32 = -1_000;

/// A blow that reaches a ship or a base.
struct Impact {
    credit: Credit,
    incoming: f64,
    /// One draw decides both whether a torpedo is deflected and whether a hit is critical.
    luck: f64,
}

fn credit_for(firer: Party) -> Credit {
    match firer.object {
        Object::Ship(id) => Credit::Captain(id),
        Object::Romulan => Credit::Romulans,
        port => Credit::Port(port.side()),
    }
}

fn fraction(strength: i32) -> f64 {
    f64::from(strength) / f64::from(FULL_STRENGTH)
}

impl War {
    pub(super) fn phaser_hit(&mut self, firer: Party, victim: Party, power: i32, audience: Audience) {
        let (mut hit, credit) = (Hit::new(firer, victim, Blow::Phaser), credit_for(firer));
        let distance = firer.at.distance(victim.at);
        match victim.object {
            Object::Romulan => {
                let size = (100 + self.dice.roll(100)) * power / (10 * distance);
                self.wound_romulan(&mut hit, credit, size);
            }
            Object::Planet(_) => {
                if power * self.dice.roll(100) / (25 * distance) > 150 && victim.strength > 0 {
                    self.raze(&mut hit, credit, 1);
                }
            }
            _ => {
                let luck = self.dice.real();
                // Repeated multiplication, unlike `powi`, gives the same bits on every host.
                let mut falloff: f64 =
                    std::iter::repeat_n(0.9 + 0.02 * self.dice.real(), distance as usize).product();
                if let Object::Ship(id) = firer.object
                    && (self[id].is_damaged(Device::Phasers) || self[id].is_damaged(Device::Computer))
                {
                    falloff *= 0.8;
                }
                let halving = if victim.shields_up { 0.5 } else { 1.0 };
                let incoming = PHASER_YIELD * halving * falloff * f64::from(power);
                self.strike(&mut hit, &Impact { credit, incoming, luck });
            }
        }
        self.announce_hit(hit, victim, audience);
        let has_lost_beam = matches!(victim.object, Object::Ship(id) if self[id].is_out(Device::Tractor));
        self.cut_tow_if(hit.is_fatal() || has_lost_beam, victim);
    }

    /// A torpedo that flies along `step` meets something hostile other than a star or a black hole.
    pub(super) fn torpedo_hit(&mut self, firer: Party, victim: Party, step: Step) {
        let (mut hit, credit) = (Hit::new(firer, victim, Blow::Torpedo), credit_for(firer));
        match victim.object {
            Object::Romulan => {
                let size = self.dice.roll(4_000).min(2_000);
                self.wound_romulan(&mut hit, credit, size);
                if !hit.is_fatal() && self.dice.roll(10) > 7 {
                    self.displace(&mut hit, step);
                }
            }
            Object::Planet(_) => {
                let is_razed =
                    if credit == Credit::Romulans { self.dice.roll(100) >= 75 } else { self.dice.one_in(4) };
                self.raze(&mut hit, credit, is_razed.into());
            }
            _ => {
                let (guard, luck) = (self.dice.real(), self.dice.real());
                let mut incoming = SMALLEST_TORPEDO_HIT * (1.0 + self.dice.real());
                if victim.shields_up && luck - fraction(victim.strength) * guard + 0.1 <= 0.0 {
                    (hit.blow, incoming) = (Blow::Deflected, 0.0);
                }
                self.strike(&mut hit, &Impact { credit, incoming, luck });
                if matches!(victim.object, Object::Ship(_)) && !hit.is_fatal() {
                    self.displace(&mut hit, step);
                }
            }
        }
        if hit.fate == Fate::Swallowed {
            let row =
                if victim.object == Object::Romulan { Row::RomulanDamage } else { Row::EnemiesDestroyed };
            self.award(credit, row, KILL_POINTS);
        }
        self.announce_hit(hit, victim, Audience::ALL);
        self.cut_tow_if(true, victim);
    }

    pub(super) fn cut_tow_if(&mut self, is_cut: bool, victim: Party) {
        if let (true, Object::Ship(id)) = (is_cut, victim.object) {
            self.unlink(id);
        }
    }

    /// Shields take their share of the blow, and the hull or the base takes the rest.
    fn strike(&mut self, hit: &mut Hit, impact: &Impact) {
        let (strength, share) = (f64::from(hit.to.strength), fraction(hit.to.strength));
        let (size, drain) = match hit.blow {
            Blow::Deflected => (0.0, 50.0 * impact.luck),
            _ if hit.to.shields_up => {
                (impact.incoming * (1.0 - share), 0.03 * (impact.incoming * share.max(0.1) + 10.0))
            }
            _ => (impact.incoming, 0.0),
        };
        hit.to.strength = truncate(strength - drain).max(0);
        let is_critical = size * (impact.luck + 0.1) >= CRITICAL_HIT;
        match hit.to.object {
            Object::Ship(id) => self.hurt_ship(id, hit, impact.credit, size, is_critical),
            _ => self.hurt_base(hit, impact.credit, size, is_critical),
        }
    }

    fn hurt_ship(&mut self, id: ShipId, hit: &mut Hit, credit: Credit, mut size: f64, is_critical: bool) {
        self[id].set_shields(hit.to.strength);
        if is_critical {
            let device = Device::ALL[self.dice.roll(Device::ALL.len() as i32) as usize - 1];
            let damage = truncate(size / 2.0);
            self[id].harm(device, damage);
            self[id].shields_up &= device != Device::Shields;
            hit.critical = Some((device, damage));
            size = size / 2.0 + 1_000.0 * self.dice.swing();
        }
        hit.size = truncate(size);
        let ship = &mut self[id];
        ship.damage += hit.size;
        ship.energy = truncate(f64::from(ship.energy) - size);
        ship.condition = Condition::Red;
        hit.to = self.ship_party(id);
        self.award(credit, Row::EnemyDamage, hit.size);
        if self[id].is_wrecked() {
            self.kill(hit);
            self.award(credit, Row::EnemiesDestroyed, KILL_POINTS);
        }
    }

    fn hurt_base(&mut self, hit: &mut Hit, credit: Credit, size: f64, is_critical: bool) {
        hit.size = truncate(size);
        hit.is_emergency = is_critical && self.dice.one_in(5);
        if !hit.is_emergency {
            hit.to.strength = truncate(f64::from(hit.to.strength) - size / 100.0).max(0);
            hit.is_emergency = hit.to.strength == 0;
            self.award(credit, Row::BaseDamage, hit.size);
        }
        if hit.is_emergency {
            hit.to.strength -= 50 + truncate(100.0 * self.dice.real());
            if self.dice.one_in(10) || hit.to.strength <= 0 {
                self.award(credit, Row::BaseDamage, BASE_KILL_POINTS);
                return self.kill(hit);
            }
        }
        self.base_at(hit.to.at).into_iter().for_each(|base| base.strength = hit.to.strength);
    }

    fn wound_romulan(&mut self, hit: &mut Hit, credit: Credit, size: i32) {
        self.romulan.strength -= size / 10;
        (hit.size, hit.to.strength) = (size, self.romulan.strength);
        self.award(credit, Row::RomulanDamage, size);
        if self.romulan.strength <= 0 {
            self.kill(hit);
            self.award(credit, Row::RomulanDamage, KILL_POINTS);
        }
    }

    /// Takes builds off a planet, which is destroyed if it has too few.
    pub(super) fn raze(&mut self, hit: &mut Hit, credit: Credit, builds: i32) {
        let left = hit.to.strength - builds;
        hit.to.strength = left.max(0);
        self.planet_at(hit.to.at).into_iter().for_each(|planet| planet.builds = left);
        if left < 0 {
            self.kill(hit);
            self.award(credit, Row::PlanetsDestroyed, PLANET_LOSS_POINTS);
        }
    }

    pub(super) fn kill(&mut self, hit: &mut Hit) {
        self.destroy(hit.to.at);
        hit.fate = Fate::Destroyed;
    }

    /// Takes whatever is in a sector out of the war.
    pub(super) fn destroy(&mut self, at: Sector) {
        let Some(object) = self.board.get(at) else { return };
        self.board.set(at, None);
        match object {
            Object::Ship(id) => self[id].is_flying = false,
            Object::Base(_) => self.bases = self.bases.map(|slot| slot.filter(|base| base.at != at)),
            Object::Planet(_) => self.planets.retain(|planet| planet.at != at),
            Object::Romulan => self.romulan.at = None,
            Object::Star | Object::BlackHole => {}
        }
        object.side().into_iter().for_each(|side| self.note_loss(side));
    }
}
