//! What a phaser or a torpedo does to its victim, whoever fires it.

use super::*;

/// A hit is critical if its size, times its luck plus a tenth, reaches this.
const CRITICAL_HIT: f64 = 1_700.0;
/// What a phaser of power 1 would do to a bare hull at no distance. Shields halve it.
const PHASER_YIELD: f64 = 80.0;
const SMALLEST_TORPEDO_HIT: f64 = 4_000.0;
const PLANET_LOSS_POINTS: i32 = -1_000;

fn scorer_for(firer: Contact) -> Scorer {
    match firer.object {
        Object::Ship(id) => Scorer::Captain(id),
        Object::Romulan => Scorer::Romulans,
        port => Scorer::Port(port.side()),
    }
}

fn fraction(strength: i32) -> f64 {
    f64::from(strength) / f64::from(FULL_STRENGTH)
}

impl War {
    pub(super) fn phaser_hit(&mut self, firer: Contact, victim: Contact, power: i32, observers: Observers) {
        let (mut hit, scorer) = (Hit::new(firer, victim, HitKind::Phaser), scorer_for(firer));
        let distance = firer.at.distance(victim.at);
        match victim.object {
            Object::Romulan => {
                let size = (100 + self.dice.roll(100)) * power / (10 * distance);
                self.damage_romulan(&mut hit, scorer, size);
            }
            Object::Planet(_) => {
                if power * self.dice.roll(100) / (25 * distance) > 150 && victim.strength > 0 {
                    self.remove_builds(&mut hit, scorer, 1);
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
                self.strike(&mut hit, scorer, incoming, luck);
            }
        }
        self.announce_hit(hit, victim, observers);
        let has_lost_beam = matches!(victim.object, Object::Ship(id) if self[id].is_out(Device::Tractor));
        if hit.is_fatal() || has_lost_beam {
            self.break_tractor(victim);
        }
    }

    /// A torpedo that flies along `step` meets something hostile other than a star or a black hole.
    pub(super) fn torpedo_hit(&mut self, firer: Contact, victim: Contact, step: Step) {
        let (mut hit, scorer) = (Hit::new(firer, victim, HitKind::Torpedo), scorer_for(firer));
        match victim.object {
            Object::Romulan => {
                let size = self.dice.roll(4_000).min(2_000);
                self.damage_romulan(&mut hit, scorer, size);
                if !hit.is_fatal() && self.dice.roll(10) > 7 {
                    self.displace(&mut hit, step);
                }
            }
            Object::Planet(_) => {
                let is_razed =
                    if scorer == Scorer::Romulans { self.dice.roll(100) >= 75 } else { self.dice.one_in(4) };
                self.remove_builds(&mut hit, scorer, is_razed.into());
            }
            _ => {
                let (guard, luck) = (self.dice.real(), self.dice.real());
                let mut incoming = SMALLEST_TORPEDO_HIT * (1.0 + self.dice.real());
                if victim.shields_up && luck - fraction(victim.strength) * guard + 0.1 <= 0.0 {
                    hit.kind = HitKind::Deflected;
                    incoming = 0.0;
                }
                self.strike(&mut hit, scorer, incoming, luck);
                if matches!(victim.object, Object::Ship(_)) && !hit.is_fatal() {
                    self.displace(&mut hit, step);
                }
            }
        }
        if hit.result == HitResult::Swallowed {
            let row =
                if victim.object == Object::Romulan { Row::RomulanDamage } else { Row::EnemiesDestroyed };
            self.award(scorer, row, KILL_POINTS);
        }
        self.announce_hit(hit, victim, Observers::ALL);
        self.break_tractor(victim);
    }

    pub(super) fn break_tractor(&mut self, victim: Contact) {
        if let Object::Ship(id) = victim.object {
            self.unlink(id);
        }
    }

    /// The shields absorb their share of the hit, and the hull or the base takes the rest.
    /// `luck` is the one draw that decides both whether a torpedo is deflected and whether a hit is critical.
    fn strike(&mut self, hit: &mut Hit, scorer: Scorer, incoming: f64, luck: f64) {
        let (strength, share) = (f64::from(hit.to.strength), fraction(hit.to.strength));
        let (size, drain) = match hit.kind {
            HitKind::Deflected => (0.0, 50.0 * luck),
            _ if hit.to.shields_up => (incoming * (1.0 - share), 0.03 * (incoming * share.max(0.1) + 10.0)),
            _ => (incoming, 0.0),
        };
        hit.to.strength = truncate(strength - drain).max(0);
        let is_critical = size * (luck + 0.1) >= CRITICAL_HIT;
        match hit.to.object {
            Object::Ship(id) => self.damage_ship(id, hit, scorer, size, is_critical),
            _ => self.damage_base(hit, scorer, size, is_critical),
        }
    }

    fn damage_ship(&mut self, id: ShipId, hit: &mut Hit, scorer: Scorer, mut size: f64, is_critical: bool) {
        self[id].set_shields(hit.to.strength);
        if is_critical {
            let device = Device::ALL[self.dice.roll(Device::ALL.len() as i32) as usize - 1];
            let damage = truncate(size / 2.0);
            self[id].damage_device(device, damage);
            self[id].shields_up &= device != Device::Shields;
            hit.critical = Some((device, damage));
            size = size / 2.0 + 1_000.0 * self.dice.jitter();
        }
        hit.size = truncate(size);
        let ship = &mut self[id];
        ship.damage += hit.size;
        ship.energy = truncate(f64::from(ship.energy) - size);
        ship.condition = Condition::Red;
        hit.to = self.ship_contact(id);
        self.award(scorer, Row::EnemyDamage, hit.size);
        if self[id].is_wrecked() {
            self.kill(hit);
            self.award(scorer, Row::EnemiesDestroyed, KILL_POINTS);
        }
    }

    fn damage_base(&mut self, hit: &mut Hit, scorer: Scorer, size: f64, is_critical: bool) {
        hit.size = truncate(size);
        hit.is_emergency = is_critical && self.dice.one_in(5);
        if !hit.is_emergency {
            hit.to.strength = truncate(f64::from(hit.to.strength) - size / 100.0).max(0);
            hit.is_emergency = hit.to.strength == 0;
            self.award(scorer, Row::BaseDamage, hit.size);
        }
        if hit.is_emergency {
            hit.to.strength -= 50 + truncate(100.0 * self.dice.real());
            if self.dice.one_in(10) || hit.to.strength <= 0 {
                self.award(scorer, Row::BaseDamage, BASE_KILL_POINTS);
                return self.kill(hit);
            }
        }
        self.store_base_strength(hit.to);
    }

    pub(super) fn store_base_strength(&mut self, contact: Contact) {
        if let Some(base) = self.base_at(contact.at) {
            base.strength = contact.strength;
        }
    }

    fn damage_romulan(&mut self, hit: &mut Hit, scorer: Scorer, size: i32) {
        self.romulan.strength -= size / 10;
        hit.size = size;
        hit.to.strength = self.romulan.strength;
        self.award(scorer, Row::RomulanDamage, size);
        if self.romulan.strength <= 0 {
            self.kill(hit);
            self.award(scorer, Row::RomulanDamage, KILL_POINTS);
        }
    }

    /// Takes builds off a planet, which is destroyed if it has too few.
    pub(super) fn remove_builds(&mut self, hit: &mut Hit, scorer: Scorer, builds: i32) {
        let left = hit.to.strength - builds;
        hit.to.strength = left.max(0);
        if let Some(planet) = self.planet_at(hit.to.at) {
            planet.builds = left;
        }
        if left < 0 {
            self.kill(hit);
            self.award(scorer, Row::PlanetsDestroyed, PLANET_LOSS_POINTS);
        }
    }

    pub(super) fn kill(&mut self, hit: &mut Hit) {
        self.destroy(hit.to.at);
        hit.result = HitResult::Destroyed;
    }

    /// Removes the object in a sector from the war.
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
        if let Some(side) = object.side() {
            self.note_loss(side);
        }
    }
}
