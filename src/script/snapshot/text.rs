//! The `.snap` format: a screen's characters between bars, then its attributes as runs.
//!
//! Version 1 is 80x25. Version 2 has any other size, which its second line gives.

use crate::hardware::video::{COLUMNS, Cell, ROWS};
use crate::machine::Machine;
use crate::text;
use crate::{Error, cp437};
use std::path::Path;

const HEADER: &str = "b800 snapshot 1";
const SIZED_HEADER: &str = "b800 snapshot 2";
/// Byte 00 looks like a space on the screen, so it needs a sign of its own here.
const NUL: char = '␀';

/// A screen's cells, row by row.
#[derive(Clone, PartialEq)]
pub struct Grid {
    pub columns: usize,
    pub cells: Vec<Cell>,
}

impl Grid {
    pub fn of(machine: &Machine) -> Self {
        Self { columns: machine.geometry().columns, cells: machine.cells() }
    }

    /// Columns and rows.
    pub fn size(&self) -> (usize, usize) {
        (self.columns, self.cells.len() / self.columns)
    }

    /// A line for each row.
    pub fn text(&self) -> String {
        let rows = self.cells.chunks(self.columns);
        rows.flat_map(|row| row.iter().map(|cell| cp437::to_char(cell.character)).chain(['\n'])).collect()
    }
}

pub fn write(grid: &Grid) -> String {
    let glyph = |cell: &Cell| if cell.character == 0 { NUL } else { cp437::to_char(cell.character) };
    let mut out = match grid.size() {
        (COLUMNS, ROWS) => format!("{HEADER}\n\n"),
        (columns, rows) => format!("{SIZED_HEADER}\n{columns}x{rows}\n\n"),
    };
    for (number, row) in (1..).zip(grid.cells.chunks(grid.columns)) {
        out += &format!("{number:02} |{}|\n", row.iter().map(glyph).collect::<String>());
    }
    out += "\n# Attributes in hexadecimal, with the length of each run.\n";
    for (number, row) in (1..).zip(grid.cells.chunks(grid.columns)) {
        let runs = row.chunk_by(|one, next| one.attribute == next.attribute);
        let runs: String = runs.map(|run| format!(" {:02X}*{}", run[0].attribute, run.len())).collect();
        out += &format!("{number:02}{runs}\n");
    }
    out
}

fn parse_characters(line: &str) -> Option<Vec<u8>> {
    let inside = line.split_once('|')?.1.strip_suffix('|')?;
    inside.chars().map(|glyph| if glyph == NUL { Some(0) } else { cp437::from_char(glyph) }).collect()
}

fn parse_attributes(line: &str) -> Option<Vec<u8>> {
    let run = |run: &str| {
        let (attribute, length) = run.split_once('*')?;
        Some(vec![u8::from_str_radix(attribute, 16).ok()?; length.parse::<u16>().ok()?.into()])
    };
    line.split_whitespace().skip(1).map(run).collect::<Option<Vec<_>>>().map(|runs| runs.concat())
}

fn parse_size(line: &str) -> Option<(usize, usize)> {
    let (columns, rows) = line.split_once(['x', 'X'])?;
    let count = |text: &str| text.trim().parse().ok().filter(|&count| count > 0);
    count(columns).zip(count(rows))
}

pub fn parse(bytes: &[u8], path: &Path) -> Result<Grid, Error> {
    let source = text::decode(bytes);
    let end = (source.lines().count() + 1, "");
    let mut lines = text::numbered_lines(&source).filter(|(_, line)| !line.starts_with('#'));
    let (number, header) = lines.next().unwrap_or(end);
    let (columns, row_count) = if header.eq_ignore_ascii_case(HEADER) {
        (COLUMNS, ROWS)
    } else if header.eq_ignore_ascii_case(SIZED_HEADER) {
        let (number, line) = lines.next().unwrap_or(end);
        parse_size(line)
            .ok_or_else(|| Error::at(path.display(), number, "expected columns and rows, such as 80x50"))?
    } else {
        return Err(Error::at(path.display(), number, format!("expected {HEADER:?} or {SIZED_HEADER:?}")));
    };
    let mut rows = |parse: fn(&str) -> Option<Vec<u8>>, expected: &str| {
        let row = |_| {
            let (number, line) = lines.next().unwrap_or(end);
            parse(line)
                .filter(|row| row.len() == columns)
                .ok_or_else(|| Error::at(path.display(), number, expected))
        };
        (0..row_count).map(row).collect::<Result<Vec<_>, _>>().map(|rows| rows.concat())
    };
    let characters =
        rows(parse_characters, &format!("expected {columns} characters of code page 437 between bars"))?;
    let attributes = rows(
        parse_attributes,
        &format!("expected runs such as 07*{columns} that add up to {columns} cells"),
    )?;
    let cells =
        characters.into_iter().zip(attributes).map(|(character, attribute)| Cell { character, attribute });
    Ok(Grid { columns, cells: cells.collect() })
}
