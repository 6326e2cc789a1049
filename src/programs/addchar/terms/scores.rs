//! The six abilities and a character's scores in them.

use Ability::{Charisma, Constitution, Dexterity, Intelligence, Strength, Wisdom};
use std::ops::{Index, IndexMut};

pub const LOWEST_SCORE: i32 = 3;
pub const HIGHEST_SCORE: i32 = 25;
/// The only Strength that can be exceptional.
pub const EXCEPTIONAL: i32 = 18;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ability {
    Strength,
    Dexterity,
    Constitution,
    Intelligence,
    Wisdom,
    Charisma,
}

impl Ability {
    pub const ALL: [Self; 6] = [Strength, Dexterity, Constitution, Intelligence, Wisdom, Charisma];

    pub fn name(self) -> &'static str {
        ["Strength", "Dexterity", "Constitution", "Intelligence", "Wisdom", "Charisma"][self]
    }

    pub fn short(self) -> &'static str {
        &self.name()[..3]
    }

    pub fn named(name: &str) -> Option<Self> {
        let is = |known: &str| known.eq_ignore_ascii_case(name);
        let found = Self::ALL.into_iter().find(|ability| is(ability.name()) || is(ability.short()));
        found.or(is("Chr").then_some(Charisma))
    }
}

impl<T> Index<Ability> for [T; 6] {
    type Output = T;

    fn index(&self, ability: Ability) -> &T {
        &self[ability as usize]
    }
}

impl<T> IndexMut<Ability> for [T; 6] {
    fn index_mut(&mut self, ability: Ability) -> &mut T {
        &mut self[ability as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scores {
    pub values: [i32; 6],
    /// Exceptional Strength, from 1 to 100. The books write 100 as `00`.
    pub percentile: Option<i32>,
}

impl Scores {
    pub fn plain(values: [i32; 6]) -> Self {
        Self { values, percentile: None }
    }

    /// Sets a score from `15`, `18(72)` or `18/00`. The error says what was expected.
    pub fn set(&mut self, ability: Ability, text: &str) -> Result<(), String> {
        let text = text.replace([' ', '\t'], "");
        let (score, percentile) = match text.split_once(['(', '/']) {
            Some((score, rest)) => (score, Some(rest.strip_suffix(')').unwrap_or(rest))),
            None => (text.as_str(), None),
        };
        let score = score.parse().ok().filter(|score| (LOWEST_SCORE..=HIGHEST_SCORE).contains(score));
        let score =
            score.ok_or_else(|| format!("{} from {LOWEST_SCORE} to {HIGHEST_SCORE}", ability.name()))?;
        let percentile = match percentile.map(|digits| (digits, digits.parse())) {
            None => None,
            Some(_) if (ability, score) != (Strength, EXCEPTIONAL) => {
                return Err("a plain number, as only a Strength of 18 takes a percentile".into());
            }
            Some(("00", _)) => Some(100),
            Some((_, Ok(percentile @ 1..=100))) => Some(percentile),
            Some(_) => return Err("a percentile from 18(01) to 18(00)".into()),
        };
        self.values[ability] = score;
        if ability == Strength {
            self.percentile = percentile;
        }
        Ok(())
    }

    pub fn show(&self, ability: Ability) -> String {
        match self.percentile.filter(|_| ability == Strength) {
            Some(percentile) => format!("{}({:02})", self[ability], percentile % 100),
            None => self[ability].to_string(),
        }
    }

    /// With a race's adjustments, kept within the range that the tables cover.
    pub fn adjusted(&self, adjustments: &[i32; 6]) -> Self {
        let values =
            Ability::ALL.map(|one| (self[one] + adjustments[one]).clamp(LOWEST_SCORE, HIGHEST_SCORE));
        Self { values, percentile: self.percentile.filter(|_| values[Strength] == EXCEPTIONAL) }
    }
}

impl Index<Ability> for Scores {
    type Output = i32;

    fn index(&self, ability: Ability) -> &i32 {
        &self.values[ability]
    }
}
