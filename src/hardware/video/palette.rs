//! The colours that a picture's dots stand for.

use super::layout::PixelFormat;
use super::registers::{colour_select, control};
use super::vga::Vga;
use super::{Adapter, Phosphor, Video};
use std::ops::Deref;

/// The IBM 5153 halves the green of dark yellow, which makes colour 6 brown.
pub const CGA_COLOURS: [u32; 16] = [
    0x000000, 0x0000AA, 0x00AA00, 0x00AAAA, 0xAA0000, 0xAA00AA, 0xAA5500, 0xAAAAAA, 0x555555, 0x5555FF,
    0x55FF55, 0x55FFFF, 0xFF5555, 0xFF55FF, 0xFFFF55, 0xFFFFFF,
];

/// 16 or 256 colours, as 0RGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Palette {
    colours: [u32; 256],
    length: usize,
}

impl Default for Palette {
    fn default() -> Self {
        Self { colours: [0; 256], length: 16 }
    }
}

impl Deref for Palette {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.colours[..self.length]
    }
}

impl Palette {
    pub(super) fn new(length: usize, colour_of: impl Fn(u8) -> u32) -> Self {
        let mut colours = [0; 256];
        for (dot, colour) in colours[..length].iter_mut().enumerate() {
            *colour = colour_of(dot as u8);
        }
        Self { colours, length }
    }

    #[inline(always)]
    pub fn colour(&self, dot: u8) -> u32 {
        self.colours[usize::from(dot)]
    }

    /// The darkest and the lightest of the dots up to `highest`.
    pub(super) fn extremes(&self, highest: u8) -> (u8, u8) {
        let light = |&dot: &u8| {
            let [_, red, green, blue] = self.colour(dot).to_be_bytes().map(u32::from);
            3 * red + 6 * green + blue
        };
        ((0..=highest).min_by_key(light).unwrap_or(0), (0..=highest).max_by_key(light).unwrap_or(0))
    }
}

fn monochrome_colour(phosphor: Phosphor, dot: u8) -> u32 {
    match (phosphor, dot) {
        (_, 0) => 0,
        (Phosphor::Green, ..8) => 0x00AA00,
        (Phosphor::Green, _) => 0x55FF55,
        (Phosphor::Amber, ..8) => 0xC07800,
        (Phosphor::Amber, _) => 0xFFC040,
    }
}

/// The registers that choose colours, as they are or as they were.
#[derive(Clone, Copy)]
pub struct ColourRegisters<'a> {
    pub vga: Option<&'a Vga>,
    pub colour_select: u8,
}

impl Video {
    pub(super) fn palette(&self, format: PixelFormat) -> Palette {
        self.palette_of(ColourRegisters { vga: self.vga.as_ref(), colour_select: self.colour_select }, format)
    }

    pub(super) fn palette_of(&self, registers: ColourRegisters, format: PixelFormat) -> Palette {
        let length = if format == PixelFormat::Bytes { 256 } else { 16 };
        match (registers.vga, self.adapter) {
            (Some(vga), _) if !vga.is_screen_on() => Palette::new(length, |_| 0),
            (Some(vga), _) if format == PixelFormat::Bytes => Palette::new(length, |dot| vga.dac_colour(dot)),
            (Some(vga), _) => Palette::new(length, |dot| vga.dac_colour(vga.dac_entry(dot))),
            _ if self.mode_control & control::VIDEO_ON == 0 => Palette::default(),
            (_, Adapter::Mda(phosphor)) => Palette::new(length, |dot| monochrome_colour(phosphor, dot)),
            _ => Palette::new(length, |dot| {
                CGA_COLOURS[usize::from(self.cga_colour(registers.colour_select, format, dot))]
            }),
        }
    }

    fn cga_colour(&self, select: u8, format: PixelFormat, dot: u8) -> u8 {
        let chosen = select & 15;
        match (format, dot) {
            (PixelFormat::Text, _) => dot,
            (PixelFormat::Bits, 1) | (PixelFormat::Pairs, 0) => chosen,
            // The two bits are green and red. Without the colour burst, blue goes with green.
            (PixelFormat::Pairs, 1..=3) => {
                let has_blue = match self.mode_control & control::NO_COLOUR_BURST {
                    0 => select & colour_select::CYAN_AND_MAGENTA != 0,
                    _ => dot & 1 != 0,
                };
                u8::from(select & colour_select::BRIGHT != 0) << 3 | dot << 1 | u8::from(has_blue)
            }
            _ => 0,
        }
    }
}
