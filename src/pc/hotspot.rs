//! The parts of a canvas that can be clicked.

use super::Key;
use std::ops::Range;

/// What a click on a hotspot does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClickTarget {
    /// Presses a key this many times.
    Key(Key, usize),
    /// Chooses the list item with this index.
    Item(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hotspot {
    pub row: usize,
    pub columns: Range<usize>,
    pub target: ClickTarget,
}
