//! `--record`: writes a run as a script, line by line, so that even a killed run leaves one.

use super::drive_watch::{DriveWatch, Finding, Findings};
use crate::Error;
use crate::dos::drive::{Kind, Storage};
use crate::hardware::clock::Time;
use crate::hardware::video::{Adapter, Phosphor};
use crate::host::script::{VERSION, exact_time, quote, quote_bytes};
use crate::machine::{Config, Input, key_names};
use crate::pc::line::LineEvent;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

pub struct Recorder {
    path: PathBuf,
    file: BufWriter<File>,
    findings: Findings,
    time: Time,
}

fn machine_line(config: &Config) -> String {
    let adapter = match config.adapter {
        Adapter::Mda(Phosphor::Green) => "mda",
        Adapter::Mda(Phosphor::Amber) => "mda --phosphor amber",
        Adapter::Cga => "cga",
        Adapter::Vga => "vga",
    };
    let Config { seed, date, baud, .. } = config;
    let mhz = f64::from(config.cpu_khz) / 1_000.0;
    let mut line =
        format!("machine --seed {seed} --date {date} --adapter {adapter} --cpu-mhz {mhz} --baud {baud}");
    line.extend(config.terminal.map(|model| format!(" --terminal {}", model.name)));
    line.extend(
        config
            .environment
            .iter()
            .map(|(name, value)| format!("\nmachine --env {}", quote(&format!("{name}={value}")))),
    );
    line
}

impl Recorder {
    /// Also returns the storage that the machine must use, through which the recorder watches the drive.
    pub fn create(
        path: &Path,
        config: &Config,
        command: &[String],
        storage: Box<dyn Storage>,
    ) -> Result<(Self, Box<dyn Storage>), Error> {
        if config.is_batch || config.is_kiosk {
            return Err(Error::usage("--record works with run, headless and serve"));
        }
        let findings = Findings::default();
        let mut recorder = Self {
            path: path.into(),
            file: super::create(path)?,
            findings: findings.clone(),
            time: Time::ZERO,
        };
        let words: Vec<_> = command.iter().map(|word| quote(word)).collect();
        let run = if words.is_empty() { String::new() } else { format!("run {}\n", words.join(" ")) };
        let hint = "# A b800 recording. Replay it with `b800 headless --script` or `b800 run --script`.";
        recorder.write(&format!("{hint}\nversion {VERSION}\noffline\n{}\n{run}", machine_line(config)))?;
        Ok((recorder, Box::new(DriveWatch::new(storage, findings))))
    }

    fn write(&mut self, lines: &str) -> Result<(), Error> {
        let written = self.file.write_all(lines.as_bytes()).and_then(|()| self.file.flush());
        written.map_err(|cause| Error::file(self.path.display(), &cause))
    }

    fn note_time(&mut self, now: Time) -> String {
        if std::mem::replace(&mut self.time, now) == now {
            String::new()
        } else {
            format!("at {}\n", exact_time(now))
        }
    }

    pub fn note(&mut self, now: Time, line: &str) -> Result<(), Error> {
        let at = self.note_time(now);
        self.write(&format!("{at}{line}\n"))
    }

    pub fn note_input(&mut self, now: Time, input: &Input) -> Result<(), Error> {
        let line = match input {
            Input::Press(stroke) => format!("hold {}", quote(&key_names::name(*stroke))),
            Input::Release(stroke) => format!("release {}", quote(&key_names::name(*stroke))),
            Input::Text(bytes) => format!("paste {}", quote_bytes(bytes)),
            Input::Scancodes(bytes) => {
                bytes.iter().fold("scancode".into(), |line, byte| format!("{line} {byte:02X}"))
            }
            Input::Line(LineEvent::Opened(id)) => format!("line {id} open"),
            Input::Line(LineEvent::Received(id, bytes)) => format!("line {id} send {}", quote_bytes(bytes)),
            Input::Line(LineEvent::Closed(id, reason)) => format!("line {id} close {}", quote(reason)),
        };
        self.note(now, &line)
    }

    /// Writes what has been learnt of the drive since the last call.
    pub fn note_drive(&mut self) -> Result<(), Error> {
        for (parts, finding) in self.findings.take() {
            let name = quote(&parts.join("/"));
            self.write(&match finding {
                Finding::Seen(Kind::Folder) => format!("folder {name}\n"),
                Finding::Seen(Kind::File { size }) => format!("file {name} size {size}\n"),
                Finding::Read(bytes) => format!("file {name} text {}\n", quote_bytes(&bytes)),
            })?;
        }
        Ok(())
    }

    pub fn finish(mut self, now: Time) -> Result<(), Error> {
        self.note_drive()?;
        let at = self.note_time(now);
        self.write(&at)
    }
}
