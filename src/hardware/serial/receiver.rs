//! Bytes on their way in. The far end sends only while there is room, so none of its bytes is lost.

use crate::hardware::clock::Time;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Receiver {
    /// What the far end has yet to send.
    coming: VecDeque<u8>,
    /// When the first of those will be here, if it is under way.
    arrival: Option<Time>,
    fifo: VecDeque<u8>,
    /// When a byte last came or was read.
    pub last_stirred: Time,
    /// Whether a program has begun to look for input. Until then a caller's typing stays in the modem.
    pub is_watched: bool,
}

impl Receiver {
    pub fn level(&self) -> usize {
        self.fifo.len()
    }

    pub fn unread(&self) -> usize {
        self.fifo.len() + self.coming.len()
    }

    pub fn next_arrival(&self) -> Time {
        self.arrival.unwrap_or(Time::NEVER)
    }

    pub fn expect(&mut self, bytes: &[u8]) {
        self.coming.extend(bytes);
    }

    pub fn advance(&mut self, now: Time, room: usize, byte_time: Time) {
        let mut start = now;
        while self.fifo.len() < room && !self.coming.is_empty() {
            let arrival = *self.arrival.get_or_insert(start + byte_time);
            if arrival > now {
                return;
            }
            self.fifo.extend(self.coming.pop_front());
            (self.arrival, self.last_stirred, start) = (None, arrival, arrival);
        }
        self.arrival = None;
    }

    /// Takes a byte from the port's own transmitter. Returns false on an overrun.
    pub fn loop_back(&mut self, byte: u8, room: usize, now: Time) -> bool {
        let has_room = self.fifo.len() < room;
        self.last_stirred = now;
        if has_room {
            self.fifo.push_back(byte);
        } else if room == 1 {
            // A lone register is written over, while a full FIFO keeps what it has.
            self.fifo[0] = byte;
        }
        has_room
    }

    pub fn take(&mut self, now: Time) -> Option<u8> {
        let byte = self.fifo.pop_front()?;
        self.last_stirred = now;
        Some(byte)
    }

    /// The next byte of the far end, without the wait for it.
    pub fn take_early(&mut self) -> Option<u8> {
        self.coming.pop_front()
    }

    pub fn clear(&mut self, is_sent_again: bool) {
        while let Some(byte) = self.fifo.pop_back() {
            if is_sent_again {
                self.coming.push_front(byte);
            }
        }
    }
}
