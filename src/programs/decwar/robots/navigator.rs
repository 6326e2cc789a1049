//! What a robot knows of its peripherals, and how it finds its way.

use crate::programs::decwar::rules::*;

/// How much worse than a sector of distance it is to end a move under a port's guns.
const BASE_DREAD: i32 = 30;
const PLANET_DREAD: i32 = 3;

/// How far an object's guns reach a ship of `side`, if it is a port that would fire.
fn reach(object: Object, side: Side) -> i32 {
    match object {
        Object::Base(owner) if owner != side => BASE_RANGE,
        Object::Planet(owner) if owner != Some(side) => PLANET_RANGE,
        _ => 0,
    }
}

/// All that STATUS, SCAN and LIST tell a captain.
pub struct Chart<'a> {
    war: &'a War,
    pub me: ShipId,
    pub ship: &'a Ship,
    /// Beyond the sensors, a base's strength is not known.
    sightings: Vec<Sighting>,
}

impl<'a> Chart<'a> {
    pub fn new(war: &'a War, me: ShipId) -> Self {
        let is_known = |sighting: &Sighting| sighting.is_located && sighting.party.object != Object::Ship(me);
        let blur = |sighting: Sighting| match sighting.party.object {
            Object::Base(_) if !sighting.is_in_view => {
                Sighting { party: Party { strength: FULL_STRENGTH, ..sighting.party }, ..sighting }
            }
            _ => sighting,
        };
        Self {
            war,
            me,
            ship: &war[me],
            sightings: war.sightings(Some(me)).filter(is_known).map(blur).collect(),
        }
    }

    /// The known object with the lowest cost, among those that have one.
    pub fn best(&self, cost: impl Fn(&Sighting) -> Option<i32>) -> Option<Sighting> {
        let costed = self.sightings.iter().filter_map(|sighting| Some((cost(sighting)?, sighting)));
        costed.min_by_key(|&(cost, _)| cost).map(|(_, sighting)| *sighting)
    }

    /// The hostile ports that could fire on the ship if it came `margin` sectors nearer.
    fn guns_within(&self, margin: i32) -> impl Iterator<Item = Party> {
        let is_near = move |sighting: &&Sighting| match reach(sighting.party.object, self.me.side()) {
            0 => false,
            reach => sighting.distance <= reach + margin,
        };
        self.sightings.iter().filter(is_near).map(|sighting| sighting.party)
    }

    pub fn is_under_guns(&self, at: Sector) -> bool {
        self.guns_within(self.ship.at.distance(at))
            .any(|gun| gun.at.distance(at) <= reach(gun.object, self.me.side()))
    }

    pub fn own_bases(&self) -> usize {
        self.sightings.iter().filter(|sighting| sighting.party.object == Object::Base(self.me.side())).count()
    }

    pub fn is_guarded(&self, at: Sector) -> bool {
        let guards = |party: &Party| {
            party.object == Object::Base(self.me.side().enemy()) && party.at.distance(at) <= BASE_RANGE + 1
        };
        self.sightings.iter().any(|sighting| guards(&sighting.party))
    }

    /// Whether a friend is nearer to a sector than this ship is.
    pub fn is_friend_nearer(&self, at: Sector) -> bool {
        let is_friend =
            |party: &Party| matches!(party.object, Object::Ship(id) if id.side() == self.me.side());
        let mut friends = self.sightings.iter().map(|sighting| sighting.party).filter(is_friend);
        friends.any(|friend| friend.at.distance(at) < self.ship.at.distance(at))
    }

    /// Whether something within sensor range can be fired on: a hidden ship is listed, but not scanned.
    pub fn is_on_scan(&self, sighting: &Sighting) -> bool {
        sighting.distance <= RANGE && self.war.seen_at(sighting.party.at).is_some()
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
        let guns: Vec<Party> = self.guns_within(warp).collect();
        let cost = |at: &Sector| {
            let dread = |gun: &Party| match gun.at.distance(*at) {
                distance if distance > reach(gun.object, side) => 0,
                _ if matches!(gun.object, Object::Base(_)) => BASE_DREAD,
                _ => PLANET_DREAD,
            };
            let danger: i32 = guns.iter().map(dread).sum();
            // Planets do not keep it from its goal, but it arrives where the fewest can reach it.
            match (at.distance(goal) - range).abs() {
                0 if danger < BASE_DREAD => (0, danger * SAFE_WARP + at.distance(from)),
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
