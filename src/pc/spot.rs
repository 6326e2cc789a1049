//! The parts of a canvas that can be clicked.

use super::Key;
use std::ops::Range;

/// What a part of the screen stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// A key, pressed so many times.
    Key(Key, usize),
    /// The item of a list that has this index.
    Item(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spot {
    pub row: usize,
    pub columns: Range<usize>,
    pub meaning: Meaning,
}
