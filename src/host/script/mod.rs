//! Scripts: the language, and running it against a machine.

mod parse;
mod runner;
mod words;

pub use runner::{Runner, Stage};
pub use words::{exact_time, quote, quote_bytes};

use super::folder::{read_file, read_limited};
use super::options::Options;
use super::session::Session;
use crate::Error;
use crate::bios::Registers;
use crate::dos::drive::Memory;
use crate::dos::text;
use crate::hardware::clock::Time;
use crate::machine::{Input, Stroke};
use crate::pc::Catalog;
use std::path::{Path, PathBuf};

/// Of the script language, and so of recordings.
pub const VERSION: u32 = 1;

#[derive(Default)]
pub struct Script {
    /// As errors name it.
    name: String,
    /// Where its snapshots and the files that it copies lie.
    folder: PathBuf,
    pub options: Options,
    pub command: Vec<String>,
    /// No real call is made: the script plays the far end of any line itself.
    pub is_offline: bool,
    /// The drive, if the script lays one out.
    drive: Option<Memory>,
    steps: Vec<Step>,
}

struct Step {
    line: usize,
    command: Command,
}

enum Pattern {
    Text(String),
    Regex(regex_lite::Regex),
}

enum Command {
    Type(Vec<u8>),
    Key(Vec<Stroke>),
    /// Takes no time.
    Input(Vec<Input>),
    Sleep(Time),
    At(Time),
    Wait(Pattern, Time),
    WaitQuiet(Time),
    WaitExit(Time),
    Expect(Pattern, bool),
    ExpectStatus(u8),
    Snapshot(String),
    Screenshot(PathBuf),
    Text(PathBuf),
    Dump(PathBuf),
    Peek(u16, u16, u32),
    Show(Vec<parse::Shown>),
    /// With its source text, for a recording.
    Hardware(Hardware, String),
}

/// The commands that change the hardware.
enum Hardware {
    Out(u16, Vec<u8>),
    In(u16),
    Poke(u16, u16, Vec<u8>),
    Interrupt(u8, Registers),
}

impl Script {
    /// Reads and parses a whole script; `-` is standard input. Any failure has exit status 2.
    pub fn load(path: &Path, catalog: &Catalog) -> Result<Self, Error> {
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { "standard input".into() } else { path.display().to_string() };
        let bytes = if is_stdin { read_limited(std::io::stdin()) } else { read_file(path) };
        let script =
            Self { folder: path.parent().unwrap_or(path).into(), name: name.clone(), ..Self::default() };
        let source = bytes.map(|bytes| text::decode(&bytes)).map_err(|cause| Error::file(&name, &cause));
        source.and_then(|source| script.parse(&source, catalog)).map_err(|error| error.with_status(2))
    }

    /// The script of a headless run that was given none: it lets the program finish.
    pub fn until_exit(has_program: bool) -> Self {
        let step = Step { line: 0, command: Command::WaitExit(parse::EXIT_LIMIT) };
        Self { steps: Vec::from_iter(has_program.then_some(step)), ..Self::default() }
    }

    /// Lets the command line override what the script says to boot.
    pub fn override_with(&mut self, options: Options, command: Vec<String>) {
        self.options = options.or(std::mem::take(&mut self.options));
        if !command.is_empty() {
            self.command = command;
        }
    }

    pub fn boot(&mut self, catalog: &Catalog) -> Result<Session, Error> {
        let storage = match (self.drive.take(), &self.options.drive) {
            (Some(_), Some(_)) => {
                return Err(Error::usage(format!("{} lays out its own drive; leave out --drive", self.name)));
            }
            (Some(memory), None) => Box::new(memory),
            (None, _) => self.options.storage()?,
        };
        Session::start(&self.options, &self.options.config(), storage, catalog, &self.command)
    }
}
