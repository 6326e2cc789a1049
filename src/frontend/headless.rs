//! `b800 headless`: a script with no display and no sound device.

use super::gdb::Gdb;
use crate::Error;
use crate::hardware::clock::Time;
use crate::os::native::{self, Native};
use crate::os::network::Network;
use crate::os::scripts;
use crate::pc::Catalog;
use crate::script::{Artifacts, Script};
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

/// Lets time pass for a script. An offline one never waits for the host.
pub(super) fn pace(
    network: &mut Option<Network>,
    is_offline: bool,
) -> impl FnMut(&mut Session, Time) -> Result<(), Error> {
    move |session, end| {
        if is_offline { session.run_until(end) } else { advance_online(network, session, end) }
    }
}

pub(super) fn start(script: &mut Script, catalog: &Catalog, can_ask: bool) -> Result<Session, Error> {
    script.resolve(&Native, catalog, &Lookup { default_drive: None, can_ask })?;
    scripts::start(script, catalog)
}

/// Boots and runs a script to its end, and returns the exit status. `show` and `peek` print on `output`.
pub fn run(
    mut script: Script,
    catalog: &Catalog,
    output: &mut dyn Write,
    artifacts: Option<&mut Artifacts>,
    gdb_address: Option<&str>,
) -> Result<u8, Error> {
    let can_ask = script.is_user_supplied();
    let mut session = start(&mut script, catalog, can_ask)?;
    let mut gdb = Gdb::listen(gdb_address, &script, &mut session)?;
    let mut network = None;
    let mut advance = pace(&mut network, script.is_offline);
    let status = script.run(&mut session, &Native, output, artifacts, &mut |session, end| match &mut gdb {
        Some(gdb) => gdb.advance(session, end, &mut advance),
        None => advance(session, end),
    });
    if let Some(gdb) = gdb {
        gdb.finish(&mut session, &status);
    }
    native::finish(session, status)
}
