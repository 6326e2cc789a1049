//! The BIOS's pages and their cursors.

use super::drawing::GraphicsPage;
use super::options::NO_CURSOR_FITTING;
use super::screen::{CURSOR_OFF, TextPage};
use super::{Position, TextScreen, setup};
use crate::bios::Bios;
use crate::bios::data_area::{
    ACTIVE_PAGE, CHARACTER_HEIGHT, CRTC_PORT, CURSOR_SHAPE, CURSORS, LAST_ROW, PAGE_SIZE, PAGE_START,
    SCREEN_COLUMNS, VIDEO_CONTROL,
};
use crate::hardware::cpu::FarPointer;
use crate::hardware::video::registers::crtc;
use crate::hardware::video::{Cell, PixelFormat, ROWS, Video};

impl Bios<'_> {
    pub fn page(&self) -> u8 {
        self.byte(ACTIVE_PAGE) & 7
    }

    pub fn last_row(&self) -> u8 {
        if self.is_vga() { self.byte(LAST_ROW) } else { ROWS as u8 - 1 }
    }

    pub fn columns(&self) -> u8 {
        self.byte(SCREEN_COLUMNS).max(1)
    }

    pub(super) fn crtc_port(&self) -> u16 {
        self.word(CRTC_PORT) & 0x3FF
    }

    pub(super) fn page_offset(&self, page: u8) -> u16 {
        self.word(PAGE_SIZE).wrapping_mul(u16::from(page & 7))
    }

    fn write_crtc_pair(&mut self, index: u8, word: u16) {
        let port = self.crtc_port();
        self.video().write_crtc_pair(port, index, word);
    }

    pub fn select_page(&mut self, page: u8) {
        if page < self.mode().pages {
            self.set_byte(ACTIVE_PAGE, page);
            self.set_word(PAGE_START, self.page_offset(page));
            // The CRT controller counts words, except in the modes that have a byte at each address.
            let counts_bytes = self.mode().kind == PixelFormat::Planes;
            self.write_crtc_pair(crtc::START_ADDRESS, self.page_offset(page) >> u8::from(!counts_bytes));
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
            let address = (self.word(PAGE_START) / 2).wrapping_add(position.index(self.columns()));
            self.write_crtc_pair(crtc::CURSOR_ADDRESS, address);
        }
    }

    /// The first scan line in the high byte and the last in the low one.
    pub fn cursor_shape(&self) -> u16 {
        self.word(CURSOR_SHAPE)
    }

    pub fn set_cursor_shape(&mut self, shape: u16) {
        self.set_word(CURSOR_SHAPE, shape);
        let is_fitted = self.is_vga() && self.byte(VIDEO_CONTROL) & NO_CURSOR_FITTING == 0;
        let height = self.byte(CHARACTER_HEIGHT).min(32);
        let lines = if is_fitted { setup::fitted_cursor(shape, height) } else { shape };
        self.write_crtc_pair(crtc::CURSOR_START, lines);
    }

    /// Hides or shows the cursor and keeps its shape.
    pub fn show_cursor(&mut self, visible: bool) {
        self.set_cursor_shape(self.cursor_shape() & !CURSOR_OFF | if visible { 0 } else { CURSOR_OFF });
    }

    /// A page, to write on.
    pub fn on_page(&mut self, page: u8) -> impl TextScreen {
        // In a mode with one page, programs leave garbage in BH.
        let number = if self.mode().pages == 1 { self.page() } else { page };
        Page { surface: self.surface(number), bios: Bios { bus: self.bus }, number }
    }

    /// The page that is displayed.
    pub fn screen(&mut self) -> impl TextScreen {
        self.on_page(self.page())
    }

    fn surface(&self, page: u8) -> Surface {
        match self.graphics_page(page) {
            Some(surface) => Surface::Graphics(surface),
            None => Surface::Text(TextPage {
                start: FarPointer::new(self.mode().segment(), self.page_offset(page)),
                columns: self.columns(),
            }),
        }
    }
}

#[derive(Clone, Copy)]
enum Surface {
    Text(TextPage),
    Graphics(GraphicsPage),
}

struct Page<'a> {
    bios: Bios<'a>,
    number: u8,
    surface: Surface,
}

impl TextScreen for Page<'_> {
    fn video(&mut self) -> &mut Video {
        self.bios.video()
    }

    fn is_graphics(&self) -> bool {
        matches!(self.surface, Surface::Graphics(_))
    }

    fn columns(&self) -> u8 {
        self.bios.columns()
    }

    fn last_row(&self) -> u8 {
        self.bios.last_row()
    }

    fn cursor(&self) -> Position {
        self.bios.cursor(self.number)
    }

    fn move_cursor(&mut self, position: Position) {
        self.bios.set_cursor(self.number, position);
    }

    fn bell(&mut self) {
        self.bios.bell();
    }

    fn set_mode(&mut self, mode: u8) {
        self.bios.set_mode(mode);
        self.number = self.bios.page();
        self.surface = self.bios.surface(self.number);
    }

    #[inline]
    fn cell(&mut self, position: Position) -> Cell {
        match self.surface {
            Surface::Text(page) => page.cell(self.video(), position),
            Surface::Graphics(surface) => {
                Cell { character: self.bios.read_character(surface, position), attribute: 0 }
            }
        }
    }

    fn already_shows(&mut self, start: Position, cells: &[Cell]) -> bool {
        match self.surface {
            Surface::Text(page) => page.already_shows(self.video(), start, cells),
            Surface::Graphics(_) => false,
        }
    }

    fn write_cells(&mut self, position: Position, character: u8, attribute: Option<u8>, count: u16) {
        match self.surface {
            Surface::Text(page) => page.write_cells(self.video(), position, character, attribute, count),
            Surface::Graphics(surface) => {
                let colour = attribute.unwrap_or(Cell::BLANK.attribute);
                self.bios.draw_characters(surface, position, character, colour, count);
            }
        }
    }

    fn copy_cells(&mut self, from: Position, to: Position, count: u8) {
        match self.surface {
            Surface::Text(page) => page.copy_cells(self.video(), from, to, count),
            Surface::Graphics(surface) => surface.copy_cells(self.video(), from, to, count),
        }
    }

    fn blank_cells(&mut self, start: Position, count: u8, attribute: u8) {
        match self.surface {
            Surface::Text(_) => self.write_cells(start, b' ', Some(attribute), count.into()),
            Surface::Graphics(surface) => surface.fill_cells(self.video(), start, count, attribute),
        }
    }
}
