//! Thieving skills and the points that go into them.

use super::character::{Career, Character};
use super::equipment::allows;
use crate::programs::addchar::data::Record;
use crate::programs::addchar::terms::SKILLS;

/// Points are spent and moved this many at a time.
pub const STEP: i32 = 5;
/// No points take a skill beyond this.
const MAX_SCORE: i32 = 95;
/// The limit where a class's own table goes higher.
const MAX_TABLE_SCORE: i32 = 99;
/// The scores assume leather armor. This is what going without adds.
pub const WITHOUT_ARMOR: [i32; 8] = [5, 0, 0, 10, 5, 0, 10, 0];
/// Locks can be opened and noises heard in armor that the class does not allow.
const IN_ANY_ARMOR: [bool; 8] = [false, true, false, false, false, true, false, false];

/// The sum, over the levels so far, of an amount for the first and another for each later one.
fn over_levels([first, later]: [i32; 2], level: i32) -> i32 {
    first + later * (level - 1)
}

fn has_skill(career: &Career, skill: usize) -> bool {
    !career.class.skills.base[skill].0.is_empty()
}

impl Character<'_> {
    /// The score before any points, if the character has the skill.
    pub fn skill_base(&self, skill: usize) -> Option<i32> {
        let taught = self.careers.iter().filter(|career| has_skill(career, skill));
        let taught = taught.map(|career| career.class.skills.base[skill].at(career.level)).max();
        let base = taught.or(self.race.traits.own_skills.map(|skills| skills[skill]))?;
        Some(base + self.race.skill_adjustments[skill] + self.scores.dexterity().skills[skill])
    }

    /// The score with its points and a further adjustment.
    pub fn skill(&self, skill: usize, adjustment: i32) -> Option<i32> {
        let by_table = |career: &Career| career.class.skills.base[skill].at(career.level) > MAX_SCORE;
        let best = if self.careers.iter().any(by_table) { MAX_TABLE_SCORE } else { MAX_SCORE };
        Some((self.skill_base(skill)? + self.training.skill_points[skill] + adjustment).min(best))
    }

    /// The score in the armor that is worn, unless that rules the skill out.
    pub fn skill_as_worn(&self, skill: usize) -> Option<i32> {
        let Some(armor) = self.armor() else { return self.skill(skill, WITHOUT_ARMOR[skill]) };
        let by_armor = armor.skills.map(|adjustments| adjustments[skill]);
        let of_class = |career: &Career| {
            let grants = self.setting.grants.of_class(career.class);
            match grants.last(|grants| &grants.skill_armor) {
                Some(light) => light.includes(armor.name()).then_some(0),
                None => by_armor.filter(|_| allows(&grants, armor)),
            }
        };
        let teachers: Vec<&Career> = self.careers.iter().filter(|career| has_skill(career, skill)).collect();
        let adjustment =
            if teachers.is_empty() { by_armor } else { teachers.into_iter().filter_map(of_class).max() };
        self.skill(skill, adjustment.or(IN_ANY_ARMOR[skill].then_some(0))?)
    }

    pub fn skill_points(&self) -> i32 {
        self.careers.iter().map(|career| over_levels(career.class.skills.points, career.level)).sum()
    }

    pub fn free_skill_points(&self) -> i32 {
        self.skill_points() - self.training.skill_points.iter().sum::<i32>()
    }

    /// The most points that the levels so far can have put into a skill.
    fn allowance(&self, skill: usize) -> i32 {
        let allowed = |Career { class, level, .. }: &Career| {
            over_levels([0, 1].map(|when| class.skills.limit[when].min(class.skills.points[when])), *level)
        };
        self.careers.iter().filter(|career| has_skill(career, skill)).map(allowed).sum()
    }

    /// Why a skill can take no more points. `before` is the character as it was before gaining levels.
    pub fn why_skill_is_full(&self, skill: usize, before: Option<&Self>) -> Option<String> {
        let (name, points) = (SKILLS[skill], self.training.skill_points[skill] + STEP);
        let since = |before: &Self| {
            let gained = self.allowance(skill) - before.allowance(skill);
            before.training.skill_points[skill] + gained + before.free_skill_points().max(0)
        };
        let allowance = self.allowance(skill).min(before.map_or(i32::MAX, since));
        match self.skill_base(skill) {
            Some(base) if base + points > MAX_SCORE => Some(format!("No skill goes above {MAX_SCORE}%.")),
            Some(_) if points <= allowance => None,
            _ if allowance == 0 => Some(format!("This class cannot put points into {name}.")),
            _ => Some(format!("{name} can hold {allowance} points at most at this level.")),
        }
    }

    pub fn add_skill_points(&mut self, skill: usize, before: Option<&Self>) -> Result<(), String> {
        if self.free_skill_points() < STEP {
            return Err("All points are distributed.".into());
        }
        self.why_skill_is_full(skill, before).map_or(Ok(()), Err)?;
        self.training.skill_points[skill] += STEP;
        Ok(())
    }

    pub fn take_skill_points(&mut self, skill: usize, before: Option<&Self>) -> Result<(), String> {
        let fixed = before.map_or(0, |before| before.training.skill_points[skill]);
        if self.training.skill_points[skill] - STEP < fixed {
            let which = if fixed > 0 { "new points" } else { "points" };
            return Err(format!("{} has no {which} to give.", SKILLS[skill]));
        }
        self.training.skill_points[skill] -= STEP;
        Ok(())
    }

    /// The damage multiplier, or 0.
    pub fn backstab(&self) -> i32 {
        self.careers.iter().map(|career| career.class.skills.backstab.at(career.level)).max().unwrap_or(0)
    }
}
