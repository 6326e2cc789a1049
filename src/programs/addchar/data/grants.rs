//! GRANTS.TXT.

use super::clause::Body;
use super::items::{ByLevel, listed_names, names_with};
use super::reader::Field;
use super::{References, add_references, file};
use crate::Error;
use crate::programs::addchar::terms::{MAX_LEVEL, fold, lookup_key, single_spaced};

#[rustfmt::skip]
pub const KEYS: [&str; 17] = [
    "armor class", "armor bonus", "armor", "shields", "binding", "skill armor", "to hit", "free weapons", "free",
    "check bonus", "languages", "turning", "school", "barred", "major", "minor", "one of",
];
/// Stands for every thrown weapon among the bonuses to hit.
pub const THROWN: &str = "thrown";
const MAX_LABEL_LENGTH: usize = 16;

/// Which armors or shields are allowed.
#[derive(Debug)]
pub enum Allowed {
    Any,
    /// The names are lookup keys.
    Listed(Vec<String>),
}

impl Allowed {
    pub fn includes(&self, name: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Listed(names) => names.contains(&lookup_key(name)),
        }
    }
}

#[derive(Debug)]
enum Piece {
    Words(String),
    Number(ByLevel),
}

/// An ability that is only printed, and affects no rule.
#[derive(Debug)]
pub struct Feature {
    pub name: String,
    pub from_level: i32,
    /// Whether a stat block leaves it out.
    pub is_minor: bool,
    /// Empty if the clause removes the ability.
    pieces: Vec<Piece>,
}

impl Feature {
    pub fn text_at(&self, level: i32) -> String {
        let text = |piece: &Piece| match piece {
            Piece::Words(words) => words.clone(),
            Piece::Number(by_level) => by_level.at(level).to_string(),
        };
        self.pieces.iter().map(text).collect()
    }
}

/// What one clause sets. Names are lookup keys, except those of languages.
#[derive(Debug)]
pub struct Grants {
    pub armor_class: Option<ByLevel>,
    pub armor_bonus: Option<ByLevel>,
    pub armor: Option<Allowed>,
    pub shields: Option<Allowed>,
    pub is_binding: Option<bool>,
    pub skill_armor: Option<Allowed>,
    pub to_hit: Option<Vec<(String, ByLevel)>>,
    /// Each with the level from which it is free.
    pub free_weapons: Option<Vec<(String, i32)>>,
    pub free_proficiencies: Option<Vec<(String, i32)>>,
    pub check_bonus: Option<Vec<(String, ByLevel)>>,
    pub languages: Option<Vec<String>>,
    pub turning: Option<ByLevel>,
    pub specialty: Option<Vec<String>>,
    pub barred: Option<Vec<String>>,
    pub major: Option<Vec<String>>,
    pub minor: Option<Vec<String>>,
    pub one_of: Option<Vec<String>>,
    pub features: Vec<Feature>,
}

fn allowed<'a>(list: &Field<'a>, references: &mut References<'a>) -> Result<Allowed, Error> {
    if list.is("any") {
        Ok(Allowed::Any)
    } else {
        listed_names(list, file::GEAR, references).map(Allowed::Listed)
    }
}

fn pieces(text: &Field) -> Result<Vec<Piece>, Error> {
    let mut rest = single_spaced(&text.text);
    let mut pieces = Vec::new();
    while let Some((words, after)) = rest.split_once('{') {
        let (number, after) = after.split_once('}').ok_or_else(|| text.error("expected '}' after '{'"))?;
        pieces.push(Piece::Words(words.into()));
        pieces.push(Piece::Number(ByLevel::formula(&text.with_text(number), "a number", -9_999..=9_999)?));
        rest = after.into();
    }
    if !text.is("none") {
        pieces.push(Piece::Words(rest));
    }
    Ok(pieces)
}

fn feature((label, text): &(Field, Field)) -> Result<Feature, Error> {
    let (is_minor, label) = (label.text.ends_with('*'), label.with_text(label.text.trim_end_matches('*')));
    let (name, from_level) = match label.split_once(&['(']) {
        Some((name, level)) => {
            (name, level.with_text(level.text.trim_end_matches(')')).number("a level", 1..=MAX_LEVEL)?)
        }
        None => (label.clone(), 1),
    };
    // A rule that was typed with ':' would otherwise be printed, and do nothing.
    if KEYS.contains(&fold(&name.text).as_str()) {
        return Err(name.error(format!("expected '=' after {}, which is a rule", name.text)));
    }
    Ok(Feature {
        name: name.name("an ability's name", MAX_LABEL_LENGTH)?,
        from_level,
        is_minor,
        pieces: pieces(text)?,
    })
}

fn to_hit<'a>(list: &Field<'a>, references: &mut References<'a>) -> Result<Vec<(String, ByLevel)>, Error> {
    let mut named = Vec::new();
    let bonuses = names_with(list, file::WEAPONS, &mut named, bonus)?;
    let weapons = named.into_iter().map(|weapon| weapon.name).filter(|name| !name.is(THROWN));
    add_references(references, weapons.collect(), file::WEAPONS);
    Ok(bonuses)
}

fn bonus(field: &Field) -> Result<ByLevel, Error> {
    ByLevel::formula(field, "a bonus", -20..=20)
}

fn level(field: &Field) -> Result<i32, Error> {
    field.number("a level after the name,", 1..=MAX_LEVEL)
}

fn languages(list: &Field) -> Result<Vec<String>, Error> {
    list.names()?.iter().map(|name| name.name("a language", super::MAX_NAME_LENGTH)).collect()
}

pub fn parse<'a>(Body { rules, texts }: &Body<'a>, references: &mut References<'a>) -> Result<Grants, Error> {
    let number = |key, range| rules.parsed(key, |field| ByLevel::formula(field, key, range));
    let known = file::PROFICIENCIES;
    Ok(Grants {
        armor_class: number("armor class", -10..=10)?,
        armor_bonus: number("armor bonus", 0..=10)?,
        armor: rules.parsed("armor", |list| allowed(list, references))?,
        shields: rules.parsed("shields", |list| allowed(list, references))?,
        is_binding: rules.parsed("binding", |flag| flag.flag("binding"))?,
        skill_armor: rules.parsed("skill armor", |list| allowed(list, references))?,
        to_hit: rules.parsed("to hit", |list| to_hit(list, references))?,
        free_weapons: rules
            .parsed("free weapons", |list| names_with(list, file::WEAPONS, references, level))?,
        free_proficiencies: rules.parsed("free", |list| names_with(list, known, references, level))?,
        check_bonus: rules.parsed("check bonus", |list| names_with(list, known, references, bonus))?,
        languages: rules.parsed("languages", languages)?,
        turning: number("turning", 0..=99)?,
        specialty: rules.parsed("school", |list| listed_names(list, file::SCHOOLS, references))?,
        barred: rules.parsed("barred", |list| listed_names(list, file::SCHOOLS, references))?,
        major: rules.parsed("major", |list| listed_names(list, file::SPHERES, references))?,
        minor: rules.parsed("minor", |list| listed_names(list, file::SPHERES, references))?,
        one_of: rules.parsed("one of", |list| listed_names(list, file::SPHERES, references))?,
        features: texts.iter().map(feature).collect::<Result<_, _>>()?,
    })
}
