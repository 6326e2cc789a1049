//! `b800 headless`: a script with no display and no sound device.

use crate::Error;
use crate::hardware::clock::Time;
use crate::os::native::{self, Native};
use crate::os::network::Network;
use crate::os::scripts;
use crate::pc::Catalog;
use crate::render::png;
use crate::script::snapshot::Snapshot;
use crate::script::{Script, failure_report};
use crate::session::{Lookup, Session};
use std::io::Write;

/// Runs at full speed, except during a network call, since the other end runs in real time.
fn advance_online(network: &mut Option<Network>, session: &mut Session, end: Time) -> Result<(), Error> {
    if !session.machine.has_outgoing_call() {
        session.run_slice(end)?;
        session.sync_clock();
        return Ok(());
    }
    let network = match network {
        Some(network) => network,
        None => network.insert(Network::new(None)?),
    };
    network.run_round(session, end)
}

/// What a run leaves for the test report.
#[derive(Default)]
pub struct Artifacts {
    /// The snapshots that the script took.
    pub shots: Vec<Snapshot>,
    /// If the run failed: the last screen as a PNG, and a description of what a binary was doing.
    pub last_picture: Option<Vec<u8>>,
    pub failure_report: Option<String>,
}

/// Boots and runs a script to its end, and returns the exit status. `show` and `peek` print on `output`.
pub fn run(
    mut script: Script,
    catalog: &Catalog,
    output: &mut dyn Write,
    mut artifacts: Option<&mut Artifacts>,
) -> Result<u8, Error> {
    script.resolve(&Native, catalog, &Lookup { default_drive: None, can_ask: script.is_user_supplied() })?;
    let mut session = scripts::start(&script, catalog)?;
    let mut network = None;
    let pace = &mut |session: &mut Session, end| {
        if script.is_offline { session.run_until(end) } else { advance_online(&mut network, session, end) }
    };
    let shots = artifacts.as_mut().map(|artifacts| &mut artifacts.shots);
    let status = script.run(&mut session, &Native, output, shots, pace);
    if let Some(artifacts) = artifacts.filter(|_| status != Ok(0)) {
        artifacts.last_picture = Some(png::screenshot(&session.machine));
        artifacts.failure_report = failure_report(&session.machine);
    }
    native::finish(session, status)
}
