//! COM1: an 8250 at ports 3F8h-3FFh. Bytes take ten bit times each.

use super::clock::Time;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

pub const COM1: u16 = 0x3F8;
pub const LINE_CONTROL: u16 = COM1 + 3;
pub const LINE_STATUS: u16 = COM1 + 5;
pub const DATA_READY: u8 = 0x01;
pub const HOLDING_EMPTY: u8 = 0x20;
pub const SHIFTER_EMPTY: u8 = 0x40;
/// With this bit of the line control register set, the first two ports hold the divisor.
pub const DIVISOR_LATCH: u8 = 0x80;
/// The baud rate at divisor 1.
pub const BASE_BAUD: u32 = 115_200;
/// Received bytes wait here as they would in an interrupt-driven driver.
const RECEIVE_LIMIT: usize = 256;

#[derive(Clone, Serialize, Deserialize)]
pub struct SerialPort {
    divisor: u16,
    /// Registers that only remember what was written, by offset.
    registers: [u8; 8],
    /// The shift register, then the holding register: each byte with the time that it will have arrived.
    sending: VecDeque<(Time, u8)>,
    receiving: VecDeque<(Time, u8)>,
}

impl SerialPort {
    pub fn new(baud: u32) -> Self {
        let divisor = ((BASE_BAUD + baud / 2) / baud.max(1)).clamp(1, 0xFFFF) as u16;
        let eight_bits_no_parity = 3;
        let registers = [0, 0, 0, eight_bits_no_parity, 0, 0, 0, 0];
        Self { divisor, registers, sending: VecDeque::new(), receiving: VecDeque::new() }
    }

    pub fn baud(&self) -> u32 {
        (BASE_BAUD / u32::from(self.divisor.max(1))).max(1)
    }

    fn arrival_after(&self, queue: &VecDeque<(Time, u8)>, now: Time) -> Time {
        let free = queue.back().map_or(now, |&(arrival, _)| arrival.max(now));
        free + Time::from_periods(10 * u64::from(self.divisor.max(1)), BASE_BAUD.into())
    }

    /// The next byte that has reached the far end by `now`, and when it did.
    pub fn take_sent(&mut self, now: Time) -> Option<(Time, u8)> {
        self.sending.pop_front_if(|(arrival, _)| *arrival <= now)
    }

    /// Whether the far end may send another key's worth of bytes.
    pub fn can_receive(&self) -> bool {
        self.receiving.len() < RECEIVE_LIMIT
    }

    /// The far end starts to send `byte`.
    pub fn receive(&mut self, byte: u8, now: Time) {
        self.receiving.push_back((self.arrival_after(&self.receiving, now), byte));
    }

    /// When a byte next arrives at either end.
    pub fn next_event(&self, now: Time) -> Time {
        let arrivals = [&self.sending, &self.receiving].map(|queue| queue.iter().find(|(at, _)| *at > now));
        arrivals.into_iter().flatten().map(|&(at, _)| at).min().unwrap_or(Time::NEVER)
    }

    fn is_divisor_latched(&self) -> bool {
        self.registers[3] & DIVISOR_LATCH != 0
    }

    pub fn write(&mut self, port: u16, byte: u8, now: Time) {
        match port - COM1 {
            0 if self.is_divisor_latched() => self.divisor = self.divisor & 0xFF00 | u16::from(byte),
            1 if self.is_divisor_latched() => self.divisor = self.divisor & 0x00FF | u16::from(byte) << 8,
            0 => match self.sending.get_mut(1) {
                Some(holding) => holding.1 = byte,
                None => self.sending.push_back((self.arrival_after(&self.sending, now), byte)),
            },
            offset => self.registers[usize::from(offset)] = byte,
        }
    }

    pub fn read(&mut self, port: u16, now: Time) -> u8 {
        match port - COM1 {
            offset @ (0 | 1) if self.is_divisor_latched() => self.divisor.to_le_bytes()[usize::from(offset)],
            0 => self.receiving.pop_front_if(|(at, _)| *at <= now).map_or(0, |(_, byte)| byte),
            // No interrupt is pending.
            2 => 0x01,
            5 => {
                let transmitter = [HOLDING_EMPTY | SHIFTER_EMPTY, HOLDING_EMPTY, 0][self.sending.len()];
                transmitter | u8::from(self.receiving.front().is_some_and(|&(at, _)| at <= now))
            }
            // Carrier, data set ready, clear to send.
            6 => 0xB0,
            offset => self.registers[usize::from(offset)],
        }
    }
}
