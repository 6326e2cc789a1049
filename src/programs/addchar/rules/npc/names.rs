//! Made-up names.

use crate::pc::Random;
use crate::programs::addchar::data::{Layers, Odds};
use crate::programs::addchar::rules::character::Sex;

#[rustfmt::skip]
const STARTS: [&str; 24] = [
    "Al", "Bar", "Cor", "Dra", "El", "Fen", "Gar", "Hal", "Is", "Jor", "Kel", "Lor",
    "Mar", "Nar", "Or", "Per", "Quil", "Ros", "Sel", "Tor", "Ul", "Var", "Wyn", "Yor",
];
const ENDS: [[&str; 10]; 2] = [
    ["dric", "an", "mund", "ek", "ion", "gar", "is", "rin", "vald", "o"],
    ["a", "wen", "ia", "essa", "ith", "ora", "ine", "da", "ys", "ella"],
];

/// A name from the syllables in `odds`, or from the default syllables if it has none.
pub fn name(odds: &Layers<Odds>, sex: Sex, random: &mut Random) -> String {
    let mut half = |own: &[String], usual: &[&str]| match own.len() {
        0 => usual[random.below(usual.len())].to_owned(),
        count => own[random.below(count)].clone(),
    };
    let start = half(odds.list(|odds| &odds.name_starts), &STARTS);
    let ends = match sex {
        Sex::Male => odds.list(|odds| &odds.male_name_ends),
        Sex::Female => odds.list(|odds| &odds.female_name_ends),
    };
    start + &half(ends, &ENDS[sex as usize])
}
