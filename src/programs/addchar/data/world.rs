//! WORLDS.TXT.

use super::items::Items;
use super::reader::Reader;
use super::{Label, MAX_NAME_LENGTH, Record, References, add_references, file};
use crate::Error;
use crate::programs::addchar::terms::{MAX_LEVEL, fold};

const BASE: &str = "based on";
const KEYS: [&str; 6] = [BASE, "method", "first level", "first multiclass level", "money factor", "coin"];
const MAX_BASES: usize = 20;

#[derive(Debug)]
pub struct World {
    /// Its name is the code by which the other files know it.
    pub(super) label: Label,
    /// Folded codes: its own, that of the world it is based on, and so on.
    lineage: Vec<String>,
    pub title: String,
    pub description: String,
    pub method: String,
    pub first_level: i32,
    pub first_multiclass_level: i32,
    pub money_factor: i32,
    pub coin: String,
}

/// By the code or the title, however that is spaced or hyphenated.
fn is_called([code, title]: [&str; 2], name: &str) -> bool {
    let joined = |name: &str| fold(name).replace([' ', '-', '_'], "");
    [joined(code), joined(title)].contains(&joined(name))
}

impl World {
    pub fn is_called(&self, name: &str) -> bool {
        is_called([self.name(), &self.title], name)
    }

    /// The index in the lineage of the first of `worlds`, if any is in it. An empty list (every world) comes last.
    pub fn distance(&self, worlds: &[String]) -> Option<usize> {
        if worlds.is_empty() {
            return Some(self.lineage.len());
        }
        self.lineage.iter().position(|code| worlds.contains(code))
    }
}

/// A world's record, without the values that it inherits from its base.
pub struct RawWorld<'a> {
    pub(super) label: Label,
    title: String,
    description: String,
    items: Items<'a>,
}

pub fn parse<'a>(reader: &mut Reader<'a>, references: &mut References<'a>) -> Result<RawWorld<'a>, Error> {
    let [code] = reader.first("a world's code")?.row("a code")?;
    let title = reader.next("the world's name")?.name("a name", MAX_NAME_LENGTH)?;
    let description = reader.description()?;
    let items = Items::parse(reader.long("the world's rules")?, &KEYS)?;
    add_references(references, items.get("method").into_iter().cloned().collect(), file::METHODS);
    let label = Label { name: code.name("a code", MAX_NAME_LENGTH)?, worlds: Vec::new() };
    Ok(RawWorld { label, title, description, items })
}

impl RawWorld<'_> {
    fn lineage<'w>(&'w self, all: &'w [Self]) -> Result<Vec<&'w Self>, Error> {
        let mut lineage = vec![self];
        while let Some(name) = lineage[lineage.len() - 1].items.get(BASE) {
            let base = all.iter().find(|world| is_called([world.name(), &world.title], &name.text));
            let base =
                base.ok_or_else(|| name.unknown("a world of this file", all.iter().map(Record::name)))?;
            if lineage.iter().any(|&world| std::ptr::eq(world, base)) {
                return Err(name.error(format!("{} would be based on itself", base.title)));
            }
            if lineage.len() > MAX_BASES {
                return Err(name.error(format!("a world may be based on {MAX_BASES} others at most")));
            }
            lineage.push(base);
        }
        Ok(lineage)
    }

    pub fn complete(&self, all: &[Self]) -> Result<World, Error> {
        let lineage = self.lineage(all)?;
        let with = |key| &lineage.iter().find(|world| world.items.get(key).is_some()).unwrap_or(&self).items;
        let level = |key| with(key).number_or(key, 1, 1..=MAX_LEVEL);
        Ok(World {
            label: self.label.clone(),
            lineage: lineage.iter().map(|world| fold(world.name())).collect(),
            title: self.title.clone(),
            description: self.description.clone(),
            method: with("method").required("method")?.text.clone(),
            first_level: level("first level")?,
            first_multiclass_level: level("first multiclass level")?,
            money_factor: with("money factor").number("money factor", 0..=10_000)?,
            coin: with("coin").required("coin")?.name("a coin", MAX_NAME_LENGTH)?,
        })
    }
}
