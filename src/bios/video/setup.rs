//! Programming an adapter for a mode. This needs no data area, so a terminal's screen shares it.

use super::colours::default_colour;
use super::modes::Mode;
use crate::hardware::clock::Time;
use crate::hardware::linear;
use crate::hardware::video::registers::{attribute, crtc, port};
use crate::hardware::video::{Adapter, Cell, PixelFormat, Video};

const FONT_PLANE: usize = 2;
const GLYPH_SIZE: u16 = 32;

/// The cursor that a mode begins with, as programs give a shape.
pub fn default_cursor(adapter: Adapter) -> u16 {
    if adapter.is_monochrome() { 0x0B0C } else { 0x0607 }
}

/// A VGA takes a shape within eight lines as meant for the CGA, and fits it to its taller cell.
pub fn fitted_cursor(shape: u16, height: u8) -> u16 {
    let [first, last] = shape.to_be_bytes();
    u16::from_be_bytes(match last.checked_sub(first) {
        _ if height <= 8 || first >= 8 || last >= 8 || last <= 3 => [first, last],
        None => [first, last],
        Some(thickness @ 0..=2) => [height - 2 - thickness, height - 2],
        Some(_) if first <= 2 => [first, height - 1],
        Some(_) => [height / 2, height - 1],
    })
}

/// The port that lies at `offset` among the sixteen of the CRT controller.
pub fn port_beside(crtc_port: u16, offset: u16) -> u16 {
    crtc_port & 0x3F0 | offset
}

/// All but the VGA's colours.
pub fn set_registers(video: &mut Video, mode: Mode) {
    video.set_graphics_font_height(mode.character_height());
    if video.adapter() != Adapter::Vga {
        write_all(video, mode.crtc_port(), &mode.crtc_of_6845());
        video.write_port(port_beside(mode.crtc_port(), port::MODE_CONTROL), mode.control());
        video.write_port(port_beside(mode.crtc_port(), port::COLOUR_SELECT), mode.colour_select());
        return;
    }
    video.write_port(port::MISCELLANEOUS, mode.miscellaneous());
    write_all(video, port::SEQUENCER, &mode.sequencer());
    write_all(video, port::GRAPHICS, &mode.graphics());
    // This lifts the protection of the first registers.
    video.write_indexed(mode.crtc_port(), crtc::VERTICAL_SYNC_END, 0);
    write_all(video, mode.crtc_port(), &mode.crtc());
    write_attributes(video, mode.crtc_port(), attribute::MODE, &mode.attributes());
    if mode.kind == PixelFormat::Text {
        load_font(video, mode.font().chunks(mode.character_height().into()), 0, 0);
    }
}

fn write_all(video: &mut Video, port: u16, bytes: &[u8]) {
    for (index, &byte) in (0..).zip(bytes) {
        video.write_indexed(port, index, byte);
    }
}

/// Reading the status port makes the attribute controller expect an index.
pub fn expect_attribute_index(video: &mut Video, crtc_port: u16) {
    video.read_port(port_beside(crtc_port, port::STATUS), Time::ZERO);
}

pub fn write_attributes(video: &mut Video, crtc_port: u16, first: u8, bytes: &[u8]) {
    expect_attribute_index(video, crtc_port);
    for (index, &byte) in (first..=0x1F).zip(bytes) {
        video.write_port(port::ATTRIBUTE, index);
        video.write_port(port::ATTRIBUTE, byte);
    }
    video.write_port(port::ATTRIBUTE, attribute::PALETTE_TO_SCREEN);
    expect_attribute_index(video, crtc_port);
}

/// Loads a VGA's palette registers and DAC. Each colour goes through `adjust`.
pub fn load_colours(video: &mut Video, mode: Mode, adjust: fn([u8; 3]) -> [u8; 3]) {
    write_attributes(video, mode.crtc_port(), 0, &mode.palette());
    video.write_port(port::DAC_MASK, 0xFF);
    video.write_port(port::DAC_WRITE_INDEX, 0);
    for component in (0..=255).flat_map(|entry| adjust(default_colour(mode, entry))) {
        video.write_port(port::DAC_DATA, component);
    }
}

pub fn clear(video: &mut Video, mode: Mode) {
    const SMALLEST_MEMORY: usize = 0x1000;
    if mode.kind != PixelFormat::Text {
        video.clear_memory();
        return;
    }
    let blanks = [Cell::BLANK.character, Cell::BLANK.attribute].repeat(SMALLEST_MEMORY / 2);
    let mut address = linear(mode.segment(), 0);
    while video.write_flat(address, &blanks) {
        address += SMALLEST_MEMORY as u32;
    }
}

/// Copies glyphs into the VGA's font `block`, from glyph `first` on.
pub fn load_font<'a>(video: &mut Video, glyphs: impl Iterator<Item = &'a [u8]>, first: u16, block: u8) {
    let block_start = u16::from(block & 3) * 0x4000 + u16::from(block >> 2 & 1) * 0x2000;
    let mut start = block_start.wrapping_add(first.wrapping_mul(GLYPH_SIZE));
    for glyph in glyphs {
        for (line, &bits) in (0..).zip(glyph) {
            video.set_plane_byte(FONT_PLANE, start.wrapping_add(line), bits);
        }
        start = start.wrapping_add(GLYPH_SIZE);
    }
}
