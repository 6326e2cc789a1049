//! Function 00: setting a mode.

use super::modes::Mode;
use super::options::{SWITCHES, flag};
use super::{colours, setup};
use crate::bios::data_area::{
    CHARACTER_HEIGHT, COLOUR_SELECT, CRTC_PORT, CURSORS, LAST_ROW, MODE_CONTROL, PAGE_SIZE, SCREEN_COLUMNS,
    VGA_FLAGS, VIDEO_CONTROL, VIDEO_MODE, VIDEO_SWITCHES,
};
use crate::bios::{Bios, rom, vector};
use crate::hardware::video::{PixelFormat, SuperVga};

/// In a request for a mode, and in the data area's video control byte.
const KEEP_MEMORY: u8 = 0x80;
/// In the video control byte.
const MEMORY_256_KB: u8 = 0x60;

impl Bios<'_> {
    /// Sets 80x25 text, with all options as they are at power-on.
    pub fn start_video(&mut self) {
        if self.is_vga() {
            self.set_byte(VIDEO_SWITCHES, SWITCHES);
            self.set_byte(VGA_FLAGS, flag::AT_POWER_ON);
        }
        self.set_mode(Mode::default_text(self.adapter()).number);
    }

    /// A mode that the adapter lacks is ignored.
    pub fn set_mode(&mut self, request: u8) {
        if let Some(mode) = Mode::find(self.adapter(), request & !KEEP_MEMORY) {
            self.enter_mode(mode, request & KEEP_MEMORY != 0, None);
        }
    }

    pub(super) fn enter_mode(&mut self, mut mode: Mode, keeps_memory: bool, super_vga: Option<SuperVga>) {
        self.video().set_super_vga(super_vga);
        if self.is_vga() && mode.kind == PixelFormat::Text {
            mode.lines = self.text_lines().max(if mode.is_monochrome() { 350 } else { 200 });
        }
        self.set_byte(VIDEO_MODE, mode.number);
        self.set_word(CRTC_PORT, mode.crtc_port());
        self.set_word(SCREEN_COLUMNS, mode.columns.into());
        self.set_word(PAGE_SIZE, mode.page_size);
        self.set_byte(MODE_CONTROL, mode.control());
        self.set_byte(COLOUR_SELECT, mode.colour_select());
        setup::set_registers(self.video(), mode);
        if self.is_vga() {
            self.finish_vga_mode(mode, u8::from(keeps_memory) * KEEP_MEMORY);
        }
        if !keeps_memory || !self.is_vga() {
            setup::clear(self.video(), mode);
        }
        for page in 0..8 {
            self.set_word(CURSORS + 2 * page, 0);
        }
        self.set_cursor_shape(setup::default_cursor(self.adapter()));
        self.select_page(0);
    }

    fn finish_vga_mode(&mut self, mode: Mode, keep_memory: u8) {
        // Programs detect an EGA or VGA by any of these bytes.
        let height = mode.character_height();
        self.set_byte(LAST_ROW, (mode.lines / u16::from(height) - 1) as u8);
        self.set_word(CHARACTER_HEIGHT, height.into());
        self.set_byte(VIDEO_CONTROL, MEMORY_256_KB | keep_memory);
        let font_height = if mode.kind == PixelFormat::Text { 8 } else { height };
        self.bus.set_vector(vector::GRAPHICS_FONT, rom::font(font_height));
        if !self.has_vga_flag(flag::KEEPS_COLOURS) {
            let adjust = if self.has_vga_flag(flag::GREYS) { colours::grey } else { |colour| colour };
            setup::load_colours(self.video(), mode, adjust);
        }
    }

    /// The mode that the data area names, with its usual number of lines.
    pub(super) fn mode(&self) -> Mode {
        if let Some(mode) = self.bus.devices.video.super_vga() {
            return Mode::super_vga(mode);
        }
        Mode::find(self.adapter(), self.byte(VIDEO_MODE))
            .unwrap_or_else(|| Mode::default_text(self.adapter()))
    }

    pub fn is_graphics_mode(&self) -> bool {
        self.mode().kind != PixelFormat::Text
    }

    /// The mode's number, with the bit that kept the memory.
    pub(super) fn mode_as_set(&self) -> u8 {
        self.byte(VIDEO_MODE) | self.byte(VIDEO_CONTROL) & KEEP_MEMORY
    }
}
