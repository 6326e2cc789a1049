//! `--record`: stores a recording line by line, so that even a killed run leaves one.

use super::streams::Log;
use crate::Error;
use crate::hardware::clock::Time;
use crate::script::Recording;
use std::path::Path;

pub struct Recorder {
    file: Log,
    /// The machine's current time. `stored` is the last time written to the file.
    pub reached: Time,
    stored: Time,
}

impl Recorder {
    pub fn create(path: &Path) -> Result<Self, Error> {
        Ok(Self { file: Log::create(path)?, reached: Time::ZERO, stored: Time::ZERO })
    }

    /// Stores what has been added to `recording`.
    pub fn store(&mut self, recording: &mut Recording) -> Result<(), Error> {
        self.stored = recording.time();
        self.file.append(recording.take_text().as_bytes())
    }

    pub fn finish(mut self) -> Result<(), Error> {
        if self.reached > self.stored {
            self.file.append(Recording::time_line(self.reached).as_bytes())?;
        }
        Ok(())
    }
}
