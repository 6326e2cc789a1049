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

/// Why an order was rejected. A rejected order costs no turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OrderError {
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
    TooManyBases,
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

pub type OrderResult<T = Effect> = Result<T, OrderError>;

/// What the captain learns at once, ahead of any battle report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice {
    EnginesOverheat,
    EnginesDamaged(i32),
    CollisionAverted,
    ShieldControl,
    PhasersOverheat,
    Misfire(usize),
    TubesDamaged,
    Docked,
    Capturing(Contact),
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
    pub(super) fn without_turn(notice: Notice) -> Self {
        Self { notices: vec![notice], pause: None }
    }

    pub(super) fn turn(notices: Vec<Notice>, pause: Millis) -> Self {
        Self { notices, pause: Some(pause) }
    }
}

impl War {
    /// The time at which the weapon for `order` is ready. An order that is sure to fail is rejected at once.
    pub fn ready_at(&self, me: ShipId, order: &Order) -> OrderResult<Millis> {
        match order {
            Order::Phasers { at, .. } => self.phaser_target(me, *at).map(|_| self[me].phasers_ready()),
            Order::Torpedoes(aims) => self.check_burst(me, aims).map(|()| self[me].tubes_ready),
            _ => Ok(0),
        }
    }

    pub fn perform(&mut self, me: ShipId, order: &Order, now: Millis) -> OrderResult {
        if self.is_over_for(me) {
            return Err(OrderError::TooLate);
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
                Ok(Effect::without_turn(Notice::ShieldsLowered))
            }
            Order::TransferToShields(units) => Ok(self.transfer_to_shields(me, units)),
            Order::Energy(to, units) => self.give_energy(me, to, units),
            Order::Tractor(partner) => self.link(me, partner),
            Order::TractorOff if self[me].tractor.is_none() => Err(OrderError::BeamOff),
            Order::TractorOff => {
                self.unlink(me);
                Ok(Effect::default())
            }
        }?;
        if effect.pause.is_none() {
            self.check_end(me);
        }
        Ok(effect)
    }

    pub fn is_over_for(&self, me: ShipId) -> bool {
        !self[me].is_flying || self.verdict.is_some()
    }
}
