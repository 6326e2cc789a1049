//! The BIOS. It has no state but the data area at 0040:0000, and drives the devices through their ports.
//!
//! Rust programs call the typed functions. [`Bios::interrupt`] decodes registers into the same calls,
//! for the stubs in [`rom`].

mod beep;
mod clock;
mod data_area;
mod date;
mod extended;
mod interrupt;
mod keyboard;
mod keyboard_call;
pub mod keymap;
mod print_screen;
mod printer;
mod registers;
pub mod rom;
mod serial;
mod system;
mod time;
mod video;

pub use date::DateTime;
pub use extended::{MOVE_EXTENDED, report_extended_size};
pub use interrupt::{enables_interrupts, is_query, vector};
pub use keyboard::{KeyCode, KeyEffect};
pub use registers::{CallStatus, Registers};
pub use time::TICKS_PER_DAY;
pub use video::{Position, StandaloneScreen, TextScreen, Window, function as video_function};

use crate::hardware::Bus;
use crate::hardware::clock::{CpuClock, Time};
use crate::hardware::cmos::Cmos;
use crate::hardware::cpu::Processor;
use crate::hardware::devices::Devices;
use crate::hardware::interrupts::TIMER_LINE;
use crate::hardware::memory::{MAX_RAM, MEGABYTE, Memory};
use crate::hardware::sound::SoundCard;
use crate::hardware::video::Adapter;

/// The function of INT 15h that waits for a number of microseconds.
pub const SYSTEM_WAIT: u8 = 0x86;
/// INT 09h offers each scancode to this function of INT 15h first. A set carry says to use it.
const KEYBOARD_INTERCEPT: u8 = 0x4F;

/// A 486's memory beyond the first megabyte.
const EXTENDED_KB: u16 = ((MAX_RAM - MEGABYTE) / 1_024) as u16;

/// The machine's hardware configuration.
#[derive(Clone, Copy)]
pub struct Equipment {
    pub processor: Processor,
    /// The speed of x86 code.
    pub khz: u32,
    /// Whether the user has chosen that speed.
    pub is_speed_fixed: bool,
    pub memory_kb: u16,
    pub adapter: Adapter,
    pub sound_card: SoundCard,
    pub baud: u32,
    pub date: DateTime,
}

/// The BIOS's functions, operating on a bus.
pub struct Bios<'a> {
    pub bus: &'a mut Bus,
}

/// Powers on and runs the self-test, which leaves the text mode set and the screen blank.
pub fn power_on(equipment: &Equipment) -> Bus {
    let Equipment { processor, khz, memory_kb, adapter, baud, date, .. } = *equipment;
    let extended_kb = if processor == Processor::I486 { EXTENDED_KB } else { 0 };
    let cmos = Cmos::new(date.seconds_since_1980(), memory_kb, extended_kb);
    let mut devices = Devices::new(adapter, baud, CpuClock::new(khz), cmos, processor != Processor::I8086);
    devices.install_card(equipment.sound_card);
    let mut bus = Bus { memory: Memory::new(), devices };
    rom::install(&mut bus, processor);
    let mut bios = Bios { bus: &mut bus };
    bios.start_system(memory_kb, processor == Processor::I486);
    bios.start_timer(date);
    bios.start_keyboard();
    bios.start_video();
    bios.start_printer();
    bus
}

impl Bios<'_> {
    /// Lets time pass while no x86 code has hooked the interrupts. Any number of ticks is one step.
    pub fn advance(&mut self, to: Time) {
        let ticks = self.bus.advance(to);
        self.serve_interrupts(ticks);
    }

    /// Does at once what the handlers in ROM would, for `ticks` and for all bytes from the keyboard.
    pub fn serve_interrupts(&mut self, ticks: u64) {
        if self.bus.devices.interrupts.take(TIMER_LINE) {
            self.count_ticks(ticks.max(1));
        }
        self.serve_keyboard();
    }
}
