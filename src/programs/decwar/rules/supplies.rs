//! Shields, repairs, and energy passed from ship to ship.

use super::*;

const SHIELD_RAISING_ENERGY: i32 = 1_000;
/// In flight. A docked ship mends twice as much in the same time.
const USUAL_REPAIR: i32 = 500;
const PAUSE_PER_REPAIR: Millis = 8;

impl Ship {
    /// The energy that moves when `units` are ordered to the shields: no more than either side can take.
    pub fn shield_transfer(&self, units: i32) -> i32 {
        let least = (-self.shields * ENERGY_PER_STRENGTH).max(self.energy - FULL_ENERGY);
        units.saturating_mul(10).min((FULL_STRENGTH - self.shields) * ENERGY_PER_STRENGTH).max(least)
    }
}

impl War {
    pub(super) fn raise_shields(&mut self, me: ShipId) -> OrderResult {
        let ship = &mut self[me];
        ship.needs(Device::Shields)?;
        ship.shields_up = true;
        ship.energy = (ship.energy - SHIELD_RAISING_ENERGY).max(0);
        self.unlink(me);
        Ok(Effect::without_turn(Notice::ShieldsRaised))
    }

    pub(super) fn transfer_to_shields(&mut self, me: ShipId, units: i32) -> Effect {
        let ship = &mut self[me];
        let energy = ship.shield_transfer(units);
        ship.set_shields(ship.shields + energy / ENERGY_PER_STRENGTH);
        ship.energy -= energy;
        ship.condition = if ship.energy < LOW_ENERGY { Condition::Yellow } else { Condition::Green };
        Effect::without_turn(Notice::EnergyTransferred)
    }

    /// A tenth of the energy is lost on the way.
    pub(super) fn give_energy(&mut self, me: ShipId, to: ShipId, units: i32) -> OrderResult {
        first_error([
            (to == me, OrderError::OwnShip),
            (!self[to].is_flying, OrderError::NotInGame),
            (to.side() != me.side(), OrderError::EnergyToEnemy),
            (self[me].at.distance(self[to].at) > 1, OrderError::NotAdjacent),
            (units.saturating_mul(10) >= self[me].energy, OrderError::TooLittleEnergy),
            (units <= 0, OrderError::NothingToTransfer),
        ])?;
        let amount = (9 * units).min(FULL_ENERGY - self[to].energy);
        self[me].energy -= amount + amount / 9;
        self[to].energy += amount;
        self.tell(to, Report::Energy { from: me, amount });
        Ok(Effect::without_turn(Notice::EnergyTransferred))
    }

    pub(super) fn repair(&mut self, me: ShipId, repair: Repair) -> Effect {
        let ship = &mut self[me];
        let speed = if ship.is_docked { 2 } else { 1 };
        let wanted = match repair {
            Repair::Usual => USUAL_REPAIR * speed,
            Repair::Units(units) => units.saturating_mul(10),
            Repair::All => i32::MAX,
        };
        let amount = wanted.min(ship.worst_device_damage());
        if amount <= 0 {
            return Effect::default();
        }
        ship.repair_devices(amount);
        Effect::turn(Vec::new(), PAUSE_PER_REPAIR * amount as Millis / speed as Millis)
    }
}
