//! The capture files of one run. Any thread can complete them, with or without the machine.

use super::gif::Gif;
use super::recorder::Recorder;
use super::streams::{Log, Wav};
use crate::Error;
use crate::hardware::clock::Time;
use crate::machine::Machine;
use crate::script::Options;

pub struct Captures {
    pub wav: Option<Wav>,
    pub gif: Option<Gif>,
    pub serial_log: Option<Log>,
    pub trace: Option<Log>,
    pub recorder: Option<Recorder>,
    /// While it is set, the sound and the animation get nothing.
    pub is_hidden: bool,
}

impl Captures {
    pub fn create(options: &Options) -> Result<Self, Error> {
        Ok(Self {
            wav: options.wav.as_deref().map(Wav::create).transpose()?,
            gif: options.gif.as_deref().map(|path| Gif::create(path, options.crt)).transpose()?,
            serial_log: options.serial_log.as_deref().map(Log::create).transpose()?,
            trace: options.trace.as_deref().map(Log::create).transpose()?,
            recorder: options.record.as_deref().map(Recorder::create).transpose()?,
            is_hidden: false,
        })
    }

    /// The latest time at which [`Self::add`] must next be called.
    pub fn next_due(&self, now: Time) -> Time {
        // This bounds the memory that unwritten sound takes.
        let sound = if self.wav.is_some() { now + Time::from_secs(1) } else { Time::NEVER };
        self.gif.as_ref().map_or(sound, |gif| gif.next_frame().min(sound))
    }

    /// Takes what has happened since the last call.
    pub fn add(&mut self, machine: &Machine, samples: &[i16], sent: &[u8], trace: &str) -> Result<(), Error> {
        if let Some(recorder) = &mut self.recorder {
            recorder.reached = machine.now();
        }
        if let Some(wav) = self.wav.as_mut().filter(|_| !self.is_hidden) {
            wav.append(samples)?;
        }
        if let Some(log) = &mut self.serial_log {
            log.append(sent)?;
        }
        if let Some(log) = &mut self.trace {
            log.append(trace.as_bytes())?;
        }
        match &mut self.gif {
            Some(gif) => gif.watch(machine, self.is_hidden),
            None => Ok(()),
        }
    }

    /// Completes the files, all of them even if one fails. A second call does nothing.
    pub fn finish(&mut self, machine: Option<&Machine>) -> Result<(), Error> {
        let results = [
            self.wav.take().map(Wav::finish),
            self.gif.take().map(|gif| gif.finish(machine.filter(|_| !self.is_hidden))),
            self.recorder.take().map(Recorder::finish),
        ];
        results.into_iter().flatten().collect()
    }
}
