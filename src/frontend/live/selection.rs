//! Text that is being selected on the screen, to be copied.

use crate::cp437;
use crate::hardware::mouse::MousePosition;
use crate::hardware::video::{Cell, Overlay};
use crate::machine::Machine;
use crate::render::PlacedBanner;
use std::ops::RangeInclusive;

/// The two attributes that look different on every adapter.
const DARK_ON_LIGHT: u8 = 0x70;
const LIGHT_ON_DARK: u8 = 0x07;

/// Holds a copy of the screen from the start of the drag, so that the copied text is the highlighted text.
pub struct Selection {
    cells: Vec<Cell>,
    columns: usize,
    /// The row and column where the drag began, and where it is now.
    anchor: (usize, usize),
    end: (usize, usize),
    /// Whether the selection is a rectangle, rather than a run of text that wraps.
    is_block: bool,
    /// A click that has not left its cell selects nothing.
    pub has_moved: bool,
}

impl Selection {
    pub fn begin(machine: &Machine, place: MousePosition) -> Self {
        let (cells, columns) = (machine.cells(), machine.geometry().columns);
        let (column, row) = place.cell((columns, cells.len() / columns));
        Self { cells, columns, anchor: (row, column), end: (row, column), is_block: false, has_moved: false }
    }

    pub fn extend(&mut self, place: MousePosition, is_block: bool) {
        let (column, row) = place.cell((self.columns, self.cells.len() / self.columns));
        self.end = (row, column);
        self.is_block = is_block;
        self.has_moved |= self.end != self.anchor;
    }

    fn columns_in(&self, row: usize) -> Option<RangeInclusive<usize>> {
        let (first, last) = (self.anchor.min(self.end), self.anchor.max(self.end));
        if !self.has_moved || !(first.0..=last.0).contains(&row) {
            return None;
        }
        if self.is_block {
            return Some(first.1.min(last.1)..=first.1.max(last.1));
        }
        let left = if row == first.0 { first.1 } else { 0 };
        let right = if row == last.0 { last.1 } else { self.columns - 1 };
        Some(left..=right)
    }

    /// In Unicode, without the spaces at the ends of lines.
    pub fn text(&self) -> String {
        let line = |(row, cells): (usize, &[Cell])| {
            let glyphs = cells[self.columns_in(row)?].iter().map(|cell| cp437::to_char(cell.character));
            Some(String::from_iter(glyphs).trim_end().to_owned())
        };
        Vec::from_iter(self.cells.chunks_exact(self.columns).enumerate().filter_map(line)).join("\n")
    }
}

/// Everything that is drawn over the picture.
pub struct Overlays<'a> {
    pub banner: Option<&'a PlacedBanner>,
    pub selection: Option<&'a Selection>,
}

impl Overlay for Overlays<'_> {
    fn cell(&self, row: usize, column: usize) -> Option<Cell> {
        let selected = || {
            let selection = self.selection?;
            selection.columns_in(row).filter(|columns| columns.contains(&column))?;
            let cell = selection.cells.get(row * selection.columns + column)?;
            let is_light = cell.attribute & DARK_ON_LIGHT == DARK_ON_LIGHT;
            Some(Cell { attribute: if is_light { LIGHT_ON_DARK } else { DARK_ON_LIGHT }, ..*cell })
        };
        selected().or_else(|| self.banner?.cell(row, column))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Config;

    #[test]
    fn a_drag_in_either_direction_takes_running_text_or_a_block() {
        let machine = Machine::new(&Config::default());
        machine.pc().board().show(b"one two\r\n\xDA\xC4 three\r\n\r\nfour five");
        let dragged = |from: (usize, usize), to: (usize, usize), is_block| {
            let mut selection = Selection::begin(&machine, MousePosition::of_cell(from.0, from.1, (80, 25)));
            selection.extend(MousePosition::of_cell(to.0, to.1, (80, 25)), is_block);
            selection.text()
        };
        assert_eq!(dragged((4, 0), (3, 3), false), "two\n┌─ three\n\nfour");
        assert_eq!(dragged((3, 3), (4, 0), false), "two\n┌─ three\n\nfour");
        assert_eq!(dragged((6, 0), (4, 1), true), "two\nhre");
        assert_eq!(dragged((2, 0), (2, 0), false), "");
    }
}
