//! Rolls by a method. Values are drawn from its exact odds, so narrow limits on the sum cost no time.

use super::allocation::Allocation;
use super::pool::{Pool, weighted};
use crate::pc::Random;
use crate::programs::addchar::terms::{Id, Method, shuffle};

/// Below this, floating-point numbers no longer carry the odds.
const LEAST_CHANCE: f64 = 1e-200;

pub struct Roller {
    pub method: Method,
    values: Pool,
    /// The chance of each sum of the taken values, within the method's limits.
    sums: Vec<f64>,
}

/// The chances of the best of `times` draws.
fn best_of(chances: &[f64], times: i32) -> Vec<f64> {
    let power = |chance: f64| (0..times).fold(1.0, |product, _| product * chance);
    let step = |up_to: &mut f64, chance: &f64| {
        let below = power(*up_to);
        *up_to += chance;
        Some(power(*up_to) - below)
    };
    chances.iter().scan(0.0, step).collect()
}

/// The chances once every number has been forced into a range.
fn clamped(chances: &[f64], lowest: usize, highest: usize) -> Vec<f64> {
    let mut clamped = vec![0.0; highest.min(chances.len() - 1) + 1];
    for (number, chance) in chances.iter().enumerate() {
        clamped[number.clamp(lowest, highest)] += chance;
    }
    clamped
}

/// The chances when everything that is not `wanted` is rolled again, or `None` if that is nearly everything.
fn only(chances: &[f64], wanted: impl Fn(i32) -> bool) -> Option<Vec<f64>> {
    let kept = (0..).zip(chances).map(|(number, &chance)| if wanted(number) { chance } else { 0.0 });
    let total: f64 = kept.clone().sum();
    (total > LEAST_CHANCE).then(|| kept.map(|chance| chance / total).collect())
}

impl Roller {
    /// The error says why the method is impossible.
    pub fn new(method: Method) -> Result<Self, String> {
        method.check().map_err(|(_, reason)| reason)?;
        let count = |id| method[id] as usize;
        let too_rare = || "sums within these limits are too rare ever to be rolled".to_owned();
        let mut die = vec![1.0 / f64::from(method[Id::Sides]); count(Id::Sides) + 1];
        die[0] = 0.0;
        let die = best_of(&die, method[Id::RollsPerDie]);
        let die = only(&die, |face| face > method[Id::RerollUpTo]).ok_or_else(too_rare)?;
        let die = clamped(&die, count(Id::RaiseTo), count(Id::Sides));
        let roll = Pool::new(&die, count(Id::DicePerRoll), count(Id::DicePerValue));
        let value = clamped(&best_of(roll.sums(), method[Id::RollsPerValue]), 0, method.room() as usize);
        let values = Pool::new(&value, count(Id::ValuesRolled), count(Id::ValuesTaken));
        let highest = if method.allows(Id::HighestSum) { method[Id::HighestSum] } else { i32::MAX };
        let is_wanted = |sum| (method[Id::LowestSum]..=highest).contains(&(sum + 6 * method[Id::Base]));
        let sums = only(values.sums(), is_wanted).ok_or_else(too_rare)?;
        Ok(Self { method, values, sums })
    }

    /// The values, already placed if the method leaves the player no choice.
    pub fn roll(&self, random: &mut Random) -> Allocation {
        let mut values = self.values.draw(weighted(self.sums.iter().copied(), random), random);
        if !self.method.allows(Id::PlayerAssigns) {
            shuffle(&mut values, random);
        }
        Allocation::new(self.method, values)
    }

    /// The chance of each number among the values that are taken.
    pub fn value_chances(&self) -> Vec<f64> {
        self.values.kept_chances(&self.sums)
    }

    pub fn mean_attribute(&self) -> f64 {
        let sum: f64 = (0..).zip(&self.sums).map(|(sum, chance)| f64::from(sum) * chance).sum();
        f64::from(self.method[Id::Base]) + sum / 6.0
    }
}
