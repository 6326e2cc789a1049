//! `b800 kiosk`: the whole screen, all day, with nobody to look after it.

mod attendant;
mod cabinet;
mod check;
mod exhibit;
mod floor;
mod lettering;
mod pulse;
mod settings;
mod shelf;
mod store;
#[cfg(test)]
mod tests;
mod usage;

use super::live::watchdog::Watchdog;
use super::live::{Event, Live};
use super::window::{self, Style, Window};
use crate::Error;
use crate::hardware::clock::Time;
use crate::os::network::Network;
use crate::os::streams::notify;
use crate::os::{native, outputs, shutdown};
use crate::pc::Catalog;
use crate::render::Banner;
use crate::session::Options;
use crate::session::Session;
use attendant::Attendant;
use clap::Args;
use floor::Floor;
use settings::{Settings, USUAL_CHORD};
use std::path::PathBuf;
use std::time::Duration;
use store::Store;
use usage::Ending;

/// A program that keeps the processor this long is taken to be stuck for good.
const STUCK_LIMIT: Duration = Duration::from_secs(5);
/// Set for the process that takes over from a stuck one.
const RESTARTED: &str = "B800_RESTARTED";

#[derive(Args)]
#[command(after_help = keys_help())]
pub struct KioskOptions {
    /// A folder of programs, folders and zips to show [default: the built-in programs]
    folder: Option<PathBuf>,
    /// The kiosk's settings, in TOML [default: kiosk.toml in FOLDER]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Start every entry with no screen, report what a visitor would not see, and end
    #[arg(long)]
    check: bool,
    /// Add scan lines and glow
    #[arg(long)]
    crt: bool,
}

fn keys_help() -> String {
    format!(
        "Keys, unless the settings name others:
  {USUAL_CHORD}  the chord that ends the kiosk
  Home            leaves any program for the menu; with no FOLDER it is F12"
    )
}

fn log(line: &str) {
    notify(format!("{} {line}", jiff::Zoned::now().strftime("%F %T")));
}

/// A loop that never awaits cannot be stopped from outside, so the whole process starts again.
fn rescue(stuck_for: Duration, is_chord_down: bool) {
    if stuck_for > STUCK_LIMIT {
        log("a program has hung: it keeps the processor; restarting");
        shutdown::run_exit_guards();
        log(&format!("cannot restart: {}", restart()));
        std::process::exit(1);
    }
    if is_chord_down {
        shutdown::run_exit_guards();
        std::process::exit(0);
    }
}

/// Returns only if it fails.
fn restart() -> std::io::Error {
    let mut command = std::process::Command::new(std::env::current_exe().unwrap_or_default());
    command.args(std::env::args_os().skip(1)).env(RESTARTED, "1");
    #[cfg(unix)]
    return std::os::unix::process::CommandExt::exec(&mut command);
    #[cfg(not(unix))]
    command.spawn().err().unwrap_or_else(|| std::process::exit(0))
}

fn take_screen(crt: bool, is_restarted: bool) -> Result<Window, Error> {
    let open = || Window::open("b800 kiosk", Style { fullscreen: true, crt, locked: true });
    // A bare X server resets when its last client goes, and for a moment refuses the next.
    let retries = if is_restarted { 20 } else { 0 };
    (0..retries).fold(open(), |window, _| {
        window.or_else(|_| {
            std::thread::sleep(Duration::from_millis(200));
            open()
        })
    })
}

pub fn run(how: KioskOptions, options: Options, catalog: &Catalog) -> Result<u8, Error> {
    if options.record.is_some() {
        return Err(Error::usage("--record works with run, headless, door and serve"));
    }
    if options.state.is_some() {
        return Err(Error::usage("a kiosk has no --state; give an entry one in its settings"));
    }
    let mut settings = Settings::load(how.config.as_deref(), how.folder.as_deref(), catalog)?;
    outputs::check(&options.captures(), settings.path.as_deref())?;
    // The captures of the process that hung are complete, and show what led up to it.
    let is_restarted = std::env::var_os(RESTARTED).is_some();
    let options =
        if is_restarted { Options { wav: None, gif: None, serial_log: None, ..options } } else { options };
    settings.options = options.or(settings.options);
    settings.options.default_to_data_folder()?;
    settings.options.crt |= how.crt;
    if how.folder.is_some() {
        settings.usage_log.get_or_insert_with(|| Store::of(&settings.options).usage_log());
    }
    if how.check {
        settings.usage_log.as_deref().map(usage::check).transpose()?;
        return check::run(settings);
    }
    shutdown::treat_signals_as_success()?;
    for note in &settings.notes {
        log(note);
    }
    let (mut attendant, mut session) = Attendant::open(settings)?;
    let settings = &attendant.settings;
    let window = take_screen(settings.options.crt, is_restarted)?;
    let probe = window::chord_probe(&settings.chord);
    let mut live = Live::new(Box::new(window), settings.options.speed, settings.volume > 0.0);
    live.watchdog =
        Watchdog::start(move |stuck_for| rescue(stuck_for, probe.as_ref().is_some_and(|is_down| is_down())));
    live.volume = settings.volume;
    let attended = floor::attend(&mut attendant, &mut session, &mut live);
    attendant.end_play(&session, Ending::Closed);
    for line in &attendant.cabinet.log {
        log(line);
    }
    native::finish(session, attended.map(|()| 0))
}

impl Floor for Live {
    fn begin(&mut self, may_call: bool) -> Result<(), Error> {
        // Dropping the old one hangs up.
        self.network = may_call.then(|| Network::new(None)).transpose()?;
        Ok(())
    }

    fn round(
        &mut self,
        session: &mut Session,
        limit: Time,
        banner: Option<Banner>,
    ) -> Result<Vec<Event>, Error> {
        self.banner = banner;
        Live::round(self, session, limit)
    }

    fn log(&mut self, line: &str) {
        log(line);
    }
}
