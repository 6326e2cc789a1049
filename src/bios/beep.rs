//! Tones on the speaker, through timer channel 2 and port 61h.

use super::Bios;
use crate::hardware::clock::{TIMER_HZ, Time};

const GATE_AND_DATA: u8 = 0x03;

impl Bios {
    /// Starts a tone that ends by itself after `length`. The caller does not wait for it.
    pub fn beep(&mut self, hz: u32, length: Time) {
        let hz = u64::from(hz.max(1));
        let [low, high] = (((TIMER_HZ + hz / 2) / hz).clamp(2, 0xFFFF) as u16).to_le_bytes();
        let port_b = self.bus.read_port(0x61);
        for (port, byte) in [(0x43, 0xB6), (0x42, low), (0x42, high), (0x61, port_b | GATE_AND_DATA)] {
            self.bus.write_port(port, byte);
        }
        self.beep_ends = self.now() + length;
    }

    /// The sound of character 07: divisor 533h in IBM's BIOS.
    pub fn bell(&mut self) {
        self.beep(896, Time::from_millis(150));
    }

    pub fn silence(&mut self) {
        let port_b = self.bus.read_port(0x61);
        self.bus.write_port(0x61, port_b & !GATE_AND_DATA);
        self.beep_ends = Time::NEVER;
    }
}
