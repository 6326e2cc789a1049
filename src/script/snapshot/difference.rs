//! Where two screens differ, in words and as a picture.

use super::text::Grid;
use crate::cp437;
use crate::hardware::video::Cell;
use crate::render::png::Image;
use crate::script::checks::colour_names;
use crate::script::mask::{Mask, masked_cells};
use std::collections::BTreeSet;
use std::ops::Range;

const MAX_LISTED_RUNS: usize = 8;
/// A run goes on over this many cells that are the same, so that a changed word stays in one piece.
const LONGEST_GAP: usize = 2;
const MARK: u32 = 0xFF_2060;

/// A screen's cells and its dots.
pub type View<'a> = (&'a Grid, &'a Image);

/// How a video mode's dots map to its cells.
#[derive(Clone, Copy)]
pub struct CellLayout {
    pub cell_width: usize,
    pub cell_height: usize,
    pub is_graphics: bool,
}

impl CellLayout {
    /// A strip of dots beyond the last whole cell counts with that cell.
    fn cell_of(self, dot: usize, (grid, image): View) -> usize {
        let (columns, rows) = grid.size();
        let (x, y) = (dot % image.width, dot / image.width);
        (y / self.cell_height).min(rows - 1) * columns + (x / self.cell_width).min(columns - 1)
    }
}

pub struct Difference {
    /// Indices into the new screen's cells.
    pub cells: BTreeSet<usize>,
    /// A readable description.
    pub report: String,
}

impl Difference {
    /// `None` if the screens are the same outside the masks. `layout` is that of `actual`.
    pub fn between(stored: View, actual: View, layout: CellLayout, masks: &[Mask]) -> Option<Self> {
        if stored == actual {
            return None;
        }
        let ((stored_grid, stored_image), (grid, image)) = (stored, actual);
        let (columns, rows) = grid.size();
        let (mut cells, mut masked) = (BTreeSet::new(), vec![false; grid.cells.len()]);
        let mut report = if stored_grid.size() == grid.size() {
            masked = masked_cells(masks, &stored_grid.text(), &grid.text());
            let differs = |&index: &usize| !masked[index] && grid.cells[index] != stored_grid.cells[index];
            cells.extend((0..grid.cells.len()).filter(differs));
            describe_cells(&cells, &stored_grid.cells, &grid.cells, columns)
        } else {
            let (stored_columns, stored_rows) = stored_grid.size();
            format!("  the screen has {columns}x{rows} cells, not {stored_columns}x{stored_rows}\n")
        };
        if (stored_image.width, stored_image.dots.len()) == (image.width, image.dots.len()) {
            let dots = (0..image.dots.len()).filter(|&dot| image.dots[dot] != stored_image.dots[dot]);
            cells.extend(dots.map(|dot| layout.cell_of(dot, actual)).filter(|&cell| !masked[cell]));
            if report.is_empty() && !cells.is_empty() {
                let cause = if layout.is_graphics { "" } else { " (cursor, font or palette)" };
                let places = list(&runs(&cells, columns, |last, cell| cell == last + 1), columns, |run| {
                    place(run, columns)
                });
                report = format!("  characters and attributes match, but the dots differ{cause}\n{places}");
            }
        } else {
            let size = |image: &Image| format!("{}x{}", image.width, image.dots.len() / image.width);
            report += &format!("  the picture is {}, not {}\n", size(image), size(stored_image));
        }
        (!report.is_empty()).then_some(Self { cells, report })
    }

    /// The new screen, dimmed, with the cells that differ marked.
    pub fn picture(&self, actual: View, layout: CellLayout) -> Image {
        let mark = |(dot, &colour): (usize, &u32)| {
            let is_marked = self.cells.contains(&layout.cell_of(dot, actual));
            if is_marked {
                (colour >> 1 & 0x7F_7F7F) + (MARK >> 1 & 0x7F_7F7F)
            } else {
                colour >> 2 & 0x3F_3F3F
            }
        };
        let (_, image) = actual;
        Image { width: image.width, dots: image.dots.iter().enumerate().map(mark).collect() }
    }
}

/// Joins the cells into runs within a row. `continues` says whether a cell belongs to the run that ends at an
/// earlier one.
fn runs(
    cells: &BTreeSet<usize>,
    columns: usize,
    continues: impl Fn(usize, usize) -> bool,
) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for &cell in cells {
        match runs.last_mut() {
            Some(run) if run.start / columns == cell / columns && continues(run.end - 1, cell) => {
                run.end = cell + 1
            }
            _ => runs.push(cell..cell + 1),
        }
    }
    runs
}

/// Rows and columns count from 1, as an editor shows them.
pub fn place(run: Range<usize>, columns: usize) -> String {
    let (row, column) = (run.start / columns + 1, run.start % columns + 1);
    match run.len() {
        1 => format!("row {row}, column {column}"),
        length => format!("row {row}, columns {column}-{}", column + length - 1),
    }
}

fn list(runs: &[Range<usize>], columns: usize, describe: impl Fn(Range<usize>) -> String) -> String {
    let mut lines: String =
        runs.iter().take(MAX_LISTED_RUNS).map(|run| format!("  {}\n", describe(run.clone()))).collect();
    if runs.len() > MAX_LISTED_RUNS {
        let rows: BTreeSet<usize> = runs.iter().map(|run| run.start / columns + 1).collect();
        let rows: Vec<String> = rows.iter().map(usize::to_string).collect();
        lines += &format!("  {} runs of cells in all, in rows {}\n", runs.len(), rows.join(", "));
    }
    lines
}

/// Bytes 00 and FF look like a space.
fn quoted(cells: &[Cell]) -> String {
    let glyph = |cell: &Cell| match cell.character {
        byte @ (0x00 | 0xFF) => format!("\\x{byte:02X}"),
        byte => cp437::to_char(byte).into(),
    };
    format!("\"{}\"", String::from_iter(cells.iter().map(glyph)))
}

/// `stored` and `actual` each have one attribute.
fn describe_run(stored: &[Cell], actual: &[Cell]) -> String {
    let [old, new] = [stored, actual].map(quoted);
    let [old_colours, new_colours] = [stored, actual].map(|cells| colour_names(cells[0].attribute));
    if old == new {
        format!("{new} is {new_colours}, not {old_colours}")
    } else if old_colours == new_colours {
        format!("expected {old}, found {new}, in {new_colours}")
    } else {
        format!("expected {old} in {old_colours}, found {new} in {new_colours}")
    }
}

fn describe_cells(differing: &BTreeSet<usize>, stored: &[Cell], actual: &[Cell], columns: usize) -> String {
    let colours = |cell: usize| (stored[cell].attribute, actual[cell].attribute);
    let continues = |last: usize, cell: usize| {
        let is_alike = |between: usize| colours(between) == colours(cell);
        cell - last <= LONGEST_GAP + 1
            && (last..cell).all(is_alike)
            && (last + 1..cell).all(|between| stored[between] == actual[between])
    };
    let mut report = list(&runs(differing, columns, continues), columns, |run| {
        format!("{}: {}", place(run.clone(), columns), describe_run(&stored[run.clone()], &actual[run]))
    });
    let rows: BTreeSet<usize> = differing.iter().map(|index| index / columns + 1).collect();
    for (row, pair) in (1..).zip(stored.chunks(columns).zip(actual.chunks(columns))) {
        let [old, new] = [pair.0, pair.1]
            .map(|cells| cells.iter().map(|cell| cp437::to_char(cell.character)).collect::<String>());
        if old != new && rows.contains(&row) {
            report += &format!("  -{row:02} |{old}|\n  +{row:02} |{new}|\n");
        }
    }
    report
}
