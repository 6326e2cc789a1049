//! The registers that only the VGA has: sequencer, graphics controller, attribute controller and DAC.

use super::registers::{ColourRegister, attribute, miscellaneous, port, sequencer};
use super::replace;
use crate::hardware::block::Block;
use serde::{Deserialize, Serialize};

/// Input status 0 with the sense bit set, as with a colour monitor.
const MONITOR_SENSED: u8 = 0x10;
const DAC_SIZE: usize = 256 * 3;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Vga {
    pub miscellaneous: u8,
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
    dac: Block<DAC_SIZE>,
    /// The bytes of the four planes at the address that was last read, plane 0 lowest.
    pub latches: u32,
}

impl Vga {
    pub fn new() -> Self {
        Self { miscellaneous: miscellaneous::COLOUR_PORTS, dac_mask: 0xFF, ..Self::default() }
    }

    #[inline]
    pub fn sequencer(&self, index: u8) -> u8 {
        self.sequencer[usize::from(index & 7)]
    }

    #[inline]
    pub fn graphics(&self, index: u8) -> u8 {
        self.graphics[usize::from(index & 15)]
    }

    pub fn attribute(&self, index: u8) -> u8 {
        self.attribute[usize::from(index & 0x1F)]
    }

    pub fn has_attribute_mode(&self, bit: u8) -> bool {
        self.attribute(attribute::MODE) & bit != 0
    }

    pub fn has_monochrome_ports(&self) -> bool {
        self.miscellaneous & miscellaneous::COLOUR_PORTS == 0
    }

    pub fn indices(&self) -> [usize; 6] {
        let Self { sequencer_index, graphics_index, attribute_data_next, dac_reading, .. } = *self;
        [
            sequencer_index.into(),
            graphics_index.into(),
            attribute_data_next.into(),
            dac_reading.into(),
            self.dac_read,
            self.dac_write,
        ]
    }

    pub fn reset_attribute_flip_flop(&mut self) {
        self.attribute_data_next = false;
    }

    /// Returns whether more than an index may have changed.
    pub fn write_port(&mut self, port: u16, byte: u8) -> bool {
        match port {
            port::ATTRIBUTE => return self.write_attribute(byte),
            port::MISCELLANEOUS => return replace(&mut self.miscellaneous, byte),
            port::SEQUENCER => self.sequencer_index = byte & 7,
            port::SEQUENCER_DATA => {
                return replace(&mut self.sequencer[usize::from(self.sequencer_index & 7)], byte);
            }
            port::DAC_MASK => return replace(&mut self.dac_mask, byte),
            port::DAC_READ_INDEX => {
                self.dac_read = usize::from(byte) * 3;
                self.dac_reading = true;
            }
            port::DAC_WRITE_INDEX => {
                self.dac_write = usize::from(byte) * 3;
                self.dac_reading = false;
            }
            port::DAC_DATA => {
                let position = self.dac_write % DAC_SIZE;
                self.dac[position] = byte & 0x3F;
                self.dac_write = (position + 1) % DAC_SIZE;
                return true;
            }
            port::GRAPHICS => self.graphics_index = byte & 15,
            port::GRAPHICS_DATA => {
                return replace(&mut self.graphics[usize::from(self.graphics_index & 15)], byte);
            }
            _ => {}
        }
        false
    }

    /// The colour register that a write to `port` would reach.
    pub fn colour_register_at(&self, port: u16) -> Option<ColourRegister> {
        let index = self.attribute_index & 0x1F;
        let is_colour = index < attribute::MODE || index == attribute::COLOUR_SELECT;
        match port {
            port::DAC_DATA => Some(ColourRegister::Dac((self.dac_write % DAC_SIZE) as u16)),
            port::DAC_MASK => Some(ColourRegister::DacMask),
            port::ATTRIBUTE if self.attribute_data_next && is_colour => {
                Some(ColourRegister::Attribute(index))
            }
            _ => None,
        }
    }

    pub fn colour_register(&mut self, register: ColourRegister) -> &mut u8 {
        match register {
            ColourRegister::Dac(position) => &mut self.dac[usize::from(position)],
            ColourRegister::DacMask => &mut self.dac_mask,
            ColourRegister::Attribute(index) => &mut self.attribute[usize::from(index)],
            ColourRegister::ColourSelect => &mut self.attribute[usize::from(attribute::COLOUR_SELECT)],
        }
    }

    fn write_attribute(&mut self, byte: u8) -> bool {
        self.attribute_data_next = !self.attribute_data_next;
        if self.attribute_data_next {
            return replace(&mut self.attribute_index, byte & 0x3F);
        }
        let index = usize::from(self.attribute_index & 0x1F);
        replace(&mut self.attribute[index], if index < 16 { byte & 0x3F } else { byte })
    }

    pub fn read_port(&mut self, port: u16) -> Option<u8> {
        Some(match port {
            port::ATTRIBUTE => self.attribute_index,
            port::ATTRIBUTE_READ => self.attribute(self.attribute_index),
            port::MISCELLANEOUS => MONITOR_SENSED,
            port::SEQUENCER => self.sequencer_index,
            port::SEQUENCER_DATA => self.sequencer(self.sequencer_index),
            port::DAC_MASK => self.dac_mask,
            port::DAC_READ_INDEX => u8::from(self.dac_reading) * 3,
            port::DAC_WRITE_INDEX => (self.dac_write / 3) as u8,
            port::DAC_DATA => {
                let position = self.dac_read % DAC_SIZE;
                self.dac_read = (position + 1) % DAC_SIZE;
                self.dac[position]
            }
            port::MISCELLANEOUS_READ => self.miscellaneous,
            port::GRAPHICS => self.graphics_index,
            port::GRAPHICS_DATA => self.graphics(self.graphics_index),
            _ => return None,
        })
    }

    pub fn is_screen_on(&self) -> bool {
        self.attribute_index & attribute::PALETTE_TO_SCREEN != 0
            && self.sequencer(sequencer::CLOCKING) & sequencer::SCREEN_OFF == 0
    }

    pub fn cell_width(&self) -> usize {
        if self.sequencer(sequencer::CLOCKING) & sequencer::EIGHT_DOTS != 0 { 8 } else { 9 }
    }

    /// The first glyph of the font for cells with attribute bit 3 clear, and set.
    pub fn font_starts(&self) -> [u16; 2] {
        let select = u16::from(self.sequencer(sequencer::CHARACTER_MAP));
        [(select & 3) << 9 | (select >> 4 & 1) << 8, (select >> 2 & 3) << 9 | (select >> 5 & 1) << 8]
    }

    /// The entry of the DAC that one of sixteen colours leads to.
    pub fn dac_entry(&self, colour: u8) -> u8 {
        let select = self.attribute(attribute::COLOUR_SELECT);
        let mut entry = self.attribute(colour & self.attribute(attribute::PLANE_ENABLE));
        if self.has_attribute_mode(attribute::SIXTEEN_PAGES) {
            entry = entry & 0x0F | (select & 3) << 4;
        }
        entry | (select & 0x0C) << 4
    }

    /// As 0RGB.
    pub fn dac_colour(&self, entry: u8) -> u32 {
        let components = &self.dac[usize::from(entry & self.dac_mask) * 3..][..3];
        components.iter().fold(0, |rgb, &six| rgb << 8 | u32::from(six << 2 | six >> 4))
    }
}
