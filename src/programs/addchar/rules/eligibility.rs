//! Which scores a race and its classes ask for. All scores here are as rolled, before the race adjusts them.

use crate::programs::addchar::data::{Class, Race, Record};
use crate::programs::addchar::terms::{Ability, HIGHEST_SCORE, LOWEST_SCORE, Scores, sort_by_rank};

/// The range that one race or class allows for an ability.
struct ScoreLimit<'a> {
    by: &'a str,
    lowest: i32,
    highest: i32,
    /// Added to the rolled score before it is compared.
    adjustment: i32,
}

impl ScoreLimit<'_> {
    fn rejection(&self, ability: Ability, rolled: i32) -> Option<String> {
        let (by, name) = (self.by, ability.name());
        let (score, note) = match self.adjustment {
            0 => (rolled, ""),
            added => ((rolled + added).clamp(LOWEST_SCORE, HIGHEST_SCORE), " with the race's adjustment"),
        };
        if score < self.lowest {
            return Some(format!("{by} needs {name} {}; it is {score}{note}.", self.lowest));
        }
        (score > self.highest)
            .then(|| format!("{by} allows {name} {} at most; it is {score}{note}.", self.highest))
    }
}

#[derive(Clone, Copy)]
pub struct Requirements<'a> {
    pub race: &'a Race,
    pub classes: &'a [&'a Class],
}

impl Requirements<'_> {
    fn limits(&self, ability: Ability) -> impl Iterator<Item = ScoreLimit<'_>> {
        let (race, adjustment) = (self.race, self.race.adjustments[ability]);
        let of_race = ScoreLimit {
            by: race.name(),
            lowest: race.lowest[ability],
            highest: race.highest[ability],
            adjustment: if race.traits.has_adjusted_limits { adjustment } else { 0 },
        };
        [of_race].into_iter().chain(self.classes.iter().map(move |class| ScoreLimit {
            by: class.name(),
            lowest: class.lowest[ability],
            highest: class.basics.highest[ability],
            adjustment,
        }))
    }

    pub fn lowest(&self, ability: Ability) -> i32 {
        let binding = self.limits(ability).filter(|limit| limit.lowest > LOWEST_SCORE);
        binding.map(|limit| limit.lowest - limit.adjustment).fold(LOWEST_SCORE, i32::max)
    }

    pub fn highest(&self, ability: Ability) -> i32 {
        let binding = self.limits(ability).filter(|limit| limit.highest < HIGHEST_SCORE);
        binding.map(|limit| limit.highest - limit.adjustment).fold(HIGHEST_SCORE, i32::min)
    }

    /// Why these scores do not qualify, or `None` if they do.
    pub fn rejection(&self, scores: &Scores) -> Option<String> {
        let against =
            |ability| self.limits(ability).find_map(|limit| limit.rejection(ability, scores[ability]));
        Ability::ALL.into_iter().find_map(against).or_else(|| {
            let strength = scores.percentile.map(|_| scores.show(Ability::Strength))?;
            if !self.race.has_exceptional_strength {
                return Some(format!("{} has no exceptional Strength such as {strength}.", self.race.name()));
            }
            let has_no_warrior =
                !self.classes.is_empty() && self.classes.iter().all(|class| !class.basics.is_warrior);
            has_no_warrior.then(|| format!("Only a warrior has exceptional Strength such as {strength}."))
        })
    }

    /// For the DM's version: each score that falls short is raised to the minimum.
    pub fn raise(&self, scores: &Scores) -> Scores {
        Scores { values: Ability::ALL.map(|ability| scores[ability].max(self.lowest(ability))), ..*scores }
    }

    /// The abilities, from the one that most needs a high score down.
    pub fn by_importance(&self, mut order: [Ability; 6]) -> [Ability; 6] {
        /// A prime requisite counts as if it needed this much.
        const PRIME: i32 = 15;
        /// Minimums below this do not affect the order.
        const MIN_SIGNIFICANT: i32 = 8;
        let need = |ability| {
            let is_prime = self.classes.iter().any(|class| class.basics.prime.contains(&ability));
            self.lowest(ability).max(if is_prime { PRIME } else { MIN_SIGNIFICANT })
        };
        sort_by_rank(&mut order, |ability| (-need(ability), String::new()));
        order
    }
}
