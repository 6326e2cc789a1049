//! `b800 serve`: a machine with no screen, whose lines answer telnet callers.

use super::folder::never_wait_for_locks;
use super::launch::Setting;
use super::network::Network;
use super::options::{Options, users_folder};
use super::pacer::Pacer;
use super::session::Session;
use super::shutdown;
use super::streams::say;
use crate::Error;
use crate::hardware::clock::Time;
use crate::pc::Catalog;
use crate::pc::line::SERVER_VARIABLE;
use crate::script::Layout;

/// Time enough for a program that refuses to start to say why.
const START_TIME: Time = Time::from_secs(60);

pub fn run(options: Options, listen: &str, command: &[String], catalog: &Catalog) -> Result<u8, Error> {
    shutdown::take_signals_as_normal();
    never_wait_for_locks();
    let (mut options, mut command) = (options.live(), command.to_vec());
    Setting { usual_drive: users_folder(), ..Setting::default() }.resolve(
        &mut options,
        &mut command,
        catalog,
    )?;
    let options = options.on_users_drive()?;
    let speed = options.speed.unwrap_or(1.0);
    let mut config = options.config();
    config.environment.insert(SERVER_VARIABLE.into(), speed.to_string());
    let mut network = Network::new(Some(listen))?;
    let mut session = Session::start(&options, &config, options.mounts(Layout::new())?, catalog, &command)?;
    let status = check_start(&mut session, catalog).and_then(|()| serve(&mut session, &mut network, speed));
    session.finish_with(status)
}

fn check_start(session: &mut Session, catalog: &Catalog) -> Result<(), Error> {
    if session.machine.pc().system().lines.is_answered {
        return Ok(());
    }
    session.run_until(START_TIME)?;
    let failure = session.machine.outcome().and_then(|outcome| outcome.clone().err());
    let hint = match catalog.0.iter().find(|program| program.takes_callers) {
        Some(program) => format!("; try `b800 serve {}`", program.name),
        None => String::new(),
    };
    Err(failure.unwrap_or_else(|| Error::usage(format!("that program takes no callers{hint}"))))
}

fn serve(session: &mut Session, network: &mut Network, speed: f64) -> Result<u8, Error> {
    network.address().into_iter().for_each(|address| say(&format!("Listening on {address}")));
    let mut pacer = Pacer::new(speed);
    loop {
        session.run_slice(pacer.target(session.machine.now()))?;
        network.exchange(session)?;
        if let Some(outcome) = session.machine.outcome() {
            return outcome.clone();
        }
        network.wait(pacer.until(session.machine.next_event()));
    }
}
