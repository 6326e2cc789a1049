//! What only the VGA has: sequencer, graphics controller, attribute controller, DAC and font plane.

use crate::hardware::block::Block;
use serde::{Deserialize, Serialize};

const SEQUENCER_CLOCKING: usize = 1;
const SEQUENCER_MAP_MASK: usize = 2;
const SEQUENCER_CHARACTER_MAP: usize = 3;
const SEQUENCER_MEMORY_MODE: usize = 4;
const GRAPHICS_READ_MAP: usize = 4;
const GRAPHICS_MODE: usize = 5;
const GRAPHICS_MISCELLANEOUS: usize = 6;
const ATTRIBUTE_MODE: usize = 0x10;
const ATTRIBUTE_PLANE_ENABLE: usize = 0x12;
const ATTRIBUTE_COLOUR_SELECT: usize = 0x14;
/// While this bit of the attribute index is clear, the processor owns the palette and the screen is dark.
const PALETTE_TO_SCREEN: u8 = 0x20;

#[derive(Clone, Serialize, Deserialize)]
pub struct Vga {
    miscellaneous: u8,
    sequencer_index: u8,
    sequencer: [u8; 8],
    graphics_index: u8,
    graphics: [u8; 16],
    attribute_index: u8,
    attribute_data_next: bool,
    attribute: [u8; 32],
    dac_mask: u8,
    /// Positions in `dac`, which counts single colour components.
    dac_read: usize,
    dac_write: usize,
    dac_reading: bool,
    dac: Block<768>,
    /// Plane 2: eight fonts, with 32 bytes for each glyph.
    pub font_plane: Block<0x1_0000>,
    pub font_revision: u64,
}

impl Vga {
    pub fn new() -> Self {
        Self {
            miscellaneous: 1,
            sequencer_index: 0,
            sequencer: [0; 8],
            graphics_index: 0,
            graphics: [0; 16],
            attribute_index: 0,
            attribute_data_next: false,
            attribute: [0; 32],
            dac_mask: 0xFF,
            dac_read: 0,
            dac_write: 0,
            dac_reading: false,
            dac: Block::default(),
            font_plane: Block::default(),
            font_revision: 0,
        }
    }

    pub fn has_monochrome_ports(&self) -> bool {
        self.miscellaneous & 1 == 0
    }

    pub fn reset_attribute_flip_flop(&mut self) {
        self.attribute_data_next = false;
    }

    pub fn write_port(&mut self, port: u16, byte: u8) {
        match port {
            0x3C0 => {
                if self.attribute_data_next {
                    let index = usize::from(self.attribute_index & 0x1F);
                    self.attribute[index] = if index < 16 { byte & 0x3F } else { byte };
                } else {
                    self.attribute_index = byte & 0x3F;
                }
                self.attribute_data_next = !self.attribute_data_next;
            }
            0x3C2 => self.miscellaneous = byte,
            0x3C4 => self.sequencer_index = byte & 7,
            0x3C5 => self.sequencer[usize::from(self.sequencer_index)] = byte,
            0x3C6 => self.dac_mask = byte,
            0x3C7 => (self.dac_read, self.dac_reading) = (usize::from(byte) * 3, true),
            0x3C8 => (self.dac_write, self.dac_reading) = (usize::from(byte) * 3, false),
            0x3C9 => {
                self.dac[self.dac_write] = byte & 0x3F;
                self.dac_write = (self.dac_write + 1) % self.dac.len();
            }
            0x3CE => self.graphics_index = byte & 15,
            0x3CF => self.graphics[usize::from(self.graphics_index)] = byte,
            _ => {}
        }
    }

    pub fn read_port(&mut self, port: u16) -> Option<u8> {
        Some(match port {
            0x3C0 => self.attribute_index,
            0x3C1 => self.attribute[usize::from(self.attribute_index & 0x1F)],
            0x3C4 => self.sequencer_index,
            0x3C5 => self.sequencer[usize::from(self.sequencer_index)],
            0x3C6 => self.dac_mask,
            0x3C7 => u8::from(self.dac_reading) * 3,
            0x3C8 => (self.dac_write / 3) as u8,
            0x3C9 => {
                let component = self.dac[self.dac_read];
                self.dac_read = (self.dac_read + 1) % self.dac.len();
                component
            }
            0x3CC => self.miscellaneous,
            0x3CE => self.graphics_index,
            0x3CF => self.graphics[usize::from(self.graphics_index)],
            _ => return None,
        })
    }

    fn window_offset(&self, address: u32) -> Option<usize> {
        let windows = [(0xA_0000, 0x2_0000), (0xA_0000, 0x1_0000), (0xB_0000, 0x8000), (0xB_8000, 0x8000)];
        let (base, size) = windows[usize::from(self.graphics[GRAPHICS_MISCELLANEOUS] >> 2 & 3)];
        let offset = address.wrapping_sub(base);
        (offset < size).then_some(offset as usize & 0xFFFF)
    }

    /// Where `address` lies in text memory, if the planes are mapped as a text mode leaves them.
    pub fn text_offset(&self, address: u32) -> Option<usize> {
        let writes_text =
            self.sequencer[SEQUENCER_MAP_MASK] == 3 && self.sequencer[SEQUENCER_MEMORY_MODE] & 4 == 0;
        let reads_text = self.graphics[GRAPHICS_READ_MAP] == 0 && self.graphics[GRAPHICS_MODE] == 0x10;
        self.window_offset(address).filter(|_| writes_text && reads_text)
    }

    /// `text` holds the even bytes of planes 0 and 1, interleaved: all that a text mode shows of them.
    pub fn peek(&self, text: &[u8], address: u32) -> Option<u8> {
        let offset = self.window_offset(address)?;
        let odd_even = self.graphics[GRAPHICS_MODE] & 0x10 != 0;
        Some(match self.graphics[GRAPHICS_READ_MAP] & 3 {
            2 => self.font_plane[offset],
            0 | 1 if odd_even => text[offset % text.len()],
            plane @ (0 | 1) if offset & 1 == 0 => text[offset % text.len() + usize::from(plane)],
            _ => 0,
        })
    }

    pub fn poke(&mut self, text: &mut [u8], address: u32, byte: u8) {
        let Some(offset) = self.window_offset(address) else { return };
        let mut planes = self.sequencer[SEQUENCER_MAP_MASK];
        if self.sequencer[SEQUENCER_MEMORY_MODE] & 4 == 0 {
            // Odd/even addressing sends even bytes to planes 0 and 2, and odd bytes to 1 and 3.
            planes &= 0b0101 << (offset & 1);
        } else if offset & 1 != 0 {
            planes &= 0b1100;
        }
        let pair = offset & (text.len() - 2);
        if planes & 1 != 0 {
            text[pair] = byte;
        }
        if planes & 2 != 0 {
            text[pair + 1] = byte;
        }
        if planes & 4 != 0 {
            self.font_plane[offset] = byte;
            self.font_revision += 1;
        }
    }

    pub fn is_screen_on(&self) -> bool {
        self.attribute_index & PALETTE_TO_SCREEN != 0 && self.sequencer[SEQUENCER_CLOCKING] & 0x20 == 0
    }

    pub fn cell_width(&self) -> usize {
        9 - usize::from(self.sequencer[SEQUENCER_CLOCKING] & 1)
    }

    pub fn has_line_graphics(&self) -> bool {
        self.attribute[ATTRIBUTE_MODE] & 0x04 != 0
    }

    pub fn blinks(&self) -> bool {
        self.attribute[ATTRIBUTE_MODE] & 0x08 != 0
    }

    /// The first glyph of the font for cells with attribute bit 3 clear, and set.
    pub fn font_starts(&self) -> [u16; 2] {
        let select = u16::from(self.sequencer[SEQUENCER_CHARACTER_MAP]);
        [(select & 3) << 9 | (select >> 4 & 1) << 8, (select >> 2 & 3) << 9 | (select >> 5 & 1) << 8]
    }

    /// Each attribute colour after the palette registers and the DAC, as 0RGB.
    pub fn palette(&self) -> [u32; 16] {
        let select = self.attribute[ATTRIBUTE_COLOUR_SELECT];
        std::array::from_fn(|colour| {
            let mut entry = self.attribute[colour & usize::from(self.attribute[ATTRIBUTE_PLANE_ENABLE])];
            if self.attribute[ATTRIBUTE_MODE] & 0x80 != 0 {
                entry = entry & 0x0F | (select & 3) << 4;
            }
            let entry = usize::from((entry | (select & 0x0C) << 4) & self.dac_mask);
            self.dac[entry * 3..][..3].iter().fold(0, |rgb, &six| rgb << 8 | u32::from(six << 2 | six >> 4))
        })
    }
}
