//! The data as one world sees it.

use super::class::{Class, common_alignments};
use super::clause_index::ClauseIndex;
use super::method::Preset;
use super::weapon::Form;
use super::{Data, Gear, Grants, Magic, Odds, Power, Proficiency, Race, Record, Spell, Weapon, World, find};
use crate::programs::addchar::terms::{Method, fold, lookup_key, sort_by_rank};
use std::collections::{BTreeMap, BTreeSet};

pub struct Setting<'a> {
    pub world: &'a World,
    pub methods: Vec<&'a Preset>,
    pub races: Vec<&'a Race>,
    /// Those that some race of the world may take.
    pub classes: Vec<&'a Class>,
    pub proficiencies: Vec<&'a Proficiency>,
    pub weapons: Vec<&'a Weapon>,
    /// Armor first, then shields, weapons and the rest.
    pub gear: Vec<&'a Gear>,
    pub powers: Vec<&'a Power>,
    pub grants: ClauseIndex<'a, Grants>,
    pub odds: ClauseIndex<'a, Odds>,
    spells: [Vec<&'a Spell>; 2],
    gear_by_name: BTreeMap<String, &'a Gear>,
    gear_by_letters: BTreeMap<String, &'a Gear>,
    proficiencies_by_name: BTreeMap<String, &'a Proficiency>,
    classes_by_name: BTreeMap<String, &'a Class>,
    weapons_by_name: BTreeMap<String, &'a Weapon>,
}

/// A record that names the world hides one of the same name that is for its base, or for every world.
fn of_world<'a, T: Record>(records: &'a [T], world: &World) -> Vec<&'a T> {
    let mut present = Vec::new();
    let mut nearest: BTreeMap<String, (usize, &T)> = BTreeMap::new();
    for record in records {
        let Some(distance) = world.distance(&record.label().worlds) else { continue };
        let name = fold(record.name());
        if nearest.get(&name).is_none_or(|&(other, _)| distance < other) {
            nearest.insert(name.clone(), (distance, record));
        }
        present.push((name, record));
    }
    present.retain(|(name, record)| std::ptr::eq(nearest[name].1, *record));
    present.into_iter().map(|(_, record)| record).collect()
}

fn by_name<'a, T: Record>(records: &[&'a T]) -> BTreeMap<String, &'a T> {
    records.iter().map(|&record| (fold(record.name()), record)).collect()
}

/// A name with only its letters and digits, and in American spelling.
fn letters(name: &str) -> String {
    let mut letters = name.to_lowercase().replace("armour", "armor").replace("defence", "defense");
    letters.retain(char::is_alphanumeric);
    letters
}

fn by_letters<'a>(gear: &[&'a Gear]) -> BTreeMap<String, &'a Gear> {
    let aliases = gear.iter().flat_map(|&gear| gear.aliases.iter().map(move |alias| (letters(alias), gear)));
    aliases.chain(gear.iter().map(|&gear| (letters(gear.name()), gear))).collect()
}

impl<'a> Setting<'a> {
    pub fn new(data: &'a Data, world: &'a World) -> Self {
        let races = of_world(&data.races, world);
        let taken: BTreeSet<&String> = races.iter().flat_map(|race| race.level_limits.keys()).collect();
        let mut classes = of_world(&data.classes, world);
        classes.retain(|class| taken.contains(&fold(class.name())));
        let mut proficiencies = of_world(&data.proficiencies, world);
        sort_by_rank(&mut proficiencies, |proficiency| (0, fold(proficiency.name())));
        let mut weapons = of_world(&data.weapons, world);
        sort_by_rank(&mut weapons, |weapon| (weapon.stats().is_none().into(), fold(weapon.name())));
        let mut gear = of_world(&data.gear, world);
        // The second sort is stable, so within a kind the order is by armor class and name.
        sort_by_rank(&mut gear, |gear| (-gear.armor_class.unwrap_or(0), fold(gear.name())));
        sort_by_rank(&mut gear, |gear| (gear.kind as i32, String::new()));
        let mut setting = Self {
            world,
            powers: of_world(&data.powers, world),
            grants: ClauseIndex::new(&data.grants, world, &races, &classes),
            odds: ClauseIndex::new(&data.odds, world, &races, &classes),
            spells: data.spells.each_ref().map(|spells| of_world(spells, world)),
            gear_by_name: by_name(&gear),
            gear_by_letters: by_letters(&gear),
            gear,
            proficiencies_by_name: proficiencies.iter().map(|&one| (lookup_key(one.name()), one)).collect(),
            methods: of_world(&data.methods, world),
            classes_by_name: by_name(&classes),
            weapons_by_name: by_name(&weapons),
            races,
            classes,
            proficiencies,
            weapons: Vec::new(),
        };
        weapons.retain(|weapon| !setting.members(weapon).is_empty());
        setting.weapons = weapons;
        setting
    }

    pub fn standard_method(&self) -> Method {
        find(&self.methods, &self.world.method).map(|preset| preset.method).unwrap_or_default()
    }

    /// Every class and set of classes that the race may take here: single classes first.
    pub fn careers(&self, race: &Race) -> Vec<Vec<&'a Class>> {
        let singles = self.classes.iter().filter(|class| race.level_limit(class).is_some());
        let resolve = |names: &Vec<String>| -> Option<Vec<&'a Class>> {
            names.iter().map(|name| self.classes_by_name.get(name).copied()).collect()
        };
        let multiple = race.combinations.iter().filter_map(resolve);
        let multiple = multiple.filter(|classes| !common_alignments(classes).is_empty());
        singles.map(|&class| vec![class]).chain(multiple).collect()
    }

    pub fn spells(&self, magic: Magic) -> &[&'a Spell] {
        &self.spells[magic as usize]
    }

    pub fn item(&self, name: &str) -> Option<&'a Gear> {
        self.gear_by_name.get(&fold(name)).copied()
    }

    /// Like [`Self::item`], but also by an alias, and whatever the spaces and punctuation: `Longsword`, `Dagger`.
    pub fn item_by_any_name(&self, name: &str) -> Option<&'a Gear> {
        self.item(name).or_else(|| self.gear_by_letters.get(&letters(name)).copied())
    }

    pub fn proficiency(&self, name: &str) -> Option<&'a Proficiency> {
        self.proficiencies_by_name.get(&lookup_key(name)).copied()
    }

    pub fn weapon(&self, name: &str) -> Option<&'a Weapon> {
        self.weapons_by_name.get(&fold(name)).copied()
    }

    /// The single weapons that an entry stands for. A group may hold groups, but only one deep.
    pub fn members(&self, entry: &'a Weapon) -> Vec<&'a Weapon> {
        let open = |entry: &'a Weapon| match &entry.form {
            Form::Single(_) => vec![entry],
            Form::Group { members, .. } => members.iter().filter_map(|name| self.weapon(name)).collect(),
        };
        let mut members: Vec<&Weapon> = open(entry).into_iter().flat_map(open).collect();
        members.retain(|weapon| weapon.stats().is_some());
        sort_by_rank(&mut members, |weapon| (0, weapon.name().into()));
        members.dedup_by_key(|weapon| weapon.name());
        members
    }
}
