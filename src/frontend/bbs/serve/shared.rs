//! One machine with no screen, whose program answers all the lines.

use super::ServeOptions;
use crate::Error;
use crate::frontend::bbs::call::Offer;
use crate::frontend::bbs::call::trial::STEP;
use crate::hardware::clock::Time;
use crate::os::folder::never_wait_for_locks;
use crate::os::native;
use crate::os::network::Network;
use crate::os::network::call_log::CallLog;
use crate::os::network::limiter::CallLimiter;
use crate::os::network::limits::Limits;
use crate::os::shutdown;
use crate::os::streams::print_line;
use crate::session::Launch;
use crate::session::Session;
use std::time::{Duration, Instant};

/// Time enough for a program that refuses to start to say why.
const START_TIME: Time = Time::from_secs(60);
/// How long a host that a door has started outlives its last caller.
const VACANCY: Duration = Duration::from_secs(300);

pub fn run(
    how: &ServeOptions,
    offer: &Offer,
    program: &str,
    limiter: CallLimiter,
    log: CallLog,
) -> Result<u8, Error> {
    shutdown::treat_signals_as_success()?;
    never_wait_for_locks();
    let mut launch = Launch::new(offer.options.clone().live(), offer.command.clone());
    launch.settings.server_speed = Some(offer.speed());
    let mut network = Network::new(Some(&how.listen))?;
    // Such a program has an idle limit of its own.
    let limits = Limits {
        time: how.call.time_limit.unwrap_or_default(),
        idle: how.call.idle_limit.unwrap_or_default(),
    };
    network.set_limits(limiter, limits, offer.speed(), log);
    let mut session = native::start(&launch, &offer.catalog)?;
    let status =
        check_start(&mut session).and_then(|()| serve(how, offer, program, &mut session, &mut network));
    native::finish(session, status)
}

fn check_start(session: &mut Session) -> Result<(), Error> {
    while session.machine.now() < START_TIME && session.machine.is_running() {
        if session.machine.is_answering() {
            return Ok(());
        }
        session.run_until(session.machine.now() + STEP)?;
    }
    let failure = session.machine.outcome().and_then(|outcome| outcome.clone().err());
    Err(failure.unwrap_or_else(|| Error::usage("that program takes no callers")))
}

fn serve(
    how: &ServeOptions,
    offer: &Offer,
    program: &str,
    session: &mut Session,
    network: &mut Network,
) -> Result<u8, Error> {
    let announcement = network.address().and_then(|address| offer.nodes.announce_host(program, address).ok());
    if let Some(address) = network.address() {
        print_line(&format!("Listening on {address}"));
    }
    let mut last_used = Instant::now();
    session.sync_clock();
    loop {
        network.run_round(session, Time::NEVER)?;
        if let Some(outcome) = session.machine.outcome() {
            return outcome.clone();
        }
        let is_wanted =
            || last_used.elapsed() < VACANCY && announcement.as_ref().is_some_and(|own| own.can_be_found());
        if network.has_connections() {
            last_used = Instant::now();
        } else if how.for_doors && !is_wanted() {
            return Ok(0);
        }
    }
}
