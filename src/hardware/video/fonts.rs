//! The character ROMs: 256 glyphs each, one byte a scan line, the leftmost dot in bit 7.

pub const VGA_8X16: &[u8] = include_bytes!("../../../fonts/vga-8x16.rom");
pub const EGA_8X14: &[u8] = include_bytes!("../../../fonts/ega-8x14.rom");
pub const MDA_8X14: &[u8] = include_bytes!("../../../fonts/mda-8x14.rom");
pub const CGA_8X8: &[u8] = include_bytes!("../../../fonts/cga-8x8.rom");

/// The fonts that a BIOS draws with in graphics modes, the smallest first.
pub const GRAPHICS_FONTS: [&[u8]; 3] = [CGA_8X8, EGA_8X14, VGA_8X16];

pub const fn height(font: &[u8]) -> usize {
    font.len() / 256
}
