//! The source of every random number in the rules.

use super::{GALAXY_SIZE, Sector};
use crate::pc::Random;

pub struct Dice {
    random: Random,
    /// Every draw gives its middle value, so that results can be worked out on paper.
    is_mean: bool,
}

impl Dice {
    pub fn new(random: Random, is_mean: bool) -> Self {
        Self { random, is_mean }
    }

    /// From 0 up to, but not including, 1.
    pub(super) fn real(&mut self) -> f64 {
        if self.is_mean { 0.5 } else { self.random.fraction() }
    }

    /// From -0.5 up to 0.5.
    pub(super) fn jitter(&mut self) -> f64 {
        self.real() - 0.5
    }

    /// From 1 to `faces`.
    pub(super) fn roll(&mut self, faces: i32) -> i32 {
        if self.is_mean { (faces + 1) / 2 } else { self.random.between(1, faces) }
    }

    /// True with a chance of 1 in `faces`. Always false with mean dice.
    pub(super) fn one_in(&mut self, faces: i32) -> bool {
        self.roll(faces) == faces
    }

    /// A coin toss. Always true with mean dice.
    pub(super) fn heads(&mut self) -> bool {
        self.roll(2) == 1
    }

    /// Endless random sectors. Mean dice apply only to the first, or every sector would be the same.
    pub(super) fn sectors(&mut self) -> impl Iterator<Item = Sector> {
        let first = Sector::new(self.roll(GALAXY_SIZE), self.roll(GALAXY_SIZE));
        let mut coordinate = || self.random.between(1, GALAXY_SIZE);
        std::iter::once(first).chain(std::iter::repeat_with(move || Sector::new(coordinate(), coordinate())))
    }
}
