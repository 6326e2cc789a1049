//! `b800 kiosk`: runs full screen and unattended, for the public.

mod check;
mod controller;
mod description;
mod exhibit;
mod hang_detector;
mod machines;
mod main_loop;
mod picture;
mod scan;
mod settings;
mod store;
#[cfg(test)]
mod tests;
mod transliterator;
mod usage;
mod usage_summary;
mod written;

use super::live::watchdog::Watchdog;
use super::live::{Event, Live};
use super::window::{self, Style, Window};
use crate::Error;
use crate::hardware::clock::Time;
use crate::os::network::Network;
use crate::os::streams::notify;
use crate::os::{native, outputs, shutdown};
use crate::pc::Catalog;
use crate::render::{Banner, Inset};
use crate::session::{Options, Session};
use clap::Args;
use controller::Controller;
use main_loop::Frontend;
use settings::{DEFAULT_CHORD, Settings};
use std::path::PathBuf;
use std::time::Duration;
use store::Store;
use usage::EndReason;

/// A Rust program that has not yielded for this long has hung.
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
    /// Start every entry without a display, report any problems and the files that it writes, and exit
    #[arg(long)]
    check: bool,
    /// Print a summary of the usage log, and exit. FOLDER may also be a log's .csv file
    #[arg(long, conflicts_with = "check")]
    usage: bool,
    /// Add scan lines and glow
    #[arg(long)]
    crt: bool,
}

fn keys_help() -> String {
    format!(
        "Keys, unless the settings name others:
  {DEFAULT_CHORD}  the chord that ends the kiosk
  F12             leaves any program for the menu"
    )
}

fn log(line: &str) {
    notify(format!("{} {line}", jiff::Zoned::now().strftime("%F %T")));
}

/// Called by the watchdog. A loop that never awaits cannot be interrupted, so the whole process restarts.
fn on_stuck(stuck_for: Duration, is_chord_down: bool) {
    if stuck_for > STUCK_LIMIT {
        log("a program has hung in a busy loop; restarting");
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

fn open_window(crt: bool, is_restarted: bool) -> Result<Window, Error> {
    // An X server with no other clients resets when the old process exits, and briefly refuses connections.
    let mut retries = if is_restarted { 20 } else { 0 };
    loop {
        match Window::open("b800 kiosk", Style { fullscreen: true, crt, locked: true }) {
            Err(_) if retries > 0 => retries -= 1,
            result => return result,
        }
        std::thread::sleep(Duration::from_millis(200));
    }
}

pub fn run(args: KioskOptions, options: Options, catalog: &Catalog) -> Result<u8, Error> {
    if options.record.is_some() {
        return Err(Error::usage("--record works with run, headless, door and serve"));
    }
    if options.state.is_some() {
        return Err(Error::usage("a kiosk has no --state; set `state` in a [[program]] table"));
    }
    let is_log = |path: &&PathBuf| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv"));
    if let Some(log) = args.folder.as_ref().filter(is_log).filter(|_| args.usage) {
        return usage_summary::print(log, &[]);
    }
    let mut settings =
        Settings::load(args.config.as_deref(), args.folder.as_deref(), catalog).map_err(Error::into_usage)?;
    outputs::check(&options.captures(), settings.path.as_deref())?;
    // A restarted process must not overwrite the captures, which show what led up to the hang.
    let is_restarted = std::env::var_os(RESTARTED).is_some();
    let options = if is_restarted {
        Options { wav: None, gif: None, serial_log: None, printer: None, ..options }
    } else {
        options
    };
    settings.options = options.or(settings.options);
    settings.options.default_to_data_folder()?;
    settings.options.crt |= args.crt;
    if args.folder.is_some() {
        settings.usage_log.get_or_insert_with(|| Store::of(&settings.options).usage_log());
    }
    if args.usage {
        let titles: Vec<&str> =
            settings.exhibits.iter().map(|exhibit| exhibit.entry.title.as_str()).collect();
        let no_log = || {
            Error::usage("this kiosk keeps no usage log; name its folder, or the file that sets `usage_log`")
        };
        return usage_summary::print(settings.usage_log.as_deref().ok_or_else(no_log)?, &titles);
    }
    if args.check {
        settings.usage_log.as_deref().map(usage::check).transpose()?;
        return check::run(settings);
    }
    shutdown::treat_signals_as_success()?;
    for note in &settings.notes {
        log(note);
    }
    let (mut controller, mut session) = Controller::open(settings)?;
    let settings = &controller.settings;
    let window = open_window(settings.options.crt, is_restarted)?;
    let probe = window::chord_probe(&settings.chord);
    let mut live = Live::new(Box::new(window), settings.options.speed, settings.volume > 0.0);
    live.watchdog = Watchdog::start(move |stuck_for| {
        on_stuck(stuck_for, probe.as_ref().is_some_and(|is_down| is_down()))
    });
    live.volume = settings.volume;
    let result = main_loop::run(&mut controller, &mut session, &mut live);
    controller.end_play(&session, EndReason::Closed);
    for line in &controller.machines.log {
        log(line);
    }
    native::finish(session, result.map(|()| 0))
}

impl Frontend for Live {
    fn machine_changed(&mut self, may_call: bool) -> Result<(), Error> {
        // Dropping the old network closes its connection.
        self.network = may_call.then(|| Network::new(None)).transpose()?;
        Ok(())
    }

    fn set_inset(&mut self, inset: Option<Inset>) {
        self.inset = inset;
    }

    fn update(
        &mut self,
        session: &mut Session,
        limit: Time,
        banner: Option<Banner>,
    ) -> Result<Vec<Event>, Error> {
        self.banner = banner;
        Live::update(self, session, limit)
    }

    fn log(&mut self, line: &str) {
        log(line);
    }
}
