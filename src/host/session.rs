//! A machine with its captures attached: what every front end drives.

use super::capture::{Gif, Recorder, SerialLog, Wav};
use super::folder::read_file;
use super::options::Options;
use crate::Error;
use crate::dos::drive::{Memory, Mounts};
use crate::hardware::clock::Time;
use crate::machine::{Config, Input, Machine};
use crate::pc::{Catalog, HostFiles, Program};
use crate::programs::launch::program_for;
use crate::script::Recording;
use std::path::Path;

/// Captures are written at least this often, which bounds the memory that they hold.
const SLICE: Time = Time::from_secs(1);

pub struct Session {
    pub machine: Machine,
    wav: Option<Wav>,
    gif: Option<Gif>,
    serial_log: Option<SerialLog>,
    recorder: Option<Recorder>,
    /// Samples for a live front end to play, if it asked for them.
    sound: Option<Vec<i16>>,
}

/// Adds the files that `program` asks of the host, unless a script has brought them along.
/// A name that is no file on the host is left for the program to look for on its drive.
fn read_host_files(program: &Program, arguments: &[String], files: &mut HostFiles) -> Result<(), Error> {
    for name in program.host_files_named(arguments) {
        if !files.contains_key(name) && Path::new(name).is_file() {
            files.insert(name.into(), read_file(name).map_err(|cause| Error::file(name, &cause))?);
        }
    }
    Ok(())
}

pub fn power_on(config: &Config, mounts: Mounts, catalog: &Catalog) -> Result<Machine, Error> {
    let machine = Machine::with(config, Box::new(Memory::default()), catalog.clone());
    machine.pc().drive().attach(mounts)?;
    Ok(machine)
}

impl Session {
    /// Powers on and starts `command`: a program and its arguments, or nothing for a bare machine.
    pub fn start(
        options: &Options,
        config: &Config,
        mut mounts: Mounts,
        catalog: &Catalog,
        command: &[String],
    ) -> Result<Self, Error> {
        let mut config = config.clone();
        // This comes first, since a mistyped name must not cost anybody an earlier capture.
        if let Some((name, arguments)) = command.split_first() {
            let (program, arguments) = program_for(catalog, name, arguments)?;
            read_host_files(&program, &arguments, &mut config.host_files)?;
        }
        let mut recorder = None;
        if let Some(path) = &options.record {
            let (new, watched) = Recorder::create(path, &config, command, mounts)?;
            (recorder, mounts) = (Some(new), watched);
        }
        let mut session = Self {
            machine: power_on(&config, mounts, catalog)?,
            wav: options.wav.as_deref().map(Wav::create).transpose()?,
            gif: options.gif.as_deref().map(Gif::create).transpose()?,
            serial_log: options.serial_log.as_deref().map(SerialLog::create).transpose()?,
            recorder,
            sound: None,
        };
        session.boot(command)?;
        Ok(session)
    }

    fn boot(&mut self, command: &[String]) -> Result<(), Error> {
        self.machine.listen(self.wav.is_some() || self.sound.is_some());
        self.machine.serial_log = self.serial_log.as_ref().map(|_| Vec::new());
        let Some((name, arguments)) = command.split_first() else { return Ok(()) };
        let (program, arguments) = program_for(&self.machine.pc().catalog(), name, arguments)?;
        self.machine.start(&program, &arguments.iter().map(String::as_str).collect::<Vec<_>>());
        Ok(())
    }

    /// Carries on with another machine, whose captures follow the first one's.
    pub fn replace_machine(&mut self, machine: Machine, command: &[String]) -> Result<(), Error> {
        self.gif.iter_mut().for_each(Gif::restart_clock);
        self.machine = machine;
        self.boot(command)
    }

    pub fn want_sound(&mut self, wanted: bool) {
        self.sound = wanted.then(|| self.take_sound());
        self.machine.listen(wanted || self.wav.is_some());
    }

    pub fn take_sound(&mut self) -> Vec<i16> {
        self.sound.as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub fn input(&mut self, input: Input) -> Result<(), Error> {
        let now = self.machine.now();
        self.record(|recording| recording.note_input(now, &input))?;
        self.machine.input(input);
        Ok(())
    }

    /// Puts a script line that acts on the hardware into the recording.
    pub fn note_command(&mut self, line: &str) -> Result<(), Error> {
        let now = self.machine.now();
        self.record(|recording| recording.note(now, line))
    }

    fn record(&mut self, note: impl FnOnce(&mut Recording)) -> Result<(), Error> {
        match &mut self.recorder {
            Some(recorder) => recorder.add(note),
            None => Ok(()),
        }
    }

    pub fn run_until(&mut self, end: Time) -> Result<(), Error> {
        let has_captures = self.wav.is_some() || self.gif.is_some() || self.serial_log.is_some();
        while self.machine.now() < end {
            let slice_end = if has_captures { self.machine.now() + SLICE } else { end };
            let next_frame = self.gif.as_ref().map_or(end, Gif::next_frame);
            self.machine.run_until(end.min(slice_end).min(next_frame));
            self.capture()?;
        }
        self.record(Recording::note_drive)
    }

    fn capture(&mut self) -> Result<(), Error> {
        let samples = self.machine.take_sound();
        self.wav.iter_mut().try_for_each(|wav| wav.append(&samples))?;
        self.sound.iter_mut().for_each(|sound| sound.extend(&samples));
        let sent = self.machine.serial_log.as_mut().map(std::mem::take).unwrap_or_default();
        self.serial_log.iter_mut().try_for_each(|log| log.append(&sent))?;
        self.gif.iter_mut().try_for_each(|gif| gif.watch(&self.machine))
    }

    /// Finishes, and returns how the run went. Its own failure comes before that of a capture.
    pub fn finish_with(self, status: Result<u8, Error>) -> Result<u8, Error> {
        let finished = self.finish();
        status.and_then(|status| finished.map(|()| status))
    }

    /// Completes the capture files, all of them even if one fails.
    pub fn finish(mut self) -> Result<(), Error> {
        let captured = self.capture();
        let results = [
            self.wav.map(Wav::finish),
            self.gif.map(|gif| gif.finish(&self.machine)),
            self.serial_log.map(SerialLog::finish),
            self.recorder.map(|recorder| recorder.finish(self.machine.now())),
        ];
        results.into_iter().flatten().fold(captured, Result::and)
    }
}
