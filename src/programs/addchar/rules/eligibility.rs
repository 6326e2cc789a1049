//! Which scores a race and its classes ask for. All scores here are as rolled, before the race adjusts them.

use crate::programs::addchar::data::Record;
use crate::programs::addchar::data::class::Class;
use crate::programs::addchar::data::race::Race;
use crate::programs::addchar::terms::scores::{Ability, HIGHEST_SCORE, LOWEST_SCORE, Scores};
use std::cmp::Reverse;

/// The range that one race or class allows for an ability.
struct Demand<'a> {
    by: &'a str,
    lowest: i32,
    highest: i32,
    /// Added to the rolled score before it is compared.
    adjustment: i32,
}

impl Demand<'_> {
    fn objection(&self, ability: Ability, rolled: i32) -> Option<String> {
        let (by, name) = (self.by, ability.name());
        let score = if self.adjustment == 0 {
            rolled
        } else {
            (rolled + self.adjustment).clamp(LOWEST_SCORE, HIGHEST_SCORE)
        };
        let note = if self.adjustment == 0 { "" } else { " with the race's adjustment" };
        match () {
            _ if score < self.lowest => {
                Some(format!("{by} needs {name} {}; it is {score}{note}.", self.lowest))
            }
            _ if score > self.highest => {
                Some(format!("{by} allows {name} {} at most; it is {score}{note}.", self.highest))
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Requirements<'a> {
    pub race: &'a Race,
    pub classes: &'a [&'a Class],
}

impl Requirements<'_> {
    fn demands(&self, ability: Ability) -> impl Iterator<Item = Demand<'_>> {
        let (race, adjustment) = (self.race, self.race.adjustments[ability]);
        let of_race = Demand {
            by: race.name(),
            lowest: race.lowest[ability],
            highest: race.highest[ability],
            adjustment: if race.traits.has_adjusted_limits { adjustment } else { 0 },
        };
        [of_race].into_iter().chain(self.classes.iter().map(move |class| Demand {
            by: class.name(),
            lowest: class.lowest[ability],
            highest: class.basics.highest[ability],
            adjustment,
        }))
    }

    pub fn lowest(&self, ability: Ability) -> i32 {
        let binding = self.demands(ability).filter(|demand| demand.lowest > LOWEST_SCORE);
        binding.map(|demand| demand.lowest - demand.adjustment).fold(LOWEST_SCORE, i32::max)
    }

    pub fn highest(&self, ability: Ability) -> i32 {
        let binding = self.demands(ability).filter(|demand| demand.highest < HIGHEST_SCORE);
        binding.map(|demand| demand.highest - demand.adjustment).fold(HIGHEST_SCORE, i32::min)
    }

    /// Why these scores will not do, if they will not.
    pub fn objection(&self, scores: &Scores) -> Option<String> {
        let against =
            |ability| self.demands(ability).find_map(|demand| demand.objection(ability, scores[ability]));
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

    /// What the DM gets: each score that falls short is raised to the minimum.
    pub fn raise(&self, scores: &Scores) -> Scores {
        Scores { values: Ability::ALL.map(|ability| scores[ability].max(self.lowest(ability))), ..*scores }
    }

    /// The abilities, from the one that most needs a high score down.
    pub fn by_importance(&self, mut order: [Ability; 6]) -> [Ability; 6] {
        /// A prime requisite counts as if it needed this much.
        const PRIME: i32 = 15;
        /// Lower minimums than this say nothing about what matters.
        const TRIFLING: i32 = 8;
        let need = |ability| {
            let is_prime = self.classes.iter().any(|class| class.basics.prime.contains(&ability));
            self.lowest(ability).max(if is_prime { PRIME } else { TRIFLING })
        };
        order.sort_by_key(|&ability| Reverse(need(ability)));
        order
    }
}
