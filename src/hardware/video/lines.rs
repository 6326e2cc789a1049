//! The picture line by line, a byte for each dot: graphics, and text that is panned or scrolled by part of a cell.

use super::layout::{LineSource, PixelFormat};
use super::memory::Order;
use super::registers::attribute;
use super::{Picture, ROWS, fonts};

/// The banks of the CGA's graphics are this far apart, and memory wraps only at a multiple of it.
const BANK_SIZE: usize = 0x2000;
const ONE_IN_EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// A [`PackedLine`] has a multiple of this many dots.
pub const PACKED_BLOCK: usize = 64;

/// A line of graphics as it lies in memory, with the leftmost dot in the highest bits.
#[derive(Clone, Copy)]
pub enum PackedLine<'a> {
    Bits(&'a [u8]),
    Pairs(&'a [u8]),
    Bytes(&'a [u8]),
    Planes([&'a [u8]; 4]),
}

impl PackedLine<'_> {
    pub fn bits_per_dot(self) -> u8 {
        match self {
            Self::Bits(_) => 1,
            Self::Pairs(_) => 2,
            Self::Planes(_) => 4,
            Self::Bytes(_) => 8,
        }
    }
}

/// For each byte, its dots of `8 / DOTS` bits from left to right.
const fn unpacked<const DOTS: usize>() -> [[u8; DOTS]; 256] {
    let (mut table, bits) = ([[0; DOTS]; 256], 8 / DOTS);
    let mut at = 0;
    while at < 256 * DOTS {
        let (byte, dot) = (at / DOTS, at % DOTS);
        table[byte][dot] = (byte >> (8 - bits * (dot + 1)) & ((1 << bits) - 1)) as u8;
        at += 1;
    }
    table
}

static BITS: [[u8; 8]; 256] = unpacked();
static PAIRS: [[u8; 4]; 256] = unpacked();

#[inline(always)]
fn unpack<const DOTS: usize>(bytes: &[u8], table: &[[u8; DOTS]; 256], dots: &mut [u8]) {
    for (dots, &byte) in dots.as_chunks_mut().0.iter_mut().zip(bytes) {
        *dots = table[usize::from(byte)];
    }
}

/// Combines the bytes of the four planes into dots.
#[inline(always)]
fn combine(format: PixelFormat, planes: [&[u8]; 4], enabled: u8, dots: &mut [u8]) {
    let [first, second, third, fourth] = planes;
    let across = first.iter().zip(second).zip(third.iter().zip(fourth));
    let across = across.map(|((&first, &second), (&third, &fourth))| [first, second, third, fourth]);
    if format == PixelFormat::Bytes {
        for (dots, bytes) in dots.as_chunks_mut().0.iter_mut().zip(across) {
            *dots = bytes;
        }
        return;
    }
    let bits = |byte: u8| u64::from_le_bytes(BITS[usize::from(byte)]);
    let pairs = |byte: u8| u64::from(u32::from_le_bytes(PAIRS[usize::from(byte)]));
    let enabled = u64::from(enabled) * ONE_IN_EACH_BYTE;
    for (dots, [first, second, third, fourth]) in dots.as_chunks_mut().0.iter_mut().zip(across) {
        let eight = match format {
            PixelFormat::Pairs => pairs(first) | pairs(second) << 32,
            _ => bits(first) + 2 * bits(second) + 4 * (bits(third) + 2 * bits(fourth)),
        };
        *dots = (eight & enabled).to_le_bytes();
    }
}

#[inline(always)]
pub fn combine_planes(planes: [&[u8]; 4], dots: &mut [u8]) {
    combine(PixelFormat::Planes, planes, 15, dots);
}

impl Picture<'_> {
    /// The line's memory, if that alone decides its dots, as in the modes of the BIOS.
    #[inline(always)]
    pub fn packed_line(&self, line: usize) -> Option<PackedLine<'_>> {
        let (layout, memory) = (&self.layout, &self.video.memory);
        let origin = layout.origin(line);
        let (offset, length) = (self.offset_in_bank(origin.address, &origin), layout.addresses);
        let chained_length = length << memory.order().shift();
        let room = match layout.bank_bits {
            0 => self.video.memory_size().saturating_sub(offset),
            _ => BANK_SIZE - offset % BANK_SIZE,
        };
        let is_plain = origin.panning == 0 && layout.width().is_multiple_of(PACKED_BLOCK);
        let is_covered =
            self.overlay.is_some() || self.recoloured.is_some() || self.video.has_pointer_on(line);
        if !is_plain || is_covered {
            return None;
        }
        if self.video.super_vga.is_some() {
            return self.video.super_vga_line(origin.address).map(PackedLine::Bytes);
        }
        if chained_length > room {
            return None;
        }
        let chained = &memory.chained()[offset..][..chained_length];
        let plane = |number| &memory.plane(number)[offset..][..length];
        match (layout.format, memory.order()) {
            (PixelFormat::Bits, Order::Words) => Some(PackedLine::Bits(chained)),
            (PixelFormat::Pairs, Order::Words) => Some(PackedLine::Pairs(chained)),
            (PixelFormat::Bytes, Order::Doublewords) => Some(PackedLine::Bytes(chained)),
            // The VGA's mode 6.
            (PixelFormat::Planes, Order::Bytes) if self.highest_dot() == 1 => {
                Some(PackedLine::Bits(plane(0)))
            }
            (PixelFormat::Planes, Order::Bytes) if self.highest_dot() == 15 => {
                Some(PackedLine::Planes([plane(0), plane(1), plane(2), plane(3)]))
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn offset_in_bank(&self, address: usize, origin: &LineSource) -> usize {
        let bank_bits = self.layout.bank_bits;
        self.video.offset_of(address) & !(bank_bits * BANK_SIZE)
            | ((origin.line_in_row & bank_bits) * BANK_SIZE)
    }

    /// The dots of a line, under the pointer and the overlay. They are built in `buffer`.
    #[inline(always)]
    pub fn line<'b>(&self, line: usize, buffer: &'b mut Vec<u8>) -> &'b [u8] {
        let dots = self.raw_line(line, buffer);
        match &self.recoloured {
            Some(all) => dots.copy_from_slice(&all[line * dots.len()..][..dots.len()]),
            None => self.video.draw_pointer_on_dots(line, dots, self.highest_dot() & 15),
        }
        if self.overlay.is_some() {
            self.draw_overlay_on_dots(line, dots);
        }
        dots
    }

    #[inline(always)]
    pub(super) fn raw_line<'b>(&self, line: usize, buffer: &'b mut Vec<u8>) -> &'b mut [u8] {
        let origin = self.layout.origin(line);
        // Panning brings in dots of one more address.
        let addresses = self.layout.addresses + usize::from(origin.panning > 0);
        buffer.resize(addresses * self.layout.dots_per_address, 0);
        match (self.layout.format, self.video.super_vga_line(origin.address)) {
            (_, Some(dots)) => buffer.copy_from_slice(dots),
            (PixelFormat::Text, _) => self.draw_text(line, &origin, buffer),
            _ => self.draw_graphics(&origin, buffer),
        }
        &mut buffer[origin.panning..][..self.layout.width()]
    }

    /// The highest colour number in the mode.
    #[inline(always)]
    pub(super) fn highest_dot(&self) -> u8 {
        match (self.layout.format, &self.video.vga) {
            (PixelFormat::Bits, _) => 1,
            (PixelFormat::Pairs, _) => 3,
            (PixelFormat::Planes, Some(vga)) => vga.attribute(attribute::PLANE_ENABLE) & 15,
            (PixelFormat::Bytes, _) => 255,
            _ => 15,
        }
    }

    #[inline(always)]
    fn draw_graphics(&self, origin: &LineSource, mut dots: &mut [u8]) {
        let (layout, memory) = (&self.layout, &self.video.memory);
        let shift = memory.order().shift();
        let (mut address, mut left) = (origin.address, layout.addresses + usize::from(origin.panning > 0));
        while left > 0 {
            let offset = self.offset_in_bank(address, origin);
            let count = left.min((BANK_SIZE - offset % BANK_SIZE) >> shift);
            let (run, rest) = dots.split_at_mut(count * layout.dots_per_address);
            let chained = &memory.chained()[offset..][..count << shift];
            match (layout.format, memory.order()) {
                (PixelFormat::Bytes, Order::Doublewords) => run.copy_from_slice(chained),
                (PixelFormat::Pairs, Order::Words) => unpack(chained, &PAIRS, run),
                (PixelFormat::Bits, _) => unpack(chained, &BITS, run),
                (format, Order::Bytes) => {
                    let plane = |number| &memory.plane(number)[offset..][..count];
                    combine(format, [plane(0), plane(1), plane(2), plane(3)], self.highest_dot(), run);
                }
                _ => self.draw_scattered(offset, count, run),
            }
            address += count;
            left -= count;
            dots = rest;
        }
    }

    /// For a format that the controller steps through in another order than any mode of the BIOS does.
    fn draw_scattered(&self, offset: usize, count: usize, dots: &mut [u8]) {
        let memory = &self.video.memory;
        let offsets = (offset..).step_by(1 << memory.order().shift()).take(count);
        let planes: [Vec<u8>; 4] = std::array::from_fn(|plane| {
            offsets.clone().map(|offset| memory.byte(plane, offset as u16)).collect()
        });
        combine(self.layout.format, planes.each_ref().map(Vec::as_slice), self.highest_dot(), dots);
    }

    fn draw_text(&self, line: usize, origin: &LineSource, dots: &mut [u8]) {
        let width = self.style.cell_width;
        let mut cells = self.video.cells_at(origin.address, dots.len() / width);
        self.video.draw_pointer_on_cells(line / self.style.cell_height, &mut cells);
        let resolved_cells = self.resolve_cells(&cells, self.cursor_after(origin.address));
        for (dots, resolved) in dots.chunks_mut(width).zip(resolved_cells) {
            let bits = self.glyph(resolved).get(origin.line_in_row).copied().unwrap_or(0);
            let nine_bits = match resolved.solid_lines >> origin.line_in_row & 1 {
                0 => u16::from(bits) << 1 | u16::from(bits & u8::from(self.repeats_eighth_dot(resolved))),
                _ => u16::MAX,
            };
            draw_bits(nine_bits, resolved.foreground, resolved.background, dots);
        }
    }

    /// The overlay is drawn in a font of the ROM, and in the palette's darkest and lightest colours.
    fn draw_overlay_on_dots(&self, line: usize, dots: &mut [u8]) {
        let Some(overlay) = self.overlay else { return };
        let (width, mut height) = (self.style.cell_width, self.style.cell_height);
        if height < fonts::height(fonts::CGA_8X8) {
            height = (self.style.height / ROWS).max(1);
        }
        let fitting = fonts::GRAPHICS_FONTS.into_iter().rfind(|font| fonts::height(font) <= height);
        let font = fitting.unwrap_or(fonts::CGA_8X8);
        let highest = if self.recoloured.is_some() { u8::MAX } else { self.highest_dot() };
        let mut extremes = None;
        for (column, dots) in dots.chunks_mut(width).enumerate() {
            let Some(cell) = overlay.cell(line / height, column) else { continue };
            let (dark, light) = *extremes.get_or_insert_with(|| self.style.palette.extremes(highest));
            let is_reversed = cell.attribute >> 4 > cell.attribute & 15;
            let (foreground, background) = if is_reversed { (dark, light) } else { (light, dark) };
            let glyph = &font[usize::from(cell.character) * fonts::height(font)..][..fonts::height(font)];
            let bits = glyph.get(line % height).copied().unwrap_or(0);
            draw_bits(u16::from(bits) << 1, foreground, background, dots);
        }
    }
}

/// The leftmost dot is bit 8.
fn draw_bits(nine_bits: u16, foreground: u8, background: u8, dots: &mut [u8]) {
    for (x, dot) in dots.iter_mut().enumerate() {
        *dot = if nine_bits << x & 0x100 != 0 { foreground } else { background };
    }
}
