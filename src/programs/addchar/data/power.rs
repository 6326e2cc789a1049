//! PSIPOWER.TXT.

use super::reader::Reader;
use super::{Label, References, add_references, file, proficiency};
use crate::Error;
use crate::programs::addchar::terms::{Ability, MAX_LEVEL};

const MAX_NAME_LENGTH: usize = 40;
const MAX_COST_LENGTH: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Science,
    Devotion,
    Defense,
}

const RANKS: [(&str, Rank); 3] =
    [("science", Rank::Science), ("devotion", Rank::Devotion), ("defense", Rank::Defense)];

impl Rank {
    pub const ALL: [Self; 3] = [Self::Science, Self::Devotion, Self::Defense];

    pub fn name(self) -> &'static str {
        ["science", "devotion", "defense mode"][self as usize]
    }
}

#[derive(Debug)]
pub struct Power {
    pub(super) label: Label,
    pub discipline: String,
    pub rank: Rank,
    pub lowest_level: i32,
    /// The ability and the modifier that make the power score.
    pub score: Option<(Ability, i32)>,
    /// In strength points, or a word such as `contact`.
    pub cost: String,
    pub upkeep: Option<String>,
    /// The powers that must be known first.
    pub needs: Vec<String>,
}

pub fn parse<'a>(reader: &mut Reader<'a>, references: &mut References<'a>) -> Result<Power, Error> {
    let label = Label::parse(reader, MAX_NAME_LENGTH, references)?;
    let discipline = reader.next("the discipline")?.name("a discipline", super::MAX_NAME_LENGTH)?;
    let [rank, level, ability, modifier, cost, upkeep] =
        reader.last().row("the kind, level, ability, modifier and two costs")?;
    let needed = reader.last().list();
    let needs = needed.iter().map(|name| name.name("a power", MAX_NAME_LENGTH)).collect::<Result<_, _>>()?;
    add_references(references, needed, file::POWERS);
    Ok(Power {
        label,
        discipline,
        rank: rank.one_of(&RANKS)?,
        lowest_level: level.number("a level", 1..=MAX_LEVEL)?,
        score: proficiency::check(&ability, &modifier)?,
        cost: cost.name("a cost", MAX_COST_LENGTH)?,
        upkeep: (upkeep.text != "-").then(|| upkeep.name("a cost", MAX_COST_LENGTH)).transpose()?,
        needs,
    })
}
