//! `--record`: stores a recording line by line, so that even a killed run leaves one.

use crate::Error;
use crate::hardware::clock::Time;
use crate::script::Recording;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

pub struct Recorder {
    path: PathBuf,
    file: BufWriter<File>,
    /// The machine's time, and the last that the file names.
    pub reached: Time,
    stored: Time,
}

impl Recorder {
    pub fn create(path: &Path) -> Result<Self, Error> {
        Ok(Self { path: path.into(), file: super::create(path)?, reached: Time::ZERO, stored: Time::ZERO })
    }

    /// Stores what has been added to `recording`.
    pub fn store(&mut self, recording: &mut Recording) -> Result<(), Error> {
        self.stored = recording.time();
        self.write(&recording.take_text())
    }

    pub fn finish(mut self) -> Result<(), Error> {
        if self.reached > self.stored { self.write(&Recording::time_line(self.reached)) } else { Ok(()) }
    }

    fn write(&mut self, text: &str) -> Result<(), Error> {
        let written = self.file.write_all(text.as_bytes()).and_then(|()| self.file.flush());
        written.map_err(|cause| Error::file(self.path.display(), &cause))
    }
}
