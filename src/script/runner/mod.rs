//! Carries out a script's commands.

mod hardware;
mod input;
mod waits;

use super::command::{Command, Setting};
use super::mask::Mask;
use super::snapshot::{Request, Snapshot};
use super::steps::Step;
use super::words::exact_time;
use super::{Files, Script};
use crate::Error;
use crate::bios::Registers;
use crate::hardware::clock::Time;
use crate::machine::{Input, Machine};
use crate::render::png;
use crate::session::{Handle, Pace, Playback, Session};
use std::cell::Ref;
use std::io::{ErrorKind, Write};
use std::path::Path;

/// How long `type` waits for the next key to be read, and `int` for its call to return.
const PATIENCE: Time = Time::from_secs(60);

pub struct Runner<'a> {
    handle: Handle<'a>,
    files: &'a dyn Files,
    /// Takes what `show`, `peek` and the file `-` print.
    output: Option<&'a mut dyn Write>,
    /// Collects the snapshots for a caller that compares them later. Without it, each is compared at once.
    shots: Option<&'a mut Vec<Snapshot>>,
}

/// What one command leaves for later ones.
#[derive(Default)]
pub(super) struct Progress {
    registers: Registers,
    status_was_checked: bool,
    masks: Vec<Mask>,
    key_interval: Time,
    /// A snapshot that differs does not stop the script, so that one run shows them all.
    snapshot_failures: Vec<String>,
}

/// The last DOS calls and where the processor was, if a binary has run.
pub fn failure_report(machine: &Machine) -> Option<String> {
    let system = &mut *machine.pc().system();
    system.board.failure_report(&mut system.peripherals)
}

impl Script {
    /// Plays to the end. See [`Runner`] for the arguments, and [`Runner::play`] for the result.
    pub fn run<'a>(
        &'a self,
        session: &'a mut Session,
        files: &'a dyn Files,
        output: &'a mut dyn Write,
        shots: Option<&'a mut Vec<Snapshot>>,
        pace: Pace,
    ) -> Result<u8, Error> {
        let handle = Handle::new(session);
        let runner = Runner { handle: handle.clone(), files, output: Some(output), shots };
        Playback::new(handle, runner.play(self)).run(pace)
    }
}

impl<'a> Runner<'a> {
    pub fn new(handle: Handle<'a>, files: &'a dyn Files) -> Self {
        Self { handle, files, output: None, shots: None }
    }

    /// Returns the program's exit status, or 0 if it still runs or the script has checked the status.
    pub async fn play(mut self, script: &Script) -> Result<u8, Error> {
        let mut progress = self.begin(script);
        let mut failures = Vec::new();
        for step in script.steps.iter() {
            let result = self.perform(&step, &script.launch.folder, &mut progress).await;
            failures.extend(progress.snapshot_failures.drain(..).map(|cause| step.blame(&cause)));
            if let Err(error) = result {
                failures.push(step.blame(&error.to_string()));
                return Err(self.with_account(Error::new(failures.join("\n")), script));
            }
        }
        let outcome = self.machine().outcome().cloned();
        match outcome {
            _ if !failures.is_empty() => Err(Error::new(failures.join("\n"))),
            Some(outcome) if !progress.status_was_checked => {
                outcome.map_err(|error| self.with_account(error, script))
            }
            _ => Ok(0),
        }
    }

    /// Readies the machine for the first step.
    pub(super) fn begin(&self, script: &Script) -> Progress {
        if script.listens {
            self.machine().pc().board().bus.devices.speaker.tones.get_or_insert_default();
        }
        Progress::default()
    }

    /// Adds what a binary was doing. Whoever wrote no script has not asked for that.
    fn with_account(&self, error: Error, script: &Script) -> Error {
        match failure_report(&self.machine()).filter(|_| script.is_user_supplied()) {
            Some(failure_report) => Error::new(format!("{error}\n{failure_report}")).with_kind(error.kind()),
            None => error,
        }
    }

    fn machine(&self) -> Ref<'_, Machine> {
        self.handle.machine()
    }

    fn now(&self) -> Time {
        self.machine().now()
    }

    fn input(&self, input: Input) -> Result<(), Error> {
        self.handle.session().input(input)
    }

    async fn sleep(&self, span: Time) {
        self.sleep_until(self.now() + span).await;
    }

    async fn sleep_until(&self, end: Time) {
        while self.now() < end {
            self.handle.advance(end).await;
        }
    }

    /// Goes from event to event until `is_done`, and says whether that was within `limit`.
    async fn run_until(&self, limit: Time, mut is_done: impl FnMut(&Machine) -> bool) -> bool {
        let deadline = self.now() + limit;
        while !is_done(&self.machine()) {
            if self.now() >= deadline {
                return false;
            }
            let next = self.machine().next_event().min(deadline);
            // A binary's screen changes all the time, so it is looked at only at moments fixed in advance.
            if self.machine().is_computing() {
                self.sleep_until(next).await;
            } else {
                self.handle.advance(next).await;
            }
        }
        true
    }

    fn check(&self, holds: bool, complaint: impl FnOnce() -> String) -> Result<(), Error> {
        if holds { Ok(()) } else { Err(self.failure(&complaint())) }
    }

    /// The complaint, with the screen.
    fn failure(&self, complaint: &str) -> Error {
        let edge = "─".repeat(self.machine().geometry().columns);
        let screen: String = self.machine().text().lines().map(|line| format!("│{line}│\n")).collect();
        let ended = match self.machine().outcome() {
            Some(Err(error)) => format!("; the program has failed: {error}"),
            Some(Ok(status)) => format!("; the program has ended with status {status}"),
            None => String::new(),
        };
        Error::new(format!("{complaint}{ended}\n┌{edge}┐\n{screen}└{edge}┘"))
    }

    pub(super) async fn perform(
        &mut self,
        step: &Step<'_>,
        folder: &Path,
        progress: &mut Progress,
    ) -> Result<(), Error> {
        match &Command::parse(step.text).map_err(Error::usage)? {
            Command::Type(text) => self.type_paced(text, progress.key_interval).await,
            Command::Key(strokes, count) => self.strike_often(strokes, *count, progress.key_interval).await,
            Command::Input(inputs) => inputs.iter().try_for_each(|input| self.input(input.clone())),
            Command::Mouse(target, button) => self.use_mouse(target, *button).await,
            Command::Sleep(span) => {
                self.sleep(*span).await;
                Ok(())
            }
            Command::At(time) => {
                self.sleep_until(*time).await;
                Ok(())
            }
            Command::Wait(pattern, wanted, limit) => self.wait_for(pattern, *wanted, *limit).await,
            Command::WaitQuiet(limit) => self.wait_quiet(*limit).await,
            Command::WaitExit(limit) => {
                let has_ended = self.run_until(*limit, |machine| !machine.is_running()).await;
                self.check(has_ended, || format!("the program did not end within {}", exact_time(*limit)))
            }
            Command::Expect(pattern, wanted) => self
                .check(pattern.is_in(&self.machine().text()) == *wanted, || {
                    format!("{pattern} is {}on the screen", if *wanted { "not " } else { "" })
                }),
            Command::ExpectStatus(wanted) => {
                progress.status_was_checked = true;
                let status = self
                    .machine()
                    .outcome()
                    .map(|outcome| outcome.clone().unwrap_or_else(|error| error.status()));
                self.check(status == Some(*wanted), || {
                    format!("expected the program to have ended with status {wanted}")
                })
            }
            Command::ExpectFile(check) => {
                let verdict = check.judge(self.machine().pc(), self.files, step.folder);
                verdict.map_err(|complaint| self.failure(&complaint))
            }
            Command::ExpectColour(check) => {
                check.judge(&self.machine()).map_err(|complaint| self.failure(&complaint))
            }
            Command::ExpectTone(check) => self.hear(check, Time::ZERO).await,
            Command::WaitTone(check, limit) => self.hear(check, *limit).await,
            Command::ExpectSilence => self.expect_silence(),
            Command::Set(setting) => {
                self.apply(setting, progress);
                Ok(())
            }
            Command::Snapshot(name) => {
                let masks = progress.masks.clone();
                let request =
                    Request { folder: folder.into(), name: name.clone(), masks, location: step.place() };
                progress
                    .snapshot_failures
                    .extend(self.snapshot(request).err().map(|error| error.to_string()));
                Ok(())
            }
            Command::Screenshot(path) => self.files.write(path, &png::screenshot(&self.machine())),
            Command::SaveState(path) => {
                self.files.write_state(path, &self.handle.session().save_state(false)?)
            }
            Command::Text(path) => {
                let text = self.machine().text();
                self.write_file(path, text.as_bytes())
            }
            Command::Dump(path) => {
                let bytes: Vec<u8> =
                    self.machine().cells().iter().flat_map(|cell| [cell.character, cell.attribute]).collect();
                self.write_file(path, &bytes)
            }
            Command::Peek(segment, offset, count) => {
                let byte = |index| self.machine().pc().peek(*segment, offset.wrapping_add(index as u16));
                self.print((0..*count).map(|index| format!("{:02X}", byte(index))).collect())
            }
            Command::Show(shown) => self.print(
                shown
                    .iter()
                    .map(|(name, read)| {
                        format!(
                            "{name}={:01$X}",
                            read(&progress.registers),
                            if name.ends_with('F') { 1 } else { 4 }
                        )
                    })
                    .collect(),
            ),
            Command::Hardware(hardware, source) => {
                self.handle.session().record_command(source)?;
                self.drive_hardware(hardware, &mut progress.registers).await
            }
        }
    }

    fn apply(&mut self, setting: &Setting, progress: &mut Progress) {
        match setting {
            Setting::Mask(mask) => progress.masks.push(mask.clone()),
            Setting::NoMasks => progress.masks.clear(),
            Setting::KeyInterval(interval) => progress.key_interval = *interval,
            Setting::Hidden(is_hidden) => self.handle.session().set_hidden(*is_hidden),
        }
    }

    fn snapshot(&mut self, request: Request) -> Result<(), Error> {
        let shot = Snapshot::take(&self.machine(), self.files, request)?;
        if let Some(shots) = &mut self.shots {
            shots.push(shot);
            return Ok(());
        }
        let Some(complaint) = shot.failure_message() else {
            shot.discard_pictures(self.files);
            return Ok(());
        };
        shot.write_diff_pictures(self.files)?;
        Err(Error::new(complaint))
    }

    fn print(&mut self, words: Vec<String>) -> Result<(), Error> {
        self.write_file(Path::new("-"), format!("{}\n", words.join(" ")).as_bytes())
    }

    /// `-` is the script's output. A reader that has closed it is no failure.
    fn write_file(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        if path != Path::new("-") {
            return self.files.write(path, bytes);
        }
        match self.output.as_mut().map(|output| output.write_all(bytes)) {
            Some(Err(cause)) if cause.kind() != ErrorKind::BrokenPipe => {
                Err(Error::file("standard output", &cause))
            }
            _ => Ok(()),
        }
    }
}
