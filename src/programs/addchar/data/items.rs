//! Fields of the form `key = value, key = value`, and the values that several files use.

use super::reader::Field;
use crate::Error;
use crate::programs::addchar::terms::dice::Dice;
use crate::programs::addchar::terms::{TOP_LEVEL, fold};
use std::ops::RangeInclusive;

pub struct Items<'a> {
    whole: Field<'a>,
    values: Vec<(String, Field<'a>)>,
}

impl<'a> Items<'a> {
    pub fn parse(whole: Field<'a>, keys: &[&str]) -> Result<Self, Error> {
        Self::of(whole.list(), whole, keys)
    }

    /// `whole` is blamed for what `entries` lack.
    pub fn of(entries: Vec<Field<'a>>, whole: Field<'a>, keys: &[&str]) -> Result<Self, Error> {
        let mut values = Vec::new();
        for entry in entries {
            let (key, value) = entry.halves(&['=', ':']).ok_or_else(|| entry.expected("name = value"))?;
            if !keys.iter().any(|known| key.is(known)) {
                return Err(key.unknown("a name that this line can set", keys.iter().copied()));
            }
            if value.text.contains('=') {
                return Err(value.error(format!("expected ',' or ';' after the value of {}", key.text)));
            }
            if values.iter().any(|(known, _)| *known == fold(&key.text)) {
                return Err(key.error(format!("{} is set twice", key.text)));
            }
            values.push((fold(&key.text), value));
        }
        Ok(Self { whole, values })
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn get(&self, key: &str) -> Option<&Field<'a>> {
        let key = fold(key);
        self.values.iter().find(|(known, _)| *known == key).map(|(_, value)| value)
    }

    pub fn required(&self, key: &str) -> Result<&Field<'a>, Error> {
        self.get(key).ok_or_else(|| self.whole.error(format!("expected \"{key} = ...\" in this list")))
    }

    pub fn number(&self, key: &str, range: RangeInclusive<i32>) -> Result<i32, Error> {
        self.required(key)?.number(key, range)
    }

    pub fn number_or(&self, key: &str, default: i32, range: RangeInclusive<i32>) -> Result<i32, Error> {
        self.get(key).map_or(Ok(default), |value| value.number(key, range))
    }

    pub fn flag(&self, key: &str) -> Result<bool, Error> {
        self.get(key).map_or(Ok(false), |value| value.flag(key))
    }

    pub fn by_level(&self, key: &str, range: RangeInclusive<i32>) -> Result<ByLevel, Error> {
        self.get(key).map_or(Ok(ByLevel::default()), |value| ByLevel::parse(value, key, range))
    }
}

/// A number for each level. The last holds for all higher levels, and `-` is 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ByLevel(pub Vec<i32>);

impl ByLevel {
    pub fn parse(field: &Field, what: &str, range: RangeInclusive<i32>) -> Result<Self, Error> {
        let words = field.words();
        if !(1..=TOP_LEVEL as usize).contains(&words.len()) {
            return Err(
                field.error(format!("expected {what} for 1 to {TOP_LEVEL} levels, not {}", words.len()))
            );
        }
        let number = |word: &Field| if word.text == "-" { Ok(0) } else { word.number(what, range.clone()) };
        words.iter().map(number).collect::<Result<_, _>>().map(Self)
    }

    pub fn at(&self, level: i32) -> i32 {
        self.0.get(level as usize - 1).or(self.0.last()).copied().unwrap_or(0)
    }
}

pub fn dice(field: &Field) -> Result<Dice, Error> {
    Dice::parse(&field.text).ok_or_else(|| field.expected("dice such as 2d6 or 1d4+1"))
}
