//! Full-screen drawing: compose a [`Canvas`], then show it through video memory.

use super::Pc;
use super::hotspot::Hotspot;
use crate::bios::{Position, TextScreen};
use crate::cp437;
use crate::hardware::video::{COLUMNS, Cell, ROWS};

/// The time to write a word to video memory with `rep movsw`, including the adapter's wait states.
const CYCLES_PER_CELL: u64 = 25;

/// The sixteen colours of an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are the colours")]
pub enum Colour {
    Black,
    Blue,
    Green,
    Cyan,
    Red,
    Magenta,
    Brown,
    LightGrey,
    DarkGrey,
    LightBlue,
    LightGreen,
    LightCyan,
    LightRed,
    LightMagenta,
    Yellow,
    White,
}

impl Colour {
    /// The attribute for this colour on `background`. The last eight colours, as a background, make the text blink.
    pub const fn on(self, background: Self) -> u8 {
        (background as u8) << 4 | self as u8
    }
}

/// A screenful of cells. Rows and columns count from 0, and what falls outside is cut off.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Canvas {
    cells: Vec<Cell>,
    cursor: Option<Position>,
    pub(super) hotspots: Vec<Hotspot>,
}

impl Canvas {
    /// Spaces in `attribute`, with no cursor.
    pub fn new(attribute: u8) -> Self {
        let cells = vec![Cell { character: b' ', attribute }; COLUMNS * ROWS];
        Self { cells, cursor: None, hotspots: Vec::new() }
    }

    /// Sets one cell.
    pub fn put(&mut self, row: usize, column: usize, glyph: char, attribute: u8) {
        if row < ROWS && column < COLUMNS {
            self.cells[row * COLUMNS + column] =
                Cell { character: cp437::from_char(glyph).unwrap_or(b'?'), attribute };
        }
    }

    /// Writes one line of text, and returns the column after it.
    pub fn text(&mut self, row: usize, mut column: usize, text: &str, attribute: u8) -> usize {
        for glyph in text.chars() {
            self.put(row, column, glyph, attribute);
            column = column.saturating_add(1);
        }
        column
    }

    /// Writes one line of text in the middle of a row.
    pub fn centre(&mut self, row: usize, text: &str, attribute: u8) {
        self.text(row, COLUMNS.saturating_sub(text.chars().count()) / 2, text, attribute);
    }

    /// Fills a rectangle with one character.
    pub fn fill(
        &mut self,
        row: usize,
        column: usize,
        height: usize,
        width: usize,
        glyph: char,
        attribute: u8,
    ) {
        let cell = Cell { character: cp437::from_char(glyph).unwrap_or(b'?'), attribute };
        for cells in self.cells.chunks_mut(COLUMNS).skip(row).take(height) {
            for old in cells.iter_mut().skip(column).take(width) {
                *old = cell;
            }
        }
    }

    /// Clears a rectangle and draws a single line along its edge.
    pub fn frame(&mut self, row: usize, column: usize, height: usize, width: usize, attribute: u8) {
        if height < 2 || width < 2 || row >= ROWS || column >= COLUMNS {
            return;
        }
        let (bottom, right) = (row.saturating_add(height - 1), column.saturating_add(width - 1));
        self.fill(row, column, height, width, '─', attribute);
        self.fill(row + 1, column, height - 2, width, '│', attribute);
        self.fill(row + 1, column + 1, height - 2, width - 2, ' ', attribute);
        for (row, column, corner) in
            [(row, column, '┌'), (row, right, '┐'), (bottom, column, '└'), (bottom, right, '┘')]
        {
            self.put(row, column, corner, attribute);
        }
    }

    /// The cells row by row, and the cursor if it is shown.
    pub(crate) fn contents(&self) -> (&[Cell], Option<Position>) {
        (&self.cells, self.cursor)
    }

    /// Shows the blinking cursor at a cell.
    pub fn cursor(&mut self, row: usize, column: usize) {
        self.cursor =
            (row < ROWS && column < COLUMNS).then_some(Position { row: row as u8, column: column as u8 });
    }
}

/// The MDA would underline blue and lose coloured bars, so colours become normal, bright or reverse.
fn monochrome(attribute: u8) -> u8 {
    match (attribute & 0x0F, attribute >> 4 & 7) {
        (0, 0) => 0,
        (_, 2..) => 0x70 | attribute & 0x80,
        (9.., _) => 0x0F | attribute & 0x80,
        _ => 0x07 | attribute & 0x80,
    }
}

impl Pc {
    /// Puts a canvas on the PC's own screen. Only the cells that differ are written and cost time.
    ///
    /// On the MDA, black and blue backgrounds become black and all others reverse video.
    pub async fn show(&self, canvas: &Canvas) {
        let written = self.copy_to_video_memory(canvas);
        self.spin(CYCLES_PER_CELL * (written + 1)).await;
    }

    /// Like [`Self::show`], but takes no emulated time. Returns the number of cells written.
    pub(crate) fn copy_to_video_memory(&self, canvas: &Canvas) -> u64 {
        let mut board = self.board();
        let mut bios = board.bios();
        if bios.is_graphics_mode() || usize::from(bios.columns()) != COLUMNS {
            bios.start_video();
        }
        bios.show_cursor(canvas.cursor.is_some());
        let is_monochrome = bios.adapter().is_monochrome();
        let (mut screen, mut written) = (bios.screen(), 0);
        for (row, &(mut cells)) in (0..).zip(canvas.cells.as_chunks::<COLUMNS>().0) {
            if is_monochrome {
                for cell in &mut cells {
                    cell.attribute = monochrome(cell.attribute);
                }
            }
            if screen.already_shows(Position { row, column: 0 }, &cells) {
                continue;
            }
            for (column, cell) in (0..).zip(cells) {
                let position = Position { row, column };
                if screen.cell(position) != cell {
                    screen.put(position, cell);
                    written += 1;
                }
            }
        }
        if let Some(position) = canvas.cursor {
            screen.move_cursor(position);
        }
        written
    }

    /// Sets the text mode again: a blank screen, the usual colours and font, the cursor at the top left.
    pub fn reset_screen(&self) {
        let mut board = self.board();
        board.bios().start_video();
        board.console.ansi = Default::default();
    }
}
