//! Tones on the speaker, through timer channel 2 and port 61h.

use super::Bios;
use crate::hardware::clock::{TIMER_HZ, Time};
use crate::hardware::devices::{PORT_B, SPEAKER_COUNTER, SPEAKER_DATA, TIMER_CONTROL, TIMER_GATE};

/// Channel 2, both bytes of the count, a square wave.
const SQUARE_WAVE: u8 = 0xB6;

impl Bios<'_> {
    /// Starts a tone that ends by itself after `length`. The caller does not wait for it.
    pub fn beep(&mut self, hz: u32, length: Time) {
        let hz = u64::from(hz.max(1));
        let [low, high] = (((TIMER_HZ + hz / 2) / hz).clamp(2, 0xFFFF) as u16).to_le_bytes();
        let switched_on = self.bus.read_port(PORT_B) | TIMER_GATE | SPEAKER_DATA;
        self.bus.write_port(TIMER_CONTROL, SQUARE_WAVE);
        self.bus.write_port(SPEAKER_COUNTER, low);
        self.bus.write_port(SPEAKER_COUNTER, high);
        self.bus.write_port(PORT_B, switched_on);
        self.bus.devices.beep_ends = self.bus.now() + length;
    }

    /// The sound of character 07: divisor 533h in IBM's BIOS.
    pub fn bell(&mut self) {
        self.beep(896, Time::from_millis(150));
    }

    pub fn silence(&mut self) {
        self.bus.devices.silence();
        self.bus.silence_card();
    }
}
