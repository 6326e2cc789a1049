//! INT 10h function 00: setting a text mode.

use super::data_area::{
    CHARACTER_HEIGHT, COLOUR_SELECT, CRTC_PORT, CURSORS, LAST_ROW, MODE_CONTROL, PAGE_SIZE, SCREEN_COLUMNS,
    VIDEO_CONTROL, VIDEO_MODE, VIDEO_SWITCHES,
};
use super::{Bios, text_mode};
use crate::hardware::video::{Adapter, COLUMNS, ROWS};

const MONOCHROME_MODE: u8 = 7;
const KEEP_MEMORY: u8 = 0x80;

impl Bios<'_> {
    pub fn adapter(&self) -> Adapter {
        self.bus.devices.video.adapter()
    }

    pub(super) fn is_vga(&self) -> bool {
        self.adapter() == Adapter::Vga
    }

    pub(super) fn start_video(&mut self) {
        self.set_mode(3);
    }

    /// Sets mode 2, 3 or, on a VGA, 7. The MDA takes any mode as 7. Modes of other sizes are ignored.
    pub fn set_mode(&mut self, request: u8) {
        let adapter = self.adapter();
        let mode = match (adapter, request & !KEEP_MEMORY) {
            (Adapter::Mda(_), _) => MONOCHROME_MODE,
            (Adapter::Cga, mode @ (2 | 3)) | (Adapter::Vga, mode @ (2 | 3 | MONOCHROME_MODE)) => mode,
            _ => return,
        };
        let monochrome = mode == MONOCHROME_MODE;
        self.set_byte(VIDEO_MODE, mode);
        self.set_word(CRTC_PORT, text_mode::crtc_port(monochrome));
        self.set_word(SCREEN_COLUMNS, COLUMNS as u16);
        self.set_word(PAGE_SIZE, 0x1000);
        self.set_byte(MODE_CONTROL, text_mode::TEXT_MODE_CONTROL);
        self.set_byte(COLOUR_SELECT, 0x30);
        // Programs take any of these bytes for the sign of an EGA or better.
        if self.is_vga() {
            self.set_byte(LAST_ROW, ROWS as u8 - 1);
            self.set_word(CHARACTER_HEIGHT, text_mode::character_height(adapter).into());
            self.set_byte(VIDEO_CONTROL, 0x60 | request & KEEP_MEMORY);
            self.set_word(VIDEO_SWITCHES, 0x5109);
        }
        text_mode::set_registers(&mut self.bus.devices.video, monochrome);
        if request & KEEP_MEMORY == 0 || !self.is_vga() {
            text_mode::clear(&mut self.bus.devices.video, monochrome);
        }
        for page in 0..8 {
            self.set_word(CURSORS + 2 * page, 0);
        }
        self.set_cursor_shape(text_mode::usual_cursor(adapter));
        self.select_page(0);
    }

    pub(super) fn is_monochrome_mode(&self) -> bool {
        self.byte(VIDEO_MODE) == MONOCHROME_MODE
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
