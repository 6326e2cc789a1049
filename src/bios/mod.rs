//! The BIOS. Its state is the data area at 0040:0000, and it drives the devices through their ports.
//!
//! Programs call the typed functions; [`Bios::interrupt`] decodes registers into the same calls.

mod beep;
mod data_area;
mod date;
mod font;
mod interrupt;
mod keyboard;
pub mod keymap;
mod mode;
mod palette;
mod serial;
mod text;
mod time;

pub use date::DateTime;
pub use interrupt::Registers;
pub use keyboard::KeyCode;
pub use text::{Position, Window};
pub use time::TICKS_PER_DAY;

use crate::hardware::Bus;
use crate::hardware::clock::Time;
use crate::hardware::video::Adapter;

pub struct Bios {
    pub bus: Bus,
    beep_ends: Time,
}

impl Bios {
    /// Powers on and runs the self-test, which leaves the text mode set and the screen blank.
    pub fn new(adapter: Adapter, baud: u32, date: DateTime) -> Self {
        let mut bios = Self { bus: Bus::new(adapter, baud), beep_ends: Time::NEVER };
        // One serial port, and in bits 4-5 the first display: 80 columns, colour or monochrome.
        bios.set_word(data_area::EQUIPMENT, if adapter.is_monochrome() { 0x0230 } else { 0x0220 });
        bios.set_word(data_area::MEMORY_KB, 640);
        bios.start_serial();
        bios.start_timer(date);
        bios.start_keyboard();
        bios.start_video();
        bios
    }

    pub fn now(&self) -> Time {
        self.bus.now()
    }

    /// The next moment at which a device needs attention. [`Self::advance`] must not pass it.
    pub fn next_event(&self) -> Time {
        self.beep_ends.min(self.bus.keyboard.next_repeat()).min(self.bus.serial.next_event(self.now()))
    }

    pub fn advance(&mut self, to: Time) {
        let ticks = self.bus.advance(to);
        self.count_ticks(ticks);
        if self.beep_ends <= to {
            self.silence();
        }
        self.serve_keyboard();
    }
}
