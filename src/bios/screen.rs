//! A screen of text with a cursor: a page of the BIOS's, or an adapter by itself.

use super::text_mode;
use crate::hardware::linear;
use crate::hardware::video::{Adapter, COLUMNS, CRTC_CURSOR_ADDRESS, CRTC_CURSOR_START, Cell, ROWS, Video};
use serde::{Deserialize, Serialize};

const LAST_COLUMN: u8 = COLUMNS as u8 - 1;
/// In a cursor shape.
pub(super) const CURSOR_OFF: u16 = 0x2000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub row: u8,
    pub column: u8,
}

impl Position {
    pub(super) fn index(self) -> u16 {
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

pub trait Screen {
    fn video(&mut self) -> &mut Video;
    /// The address of the cell that is `index` cells from the top left.
    fn cell_address(&self, index: u16) -> u32;
    fn last_row(&self) -> u8;
    fn cursor(&self) -> Position;
    fn move_cursor(&mut self, position: Position);
    fn ring(&mut self);
    fn set_mode(&mut self, mode: u8);

    fn cell(&mut self, position: Position) -> Cell {
        let address = self.cell_address(position.index());
        Cell { character: self.video().peek(address), attribute: self.video().peek(address + 1) }
    }

    /// Writes `count` copies from `position` on, without moving the cursor. No attribute keeps the old ones.
    fn write_cells(&mut self, position: Position, character: u8, attribute: Option<u8>, count: u16) {
        for offset in 0..count {
            let address = self.cell_address(position.index().wrapping_add(offset));
            self.video().poke(address, character);
            if let Some(attribute) = attribute {
                self.video().poke(address + 1, attribute);
            }
        }
    }

    fn put(&mut self, position: Position, cell: Cell) {
        self.write_cells(position, cell.character, Some(cell.attribute), 1);
    }

    /// Moves a window up, or down if `lines` is negative. 0 clears it.
    fn scroll(&mut self, window: Window, lines: i16, attribute: u8) {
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
                let [from, to] = [row + lines, row].map(|row| self.cell_address(start(row).index()));
                self.video().copy(from, to, 2 * usize::from(width));
            } else {
                self.write_cells(start(row), b' ', Some(attribute), width);
            }
        }
    }

    /// Prints at the cursor and moves it on, obeying bell, backspace, line feed and carriage return.
    fn teletype(&mut self, character: u8, attribute: Option<u8>) {
        let Position { mut row, mut column } = self.cursor();
        let mut next_line = character == b'\n';
        match character {
            0x07 => self.ring(),
            0x08 => column = column.saturating_sub(1),
            b'\r' => column = 0,
            b'\n' => {}
            _ => {
                self.write_cells(Position { row, column }, character, attribute, 1);
                next_line = column >= LAST_COLUMN;
                column = if next_line { 0 } else { column + 1 };
            }
        }
        if next_line && row < self.last_row() {
            row += 1;
        } else if next_line {
            row = self.last_row();
            self.scroll(Window::SCREEN, 1, Cell::BLANK.attribute);
        }
        self.move_cursor(Position { row, column });
    }
}

/// An adapter in 80x25 text, with no machine around it.
pub struct BareScreen {
    video: Video,
    cursor: Position,
}

impl BareScreen {
    pub fn new(adapter: Adapter) -> Self {
        let mut screen = Self { video: Video::new(adapter), cursor: Position::default() };
        screen.reset();
        screen
    }

    fn reset(&mut self) {
        let monochrome = self.is_monochrome();
        text_mode::set_registers(&mut self.video, monochrome);
        text_mode::clear(&mut self.video, monochrome);
        self.show_cursor(true);
        self.move_cursor(Position::default());
    }

    pub fn picture_source(&self) -> &Video {
        &self.video
    }

    pub fn is_monochrome(&self) -> bool {
        self.video.adapter().is_monochrome()
    }

    pub fn show_cursor(&mut self, visible: bool) {
        let adapter = self.video.adapter();
        let shape = text_mode::usual_cursor(adapter) | if visible { 0 } else { CURSOR_OFF };
        self.write_crtc_pair(
            CRTC_CURSOR_START,
            text_mode::fitted_cursor(shape, text_mode::character_height(adapter)),
        );
    }

    fn write_crtc_pair(&mut self, index: u8, word: u16) {
        let port = text_mode::crtc_port(self.is_monochrome());
        self.video.write_crtc_pair(port, index, word);
    }
}

impl Screen for BareScreen {
    fn video(&mut self) -> &mut Video {
        &mut self.video
    }

    fn cell_address(&self, index: u16) -> u32 {
        linear(text_mode::text_segment(self.is_monochrome()), index.wrapping_mul(2))
    }

    fn last_row(&self) -> u8 {
        ROWS as u8 - 1
    }

    fn cursor(&self) -> Position {
        self.cursor
    }

    fn move_cursor(&mut self, position: Position) {
        self.cursor = position;
        self.write_crtc_pair(CRTC_CURSOR_ADDRESS, position.index());
    }

    /// It has no speaker.
    fn ring(&mut self) {}

    /// It has only the one mode.
    fn set_mode(&mut self, _: u8) {
        self.reset();
    }
}
