//! An NPC's weapons, proficiencies and thieving skills.

use super::weighted::weighted_shuffle;
use crate::pc::Random;
use crate::programs::addchar::data::{Record, Weapon};
use crate::programs::addchar::rules::character::{Character, Grade};
use crate::programs::addchar::rules::encumbrance::Encumbrance;
use crate::programs::addchar::terms::SKILLS;

fn is_melee(weapon: &Weapon) -> bool {
    weapon.stats().is_some_and(|stats| stats.handling.is_melee())
}

/// Whether the weapon is at least `by` sizes (S, M, L) larger than the race. At 1 it needs both hands.
pub fn is_oversized(weapon: &Weapon, character: &Character, by: usize) -> bool {
    let rank = |size: &str| ["S", "M", "L"].iter().position(|known| known.eq_ignore_ascii_case(size));
    let sizes = weapon.stats().and_then(|stats| rank(&stats.size)).zip(rank(&character.race.size));
    sizes.is_some_and(|(weapon, wielder)| weapon >= wielder + by)
}

/// Whether the weapon would take more than a third of what can be carried with ease.
fn is_too_heavy(weapon: &Weapon, character: &Character) -> bool {
    let allowance = character.load_limit(Encumbrance::Unencumbered);
    character.setting.item(weapon.name()).is_some_and(|gear| gear.weight.times(3) > allowance)
}

fn learn_weapons(character: &mut Character, random: &mut Random) {
    let odds = character.odds();
    let mut weapons = character.setting.weapons.clone();
    weapons.retain(|weapon| weapon.stats().is_some_and(|stats| stats.damage[0].is_some()));
    let weight = |weapon: &Weapon| {
        if is_oversized(weapon, character, 2) || is_too_heavy(weapon, character) {
            0.0
        } else {
            odds.factor(|odds| &odds.weapons, weapon.name())
        }
    };
    let mut weapons = weighted_shuffle(&weapons, weight, random);
    // The first is for melee, as that is the one to specialize in, and the second for a distance.
    for wants_melee in [false, true] {
        let fits =
            |weapon: &&Weapon| is_melee(weapon) == wants_melee && character.weapon_ban(weapon).is_none();
        if let Some(place) = weapons.iter().position(fits) {
            weapons[..=place].rotate_right(1);
        }
    }
    for weapon in weapons {
        if character.free_weapon_slots() <= 0 {
            break;
        }
        while character.grade(weapon) != Grade::Specialized && character.improve_weapon(weapon, None).is_ok()
        {
        }
    }
}

fn learn_proficiencies(character: &mut Character, random: &mut Random) {
    let (setting, odds) = (character.setting, character.odds());
    let of_class = |class| setting.odds.of_both(character.race, &[class]).list(|odds| &odds.always);
    let always =
        character.classes().into_iter().flat_map(of_class).filter_map(|name| setting.proficiency(name));
    let mut open = setting.proficiencies.clone();
    open.retain(|proficiency| !character.is_cross_group(proficiency));
    let others = weighted_shuffle(&open, |one| odds.factor(|odds| &odds.proficiencies, one.name()), random);
    for proficiency in always.chain(others).collect::<Vec<_>>() {
        if character.free_proficiency_slots() <= 0 {
            break;
        }
        if character.times_taken(proficiency) == 0 {
            // A proficiency that costs too many slots is skipped.
            character.improve_proficiency(proficiency).ok();
        }
    }
}

/// Spends every slot and point that can be spent.
pub fn train(character: &mut Character, random: &mut Random) {
    learn_weapons(character, random);
    learn_proficiencies(character, random);
    let mut open: Vec<usize> = (0..SKILLS.len()).collect();
    while let Some(&skill) = random.pick(&open) {
        if character.add_skill_points(skill, None).is_err() {
            open.retain(|&other| other != skill);
        }
    }
}
