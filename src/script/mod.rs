//! Scripts: the language, running it against a machine, recordings and snapshots.

mod arguments;
mod checks;
mod command;
#[cfg(not(target_family = "wasm"))]
mod debug_commands;
mod drive_recorder;
mod fixture;
mod includes;
#[cfg(not(target_family = "wasm"))]
mod interpreter;
mod layout;
mod mask;
mod migrate;
mod mouse;
mod pad;
mod parse;
mod pattern;
mod recording;
mod references;
mod runner;
pub mod snapshot;
mod steps;
mod target;
pub mod tidy;
mod words;

#[cfg(not(target_family = "wasm"))]
pub use debug_commands::parse_debug_command;
#[cfg(not(target_family = "wasm"))]
pub use interpreter::Interpreter;
pub use recording::Recording;
pub use references::References;
pub use runner::{Artifacts, Runner};
pub use words::quote;

use crate::Error;
use crate::pc::Catalog;
use crate::session::{Files, Host, Launch, Lookup, Options, Output};
use crate::vfs::{DRIVE_C, drive_letter};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use steps::Steps;

/// The version of the script language, which recordings also use.
pub const VERSION: u32 = 1;

/// Reads a file that a script line names. The error includes the path.
fn read_host_file(files: &dyn Files, path: &Path) -> Result<Vec<u8>, String> {
    files.read(path).map_err(|cause| Error::file(path.display(), &cause).to_string())
}

#[derive(Default)]
pub struct Script {
    /// The name in error messages.
    name: String,
    /// The machine that it describes. Its snapshots and the files that it copies are in `launch.folder`.
    pub launch: Launch,
    /// The file and line of the `run` that gave the command.
    run_location: Option<String>,
    /// No real call is made: the script plays the far end of any line itself.
    pub is_offline: bool,
    /// The host files that it reads, itself among them, and those that its commands write.
    pub inputs: BTreeSet<PathBuf>,
    pub outputs: BTreeSet<Output>,
    steps: Steps,
    /// Whether it checks the sound.
    listens: bool,
    /// Whether it may go back, so that the machine has to keep its past.
    pub needs_past: bool,
}

impl Script {
    /// The default script of a headless run, which waits for the program to exit.
    pub fn until_exit(has_program: bool) -> Self {
        let mut script = Self::default();
        if has_program {
            script.steps.push(&includes::Source::default(), 0, "wait-exit");
        }
        script
    }

    /// Lets the command line override what the script says to boot.
    pub fn override_with(&mut self, options: Options, command: Vec<String>) {
        self.launch.options = options.or(std::mem::take(&mut self.launch.options));
        if !command.is_empty() {
            self.launch.command = command;
            self.run_location = None;
        }
    }

    /// Lets another `run` line follow.
    pub fn forget_run_line(&mut self) {
        if self.run_location.take().is_some() {
            self.launch.command.clear();
        }
    }

    /// False for the default script, which cannot press keys.
    pub fn is_user_supplied(&self) -> bool {
        !self.name.is_empty()
    }

    /// Whether it starts no program and has no command to carry out.
    pub fn is_empty(&self) -> bool {
        self.launch.command.is_empty() && self.steps.is_empty()
    }

    /// Fails if the options name a drive that the script lays out itself.
    pub fn check_layout(&self) -> Result<(), Error> {
        let Launch { options, layout, .. } = &self.launch;
        let option = match options.mount.iter().find(|(drive, _)| layout.contains_key(drive)) {
            Some((drive, _)) => format!("--mount {}", drive_letter(*drive)),
            None if layout.contains_key(&DRIVE_C) && options.drive.is_some() => "--drive".into(),
            None => return Ok(()),
        };
        Err(Error::usage(format!("{} lays out its own drive; leave out {option}", self.name)))
    }

    /// Finds the program, and the drives that come with it. An error names the line of the `run`.
    pub fn resolve(&mut self, host: &dyn Host, catalog: &Catalog, lookup: &Lookup) -> Result<(), Error> {
        self.check_layout()?;
        self.launch.resolve(host, catalog, lookup).map_err(|error| match &self.run_location {
            Some(place) if place.is_empty() => error.context("run"),
            Some(place) => error.context(format!("{place}: run")),
            None => error,
        })
    }
}
