//! Exploding stars, which hurt friend and foe alike.

use super::*;

const MOST_PENDING_STARS: usize = 29;
const STAR_LOSS_POINTS: i32 = -500;
const BUILDS_LOST: i32 = 3;

impl War {
    /// Explodes a star, and every star that it sets off.
    pub(super) fn nova(&mut self, first: Sector, scorer: Scorer) {
        self.destroy(first);
        let mut pending = vec![first];
        while let Some(star) = pending.pop() {
            self.announce(Report::Nova(star), star, Observers::ALL);
            self.award(scorer, Row::StarsDestroyed, STAR_LOSS_POINTS);
            let mut victims = Vec::new();
            for at in star.within(1) {
                match self.board.get(at) {
                    Some(Object::Star) => {
                        if !self.dice.one_in(5) && pending.len() < MOST_PENDING_STARS {
                            self.destroy(at);
                            pending.push(at);
                        }
                    }
                    Some(Object::BlackHole) | None => {}
                    Some(_) => victims.push(at),
                }
            }
            for at in victims.into_iter().rev() {
                if let Some(victim) = self.contact_at(at) {
                    self.nova_hit(star, victim, scorer);
                }
            }
        }
    }

    fn nova_hit(&mut self, star: Sector, victim: Contact, scorer: Scorer) {
        let mut hit = Hit::new(Contact::plain(Object::Star, star, 0), victim, HitKind::Nova);
        let step = (f64::from(victim.at.v - star.v), f64::from(victim.at.h - star.h));
        let is_friend = match scorer {
            Scorer::Romulans => victim.object == Object::Romulan,
            _ => victim.object.side() == scorer.side(),
        };
        let sign = if is_friend { -1 } else { 1 };
        match victim.object {
            Object::Planet(_) => self.remove_builds(&mut hit, scorer, BUILDS_LOST),
            Object::Romulan => {
                self.nova_hit_romulan(&mut hit, step);
                let points = self.romulan.strength + KILL_POINTS * i32::from(hit.is_fatal());
                self.award(scorer, Row::RomulanDamage, sign * points);
            }
            Object::Ship(id) => {
                self.nova_hit_ship(id, &mut hit, step);
                self.award(scorer, Row::EnemyDamage, sign * hit.size);
                // A kill by nova counts for the side, and not for the captain.
                let side = scorer.side().map_or(scorer, |side| Scorer::Port(Some(side)));
                self.award(side, Row::EnemiesDestroyed, sign * KILL_POINTS * i32::from(hit.is_fatal()));
            }
            _ => {
                self.nova_hit_base(&mut hit, step);
                let points = hit.size + BASE_KILL_POINTS * i32::from(hit.is_fatal());
                self.award(scorer, Row::BaseDamage, sign * points);
            }
        }
        self.announce_hit(hit, victim, Observers::ALL);
        self.break_tractor(victim);
    }

    /// Sets the size of the hit on a ship or a base, and returns how exposed it was.
    fn expose(&mut self, hit: &mut Hit) -> i32 {
        let exposure = match FULL_STRENGTH - if hit.to.shields_up { hit.to.strength } else { 0 } {
            ..200 => 250,
            exposure => exposure,
        };
        hit.size = 8 * exposure + self.dice.roll(1_000);
        exposure
    }

    fn shield_loss(&mut self) -> i32 {
        300 - self.dice.roll(100)
    }

    fn nova_hit_ship(&mut self, id: ShipId, hit: &mut Hit, step: Step) {
        let exposure = self.expose(hit);
        for device in Device::ALL {
            let damage = truncate(4.0 * f64::from(exposure) * self.dice.real());
            self[id].damage_device(device, damage);
        }
        let (drain, loss) = (f64::from(hit.size) * self.dice.real(), self.shield_loss());
        let ship = &mut self[id];
        ship.shields_up &= !ship.is_out(Device::Shields);
        ship.damage += hit.size;
        ship.energy = truncate(f64::from(ship.energy) - drain);
        if ship.shields_up {
            ship.set_shields(ship.shields - loss);
        }
        hit.to = self.ship_contact(id);
        self.kill_or_displace(self[id].is_wrecked(), hit, step);
    }

    fn kill_or_displace(&mut self, is_fatal: bool, hit: &mut Hit, step: Step) {
        if is_fatal { self.kill(hit) } else { self.displace(hit, step) }
    }

    fn nova_hit_base(&mut self, hit: &mut Hit, step: Step) {
        self.expose(hit);
        hit.to.strength -= self.shield_loss();
        self.store_base_strength(hit.to);
        self.kill_or_displace(hit.to.strength <= 0, hit, step);
        hit.is_emergency = hit.is_fatal();
    }

    fn nova_hit_romulan(&mut self, hit: &mut Hit, step: Step) {
        let is_fatal = self.dice.heads();
        self.kill_or_displace(is_fatal, hit, step);
        if !hit.is_fatal() {
            self.romulan.strength = (self.romulan.strength / 2).max(1);
            hit.to.strength = self.romulan.strength;
        }
    }
}
