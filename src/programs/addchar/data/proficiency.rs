//! NONWPROF.TXT.

use super::reader::{Field, Reader};
use super::{Label, References};
use crate::Error;
use crate::programs::addchar::terms::Ability;

const MAX_NAME_LENGTH: usize = 25;
const GROUPS: [&str; 6] = [GENERAL, "Pri", "Psi", "Rog", "War", "Wiz"];
/// The group that is open to every class.
pub const GENERAL: &str = "Gen";

#[derive(Debug)]
pub struct Proficiency {
    pub(super) label: Label,
    pub groups: Vec<&'static str>,
    pub slots: i32,
    /// The ability that is rolled against, and its modifier.
    pub check: Option<(Ability, i32)>,
}

pub fn groups(field: &Field) -> Result<Vec<&'static str>, Error> {
    field.words().iter().map(|word| word.one_of(&GROUPS.map(|group| (group, group)))).collect()
}

pub fn ability(field: &Field) -> Result<Ability, Error> {
    Ability::named(&field.text).ok_or_else(|| field.expected("one of Str Dex Con Int Wis Cha"))
}

/// An ability and its modifier, or dashes for none.
pub fn check(checked: &Field, modifier: &Field) -> Result<Option<(Ability, i32)>, Error> {
    let is_blank = |field: &Field| field.text.chars().all(|glyph| glyph == '-');
    let modifier = if is_blank(modifier) { 0 } else { modifier.number("a modifier", -20..=20)? };
    Ok(if is_blank(checked) { None } else { Some((ability(checked)?, modifier)) })
}

/// A world that WORLDS.TXT lacks is no mistake here: lists from later releases have more of them.
pub fn parse(reader: &mut Reader, _: &mut References) -> Result<Proficiency, Error> {
    let name = reader.first("a proficiency's name")?.name("a name", MAX_NAME_LENGTH)?;
    let worlds = reader.next("a world or blanks")?;
    let groups = groups(&reader.next("the groups")?)?;
    let [slots, checked, modifier] = reader.last().row("slots, ability and modifier")?;
    Ok(Proficiency {
        label: Label::new(name, &worlds),
        groups,
        slots: slots.number("slots", 1..=9)?,
        check: check(&checked, &modifier)?,
    })
}
