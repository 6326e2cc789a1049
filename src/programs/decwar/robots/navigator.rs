//! What a captain knows of his surroundings, and path finding.

use crate::programs::decwar::rules::*;

/// The cost of ending a move in range of an enemy base or planet, in sectors of distance.
const BASE_COST: i32 = 30;
const PLANET_COST: i32 = 3;

/// How far an object's guns reach a ship of `side`, if it is a port that would fire.
fn reach(object: Object, side: Side) -> i32 {
    match object {
        Object::Base(owner) if owner != side => BASE_RANGE,
        Object::Planet(owner) if owner != Some(side) => PLANET_RANGE,
        _ => 0,
    }
}

/// Holds only what STATUS, SCAN and LIST would tell a captain.
pub struct Navigator<'a> {
    war: &'a War,
    pub me: ShipId,
    pub ship: &'a Ship,
    /// Beyond the sensors, a base's strength is not known.
    sightings: Vec<Sighting>,
}

impl<'a> Navigator<'a> {
    pub fn new(war: &'a War, me: ShipId) -> Self {
        let is_known =
            |sighting: &Sighting| sighting.is_located && sighting.contact.object != Object::Ship(me);
        let hide_strength = |sighting: Sighting| match sighting.contact.object {
            Object::Base(_) if !sighting.is_in_view => {
                Sighting { contact: Contact { strength: FULL_STRENGTH, ..sighting.contact }, ..sighting }
            }
            _ => sighting,
        };
        let sightings = war.sightings(Some(me)).filter(is_known).map(hide_strength).collect();
        Self { war, me, ship: &war[me], sightings }
    }

    /// The known object with the lowest cost, among those that have one.
    pub fn best(&self, cost: impl Fn(&Sighting) -> Option<i32>) -> Option<Sighting> {
        let costed = self.sightings.iter().filter_map(|sighting| Some((cost(sighting)?, sighting)));
        costed.min_by_key(|&(cost, _)| cost).map(|(_, sighting)| *sighting)
    }

    /// The hostile ports that could fire on the ship if it came `margin` sectors nearer.
    fn guns_within(&self, margin: i32) -> impl Iterator<Item = Contact> {
        let is_near = move |sighting: &&Sighting| match reach(sighting.contact.object, self.me.side()) {
            0 => false,
            reach => sighting.distance <= reach + margin,
        };
        self.sightings.iter().filter(is_near).map(|sighting| sighting.contact)
    }

    pub fn is_under_guns(&self, at: Sector) -> bool {
        self.guns_within(self.ship.at.distance(at))
            .any(|gun| gun.at.distance(at) <= reach(gun.object, self.me.side()))
    }

    pub fn own_bases(&self) -> usize {
        self.war.base_count(self.me.side())
    }

    pub fn is_guarded(&self, at: Sector) -> bool {
        let guards = |contact: &Contact| {
            contact.object == Object::Base(self.me.side().enemy())
                && contact.at.distance(at) <= BASE_RANGE + 1
        };
        self.sightings.iter().any(|sighting| guards(&sighting.contact))
    }

    /// Whether a friend is nearer to a sector than this ship is.
    pub fn is_friend_nearer(&self, at: Sector) -> bool {
        let is_friend =
            |contact: &Contact| matches!(contact.object, Object::Ship(id) if id.side() == self.me.side());
        let mut friends = self.sightings.iter().map(|sighting| sighting.contact).filter(is_friend);
        friends.any(|friend| friend.at.distance(at) < self.ship.at.distance(at))
    }

    /// Whether something within sensor range can be fired on: a hidden ship is listed, but not scanned.
    pub fn is_on_scan(&self, sighting: &Sighting) -> bool {
        sighting.distance <= RANGE && self.war.seen_at(sighting.contact.at).is_some()
    }

    pub fn has_line_of_fire(&self, at: Sector) -> bool {
        self.war.looks_clear(self.ship.at, at)
    }

    /// A move that ends as nearly as it safely can at `range` sectors from `goal`.
    pub fn steer(&self, goal: Sector, range: i32) -> Option<Order> {
        let (engine, warp) = match self.ship {
            ship if ship.is_out(Device::Warp) => (Engine::Impulse, 1),
            ship if ship.is_damaged(Device::Warp) => (Engine::Warp, CRIPPLED_WARP),
            _ => (Engine::Warp, SAFE_WARP),
        };
        let (from, side) = (self.ship.at, self.me.side());
        let guns: Vec<Contact> = self.guns_within(warp).collect();
        let cost = |at: &Sector| {
            let threat = |gun: &Contact| match gun.at.distance(*at) {
                distance if distance > reach(gun.object, side) => 0,
                _ if matches!(gun.object, Object::Base(_)) => BASE_COST,
                _ => PLANET_COST,
            };
            let danger: i32 = guns.iter().map(threat).sum();
            // Enemy planets do not stop a ship from reaching its goal, but it prefers the sector that the fewest can
            // hit.
            match (at.distance(goal) - range).abs() {
                0 if danger < BASE_COST => (0, danger * SAFE_WARP + at.distance(from)),
                miss => (miss + danger, at.squared_distance(goal)),
            }
        };
        let mut best: Option<((i32, i32), Sector)> = None;
        for at in from.within(warp).filter(|&at| self.war.seen_at(at).is_none()) {
            let cost = cost(&at);
            if best.is_none_or(|(least, _)| cost < least) && self.war.looks_clear(from, at) {
                best = Some((cost, at));
            }
        }
        best.map(|(_, at)| Order::Move(engine, at))
    }
}
