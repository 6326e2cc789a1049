//! Suggests a newcomer's next command, using only what STATUS, SCAN and LIST would show.

use super::robots::Navigator;
use super::rules::{
    BASE_RANGE, Device, Engine, FULL_ENERGY, GALAXY_SIZE, Object, Order, Sector, ShipId, Sighting, War,
};
use super::text::object_names;

/// With less energy or more damage than this, in tenths, it is time to dock.
const LEAST_ENERGY: i32 = 15_000;
const MOST_DAMAGE: i32 = 15_000;
/// A docked ship stays until its missing energy and its damage are both at most this.
const TOLERABLE_LOSS: i32 = 5_000;
/// Stronger shields than these, in tenths of a percent, are likely to turn a torpedo aside.
const WEAK_SHIELDS: i32 = 600;
const TORPEDO_REACH: i32 = 8;
/// The route on which to search for the enemy, and the turns spent on each leg.
const SEARCH_ROUTE: [Sector; 5] =
    [Sector::new(38, 38), Sector::new(20, 20), Sector::new(20, 56), Sector::new(56, 56), Sector::new(56, 20)];
const TURNS_PER_LEG: i64 = 7;

#[derive(Clone, Debug, PartialEq)]
pub struct Advice {
    pub reason: String,
    verb: &'static str,
    /// Empty, or numbers that end with absolute coordinates. Each follows a space.
    arguments: String,
}

impl Advice {
    pub fn plain(reason: &str, verb: &'static str) -> Self {
        Self { reason: reason.into(), verb, arguments: String::new() }
    }

    pub fn aimed(reason: &str, verb: &'static str, at: Sector) -> Self {
        Self { arguments: format!(" {} {}", at.v, at.h), ..Self::plain(reason, verb) }
    }

    pub fn torpedo(reason: &str, at: Sector) -> Self {
        Self { arguments: format!(" 1 {} {}", at.v, at.h), ..Self::plain(reason, "TORPEDO") }
    }

    /// A move that brings the ship nearer to `range` sectors from `goal`.
    pub fn course(reason: &str, navigator: &Navigator, goal: Sector, range: i32) -> Self {
        match navigator.steer(goal, range) {
            Some(Order::Move(Engine::Warp, to)) => Self::aimed(reason, "MOVE", to),
            Some(Order::Move(Engine::Impulse, to)) => Self::aimed(reason, "IMPULSE", to),
            _ => Self::plain("There is no way through.", "SCAN"),
        }
    }

    /// Advises docking at the side's nearest base or planet, or a move toward it.
    pub fn go_to_port(reason: &str, navigator: &Navigator) -> Option<Self> {
        let port = navigator.best(|sighting| {
            let object = sighting.contact.object;
            let is_port = matches!(object, Object::Base(_) | Object::Planet(_));
            (is_port && object.side() == Some(navigator.me.side())).then_some(sighting.distance)
        })?;
        Some(match port.distance {
            1 => Self::plain(reason, "DOCK"),
            _ => Self::course(reason, navigator, port.contact.at, 1),
        })
    }

    /// The command to type. It says ABSOLUTE if the captain's default is relative coordinates.
    pub fn command(&self, has_relative_input: bool) -> String {
        let form = if has_relative_input && !self.arguments.is_empty() { " ABSOLUTE" } else { "" };
        format!("{}{form}{}", self.verb, self.arguments)
    }
}

pub fn advise(war: &War, me: ShipId) -> Advice {
    let navigator = Navigator::new(war, me);
    upkeep(&navigator).or_else(|| attack(&navigator)).unwrap_or_else(|| {
        let leg = (navigator.ship.score.turns / TURNS_PER_LEG) as usize % SEARCH_ROUTE.len();
        Advice::course("No enemy in sight: go and look.", &navigator, SEARCH_ROUTE[leg], 0)
    })
}

fn upkeep(navigator: &Navigator) -> Option<Advice> {
    let ship = navigator.ship;
    if ship.is_out(Device::LifeSupport) || ship.is_out(Device::Phasers) {
        Some(Advice::plain("A vital device is out.", "REPAIR"))
    } else if ship.energy < LEAST_ENERGY {
        Advice::go_to_port("Energy is low: get to a port.", navigator)
    } else if ship.damage > MOST_DAMAGE {
        Advice::go_to_port("Badly damaged: get to a port.", navigator)
    } else if ship.is_docked && (ship.energy < FULL_ENERGY - TOLERABLE_LOSS || ship.damage > TOLERABLE_LOSS) {
        Advice::go_to_port("The refit is not finished.", navigator)
    } else if !ship.shields_up && ship.shields > 0 {
        Some(Advice::plain("Your shields are down.", "SHIELDS UP"))
    } else {
        None
    }
}

/// Prefers a ship on the scan to the nearest known base.
fn attack(navigator: &Navigator) -> Option<Advice> {
    let rank = |sighting: &Sighting| match sighting.contact.object {
        object if !object.is_enemy_of(navigator.me.side()) => None,
        Object::Base(_) => Some(sighting.distance),
        Object::Ship(_) | Object::Romulan if navigator.is_on_scan(sighting) => {
            Some(sighting.distance - GALAXY_SIZE)
        }
        _ => None,
    };
    let Sighting { contact, distance, .. } = navigator.best(rank)?;
    let name = object_names(contact.object)[0];
    if matches!(contact.object, Object::Base(_)) && !(BASE_RANGE + 1..=BASE_RANGE + 2).contains(&distance) {
        let reason = format!("Get 5 sectors from the base at {}-{}.", contact.at.v, contact.at.h);
        return Some(Advice::course(&reason, navigator, contact.at, BASE_RANGE + 1));
    }
    let is_vulnerable =
        contact.strength < WEAK_SHIELDS || (matches!(contact.object, Object::Ship(_)) && !contact.shields_up);
    let can_launch = navigator.ship.torpedoes > 0 && !navigator.ship.is_out(Device::Tubes);
    if is_vulnerable && can_launch && distance <= TORPEDO_REACH && navigator.has_line_of_fire(contact.at) {
        return Some(Advice::torpedo(&format!("{name} is weak."), contact.at));
    }
    Some(Advice::aimed(&format!("{name} is in range."), "PHASERS", contact.at))
}
