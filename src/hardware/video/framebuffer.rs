//! Turns a [`Picture`] into dots, redrawing only the cells that changed.

use super::picture::Style;
use super::{COLUMNS, Look, Picture};
use std::ops::Range;

/// A dot: an index into the palette, or the colour itself as 0RGB.
pub trait Dot: Copy + Default {
    fn of(colour: u8, palette: &[u32; 16]) -> Self;
}

impl Dot for u8 {
    fn of(colour: u8, _: &[u32; 16]) -> Self {
        colour
    }
}

impl Dot for u32 {
    fn of(colour: u8, palette: &[u32; 16]) -> Self {
        palette[usize::from(colour & 15)]
    }
}

#[derive(Default)]
pub struct Framebuffer<D> {
    style: Style,
    looks: Vec<Look>,
    dots: Vec<D>,
}

impl<D: Dot> Framebuffer<D> {
    pub fn of(picture: &Picture) -> Self {
        let mut framebuffer = Self::default();
        framebuffer.update(picture);
        framebuffer
    }

    pub fn width(&self) -> usize {
        COLUMNS * self.style.cell_width
    }

    pub fn height(&self) -> usize {
        self.style.height
    }

    pub fn palette(&self) -> &[u32; 16] {
        &self.style.palette
    }

    pub fn dots(&self) -> &[D] {
        &self.dots
    }

    /// Brings the dots up to date, and returns the columns and lines of dots that changed, row by row.
    pub fn update(&mut self, picture: &Picture) -> Vec<(Range<usize>, Range<usize>)> {
        let is_new = std::mem::replace(&mut self.style, picture.style) != picture.style;
        let (width, Style { cell_width, cell_height, height, .. }) = (picture.width(), self.style);
        self.looks.resize(picture.rows() * COLUMNS, Look::default());
        self.dots.resize(width * height, D::default());
        let mut changes = Vec::new();
        let rows = self.looks.chunks_mut(COLUMNS).zip(self.dots.chunks_mut(width * cell_height));
        for (row, (looks, dots)) in rows.enumerate() {
            let mut changed: Option<Range<usize>> = None;
            for (column, shown) in looks.iter_mut().enumerate() {
                let look = picture.look(row, column);
                if std::mem::replace(shown, look) != look || is_new {
                    let x = column * cell_width;
                    paint(picture, look, &mut dots[x..], width);
                    changed = Some(changed.map_or(x, |changed| changed.start)..x + cell_width);
                }
            }
            let top = row * cell_height;
            changes.extend(changed.map(|columns| (columns, top..top + dots.len() / width)));
        }
        changes
    }
}

fn paint<D: Dot>(picture: &Picture, look: Look, dots: &mut [D], stride: usize) {
    let colours = [look.background, look.foreground].map(|colour| D::of(colour, &picture.style.palette));
    let extends = u16::from(picture.extends(look));
    for (line, (&bits, dots)) in picture.glyph(look).iter().zip(dots.chunks_mut(stride)).enumerate() {
        let nine = if look.solid_lines >> line & 1 != 0 {
            0x1FF
        } else {
            u16::from(bits) << 1 | u16::from(bits) & extends
        };
        for (x, dot) in dots[..picture.style.cell_width].iter_mut().enumerate() {
            *dot = colours[usize::from(nine >> (8 - x) & 1)];
        }
    }
}
