//! INT 10h function 00: setting a text mode.

use super::Bios;
use super::data_area::{
    CHARACTER_HEIGHT, COLOUR_SELECT, CRTC_PORT, CURSORS, LAST_ROW, MODE_CONTROL, PAGE_SIZE, SCREEN_COLUMNS,
    VIDEO_CONTROL, VIDEO_MODE,
};
use crate::hardware::linear;
use crate::hardware::video::{Adapter, COLUMNS, CRTC_UNDERLINE, Cell, ROWS, fonts};

pub(super) const MONOCHROME_MODE: u8 = 7;
const KEEP_MEMORY: u8 = 0x80;
/// 80 columns, video on, blinking on.
const TEXT_MODE_CONTROL: u8 = 0x29;

const MDA_CRTC: &[u8] = &[0x61, 0x50, 0x52, 0x0F, 0x19, 0x06, 0x19, 0x19, 0x02, 0x0D];
const CGA_CRTC: &[u8] = &[0x71, 0x50, 0x5A, 0x0A, 0x1F, 0x06, 0x19, 0x1C, 0x02, 0x07];
const VGA_CRTC: &[u8] = &[
    0x5F, 0x4F, 0x50, 0x82, 0x55, 0x81, 0xBF, 0x1F, 0x00, 0x4F, 0x0D, 0x0E, 0x00, 0x00, 0x00, 0x00, 0x9C,
    0x8E, 0x8F, 0x28, 0x1F, 0x96, 0xB9, 0xA3, 0xFF,
];

impl Bios {
    pub fn adapter(&self) -> Adapter {
        self.bus.video.adapter()
    }

    pub(super) fn is_vga(&self) -> bool {
        self.adapter() == Adapter::Vga
    }

    pub(super) fn start_video(&mut self) {
        self.set_mode(3);
    }

    /// Sets mode 2, 3 or, on a VGA, 7. The MDA takes any mode as 7. Modes of other sizes are ignored.
    pub fn set_mode(&mut self, request: u8) {
        let (mode, crtc, character_height) = match (self.adapter(), request & !KEEP_MEMORY) {
            (Adapter::Mda(_), _) => (MONOCHROME_MODE, MDA_CRTC, 14),
            (Adapter::Cga, mode @ (2 | 3)) => (mode, CGA_CRTC, 8),
            (Adapter::Vga, mode @ (2 | 3 | MONOCHROME_MODE)) => (mode, VGA_CRTC, 16),
            _ => return,
        };
        let monochrome = mode == MONOCHROME_MODE;
        let port = if monochrome { 0x3B4 } else { 0x3D4 };
        self.set_byte(VIDEO_MODE, mode);
        self.set_word(CRTC_PORT, port);
        self.set_word(SCREEN_COLUMNS, COLUMNS as u16);
        self.set_byte(LAST_ROW, ROWS as u8 - 1);
        self.set_word(CHARACTER_HEIGHT, character_height);
        self.set_word(PAGE_SIZE, 0x1000);
        self.set_byte(MODE_CONTROL, TEXT_MODE_CONTROL);
        self.set_byte(COLOUR_SELECT, 0x30);
        if self.is_vga() {
            self.set_byte(VIDEO_CONTROL, 0x60 | request & KEEP_MEMORY);
            self.reset_vga(monochrome);
        } else {
            self.bus.write_port(port + 4, TEXT_MODE_CONTROL);
        }
        (0..).zip(crtc).for_each(|(index, &byte)| self.bus.write_indexed(port, index, byte));
        if self.is_vga() && monochrome {
            // The underline moves from below the cell to its last line.
            self.bus.write_indexed(port, CRTC_UNDERLINE, 0x0F);
        }
        if request & KEEP_MEMORY == 0 || !self.is_vga() {
            let start = linear(self.text_segment(), 0);
            self.bus.poke_word(start, u16::from_le_bytes([Cell::BLANK.character, Cell::BLANK.attribute]));
            // Each copy doubles the blank part, up to all 32 KB.
            (1..15).for_each(|power| self.bus.copy(start, start + (1 << power), 1 << power));
        }
        (0..8).for_each(|page| self.set_word(CURSORS + 2 * page, 0));
        self.set_cursor_shape(if self.adapter().is_monochrome() { 0x0B0C } else { 0x0607 });
        self.select_page(0);
    }

    fn reset_vga(&mut self, monochrome: bool) {
        self.bus.write_port(0x3C2, if monochrome { 0x66 } else { 0x67 });
        (0..)
            .zip([0x03, 0x00, 0x03, 0x00, 0x02])
            .for_each(|(index, byte)| self.bus.write_indexed(0x3C4, index, byte));
        for (index, byte) in [(0, 0), (1, 0), (2, 0), (3, 0), (7, 0x0F), (8, 0xFF)] {
            self.bus.write_indexed(0x3CE, index, byte);
        }
        self.reset_palette(monochrome);
        self.load_font(linear(fonts::ROM_SEGMENT, fonts::ROM_8X16), 16, 0, 256, 0);
    }

    pub(super) fn text_segment(&self) -> u16 {
        if self.byte(VIDEO_MODE) == MONOCHROME_MODE { 0xB000 } else { 0xB800 }
    }

    /// The mode with the bit that kept the memory, the columns, and the active page.
    pub(super) fn mode(&self) -> (u8, u8, u8) {
        (
            self.byte(VIDEO_MODE) | self.byte(VIDEO_CONTROL) & KEEP_MEMORY,
            self.byte(SCREEN_COLUMNS),
            self.page(),
        )
    }
}
