//! What captains are told of a battle, and who is told.

use super::*;

/// A ship keeps this many unread reports. Older ones are lost.
const MOST_REPORTS: usize = 200;

/// An object as a report or a list shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Party {
    pub object: Object,
    pub at: Sector,
    /// Of shields, a base or the Romulan; a planet's builds.
    pub strength: i32,
    pub shields_up: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blow {
    Phaser,
    Torpedo,
    Deflected,
    Nova,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Stays,
    Displaced,
    Destroyed,
    /// Displaced into a black hole.
    Swallowed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    pub from: Party,
    /// As the hit left it.
    pub to: Party,
    pub blow: Blow,
    pub size: i32,
    pub fate: Fate,
    pub critical: Option<(Device, i32)>,
    /// A base's shields failed.
    pub is_emergency: bool,
}

impl Hit {
    pub(super) fn new(from: Party, to: Party, blow: Blow) -> Self {
        Self { from, to, blow, size: 0, fate: Fate::Stays, critical: None, is_emergency: false }
    }

    pub fn is_fatal(&self) -> bool {
        matches!(self.fate, Fate::Destroyed | Fate::Swallowed)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Waste {
    Lost,
    Swallowed,
    Neutralized,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Report {
    Hit(Hit),
    Nova(Sector),
    StarSurvives(Sector),
    Wasted { torpedo: usize, waste: Waste, at: Sector },
    BaseCalls { side: Side, at: Sector, is_destroyed: bool },
    RomulanAppears(Sector),
    Energy { from: ShipId, amount: i32 },
    Tractor { is_on: bool },
}

/// Who hears of a hit: anyone within 4 of the victim, the firer, and within 10 this side or else all.
#[derive(Clone, Copy)]
pub(super) struct Audience(pub Option<Side>);

impl Audience {
    pub const ALL: Self = Self(None);
}

impl Party {
    pub(super) fn plain(object: Object, at: Sector, strength: i32) -> Self {
        Self { object, at, strength, shields_up: true }
    }
}

impl War {
    pub fn ship_party(&self, id: ShipId) -> Party {
        let ship = &self[id];
        Party { object: Object::Ship(id), at: ship.at, strength: ship.shields, shields_up: ship.shields_up }
    }

    /// What is in a sector, unless it is hidden.
    pub fn party_at(&self, at: Sector) -> Option<Party> {
        let object = self.board.get(at)?;
        let strength = match object {
            Object::Ship(id) => return self[id].is_exposed().then(|| self.ship_party(id)),
            Object::Base(_) => self.bases().find(|base| base.at == at)?.strength,
            Object::Planet(_) => self.planets.iter().find(|planet| planet.at == at)?.builds,
            Object::Romulan => self.romulan.strength,
            Object::Star | Object::BlackHole => 0,
        };
        Some(Party::plain(object, at, strength))
    }

    pub(super) fn tell(&mut self, id: ShipId, report: Report) {
        let reports = &mut self[id].reports;
        if reports.len() == MOST_REPORTS {
            reports.pop_front();
        }
        reports.push_back(report);
    }

    pub(super) fn announce(&mut self, report: Report, at: Sector, Audience(side): Audience) {
        self.chronicle.iter_mut().for_each(|chronicle| chronicle.push(report));
        for id in ShipId::all() {
            let takes_part = |hit: Hit| [hit.from.object, hit.to.object].contains(&Object::Ship(id));
            let range = if side.is_none_or(|side| side == id.side()) { RANGE } else { BASE_RANGE };
            let is_near = self[id].is_flying && self[id].at.distance(at) <= range;
            if is_near || matches!(report, Report::Hit(hit) if takes_part(hit)) {
                self.tell(id, report);
            }
        }
    }

    /// Reports a hit on `victim`, as it was before, with the calls that a base makes to its side.
    pub(super) fn announce_hit(&mut self, hit: Hit, victim: Party, audience: Audience) {
        if victim.strength == FULL_STRENGTH {
            self.base_calls(victim, false);
        }
        let scene = if hit.blow == Blow::Nova { hit.to.at } else { victim.at };
        self.announce(Report::Hit(hit), scene, audience);
        if hit.is_fatal() {
            self.base_calls(victim, true);
        }
    }

    fn base_calls(&mut self, Party { object, at, .. }: Party, is_destroyed: bool) {
        let Object::Base(side) = object else { return };
        for id in side.ships() {
            if self[id].is_flying && self[id].hears_radio() {
                self.tell(id, Report::BaseCalls { side, at, is_destroyed });
            }
        }
    }
}
