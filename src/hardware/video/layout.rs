//! How the registers lay memory out as a picture: its size, and where each of its lines comes from.

use super::memory::Order;
use super::registers::{attribute, control, crtc, graphics};
use super::vga::Vga;
use super::{Adapter, Cell, Geometry, Video};

/// No monitor for the MDA or the CGA shows more lines.
const MAX_6845_LINES: usize = 370;

/// What the bytes of one address mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PixelFormat {
    /// A character and its attribute.
    Text,
    /// Sixteen dots of one bit.
    Bits,
    /// Eight dots of two bits.
    Pairs,
    /// Eight dots with a bit in each plane.
    Planes,
    /// Four dots of a byte.
    Bytes,
}

/// Lines are those of the picture, in which a line that the VGA scans twice counts once.
#[derive(Clone, Copy)]
pub struct Layout {
    pub format: PixelFormat,
    /// How many addresses make a line, and how many dots each gives.
    pub addresses: usize,
    pub dots_per_address: usize,
    pub height: usize,
    /// The lines that share their addresses: a row of text, or one line from each bank of the CGA.
    pub row_height: usize,
    /// The bits of a line's number within its row that choose a bank of 8 KB.
    pub bank_bits: usize,
    pub start: usize,
    stride: usize,
    /// The lines of the first row that lie above the picture.
    preset: usize,
    /// The first line that shows address 0 again.
    split: usize,
    /// By how many dots the picture is moved left, above the split and below it.
    panning: [usize; 2],
}

/// Where a line of the picture comes from.
pub struct LineSource {
    pub address: usize,
    pub line_in_row: usize,
    pub panning: usize,
}

impl Layout {
    /// With a dot at each address, and no rows, banks, split or panning.
    pub(super) fn plain(
        format: PixelFormat,
        width: usize,
        height: usize,
        start: usize,
        stride: usize,
    ) -> Self {
        Self {
            format,
            addresses: width,
            dots_per_address: 1,
            height,
            row_height: 1,
            bank_bits: 0,
            start,
            stride,
            preset: 0,
            split: usize::MAX,
            panning: [0; 2],
        }
    }

    pub fn width(&self) -> usize {
        self.addresses * self.dots_per_address
    }

    #[inline(always)]
    pub fn origin(&self, line: usize) -> LineSource {
        let (start, line, panning) = match line.checked_sub(self.split) {
            Some(below) => (0, below, self.panning[1]),
            None => (self.start, line + self.preset, self.panning[0]),
        };
        // A division would take longer than drawing the line.
        let (row, line_in_row) = match self.row_height {
            1 => (line, 0),
            2 => (line / 2, line % 2),
            height => (line / height, line % height),
        };
        LineSource { address: start + row * self.stride, line_in_row, panning }
    }

    /// Whether every cell of text lies where its row and column say.
    pub fn is_grid(&self) -> bool {
        let splits_a_row = self.split < self.height && !self.split.is_multiple_of(self.row_height);
        self.format == PixelFormat::Text && self.preset == 0 && self.panning[0] == 0 && !splits_a_row
    }
}

impl Video {
    pub(super) fn layout(&self) -> Layout {
        match (&self.vga, &self.super_vga) {
            (_, Some(mode)) => mode.layout(),
            (Some(vga), _) => self.vga_layout(vga),
            (None, _) => self.layout_of_6845(),
        }
    }

    fn layout_of_6845(&self) -> Layout {
        let (format, dots_per_address) = match self.adapter {
            Adapter::Mda(_) => (PixelFormat::Text, 9),
            _ if self.mode_control & control::GRAPHICS == 0 => (PixelFormat::Text, 8),
            _ if self.mode_control & control::DOTS_640 == 0 => (PixelFormat::Pairs, 8),
            _ => (PixelFormat::Bits, 16),
        };
        let addresses = self.crtc(crtc::HORIZONTAL_DISPLAYED).max(1);
        let row_height = (self.crtc(crtc::MAX_SCAN_LINE) & 0x1F) + 1;
        Layout {
            format,
            addresses,
            dots_per_address,
            height: ((self.crtc(crtc::ROWS_DISPLAYED) & 0x7F) * row_height).clamp(1, MAX_6845_LINES),
            row_height,
            bank_bits: 1,
            start: self.crtc_word(crtc::START_ADDRESS),
            stride: addresses,
            preset: 0,
            split: usize::MAX,
            panning: [0; 2],
        }
    }

    fn vga_layout(&self, vga: &Vga) -> Layout {
        let (format, dots_per_address) = match vga.graphics(graphics::MODE) {
            _ if !vga.has_attribute_mode(attribute::GRAPHICS) => (PixelFormat::Text, vga.cell_width()),
            mode if mode & graphics::SHIFT_BYTES != 0 => (PixelFormat::Bytes, 4),
            mode if mode & graphics::SHIFT_PAIRS != 0 => (PixelFormat::Pairs, 8),
            _ => (PixelFormat::Planes, 8),
        };
        let bank_bits = !self.crtc(crtc::MODE) & usize::from(crtc::NO_BANKS);
        let scans = (self.crtc(crtc::MAX_SCAN_LINE) & 0x1F) + 1;
        // Without glyphs or banks, the scan lines of a row are all alike.
        let (row_height, alike) =
            if format == PixelFormat::Text || bank_bits != 0 { (scans, 1) } else { (1, scans) };
        let repeats = alike << u8::from(self.has_crtc_bit(crtc::MAX_SCAN_LINE, crtc::DOUBLE_SCAN));
        let line_compare = self.crtc_lines(crtc::LINE_COMPARE, [crtc::LINE_COMPARE_BIT_8, 0])
            | usize::from(self.has_crtc_bit(crtc::MAX_SCAN_LINE, crtc::LINE_COMPARE_BIT_9)) << 9;
        let panning = match (usize::from(vga.attribute(attribute::PANNING) & 15), dots_per_address) {
            (count @ ..8, 9) => count + 1,
            (_, 9) => 0,
            (count, 4) => count % 8 / 2,
            (count, _) => count % 8,
        };
        let (byte_panning, preset) =
            (self.crtc(crtc::PRESET_ROW_SCAN) >> 5 & 3, self.crtc(crtc::PRESET_ROW_SCAN) & 0x1F);
        let stops_at_split = vga.has_attribute_mode(attribute::PANNING_STOPS_AT_SPLIT);
        Layout {
            format,
            addresses: self.crtc(crtc::HORIZONTAL_DISPLAYED) + 1,
            dots_per_address,
            height: (self.crtc_lines(crtc::VERTICAL_DISPLAYED, crtc::DISPLAYED_BITS) + 1).div_ceil(repeats),
            row_height,
            bank_bits,
            start: self.crtc_word(crtc::START_ADDRESS) + byte_panning,
            stride: 2 * self.crtc(crtc::OFFSET),
            preset: preset % row_height,
            split: (line_compare + 1) / repeats,
            panning: [panning, if stops_at_split { 0 } else { panning }],
        }
    }

    /// The width and height of a character.
    pub(super) fn cell_size(&self, layout: &Layout) -> (usize, usize) {
        match layout.format {
            PixelFormat::Text => (layout.dots_per_address, layout.row_height),
            _ => (8, usize::from(self.graphics_font_height).clamp(1, 32)),
        }
    }

    pub fn geometry(&self) -> Geometry {
        let layout = self.layout();
        let (cell_width, cell_height) = self.cell_size(&layout);
        Geometry {
            columns: (layout.width() / cell_width).max(1),
            rows: (layout.height / cell_height).max(1),
            width: layout.width(),
            height: layout.height,
            is_graphics: layout.format != PixelFormat::Text,
        }
    }

    /// The offset in the planes of an address of the CRT controller.
    #[inline]
    pub(super) fn offset_of(&self, address: usize) -> usize {
        address << self.memory.order().shift() & self.memory_size().wrapping_sub(1) & 0xFFFF
    }

    pub(super) fn cells_at(&self, address: usize, count: usize) -> Vec<Cell> {
        let offset = self.offset_of(address);
        if self.memory.order() == Order::Words && offset + 2 * count <= self.memory_size().min(0x1_0000) {
            let pairs = self.memory.chained()[offset..][..2 * count].as_chunks().0;
            return pairs.iter().map(|&[character, attribute]| Cell { character, attribute }).collect();
        }
        let cell = |address| {
            let offset = self.offset_of(address) as u16;
            Cell { character: self.memory.byte(0, offset), attribute: self.memory.byte(1, offset) }
        };
        (address..address + count).map(cell).collect()
    }

    /// The cells that are displayed in a row of a text mode.
    pub fn row(&self, row: usize) -> Vec<Cell> {
        let layout = self.layout();
        self.cells_at(layout.origin(row * layout.row_height).address, layout.addresses)
    }
}
