//! `b800 tidy`: writes a recording again in `type`, `key` and `wait`.

use super::playback::{self, Disk};
use super::session::Session;
use crate::Error;
use crate::hardware::clock::Time;
use crate::machine::{Input, Machine};
use crate::os::capture::save;
use crate::os::options::Options;
use crate::os::outputs;
use crate::os::streams::{notify, say};
use crate::pc::Catalog;
use crate::script::snapshot::Request;
use crate::script::tidy::{Booted, Pacing, tidy};
use crate::script::{Files, Output, Stage};
use crate::vfs::Storage;
use clap::Args;
use std::io;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct TidyOptions {
    /// What --record has written, or - for standard input
    recording: PathBuf,
    /// Write the script here, and not to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// A replay that leaves nothing behind.
struct Rehearsal(Session);

impl Stage for Rehearsal {
    fn machine(&self) -> &Machine {
        &self.0.machine
    }

    fn advance(&mut self, end: Time) -> Result<(), Error> {
        self.0.run_until(end)
    }

    fn input(&mut self, input: Input) -> Result<(), Error> {
        self.0.input(input)
    }

    fn note_command(&mut self, _: &str) -> Result<(), Error> {
        Ok(())
    }

    fn settle(&mut self) {
        self.0.machine.settle();
    }

    fn print(&mut self, _: &[u8]) -> Result<(), Error> {
        Ok(())
    }

    fn save_state(&mut self, _: &Path) -> Result<(), Error> {
        Ok(())
    }

    fn snapshot(&mut self, _: Request) -> Result<(), Error> {
        Ok(())
    }
}

struct ReadOnly(Disk);

impl Files for ReadOnly {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.read(path)
    }

    fn open_folder(&self, path: &Path) -> io::Result<Box<dyn Storage>> {
        self.0.open_folder(path)
    }

    fn write(&self, _: &Path, _: &[u8]) -> Result<(), Error> {
        Ok(())
    }

    fn discard(&self, _: &Path) {}
}

fn boot(text: &str, path: &Path, catalog: &Catalog) -> Result<Booted, Error> {
    let mut script = playback::parse(text, path)?;
    script.options =
        Options { is_drive_fixture: true, are_mounts_fixtures: true, ..script.options.without_captures() };
    playback::resolve(&mut script, None, true, catalog)?;
    let mut session = playback::boot(&mut script, catalog)?;
    // Each replay would give its notices again.
    session.is_attended = true;
    Ok((script, Box::new(Rehearsal(session)), Box::new(ReadOnly(Disk::default()))))
}

pub fn run(how: TidyOptions, catalog: &Catalog) -> Result<u8, Error> {
    let TidyOptions { recording, output } = &how;
    let written = output.clone().map(|path| Output { asked_by: "--output", path, extension: "script" });
    outputs::check(written.as_slice(), [recording.as_path()])?;
    let original = playback::read(recording)?;
    let (text, pacing) =
        tidy(&original, &playback::name_of(recording), &|text| boot(text, recording, catalog))?;
    match output {
        Some(path) => save(path, text.as_bytes())?,
        None => say(text.trim_end()),
    }
    let form = match pacing {
        Pacing::Waits => "",
        Pacing::Times => "; the run depends on when its keys came, so their times are kept",
        Pacing::Exact => "; the run depends on each press and release, so they are kept",
    };
    let (before, after) = (original.lines().count(), text.lines().count());
    notify(format!("{before} lines became {after}, and a replay has the same result{form}"));
    Ok(0)
}
