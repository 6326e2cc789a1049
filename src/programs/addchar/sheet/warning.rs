//! What the user is told about a line of an edited sheet.

use super::read::Row;

/// A line of a sheet that does not mean what it says.
#[derive(Debug)]
pub struct Warning {
    pub line: usize,
    pub name: String,
    pub message: String,
}

impl Warning {
    pub(super) fn new(row: &Row, message: String) -> Self {
        Self { line: row.name.line, name: row.name.text.clone(), message }
    }
}
