//! `b800 tidy`: rewrites a recording with `type`, `key` and `wait` commands.

use crate::Error;
use crate::os::capture::save;
use crate::os::native::Native;
use crate::os::streams::{notify, print_line};
use crate::os::{outputs, scripts};
use crate::pc::Catalog;
use crate::script::tidy::{Booted, Pacing, tidy};
use crate::session::{Lookup, Options, Output, Persistence};
use clap::Args;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct TidyOptions {
    /// What --record has written, or - for standard input
    recording: PathBuf,
    /// Write the script here, and not to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// Starts a dry run, which changes nothing on the host.
fn boot(text: &str, path: &Path, catalog: &Catalog) -> Result<Booted, Error> {
    let mut script = scripts::parse(text, path)?;
    let options = script.launch.options.without_captures();
    script.launch.options = Options { persistence: Persistence::Nothing, ..options };
    script.resolve(&Native, catalog, &Lookup { default_drive: None, can_ask: true })?;
    let mut session = scripts::start(&script, catalog)?;
    // Each replay would print its notices again.
    session.keeps_notices = true;
    Ok((script, session, scripts::read_only_files()))
}

pub fn run(args: TidyOptions, catalog: &Catalog) -> Result<u8, Error> {
    let TidyOptions { recording, output } = &args;
    let written = output.clone().map(|path| Output { asked_by: "--output", path, extension: "script" });
    outputs::check(written.as_slice(), [recording.as_path()])?;
    let original = scripts::read(recording)?;
    let (text, pacing) =
        tidy(&original, &scripts::name_of(recording), &|text| boot(text, recording, catalog))?;
    match output {
        Some(path) => save(path, text.as_bytes())?,
        None => print_line(text.trim_end()),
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
