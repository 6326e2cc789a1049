//! Psionic strength, and the choice of powers.

use super::character::{Career, Character};
use super::{counted, distinct};
use crate::programs::addchar::data::{Power, Rank, Record};
use crate::programs::addchar::terms::{Ability, same, sort_by_rank};
use std::ptr;

/// Each point of a score above this adds psionic strength.
const BONUS_THRESHOLD: i32 = 15;
const FIRST_STRENGTH_POINTS: i32 = 20;
const LATER_STRENGTH_POINTS: i32 = 10;

pub struct Psionics {
    pub level: i32,
    pub strength_points: i32,
    /// Disciplines, sciences, devotions and defense modes.
    pub powers: [i32; 4],
}

impl Psionics {
    pub fn disciplines(&self) -> i32 {
        self.powers[0]
    }

    pub fn of_rank(&self, rank: Rank) -> i32 {
        self.powers[1 + rank as usize]
    }
}

impl<'a> Character<'a> {
    pub fn psionics(&self) -> Option<Psionics> {
        let gift = |ability| (self.scores[ability] - BONUS_THRESHOLD).max(0);
        let wisdom = gift(Ability::Wisdom);
        let first =
            FIRST_STRENGTH_POINTS + 2 * wisdom + gift(Ability::Intelligence) + gift(Ability::Constitution);
        let of_career = |&Career { class, level, .. }: &Career| {
            let powers = class.psionics.as_ref()?.each_ref().map(|table| table.at(level));
            let strength_points = first + (level - 1) * (LATER_STRENGTH_POINTS + wisdom);
            (powers != [0; 4]).then_some(Psionics { level, strength_points, powers })
        };
        self.careers.iter().filter_map(of_career).max_by_key(|psionics| psionics.strength_points)
    }

    pub fn has_power(&self, power: &Power) -> bool {
        self.powers.iter().any(|&known| ptr::eq(known, power))
    }

    /// The known powers, by rank and name.
    pub fn sorted_powers(&self) -> Vec<&'a Power> {
        let mut powers = self.powers.clone();
        sort_by_rank(&mut powers, |power| (power.rank as i32, power.name().into()));
        powers
    }

    /// What a d20 must not exceed.
    pub fn power_score(&self, power: &Power) -> Option<i32> {
        power.score.map(|(ability, modifier)| self.scores[ability] + modifier)
    }

    /// In the order in which they were taken up. Defense modes count for none.
    pub fn disciplines(&self) -> Vec<&'a str> {
        let powers = self.powers.iter().filter(|power| power.rank != Rank::Defense);
        distinct(powers.map(|&power| power.discipline.as_str()), str::eq_ignore_ascii_case)
    }

    pub fn free_powers(&self, rank: Rank) -> i32 {
        let known = self.powers.iter().filter(|power| power.rank == rank).count();
        self.psionics().map_or(0, |psionics| psionics.of_rank(rank)) - known as i32
    }

    /// Why a power that is not yet known cannot be learned, if it cannot.
    pub fn power_ban(&self, power: &Power) -> Option<String> {
        let Some(psionics) = self.psionics() else { return Some("This character has no psionics.".into()) };
        let (name, disciplines) = (power.name(), self.disciplines());
        let is_open = power.rank == Rank::Defense
            || (disciplines.len() as i32) < psionics.disciplines()
            || disciplines.iter().any(|known| known.eq_ignore_ascii_case(&power.discipline));
        if power.lowest_level > psionics.level {
            return Some(format!("{name} needs level {}.", power.lowest_level));
        }
        if !is_open {
            return Some(format!("This level allows {}.", counted(psionics.disciplines(), "discipline")));
        }
        if self.free_powers(power.rank) <= 0 {
            let allowed = counted(psionics.of_rank(power.rank), power.rank.name());
            return Some(format!("This level allows {allowed}."));
        }
        let missing =
            power.needs.iter().find(|need| !self.powers.iter().any(|known| same(known.name(), need)));
        missing.map(|need| format!("{name} needs {need} first."))
    }

    pub fn learn_power(&mut self, power: &'a Power) -> Result<(), String> {
        if self.has_power(power) {
            return Err(format!("{} is known already.", power.name()));
        }
        self.power_ban(power).map_or(Ok(()), Err)?;
        self.powers.push(power);
        Ok(())
    }

    /// `before` is the character before it gained levels: what it knew then cannot be released.
    pub fn release_power(&mut self, power: &Power, before: Option<&Self>) -> Result<(), String> {
        let name = power.name();
        if !self.has_power(power) {
            return Err(format!("{name} is not selected."));
        }
        if before.is_some_and(|before| before.has_power(power)) {
            return Err(format!("{name} was learned at an earlier level."));
        }
        if let Some(later) = self.powers.iter().find(|known| known.needs.iter().any(|need| same(need, name)))
        {
            return Err(format!("{} needs {name}; release that first.", later.name()));
        }
        self.powers.retain(|&known| !ptr::eq(known, power));
        Ok(())
    }

    /// Keeps as many previous powers as the present classes and level allow.
    pub fn relearn_powers(&mut self, previous: &[&'a Power]) {
        for power in previous {
            self.learn_power(power).ok();
        }
    }
}
