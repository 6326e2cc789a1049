//! Runs one script as a test.

use crate::Error;
use crate::frontend::headless;
use crate::os::scripts;
use crate::pc::Catalog;
use crate::script::snapshot::Snapshot;
use crate::script::{Artifacts, Script};
use crate::session::{Options, Persistence};
use crate::vfs::has_archive_name;
use std::path::Path;
use std::time::Instant;

#[derive(Default)]
pub struct TestResult {
    pub name: String,
    /// Why it has failed, apart from snapshots that are missing or differ.
    pub error: Option<Error>,
    pub artifacts: Artifacts,
    pub output: String,
    pub seconds: f64,
}

/// The script as a test, which writes to no drive. `options` override its own.
pub fn load(path: &Path, options: &Options) -> Result<Script, Error> {
    let mut script = scripts::load(path)?;
    if script.is_empty() {
        return Err(
            Error::new("the script is empty: it runs nothing and checks nothing").context(path.display())
        );
    }
    // Other commands create a missing folder, so here it is an empty drive.
    script.launch.options.drive.take_if(|drive| !drive.exists() && !has_archive_name(drive));
    script.override_with(Options { persistence: Persistence::Nothing, ..options.clone() }, Vec::new());
    Ok(script)
}

impl TestResult {
    pub fn of(path: &Path, options: &Options, with_coverage: bool, catalog: &Catalog) -> Self {
        let started = Instant::now();
        let mut result = Self { name: path.display().to_string(), ..Self::default() };
        result.artifacts.coverage = with_coverage.then(Default::default);
        result.error = result.run(path, options, catalog).err();
        result.seconds = started.elapsed().as_secs_f64();
        result
    }

    fn run(&mut self, path: &Path, options: &Options, catalog: &Catalog) -> Result<(), Error> {
        let script = load(path, options)?;
        let mut output = Vec::new();
        let status = headless::run(script, catalog, &mut output, Some(&mut self.artifacts), None);
        self.output = String::from_utf8_lossy(&output).into();
        match status.map_err(|error| error.with_status(1))? {
            0 => Ok(()),
            status => {
                let mut message = format!("the program ended with status {status}");
                message.extend(self.artifacts.failure_report.iter().map(|report| format!("\n{report}")));
                Err(Error::new(message))
            }
        }
    }

    /// The snapshots that are missing or differ.
    pub fn changed_shots(&self) -> impl Iterator<Item = &Snapshot> {
        self.artifacts.shots.iter().filter(|shot| shot.change.is_some())
    }

    /// One error that lists every reason why the test failed.
    pub fn failure(&self) -> Option<Error> {
        let message =
            |shot: &Snapshot| Some(format!("{}: {}", shot.request.location, shot.failure_message()?));
        let mut causes: Vec<String> = self.changed_shots().filter_map(message).collect();
        causes.extend(self.error.as_ref().map(Error::to_string));
        let status = self.error.as_ref().map_or(1, Error::status);
        (!causes.is_empty()).then(|| Error::new(causes.join("\n")).with_status(status))
    }
}
