//! What a captain can find out.

use super::*;

/// A ship, base or planet as one captain knows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sighting {
    pub contact: Contact,
    pub distance: i32,
    /// It is friendly or within sensor range, so all about it is shown.
    pub is_in_view: bool,
    /// It is in view, or it is a port that the side has seen before.
    pub is_located: bool,
}

impl War {
    /// What a scan shows in a sector.
    pub fn seen_at(&self, at: Sector) -> Option<Object> {
        self.board.get(at).filter(|object| !matches!(object, Object::Ship(id) if self[*id].is_hidden))
    }

    /// The Romulan, the ships, the bases and the planets, in that order. Without a ship nothing is in view.
    pub fn sightings(&self, viewer: Option<ShipId>) -> impl Iterator<Item = Sighting> {
        let ships = self.romulan().into_iter().chain(self.flying().map(|id| self.ship_contact(id)));
        let bases = self
            .bases()
            .map(|base| (Contact::plain(Object::Base(base.side), base.at, base.strength), base.known));
        let planets = self.planets.iter().map(|&Planet { owner, at, builds, known }| {
            (Contact::plain(Object::Planet(owner), at, builds), known)
        });
        ships.map(|ship| (ship, [false; 2])).chain(bases).chain(planets).map(move |(contact, known)| {
            let distance = viewer.map_or(GALAXY_SIZE, |me| self[me].at.distance(contact.at));
            let is_in_view =
                viewer.is_some_and(|me| distance <= RANGE || contact.object.side() == Some(me.side()));
            let is_located = is_in_view || viewer.is_some_and(|me| known[me.side().index()]);
            Sighting { contact, distance, is_in_view, is_located }
        })
    }

    /// Marks the bases and planets for which `is_seen` is true as known to a side, permanently.
    pub fn learn(&mut self, side: Side, is_seen: impl Fn(Sector) -> bool) {
        let bases = self.bases.iter_mut().flatten().map(|base| (base.at, &mut base.known));
        let planets = self.planets.iter_mut().map(|planet| (planet.at, &mut planet.known));
        for (at, known) in bases.chain(planets) {
            known[side.index()] |= is_seen(at);
        }
    }

    /// Any scan, however small its window, finds every port within range.
    pub fn scan(&mut self, me: ShipId) {
        let from = self[me].at;
        self.learn(me.side(), |at| at.distance(from) <= RANGE);
    }
}

impl Contact {
    /// Whether this is an enemy port that can fire on a ship of `side` in that sector.
    pub fn threatens(&self, side: Side, at: Sector) -> bool {
        match self.object {
            Object::Base(owner) => owner != side && self.at.distance(at) <= BASE_RANGE,
            Object::Planet(Some(owner)) => owner != side && self.at.distance(at) <= PLANET_RANGE,
            _ => false,
        }
    }
}
