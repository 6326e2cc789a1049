//! A place on the screen: `COLUMN ROW` or `"text"`.

use super::arguments::Arguments;
use super::pattern::{Pattern, size_of};
use super::words::Word;
use std::ops::Range;

pub enum Target {
    /// A column and a row, which count from 1.
    Cell(usize, usize),
    Text(Pattern),
}

impl Target {
    pub fn parse(arguments: &mut Arguments) -> Result<Self, String> {
        match arguments.peek() {
            Some(Word::Quoted(text)) if !text.is_empty() => Ok(Self::Text(arguments.pattern()?)),
            _ => Ok(Self::Cell(
                arguments.count("\"text\" in quotes or a column, counted from 1")?,
                arguments.count("a row, counted from 1")?,
            )),
        }
    }

    /// The target's cell indices, counted row by row. For text, this is the first match.
    pub fn find(&self, screen: &str) -> Result<Range<usize>, String> {
        let (columns, rows) = size_of(screen);
        match self {
            &Self::Cell(column, row) if column <= columns && row <= rows => {
                let cell = (row - 1) * columns + column - 1;
                Ok(cell..cell + 1)
            }
            Self::Cell(column, row) => {
                Err(format!("a screen of {columns}x{rows} has no column {column} of row {row}"))
            }
            Self::Text(text) => {
                text.cells_in(screen).into_iter().next().ok_or(format!("{text} is not on the screen"))
            }
        }
    }
}
