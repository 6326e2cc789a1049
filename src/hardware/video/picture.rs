//! What the adapter puts on the monitor, and its text cell by cell: attributes decoded, blink and cursor applied.

use super::layout::Layout;
use super::registers::{attribute, control, crtc};
use super::{Adapter, Cell, Geometry, Palette, Phase, Video, fonts};
use crate::hardware::clock::Time;

const MDA_UNDERLINE: usize = 12;
const VGA_GLYPH_SIZE: usize = 32;

/// Everything that decides the dots of one cell. Colours index the picture's palette.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ResolvedCell {
    pub glyph: u16,
    pub foreground: u8,
    pub background: u8,
    /// One bit for each scan line that the underline or the cursor fills.
    pub solid_lines: u32,
}

/// What all cells of a picture have in common.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub cell_width: usize,
    pub cell_height: usize,
    pub width: usize,
    pub height: usize,
    pub palette: Palette,
    /// Whether the picture is a grid of [`ResolvedCell`]s. Any other has to be drawn by [`Picture::line`].
    pub is_grid: bool,
    line_graphics: bool,
    font_revision: u64,
}

/// Cells that a front end lays over the picture. They never reach video memory.
pub trait Overlay {
    /// The cell that covers this place, if one does.
    fn cell(&self, row: usize, column: usize) -> Option<Cell>;
}

pub struct Picture<'a> {
    pub style: Style,
    pub(super) video: &'a Video,
    pub(super) layout: Layout,
    pub(super) overlay: Option<&'a dyn Overlay>,
    font: &'a [u8],
    glyph_stride: usize,
    font_starts: [u16; 2],
    underline: u32,
    blinks: bool,
    pub phase: Phase,
    /// Each attribute, resolved with glyph 00.
    resolved_attributes: [ResolvedCell; 256],
    cursor_lines: u32,
    /// All the dots, where a raster effect has given the lines palettes of their own.
    pub(super) recoloured: Option<Vec<u8>>,
}

/// The scan lines from `first` to `last`, as bits.
fn lines(first: usize, last: usize) -> u32 {
    u32::MAX << first & u32::MAX >> (31 - last)
}

impl Video {
    pub fn picture(&self, phase: Phase) -> Picture<'_> {
        let (vga, layout) = (self.vga.as_ref(), self.layout());
        let (font, glyph_stride, underline) = match self.adapter {
            Adapter::Vga => (self.memory.fonts(), VGA_GLYPH_SIZE, 1 << (self.crtc(crtc::UNDERLINE) & 0x1F)),
            Adapter::Mda(_) => (fonts::MDA_8X14, fonts::height(fonts::MDA_8X14), 1 << MDA_UNDERLINE),
            Adapter::Cga => (fonts::CGA_8X8, fonts::height(fonts::CGA_8X8), 0),
        };
        let (cell_width, cell_height) = self.cell_size(&layout);
        let is_grid = layout.is_grid() && cell_height <= glyph_stride;
        let style = Style {
            cell_width,
            cell_height,
            width: layout.width(),
            height: layout.height,
            palette: self.palette(layout.format),
            is_grid,
            line_graphics: vga.is_none_or(|vga| vga.has_attribute_mode(attribute::LINE_GRAPHICS)),
            font_revision: if is_grid { self.memory.font_revision() } else { 0 },
        };
        let mut picture = Picture {
            style,
            video: self,
            layout,
            overlay: None,
            font,
            glyph_stride,
            font_starts: vga.map_or([0; 2], |vga| vga.font_starts()),
            underline,
            blinks: vga.map_or(self.mode_control & control::BLINK != 0, |vga| {
                vga.has_attribute_mode(attribute::BLINK)
            }),
            phase,
            resolved_attributes: [ResolvedCell::default(); 256],
            cursor_lines: 0,
            recoloured: None,
        };
        if !self.geometry().is_graphics {
            picture.cursor_lines = self.cursor_lines(cell_height);
            picture.resolved_attributes =
                std::array::from_fn(|attribute| picture.resolve_attribute(attribute as u8));
        }
        picture
    }

    /// The picture for a capture.
    pub fn picture_at(&self, now: Time) -> Picture<'_> {
        self.picture(self.phase(now)).with_raster_effects(now)
    }

    /// The picture for a live front end. Games that scroll set the start address in one frame and the
    /// panning for it in the next, so graphics keep the old address for as long as a monitor would.
    pub fn live_picture(&self, now: Time) -> Picture<'_> {
        let mut picture = self.picture(self.phase(now));
        if let Some(old_start) =
            self.old_start(now).filter(|_| self.geometry().is_graphics && self.super_vga.is_none())
        {
            picture.layout.start = picture.layout.start - self.crtc_word(crtc::START_ADDRESS) + old_start;
        }
        picture.with_raster_effects(now)
    }

    fn cursor_lines(&self, cell_height: usize) -> u32 {
        let start = self.crtc(crtc::CURSOR_START);
        let (first, last) = (start & 0x1F, self.crtc(crtc::CURSOR_END) & 0x1F);
        let is_off = if self.vga.is_some() { start & 0x20 != 0 } else { start & 0x60 == 0x20 };
        if is_off || first >= cell_height {
            return 0;
        }
        // The 6845 wraps a cursor that ends above its start into two parts; the VGA shows none.
        let wraps = first > last && self.vga.is_none();
        let shape = if wraps { lines(first, 31) | lines(0, last) } else { lines(first, last) };
        shape & lines(0, cell_height - 1)
    }
}

impl<'a> Picture<'a> {
    pub fn with_overlay(self, overlay: Option<&'a impl Overlay>) -> Self {
        let is_grid = self.style.is_grid && !(overlay.is_some() && self.geometry().has_tiny_rows());
        let overlay = overlay.map(|overlay| overlay as &dyn Overlay);
        Self { overlay, style: Style { is_grid, ..self.style }, ..self }
    }

    pub fn geometry(&self) -> Geometry {
        self.video.geometry()
    }

    /// The cell of the overlay that covers this place, if one does.
    pub fn overlay_cell(&self, row: usize, column: usize) -> Option<Cell> {
        self.overlay?.cell(row, column)
    }

    fn row_address(&self, row: usize) -> usize {
        self.layout.origin(row * self.layout.row_height).address
    }

    /// A row of a text mode, under the pointer and the overlay.
    pub fn row(&self, row: usize) -> Vec<Cell> {
        let mut cells = self.video.cells_at(self.row_address(row), self.layout.addresses);
        self.video.draw_pointer_on_cells(row, &mut cells);
        if let Some(overlay) = self.overlay {
            for (column, cell) in cells.iter_mut().enumerate() {
                *cell = overlay.cell(row, column).unwrap_or(*cell);
            }
        }
        cells
    }

    /// How many cells after `address` the cursor stands, unless it is switched off.
    pub(super) fn cursor_after(&self, address: usize) -> Option<usize> {
        let distance = self.video.crtc_word(crtc::CURSOR_ADDRESS).wrapping_sub(address) & 0xFFFF;
        (self.cursor_lines != 0).then(|| self.video.offset_of(distance) >> self.video.memory.order().shift())
    }

    fn cursor_column(&self, row: usize) -> Option<usize> {
        let column = self.cursor_after(self.row_address(row))?;
        (column < self.layout.addresses && self.overlay_cell(row, column).is_none()).then_some(column)
    }

    /// The row and column of the cursor, unless it is switched off. It may be between two blinks.
    pub fn cursor(&self) -> Option<(usize, usize)> {
        (0..self.geometry().rows).find_map(|row| Some((row, self.cursor_column(row)?)))
    }

    /// The foreground and background colours of an attribute.
    pub fn colours(&self, attribute: u8) -> (u8, u8) {
        let background = attribute >> 4 & if self.blinks { 7 } else { 15 };
        if !self.video.adapter.is_monochrome() {
            return (attribute & 15, background);
        }
        // The MDA knows two special pairs, black on black and reverse. All else is light on black.
        match attribute & 0x77 {
            0x00 => (0, 0),
            0x70 => (0, background),
            _ => (7 | attribute & 8, 0),
        }
    }

    pub fn is_blinking(&self, attribute: u8) -> bool {
        self.blinks && attribute & 0x80 != 0
    }

    pub fn is_underlined(&self, attribute: u8) -> bool {
        let colour_bits = if self.video.adapter.is_monochrome() { 0x07 } else { 0x77 };
        attribute & colour_bits == 1 && self.underline & lines(0, self.style.cell_height - 1) != 0
    }

    fn resolve_attribute(&self, attribute: u8) -> ResolvedCell {
        let (foreground, background) = self.colours(attribute);
        if self.is_blinking(attribute) && !self.phase.text_lit {
            return ResolvedCell { glyph: Self::NO_GLYPH, foreground, background, solid_lines: 0 };
        }
        let solid_lines = if self.is_underlined(attribute) { self.underline } else { 0 };
        let glyph = self.font_starts[usize::from(attribute >> 3 & 1)];
        ResolvedCell { glyph, foreground, background, solid_lines }
    }

    pub fn resolved_row(&self, row: usize) -> Vec<ResolvedCell> {
        self.resolve_cells(&self.row(row), self.cursor_column(row))
    }

    pub(super) fn resolve_cells(&self, cells: &[Cell], cursor: Option<usize>) -> Vec<ResolvedCell> {
        let resolve = |cell: &Cell| {
            let resolved = self.resolved_attributes[usize::from(cell.attribute)];
            ResolvedCell { glyph: resolved.glyph | u16::from(cell.character), ..resolved }
        };
        let mut resolved_cells: Vec<ResolvedCell> = cells.iter().map(resolve).collect();
        if self.phase.cursor_lit
            && let Some(resolved) = cursor.and_then(|column| resolved_cells.get_mut(column))
        {
            resolved.solid_lines |= self.cursor_lines;
        }
        resolved_cells
    }

    const NO_GLYPH: u16 = u16::MAX;

    /// The first eight dots of each scan line of a glyph.
    pub fn glyph(&self, resolved: ResolvedCell) -> &[u8] {
        let start = usize::from(resolved.glyph) * self.glyph_stride;
        let height = self.style.cell_height.min(self.glyph_stride);
        self.font.get(start..start + height).unwrap_or(&[0; VGA_GLYPH_SIZE][..height])
    }

    /// Whether the ninth dot repeats the eighth, which joins the line-drawing glyphs C0-DF.
    pub fn repeats_eighth_dot(&self, resolved: ResolvedCell) -> bool {
        self.style.line_graphics && resolved.glyph & 0xE0 == 0xC0
    }
}
