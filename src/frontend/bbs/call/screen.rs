//! Serves a program that is not a door: sends its screen as ANSI, and turns the caller's keys into scancodes.

use super::peer::Peer;
use crate::cp437;
use crate::frontend::live;
use crate::frontend::tty::{InputReader, Painter, key_events};
use crate::hardware::video::{COLUMNS, Phase, ROWS};
use crate::machine::{Input, Machine};
use crossterm::event::Event;
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_millis(25);
/// Moves the cursor to the bottom right corner, requests its position, and moves it back.
const ASK_SIZE: &str = "\x1b[s\x1b[255B\x1b[255C\x1b[6n\x1b[u";
/// A reported size below this is ignored.
const MIN_SIZE: (u16, u16) = (20, 10);
const DEFAULT_SIZE: (u16, u16) = (COLUMNS as u16, ROWS as u16);
const RESET: &str = "\x1b[0m\x1b[?25h\r\n";
/// Clears the caller's screen, for a program that turns out to be a door.
pub const CLEAR: &str = "\x1b[0m\x1b[?25h\x1b[2J\x1b[H";
/// Ctrl+], which quits under `--tty`, but is an ordinary key for a caller.
const GROUP_SEPARATOR: u8 = 0x1D;

pub struct AnsiScreen {
    is_utf8: bool,
    size: (u16, u16),
    has_asked_size: bool,
    painter: Painter,
    decoder: InputReader,
    last_typed: Instant,
    next_frame: Instant,
    /// Whether a frame was skipped because it came too soon after the one before.
    is_frame_pending: bool,
}

impl AnsiScreen {
    pub fn new(is_utf8: bool) -> Self {
        Self {
            is_utf8,
            size: DEFAULT_SIZE,
            has_asked_size: false,
            painter: Painter::for_caller(DEFAULT_SIZE, is_utf8),
            decoder: InputReader::for_caller(is_utf8),
            last_typed: Instant::now(),
            next_frame: Instant::now(),
            is_frame_pending: false,
        }
    }

    /// Decodes the keys in `bytes`. With no bytes, it checks whether a lone Esc has timed out.
    pub fn keys(&mut self, bytes: &[u8]) -> Vec<Input> {
        let (mut events, mut inputs) = (Vec::new(), Vec::new());
        for &byte in bytes {
            self.decoder.feed(byte, &mut events);
        }
        if !bytes.is_empty() {
            self.last_typed = Instant::now();
            self.next_frame = self.last_typed;
        } else if self.decoder.timeout().is_some_and(|timeout| self.last_typed.elapsed() >= timeout) {
            self.decoder.flush(&mut events);
        }
        for event in events {
            if let Event::Resize(columns, rows) = event {
                self.resize((columns, rows));
            }
            inputs.extend(key_events(event).into_iter().filter_map(|event| match event {
                live::Event::Press(stroke) => Some(Input::Press(stroke)),
                live::Event::Release(stroke) => Some(Input::Release(stroke)),
                live::Event::Close => Some(Input::Text(vec![GROUP_SEPARATOR])),
                _ => None,
            }));
        }
        inputs
    }

    fn resize(&mut self, size: (u16, u16)) {
        if size != self.size && size.0 >= MIN_SIZE.0 && size.1 >= MIN_SIZE.1 {
            self.size = size;
            self.painter = Painter::for_caller(size, self.is_utf8);
        }
    }

    /// Sends what has changed, and returns whether anything had. A slow caller gets fewer frames, and never delays the
    /// program.
    pub fn show(&mut self, machine: &Machine, caller: &Peer) -> bool {
        self.is_frame_pending = Instant::now() < self.next_frame;
        if self.is_frame_pending || caller.link.unsent() > 0 {
            return false;
        }
        let mut update = self.paint(machine);
        if !update.is_empty() {
            self.next_frame = Instant::now() + FRAME;
        }
        // The size is requested only once the program reads keys. Otherwise the reply would reach the BBS as input.
        if !self.has_asked_size && machine.key_checks() > 0 {
            self.has_asked_size = true;
            update.insert_str(0, ASK_SIZE);
        }
        self.send(&update, caller);
        !update.is_empty()
    }

    /// Sends the last picture, and resets the terminal's colours and cursor.
    pub fn finish(&mut self, machine: &Machine, caller: &Peer) {
        let update = self.paint(machine) + RESET;
        self.send(&update, caller);
    }

    fn paint(&mut self, machine: &Machine) -> String {
        machine.with_video(|video| self.painter.paint(&video.picture(Phase::LIT)))
    }

    fn send(&self, text: &str, caller: &Peer) {
        caller.send(if self.is_utf8 {
            text.into()
        } else {
            text.chars().filter_map(cp437::stream_byte).collect()
        });
    }

    /// How soon the screen must be updated again, even if nothing else happens.
    pub fn timeout(&self) -> Option<Duration> {
        let frame = self.is_frame_pending.then(|| self.next_frame.saturating_duration_since(Instant::now()));
        frame.into_iter().chain(self.decoder.timeout()).min()
    }
}
