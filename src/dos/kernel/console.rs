//! The devices CON and AUX, a byte at a time.

use super::{CallError, CallResult, Dos, rom};
use crate::bios::{self, KeyCode, vector};
use crate::dos::console::{BURST, CYCLES_PER_BYTE, Console, Demand, Stream};
use crate::hardware::clock::Time;
use serde::{Deserialize, Serialize};

pub const CONTROL_C: u8 = 0x03;
const CONTROL_S: u8 = 0x13;
/// A program that prints from its interrupt handlers could otherwise add to the queue without end.
const MAX_UNSENT: usize = 1 << 20;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum KeyAnswer {
    Peeked(Option<u16>),
    Read(u16),
}

/// The result of sending queued output to the console.
#[derive(PartialEq)]
pub enum SendStatus {
    Done,
    More,
    /// The terminal or the bell needs time.
    Wait,
    /// The program has hooked the output, and INT 29h must be called with this byte.
    Hooked(u8),
}

fn key_of(word: u16) -> KeyCode {
    let [scan, character] = word.to_be_bytes();
    KeyCode { scan, character }.compatible()
}

impl Dos<'_> {
    fn is_keyboard_hooked(&self) -> bool {
        self.bus.vector(vector::KEYS) != bios::rom::KEYS
    }

    pub(super) fn note_polling(&mut self) {
        let ticks = self.bios().ticks();
        self.kernel.polling_since.get_or_insert(ticks);
        self.peripherals.key_checks += 1;
    }

    /// Returns the next typed byte without consuming it.
    pub(super) fn peek_console(&mut self, demand: Demand) -> CallResult<Option<u8>> {
        self.note_polling();
        if self.kernel.is_break_pending {
            return Ok(Some(CONTROL_C));
        }
        if let Some(byte) = self.driver.pending.or(self.driver.ansi.replies.front().copied()) {
            return Ok(Some(byte));
        }
        let key = match self.kernel.key_answer.take() {
            _ if matches!(self.peripherals.console, Console::Serial(_)) => None,
            Some(KeyAnswer::Peeked(key)) => key.map(key_of),
            _ if self.is_keyboard_hooked() => return Err(CallError::RunStub(rom::PEEK_KEY)),
            _ => self.bios().peek_key().map(KeyCode::compatible),
        };
        if let Some(key) = key {
            return Ok(Some(key.character));
        }
        self.driver.pending = match &mut self.peripherals.console {
            Console::Screen => None,
            Console::Serial(_) => self.bios().receive_serial(),
            Console::Batch(batch) => batch.input.keystroke(demand),
        };
        if self.driver.pending.is_some() {
            self.note_progress();
            self.peripherals.log.keys.note_read(self.bus);
        } else if !self.is_keyboard_hooked() {
            self.peripherals.log.keys.note_no_key(self.bus, demand == Demand::Waiting);
        }
        Ok(self.driver.pending)
    }

    /// Takes the next byte that has been typed, if there is one.
    pub(super) fn poll_console(&mut self, demand: Demand) -> CallResult<Option<u8>> {
        let answer = self.kernel.key_answer;
        let key = match answer {
            Some(KeyAnswer::Read(word)) => Some(key_of(word)),
            _ if self.peek_console(demand)?.is_none() => return Ok(None),
            _ => None,
        };
        self.kernel.key_answer = None;
        self.note_progress();
        if key.is_none() && self.kernel.is_break_pending {
            self.drop_break_key();
            return Ok(Some(CONTROL_C));
        }
        let key = match key {
            Some(key) => Some(key),
            None if self.driver.pending.is_some() => return Ok(self.driver.pending.take()),
            None if !self.driver.ansi.replies.is_empty() => return Ok(self.driver.ansi.replies.pop_front()),
            None if self.is_keyboard_hooked() => return Err(CallError::RunStub(rom::READ_KEY)),
            None => {
                self.peripherals.log.keys.note_read(self.bus);
                self.bios().read_key().map(KeyCode::compatible)
            }
        };
        self.driver.pending = key.filter(|key| key.character == 0).map(|key| key.scan);
        Ok(key.map(|key| key.character))
    }

    pub(super) fn read_console(&mut self) -> CallResult<u8> {
        match self.poll_console(Demand::Waiting)? {
            Some(byte) => Ok(byte),
            None if self.peripherals.console.as_batch().is_some_and(|batch| batch.input.has_ended) => {
                Err(CallError::NoMoreInput)
            }
            None => Err(CallError::Wait),
        }
    }

    /// Ctrl+Break also leaves a null key in the BIOS's buffer.
    fn drop_break_key(&mut self) {
        self.kernel.is_break_pending = false;
        if self.bios().peek_key() == Some(KeyCode { scan: 0, character: 0 }) {
            self.bios().read_key();
        }
    }

    /// Aborts the call if Ctrl+C is the next key.
    pub(super) fn check_break(&mut self) -> CallResult {
        self.peripherals.key_checks += 1;
        if self.kernel.is_break_pending {
            self.drop_break_key();
            return Err(CallError::Break);
        }
        if self.driver.pending.is_none()
            && self.bios().peek_key().is_some_and(|key| key.character == CONTROL_C)
        {
            self.bios().read_key();
            return Err(CallError::Break);
        }
        Ok(())
    }

    /// Also holds output back from Ctrl+S until the next key, and uses up both.
    pub(super) fn check_before_output(&mut self) -> CallResult {
        let was_paused = std::mem::take(&mut self.kernel.is_output_paused);
        self.check_break()?;
        if !self.peripherals.console.is_screen() || self.driver.pending.is_some() {
            return Ok(());
        }
        let is_paused = was_paused && self.kernel.is_retry;
        if !is_paused {
            if self.bios().peek_key().is_none_or(|key| key.character != CONTROL_S) {
                return Ok(());
            }
            self.bios().read_key();
            self.check_break()?;
        }
        self.kernel.is_output_paused = self.bios().read_key().is_none();
        if self.kernel.is_output_paused { Err(CallError::Wait) } else { Ok(()) }
    }

    /// Whether output has to go through INT 29h's stub, because a program has hooked that or INT 10h.
    pub(super) fn is_output_hooked(&self) -> bool {
        self.bus.vector(rom::vector::FAST_OUTPUT) != rom::FAST_OUTPUT || self.is_video_hooked()
    }

    pub(super) fn is_video_hooked(&self) -> bool {
        self.bus.vector(vector::VIDEO) != bios::rom::VIDEO
            && !matches!(self.peripherals.console, Console::Serial(_))
            && bios::rom::has(self.bus, rom::TELETYPE)
    }

    /// Queues the bytes. The queue is drained before the DOS call returns.
    pub(super) fn write_console(&mut self, bytes: &[u8]) {
        if self.kernel.unsent.len() < MAX_UNSENT {
            self.kernel.unsent.extend(bytes);
        }
        self.note_progress();
    }

    /// Sends one burst of the queued console output.
    pub(super) fn send_burst(&mut self) -> SendStatus {
        for _ in 0..BURST {
            let Some(&byte) = self.kernel.unsent.front() else { return SendStatus::Done };
            self.note_progress();
            let is_hooked = self.is_output_hooked();
            if !is_hooked && !self.show(byte) {
                return SendStatus::Wait;
            }
            self.kernel.unsent.pop_front();
            if is_hooked {
                return SendStatus::Hooked(byte);
            }
        }
        if self.kernel.unsent.is_empty() { SendStatus::Done } else { SendStatus::More }
    }

    /// Outputs one byte, as INT 29h does. Returns false if the console is not ready.
    pub(super) fn show(&mut self, byte: u8) -> bool {
        if matches!(self.peripherals.console, Console::Serial(_)) {
            return self.bios().send_serial(byte);
        }
        if self.bus.devices.beep_ends != Time::NEVER {
            return false;
        }
        if let Some(batch) = self.peripherals.console.as_batch() {
            batch.print_bytes(Stream::Errors, &[byte]);
        }
        self.driver.ansi.write(&mut bios::Bios { bus: self.bus }.screen(), byte);
        self.spend(CYCLES_PER_BYTE);
        true
    }

    pub(super) fn write_serial(&mut self, bytes: &[u8]) -> CallResult {
        let sent = if self.kernel.is_retry { self.kernel.sent_so_far } else { 0 };
        for (index, &byte) in bytes.iter().enumerate().skip(sent) {
            if !self.bios().send_serial(byte) {
                self.kernel.sent_so_far = index;
                return Err(CallError::Wait);
            }
        }
        self.kernel.sent_so_far = 0;
        Ok(())
    }

    /// Waits for the first byte, then reads whatever else has arrived.
    pub(super) fn read_serial(&mut self, most: usize) -> CallResult<Vec<u8>> {
        let bytes: Vec<u8> = std::iter::from_fn(|| self.bios().receive_serial()).take(most).collect();
        let must_wait = bytes.is_empty() && most > 0 && self.peripherals.console.as_batch().is_none();
        if must_wait { Err(CallError::Wait) } else { Ok(bytes) }
    }
}
