//! The colours that a mode loads into the DAC, as red, green and blue of six bits.

use super::modes::Mode;
use crate::hardware::video::PixelFormat;

const GREYS: [u8; 16] = [0, 5, 8, 11, 14, 17, 20, 24, 28, 32, 36, 40, 45, 50, 56, 63];
/// Mode 13h has nine wheels of hues: three of saturation in each of three of brightness. A component
/// takes these five levels on its way round.
const WHEELS: [[u8; 5]; 9] = [
    [0, 16, 31, 47, 63],
    [31, 39, 47, 55, 63],
    [45, 49, 54, 58, 63],
    [0, 7, 14, 21, 28],
    [14, 17, 21, 24, 28],
    [20, 22, 24, 26, 28],
    [0, 4, 8, 12, 16],
    [8, 10, 12, 14, 16],
    [11, 12, 13, 15, 16],
];
const HUES: usize = 24;

pub fn default_colour(mode: Mode, entry: u8) -> [u8; 3] {
    match entry {
        _ if mode.kind == PixelFormat::Bytes => one_of_256(entry),
        64.. => [0; 3],
        // A monochrome monitor has the signals video and intensity, in bits 3 and 4.
        _ if mode.is_monochrome() => [[0, 0x2A, 0, 0x3F][usize::from(entry >> 3 & 3)]; 3],
        _ if mode.has_cga_signals() => cga_colour(entry & 7 | entry >> 1 & 8),
        // The EGA's rgbRGB.
        _ => [2, 1, 0].map(|bit| (entry >> bit & 1) * 0x2A + (entry >> (bit + 3) & 1) * 0x15),
    }
}

fn cga_colour(colour: u8) -> [u8; 3] {
    const BROWN: u8 = 6;
    match colour {
        BROWN => [0x2A, 0x15, 0],
        _ => [2, 1, 0].map(|bit| (colour >> bit & 1) * 0x2A + (colour >> 3) * 0x15),
    }
}

fn one_of_256(entry: u8) -> [u8; 3] {
    let index = match entry {
        ..16 => return cga_colour(entry),
        16..32 => return [GREYS[usize::from(entry - 16)]; 3],
        _ => usize::from(entry - 32),
    };
    let Some(levels) = WHEELS.get(index / HUES) else { return [0; 3] };
    // From blue through red and green. Each component rises, stays and falls, a third of a turn apart.
    [0, 16, 8].map(|lead| {
        let hue = (index + lead) % HUES;
        levels[hue.min(16usize.saturating_sub(hue)).min(4)]
    })
}

/// 30% red, 59% green, 11% blue.
pub fn grey(colour: [u8; 3]) -> [u8; 3] {
    let [red, green, blue] = colour.map(u32::from);
    [((77 * red + 151 * green + 28 * blue + 0x80) >> 8) as u8; 3]
}
