//! `b800 serve`: a machine with no screen, whose lines answer telnet callers.

mod connection;
mod network;
mod telnet;

pub use network::Network;

use super::folder::read_file;
use super::live::Pacer;
use super::options::Options;
use super::session::Session;
use super::streams::say;
use crate::Error;
use crate::dos::text;
use crate::hardware::clock::Time;
use crate::machine::Config;
use crate::pc::Catalog;
use crate::pc::line::{GALAXY_VARIABLE, SERVER_VARIABLE};
use signal_hook::consts::{SIGINT, SIGTERM};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// However far the machine lags, the sockets are served after this much of its time.
const SLICE: Time = Time::from_millis(20);
/// Well within the stall that the pacer makes up for. A signal just before the sleep waits no longer.
const LONGEST_SLEEP: Duration = Duration::from_millis(500);
/// Time enough for a program that refuses to start to say why.
const START_TIME: Time = Time::from_secs(60);

/// The file after `--galaxy`, if `command` starts DECWAR with one.
fn galaxy_named(command: &[String]) -> Option<&str> {
    let (_, arguments) = command.split_first().filter(|(name, _)| name.eq_ignore_ascii_case("decwar"))?;
    arguments.iter().enumerate().find_map(|(index, word)| match word.split_once('=') {
        Some(("--galaxy", file)) => Some(file),
        _ if word == "--galaxy" => arguments.get(index + 1).map(String::as_str),
        _ => None,
    })
}

/// `config`, with the text of the host file that `decwar --galaxy FILE` names, if there is such a file.
///
/// The program cannot leave its drive, and a recording keeps the environment.
pub fn with_galaxy(config: &Config, command: &[String]) -> Result<Config, Error> {
    let mut config = config.clone();
    let path = galaxy_named(command).filter(|path| std::path::Path::new(path).is_file());
    if let Some(path) = path.filter(|_| !config.environment.contains_key(GALAXY_VARIABLE)) {
        let bytes = read_file(path).map_err(|cause| Error::file(path, &cause))?;
        config.environment.insert(GALAXY_VARIABLE.into(), text::decode(&bytes));
    }
    Ok(config)
}

pub fn run(options: Options, listen: &str, command: &[String], catalog: &Catalog) -> Result<u8, Error> {
    let options = options.live().on_users_drive()?;
    let speed = options.speed.unwrap_or(1.0);
    let mut config = options.config();
    config.environment.insert(SERVER_VARIABLE.into(), speed.to_string());
    let mut network = Network::new(Some(listen))?;
    let mut session = Session::start(&options, &config, options.storage()?, catalog, command)?;
    let status = check_start(&mut session).and_then(|()| serve(&mut session, &mut network, speed));
    session.finish_with(status)
}

fn check_start(session: &mut Session) -> Result<(), Error> {
    if session.machine.pc().system().lines.is_answered {
        return Ok(());
    }
    session.run_until(START_TIME)?;
    let failure = session.machine.outcome().and_then(|outcome| outcome.clone().err());
    Err(failure.unwrap_or_else(|| Error::usage("that program takes no callers; try `b800 serve decwar`")))
}

fn serve(session: &mut Session, network: &mut Network, speed: f64) -> Result<u8, Error> {
    let must_stop = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, must_stop.clone())
            .map_err(|cause| Error::file("signals", &cause))?;
    }
    network.address().into_iter().for_each(|address| say(&format!("Listening on {address}")));
    let mut pacer = Pacer::new(speed);
    while !must_stop.load(Ordering::Relaxed) {
        session.run_until(pacer.target(session.machine.now()).min(session.machine.next_event() + SLICE))?;
        network.exchange(session)?;
        if let Some(outcome) = session.machine.outcome() {
            return outcome.clone();
        }
        network.wait(pacer.until(session.machine.next_event()).min(LONGEST_SLEEP));
    }
    Ok(0)
}
