//! Dots and characters in the graphics modes.
//!
//! Drawing works on strips of eight dots, the width of a character. A strip is the bytes that hold it, the
//! first one lowest, so the same masks serve every mode.

use super::Position;
use super::modes::Mode;
use crate::bios::data_area::CHARACTER_HEIGHT;
use crate::bios::{Bios, rom, vector};
use crate::hardware::cpu::FarPointer;
use crate::hardware::linear;
use crate::hardware::memory::{FRAMEBUFFER_SIZE, LINEAR_FRAMEBUFFER};
use crate::hardware::video::registers::{graphics, port, sequencer};
use crate::hardware::video::{PixelFormat, Video, fonts};

/// In a colour, except in mode 13h.
const XOR: u8 = 0x80;
const ALL_DOTS: u8 = 0xFF;
/// The CGA's odd lines.
const SECOND_BANK: u16 = 0x2000;

type Strip = u64;

/// A page of a graphics mode.
#[derive(Clone, Copy)]
pub struct GraphicsPage {
    mode: Mode,
    start: u16,
    columns: u16,
    font_height: u16,
}

impl GraphicsPage {
    /// This is also the number of bytes in a strip.
    fn bits_per_dot(self) -> u16 {
        match self.mode.kind {
            PixelFormat::Bits | PixelFormat::Text => 1,
            PixelFormat::Pairs => 2,
            PixelFormat::Planes => 4,
            PixelFormat::Bytes => 8,
        }
    }

    fn offset(self, column: u16, y: u16) -> u16 {
        let strips = |line: u16| line.wrapping_mul(self.columns).wrapping_add(column);
        match self.mode.kind {
            PixelFormat::Planes => self.start.wrapping_add(strips(y)),
            PixelFormat::Bytes => strips(y).wrapping_mul(self.bits_per_dot()),
            _ => strips(y / 2).wrapping_mul(self.bits_per_dot()).wrapping_add(y % 2 * SECOND_BANK),
        }
    }

    /// The address of a strip's byte, in a mode that has no planes.
    fn address(self, video: &Video, column: u16, y: u16, index: u16) -> u32 {
        let Some(mode) = video.super_vga() else {
            return linear(self.mode.segment(), self.offset(column, y).wrapping_add(index));
        };
        let offset = u64::from(y) * u64::from(mode.pitch) + 8 * u64::from(column) + u64::from(index);
        LINEAR_FRAMEBUFFER + (offset % FRAMEBUFFER_SIZE as u64) as u32
    }

    fn strip(self, video: &Video, column: u16, y: u16) -> Strip {
        let (offset, mut bytes) = (self.offset(column, y), [0; 8]);
        for (index, byte) in (0..self.bits_per_dot()).zip(&mut bytes) {
            *byte = match self.mode.kind {
                PixelFormat::Planes => video.plane_byte(index.into(), offset),
                _ => video.peek(self.address(video, column, y, index)),
            };
        }
        Strip::from_le_bytes(bytes)
    }

    fn set_strip(self, video: &mut Video, column: u16, y: u16, strip: Strip) {
        let offset = self.offset(column, y);
        for (index, byte) in (0..self.bits_per_dot()).zip(strip.to_le_bytes()) {
            match self.mode.kind {
                PixelFormat::Planes => video.set_plane_byte(index.into(), offset, byte),
                _ => video.poke(self.address(video, column, y, index), byte),
            }
        }
    }

    /// A strip with `colour` where `dots` has a bit, and 0 elsewhere.
    fn coloured(self, dots: u8, colour: u8) -> Strip {
        let set = |bits: u8| (0..8).filter(move |bit| bits >> bit & 1 != 0);
        match self.mode.kind {
            PixelFormat::Bits | PixelFormat::Text => Strip::from(dots * (colour & 1)),
            PixelFormat::Pairs => {
                set(dots).map(|bit| u16::from(colour & 3) << (2 * bit)).sum::<u16>().swap_bytes().into()
            }
            PixelFormat::Planes => set(colour & 15).map(|plane| Strip::from(dots) << (8 * plane)).sum(),
            PixelFormat::Bytes => {
                set(dots).map(|bit| Strip::from(colour) << (8 * bit)).sum::<Strip>().swap_bytes()
            }
        }
    }

    /// Draws `dots` in a colour, and the rest of `covered` in colour 0.
    fn draw(self, video: &mut Video, (column, y): (u16, u16), dots: u8, covered: u8, colour: u8) {
        let (old, new) = (self.strip(video, column, y), self.coloured(dots, colour));
        let is_xored = colour & XOR != 0 && self.mode.kind != PixelFormat::Bytes;
        let strip = if is_xored { old ^ new } else { old & !self.coloured(covered, u8::MAX) | new };
        self.set_strip(video, column, y, strip);
    }

    fn lines_of(self, row: u8) -> std::ops::Range<u16> {
        u16::from(row) * self.font_height..(u16::from(row) + 1) * self.font_height
    }

    pub fn copy_cells(self, video: &mut Video, from: Position, to: Position, count: u8) {
        for (source, target) in self.lines_of(from.row).zip(self.lines_of(to.row)) {
            for step in 0..u16::from(count) {
                let strip = self.strip(video, u16::from(from.column) + step, source);
                self.set_strip(video, u16::from(to.column) + step, target, strip);
            }
        }
    }

    pub fn fill_cells(self, video: &mut Video, start: Position, count: u8, colour: u8) {
        let strip = self.coloured(ALL_DOTS, colour);
        for y in self.lines_of(start.row) {
            for column in (u16::from(start.column)..).take(count.into()) {
                self.set_strip(video, column, y, strip);
            }
        }
    }
}

impl Bios<'_> {
    /// `None` in a text mode.
    pub(super) fn graphics_page(&self, page: u8) -> Option<GraphicsPage> {
        let mode = self.mode();
        let font_height = match mode.kind {
            PixelFormat::Text => return None,
            PixelFormat::Bits | PixelFormat::Pairs => 8,
            PixelFormat::Planes | PixelFormat::Bytes => self.word(CHARACTER_HEIGHT).clamp(1, 32),
        };
        let start = self.page_offset(page % mode.pages);
        Some(GraphicsPage { mode, start, columns: self.columns().into(), font_height })
    }

    /// IBM's BIOS draws through these registers, and programs rely on the values that it leaves in them.
    fn restore_plane_registers(&mut self, surface: GraphicsPage) {
        if surface.mode.kind == PixelFormat::Planes {
            let video = self.video();
            video.write_indexed(port::SEQUENCER, sequencer::MAP_MASK, 0x0F);
            video.write_indexed(port::GRAPHICS, graphics::ENABLE_SET_RESET, 0);
            video.write_indexed(port::GRAPHICS, graphics::ROTATE, 0);
            video.write_indexed(port::GRAPHICS, graphics::BIT_MASK, ALL_DOTS);
        }
    }

    pub(super) fn write_dot(&mut self, page: u8, x: u16, y: u16, colour: u8) {
        let Some(surface) = self.graphics_page(page) else { return };
        let dot = 0x80 >> (x % 8);
        surface.draw(self.video(), (x / 8, y), dot, dot, colour);
        self.restore_plane_registers(surface);
    }

    pub(super) fn read_dot(&mut self, page: u8, x: u16, y: u16) -> Option<u8> {
        let surface = self.graphics_page(page)?;
        let strip = surface.strip(self.video(), x / 8, y);
        let bits = (0..surface.bits_per_dot()).map(|bit| 1 << bit);
        Some(bits.filter(|&bit| strip & surface.coloured(0x80 >> (x % 8), bit) != 0).sum())
    }

    /// The CGA's modes take their upper 128 glyphs from a table of their own.
    fn glyph(&self, surface: GraphicsPage, character: u8) -> Vec<u8> {
        let is_cga_mode = matches!(surface.mode.kind, PixelFormat::Bits | PixelFormat::Pairs);
        let (table, index) = match character.checked_sub(128) {
            Some(index) if is_cga_mode => (self.bus.vector(vector::UPPER_GRAPHICS_FONT), index),
            _ if self.is_vga() => (self.bus.vector(vector::GRAPHICS_FONT), character),
            _ => (rom::LOWER_FONT, character),
        };
        if table == FarPointer::default() {
            // A real CGA would draw the vector table until GRAFTABL is loaded.
            return fonts::CGA_8X8[usize::from(character) * 8..][..8].to_vec();
        }
        let address = table.plus(u16::from(index) * surface.font_height).linear();
        self.bus.peek_bytes(address, surface.font_height.into())
    }

    /// Draws `count` copies from `start` on, as far as the screen goes.
    pub(super) fn draw_characters(
        &mut self,
        surface: GraphicsPage,
        start: Position,
        character: u8,
        colour: u8,
        count: u16,
    ) {
        let glyph = self.glyph(surface, character);
        let last_row = usize::from(self.last_row().max(start.row));
        let (first, columns) = (usize::from(start.index(self.columns())), usize::from(surface.columns));
        for index in (first..(last_row + 1) * columns).take(count.into()) {
            for (y, &dots) in surface.lines_of((index / columns) as u8).zip(&glyph) {
                surface.draw(self.video(), ((index % columns) as u16, y), dots, ALL_DOTS, colour);
            }
        }
        self.restore_plane_registers(surface);
    }

    /// The character whose glyph has the dots that are not of colour 0, or else 0.
    pub(super) fn read_character(&self, surface: GraphicsPage, position: Position) -> u8 {
        let lit = |y| {
            let strip = surface.strip(&self.bus.devices.video, position.column.into(), y);
            (0..8).map(|bit| 1 << bit).filter(|&dot| strip & surface.coloured(dot, u8::MAX) != 0).sum()
        };
        let dots: Vec<u8> = surface.lines_of(position.row).map(lit).collect();
        (0..=255).find(|&character| self.glyph(surface, character) == dots).unwrap_or(0)
    }
}
