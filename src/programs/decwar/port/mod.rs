//! One player's terminal, on the console or on a line: type-ahead, output, and the keys that act at once.

mod editor;
mod output;

pub use editor::{Entry, TERMINAL_TYPES, TerminalType};

use super::cockpit::Cockpit;
use super::console::Console;
use super::text::{Page, clock};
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

pub enum Wire {
    Console(Console),
    Line(Line),
}

/// The caller has gone.
#[derive(Debug)]
pub struct Hangup;

pub struct Port {
    pc: Pc,
    wire: Wire,
    cockpit: Option<Cockpit>,
    pub page: Page,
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
    /// What ^T shows: the program's name of the moment, and the processor time that the job has had.
    pub phase: &'static str,
    pub run_time: Time,
}

impl Port {
    pub fn new(pc: &Pc, wire: Wire) -> Self {
        Self {
            pc: pc.clone(),
            wire,
            cockpit: None,
            page: Page::default(),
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
        matches!(self.wire, Wire::Console(_))
    }

    /// The name of a caller who has come from a board.
    pub fn user(&self) -> Option<String> {
        let Wire::Line(line) = &self.wire else { return None };
        line.user()
    }

    /// Whether there is more to read without waiting.
    pub fn has_input(&self) -> bool {
        !self.typed.is_empty() || !self.script.is_empty()
    }

    /// Only 7-bit codes get in, and CR LF is one line end.
    fn receive(&mut self) {
        let bytes = match (&mut self.wire, &mut self.cockpit) {
            (Wire::Console(console), None) => console.receive(),
            (Wire::Console(_), Some(cockpit)) => cockpit.sift_keyboard(),
            (Wire::Line(line), None) => line.receive(),
            (Wire::Line(line), Some(cockpit)) => cockpit.sift_line(line.receive()),
        };
        // Every wait comes through here, so this keeps the instruments alive.
        self.refresh_cockpit();
        for byte in bytes {
            let ends_return = std::mem::replace(&mut self.last_received, byte) == b'\r' && byte == b'\n';
            if self.typed.len() >= TYPE_AHEAD && byte == CTRL_C {
                (self.typed, self.signals) = (VecDeque::new(), 0);
            }
            if self.typed.len() < TYPE_AHEAD && byte.is_ascii() && byte != 0 && !ends_return {
                self.typed.push_back(byte);
                self.signals += usize::from(is_signal(byte));
            }
        }
    }

    /// A caller who has only finished sending is served for as long as there `is_work` left.
    fn check_line(&self, is_work: bool) -> Result<(), Hangup> {
        let Wire::Line(line) = &self.wire else { return Ok(()) };
        match line.dropped() {
            Some(reason) if !reason.is_empty() || (self.typed.is_empty() && !is_work) => Err(Hangup),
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
                    (self.typed, self.script, self.is_interrupted) = (VecDeque::new(), VecDeque::new(), true);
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
        self.page.finish_line();
        self.page.line(&format!("Day: {day}  Run: {run}  {}", self.phase));
    }

    /// Lets time pass, while typing piles up. `is_work` says whether commands are stacked.
    pub async fn pause(&mut self, until: Time, is_work: bool) -> Result<(), Hangup> {
        let pc = self.pc.clone();
        loop {
            self.flush().await;
            if pc.now() >= until {
                return Ok(());
            }
            let news = pc.wait(until, || {
                self.take_signals();
                let line = self.check_line(is_work);
                (line.is_err() || !self.page.bytes.is_empty()).then_some(line)
            });
            news.await.transpose()?;
        }
    }
}
