//! A GIF has one size throughout. Like a monitor, its canvas stretches every mode to fill it.

use crate::render::{Area, Framebuffer, rgb_bytes};
use std::ops::Range;

pub type Size = (usize, usize);

/// This is 4:3, and at least as large as every graphics mode of the BIOS.
pub const GRAPHICS_SIZE: Size = (640, 480);
/// No colour has its top byte set.
const UNPAINTED: u32 = u32::MAX;

/// The canvas size for a run that starts in text mode. Modes with 40 columns or 200 lines are doubled.
pub fn text_size((width, height): Size) -> Size {
    (if width < 400 { 2 * width } else { width }, if height < 300 { 2 * height } else { height })
}

/// The pixels that show a range of dots. Pixel `n` shows dot `n * dots / pixels`.
fn scale_range(range: &Range<usize>, dots: usize, pixels: usize) -> Range<usize> {
    (range.start * pixels).div_ceil(dots)..(range.end * pixels).div_ceil(dots)
}

/// Scales `area` from a picture of size `from` to a canvas of size `to`. Also returns the source position of
/// each pixel in the scaled area.
fn scale_area(area: &Area, from: Size, to: Size) -> (Area, impl Iterator<Item = (usize, usize)> + use<>) {
    let (columns, lines) = (scale_range(&area.columns, from.0, to.0), scale_range(&area.lines, from.1, to.1));
    let sources: Vec<usize> = columns.clone().map(|x| x * from.0 / to.0).collect();
    let positions =
        lines.clone().flat_map(move |y| sources.clone().into_iter().map(move |x| (x, y * from.1 / to.1)));
    (Area { columns, lines }, positions)
}

pub fn frame_at(area: &Area, buffer: Vec<u8>) -> gif::Frame<'static> {
    gif::Frame {
        left: area.columns.start as u16,
        top: area.lines.start as u16,
        width: area.columns.len() as u16,
        height: area.lines.len() as u16,
        buffer: buffer.into(),
        ..gif::Frame::default()
    }
}

/// Scales a frame to a canvas of another size.
pub fn resize(frame: &gif::Frame, from: Size, to: Size) -> gif::Frame<'static> {
    let [left, top, width, height] = [frame.left, frame.top, frame.width, frame.height].map(usize::from);
    let (area, positions) =
        scale_area(&Area { columns: left..left + width, lines: top..top + height }, from, to);
    let buffer: Vec<u8> = positions.map(|(x, y)| frame.buffer[(y - top) * width + x - left]).collect();
    if buffer.is_empty() {
        return gif::Frame {
            delay: frame.delay,
            ..gif::Frame::from_palette_pixels(1, 1, [0], [0; 3], Some(0))
        };
    }
    gif::Frame {
        delay: frame.delay,
        transparent: frame.transparent,
        palette: frame.palette.clone(),
        ..frame_at(&area, buffer)
    }
}

/// What a viewer shows after the frames so far.
pub struct GifCanvas {
    pub size: Size,
    pixels: Vec<u32>,
}

impl GifCanvas {
    pub fn new(size: Size) -> Self {
        Self { size, pixels: vec![UNPAINTED; size.0 * size.1] }
    }

    /// The frame that brings `area` of the picture up to date, unless the viewer shows that already.
    pub fn update(&mut self, framebuffer: &Framebuffer<u8>, area: &Area) -> Option<gif::Frame<'static>> {
        let (width, palette) = (framebuffer.width(), framebuffer.palette());
        let (area, positions) = scale_area(area, (width, framebuffer.height()), self.size);
        let mut buffer: Vec<u8> = positions.map(|(x, y)| framebuffer.dots()[y * width + x]).collect();
        let (mut is_kept, mut is_needed) = (Vec::with_capacity(buffer.len()), [false; 256]);
        let rows = self.pixels.chunks_mut(self.size.0).skip(area.lines.start);
        let shown = rows.flat_map(|row| &mut row[area.columns.clone()]);
        for (&dot, shown) in buffer.iter().zip(shown) {
            let is_same = std::mem::replace(shown, palette.colour(dot)) == palette.colour(dot);
            is_needed[usize::from(dot)] |= !is_same;
            is_kept.push(is_same);
        }
        if !is_needed.contains(&true) {
            return None;
        }
        // Any index that no changed pixel uses can be the transparent one.
        let transparent = (0..=255).find(|&dot| !is_needed[usize::from(dot)]);
        let mut colours = palette.to_vec();
        if let Some(transparent) = transparent {
            colours.resize(colours.len().max(usize::from(transparent) + 1), 0);
            for (dot, _) in buffer.iter_mut().zip(is_kept).filter(|&(_, is_kept)| is_kept) {
                *dot = transparent;
            }
        }
        Some(gif::Frame { transparent, palette: Some(rgb_bytes(&colours)), ..frame_at(&area, buffer) })
    }
}
