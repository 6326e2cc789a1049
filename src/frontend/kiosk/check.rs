//! `--check`: starts everything with no screen, and says what a visitor would not see. It stores nothing.

use super::cabinet::Cabinet;
use super::exhibit::{Exhibit, Showing};
use super::floor::play;
use super::pulse::Pulse;
use super::settings::Settings;
use crate::Error;
use crate::hardware::clock::Time;
use crate::hardware::keyboard::Scancode;
use crate::machine::{Input, Keystroke, Machine};
use crate::os::streams::{notify, print_line};
use crate::render::Framebuffer;
use crate::session::Options;
use crate::session::Session;
use std::net::{TcpStream, ToSocketAddrs};
use std::rc::Rc;
use std::time::Duration;

/// How long each program is watched before it gets a key.
const TRIAL: Time = Time::from_secs(10);
const GLANCE: Time = Time::from_millis(250);
const SPACE: Keystroke = Keystroke::Key(Scancode::plain(0x39));
const CALL_PATIENCE: Duration = Duration::from_secs(3);

/// What is wrong with one entry or showing.
#[derive(Default)]
struct Findings {
    /// A visitor can use it all the same.
    warnings: Vec<String>,
    failure: Option<String>,
}

fn is_blank(machine: &Machine) -> bool {
    if !machine.geometry().is_graphics {
        return machine.text().trim().is_empty() && machine.cells().windows(2).all(|pair| pair[0] == pair[1]);
    }
    let mut framebuffer = Framebuffer::<u32>::default();
    machine.with_video(|video| framebuffer.update(&video.live_picture(machine.now())));
    framebuffer.dots().windows(2).all(|pair| pair[0] == pair[1])
}

fn last_words(machine: &Machine) -> String {
    let text = machine.text();
    let line = text.lines().map(str::trim).rfind(|line| !line.is_empty());
    line.map_or_else(String::new, |line| format!(", saying \"{line}\""))
}

/// Lets the trial's time pass, and says whether there was ever anything to see.
fn watch(session: &mut Session) -> Result<bool, Error> {
    let (end, mut has_shown) = (session.machine.now() + TRIAL, false);
    while session.machine.is_running() && session.machine.now() < end {
        session.run_until(session.machine.now() + GLANCE)?;
        has_shown = has_shown || !is_blank(&session.machine);
    }
    match session.machine.outcome() {
        Some(Err(error)) => Err(error.clone()),
        Some(Ok(status @ 1..)) => {
            Err(Error::new(format!("it ends with status {status}{}", last_words(&session.machine))))
        }
        _ => Ok(has_shown),
    }
}

fn try_a_key(session: &mut Session) -> Result<(), Error> {
    let mut pulse = Pulse::default();
    pulse.note_key(&session.machine);
    session.input(Input::Press(SPACE))?;
    session.input(Input::Release(SPACE))?;
    while pulse.is_awaiting_answer() && session.machine.is_running() {
        session.run_until(session.machine.now() + GLANCE)?;
        if pulse.has_hung(&session.machine) {
            return Err(Error::new(format!("it hangs{}", last_words(&session.machine))));
        }
    }
    session.run_until(session.machine.now() + GLANCE)?;
    session.machine.outcome().cloned().transpose().map(drop)
}

fn try_call(address: &str) -> std::io::Result<()> {
    let mut outcome = Err(std::io::ErrorKind::AddrNotAvailable.into());
    for candidate in address.to_socket_addrs()? {
        outcome = outcome.or_else(|_| TcpStream::connect_timeout(&candidate, CALL_PATIENCE).map(drop));
    }
    outcome
}

struct Inspector {
    cabinet: Cabinet,
    session: Session,
    failures: usize,
}

impl Inspector {
    fn try_entry(&mut self, exhibit: &Exhibit, warnings: &mut Vec<String>) -> Result<(), Error> {
        if let Some(address) = &exhibit.connect
            && let Err(cause) = try_call(address)
        {
            warnings
                .push(format!("{}; until that answers, it runs here alone", Error::file(address, &cause)));
        }
        let session = &mut self.session;
        self.cabinet.start(session, exhibit, &exhibit.entry.arguments)?;
        let has_shown = watch(session)?;
        if !session.machine.is_running() {
            warnings.push(format!("it ends before a key is pressed{}", last_words(&session.machine)));
        } else if !has_shown {
            warnings.push(format!("its screen is blank for the first {} seconds", TRIAL.as_millis() / 1_000));
        }
        // The first may be the one that makes it hang.
        try_a_key(session)?;
        try_a_key(session)
    }

    fn try_showing(&mut self, showing: &Showing) -> Result<(), Error> {
        let session = &mut self.session;
        let Some(script) = self.cabinet.show(session, showing)? else { return watch(session).map(drop) };
        let limit = session.machine.now() + showing.length;
        let played = play(&script, session, &mut |session, end| {
            session.run_until(end.min(limit))?;
            if end > limit { Err(Error::new("the showing is over")) } else { Ok(()) }
        });
        if session.machine.now() >= limit { Ok(()) } else { played }
    }

    fn report(&mut self, name: &str, what: &str, mut findings: Findings) {
        findings.warnings.extend(self.session.machine.take_notices());
        self.cabinet.end_visit();
        let verdict = if findings.failure.is_some() { "FAILED" } else { "ok" };
        print_line(&format!("{verdict:6} {name}: {what}"));
        self.failures += usize::from(findings.failure.is_some());
        for line in findings.failure.iter().chain(&findings.warnings) {
            notify(format!("{name}: {line}"));
        }
    }
}

/// Only a program that a visitor could not use makes it fail.
pub fn run(mut settings: Settings) -> Result<u8, Error> {
    let usage_log = settings.usage_log.take();
    let drive = settings.options.drive.take().filter(|drive| drive.exists());

    let settings =
        Rc::new(Settings { options: Options { drive, ..settings.options.without_captures() }, ..settings });
    let (cabinet, mut session) = Cabinet::open(settings.clone(), false)?;
    session.keeps_notices = true;
    let mut inspector = Inspector { cabinet, session, failures: 0 };
    for exhibit in &settings.exhibits {
        let mut findings = Findings { warnings: exhibit.notes.clone(), failure: None };
        if settings.has_menu {
            findings.warnings.extend(settings.labels.cuts_of(&exhibit.entry));
        }
        findings.failure =
            inspector.try_entry(exhibit, &mut findings.warnings).err().map(|error| error.to_string());
        let command = [std::slice::from_ref(&exhibit.program), &exhibit.entry.arguments].concat().join(" ");
        inspector.report(&exhibit.name, &format!("\"{}\" runs {command}", exhibit.entry.title), findings);
    }
    for showing in &settings.playlist {
        let failure =
            inspector.try_showing(showing).err().map(|error| format!("in the attract loop: {error}"));
        inspector.report(
            &showing.exhibit.name,
            "in the attract loop",
            Findings { failure, ..Findings::default() },
        );
    }
    let cuts = if settings.has_menu { settings.labels.cuts() } else { Vec::new() };
    for line in settings.notes.iter().chain(&cuts).chain(&inspector.cabinet.log) {
        notify(line);
    }
    if let Some(path) = usage_log {
        print_line(&format!("Use is logged in {}", path.display()));
    }
    match inspector.failures {
        0 => Ok(0),
        1 => Err(Error::usage("one program cannot be shown")),
        count => Err(Error::usage(format!("{count} programs cannot be shown"))),
    }
}
