//! The YM3812 (OPL2). [`Opl`] is all that a program can observe, and [`Synthesiser`] makes the sound.

mod operator;
mod synthesiser;
mod tables;

pub use synthesiser::{CHANNELS, Synthesiser};

use crate::hardware::block::Block;
use crate::hardware::clock::Time;
use serde::{Deserialize, Serialize};

/// The chip takes 72 cycles of 3.58 MHz for a sample: 49,716 Hz.
pub const SAMPLE_CLOCKS: u64 = 288;

type Registers = [u8; 256];

const TEST: usize = 0x01;
const TIMER_PRESETS: usize = 0x02;
const TIMER_CONTROL: usize = 0x04;
const NOTE_SELECT: usize = 0x08;
// One of each for an operator.
const MULTIPLE: usize = 0x20;
const LEVEL: usize = 0x40;
const ATTACK_DECAY: usize = 0x60;
const SUSTAIN_RELEASE: usize = 0x80;
const WAVEFORM: usize = 0xE0;
// One of each for a channel.
const F_NUMBER: usize = 0xA0;
const KEY_BLOCK: usize = 0xB0;
const FEEDBACK: usize = 0xC0;
const RHYTHM: usize = 0xBD;

const KEY_ON: u8 = 0x20;
const DRUM_KEYS: u8 = 0x1F;
/// In the timer control it resets the flags. In the status it says that one is set.
const IRQ: u8 = 0x80;
/// Each timer's flag in the status, and its mask in the timer control.
const TIMER_FLAGS: [u8; 2] = [0x40, 0x20];
/// The timers count every 80 and 320 microseconds.
const TIMER_CLOCKS: [u64; 2] = [4 * SAMPLE_CLOCKS, 16 * SAMPLE_CLOCKS];
/// Programs tell an OPL2 from an OPL3 by these bits of the status.
const OPL2_STATUS: u8 = 0x06;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Opl {
    address: u8,
    registers: Block<256>,
    flags: u8,
    /// When each running timer next overflows.
    overflows: [Option<Time>; 2],
}

impl Opl {
    pub fn select(&mut self, address: u8) {
        self.address = address;
    }

    pub fn write(&mut self, byte: u8, now: Time) {
        self.run_timers(now);
        let address = usize::from(self.address);
        if address == TIMER_CONTROL && byte & IRQ != 0 {
            self.flags = 0;
            return;
        }
        self.registers[address] = byte;
        if address == TIMER_CONTROL {
            self.flags &= !byte;
            for (timer, clocks) in TIMER_CLOCKS.into_iter().enumerate() {
                let first = Time::from_clocks(now.clocks() / clocks * clocks + self.timer_period(timer));
                self.overflows[timer] =
                    (byte >> timer & 1 != 0).then(|| self.overflows[timer].unwrap_or(first));
            }
        }
    }

    fn timer_period(&self, timer: usize) -> u64 {
        (256 - u64::from(self.registers[TIMER_PRESETS + timer])) * TIMER_CLOCKS[timer]
    }

    fn run_timers(&mut self, now: Time) {
        for (timer, flag) in TIMER_FLAGS.into_iter().enumerate() {
            let period = self.timer_period(timer);
            if let Some(overflow) = self.overflows[timer].as_mut().filter(|overflow| **overflow <= now) {
                *overflow += Time::from_clocks(((now - *overflow).clocks() / period + 1) * period);
                self.flags |= flag & !self.registers[TIMER_CONTROL];
            }
        }
    }

    /// Whether the status will change by itself.
    pub fn is_timing(&self) -> bool {
        let settled = self.flags | self.registers[TIMER_CONTROL];
        self.overflows
            .iter()
            .zip(TIMER_FLAGS)
            .any(|(overflow, flag)| overflow.is_some() && settled & flag == 0)
    }

    pub fn read_status(&mut self, now: Time) -> u8 {
        if self.is_timing() {
            self.run_timers(now);
        }
        self.flags | OPL2_STATUS | if self.flags == 0 { 0 } else { IRQ }
    }

    pub fn release_keys(&mut self) {
        for register in &mut self.registers[KEY_BLOCK..KEY_BLOCK + CHANNELS] {
            *register &= !KEY_ON;
        }
        self.registers[RHYTHM] &= !DRUM_KEYS;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write(opl: &mut Opl, address: u8, byte: u8, micros: u64) {
        opl.select(address);
        opl.write(byte, Time::from_micros(micros));
    }

    #[test]
    fn timers_overflow_reload_and_can_be_masked() {
        let mut opl = Opl::default();
        // 10 counts of 80.5 microseconds, and 4 of 322.
        for (address, byte) in [(2, 246), (3, 252), (4, 0x03)] {
            write(&mut opl, address, byte, 0);
        }
        let status = |opl: &mut Opl, micros| opl.read_status(Time::from_micros(micros));
        assert_eq!([800, 810, 1_280, 1_290].map(|at| status(&mut opl, at)), [0x06, 0xC6, 0xC6, 0xE6]);
        write(&mut opl, 4, 0x80, 1_300);
        assert_eq!([1_600, 1_620].map(|at| status(&mut opl, at)), [0x06, 0xC6]);
        write(&mut opl, 4, 0x43, 1_700);
        assert_eq!([2_570, 2_580].map(|at| status(&mut opl, at)), [0x06, 0xA6]);
    }
}
