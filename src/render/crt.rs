//! The optional look of a picture tube: dark gaps between scan lines, and a glow around what is lit.

use std::f32::consts::{PI, TAU};
use std::ops::Range;

/// How many dots across and down the glow spreads.
pub const GLOW_REACH: (usize, usize) = (3, 2);
/// The share of the surrounding light that is added, out of 256. It makes up for the gaps.
const GLOW_GAIN: u32 = 64;
/// How much darker a gap is than the middle of a line.
const GAP_DEPTH: f32 = 0.4;

/// The brightness, up to 1, of a row of pixels when `lines` scan lines fill `rows` of them.
pub fn beam(row: usize, lines: usize, rows: usize) -> f32 {
    let lines_per_row = lines as f32 / rows as f32;
    // With under two rows to a line the gaps could only show as moire, so they fade out.
    let visibility =
        (1.0 / lines_per_row - 1.5).clamp(0.0, 1.0) * (PI * lines_per_row).sin() / (PI * lines_per_row);
    1.0 - GAP_DEPTH * (1.0 + visibility * (TAU * (row as f32 + 0.5) * lines_per_row).cos()) / 2.0
}

/// A line of dots with the glow added, which is computed only in `columns`.
pub fn glow(dots: &[u32], width: usize, line: usize, columns: Range<usize>) -> Vec<u32> {
    let (across, down) = GLOW_REACH;
    let near = |at: usize, reach: usize, size: usize| at.saturating_sub(reach)..(at + reach + 1).min(size);
    // Sixteen bits to a channel, so that all three are summed at once.
    let spread =
        |dot: u32| u64::from(dot & 0xFF_0000) << 16 | u64::from(dot & 0xFF00) << 8 | u64::from(dot & 0xFF);
    let mut column_sums = vec![0; width];
    let reached = columns.start.saturating_sub(across)..(columns.end + across).min(width);
    for y in near(line, down, dots.len() / width) {
        let row = &dots[y * width..][reached.clone()];
        for (sum, &dot) in column_sums[reached.clone()].iter_mut().zip(row) {
            *sum += spread(dot);
        }
    }
    let count = ((2 * across + 1) * (2 * down + 1)) as u32;
    let mut out = vec![0; width];
    for x in columns {
        let (dot, sum) = (dots[line * width + x], column_sums[near(x, across, width)].iter().sum::<u64>());
        let channel = |at: u32| {
            ((dot >> (8 * at) & 0xFF) + (sum >> (16 * at) & 0xFFFF) as u32 * GLOW_GAIN / (256 * count))
                .min(0xFF)
        };
        out[x] = channel(2) << 16 | channel(1) << 8 | channel(0);
    }
    out
}
