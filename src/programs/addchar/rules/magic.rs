//! Spell slots and psionic powers.

use super::character::{Career, Character};
use crate::programs::addchar::data::Record;
use crate::programs::addchar::terms::scores::Ability;

/// Each point of a score above this adds psionic strength.
const ORDINARY_MIND: i32 = 15;
const FIRST_STRENGTH_POINTS: i32 = 20;
const LATER_STRENGTH_POINTS: i32 = 10;

pub struct Casting<'a> {
    pub class: &'a str,
    /// `wizard` or `priest`.
    pub kind: &'static str,
    pub level: i32,
    /// By spell level, from the first, with all bonuses.
    pub slots: Vec<i32>,
}

pub struct Psionics {
    pub strength_points: i32,
    /// Disciplines, sciences, devotions and defense modes.
    pub powers: [i32; 4],
}

impl<'a> Character<'a> {
    pub fn castings(&self) -> Vec<Casting<'a>> {
        let (wisdom, mut castings) = (self.scores.wisdom(), Vec::new());
        for &Career { class, level, .. } in &self.careers {
            let spells = &class.spells;
            let priest_bonus = if spells.has_wisdom_bonus { wisdom.bonus_spells } else { &[] };
            for (kind, table, top, bonus) in [
                ("wizard", &spells.wizard, self.scores.intelligence().top_spell_level, &[][..]),
                ("priest", &spells.priest, wisdom.top_spell_level, priest_bonus),
            ] {
                let plain = table.get(level as usize - 1).into_iter().flatten().take(top as usize);
                let with_bonus = |(index, &count): (usize, &i32)| match count {
                    0 => 0,
                    _ => count + spells.extra + bonus.get(index).unwrap_or(&0),
                };
                let slots: Vec<i32> = plain.enumerate().map(with_bonus).collect();
                let level =
                    if spells.casting_level.0.is_empty() { level } else { spells.casting_level.at(level) };
                castings.extend((!slots.is_empty()).then(|| Casting {
                    class: class.name(),
                    kind,
                    level,
                    slots,
                }));
            }
        }
        castings
    }

    pub fn psionics(&self) -> Option<Psionics> {
        let gift = |ability| (self.scores[ability] - ORDINARY_MIND).max(0);
        let wisdom = gift(Ability::Wisdom);
        let first =
            FIRST_STRENGTH_POINTS + 2 * wisdom + gift(Ability::Intelligence) + gift(Ability::Constitution);
        let of_career = |&Career { class, level, .. }: &Career| {
            let powers = class.psionics.as_ref()?.each_ref().map(|table| table.at(level));
            let strength_points = first + (level - 1) * (LATER_STRENGTH_POINTS + wisdom);
            (powers != [0; 4]).then_some(Psionics { strength_points, powers })
        };
        self.careers.iter().filter_map(of_career).max_by_key(|psionics| psionics.strength_points)
    }
}
