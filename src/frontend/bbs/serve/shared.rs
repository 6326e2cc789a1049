//! Serves all callers on one machine, whose program is multi-user.

use super::ServeOptions;
use crate::Error;
use crate::frontend::bbs::call::Service;
use crate::frontend::bbs::call::dry_run::STEP;
use crate::hardware::clock::Time;
use crate::os::folder::never_wait_for_locks;
use crate::os::native;
use crate::os::network::Network;
use crate::os::network::call_log::CallLog;
use crate::os::shutdown;
use crate::os::streams::print_line;
use crate::session::{Launch, Session};
use std::time::{Duration, Instant};

/// The program must begin to answer calls, or fail, within this time.
const START_TIME: Time = Time::from_secs(60);
/// A host that a door started exits this long after its last caller.
const IDLE_HOST_TIMEOUT: Duration = Duration::from_secs(300);

pub fn run(args: &ServeOptions, service: &Service, program: &str) -> Result<u8, Error> {
    let log = if args.for_doors { CallLog::default() } else { CallLog::open(args.call.log.as_deref())? };
    shutdown::treat_signals_as_success()?;
    never_wait_for_locks();
    let mut launch = Launch::new(service.options.clone().live(), service.command.clone());
    launch.settings.server_speed = Some(service.speed());
    let mut network = Network::new(Some(&args.listen))?;
    // There is no default idle limit, since a multi-user program has its own.
    network.set_limits(args.limiter(), args.call.limits(Duration::ZERO), service.speed(), log);
    let mut session = native::start(&launch, &service.catalog)?;
    let status =
        check_start(&mut session).and_then(|()| serve(args, service, program, &mut session, &mut network));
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
    args: &ServeOptions,
    service: &Service,
    program: &str,
    session: &mut Session,
    network: &mut Network,
) -> Result<u8, Error> {
    let mut announcement = None;
    if let Some(address) = network.address() {
        announcement = service.nodes.announce_host(program, address).ok();
        print_line(&format!("Listening on {address}"));
    }
    let mut last_used = Instant::now();
    session.sync_clock();
    loop {
        network.run_round(session, Time::NEVER)?;
        if let Some(outcome) = session.machine.outcome() {
            return outcome.clone();
        }
        let is_announced = || announcement.as_ref().is_some_and(|own| own.can_be_found());
        if network.has_connections() {
            last_used = Instant::now();
        } else if args.for_doors && (last_used.elapsed() >= IDLE_HOST_TIMEOUT || !is_announced()) {
            return Ok(0);
        }
    }
}
