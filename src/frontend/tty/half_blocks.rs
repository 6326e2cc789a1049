//! Graphics in a terminal: two half blocks of colour per cell, with any text in the picture as real characters.

use super::style::CellStyle;
use crate::hardware::video::{COLUMNS, Cell, Geometry, Picture, ROWS};
use crate::render::Framebuffer;
use std::ops::Range;

const UPPER_HALF: u8 = 0xDF;

/// The columns and rows that the picture takes in a terminal. Its shape is 4:3, assuming that 80x25 cells are.
pub fn size(geometry: Geometry, (columns, rows): (usize, usize)) -> (usize, usize) {
    let width = columns.min(COLUMNS.max(rows * COLUMNS / ROWS));
    // Letters are evenly spaced only in a whole multiple of the mode's columns.
    let width = if width < geometry.columns { width } else { width - width % geometry.columns };
    (width, rows.min(geometry.rows.max(width * ROWS / COLUMNS)))
}

/// The range of part `index` when `total` items are split into `parts`. It is never empty.
fn share(index: usize, parts: usize, total: usize) -> Range<usize> {
    let start = index * total / parts;
    start..((index + 1) * total / parts).max(start + 1)
}

fn mean(framebuffer: &Framebuffer<u32>, columns: Range<usize>, lines: Range<usize>) -> u32 {
    let (mut sums, count) = ([0; 4], columns.len() * lines.len());
    for line in lines {
        for dot in &framebuffer.dots()[line * framebuffer.width()..][columns.clone()] {
            for (sum, channel) in sums.iter_mut().zip(dot.to_be_bytes()) {
                *sum += usize::from(channel);
            }
        }
    }
    u32::from_be_bytes(sums.map(|sum| (sum / count) as u8))
}

/// The terminal's cells, row by row. `framebuffer` holds the picture.
pub fn cells(
    picture: &Picture,
    framebuffer: &Framebuffer<u32>,
    (width, height): (usize, usize),
) -> Vec<(u8, CellStyle)> {
    let geometry = picture.geometry();
    let blocks = |index: usize| {
        let (x, y) = (index % width, index / width);
        let [upper, lower] = [2 * y, 2 * y + 1].map(|half| {
            mean(framebuffer, share(x, width, geometry.width), share(half, 2 * height, geometry.height))
        });
        // Many fonts leave a seam beside a block.
        (if upper == lower { b' ' } else { UPPER_HALF }, CellStyle::nearest(upper, lower))
    };
    let mut cells: Vec<_> = (0..width * height).map(blocks).collect();
    for (index, drawn) in picture.read_text().into_iter().enumerate() {
        let (row, column) = (index / geometry.columns, index % geometry.columns);
        let (Cell { character, .. }, style) = match picture.overlay_cell(row, column) {
            Some(cell) => (cell, CellStyle::standard(cell.attribute & 15, cell.attribute >> 4)),
            None if drawn.character.is_ascii_graphic() => {
                let [ink, paper] =
                    [drawn.attribute & 15, drawn.attribute >> 4].map(|dot| framebuffer.palette().colour(dot));
                // A cell's attribute has only four bits per colour, which cannot name one of 256.
                let has_256 = framebuffer.palette().len() > 16;
                (drawn, if has_256 { CellStyle::standard(15, 0) } else { CellStyle::nearest(ink, paper) })
            }
            None => continue,
        };
        let (columns, rows) = (share(column, geometry.columns, width), share(row, geometry.rows, height));
        for y in rows.clone() {
            cells[y * width..][columns.clone()].fill((b' ', style));
        }
        cells[rows.start * width + columns.start] = (character, style);
    }
    cells
}
