//! The keyboard and its 8042 controller, at ports 60h and 64h. Codes are scancode set 1.

use super::clock::Time;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

pub const EXTENDED_PREFIX: u8 = 0xE0;
pub const PAUSE_PREFIX: u8 = 0xE1;
pub const BREAK_BIT: u8 = 0x80;
pub const ACKNOWLEDGE: u8 = 0xFA;
pub const SET_TYPEMATIC: u8 = 0xF3;
const SET_LIGHTS: u8 = 0xED;
const ECHO: u8 = 0xEE;
const SELECT_CODE_SET: u8 = 0xF0;
/// The numbers of the three sets, after the controller's translation.
const CODE_SET_NAMES: [u8; 3] = [0x43, 0x41, 0x3F];
const IDENTIFY: u8 = 0xF2;
const IDENTITY: [u8; 2] = [0xAB, 0x41];
const ENABLE: u8 = 0xF4;
const DEFAULT_DISABLE: u8 = 0xF5;
const SET_DEFAULT: u8 = 0xF6;
/// The first and last of the commands that give one key a type in set 3.
const SET_ONE_KEY: u8 = 0xFB;
const LAST_KEY_TYPE: u8 = 0xFD;
/// A command, and also the keyboard's answer to an unknown one.
const RESEND: u8 = 0xFE;
const RESET: u8 = 0xFF;
const RESET_DONE: u8 = 0xAA;
/// Pause has no break code. It sends all of this when it goes down.
const PAUSE_CODES: [u8; 6] = [PAUSE_PREFIX, 0x1D, 0x45, PAUSE_PREFIX, 0x9D, 0xC5];
const GREY_SHIFT: Scancode = Scancode::grey(0x2A);

// The controller's own commands.
const READ_SETTINGS: u8 = 0x20;
const WRITE_SETTINGS: u8 = 0x60;
const SELF_TEST: u8 = 0xAA;
const SELF_TEST_PASSED: u8 = 0x55;
const TEST_INTERFACE: u8 = 0xAB;
const DISABLE_KEYBOARD: u8 = 0xAD;
const ENABLE_KEYBOARD: u8 = 0xAE;
const READ_INPUT_PORT: u8 = 0xC0;
/// The keyboard is not locked, no test jumper is fitted, and the system board has all its memory.
const INPUT_PORT: u8 = 0xB0;
const READ_TEST_INPUTS: u8 = 0xE0;
/// The keyboard's clock and data lines, at rest.
const TEST_INPUTS: u8 = 0x03;
const READ_OUTPUT_PORT: u8 = 0xD0;
const WRITE_OUTPUT_PORT: u8 = 0xD1;
/// The next data byte comes back as if the keyboard had sent it.
const WRITE_OUTPUT_BUFFER: u8 = 0xD2;
const CLOSE_A20: u8 = 0xDD;
const OPEN_A20: u8 = 0xDF;
// In the controller's settings.
const INTERRUPTS: u8 = 0x01;
const KEYBOARD_OFF: u8 = 0x10;
/// Interrupts, the flag of a passed self-test, and translation to set 1.
const DEFAULT_SETTINGS: u8 = 0x45;
// In its output port.
const NOT_IN_RESET: u8 = 0x01;
const A20: u8 = 0x02;

/// The bytes that the keyboard and the controller hold between them while nobody reads them.
const QUEUE_LIMIT: usize = 16;
/// A script's raw codes come all at once, and are queued until the cable is free.
const PACED_QUEUE_LIMIT: usize = 4_096;
/// Eleven bits on the keyboard's cable.
const BYTE_TIME: Time = Time::from_millis(1);
/// 500 ms, then 10.9 a second.
pub const DEFAULT_TYPEMATIC: u8 = 0x2B;

/// A key of the 101-key keyboard: its make code, and whether E0 precedes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    /// What Pause sends while Ctrl is held.
    pub const BREAK: Self = Self::grey(0x46);
    /// No key sends this code, so it stands for Pause.
    pub const PAUSE: Self = Self::grey(0x45);
    /// It comes inside the make and break codes of a grey Shift.
    pub const PRINT_SCREEN: Self = Self::grey(0x37);
    /// What Print Screen sends while Alt is held.
    pub const SYSTEM_REQUEST: Self = Self::plain(0x54);
    pub const MODIFIERS: [Self; 6] =
        [Self::SHIFT, Self::RIGHT_SHIFT, Self::CTRL, Self::RIGHT_CTRL, Self::ALT, Self::RIGHT_ALT];

    pub const fn plain(code: u8) -> Self {
        Self { code, extended: false }
    }

    pub const fn grey(code: u8) -> Self {
        Self { code, extended: true }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Keyboard {
    queue: VecDeque<u8>,
    /// Port 60h keeps its byte until the next one comes, so a handler and the BIOS can both read it.
    data: u8,
    is_unread: bool,
    /// The controller's reply to a command, which is delivered before the queue.
    answer: Option<u8>,
    /// Whether bytes take [`BYTE_TIME`] each. While no x86 code runs, they follow each other at once.
    pub is_paced: bool,
    next_byte_at: Time,
    /// A command that waits for its data byte.
    command: Option<u8>,
    settings: u8,
    pub is_a20_open: bool,
    typematic: u8,
    /// Whether a command has stopped the keyboard from scanning its keys.
    #[serde(default)]
    is_stopped: bool,
    /// The set that a command has chosen, counted from 0.
    #[serde(default)]
    code_set: Option<u8>,
    /// The last key pressed, if it is still down, and when it next repeats.
    repeating: Option<(Scancode, Time)>,
    /// Whether the next Alt only spells a host's character on the keypad. The user holds no Alt, so the BIOS
    /// reports none: editors would drop the letters that they read meanwhile, or open their menu.
    #[serde(default)]
    pub will_spell: bool,
    /// Whether the BIOS has taken that Alt, and not yet its release.
    #[serde(default)]
    pub is_spelling: bool,
}

impl Keyboard {
    pub fn new() -> Self {
        Self { settings: DEFAULT_SETTINGS, typematic: DEFAULT_TYPEMATIC, ..Self::default() }
    }

    pub fn send(&mut self, byte: u8) {
        let limit = if self.is_paced { PACED_QUEUE_LIMIT } else { QUEUE_LIMIT };
        if self.queue.len() + usize::from(self.is_unread) < limit {
            self.queue.push_back(byte);
        }
    }

    fn send_all(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.send(byte);
        }
    }

    fn send_key(&mut self, key: Scancode, break_bit: u8) {
        if self.is_stopped {
            return;
        }
        if key.extended {
            self.send(EXTENDED_PREFIX);
        }
        self.send(key.code | break_bit);
    }

    pub fn press(&mut self, key: Scancode, now: Time) {
        if key == Scancode::PRINT_SCREEN {
            self.send_key(GREY_SHIFT, 0);
        }
        if key == Scancode::PAUSE && !self.is_stopped {
            self.repeating = None;
            return self.send_all(&PAUSE_CODES);
        }
        self.send_key(key, 0);
        let delay = Time::from_millis(250 * (1 + u64::from(self.typematic >> 5 & 3)));
        self.repeating = Some((key, now + delay));
    }

    pub fn release(&mut self, key: Scancode) {
        if key != Scancode::PAUSE {
            self.send_key(key, BREAK_BIT);
        }
        if key == Scancode::PRINT_SCREEN {
            self.send_key(GREY_SHIFT, BREAK_BIT);
        }
        self.repeating.take_if(|(repeating, _)| *repeating == key);
    }

    fn can_deliver(&self) -> bool {
        !self.queue.is_empty() && !self.is_unread && self.settings & KEYBOARD_OFF == 0
    }

    /// When a key next repeats or a byte arrives.
    pub fn next_event(&self) -> Time {
        let next_byte = if self.can_deliver() { self.next_byte_at } else { Time::NEVER };
        self.repeating.map_or(next_byte, |(_, at)| at.min(next_byte))
    }

    pub fn advance(&mut self, now: Time) {
        if let Some((key, at)) = self.repeating.filter(|&(_, at)| at <= now) {
            if self.queue.len() < QUEUE_LIMIT {
                self.send_key(key, 0);
            }
            // The period is (8 + A) * 2^B / 240 seconds, with A in bits 0-2 and B in bits 3-4.
            let period = (8 + u64::from(self.typematic & 7)) << (self.typematic >> 3 & 3);
            // Repeats that are long overdue, as in an edited state, are not made up for.
            let at = at.max(now - Time::from_secs(1));
            self.repeating = Some((key, at + Time::from_periods(period, 240)));
        }
    }

    /// Puts the next byte into port 60h if it is due. Returns whether that asks for an interrupt.
    pub fn deliver(&mut self, now: Time) -> bool {
        let is_due = self.can_deliver() && (now >= self.next_byte_at || !self.is_paced);
        let Some(byte) = self.answer.take().or_else(|| self.queue.pop_front_if(|_| is_due)) else {
            return false;
        };
        if std::mem::replace(&mut self.is_unread, true) {
            self.queue.push_front(self.data);
        }
        self.data = byte;
        self.settings & INTERRUPTS != 0
    }

    pub fn has_byte(&self) -> bool {
        self.is_unread
    }

    /// Whether every byte has been read.
    pub fn is_idle(&self) -> bool {
        self.queue.is_empty() && !self.is_unread
    }

    pub fn read_data(&mut self, now: Time) -> u8 {
        if std::mem::take(&mut self.is_unread) && self.is_paced {
            self.next_byte_at = now + BYTE_TIME;
        }
        self.data
    }

    /// Self-test passed, keyboard not locked, and bit 0 for a waiting byte.
    pub fn read_status(&self) -> u8 {
        0x14 | u8::from(self.is_unread)
    }

    pub fn write_command(&mut self, byte: u8) {
        self.command =
            matches!(byte, WRITE_SETTINGS | WRITE_OUTPUT_PORT | WRITE_OUTPUT_BUFFER).then_some(byte);
        match byte {
            READ_SETTINGS => self.answer = Some(self.settings),
            SELF_TEST => self.answer = Some(SELF_TEST_PASSED),
            READ_INPUT_PORT => self.answer = Some(INPUT_PORT),
            READ_TEST_INPUTS => self.answer = Some(TEST_INPUTS),
            TEST_INTERFACE => self.answer = Some(0),
            READ_OUTPUT_PORT => self.answer = Some(NOT_IN_RESET | (u8::from(self.is_a20_open) * A20)),
            DISABLE_KEYBOARD => self.settings |= KEYBOARD_OFF,
            ENABLE_KEYBOARD => self.settings &= !KEYBOARD_OFF,
            CLOSE_A20 | OPEN_A20 => self.is_a20_open = byte == OPEN_A20,
            _ => {}
        }
    }

    pub fn write_data(&mut self, byte: u8) {
        match self.command.take() {
            Some(WRITE_SETTINGS) => self.settings = byte,
            Some(WRITE_OUTPUT_PORT) => self.is_a20_open = byte & A20 != 0,
            Some(WRITE_OUTPUT_BUFFER) => self.send(byte),
            command => self.write_to_keyboard(command, byte),
        }
    }

    fn write_to_keyboard(&mut self, command: Option<u8>, byte: u8) {
        // The controller releases the clock line to send a byte, and leaves it so.
        self.settings &= !KEYBOARD_OFF;
        match (command, byte) {
            (None, ECHO) => return self.send(ECHO),
            (None, RESEND) => return self.send(self.data),
            (None, ..=0xEC | 0xEF | 0xF1) => return self.send(RESEND),
            (None, ENABLE | DEFAULT_DISABLE | SET_DEFAULT | RESET) => self.restart(byte),
            _ => {}
        }
        self.send(ACKNOWLEDGE);
        match (command, byte) {
            (Some(SET_TYPEMATIC), _) => self.typematic = byte,
            (Some(SELECT_CODE_SET), 0) => {
                self.send(CODE_SET_NAMES[usize::from(self.code_set.unwrap_or(1) % 3)])
            }
            (Some(SELECT_CODE_SET), 1..=3) => self.code_set = Some(byte - 1),
            (None, SET_TYPEMATIC | SET_LIGHTS | SELECT_CODE_SET | SET_ONE_KEY..=LAST_KEY_TYPE) => {
                self.command = Some(byte)
            }
            (None, IDENTIFY) => self.send_all(&IDENTITY),
            (None, RESET) => self.send(RESET_DONE),
            _ => {}
        }
    }

    /// Unlike a real keyboard it keeps the bytes that wait, since a lost break code would leave a key stuck.
    fn restart(&mut self, command: u8) {
        self.repeating = None;
        self.is_stopped = command == DEFAULT_DISABLE || (command == SET_DEFAULT && self.is_stopped);
        if command != ENABLE {
            self.typematic = DEFAULT_TYPEMATIC;
        }
        if command == RESET {
            self.code_set = None;
        }
    }

    /// Undoes what a program may have done to the controller.
    pub fn reset_controller(&mut self) {
        self.settings = DEFAULT_SETTINGS;
        self.command = None;
        self.is_stopped = false;
    }
}
