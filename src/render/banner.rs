//! A front end's message over the picture. It is not in video memory, so no capture shows it.

use crate::cp437;
use crate::hardware::video::{Cell, Geometry, Overlay};
use crate::text::wrap;

/// Black on light grey is the one pair that stands out on every adapter.
const ATTRIBUTE: u8 = 0x70;

#[derive(Clone, Copy)]
enum Anchor {
    Top,
    TopRight,
    Middle,
    Bottom,
}

pub struct Banner {
    anchor: Anchor,
    lines: Vec<String>,
}

/// A banner as it lies on the rows and columns of one mode.
pub struct PlacedBanner {
    top: usize,
    left: usize,
    lines: Vec<Vec<u8>>,
}

impl Banner {
    fn new(anchor: Anchor, lines: &[&str]) -> Self {
        Self { anchor, lines: lines.iter().map(|&line| line.to_owned()).collect() }
    }

    pub fn at_top(text: &str) -> Self {
        Self::new(Anchor::Top, &[text])
    }

    pub fn at_top_right(text: &str) -> Self {
        Self::new(Anchor::TopRight, &[text])
    }

    /// Across the whole of the last rows.
    pub fn at_bottom(lines: &[&str]) -> Self {
        Self::new(Anchor::Bottom, lines)
    }

    pub fn in_middle(lines: &[&str]) -> Self {
        Self::new(Anchor::Middle, &[&[""], lines, &[""]].concat())
    }

    /// A line that is too long for the mode goes on in the next row.
    pub fn placed(&self, geometry: Geometry) -> PlacedBanner {
        let (columns, rows) = (geometry.columns, geometry.overlay_rows());
        let mut lines = Vec::new();
        for line in &self.lines {
            if line.chars().count() <= columns {
                lines.push(line.clone());
            } else {
                lines.extend(wrap(line, columns));
            }
        }
        let spare_rows = rows.saturating_sub(lines.len());
        let (top, margin) = match self.anchor {
            Anchor::Top => (0, 2),
            Anchor::TopRight => (0, 1),
            Anchor::Middle => (spare_rows / 2, 5),
            Anchor::Bottom => (spare_rows, columns),
        };
        let width =
            (lines.iter().map(|line| line.chars().count()).max().unwrap_or(0) + 2 * margin).min(columns);
        let lines = lines.iter().map(|line| cp437::encode(&format!("{line:^width$}"))).collect();
        let left = if let Anchor::TopRight = self.anchor { columns - width } else { (columns - width) / 2 };
        PlacedBanner { top, left, lines }
    }
}

impl Overlay for PlacedBanner {
    fn cell(&self, row: usize, column: usize) -> Option<Cell> {
        let character = *self.lines.get(row.checked_sub(self.top)?)?.get(column.checked_sub(self.left)?)?;
        Some(Cell { character, attribute: ATTRIBUTE })
    }
}
