//! Carries out a script's commands.

mod hardware;
mod input;
mod waits;

use super::command::{Command, Setting};
use super::mask::Mask;
use super::snapshot::Request;
use super::steps::Step;
use super::words::exact_time;
use super::{Files, Script};
use crate::Error;
use crate::bios::Registers;
use crate::hardware::clock::Time;
use crate::machine::{Input, Machine};
use crate::render::png;
use std::future::poll_fn;
use std::path::Path;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

/// How long `type` waits for the next key to be read, and `int` for its call to return.
const PATIENCE: Time = Time::from_secs(60);

/// A machine as a host runs it for a script.
pub trait Stage {
    fn machine(&self) -> &Machine;
    /// Lets time pass towards `end`. It may return early, when input from outside has come.
    fn advance(&mut self, end: Time) -> Result<(), Error>;
    /// Asked before each [`Self::advance`]. A host that must not block suspends [`Runner::play`] here.
    fn poll_turn(&mut self) -> Poll<()> {
        Poll::Ready(())
    }
    fn input(&mut self, input: Input) -> Result<(), Error>;
    /// Says that this script line is about to act on the hardware, which a recording must repeat.
    fn note_command(&mut self, line: &str) -> Result<(), Error>;
    /// Lets the machine react to what such a line has done.
    fn settle(&mut self);
    /// Takes what `show`, `peek` and the file `-` give.
    fn print(&mut self, bytes: &[u8]) -> Result<(), Error>;
    fn save_state(&mut self, path: &Path) -> Result<(), Error>;
    /// Compares the screen with a snapshot.
    fn snapshot(&mut self, request: Request) -> Result<(), Error>;
    /// Says whether the captures of picture and sound are to leave out what follows.
    fn hide(&mut self, _is_hidden: bool) {}
}

pub struct Runner<'a> {
    pub stage: &'a mut dyn Stage,
    pub files: &'a dyn Files,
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
pub fn account(machine: &Machine) -> Option<String> {
    let system = &mut *machine.pc().system();
    system.board.failure_report(&mut system.peripherals)
}

pub(super) fn complete<T>(work: impl Future<Output = T>) -> T {
    let (mut work, mut context) = (pin!(work), Context::from_waker(Waker::noop()));
    loop {
        if let Poll::Ready(result) = work.as_mut().poll(&mut context) {
            return result;
        }
    }
}

impl Runner<'_> {
    /// Returns the program's exit status, or 0 if it still runs or the script has checked the status.
    pub fn run(&mut self, script: &Script) -> Result<u8, Error> {
        complete(self.play(script))
    }

    /// The same, for a stage that suspends it.
    pub async fn play(&mut self, script: &Script) -> Result<u8, Error> {
        let mut progress = self.begin(script);
        let mut failures = Vec::new();
        for step in script.steps.iter() {
            let result = self.perform(&step, &script.folder, &mut progress).await;
            failures.extend(progress.snapshot_failures.drain(..).map(|cause| step.blame(&cause)));
            if let Err(error) = result {
                failures.push(step.blame(&error.to_string()));
                return Err(self.with_account(Error::new(failures.join("\n")), script));
            }
        }
        match self.machine().outcome() {
            _ if !failures.is_empty() => Err(Error::new(failures.join("\n"))),
            Some(outcome) if !progress.status_was_checked => {
                outcome.clone().map_err(|error| self.with_account(error, script))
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
        match account(self.machine()).filter(|_| script.is_written()) {
            Some(account) => Error::new(format!("{error}\n{account}")).with_kind(error.kind()),
            None => error,
        }
    }

    fn machine(&self) -> &Machine {
        self.stage.machine()
    }

    async fn advance(&mut self, end: Time) -> Result<(), Error> {
        poll_fn(|_| self.stage.poll_turn()).await;
        self.stage.advance(end)
    }

    async fn sleep(&mut self, span: Time) -> Result<(), Error> {
        self.sleep_until(self.machine().now() + span).await
    }

    async fn sleep_until(&mut self, end: Time) -> Result<(), Error> {
        while self.machine().now() < end {
            self.advance(end).await?;
        }
        Ok(())
    }

    /// Goes from event to event until `is_done`, and says whether that was within `limit`.
    async fn run_until(
        &mut self,
        limit: Time,
        mut is_done: impl FnMut(&Machine) -> bool,
    ) -> Result<bool, Error> {
        let deadline = self.machine().now() + limit;
        while !is_done(self.machine()) {
            if self.machine().now() >= deadline {
                return Ok(false);
            }
            let next = self.machine().next_event().min(deadline);
            // A binary's screen changes all the time, so it is looked at only at moments fixed in advance.
            match self.machine().is_computing() {
                true => self.sleep(next - self.machine().now()).await?,
                false => self.advance(next).await?,
            }
        }
        Ok(true)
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
            Command::Input(inputs) => inputs.iter().try_for_each(|input| self.stage.input(input.clone())),
            Command::Mouse(target, button) => self.use_mouse(target, *button).await,
            Command::Sleep(span) => self.sleep(*span).await,
            Command::At(time) => self.sleep_until(*time).await,
            Command::Wait(pattern, wanted, limit) => self.wait_for(pattern, *wanted, *limit).await,
            Command::WaitQuiet(limit) => self.wait_quiet(*limit).await,
            Command::WaitExit(limit) => {
                let has_ended = self.run_until(*limit, |machine| !machine.is_running()).await?;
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
                check.judge(self.machine()).map_err(|complaint| self.failure(&complaint))
            }
            Command::ExpectTone(check) => self.hear(check, Time::ZERO).await,
            Command::WaitTone(check, limit) => self.hear(check, *limit).await,
            Command::ExpectSilence => self.expect_silence(),
            Command::Set(setting) => {
                self.apply(setting, progress);
                Ok(())
            }
            Command::Snapshot(name) => {
                let (name, masks) = (name.clone(), progress.masks.clone());
                let compared =
                    self.stage.snapshot(Request { folder: folder.into(), name, masks, place: step.place() });
                progress.snapshot_failures.extend(compared.err().map(|error| error.to_string()));
                Ok(())
            }
            Command::Screenshot(path) => self.files.write(path, &png::screenshot(self.machine())),
            Command::SaveState(path) => self.stage.save_state(path),
            Command::Text(path) => self.write_file(path, self.machine().text().as_bytes()),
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
                self.stage.note_command(source)?;
                self.drive_hardware(hardware, &mut progress.registers).await
            }
        }
    }

    fn apply(&mut self, setting: &Setting, progress: &mut Progress) {
        match setting {
            Setting::Mask(mask) => progress.masks.push(mask.clone()),
            Setting::NoMasks => progress.masks.clear(),
            Setting::KeyInterval(interval) => progress.key_interval = *interval,
            Setting::Hidden(is_hidden) => self.stage.hide(*is_hidden),
        }
    }

    fn print(&mut self, words: Vec<String>) -> Result<(), Error> {
        self.stage.print(format!("{}\n", words.join(" ")).as_bytes())
    }

    /// `-` is the script's output.
    fn write_file(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        if path == Path::new("-") { self.stage.print(bytes) } else { self.files.write(path, bytes) }
    }
}
