//! INT 10h by its registers.

use super::data_area::VIDEO_CONTROL;
use super::palette::{ATTRIBUTE_MODE, COLOUR_PAGE, OVERSCAN};
use super::registers::pair;
use super::rom::{ROM_8X8, ROM_8X14, ROM_8X16, VIDEO_SEGMENT};
use super::{Answer, Bios, Position, Registers, Screen, Window};
use crate::hardware::linear;

fn position(register: u16) -> Position {
    let [row, column] = register.to_be_bytes();
    Position { row, column }
}

impl Bios<'_> {
    pub(super) fn video_call(&mut self, registers: &mut Registers) -> Answer {
        let ([ah, al], [bh, bl]) = (registers.ax.to_be_bytes(), registers.bx.to_be_bytes());
        let window = Window { top_left: position(registers.cx), bottom_right: position(registers.dx) };
        let cursor = self.cursor(bh);
        match ah {
            0x00 => self.set_mode(al),
            0x01 => self.set_cursor_shape(registers.cx),
            0x02 if bh < 8 => self.set_cursor(bh, position(registers.dx)),
            0x03 => (registers.cx, registers.dx) = (self.cursor_shape(), pair(cursor.row, cursor.column)),
            0x05 => self.select_page(al),
            0x06 => self.screen().scroll(window, al.into(), bh),
            0x07 => self.screen().scroll(window, -i16::from(al), bh),
            0x08 => {
                let cell = self.on_page(bh).cell(cursor);
                registers.ax = pair(cell.attribute, cell.character);
            }
            0x09 | 0x0A => self.on_page(bh).write_cells(cursor, al, (ah == 0x09).then_some(bl), registers.cx),
            0x0B if bh == 0 => self.set_border(bl),
            0x0E => self.screen().teletype(al, None),
            0x0F => {
                let (mode, columns, page) = self.mode();
                (registers.ax, registers.bx) = (pair(columns, mode), pair(page, bl));
            }
            0x10 if al == 0x03 => self.set_blink(bl & 1 != 0),
            0x10 if self.is_vga() => self.palette_call(registers),
            0x11 if self.is_vga() => self.font_call(registers),
            // 256 KB of memory, and the switch settings of a colour display.
            0x12 if self.is_vga() && bl == 0x10 => (registers.bx, registers.cx) = (0x0003, 0x0009),
            0x12 if self.is_vga() && bl == 0x34 => {
                self.set_bits(VIDEO_CONTROL, 1, al != 0);
                registers.ax = 0x1212;
            }
            0x13 => self.write_string(registers),
            0x1A if self.is_vga() && al == 0 => (registers.ax, registers.bx) = (0x1A1A, 0x0008),
            // Programs try the later cards' functions to find out which card this is.
            0x02 | 0x0B | 0x10..=0x12 | 0x1A.. => {}
            _ => return Answer::Unknown,
        }
        Answer::Done
    }

    /// AL bit 0 leaves the cursor after the string; bit 1 says that attributes alternate with characters.
    fn write_string(&mut self, registers: &Registers) {
        let [page, attribute] = registers.bx.to_be_bytes();
        let (before, has_attributes) = (self.cursor(page), registers.ax & 2 != 0);
        self.set_cursor(page, position(registers.dx));
        for index in 0..registers.cx {
            let offset = registers.bp.wrapping_add(index << u8::from(has_attributes));
            let [character, own] = self.bus.peek_word(linear(registers.es, offset)).to_le_bytes();
            self.on_page(page).teletype(character, Some(if has_attributes { own } else { attribute }));
        }
        if registers.ax & 1 == 0 {
            self.set_cursor(page, before);
        }
    }

    fn palette_call(&mut self, registers: &mut Registers) {
        let Registers { ax, bx, cx, dx, es, .. } = *registers;
        let [bh, bl] = bx.to_be_bytes();
        let table = |offset: u16| linear(es, dx.wrapping_add(offset));
        let palette_and_overscan = (0..).zip((0..16).chain([OVERSCAN]));
        let dac_entries = (0..cx.min(256)).map(|index| (3 * index, bl.wrapping_add(index as u8)));
        match ax as u8 {
            0x00 if bl <= COLOUR_PAGE => self.set_attribute_register(bl, bh),
            0x01 => self.set_attribute_register(OVERSCAN, bh),
            0x02 => palette_and_overscan
                .for_each(|(at, index)| self.set_attribute_register(index, self.bus.peek(table(at)))),
            0x07 if bl <= COLOUR_PAGE => registers.bx = pair(self.attribute_register(bl), bl),
            0x08 => registers.bx = pair(self.attribute_register(OVERSCAN), bl),
            0x09 => palette_and_overscan.for_each(|(at, index)| {
                let byte = self.attribute_register(index);
                self.bus.poke(table(at), byte);
            }),
            0x10 => self.set_dac(bl, [(dx >> 8) as u8, (cx >> 8) as u8, cx as u8]),
            0x12 => dac_entries.for_each(|(at, entry)| {
                self.set_dac(entry, [0, 1, 2].map(|part| self.bus.peek(table(at + part))))
            }),
            0x13 if bl == 0 => self.set_attribute_mode_bit(0x80, bh & 1 != 0),
            0x13 => {
                let sixteen_pages = self.attribute_register(ATTRIBUTE_MODE) & 0x80 != 0;
                self.set_attribute_register(COLOUR_PAGE, if sixteen_pages { bh } else { bh << 2 } & 0x0F);
            }
            0x15 => {
                let [red, green, blue] = self.dac(bl);
                (registers.dx, registers.cx) = (pair(red, dx as u8), pair(green, blue));
            }
            0x17 => dac_entries.for_each(|(at, entry)| {
                (at..).zip(self.dac(entry)).for_each(|(at, component)| self.bus.poke(table(at), component));
            }),
            0x18 => self.bus.write_port(0x3C6, bl),
            0x19 => registers.bx = pair(bh, self.bus.read_port(0x3C6)),
            0x1A => {
                let sixteen_pages = self.attribute_register(ATTRIBUTE_MODE) >> 7;
                let select = self.attribute_register(COLOUR_PAGE) & 0x0F;
                registers.bx = pair(if sixteen_pages == 1 { select } else { select >> 2 }, sixteen_pages);
            }
            0x1B => dac_entries.for_each(|(_, entry)| self.make_grey(entry)),
            _ => {}
        }
    }

    fn font_call(&mut self, registers: &mut Registers) {
        let (function, [bh, bl]) = (registers.ax as u8, registers.bx.to_be_bytes());
        let rom = |offset, height| (linear(VIDEO_SEGMENT, offset), height, 0, 256);
        let (source, height, first, count) = match function {
            0x00 | 0x10 => (linear(registers.es, registers.bp), bh, registers.dx, registers.cx),
            0x01 | 0x11 => rom(ROM_8X14, 14),
            0x02 | 0x12 => rom(ROM_8X8, 8),
            0x04 | 0x14 => rom(ROM_8X16, 16),
            0x03 => return self.bus.write_indexed(0x3C4, 3, bl),
            0x30 => {
                let (height, last_row) = self.font_size();
                (registers.cx, registers.dx) = (height, registers.dx & 0xFF00 | u16::from(last_row));
                registers.es = VIDEO_SEGMENT;
                return registers.bp = match bh {
                    0 | 4 => ROM_8X8 + 128 * 8,
                    2 => ROM_8X14,
                    3 => ROM_8X8,
                    _ => ROM_8X16,
                };
            }
            _ => return,
        };
        self.load_font(source, height, first, count, bl);
        if function & 0x10 != 0 {
            self.set_character_height(height);
        }
    }
}
