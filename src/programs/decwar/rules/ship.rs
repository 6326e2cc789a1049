//! A ship's state.

use super::*;
use std::collections::VecDeque;

/// A device with this much damage does not work.
const CRITICAL_DAMAGE: i32 = 3_000;
/// Stardates for which the crew can do without life support.
pub(super) const FULL_RESERVE: i32 = 5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Condition {
    #[default]
    Green,
    Yellow,
    Red,
}

/// The default is a ship that nobody has taken.
#[derive(Clone, Debug, Default)]
pub struct Ship {
    /// A captain has it. This stays true after its destruction, until he has read the last reports.
    pub is_taken: bool,
    /// It is on the map.
    pub is_flying: bool,
    /// Its captain reads help or writes a gripe, and nothing can harm it.
    pub is_hidden: bool,
    pub at: Sector,
    pub energy: i32,
    pub damage: i32,
    pub shields: i32,
    pub shields_up: bool,
    pub torpedoes: i32,
    pub life_reserve: i32,
    pub device_damage: [i32; Device::ALL.len()],
    pub condition: Condition,
    pub is_docked: bool,
    pub radio_on: bool,
    pub tractor: Option<ShipId>,
    /// When each phaser bank has cooled.
    pub banks_ready: [Millis; 2],
    pub tubes_ready: Millis,
    /// Its count of turns is the ship's stardate.
    pub score: Score,
    pub reports: VecDeque<Report>,
}

impl Ship {
    /// A new, fully supplied ship that is not yet on the map.
    pub fn new() -> Self {
        Self {
            energy: FULL_ENERGY,
            shields: FULL_STRENGTH,
            shields_up: true,
            torpedoes: FULL_TORPEDOES,
            life_reserve: FULL_RESERVE,
            radio_on: true,
            ..Self::default()
        }
    }

    pub fn damage_to(&self, device: Device) -> i32 {
        self.device_damage[device as usize]
    }

    pub fn is_damaged(&self, device: Device) -> bool {
        self.damage_to(device) > 0
    }

    pub fn is_out(&self, device: Device) -> bool {
        self.damage_to(device) >= CRITICAL_DAMAGE
    }

    pub fn worst_device_damage(&self) -> i32 {
        self.device_damage.into_iter().max().unwrap_or_default()
    }

    pub fn hears_radio(&self) -> bool {
        self.radio_on && !self.is_out(Device::Radio)
    }

    pub fn phasers_ready(&self) -> Millis {
        self.banks_ready[0].min(self.banks_ready[1])
    }

    pub fn is_wrecked(&self) -> bool {
        self.damage >= FATAL_DAMAGE || self.energy <= 0
    }

    pub(super) fn is_exposed(&self) -> bool {
        self.is_flying && !self.is_hidden
    }

    /// Fails if the device is too damaged to work.
    pub fn needs(&self, device: Device) -> OrderResult<()> {
        if self.is_out(device) { Err(OrderError::Out(device)) } else { Ok(()) }
    }

    /// Low energy forces yellow alert, even over red. It is noticed at each prompt.
    pub fn review_condition(&mut self) {
        if self.energy <= LOW_ENERGY {
            self.condition = Condition::Yellow;
        }
    }

    pub(super) fn damage_device(&mut self, device: Device, damage: i32) {
        self.device_damage[device as usize] += damage;
    }

    pub(super) fn repair_devices(&mut self, amount: i32) {
        self.device_damage = self.device_damage.map(|damage| (damage - amount).max(0));
    }

    pub(super) fn set_shields(&mut self, strength: i32) {
        self.shields = strength.clamp(0, FULL_STRENGTH);
        self.shields_up &= self.shields > 0;
    }
}
