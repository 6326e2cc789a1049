//! The structure of the kiosk's TOML file, and checks of its values that report their position.

use crate::frontend::kiosk::exhibit::Remapping;
use crate::machine::key_names;
use crate::session::{AdapterName, PhosphorName, SoundCardName};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use toml::Spanned;

pub const SECONDS: RangeInclusive<i64> = 1..=86_400;

pub type Text = Option<Spanned<String>>;
pub type Number = Option<Spanned<i64>>;
pub type Keys = BTreeMap<Spanned<String>, Spanned<String>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct File {
    pub version: Number,
    pub logo: Option<String>,
    pub title: Option<String>,
    pub subtitle: Option<String>,
    pub idle_seconds: Number,
    pub countdown_seconds: Number,
    pub volume: Number,
    pub adapter: Option<AdapterName>,
    pub phosphor: Option<PhosphorName>,
    pub sound_card: Option<SoundCardName>,
    pub crt: bool,
    pub chord: Text,
    pub home: Text,
    pub steady_hint: bool,
    pub always_menu: bool,
    pub usage_log: Option<String>,
    pub program: Vec<ProgramTable>,
    pub playlist: Option<Vec<PlaylistTable>>,
    pub keys: Keys,
    pub scores: ScoresTable,
    pub words: BTreeMap<Spanned<String>, String>,
    pub switch_words: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProgramTable {
    pub name: Spanned<String>,
    pub run: Text,
    #[serde(default)]
    pub hide: bool,
    pub title: Option<String>,
    pub caption: Option<String>,
    pub picture: Text,
    pub args: Option<Vec<String>>,
    pub adapter: Option<AdapterName>,
    pub phosphor: Option<PhosphorName>,
    pub sound_card: Option<SoundCardName>,
    pub terminal: Text,
    pub baud: Number,
    pub cpu: Number,
    pub cpu_mhz: Option<Spanned<f64>>,
    pub memory: Number,
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    #[serde(default)]
    pub keys: Keys,
    pub state: Text,
    #[serde(default)]
    pub keep: Vec<Spanned<String>>,
    pub recording: Text,
    pub connect: Text,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlaylistTable {
    pub name: Spanned<String>,
    pub args: Option<Vec<String>>,
    pub recording: Text,
    pub seconds: Number,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ScoresTable {
    pub initials_only: bool,
    pub refused: Vec<String>,
    pub refused_file: Text,
    pub clear_daily: bool,
}

/// An error has a range of bytes in the file, and says what is wrong there.
pub type Checked<T> = Result<T, (Range<usize>, String)>;

pub fn checked<T, U>(value: &Spanned<T>, check: impl FnOnce(&T) -> Result<U, String>) -> Checked<U> {
    check(value.get_ref()).map_err(|cause| (value.span(), cause))
}

pub fn if_given<T, U>(
    value: &Option<Spanned<T>>,
    check: impl FnOnce(&T) -> Result<U, String>,
) -> Checked<Option<U>> {
    value.as_ref().map(|value| checked(value, check)).transpose()
}

pub fn within<T: Copy + Display + PartialOrd>(
    value: &Option<Spanned<T>>,
    allowed: RangeInclusive<T>,
) -> Checked<Option<T>> {
    let expected = || format!("expected a number from {} to {}", allowed.start(), allowed.end());
    if_given(value, |number| if allowed.contains(number) { Ok(*number) } else { Err(expected()) })
}

pub fn number(value: &Number, allowed: RangeInclusive<i64>, default: u64) -> Checked<u64> {
    Ok(within(value, allowed)?.map_or(default, i64::unsigned_abs))
}

pub fn remapping(keys: &Keys) -> Checked<Remapping> {
    let remap = |(from, to)| {
        Ok((
            checked(from, |from: &String| key_names::parse_key(from))?,
            checked(to, |to: &String| key_names::parse_chord(to))?,
        ))
    };
    keys.iter().map(remap).collect()
}
