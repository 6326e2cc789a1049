//! One script as a test.

use crate::Error;
use crate::frontend::headless::{self, Evidence};
use crate::os::scripts;
use crate::pc::Catalog;
use crate::script::snapshot::Snapshot;
use crate::session::{Options, Persistence};
use std::path::Path;
use std::time::Instant;

#[derive(Default)]
pub struct Verdict {
    pub name: String,
    /// Why it has failed, apart from snapshots that are missing or differ.
    pub error: Option<Error>,
    pub evidence: Evidence,
    pub output: String,
    pub seconds: f64,
}

impl Verdict {
    /// `options` override the script's.
    pub fn of(path: &Path, options: &Options, catalog: &Catalog) -> Self {
        let started = Instant::now();
        let mut verdict = Self { name: path.display().to_string(), ..Self::default() };
        verdict.error = verdict.run(path, options, catalog).err();
        verdict.seconds = started.elapsed().as_secs_f64();
        verdict
    }

    fn run(&mut self, path: &Path, options: &Options, catalog: &Catalog) -> Result<(), Error> {
        let mut script = scripts::load(path)?;
        if script.is_empty() {
            return Err(Error::new(format!(
                "{}: the script is empty: it runs nothing and checks nothing",
                self.name
            )));
        }
        script.override_with(Options { persistence: Persistence::Nothing, ..options.clone() }, Vec::new());
        let mut output = Vec::new();
        let status = headless::run(script, catalog, &mut output, Some(&mut self.evidence));
        self.output = String::from_utf8_lossy(&output).into();
        match status.map_err(|error| error.with_status(1))? {
            0 => Ok(()),
            status => {
                let failure_report = self
                    .evidence
                    .failure_report
                    .as_ref()
                    .map_or(String::new(), |failure_report| format!("\n{failure_report}"));
                Err(Error::new(format!("the program ended with status {status}{failure_report}")))
            }
        }
    }

    /// The snapshots that are missing or differ.
    pub fn changed_shots(&self) -> impl Iterator<Item = &Snapshot> {
        self.evidence.shots.iter().filter(|shot| shot.change.is_some())
    }

    /// All that is wrong with it.
    pub fn failure(&self) -> Option<Error> {
        let complaint =
            |shot: &Snapshot| Some(format!("{}: {}", shot.request.location, shot.failure_message()?));
        let mut causes: Vec<String> = self.changed_shots().filter_map(complaint).collect();
        causes.extend(self.error.as_ref().map(Error::to_string));
        let status = self.error.as_ref().map_or(1, Error::status);
        (!causes.is_empty()).then(|| Error::new(causes.join("\n")).with_status(status))
    }
}
