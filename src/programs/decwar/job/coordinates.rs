//! Absolute, relative and computed coordinates.

use super::{Abort, Flow, Job};
use crate::programs::decwar::rules::{Device, GALAXY_SIZE, Object, Sector, ShipId};
use crate::programs::decwar::words::Word;

pub(super) const QUESTION: &str = "Coordinates: ";
pub(super) const WRONG_NUMBER: &str = "Wrong number of coordinates specified.";
/// Terminals as fast as this get no computed coordinates.
const FAST_BAUD: u32 = 1_200;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Absolute,
    Relative,
    Computed,
}

const FORMS: [(&str, Form); 3] =
    [("ABSOLUTE", Form::Absolute), ("RELATIVE", Form::Relative), ("COMPUTED", Form::Computed)];

pub(super) struct Locations {
    /// The number before the coordinates: a phaser's power, or the size of a burst.
    pub number: Option<i32>,
    pub sectors: Vec<Sector>,
}

impl Job {
    /// Parses the coordinates in `words`. If there are none, asks for them with `question`.
    pub(super) async fn locations(&mut self, me: ShipId, words: &[Word], question: &str) -> Flow<Locations> {
        let mut words = words.to_vec();
        loop {
            let default = if self.preferences.has_relative_input { Form::Relative } else { Form::Absolute };
            let named = words.first().and_then(|word| word.among(&FORMS));
            if named == Some(Form::Computed) {
                self.needs(me, Device::Computer)?;
                if self.login.baud >= FAST_BAUD {
                    return self.refuse("Computed coordinates are not supported for fast terminals.");
                }
            }
            match (named.unwrap_or(default), &words[named.iter().len()..]) {
                (_, []) => words = self.ask(question).await?.words,
                (Form::Computed, rest) => return self.computed(rest),
                (Form::Relative, rest) => return self.numeric(rest, self.style().origin),
                (Form::Absolute, rest) => return self.numeric(rest, Sector::default()),
            }
            if words.is_empty() {
                return Err(Abort::Cancel);
            }
        }
    }

    /// Exactly one sector.
    pub(super) async fn sector(&mut self, me: ShipId, words: &[Word]) -> Flow<Sector> {
        let Locations { number, sectors } = self.locations(me, words, QUESTION).await?;
        if let (None, &[at]) = (number, &sectors[..]) { Ok(at) } else { self.refuse(WRONG_NUMBER) }
    }

    fn numeric(&mut self, words: &[Word], origin: Sector) -> Flow<Locations> {
        let Some(numbers) = words.iter().map(Word::number).collect::<Option<Vec<i32>>>() else {
            return self.refuse("Non-numeric coordinate.");
        };
        let (leading, pairs) = numbers.as_rchunks();
        let sectors: Vec<Sector> = pairs.iter().map(|&[v, h]| origin.offset(v, h)).collect();
        let mut coordinates = sectors.iter().flat_map(|at| [("X", at.v), ("Y", at.h)]);
        match coordinates.find(|(_, coordinate)| !(1..=GALAXY_SIZE).contains(coordinate)) {
            Some((axis, _)) => self.refuse(&format!("{axis} coordinate lies outside galaxy.")),
            None => Ok(Locations { number: leading.first().copied(), sectors }),
        }
    }

    fn computed(&mut self, words: &[Word]) -> Flow<Locations> {
        let number = words.first().and_then(Word::number);
        let sectors =
            words[number.iter().len()..].iter().map(|word| self.locate(word)).collect::<Flow<_>>()?;
        Ok(Locations { number, sectors })
    }

    fn locate(&mut self, name: &Word) -> Flow<Sector> {
        let object = if name.is("ROMULAN") { Object::Romulan } else { Object::Ship(self.ship_named(name)?) };
        let campaign = self.campaign.clone();
        let war = &campaign.borrow().war;
        let mut sectors = war.sightings(None).map(|sighting| sighting.contact.at);
        let found = sectors.find(|&at| war.seen_at(at) == Some(object));
        found.map_or_else(|| self.refuse("Player not in game."), Ok)
    }
}
