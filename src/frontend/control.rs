//! `b800 control`: a script's lines from standard input, each answered at once with a line of JSON.

use super::headless;
use crate::error::{Error, ErrorKind};
use crate::os::native::{self, Native};
use crate::os::network::Network;
use crate::os::streams::print_line;
use crate::os::{outputs, shutdown};
use crate::pc::Catalog;
use crate::script::{Interpreter, Script};
use crate::session::Session;
use crate::text;
use crate::vfs::LARGEST_FILE;
use serde::Serialize;
use std::io::{BufRead, Read, Write};
use std::path::PathBuf;

/// A machine that is driven line by line. It starts with the first line that needs it.
pub(super) struct Driver<'a> {
    pub interpreter: Interpreter<'static>,
    pub session: Option<Session>,
    network: Option<Network>,
    catalog: &'a Catalog,
}

impl<'a> Driver<'a> {
    pub fn new(script: Script, catalog: &'a Catalog) -> Self {
        Self { interpreter: Interpreter::new(script, &Native), session: None, network: None, catalog }
    }

    /// Runs the steps that have been read.
    pub fn run(&mut self, output: &mut dyn Write) -> Result<(), Error> {
        let script = self.interpreter.script();
        let session = match &mut self.session {
            Some(session) => session,
            None => {
                // Another `run` line may then name a program that exists.
                let started =
                    headless::start(script, self.catalog, true).inspect_err(|_| script.forget_run_line());
                self.session.insert(started?)
            }
        };
        // What starts the machine has checked the files so far.
        if !script.outputs.is_empty() {
            let mut written = script.launch.options.captures();
            written.extend(std::mem::take(&mut script.outputs));
            outputs::check(&written, script.inputs.iter().map(PathBuf::as_path))?;
        }
        let mut pace = headless::pace(&mut self.network, script.is_offline);
        self.interpreter.run(session, output, &mut pace)
    }

    pub fn execute(&mut self, line: &str, output: &mut dyn Write) -> Result<(), Error> {
        if !self.interpreter.read(line)? {
            return Ok(());
        }
        let result = self.run(output);
        self.interpreter.skip();
        result
    }

    pub fn finish(self) -> Result<u8, Error> {
        self.session.map_or(Ok(0), |session| native::finish(session, Ok(0)))
    }
}

/// The next line of standard input, or `None` at its end. One that is too long is skipped, and is an error.
pub(super) fn read_line() -> Result<Option<Result<String, Error>>, Error> {
    let (mut input, mut bytes) = (std::io::stdin().lock(), Vec::new());
    let failed = |cause| Error::file("standard input", &cause);
    match input.by_ref().take(LARGEST_FILE + 1).read_until(b'\n', &mut bytes).map_err(failed)? as u64 {
        0 => Ok(None),
        length if length > LARGEST_FILE && !bytes.ends_with(b"\n") => {
            input.skip_until(b'\n').map_err(failed)?;
            Ok(Some(Err(Error::usage(format!("the line is longer than {} MB", LARGEST_FILE >> 20)))))
        }
        _ => Ok(Some(Ok(text::decode(&bytes).trim().replace('\n', " ")))),
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Answer {
    Done { ok: bool, output: String, time: f64 },
    Failed { ok: bool, error: String },
}

fn answer(driver: &mut Driver, line: Result<String, Error>) -> Answer {
    let mut output = Vec::new();
    match line.and_then(|line| driver.execute(&line, &mut output)) {
        Ok(()) => {
            let micros = driver.session.as_ref().map_or(0, |session| session.machine.now().as_micros());
            Answer::Done {
                ok: true,
                output: String::from_utf8_lossy(&output).into(),
                time: micros as f64 / 1e6,
            }
        }
        Err(error) => {
            let mut lines = vec![error.to_string()];
            match &mut driver.session {
                Some(session) if error.kind() != ErrorKind::Usage => {
                    lines.extend(driver.interpreter.report(session))
                }
                _ => {}
            }
            Answer::Failed { ok: false, error: lines.join("\n") }
        }
    }
}

/// `script` describes the machine, and has no steps.
pub fn run(script: Script, catalog: &Catalog) -> Result<u8, Error> {
    let mut driver = Driver::new(script, catalog);
    while let Some(line) = read_line()? {
        let answer = answer(&mut driver, line);
        if shutdown::check().is_err() {
            break;
        }
        print_line(&serde_json::to_string(&answer).map_err(|cause| Error::new(cause.to_string()))?);
    }
    driver.finish()
}
