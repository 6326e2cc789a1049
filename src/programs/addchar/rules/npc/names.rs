//! Made-up names.

use crate::pc::Random;
use crate::programs::addchar::data::clause::Layers;
use crate::programs::addchar::data::odds::Odds;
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

/// A name of the people that `odds` describe. Where they give none, it is one that could be anybody's.
pub fn name(odds: &Layers<Odds>, sex: Sex, random: &mut Random) -> String {
    let mut half = |own: &[String], usual: &[&str]| match own.len() {
        0 => usual[random.below(usual.len())].to_owned(),
        count => own[random.below(count)].clone(),
    };
    let start = half(odds.list(|odds| &odds.name_starts), &STARTS);
    start + &half(odds.list(|odds| &odds.name_ends[sex as usize]), &ENDS[sex as usize])
}
