//! A program that is no door, for a caller: its screen goes out as ANSI, and his keys come in as scancodes.

use super::peer::Peer;
use crate::cp437;
use crate::frontend::live;
use crate::frontend::tty::{InputReader, Painter, key_events};
use crate::hardware::video::{COLUMNS, Phase, ROWS};
use crate::machine::{Input, Machine};
use crossterm::event::Event;
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_millis(25);
/// Sends the cursor as far as it will go, asks where that is, and puts it back.
const ASK_SIZE: &str = "\x1b[s\x1b[255B\x1b[255C\x1b[6n\x1b[u";
/// An answer below this is not believed.
const LEAST_SIZE: (u16, u16) = (20, 10);
const USUAL_SIZE: (u16, u16) = (COLUMNS as u16, ROWS as u16);
const LEAVE: &str = "\x1b[0m\x1b[?25h\r\n";
const WIPE: &str = "\x1b[0m\x1b[?25h\x1b[2J\x1b[H";
/// Ctrl+], which closes a terminal of our own and is a key like any other here.
const GROUP_SEPARATOR: u8 = 0x1D;

pub struct Screen {
    is_utf8: bool,
    size: (u16, u16),
    has_asked_size: bool,
    painter: Painter,
    decoder: InputReader,
    last_typed: Instant,
    next_frame: Instant,
    /// Whether the last look came too soon after the one before.
    owes_frame: bool,
}

impl Screen {
    pub fn new(is_utf8: bool) -> Self {
        Self {
            is_utf8,
            size: USUAL_SIZE,
            has_asked_size: false,
            painter: Painter::for_caller(USUAL_SIZE, is_utf8),
            decoder: InputReader::for_caller(is_utf8),
            last_typed: Instant::now(),
            next_frame: Instant::now(),
            owes_frame: false,
        }
    }

    /// The keys in `bytes`. With no bytes, silence may have settled what a lone Esc means.
    pub fn keys(&mut self, bytes: &[u8]) -> Vec<Input> {
        let (mut events, mut inputs) = (Vec::new(), Vec::new());
        for &byte in bytes {
            self.decoder.feed(byte, &mut events);
        }
        if !bytes.is_empty() {
            (self.last_typed, self.next_frame) = (Instant::now(), Instant::now());
        } else if self.decoder.timeout().is_some_and(|patience| self.last_typed.elapsed() >= patience) {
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
        if size != self.size && size.0 >= LEAST_SIZE.0 && size.1 >= LEAST_SIZE.1 {
            (self.size, self.painter) = (size, Painter::for_caller(size, self.is_utf8));
        }
    }

    /// A slow caller gets fewer frames, and the program does not wait for him. Returns whether he got one.
    pub fn show(&mut self, machine: &Machine, caller: &Peer) -> bool {
        self.owes_frame = Instant::now() < self.next_frame;
        if self.owes_frame || caller.link.unsent() > 0 {
            return false;
        }
        let mut update = self.paint(machine);
        if !update.is_empty() {
            self.next_frame = Instant::now() + FRAME;
        }
        // The answer to a program that reads no keys would be left for the board.
        if !self.has_asked_size && machine.key_checks() > 0 {
            self.has_asked_size = true;
            update.insert_str(0, ASK_SIZE);
        }
        self.send(&update, caller);
        !update.is_empty()
    }

    /// For a program that turns out to be a door after all.
    pub fn abandon(caller: &Peer) {
        caller.send(WIPE.into());
    }

    /// Shows the last picture, and leaves the terminal fit for whatever comes next.
    pub fn finish(&mut self, machine: &Machine, caller: &Peer) {
        let update = self.paint(machine) + LEAVE;
        self.send(&update, caller);
    }

    fn paint(&mut self, machine: &Machine) -> String {
        machine.with_video(|video| self.painter.paint(&video.picture(Phase::LIT)))
    }

    fn send(&self, text: &str, caller: &Peer) {
        match self.is_utf8 {
            true => caller.send(text.into()),
            false => caller.send(text.chars().filter_map(cp437::stream_byte).collect()),
        }
    }

    /// How soon it has to be looked at again, whatever else happens.
    pub fn patience(&self) -> Option<Duration> {
        let frame = self.owes_frame.then(|| self.next_frame.saturating_duration_since(Instant::now()));
        frame.into_iter().chain(self.decoder.timeout()).min()
    }
}
