//! INT 10h functions 0B and 10: palette registers, the DAC and the blink switch.

use super::Bios;
use super::data_area::{COLOUR_SELECT, CRTC_PORT, MODE_CONTROL};
use crate::hardware::video::MODE_BLINK;

pub(super) const ATTRIBUTE_MODE: u8 = 0x10;
pub(super) const OVERSCAN: u8 = 0x11;
pub(super) const COLOUR_PAGE: u8 = 0x14;

impl Bios<'_> {
    /// Reading the status port makes 3C0h expect an index.
    fn select_attribute_register(&mut self, index: u8) {
        self.bus.read_port(self.word(CRTC_PORT).wrapping_add(6));
        self.bus.write_port(0x3C0, index);
    }

    pub(super) fn set_attribute_register(&mut self, index: u8, byte: u8) {
        self.select_attribute_register(index & 0x1F);
        self.bus.write_port(0x3C0, byte);
        self.select_attribute_register(0x20);
        self.bus.read_port(self.word(CRTC_PORT).wrapping_add(6));
    }

    pub(super) fn attribute_register(&mut self, index: u8) -> u8 {
        self.select_attribute_register(index & 0x1F);
        let byte = self.bus.read_port(0x3C1);
        self.set_attribute_register(index, byte);
        byte
    }

    pub(super) fn set_attribute_mode_bit(&mut self, bit: u8, on: bool) {
        let mode = self.attribute_register(ATTRIBUTE_MODE);
        self.set_attribute_register(ATTRIBUTE_MODE, mode & !bit | if on { bit } else { 0 });
    }

    /// Chooses what attribute bit 7 means: blinking, or a bright background.
    pub fn set_blink(&mut self, blink: bool) {
        self.set_bits(MODE_CONTROL, MODE_BLINK, blink);
        if self.is_vga() {
            self.set_attribute_mode_bit(0x08, blink);
        } else {
            self.bus.write_port(self.word(CRTC_PORT).wrapping_add(4), self.byte(MODE_CONTROL));
        }
    }

    /// The border lies outside the framebuffer, so only the registers show this.
    pub(super) fn set_border(&mut self, colour: u8) {
        self.set_byte(COLOUR_SELECT, self.byte(COLOUR_SELECT) & 0xE0 | colour & 0x1F);
        if self.is_vga() {
            self.set_attribute_register(OVERSCAN, colour & 7 | (colour & 8) << 1);
        }
    }

    pub(super) fn set_dac(&mut self, entry: u8, rgb: [u8; 3]) {
        self.bus.write_port(0x3C8, entry);
        rgb.into_iter().for_each(|component| self.bus.write_port(0x3C9, component));
    }

    pub(super) fn dac(&mut self, entry: u8) -> [u8; 3] {
        self.bus.write_port(0x3C7, entry);
        std::array::from_fn(|_| self.bus.read_port(0x3C9))
    }

    /// Replaces a DAC entry with its grey: 30% red, 59% green, 11% blue.
    pub(super) fn make_grey(&mut self, entry: u8) {
        let [red, green, blue] = self.dac(entry).map(u32::from);
        self.set_dac(entry, [((77 * red + 151 * green + 28 * blue + 0x80) >> 8) as u8; 3]);
    }
}
