//! INT 10h function 11: loading the VGA's font plane.

use super::data_area::{CHARACTER_HEIGHT, CRTC_PORT, LAST_ROW, PAGE_SIZE};
use super::{Bios, text_mode};
use crate::hardware::video::{COLUMNS, CRTC_MAX_SCAN_LINE};

const SCAN_LINES: u16 = 400;

impl Bios<'_> {
    /// Copies `count` glyphs of `height` bytes from memory into font `block`, from glyph `first` on.
    pub(super) fn load_font(&mut self, source: u32, height: u8, first: u16, count: u16, block: u8) {
        let bytes = self.bus.peek_bytes(source, usize::from(count.min(2048)) * usize::from(height));
        let (glyphs, monochrome) = (bytes.chunks(usize::from(height.max(1))), self.is_monochrome_mode());
        text_mode::load_font(&mut self.bus.devices.video, glyphs, first, block, monochrome);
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
