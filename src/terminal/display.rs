//! A screen that is drawn only as a definition says, and only where it changes.

use super::definition::{Definition, Driver};
use super::pen::Pen;
pub use super::pen::STANDOUT;
use crate::bios::{Position, TextScreen, Window};
use crate::hardware::video::{COLUMNS, Cell, ROWS};
use crate::pc::{Canvas, Pc};
use std::convert::Infallible;
use std::ops::ControlFlow;

/// To work out a cell's address and write it, with the adapter's wait states.
const CYCLES_PER_CELL: u64 = 60;
/// Fewer cells are blanked more cheaply with spaces than with an erase.
const CELLS_WORTH_AN_ERASE: usize = 8;

pub struct Display {
    pc: Pc,
    pen: Pen,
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
        let pen = Pen::new(definition, pc.console_baud());
        let mut display =
            Self { pc: pc.clone(), pen, shown, cells_written: 0, cursor_shape, is_cursor_on: None };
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
        &self.pen.definition
    }

    pub fn rows(&self) -> usize {
        self.shown.len() / COLUMNS
    }

    fn uses_strings(&self) -> bool {
        self.definition().driver == Driver::Strings
    }

    pub fn clear(&mut self) {
        if self.uses_strings() {
            self.pen.clear();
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

    fn move_pen(&mut self, to: Position) {
        self.pen.move_to(to, &self.shown[usize::from(to.row) * COLUMNS..][..COLUMNS]);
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
            self.move_pen(at);
            self.pen.print(cell);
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
        if can_erase && count_marks(self.shown[rest.clone()].iter().copied()) >= CELLS_WORTH_AN_ERASE {
            self.move_pen(Position { row: row as u8, column: length as u8 });
            self.pen.erase_line();
            self.shown[rest].fill(Cell::BLANK);
        }
        for (column, &cell) in wanted.iter().enumerate().skip(length) {
            self.put(row, column, cell);
        }
    }

    /// Shows a canvas, and gives the cells or bytes written.
    ///
    /// A slow line must not keep a key waiting, so it stops if `interruption` gives a value before a row.
    pub async fn show_unless<T>(
        &mut self,
        canvas: &Canvas,
        mut interruption: impl FnMut() -> Option<T>,
    ) -> ControlFlow<T, u64> {
        let ((cells, cursor), mut writes) = (canvas.contents(), 0);
        for row in 0..self.rows() {
            interruption().map_or(ControlFlow::Continue(()), ControlFlow::Break)?;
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

    /// Whether far more would have to be rubbed out than can stay, much of which needs an address of its own.
    fn is_clearing_quicker(&self, wanted: &[Cell]) -> bool {
        let pairs = || self.shown.iter().copied().zip(wanted.iter().map(|&cell| self.fit(cell)));
        let rubbed_out = count_marks(pairs().filter(|&(_, new)| new == Cell::BLANK).map(|(old, _)| old));
        rubbed_out > 2 * count_marks(pairs().filter(|(old, new)| old == new).map(|(old, _)| old))
    }

    /// Shows the cursor there, or hides it if the console can.
    fn place_cursor(&mut self, cursor: Option<Position>) {
        let is_on = cursor.is_some();
        let has_changed = self.is_cursor_on.replace(is_on) != Some(is_on);
        if self.uses_strings() {
            cursor.into_iter().for_each(|at| self.move_pen(at));
            if has_changed {
                self.pen
                    .send(|definition| if is_on { &definition.cursor_on } else { &definition.cursor_off });
            }
        } else {
            let mut board = self.pc.board();
            let mut bios = board.bios();
            let page = bios.page();
            cursor.into_iter().for_each(|at| bios.set_cursor(page, at));
            bios.set_cursor_shape(self.cursor_shape);
            bios.show_cursor(is_on);
        }
    }

    /// Rings a terminal's bell with the next flush.
    pub fn ring(&mut self) {
        self.pen.bytes.push(0x07);
    }

    /// Waits until all that was drawn can be seen, so no backlog builds up. Gives the cells or bytes written.
    pub async fn flush(&mut self) -> u64 {
        let (cells, bytes) = (std::mem::take(&mut self.cells_written), self.pen.bytes.len() as u64);
        if cells > 0 {
            self.pc.spin(CYCLES_PER_CELL * cells).await;
        }
        if bytes > 0 {
            self.pc.write(&self.pen.bytes).await;
            self.pen.bytes.clear();
            self.pc.drain().await;
        }
        cells + bytes
    }
}

fn count_marks(cells: impl Iterator<Item = Cell>) -> usize {
    cells.filter(|&cell| cell != Cell::BLANK).count()
}
