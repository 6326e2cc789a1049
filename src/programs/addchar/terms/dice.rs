//! Dice as the books write them.

use crate::pc::Random;
use std::fmt;

const MAX_DICE: i32 = 100;
const LARGEST: i32 = 9_999;

/// `2d6+1`, or with no dice a plain number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dice {
    count: i32,
    sides: i32,
    bonus: i32,
}

impl Dice {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.to_lowercase().replace([' ', '\t'], "");
        let number = |text: &str, range: std::ops::RangeInclusive<i32>| {
            text.parse().ok().filter(|number| range.contains(number))
        };
        let Some((count, rest)) = text.split_once('d') else {
            return Some(Self { count: 0, sides: 0, bonus: number(&text, 0..=LARGEST)? });
        };
        let (sides, bonus) = rest.find(['+', '-']).map_or((rest, "0"), |sign| rest.split_at(sign));
        Some(Self {
            count: if count.is_empty() { 1 } else { number(count, 1..=MAX_DICE)? },
            sides: number(sides, 1..=LARGEST)?,
            bonus: number(bonus, -LARGEST..=LARGEST)?,
        })
    }

    pub fn plus(self, bonus: i32) -> Self {
        Self { bonus: self.bonus + bonus, ..self }
    }

    /// Twice the mean, which is a whole number.
    pub fn doubled_mean(self) -> i32 {
        self.count * (self.sides + 1) + 2 * self.bonus
    }

    pub fn roll(self, random: &mut Random) -> i32 {
        (0..self.count).map(|_| random.between(1, self.sides)).sum::<i32>() + self.bonus
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self { count: 0, bonus, .. } => write!(f, "{}", bonus.max(1)),
            Self { count, sides, bonus: 0 } => write!(f, "{count}d{sides}"),
            Self { count, sides, bonus } => write!(f, "{count}d{sides}{bonus:+}"),
        }
    }
}

impl serde::Serialize for Dice {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

pub fn shuffle<T>(items: &mut [T], random: &mut Random) {
    for last in (1..items.len()).rev() {
        items.swap(last, random.below(last + 1));
    }
}
