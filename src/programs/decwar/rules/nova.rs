//! Exploding stars, which hurt friend and foe alike.

use super::path::Step;
use super::report::Audience;
use super::score::{BASE_KILL_POINTS, Credit, KILL_POINTS};
use super::*;

const MOST_DOOMED_STARS: usize = 29;
const STAR_LOSS_POINTS: i32 = -500;
const BUILDS_LOST: i32 = 3;

impl War {
    /// Explodes a star, and every star that it sets off.
    pub(super) fn nova(&mut self, first: Sector, credit: Credit) {
        self.destroy(first);
        let mut doomed = vec![first];
        while let Some(star) = doomed.pop() {
            self.announce(Report::Nova(star), star, Audience::ALL);
            self.award(credit, Row::StarsDestroyed, STAR_LOSS_POINTS);
            let mut victims = Vec::new();
            for at in star.within(1) {
                match self.board.get(at) {
                    Some(Object::Star) => {
                        if !self.dice.one_in(5) && doomed.len() < MOST_DOOMED_STARS {
                            self.destroy(at);
                            doomed.push(at);
                        }
                    }
                    Some(Object::BlackHole) | None => {}
                    Some(_) => victims.push(at),
                }
            }
            for at in victims.into_iter().rev() {
                self.party_at(at).into_iter().for_each(|victim| self.scorch(star, victim, credit));
            }
        }
    }

    fn scorch(&mut self, star: Sector, victim: Party, credit: Credit) {
        let mut hit = Hit::new(Party::plain(Object::Star, star, 0), victim, Blow::Nova);
        let step = (f64::from(victim.at.v - star.v), f64::from(victim.at.h - star.h));
        let is_friend = match credit {
            Credit::Romulans => victim.object == Object::Romulan,
            _ => victim.object.side() == credit.side(),
        };
        let sign = if is_friend { -1 } else { 1 };
        match victim.object {
            Object::Planet(_) => self.raze(&mut hit, credit, BUILDS_LOST),
            Object::Romulan => {
                self.scorch_romulan(&mut hit, step);
                let points = self.romulan.strength + KILL_POINTS * i32::from(hit.is_fatal());
                self.award(credit, Row::RomulanDamage, sign * points);
            }
            Object::Ship(id) => {
                self.scorch_ship(id, &mut hit, step);
                self.award(credit, Row::EnemyDamage, sign * hit.size);
                // A kill by nova counts for the side, and not for the captain.
                let side = credit.side().map_or(credit, |side| Credit::Port(Some(side)));
                self.award(side, Row::EnemiesDestroyed, sign * KILL_POINTS * i32::from(hit.is_fatal()));
            }
            _ => {
                self.scorch_base(&mut hit, step);
                let points = hit.size + BASE_KILL_POINTS * i32::from(hit.is_fatal());
                self.award(credit, Row::BaseDamage, sign * points);
            }
        }
        self.announce_hit(hit, victim, Audience::ALL);
        self.cut_tow_if(true, victim);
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

    fn scorch_ship(&mut self, id: ShipId, hit: &mut Hit, step: Step) {
        let exposure = self.expose(hit);
        for device in Device::ALL {
            let damage = truncate(4.0 * f64::from(exposure) * self.dice.real());
            self[id].harm(device, damage);
        }
        let (drain, loss) = (f64::from(hit.size) * self.dice.real(), self.shield_loss());
        let ship = &mut self[id];
        ship.shields_up &= !ship.is_out(Device::Shields);
        ship.damage += hit.size;
        ship.energy = truncate(f64::from(ship.energy) - drain);
        if ship.shields_up {
            ship.set_shields(ship.shields - loss);
        }
        hit.to = self.ship_party(id);
        if self[id].is_wrecked() { self.kill(hit) } else { self.displace(hit, step) }
    }

    fn scorch_base(&mut self, hit: &mut Hit, step: Step) {
        self.expose(hit);
        hit.to.strength -= self.shield_loss();
        self.base_at(hit.to.at).into_iter().for_each(|base| base.strength = hit.to.strength);
        if hit.to.strength <= 0 {
            self.kill(hit)
        } else {
            self.displace(hit, step)
        }
        hit.is_emergency = hit.is_fatal();
    }

    fn scorch_romulan(&mut self, hit: &mut Hit, step: Step) {
        if self.dice.heads() {
            self.kill(hit)
        } else {
            self.displace(hit, step)
        }
        if !hit.is_fatal() {
            self.romulan.strength = (self.romulan.strength / 2).max(1);
            hit.to.strength = self.romulan.strength;
        }
    }
}
