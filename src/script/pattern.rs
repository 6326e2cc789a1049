//! What a script looks for: `"text"` or a `/regex/`.

use std::fmt;
use std::ops::Range;

#[derive(Clone)]
pub enum Pattern {
    Text(String),
    Regex(regex_lite::Regex),
}

impl Pattern {
    pub fn is_in(&self, text: &str) -> bool {
        match self {
            Self::Text(wanted) => text.contains(wanted),
            Self::Regex(regex) => regex.is_match(text),
        }
    }

    /// The cells of each match, counted row by row. `screen` has a line for each row.
    pub fn cells_in(&self, screen: &str) -> Vec<Range<usize>> {
        let found: Vec<Range<usize>> = match self {
            Self::Text(wanted) => screen.match_indices(wanted).map(|(at, _)| at..at + wanted.len()).collect(),
            Self::Regex(regex) => regex.find_iter(screen).map(|found| found.range()).collect(),
        };
        let starts: Vec<usize> =
            screen.char_indices().filter(|&(_, glyph)| glyph != '\n').map(|(at, _)| at).collect();
        let cell = |byte: usize| starts.partition_point(|&start| start < byte);
        let ranges = found.into_iter().map(|bytes| cell(bytes.start)..cell(bytes.end));
        ranges.filter(|cells| !cells.is_empty()).collect()
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Regex(regex) => write!(f, "/{regex}/"),
        }
    }
}

/// The columns and rows of a screen that has a line for each row.
pub fn size_of(screen: &str) -> (usize, usize) {
    (screen.lines().next().map_or(0, |line| line.chars().count()), screen.lines().count())
}
