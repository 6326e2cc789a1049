//! The `.snap` format: a screen's characters between bars, then its attributes as runs.

use crate::dos::text;
use crate::hardware::video::{COLUMNS, Cell, ROWS};
use crate::{Error, cp437};
use std::path::Path;

const HEADER: &str = "b800 snapshot 1";
/// Byte 00 looks like a space on the screen, so it needs a sign of its own here.
const NUL: char = '␀';

pub fn write(cells: &[Cell]) -> String {
    let glyph = |cell: &Cell| if cell.character == 0 { NUL } else { cp437::to_char(cell.character) };
    let mut out = format!("{HEADER}\n\n");
    for (number, row) in (1..).zip(cells.chunks(COLUMNS)) {
        out += &format!("{number:02} |{}|\n", row.iter().map(glyph).collect::<String>());
    }
    out += "\n# Attributes in hexadecimal, with the length of each run.\n";
    for (number, row) in (1..).zip(cells.chunks(COLUMNS)) {
        let runs = row.chunk_by(|one, next| one.attribute == next.attribute);
        out += &format!(
            "{number:02}{}\n",
            runs.map(|run| format!(" {:02X}*{}", run[0].attribute, run.len())).collect::<String>()
        );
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
        Some(vec![u8::from_str_radix(attribute, 16).ok()?; length.parse::<u8>().ok()?.into()])
    };
    line.split_whitespace().skip(1).map(run).collect::<Option<Vec<_>>>().map(|runs| runs.concat())
}

pub fn parse(bytes: &[u8], path: &Path) -> Result<Vec<Cell>, Error> {
    let source = text::decode(bytes);
    let end = (source.lines().count() + 1, "");
    let mut lines = text::numbered_lines(&source).filter(|(_, line)| !line.starts_with('#'));
    let (number, header) = lines.next().unwrap_or(end);
    if !header.eq_ignore_ascii_case(HEADER) {
        return Err(Error::at(path.display(), number, format!("expected {HEADER:?}")));
    }
    let mut rows = |parse: fn(&str) -> Option<Vec<u8>>, expected: &str| {
        let row = |_| {
            let (number, line) = lines.next().unwrap_or(end);
            parse(line)
                .filter(|row| row.len() == COLUMNS)
                .ok_or_else(|| Error::at(path.display(), number, expected))
        };
        (0..ROWS).map(row).collect::<Result<Vec<_>, _>>().map(|rows| rows.concat())
    };
    let characters = rows(parse_characters, "expected 80 characters of code page 437 between bars")?;
    let attributes = rows(parse_attributes, "expected runs such as 07*80 that add up to 80 cells")?;
    Ok(characters
        .into_iter()
        .zip(attributes)
        .map(|(character, attribute)| Cell { character, attribute })
        .collect())
}
