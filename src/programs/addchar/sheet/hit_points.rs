//! Whether the hit points on a sheet are the user's own, or follow the dice.

use super::read::{ParsedSheet, Row};
use super::*;
use crate::programs::addchar::data::Record;
use crate::programs::addchar::rules::character::Character;
use crate::programs::addchar::terms::{Ability, HIGHEST_SCORE, LOWEST_SCORE, MAX_LEVEL};

const MAX_HIT_POINTS: i32 = 9_999;

fn whole_numbers(text: &str) -> impl Iterator<Item = i32> {
    let words = text.split(|glyph: char| !glyph.is_ascii_digit() && glyph != '-');
    words
        .filter_map(|word| word.parse().ok())
        .filter(|number| (-MAX_HIT_POINTS..=MAX_HIT_POINTS).contains(number))
}

/// The largest number on the line, since `31/58` and `31 (max 58)` record wounds.
fn stated_hit_points(row: &Row) -> Option<i32> {
    whole_numbers(&row.value.text).max().filter(|&points| points > 0)
}

/// The character with the Constitution and levels that the derived sections show. `None` if dice have been removed.
fn as_written<'a>(sheet: &ParsedSheet, character: &Character<'a>) -> Option<Character<'a>> {
    let (ability, mut former) = (Ability::Constitution, character.clone());
    if let Some(row) = sheet.derived_row(ADJUSTMENTS, ability.short()) {
        let score = (LOWEST_SCORE..=HIGHEST_SCORE).find(|&score| {
            former.scores.values[ability] = score;
            row.value.is(&adjustments(&former)[ability as usize].1)
        });
        former.scores.values[ability] = score.unwrap_or(character.scores.values[ability]);
    }
    for career in &mut former.careers {
        // `level 10 at 600000 XP`, or `level 9 is the limit`.
        let Some(row) = sheet.derived_row(ADVANCEMENT, career.class.name()) else { continue };
        let Some(named) = whole_numbers(&row.value.text).next() else { continue };
        career.level = (named - i32::from(row.value.text.contains(" at "))).clamp(1, MAX_LEVEL);
        let due = career.level.min(career.class.basics.last_die) as usize;
        career.hit_dice = career.hit_dice.get(..due)?.to_vec();
    }
    Some(former)
}

/// Whether the character would have these hit points if one die were lower.
fn has_raised_die(mut character: Character, points: i32) -> bool {
    for career in 0..character.careers.len() {
        for (index, die) in character.careers[career].hit_dice.clone().into_iter().enumerate() {
            // The last value puts the die back.
            for value in 1..=die {
                character.careers[career].hit_dice[index] = value;
                if character.rolled_hit_points() == points {
                    return true;
                }
            }
        }
    }
    false
}

/// Without the total of the dice, a figure counts as edited only if no likely edit of the rest explains it.
fn seems_edited(sheet: &ParsedSheet, character: &Character, stated: i32) -> bool {
    as_written(sheet, character)
        .is_some_and(|former| former.rolled_hit_points() != stated && !has_raised_die(former, stated))
}

/// Hit points that were changed are kept. Otherwise they follow the dice, the level and the Constitution.
pub fn keep(sheet: &ParsedSheet, character: &mut Character) -> Option<Warning> {
    let total = sheet.section(HIT_DICE).find(|row| row.name.is(TOTAL));
    let mut numbers = total.into_iter().flat_map(|row| whole_numbers(&row.value.text));
    let rolled = numbers.next();
    character.extra_hit_points = numbers.next().unwrap_or(0);
    let row = sheet.derived_row(COMBAT, HIT_POINTS)?;
    let stated = stated_hit_points(row).filter(|&stated| match rolled {
        Some(rolled) => stated != (rolled + character.extra_hit_points).max(1),
        None => seems_edited(sheet, character, stated),
    })?;
    let by_dice = character.rolled_hit_points();
    character.extra_hit_points = stated - by_dice;
    (total.is_none() && stated != by_dice)
        .then(|| Warning::new(row, format!("is kept at {stated}, though the hit dice give {by_dice}")))
}

/// Whether this is the line of hit points, and has more on it than the figure.
pub fn has_remark(row: &Row) -> bool {
    let text = &row.value.text;
    row.section == COMBAT && row.name.is(HIT_POINTS) && !text.bytes().all(|byte| byte.is_ascii_digit())
}
