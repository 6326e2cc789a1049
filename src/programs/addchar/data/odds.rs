//! NPCODDS.TXT.

use super::clause::{Body, Layers};
use super::items::{ByLevel, counted_names, dice, listed_names, names_with};
use super::reader::Field;
use super::{References, file};
use crate::Error;
use crate::programs::addchar::terms::{Dice, HIGHEST_SCORE, MAX_PLUS, fold, lookup_key};
use std::collections::BTreeMap;

#[rustfmt::skip]
pub const KEYS: [&str; 24] = [
    "weight", "multiclass", "names", "male", "female", "study", "years", "aging", "prime", "wealth", "shield",
    "always", "book", "needs", "pack", "classes", "alignments", "gear", "weapons", "proficiencies",
    "light load", "magic", "plus", "languages",
];
const LARGEST_FACTOR: i32 = 9_999;
const MAX_HALF_LENGTH: usize = 20;
const MAX_LABEL_LENGTH: usize = 14;
const MAX_CHOICE_LENGTH: usize = 40;

/// By lookup key.
pub type Factors = BTreeMap<String, i32>;

/// What one clause sets. Names from other files are lookup keys.
#[derive(Debug)]
pub struct Odds {
    pub weight: Option<i32>,
    pub multiclass_percent: Option<i32>,
    pub name_starts: Option<Vec<String>>,
    pub male_name_ends: Option<Vec<String>>,
    pub female_name_ends: Option<Vec<String>>,
    pub study: Option<Dice>,
    pub years_a_level: Option<Dice>,
    pub aging_percent: Option<i32>,
    pub prime: Option<ByLevel>,
    pub wealth: Option<ByLevel>,
    pub shield_percent: Option<i32>,
    pub accepts_light_load: Option<bool>,
    pub magic_percent: Option<ByLevel>,
    pub plus: Option<ByLevel>,
    pub languages: Option<Vec<String>>,
    pub always: Option<Vec<String>>,
    pub book: Option<Vec<String>>,
    pub needs: Option<Vec<(String, i32)>>,
    pub pack: Option<Vec<(String, i32)>>,
    pub classes: Factors,
    pub alignments: Factors,
    pub gear: Factors,
    pub weapons: Factors,
    pub proficiencies: Factors,
    /// Lines for the top of the sheet, each with its choices.
    pub details: Vec<(String, Vec<String>)>,
}

impl Layers<'_, Odds> {
    /// The product of the factors that the clauses give a name.
    pub fn factor(&self, factors: fn(&Odds) -> &Factors, name: &str) -> f64 {
        let name = lookup_key(name);
        self.0.iter().filter_map(|odds| factors(odds).get(&name)).map(|&factor| f64::from(factor)).product()
    }
}

fn factor(field: &Field) -> Result<i32, Error> {
    field.number("a factor after the name,", 0..=LARGEST_FACTOR)
}

fn choices(list: &Field, longest: usize) -> Result<Vec<String>, Error> {
    let names = list.names()?;
    if names.is_empty() {
        return Err(list.expected("at least one choice"));
    }
    names.iter().map(|name| name.name("a choice", longest)).collect()
}

fn alignments(list: &Field) -> Result<Factors, Error> {
    let mut factors = Factors::new();
    for entry in list.names()? {
        let (name, number) = entry.last_word();
        factors.insert(lookup_key(name.alignment()?.name()), factor(&number)?);
    }
    Ok(factors)
}

fn detail((label, list): &(Field, Field)) -> Result<(String, Vec<String>), Error> {
    // A sheet may have lines of these names.
    let is_free = ["magic", "languages"].iter().any(|name| label.is(name));
    if KEYS.contains(&fold(&label.text).as_str()) && !is_free {
        return Err(label.error(format!("expected '=' after {}, which is a rule", label.text)));
    }
    Ok((label.name("a name", MAX_LABEL_LENGTH)?, choices(list, MAX_CHOICE_LENGTH)?))
}

pub fn parse<'a>(Body { rules, texts }: &Body<'a>, references: &mut References<'a>) -> Result<Odds, Error> {
    let number = |key, most| rules.parsed(key, |field| field.number(key, 0..=most));
    let by_level = |key, most| rules.parsed(key, |field| ByLevel::parse(field, key, 0..=most));
    let name_parts = |key| rules.parsed(key, |list| choices(list, MAX_HALF_LENGTH));
    let mut factors = |key, source| {
        let named = rules.parsed(key, |list| names_with(list, source, references, factor))?;
        Ok::<Factors, Error>(named.into_iter().flatten().collect())
    };
    Ok(Odds {
        weight: number("weight", LARGEST_FACTOR)?,
        multiclass_percent: number("multiclass", 100)?,
        name_starts: name_parts("names")?,
        male_name_ends: name_parts("male")?,
        female_name_ends: name_parts("female")?,
        study: rules.parsed("study", dice)?,
        years_a_level: rules.parsed("years", dice)?,
        aging_percent: number("aging", 9_999)?,
        prime: by_level("prime", HIGHEST_SCORE)?,
        wealth: by_level("wealth", 9_999_999)?,
        shield_percent: number("shield", 100)?,
        accepts_light_load: rules.parsed("light load", |flag| flag.flag("light load"))?,
        magic_percent: by_level("magic", 100)?,
        plus: by_level("plus", MAX_PLUS)?,
        languages: name_parts("languages")?,
        classes: factors("classes", file::CLASSES)?,
        gear: factors("gear", file::GEAR)?,
        weapons: factors("weapons", file::WEAPONS)?,
        proficiencies: factors("proficiencies", file::PROFICIENCIES)?,
        alignments: rules.parsed("alignments", alignments)?.unwrap_or_default(),
        always: rules.parsed("always", |list| listed_names(list, file::PROFICIENCIES, references))?,
        book: rules.parsed("book", |list| listed_names(list, file::WIZARD_SPELLS, references))?,
        needs: rules.parsed("needs", |list| counted_names(list, references))?,
        pack: rules.parsed("pack", |list| counted_names(list, references))?,
        details: texts.iter().map(detail).collect::<Result<_, _>>()?,
    })
}
