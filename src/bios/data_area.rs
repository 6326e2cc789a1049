//! Offsets in the BIOS data area, segment 0040h.

use super::Bios;
use crate::hardware::linear;

const SEGMENT: u16 = 0x40;

pub const COM1_PORT: u16 = 0x00;
/// Three words, for LPT1 to LPT3.
pub const PRINTER_PORTS: u16 = 0x08;
pub const EQUIPMENT: u16 = 0x10;
pub const MEMORY_KB: u16 = 0x13;
pub const SHIFT_FLAGS: u16 = 0x17;
pub const KEYS_DOWN: u16 = 0x18;
pub const ALT_NUMBER: u16 = 0x19;
pub const KEY_HEAD: u16 = 0x1A;
pub const KEY_TAIL: u16 = 0x1C;
pub const KEY_BUFFER: u16 = 0x1E;
pub const MOTOR_STATUS: u16 = 0x3F;
pub const MOTOR_COUNT: u16 = 0x40;
pub const DISK_STATUS: u16 = 0x41;
pub const VIDEO_MODE: u16 = 0x49;
pub const SCREEN_COLUMNS: u16 = 0x4A;
pub const PAGE_SIZE: u16 = 0x4C;
pub const PAGE_START: u16 = 0x4E;
/// Eight pairs of column and row, one for each page.
pub const CURSORS: u16 = 0x50;
pub const CURSOR_SHAPE: u16 = 0x60;
pub const ACTIVE_PAGE: u16 = 0x62;
pub const CRTC_PORT: u16 = 0x63;
pub const MODE_CONTROL: u16 = 0x65;
pub const COLOUR_SELECT: u16 = 0x66;
pub const TICKS: u16 = 0x6C;
pub const PASSED_MIDNIGHT: u16 = 0x70;
pub const BREAK_FLAG: u16 = 0x71;
pub const PRINTER_TIME_OUTS: u16 = 0x78;
/// A byte for each of four ports.
pub const SERIAL_TIMEOUTS: u16 = 0x7C;
pub const KEY_BUFFER_START: u16 = 0x80;
pub const KEY_BUFFER_END: u16 = 0x82;
pub const LAST_ROW: u16 = 0x84;
pub const CHARACTER_HEIGHT: u16 = 0x85;
pub const VIDEO_CONTROL: u16 = 0x87;
pub const VIDEO_SWITCHES: u16 = 0x88;
pub const VGA_FLAGS: u16 = 0x89;
pub const KEYBOARD_STATUS: u16 = 0x96;
pub const KEYBOARD_LIGHTS: u16 = 0x97;
pub const WAIT_FLAG_POINTER: u16 = 0x98;
pub const WAIT_MICROS: u16 = 0x9C;
pub const WAIT_STATE: u16 = 0xA0;
/// Days since 1 January 1980, where the PS/2 keeps them.
pub const DAY_COUNT: u16 = 0xCE;
/// Better known as 0050:0000.
pub const PRINT_SCREEN_STATUS: u16 = 0x100;

impl Bios<'_> {
    pub(super) fn byte(&self, offset: u16) -> u8 {
        self.bus.memory.conventional()[linear(SEGMENT, offset) as usize]
    }

    pub(super) fn word(&self, offset: u16) -> u16 {
        let (memory, address) = (self.bus.memory.conventional(), linear(SEGMENT, offset) as usize);
        u16::from_le_bytes([memory[address], memory[address + 1]])
    }

    pub(super) fn set_byte(&mut self, offset: u16, byte: u8) {
        self.bus.poke(linear(SEGMENT, offset), byte);
    }

    pub(super) fn set_word(&mut self, offset: u16, word: u16) {
        self.bus.poke_word(linear(SEGMENT, offset), word);
    }

    pub(super) fn set_bits(&mut self, offset: u16, bits: u8, on: bool) {
        self.set_byte(offset, self.byte(offset) & !bits | if on { bits } else { 0 });
    }
}
