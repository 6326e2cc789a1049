//! The modem through which a caller reaches COM1.

use super::{CARRIER, CLEAR_TO_SEND, DATA_SET_READY, REQUEST_TO_SEND, SerialPort, TERMINAL_READY};
use crate::hardware::clock::Time;
use serde::{Deserialize, Serialize};

/// DTR must be low for this long to end a call. Programs drop it briefly while they set the port up.
const HANG_UP_TIME: Time = Time::from_millis(100);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Call {
    /// Nobody has ever called, and the port has a cable whose signals are always up.
    Never,
    Online,
    Over,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Modem {
    call: Call,
    /// The modem control register as the modem last saw it.
    control: u8,
    /// The caller takes no output for now.
    pub is_stalled: bool,
    /// The program has dropped RTS. A program that never raised RTS does not use flow control.
    #[serde(rename = "is_told_to_wait")]
    pub has_dropped_rts: bool,
    pub hangs_up_at: Time,
}

impl Default for Modem {
    fn default() -> Self {
        Self {
            call: Call::Never,
            control: 0,
            is_stalled: false,
            has_dropped_rts: false,
            hangs_up_at: Time::NEVER,
        }
    }
}

impl Modem {
    pub fn is_present(&self) -> bool {
        self.call != Call::Never
    }

    pub fn signals(&self) -> u8 {
        let carrier = if self.call == Call::Over { 0 } else { CARRIER };
        carrier | DATA_SET_READY | if self.is_stalled { 0 } else { CLEAR_TO_SEND }
    }

    pub fn set_control(&mut self, control: u8, now: Time) {
        let fallen = std::mem::replace(&mut self.control, control) & !control;
        if control & TERMINAL_READY != 0 {
            self.hangs_up_at = Time::NEVER;
        } else if fallen & TERMINAL_READY != 0 && self.call == Call::Online {
            self.hangs_up_at = now + HANG_UP_TIME;
        }
        self.has_dropped_rts =
            control & REQUEST_TO_SEND == 0 && (self.has_dropped_rts || fallen & REQUEST_TO_SEND != 0);
    }
}

impl SerialPort {
    /// Whether anybody has ever called.
    pub fn has_modem(&self) -> bool {
        self.modem.is_present()
    }

    pub fn has_caller(&self) -> bool {
        self.modem.call == Call::Online
    }

    pub fn answer(&mut self, now: Time) {
        self.change_signals(now, |port| port.modem.call = Call::Online);
    }

    /// Drops the carrier. What the caller has sent can still be read.
    pub fn hang_up(&mut self, now: Time) {
        self.change_signals(now, |port| {
            port.modem = Modem { call: Call::Over, control: port.modem.control, ..Modem::default() };
        });
    }

    /// While the caller is stalled, CTS is low and the transmitter waits.
    pub fn stall(&mut self, is_stalled: bool, now: Time) {
        self.change_signals(now, |port| port.modem.is_stalled = is_stalled && port.has_caller());
    }
}
