//! The virtual screen: the coordinates that the driver uses in a video mode.

use crate::hardware::Bus;
use serde::{Deserialize, Serialize};

// In the BIOS data area.
const VIDEO_MODE: u32 = 0x449;
const COLUMNS: u32 = 0x44A;
const LAST_ROW: u32 = 0x484;

/// A value for each axis: x, then y.
pub type Pair<T = i16> = [T; 2];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct VirtualScreen {
    pub is_text: bool,
    pub size: Pair,
    /// The size of a cell or a pixel. Positions are reported in whole ones.
    pub step: Pair<u8>,
}

impl VirtualScreen {
    pub fn of(bus: &Bus) -> Self {
        let graphics = |height, pixel| Self { is_text: false, size: [640, height], step: [pixel, 1] };
        match bus.peek(VIDEO_MODE) & 0x7F {
            0x04 | 0x05 | 0x0D | 0x13 => graphics(200, 2),
            0x06 | 0x0E => graphics(200, 1),
            0x0F | 0x10 => graphics(350, 1),
            0x11 | 0x12 => graphics(480, 1),
            _ => Self::text(bus.peek(COLUMNS), bus.peek(LAST_ROW)),
        }
    }

    /// Only an EGA or VGA BIOS records the last row.
    pub fn text(columns: u8, last_row: u8) -> Self {
        let rows = if last_row == 0 { 25 } else { i16::from(last_row) + 1 };
        let cell_width = if columns <= 40 { 16 } else { 8 };
        let width = i16::from(columns.max(1)) * i16::from(cell_width);
        Self { is_text: true, size: [width, rows * 8], step: [cell_width, 8] }
    }

    /// The cell or the pixel that a position is in.
    pub fn unit_at(&self, position: Pair) -> Pair {
        [0, 1].map(|axis| position[axis].div_euclid(self.step[axis].into()))
    }

    pub fn rounded(&self, position: Pair) -> Pair {
        let unit = self.unit_at(position);
        [0, 1].map(|axis| unit[axis] * i16::from(self.step[axis]))
    }
}
