//! Turns a [`Picture`] into dots, redrawing only the cells that changed.

use super::vector::vectorised;
use crate::hardware::video::{COLUMNS, Look, Picture, Style};
use std::ops::{BitAnd, BitXor, Range};

/// A rectangle of dots or pixels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Area {
    pub columns: Range<usize>,
    pub lines: Range<usize>,
}

impl Area {
    pub fn whole((width, height): (usize, usize)) -> Self {
        Self { columns: 0..width, lines: 0..height }
    }
}

/// A dot: an index into the palette, or the colour itself as 0RGB.
pub trait Dot: Copy + Default + BitAnd<Output = Self> + BitXor<Output = Self> + 'static {
    /// For each byte of a glyph, its eight dots with all bits set or clear.
    const MASKS: &[[Self; 8]; 256];
    fn of(colour: u8, palette: &[u32; 16]) -> Self;
}

const fn masks<D: Copy>(clear: D, set: D) -> [[D; 8]; 256] {
    let mut table = [[clear; 8]; 256];
    let mut at = 0;
    while at < 256 * 8 {
        if (at / 8) << (at % 8) & 0x80 != 0 {
            table[at / 8][at % 8] = set;
        }
        at += 1;
    }
    table
}

impl Dot for u8 {
    const MASKS: &[[Self; 8]; 256] = &masks(0, Self::MAX);
    fn of(colour: u8, _: &[u32; 16]) -> Self {
        colour
    }
}

impl Dot for u32 {
    const MASKS: &[[Self; 8]; 256] = &masks(0, Self::MAX);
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

    /// Brings the dots up to date, and returns the part of each row of cells that changed.
    pub fn update(&mut self, picture: &Picture) -> Vec<Area> {
        let is_new = std::mem::replace(&mut self.style, picture.style) != picture.style;
        let (width, Style { cell_width, cell_height, height, .. }) = (self.width(), self.style);
        self.looks.resize(picture.rows() * COLUMNS, Look::default());
        self.dots.resize(width * height, D::default());
        let mut changes = Vec::new();
        let rows = self.looks.as_chunks_mut().0.iter_mut().zip(self.dots.chunks_mut(width * cell_height));
        for (row, (shown, dots)) in rows.enumerate() {
            let looks = picture.looks(row);
            let differs = |column: &usize| is_new || looks[*column] != shown[*column];
            let Some((first, last)) = (0..COLUMNS).find(differs).zip((0..COLUMNS).rfind(differs)) else {
                continue;
            };
            vectorised(
                #[inline(always)]
                || {
                    for column in (first..=last).filter(differs) {
                        match cell_width {
                            9 => paint::<D, 9>(picture, looks[column], column, dots),
                            _ => paint::<D, 8>(picture, looks[column], column, dots),
                        }
                    }
                },
            );
            *shown = looks;
            let top = row * cell_height;
            changes.push(Area {
                columns: first * cell_width..(last + 1) * cell_width,
                lines: top..top + dots.len() / width,
            });
        }
        changes
    }
}

/// Paints one cell into the dots of its row.
#[inline(always)]
fn paint<D: Dot, const WIDTH: usize>(picture: &Picture, look: Look, column: usize, dots: &mut [D]) {
    let background = D::of(look.background, &picture.style.palette);
    let contrast = background ^ D::of(look.foreground, &picture.style.palette);
    let lines = dots.as_chunks_mut::<WIDTH>().0.as_chunks_mut::<COLUMNS>().0;
    let ninth_contrast = if picture.extends(look) { contrast } else { D::default() };
    for (line, &bits) in lines.iter_mut().zip(picture.glyph(look)) {
        let masks = D::MASKS[usize::from(bits)];
        line[column][..8].copy_from_slice(&masks.map(|mask| background ^ (contrast & mask)));
        if WIDTH > 8 {
            line[column][WIDTH - 1] = background ^ (ninth_contrast & masks[7]);
        }
    }
    if look.solid_lines != 0 {
        for (number, line) in lines.iter_mut().enumerate() {
            if look.solid_lines >> number & 1 != 0 {
                line[column] = [background ^ contrast; WIDTH];
            }
        }
    }
}
