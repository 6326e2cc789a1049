//! Drawing by weight.

use crate::pc::Random;
use crate::programs::addchar::rules::pool::weighted;

/// One of `choices`, each as likely as its weight. If all weights are 0, all are equally likely.
pub fn draw<'c, T>(choices: &'c [T], weight: impl Fn(&T) -> f64, random: &mut Random) -> Option<&'c T> {
    let weights: Vec<f64> = choices.iter().map(weight).collect();
    if weights.iter().all(|&weight| weight <= 0.0) {
        return random.pick(choices);
    }
    choices.get(weighted(weights.iter().copied(), random))
}

/// The choices in the order in which they are drawn. Those with weight 0 come last.
pub fn weighted_shuffle<T: Copy>(choices: &[T], weight: impl Fn(T) -> f64, random: &mut Random) -> Vec<T> {
    let mut weights: Vec<f64> = choices.iter().map(|&choice| weight(choice)).collect();
    let (mut left, mut drawn) = (choices.to_vec(), Vec::new());
    while !left.is_empty() {
        let index = weighted(weights.iter().copied(), random);
        weights.remove(index);
        drawn.push(left.remove(index));
    }
    drawn
}

pub fn roll_percent(percent: i32, random: &mut Random) -> bool {
    random.between(1, 100) <= percent
}
