//! The keyboard and its 8042 controller, at ports 60h and 64h. Codes are scancode set 1.

use super::clock::Time;
use std::collections::VecDeque;

pub const EXTENDED_PREFIX: u8 = 0xE0;
pub const BREAK_BIT: u8 = 0x80;
pub const ACKNOWLEDGE: u8 = 0xFA;
pub const SET_TYPEMATIC: u8 = 0xF3;
const SET_LIGHTS: u8 = 0xED;
const ECHO: u8 = 0xEE;
/// A controller command: the next data byte comes back as if the keyboard had sent it.
const WRITE_OUTPUT_BUFFER: u8 = 0xD2;
/// The keyboard's own buffer, which fills only while IRQ 1 is masked.
const QUEUE_LIMIT: usize = 16;
/// 500 ms, then 10.9 a second.
pub const DEFAULT_TYPEMATIC: u8 = 0x2B;

/// A key of the 101-key keyboard: its make code, and whether E0 precedes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scancode {
    pub code: u8,
    pub extended: bool,
}

impl Scancode {
    pub const CTRL: Self = Self::plain(0x1D);
    pub const RIGHT_CTRL: Self = Self::grey(0x1D);
    pub const SHIFT: Self = Self::plain(0x2A);
    pub const RIGHT_SHIFT: Self = Self::plain(0x36);
    pub const ALT: Self = Self::plain(0x38);
    pub const RIGHT_ALT: Self = Self::grey(0x38);
    pub const MODIFIERS: [Self; 6] =
        [Self::SHIFT, Self::RIGHT_SHIFT, Self::CTRL, Self::RIGHT_CTRL, Self::ALT, Self::RIGHT_ALT];

    pub const fn plain(code: u8) -> Self {
        Self { code, extended: false }
    }

    pub const fn grey(code: u8) -> Self {
        Self { code, extended: true }
    }
}

pub struct Keyboard {
    queue: VecDeque<u8>,
    /// Port 60h keeps its last byte.
    data: u8,
    /// A command that waits for its data byte.
    command: Option<u8>,
    typematic: u8,
    /// The last key pressed, if it is still down, and when it next repeats.
    repeating: Option<(Scancode, Time)>,
}

impl Keyboard {
    pub fn new() -> Self {
        Self { queue: VecDeque::new(), data: 0, command: None, typematic: DEFAULT_TYPEMATIC, repeating: None }
    }

    pub fn send(&mut self, byte: u8) {
        if self.queue.len() < QUEUE_LIMIT {
            self.queue.push_back(byte);
        }
    }

    fn send_key(&mut self, key: Scancode, break_bit: u8) {
        if key.extended {
            self.send(EXTENDED_PREFIX);
        }
        self.send(key.code | break_bit);
    }

    pub fn press(&mut self, key: Scancode, now: Time) {
        self.send_key(key, 0);
        let delay = Time::from_millis(250 * (1 + u64::from(self.typematic >> 5 & 3)));
        self.repeating = Some((key, now + delay));
    }

    pub fn release(&mut self, key: Scancode) {
        self.send_key(key, BREAK_BIT);
        self.repeating.take_if(|(repeating, _)| *repeating == key);
    }

    pub fn next_repeat(&self) -> Time {
        self.repeating.map_or(Time::NEVER, |(_, at)| at)
    }

    pub fn advance(&mut self, now: Time) {
        if let Some((key, at)) = self.repeating.filter(|&(_, at)| at <= now) {
            self.send_key(key, 0);
            // The period is (8 + A) * 2^B / 240 seconds, with A in bits 0-2 and B in bits 3-4.
            let period = (8 + u64::from(self.typematic & 7)) << (self.typematic >> 3 & 3);
            self.repeating = Some((key, at + Time::from_periods(period, 240)));
        }
    }

    /// The IRQ 1 line.
    pub fn has_byte(&self) -> bool {
        !self.queue.is_empty()
    }

    pub fn read_data(&mut self) -> u8 {
        self.data = self.queue.pop_front().unwrap_or(self.data);
        self.data
    }

    /// Self-test passed, keyboard not locked, and bit 0 for a waiting byte.
    pub fn read_status(&self) -> u8 {
        0x14 | u8::from(self.has_byte())
    }

    pub fn write_command(&mut self, byte: u8) {
        self.command = (byte == WRITE_OUTPUT_BUFFER).then_some(byte);
    }

    pub fn write_data(&mut self, byte: u8) {
        match (self.command.take(), byte) {
            (Some(WRITE_OUTPUT_BUFFER), _) | (None, ECHO) => return self.send(byte),
            (Some(SET_TYPEMATIC), _) => self.typematic = byte,
            (None, SET_TYPEMATIC | SET_LIGHTS) => self.command = Some(byte),
            _ => {}
        }
        self.send(ACKNOWLEDGE);
    }
}
