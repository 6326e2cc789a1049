//! Captures that only ever append: `--wav`, `--serial-log`, `--printer`, `--trace` and `--record`.

use crate::Error;
use crate::hardware::clock::Time;
use crate::hardware::speaker::SAMPLE_RATE;
use crate::script::Recording;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// A WAV file counts its bytes in 32 bits.
const MAX_WAV_SAMPLES: u32 = 12 * 3_600 * SAMPLE_RATE;

pub struct Wav {
    path: PathBuf,
    writer: hound::WavWriter<BufWriter<File>>,
}

fn wav_error(path: &Path, error: hound::Error) -> Error {
    Error::file(path.display(), &io::Error::other(error))
}

impl Wav {
    pub fn create(path: &Path) -> Result<Self, Error> {
        let sample_format = hound::SampleFormat::Int;
        let spec =
            hound::WavSpec { channels: 1, sample_rate: SAMPLE_RATE, bits_per_sample: 16, sample_format };
        let writer =
            hound::WavWriter::new(super::create(path)?, spec).map_err(|error| wav_error(path, error))?;
        Ok(Self { path: path.into(), writer })
    }

    pub fn append(&mut self, samples: &[i16]) -> Result<(), Error> {
        if self.writer.len() >= MAX_WAV_SAMPLES {
            return Err(Error::new(format!("{}: a WAV file holds at most 12 hours", self.path.display())));
        }
        let seconds_before = self.writer.len() / SAMPLE_RATE;
        let mut writer = self.writer.get_i16_writer(samples.len() as u32);
        for &sample in samples {
            writer.write_sample(sample);
        }
        let mut written = writer.flush();
        // The header is brought up to date each second, so that even a killed run leaves its sound.
        if written.is_ok() && self.writer.len() / SAMPLE_RATE != seconds_before {
            written = self.writer.flush();
        }
        written.map_err(|error| wav_error(&self.path, error))
    }

    pub fn finish(self) -> Result<(), Error> {
        self.writer.finalize().map_err(|error| wav_error(&self.path, error))
    }
}

pub struct Log {
    path: PathBuf,
    file: BufWriter<File>,
}

impl Log {
    pub fn create(path: &Path) -> Result<Self, Error> {
        Ok(Self { path: path.into(), file: super::create(path)? })
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let written = self.file.write_all(bytes).and_then(|()| self.file.flush());
        written.map_err(|cause| Error::file(self.path.display(), &cause))
    }
}

/// Stores a recording line by line, so that even a killed run leaves one.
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
