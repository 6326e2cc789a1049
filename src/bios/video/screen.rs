//! A screen of text with a cursor: a page of the BIOS, or a standalone adapter.

use super::modes::Mode;
use super::setup;
use crate::hardware::cpu::FarPointer;
use crate::hardware::video::registers::crtc;
use crate::hardware::video::{Adapter, COLUMNS, Cell, ROWS, Video};
use serde::{Deserialize, Serialize};

/// In a cursor shape.
pub(super) const CURSOR_OFF: u16 = 0x2000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub row: u8,
    pub column: u8,
}

impl Position {
    pub(super) fn index(self, columns: u8) -> u16 {
        u16::from(self.row) * u16::from(columns) + u16::from(self.column)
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
            bottom_right: Position { row: bottom, column: u8::MAX },
        }
    }
}

/// A page of a text mode.
#[derive(Clone, Copy)]
pub(super) struct TextPage {
    pub start: FarPointer,
    pub columns: u8,
}

impl TextPage {
    /// The address of the cell that lies `later` cells after `position`.
    fn address(self, position: Position, later: u16) -> u32 {
        self.start.plus(position.index(self.columns).wrapping_add(later).wrapping_mul(2)).linear()
    }

    #[inline]
    pub fn cell(self, video: &Video, position: Position) -> Cell {
        let address = self.address(position, 0);
        Cell { character: video.peek(address), attribute: video.peek(address + 1) }
    }

    pub fn already_shows(self, video: &Video, start: Position, cells: &[Cell]) -> bool {
        let Some(bytes) = video.flat(self.address(start, 0), 2 * cells.len()) else { return false };
        // With no early exit, the loop becomes vector instructions.
        let mut holds_all = true;
        for (&[character, attribute], &cell) in bytes.as_chunks().0.iter().zip(cells) {
            holds_all &= (character == cell.character) & (attribute == cell.attribute);
        }
        holds_all
    }

    pub fn write_cells(
        self,
        video: &mut Video,
        start: Position,
        character: u8,
        attribute: Option<u8>,
        count: u16,
    ) {
        for later in 0..count {
            let address = self.address(start, later);
            video.poke(address, character);
            if let Some(attribute) = attribute {
                video.poke(address + 1, attribute);
            }
        }
    }

    pub fn copy_cells(self, video: &mut Video, from: Position, to: Position, count: u8) {
        video.copy(self.address(from, 0), self.address(to, 0), 2 * usize::from(count));
    }
}

/// In a graphics mode an attribute is a colour: the foreground of a character, or the background of a blank.
pub trait TextScreen {
    fn video(&mut self) -> &mut Video;
    fn is_graphics(&self) -> bool;
    fn columns(&self) -> u8;
    fn last_row(&self) -> u8;
    fn cursor(&self) -> Position;
    fn move_cursor(&mut self, position: Position);
    fn bell(&mut self);
    fn set_mode(&mut self, mode: u8);
    fn cell(&mut self, position: Position) -> Cell;
    /// Writes `count` copies from `position` on, without moving the cursor. `None` keeps the old attributes.
    fn write_cells(&mut self, position: Position, character: u8, attribute: Option<u8>, count: u16);
    /// Copies a part of one row to another.
    fn copy_cells(&mut self, from: Position, to: Position, count: u8);
    /// Blanks a part of a row.
    fn blank_cells(&mut self, start: Position, count: u8, attribute: u8);

    fn last_column(&self) -> u8 {
        self.columns() - 1
    }

    /// The attribute of blanks among text in `attribute`. In a graphics mode the background is colour 0.
    fn blank_attribute(&self, attribute: u8) -> u8 {
        if self.is_graphics() { 0 } else { attribute }
    }

    /// Whether these cells are already there, from `start` on. It may return false if checking would be slow.
    fn already_shows(&mut self, _start: Position, _cells: &[Cell]) -> bool {
        false
    }

    fn put(&mut self, position: Position, cell: Cell) {
        self.write_cells(position, cell.character, Some(cell.attribute), 1);
    }

    /// Moves a window up, or down if `lines` is negative. 0 clears it.
    fn scroll(&mut self, window: Window, lines: i16, attribute: u8) {
        let Window { top_left, bottom_right } = window;
        let rows = i16::from(top_left.row)..=i16::from(bottom_right.row.min(self.last_row()));
        let right = bottom_right.column.min(self.last_column());
        let Some(last_offset) = right.checked_sub(top_left.column) else { return };
        let width = last_offset + 1;
        for step in 0..=rows.end() - rows.start() {
            let row = if lines < 0 { rows.end() - step } else { rows.start() + step };
            let start = |row: i16| Position { row: row as u8, column: top_left.column };
            if lines != 0 && rows.contains(&(row + lines)) {
                self.copy_cells(start(row + lines), start(row), width);
            } else {
                self.blank_cells(start(row), width, attribute);
            }
        }
    }

    /// Prints at the cursor and moves it on, handling bell, backspace, line feed and carriage return.
    fn teletype(&mut self, character: u8, attribute: Option<u8>) {
        let Position { mut row, mut column } = self.cursor();
        let mut next_line = character == b'\n';
        match character {
            0x07 => self.bell(),
            0x08 => column = column.saturating_sub(1),
            b'\r' => column = 0,
            b'\n' => {}
            _ => {
                self.write_cells(Position { row, column }, character, attribute, 1);
                next_line = column >= self.last_column();
                column = if next_line { 0 } else { column + 1 };
            }
        }
        if next_line && row < self.last_row() {
            row += 1;
        } else if next_line {
            row = self.last_row();
            self.scroll(Window::SCREEN, 1, self.blank_attribute(Cell::BLANK.attribute));
        }
        self.move_cursor(Position { row, column });
    }
}

/// An adapter in 80x25 text, with no machine around it.
pub struct StandaloneScreen {
    video: Video,
    cursor: Position,
}

impl StandaloneScreen {
    pub fn new(adapter: Adapter) -> Self {
        let mut screen = Self { video: Video::new(adapter), cursor: Position::default() };
        screen.reset();
        screen
    }

    fn reset(&mut self) {
        let mode = self.mode();
        setup::set_registers(&mut self.video, mode);
        setup::load_colours(&mut self.video, mode, |colour| colour);
        setup::clear(&mut self.video, mode);
        self.show_cursor(true);
        self.move_cursor(Position::default());
    }

    fn mode(&self) -> Mode {
        Mode::default_text(self.video.adapter())
    }

    fn page(&self) -> TextPage {
        TextPage { start: FarPointer::new(self.mode().segment(), 0), columns: self.columns() }
    }

    pub fn video_ref(&self) -> &Video {
        &self.video
    }

    pub fn is_monochrome(&self) -> bool {
        self.video.adapter().is_monochrome()
    }

    pub fn show_cursor(&mut self, visible: bool) {
        let adapter = self.video.adapter();
        let shape = setup::default_cursor(adapter) | if visible { 0 } else { CURSOR_OFF };
        self.write_crtc_pair(crtc::CURSOR_START, setup::fitted_cursor(shape, self.mode().character_height()));
    }

    fn write_crtc_pair(&mut self, index: u8, word: u16) {
        let port = self.mode().crtc_port();
        self.video.write_crtc_pair(port, index, word);
    }
}

impl TextScreen for StandaloneScreen {
    fn video(&mut self) -> &mut Video {
        &mut self.video
    }

    fn is_graphics(&self) -> bool {
        false
    }

    fn columns(&self) -> u8 {
        COLUMNS as u8
    }

    fn last_row(&self) -> u8 {
        ROWS as u8 - 1
    }

    fn cursor(&self) -> Position {
        self.cursor
    }

    fn move_cursor(&mut self, position: Position) {
        self.cursor = position;
        self.write_crtc_pair(crtc::CURSOR_ADDRESS, position.index(self.columns()));
    }

    /// A standalone screen has no speaker.
    fn bell(&mut self) {}

    /// A standalone screen has only one mode.
    fn set_mode(&mut self, _: u8) {
        self.reset();
    }

    fn cell(&mut self, position: Position) -> Cell {
        self.page().cell(&self.video, position)
    }

    fn write_cells(&mut self, position: Position, character: u8, attribute: Option<u8>, count: u16) {
        self.page().write_cells(&mut self.video, position, character, attribute, count);
    }

    fn copy_cells(&mut self, from: Position, to: Position, count: u8) {
        self.page().copy_cells(&mut self.video, from, to, count);
    }

    fn blank_cells(&mut self, start: Position, count: u8, attribute: u8) {
        self.write_cells(start, b' ', Some(attribute), count.into());
    }
}
