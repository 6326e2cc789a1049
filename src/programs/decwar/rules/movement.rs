//! MOVE, IMPULSE, the tractor beam, and being thrown by a blast.

use super::*;

const TOP_WARP: i32 = 6;
const ENERGY_PER_WARP_SQUARED: i32 = 40;
const WORST_ENGINE_DAMAGE: i32 = 4_000;
/// Each warp factor above the safe one adds this chance, in percent, of hurting the engines.
const RISK_PER_WARP: i32 = 10;

impl War {
    pub(super) fn travel(&mut self, me: ShipId, engine: Engine, to: Sector) -> OrderResult {
        let (ship, mut notices) = (&mut self[me], Vec::new());
        ship.needs(engine.device())?;
        let warp = ship.at.distance(to);
        if warp == 0 {
            return Err(OrderError::OwnSector);
        }
        // Even a move that is refused as too fast has these effects.
        ship.condition = Condition::Green;
        ship.is_docked = false;
        let limit = if ship.is_damaged(Device::Warp) { CRIPPLED_WARP } else { TOP_WARP };
        match engine {
            Engine::Impulse if warp > 1 => return Err(OrderError::ImpulseLimit),
            _ if warp > TOP_WARP => return Err(OrderError::WarpLimit(limit)),
            _ if warp > limit => return Err(OrderError::WarpDamaged),
            _ => {}
        }
        let factor = (if ship.shields_up { 2 } else { 1 }) * (if ship.tractor.is_some() { 3 } else { 1 });
        ship.energy -= factor * ENERGY_PER_WARP_SQUARED * warp * warp;
        if warp > SAFE_WARP {
            notices.push(Notice::EnginesOverheat);
            if self.dice.roll(100) > 100 - RISK_PER_WARP * (warp - SAFE_WARP) {
                let damage = self.dice.roll(WORST_ENGINE_DAMAGE);
                self[me].damage_device(Device::Warp, damage);
                notices.push(Notice::EnginesDamaged(damage));
            }
        }
        let drift = if self[me].is_out(Device::Computer) { self.dice.jitter() / 2.0 } else { 0.0 };
        let from = self[me].at;
        let path = self.fly(&Course { from, toward: to, steps: warp, drift });
        if path.end != from {
            self.relocate(from, path.end);
            if let Some(partner) = self[me].tractor {
                self.relocate(self[partner].at, path.previous);
            }
        }
        notices.extend(path.obstacle.map(|_| Notice::CollisionAverted));
        Ok(Effect::turn(notices, self.turn_pause()))
    }

    /// The path of something that needs a sector to itself.
    pub(super) fn fly(&mut self, course: &Course) -> Path {
        course.trace(|at| self.board.get(at).is_some(), || self.dice.real())
    }

    /// Whether a scan shows nothing on the straight course to `to`, short of `to` itself.
    pub fn looks_clear(&self, from: Sector, to: Sector) -> bool {
        let course = Course { from, toward: to, steps: from.distance(to) - 1, drift: 0.0 };
        course.trace(|at| self.seen_at(at).is_some(), || 0.5).obstacle.is_none()
    }

    /// Moves a ship, a base or the Romulan to a free sector.
    pub(super) fn relocate(&mut self, from: Sector, to: Sector) {
        let object = self.board.get(from);
        match object {
            Some(Object::Ship(id)) => {
                self[id].at = to;
                self[id].is_docked = false;
            }
            Some(Object::Romulan) => self.romulan.at = Some(to),
            _ => {
                if let Some(base) = self.base_at(from) {
                    base.at = to;
                }
            }
        }
        self.board.set(from, None);
        self.board.set(to, object);
    }

    /// Throws the victim of `hit` one step, if there is room.
    pub(super) fn displace(&mut self, hit: &mut Hit, (rise, run): Step) {
        let from = hit.to.at;
        let to = Sector::new(truncate(f64::from(from.v) + rise), truncate(f64::from(from.h) + run));
        match self.board.get(to) {
            _ if !to.is_in_galaxy() || from.distance(to) != 1 => {}
            Some(Object::BlackHole) => {
                self.destroy(from);
                hit.to.at = to;
                hit.result = HitResult::Swallowed;
            }
            Some(_) => {}
            None => {
                self.relocate(from, to);
                hit.to.at = to;
                hit.result = HitResult::Displaced;
                if let Object::Ship(id) = hit.to.object {
                    self[id].condition = Condition::Red;
                }
            }
        }
    }

    pub(super) fn link(&mut self, me: ShipId, partner: ShipId) -> OrderResult {
        let (ship, other) = (&self[me], &self[partner]);
        first_error([
            (ship.is_out(Device::Tractor), OrderError::Out(Device::Tractor)),
            (ship.tractor.is_some(), OrderError::BeamOn),
            (partner == me, OrderError::OwnShip),
            (partner.side() != me.side(), OrderError::BeamOnEnemy),
            (!other.is_flying, OrderError::NotInGame),
            (ship.at.distance(other.at) > 1, OrderError::NotAdjacent),
            (other.tractor.is_some(), OrderError::PartnerLinked(partner)),
            (ship.shields_up, OrderError::ShieldsUp),
            (other.shields_up, OrderError::PartnerShieldsUp(partner)),
        ])?;
        for (id, other) in [(me, partner), (partner, me)] {
            self[id].tractor = Some(other);
            self.tell(id, Report::Tractor { is_on: true });
        }
        Ok(Effect::default())
    }

    pub(super) fn unlink(&mut self, me: ShipId) {
        let Some(partner) = self[me].tractor else { return };
        for id in [me, partner] {
            self[id].tractor = None;
            self.tell(id, Report::Tractor { is_on: false });
        }
    }
}
