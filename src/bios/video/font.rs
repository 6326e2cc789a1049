//! Function 11: the fonts of a VGA's text modes, and those that the BIOS draws with in graphics.

use super::setup;
use crate::bios::data_area::{CHARACTER_HEIGHT, LAST_ROW, PAGE_SIZE};
use crate::bios::registers::pair;
use crate::bios::{Bios, Registers, rom, vector};
use crate::hardware::cpu::FarPointer;
use crate::hardware::video::registers::{crtc, port, sequencer};

// The numbers in AL.
const LOAD_OWN: u8 = 0x00;
const LOAD_8X14: u8 = 0x01;
const LOAD_8X8: u8 = 0x02;
const SELECT_BLOCKS: u8 = 0x03;
const LOAD_8X16: u8 = 0x04;
/// Added to one of the loading functions, it also fits the rows to the font.
const AND_FIT_ROWS: u8 = 0x10;
const SET_UPPER_GRAPHICS: u8 = 0x20;
const GRAPHICS_OWN: u8 = 0x21;
const GRAPHICS_8X14: u8 = 0x22;
const GRAPHICS_8X8: u8 = 0x23;
const GRAPHICS_8X16: u8 = 0x24;
const INFORMATION: u8 = 0x30;

/// As many as fill the font plane.
const MAX_GLYPHS: u16 = 2048;

impl Bios<'_> {
    pub(super) fn font_call(&mut self, registers: &mut Registers) {
        let own = FarPointer::new(registers.es, registers.bp);
        match registers.al() {
            SELECT_BLOCKS => {
                self.video().write_indexed(port::SEQUENCER, sequencer::CHARACTER_MAP, registers.bx as u8)
            }
            SET_UPPER_GRAPHICS => self.bus.set_vector(vector::UPPER_GRAPHICS_FONT, own),
            GRAPHICS_OWN => self.set_graphics_font(own, registers.cx as u8, registers),
            GRAPHICS_8X14 => self.set_graphics_font(rom::font(14), 14, registers),
            GRAPHICS_8X8 => self.set_graphics_font(rom::font(8), 8, registers),
            GRAPHICS_8X16 => self.set_graphics_font(rom::font(16), 16, registers),
            INFORMATION => self.font_information(registers),
            // In a graphics mode the font plane holds part of the picture.
            _ if self.is_graphics_mode() => {}
            _ => self.load_text_font(registers),
        }
    }

    fn load_text_font(&mut self, registers: &Registers) {
        let [own_height, block] = registers.bx.to_be_bytes();
        let (source, height, first, count) = match registers.al() & !AND_FIT_ROWS {
            LOAD_OWN => (FarPointer::new(registers.es, registers.bp), own_height, registers.dx, registers.cx),
            LOAD_8X14 => (rom::font(14), 14, 0, 256),
            LOAD_8X8 => (rom::font(8), 8, 0, 256),
            LOAD_8X16 => (rom::font(16), 16, 0, 256),
            _ => return,
        };
        let bytes =
            self.bus.peek_bytes(source.linear(), usize::from(count.min(MAX_GLYPHS)) * usize::from(height));
        setup::load_font(self.video(), bytes.chunks(usize::from(height.max(1))), first, block);
        if registers.al() & AND_FIT_ROWS != 0 {
            self.set_character_height(height.clamp(2, 32));
        }
    }

    /// Fits the rows and the cursor to a font of another height.
    fn set_character_height(&mut self, height: u8) {
        let port = self.crtc_port();
        let kept = self.bus.read_indexed(port, crtc::MAX_SCAN_LINE) & 0xE0;
        self.video().write_indexed(port, crtc::MAX_SCAN_LINE, kept | (height - 1));
        if self.mode().is_monochrome() {
            self.video().write_indexed(port, crtc::UNDERLINE, height - 1);
        }
        let rows = self.video().geometry().rows.min(256);
        self.set_word(CHARACTER_HEIGHT, height.into());
        self.set_byte(LAST_ROW, (rows - 1) as u8);
        self.set_word(PAGE_SIZE, (rows * 2 * usize::from(self.columns())).next_multiple_of(0x100) as u16);
        let last_line = if height > 8 { height - 2 } else { height - 1 };
        self.set_cursor_shape(pair(last_line.saturating_sub(1), last_line));
    }

    /// BL chooses the number of rows, or leaves it to DL.
    fn set_graphics_font(&mut self, glyphs: FarPointer, height: u8, registers: &Registers) {
        let rows = match registers.bx as u8 {
            0 => registers.dx as u8,
            1 => 14,
            3 => 43,
            _ => 25,
        };
        self.bus.set_vector(vector::GRAPHICS_FONT, glyphs);
        self.set_word(CHARACTER_HEIGHT, height.into());
        self.set_byte(LAST_ROW, rows.wrapping_sub(1));
        self.video().set_graphics_font_height(height);
    }

    /// BH chooses the font whose address is wanted.
    fn font_information(&mut self, registers: &mut Registers) {
        let font = match registers.bx >> 8 {
            0 => self.bus.vector(vector::UPPER_GRAPHICS_FONT),
            1 => self.bus.vector(vector::GRAPHICS_FONT),
            2 => rom::font(14),
            3 => rom::font(8),
            4 => rom::UPPER_FONT,
            // 5 and 7 ask for a list of glyphs for cells of nine dots. Glyph 00 serves as an empty one.
            _ => rom::font(16),
        };
        registers.es = font.segment;
        registers.bp = font.offset;
        registers.cx = self.word(CHARACTER_HEIGHT);
        registers.dx = registers.dx & 0xFF00 | u16::from(self.byte(LAST_ROW));
    }
}
