//! SLITHER.PSF: the calibrations, symbols, colours and chosen keys.

use super::controls::{ChosenKeys, PlayerKeys, key_name, key_named};
use super::theme::{
    INK_NAMES, Ink, Inks, STANDARD_INKS, STANDARD_SYMBOLS, SYMBOL_NAMES, Symbols, parse_symbol,
};
use super::timing::Calibration;
use crate::pc::Key;
use crate::terminal::psf::{Psf, Set, number};
use crate::{Error, cp437};
use std::collections::BTreeMap;

pub const FILE: &str = "SLITHER.PSF";
const VERSION: u32 = 1;
const TIMING: &str = "TIMING";
const SYMBOLS: &str = "SYMBOLS";
const COLORS: &str = "COLORS";
const KEYS: &str = "KEYS";
const SOLO_KEYS: &str = "LONE-KEYS";
const TIMING_FIELDS: [&str; 2] = ["loops-per-second", "nanoseconds-per-write"];
const LARGEST_TIMING: u64 = 10_000_000_000;
const KEY_FIELDS: [&str; 2] = ["left-player", "right-player"];
const SOLO_KEY_FIELDS: [&str; 1] = ["player"];

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// By the name of the output.
    pub calibrations: BTreeMap<String, Calibration>,
    pub symbols: Symbols,
    pub inks: Inks,
    pub keys: Option<ChosenKeys>,
    /// The keys that a single player has chosen.
    pub solo_keys: Option<PlayerKeys>,
}

/// Reads the fields `names` of a set with `parse`, which also gets the field's index.
fn read_fields<T: Copy, const N: usize>(
    path: &str,
    set: &Set,
    names: [&str; N],
    parse: impl Fn(&str, usize) -> Result<T, String>,
) -> Result<[Option<T>; N], Error> {
    if set.version != VERSION {
        let cause = format!("this b800 reads version {VERSION}, not {}", set.version);
        return Err(Error::at(path, set.line, cause));
    }
    let mut values = [None; N];
    set.read(path, |name, value| {
        let index = names.iter().position(|&known| known == name);
        let index = index.ok_or_else(|| format!("expected one of {}", names.join(", ")))?;
        values[index] = Some(parse(value, index)?);
        Ok(())
    })?;
    Ok(values)
}

fn parse_keys(text: &str) -> Result<PlayerKeys, String> {
    let keys: Option<Vec<Key>> = text.split_whitespace().map(key_named).collect();
    keys.and_then(|keys| keys.try_into().ok()).ok_or("expected the keys for left, right, up and down".into())
}

fn has_repeats<T: PartialEq>(items: &[T]) -> bool {
    (0..items.len()).any(|index| items[..index].contains(&items[index]))
}

fn set_of<const N: usize>(kind: &str, name: &str, fields: [&str; N], values: [String; N]) -> Set {
    let mut set = Set::new(kind, name, VERSION);
    for (field, value) in fields.into_iter().zip(values) {
        set.put(field, &value);
    }
    set
}

impl Settings {
    /// Settings that the file leaves out keep their standard values.
    pub fn read(file: &Psf) -> Result<Self, Error> {
        let mut settings = Self {
            calibrations: BTreeMap::new(),
            symbols: STANDARD_SYMBOLS,
            inks: STANDARD_INKS,
            keys: None,
            solo_keys: None,
        };
        file.sets.iter().try_for_each(|set| settings.read_set(&file.path, set))?;
        Ok(settings)
    }

    fn read_set(&mut self, path: &str, set: &Set) -> Result<(), Error> {
        let error = |cause: &str| Err(Error::at(path, set.line, cause));
        match set.kind.as_str() {
            TIMING => {
                let least = [1, 0];
                let parse = |text: &str, index: usize| number(text, least[index], LARGEST_TIMING);
                let [Some(loops_per_second), Some(nanoseconds_per_write)] =
                    read_fields(path, set, TIMING_FIELDS, parse)?
                else {
                    return error(&format!("a timing needs {}", TIMING_FIELDS.join(" and ")));
                };
                self.calibrations
                    .insert(set.name.clone(), Calibration { loops_per_second, nanoseconds_per_write });
            }
            SYMBOLS => {
                let symbols = read_fields(path, set, SYMBOL_NAMES, |text, _| parse_symbol(text, &[]))?;
                self.symbols = std::array::from_fn(|index| symbols[index].unwrap_or(STANDARD_SYMBOLS[index]));
                if has_repeats(&self.symbols) {
                    return error("two things have the same symbol");
                }
            }
            COLORS => {
                let inks = read_fields(path, set, INK_NAMES, Ink::parse)?;
                self.inks = std::array::from_fn(|index| inks[index].unwrap_or(STANDARD_INKS[index]));
            }
            KEYS => match read_fields(path, set, KEY_FIELDS, |text, _| parse_keys(text))? {
                [None, None] => self.keys = None,
                [Some(left), Some(right)] if !has_repeats(&[left, right].concat()) => {
                    self.keys = Some([left, right])
                }
                _ => return error("each of the two players needs four keys of their own"),
            },
            SOLO_KEYS => match read_fields(path, set, SOLO_KEY_FIELDS, |text, _| parse_keys(text))? {
                [Some(keys)] if has_repeats(&keys) => {
                    return error("each direction needs a key of its own");
                }
                [keys] => self.solo_keys = keys,
            },
            _ => {}
        }
        Ok(())
    }

    pub fn timing_set(output: &str, calibration: Calibration) -> Set {
        let figures = [calibration.loops_per_second, calibration.nanoseconds_per_write];
        set_of(TIMING, output, TIMING_FIELDS, figures.map(|figure| figure.to_string()))
    }

    pub fn symbols_set(&self) -> Set {
        set_of(SYMBOLS, "", SYMBOL_NAMES, self.symbols.map(|byte| cp437::to_char(byte).into()))
    }

    pub fn colors_set(&self) -> Set {
        set_of(COLORS, "", INK_NAMES, self.inks.map(|ink| ink.to_string()))
    }

    pub fn solo_keys_set(&self) -> Set {
        let names = self.solo_keys.map(|keys| keys.map(key_name).join(" "));
        set_of(SOLO_KEYS, "", SOLO_KEY_FIELDS, [names.unwrap_or_default()])
    }

    pub fn keys_set(&self) -> Set {
        let names = self.keys.map(|players| players.map(|keys| keys.map(key_name).join(" ")));
        set_of(KEYS, "", KEY_FIELDS, names.unwrap_or_default())
    }
}
