//! What the adapter puts on the monitor, cell by cell: attributes decoded, blink and cursor applied.

use super::{
    Adapter, COLUMNS, CRTC_CURSOR_ADDRESS, CRTC_CURSOR_END, CRTC_CURSOR_START, CRTC_MAX_SCAN_LINE,
    CRTC_UNDERLINE, Cell, MODE_BLINK, MODE_VIDEO_ON, Phosphor, Video, fonts,
};

/// The IBM 5153 halves the green of dark yellow, which makes colour 6 brown.
const CGA_PALETTE: [u32; 16] = [
    0x000000, 0x0000AA, 0x00AA00, 0x00AAAA, 0xAA0000, 0xAA00AA, 0xAA5500, 0xAAAAAA, 0x555555, 0x5555FF,
    0x55FF55, 0x55FFFF, 0xFF5555, 0xFF55FF, 0xFFFF55, 0xFFFFFF,
];

const MDA_UNDERLINE: usize = 12;

/// Which half of their cycles the cursor and blinking text are in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Phase {
    pub cursor_lit: bool,
    pub text_lit: bool,
}

impl Phase {
    pub const LIT: Self = Self { cursor_lit: true, text_lit: true };
}

/// Everything that decides the dots of one cell. Colours index the picture's palette.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look {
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
    pub height: usize,
    pub palette: [u32; 16],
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
    video: &'a Video,
    font: &'a [u8],
    glyph_stride: usize,
    font_starts: [u16; 2],
    underline: u32,
    blinks: bool,
    phase: Phase,
    /// How each attribute looks with glyph 00.
    attribute_looks: [Look; 256],
    overlay: Option<&'a dyn Overlay>,
    cursor_address: usize,
    cursor_lines: u32,
}

fn monochrome_palette(phosphor: Phosphor) -> [u32; 16] {
    let (normal, bright) = match phosphor {
        Phosphor::Green => (0x00AA00, 0x55FF55),
        Phosphor::Amber => (0xC07800, 0xFFC040),
    };
    std::array::from_fn(|colour| [0, normal, bright][usize::from(colour != 0) + usize::from(colour > 7)])
}

/// The scan lines from `first` to `last`, as bits.
fn lines(first: usize, last: usize) -> u32 {
    u32::MAX << first & u32::MAX >> (31 - last)
}

impl Video {
    pub fn picture(&self, phase: Phase) -> Picture<'_> {
        let raster = self.adapter.raster();
        let (palette, font, underline) = match (&self.vga, self.adapter) {
            (Some(vga), _) => (vga.palette(), &vga.font_plane[..], 1 << (self.crtc(CRTC_UNDERLINE) & 0x1F)),
            (_, Adapter::Mda(phosphor)) => {
                (monochrome_palette(phosphor), fonts::MDA_8X14, 1 << MDA_UNDERLINE)
            }
            _ => (CGA_PALETTE, fonts::CGA_8X8, 0),
        };
        let glyph_stride = if self.vga.is_some() { 32 } else { font.len() / 256 };
        let vga = self.vga.as_ref();
        let is_on = vga.map_or(self.mode_control & MODE_VIDEO_ON != 0, |vga| vga.is_screen_on());
        let style = Style {
            cell_width: vga.map_or(raster.width / COLUMNS, |vga| vga.cell_width()),
            cell_height: vga.map_or(glyph_stride, |_| (self.crtc(CRTC_MAX_SCAN_LINE) & 0x1F) + 1),
            height: raster.height,
            palette: if is_on { palette } else { [0; 16] },
            line_graphics: vga.is_none_or(|vga| vga.has_line_graphics()),
            font_revision: vga.map_or(0, |vga| vga.font_revision),
        };
        let mut picture = Picture {
            style,
            video: self,
            font,
            glyph_stride,
            font_starts: vga.map_or([0; 2], |vga| vga.font_starts()),
            underline,
            blinks: vga.map_or(self.mode_control & MODE_BLINK != 0, |vga| vga.blinks()),
            phase,
            attribute_looks: [Look::default(); 256],
            overlay: None,
            cursor_address: self.crtc_word(CRTC_CURSOR_ADDRESS) & (self.text.len() / 2 - 1),
            cursor_lines: self.cursor_lines(style.cell_height),
        };
        picture.attribute_looks = std::array::from_fn(|attribute| picture.attribute_look(attribute as u8));
        picture
    }

    fn cursor_lines(&self, cell_height: usize) -> u32 {
        let start = self.crtc(CRTC_CURSOR_START);
        let (first, last) = (start & 0x1F, self.crtc(CRTC_CURSOR_END) & 0x1F);
        let is_off = if self.vga.is_some() { start & 0x20 != 0 } else { start & 0x60 == 0x20 };
        let shape = match first > last {
            _ if is_off || first >= cell_height => 0,
            // The 6845 wraps such a cursor into two parts; the VGA shows none.
            true if self.vga.is_none() => lines(first, 31) | lines(0, last),
            _ => lines(first, last),
        };
        shape & lines(0, cell_height - 1)
    }
}

impl<'a> Picture<'a> {
    pub fn under(self, overlay: Option<&'a impl Overlay>) -> Self {
        Self { overlay: overlay.map(|overlay| overlay as &dyn Overlay), ..self }
    }

    pub fn row(&self, row: usize) -> [Cell; COLUMNS] {
        let mut cells = self.video.row(row);
        self.video.lay_pointer_on_cells(row, &mut cells);
        if let Some(overlay) = self.overlay {
            for (column, cell) in cells.iter_mut().enumerate() {
                *cell = overlay.cell(row, column).unwrap_or(*cell);
            }
        }
        cells
    }

    /// Rows of cells, of which the last may be cut off. A font of other than 16 lines changes it.
    pub fn rows(&self) -> usize {
        self.style.height.div_ceil(self.style.cell_height)
    }

    fn cursor_column(&self, row: usize) -> Option<usize> {
        let column =
            self.cursor_address.wrapping_sub(self.video.row_address(row)) & (self.video.text.len() / 2 - 1);
        let is_covered = self.overlay.is_some_and(|overlay| overlay.cell(row, column).is_some());
        (column < COLUMNS && self.cursor_lines != 0 && !is_covered).then_some(column)
    }

    /// The row and column of the cursor, unless it is switched off. It may be between two blinks.
    pub fn cursor(&self) -> Option<(usize, usize)> {
        (0..self.rows()).find_map(|row| Some((row, self.cursor_column(row)?)))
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

    fn attribute_look(&self, attribute: u8) -> Look {
        let (foreground, background) = self.colours(attribute);
        if self.is_blinking(attribute) && !self.phase.text_lit {
            return Look { glyph: Self::NO_GLYPH, foreground, background, solid_lines: 0 };
        }
        let solid_lines = if self.is_underlined(attribute) { self.underline } else { 0 };
        Look { glyph: self.font_starts[usize::from(attribute >> 3 & 1)], foreground, background, solid_lines }
    }

    pub fn looks(&self, row: usize) -> [Look; COLUMNS] {
        let mut looks = self.row(row).map(|Cell { character, attribute }| {
            let look = self.attribute_looks[usize::from(attribute)];
            Look { glyph: look.glyph | u16::from(character), ..look }
        });
        if let Some(column) = self.cursor_column(row).filter(|_| self.phase.cursor_lit) {
            looks[column].solid_lines |= self.cursor_lines;
        }
        looks
    }

    const NO_GLYPH: u16 = u16::MAX;

    /// The first eight dots of each scan line of a glyph.
    pub fn glyph(&self, look: Look) -> &[u8] {
        let start = usize::from(look.glyph) * self.glyph_stride;
        let height = self.style.cell_height;
        self.font.get(start..start + height).unwrap_or(&[0; 32][..height])
    }

    /// Whether the ninth dot repeats the eighth, which joins the line-drawing glyphs C0-DF.
    pub fn extends(&self, look: Look) -> bool {
        self.style.line_graphics && look.glyph & 0xE0 == 0xC0
    }
}
