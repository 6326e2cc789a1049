//! The BIOS's pages of text and their cursors.

use super::data_area::{
    ACTIVE_PAGE, CHARACTER_HEIGHT, CRTC_PORT, CURSOR_SHAPE, CURSORS, LAST_ROW, PAGE_SIZE, PAGE_START,
    VIDEO_CONTROL,
};
use super::screen::CURSOR_OFF;
use super::{Bios, Position, Screen, text_mode};
use crate::hardware::cpu::FarPointer;
use crate::hardware::video::{CRTC_CURSOR_ADDRESS, CRTC_CURSOR_START, CRTC_START_ADDRESS, ROWS, Video};

impl Bios<'_> {
    pub fn page(&self) -> u8 {
        self.byte(ACTIVE_PAGE) & 7
    }

    pub fn last_row(&self) -> u8 {
        if self.is_vga() { self.byte(LAST_ROW) } else { ROWS as u8 - 1 }
    }

    fn page_offset(&self, page: u8) -> u16 {
        self.word(PAGE_SIZE).wrapping_mul(u16::from(page & 7))
    }

    fn write_crtc_pair(&mut self, index: u8, word: u16) {
        let port = self.word(CRTC_PORT) & 0x3FF;
        self.bus.devices.video.write_crtc_pair(port, index, word);
    }

    pub fn select_page(&mut self, page: u8) {
        if page < 8 {
            self.set_byte(ACTIVE_PAGE, page);
            self.set_word(PAGE_START, self.page_offset(page));
            self.write_crtc_pair(CRTC_START_ADDRESS, self.page_offset(page) / 2);
            self.set_cursor(page, self.cursor(page));
        }
    }

    pub fn cursor(&self, page: u8) -> Position {
        let [row, column] = self.word(CURSORS + 2 * u16::from(page & 7)).to_be_bytes();
        Position { row, column }
    }

    pub fn active_cursor(&self) -> Position {
        self.cursor(self.page())
    }

    pub fn set_cursor(&mut self, page: u8, position: Position) {
        self.set_word(CURSORS + 2 * u16::from(page & 7), u16::from_be_bytes([position.row, position.column]));
        if page & 7 == self.page() {
            self.write_crtc_pair(CRTC_CURSOR_ADDRESS, self.word(PAGE_START) / 2 + position.index());
        }
    }

    /// The first scan line in the high byte and the last in the low one.
    pub fn cursor_shape(&self) -> u16 {
        self.word(CURSOR_SHAPE)
    }

    pub fn set_cursor_shape(&mut self, shape: u16) {
        self.set_word(CURSOR_SHAPE, shape);
        let is_fitted = self.is_vga() && self.byte(VIDEO_CONTROL) & 1 == 0;
        let height = self.byte(CHARACTER_HEIGHT).min(32);
        self.write_crtc_pair(
            CRTC_CURSOR_START,
            if is_fitted { text_mode::fitted_cursor(shape, height) } else { shape },
        );
    }

    /// Hides or shows the cursor and keeps its shape.
    pub fn show_cursor(&mut self, visible: bool) {
        self.set_cursor_shape(self.cursor_shape() & !CURSOR_OFF | if visible { 0 } else { CURSOR_OFF });
    }

    /// A page, to write on.
    pub fn on_page(&mut self, page: u8) -> impl Screen {
        let start =
            FarPointer::new(text_mode::text_segment(self.is_monochrome_mode()), self.page_offset(page));
        Page { bios: Bios { bus: self.bus }, page, start }
    }

    /// The page that is on show.
    pub fn screen(&mut self) -> impl Screen {
        self.on_page(self.page())
    }
}

struct Page<'a> {
    bios: Bios<'a>,
    page: u8,
    start: FarPointer,
}

impl Screen for Page<'_> {
    fn video(&mut self) -> &mut Video {
        &mut self.bios.bus.devices.video
    }

    fn cell_address(&self, index: u16) -> u32 {
        self.start.plus(index.wrapping_mul(2)).linear()
    }

    fn last_row(&self) -> u8 {
        self.bios.last_row()
    }

    fn cursor(&self) -> Position {
        self.bios.cursor(self.page)
    }

    fn move_cursor(&mut self, position: Position) {
        self.bios.set_cursor(self.page, position);
    }

    fn ring(&mut self) {
        self.bios.bell();
    }

    fn set_mode(&mut self, mode: u8) {
        self.bios.set_mode(mode);
        self.page = 0;
        self.start = FarPointer::new(text_mode::text_segment(self.bios.is_monochrome_mode()), 0);
    }
}
