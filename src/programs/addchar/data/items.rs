//! Fields of the form `key = value, key = value`, and the values that several files use.

use super::reader::Field;
use super::{References, add_references, file};
use crate::Error;
use crate::programs::addchar::terms::{Dice, MAX_LEVEL, fold, lookup_key};
use std::ops::RangeInclusive;

pub struct Items<'a> {
    whole: Field<'a>,
    values: Vec<(String, Field<'a>)>,
}

impl<'a> Items<'a> {
    pub fn parse(whole: Field<'a>, keys: &[&str]) -> Result<Self, Error> {
        Self::of(whole.list(), whole, keys)
    }

    /// A missing key is reported at the line of `whole`.
    pub fn of(entries: Vec<Field<'a>>, whole: Field<'a>, keys: &[&str]) -> Result<Self, Error> {
        let mut values = Vec::new();
        for entry in entries {
            let (key, value) = entry.split_once(&['=', ':']).ok_or_else(|| entry.expected("name = value"))?;
            let name = fold(&key.text);
            if !keys.iter().any(|known| known.eq_ignore_ascii_case(&name)) {
                return Err(key.unknown("a name that this line can set", keys.iter().copied()));
            }
            if value.text.contains('=') {
                return Err(value.error(format!("expected ',' or ';' after the value of {}", key.text)));
            }
            if values.iter().any(|(known, _)| *known == name) {
                return Err(key.error(format!("{} is set twice", key.text)));
            }
            values.push((name, value));
        }
        Ok(Self { whole, values })
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn get(&self, key: &str) -> Option<&Field<'a>> {
        self.values.iter().find(|(known, _)| known.eq_ignore_ascii_case(key)).map(|(_, value)| value)
    }

    /// Parses the value of `key`, if it is set.
    pub fn parsed<T>(
        &self,
        key: &str,
        parse: impl FnOnce(&Field<'a>) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        self.get(key).map(parse).transpose()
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
        let count = words.len();
        if !(1..=MAX_LEVEL as usize).contains(&count) {
            return Err(field.error(format!("expected {what} for 1 to {MAX_LEVEL} levels, not {count}")));
        }
        let number = |word: &Field| if word.text == "-" { Ok(0) } else { word.number(what, range.clone()) };
        words.iter().map(number).collect::<Result<_, _>>().map(Self)
    }

    /// A list by level, or `level` with one operator, such as `level/3`. A formula's result is at least 0.
    pub fn formula(field: &Field, what: &str, range: RangeInclusive<i32>) -> Result<Self, Error> {
        let text = fold(&field.text).replace(' ', "");
        let Some(sum) = text.strip_prefix("level") else { return Self::parse(field, what, range) };
        let (sign, number) = sum.split_at_checked(1).unwrap_or((if sum.is_empty() { "*" } else { "?" }, "1"));
        let apply: fn(i32, i32) -> i32 = match sign {
            "*" => |level, number| level * number,
            "/" => |level, number| level / number,
            "+" => |level, number| level + number,
            "-" => |level, number| (level - number).max(0),
            _ => return Err(field.expected("one of * / + - after level")),
        };
        let number = field.with_text(number).number("a number", 1..=999)?;
        Ok(Self((1..=MAX_LEVEL).map(|level| apply(level, number)).collect()))
    }

    pub fn at(&self, level: i32) -> i32 {
        self.0.get(level as usize - 1).or(self.0.last()).copied().unwrap_or(0)
    }
}

pub fn dice(field: &Field) -> Result<Dice, Error> {
    Dice::parse(&field.text).ok_or_else(|| field.expected("dice such as 2d6 or 1d4+1"))
}

/// A list of names from `source`, as lookup keys.
pub fn listed_names<'a>(
    list: &Field<'a>,
    source: &'static str,
    references: &mut References<'a>,
) -> Result<Vec<String>, Error> {
    let names = list.names()?;
    let bare_names = names.iter().map(|name| lookup_key(&name.text)).collect();
    add_references(references, names, source);
    Ok(bare_names)
}

/// A list such as `Spear 20, Long sword 5`: lookup keys from `source`, each with its last word parsed by `value`.
pub fn names_with<'a, T>(
    list: &Field<'a>,
    source: &'static str,
    references: &mut References<'a>,
    value: fn(&Field) -> Result<T, Error>,
) -> Result<Vec<(String, T)>, Error> {
    let mut named = Vec::new();
    for entry in list.names()? {
        let (name, word) = entry.last_word();
        named.push((lookup_key(&name.text), value(&word)?));
        add_references(references, vec![name], source);
    }
    Ok(named)
}

/// A list of gear such as `Backpack, Torch x3`.
pub fn counted_names<'a>(
    list: &Field<'a>,
    references: &mut References<'a>,
) -> Result<Vec<(String, i32)>, Error> {
    let mut named = Vec::new();
    for entry in list.names()? {
        let (name, count) = entry.counted()?;
        named.push((lookup_key(&name.text), count));
        add_references(references, vec![name], file::GEAR);
    }
    Ok(named)
}
