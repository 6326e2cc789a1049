//! A captain's phasers and torpedoes.

use super::*;
use std::ops::RangeInclusive;

const POWERS: RangeInclusive<i32> = 50..=500;
/// The energy that dropping the shields for the length of a shot takes.
const SHIELD_CONTROL_ENERGY: i32 = 2_000;
/// Phasers overheat when power times a roll of 100 exceeds this.
const OVERHEAT: i32 = 18_900;
const SHORTEST_RUN: i32 = 8;
const MISFIRE_PERCENT: i32 = 4;
const NOVA_PERCENT: i32 = 80;

impl War {
    pub(super) fn phaser_target(&self, me: ShipId, at: Sector) -> OrderResult<Contact> {
        self[me].needs(Device::Phasers)?;
        let can_lock = |contact: &Contact| !matches!(contact.object, Object::Star | Object::BlackHole);
        let target = self.contact_at(at).filter(can_lock).ok_or(OrderError::NoTarget)?;
        first_error([
            (at == self[me].at, OrderError::OwnSector),
            (target.object.side() == Some(me.side()), OrderError::FriendlyTarget),
            (at.distance(self[me].at) > RANGE, OrderError::OutOfRange),
        ])?;
        Ok(target)
    }

    pub(super) fn fire_phasers(&mut self, me: ShipId, power: i32, at: Sector, now: Millis) -> OrderResult {
        let (target, mut notices) = (self.phaser_target(me, at)?, Vec::new());
        if !POWERS.contains(&power) {
            return Err(OrderError::BadPower);
        }
        if self[me].shields_up {
            self[me].energy -= SHIELD_CONTROL_ENERGY;
            notices.push(Notice::ShieldControl);
        }
        if power * self.dice.roll(100) > OVERHEAT {
            let damage = 750 + power * self.dice.roll(100) * 75 / 1_000;
            self[me].damage_device(Device::Phasers, damage);
            notices.push(Notice::PhasersOverheat);
        }
        let side = target.object.side().filter(|_| !matches!(target.object, Object::Planet(_)));
        self.phaser_hit(self.ship_contact(me), target, power, Observers(side));
        let cooled = now + self.turn_pause() * 3 / 2 + self[me].damage_to(Device::Phasers) as Millis;
        let ship = &mut self[me];
        ship.energy -= 10 * power;
        ship.condition = Condition::Red;
        ship.banks_ready[usize::from(ship.banks_ready[1] < ship.banks_ready[0])] = cooled;
        Ok(Effect::turn(notices, 0))
    }

    /// Refuses a burst that the tubes cannot fire, wherever it is aimed.
    pub fn check_stock(&self, me: ShipId, count: usize) -> OrderResult<()> {
        self[me].needs(Device::Tubes)?;
        first_error([
            (count > self[me].torpedoes as usize, OrderError::TooFewTorpedoes),
            (!(1..=LARGEST_BURST).contains(&count), OrderError::BurstSize),
        ])
    }

    pub(super) fn check_burst(&self, me: ShipId, aims: &[Sector]) -> OrderResult<()> {
        self.check_stock(me, aims.len())?;
        let mut distances = aims.iter().map(|aim| aim.distance(self[me].at));
        distances.try_for_each(|far| {
            first_error([(far == 0, OrderError::OwnSector), (far > RANGE, OrderError::OutOfRange)])
        })
    }

    pub(super) fn fire_torpedoes(&mut self, me: ShipId, aims: &[Sector], now: Millis) -> OrderResult {
        self.check_burst(me, aims)?;
        let mut notices = Vec::new();
        self[me].condition = Condition::Red;
        self[me].tubes_ready = now;
        for (torpedo, &aim) in (1..).zip(aims) {
            // The burst's own nova may have killed the ship, or thrown it onto the aim point.
            if !self[me].is_flying || self[me].at == aim {
                break;
            }
            let mut drift = self.torpedo_drift(me);
            self[me].torpedoes -= i32::from(!self[me].is_docked);
            let has_misfired = self.misfires(&mut drift);
            if has_misfired {
                notices.push(Notice::Misfire(torpedo));
                if self.dice.one_in(5) {
                    let damage = 500 + self.dice.roll(3_000);
                    self[me].damage_device(Device::Tubes, damage);
                    notices.push(Notice::TubesDamaged);
                }
            }
            self[me].tubes_ready += self.turn_pause() + self[me].damage_to(Device::Tubes) as Millis;
            let path = self.launch(self[me].at, aim, drift);
            self.resolve_torpedo(me, torpedo, path);
            if has_misfired {
                break;
            }
        }
        Ok(Effect::turn(notices, 0))
    }

    fn torpedo_drift(&mut self, me: ShipId) -> f64 {
        let mut drift = self.dice.jitter() / 5.0;
        if self[me].is_damaged(Device::Tubes) || self[me].is_damaged(Device::Computer) {
            drift += self.dice.jitter() / 10.0;
        }
        if self[me].shields_up {
            drift += f64::from(self[me].shields) / f64::from(FULL_STRENGTH) * self.dice.jitter() / 10.0;
        }
        drift
    }

    /// A torpedo that misfires still flies, but farther off course.
    pub(super) fn misfires(&mut self, drift: &mut f64) -> bool {
        let has_misfired = self.dice.roll(100) > 100 - MISFIRE_PERCENT;
        if has_misfired {
            *drift += self.dice.jitter() / 5.0;
        }
        has_misfired
    }

    /// The path of a torpedo, which passes through a hidden ship.
    pub(super) fn launch(&mut self, from: Sector, toward: Sector, drift: f64) -> Path {
        let steps = SHORTEST_RUN + truncate(4.0 * self.dice.jitter() + 0.5).max(0);
        let is_blocked = |at| match self.board.get(at) {
            Some(Object::Ship(id)) => self.ships[id.index()].is_exposed(),
            other => other.is_some(),
        };
        Course { from, toward, steps, drift }.trace(is_blocked, || self.dice.real())
    }

    /// Returns whether the star went nova.
    pub(super) fn torpedo_star(&mut self, at: Sector, scorer: Scorer) -> bool {
        let explodes = self.dice.roll(100) <= NOVA_PERCENT;
        if explodes {
            self.nova(at, scorer);
        }
        explodes
    }

    fn resolve_torpedo(&mut self, me: ShipId, torpedo: usize, path: Path) {
        let missed = |kind, at| Report::Missed { torpedo, kind, at };
        let Some(victim @ Contact { object, at, .. }) = path.obstacle.and_then(|at| self.contact_at(at))
        else {
            return self.tell(me, missed(MissKind::Lost, path.end));
        };
        match object {
            Object::BlackHole => self.tell(me, missed(MissKind::Swallowed, at)),
            Object::Star => {
                if !self.torpedo_star(at, Scorer::Captain(me)) {
                    self.tell(me, Report::StarSurvives(at));
                }
            }
            _ if object.side() == Some(me.side()) => self.tell(me, missed(MissKind::Neutralized, at)),
            _ => self.torpedo_hit(self.ship_contact(me), victim, path.step),
        }
    }
}
