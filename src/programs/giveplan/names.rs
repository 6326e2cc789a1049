//! The names of races and planets, from RACE.NM and PLANET.NM.

use super::records::Table;
use crate::cp437;

pub const RACE_FILE_SIZE: usize = 682;
pub const PLANET_NAMES: Table = Table { start: 0, record_size: 20 };
const SHORT_RACE_NAMES: Table = Table { start: 330, record_size: 20 };
#[rustfmt::skip]
const DEFAULT_RACES: [&str; 11] = [
    "The Feds", "The Lizards", "The Bird Men", "The Fascists", "The Privateers", "The Cyborg",
    "The Crystal People", "The Evil Empire", "The Robots", "The Rebels", "The Colonies",
];

/// The two files, where they were found. Their sizes have been checked.
pub struct Names {
    pub races: Option<Vec<u8>>,
    pub planets: Option<Vec<u8>>,
}

/// A name is padded with spaces or with NUL. No control byte comes through.
fn name_in(file: Option<&[u8]>, table: &Table, id: usize) -> Option<String> {
    let field = table.get(file?, id).split(|&byte| byte == 0).next()?;
    let name = cp437::decode(&cp437::encode(&cp437::decode(field.trim_ascii())));
    (!name.is_empty()).then_some(name)
}

impl Names {
    /// `race` is from 1 to 11.
    pub fn race(&self, race: i16) -> String {
        let race = race as usize;
        name_in(self.races.as_deref(), &SHORT_RACE_NAMES, race)
            .unwrap_or_else(|| DEFAULT_RACES[race - 1].into())
    }

    pub fn planet(&self, id: usize) -> String {
        name_in(self.planets.as_deref(), &PLANET_NAMES, id).unwrap_or_else(|| "Planet".into())
    }
}
