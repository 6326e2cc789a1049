//! Galaxy files: a prepared position, in TOML.

use super::rules::*;
use super::text::{device_names, ship_name, side_name};
use crate::Error;
use crate::error::suggestion;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};
use toml::Spanned;

const VERSION: i64 = 1;
/// This leaves room for every ship.
const MOST_OBJECTS: usize = 5_000;
const LARGEST_FILE: usize = 1 << 20;

type Location = Spanned<Vec<i64>>;
type Number = Option<Spanned<f64>>;
type Count = Option<Spanned<i64>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    version: Count,
    romulan: bool,
    dice: Option<Spanned<String>>,
    stars: Vec<Location>,
    black_holes: Vec<Location>,
    ship: Vec<ShipEntry>,
    base: Vec<BaseEntry>,
    planet: Vec<PlanetEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ShipEntry {
    name: Spanned<String>,
    at: Option<Location>,
    energy: Number,
    damage: Number,
    shields: Number,
    torpedoes: Count,
    #[serde(default)]
    devices: BTreeMap<Spanned<String>, Spanned<f64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BaseEntry {
    side: Spanned<String>,
    at: Location,
    strength: Number,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PlanetEntry {
    side: Option<Spanned<String>>,
    at: Location,
    builds: Count,
}

/// The bytes of the file that are wrong, and the message.
type FileError = (Range<usize>, String);

/// Looks a name up among `choices`, in any letter case.
fn named<T>(
    word: &Spanned<String>,
    what: &str,
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> Result<T, FileError> {
    let (names, values): (Vec<&str>, Vec<T>) = choices.into_iter().unzip();
    let found = names.iter().zip(values).find(|(name, _)| name.eq_ignore_ascii_case(word.get_ref().trim()));
    let hint = || suggestion(word.get_ref(), names.iter().copied());
    let error = || (word.span(), format!("{:?} is not {what}{}", word.get_ref(), hint()));
    found.map(|(_, value)| value).ok_or_else(error)
}

/// Converts a number to tenths, which must lie in `range`.
fn tenths(number: &Number, what: &str, range: RangeInclusive<i32>, default: i32) -> Result<i32, FileError> {
    let Some(number) = number else { return Ok(default) };
    let (stored, [low, high]) =
        ((number.get_ref() * 10.0).round(), [*range.start(), *range.end()].map(f64::from));
    let error = || (number.span(), format!("{what} must be from {} to {}", low / 10.0, high / 10.0));
    (low..=high).contains(&stored).then_some(stored as i32).ok_or_else(error)
}

fn whole(count: &Count, what: &str, most: i32, default: i32) -> Result<i32, FileError> {
    let Some(count) = count else { return Ok(default) };
    let number = i32::try_from(*count.get_ref()).ok().filter(|number| (0..=most).contains(number));
    number.ok_or_else(|| (count.span(), format!("{what} must be from 0 to {most}")))
}

/// The sectors that the file has filled so far.
#[derive(Default)]
struct Occupied(BTreeSet<(i32, i32)>);

impl Occupied {
    fn claim(&mut self, place: &Location) -> Result<Sector, FileError> {
        let coordinate = |number: i64| number.try_into().unwrap_or(0);
        let at = match place.get_ref()[..] {
            [v, h] => Sector::new(coordinate(v), coordinate(h)),
            _ => Sector::default(),
        };
        let cause = if !at.is_in_galaxy() {
            format!("a sector is [vertical, horizontal], each from 1 to {GALAXY_SIZE}")
        } else if !self.0.insert((at.v, at.h)) {
            format!("sector {}-{} holds two objects", at.v, at.h)
        } else if self.0.len() > MOST_OBJECTS {
            format!("a galaxy holds at most {MOST_OBJECTS} objects")
        } else {
            return Ok(at);
        };
        Err((place.span(), cause))
    }
}

impl ShipEntry {
    fn check(&self, occupied: &mut Occupied) -> Result<ShipStart, FileError> {
        let new = Ship::new();
        let shields = tenths(&self.shields, "shields", -FULL_STRENGTH..=FULL_STRENGTH, new.shields)?;
        let mut ship = Ship {
            energy: tenths(&self.energy, "energy", 1..=FULL_ENERGY, new.energy)?,
            damage: tenths(&self.damage, "damage", 0..=FATAL_DAMAGE - 1, new.damage)?,
            shields: shields.abs(),
            shields_up: shields > 0,
            torpedoes: whole(&self.torpedoes, "torpedoes", FULL_TORPEDOES, new.torpedoes)?,
            ..new
        };
        for (name, damage) in &self.devices {
            let names =
                Device::ALL.into_iter().flat_map(|device| device_names(device).map(|name| (name, device)));
            ship.device_damage[named(name, "a device", names)? as usize] =
                tenths(&Some(damage.clone()), "a device's damage", 0..=FATAL_DAMAGE, 0)?;
        }
        let id = named(&self.name, "a ship", ShipId::all().map(|id| (ship_name(id), id)))?;
        Ok(ShipStart { id, at: self.at.as_ref().map(|place| occupied.claim(place)).transpose()?, ship })
    }
}

impl File {
    fn check(&self) -> Result<Scenario, FileError> {
        if let Some(version) = self.version.as_ref().filter(|version| *version.get_ref() != VERSION) {
            return Err((version.span(), format!("this b800 reads galaxy files of version {VERSION}")));
        }
        let kinds = [("mean", true), ("random", false)];
        let dice = self.dice.as_ref().map(|dice| named(dice, "\"mean\" or \"random\"", kinds));
        let mut occupied = Occupied::default();
        let mut claim_all =
            |places: &[Location]| places.iter().map(|place| occupied.claim(place)).collect::<Result<_, _>>();
        let mut scenario = Scenario {
            romulan: self.romulan,
            mean_dice: dice.transpose()?.unwrap_or_default(),
            stars: claim_all(&self.stars)?,
            black_holes: claim_all(&self.black_holes)?,
            ..Scenario::default()
        };
        for entry in &self.ship {
            let start = entry.check(&mut occupied)?;
            if scenario.ships.iter().any(|other| other.id == start.id) {
                return Err((entry.name.span(), format!("the {} is listed twice", ship_name(start.id))));
            }
            scenario.ships.push(start);
        }
        let sides = Side::BOTH.map(|side| (side_name(side), side));
        for entry in &self.base {
            let side = named(&entry.side, "Federation or Empire", sides)?;
            if scenario.bases.iter().filter(|base| base.side == side).count() == BASES_PER_SIDE {
                return Err((entry.side.span(), format!("a side has at most {BASES_PER_SIDE} bases")));
            }
            let strength = tenths(&entry.strength, "strength", 1..=FULL_STRENGTH, FULL_STRENGTH)?;
            scenario.bases.push(Base::new(side, occupied.claim(&entry.at)?, strength));
        }
        for entry in &self.planet {
            let owners = sides.map(|(name, side)| (name, Some(side))).into_iter().chain([("Neutral", None)]);
            let owner = entry.side.as_ref().map(|side| named(side, "Federation, Empire or Neutral", owners));
            let builds = whole(&entry.builds, "builds", MOST_BUILDS, 0)?;
            let owner = owner.transpose()?.flatten();
            scenario.planets.push(Planet::new(owner, occupied.claim(&entry.at)?, builds));
        }
        Ok(scenario)
    }
}

pub fn parse(name: &str, text: &str) -> Result<Scenario, Error> {
    if text.len() > LARGEST_FILE {
        return Err(Error::new(format!("{name}: a galaxy file holds at most 1 MB")));
    }
    let file = toml::from_str::<File>(text)
        .map_err(|error| (error.span().unwrap_or_default(), error.message().into()));
    file.and_then(|file| file.check()).map_err(|(span, cause): FileError| {
        Error::at(name, 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count(), cause)
    })
}
