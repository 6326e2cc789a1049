//! Making a galaxy, and ships entering and leaving it.

use super::*;
use crate::pc::Random;

/// After this many draws a new ship takes any free sector, safe or not.
const MOST_SAFE_DRAWS: usize = 10_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub romulan: bool,
    pub black_holes: bool,
}

/// How a ship appears when a captain takes it.
#[derive(Clone, Debug)]
pub struct ShipStart {
    pub id: ShipId,
    pub at: Option<Sector>,
    pub ship: Ship,
}

/// A prepared galaxy. No two of its objects share a sector, and it leaves room for every ship.
#[derive(Clone, Debug, Default)]
pub struct Scenario {
    pub romulan: bool,
    pub mean_dice: bool,
    pub stars: Vec<Sector>,
    pub black_holes: Vec<Sector>,
    pub ships: Vec<ShipStart>,
    pub bases: Vec<Base>,
    pub planets: Vec<Planet>,
}

impl War {
    pub fn prepared(scenario: &Scenario, random: Random) -> Self {
        let mut war = Self {
            options: Options { romulan: scenario.romulan, black_holes: !scenario.black_holes.is_empty() },
            board: Board::new(),
            ships: Default::default(),
            bases: Default::default(),
            planets: Vec::new(),
            romulan: Default::default(),
            scores: Default::default(),
            has_losses: [false; 2],
            verdict: None,
            terminal_class: 1,
            starts: scenario.ships.clone(),
            dice: Dice::new(random, scenario.mean_dice),
            watch_log: None,
        };
        for &base in &scenario.bases {
            war.add_base(base);
        }
        for &planet in &scenario.planets {
            war.add_planet(planet);
        }
        for &at in &scenario.stars {
            war.board.set(at, Some(Object::Star));
        }
        for &at in &scenario.black_holes {
            war.board.set(at, Some(Object::BlackHole));
        }
        war
    }

    /// The same generator gives the same galaxy, apart from its black holes, whatever the options.
    pub fn random(options: Options, random: Random) -> Self {
        let mut war = Self { options, ..Self::prepared(&Scenario::default(), random) };
        let stars = 100 + 5 * (war.dice.roll(51) - 1);
        let black_holes = (10 + war.dice.roll(41) - 1) * i32::from(options.black_holes);
        let planets = 20 + war.dice.roll(61) - 1;
        for side in Side::BOTH.repeat(BASES_PER_SIDE) {
            let at = war.free_sector(|_| true);
            war.add_base(Base::new(side, at, FULL_STRENGTH));
        }
        for _ in 0..planets {
            let at = war.free_sector(|_| true);
            war.add_planet(Planet::new(None, at, 0));
        }
        for (object, count) in [(Object::Star, stars), (Object::BlackHole, black_holes)] {
            for _ in 0..count {
                let at = war.free_sector(|_| true);
                war.board.set(at, Some(object));
            }
        }
        war
    }

    fn add_planet(&mut self, planet: Planet) {
        self.board.set(planet.at, Some(Object::Planet(planet.owner)));
        self.planets.push(planet);
    }

    pub(super) fn free_sector(&mut self, is_safe: impl Fn(Sector) -> bool) -> Sector {
        let suits = |&(draws, at): &(usize, Sector)| {
            self.board.is_free(at) && (draws > MOST_SAFE_DRAWS || is_safe(at))
        };
        self.dice.sectors().enumerate().find(suits).map(|(_, at)| at).unwrap_or_default()
    }

    pub fn is_listed(&self, id: ShipId) -> bool {
        self.starts.iter().any(|start| start.id == id)
    }

    /// Puts a ship on the map in place of any of that name: a new one, or one that [`Self::release`] gave.
    pub fn commission(&mut self, id: ShipId, released: Option<&Ship>) {
        self.withdraw(id);
        let (at, ship) = match (released, self.starts.iter().find(|start| start.id == id)) {
            (Some(ship), _) => (Some(ship.at), ship.clone()),
            (None, Some(start)) => (start.at, start.ship.clone()),
            (None, None) => (None, Ship::new()),
        };
        let at = at.filter(|&at| self.board.is_free(at)).unwrap_or_else(|| {
            let others: Vec<Contact> = self.sightings(None).map(|sighting| sighting.contact).collect();
            self.free_sector(|at| !others.iter().any(|other| other.threatens(id.side(), at)))
        });
        self.scores[id.side().index()].ships += i64::from(released.is_none());
        self.board.set(at, Some(Object::Ship(id)));
        self[id] = Ship { is_taken: true, is_flying: true, at, ..ship };
        self.check_end(id);
    }

    fn withdraw(&mut self, id: ShipId) -> Ship {
        self.unlink(id);
        let ship = std::mem::take(&mut self[id]);
        if ship.is_flying {
            self.board.set(ship.at, None);
        }
        Ship { reports: Default::default(), is_hidden: false, ..ship }
    }

    /// Frees a ship for another captain, and returns it as it was.
    pub fn release(&mut self, id: ShipId) -> Ship {
        let ship = self.withdraw(id);
        self.check_end(id);
        ship
    }

    pub fn set_slowest_terminal(&mut self, baud: u32) {
        self.terminal_class = match baud {
            ..1_200 => 3,
            1_200 => 2,
            _ => 1,
        };
    }
}

impl Base {
    /// It is known only to its own side.
    pub fn new(side: Side, at: Sector, strength: i32) -> Self {
        Self { side, at, strength, known: Side::BOTH.map(|other| other == side) }
    }
}

impl Planet {
    /// It is known only to its owner.
    pub fn new(owner: Option<Side>, at: Sector, builds: i32) -> Self {
        Self { owner, at, builds, known: Side::BOTH.map(|side| Some(side) == owner) }
    }
}
