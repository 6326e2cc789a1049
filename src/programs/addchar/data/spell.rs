//! WIZSPELL.TXT and PRISPELL.TXT.

use super::reader::{Field, Reader};
use super::{Label, References};
use crate::Error;

const MAX_NAME_LENGTH: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Magic {
    Wizard,
    Priest,
}

impl Magic {
    pub const ALL: [Self; 2] = [Self::Wizard, Self::Priest];

    pub fn name(self) -> &'static str {
        ["wizard", "priest"][self as usize]
    }
}

#[derive(Debug)]
pub struct Spell {
    pub(super) label: Label,
    pub magic: Magic,
    pub level: i32,
    /// A wizard's schools, or a priest's spheres.
    pub schools: Vec<String>,
    /// The weight with which an NPC chooses it.
    pub odds: i32,
}

pub fn parse<'a>(
    magic: Magic,
    reader: &mut Reader<'a>,
    references: &mut References<'a>,
) -> Result<Spell, Error> {
    let label = Label::parse(reader, MAX_NAME_LENGTH, references)?;
    let level = reader.next("the spell's level")?.number("a spell level", 1..=9)?;
    let list = reader.last();
    let name = |school: &Field| school.name("a school or sphere", super::MAX_NAME_LENGTH);
    let schools: Vec<String> = list.list().iter().map(name).collect::<Result<_, _>>()?;
    if schools.is_empty() {
        return Err(list.expected("a school or sphere"));
    }
    let odds = reader.optional().map_or(Ok(1), |odds| odds.number("the odds", 0..=9_999))?;
    Ok(Spell { label, magic, level, schools, odds })
}
