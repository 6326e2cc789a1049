//! INT 10h.

mod colours;
mod drawing;
mod font;
mod mode;
mod modes;
mod options;
mod page;
mod palette;
mod screen;
mod setup;
mod vesa;

pub use screen::{Position, StandaloneScreen, TextScreen, Window};

use super::registers::pair;
use super::{Bios, CallStatus, Registers, rom};
use crate::hardware::linear;
use crate::hardware::video::{Adapter, Video};

/// The numbers in AH.
pub mod function {
    pub const SET_MODE: u8 = 0x00;
    pub const SET_CURSOR_SHAPE: u8 = 0x01;
    pub const SET_CURSOR: u8 = 0x02;
    pub const GET_CURSOR: u8 = 0x03;
    pub const READ_LIGHT_PEN: u8 = 0x04;
    pub const SELECT_PAGE: u8 = 0x05;
    pub const SCROLL_UP: u8 = 0x06;
    pub const SCROLL_DOWN: u8 = 0x07;
    pub const READ_CELL: u8 = 0x08;
    pub const WRITE_CELLS: u8 = 0x09;
    pub const WRITE_CHARACTERS: u8 = 0x0A;
    pub const SET_CGA_COLOURS: u8 = 0x0B;
    pub const WRITE_DOT: u8 = 0x0C;
    pub const READ_DOT: u8 = 0x0D;
    pub const TELETYPE: u8 = 0x0E;
    pub const GET_MODE: u8 = 0x0F;
    pub const PALETTE: u8 = 0x10;
    pub const FONT: u8 = 0x11;
    pub const OPTIONS: u8 = 0x12;
    pub const WRITE_STRING: u8 = 0x13;
    pub const DISPLAY_CODE: u8 = 0x1A;
    pub const STATE: u8 = 0x1B;
    pub const VESA: u8 = 0x4F;
}

fn position(register: u16) -> Position {
    let [row, column] = register.to_be_bytes();
    Position { row, column }
}

impl Bios<'_> {
    pub fn adapter(&self) -> Adapter {
        self.bus.devices.video.adapter()
    }

    fn is_vga(&self) -> bool {
        self.adapter() == Adapter::Vga
    }

    fn video(&mut self) -> &mut Video {
        &mut self.bus.devices.video
    }

    pub(super) fn video_call(&mut self, registers: &mut Registers) -> CallStatus {
        let ([ah, al], [bh, bl]) = (registers.ax.to_be_bytes(), registers.bx.to_be_bytes());
        let Registers { cx, dx, .. } = *registers;
        let window = Window { top_left: position(cx), bottom_right: position(dx) };
        let cursor = self.on_page(bh).cursor();
        // Text keeps its attributes where graphics need a colour.
        let colour = self.is_graphics_mode().then_some(bl);
        match ah {
            function::SET_MODE => self.set_mode(al),
            function::SET_CURSOR_SHAPE => self.set_cursor_shape(cx),
            function::SET_CURSOR if bh < 8 => self.set_cursor(bh, position(dx)),
            function::SET_CURSOR => {}
            function::GET_CURSOR => {
                let cursor = self.cursor(bh);
                registers.cx = self.cursor_shape();
                registers.dx = pair(cursor.row, cursor.column);
            }
            // The light pen is never triggered.
            function::READ_LIGHT_PEN => registers.set_ah(0),
            function::SELECT_PAGE => self.select_page(al),
            function::SCROLL_UP => self.screen().scroll(window, al.into(), bh),
            function::SCROLL_DOWN => self.screen().scroll(window, -i16::from(al), bh),
            function::READ_CELL => {
                let cell = self.on_page(bh).cell(cursor);
                registers.ax = pair(cell.attribute, cell.character);
            }
            function::WRITE_CELLS => self.on_page(bh).write_cells(cursor, al, Some(bl), cx),
            function::WRITE_CHARACTERS => self.on_page(bh).write_cells(cursor, al, colour, cx),
            function::SET_CGA_COLOURS => self.set_cga_colours(bh, bl),
            function::WRITE_DOT => self.write_dot(bh, cx, dx, al),
            function::READ_DOT => registers.set_al(self.read_dot(bh, cx, dx).unwrap_or(al)),
            function::TELETYPE => self.screen().teletype(al, colour),
            function::GET_MODE => {
                registers.ax = pair(self.columns(), self.mode_as_set());
                registers.bx = pair(self.page(), bl);
            }
            function::PALETTE => self.palette_call(registers),
            function::FONT if self.is_vga() => self.font_call(registers),
            function::OPTIONS if self.is_vga() => self.options_call(registers),
            function::WRITE_STRING => self.write_string(registers),
            function::DISPLAY_CODE if self.is_vga() => self.display_code_call(registers),
            function::STATE if self.is_vga() && registers.bx == 0 => self.state_call(registers),
            function::VESA if self.is_vga() && rom::has(self.bus, rom::VESA_WINDOW) => {
                self.vesa_call(registers)
            }
            // Programs try the later cards' functions to find out which card this is. Registers that come
            // back unchanged mean "unsupported", as for saving the state (1Ch).
            function::FONT | function::OPTIONS | function::DISPLAY_CODE.. => {}
            _ => return CallStatus::Unknown,
        }
        CallStatus::Done
    }

    /// AL bit 0 leaves the cursor after the string; bit 1 says that attributes alternate with characters.
    fn write_string(&mut self, registers: &Registers) {
        let [page, attribute] = registers.bx.to_be_bytes();
        let (before, has_attributes) = (self.on_page(page).cursor(), registers.ax & 2 != 0);
        self.on_page(page).move_cursor(position(registers.dx));
        for index in 0..registers.cx {
            let offset = registers.bp.wrapping_add(index << u8::from(has_attributes));
            let [character, own] = self.bus.peek_word(linear(registers.es, offset)).to_le_bytes();
            self.on_page(page).teletype(character, Some(if has_attributes { own } else { attribute }));
        }
        if registers.ax & 1 == 0 {
            self.on_page(page).move_cursor(before);
        }
    }
}
