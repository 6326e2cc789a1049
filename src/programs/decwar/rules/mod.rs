//! The rules of DECWAR 2.2. They know nothing of text, lines or the machine.
//!
//! Energy, damage and points are stored in tenths of a unit, and shield strength in tenths of a percent.
//! No clock drives the world: it advances when a captain completes a turn.

mod damage;
mod dice;
mod movement;
mod nova;
mod orders;
mod path;
mod ports;
mod report;
mod romulan;
mod score;
mod sensors;
mod setup;
mod ship;
mod space;
mod supplies;
#[cfg(test)]
mod tests;
mod turn;
mod weapons;

pub use dice::Dice;
pub use orders::{Effect, Engine, Notice, Order, OrderError, OrderResult, Repair};
pub use report::{Contact, Hit, HitKind, HitResult, MissKind, Report};
pub use score::{Row, Score};
pub use sensors::Sighting;
pub use setup::{Options, Scenario, ShipStart};
pub use ship::{Condition, Ship};
pub use space::{Object, Sector, ShipId, Side};
pub use turn::WarResult;

use path::{Course, Path, Step};
use report::Observers;
use score::{BASE_KILL_POINTS, KILL_POINTS, Scorer};
use space::Board;
use std::ops::{Index, IndexMut};

/// The galaxy has this many sectors each way.
pub const GALAXY_SIZE: i32 = 75;
pub const SHIPS: usize = 18;
pub const BASES_PER_SIDE: usize = 10;
/// How far sensors, phasers and torpedo sights reach.
pub const RANGE: i32 = 10;
pub const BASE_RANGE: i32 = 4;
pub const PLANET_RANGE: i32 = 2;
pub const MOST_BUILDS: i32 = 4;
pub const FULL_ENERGY: i32 = 50_000;
pub const LOW_ENERGY: i32 = 10_000;
pub const FATAL_DAMAGE: i32 = 25_000;
pub const FULL_STRENGTH: i32 = 1_000;
/// The ship energy in one step of shield strength.
pub const ENERGY_PER_STRENGTH: i32 = 25;
pub const FULL_TORPEDOES: i32 = 10;
pub const LARGEST_BURST: usize = 3;
pub const SAFE_WARP: i32 = 4;
/// The top speed with any damage to the warp engines.
pub const CRIPPLED_WARP: i32 = 3;
/// The power of a phaser shot, unless a captain names another.
pub const DEFAULT_POWER: i32 = 200;
/// The damage that each device loses by itself in a turn.
pub const REPAIR_PER_TURN: i32 = 300;

/// Milliseconds: a span, or an instant on any steady clock.
pub type Millis = u64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Base {
    pub side: Side,
    pub at: Sector,
    pub strength: i32,
    /// Whether each side knows its position.
    pub known: [bool; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Planet {
    pub owner: Option<Side>,
    pub at: Sector,
    pub builds: i32,
    /// Whether each side knows its position.
    pub known: [bool; 2],
}

/// One galaxy and all that is in it.
pub struct War {
    pub options: Options,
    board: Board,
    ships: [Ship; SHIPS],
    /// The Federation's slots, then the Empire's. A new base takes its side's first free one.
    bases: [Option<Base>; 2 * BASES_PER_SIDE],
    planets: Vec<Planet>,
    romulan: romulan::Romulan,
    /// The Federation's, the Empire's and the Romulans'.
    pub scores: [Score; 3],
    /// Which sides have lost a ship or a port.
    has_losses: [bool; 2],
    verdict: Option<WarResult>,
    /// 1 to 3: the slower the slowest terminal, the longer everybody's pauses.
    terminal_class: Millis,
    starts: Vec<ShipStart>,
    dice: Dice,
    /// Collects every report of a hit or a nova while `--watch` shows the war.
    pub watch_log: Option<Vec<Report>>,
}

impl Index<ShipId> for War {
    type Output = Ship;
    fn index(&self, id: ShipId) -> &Ship {
        &self.ships[id.index()]
    }
}

impl IndexMut<ShipId> for War {
    fn index_mut(&mut self, id: ShipId) -> &mut Ship {
        &mut self.ships[id.index()]
    }
}

impl War {
    /// What is really in a sector, hidden or not.
    pub fn object_at(&self, at: Sector) -> Option<Object> {
        self.board.get(at)
    }

    pub fn bases(&self) -> impl Iterator<Item = &Base> {
        self.bases.iter().flatten()
    }

    pub fn planets(&self) -> &[Planet] {
        &self.planets
    }

    pub fn base_count(&self, side: Side) -> usize {
        self.bases().filter(|base| base.side == side).count()
    }

    /// The ships that are on the map.
    pub fn flying(&self) -> impl Iterator<Item = ShipId> {
        ShipId::all().filter(|&id| self[id].is_flying)
    }

    fn base_at(&mut self, at: Sector) -> Option<&mut Base> {
        self.bases.iter_mut().flatten().find(|base| base.at == at)
    }

    fn planet_at(&mut self, at: Sector) -> Option<&mut Planet> {
        self.planets.iter_mut().find(|planet| planet.at == at)
    }

    fn players(&self, side: Option<Side>) -> i32 {
        let counts = |id: &ShipId| self[*id].is_taken && side.is_none_or(|side| id.side() == side);
        ShipId::all().filter(counts).count() as i32
    }

    /// The pause after most turns: 2, 3 or 4 seconds.
    fn turn_pause(&self) -> Millis {
        1_000 * (self.terminal_class + 1)
    }
}

/// A part of a ship that can be damaged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    Shields,
    Warp,
    Impulse,
    LifeSupport,
    Tubes,
    Phasers,
    Computer,
    Radio,
    Tractor,
}

impl Device {
    pub const ALL: [Self; 9] = {
        use Device::*;
        [Shields, Warp, Impulse, LifeSupport, Tubes, Phasers, Computer, Radio, Tractor]
    };
}

/// Refuses for the first reason that applies.
fn first_error<const N: usize>(reasons: [(bool, OrderError); N]) -> OrderResult<()> {
    reasons.into_iter().find(|(applies, _)| *applies).map_or(Ok(()), |(_, error)| Err(error))
}

/// Truncates toward zero, as the original does when it stores a real. A small offset cancels rounding errors.
fn truncate(real: f64) -> i32 {
    const ROUNDING_ERROR: f64 = 1e-9;
    (real + ROUNDING_ERROR.copysign(real)) as i32
}
