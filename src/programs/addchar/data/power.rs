//! PSIPOWER.TXT.

use super::reader::Reader;
use super::{Label, Mentions, Record, file, mention, proficiency};
use crate::Error;
use crate::programs::addchar::terms::TOP_LEVEL;
use crate::programs::addchar::terms::scores::Ability;

const LONGEST_NAME: usize = 40;
const LONGEST_COST: usize = 10;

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
    label: Label,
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

impl Record for Power {
    fn label(&self) -> &Label {
        &self.label
    }
}

pub fn parse<'a>(reader: &mut Reader<'a>, mentions: &mut Mentions<'a>) -> Result<Power, Error> {
    let label = Label::parse(reader, LONGEST_NAME, mentions)?;
    let discipline = reader.next("the discipline")?.name("a discipline", super::LONGEST_NAME)?;
    let [rank, level, ability, modifier, cost, upkeep] =
        reader.last().row("the kind, level, ability, modifier and two costs")?;
    let needed = reader.last().list();
    let needs = needed.iter().map(|name| name.name("a power", LONGEST_NAME)).collect::<Result<_, _>>()?;
    mention(mentions, needed, file::POWERS);
    Ok(Power {
        label,
        discipline,
        rank: rank.one_of(&RANKS)?,
        lowest_level: level.number("a level", 1..=TOP_LEVEL)?,
        score: proficiency::check(&ability, &modifier)?,
        cost: cost.name("a cost", LONGEST_COST)?,
        upkeep: (upkeep.text != "-").then(|| upkeep.name("a cost", LONGEST_COST)).transpose()?,
        needs,
    })
}
