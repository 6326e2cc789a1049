//! `--record`: stores a recording line by line, so that even a killed run leaves one.

use crate::Error;
use crate::dos::drive::Mounts;
use crate::hardware::clock::Time;
use crate::machine::Config;
use crate::script::Recording;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

pub struct Recorder {
    path: PathBuf,
    file: BufWriter<File>,
    recording: Recording,
}

impl Recorder {
    /// Also returns the drives that the machine must use, through which the recording watches them.
    pub fn create(
        path: &Path,
        config: &Config,
        command: &[String],
        mounts: Mounts,
    ) -> Result<(Self, Mounts), Error> {
        if config.is_batch || config.is_kiosk {
            return Err(Error::usage("--record works with run, headless and serve"));
        }
        let (recording, watched) = Recording::start(config, command, mounts);
        let mut recorder = Self { path: path.into(), file: super::create(path)?, recording };
        recorder.store()?;
        Ok((recorder, watched))
    }

    /// Stores whatever `note` adds to the recording.
    pub fn add(&mut self, note: impl FnOnce(&mut Recording)) -> Result<(), Error> {
        note(&mut self.recording);
        self.store()
    }

    pub fn finish(mut self, now: Time) -> Result<(), Error> {
        self.recording.note_drive();
        self.recording.note_time(now);
        self.store()
    }

    fn store(&mut self) -> Result<(), Error> {
        let text = self.recording.take_text();
        let written = self.file.write_all(text.as_bytes()).and_then(|()| self.file.flush());
        written.map_err(|cause| Error::file(self.path.display(), &cause))
    }
}
