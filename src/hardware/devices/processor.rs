//! What the processor calls.

use super::{Devices, X87Error};
use crate::hardware::game_port::GAME_PORT;
use crate::hardware::interrupts::X87_LINE;
use crate::hardware::memory::{Memory, OPEN_BUS};

impl Devices {
    /// `cycles` is the time of the access.
    pub fn read_port_at(&mut self, port: u16, cycles: u64, memory: &mut Memory) -> u8 {
        if self.is_disconnected {
            return OPEN_BUS;
        }
        self.advance_to_cycle(cycles);
        // Programs time the OPL2 and the joystick by counting reads, each of which takes a microsecond on the ISA bus.
        let is_joystick = port == GAME_PORT && self.game_port.pad.is_some();
        if is_joystick || self.sound_card.as_ref().is_some_and(|card| card.is_timing(port)) {
            self.wait_states += u64::from(self.pace.khz().div_ceil(1_000));
            self.needs_attention = true;
        }
        self.read_port(port, memory)
    }

    pub fn write_port_at(&mut self, port: u16, byte: u8, cycles: u64, memory: &mut Memory) {
        if !self.is_disconnected {
            self.advance_to_cycle(cycles);
            self.write_port(port, byte, memory);
        }
    }

    /// Sets the x87's error pin. Returns whether its handler has asked that the error be ignored.
    pub fn set_x87_error(&mut self, has_error: bool) -> bool {
        self.note_side_effect();
        match (has_error, self.x87_error) {
            (false, _) => self.x87_error = X87Error::None,
            (true, X87Error::Ignored) => return true,
            (true, _) => {
                self.x87_error = X87Error::Reported;
                self.second_interrupts.raise(X87_LINE);
                self.update_cascade();
                self.needs_attention = true;
            }
        }
        false
    }
}
