//! A screen that is drawn with a definition's capabilities. Only changed cells are sent.

use super::definition::{Definition, Driver};
use super::encoder::Encoder;
pub use super::encoder::STANDOUT;
use crate::bios::{Position, TextScreen, Window};
use crate::hardware::video::{COLUMNS, Cell, ROWS};
use crate::pc::{Canvas, Pc};
use std::convert::Infallible;
use std::ops::ControlFlow;

/// The time to compute a cell's address and write it, including the adapter's wait states.
const CYCLES_PER_CELL: u64 = 60;
/// For fewer cells than this, spaces are cheaper than the erase-line string.
const CELLS_WORTH_AN_ERASE: usize = 8;

pub struct Display {
    pc: Pc,
    encoder: Encoder,
    shown: Vec<Cell>,
    /// Cells written to video memory since the last flush.
    cells_written: u64,
    cursor_shape: u16,
    is_cursor_on: Option<bool>,
}

impl Display {
    /// Begins with a clear screen. Nothing is sent before [`Self::flush`].
    pub fn open(pc: &Pc, definition: Definition) -> Self {
        let cursor_shape = match definition.scan_lines {
            Some(lines) => u16::from_be_bytes([lines - 2, lines - 1]),
            None => pc.board().bios().cursor_shape(),
        };
        let shown = vec![Cell::BLANK; COLUMNS * ROWS.min(definition.rows.into())];
        let encoder = Encoder::new(definition, pc.console_baud());
        let mut display =
            Self { pc: pc.clone(), encoder, shown, cells_written: 0, cursor_shape, is_cursor_on: None };
        display.clear();
        display
    }

    /// Leaves the console blank and plain, with its cursor on at the top.
    pub async fn close(mut self) {
        self.clear();
        self.place_cursor(Some(Position::default()));
        self.flush().await;
    }

    pub fn definition(&self) -> &Definition {
        &self.encoder.definition
    }

    pub fn rows(&self) -> usize {
        self.shown.len() / COLUMNS
    }

    fn uses_strings(&self) -> bool {
        self.definition().driver == Driver::Strings
    }

    pub fn clear(&mut self) {
        if self.uses_strings() {
            self.encoder.clear();
        } else {
            self.pc.board().bios().screen().scroll(Window::SCREEN, 0, Cell::BLANK.attribute);
        }
        self.shown.fill(Cell::BLANK);
    }

    /// The cell as this console can show it.
    fn fit(&self, cell: Cell) -> Cell {
        if !self.uses_strings() {
            return cell;
        }
        let is_standout = cell.attribute == STANDOUT && self.definition().has_standout();
        Cell {
            character: if self.definition().can_show(cell.character) { cell.character } else { b'?' },
            attribute: if is_standout { STANDOUT } else { Cell::BLANK.attribute },
        }
    }

    fn move_cursor(&mut self, to: Position) {
        self.encoder.move_to(to, &self.shown[usize::from(to.row) * COLUMNS..][..COLUMNS]);
    }

    /// What falls outside the screen is cut off.
    pub fn put(&mut self, row: usize, column: usize, cell: Cell) {
        let (index, cell) = (row * COLUMNS + column, self.fit(cell));
        if column >= COLUMNS || self.shown.get(index).is_none_or(|&shown| shown == cell) {
            return;
        }
        let at = Position { row: row as u8, column: column as u8 };
        if !self.uses_strings() {
            self.pc.board().bios().screen().put(at, cell);
            self.cells_written += 1;
        } else if index + 1 < self.shown.len() {
            // To print in the very last cell would make many terminals scroll.
            self.move_cursor(at);
            self.encoder.print(cell);
        }
        self.shown[index] = cell;
    }

    /// Brings one row up to date with a canvas.
    pub fn draw_row(&mut self, canvas: &Canvas, row: usize) {
        let wanted = &canvas.contents().0[row * COLUMNS..][..COLUMNS];
        if self.shown.get(row * COLUMNS..(row + 1) * COLUMNS) == Some(wanted) {
            return;
        }
        let length =
            wanted.iter().rposition(|&cell| self.fit(cell) != Cell::BLANK).map_or(0, |last| last + 1);
        for (column, &cell) in wanted[..length].iter().enumerate() {
            self.put(row, column, cell);
        }
        let rest = row * COLUMNS + length..(row + 1) * COLUMNS;
        let can_erase = self.uses_strings() && !self.definition().erase_line.is_empty();
        if can_erase && count_non_blank(self.shown[rest.clone()].iter().copied()) >= CELLS_WORTH_AN_ERASE {
            self.move_cursor(Position { row: row as u8, column: length as u8 });
            self.encoder.erase_line();
            self.shown[rest].fill(Cell::BLANK);
        }
        for (column, &cell) in wanted.iter().enumerate().skip(length) {
            self.put(row, column, cell);
        }
    }

    /// Shows a canvas, and returns the number of cells or bytes written.
    ///
    /// It stops as soon as `interruption` returns a value before a row, so that a slow line does not delay a key.
    pub async fn show_unless<T>(
        &mut self,
        canvas: &Canvas,
        mut interruption: impl FnMut() -> Option<T>,
    ) -> ControlFlow<T, u64> {
        let ((cells, cursor), mut writes) = (canvas.contents(), 0);
        for row in 0..self.rows() {
            if let Some(value) = interruption() {
                return ControlFlow::Break(value);
            }
            if row == 0 && self.uses_strings() && self.is_clearing_quicker(cells) {
                self.clear();
            }
            self.draw_row(canvas, row);
            writes += self.flush().await;
        }
        self.place_cursor(cursor.filter(|at| usize::from(at.row) < self.rows()));
        ControlFlow::Continue(writes + self.flush().await)
    }

    pub async fn show(&mut self, canvas: &Canvas) {
        let ControlFlow::Continue(_) = self.show_unless(canvas, || None::<Infallible>).await;
    }

    /// Whether over twice as many cells would have to be erased as could stay. Each erase may need a cursor address.
    fn is_clearing_quicker(&self, wanted: &[Cell]) -> bool {
        let pairs = || self.shown.iter().copied().zip(wanted.iter().map(|&cell| self.fit(cell)));
        let erased = count_non_blank(pairs().filter(|&(_, new)| new == Cell::BLANK).map(|(old, _)| old));
        erased > 2 * count_non_blank(pairs().filter(|(old, new)| old == new).map(|(old, _)| old))
    }

    /// Shows the cursor there, or hides it if the console can.
    fn place_cursor(&mut self, cursor: Option<Position>) {
        let is_on = cursor.is_some();
        let has_changed = self.is_cursor_on.replace(is_on) != Some(is_on);
        if self.uses_strings() {
            if let Some(at) = cursor {
                self.move_cursor(at);
            }
            if has_changed {
                self.encoder
                    .send(|definition| if is_on { &definition.cursor_on } else { &definition.cursor_off });
            }
        } else {
            let mut board = self.pc.board();
            let mut bios = board.bios();
            let page = bios.page();
            if let Some(at) = cursor {
                bios.set_cursor(page, at);
            }
            bios.set_cursor_shape(self.cursor_shape);
            bios.show_cursor(is_on);
        }
    }

    /// Rings a terminal's bell with the next flush.
    pub fn ring(&mut self) {
        self.encoder.bytes.push(0x07);
    }

    /// Waits until all output is visible, so that no backlog builds up. Returns the number of cells or bytes written.
    pub async fn flush(&mut self) -> u64 {
        let (cells, bytes) = (std::mem::take(&mut self.cells_written), self.encoder.bytes.len() as u64);
        if cells > 0 {
            self.pc.spin(CYCLES_PER_CELL * cells).await;
        }
        if bytes > 0 {
            self.pc.write(&self.encoder.bytes).await;
            self.encoder.bytes.clear();
            self.pc.drain().await;
        }
        cells + bytes
    }
}

fn count_non_blank(cells: impl Iterator<Item = Cell>) -> usize {
    cells.filter(|&cell| cell != Cell::BLANK).count()
}
