//! Points, and who gets them.

use super::{ShipId, Side, War};

pub(super) const KILL_POINTS: i32 = 5_000;
pub(super) const BASE_KILL_POINTS: i32 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Row {
    EnemyDamage,
    EnemiesDestroyed,
    BaseDamage,
    PlanetsCaptured,
    BasesBuilt,
    RomulanDamage,
    StarsDestroyed,
    PlanetsDestroyed,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Score {
    /// By [`Row`].
    pub rows: [i64; 8],
    /// Ships commissioned so far.
    pub ships: i64,
    pub turns: i64,
}

impl Score {
    pub fn total(&self) -> i64 {
        self.rows.iter().sum()
    }
}

/// Who gets the points for an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scorer {
    Captain(ShipId),
    /// A base or a planet. Its points count for its side, if any, and for no captain.
    Port(Option<Side>),
    Romulans,
}

impl Scorer {
    pub fn side(self) -> Option<Side> {
        match self {
            Self::Captain(id) => Some(id.side()),
            Self::Port(side) => side,
            Self::Romulans => None,
        }
    }
}

impl War {
    /// The Romulans' place in [`Self::scores`].
    pub const ROMULAN_SCORE: usize = 2;

    pub(super) fn award(&mut self, scorer: Scorer, row: Row, points: i32) {
        let points = i64::from(points);
        if let Scorer::Captain(id) = scorer {
            self[id].score.rows[row as usize] += points;
        }
        if scorer == Scorer::Romulans {
            self.scores[Self::ROMULAN_SCORE].rows[row as usize] += points;
        } else if let Some(side) = scorer.side() {
            self.scores[side.index()].rows[row as usize] += points;
        }
    }
}
