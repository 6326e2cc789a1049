//! WORLDS.TXT.

use super::items::Items;
use super::reader::Reader;
use super::{LONGEST_NAME, Label, Mentions, Record, file, mention};
use crate::Error;
use crate::programs::addchar::terms::{TOP_LEVEL, fold};

const KEYS: [&str; 5] = ["method", "first level", "first multiclass level", "money factor", "coin"];

#[derive(Debug)]
pub struct World {
    /// Its name is the code by which the other files know it.
    label: Label,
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

impl World {
    /// By its code or its title, however that is spaced or hyphenated.
    pub fn is_called(&self, name: &str) -> bool {
        let bare = |name: &str| fold(name).replace([' ', '-', '_'], "");
        [bare(self.name()), bare(&self.title)].contains(&bare(name))
    }
}

pub fn parse<'a>(reader: &mut Reader<'a>, mentions: &mut Mentions<'a>) -> Result<World, Error> {
    let [code] = reader.first("a world's code")?.row("a code")?;
    let title = reader.next("the world's name")?.name("a name", LONGEST_NAME)?;
    let description = reader.description()?;
    let items = Items::parse(reader.long("the world's rules")?, &KEYS)?;
    let method = items.required("method")?;
    mention(mentions, vec![method.clone()], file::METHODS);
    Ok(World {
        label: Label { name: code.name("a code", LONGEST_NAME)?, worlds: Vec::new() },
        title,
        description,
        method: method.text.clone(),
        first_level: items.number_or("first level", 1, 1..=TOP_LEVEL)?,
        first_multiclass_level: items.number_or("first multiclass level", 1, 1..=TOP_LEVEL)?,
        money_factor: items.number("money factor", 0..=10_000)?,
        coin: items.required("coin")?.name("a coin", LONGEST_NAME)?,
    })
}
