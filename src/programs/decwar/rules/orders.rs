//! What a captain can order, and how it can turn out.

use super::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Warp,
    Impulse,
}

impl Engine {
    pub fn device(self) -> Device {
        if self == Self::Warp { Device::Warp } else { Device::Impulse }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repair {
    Usual,
    Units(i32),
    All,
}

/// Amounts are in whole units, as a captain gives them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Order {
    Move(Engine, Sector),
    Phasers {
        power: i32,
        at: Sector,
    },
    /// One aim point for each torpedo.
    Torpedoes(Vec<Sector>),
    Dock,
    Capture(Sector),
    Build(Sector),
    Repair(Repair),
    RaiseShields,
    LowerShields,
    TransferToShields(i32),
    Energy(ShipId, i32),
    Tractor(ShipId),
    TractorOff,
}

/// Why an order costs no turn and has no effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The ship is lost or the war is over.
    TooLate,
    Out(Device),
    OwnSector,
    ImpulseLimit,
    /// More than warp 6 was asked for, and this much can be had.
    WarpLimit(i32),
    WarpDamaged,
    NoTarget,
    FriendlyTarget,
    OutOfRange,
    BadPower,
    TooFewTorpedoes,
    BurstSize,
    NoPort,
    PlanetTooFar,
    NoPlanet,
    AlreadyCaptured,
    NotCaptured,
    AllBasesStand,
    OwnShip,
    NotInGame,
    EnergyToEnemy,
    NotAdjacent,
    TooLittleEnergy,
    NothingToTransfer,
    BeamOn,
    BeamOff,
    BeamOnEnemy,
    PartnerLinked(ShipId),
    ShieldsUp,
    PartnerShieldsUp(ShipId),
}

/// What the captain learns at once, ahead of any battle report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice {
    EnginesOverheat,
    EnginesHurt(i32),
    CollisionAverted,
    ShieldControl,
    PhasersOverheat,
    Misfire(usize),
    TubesHurt,
    Docked,
    Capturing(Party),
    LostInCapture,
    Builds(i32),
    BaseBuilt(Sector),
    ShieldsRaised,
    ShieldsLowered,
    EnergyTransferred,
    /// Life support is out, and this many stardates remain.
    Reserves(i32),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Effect {
    pub notices: Vec<Notice>,
    /// Set if the order takes a turn, which [`War::end_turn`] completes.
    pub pause: Option<Millis>,
}

impl Effect {
    pub(super) fn free(notice: Notice) -> Self {
        Self { notices: vec![notice], pause: None }
    }

    pub(super) fn turn(notices: Vec<Notice>, pause: Millis) -> Self {
        Self { notices, pause: Some(pause) }
    }
}

impl War {
    /// When a weapon can carry out `order`, which is refused now if it is sure to fail.
    pub fn ready_at(&self, me: ShipId, order: &Order) -> Result<Millis, Refusal> {
        match order {
            Order::Phasers { at, .. } => self.phaser_target(me, *at).map(|_| self[me].phasers_ready()),
            Order::Torpedoes(aims) => self.check_burst(me, aims).map(|()| self[me].tubes_ready),
            _ => Ok(0),
        }
    }

    pub fn perform(&mut self, me: ShipId, order: &Order, now: Millis) -> Result<Effect, Refusal> {
        if self.is_over_for(me) {
            return Err(Refusal::TooLate);
        }
        let effect = match *order {
            Order::Move(engine, to) => self.travel(me, engine, to),
            Order::Phasers { power, at } => self.fire_phasers(me, power, at, now),
            Order::Torpedoes(ref aims) => self.fire_torpedoes(me, aims, now),
            Order::Dock => self.dock(me),
            Order::Capture(at) => self.capture(me, at),
            Order::Build(at) => self.build(me, at),
            Order::Repair(repair) => Ok(self.repair(me, repair)),
            Order::RaiseShields => self.raise_shields(me),
            Order::LowerShields => {
                self[me].shields_up = false;
                Ok(Effect::free(Notice::ShieldsLowered))
            }
            Order::TransferToShields(units) => Ok(self.transfer_to_shields(me, units)),
            Order::Energy(to, units) => self.give_energy(me, to, units),
            Order::Tractor(partner) => self.link(me, partner),
            Order::TractorOff if self[me].tractor.is_none() => Err(Refusal::BeamOff),
            Order::TractorOff => {
                self.unlink(me);
                Ok(Effect::default())
            }
        }?;
        if effect.pause.is_none() {
            self.conclude(me);
        }
        Ok(effect)
    }

    pub fn is_over_for(&self, me: ShipId) -> bool {
        !self[me].is_flying || self.verdict.is_some()
    }
}
