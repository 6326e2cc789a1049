//! A frame's own palette, for pixels of more colours than a GIF has.

use std::collections::HashMap;

/// One index is left for the pixels that a frame does not change.
pub const MOST_COLOURS: usize = 255;

pub struct Palette {
    pub colours: Vec<u32>,
    /// For each colour that it was made for.
    indices: HashMap<u32, u8>,
}

/// Squared.
fn distance(one: u32, other: u32) -> u32 {
    let channels = one.to_be_bytes().into_iter().zip(other.to_be_bytes());
    channels.map(|(one, other)| u32::from(one.abs_diff(other)).pow(2)).sum()
}

/// Each colour that is at least `spacing` from those before it, unless they are too many.
fn spaced(colours: &[u32], spacing: u32) -> Option<Vec<u32>> {
    let mut chosen: Vec<u32> = Vec::new();
    for &colour in colours {
        if chosen.iter().all(|&other| distance(colour, other) >= spacing) {
            if chosen.len() == MOST_COLOURS {
                return None;
            }
            chosen.push(colour);
        }
    }
    Some(chosen)
}

impl Palette {
    /// The commonest colours are kept exactly, so that plain areas show no seam between frames.
    pub fn of(pixels: &[u32]) -> Self {
        let mut counts: HashMap<u32, usize> = HashMap::new();
        for run in pixels.chunk_by(|one, next| one == next) {
            *counts.entry(run[0]).or_default() += run.len();
        }
        let mut by_count: Vec<u32> = counts.keys().copied().collect();
        by_count.sort_by_cached_key(|colour| (std::cmp::Reverse(counts[colour]), *colour));
        let mut spacing = 1;
        let colours = loop {
            match spaced(&by_count, spacing) {
                Some(colours) => break colours,
                None => spacing *= 2,
            }
        };
        let nearest = |colour: u32| (0..colours.len()).min_by_key(|&index| distance(colour, colours[index]));
        let indices = by_count.iter().map(|&colour| (colour, nearest(colour).unwrap_or(0) as u8)).collect();
        Self { colours, indices }
    }

    pub fn index(&self, colour: u32) -> u8 {
        self.indices.get(&colour).copied().unwrap_or(0)
    }
}
