//! `b800 kiosk`: the whole screen, all day, with nobody to look after it.

mod attendant;
mod config;
#[cfg(test)]
mod tests;

use super::live::chord::Held;
use super::live::watchdog::Watchdog;
use super::live::{Event, Live};
use super::options::Options;
use super::session::Session;
use super::streams::notify;
use super::window::{self, Style, Window};
use super::{outputs, shutdown};
use crate::Error;
use crate::hardware::clock::Time;
use crate::pc::Catalog;
use attendant::Attendant;
use clap::Args;
use config::Settings;
use std::path::PathBuf;
use std::time::Duration;

/// A program that keeps the processor this long is taken to be stuck for good.
const STUCK_LIMIT: Duration = Duration::from_secs(5);
/// Set for the process that takes over from a stuck one.
const RESTARTED: &str = "B800_RESTARTED";

#[derive(Args)]
pub struct KioskOptions {
    /// The kiosk's settings, in TOML
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Check the settings and end, without taking the screen
    #[arg(long)]
    check: bool,
    /// Add scan lines and glow
    #[arg(long)]
    crt: bool,
}

fn log(line: &str) {
    notify(format!("{} {line}", jiff::Zoned::now().strftime("%F %T")));
}

/// A loop that never awaits cannot be stopped from outside, so the whole process starts again.
fn rescue(stuck_for: Duration, is_chord_down: bool) {
    if stuck_for > STUCK_LIMIT {
        log("a program has hung: it keeps the processor; restarting");
        shutdown::perform_duties();
        log(&format!("cannot restart: {}", restart()));
        std::process::exit(1);
    }
    if is_chord_down {
        shutdown::perform_duties();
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
    let mut settings = Settings::load(how.config.as_deref(), catalog)?;
    if how.check {
        return Ok(0);
    }
    shutdown::take_signals_as_normal();
    outputs::check(&options.captures(), how.config.as_deref())?;
    // The captures of the process that hung are complete, and show what led up to it.
    let is_restarted = std::env::var_os(RESTARTED).is_some();
    let options =
        if is_restarted { Options { wav: None, gif: None, serial_log: None, ..options } } else { options };
    settings.options = options.or(settings.options).on_users_drive()?;
    let (mut attendant, mut session) = Attendant::open(settings)?;
    let settings = &attendant.settings;
    let window = take_screen(how.crt || settings.crt, is_restarted)?;
    let probe = window::chord_probe(&settings.chord);
    let mut live = Live::new(Box::new(window), settings.options.speed, settings.volume > 0.0);
    live.watchdog =
        Watchdog::start(move |stuck_for| rescue(stuck_for, probe.as_ref().is_some_and(|is_down| is_down())));
    live.volume = settings.volume;
    let attended = attend(&mut attendant, &mut session, &mut live);
    session.finish_with(attended.map(|()| 0))
}

fn attend(attendant: &mut Attendant, session: &mut Session, live: &mut Live) -> Result<(), Error> {
    let mut held = Held::default();
    loop {
        let now = session.machine.now();
        live.banner = attendant.banner(now);
        for event in live.round(session, now + Time::from_secs(1))? {
            held.follow(&event);
            match event {
                Event::Close => return Ok(()),
                _ if held.includes(&attendant.settings.chord) => return Ok(()),
                Event::Press(stroke) => attendant.press(session, stroke)?,
                Event::Release(stroke) => attendant.release(session, stroke)?,
                Event::Mouse(gesture) => attendant.point(session, gesture.report)?,
                Event::Paste(_) => {}
            }
        }
        attendant.supervise(session)?;
        attendant.log.drain(..).for_each(|line| log(&line));
        if std::mem::take(&mut attendant.has_reset) {
            live.restart_clock();
        }
    }
}
