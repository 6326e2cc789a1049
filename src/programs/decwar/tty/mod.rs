//! One player's terminal, on the console or on a line: type-ahead, output, and the control keys that act at once.

mod editor;
mod output;

pub use editor::{Input, TERMINAL_TYPES, TerminalType};

use super::cockpit::Cockpit;
use super::console::Console;
use super::text::{Output, clock};
use crate::hardware::clock::Time;
use crate::pc::Pc;
use crate::pc::line::Line;
use std::collections::VecDeque;

/// What is typed ahead beyond this is lost.
pub const TYPE_AHEAD: usize = 32 << 10;

const CTRL_C: u8 = 0x03;
const CTRL_O: u8 = 0x0F;
const CTRL_T: u8 = 0x14;

fn is_signal(byte: u8) -> bool {
    matches!(byte, CTRL_C | CTRL_O | CTRL_T)
}

pub enum Connection {
    Console(Console),
    Line(Line),
}

/// The caller has gone.
#[derive(Debug)]
pub struct Hangup;

pub struct Tty {
    pc: Pc,
    connection: Connection,
    cockpit: Option<Cockpit>,
    pub output: Output,
    /// Lines from DECWAR.INI, which are read before anything typed.
    pub script: VecDeque<u8>,
    typed: VecDeque<u8>,
    /// How many of the typed bytes are signals.
    signals: usize,
    last_received: u8,
    /// ^O has turned output off until the next prompt.
    is_muted: bool,
    /// ^C was typed while the job was busy.
    pub is_interrupted: bool,
    editor: editor::Editor,
    pub terminal_type: TerminalType,
    /// What ^T shows: the job's current program name, and the processor time that it has used.
    pub phase: &'static str,
    pub run_time: Time,
}

impl Tty {
    pub fn new(pc: &Pc, connection: Connection) -> Self {
        Self {
            pc: pc.clone(),
            connection,
            cockpit: None,
            output: Output::default(),
            script: VecDeque::new(),
            typed: VecDeque::new(),
            signals: 0,
            last_received: 0,
            is_muted: false,
            is_interrupted: false,
            editor: Default::default(),
            terminal_type: TERMINAL_TYPES[0].1,
            phase: "DECWAR",
            run_time: Time::ZERO,
        }
    }

    pub fn is_console(&self) -> bool {
        matches!(self.connection, Connection::Console(_))
    }

    /// The user name of a caller who came through a BBS.
    pub fn user(&self) -> Option<String> {
        let Connection::Line(line) = &self.connection else { return None };
        line.user()
    }

    /// Whether there is more to read without waiting.
    pub fn has_input(&self) -> bool {
        !self.typed.is_empty() || !self.script.is_empty()
    }

    /// Moves input to the type-ahead buffer. Only 7-bit codes are accepted, and CR LF is one line end.
    fn receive(&mut self) {
        let bytes = match (&mut self.connection, &mut self.cockpit) {
            (Connection::Console(console), None) => console.receive(),
            (Connection::Console(_), Some(cockpit)) => cockpit.read_keyboard(),
            (Connection::Line(line), None) => line.receive(),
            (Connection::Line(line), Some(cockpit)) => cockpit.filter_input(line.receive()),
        };
        // Every wait calls this function, so the panel stays up to date.
        self.refresh_cockpit();
        for byte in bytes {
            let ends_return = std::mem::replace(&mut self.last_received, byte) == b'\r' && byte == b'\n';
            if self.typed.len() >= TYPE_AHEAD && byte == CTRL_C {
                self.typed = VecDeque::new();
                self.signals = 0;
            }
            if self.typed.len() < TYPE_AHEAD && byte.is_ascii() && byte != 0 && !ends_return {
                self.typed.push_back(byte);
                self.signals += usize::from(is_signal(byte));
            }
        }
    }

    /// A caller who has closed only his sending side is served while input or other work is left.
    fn check_line(&self, has_work: bool) -> Result<(), Hangup> {
        let Connection::Line(line) = &self.connection else { return Ok(()) };
        match line.dropped() {
            Some(reason) if !reason.is_empty() || (self.typed.is_empty() && !has_work) => Err(Hangup),
            _ => Ok(()),
        }
    }

    /// Acts on the signals among what was typed while the job is busy.
    fn take_signals(&mut self) {
        self.receive();
        if std::mem::take(&mut self.signals) == 0 {
            return;
        }
        for byte in std::mem::take(&mut self.typed) {
            match byte {
                CTRL_C => {
                    self.typed = VecDeque::new();
                    self.script = VecDeque::new();
                    self.is_interrupted = true;
                    self.discard_page();
                }
                CTRL_O => self.is_muted = !self.is_muted,
                CTRL_T => self.describe_job(),
                _ => self.typed.push_back(byte),
            }
        }
    }

    fn describe_job(&mut self) {
        let (day, run) = (clock(self.pc.date().seconds().into()), clock(self.run_time.as_millis() / 1_000));
        self.output.finish_line();
        self.output.line(&format!("Day: {day}  Run: {run}  {}", self.phase));
    }

    /// Waits, and buffers what is typed meanwhile. `has_work` is whether commands are stacked.
    pub async fn pause(&mut self, until: Time, has_work: bool) -> Result<(), Hangup> {
        let pc = self.pc.clone();
        loop {
            self.flush().await;
            if pc.now() >= until {
                return Ok(());
            }
            let news = pc.wait(until, || {
                self.take_signals();
                let line = self.check_line(has_work);
                (line.is_err() || !self.output.bytes.is_empty()).then_some(line)
            });
            news.await.transpose()?;
        }
    }
}
