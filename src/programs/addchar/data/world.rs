//! WORLDS.TXT.

use super::items::Items;
use super::reader::Reader;
use super::{LONGEST_NAME, Label, Mentions, Record, file, mention};
use crate::Error;
use crate::programs::addchar::terms::{TOP_LEVEL, fold};

const BASE: &str = "based on";
const KEYS: [&str; 6] = [BASE, "method", "first level", "first multiclass level", "money factor", "coin"];
const MOST_BASES: usize = 20;

#[derive(Debug)]
pub struct World {
    /// Its name is the code by which the other files know it.
    label: Label,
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

impl Record for World {
    fn label(&self) -> &Label {
        &self.label
    }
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

    /// How far back in the lineage a record for `worlds` lies, if it holds here. One for every world lies furthest.
    pub fn distance(&self, worlds: &[String]) -> Option<usize> {
        if worlds.is_empty() {
            return Some(self.lineage.len());
        }
        self.lineage.iter().position(|code| worlds.contains(code))
    }
}

/// A world as its record has it, without what it takes from its base.
pub struct Written<'a> {
    label: Label,
    title: String,
    description: String,
    items: Items<'a>,
}

impl Record for Written<'_> {
    fn label(&self) -> &Label {
        &self.label
    }
}

pub fn parse<'a>(reader: &mut Reader<'a>, mentions: &mut Mentions<'a>) -> Result<Written<'a>, Error> {
    let [code] = reader.first("a world's code")?.row("a code")?;
    let title = reader.next("the world's name")?.name("a name", LONGEST_NAME)?;
    let description = reader.description()?;
    let items = Items::parse(reader.long("the world's rules")?, &KEYS)?;
    mention(mentions, items.get("method").into_iter().cloned().collect(), file::METHODS);
    let label = Label { name: code.name("a code", LONGEST_NAME)?, worlds: Vec::new() };
    Ok(Written { label, title, description, items })
}

impl Written<'_> {
    fn lineage<'w>(&'w self, all: &'w [Self]) -> Result<Vec<&'w Self>, Error> {
        let mut lineage = vec![self];
        while let Some(name) = lineage[lineage.len() - 1].items.get(BASE) {
            let base = all.iter().find(|world| is_called([world.name(), &world.title], &name.text));
            let base =
                base.ok_or_else(|| name.unknown("a world of this file", all.iter().map(Record::name)))?;
            if lineage.iter().any(|&world| std::ptr::eq(world, base)) {
                return Err(name.error(format!("{} would be based on itself", base.title)));
            }
            if lineage.len() > MOST_BASES {
                return Err(name.error(format!("a world may stand on {MOST_BASES} others at most")));
            }
            lineage.push(base);
        }
        Ok(lineage)
    }

    pub fn complete(&self, all: &[Self]) -> Result<World, Error> {
        let lineage = self.lineage(all)?;
        let with = |key| &lineage.iter().find(|world| world.items.get(key).is_some()).unwrap_or(&self).items;
        let level = |key| with(key).number_or(key, 1, 1..=TOP_LEVEL);
        Ok(World {
            label: self.label.clone(),
            lineage: lineage.iter().map(|world| fold(world.name())).collect(),
            title: self.title.clone(),
            description: self.description.clone(),
            method: with("method").required("method")?.text.clone(),
            first_level: level("first level")?,
            first_multiclass_level: level("first multiclass level")?,
            money_factor: with("money factor").number("money factor", 0..=10_000)?,
            coin: with("coin").required("coin")?.name("a coin", LONGEST_NAME)?,
        })
    }
}
