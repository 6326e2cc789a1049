//! COM1: a 16550A at ports 3F8h-3FFh, after National Semiconductor's PC16550D. Bytes take ten bit times each.
//!
//! At the far end is a terminal on a cable or, once somebody has called, a [`Modem`].

mod modem;
mod receiver;
mod registers;
#[cfg(test)]
mod tests;
mod transmitter;

pub use registers::*;
pub use transmitter::OUTPUT_BUFFER;

use super::clock::Time;
use modem::Modem;
use receiver::Receiver;
use serde::{Deserialize, Serialize};
use transmitter::Transmitter;

/// The baud rate at divisor 1.
pub const BASE_BAUD: u32 = 115_200;
const FIFO_SIZE: usize = 16;
/// This many of a terminal's bytes are buffered, as an interrupt-driven driver would do.
const TERMINAL_BUFFER: usize = 256;
/// Bytes below the FIFO's trigger level are reported after this many byte times of silence.
const TIMEOUT_BYTES: u64 = 4;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SerialPort {
    divisor: u16,
    enabled_interrupts: u8,
    fifo_control: u8,
    line_control: u8,
    modem_control: u8,
    scratch: u8,
    /// The low half of the modem status.
    modem_changes: u8,
    has_overrun: bool,
    /// Whether the interrupt for an empty holding register is pending.
    #[serde(rename = "is_empty_news")]
    is_empty_irq_pending: bool,
    /// Whether the interrupt line has been raised for the current cause.
    has_interrupted: bool,
    transmitter: Transmitter,
    receiver: Receiver,
    modem: Modem,
    /// Whether a program has ever touched the port.
    pub is_used: bool,
    /// When either end last sent a byte.
    #[serde(default)]
    pub last_traffic: Time,
    /// How many received bytes a driver has taken and not yet passed on.
    #[serde(default)]
    pub unread_in_driver: usize,
}

impl SerialPort {
    pub fn new(baud: u32) -> Self {
        let mut port = Self { line_control: EIGHT_BITS_NO_PARITY, ..Self::default() };
        port.set_baud(baud);
        port
    }

    pub fn baud(&self) -> u32 {
        (BASE_BAUD / u32::from(self.divisor.max(1))).max(1)
    }

    pub fn set_baud(&mut self, baud: u32) {
        self.divisor = ((BASE_BAUD + baud / 2) / baud.max(1)).clamp(1, 0xFFFF) as u16;
    }

    pub fn line_control(&self) -> u8 {
        self.line_control
    }

    fn is_looped(&self) -> bool {
        self.modem_control & LOOPBACK != 0
    }

    fn has_fifo(&self) -> bool {
        self.fifo_control & FIFO_ON != 0
    }

    fn fifo_size(&self) -> usize {
        if self.has_fifo() { FIFO_SIZE } else { 1 }
    }

    fn reaches_modem(&self) -> bool {
        self.modem.is_present() && !self.is_looped()
    }

    /// The link to a modem is locked at the top speed, whatever the divisor.
    fn time_of(&self, bytes: u64) -> Time {
        let divisor = if self.reaches_modem() { 1 } else { self.divisor.max(1) };
        Time::from_periods(10 * bytes * u64::from(divisor), BASE_BAUD.into())
    }

    /// How many bytes the far end may leave unread in the port. A modem sends none that would be lost.
    fn receiver_room(&self) -> usize {
        let is_throttled = self.modem.has_dropped_rts && self.enabled_interrupts & ON_RECEIVED != 0;
        if self.is_looped() {
            0
        } else if !self.modem.is_present() {
            usize::MAX
        } else if is_throttled || !self.receiver.is_polled {
            0
        } else {
            self.fifo_size()
        }
    }

    /// Brings the port up to `now`. Call this after every change to the port.
    pub fn advance(&mut self, now: Time) {
        let was_busy = !self.transmitter.is_holding_empty();
        while let Some(byte) = self.transmitter.advance(now, self.modem.is_stalled) {
            self.has_overrun |= !self.receiver.loop_back(byte, self.fifo_size(), now);
        }
        self.is_empty_irq_pending |= was_busy && self.transmitter.is_holding_empty();
        self.receiver.advance(now, self.receiver_room(), self.time_of(1));
        if self.modem.hangs_up_at <= now {
            self.hang_up(now);
        }
    }

    /// When a byte next arrives at either end, or something else changes by itself.
    pub fn next_event(&self, now: Time) -> Time {
        let arrivals = self.transmitter.next_event(now).min(self.receiver.next_arrival());
        let timeout = Some(self.timeout_at()).filter(|&at| at > now).unwrap_or(Time::NEVER);
        arrivals.min(timeout).min(self.modem.hangs_up_at)
    }

    fn timeout_at(&self) -> Time {
        let is_wanted = self.has_fifo() && self.enabled_interrupts & ON_RECEIVED != 0;
        if is_wanted && self.receiver.level() > 0 {
            self.receiver.last_activity + self.time_of(TIMEOUT_BYTES)
        } else {
            Time::NEVER
        }
    }

    /// Whether a terminal may send another key's worth of bytes.
    pub fn can_receive(&self) -> bool {
        self.unread() < TERMINAL_BUFFER
    }
}

/// The interface for a buffering driver such as the FOSSIL. Its bytes to a modem take no time.
impl SerialPort {
    /// There must be [room](Self::output_room) for it.
    pub fn send_buffered(&mut self, byte: u8, now: Time) {
        self.last_traffic = now;
        let is_free = self.unsent() == 0 && !self.modem.is_stalled && !self.transmitter.is_held;
        if !self.reaches_modem() {
            self.transmitter.push(byte, self.is_looped(), now, self.time_of(1));
        } else if is_free {
            self.transmitter.deliver(byte, now);
        } else {
            self.transmitter.push(byte, false, now, Time::from_clocks(1));
        }
    }

    /// Stops or restarts the transmitter, as XOFF and XON do.
    pub fn hold_output(&mut self, is_held: bool, now: Time) {
        self.transmitter.is_held = is_held;
        self.advance(now);
    }
}
