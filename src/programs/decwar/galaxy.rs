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

type Place = Spanned<Vec<i64>>;
type Number = Option<Spanned<f64>>;
type Count = Option<Spanned<i64>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    version: Count,
    romulan: bool,
    dice: Option<Spanned<String>>,
    stars: Vec<Place>,
    black_holes: Vec<Place>,
    ship: Vec<ShipEntry>,
    base: Vec<BaseEntry>,
    planet: Vec<PlanetEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ShipEntry {
    name: Spanned<String>,
    at: Option<Place>,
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
    at: Place,
    strength: Number,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PlanetEntry {
    side: Option<Spanned<String>>,
    at: Place,
    builds: Count,
}

/// Where in the text, and what is wrong there.
type Fault = (Range<usize>, String);

/// The meaning of a name, in any letter case.
fn named<T>(
    word: &Spanned<String>,
    what: &str,
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> Result<T, Fault> {
    let (names, meanings): (Vec<&str>, Vec<T>) = choices.into_iter().unzip();
    let found = names.iter().zip(meanings).find(|(name, _)| name.eq_ignore_ascii_case(word.get_ref().trim()));
    found.map(|(_, meaning)| meaning).ok_or_else(|| {
        (
            word.span(),
            format!(
                "{:?} is not {what}{}",
                word.get_ref(),
                suggestion(word.get_ref(), names.iter().copied())
            ),
        )
    })
}

/// A displayed quantity in tenths, which must lie in `range`.
fn tenths(number: &Number, what: &str, range: RangeInclusive<i32>, usual: i32) -> Result<i32, Fault> {
    let Some(number) = number else { return Ok(usual) };
    let (stored, [low, high]) =
        ((number.get_ref() * 10.0).round(), [*range.start(), *range.end()].map(f64::from));
    let complaint = || (number.span(), format!("{what} must be from {} to {}", low / 10.0, high / 10.0));
    (low..=high).contains(&stored).then_some(stored as i32).ok_or_else(complaint)
}

fn whole(count: &Count, what: &str, most: i32, usual: i32) -> Result<i32, Fault> {
    let Some(count) = count else { return Ok(usual) };
    let number = i32::try_from(*count.get_ref()).ok().filter(|number| (0..=most).contains(number));
    number.ok_or_else(|| (count.span(), format!("{what} must be from 0 to {most}")))
}

/// The sectors that the file has filled so far.
#[derive(Default)]
struct Filled(BTreeSet<(i32, i32)>);

impl Filled {
    fn claim(&mut self, place: &Place) -> Result<Sector, Fault> {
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
    fn check(&self, filled: &mut Filled) -> Result<ShipStart, Fault> {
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
        Ok(ShipStart { id, at: self.at.as_ref().map(|place| filled.claim(place)).transpose()?, ship })
    }
}

impl File {
    fn check(&self) -> Result<Position, Fault> {
        if let Some(version) = self.version.as_ref().filter(|version| *version.get_ref() != VERSION) {
            return Err((version.span(), format!("this b800 reads galaxy files of version {VERSION}")));
        }
        let dice = self
            .dice
            .as_ref()
            .map(|dice| named(dice, "\"mean\" or \"random\"", [("mean", true), ("random", false)]));
        let mut filled = Filled::default();
        let mut claim_all =
            |places: &[Place]| places.iter().map(|place| filled.claim(place)).collect::<Result<_, _>>();
        let mut position = Position {
            romulan: self.romulan,
            mean_dice: dice.transpose()?.unwrap_or_default(),
            stars: claim_all(&self.stars)?,
            black_holes: claim_all(&self.black_holes)?,
            ..Position::default()
        };
        for entry in &self.ship {
            let start = entry.check(&mut filled)?;
            if position.ships.iter().any(|other| other.id == start.id) {
                return Err((entry.name.span(), format!("the {} is listed twice", ship_name(start.id))));
            }
            position.ships.push(start);
        }
        let sides = Side::BOTH.map(|side| (side_name(side), side));
        for entry in &self.base {
            let side = named(&entry.side, "Federation or Empire", sides)?;
            if position.bases.iter().filter(|base| base.side == side).count() == BASES_PER_SIDE {
                return Err((entry.side.span(), format!("a side has at most {BASES_PER_SIDE} bases")));
            }
            let strength = tenths(&entry.strength, "strength", 1..=FULL_STRENGTH, FULL_STRENGTH)?;
            position.bases.push(Base::new(side, filled.claim(&entry.at)?, strength));
        }
        for entry in &self.planet {
            let owners = sides.map(|(name, side)| (name, Some(side))).into_iter().chain([("Neutral", None)]);
            let owner = entry.side.as_ref().map(|side| named(side, "Federation, Empire or Neutral", owners));
            let builds = whole(&entry.builds, "builds", MOST_BUILDS, 0)?;
            position.planets.push(Planet::new(
                owner.transpose()?.flatten(),
                filled.claim(&entry.at)?,
                builds,
            ));
        }
        Ok(position)
    }
}

pub fn parse(name: &str, text: &str) -> Result<Position, Error> {
    if text.len() > LARGEST_FILE {
        return Err(Error::new(format!("{name}: a galaxy file holds at most 1 MB")));
    }
    let file = toml::from_str::<File>(text)
        .map_err(|error| (error.span().unwrap_or_default(), error.message().into()));
    file.and_then(|file| file.check()).map_err(|(span, cause): Fault| {
        Error::at(name, 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count(), cause)
    })
}
