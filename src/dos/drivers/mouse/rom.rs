//! The driver's ROM code, and the tables that it returns pointers to.

use crate::bios::rom::code::{POP_ALL, PUSH_ALL};
use crate::bios::rom::{Image, at, code};
use crate::hardware::Bus;
use crate::hardware::cpu::FarPointer;
use crate::hardware::interrupts::{COMMAND_PORT, MOUSE_LINE};

pub const VECTOR: u8 = 0x33;
pub const EVENT_SERVICE: u8 = 0xD3;
const LINE_VECTOR: u8 = 0x08 + MOUSE_LINE;
/// The interrupt controller's specific EOI command for the mouse's IRQ.
pub const END_OF_LINE: u8 = 0x60 | MOUSE_LINE;

pub const VERSION: [u8; 2] = [7, 0x05];

/// An IRET, returned as the INT 33h handler from before the driver was loaded.
pub const NO_DRIVER: FarPointer = at(0xB003);
const LINE: FarPointer = at(0xB010);
pub const NEXT_EVENT: FarPointer = LINE.plus(PUSH_ALL.len() as u16);
pub const VERSION_BYTES: FarPointer = at(0xB040);
pub const NAME: FarPointer = at(0xB050);
pub const PROFILES: FarPointer = at(0xB080);
pub const PROFILE_NAMES: FarPointer = PROFILES.plus(0x104);
pub const PROFILES_SIZE: usize = 0x144;

pub fn install(rom: &mut Image, bus: &mut Bus) {
    rom.place(NO_DRIVER, &[code::IRET]);
    // MOV AL, END_OF_LINE; OUT 20h, AL. Until then the controller keeps further events waiting.
    let end_interrupt = [0xB0, END_OF_LINE, 0xE6, COMMAND_PORT as u8];
    rom.place(LINE, &[PUSH_ALL, &code::service(EVENT_SERVICE), &end_interrupt, POP_ALL, code::IRET]);
    bus.set_vector(LINE_VECTOR, LINE);
    rom.place(VERSION_BYTES, &[&VERSION]);
    rom.place(NAME, &[b"b800 mouse driver\0"]);
    // Four profiles of one step each, with no threshold and a factor of 1.
    rom.place(PROFILES, &[&[1; 4], &[0x7F; 4 * 32], &[0x10; 4 * 32], &b"Unaccelerated   ".repeat(4)]);
}
