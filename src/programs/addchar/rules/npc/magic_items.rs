//! The magic items that an NPC has found by its level.

use super::weighted::roll_percent;
use crate::pc::Random;
use crate::programs::addchar::data::gear::{Gear, Kind};
use crate::programs::addchar::rules::character::Character;

/// Bracers with a bonus of 1 are one better than leather armor, and so on.
const BRACERS_CLASS: i32 = 8;

/// The bonus of each item, or 0 where the NPC has no magic one.
#[derive(Clone, Copy, Default)]
pub struct MagicItems {
    pub armor: i32,
    pub shield: i32,
    weapon: i32,
    protection: i32,
}

impl MagicItems {
    pub fn roll(character: &Character, random: &mut Random) -> Self {
        let (odds, level) = (character.odds(), character.highest_level());
        let percent = odds.last(|odds| &odds.magic_percent).map_or(0, |percent| percent.at(level));
        let most = odds.last(|odds| &odds.plus).map_or(1, |plus| plus.at(level));
        let mut plus =
            |percent| if roll_percent(percent, random) { random.between((most + 1) / 2, most) } else { 0 };
        Self {
            armor: plus(percent),
            shield: plus(percent / 2),
            weapon: plus(percent),
            protection: plus(percent),
        }
    }
}

/// Enchants the first weapon. An NPC without armor gets bracers in its place, and only a ring or cloak that helps.
pub fn give_weapons_and_protection(character: &mut Character, magic: MagicItems, random: &mut Random) {
    if let Some(held) = character.possessions.iter_mut().find(|held| held.weapon.is_some()) {
        held.plus = magic.weapon;
    }
    let all = character.setting.gear.iter().copied().filter(|gear| gear.kind == Kind::Protection);
    let (bracers, mut others): (Vec<&Gear>, Vec<&Gear>) = all.partition(|gear| gear.armor_class.is_some());
    let distance = |gear: &&Gear| gear.armor_class.map(|class| class.abs_diff(BRACERS_CLASS - magic.armor));
    if magic.armor > 0
        && character.armor().is_none()
        && let Some(gear) = bracers.into_iter().min_by_key(distance)
    {
        give_if_useful(character, gear, 0);
    }
    while magic.protection > 0 && !others.is_empty() {
        let gear = others.swap_remove(random.below(others.len()));
        if give_if_useful(character, gear, magic.protection) {
            break;
        }
    }
}

fn give_if_useful<'a>(character: &mut Character<'a>, gear: &'a Gear, plus: i32) -> bool {
    let (class, encumbrance) = (character.armor_class(), character.encumbrance());
    character.receive(gear, false);
    character.enchant(gear, plus);
    let is_useful = character.armor_class() < class && character.encumbrance() == encumbrance;
    if !is_useful {
        character.possessions.retain(|held| !held.is_of(gear));
    }
    is_useful
}
