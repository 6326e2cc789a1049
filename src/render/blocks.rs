//! An image as half blocks in the sixteen text colours, for a terminal, which cannot show an inset.

use super::Area;
use super::png::Image;
use crate::hardware::video::CGA_COLOURS;
use crate::pc::Canvas;

/// The first eight colours can be backgrounds.
const BACKGROUND_BITS: u8 = 7;

fn nearest_colour(colour: u32) -> u8 {
    let distance = |&index: &u8| -> u32 {
        let channels = CGA_COLOURS[usize::from(index)].to_be_bytes().into_iter().zip(colour.to_be_bytes());
        channels.map(|(one, other)| u32::from(one.abs_diff(other)).pow(2)).sum()
    };
    (0..16).min_by_key(distance).unwrap_or(0)
}

/// Each half block has the colour of the dot in its middle.
pub fn draw_blocks(image: &Image, cells: &Area, canvas: &mut Canvas) {
    let middle = |index: usize, count: usize, dots: usize| (2 * index + 1) * dots / (2 * count);
    for (y, row) in cells.lines.clone().enumerate() {
        for (x, column) in cells.columns.clone().enumerate() {
            let [upper, lower] = [2 * y, 2 * y + 1].map(|half| {
                let line = middle(half, 2 * cells.lines.len(), image.height());
                let dot = image.dots.get(line * image.width + middle(x, cells.columns.len(), image.width));
                nearest_colour(dot.copied().unwrap_or(0))
            });
            let (glyph, ink, paper) =
                if lower > upper { ('▄', lower, upper) } else { ('▀', upper, lower) };
            canvas.put(row, column, glyph, (paper & BACKGROUND_BITS) << 4 | ink);
        }
    }
}
