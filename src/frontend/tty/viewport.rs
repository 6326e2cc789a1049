//! Fits pictures to the cells of a terminal, which may be smaller or larger than the screen.

use super::half_blocks;
use super::style::CellStyle;
use crate::hardware::mouse::MousePosition;
use crate::hardware::video::{COLUMNS, Picture, ROWS};
use crate::render::Framebuffer;

/// What a terminal is to show, from its top left corner on.
#[derive(PartialEq)]
pub struct Frame {
    /// Columns and lines.
    pub size: (usize, usize),
    pub cells: Vec<(u8, CellStyle)>,
    /// The cursor's line and column.
    pub cursor: Option<(usize, usize)>,
}

pub struct Viewport {
    /// The terminal's columns and lines.
    pub room: (usize, usize),
    /// The columns and rows of the whole picture: a text mode's own, or those that graphics are fitted to.
    grid: (usize, usize),
    /// The row of the grid that each line of the terminal shows.
    rows: Vec<usize>,
    /// Tells whether graphics have changed.
    framebuffer: Framebuffer<u32>,
}

impl Viewport {
    /// A terminal that does not know its size reports 0.
    pub fn new((columns, rows): (u16, u16)) -> Self {
        let known = |size: u16, usual: usize| if size == 0 { usual } else { size.into() };
        Self {
            room: (known(columns, COLUMNS), known(rows, ROWS)),
            grid: (COLUMNS, ROWS),
            rows: Vec::new(),
            framebuffer: Framebuffer::default(),
        }
    }

    /// The place on the picture that a cell of the terminal shows, or is nearest to.
    pub fn place(&self, column: usize, line: usize) -> MousePosition {
        MousePosition::of_cell(column, self.rows.get(line).copied().unwrap_or(self.grid.1), self.grid)
    }

    /// Returns `None` for a graphics picture that has not changed.
    pub fn frame(&mut self, picture: &Picture) -> Option<Frame> {
        let geometry = picture.geometry();
        let (size, cells) = if geometry.is_graphics {
            let size = half_blocks::size(geometry, self.room);
            if self.framebuffer.update(picture).is_empty() && self.grid == size {
                return None;
            }
            self.grid = size;
            self.rows = (0..size.1).collect();
            (size, half_blocks::cells(picture, &self.framebuffer, size))
        } else {
            self.framebuffer = Framebuffer::default();
            self.grid = (geometry.columns, geometry.rows);
            self.rows = self.visible_rows(picture);
            let width = geometry.columns.min(self.room.0);
            let cells = self.rows.iter().flat_map(|&row| picture.row(row).into_iter().take(width));
            let cells = cells.map(|cell| (cell.character, CellStyle::of(picture, cell.attribute)));
            ((width, self.rows.len()), cells.collect())
        };
        let line_of = |row: usize| self.rows.iter().position(|&shown| shown == row);
        let cursor = picture.cursor().and_then(|(row, column)| Some((line_of(row)?, column)));
        Some(Frame { size, cells, cursor })
    }

    /// If the terminal is too short, blank rows are hidden first and then the top rows, but never the cursor's row.
    fn visible_rows(&self, picture: &Picture) -> Vec<usize> {
        let (count, cursor) = (picture.geometry().rows, picture.cursor().map(|(row, _)| row));
        let is_spare = |&row: &usize| {
            cursor != Some(row) && picture.row(row).iter().all(|cell| matches!(cell.character, 0 | b' '))
        };
        let mut rows: Vec<usize> = (0..count).collect();
        let mut spare = (0..count).rev().filter(|_| cursor != Some(count - 1)).filter(is_spare);
        while rows.len() > self.room.1 {
            let end = if cursor == Some(rows[0]) { rows[rows.len() - 1] } else { rows[0] };
            let lost = spare.next().unwrap_or(end);
            rows.retain(|&row| row != lost);
        }
        rows
    }
}
