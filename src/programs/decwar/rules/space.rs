//! Sectors, sides, and what can be where.

use super::{GALAXY_SIZE, SHIPS};

/// V grows upward and H rightward, each from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sector {
    pub v: i32,
    pub h: i32,
}

impl Sector {
    pub const fn new(v: i32, h: i32) -> Self {
        Self { v, h }
    }

    pub fn is_in_galaxy(self) -> bool {
        (1..=GALAXY_SIZE).contains(&self.v) && (1..=GALAXY_SIZE).contains(&self.h)
    }

    /// A diagonal step counts as one.
    pub fn distance(self, other: Self) -> i32 {
        (self.v - other.v).abs().max((self.h - other.h).abs())
    }

    /// The square of the straight-line distance.
    pub fn squared_distance(self, other: Self) -> i32 {
        (self.v - other.v).pow(2) + (self.h - other.h).pow(2)
    }

    pub fn offset(self, v: i32, h: i32) -> Self {
        Self::new(self.v + v, self.h + h)
    }

    /// The sectors of the galaxy within `range`, this one included, by rising V and then rising H.
    pub fn within(self, range: i32) -> impl Iterator<Item = Self> {
        let span = move |middle: i32| (middle - range).max(1)..=(middle + range).min(GALAXY_SIZE);
        span(self.v).flat_map(move |v| span(self.h).map(move |h| Self::new(v, h)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Federation,
    Empire,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Federation, Self::Empire];

    pub fn enemy(self) -> Self {
        Self::BOTH[1 - self.index()]
    }

    pub fn index(self) -> usize {
        self as usize
    }

    pub fn ships(self) -> impl DoubleEndedIterator<Item = ShipId> {
        ShipId::all().filter(move |id| id.side() == self)
    }
}

/// One of the eighteen ships, the Federation's first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShipId(u8);

impl ShipId {
    pub const LEXINGTON: Self = Self(3);
    pub const WOLF: Self = Self(17);

    pub fn all() -> impl DoubleEndedIterator<Item = Self> {
        (0..SHIPS as u8).map(Self)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn side(self) -> Side {
        Side::BOTH[self.index() / (SHIPS / 2)]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Object {
    Ship(ShipId),
    Base(Side),
    Planet(Option<Side>),
    Romulan,
    Star,
    BlackHole,
}

impl Object {
    pub fn side(self) -> Option<Side> {
        match self {
            Self::Ship(id) => Some(id.side()),
            Self::Base(side) => Some(side),
            Self::Planet(owner) => owner,
            Self::Romulan | Self::Star | Self::BlackHole => None,
        }
    }

    pub fn is_enemy_of(self, side: Side) -> bool {
        self == Self::Romulan || self.side() == Some(side.enemy())
    }
}

/// One object a sector. Outside the galaxy all is empty.
pub struct Board(Vec<Option<Object>>);

impl Board {
    pub fn new() -> Self {
        Self(vec![None; (GALAXY_SIZE * GALAXY_SIZE) as usize])
    }

    fn index(at: Sector) -> Option<usize> {
        at.is_in_galaxy().then(|| ((at.v - 1) * GALAXY_SIZE + at.h - 1) as usize)
    }

    pub fn get(&self, at: Sector) -> Option<Object> {
        self.0[Self::index(at)?]
    }

    pub fn is_free(&self, at: Sector) -> bool {
        at.is_in_galaxy() && self.get(at).is_none()
    }

    pub fn set(&mut self, at: Sector, object: Option<Object>) {
        if let Some(index) = Self::index(at) {
            self.0[index] = object;
        }
    }
}
