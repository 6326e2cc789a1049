//! A rolling method: its variables, and which settings of them make sense.

use super::scores::HIGHEST_SCORE;
use std::ops::{Index, IndexMut, RangeInclusive};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Id {
    ValuesRolled,
    ValuesTaken,
    DicePerRoll,
    DicePerValue,
    RollsPerValue,
    Sides,
    RollsPerDie,
    RerollUpTo,
    RaiseTo,
    Base,
    LowestSum,
    HighestSum,
    PlayerAssigns,
    PlayerModifies,
    MostTaken,
    MostAdded,
    HighestAttribute,
}

pub struct Variable {
    pub id: Id,
    pub name: &'static str,
    pub range: RangeInclusive<i32>,
    /// As in 3d6 rolled in order.
    default: i32,
    pub meaning: &'static str,
}

const fn variable(
    id: Id,
    name: &'static str,
    range: RangeInclusive<i32>,
    default: i32,
    meaning: &'static str,
) -> Variable {
    Variable { id, name, range, default, meaning }
}

/// The last variable is not on the screen. Only the books' point methods use it.
#[rustfmt::skip]
pub const VARIABLES: [Variable; 17] = [
    variable(Id::ValuesRolled, "Number of values to roll", 1..=36, 6,
        "A value is one result to put on an attribute. An attribute can hold several."),
    variable(Id::ValuesTaken, "Number of values to take", 1..=36, 6,
        "This many of the best values are kept; the others are thrown away."),
    variable(Id::DicePerRoll, "Number of dice per roll", 1..=20, 3,
        "The dice that are thrown together."),
    variable(Id::DicePerValue, "Number of dice per value", 1..=20, 3,
        "This many of a roll's best dice are added up."),
    variable(Id::RollsPerValue, "Number of rolls per value", 1..=20, 1,
        "Each value is the best of this many rolls."),
    variable(Id::Sides, "Number of sides per die", 1..=30, 6,
        "6 for ordinary dice, 4 for those of Dark Sun."),
    variable(Id::RollsPerDie, "Number of rolls per die", 1..=20, 1,
        "Each die shows the best of this many throws. Rerolling and raising look at that result."),
    variable(Id::RerollUpTo, "Reroll die of up to", 0..=30, 0,
        "A die that shows this or less is thrown again. 0 keeps every die."),
    variable(Id::RaiseTo, "Raise lower die to", 0..=30, 0,
        "A die that still shows less after rerolling counts as this. 0 raises nothing."),
    variable(Id::Base, "Base value of attribute", 0..=HIGHEST_SCORE - 1, 0,
        "Every attribute starts here, before any value is put on it."),
    variable(Id::LowestSum, "Minimum sum for all values", 0..=999, 0,
        "Six attributes that total less, base included, are rolled afresh."),
    variable(Id::HighestSum, "Maximum sum for all values", 0..=999, 0,
        "Six attributes that total more, base included, are rolled afresh. 0 sets no limit."),
    variable(Id::PlayerAssigns, "Select values for each attribute", 0..=1, 0,
        "Yes: you place the values. No: they fall on the attributes in the order rolled."),
    variable(Id::PlayerModifies, "Modify attributes", 0..=1, 0,
        "Yes: afterwards you may move single points from one attribute to another."),
    variable(Id::MostTaken, "Maximum taken from each attribute", 0..=HIGHEST_SCORE, 0,
        "When moving points, no attribute gives up more than this."),
    variable(Id::MostAdded, "Maximum added to each attribute", 0..=HIGHEST_SCORE, 0,
        "When moving points, no attribute gains more than this."),
    variable(Id::HighestAttribute, "Highest attribute", 1..=HIGHEST_SCORE, HIGHEST_SCORE,
        "No attribute is built up beyond this."),
];

impl Variable {
    pub fn is_flag(&self) -> bool {
        self.range == (0..=1)
    }

    pub fn show(&self, method: &Method) -> String {
        match (self.is_flag(), method[self.id]) {
            (true, 0) => "no".into(),
            (true, _) => "yes".into(),
            (false, number) => number.to_string(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Method([i32; VARIABLES.len()]);

impl Default for Method {
    fn default() -> Self {
        Self(VARIABLES.map(|variable| variable.default))
    }
}

impl Index<Id> for Method {
    type Output = i32;

    fn index(&self, id: Id) -> &i32 {
        &self.0[id as usize]
    }
}

impl IndexMut<Id> for Method {
    fn index_mut(&mut self, id: Id) -> &mut i32 {
        &mut self.0[id as usize]
    }
}

impl Method {
    pub fn allows(&self, id: Id) -> bool {
        self[id] != 0
    }

    /// The most that one value can add to an attribute.
    pub fn room(&self) -> i32 {
        self[Id::HighestAttribute] - self[Id::Base]
    }

    fn total_with(&self, die: i32) -> i32 {
        6 * self[Id::Base] + self[Id::ValuesTaken] * (self[Id::DicePerValue] * die).min(self.room())
    }

    /// Says why the method is impossible, and which variable causes that.
    pub fn check(&self) -> Result<(), (Id, String)> {
        for Variable { id, name, range, .. } in &VARIABLES {
            if !range.contains(&self[*id]) {
                return Err((*id, format!("{name} must be from {} to {}", range.start(), range.end())));
            }
        }
        let Self([rolled, taken, dice, summed, _, sides, _, reroll, raise, base, lowest, highest, ..]) =
            *self;
        let (least, most) = (self.total_with(raise.max(reroll + 1)), self.total_with(sides));
        Err(if taken > rolled {
            (Id::ValuesTaken, format!("{taken} values cannot be taken of {rolled} rolled"))
        } else if summed > dice {
            (Id::DicePerValue, format!("{summed} dice cannot be added of {dice} rolled"))
        } else if reroll >= sides {
            (Id::RerollUpTo, format!("every face of a d{sides} would be rerolled"))
        } else if raise > sides {
            (Id::RaiseTo, format!("a d{sides} cannot be raised to {raise}"))
        } else if self.room() < 1 {
            (Id::Base, "the base leaves no room below the highest attribute".into())
        } else if taken < 6 && base == 0 {
            (Id::ValuesTaken, "with no base value, each of the six attributes needs a value".into())
        } else if lowest > most {
            (Id::LowestSum, format!("a sum of {lowest} cannot be reached: the highest possible is {most}"))
        } else if highest != 0 && highest < least {
            (Id::HighestSum, format!("a sum of {highest} cannot be reached: the lowest possible is {least}"))
        } else if highest != 0 && highest < lowest {
            (Id::HighestSum, format!("the maximum sum {highest} is below the minimum sum {lowest}"))
        } else {
            return Ok(());
        })
    }
}
