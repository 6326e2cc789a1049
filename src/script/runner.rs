//! Carries out a script's commands.

use super::mouse::Target;
use super::words::exact_time;
use super::{Command, Files, Hardware, Pattern, Script};
use crate::Error;
use crate::bios::Registers;
use crate::hardware::clock::Time;
use crate::hardware::mouse::{Button, Report, SHORTEST_CLICK};
use crate::hardware::video::Video;
use crate::machine::{Input, Machine, Stroke};
use crate::render::png;
use std::path::Path;

/// `key` holds the key this long, and `key` and `type` pause as long afterwards.
const KEY_TIME: Time = Time::from_millis(10);
/// After `key`, a binary gets up to this long to ask for the next one.
const KEY_PATIENCE: Time = Time::from_millis(250);
/// How long the screen must stand still for `wait-quiet`.
const QUIET_TIME: Time = Time::from_millis(500);
/// Reading text out of dots is slow, so a program that is drawing gets a look only this often.
const GRAPHICS_GLANCE: Time = Time::from_millis(50);
/// How long `type` waits for the next key to be read, and `int` for its call to return.
const PATIENCE: Time = Time::from_secs(60);

/// A machine as a host runs it for a script.
pub trait Stage {
    fn machine(&self) -> &Machine;
    /// Lets time pass towards `end`. It may return early, when input from outside has come.
    fn advance(&mut self, end: Time) -> Result<(), Error>;
    fn input(&mut self, input: Input) -> Result<(), Error>;
    /// Says that this script line is about to act on the hardware, which a recording must repeat.
    fn note_command(&mut self, line: &str) -> Result<(), Error>;
    /// Lets the machine react to what such a line has done.
    fn settle(&mut self);
    /// Takes what `show`, `peek` and the file `-` give.
    fn print(&mut self, bytes: &[u8]) -> Result<(), Error>;
    fn save_state(&mut self, path: &Path) -> Result<(), Error>;
    /// Compares the screen with a snapshot or stores it, whichever this run is for.
    fn snapshot(&mut self, folder: &Path, name: &str) -> Result<(), Error>;
}

pub struct Runner<'a> {
    pub stage: &'a mut dyn Stage,
    pub files: &'a dyn Files,
}

/// What one command leaves for later ones.
#[derive(Default)]
struct Progress {
    registers: Registers,
    status_was_checked: bool,
    /// A snapshot that differs does not stop the script, so that one run shows them all.
    snapshot_failures: Vec<String>,
}

impl Pattern {
    fn is_in(&self, screen: &str) -> bool {
        match self {
            Self::Text(text) => screen.contains(text),
            Self::Regex(regex) => regex.is_match(screen),
        }
    }
}

impl std::fmt::Display for Pattern {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Regex(regex) => write!(f, "/{regex}/"),
        }
    }
}

impl Runner<'_> {
    /// Returns the program's exit status, or 0 if it still runs or the script has checked the status.
    pub fn run(&mut self, script: &Script) -> Result<u8, Error> {
        let mut progress = Progress::default();
        let mut failures = Vec::new();
        for (line, text) in script.steps.iter() {
            let command = Command::parse(text).map_err(Error::usage)?;
            let result = self.perform(&command, &script.folder, &mut progress);
            let causes =
                progress.snapshot_failures.drain(..).chain(result.as_ref().err().map(Error::to_string));
            failures.extend(causes.map(|cause| match line {
                0 => cause,
                line => Error::at(&script.name, line, cause).to_string(),
            }));
            if result.is_err() {
                break;
            }
        }
        match self.machine().outcome() {
            _ if !failures.is_empty() => Err(Error::new(failures.join("\n"))),
            Some(outcome) if !progress.status_was_checked => outcome.clone(),
            _ => Ok(0),
        }
    }

    fn machine(&self) -> &Machine {
        self.stage.machine()
    }

    fn sleep(&mut self, span: Time) -> Result<(), Error> {
        let end = self.machine().now() + span;
        while self.machine().now() < end {
            self.stage.advance(end)?;
        }
        Ok(())
    }

    /// Goes from event to event until `is_done`, and says whether that was within `limit`.
    fn run_until(&mut self, limit: Time, mut is_done: impl FnMut(&Machine) -> bool) -> Result<bool, Error> {
        let deadline = self.machine().now() + limit;
        while !is_done(self.machine()) {
            if self.machine().now() >= deadline {
                return Ok(false);
            }
            let next = self.machine().next_event().min(deadline);
            // A binary's screen changes all the time, so it is looked at only at moments fixed in advance.
            match self.machine().is_computing() {
                true => self.sleep(next - self.machine().now())?,
                false => self.stage.advance(next)?,
            }
        }
        Ok(true)
    }

    fn check(&self, holds: bool, complaint: impl FnOnce() -> String) -> Result<(), Error> {
        if holds {
            return Ok(());
        }
        let edge = "─".repeat(self.machine().geometry().columns);
        let screen: String = self.machine().text().lines().map(|line| format!("│{line}│\n")).collect();
        let ended = match self.machine().outcome() {
            Some(Err(error)) => format!("; the program has failed: {error}"),
            Some(Ok(status)) => format!("; the program has ended with status {status}"),
            None => String::new(),
        };
        Err(Error::new(format!("{}{ended}\n┌{edge}┐\n{screen}└{edge}┘", complaint())))
    }

    fn perform(&mut self, command: &Command, folder: &Path, progress: &mut Progress) -> Result<(), Error> {
        match command {
            Command::Type(text) => self.type_text(text),
            Command::Key(strokes) => self.strike(strokes),
            Command::Input(inputs) => inputs.iter().try_for_each(|input| self.stage.input(input.clone())),
            Command::Mouse(target, button) => self.use_mouse(target, *button),
            Command::Sleep(span) => self.sleep(*span),
            Command::At(time) => self.sleep(*time - self.machine().now()),
            Command::Wait(pattern, limit) => self.wait_for(pattern, *limit),
            Command::WaitQuiet(limit) => self.wait_quiet(*limit),
            Command::WaitExit(limit) => {
                let has_ended = self.run_until(*limit, |machine| !machine.is_running())?;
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
            Command::Snapshot(name) => {
                let compared = self.stage.snapshot(folder, name);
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
                self.drive_hardware(hardware, &mut progress.registers)
            }
        }
    }

    fn print(&mut self, words: Vec<String>) -> Result<(), Error> {
        self.stage.print(format!("{}\n", words.join(" ")).as_bytes())
    }

    /// `-` is the script's output.
    fn write_file(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        if path == Path::new("-") { self.stage.print(bytes) } else { self.files.write(path, bytes) }
    }

    fn strike(&mut self, strokes: &[Stroke]) -> Result<(), Error> {
        let key_checks = |machine: &Machine| machine.pc().view().outside.key_checks;
        let before = key_checks(self.machine());
        for &stroke in strokes {
            self.stage.input(Input::Press(stroke))?;
        }
        self.sleep(KEY_TIME)?;
        let held = key_checks(self.machine());
        for &stroke in strokes.iter().rev() {
            self.stage.input(Input::Release(stroke))?;
        }
        self.sleep(KEY_TIME)?;
        // Many binaries empty the buffer once they have acted on a key, which would lose the next one.
        if held != before {
            let is_ready =
                |machine: &Machine| machine.pc().view().board.is_parked() || key_checks(machine) != held;
            self.run_until(KEY_PATIENCE, is_ready)?;
        }
        Ok(())
    }

    fn type_text(&mut self, text: &[u8]) -> Result<(), Error> {
        self.stage.input(Input::Text(text.into()))?;
        while let backlog @ 1.. = self.machine().typing_backlog() {
            // With no program to read it, what does not fit the buffer waits for `int 16`.
            let is_stuck =
                |machine: &Machine| !machine.is_running() && machine.pc().board().bios().is_key_buffer_full();
            let has_moved =
                self.run_until(PATIENCE, |machine| machine.typing_backlog() < backlog || is_stuck(machine))?;
            self.check(has_moved, || {
                format!("the program stopped reading keys, with {backlog} still to type")
            })?;
            if is_stuck(self.machine()) {
                break;
            }
        }
        self.sleep(KEY_TIME)
    }

    fn use_mouse(&mut self, target: &Target, button: Option<Button>) -> Result<(), Error> {
        let place = match target.find(&self.machine().text()) {
            Ok(place) => place,
            Err(complaint) => return self.check(false, || complaint),
        };
        let report = Report { place, ..self.machine().mouse() };
        self.stage.input(Input::Mouse(report))?;
        self.sleep(SHORTEST_CLICK)?;
        if let Some(button) = button {
            for is_down in [true, false] {
                self.stage.input(Input::Mouse(report.with(button, is_down)))?;
                self.sleep(SHORTEST_CLICK)?;
            }
        }
        Ok(())
    }

    fn wait_for(&mut self, pattern: &Pattern, limit: Time) -> Result<(), Error> {
        let (mut seen, mut next_look) = (None, Time::ZERO);
        let has_appeared = self.run_until(limit, |machine| {
            if machine.now() < next_look && machine.is_computing() {
                return false;
            }
            if machine.geometry().is_graphics {
                next_look = machine.now() + GRAPHICS_GLANCE;
            }
            let revision = Some(machine.with_video(Video::revision));
            std::mem::replace(&mut seen, revision) != revision && pattern.is_in(&machine.text())
        })?;
        self.check(has_appeared, || format!("{pattern} did not appear within {}", exact_time(limit)))
    }

    fn wait_quiet(&mut self, limit: Time) -> Result<(), Error> {
        let deadline = self.machine().now() + limit;
        loop {
            let (contents, revision) =
                self.machine().with_video(|video| (video.contents(), video.revision()));
            let has_changed = |machine: &Machine| {
                machine.with_video(|video| video.revision() != revision && video.contents() != contents)
            };
            if !self.run_until(QUIET_TIME, has_changed)? {
                return Ok(());
            }
            self.check(self.machine().now() <= deadline, || {
                format!("the screen still changed after {}", exact_time(limit))
            })?;
        }
    }

    fn drive_hardware(&mut self, command: &Hardware, registers: &mut Registers) -> Result<(), Error> {
        let pc = self.machine().pc().clone();
        match *command {
            Hardware::Out(port, ref bytes) => bytes.iter().for_each(|&byte| pc.write_port(port, byte)),
            Hardware::In(port) => registers.ax = pc.read_port(port).into(),
            Hardware::Poke(segment, offset, ref bytes) => {
                bytes
                    .iter()
                    .enumerate()
                    .for_each(|(index, &byte)| pc.poke(segment, offset.wrapping_add(index as u16), byte));
            }
            Hardware::Interrupt(number, given) => {
                let call =
                    |_: &Machine| pc.try_interrupt(number, given).map(|result| *registers = result).is_some();
                if !self.run_until(PATIENCE, call)? {
                    return Err(Error::new(format!("INT {number:02X}h waits for input, and none comes")));
                }
            }
        }
        self.stage.settle();
        Ok(())
    }
}
