//! The Sound Blaster 2.0's DSP: its commands, its sample clock and its interrupt.

use super::adpcm::Encoding::{Adpcm2, Adpcm3, Adpcm4, Pcm};
use super::transfer::TransferKind::{self, Identification, Input, Output, Silence};
use super::transfer::{Burst, Transfer};
use crate::hardware::clock::Time;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// The sample of no sound.
pub const MIDPOINT: u8 = 0x80;
const READY: u8 = 0xAA;
const VERSION: [u8; 2] = [2, 1];
/// In microseconds. The card is specified up to 44.1 kHz, which programs round either way.
const SHORTEST_PERIOD: u64 = 21;
const FIRST_IDENTIFICATION: (u8, u8) = (0xAA, 0x96);
/// 22 kHz.
const FIRST_TIME_CONSTANT: u8 = 211;

#[derive(Clone, Serialize, Deserialize)]
pub struct Dsp {
    is_held_in_reset: bool,
    /// A command and the parameters that have come so far.
    command: Vec<u8>,
    answers: VecDeque<u8>,
    last_answer: u8,
    /// A sample lasts 256 microseconds less this.
    time_constant: u8,
    /// The length of auto-init and high-speed blocks, less one.
    block_size: u16,
    test_register: u8,
    /// The sum and the key of command E2h.
    identification: (u8, u8),
    transfer: Option<Transfer>,
    /// The microsecond at which the next byte moves.
    next_byte: u64,
    pub is_speaker_on: bool,
    /// It stays set until the read-buffer status is read.
    pub has_interrupt: bool,
}

impl Default for Dsp {
    fn default() -> Self {
        Self {
            is_held_in_reset: false,
            command: Vec::new(),
            answers: VecDeque::new(),
            last_answer: READY,
            time_constant: FIRST_TIME_CONSTANT,
            block_size: 0x7FF,
            test_register: 0,
            identification: FIRST_IDENTIFICATION,
            transfer: None,
            next_byte: 0,
            is_speaker_on: false,
            has_interrupt: false,
        }
    }
}

fn parameter_count(command: u8) -> usize {
    match command {
        0x10 | 0x38 | 0x40 | 0xE0 | 0xE2 | 0xE4 => 1,
        0x14 | 0x16 | 0x17 | 0x24 | 0x48 | 0x74..=0x77 | 0x80 => 2,
        _ => 0,
    }
}

impl Dsp {
    pub fn is_valid(&self, now: Time) -> bool {
        let (micros, second) = (now.as_micros(), 1_000_000);
        self.next_byte <= micros + second && (self.transfer.is_none() || self.next_byte + second >= micros)
    }

    /// A reset is also the way out of high-speed mode, so the settings stay.
    pub fn write_reset(&mut self, byte: u8) {
        if byte & 1 != 0 {
            self.is_held_in_reset = true;
            self.command.clear();
            self.answers.clear();
            self.identification = FIRST_IDENTIFICATION;
            self.stop();
        } else if std::mem::take(&mut self.is_held_in_reset) {
            self.answer(READY);
        }
    }

    pub fn has_answer(&self) -> bool {
        !self.answers.is_empty()
    }

    pub fn read_data(&mut self) -> u8 {
        self.last_answer = self.answers.pop_front().unwrap_or(self.last_answer);
        self.last_answer
    }

    /// It replaces an answer that has not been read.
    fn answer(&mut self, byte: u8) {
        self.answers = [byte].into();
    }

    /// Takes a command or a parameter. Returns a sample that is to go straight to the converter.
    pub fn write(&mut self, byte: u8, now: Time) -> Option<u8> {
        if self.is_held_in_reset {
            return None;
        }
        self.command.push(byte);
        let command = self.command[0];
        if self.command.len() <= parameter_count(command) {
            return None;
        }
        let word = u16::from_le_bytes([self.command.get(1).copied().unwrap_or(0), byte]);
        self.command.clear();
        match command {
            0x10 => return Some(byte),
            0x14 | 0x91 | 0x1C | 0x90 => self.start(Output(Pcm), command, word, now),
            0x16 | 0x17 | 0x1F => self.start(Output(Adpcm2), command, word, now),
            0x74 | 0x75 | 0x7D => self.start(Output(Adpcm4), command, word, now),
            0x76 | 0x77 | 0x7F => self.start(Output(Adpcm3), command, word, now),
            0x24 | 0x99 | 0x2C | 0x98 => self.start(Input, command, word, now),
            0x80 => self.start(Silence, command, word, now),
            0x20 => self.answer(MIDPOINT),
            0x40 => self.time_constant = byte,
            0x48 => self.block_size = word,
            0xD0 | 0xD4 | 0xDA => self.control_transfer(command),
            0xD1 | 0xD3 => self.is_speaker_on = command == 0xD1,
            0xD8 => self.answer(if self.is_speaker_on { 0xFF } else { 0 }),
            0xE0 => self.answer(!byte),
            0xE1 => self.answers = VERSION.into(),
            0xE2 => {
                let (sum, key) = self.identification;
                self.identification = (sum.wrapping_add(key ^ byte), key.rotate_right(2));
                self.start(Identification(self.identification.0), command, 0, now);
                self.next_byte = now.as_micros();
            }
            0xE4 => self.test_register = byte,
            0xE8 => self.answer(self.test_register),
            0xF2 => self.has_interrupt = true,
            _ => {}
        }
        None
    }

    fn start(&mut self, kind: TransferKind, command: u8, length: u16, now: Time) {
        self.transfer = Some(Transfer {
            kind,
            count: if parameter_count(command) == 0 { self.block_size } else { length },
            is_auto_init: matches!(command, 0x1C | 0x1F | 0x2C | 0x7D | 0x7F | 0x90 | 0x98),
            has_reference: matches!(command, 0x17 | 0x1F | 0x75 | 0x77 | 0x7D | 0x7F),
            is_paused: false,
        });
        // A block that follows another in time keeps its sample clock.
        if self.next_byte <= now.as_micros() {
            self.next_byte = now.as_micros() + self.period();
        }
    }

    fn control_transfer(&mut self, command: u8) {
        let Some(transfer) = &mut self.transfer else { return };
        if command == 0xDA {
            transfer.is_auto_init = false;
        } else {
            transfer.is_paused = command == 0xD0;
        }
    }

    pub fn stop(&mut self) {
        self.transfer = None;
        self.has_interrupt = false;
    }

    fn period(&self) -> u64 {
        (256 - u64::from(self.time_constant)).max(SHORTEST_PERIOD)
    }

    pub fn has_transfer(&self) -> bool {
        self.transfer.is_some()
    }

    /// The kind of transfer that is under way, if the DMA channel has `available` bytes.
    pub fn moving(&self, available: u64) -> Option<TransferKind> {
        self.transfer.filter(|transfer| transfer.bytes_possible(available) > 0).map(|transfer| transfer.kind)
    }

    /// The DSP takes no command while it moves a byte.
    pub fn is_busy(&self, now: Time) -> bool {
        self.is_held_in_reset || (self.has_transfer() && now.as_micros() % self.period() < 2)
    }

    pub fn block_end(&self, available: u64) -> Time {
        match self.transfer {
            Some(transfer) if transfer.bytes_possible(available) == transfer.bytes_left() => {
                let samples = u64::from(transfer.count) * transfer.samples_per_byte();
                Time::from_micros(self.next_byte + samples * self.period())
            }
            _ => Time::NEVER,
        }
    }

    /// Counts off the bytes of the present block that are due at `now`.
    pub fn take_burst(&mut self, now: Time, available: u64) -> Option<Burst> {
        let (transfer, period, start) = (self.transfer?, self.period(), self.next_byte);
        let byte_period = period * transfer.samples_per_byte();
        let due = now.as_micros().checked_sub(start)? / byte_period + 1;
        let length = due.min(transfer.bytes_possible(available));
        if length == 0 {
            // The request waits for the channel.
            self.next_byte = now.as_micros();
            return None;
        }
        self.next_byte += length * byte_period;
        let mut count =
            transfer.count.checked_sub((length - 1) as u16).and_then(|count| count.checked_sub(1));
        if count.is_none() {
            self.has_interrupt |= !matches!(transfer.kind, Identification(_));
            count = transfer.is_auto_init.then_some(self.block_size);
        }
        self.transfer = count.map(|count| Transfer { count, has_reference: false, ..transfer });
        Some(Burst { transfer, length, start, period })
    }
}
