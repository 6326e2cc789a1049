//! RACES.TXT.

use super::class::Class;
use super::items::{Items, dice};
use super::reader::{Field, Reader};
use super::{Label, MAX_NAME_LENGTH, Record, References, add_references, file};
use crate::Error;
use crate::programs::addchar::terms::{Ability, Dice, HIGHEST_SCORE, MAX_LEVEL, fold};
use std::collections::{BTreeMap, BTreeSet};

const MAX_CLASSES_AT_ONCE: usize = 4;
const MAX_COMBINATIONS: usize = 1_000;
#[rustfmt::skip]
const KEYS: [&str; 12] = [
    "move", "height", "weight", "age", "adjusted limits", "hit die factor", "save bonus", "poison bonus",
    "con against magic", "con against poison", "con save extra", "own skills",
];

#[derive(Debug)]
pub struct Race {
    pub(super) label: Label,
    pub size: String,
    pub description: String,
    pub lowest: [i32; 6],
    pub highest: [i32; 6],
    /// Extrastr: whether its warriors roll the percentile die at Strength 18.
    pub has_exceptional_strength: bool,
    pub adjustments: [i32; 6],
    /// Percent added to the experience that each level needs.
    pub experience_penalty: i32,
    /// By folded class name.
    pub level_limits: BTreeMap<String, i32>,
    /// Folded class names, with the groups resolved.
    pub combinations: Vec<Vec<String>>,
    pub skill_adjustments: [i32; 8],
    pub traits: Traits,
}

#[derive(Debug)]
pub struct Traits {
    pub movement: i32,
    /// Male and female.
    pub height: Option<[Dice; 2]>,
    pub weight: Option<[Dice; 2]>,
    pub age: Option<Dice>,
    /// Whether the limits hold for the adjusted scores rather than the rolled ones.
    pub has_adjusted_limits: bool,
    pub hit_die_factor: i32,
    pub save_bonus: i32,
    pub poison_bonus: i32,
    pub constitution_helps_against_magic: bool,
    pub constitution_helps_against_poison: bool,
    pub constitution_save_extra: i32,
    /// The thieving skills of a member whose class has none.
    pub own_skills: Option<[i32; 8]>,
}

impl Race {
    /// The highest level in a class, if the race may take it.
    pub fn level_limit(&self, class: &Class) -> Option<i32> {
        self.level_limits.get(&fold(class.name())).copied()
    }
}

fn limits(field: &Field) -> Result<([i32; 6], [i32; 6]), Error> {
    let mut spaced = field.clone();
    spaced.text = field.text.replace(['-', '/'], " ");
    let numbers: [i32; 12] = spaced.numbers("the lowest and highest of six abilities", 1..=HIGHEST_SCORE)?;
    let [lowest, highest] = [0, 1].map(|end| std::array::from_fn(|ability| numbers[2 * ability + end]));
    if let Some(ability) = Ability::ALL.into_iter().find(|&ability| lowest[ability] > highest[ability]) {
        return Err(field.error(format!("expected the lowest {} before the highest", ability.name())));
    }
    Ok((lowest, highest))
}

fn level_limits<'a>(
    field: &Field<'a>,
    references: &mut References<'a>,
) -> Result<BTreeMap<String, i32>, Error> {
    let mut limits = BTreeMap::new();
    for entry in field.names()? {
        let (name, limit) = match entry.split_once(&['(', '[']) {
            None => (entry, MAX_LEVEL),
            Some((name, rest)) => match rest.split_once(&[')', ']']) {
                Some((limit, after)) if after.text.is_empty() => {
                    (name, limit.number("a level limit", 1..=99)?)
                }
                _ => return Err(entry.expected("a class, its level limit in brackets, then ',' or ';'")),
            },
        };
        limits.insert(fold(&name.name("a class", MAX_NAME_LENGTH)?), limit.min(MAX_LEVEL));
        add_references(references, vec![name], file::CLASSES);
    }
    Ok(limits)
}

/// What each name in a multiclass entry may stand for: a class itself, or any member of a group.
fn meanings(field: &Field, limits: &BTreeMap<String, i32>) -> Result<BTreeMap<String, Vec<String>>, Error> {
    let mut meanings: BTreeMap<_, _> = limits.keys().map(|name| (name.clone(), vec![name.clone()])).collect();
    for entry in field.names()? {
        let (name, members) =
            entry.split_once(&['=']).ok_or_else(|| entry.expected("Group = Class | Class"))?;
        let member = |member: &Field| match fold(&member.text) {
            name if limits.contains_key(&name) => Ok(name),
            _ => Err(member.unknown("one of this race's classes", limits.keys().map(String::as_str))),
        };
        let members = members.split(|glyph| glyph == '|').iter().map(member).collect::<Result<_, _>>()?;
        meanings.insert(fold(&name.text), members);
    }
    Ok(meanings)
}

fn combinations(field: &Field, meanings: &BTreeMap<String, Vec<String>>) -> Result<Vec<Vec<String>>, Error> {
    let mut all: Vec<Vec<String>> = Vec::new();
    for entry in field.names()? {
        let parts = entry.split(|glyph| glyph == '/');
        if !(2..=MAX_CLASSES_AT_ONCE).contains(&parts.len()) {
            return Err(entry.expected(&format!("2 to {MAX_CLASSES_AT_ONCE} classes joined by '/'")));
        }
        let mut grown = vec![Vec::new()];
        for part in parts {
            let names = meanings.keys().map(String::as_str);
            let choices = meanings.get(&fold(&part.text));
            let choices =
                choices.ok_or_else(|| part.unknown("one of this race's classes or groups", names))?;
            if all.len() + grown.len() * choices.len() > MAX_COMBINATIONS {
                return Err(entry.error(format!("a race may have {MAX_COMBINATIONS} combinations at most")));
            }
            let extend = |start: &Vec<String>| -> Vec<Vec<String>> {
                let fresh = choices.iter().filter(|&choice| !start.contains(choice));
                fresh.map(|choice| start.iter().chain([choice]).cloned().collect()).collect()
            };
            grown = grown.iter().flat_map(extend).collect();
        }
        all.append(&mut grown);
    }
    let mut seen = BTreeSet::new();
    all.retain(|names| seen.insert(names.iter().cloned().collect::<BTreeSet<_>>()));
    Ok(all)
}

fn traits(field: Field) -> Result<Traits, Error> {
    let items = Items::parse(field, &KEYS)?;
    let by_sex = |field: &Field| {
        let [male, female] = field.row("dice for a male and a female")?;
        Ok::<_, Error>([dice(&male)?, dice(&female)?])
    };
    Ok(Traits {
        movement: items.number_or("move", 12, 0..=99)?,
        height: items.get("height").map(by_sex).transpose()?,
        weight: items.get("weight").map(by_sex).transpose()?,
        age: items.get("age").map(dice).transpose()?,
        has_adjusted_limits: items.flag("adjusted limits")?,
        hit_die_factor: items.number_or("hit die factor", 1, 1..=9)?,
        save_bonus: items.number_or("save bonus", 0, -9..=9)?,
        poison_bonus: items.number_or("poison bonus", 0, -9..=9)?,
        constitution_helps_against_magic: items.flag("con against magic")?,
        constitution_helps_against_poison: items.flag("con against poison")?,
        constitution_save_extra: items.number_or("con save extra", 0, -9..=9)?,
        own_skills: items.get("own skills").map(|skills| skills.numbers("own skills", 0..=99)).transpose()?,
    })
}

pub fn parse<'a>(reader: &mut Reader<'a>, references: &mut References<'a>) -> Result<Race, Error> {
    let name = reader.first("a race's name")?.name("a name", MAX_NAME_LENGTH)?;
    let size = reader.next("the race's size")?.name("a size", MAX_NAME_LENGTH)?;
    let worlds = reader.next("the race's worlds")?;
    add_references(references, worlds.words(), file::WORLDS);
    let description = reader.description()?;
    let (lowest, highest) = limits(&reader.first("the limits of six abilities")?)?;
    let has_exceptional_strength = reader.optional().map_or(Ok(true), |flag| flag.flag("Extrastr"))?;
    let adjustments = reader.first("six ability adjustments")?.numbers("ability adjustments", -20..=20)?;
    let experience_penalty = reader.optional().map_or(Ok(0), |mut penalty| {
        penalty.text = penalty.text.trim_end_matches(['%', ' ']).into();
        penalty.number("an XP penalty in percent", -90..=1_000)
    })?;
    let level_limits = level_limits(&reader.long("the race's classes")?, references)?;
    let meanings = meanings(&reader.long("groups of classes, or none")?, &level_limits)?;
    Ok(Race {
        label: Label::new(name, &worlds),
        size,
        description,
        lowest,
        highest,
        has_exceptional_strength,
        adjustments,
        experience_penalty,
        level_limits,
        combinations: combinations(&reader.long("multiclass entries, or none")?, &meanings)?,
        skill_adjustments: reader.first("thief adjustments")?.numbers("thief adjustments", -99..=99)?,
        traits: traits(reader.long("the race's traits, or none")?)?,
    })
}
