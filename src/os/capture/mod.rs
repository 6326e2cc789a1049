//! Files made from a run: pictures, sound, the serial line, the printer and the recording.

mod gif;
mod streams;

use self::gif::Gif;
use crate::Error;
use crate::hardware::clock::Time;
use crate::machine::{Config, Input, Machine};
use crate::os::shutdown::{ExitGuard, lock};
use crate::os::streams::notify;
use crate::os::{folder, outputs};
use crate::script::Recording;
use crate::session::{Capture, Options};
use crate::vfs::Mounts;
use std::fs::File;
use std::io::BufWriter;
use std::path::Path;
use std::sync::{Arc, Mutex};
use streams::{Log, Recorder, Wav};

fn create(path: &Path) -> Result<BufWriter<File>, Error> {
    File::create(path).map(BufWriter::new).map_err(|cause| Error::file(path.display(), &cause))
}

/// Writes an output file, and any folders that lead to it. A write that fails leaves an ordinary file as it was.
pub fn save(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let is_ordinary = path.symlink_metadata().is_ok_and(|old| old.is_file());
    let write =
        |()| if is_ordinary { folder::replace_output(path, bytes) } else { std::fs::write(path, bytes) };
    let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    made.and_then(write).map_err(|cause| Error::file(path.display(), &cause))
}

#[derive(Default)]
pub struct CaptureFiles {
    options: Options,
    recording: Option<Recording>,
    writers: Arc<Mutex<Writers>>,
    /// Completes the files if the run ends without [`Capture::finish`], from another thread if need be.
    exit_guard: Option<ExitGuard>,
}

#[derive(Default)]
struct Writers {
    wav: Option<Wav>,
    gif: Option<Gif>,
    serial_log: Option<Log>,
    printer: Option<Log>,
    trace: Option<Log>,
    recorder: Option<Recorder>,
    is_hidden: bool,
}

impl Writers {
    /// A second call does nothing.
    fn finish(&mut self, machine: Option<&Machine>) -> Result<(), Error> {
        let results = [
            self.wav.take().map(Wav::finish),
            self.gif.take().map(|gif| gif.finish(machine.filter(|_| !self.is_hidden))),
            self.recorder.take().map(Recorder::finish),
        ];
        results.into_iter().flatten().collect()
    }
}

impl CaptureFiles {
    fn record_drive_contents(&mut self) -> Result<(), Error> {
        let added = self.recording.as_mut().map_or(Ok(()), Recording::add_drive_contents);
        self.record(|_| {}).and(added)
    }

    fn record(&mut self, add: impl FnOnce(&mut Recording)) -> Result<(), Error> {
        let Some(recording) = &mut self.recording else { return Ok(()) };
        add(recording);
        lock(&self.writers).recorder.as_mut().map_or(Ok(()), |recorder| recorder.store(recording))
    }
}

impl Capture for CaptureFiles {
    fn prepare(
        &mut self,
        options: &Options,
        command: &[String],
        config: &Config,
        mounts: Mounts,
    ) -> Result<Mounts, Error> {
        outputs::check_captures(options, command)?;
        self.options = options.clone();
        if self.options.record.is_none() {
            return Ok(mounts);
        }
        // With a state the command only brings its drives, and the run may never read its file.
        let command = if options.state.is_some() { &[] } else { command };
        let (mut recording, watched) = Recording::start(config, command, mounts);
        if let Some(path) = &self.options.state {
            recording.add_state(&std::path::absolute(path).unwrap_or_else(|_| path.clone()));
        }
        self.recording = Some(recording);
        Ok(watched)
    }

    fn begin(&mut self) -> Result<(), Error> {
        let options = &self.options;
        *lock(&self.writers) = Writers {
            wav: options.wav.as_deref().map(Wav::create).transpose()?,
            gif: options.gif.as_deref().map(|path| Gif::create(path, options.crt)).transpose()?,
            serial_log: options.serial_log.as_deref().map(Log::create).transpose()?,
            printer: options.printer.as_deref().map(Log::create).transpose()?,
            trace: options.trace.as_deref().map(Log::create).transpose()?,
            recorder: options.record.as_deref().map(Recorder::create).transpose()?,
            is_hidden: false,
        };
        let writers = self.writers.clone();
        self.exit_guard = Some(ExitGuard::new(move || lock(&writers).finish(None).unwrap_or_else(notify))?);
        self.record_drive_contents()
    }

    fn input(&mut self, now: Time, input: &Input) -> Result<(), Error> {
        self.record(|recording| recording.add_input(now, input))
    }

    fn command(&mut self, now: Time, line: &str) -> Result<(), Error> {
        self.record(|recording| recording.add_line(now, line))
    }

    fn update(&mut self, machine: &mut Machine, samples: &[i16]) -> Result<(), Error> {
        self.record_drive_contents()?;
        let writers = &mut *lock(&self.writers);
        if let Some(recorder) = &mut writers.recorder {
            recorder.reached = machine.now();
        }
        if let Some(wav) = writers.wav.as_mut().filter(|_| !writers.is_hidden) {
            wav.append(samples)?;
        }
        if let Some((log, sent)) = writers.serial_log.as_mut().zip(machine.serial_log.as_mut()) {
            log.append(&std::mem::take(sent))?;
        }
        if let Some(log) = &mut writers.trace {
            log.append(machine.take_trace().as_bytes())?;
        }
        writers.gif.as_mut().map_or(Ok(()), |gif| gif.update(machine, writers.is_hidden))
    }

    fn print(&mut self, bytes: &[u8]) -> Result<(), Error> {
        lock(&self.writers).printer.as_mut().map_or(Ok(()), |log| log.append(bytes))
    }

    fn next_update(&self, now: Time) -> Time {
        let writers = lock(&self.writers);
        // This bounds the memory that unwritten sound takes.
        let sound = if writers.wav.is_some() { now + Time::from_secs(1) } else { Time::NEVER };
        writers.gif.as_ref().map_or(sound, |gif| gif.next_frame().min(sound))
    }

    fn restart_clock(&mut self, now: Time) {
        if let Some(gif) = &mut lock(&self.writers).gif {
            gif.restart_clock(now);
        }
    }

    fn set_hidden(&mut self, is_hidden: bool) {
        lock(&self.writers).is_hidden = is_hidden;
    }

    fn finish(&mut self, machine: &Machine) -> Result<(), Error> {
        lock(&self.writers).finish(Some(machine))
    }
}
