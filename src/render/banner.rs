//! A front end's own words over the picture. They never reach video memory, so no capture shows them.

use crate::cp437;
use crate::hardware::video::{COLUMNS, Cell, Overlay, ROWS};

/// Black on light grey is the one pair that stands out on every adapter.
const ATTRIBUTE: u8 = 0x70;

pub struct Banner {
    top: usize,
    left: usize,
    lines: Vec<Vec<u8>>,
}

impl Banner {
    fn new(top: usize, lines: &[&str], margin: usize) -> Self {
        let width =
            (lines.iter().map(|line| line.chars().count()).max().unwrap_or(0) + 2 * margin).min(COLUMNS);
        Self {
            top,
            left: (COLUMNS - width) / 2,
            lines: lines.iter().map(|line| cp437::encode(&format!("{line:^width$}"))).collect(),
        }
    }

    pub fn at_top(text: &str) -> Self {
        let glyphs: Vec<char> = text.chars().collect();
        let lines: Vec<String> = glyphs.chunks(COLUMNS).map(String::from_iter).collect();
        Self::new(0, &Vec::from_iter(lines.iter().map(String::as_str)), 2)
    }

    /// Across the whole of the last row.
    pub fn at_bottom(text: &str) -> Self {
        Self::new(ROWS - 1, &[text], COLUMNS)
    }

    pub fn in_middle(lines: &[&str]) -> Self {
        Self::new(ROWS.saturating_sub(lines.len() + 2) / 2, &[&[""], lines, &[""]].concat(), 5)
    }
}

impl Overlay for Banner {
    fn cell(&self, row: usize, column: usize) -> Option<Cell> {
        let character = *self.lines.get(row.checked_sub(self.top)?)?.get(column.checked_sub(self.left)?)?;
        Some(Cell { character, attribute: ATTRIBUTE })
    }
}
