//! The transmitter.

use super::SerialPort;
use crate::hardware::clock::Time;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// How many bytes a driver or a modem holds.
pub const OUTPUT_BUFFER: usize = 4096;
/// Bytes that take no time are delivered in a batch, this long after the first of them.
const BATCH_DELAY: Time = Time::from_micros(200);

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Outgoing {
    arrival: Time,
    byte: u8,
    is_looped: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Transmitter {
    /// The shift register, then the holding register or the FIFO.
    sending: VecDeque<Outgoing>,
    /// What has left, each byte with the time at which the far end has it.
    delivered: VecDeque<(Time, u8)>,
    pub is_held: bool,
}

impl Transmitter {
    pub fn is_holding_empty(&self) -> bool {
        self.sending.len() <= 1
    }

    pub fn push(&mut self, byte: u8, is_looped: bool, now: Time, byte_time: Time) {
        let free = self.sending.back().map_or(now, |last| last.arrival.max(now));
        self.sending.push_back(Outgoing { arrival: free + byte_time, byte, is_looped });
    }

    /// Delivers a byte without passing it through the shift register.
    pub fn deliver(&mut self, byte: u8, now: Time) {
        let due = self.delivered.back().map(|&(due, _)| due).filter(|&due| due > now);
        self.delivered.push_back((due.unwrap_or(now + BATCH_DELAY), byte));
    }

    pub fn overwrite(&mut self, byte: u8) {
        if let Some(holding) = self.sending.back_mut() {
            holding.byte = byte;
        }
    }

    pub fn empty_holding(&mut self) {
        self.sending.truncate(1);
    }

    /// Sends the bytes that are due. It stops at a byte in loopback, and returns that byte.
    pub fn advance(&mut self, now: Time, is_stalled: bool) -> Option<u8> {
        let is_stopped = is_stalled || self.is_held;
        let may_leave = |next: &mut Outgoing| next.arrival <= now && (next.is_looped || !is_stopped);
        while let Some(Outgoing { arrival, byte, is_looped }) = self.sending.pop_front_if(may_leave) {
            if is_looped {
                return Some(byte);
            }
            self.delivered.push_back((arrival, byte));
        }
        None
    }

    pub fn next_event(&self, now: Time) -> Time {
        let leaving = self.sending.front().map(|next| next.arrival).filter(|&arrival| arrival > now);
        let delivery = self.delivered.front().map(|&(due, _)| due.max(now));
        leaving.unwrap_or(Time::NEVER).min(delivery.unwrap_or(Time::NEVER))
    }
}

impl SerialPort {
    /// The next byte that has reached the far end by `now`, and when it did.
    pub fn take_sent(&mut self, now: Time) -> Option<(Time, u8)> {
        self.transmitter.delivered.pop_front_if(|(due, _)| *due <= now)
    }

    /// Whether the far end has had all that was written.
    pub fn is_drained(&self) -> bool {
        self.unsent() == 0 && self.transmitter.delivered.is_empty()
    }

    /// Bytes that were written and have not left.
    pub fn unsent(&self) -> usize {
        self.transmitter.sending.len()
    }

    pub fn output_room(&self) -> usize {
        OUTPUT_BUFFER.saturating_sub(self.unsent() + self.transmitter.delivered.len())
    }

    pub fn discard_unsent(&mut self) {
        self.transmitter.sending.clear();
    }
}
