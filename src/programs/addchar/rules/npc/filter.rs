//! The user's constraints on an NPC, and the races and classes that meet them.

use crate::programs::addchar::data::class::{Class, common_alignments};
use crate::programs::addchar::data::{Race, Record, Setting, find, suggest_or_list};
use crate::programs::addchar::rules::character::class_names;
use crate::programs::addchar::rules::eligibility::Requirements;
use crate::programs::addchar::terms::{Ability, Alignment, fold, same};
use std::ops::RangeInclusive;

/// The weight of a race or class for which NPCODDS.TXT gives none.
const DEFAULT_WEIGHT: i32 = 2;
const DEFAULT_MULTICLASS_PERCENT: i32 = 25;

/// A field that is `None` is chosen at random.
#[derive(Default)]
pub struct NpcFilter<'w> {
    pub race: Option<&'w str>,
    /// One class, several joined by `/`, or a set.
    pub class: Option<&'w str>,
    /// The set of at least one of the classes.
    pub group: Option<&'w str>,
    /// A whole alignment, or one half of it.
    pub alignment: Option<&'w str>,
    /// The level of the highest class.
    pub levels: Option<RangeInclusive<i32>>,
    /// Keeps good and evil apart: nobody is evil, unless `alignment` is an evil one.
    pub is_for_party: bool,
}

/// A race with classes that it may take.
pub struct Candidate<'a> {
    pub race: &'a Race,
    pub classes: Vec<&'a Class>,
    pub alignments: Vec<Alignment>,
    /// How common it is in the world.
    pub weight: f64,
}

impl Candidate<'_> {
    pub fn top_level(&self) -> i32 {
        self.classes.iter().filter_map(|class| self.race.level_limit(class)).max().unwrap_or(0)
    }

    fn is_possible(&self) -> bool {
        let requirements = Requirements { race: self.race, classes: &self.classes };
        Ability::ALL.into_iter().all(|ability| requirements.lowest(ability) <= requirements.highest(ability))
    }
}

fn missing(setting: &Setting, what: &str, name: &str, known: &[&str]) -> String {
    format!("{} has no {what} {name:.40}{}", setting.world.title, suggest_or_list(name, known, "it has"))
}

fn names<'a, T: Record>(records: &[&'a T]) -> Vec<&'a str> {
    records.iter().map(|record| record.name()).collect()
}

/// `Stout` also names `Stout (Dex)` and `Stout (Con)`.
fn races_named<'a>(setting: &Setting<'a>, name: &str) -> Result<Vec<&'a Race>, String> {
    let mut races = setting.races.clone();
    races.retain(|race| {
        same(race.name(), name) || fold(race.name()).starts_with(&format!("{} (", fold(name)))
    });
    if races.is_empty() { Err(missing(setting, "race", name, &names(&setting.races))) } else { Ok(races) }
}

fn set_named<'a>(setting: &Setting<'a>, name: &str) -> Result<&'a str, String> {
    let mut sets: Vec<&str> = setting.classes.iter().map(|class| class.set.as_str()).collect();
    sets.sort_unstable();
    sets.dedup();
    sets.iter().copied().find(|set| same(set, name)).ok_or_else(|| missing(setting, "group", name, &sets))
}

fn alignments_named(name: &str) -> Result<Vec<Alignment>, String> {
    let has_half = |one: &Alignment| one.name().split(' ').any(|half| same(half, name));
    let partial_matches = || Alignment::ALL.into_iter().filter(has_half).collect();
    let found: Vec<Alignment> = Alignment::named(name).map_or_else(partial_matches, |one| vec![one]);
    if found.is_empty() {
        return Err(format!(
            "{name:.40} is not an alignment; give one such as \"lawful good\" or LG, or good, evil, lawful or chaotic"
        ));
    }
    Ok(found)
}

/// Every class and combination that is open to a race. Their weights add up to the race's weight.
fn candidates_of<'a>(setting: &Setting<'a>, race: &'a Race) -> Vec<Candidate<'a>> {
    let of_race = setting.odds.of_race(race);
    let class_weight = |class: &&Class| {
        let weight = setting.odds.of_class(class).last(|odds| &odds.weight).unwrap_or(&DEFAULT_WEIGHT);
        f64::from(*weight) * setting.odds.of_both(race, &[class]).factor(|odds| &odds.classes, class.name())
    };
    let candidate = |classes: Vec<&'a Class>| {
        // A combination is as common as its rarest class, and halved for a third.
        let weight =
            classes.iter().map(class_weight).fold(f64::MAX, f64::min) / (classes.len().max(2) - 1) as f64;
        Candidate { race, alignments: common_alignments(&classes), classes, weight }
    };
    let possible = setting.careers(race).into_iter().map(candidate).filter(Candidate::is_possible);
    let (mut single, mut multiple): (Vec<_>, Vec<_>) = possible.partition(|one| one.classes.len() == 1);
    let percent = of_race.last(|odds| &odds.multiclass_percent).unwrap_or(&DEFAULT_MULTICLASS_PERCENT);
    let percent = if multiple.is_empty() { 0 } else { *percent };
    let race_weight = f64::from(*of_race.last(|odds| &odds.weight).unwrap_or(&DEFAULT_WEIGHT));
    for (candidates, percent) in [(&mut single, 100 - percent), (&mut multiple, percent)] {
        let total: f64 = candidates.iter().map(|one| one.weight).sum();
        for one in candidates.iter_mut().filter(|_| total > 0.0) {
            one.weight *= race_weight * f64::from(percent) / total;
        }
    }
    single.append(&mut multiple);
    single
}

impl NpcFilter<'_> {
    /// The classes that are asked for, and the sets.
    fn roles<'a>(&self, setting: &Setting<'a>) -> Result<(Vec<&'a Class>, Vec<&'a str>), String> {
        let mut sets: Vec<&str> =
            self.group.map(|name| set_named(setting, name)).into_iter().collect::<Result<_, _>>()?;
        let mut classes = Vec::new();
        for name in self.class.iter().flat_map(|names| names.split('/')) {
            match (find(&setting.classes, name), set_named(setting, name)) {
                (Some(class), _) => classes.push(class),
                (None, Ok(set)) if self.class == Some(name) => sets.push(set),
                _ => return Err(missing(setting, "class", name, &names(&setting.classes))),
            }
        }
        Ok((classes, sets))
    }

    /// The candidates that match the filter. It is an error if there are none.
    pub fn candidates<'a>(&self, setting: &Setting<'a>) -> Result<Vec<Candidate<'a>>, String> {
        let world = &setting.world.title;
        if setting.races.is_empty() {
            return Err(format!("{world} has no races; --check says how to give it some"));
        }
        let races = self.race.map_or(Ok(setting.races.clone()), |name| races_named(setting, name))?;
        let (wanted, sets) = self.roles(setting)?;
        let mut alignments = self.alignment.map_or(Ok(Alignment::ALL.into()), alignments_named)?;
        if self.is_for_party && !alignments.iter().all(|one| one.is_evil()) {
            alignments.retain(|one| !one.is_evil());
        }
        let is_wanted = |classes: &[&Class]| {
            let is_named = |class: &&Class| wanted.iter().any(|&one| std::ptr::eq(one, *class));
            let has_set = |set: &&str| classes.iter().any(|class| same(&class.set, set));
            sets.iter().all(has_set)
                && (wanted.is_empty() || (classes.len() == wanted.len() && classes.iter().all(is_named)))
        };
        let mut candidates: Vec<Candidate> =
            races.iter().flat_map(|race| candidates_of(setting, race)).collect();
        candidates.retain_mut(|one| {
            one.alignments.retain(|alignment| alignments.contains(alignment));
            is_wanted(&one.classes) && !one.alignments.is_empty()
        });

        let who = if self.race.is_some() { races[0].name() } else { "character" };
        let mut roles: Vec<String> = sets.iter().map(|set| format!("a {set}")).collect();
        roles.extend((!wanted.is_empty()).then(|| format!("a {}", class_names(&wanted))));
        roles.extend(self.alignment.map(String::from));
        let role = if roles.is_empty() { "of any class".into() } else { roles.join(" and ") };
        let message = format!("in {world}, no {who} can be {role}");
        match (candidates.iter().map(Candidate::top_level).max(), &self.levels) {
            (None, _) => Err(message),
            (Some(top), Some(levels)) if *levels.start() > top => {
                Err(format!("{message} at level {}; the limit is {top}", levels.start()))
            }
            _ => Ok(candidates),
        }
    }
}
