//! `b800 serve`: a machine with no screen, whose lines answer telnet callers.

mod connection;
mod network;
mod telnet;

pub use network::Network;

use super::folder::read_limited;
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
use std::time::{Duration, Instant};

/// However far the machine lags, the sockets are served after this much of its time.
const SLICE: Time = Time::from_millis(20);
/// A signal that comes just before the sleep is noticed this late at worst.
const LONGEST_SLEEP: Duration = Duration::from_secs(1);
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
        let bytes = std::fs::File::open(path).and_then(read_limited);
        let bytes = bytes.map_err(|cause| Error::file(path, &cause))?;
        config.environment.insert(GALAXY_VARIABLE.into(), text::decode(&bytes));
    }
    Ok(config)
}

pub fn run(options: Options, listen: &str, command: &[String], catalog: &Catalog) -> Result<u8, Error> {
    let options = options.live().on_users_drive()?;
    let speed = options.speed.unwrap_or(1.0);
    let mut config = with_galaxy(&options.config(), command)?;
    config.environment.insert(SERVER_VARIABLE.into(), speed.to_string());
    let mut network = Network::new(Some(listen))?;
    let mut session = Session::start(&options, &config, options.storage()?, catalog, command)?;
    let status = check_start(&mut session).and_then(|()| serve(&mut session, &mut network, speed));
    let finished = session.finish();
    status.and_then(|status| finished.map(|()| status))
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
    let started = Instant::now();
    let due = || Time::from_micros((started.elapsed().as_secs_f64() * speed * 1e6) as u64);
    while !must_stop.load(Ordering::Relaxed) {
        session.run_until(due().min(session.machine.next_event() + SLICE))?;
        network.exchange(session)?;
        if let Some(outcome) = session.machine.outcome() {
            return outcome.clone();
        }
        let idle = Duration::from(session.machine.next_event() - due()).as_secs_f64() / speed;
        network.wait(Duration::from_secs_f64(idle.min(LONGEST_SLEEP.as_secs_f64())));
    }
    Ok(0)
}
