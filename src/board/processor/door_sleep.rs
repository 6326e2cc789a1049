//! Putting a door to sleep while it waits for its caller.
//!
//! Many doors count as they poll, so their loops never repeat exactly and cannot be skipped. If a door has
//! used neither COM1 nor DOS for a while, each of its polls sleeps until the next event.

use super::firmware::PEEK_KEY;
use crate::bios::vector;
use crate::board::Board;
use crate::hardware::clock::Time;

const MULTIPLEX: u8 = 0x2F;
// The calls by which programs yield their time slice to DESQview, and to Windows or OS/2.
const PAUSE: u16 = 0x1000;
const RELEASE_TIME_SLICE: u16 = 0x1680;

/// A door also yields while it draws a screen, so a yield counts only after this much silence on the line.
const SILENCE_BEFORE_YIELD: Time = Time::from_millis(500);
/// Polling the local keyboard is weaker evidence of idleness, and needs a longer silence.
const SILENCE_BEFORE_POLL: Time = Time::from_secs(5);

impl Board {
    /// Whether to sleep after the service `number`, which was called with `ax`.
    pub(super) fn should_door_sleep(&mut self, number: u8, ax: u16) -> bool {
        let silence = match (number, ax) {
            (vector::SYSTEM, PAUSE) | (MULTIPLEX, RELEASE_TIME_SLICE) => SILENCE_BEFORE_YIELD,
            (vector::KEYS, _) if PEEK_KEY.contains(&ax.to_be_bytes()[0]) => SILENCE_BEFORE_POLL,
            _ => return false,
        };
        let port = &self.bus.devices.serial;
        if !port.has_caller() || !port.is_used {
            return false;
        }
        let sleep_from = port.last_traffic + silence;
        if self.now() < sleep_from {
            // The answer changes then without an event, so an idle loop must not be skipped past it.
            self.idle.expire_at(self.bus.devices.pace.cycle_at(sleep_from));
            return false;
        }
        let ticks = self.bios().ticks();
        self.kernel.as_mut().is_some_and(|kernel| kernel.has_long_polled(ticks))
    }
}
