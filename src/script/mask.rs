//! `mask`: the cells that snapshots ignore.

use super::arguments::Arguments;
use super::pattern::{Pattern, size_of};
use std::ops::Range;

#[derive(Clone)]
pub enum Mask {
    Matches(Pattern),
    /// Counted from 0.
    Box {
        columns: Range<usize>,
        rows: Range<usize>,
    },
}

impl Mask {
    pub fn parse(arguments: &mut Arguments) -> Result<Self, String> {
        if arguments.is_pattern_next() {
            return arguments.pattern().map(Self::Matches);
        }
        if !arguments.is_number_next() {
            return Err("expected \"text\" in quotes or a /pattern/, or COLUMN ROW WIDTH HEIGHT".into());
        }
        let left = arguments.count("a column, counted from 1")? - 1;
        let top = arguments.count("a row, counted from 1")? - 1;
        let (width, height) = (arguments.count("a width in cells")?, arguments.count("a height in cells")?);
        Ok(Self::Box { columns: left..left.saturating_add(width), rows: top..top.saturating_add(height) })
    }
}

/// For each cell of two screens of one size, whether it is ignored.
///
/// A match on the stored screen is masked only if it overlaps a match on the new one. So a number may get
/// shorter, but may not turn into something else.
pub fn masked_cells(masks: &[Mask], stored: &str, actual: &str) -> Vec<bool> {
    let (width, height) = size_of(actual);
    let mut masked = vec![false; width * height];
    for mask in masks {
        match mask {
            Mask::Box { columns, rows } => {
                for (cell, is_masked) in masked.iter_mut().enumerate() {
                    *is_masked |= columns.contains(&(cell % width)) && rows.contains(&(cell / width));
                }
            }
            Mask::Matches(pattern) => {
                let matches = pattern.cells_in(actual);
                let mut earlier = pattern.cells_in(stored);
                earlier.retain(|old| matches.iter().any(|new| old.start < new.end && new.start < old.end));
                for cells in matches.into_iter().chain(earlier) {
                    masked[cells].fill(true);
                }
            }
        }
    }
    masked
}
