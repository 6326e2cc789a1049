//! Programming an adapter for 80x25 text. This needs no data area, so a terminal's screen shares it.

use crate::hardware::clock::Time;
use crate::hardware::linear;
use crate::hardware::video::{Adapter, CRTC_UNDERLINE, Cell, Video, fonts};

/// 80 columns, video on, blinking on.
pub const TEXT_MODE_CONTROL: u8 = 0x29;

const MDA_CRTC: &[u8] = &[0x61, 0x50, 0x52, 0x0F, 0x19, 0x06, 0x19, 0x19, 0x02, 0x0D];
const CGA_CRTC: &[u8] = &[0x71, 0x50, 0x5A, 0x0A, 0x1F, 0x06, 0x19, 0x1C, 0x02, 0x07];
const VGA_CRTC: &[u8] = &[
    0x5F, 0x4F, 0x50, 0x82, 0x55, 0x81, 0xBF, 0x1F, 0x00, 0x4F, 0x0D, 0x0E, 0x00, 0x00, 0x00, 0x00, 0x9C,
    0x8E, 0x8F, 0x28, 0x1F, 0x96, 0xB9, 0xA3, 0xFF,
];

/// The sixteen palette registers, then mode, overscan, plane enable, panning and colour select.
const COLOUR_ATTRIBUTES: [u8; 21] =
    [0, 1, 2, 3, 4, 5, 0x14, 7, 0x38, 0x39, 0x3A, 0x3B, 0x3C, 0x3D, 0x3E, 0x3F, 0x0C, 0, 0x0F, 8, 0];
const MONOCHROME_ATTRIBUTES: [u8; 21] =
    [0, 8, 8, 8, 8, 8, 8, 8, 0x10, 0x18, 0x18, 0x18, 0x18, 0x18, 0x18, 0x18, 0x0E, 0, 0x0F, 8, 0];

pub fn crtc_port(monochrome: bool) -> u16 {
    if monochrome { 0x3B4 } else { 0x3D4 }
}

pub fn text_segment(monochrome: bool) -> u16 {
    if monochrome { 0xB000 } else { 0xB800 }
}

pub fn character_height(adapter: Adapter) -> u8 {
    match adapter {
        Adapter::Mda(_) => 14,
        Adapter::Cga => 8,
        Adapter::Vga => 16,
    }
}

/// The cursor that a mode begins with, as programs give a shape.
pub fn usual_cursor(adapter: Adapter) -> u16 {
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

pub fn set_registers(video: &mut Video, monochrome: bool) {
    let port = crtc_port(monochrome);
    let crtc = match video.adapter() {
        Adapter::Mda(_) => MDA_CRTC,
        Adapter::Cga => CGA_CRTC,
        Adapter::Vga => VGA_CRTC,
    };
    let is_vga = video.adapter() == Adapter::Vga;
    if is_vga {
        reset_vga(video, monochrome);
    } else {
        video.write_port(port + 4, TEXT_MODE_CONTROL);
    }
    for (index, &byte) in (0..).zip(crtc) {
        video.write_indexed(port, index, byte);
    }
    if is_vga && monochrome {
        // The underline moves from below the cell to its last line.
        video.write_indexed(port, CRTC_UNDERLINE, 0x0F);
    }
}

pub fn clear(video: &mut Video, monochrome: bool) {
    let start = linear(text_segment(monochrome), 0);
    video.poke(start, Cell::BLANK.character);
    video.poke(start + 1, Cell::BLANK.attribute);
    // Each copy doubles the blank part, up to all 32 KB.
    for power in 1..15 {
        video.copy(start, start + (1 << power), 1 << power);
    }
}

fn reset_vga(video: &mut Video, monochrome: bool) {
    video.write_port(0x3C2, if monochrome { 0x66 } else { 0x67 });
    for (index, byte) in (0..).zip([0x03, 0x00, 0x03, 0x00, 0x02]) {
        video.write_indexed(0x3C4, index, byte);
    }
    for (index, byte) in [(0, 0), (1, 0), (2, 0), (3, 0), (7, 0x0F), (8, 0xFF)] {
        video.write_indexed(0x3CE, index, byte);
    }
    reset_palette(video, monochrome);
    load_font(video, fonts::VGA_8X16.chunks(16), 0, 0, monochrome);
}

fn reset_palette(video: &mut Video, monochrome: bool) {
    // Reading the status port makes 3C0h expect an index.
    let expect_index = |video: &mut Video| video.read_port(crtc_port(monochrome) + 6, Time::ZERO);
    expect_index(video);
    for (index, byte) in (0..).zip(if monochrome { MONOCHROME_ATTRIBUTES } else { COLOUR_ATTRIBUTES }) {
        video.write_port(0x3C0, index);
        video.write_port(0x3C0, byte);
    }
    video.write_port(0x3C0, 0x20);
    expect_index(video);
    video.write_port(0x3C6, 0xFF);
    video.write_port(0x3C8, 0);
    for entry in 0..=255u8 {
        for bit in [2, 1, 0] {
            // The first 64 are the EGA's colours, rgbRGB, or its two monochrome signals in bits 3 and 4.
            let component = match entry {
                64.. => 0,
                _ if monochrome => [0, 0x2A, 0, 0x3F][usize::from(entry >> 3 & 3)],
                _ => (entry >> bit & 1) * 0x2A + (entry >> (bit + 3) & 1) * 0x15,
            };
            video.write_port(0x3C9, component);
        }
    }
}

/// Copies glyphs into the VGA's font `block`, from glyph `first` on.
pub fn load_font<'a>(
    video: &mut Video,
    glyphs: impl Iterator<Item = &'a [u8]>,
    first: u16,
    block: u8,
    monochrome: bool,
) {
    let block_start = u32::from(block & 3) * 0x4000 + u32::from(block >> 2 & 1) * 0x2000;
    // Plane 2 alone, in sequence, at A000:0000.
    map_planes(video, [0x04, 0x07], [0x02, 0x00, 0x04]);
    for (number, glyph) in (u32::from(first)..).zip(glyphs) {
        for (offset, &bits) in (block_start + number * 32..).zip(glyph) {
            video.poke(0xA_0000 + (offset & 0xFFFF), bits);
        }
    }
    // Back to characters and attributes, at B000 or B800.
    map_planes(video, [0x03, 0x03], [0x00, 0x10, if monochrome { 0x0A } else { 0x0E }]);
}

fn map_planes(video: &mut Video, [map_mask, memory_mode]: [u8; 2], graphics: [u8; 3]) {
    video.write_indexed(0x3C4, 2, map_mask);
    video.write_indexed(0x3C4, 4, memory_mode);
    for (index, byte) in (4..).zip(graphics) {
        video.write_indexed(0x3CE, index, byte);
    }
}
