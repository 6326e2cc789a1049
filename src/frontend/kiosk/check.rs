//! `--check`: starts every entry without a display and reports its problems and the files that it writes. It writes nothing to the host.

use super::exhibit::{Exhibit, PlaylistItem};
use super::hang_detector::HangDetector;
use super::machines::Machines;
use super::main_loop::play;
use super::settings::Settings;
use super::written::WrittenFiles;
use crate::Error;
use crate::hardware::clock::Time;
use crate::hardware::keyboard::Scancode;
use crate::machine::{Input, Keystroke, Machine};
use crate::os::network::connect;
use crate::os::streams::{notify, print_line};
use crate::render::Framebuffer;
use crate::session::{Options, Session};
use std::rc::Rc;

/// How long each program is watched before it gets a key.
const WATCH_SECONDS: u64 = 10;
const STEP: Time = Time::from_millis(250);
const SPACE: Keystroke = Keystroke::Key(Scancode::plain(0x39));

fn is_blank(machine: &Machine) -> bool {
    if !machine.geometry().is_graphics {
        return machine.text().trim().is_empty() && machine.cells().windows(2).all(|pair| pair[0] == pair[1]);
    }
    let mut framebuffer = Framebuffer::<u32>::default();
    machine.with_video(|video| framebuffer.update(&video.live_picture(machine.now())));
    framebuffer.dots().windows(2).all(|pair| pair[0] == pair[1])
}

fn last_line(machine: &Machine) -> String {
    let text = machine.text();
    let line = text.lines().map(str::trim).rfind(|line| !line.is_empty());
    line.map_or_else(String::new, |line| format!(", saying \"{line}\""))
}

/// Runs the program for [`WATCH_SECONDS`]. Returns whether its screen ever showed anything.
fn watch(session: &mut Session) -> Result<bool, Error> {
    let (end, mut has_shown) = (session.machine.now() + Time::from_secs(WATCH_SECONDS), false);
    while session.machine.is_running() && session.machine.now() < end {
        session.run_until(session.machine.now() + STEP)?;
        has_shown = has_shown || !is_blank(&session.machine);
    }
    match session.machine.outcome() {
        Some(Err(error)) => Err(error.clone()),
        Some(Ok(status @ 1..)) => {
            Err(Error::new(format!("it ends with status {status}{}", last_line(&session.machine))))
        }
        _ => Ok(has_shown),
    }
}

fn try_a_key(session: &mut Session) -> Result<(), Error> {
    let mut hang_detector = HangDetector::default();
    hang_detector.note_key(&session.machine);
    session.input(Input::Press(SPACE))?;
    session.input(Input::Release(SPACE))?;
    while hang_detector.is_awaiting_response() && session.machine.is_running() {
        session.run_until(session.machine.now() + STEP)?;
        if hang_detector.has_hung(&session.machine) {
            return Err(Error::new(format!("it hangs{}", last_line(&session.machine))));
        }
    }
    session.run_until(session.machine.now() + STEP)?;
    session.machine.outcome().cloned().transpose().map(drop)
}

struct Checker {
    machines: Machines,
    session: Session,
    failures: usize,
    /// What had been written when the current program started. `None` if it has not.
    written_before: Option<WrittenFiles>,
}

impl Checker {
    fn try_entry(&mut self, exhibit: &Exhibit, warnings: &mut Vec<String>) -> Result<(), Error> {
        if let Some(address) = &exhibit.connect
            && let Err(cause) = connect(address)
        {
            let error = Error::file(address, &cause);
            warnings.push(format!("{error}; until it answers, the program runs locally"));
        }
        let session = &mut self.session;
        self.machines.start(session, exhibit, &exhibit.entry.arguments)?;
        self.written_before = Some(WrittenFiles::of(&mut session.machine.drives()));
        let has_shown = watch(session)?;
        if !session.machine.is_running() {
            warnings.push(format!("it ends before a key is pressed{}", last_line(&session.machine)));
        } else if !has_shown {
            warnings.push(format!("its screen is blank for the first {WATCH_SECONDS} seconds"));
        }
        // Two keys, because the first may be the one that makes the program hang.
        try_a_key(session)?;
        try_a_key(session)
    }

    fn try_playlist_item(&mut self, item: &PlaylistItem) -> Result<(), Error> {
        let session = &mut self.session;
        let script = self.machines.start_playlist_item(session, item)?;
        self.written_before = Some(WrittenFiles::of(&mut session.machine.drives()));
        let Some(script) = script else {
            return watch(session).map(drop);
        };
        let limit = session.machine.now() + item.length;
        let played = play(&script, session, &mut |session, end| {
            session.run_until(end.min(limit))?;
            if end > limit { Err(Error::new("the time limit was reached")) } else { Ok(()) }
        });
        if session.machine.now() >= limit { Ok(()) } else { played }
    }

    /// Names the files that the program has written, and says which of them the next visitor would find.
    fn report_files(&mut self, exhibit: &Exhibit, settings: &Settings) {
        let Some(before) = self.written_before.take() else { return };
        let folder = exhibit.options.cd.as_deref().unwrap_or("C:\\");
        let mut keep = exhibit.keep.clone();
        if exhibit.is_built_in() {
            keep.extend(settings.score_files());
        }
        for line in WrittenFiles::of(&mut self.session.machine.drives()).report_since(&before, folder, &keep)
        {
            print_line(&format!("{:6} {}: {line}", "", exhibit.name));
        }
    }

    /// A visitor can still use a program that has only `warnings`.
    fn report(&mut self, name: &str, what: &str, failure: Option<Error>, mut warnings: Vec<String>) {
        warnings.extend(self.session.machine.take_notices());
        self.machines.end_visit();
        print_line(&format!("{:6} {name}: {what}", if failure.is_some() { "FAILED" } else { "ok" }));
        if let Some(error) = failure {
            self.failures += 1;
            notify(error.context(name));
        }
        for warning in warnings {
            notify(format!("{name}: {warning}"));
        }
    }
}

/// Fails only if there is a program that a visitor could not use.
pub fn run(mut settings: Settings) -> Result<u8, Error> {
    let usage_log = settings.usage_log.take();
    let drive = settings.options.drive.take().filter(|drive| drive.exists());
    settings.options = Options { drive, ..settings.options.without_captures() };
    let settings = Rc::new(settings);
    let (machines, mut session) = Machines::open(settings.clone(), false)?;
    session.keeps_notices = true;
    let mut checker = Checker { machines, session, failures: 0, written_before: None };
    for exhibit in &settings.exhibits {
        let mut warnings = exhibit.notes.clone();
        if settings.has_menu {
            warnings.extend(settings.labels.cuts_of(&exhibit.entry));
        }
        let failure = checker.try_entry(exhibit, &mut warnings).err();
        let command = [std::slice::from_ref(&exhibit.program), &exhibit.entry.arguments].concat().join(" ");
        let what = format!("\"{}\" runs {command}", exhibit.entry.title);
        checker.report(&exhibit.name, &what, failure, warnings);
        checker.report_files(exhibit, &settings);
    }
    for item in &settings.playlist {
        let what = "in the attract loop";
        let failure = checker.try_playlist_item(item).err().map(|error| error.context(what));
        checker.report(&item.exhibit.name, what, failure, Vec::new());
        checker.report_files(&item.exhibit, &settings);
    }
    let cuts = if settings.has_menu { settings.labels.cuts() } else { Vec::new() };
    for line in settings.notes.iter().chain(&cuts).chain(&checker.machines.log) {
        notify(line);
    }
    if let Some(path) = usage_log {
        print_line(&format!("Use is logged in {}", path.display()));
    }
    match checker.failures {
        0 => Ok(0),
        1 => Err(Error::usage("one program cannot be shown")),
        count => Err(Error::usage(format!("{count} programs cannot be shown"))),
    }
}
