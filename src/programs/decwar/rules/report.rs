//! What captains are told of a battle, and who is told.

use super::*;

/// A ship keeps this many unread reports. Older ones are lost.
const MOST_REPORTS: usize = 200;

/// An object as a report or a list shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contact {
    pub object: Object,
    pub at: Sector,
    /// The strength of the shields, the base or the Romulan. For a planet, the number of builds.
    pub strength: i32,
    pub shields_up: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HitKind {
    Phaser,
    Torpedo,
    Deflected,
    Nova,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HitResult {
    Stays,
    Displaced,
    Destroyed,
    /// Displaced into a black hole.
    Swallowed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    pub from: Contact,
    /// The victim after the hit.
    pub to: Contact,
    pub kind: HitKind,
    pub size: i32,
    pub result: HitResult,
    pub critical: Option<(Device, i32)>,
    /// A base's shields failed.
    pub is_emergency: bool,
}

impl Hit {
    pub(super) fn new(from: Contact, to: Contact, kind: HitKind) -> Self {
        Self { from, to, kind, size: 0, result: HitResult::Stays, critical: None, is_emergency: false }
    }

    pub fn is_fatal(&self) -> bool {
        matches!(self.result, HitResult::Destroyed | HitResult::Swallowed)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MissKind {
    Lost,
    Swallowed,
    Neutralized,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Report {
    Hit(Hit),
    Nova(Sector),
    StarSurvives(Sector),
    Missed { torpedo: usize, kind: MissKind, at: Sector },
    BaseDistress { side: Side, at: Sector, is_destroyed: bool },
    RomulanAppears(Sector),
    Energy { from: ShipId, amount: i32 },
    Tractor { is_on: bool },
}

/// Who gets the report of a hit: the firer, all ships within 4 sectors, and this side (or both) within 10.
#[derive(Clone, Copy)]
pub(super) struct Observers(pub Option<Side>);

impl Observers {
    pub const ALL: Self = Self(None);
}

impl Contact {
    pub(super) fn plain(object: Object, at: Sector, strength: i32) -> Self {
        Self { object, at, strength, shields_up: true }
    }
}

impl War {
    pub fn ship_contact(&self, id: ShipId) -> Contact {
        let ship = &self[id];
        Contact { object: Object::Ship(id), at: ship.at, strength: ship.shields, shields_up: ship.shields_up }
    }

    /// What is in a sector, unless it is hidden.
    pub fn contact_at(&self, at: Sector) -> Option<Contact> {
        let object = self.board.get(at)?;
        let strength = match object {
            Object::Ship(id) => return self[id].is_exposed().then(|| self.ship_contact(id)),
            Object::Base(_) => self.bases().find(|base| base.at == at)?.strength,
            Object::Planet(_) => self.planets.iter().find(|planet| planet.at == at)?.builds,
            Object::Romulan => self.romulan.strength,
            Object::Star | Object::BlackHole => 0,
        };
        Some(Contact::plain(object, at, strength))
    }

    pub(super) fn tell(&mut self, id: ShipId, report: Report) {
        let reports = &mut self[id].reports;
        if reports.len() == MOST_REPORTS {
            reports.pop_front();
        }
        reports.push_back(report);
    }

    pub(super) fn announce(&mut self, report: Report, at: Sector, Observers(side): Observers) {
        if let Some(log) = &mut self.watch_log {
            log.push(report);
        }
        for id in ShipId::all() {
            let takes_part = |hit: Hit| [hit.from.object, hit.to.object].contains(&Object::Ship(id));
            let range = if side.is_none_or(|side| side == id.side()) { RANGE } else { BASE_RANGE };
            let is_near = self[id].is_flying && self[id].at.distance(at) <= range;
            if is_near || matches!(report, Report::Hit(hit) if takes_part(hit)) {
                self.tell(id, report);
            }
        }
    }

    /// Reports a hit. `victim` is its state before the hit. A base also sends distress calls to its side.
    pub(super) fn announce_hit(&mut self, hit: Hit, victim: Contact, observers: Observers) {
        if victim.strength == FULL_STRENGTH {
            self.send_distress(victim, false);
        }
        let scene = if hit.kind == HitKind::Nova { hit.to.at } else { victim.at };
        self.announce(Report::Hit(hit), scene, observers);
        if hit.is_fatal() {
            self.send_distress(victim, true);
        }
    }

    fn send_distress(&mut self, Contact { object, at, .. }: Contact, is_destroyed: bool) {
        let Object::Base(side) = object else { return };
        for id in side.ships() {
            if self[id].is_flying && self[id].hears_radio() {
                self.tell(id, Report::BaseDistress { side, at, is_destroyed });
            }
        }
    }
}
