//! The options of a run, which the command line and a script's `machine` line share.
//!
//! A new option is a field of [`Options`] and a line in `or`. If it shapes the machine, it also has a line
//! in `config`, and one in `machine_lines` of `script/recording.rs`.

use crate::bios::DateTime;
use crate::hardware::cpu::Processor;
use crate::hardware::sound::SoundCard;
use crate::hardware::video::{Adapter, Phosphor};
use crate::machine::Config;
use crate::terminal::emulator::Model;
use crate::vfs::diskette::DRIVE_A;
use crate::vfs::{DRIVE_C, split_drive};
use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AdapterName {
    #[serde(alias = "MDA")]
    Mda,
    #[serde(alias = "CGA")]
    Cga,
    #[serde(alias = "VGA")]
    Vga,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PhosphorName {
    Green,
    Amber,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum, Serialize, Deserialize)]
pub enum ProcessorName {
    #[value(name = "8086", alias = "8088")]
    #[serde(rename = "8086")]
    I8086,
    #[value(name = "286", alias = "80286")]
    #[serde(rename = "286")]
    I286,
    #[value(name = "486", alias = "80486")]
    #[serde(rename = "486")]
    I486,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SoundCardName {
    None,
    #[serde(alias = "AdLib")]
    Adlib,
    #[serde(alias = "SB2")]
    Sb2,
}

/// Which writes to a drive outlast the run. All others stay in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Persistence {
    Nothing,
    #[default]
    Folders,
    /// Changes to a zip are kept in the user's data folder.
    FoldersAndZips,
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Machine")]
pub struct Options {
    /// The folder, archive or diskette image that is drive C:
    #[arg(long, value_name = "DIR")]
    pub drive: Option<PathBuf>,
    /// Make a folder, archive or diskette image another drive; may be repeated
    #[arg(long, value_name = "D=PATH", value_parser = parse_mount)]
    pub mount: Vec<(u8, PathBuf)>,
    /// What is in A: when PROGRAM names diskettes: their images, or one archive of them.
    #[arg(skip)]
    pub diskettes: Vec<PathBuf>,
    /// The current drive and folder at the start [default: C:\]
    #[arg(long, value_name = "FOLDER")]
    pub cd: Option<String>,
    #[arg(skip)]
    pub persistence: Persistence,
    /// Whether writes to C: stay in memory, whatever `persistence` says.
    #[arg(skip)]
    pub is_drive_fixture: bool,
    /// Whether `drive` is the front end's default, and so was not named by the user.
    #[arg(skip)]
    pub is_drive_default: bool,
    /// Whether the GIF has scan lines and glow. Each command that knows `--crt` has its own flag.
    #[arg(skip)]
    pub crt: bool,
    /// The video adapter [default: vga]
    #[arg(long, ignore_case = true)]
    pub adapter: Option<AdapterName>,
    /// The colour of the MDA's monitor [default: green]
    #[arg(long, ignore_case = true)]
    pub phosphor: Option<PhosphorName>,
    /// The processor that runs DOS programs [default: 486]
    #[arg(long)]
    pub cpu: Option<ProcessorName>,
    /// The modelled processor speed [default: 25 for DOS programs, 4.77 for the built-in ones]
    #[arg(long, value_name = "N", value_parser = parse_mhz)]
    pub cpu_mhz: Option<f64>,
    /// Conventional memory [default: 640]
    #[arg(long, value_name = "KB", value_parser = clap::value_parser!(u16).range(64..=640))]
    pub memory: Option<u16>,
    /// The sound card; sb2 is a Sound Blaster 2.0 with its AdLib [default: sb2]
    #[arg(long, value_name = "CARD", ignore_case = true)]
    pub sound_card: Option<SoundCardName>,
    /// Make the console a serial terminal of this type, such as vt100 or adm3a
    #[arg(long, value_name = "TYPE", value_parser = Model::named)]
    pub terminal: Option<&'static Model>,
    /// The speed of serial lines [default: 9600]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(50..=115_200))]
    pub baud: Option<u32>,
    /// The source of all randomness [default: random, but 1 in headless and test]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The clock at power-on [default: now, but 1987-03-30T12:00:00 in headless and test]
    #[arg(long, value_name = "YYYY-MM-DDTHH:MM:SS")]
    pub date: Option<DateTime>,
    /// Set a DOS environment variable, such as PATH or DATAPATH
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_variable)]
    pub env: Vec<(String, String)>,
    /// Go on from a saved state; PROGRAM then only brings its drives
    #[arg(long, value_name = "FILE")]
    pub state: Option<PathBuf>,
    /// Emulated seconds per real second, where time is paced [default: 1]
    #[arg(long, value_name = "N", value_parser = |text: &str| number_within(text, 0.001, 1_000_000.0))]
    pub speed: Option<f64>,
    /// Capture the sound
    #[arg(long, value_name = "FILE", help_heading = "Capture")]
    pub wav: Option<PathBuf>,
    /// Capture the picture as an animation
    #[arg(long, value_name = "FILE", help_heading = "Capture")]
    pub gif: Option<PathBuf>,
    /// Capture the bytes sent to the terminal
    #[arg(long, value_name = "FILE", help_heading = "Capture")]
    pub serial_log: Option<PathBuf>,
    /// Capture the bytes sent to the printer
    #[arg(long, value_name = "FILE", help_heading = "Capture")]
    pub printer: Option<PathBuf>,
    /// Write this run as a script that replays it
    #[arg(long, value_name = "FILE", help_heading = "Capture")]
    pub record: Option<PathBuf>,
    /// Log a DOS program's calls to DOS and the BIOS
    #[arg(long, value_name = "FILE", help_heading = "Capture")]
    pub trace: Option<PathBuf>,
}

/// A host file that a run will write.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Output {
    /// The option or the script command.
    pub asked_by: &'static str,
    pub path: PathBuf,
    /// The usual one for what is written.
    pub extension: &'static str,
}

fn number_within(text: &str, least: f64, most: f64) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| format!("expected a number from {least} to {most}"))
}

pub fn parse_mhz(text: &str) -> Result<f64, String> {
    number_within(text, 0.1, 10_000.0)
}

pub fn khz(mhz: f64) -> u32 {
    (mhz * 1_000.0).round() as u32
}

fn parse_variable(text: &str) -> Result<(String, String), String> {
    let (name, value) =
        text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("expected NAME=VALUE")?;
    Ok((name.to_uppercase(), value.into()))
}

fn parse_mount(text: &str) -> Result<(u8, PathBuf), String> {
    let (letter, path) = text.split_once('=').unwrap_or_default();
    match split_drive(&format!("{}:", letter.trim_end_matches(':'))) {
        (Some(drive), "") if !path.is_empty() => Ok((drive, path.into())),
        _ => Err("expected a drive letter and a folder or zip file, such as D=games".into()),
    }
}

impl Options {
    /// These options, with `fallback`'s where they give none.
    pub fn or(self, mut fallback: Self) -> Self {
        fallback.env.extend(self.env);
        fallback.mount.extend(self.mount);
        Self {
            is_drive_fixture: self.is_drive_fixture || (self.drive.is_none() && fallback.is_drive_fixture),
            is_drive_default: if self.drive.is_some() {
                self.is_drive_default
            } else {
                fallback.is_drive_default
            },
            drive: self.drive.or(fallback.drive),
            mount: fallback.mount,
            diskettes: if self.diskettes.is_empty() { fallback.diskettes } else { self.diskettes },
            cd: self.cd.or(fallback.cd),
            persistence: self.persistence.min(fallback.persistence),
            crt: self.crt || fallback.crt,
            adapter: self.adapter.or(fallback.adapter),
            phosphor: self.phosphor.or(fallback.phosphor),
            cpu: self.cpu.or(fallback.cpu),
            cpu_mhz: self.cpu_mhz.or(fallback.cpu_mhz),
            memory: self.memory.or(fallback.memory),
            sound_card: self.sound_card.or(fallback.sound_card),
            terminal: self.terminal.or(fallback.terminal),
            baud: self.baud.or(fallback.baud),
            seed: self.seed.or(fallback.seed),
            date: self.date.or(fallback.date),
            env: fallback.env,
            state: self.state.or(fallback.state),
            speed: self.speed.or(fallback.speed),
            wav: self.wav.or(fallback.wav),
            gif: self.gif.or(fallback.gif),
            serial_log: self.serial_log.or(fallback.serial_log),
            printer: self.printer.or(fallback.printer),
            record: self.record.or(fallback.record),
            trace: self.trace.or(fallback.trace),
        }
    }

    /// The folders and zips that are drives, by drive number.
    pub fn drives(&self) -> impl Iterator<Item = (u8, &Path)> {
        let a = self.diskettes.first().map(|path| (DRIVE_A, path.as_path()));
        let c = self.drive.as_deref().filter(|_| !self.has_diskettes_c()).map(|path| (DRIVE_C, path));
        a.into_iter().chain(c).chain(self.mount.iter().map(|(drive, path)| (*drive, path.as_path())))
    }

    /// Whether C: is the empty disk that comes with the diskettes.
    pub fn has_diskettes_c(&self) -> bool {
        !self.diskettes.is_empty() && (self.drive.is_none() || self.is_drive_default)
    }

    /// Those that belong to one program: where it is, and its environment.
    pub fn drives_only(&self) -> Self {
        let Self {
            drive, mount, diskettes, cd, env, persistence, is_drive_fixture, is_drive_default, ..
        } = self.clone();
        Self {
            drive,
            mount,
            diskettes,
            cd,
            env,
            persistence,
            is_drive_fixture,
            is_drive_default,
            ..Self::default()
        }
    }

    /// Those that also hold for a program that is started later.
    pub fn for_any_program(&self) -> Self {
        let (mount, diskettes) = (Vec::new(), Vec::new());
        Self { drive: None, mount, diskettes, cd: None, state: None, ..self.clone().without_captures() }
    }

    pub fn without_captures(self) -> Self {
        Self { wav: None, gif: None, serial_log: None, printer: None, record: None, trace: None, ..self }
    }

    pub fn captures(&self) -> Vec<Output> {
        let all = [
            ("--wav", &self.wav, "wav"),
            ("--gif", &self.gif, "gif"),
            ("--serial-log", &self.serial_log, "log"),
            ("--printer", &self.printer, "prn"),
            ("--record", &self.record, "script"),
            ("--trace", &self.trace, "log"),
        ];
        all.into_iter()
            .filter_map(|(asked_by, path, extension)| {
                Some(Output { asked_by, path: path.clone()?, extension })
            })
            .collect()
    }

    pub fn config(&self) -> Config {
        let default = Config::default();
        let phosphor =
            if self.phosphor == Some(PhosphorName::Amber) { Phosphor::Amber } else { Phosphor::Green };
        Config {
            adapter: match self.adapter {
                Some(AdapterName::Mda) => Adapter::Mda(phosphor),
                Some(AdapterName::Cga) => Adapter::Cga,
                Some(AdapterName::Vga) | None => Adapter::Vga,
            },
            cpu_khz: self.cpu_mhz.map_or(default.cpu_khz, khz),
            x86_khz: self.cpu_mhz.map_or(default.x86_khz, khz),
            processor: match self.cpu {
                Some(ProcessorName::I8086) => Processor::I8086,
                Some(ProcessorName::I286) => Processor::I286,
                Some(ProcessorName::I486) | None => Processor::I486,
            },
            sound_card: match self.sound_card {
                Some(SoundCardName::None) => SoundCard::None,
                Some(SoundCardName::Adlib) => SoundCard::AdLib,
                Some(SoundCardName::Sb2) | None => SoundCard::SoundBlaster2,
            },
            memory_kb: self.memory.unwrap_or(default.memory_kb),
            is_traced: self.trace.is_some(),
            seed: self.seed.unwrap_or(default.seed),
            date: self.date.unwrap_or(default.date),
            console: self.terminal.into(),
            baud: self.baud.unwrap_or(default.baud),
            environment: self.env.iter().cloned().collect(),
            ..default
        }
    }
}
