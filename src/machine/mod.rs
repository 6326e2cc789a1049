//! The machine's interface: run it until a given time, send it input, and read its screen and sound.

pub(crate) mod gamepad;
pub(crate) mod host_keys;
pub(crate) mod key_names;
mod key_queue;
mod lines;
pub(crate) mod pointer;
mod queries;
mod running;
pub(crate) mod state;
mod streams;
#[cfg(test)]
mod tests;

pub(crate) use key_queue::{Keystroke, MAX_TEXT_BYTES};
pub(crate) use queries::KeyUse;

use crate::bios::{DateTime, Equipment};
use crate::board::Board;
use crate::dos::console::{Batch, Console};
use crate::dos::{Log, Peripherals, sectors};
use crate::hardware::clock::Time;
use crate::hardware::cpu::Processor;
use crate::hardware::game_port::Pad;
use crate::hardware::mouse::Report;
use crate::hardware::sound::{BLASTER, SoundCard};
use crate::hardware::video::{Adapter, Cell, Geometry, Video};
use crate::pc::line::{LineEvent, Lines};
use crate::pc::{Catalog, HostFiles, Outcome, Pc, Program, ProgramSettings, Random, System};
use crate::terminal::emulator::{Model, Terminal};
use crate::vfs::{Drives, Memory, Mounts, Storage};
use crate::{Error, programs};
use key_queue::KeyQueue;
use std::collections::BTreeMap;
use std::pin::Pin;

/// What programs print on, and read keys from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ConsoleKind {
    Screen,
    /// A serial terminal on COM1.
    Terminal(&'static Model),
    /// The standard streams of a batch job, and whether its input and its output are a terminal.
    Streams {
        is_terminal: [bool; 2],
    },
}

impl From<Option<&'static Model>> for ConsoleKind {
    fn from(terminal: Option<&'static Model>) -> Self {
        terminal.map_or(Self::Screen, Self::Terminal)
    }
}

/// How a machine is built. Start from `Config::default()`, which is the machine of headless runs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// The video card.
    pub adapter: Adapter,
    /// The modelled speed of the processor under Rust programs, in kHz.
    pub cpu_khz: u32,
    /// Its speed under DOS binaries, in kHz. Unless both speeds are equal, protected mode raises it to 66 MHz.
    pub x86_khz: u32,
    /// The processor that runs DOS binaries.
    pub processor: Processor,
    /// The sound card. A Sound Blaster also sets the variable `BLASTER`.
    pub sound_card: SoundCard,
    /// Conventional memory, from 64 to 640 KB.
    pub memory_kb: u16,
    /// The source of all randomness.
    pub seed: u64,
    /// The clock at power-on.
    pub date: DateTime,
    pub(crate) console: ConsoleKind,
    pub(crate) baud: u32,
    pub(crate) environment: BTreeMap<String, String>,
    pub(crate) host_files: HostFiles,
    pub(crate) settings: ProgramSettings,
    pub(crate) is_traced: bool,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            adapter: Adapter::Vga,
            cpu_khz: 4_770,
            x86_khz: 25_000,
            processor: Processor::I486,
            sound_card: SoundCard::SoundBlaster2,
            memory_kb: 640,
            seed: 1,
            date: DateTime::default(),
            console: ConsoleKind::Screen,
            baud: 9_600,
            environment: BTreeMap::new(),
            host_files: HostFiles::new(),
            settings: ProgramSettings::default(),
            is_traced: false,
        }
    }
}

impl Config {
    /// Whether one speed has been chosen for all programs, as `--cpu-mhz` does.
    pub(crate) fn is_speed_fixed(&self) -> bool {
        self.cpu_khz == self.x86_khz
    }
}

/// Sets or removes `BLASTER`, unless the user has given it another value.
fn announce_sound_blaster(environment: &mut BTreeMap<String, String>, is_present: bool) {
    let (name, value) = BLASTER;
    if is_present {
        environment.entry(name.into()).or_insert_with(|| value.into());
    } else if environment.get(name).is_some_and(|set| set == value) {
        environment.remove(name);
    }
}

/// Every kind of input to a machine. The same inputs at the same times give the same run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Press(Keystroke),
    Release(Keystroke),
    /// CP437 text, typed as fast as it is read.
    Text(Vec<u8>),
    /// Set-1 bytes straight from the keyboard.
    Scancodes(Vec<u8>),
    Mouse(Report),
    /// A captured mouse has moved this many mickeys to the right and down.
    MouseBy([i16; 2]),
    /// The gamepad from now on, or `None` if it has been unplugged.
    Pad(Option<Pad>),
    Line(LineEvent),
    /// The speed of x86 code from now on, in kHz.
    Speed(u32),
    /// Inserts this diskette of the set, counted from 1.
    Diskette(u8),
    /// A batch job's standard input: more bytes, an empty vector at its end, or `None` if nothing has arrived yet.
    Piped(Option<Vec<u8>>),
    /// The reader of a batch job's output has closed it.
    OutputClosed,
}

/// An emulated PC, with its drive in memory. It runs only when told to, and as fast as it can.
pub struct Machine {
    pc: Pc,
    key_queue: KeyQueue,
    terminal: Option<Terminal>,
    running: Option<Pin<Box<dyn Future<Output = Outcome>>>>,
    outcome: Option<Outcome>,
    /// The bytes sent on COM1. `None` if they are not being logged.
    pub(crate) serial_log: Option<Vec<u8>>,
    debugging: state::Debugging,
}

impl Machine {
    /// Powers on: the text mode is set, the screen is blank and no program runs.
    pub fn new(config: &Config) -> Self {
        Self::with(config, Box::new(Memory::default()), programs::catalog(Vec::new()))
    }

    pub(crate) fn with(config: &Config, storage: Box<dyn Storage>, catalog: Catalog) -> Self {
        let console = match config.console {
            ConsoleKind::Screen => Console::Screen,
            ConsoleKind::Terminal(model) => Console::Serial(model.name),
            ConsoleKind::Streams { is_terminal } => Console::Batch(Batch { is_terminal, ..Batch::default() }),
        };
        let Config { processor, adapter, sound_card, baud, date, .. } = *config;
        let memory_kb = config.memory_kb.clamp(64, 640);
        let (khz, is_speed_fixed) = (config.x86_khz, config.is_speed_fixed());
        let mut environment = config.environment.clone();
        if sound_card == SoundCard::SoundBlaster2 {
            announce_sound_blaster(&mut environment, true);
        }
        let pc = Pc::new(System {
            board: Board::new(&Equipment {
                processor,
                khz,
                is_speed_fixed,
                memory_kb,
                adapter,
                sound_card,
                baud,
                date,
            }),
            peripherals: Peripherals {
                console,
                drive: Drives::new(storage),
                drive_log: Default::default(),
                log: Log::new(config.is_traced),
                key_checks: 0,
            },
            environment,
            lines: Lines::default(),
            catalog,
            host_files: config.host_files.clone(),
            settings: config.settings.clone().into(),
            random: Random::new(config.seed),
            cpu_hz: u64::from(config.cpu_khz.max(1)) * 1_000,
            wake_at: Time::NEVER,
            notice: None,
            user_choice: None,
            binaries_started: 0,
            restored_depth: None,
            has_failed: false,
        });
        let terminal = match config.console {
            ConsoleKind::Terminal(model) => Some(Terminal::new(model, config.adapter)),
            _ => None,
        };
        Self {
            pc,
            key_queue: KeyQueue::default(),
            terminal,
            running: None,
            outcome: None,
            serial_log: None,
            debugging: Default::default(),
        }
    }

    /// Mounts the drives, and tells the BIOS of those with diskettes.
    pub(crate) fn attach(&mut self, mounts: Mounts) -> Result<(), Error> {
        self.pc.drive().attach(mounts)?;
        let count = sectors::drive_count(&self.pc.drive());
        self.pc.board().bios().announce_diskette_drives(count);
        Ok(())
    }

    /// The handle that programs get, for reaching the drive and the hardware from outside.
    pub fn pc(&self) -> &Pc {
        &self.pc
    }

    /// Starts a program in place of any that runs.
    pub fn start(&mut self, program: &Program, arguments: &[&str]) {
        self.forget_past();
        let (pc, program) = (self.pc.clone(), program.clone());
        let arguments = arguments.iter().map(|&word| word.to_owned()).collect();
        let host_paths = pc.is_batch() && program.host_paths;
        pc.drive().host_paths = host_paths;
        self.outcome = None;
        {
            let system = &mut *self.pc.system();
            system.has_failed = false;
            system.board.end_all_programs(&mut system.peripherals);
        }
        self.running = Some(Box::pin(async move {
            let outcome = (program.main)(pc.clone(), arguments).await;
            pc.system().has_failed = outcome.is_err();
            pc.finish_run(&program, outcome).await
        }));
        self.settle();
    }

    /// Starts a built-in program, named in any letter case.
    pub fn start_named(&mut self, name: &str, arguments: &[&str]) -> Result<(), Error> {
        let program = self.pc.catalog().find(name)?;
        self.start(&program, arguments);
        Ok(())
    }

    /// How the program ended, once it has. A panic in it is an error with status 101.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    /// Whether the program has failed, even if it is still showing its error.
    pub(crate) fn has_failed(&self) -> bool {
        self.pc.view().has_failed
    }

    pub(crate) fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// The time since power-on.
    pub fn now(&self) -> Time {
        self.pc.now()
    }

    pub(crate) fn input(&mut self, input: Input) {
        if self.is_debugged() {
            return self.debugged_input(input);
        }
        self.apply_input(input);
    }

    fn apply_input(&mut self, input: Input) {
        match input {
            Input::Press(stroke) => self.key_queue.press(stroke),
            Input::Release(stroke) => self.key_queue.release(stroke),
            Input::Text(text) => self.key_queue.type_text(&text),
            Input::Scancodes(bytes) => {
                let mut board = self.pc.board();
                for byte in bytes {
                    board.bus.devices.keyboard.send(byte);
                    board.note_external_change();
                }
            }
            Input::Mouse(report) => self.pc.board().bus.devices.mouse.send(report),
            Input::MouseBy(mickeys) => self.pc.board().move_mouse_by(mickeys),
            Input::Pad(pad) => self.set_pad(pad),
            Input::Speed(khz) => self.pc.board().set_speed(khz),
            Input::Diskette(number) => self.pc.drive().insert_diskette(number),
            Input::Piped(Some(bytes)) => self.with_batch(|batch| batch.input.append(&bytes)),
            Input::Piped(None) => self.with_batch(|batch| batch.input.note_silence()),
            Input::OutputClosed => self.with_batch(|batch| batch.output_failed = true),
            Input::Line(event) => self.pc.system().apply_line_event(event),
        }
        self.settle();
    }

    /// The mouse's position and buttons after the last input.
    pub(crate) fn mouse(&self) -> Report {
        self.pc.view().board.bus.devices.mouse.latest()
    }

    /// Whether a program would notice the mouse.
    pub(crate) fn wants_mouse(&self) -> bool {
        self.pc.view().board.wants_mouse()
    }

    /// Whether the program measures the mouse's motion, which works only while it is captured.
    pub(crate) fn steers_by_motion(&self) -> bool {
        self.pc.view().board.steers_by_motion()
    }

    pub(crate) fn has_key_down(&self) -> bool {
        self.key_queue.has_key_down()
    }

    /// The number of queued keystrokes that have not reached the keyboard yet.
    pub(crate) fn typing_backlog(&self) -> usize {
        self.key_queue.backlog()
    }

    /// Queues text to be typed as time passes. `\r` or `\n` is Enter.
    pub fn type_text(&mut self, text: &str) -> Result<(), Error> {
        self.input(Input::Text(key_names::typed_bytes(text).map_err(Error::usage)?));
        Ok(())
    }

    /// Presses and releases a key, named as in scripts: `Enter`, `Up`, `Ctrl+C`, `a`.
    pub fn press(&mut self, key: &str) -> Result<(), Error> {
        let strokes = key_names::parse_chord(key).map_err(Error::usage)?;
        for &stroke in &strokes {
            self.input(Input::Press(stroke));
        }
        for &stroke in strokes.iter().rev() {
            self.input(Input::Release(stroke));
        }
        Ok(())
    }

    /// Calls `read` with the screen that the user sees, which is the terminal's if one is attached.
    pub(crate) fn with_video<T>(&self, read: impl FnOnce(&Video) -> T) -> T {
        match &self.terminal {
            Some(terminal) => read(terminal.video()),
            None => read(&self.pc.view().board.bus.devices.video),
        }
    }

    pub(crate) fn geometry(&self) -> Geometry {
        self.with_video(Video::geometry)
    }

    /// The visible cells, row by row: 2,000 of them in 80x25 text.
    ///
    /// In a graphics mode they hold the text that is drawn in a font of the ROM, and spaces elsewhere.
    pub fn cells(&self) -> Vec<Cell> {
        self.with_video(Video::cells)
    }

    /// The characters of [`Self::cells`]: a line for each row of the mode, with its `\n`.
    pub fn text(&self) -> String {
        self.with_video(Video::text)
    }

    /// Turns the generation of sound samples on or off.
    pub(crate) fn listen(&mut self, listening: bool) {
        self.pc.board().bus.devices.listen(listening);
    }

    pub(crate) fn is_sounding(&self) -> bool {
        self.pc.board().bus.devices.is_sounding()
    }

    pub(crate) fn take_sound(&mut self) -> Vec<i16> {
        self.pc.board().bus.devices.take_sound()
    }
}
