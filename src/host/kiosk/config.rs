//! The kiosk's TOML file, checked whole before the screen is taken.

use crate::Error;
use crate::dos::text;
use crate::hardware::clock::Time;
use crate::hardware::keyboard::Scancode;
use crate::host::live::chord::either_side;
use crate::machine::{Stroke, key_names};
use crate::pc::{Catalog, MenuEntry, Program, TITLE_VARIABLE};
use crate::script::{AdapterName, Options, PhosphorName};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::ops::{Range, RangeInclusive};
use std::path::Path;
use toml::Spanned;

const VERSION: i64 = 1;
/// Parsing TOML takes some fifty times the size of the text.
const LARGEST_FILE: u64 = 1 << 20;
const SECONDS: RangeInclusive<i64> = 1..=86_400;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    version: Option<Spanned<i64>>,
    title: Option<String>,
    idle_seconds: Option<Spanned<i64>>,
    countdown_seconds: Option<Spanned<i64>>,
    volume: Option<Spanned<i64>>,
    adapter: Option<AdapterName>,
    phosphor: Option<PhosphorName>,
    crt: bool,
    chord: Option<Spanned<String>>,
    program: Vec<ProgramTable>,
    playlist: Option<Vec<PlaylistTable>>,
    keys: BTreeMap<Spanned<String>, Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProgramTable {
    name: Spanned<String>,
    title: Option<String>,
    caption: Option<String>,
    args: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PlaylistTable {
    name: Spanned<String>,
    args: Option<Vec<String>>,
    seconds: Option<Spanned<i64>>,
}

/// One turn of the attract loop.
pub struct Showing {
    pub command: Vec<String>,
    pub length: Time,
}

pub struct Settings {
    pub options: Options,
    /// The programs with their menu entries as visitors see them.
    pub catalog: Catalog,
    pub playlist: Vec<Showing>,
    pub idle_limit: Time,
    pub countdown: Time,
    pub volume: f32,
    pub crt: bool,
    pub chord: Vec<Scancode>,
    pub remapped: Vec<(Scancode, Vec<Stroke>)>,
}

/// Where in the text, and what is wrong there.
type Mistake = (Range<usize>, String);

fn checked<T, U>(value: &Spanned<T>, check: impl FnOnce(&T) -> Result<U, String>) -> Result<U, Mistake> {
    check(value.get_ref()).map_err(|cause| (value.span(), cause))
}

fn number(value: Option<&Spanned<i64>>, allowed: RangeInclusive<i64>, default: u64) -> Result<u64, Mistake> {
    let check = |number: &i64| match allowed.contains(number) {
        true => Ok(number.unsigned_abs()),
        false => Err(format!("expected a number from {} to {}", allowed.start(), allowed.end())),
    };
    value.map_or(Ok(default), |value| checked(value, check))
}

fn find(name: &Spanned<String>, all: &Catalog) -> Result<Program, Mistake> {
    checked(name, |name| match all.find(name.trim()).map_err(|error| error.to_string())? {
        program if program.in_kiosk && !program.is_menu => Ok(program),
        program => Err(format!("{} cannot run in a kiosk", program.name)),
    })
}

fn parse_chord(chord: &str) -> Result<Vec<Scancode>, String> {
    let keys: Option<Vec<_>> =
        key_names::parse_chord(&chord.replace(' ', ""))?.into_iter().map(either_side).collect();
    keys.filter(|keys| keys.len() >= 2)
        .ok_or_else(|| "a chord needs two keys or more, such as Ctrl+Shift+F12".into())
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if std::fs::File::open(path)?.take(LARGEST_FILE + 1).read_to_end(&mut bytes)? as u64 > LARGEST_FILE {
        return Err(io::Error::other(format!("larger than the limit of {} MB", LARGEST_FILE >> 20)));
    }
    Ok(bytes)
}

impl Settings {
    pub fn load(path: Option<&Path>, all: &Catalog) -> Result<Self, Error> {
        let name = path.unwrap_or(Path::new("")).display();
        let bytes = path.map_or(Ok(Vec::new()), read_file);
        let source = text::decode(&bytes.map_err(|cause| Error::file(&name, &cause).with_status(2))?);
        Self::parse(&source, all).map_err(|(span, cause)| {
            let line = source.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1;
            Error::at(name, line, cause).with_status(2)
        })
    }

    pub(super) fn parse(source: &str, all: &Catalog) -> Result<Self, Mistake> {
        let file: File = toml::from_str(source)
            .map_err(|error| (error.span().unwrap_or_default(), error.message().into()))?;
        if let Some(version) = file.version.as_ref().filter(|version| *version.get_ref() != VERSION) {
            return Err((version.span(), format!("this b800 reads version {VERSION}")));
        }
        let mut programs = file.programs(all)?;
        let playlist = file.playlist(&programs, all)?;
        // The rest can be shown in the attract loop, but not chosen.
        programs.extend(
            all.0
                .iter()
                .filter(|program| program.in_kiosk)
                .map(|program| Program { menu: None, ..program.clone() }),
        );
        let remap = |(from, to)| {
            Ok((
                checked(from, |from: &String| key_names::parse_key(from))?,
                checked(to, |to: &String| key_names::parse_chord(to))?,
            ))
        };
        let default_chord = Spanned::new(0..0, "Ctrl+Shift+F12".into());
        let env = Vec::from_iter(file.title.clone().map(|title| (TITLE_VARIABLE.into(), title)));
        Ok(Self {
            options: Options { adapter: file.adapter, phosphor: file.phosphor, env, ..Options::default() },
            catalog: Catalog(programs.into()),
            playlist,
            idle_limit: Time::from_secs(number(file.idle_seconds.as_ref(), SECONDS, 60)?),
            countdown: Time::from_secs(number(file.countdown_seconds.as_ref(), 0..=600, 10)?),
            volume: number(file.volume.as_ref(), 0..=100, 100)? as f32 / 100.0,
            crt: file.crt,
            chord: checked(file.chord.as_ref().unwrap_or(&default_chord), |chord| parse_chord(chord))?,
            remapped: file.keys.iter().map(remap).collect::<Result<_, Mistake>>()?,
        })
    }
}

impl File {
    fn programs(&self, all: &Catalog) -> Result<Vec<Program>, Mistake> {
        if self.program.is_empty() {
            return Ok(all.0.iter().filter(|program| program.in_kiosk).cloned().collect());
        }
        let listed = |table: &ProgramTable| {
            let mut program = find(&table.name, all)?;
            let bare = MenuEntry {
                title: program.name.to_uppercase(),
                caption: program.summary.clone(),
                arguments: Vec::new(),
                switches: &[],
            };
            let own = program.menu.take().unwrap_or(bare);
            program.menu = Some(MenuEntry {
                title: table.title.clone().unwrap_or(own.title),
                caption: table.caption.clone().unwrap_or(own.caption),
                arguments: table.args.clone().unwrap_or(own.arguments),
                switches: if table.args.is_some() { &[] } else { own.switches },
            });
            Ok(program)
        };
        self.program.iter().map(listed).collect()
    }

    fn playlist(&self, listed: &[Program], all: &Catalog) -> Result<Vec<Showing>, Mistake> {
        let showing = |program: &Program, arguments: Vec<String>, seconds: Option<&Spanned<i64>>| {
            let length = Time::from_secs(number(seconds, SECONDS, 60)?);
            Ok(Showing { command: [vec![program.name.clone()], arguments].concat(), length })
        };
        let Some(tables) = &self.playlist else {
            return listed
                .iter()
                .filter_map(|program| Some(showing(program, program.attract.clone()?, None)))
                .collect();
        };
        let from_table = |table: &PlaylistTable| {
            let program = find(&table.name, all)?;
            showing(
                &program,
                table.args.clone().or(program.attract.clone()).unwrap_or_default(),
                table.seconds.as_ref(),
            )
        };
        tables.iter().map(from_table).collect()
    }
}
