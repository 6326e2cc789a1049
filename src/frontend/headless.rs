//! `b800 headless`: a script with no display and no sound device.

use super::pacer::Pacer;
use super::playback::{self, Pace, Playback};
use super::session::Session;
use crate::Error;
use crate::hardware::clock::Time;
use crate::os::network::Network;
use crate::pc::Catalog;
use crate::pc::line::FIRST_DIALLED;
use crate::render::png;
use crate::script::snapshot::Shot;
use crate::script::{Script, account};
use std::io::Write;

/// Time passes as fast as it can, except while the machine is on a call: the far end lives in real time.
struct Headless {
    may_dial: bool,
    speed: f64,
    network: Option<Network>,
    /// Only during a call, so that the time before it does not count.
    pacer: Option<Pacer>,
}

fn is_on_a_call(session: &Session) -> bool {
    session.machine.pc().system().lines.states.range(FIRST_DIALLED..).any(|(_, line)| line.dropped.is_none())
}

impl Pace for Headless {
    fn advance(&mut self, session: &mut Session, end: Time) -> Result<(), Error> {
        if !self.may_dial {
            return session.run_until(end);
        }
        if !is_on_a_call(session) {
            self.pacer = None;
            return session.run_slice(end);
        }
        let network = match &mut self.network {
            Some(network) => network,
            none => none.insert(Network::new(None)?),
        };
        let now = session.machine.now();
        let pacer = self.pacer.get_or_insert_with(|| {
            let mut pacer = Pacer::new(self.speed);
            pacer.rebase(now);
            pacer
        });
        network.exchange(session)?;
        network.wait(pacer.until(session.machine.next_event().min(end)));
        session.run_slice(pacer.target(now).min(end))?;
        network.exchange(session)
    }
}

/// What a test keeps of a run.
#[derive(Default)]
pub struct Evidence {
    /// They have not been judged.
    pub shots: Vec<Shot>,
    /// Of a run that did not end with 0: the last screen as a PNG, and what a binary was doing.
    pub last_picture: Option<Vec<u8>>,
    pub account: Option<String>,
}

/// Boots and runs a script to its end, and returns the exit status. `show` and `peek` print on `output`.
pub fn run(
    mut script: Script,
    catalog: &Catalog,
    output: &mut dyn Write,
    mut evidence: Option<&mut Evidence>,
) -> Result<u8, Error> {
    let can_ask = script.is_written();
    playback::resolve(&mut script, None, can_ask, catalog)?;
    let mut session = playback::boot(&mut script, catalog)?;
    let pace = &mut Headless {
        may_dial: !script.is_offline,
        speed: script.options.speed.unwrap_or(1.0),
        network: None,
        pacer: None,
    };
    let shots = evidence.as_mut().map(|evidence| &mut evidence.shots);
    let status = Playback { session: &mut session, pace, output, shots }.run(&script);
    if let Some(evidence) = evidence.filter(|_| status != Ok(0)) {
        evidence.last_picture = Some(png::screenshot(&session.machine));
        evidence.account = account(&session.machine);
    }
    session.finish_with(status)
}
