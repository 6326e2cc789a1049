//! A frame's own palette, for pixels of more colours than a GIF has.

use std::collections::HashMap;

/// One index is left for the pixels that a frame does not change.
pub const MAX_COLOURS: usize = 255;

pub struct Palette {
    pub colours: Vec<u32>,
    /// The palette index of each source colour.
    indices: HashMap<u32, u8>,
}

/// The squared distance between two RGB colours.
fn distance(one: u32, other: u32) -> u32 {
    let channels = one.to_be_bytes().into_iter().zip(other.to_be_bytes());
    channels.map(|(one, other)| u32::from(one.abs_diff(other)).pow(2)).sum()
}

/// Picks each colour that is at least `spacing` from those already picked. `None` if that gives too many.
fn spaced(colours: &[u32], spacing: u32) -> Option<Vec<u32>> {
    let mut chosen: Vec<u32> = Vec::new();
    for &colour in colours {
        if chosen.iter().all(|&other| distance(colour, other) >= spacing) {
            if chosen.len() == MAX_COLOURS {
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
        let colours = (0..u32::BITS).find_map(|power| spaced(&by_count, 1 << power)).unwrap_or_default();
        let nearest = |colour: u32| (0..colours.len()).min_by_key(|&index| distance(colour, colours[index]));
        let indices = by_count.iter().map(|&colour| (colour, nearest(colour).unwrap_or(0) as u8)).collect();
        Self { colours, indices }
    }

    pub fn index(&self, colour: u32) -> u8 {
        self.indices.get(&colour).copied().unwrap_or(0)
    }
}
