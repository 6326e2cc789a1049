//! What a newcomer might type next, worked out from what STATUS, SCAN and LIST would tell him.

use super::robots::Chart;
use super::rules::{
    BASE_RANGE, Device, Engine, FULL_ENERGY, GALAXY_SIZE, Object, Order, Sector, ShipId, Sighting, War,
};
use super::text::object_names;

/// With less energy or more damage than this, in tenths, it is time to dock.
const LEAST_ENERGY: i32 = 15_000;
const MOST_DAMAGE: i32 = 15_000;
/// A docked ship stays until it lacks no more than this.
const TOLERABLE_LOSS: i32 = 5_000;
/// Stronger shields than these, in tenths of a percent, are likely to turn a torpedo aside.
const WEAK_SHIELDS: i32 = 600;
const TORPEDO_REACH: i32 = 8;
/// Where to look for the enemy, and for how many turns to head for each place.
const BEAT: [Sector; 5] =
    [Sector::new(38, 38), Sector::new(20, 20), Sector::new(20, 56), Sector::new(56, 56), Sector::new(56, 20)];
const TURNS_PER_LEG: i64 = 7;

#[derive(Clone, Debug, PartialEq)]
pub struct Advice {
    pub reason: String,
    verb: &'static str,
    /// The size of a torpedo burst.
    count: Option<usize>,
    at: Option<Sector>,
}

impl Advice {
    pub fn plain(reason: &str, verb: &'static str) -> Self {
        Self { reason: reason.into(), verb, count: None, at: None }
    }

    pub fn aimed(reason: &str, verb: &'static str, at: Sector) -> Self {
        Self { at: Some(at), ..Self::plain(reason, verb) }
    }

    pub fn torpedo(reason: &str, at: Sector) -> Self {
        Self { count: Some(1), ..Self::aimed(reason, "TORPEDO", at) }
    }

    /// A move that brings the ship nearer to `range` sectors from `goal`.
    pub fn course(reason: &str, chart: &Chart, goal: Sector, range: i32) -> Self {
        match chart.steer(goal, range) {
            Some(Order::Move(Engine::Warp, to)) => Self::aimed(reason, "MOVE", to),
            Some(Order::Move(Engine::Impulse, to)) => Self::aimed(reason, "IMPULSE", to),
            _ => Self::plain("There is no way through.", "SCAN"),
        }
    }

    /// Docking at the nearest port of the side, or the way there.
    pub fn harbour(reason: &str, chart: &Chart) -> Option<Self> {
        let port = chart.best(|sighting| {
            let object = sighting.party.object;
            let is_port = matches!(object, Object::Base(_) | Object::Planet(_));
            (is_port && object.side() == Some(chart.me.side())).then_some(sighting.distance)
        })?;
        Some(match port.distance {
            1 => Self::plain(reason, "DOCK"),
            _ => Self::course(reason, chart, port.party.at, 1),
        })
    }

    /// As it is typed by a captain whose coordinates are relative, or not, unless he says otherwise.
    pub fn command(&self, has_relative_input: bool) -> String {
        let mut command = self.verb.to_owned();
        if has_relative_input && self.at.is_some() {
            command += " ABSOLUTE";
        }
        if let Some(count) = self.count {
            command += &format!(" {count}");
        }
        if let Some(Sector { v, h }) = self.at {
            command += &format!(" {v} {h}");
        }
        command
    }
}

pub fn advise(war: &War, me: ShipId) -> Advice {
    let chart = Chart::new(war, me);
    upkeep(&chart).or_else(|| attack(&chart)).unwrap_or_else(|| {
        let leg = (chart.ship.score.turns / TURNS_PER_LEG) as usize % BEAT.len();
        Advice::course("No enemy in sight: go and look.", &chart, BEAT[leg], 0)
    })
}

fn upkeep(chart: &Chart) -> Option<Advice> {
    let ship = chart.ship;
    if ship.is_out(Device::LifeSupport) || ship.is_out(Device::Phasers) {
        Some(Advice::plain("A vital device is out.", "REPAIR"))
    } else if ship.energy < LEAST_ENERGY {
        Advice::harbour("Energy is low: get to a port.", chart)
    } else if ship.damage > MOST_DAMAGE {
        Advice::harbour("Badly damaged: get to a port.", chart)
    } else if ship.is_docked && (ship.energy < FULL_ENERGY - TOLERABLE_LOSS || ship.damage > TOLERABLE_LOSS) {
        Advice::harbour("The refit is not finished.", chart)
    } else if !ship.shields_up && ship.shields > 0 {
        Some(Advice::plain("Your shields are down.", "SHIELDS UP"))
    } else {
        None
    }
}

/// A ship on the scan comes first, and then the nearest base that is known.
fn attack(chart: &Chart) -> Option<Advice> {
    let rank = |sighting: &Sighting| match sighting.party.object {
        object if !object.is_enemy_of(chart.me.side()) => None,
        Object::Base(_) => Some(sighting.distance),
        Object::Ship(_) | Object::Romulan if chart.is_on_scan(sighting) => {
            Some(sighting.distance - GALAXY_SIZE)
        }
        _ => None,
    };
    let Sighting { party, distance, .. } = chart.best(rank)?;
    let name = object_names(party.object)[0];
    if matches!(party.object, Object::Base(_)) && !(BASE_RANGE + 1..=BASE_RANGE + 2).contains(&distance) {
        let reason = format!("Get 5 sectors from the base at {}-{}.", party.at.v, party.at.h);
        return Some(Advice::course(&reason, chart, party.at, BASE_RANGE + 1));
    }
    let is_open =
        party.strength < WEAK_SHIELDS || (matches!(party.object, Object::Ship(_)) && !party.shields_up);
    let can_launch = chart.ship.torpedoes > 0 && !chart.ship.is_out(Device::Tubes);
    if is_open && can_launch && distance <= TORPEDO_REACH && chart.has_line_of_fire(party.at) {
        return Some(Advice::torpedo(&format!("{name} is weak."), party.at));
    }
    Some(Advice::aimed(&format!("{name} is in range."), "PHASERS", party.at))
}
