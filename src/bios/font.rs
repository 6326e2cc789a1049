//! INT 10h function 11: loading the VGA's font plane.

use super::Bios;
use super::data_area::{CHARACTER_HEIGHT, CRTC_PORT, LAST_ROW, PAGE_SIZE};
use crate::hardware::video::{COLUMNS, CRTC_MAX_SCAN_LINE};

const SCAN_LINES: u16 = 400;

impl Bios {
    /// Copies `count` glyphs of `height` bytes from memory into font `block`, from glyph `first` on.
    pub(super) fn load_font(&mut self, source: u32, height: u8, first: u16, count: u16, block: u8) {
        let block_start = u32::from(block & 3) * 0x4000 + u32::from(block >> 2 & 1) * 0x2000;
        // Plane 2 alone, in sequence, at A000:0000.
        self.map_planes([0x04, 0x07], [0x02, 0x00, 0x04]);
        for glyph in 0..u32::from(count.min(2048)) {
            let target = block_start + (u32::from(first) + glyph) * 32;
            for line in 0..u32::from(height) {
                let bits = self.bus.peek((source + glyph * u32::from(height) + line) & 0xF_FFFF);
                self.bus.poke(0xA_0000 + ((target + line) & 0xFFFF), bits);
            }
        }
        // Back to characters and attributes, at B000 or B800.
        self.map_planes([0x03, 0x03], [0x00, 0x10, if self.text_segment() == 0xB000 { 0x0A } else { 0x0E }]);
    }

    fn map_planes(&mut self, [map_mask, memory_mode]: [u8; 2], graphics: [u8; 3]) {
        self.bus.write_indexed(0x3C4, 2, map_mask);
        self.bus.write_indexed(0x3C4, 4, memory_mode);
        (4..).zip(graphics).for_each(|(index, byte)| self.bus.write_indexed(0x3CE, index, byte));
    }

    /// Fits the rows and the cursor to a font of another height.
    pub(super) fn set_character_height(&mut self, height: u8) {
        let height = height.clamp(2, 32);
        let port = self.word(CRTC_PORT) & 0x3FF;
        let kept = self.bus.read_indexed(port, CRTC_MAX_SCAN_LINE) & 0xE0;
        self.bus.write_indexed(port, CRTC_MAX_SCAN_LINE, kept | (height - 1));
        let rows = SCAN_LINES / u16::from(height);
        self.set_word(CHARACTER_HEIGHT, height.into());
        self.set_byte(LAST_ROW, (rows - 1) as u8);
        self.set_word(PAGE_SIZE, (rows * 2 * COLUMNS as u16).next_multiple_of(0x100));
        let last_line = if height > 8 { height - 2 } else { height - 1 };
        self.set_cursor_shape(u16::from_be_bytes([last_line.saturating_sub(1), last_line]));
    }

    /// The character height and the number of the last row.
    pub(super) fn font_size(&self) -> (u16, u8) {
        (self.word(CHARACTER_HEIGHT), self.byte(LAST_ROW))
    }
}
