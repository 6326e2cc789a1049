//! Functions 0B and 10: the CGA's colours, the palette registers, the DAC and the blink switch.

use super::options::flag;
use super::{colours, setup};
use crate::bios::data_area::{COLOUR_SELECT, MODE_CONTROL};
use crate::bios::registers::pair;
use crate::bios::{Bios, Registers};
use crate::hardware::linear;
use crate::hardware::video::registers::{attribute, colour_select, control, port};

// The numbers in AL.
const SET_REGISTER: u8 = 0x00;
const SET_OVERSCAN: u8 = 0x01;
const SET_ALL_REGISTERS: u8 = 0x02;
const SET_BLINK: u8 = 0x03;
const GET_REGISTER: u8 = 0x07;
const GET_OVERSCAN: u8 = 0x08;
const GET_ALL_REGISTERS: u8 = 0x09;
const SET_DAC_ENTRY: u8 = 0x10;
const SET_DAC_BLOCK: u8 = 0x12;
const SET_COLOUR_PAGE: u8 = 0x13;
const GET_DAC_ENTRY: u8 = 0x15;
const GET_DAC_BLOCK: u8 = 0x17;
const SET_DAC_MASK: u8 = 0x18;
const GET_DAC_MASK: u8 = 0x19;
const GET_COLOUR_PAGE: u8 = 0x1A;
const MAKE_GREY: u8 = 0x1B;

impl Bios<'_> {
    pub(super) fn palette_call(&mut self, registers: &mut Registers) {
        let Registers { bx, cx, dx, es, .. } = *registers;
        let [bh, bl] = bx.to_be_bytes();
        let table = |offset: u16| linear(es, dx.wrapping_add(offset));
        let palette_and_overscan = (0..).map(table).zip((0..16).chain([attribute::OVERSCAN]));
        let dac_entries = (0..cx.min(256))
            .map(|index| ([0, 1, 2].map(|part| table(3 * index + part)), bl.wrapping_add(index as u8)));
        match registers.al() {
            SET_BLINK => self.set_blink(bl & 1 != 0),
            _ if !self.is_vga() => {}
            SET_REGISTER if bl <= attribute::COLOUR_SELECT => self.set_attribute_register(bl, bh),
            SET_OVERSCAN => self.set_attribute_register(attribute::OVERSCAN, bh),
            SET_ALL_REGISTERS => {
                for (address, index) in palette_and_overscan {
                    self.set_attribute_register(index, self.bus.peek(address));
                }
            }
            GET_REGISTER if bl <= attribute::COLOUR_SELECT => {
                registers.bx = pair(self.attribute_register(bl), bl)
            }
            GET_OVERSCAN => registers.bx = pair(self.attribute_register(attribute::OVERSCAN), bl),
            GET_ALL_REGISTERS => {
                for (address, index) in palette_and_overscan {
                    let byte = self.attribute_register(index);
                    self.bus.poke(address, byte);
                }
            }
            SET_DAC_ENTRY => self.set_dac(bl, [(dx >> 8) as u8, (cx >> 8) as u8, cx as u8]),
            SET_DAC_BLOCK => {
                for (addresses, entry) in dac_entries {
                    self.set_dac(entry, addresses.map(|address| self.bus.peek(address)));
                }
            }
            SET_COLOUR_PAGE if bl == 0 => self.set_attribute_mode_bit(attribute::SIXTEEN_PAGES, bh & 1 != 0),
            SET_COLOUR_PAGE => {
                let select = if self.has_sixteen_pages() { bh } else { bh << 2 };
                self.set_attribute_register(attribute::COLOUR_SELECT, select & 0x0F);
            }
            GET_DAC_ENTRY => {
                let [red, green, blue] = self.dac(bl);
                registers.dx = pair(red, dx as u8);
                registers.cx = pair(green, blue);
            }
            GET_DAC_BLOCK => {
                for (addresses, entry) in dac_entries {
                    for (address, component) in addresses.into_iter().zip(self.dac(entry)) {
                        self.bus.poke(address, component);
                    }
                }
            }
            SET_DAC_MASK => self.bus.write_port(port::DAC_MASK, bl),
            GET_DAC_MASK => registers.bx = pair(bh, self.bus.read_port(port::DAC_MASK)),
            GET_COLOUR_PAGE => {
                let select = self.attribute_register(attribute::COLOUR_SELECT) & 0x0F;
                registers.bx = if self.has_sixteen_pages() { pair(select, 1) } else { pair(select >> 2, 0) };
            }
            MAKE_GREY => {
                for (_, entry) in dac_entries {
                    let grey = colours::grey(self.dac(entry));
                    self.set_dac(entry, grey);
                }
            }
            _ => {}
        }
    }

    fn set_attribute_register(&mut self, index: u8, byte: u8) {
        let crtc_port = self.crtc_port();
        setup::write_attributes(self.video(), crtc_port, index, &[byte]);
    }

    fn attribute_register(&mut self, index: u8) -> u8 {
        let crtc_port = self.crtc_port();
        setup::expect_attribute_index(self.video(), crtc_port);
        self.bus.write_port(port::ATTRIBUTE, index | attribute::PALETTE_TO_SCREEN);
        setup::expect_attribute_index(self.video(), crtc_port);
        self.bus.read_port(port::ATTRIBUTE_READ)
    }

    fn set_attribute_mode_bit(&mut self, bit: u8, on: bool) {
        let mode = self.attribute_register(attribute::MODE);
        self.set_attribute_register(attribute::MODE, mode & !bit | if on { bit } else { 0 });
    }

    fn has_sixteen_pages(&mut self) -> bool {
        self.attribute_register(attribute::MODE) & attribute::SIXTEEN_PAGES != 0
    }

    /// Chooses what attribute bit 7 means: blinking, or a bright background.
    pub fn set_blink(&mut self, blink: bool) {
        self.set_bits(MODE_CONTROL, control::BLINK, blink);
        if self.is_vga() {
            self.set_attribute_mode_bit(attribute::BLINK, blink);
        } else {
            let port = setup::port_beside(self.crtc_port(), port::MODE_CONTROL);
            self.bus.write_port(port, self.byte(MODE_CONTROL));
        }
    }

    /// `what` is 0 for the colour of the border and the background, and 1 for one of the two palettes.
    pub(super) fn set_cga_colours(&mut self, what: u8, value: u8) {
        match what {
            0 => self.set_byte(COLOUR_SELECT, self.byte(COLOUR_SELECT) & 0xE0 | value & 0x1F),
            _ => self.set_bits(COLOUR_SELECT, colour_select::CYAN_AND_MAGENTA, value & 1 != 0),
        }
        let select = self.byte(COLOUR_SELECT);
        if !self.is_vga() {
            self.bus.write_port(setup::port_beside(self.crtc_port(), port::COLOUR_SELECT), select);
            return;
        }
        // A VGA imitates that register with its palette, which has intensity in bit 4.
        let background = value & 7 | (value & 8) << 1;
        if what == 0 {
            self.set_attribute_register(attribute::OVERSCAN, background);
        }
        if !self.is_graphics_mode() {
            return;
        }
        if what == 0 {
            self.set_attribute_register(0, background);
        }
        let blue = u8::from(select & colour_select::CYAN_AND_MAGENTA != 0);
        for colour in 1..=3 {
            self.set_attribute_register(colour, select & colour_select::BRIGHT | colour << 1 | blue);
        }
    }

    pub(super) fn set_dac(&mut self, entry: u8, colour: [u8; 3]) {
        let colour = if self.has_vga_flag(flag::GREYS) { colours::grey(colour) } else { colour };
        self.bus.write_port(port::DAC_WRITE_INDEX, entry);
        for component in colour {
            self.bus.write_port(port::DAC_DATA, component);
        }
    }

    pub(super) fn dac(&mut self, entry: u8) -> [u8; 3] {
        self.bus.write_port(port::DAC_READ_INDEX, entry);
        std::array::from_fn(|_| self.bus.read_port(port::DAC_DATA))
    }
}
