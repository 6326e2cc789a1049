//! A run as the text of a script that replays it.

use super::VERSION;
use super::drive_recorder::{DriveRecorder, Observation, Observations};
use super::layout::{attributes_word, path_word};
use super::words::{exact_time, quote, quote_bytes};
use super::{mouse, pad};
use crate::Error;
use crate::hardware::clock::Time;
use crate::hardware::cpu::Processor;
use crate::hardware::sound::SoundCard;
use crate::hardware::video::{Adapter, Phosphor};
use crate::machine::{Config, ConsoleKind, Input, key_names};
use crate::pc::line::LineEvent;
use crate::vfs::{DRIVE_C, Details, Kind, Mounts, drive_letter};
use std::path::Path;

const HINT: &str = "# A b800 recording. Replay it with `b800 headless --script` or `b800 run --script`.";

/// The text grows during the run, and the caller takes it in pieces with [`Self::take_text`].
pub struct Recording {
    text: String,
    observations: Observations,
    time: Time,
}

impl Recording {
    /// Also returns the wrapped drives that the machine must use, so that its reads are recorded.
    pub fn start(config: &Config, command: &[String], mounts: Mounts) -> (Self, Mounts) {
        let mut text = format!("{HINT}\nversion {VERSION}\noffline\n{}", machine_lines(config));
        if let Some(folder) = &mounts.start {
            text += &format!("machine {}\n", quote(&format!("--cd={folder}")));
        }
        for &drive in mounts.storages.keys().filter(|&&drive| drive != DRIVE_C) {
            text += &format!("folder {}:\n", drive_letter(drive));
        }
        for (&drive, storage) in &mounts.storages {
            if let count @ 1.. = storage.diskette_count() {
                text += &format!("folder {}: diskettes {count}\n", drive_letter(drive));
            }
            if let Some(name) = storage.root_alias().and_then(|alias| path_word(drive, &[alias])) {
                text += &format!("folder {name} is-root\n");
            }
        }
        for (name, bytes) in &config.host_files {
            text += &format!("host-file {} {}\n", quote(name), quote_bytes(bytes));
        }
        if !command.is_empty() {
            let words: Vec<_> = command.iter().map(|word| quote(word)).collect();
            text += &format!("run {}\n", words.join(" "));
        }
        let observations = Observations::default();
        let watched = mounts
            .wrapped(|drive, storage| Box::new(DriveRecorder::new(drive, storage, observations.clone())));
        (Self { text, observations, time: Time::ZERO }, watched)
    }

    /// Records the state that the run starts from. Call this before any input.
    pub fn add_state(&mut self, path: &Path) {
        self.text += &format!("machine {}\n", quote(&format!("--state={}", path.display())));
    }

    /// The lines that have been added since the last call.
    pub fn take_text(&mut self) -> String {
        std::mem::take(&mut self.text)
    }

    /// The time of the last line that has one.
    pub fn time(&self) -> Time {
        self.time
    }

    /// The line that lets a replay run until `time`.
    pub fn time_line(time: Time) -> String {
        format!("at {}\n", exact_time(time))
    }

    /// Whether a file that starts with these bytes is a recording.
    pub fn is_recording(bytes: &[u8]) -> bool {
        bytes.starts_with(HINT.as_bytes())
    }

    pub fn add_line(&mut self, now: Time, line: &str) {
        if self.time != now {
            self.time = now;
            self.text += &Self::time_line(now);
        }
        self.text += line;
        self.text.push('\n');
    }

    pub fn add_input(&mut self, now: Time, input: &Input) {
        if let Some(line) = input_line(input) {
            self.add_line(now, &line);
        }
    }

    /// Adds the files and folders observed since the last call. Fails if a replay would lack one.
    pub fn add_drive_contents(&mut self) -> Result<(), Error> {
        for (drive, parts, observation) in self.observations.take() {
            let Some(name) = path_word(drive, &parts) else { continue };
            self.text += &match observation {
                Observation::Seen(Kind::Folder) => format!("folder {name}\n"),
                Observation::Seen(Kind::File { size }) => format!("file {name} size {size}\n"),
                Observation::Read(bytes) => format!("file {name} text {}\n", quote_bytes(&bytes)),
                Observation::Details(Details { attributes, stamp }) => {
                    let date = stamp.moment().unwrap_or_default();
                    format!("details {name} {date} {}\n", attributes_word(attributes))
                }
                Observation::Unrecorded(cause) => {
                    return Err(Error::file(format!("the recording cannot hold {name}"), &cause));
                }
            };
        }
        Ok(())
    }
}

/// The `machine` lines that build `config` again.
fn machine_lines(config: &Config) -> String {
    let adapter = match config.adapter {
        Adapter::Mda(Phosphor::Green) => "mda",
        Adapter::Mda(Phosphor::Amber) => "mda --phosphor amber",
        Adapter::Cga => "cga",
        Adapter::Vga => "vga",
    };
    let processor = match config.processor {
        Processor::I8086 => 8086,
        Processor::I286 => 286,
        Processor::I486 => 486,
    };
    let sound_card = match config.sound_card {
        SoundCard::None => "none",
        SoundCard::AdLib => "adlib",
        SoundCard::SoundBlaster2 => "sb2",
    };
    let mut options = vec![
        format!("--seed {}", config.seed),
        format!("--date {}", config.date),
        format!("--adapter {adapter}"),
        format!("--baud {}", config.baud),
        format!("--cpu {processor}"),
        format!("--memory {}", config.memory_kb),
        format!("--sound-card {sound_card}"),
    ];
    if config.is_speed_fixed() {
        options.push(format!("--cpu-mhz {}", f64::from(config.cpu_khz) / 1_000.0));
    }
    if let ConsoleKind::Terminal(model) = config.console {
        options.push(format!("--terminal {}", model.name));
    }
    if let Some(speed) = config.settings.server_speed {
        options.push(format!("--server-speed {speed}"));
    }
    if config.settings.names.initials_only {
        options.push("--initials-only".into());
    }
    options.extend(config.settings.names.refused.iter().map(|word| format!("--refuse-name {word}")));
    let mut lines = format!("machine {}\n", options.join(" "));
    if !config.settings.menu.hint.is_empty() {
        lines += &format!("machine --menu-hint {}\n", quote(&config.settings.menu.hint));
    }
    for (name, value) in &config.environment {
        lines += &format!("machine --env {}\n", quote(&format!("{name}={value}")));
    }
    lines
}

/// The script command that replays this input.
pub(super) fn input_line(input: &Input) -> Option<String> {
    let line = match input {
        Input::Press(stroke) => format!("hold {}", quote(&key_names::name(*stroke))),
        Input::Release(stroke) => format!("release {}", quote(&key_names::name(*stroke))),
        Input::Text(bytes) => format!("paste {}", quote_bytes(bytes)),
        Input::Scancodes(bytes) => {
            bytes.iter().fold("scancode".into(), |line, byte| format!("{line} {byte:02X}"))
        }
        Input::Mouse(report) => mouse::report_line(*report),
        Input::MouseBy([x, y]) => format!("mouse-by {x} {y}"),
        Input::Pad(state) => pad::state_line(*state),
        Input::Line(LineEvent::Opened(id)) => format!("line {id} open"),
        Input::Line(LineEvent::Received(id, bytes)) => format!("line {id} send {}", quote_bytes(bytes)),
        Input::Line(LineEvent::Echo(id, true)) => format!("line {id} echo"),
        Input::Line(LineEvent::Echo(id, false)) => format!("line {id} no-echo"),
        Input::Line(LineEvent::Stalled(id, true)) => format!("line {id} stall"),
        Input::Line(LineEvent::Stalled(id, false)) => format!("line {id} flow"),
        Input::Line(LineEvent::User(id, name)) => format!("line {id} user {}", quote(name)),
        Input::Line(LineEvent::Closed(id, reason)) => format!("line {id} close {}", quote(reason)),
        Input::Speed(khz) => format!("cpu-mhz {}", f64::from(*khz) / 1_000.0),
        Input::Diskette(number) => format!("diskette {number}"),
        // A batch job is never recorded.
        Input::Piped(_) | Input::OutputClosed => return None,
    };
    Some(line)
}
