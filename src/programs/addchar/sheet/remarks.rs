//! The user's own words on and below lines that are written anew, such as those of proficiencies.

use super::read::{ParsedSheet, Row};
use super::*;
use crate::programs::addchar::data::Setting;
use crate::programs::addchar::rules::possession::Possession;
use crate::programs::addchar::terms::{Ability, fold, same};

/// Words that ADDCHAR may have written on a line before its figures changed.
const USUAL_WORDS: &str = "proficient specialized specialised group no check slot slots free taken points";

fn bare(word: &str) -> String {
    fold(word.trim_matches([',', ';', '(', ')']))
}

/// The words of a row that ADDCHAR has just written, with those of the lines that continue it.
pub fn words_of(fresh: &ParsedSheet, row: &Row) -> Vec<String> {
    let texts = [row.value.text.as_str()].into_iter().chain(fresh.lines_below(row));
    texts.flat_map(str::split_whitespace).map(bare).collect()
}

/// Splits a value into its figures and the user's remark. `ours` are the words that it is about to get.
pub fn split(value: &str, ours: &[String]) -> (String, String) {
    let words: Vec<&str> = value.split_whitespace().collect();
    let is_users = |word: &&str| {
        let word = bare(word);
        let is_usual = USUAL_WORDS.split(' ').any(|usual| usual == word)
            || Ability::ALL.iter().any(|ability| same(ability.short(), &word));
        let is_figure = |piece: &str| piece.contains(|glyph: char| glyph.is_ascii_digit());
        let has_text = word.split(',').any(|piece| piece.contains(char::is_alphabetic) && !is_figure(piece));
        has_text && !is_usual && !ours.contains(&word)
    };
    let mut start = words.iter().position(is_users).map_or(words.len(), |first| first.min(ours.len()));
    // The `+3` of `+3 vs undead` belongs to the remark.
    let is_bonus =
        |word: &str| word.starts_with(['+', '-']) && word.ends_with(|glyph: char| glyph.is_ascii_digit());
    if (1..words.len()).contains(&start) && is_bonus(words[start - 1]) {
        start -= 1;
    }
    (words[..start].join(" "), words[start..].join(" ").trim_start_matches([',', ';', ' ']).into())
}

/// Whether ADDCHAR wrote a line that continues a row.
pub fn is_ours(line: &str, ours: &[String], setting: &Setting) -> bool {
    let weapon = line.strip_prefix(FOR_WEAPON).map(|name| Possession::named(setting, name.trim()));
    weapon.is_some_and(|weapon| weapon.is_known() && weapon.remark.is_empty())
        || line == POINT_BLANK
        || line.split_whitespace().all(|word| ours.contains(&bare(word)))
}
