//! A GIF has one size throughout. Like a monitor, its canvas stretches every mode to fill it.

use crate::render::{Area, Framebuffer, rgb_bytes};
use std::ops::Range;

pub type Size = (usize, usize);

/// 4:3, and no graphics mode of the BIOS loses a dot in it.
pub const GRAPHICS_SIZE: Size = (640, 480);
/// No colour has its top byte set.
const UNPAINTED: u32 = u32::MAX;

/// For a run that begins in text. 40 columns and 200 lines are doubled, to the shape of the others.
pub fn text_size((width, height): Size) -> Size {
    (if width < 400 { 2 * width } else { width }, if height < 300 { 2 * height } else { height })
}

/// The pixels that show a range of dots. Pixel `n` shows dot `n * dots / pixels`.
fn stretched(range: &Range<usize>, dots: usize, pixels: usize) -> Range<usize> {
    (range.start * pixels).div_ceil(dots)..(range.end * pixels).div_ceil(dots)
}

/// The part of a canvas of size `to` that shows `area` of a picture of size `from`, with the place in the
/// picture of each of its pixels.
fn stretch(area: &Area, from: Size, to: Size) -> (Area, impl Iterator<Item = (usize, usize)> + use<>) {
    let (columns, lines) = (stretched(&area.columns, from.0, to.0), stretched(&area.lines, from.1, to.1));
    let sources: Vec<usize> = columns.clone().map(|x| x * from.0 / to.0).collect();
    let places =
        lines.clone().flat_map(move |y| sources.clone().into_iter().map(move |x| (x, y * from.1 / to.1)));
    (Area { columns, lines }, places)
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

/// A frame for a canvas of another size.
pub fn refit(frame: &gif::Frame, from: Size, to: Size) -> gif::Frame<'static> {
    let [left, top, width, height] = [frame.left, frame.top, frame.width, frame.height].map(usize::from);
    let (area, places) = stretch(&Area { columns: left..left + width, lines: top..top + height }, from, to);
    let buffer: Vec<u8> = places.map(|(x, y)| frame.buffer[(y - top) * width + x - left]).collect();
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
pub struct Canvas {
    pub size: Size,
    pixels: Vec<u32>,
}

impl Canvas {
    pub fn new(size: Size) -> Self {
        Self { size, pixels: vec![UNPAINTED; size.0 * size.1] }
    }

    /// The frame that brings `area` of the picture up to date, unless the viewer shows that already.
    pub fn update(&mut self, framebuffer: &Framebuffer<u8>, area: &Area) -> Option<gif::Frame<'static>> {
        let (width, palette) = (framebuffer.width(), framebuffer.palette());
        let (area, places) = stretch(area, (width, framebuffer.height()), self.size);
        let mut buffer: Vec<u8> = places.map(|(x, y)| framebuffer.dots()[y * width + x]).collect();
        let (mut is_kept, mut is_needed) = (Vec::with_capacity(buffer.len()), [false; 256]);
        let shown = self
            .pixels
            .chunks_mut(self.size.0)
            .skip(area.lines.start)
            .flat_map(|row| &mut row[area.columns.clone()]);
        for (&dot, shown) in buffer.iter().zip(shown) {
            let is_same = std::mem::replace(shown, palette.colour(dot)) == palette.colour(dot);
            is_needed[usize::from(dot)] |= !is_same;
            is_kept.push(is_same);
        }
        if !is_needed.contains(&true) {
            return None;
        }
        // Any colour that no changed pixel has can stand for the unchanged ones.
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
