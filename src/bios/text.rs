//! INT 10h's text functions: pages, the cursor, cells, scrolling and the teletype.

use super::Bios;
use super::data_area::{
    ACTIVE_PAGE, CHARACTER_HEIGHT, CRTC_PORT, CURSOR_SHAPE, CURSORS, LAST_ROW, PAGE_SIZE, PAGE_START,
    VIDEO_CONTROL,
};
use crate::hardware::linear;
use crate::hardware::video::{
    COLUMNS, CRTC_CURSOR_ADDRESS, CRTC_CURSOR_START, CRTC_START_ADDRESS, Cell, ROWS,
};

const LAST_COLUMN: u8 = COLUMNS as u8 - 1;
/// In the first line of a cursor shape.
const CURSOR_OFF: u8 = 0x20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub row: u8,
    pub column: u8,
}

impl Position {
    fn index(self) -> u16 {
        u16::from(self.row) * COLUMNS as u16 + u16::from(self.column)
    }
}

/// A rectangle of cells, with both corners inside it.
#[derive(Clone, Copy)]
pub struct Window {
    pub top_left: Position,
    pub bottom_right: Position,
}

impl Window {
    pub const SCREEN: Self = Self::rows(0, u8::MAX);

    pub const fn rows(top: u8, bottom: u8) -> Self {
        Self {
            top_left: Position { row: top, column: 0 },
            bottom_right: Position { row: bottom, column: LAST_COLUMN },
        }
    }
}

impl Bios {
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
        (index..).zip(word.to_be_bytes()).for_each(|(index, byte)| self.bus.write_indexed(port, index, byte));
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
        let [mut first, mut last] = shape.to_be_bytes();
        let height = self.byte(CHARACTER_HEIGHT).min(32);
        // A VGA takes a shape within eight lines as meant for the CGA, and fits it to its taller cell.
        if self.is_vga() && self.byte(VIDEO_CONTROL) & 1 == 0 && height > 8 && first < 8 && last < 8 {
            (first, last) = match last.checked_sub(first) {
                None => (first, last),
                Some(_) if last <= 3 => (first, last),
                Some(thickness @ 0..=2) => (height - 2 - thickness, height - 2),
                Some(_) if first <= 2 => (first, height - 1),
                Some(_) => (height / 2, height - 1),
            };
        }
        self.write_crtc_pair(CRTC_CURSOR_START, u16::from_be_bytes([first, last]));
    }

    /// Hides or shows the cursor and keeps its shape.
    pub fn show_cursor(&mut self, visible: bool) {
        let off = u16::from(CURSOR_OFF) << 8;
        self.set_cursor_shape(self.cursor_shape() & !off | if visible { 0 } else { off });
    }

    fn cell_address(&self, page: u8, index: u16) -> u32 {
        linear(self.text_segment(), self.page_offset(page).wrapping_add(index.wrapping_mul(2)))
    }

    pub fn cell(&self, page: u8, position: Position) -> Cell {
        let [character, attribute] =
            self.bus.peek_word(self.cell_address(page, position.index())).to_le_bytes();
        Cell { character, attribute }
    }

    /// Writes `count` copies from `position` on, without moving the cursor. No attribute keeps the old ones.
    pub fn write_cells(
        &mut self,
        page: u8,
        position: Position,
        character: u8,
        attribute: Option<u8>,
        count: u16,
    ) {
        for offset in 0..count {
            let address = self.cell_address(page, position.index().wrapping_add(offset));
            self.bus.poke(address, character);
            attribute.into_iter().for_each(|attribute| self.bus.poke(address + 1, attribute));
        }
    }

    /// Writes one cell of the active page.
    pub fn put(&mut self, position: Position, cell: Cell) {
        self.write_cells(self.page(), position, cell.character, Some(cell.attribute), 1);
    }

    /// Moves a window of the active page up, or down if `lines` is negative. 0 clears it.
    pub fn scroll(&mut self, window: Window, lines: i16, attribute: u8) {
        self.scroll_page(self.page(), window, lines, attribute);
    }

    fn scroll_page(&mut self, page: u8, window: Window, lines: i16, attribute: u8) {
        let Window { top_left, bottom_right } = window;
        let rows = i16::from(top_left.row)..=i16::from(bottom_right.row.min(self.last_row()));
        let Some(last_offset) = bottom_right.column.min(LAST_COLUMN).checked_sub(top_left.column) else {
            return;
        };
        let width = u16::from(last_offset) + 1;
        for step in 0..=rows.end() - rows.start() {
            let row = if lines < 0 { rows.end() - step } else { rows.start() + step };
            let start = |row: i16| Position { row: row as u8, column: top_left.column };
            if lines != 0 && rows.contains(&(row + lines)) {
                let [from, to] = [row + lines, row].map(|row| self.cell_address(page, start(row).index()));
                self.bus.copy(from, to, 2 * usize::from(width));
            } else {
                self.write_cells(page, start(row), b' ', Some(attribute), width);
            }
        }
    }

    /// Prints at the cursor and moves it on, obeying bell, backspace, line feed and carriage return.
    pub fn teletype(&mut self, page: u8, character: u8, attribute: Option<u8>) {
        let Position { mut row, mut column } = self.cursor(page);
        let mut next_line = character == b'\n';
        match character {
            0x07 => self.bell(),
            0x08 => column = column.saturating_sub(1),
            b'\r' => column = 0,
            b'\n' => {}
            _ => {
                self.write_cells(page, Position { row, column }, character, attribute, 1);
                next_line = column >= LAST_COLUMN;
                column = if next_line { 0 } else { column + 1 };
            }
        }
        if next_line && row < self.last_row() {
            row += 1;
        } else if next_line {
            row = self.last_row();
            self.scroll_page(page, Window::SCREEN, 1, Cell::BLANK.attribute);
        }
        self.set_cursor(page, Position { row, column });
    }
}
