//! Turns a [`Picture`] into dots, redrawing only the cells or lines that changed.

mod packed;

use super::vector::{self, vectorised};
use crate::hardware::video::{Palette, Picture, ResolvedCell, Style, combine_planes};
use packed::Unpacker;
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

    /// The smallest area that holds both.
    pub fn joined(self, other: Self) -> Self {
        let join =
            |one: Range<usize>, other: Range<usize>| one.start.min(other.start)..one.end.max(other.end);
        Self { columns: join(self.columns, other.columns), lines: join(self.lines, other.lines) }
    }
}

/// A dot: an index into the palette, or the colour itself as 0RGB.
pub trait Dot: Copy + Default + BitAnd<Output = Self> + BitXor<Output = Self> + 'static {
    /// For each byte of a glyph, its eight dots with all bits set or clear.
    const MASKS: &[[Self; 8]; 256];
    fn of(colour: u8, palette: &Palette) -> Self;
    /// The eight dots of a glyph's byte: `background` for a clear bit, `background ^ contrast` for a set one.
    #[inline(always)]
    fn expand(bits: u8, background: Self, contrast: Self) -> [Self; 8] {
        Self::MASKS[usize::from(bits)].map(|mask| background ^ (contrast & mask))
    }
    /// Converts a whole line.
    fn convert(colours: &[u8], palette: &Palette, dots: &mut [Self]);
    /// Converts blocks of dots that have a bit in each plane.
    fn convert_planes(planes: [&[u8]; 4], palette: &Palette, dots: &mut [Self]);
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
    fn of(colour: u8, _: &Palette) -> Self {
        colour
    }

    #[inline(always)]
    fn expand(bits: u8, background: u8, contrast: u8) -> [u8; 8] {
        let word = u64::from_ne_bytes;
        (word([background; 8]) ^ (word([contrast; 8]) & word(Self::MASKS[usize::from(bits)]))).to_ne_bytes()
    }

    fn convert(colours: &[u8], _: &Palette, dots: &mut [Self]) {
        dots.copy_from_slice(colours);
    }

    fn convert_planes(planes: [&[u8]; 4], _: &Palette, dots: &mut [Self]) {
        combine_planes(planes, dots);
    }
}

impl Dot for u32 {
    const MASKS: &[[Self; 8]; 256] = &masks(0, Self::MAX);
    fn of(colour: u8, palette: &Palette) -> Self {
        palette.colour(colour)
    }

    #[inline(always)]
    fn convert(colours: &[u8], palette: &Palette, dots: &mut [Self]) {
        vector::look_up(colours, palette, dots);
    }

    #[inline(always)]
    fn convert_planes(planes: [&[u8]; 4], palette: &Palette, dots: &mut [Self]) {
        vector::look_up_planes(planes, palette, dots);
    }
}

#[derive(Clone, Default)]
pub struct Framebuffer<D> {
    style: Style,
    /// What is drawn: the cells of a grid, or else for each line the colours of its dots or its memory.
    resolved_cells: Vec<ResolvedCell>,
    colours: Vec<u8>,
    /// For each line, the bits of a dot in its memory, if that is what `colours` has.
    packings: Vec<Option<u8>>,
    unpacker: Unpacker<D>,
    dots: Vec<D>,
}

impl<D: Dot> Framebuffer<D> {
    pub fn of(picture: &Picture) -> Self {
        let mut framebuffer = Self::default();
        framebuffer.update(picture);
        framebuffer
    }

    pub fn width(&self) -> usize {
        self.style.width
    }

    pub fn height(&self) -> usize {
        self.style.height
    }

    pub fn palette(&self) -> &Palette {
        &self.style.palette
    }

    pub fn dots(&self) -> &[D] {
        &self.dots
    }

    /// Brings the dots up to date, and returns the areas that changed, from top to bottom.
    pub fn update(&mut self, picture: &Picture) -> Vec<Area> {
        let is_new = self.style != picture.style;
        self.style = picture.style;
        self.dots.resize(self.width() * self.height(), D::default());
        vectorised(
            #[inline(always)]
            || {
                if picture.style.is_grid {
                    self.update_cells(picture, is_new)
                } else {
                    self.update_lines(picture, is_new)
                }
            },
        )
    }

    #[inline(always)]
    fn update_cells(&mut self, picture: &Picture, is_new: bool) -> Vec<Area> {
        let Style { cell_width, cell_height, width, height, .. } = self.style;
        let columns = width / cell_width;
        // The last row may be cut off.
        self.resolved_cells.resize(height.div_ceil(cell_height) * columns, ResolvedCell::default());
        let mut changes = Vec::new();
        let rows = self.resolved_cells.chunks_mut(columns).zip(self.dots.chunks_mut(width * cell_height));
        for (row, (shown, dots)) in rows.enumerate() {
            let resolved_cells = picture.resolved_row(row);
            let differs = |column: &usize| is_new || resolved_cells[*column] != shown[*column];
            let Some((first, last)) = (0..columns).find(differs).zip((0..columns).rfind(differs)) else {
                continue;
            };
            for column in (first..last + 1).filter(differs) {
                paint_cell(picture, resolved_cells[column], (column, columns), dots);
            }
            shown.copy_from_slice(&resolved_cells);
            let top = row * cell_height;
            changes.push(Area {
                columns: first * cell_width..(last + 1) * cell_width,
                lines: top..top + dots.len() / width,
            });
        }
        changes
    }

    #[inline(always)]
    fn update_lines(&mut self, picture: &Picture, is_new: bool) -> Vec<Area> {
        let width = self.width();
        self.colours.resize(self.dots.len(), 0);
        self.packings.resize(self.height(), None);
        let palette = &picture.style.palette;
        if is_new {
            self.unpacker.set_palette(palette);
        }
        let (mut changes, mut buffer) = (Vec::<Area>::new(), Vec::new());
        let lines = self.colours.chunks_mut(width).zip(self.dots.chunks_mut(width)).zip(&mut self.packings);
        for (line, ((shown, dots), packing)) in lines.enumerate() {
            let packed = picture.packed_line(line);
            let former = std::mem::replace(packing, packed.map(|packed| packed.bits_per_dot()));
            let is_new = is_new || former != *packing;
            let columns = match packed {
                Some(packed) => self.unpacker.update(packed, palette, is_new, shown, dots),
                None => update_line(picture.line(line, &mut buffer), palette, is_new, shown, dots),
            };
            let Some(columns) = columns else { continue };
            let area = Area { columns, lines: line..line + 1 };
            match changes.last_mut().filter(|above| above.lines.end == line) {
                Some(above) => *above = above.clone().joined(area),
                None => changes.push(area),
            }
        }
        changes
    }
}

/// Draws the colours that differ from `shown`, or all if `is_new`, and returns their columns.
#[inline(always)]
fn update_line<D: Dot>(
    colours: &[u8],
    palette: &Palette,
    is_new: bool,
    shown: &mut [u8],
    dots: &mut [D],
) -> Option<Range<usize>> {
    let columns = if is_new { 0..dots.len() } else { differing(shown, colours)? };
    shown.copy_from_slice(colours);
    D::convert(&colours[columns.clone()], palette, &mut dots[columns.clone()]);
    Some(columns)
}

/// A range that contains all differences between two lines, or `None` if they are equal.
#[inline(always)]
fn differing(old: &[u8], new: &[u8]) -> Option<Range<usize>> {
    const STEP: usize = 32;
    if old == new {
        return None;
    }
    let steps = || old.chunks(STEP).zip(new.chunks(STEP));
    let first = steps().position(|(old, new)| old != new)?;
    let last = steps().rposition(|(old, new)| old != new)?;
    Some(first * STEP..new.len().min((last + 1) * STEP))
}

/// Draws `picture` as palette indices, and passes its lines to `sink` in bands from the top down.
///
/// A band of text is one row of cells. The page faults of a whole new frame would cost more than drawing it.
pub fn draw_in_bands(picture: &Picture, mut sink: impl FnMut(&[u8])) {
    let Style { cell_height, width, height, is_grid, .. } = picture.style;
    if !is_grid {
        return sink(Framebuffer::of(picture).dots());
    }
    let mut band = Vec::new();
    for (row, top) in (0..height).step_by(cell_height).enumerate() {
        band.resize(width * cell_height.min(height - top), 0);
        let resolved_cells = picture.resolved_row(row);
        for (column, &resolved) in resolved_cells.iter().enumerate() {
            paint_cell(picture, resolved, (column, resolved_cells.len()), &mut band);
        }
        sink(&band);
    }
}

/// Paints one cell into the dots of its row.
#[inline(always)]
fn paint_cell<D: Dot>(picture: &Picture, resolved: ResolvedCell, position: (usize, usize), dots: &mut [D]) {
    match picture.style.cell_width {
        9 => paint::<D, 9>(picture, resolved, position, dots),
        _ => paint::<D, 8>(picture, resolved, position, dots),
    }
}

#[inline(always)]
fn paint<D: Dot, const WIDTH: usize>(
    picture: &Picture,
    resolved: ResolvedCell,
    (column, columns): (usize, usize),
    dots: &mut [D],
) {
    let background = D::of(resolved.background, &picture.style.palette);
    let contrast = background ^ D::of(resolved.foreground, &picture.style.palette);
    let slices = dots.as_chunks_mut::<WIDTH>().0;
    let ninth_contrast = if picture.repeats_eighth_dot(resolved) { contrast } else { D::default() };
    for (line, &bits) in picture.glyph(resolved).iter().enumerate() {
        let Some(slice) = slices.get_mut(line * columns + column) else { break };
        slice[..8].copy_from_slice(&D::expand(bits, background, contrast));
        if WIDTH > 8 {
            slice[WIDTH - 1] = background ^ (ninth_contrast & D::MASKS[usize::from(bits)][7]);
        }
    }
    if resolved.solid_lines != 0 {
        for (number, line) in slices.chunks_mut(columns).enumerate() {
            if resolved.solid_lines >> number & 1 != 0 {
                line[column] = [background ^ contrast; WIDTH];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Config, Machine, Time};

    #[test]
    fn a_live_picture_takes_up_a_start_address_at_the_retrace() {
        let (mut machine, mut framebuffer) =
            (Machine::new(&Config::default()), Framebuffer::<u32>::default());
        machine.pc().board().bios().set_mode(0x0D);
        machine.pc().poke(0xA000, 40, 0x80);
        machine.pc().write_port(0x3D4, 0x0D);
        machine.pc().write_port(0x3D5, 40);
        // The sync begins after 412 lines of 31.78 µs.
        for (micros, lit) in [(13_080, 320), (20, 0)] {
            machine.run_for(Time::from_micros(micros));
            machine.with_video(|video| framebuffer.update(&video.live_picture(machine.now())));
            assert_eq!(framebuffer.dots().iter().position(|&dot| dot != 0), Some(lit));
        }
    }
}
