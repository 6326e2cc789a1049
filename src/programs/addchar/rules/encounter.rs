//! A character as an opponent: morale and experience value, by the Dungeon Master's Guide.

use super::character::Character;
use super::tables::row;
use crate::programs::addchar::terms::Ability;

const MORALE: &str = "Morale";
/// That of regular soldiers and hirelings.
const BASE_MORALE: i32 = 12;
const MORALE_BY_LEVEL: [(i32, i32); 4] = [(1, 0), (4, 1), (9, 2), (15, 3)];
const SPELLCASTER_MORALE: i32 = 2;

/// By hit dice. Each die beyond the table adds [`XP_PER_FURTHER_DIE`].
const XP_VALUES: [i32; 13] = [15, 35, 65, 120, 175, 270, 420, 650, 975, 1_400, 2_000, 2_000, 3_000];
const XP_PER_FURTHER_DIE: i32 = 1_000;
const HIGH_INTELLIGENCE: i32 = 13;

impl Character<'_> {
    /// What 2d10 must not exceed. A line at the top of the sheet may set it.
    pub fn morale(&self) -> i32 {
        if let Some(own) = self.detail(MORALE).and_then(|text| text.parse().ok()) {
            return own;
        }
        let alignment = self.alignment.name();
        let order = i32::from(alignment.starts_with("Lawful")) - i32::from(alignment.starts_with("Chaotic"));
        let magic = if self.castings().is_empty() { 0 } else { SPELLCASTER_MORALE };
        BASE_MORALE + row(&MORALE_BY_LEVEL, self.highest_level()) + order + magic
    }

    /// The experience for defeating the character. Each special ability counts as one or two more hit dice.
    pub fn experience_value(&self) -> i32 {
        let top_spell = self.castings().iter().map(|casting| casting.slots.len()).max().unwrap_or(0);
        let mut carried = self.possessions.iter().filter_map(|held| held.weapon?.stats());
        let abilities = [
            (self.armor_class() <= 0, 1),
            (self.scores[Ability::Intelligence] >= HIGH_INTELLIGENCE, 1),
            ((1..=2).contains(&top_spell), 1),
            (top_spell > 2, 2),
            (carried.any(|stats| !stats.handling.is_melee()), 1),
            (self.possessions.iter().any(|held| held.is_magical() && held.plus >= 0), 1),
            (self.scores.constitution().regeneration > 0, 1),
            (self.backstab() > 0, 1),
            (!self.powers.is_empty(), 2),
        ];
        let extra: i32 = abilities.iter().filter(|(has, _)| *has).map(|(_, dice)| dice).sum();
        let dice = self.highest_level() + extra;
        let listed = dice.min(XP_VALUES.len() as i32);
        XP_VALUES[listed as usize - 1] + (dice - listed) * XP_PER_FURTHER_DIE
    }
}
