//! The receiver. The far end sends only while there is room, so none of its bytes is lost.

use super::SerialPort;
use crate::hardware::clock::Time;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Receiver {
    /// What the far end has yet to send.
    coming: VecDeque<u8>,
    /// When the first of those bytes arrives, if it is being sent.
    arrival: Option<Time>,
    fifo: VecDeque<u8>,
    /// When a byte last came or was read.
    #[serde(rename = "last_stirred")]
    pub last_activity: Time,
    /// Whether a program has begun to poll for input. Until then a caller's typing stays in the modem.
    #[serde(rename = "is_watched")]
    pub is_polled: bool,
}

impl Receiver {
    pub fn level(&self) -> usize {
        self.fifo.len()
    }

    pub fn next_arrival(&self) -> Time {
        self.arrival.unwrap_or(Time::NEVER)
    }

    pub fn advance(&mut self, now: Time, room: usize, byte_time: Time) {
        let mut start = now;
        while self.fifo.len() < room && !self.coming.is_empty() {
            let arrival = *self.arrival.get_or_insert(start + byte_time);
            if arrival > now {
                return;
            }
            self.fifo.extend(self.coming.pop_front());
            self.arrival = None;
            self.last_activity = arrival;
            start = arrival;
        }
        self.arrival = None;
    }

    /// Takes a byte from the port's own transmitter. Returns false on an overrun.
    pub fn loop_back(&mut self, byte: u8, room: usize, now: Time) -> bool {
        let has_room = self.fifo.len() < room;
        self.last_activity = now;
        if has_room {
            self.fifo.push_back(byte);
        } else if room == 1 {
            // Without a FIFO the new byte overwrites the old one. A full FIFO drops the new byte.
            self.fifo[0] = byte;
        }
        has_room
    }

    pub fn take(&mut self, now: Time) -> Option<u8> {
        let byte = self.fifo.pop_front()?;
        self.last_activity = now;
        Some(byte)
    }

    pub fn clear(&mut self, is_sent_again: bool) {
        while let Some(byte) = self.fifo.pop_back() {
            if is_sent_again {
                self.coming.push_front(byte);
            }
        }
    }
}

impl SerialPort {
    /// How many of the far end's bytes the program has yet to take.
    pub fn unread(&self) -> usize {
        self.receiver.fifo.len() + self.receiver.coming.len()
    }

    /// The far end starts to send `bytes`.
    pub fn receive(&mut self, bytes: &[u8], now: Time) {
        self.last_traffic = now;
        self.receiver.coming.extend(bytes);
        self.advance(now);
    }

    /// For a buffering driver, which gets a modem's next byte without waiting for it to arrive.
    pub fn take_received(&mut self, now: Time) -> Option<u8> {
        let byte = self.receiver.take(now);
        let byte = byte.or_else(|| self.reaches_modem().then(|| self.receiver.coming.pop_front())?);
        self.advance(now);
        byte
    }
}
