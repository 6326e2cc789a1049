//! Executes a script's commands.

#[cfg_attr(target_family = "wasm", path = "no_debugging.rs")]
mod debugging;
mod hardware;
mod input;
mod prompts;
mod verdict;
mod waits;

use super::command::{Command, Hardware, Setting};
use super::mask::Mask;
use super::snapshot::{Snapshot, SnapshotRequest};
use super::steps::Step;
use super::words::exact_time;
use super::{Files, Script};
use crate::Error;
use crate::bios::Registers;
use crate::dos::program::ProgramState;
use crate::hardware::clock::Time;
use crate::hardware::cpu::flags;
use crate::machine::{Input, Machine};
use crate::pc::Outcome;
use crate::render::png;
use crate::session::{Handle, Pace, Playback, Session};
use debugging::{DebugState, Measurements};
use prompts::SentKeys;
use std::cell::Ref;
use std::io::{ErrorKind, Write};
use std::path::Path;
use verdict::UnexpectedCrash;

/// How long `type` waits for the next key to be read, and `int` for its call to return.
const INPUT_TIMEOUT: Time = Time::from_secs(60);

pub struct Runner<'a> {
    handle: Handle<'a>,
    files: &'a dyn Files,
    /// Takes what `show`, `peek` and the file `-` print.
    output: Option<&'a mut dyn Write>,
    /// Without it, each snapshot is compared at once.
    artifacts: Option<&'a mut Artifacts>,
}

/// The state that carries over from one command to the next.
#[derive(Default)]
pub(super) struct RunState {
    /// What `int` and `in` have given.
    registers: Registers,
    /// The processor's cycles after the last of those commands.
    registers_cycle: Option<u64>,
    status_was_checked: bool,
    /// How the program had ended when the script went back.
    present_outcome: Option<Outcome>,
    crashes: Vec<UnexpectedCrash>,
    /// Whether the script has waited for the screen since it last sent a key or let time pass.
    has_waited: bool,
    sent_keys: Option<SentKeys>,
    /// Says that the program has thrown away a key that came before those.
    lost_key: Option<String>,
    masks: Vec<Mask>,
    key_interval: Time,
    /// A snapshot that differs does not stop the script, so that one run shows them all.
    snapshot_failures: Vec<String>,
    debug: DebugState,
}

/// What a run leaves for the test report.
#[derive(Default)]
pub struct Artifacts {
    /// The snapshots that the script took. They are compared later.
    pub shots: Vec<Snapshot>,
    /// If the run failed: the last screen as a PNG, and a description of what a binary was doing.
    pub last_picture: Option<Vec<u8>>,
    pub failure_report: Option<String>,
    /// It is measured if it is `Some` at the start.
    pub coverage: Measurements,
}

impl Script {
    /// Plays to the end. See [`Runner`] for the arguments, and [`Runner::play`] for the result.
    pub fn run<'a>(
        &'a self,
        session: &'a mut Session,
        files: &'a dyn Files,
        output: &'a mut dyn Write,
        artifacts: Option<&'a mut Artifacts>,
        pace: Pace,
    ) -> Result<u8, Error> {
        let handle = Handle::new(session);
        let runner = Runner { handle: handle.clone(), files, output: Some(output), artifacts };
        Playback::new(handle, runner.play(self)).run(pace)
    }
}

impl<'a> Runner<'a> {
    pub fn new(handle: Handle<'a>, files: &'a dyn Files) -> Self {
        Self { handle, files, output: None, artifacts: None }
    }

    pub(super) fn printing_on(self, output: &'a mut dyn Write) -> Self {
        Self { output: Some(output), ..self }
    }

    /// Returns the program's exit status, or 0 if it still runs or the script has checked the status.
    pub async fn play(mut self, script: &Script) -> Result<u8, Error> {
        let mut state = self.begin(script);
        let mut failures = Vec::new();
        let mut has_stopped = false;
        for step in script.steps.iter() {
            let result = self.execute(&step, &script.launch.folder, &mut state).await;
            failures.extend(state.snapshot_failures.drain(..).map(|cause| step.with_location(&cause)));
            if let Err(error) = result {
                failures.push(step.with_location(&error.to_string()));
                has_stopped = true;
                break;
            }
        }
        let has_only_mismatches = !failures.is_empty() && !has_stopped && state.crashes.is_empty();
        if has_stopped {
            failures.extend(self.lost_keys(&state));
        }
        let verdict = self.verdict(&state, failures).await;
        let is_explained = verdict != Ok(0) && !has_only_mismatches && script.is_user_supplied();
        let report = is_explained.then(|| self.failure_report(&mut state)).flatten();
        let machine = &mut self.handle.session().machine;
        if let Some(artifacts) = &mut self.artifacts {
            artifacts.last_picture = (verdict != Ok(0)).then(|| png::screenshot(machine));
            artifacts.failure_report.clone_from(&report);
            artifacts.coverage = state.debug.measurements(machine);
        }
        machine.return_to_present();
        match (verdict, report) {
            (Err(error), Some(report)) => {
                Err(Error::new(format!("{error}\n{report}")).with_kind(error.kind()))
            }
            (verdict, _) => verdict,
        }
    }

    /// Prepares the machine for the first step.
    pub(super) fn begin(&self, script: &Script) -> RunState {
        if script.listens {
            self.machine().pc().board().bus.devices.log_tones();
        }
        let session = &mut *self.handle.session();
        let (is_recorded, wanted) =
            (session.is_recorded(), self.artifacts.as_ref().map(|artifacts| &artifacts.coverage));
        RunState {
            debug: DebugState::begin(script, &mut session.machine, is_recorded, wanted),
            ..RunState::default()
        }
    }

    fn machine(&self) -> Ref<'_, Machine> {
        self.handle.machine()
    }

    fn now(&self) -> Time {
        self.machine().now()
    }

    fn input(&self, input: Input) -> Result<(), Error> {
        if let Input::Diskette(number) = input {
            let count = self.machine().drives().diskette_set().map_or(0, |(_, set)| set.count);
            self.check((1..=count).contains(&number), || {
                format!("there is no set with a diskette {number}")
            })?;
        }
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

    /// Runs from event to event until `is_done`. Returns false if `limit` passes first.
    async fn run_until(&self, limit: Time, mut is_done: impl FnMut(&Machine) -> bool) -> bool {
        let deadline = self.now() + limit;
        while !is_done(&self.machine()) {
            if self.now() >= deadline {
                return false;
            }
            let next = self.machine().next_event().min(deadline);
            // A busy binary's screen can change at any time, so it is checked only at fixed times.
            if self.machine().is_computing() {
                self.sleep_until(next).await;
            } else {
                self.handle.advance(next).await;
            }
        }
        true
    }

    pub(super) async fn execute(
        &mut self,
        step: &Step<'_>,
        folder: &Path,
        state: &mut RunState,
    ) -> Result<(), Error> {
        let command = Command::parse(step.text).map_err(Error::usage)?;
        self.note_outcome(&command, state);
        state.debug.prepare_for(&command, &mut self.handle.session().machine)?;
        if matches!(&command, Command::Key(chord, _) if chord.len() > 1) {
            self.wait_until_read().await;
        }
        match command {
            Command::Type(_) | Command::Key(..) => self.prepare_for_keys(step.describe(), state).await,
            Command::Wait(..) => state.has_waited = true,
            Command::Input(_) | Command::Sleep(_) | Command::At(_) | Command::WaitQuiet(_) => {
                state.has_waited = false
            }
            _ => {}
        }
        let result = self.perform(&command, step, folder, state).await;
        self.note_crashes(step, state);
        match &command {
            Command::Wait(pattern, true, _) | Command::Expect(pattern, true) if result.is_ok() => {
                state.expect_crash_message(pattern)
            }
            Command::ExpectStatus(_) if result.is_ok() && self.machine().has_failed() => {
                drop(state.crashes.pop())
            }
            _ => {}
        }
        result
    }

    async fn perform(
        &mut self,
        command: &Command,
        step: &Step<'_>,
        folder: &Path,
        state: &mut RunState,
    ) -> Result<(), Error> {
        match command {
            Command::Type(text) => self.type_paced(text, state.key_interval).await?,
            Command::Key(strokes, count) => self.tap_repeatedly(strokes, *count, state.key_interval).await?,
            Command::Input(inputs) => inputs.iter().try_for_each(|input| self.input(input.clone()))?,
            Command::Mouse(target, button) => self.use_mouse(target, *button).await?,
            Command::Pad(command) => self.use_pad(*command).await?,
            Command::Sleep(span) => self.sleep(*span).await,
            Command::At(time) => self.sleep_until(*time).await,
            Command::Wait(pattern, wanted, limit) => self.wait_for(pattern, *wanted, *limit).await?,
            Command::WaitQuiet(limit) => self.wait_quiet(*limit).await?,
            Command::WaitExit(limit) => {
                let has_ended = self.run_until(*limit, |machine| !machine.is_running()).await;
                self.check(has_ended, || format!("the program did not end within {}", exact_time(*limit)))?;
            }
            Command::Expect(pattern, wanted) => {
                let is_shown = pattern.is_in(&self.machine().text());
                let not = if is_shown { "" } else { "not " };
                self.check(is_shown == *wanted, || format!("{pattern} is {not}on the screen"))?;
            }
            Command::ExpectStatus(wanted) => {
                state.status_was_checked = true;
                let outcome = self.machine().outcome().cloned();
                let status = outcome.map(|outcome| outcome.unwrap_or_else(|error| error.status()));
                let message = || format!("expected the program to have ended with status {wanted}");
                self.check(status == Some(*wanted), message)?;
            }
            Command::ExpectFile(check) => {
                self.handle.session().collect_output()?;
                let result = check.evaluate(&self.handle.session(), self.files, step.folder);
                result.map_err(|message| self.failure(&message))?;
            }
            Command::ExpectColour(check) => {
                check.evaluate(&self.machine()).map_err(|message| self.failure(&message))?;
            }
            Command::WaitTone(check, limit) => self.wait_for_tone(check, *limit).await?,
            Command::ExpectSilence => self.expect_silence()?,
            Command::Set(Setting::Mask(mask)) => state.masks.push(mask.clone()),
            Command::Set(Setting::NoMasks) => state.masks.clear(),
            Command::Set(Setting::KeyInterval(interval)) => state.key_interval = *interval,
            Command::Set(Setting::Hidden(is_hidden)) => self.handle.session().set_hidden(*is_hidden),
            Command::Snapshot(name) => {
                let request = SnapshotRequest {
                    folder: folder.into(),
                    name: name.clone(),
                    masks: state.masks.clone(),
                    location: step.location(),
                };
                if let Err(error) = self.snapshot(request, state) {
                    state.snapshot_failures.push(error.to_string());
                }
            }
            Command::Screenshot(path) => self.files.write(path, &png::screenshot(&self.machine()))?,
            Command::SaveState(path) => {
                self.files.write_state(path, &self.handle.session().save_state(false)?)?;
            }
            Command::Text(path) => {
                let text = self.machine().text();
                self.write_file(path, text.as_bytes())?;
            }
            Command::Dump(path) => {
                let cells = self.machine().cells();
                let bytes = Vec::from_iter(cells.iter().flat_map(|cell| [cell.character, cell.attribute]));
                self.write_file(path, &bytes)?;
            }
            Command::Peek(segment, offset, count) => {
                let byte = |index| self.machine().pc().peek(*segment, offset.wrapping_add(index as u16));
                self.print((0..*count).map(|index| format!("{:02X}", byte(index))).collect())?;
            }
            Command::Show(shown) => {
                let is_own = state.registers_cycle != Some(self.machine().cycles());
                let program = self.machine().program_state().filter(|_| is_own);
                let registers = program.map_or(state.registers, |ProgramState { cpu, .. }| Registers {
                    zero: cpu.flag(flags::ZERO),
                    carry: cpu.flag(flags::CARRY),
                    ..Registers::of(&cpu)
                });
                let words = shown.iter().map(|(name, read)| {
                    let digits = if name.ends_with('F') { 1 } else { 4 };
                    format!("{name}={:0digits$X}", read(&registers))
                });
                self.print(words.collect())?;
            }
            #[cfg(not(target_family = "wasm"))]
            Command::Debug(command) => self.debug(command, step, &mut state.debug).await?,
            Command::Hardware(hardware, source) => {
                self.handle.session().record_command(source)?;
                self.access_hardware(hardware, &mut state.registers).await?;
                if matches!(hardware, Hardware::In(_) | Hardware::Interrupt(..)) {
                    state.registers_cycle = Some(self.machine().cycles());
                }
            }
        }
        Ok(())
    }

    fn snapshot(&mut self, request: SnapshotRequest, state: &mut RunState) -> Result<(), Error> {
        let mut snapshot = Snapshot::take(&self.machine(), self.files, request)?;
        if let Some(mismatch) = snapshot.change.as_mut().and_then(|change| change.mismatch.as_mut()) {
            let mut notes = self.lost_keys(state);
            let machine = &mut self.handle.session().machine;
            notes.extend(
                state.debug.explain(mismatch, machine).or_else(|| state.debug.describe_program(machine)),
            );
            mismatch
                .report
                .extend(notes.iter().flat_map(|note| note.lines()).map(|line| format!("  {line}\n")));
        }
        if let Some(artifacts) = &mut self.artifacts {
            artifacts.shots.push(snapshot);
            return Ok(());
        }
        let Some(message) = snapshot.failure_message() else {
            snapshot.discard_pictures(self.files);
            return Ok(());
        };
        snapshot.write_diff_pictures(self.files)?;
        Err(Error::new(message))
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
