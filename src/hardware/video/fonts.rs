//! The character ROMs: 256 glyphs each, one byte a scan line, the leftmost dot in bit 7.

pub const VGA_8X16: &[u8] = include_bytes!("../../../fonts/vga-8x16.rom");
pub const EGA_8X14: &[u8] = include_bytes!("../../../fonts/ega-8x14.rom");
pub const MDA_8X14: &[u8] = include_bytes!("../../../fonts/mda-8x14.rom");
pub const CGA_8X8: &[u8] = include_bytes!("../../../fonts/cga-8x8.rom");

/// A VGA carries three fonts in its BIOS ROM, at these offsets in segment C000h.
pub const ROM_SEGMENT: u16 = 0xC000;
pub const ROM_8X8: u16 = 0x1000;
pub const ROM_8X14: u16 = 0x2000;
pub const ROM_8X16: u16 = 0x3000;

pub(super) fn peek_rom(address: u32) -> Option<u8> {
    let offset = address.checked_sub(u32::from(ROM_SEGMENT) << 4)?;
    [(ROM_8X8, CGA_8X8), (ROM_8X14, EGA_8X14), (ROM_8X16, VGA_8X16)]
        .into_iter()
        .find_map(|(start, font)| font.get(offset.checked_sub(start.into())? as usize).copied())
}
