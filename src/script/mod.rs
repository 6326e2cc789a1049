//! Scripts: the language, running it against a machine, recordings and snapshots.
//!
//! Paths are only names here. A host lends its files as [`Files`], and a running machine as a [`Stage`].

mod arguments;
mod checks;
mod command;
mod drive_watch;
mod fixture;
mod includes;
mod layout;
mod mask;
mod mouse;
mod options;
mod parse;
mod pattern;
mod recording;
mod runner;
pub mod snapshot;
mod steps;
mod survey;
mod target;
pub mod tidy;
mod words;

pub use layout::Layout;
pub use options::{AdapterName, Options, Output, PhosphorName};
pub use recording::Recording;
pub use runner::{Runner, Stage, account};
pub use survey::Survey;
pub use words::quote;

use crate::Error;
use crate::pc::HostFiles;
use crate::vfs::{DRIVE_C, Storage, drive_letter};
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use steps::Steps;

/// Of the script language, and so of recordings.
pub const VERSION: u32 = 1;

/// The files that a script names.
pub trait Files {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
    /// A folder or a zip file, for reading. Its dates are the same on every host.
    fn open_folder(&self, _: &Path) -> io::Result<Box<dyn Storage>> {
        Err(io::ErrorKind::Unsupported.into())
    }
    /// Also makes any folders that lead to it.
    fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), Error>;
    /// A file that is not there, or will not go, is no failure.
    fn discard(&self, path: &Path);
}

#[derive(Default)]
pub struct Script {
    /// As errors name it.
    name: String,
    /// Where its snapshots and the files that it copies lie.
    pub folder: PathBuf,
    pub options: Options,
    pub command: Vec<String>,
    /// The file and line of the `run` that gave the command.
    run_place: Option<String>,
    /// No real call is made: the script plays the far end of any line itself.
    pub is_offline: bool,
    /// They stand in for the host's own files of those names.
    pub host_files: HostFiles,
    pub layout: Layout,
    /// The host files that it reads, itself among them, and those that its commands write.
    pub inputs: BTreeSet<PathBuf>,
    pub outputs: BTreeSet<Output>,
    steps: Steps,
    /// Whether it checks the speaker.
    listens: bool,
}

impl Script {
    /// The script of a headless run that was given none: it lets the program finish.
    pub fn until_exit(has_program: bool) -> Self {
        let mut script = Self::default();
        if has_program {
            script.steps.push_own("wait-exit");
        }
        script
    }

    /// Lets the command line override what the script says to boot.
    pub fn override_with(&mut self, options: Options, command: Vec<String>) {
        self.options = options.or(std::mem::take(&mut self.options));
        if !command.is_empty() {
            self.command = command;
            self.run_place = None;
        }
    }

    /// Whether it can press a key, as the script of a run that was given none cannot.
    pub fn is_written(&self) -> bool {
        !self.name.is_empty()
    }

    /// Whether it starts no program and has no command to carry out.
    pub fn is_empty(&self) -> bool {
        self.command.is_empty() && self.steps.is_empty()
    }

    /// Fails if the options name a drive that the script lays out itself.
    pub fn check_layout(&self) -> Result<(), Error> {
        let option = match self.options.mount.iter().find(|(drive, _)| self.layout.contains_key(drive)) {
            Some((drive, _)) => format!("--mount {}", drive_letter(*drive)),
            None if self.layout.contains_key(&DRIVE_C) && self.options.drive.is_some() => "--drive".into(),
            None => return Ok(()),
        };
        Err(Error::usage(format!("{} lays out its own drive; leave out {option}", self.name)))
    }

    /// `error` about the program, with the place of the `run` that named it.
    pub fn at_run(&self, error: Error) -> Error {
        match &self.run_place {
            Some(place) => error.context(format!("{place}: run")),
            None => error,
        }
    }
}
