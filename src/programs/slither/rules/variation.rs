//! What is chosen before a game: one of twelve variations, and a level.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Targets {
    #[default]
    Stationary,
    Bouncing,
    Wandering,
    Dodging,
}

impl Targets {
    pub const ALL: [Self; 4] = [Self::Stationary, Self::Bouncing, Self::Wandering, Self::Dodging];

    pub fn name(self) -> &'static str {
        ["Stationary", "Bouncing", "Wandering", "Dodging"][self as usize]
    }

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }
}

/// The game type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Players {
    #[default]
    OneSnake,
    /// The computer steers the second snake.
    TwoSnake,
    TwoPlayer,
}

impl Players {
    pub const ALL: [Self; 3] = [Self::OneSnake, Self::TwoSnake, Self::TwoPlayer];

    pub fn name(self) -> &'static str {
        ["One-snake", "Two-snake", "Two-player"][self as usize]
    }

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }

    /// How many snakes, from the first on, people steer.
    pub fn people(self) -> usize {
        if self == Self::TwoPlayer { 2 } else { 1 }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Variation {
    pub targets: Targets,
    pub players: Players,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(u8);

impl Level {
    pub const ALL: [Self; 9] =
        [Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7), Self(8), Self(9)];

    pub fn parse(text: &str) -> Option<Self> {
        text.parse().ok().map(Self).filter(|level| Self::ALL.contains(level))
    }

    pub fn number(self) -> usize {
        self.0.into()
    }

    pub fn steps_per_second(self) -> f64 {
        f64::from(4 + 2 * self.0)
    }
}
