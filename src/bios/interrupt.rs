//! The BIOS as a processor calls it: by interrupt number, with arguments in registers.

use super::data_area::{EQUIPMENT, MEMORY_KB};
use super::{Bios, CallStatus, KEYBOARD_INTERCEPT, Registers, SYSTEM_WAIT};

/// The numbers of the interrupts that the processor, the devices and the BIOS use.
pub mod vector {
    pub const DIVIDE_ERROR: u8 = 0x00;
    /// The BIOS passes the x87's errors on to it, as the 8087 was wired.
    pub const NMI: u8 = 0x02;
    /// The 286 raises it too, for an index out of bounds.
    pub const PRINT_SCREEN: u8 = 0x05;
    pub const INVALID_OPCODE: u8 = 0x06;
    pub const NO_COPROCESSOR: u8 = 0x07;
    pub const TIMER: u8 = 0x08;
    pub const KEYBOARD: u8 = 0x09;
    /// IRQ 4, and on the 486 the overrun of the stack's segment.
    pub const STACK_OVERRUN: u8 = 0x0C;
    pub const SEGMENT_OVERRUN: u8 = 0x0D;
    pub const VIDEO: u8 = 0x10;
    pub const EQUIPMENT: u8 = 0x11;
    pub const MEMORY_SIZE: u8 = 0x12;
    pub const DISK: u8 = 0x13;
    pub const SERIAL: u8 = 0x14;
    pub const SYSTEM: u8 = 0x15;
    pub const KEYS: u8 = 0x16;
    pub const PRINTER: u8 = 0x17;
    pub const ROM_BASIC: u8 = 0x18;
    pub const BOOT: u8 = 0x19;
    pub const TIME: u8 = 0x1A;
    pub const BREAK: u8 = 0x1B;
    pub const USER_TICK: u8 = 0x1C;
    /// It points at a table.
    pub const DISKETTE_PARAMETERS: u8 = 0x1E;
    /// Points at the 6845's registers for each mode.
    pub const VIDEO_PARAMETERS: u8 = 0x1D;
    pub const USER_ALARM: u8 = 0x4A;
    pub const CLOCK: u8 = 0x70;
    pub const X87_ERROR: u8 = 0x75;
    /// These two point at fonts, not at code.
    pub const UPPER_GRAPHICS_FONT: u8 = 0x1F;
    pub const GRAPHICS_FONT: u8 = 0x43;
}

/// Whether a call depends on and changes nothing but registers, memory and ports.
pub fn is_query(number: u8, function: u8) -> bool {
    use vector::{DISK, EQUIPMENT, KEYS, MEMORY_SIZE, PRINTER, SERIAL, SYSTEM, TIME, VIDEO};
    match number {
        SYSTEM => function != SYSTEM_WAIT,
        _ => matches!(number, VIDEO | EQUIPMENT | MEMORY_SIZE | DISK | SERIAL | KEYS | PRINTER | TIME),
    }
}

/// Whether IBM's handler lets interrupts in, even if its caller has them off.
pub fn enables_interrupts(number: u8, function: u8) -> bool {
    // INT 09h calls the intercept for every byte, and is over before another interrupt could matter.
    (vector::VIDEO..=vector::TIME).contains(&number)
        && (number, function) != (vector::SYSTEM, KEYBOARD_INTERCEPT)
}

impl Bios<'_> {
    pub fn interrupt(&mut self, number: u8, registers: &mut Registers) -> CallStatus {
        match number {
            vector::TIMER => self.count_ticks(1),
            vector::EQUIPMENT => registers.ax = self.word(EQUIPMENT),
            vector::MEMORY_SIZE => registers.ax = self.word(MEMORY_KB),
            vector::VIDEO => return self.video_call(registers),
            vector::DISK => return self.disk_call(registers),
            vector::SERIAL => return self.serial_call(registers),
            vector::SYSTEM => return self.system_call(registers),
            vector::KEYS => return self.keyboard_call(registers),
            vector::PRINTER => return self.printer_call(registers),
            vector::TIME => return self.time_call(registers),
            _ => return CallStatus::Unknown,
        }
        CallStatus::Done
    }
}
