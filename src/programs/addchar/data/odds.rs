//! NPCODDS.TXT.

use super::clause::{Body, Layers};
use super::items::{ByLevel, counted_names, dice, listed_names, names_with};
use super::reader::Field;
use super::{Mentions, file};
use crate::Error;
use crate::programs::addchar::terms::alignment::Alignment;
use crate::programs::addchar::terms::dice::Dice;
use crate::programs::addchar::terms::scores::HIGHEST_SCORE;
use crate::programs::addchar::terms::{bare, fold};
use std::collections::BTreeMap;

#[rustfmt::skip]
pub const KEYS: [&str; 20] = [
    "weight", "multiclass", "names", "male", "female", "study", "years", "aging", "prime", "wealth", "shield",
    "always", "book", "needs", "pack", "classes", "alignments", "gear", "weapons", "proficiencies",
];
const LARGEST_FACTOR: i32 = 9_999;
const LONGEST_HALF: usize = 20;
const LONGEST_LABEL: usize = 14;
const LONGEST_CHOICE: usize = 40;

/// By bare name.
pub type Factors = BTreeMap<String, i32>;

/// What one clause sets. Names from other files are bare.
#[derive(Debug)]
pub struct Odds {
    pub weight: Option<i32>,
    pub multiclass_percent: Option<i32>,
    pub name_starts: Option<Vec<String>>,
    /// Male and female.
    pub name_ends: [Option<Vec<String>>; 2],
    pub study: Option<Dice>,
    pub years_a_level: Option<Dice>,
    pub aging_percent: Option<i32>,
    pub prime: Option<ByLevel>,
    pub wealth: Option<ByLevel>,
    pub shield_percent: Option<i32>,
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
    pub fn factor(&self, factors: impl Fn(&Odds) -> &Factors, name: &str) -> f64 {
        let name = bare(name);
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
        let alignment =
            Alignment::named(&name.text).ok_or_else(|| name.unknown("an alignment", Alignment::NAMES))?;
        factors.insert(bare(alignment.name()), factor(&number)?);
    }
    Ok(factors)
}

fn detail((label, list): &(Field, Field)) -> Result<(String, Vec<String>), Error> {
    if KEYS.contains(&fold(&label.text).as_str()) {
        return Err(label.error(format!("expected '=' after {}, which is a rule", label.text)));
    }
    Ok((label.name("a name", LONGEST_LABEL)?, choices(list, LONGEST_CHOICE)?))
}

pub fn parse<'a>(Body { rules, texts }: &Body<'a>, mentions: &mut Mentions<'a>) -> Result<Odds, Error> {
    let number = |key, most| rules.parsed(key, |field| field.number(key, 0..=most));
    let by_level = |key, most| rules.parsed(key, |field| ByLevel::parse(field, key, 0..=most));
    let halves = |key| rules.parsed(key, |list| choices(list, LONGEST_HALF));
    let mut factors = |key, source| {
        let named = rules.parsed(key, |list| names_with(list, source, mentions, factor))?;
        Ok::<Factors, Error>(named.into_iter().flatten().collect())
    };
    Ok(Odds {
        weight: number("weight", LARGEST_FACTOR)?,
        multiclass_percent: number("multiclass", 100)?,
        name_starts: halves("names")?,
        name_ends: [halves("male")?, halves("female")?],
        study: rules.parsed("study", dice)?,
        years_a_level: rules.parsed("years", dice)?,
        aging_percent: number("aging", 9_999)?,
        prime: by_level("prime", HIGHEST_SCORE)?,
        wealth: by_level("wealth", 9_999_999)?,
        shield_percent: number("shield", 100)?,
        classes: factors("classes", file::CLASSES)?,
        gear: factors("gear", file::GEAR)?,
        weapons: factors("weapons", file::WEAPONS)?,
        proficiencies: factors("proficiencies", file::PROFICIENCIES)?,
        alignments: rules.parsed("alignments", alignments)?.unwrap_or_default(),
        always: rules.parsed("always", |list| listed_names(list, file::PROFICIENCIES, mentions))?,
        book: rules.parsed("book", |list| listed_names(list, file::WIZARD_SPELLS, mentions))?,
        needs: rules.parsed("needs", |list| counted_names(list, mentions))?,
        pack: rules.parsed("pack", |list| counted_names(list, mentions))?,
        details: texts.iter().map(detail).collect::<Result<_, _>>()?,
    })
}
