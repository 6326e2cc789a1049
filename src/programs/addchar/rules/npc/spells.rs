//! Spells and psionic powers, chosen without a player.

use super::weighted::draw;
use crate::pc::Random;
use crate::programs::addchar::data::{Magic, Power, Rank, Record, Spell};
use crate::programs::addchar::rules::character::Character;
use crate::programs::addchar::rules::magic::Casting;
use crate::programs::addchar::terms::lookup_key;

/// The factors for a spell of the specialist's own school, and for one that is prepared already.
const SPECIALTY: f64 = 4.0;
const REPEAT: f64 = 0.3;
/// The factor for a spell that a wizard has in the book already.
const IN_BOOK: f64 = 20.0;
/// The factor for a power of the first discipline.
const PRIMARY: f64 = 3.0;

fn fill_level<'a>(character: &mut Character<'a>, casting: &Casting<'a>, level: i32, random: &mut Random) {
    let class = casting.class;
    if character.free_spell_slots(casting, level) <= 0 {
        return;
    }
    let mut open = character.setting.spells(casting.magic).to_vec();
    open.retain(|spell| spell.level == level && character.barred_schools(class, spell).is_empty());
    let weigh = |spell: &'a Spell| {
        let specialty = if character.is_specialty(class, spell) { SPECIALTY } else { 1.0 };
        let known = if character.times_prepared(class, spell) == Some(0) { IN_BOOK } else { 1.0 };
        (spell, f64::from(spell.odds) * specialty * known)
    };
    let mut open: Vec<(&Spell, f64)> = open.into_iter().map(weigh).collect();
    let mut spare = open.clone();
    while character.free_spell_slots(casting, level) > 0 {
        let Some(&(spell, _)) = draw(&open, |&(_, weight)| weight, random) else { break };
        let is_taken = character.why_no_spell_slot(casting, spell).is_none()
            && character.choose_spell(casting, spell).is_ok();
        open.retain(|&(other, _)| is_taken || !std::ptr::eq(other, spell));
        if let Some((_, weight)) = open.iter_mut().find(|(other, _)| std::ptr::eq(*other, spell)) {
            *weight *= REPEAT;
        }
    }
    if casting.magic == Magic::Priest || character.free_spell_slots(casting, level) > 0 {
        return;
    }
    // With the slots filled, a spell goes to the book, if Intelligence allows one more.
    let book = character.odds().list(|odds| &odds.book);
    for &(spell, _) in spare.iter().filter(|(spell, _)| book.contains(&lookup_key(spell.name()))) {
        character.choose_spell(casting, spell).ok();
    }
    spare.retain(|(spell, _)| character.times_prepared(class, spell).is_none());
    if let Some(&(spell, _)) = draw(&spare, |&(_, weight)| weight, random) {
        character.choose_spell(casting, spell).ok();
    }
}

/// Fills every slot that is free.
pub fn fill_spells(character: &mut Character, random: &mut Random) {
    for casting in character.castings() {
        for level in 1..=casting.slots.len() as i32 {
            fill_level(character, &casting, level, random);
        }
    }
}

/// Learns one available power of the rank, preferring the discipline `near`.
fn learn_one<'a>(
    character: &mut Character<'a>,
    rank: Rank,
    near: Option<&str>,
    random: &mut Random,
) -> Option<&'a Power> {
    if character.free_powers(rank) <= 0 {
        return None;
    }
    let mut open = character.setting.powers.clone();
    open.retain(|power| {
        power.rank == rank && !character.has_power(power) && character.power_ban(power).is_none()
    });
    if character.disciplines().is_empty() && open.iter().any(|power| power.lowest_level == 1) {
        open.retain(|power| power.lowest_level == 1);
    }
    if open.iter().any(|power| Some(power.discipline.as_str()) == near) {
        open.retain(|power| Some(power.discipline.as_str()) == near);
    }
    let primary = character.disciplines().first().copied();
    let weight = |power: &&Power| if Some(power.discipline.as_str()) == primary { PRIMARY } else { 1.0 };
    let power = *draw(&open, weight, random)?;
    character.learn_power(power).ok().map(|()| power)
}

/// Learns every power that is due, with two devotions for each science in its discipline as far as that can be.
pub fn fill_powers(character: &mut Character, random: &mut Random) {
    while let Some(science) = learn_one(character, Rank::Science, None, random) {
        for _ in 0..2 {
            learn_one(character, Rank::Devotion, Some(&science.discipline), random);
        }
    }
    while Rank::ALL.into_iter().any(|rank| learn_one(character, rank, None, random).is_some()) {}
}
