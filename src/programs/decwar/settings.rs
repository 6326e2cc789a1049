//! DECWAR's command line.

use super::galaxy;
use super::rules::{Options, SHIPS, Scenario};
use crate::Error;
use crate::error::suggestion;
use crate::pc::Pc;
use crate::text;

pub const GALAXY_OPTION: &str = "--galaxy";
#[rustfmt::skip]
const FLAGS: [&str; 9] = [
    "--robots", GALAXY_OPTION, "--tournament", "--romulan", "--no-romulan", "--black-holes", "--watch", "--cockpit",
    "--patrol",
];
const USAGE: &str = "DECWAR [--robots N] [--galaxy FILE] [--tournament CODE] [--[no-]romulan]
       [--black-holes] [--cockpit[=console|none]] [--patrol] [--watch]";

/// Which players start with the cockpit open.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum CockpitUsers {
    #[default]
    Nobody,
    Console,
    /// The console, and callers whose terminals answer as ANSI ones do.
    Everybody,
}

#[derive(Default)]
pub struct Settings {
    pub robots: usize,
    pub galaxy: Option<Scenario>,
    /// The answers to the start-up questions, if the command line gives any of them.
    pub options: Option<Options>,
    pub tournament: Option<String>,
    /// The console shows a map of the war in place of a game.
    pub watches: bool,
    pub cockpits: CockpitUsers,
    /// Everybody begins with the guided patrol.
    pub begins_with_patrol: bool,
}

fn read_galaxy(pc: &Pc, file: &str) -> Result<Scenario, Error> {
    let text = pc
        .host_file(file)
        .map(|bytes| text::decode(&bytes))
        .or_else(|| pc.read_text(file).ok().flatten())
        .ok_or_else(|| Error::new(format!("{file}: there is no such galaxy file")))?;
    galaxy::parse(file, &text)
}

impl Settings {
    pub const DEFAULT_OPTIONS: Options = Options { romulan: true, black_holes: false };

    pub fn parse(pc: &Pc, arguments: &[String]) -> Result<Self, Error> {
        let (mut settings, mut words) = (Self::default(), arguments.iter().map(String::as_str));
        while let Some(word) = words.next() {
            let (flag, mut attached) =
                word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
            let mut value = |what: &str| {
                attached
                    .take()
                    .or_else(|| words.next())
                    .ok_or_else(|| Error::usage(format!("{flag} needs {what}")))
            };
            match flag.to_lowercase().as_str() {
                "--robots" => {
                    let count = value("a number")?.parse().ok().filter(|count| *count <= SHIPS);
                    settings.robots = count
                        .ok_or_else(|| Error::usage(format!("--robots takes a number from 0 to {SHIPS}")))?;
                }
                GALAXY_OPTION => settings.galaxy = Some(read_galaxy(pc, value("a file")?)?),
                "--tournament" => {
                    settings.tournament = Some(value("a code")?.into());
                    settings.options.get_or_insert(Self::DEFAULT_OPTIONS);
                }
                "--cockpit" => {
                    settings.cockpits = match attached.take() {
                        None => CockpitUsers::Everybody,
                        Some(value) if value.eq_ignore_ascii_case("console") => CockpitUsers::Console,
                        Some(value) if value.eq_ignore_ascii_case("none") => CockpitUsers::Nobody,
                        Some(_) => return Err(Error::usage("expected --cockpit, or with =console or =none")),
                    };
                }
                "--patrol" => settings.begins_with_patrol = true,
                "--romulan" => settings.options.get_or_insert(Self::DEFAULT_OPTIONS).romulan = true,
                "--no-romulan" => settings.options.get_or_insert(Self::DEFAULT_OPTIONS).romulan = false,
                "--black-holes" => settings.options.get_or_insert(Self::DEFAULT_OPTIONS).black_holes = true,
                "--watch" => settings.watches = true,
                "--help" | "-h" | "/?" => return Err(Error::usage(format!("usage: {USAGE}"))),
                _ => {
                    let hint = suggestion(flag, FLAGS);
                    let message = format!("{flag} is not an option of DECWAR{hint}\nusage: {USAGE}");
                    return Err(Error::usage(message));
                }
            }
            if attached.is_some() {
                return Err(Error::usage(format!("{flag} takes no value")));
            }
        }
        if settings.galaxy.is_some() && settings.options.is_some() {
            return Err(Error::usage(
                "--galaxy cannot be used with --tournament, --romulan, --no-romulan or --black-holes",
            ));
        }
        Ok(settings)
    }
}
