//! Weapon and non-weapon proficiencies: the slots, what each choice costs, and what selecting one does.
//!
//! Where a function takes `before`, that is the character before it gained levels: what it knew then cannot be released.

use super::character::{Character, Grade, Training, class_names};
use super::counted;
use super::skills::STEP;
use crate::programs::addchar::data::Record;
use crate::programs::addchar::data::class::{AllowedWeapons, Basics, Class, Slots};
use crate::programs::addchar::data::proficiency::{GENERAL, Proficiency};
use crate::programs::addchar::data::weapon::{Form, Handling, Weapon};
use std::ptr;

fn get<K, V: Copy>(list: &[(&K, V)], key: &K) -> Option<V> {
    list.iter().find(|(known, _)| ptr::eq(*known, key)).map(|&(_, value)| value)
}

fn set<'a, K, V>(list: &mut Vec<(&'a K, V)>, key: &'a K, value: Option<V>) {
    match (list.iter().position(|(known, _)| ptr::eq(*known, key)), value) {
        (Some(index), Some(value)) => list[index].1 = value,
        (Some(index), None) => drop(list.remove(index)),
        (None, value) => list.extend(value.map(|value| (key, value))),
    }
}

fn not_enough_slots(name: &str, cost: i32, free: i32) -> String {
    let left = if free > 0 { free.to_string() } else { "none".into() };
    format!("{name} takes {}, with {left} left.", counted(cost, "slot"))
}

impl<'a> Character<'a> {
    fn slots(&self, kind: fn(&Basics) -> Slots) -> i32 {
        let all = || self.careers.iter().map(|career| (kind(&career.class.basics), career.level));
        let first = all().map(|(slots, _)| slots.first).max().unwrap_or(0);
        first + all().map(|(slots, level)| level / slots.rate).max().unwrap_or(0)
    }

    pub fn weapon_slots(&self) -> i32 {
        self.slots(|basics| basics.weapon_slots)
    }

    pub fn free_weapon_slots(&self) -> i32 {
        let spent = self.training.weapons.iter().map(|&(weapon, grade)| self.weapon_cost(weapon, grade));
        self.weapon_slots() - spent.sum::<i32>()
    }

    pub fn grade(&self, weapon: &Weapon) -> Grade {
        get(&self.training.weapons, weapon).unwrap_or_else(|| self.given_grade(weapon))
    }

    /// The grade that costs no slot.
    fn given_grade(&self, weapon: &Weapon) -> Grade {
        let is_free = self.free_weapons().into_iter().any(|free| ptr::eq(free, weapon));
        if is_free { Grade::Proficient } else { Grade::Unskilled }
    }

    /// The grade of a single weapon, counting groups and a class that knows all.
    pub fn grade_in_use(&self, weapon: &Weapon) -> Grade {
        let is_known = self.masters_all_weapons() || self.group_with(weapon).is_some();
        self.grade(weapon).max(if is_known { Grade::Proficient } else { Grade::Unskilled })
    }

    /// The weapons and groups that were chosen, and then those that came free.
    pub fn known_weapons(&self) -> Vec<&'a Weapon> {
        let chosen = self.training.weapons.iter().map(|&(weapon, _)| weapon);
        let free =
            self.free_weapons().into_iter().filter(|&free| get(&self.training.weapons, free).is_none());
        chosen.chain(free).collect()
    }

    pub fn masters_all_weapons(&self) -> bool {
        self.careers.iter().any(|career| matches!(career.class.allowed_weapons, AllowedWeapons::Mastered))
    }

    pub fn holds(&self, entry: &'a Weapon, weapon: &Weapon) -> bool {
        ptr::eq(entry, weapon)
            || entry.stats().is_none()
                && self.setting.members(entry).iter().any(|&member| ptr::eq(member, weapon))
    }

    /// The chosen group through which a single weapon is known.
    pub fn group_with(&self, weapon: &Weapon) -> Option<&'a Weapon> {
        self.known_weapons().into_iter().find(|&entry| !ptr::eq(entry, weapon) && self.holds(entry, weapon))
    }

    pub fn weapon_cost(&self, weapon: &Weapon, grade: Grade) -> i32 {
        let is_given = self.given_grade(weapon) == Grade::Proficient;
        match (&weapon.form, grade) {
            (_, Grade::Unskilled) => 0,
            (_, Grade::Proficient) if is_given => 0,
            (Form::Group { slots, .. }, _) => *slots,
            (Form::Single(_), Grade::Proficient) => 1,
            (Form::Single(stats), Grade::Specialized) => {
                i32::from(!is_given && self.group_with(weapon).is_none())
                    + if stats.handling == Handling::Bow { 2 } else { 1 }
            }
        }
    }

    fn class_allows(&self, class: &Class, weapon: &Weapon) -> bool {
        let AllowedWeapons::Listed { names, damage_types, .. } = &class.allowed_weapons else { return true };
        let mut listed = names.iter().filter_map(|name| self.setting.weapon(name));
        weapon.stats().is_some_and(|stats| damage_types.contains(&stats.damage_type))
            || listed.any(|entry| self.holds(entry, weapon))
    }

    /// Why the classes forbid an item, if they do. One class that allows it overrules all that are not binding.
    pub fn class_ban(
        &self,
        item: &str,
        allows: impl Fn(&Class) -> bool,
        binds: impl Fn(&Class) -> bool,
    ) -> Option<String> {
        let mut against = self.classes();
        against.retain(|class| !allows(class));
        if against.len() < self.careers.len() {
            against.retain(|class| binds(class));
        }
        (!against.is_empty()).then(|| format!("{} may not use: {item}.", class_names(&against)))
    }

    /// Why the classes forbid a weapon or a group, if they do.
    pub fn weapon_ban(&self, entry: &'a Weapon) -> Option<String> {
        let binds =
            |class: &Class| matches!(class.allowed_weapons, AllowedWeapons::Listed { is_binding: true, .. });
        let ban = |one: &Weapon| self.class_ban(one.name(), |class| self.class_allows(class, one), binds);
        self.setting.members(entry).into_iter().find_map(ban)
    }

    /// Whether one more weapon may be specialized in. Several classes rule that out.
    pub fn may_specialize(&self) -> bool {
        let specialized =
            self.training.weapons.iter().filter(|&&(_, grade)| grade == Grade::Specialized).count();
        matches!(self.careers.as_slice(), [only] if only.class.basics.specializations > specialized as i32)
    }

    fn set_grade(&mut self, weapon: &'a Weapon, grade: Grade) {
        let is_bought = grade > self.given_grade(weapon);
        set(&mut self.training.weapons, weapon, is_bought.then_some(grade));
    }

    /// Takes a weapon or a group one grade higher, or says why that cannot be.
    pub fn improve_weapon(&mut self, weapon: &'a Weapon, before: Option<&Self>) -> Result<(), String> {
        let (name, grade, free) = (weapon.name(), self.grade(weapon), self.free_weapon_slots());
        self.weapon_ban(weapon).map_or(Ok(()), Err)?;
        let is_known = |weapon| self.masters_all_weapons() || self.group_with(weapon).is_some();
        let is_new = grade == Grade::Unskilled && !self.setting.members(weapon).into_iter().all(is_known);
        let may_specialize = weapon.stats().is_some() && self.may_specialize();
        if !is_new && (grade == Grade::Specialized || !may_specialize) {
            return Err(format!("{name} is known already, and cannot be taken further."));
        }
        let mut improved = self.clone();
        improved.set_grade(weapon, if is_new { Grade::Proficient } else { Grade::Specialized });
        if weapon.stats().is_none() {
            // The group takes the place of its weapons that were just chosen one by one.
            let is_old = |single| before.is_some_and(|before| before.grade(single) != Grade::Unskilled);
            improved.training.weapons.retain(|&(single, grade)| {
                grade == Grade::Specialized
                    || is_old(single)
                    || ptr::eq(single, weapon)
                    || !self.holds(weapon, single)
            });
        }
        let left = improved.free_weapon_slots();
        if left < 0 {
            return Err(not_enough_slots(name, free - left, free));
        }
        self.training = improved.training;
        Ok(())
    }

    pub fn release_weapon(&mut self, weapon: &'a Weapon, before: Option<&Self>) -> Result<(), String> {
        let (grade, fixed) =
            (self.grade(weapon), before.map_or(Grade::Unskilled, |before| before.grade(weapon)));
        if grade != Grade::Unskilled && grade == self.given_grade(weapon) {
            return Err(comes_free(weapon.name()));
        }
        if grade == fixed {
            return Err(not_releasable(weapon.name(), fixed != Grade::Unskilled));
        }
        let free = self.free_weapon_slots();
        self.set_grade(weapon, fixed);
        if self.free_weapon_slots() < free.min(0) {
            self.set_grade(weapon, grade);
            return Err("Release the specializations in this group first.".into());
        }
        Ok(())
    }

    /// Proficient, then specialized if that is possible, then released.
    pub fn select_weapon(&mut self, weapon: &'a Weapon, before: Option<&Self>) -> Result<(), String> {
        self.improve_weapon(weapon, before)
            .or_else(|reason| self.release_weapon(weapon, before).map_err(|_| reason))
    }

    pub fn proficiency_slots(&self) -> i32 {
        self.slots(|basics| basics.proficiency_slots) + self.scores.intelligence().languages
    }

    pub fn free_proficiency_slots(&self) -> i32 {
        let spent = self.training.proficiencies.iter().map(|&(one, times)| self.proficiency_cost(one, times));
        self.proficiency_slots() - spent.sum::<i32>()
    }

    pub fn times_taken(&self, proficiency: &Proficiency) -> i32 {
        get(&self.training.proficiencies, proficiency).unwrap_or_else(|| self.is_given(proficiency).into())
    }

    /// Whether race or class teach it for no slot.
    pub fn is_given(&self, proficiency: &Proficiency) -> bool {
        self.free_proficiencies().into_iter().any(|free| ptr::eq(free, proficiency))
    }

    /// Those that were chosen, and then those that came free, each with how often it was taken.
    pub fn known_proficiencies(&self) -> Vec<(&'a Proficiency, i32)> {
        let mut known = self.training.proficiencies.clone();
        for free in self.free_proficiencies() {
            if get(&known, free).is_none() {
                known.push((free, 1));
            }
        }
        known
    }

    /// Whether the proficiency is outside the classes' groups, and so costs a slot more.
    pub fn is_cross_group(&self, proficiency: &Proficiency) -> bool {
        let is_open = |group| self.careers.iter().any(|career| career.class.groups.contains(group));
        !proficiency.groups.iter().any(|group| *group == GENERAL || is_open(group))
    }

    pub fn proficiency_cost(&self, proficiency: &Proficiency, times: i32) -> i32 {
        match times {
            0 => 0,
            _ if self.is_given(proficiency) => times - 1,
            _ => proficiency.slots + i32::from(self.is_cross_group(proficiency)) + times - 1,
        }
    }

    /// What a d20 must not exceed.
    pub fn check(&self, proficiency: &Proficiency) -> Option<i32> {
        let practice = (self.times_taken(proficiency) - 1).max(0) + self.check_bonus(proficiency);
        proficiency.check.map(|(ability, modifier)| self.scores[ability] + modifier + practice)
    }

    /// Why it cannot be taken once more, if it cannot.
    pub fn why_no_slots(&self, proficiency: &Proficiency) -> Option<String> {
        let (times, free) = (self.times_taken(proficiency), self.free_proficiency_slots());
        let cost = self.proficiency_cost(proficiency, times + 1) - self.proficiency_cost(proficiency, times);
        (cost > free).then(|| not_enough_slots(proficiency.name(), cost, free))
    }

    pub fn improve_proficiency(&mut self, proficiency: &'a Proficiency) -> Result<(), String> {
        self.why_no_slots(proficiency).map_or(Ok(()), Err)?;
        let times = self.times_taken(proficiency) + 1;
        set(&mut self.training.proficiencies, proficiency, Some(times));
        Ok(())
    }

    pub fn release_proficiency(
        &mut self,
        proficiency: &'a Proficiency,
        before: Option<&Self>,
    ) -> Result<(), String> {
        let fixed = before.map_or(0, |before| before.times_taken(proficiency));
        if self.is_given(proficiency) && self.times_taken(proficiency) == 1 {
            return Err(comes_free(proficiency.name()));
        }
        if self.times_taken(proficiency) == fixed {
            return Err(not_releasable(proficiency.name(), fixed > 0));
        }
        set(&mut self.training.proficiencies, proficiency, Some(fixed).filter(|&times| times > 0));
        Ok(())
    }

    /// Taken once more, or released when the slots no longer allow that.
    pub fn select_proficiency(
        &mut self,
        proficiency: &'a Proficiency,
        before: Option<&Self>,
    ) -> Result<(), String> {
        self.improve_proficiency(proficiency)
            .or_else(|reason| self.release_proficiency(proficiency, before).map_err(|_| reason))
    }

    /// Keeps as many previous choices as the present race, classes and level allow.
    pub fn retrain(&mut self, previous: &Training<'a>, before: Option<&Self>) {
        let (groups, singles): (Vec<_>, Vec<_>) =
            previous.weapons.iter().partition(|(entry, _)| entry.stats().is_none());
        for &(weapon, grade) in groups.into_iter().chain(singles) {
            while self.grade(weapon) < grade
                && (grade == Grade::Specialized
                    || !self.masters_all_weapons() && self.group_with(weapon).is_none())
                && self.improve_weapon(weapon, before).is_ok()
            {}
        }
        for &(proficiency, times) in &previous.proficiencies {
            while self.times_taken(proficiency) < times && self.improve_proficiency(proficiency).is_ok() {}
        }
        for (skill, &points) in previous.skill_points.iter().enumerate() {
            while self.training.skill_points[skill] + STEP <= points
                && self.add_skill_points(skill, before).is_ok()
            {}
        }
    }
}

fn comes_free(name: &str) -> String {
    format!("{name} comes with the race or class.")
}

fn not_releasable(name: &str, is_old: bool) -> String {
    if is_old {
        format!("{name} was learned at an earlier level.")
    } else {
        format!("{name} is not selected.")
    }
}
