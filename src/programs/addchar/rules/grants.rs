//! What a character's race and classes grant.

use super::character::Character;
use super::tables::{UNDEAD, turning};
use super::{distinct, joined};
use crate::programs::addchar::data::grants::{Feature, Grants, THROWN};
use crate::programs::addchar::data::items::ByLevel;
use crate::programs::addchar::data::{Layers, Proficiency, Weapon};
use crate::programs::addchar::terms::same;
use std::ptr;

/// Picks a rule that lists names, each with a value.
type ListRule<T> = fn(&Grants) -> &Option<Vec<(String, T)>>;

/// An ability with its numbers filled in.
#[derive(serde::Serialize)]
pub struct SpecialAbility {
    pub name: String,
    pub text: String,
    #[serde(skip)]
    pub is_minor: bool,
}

/// The race or one class, with the level that counts for it.
pub struct Source<'a> {
    pub grants: Layers<'a, Grants>,
    pub level: i32,
}

impl Source<'_> {
    /// The abilities that hold at its level.
    fn abilities(&self) -> Vec<SpecialAbility> {
        let mut features: Vec<&Feature> = Vec::new();
        for feature in self.grants.0.iter().flat_map(|grants| &grants.features) {
            match features.iter_mut().find(|known| same(&known.name, &feature.name)) {
                Some(known) => *known = feature,
                None => features.push(feature),
            }
        }
        features.retain(|feature| feature.from_level <= self.level);
        let abilities = features.iter().map(|one| SpecialAbility {
            name: one.name.clone(),
            text: one.text_at(self.level),
            is_minor: one.is_minor,
        });
        abilities.filter(|ability| !ability.text.is_empty()).collect()
    }
}

impl<'a> Character<'a> {
    /// The race first.
    pub fn sources(&self) -> Vec<Source<'a>> {
        let index = &self.setting.grants;
        let mut sources = vec![Source { grants: index.of_race(self.race), level: self.highest_level() }];
        for career in &self.careers {
            sources.push(Source { grants: index.of_class(career.class), level: career.level });
        }
        sources
    }

    /// What each source that has the rule gives at its level.
    pub fn granted(&self, rule: fn(&Grants) -> &Option<ByLevel>) -> impl Iterator<Item = i32> {
        self.sources().into_iter().filter_map(move |source| Some(source.grants.last(rule)?.at(source.level)))
    }

    fn reached(&self, rule: ListRule<i32>) -> Vec<&'a str> {
        let of_source = |Source { grants, level }: Source<'a>| {
            grants.list(rule).iter().filter(move |(_, from)| *from <= level)
        };
        let names = self.sources().into_iter().flat_map(of_source).map(|(name, _)| name.as_str());
        distinct(names, |one, other| one == other)
    }

    /// Only those that the classes allow.
    pub fn free_weapons(&self) -> Vec<&'a Weapon> {
        let names = self.reached(|grants| &grants.free_weapons);
        let weapons = names.into_iter().filter_map(|name| self.setting.weapon(name));
        weapons.filter(|weapon| self.weapon_ban(weapon).is_none()).collect()
    }

    pub fn free_proficiencies(&self) -> Vec<&'a Proficiency> {
        let names = self.reached(|grants| &grants.free_proficiencies);
        names.into_iter().filter_map(|name| self.setting.proficiency(name)).collect()
    }

    /// The sum, over the sources, of the best bonus whose name `applies`.
    fn bonus(&self, rule: ListRule<ByLevel>, applies: impl Fn(&str) -> bool) -> i32 {
        let best = |source: &Source| {
            let bonuses = source.grants.list(rule).iter().filter(|(name, _)| applies(name));
            bonuses.map(|(_, bonus)| bonus.at(source.level)).max()
        };
        self.sources().iter().filter_map(best).sum()
    }

    pub fn hit_bonus(&self, weapon: &Weapon, is_thrown: bool) -> i32 {
        let covers = |name: &str| self.setting.weapon(name).is_some_and(|entry| self.holds(entry, weapon));
        self.bonus(|grants| &grants.to_hit, |name| (is_thrown && name == THROWN) || covers(name))
    }

    pub fn check_bonus(&self, proficiency: &Proficiency) -> i32 {
        let names_it =
            |name: &str| self.setting.proficiency(name).is_some_and(|one| ptr::eq(one, proficiency));
        self.bonus(|grants| &grants.check_bonus, names_it)
    }

    pub fn languages(&self) -> Vec<&str> {
        let all =
            self.sources().into_iter().flat_map(|source| source.grants.list(|grants| &grants.languages));
        let mut languages = distinct(all.map(String::as_str), same);
        languages.extend(self.learned_languages.iter().map(String::as_str));
        languages
    }

    pub fn speaks(&self, language: &str) -> bool {
        self.languages().into_iter().any(|known| same(known, language))
    }

    /// The undead that can be turned, each with the result.
    pub fn turning(&self) -> Vec<(&'static str, &'static str)> {
        let level = self.granted(|grants| &grants.turning).max().unwrap_or(0);
        UNDEAD.into_iter().zip(turning(level)).collect()
    }

    /// The abilities of the race and then of the classes.
    pub fn abilities(&self) -> Vec<SpecialAbility> {
        let mut abilities: Vec<_> = self.sources().iter().flat_map(Source::abilities).collect();
        let turning = self.turning();
        if !turning.is_empty() {
            let name = if self.alignment.is_evil() { "Command undead" } else { "Turn undead" };
            let text = joined(turning.iter().map(|(undead, result)| format!("{undead} {result}")), ", ");
            abilities.push(SpecialAbility { name: name.into(), text, is_minor: false });
        }
        abilities
    }
}
