//! How an X server wants its pixels.

use crate::frontend::window::Fallible;
use x11rb::protocol::xproto::{ImageOrder, Screen, Setup, VisualClass};

/// The masks of red, green and blue in our own pixels.
const OWN_MASKS: [u32; 3] = [0xFF_0000, 0xFF00, 0xFF];

pub struct PixelFormat {
    pub depth: u8,
    masks: [u32; 3],
    is_big_endian: bool,
}

impl PixelFormat {
    /// minifb opens a window only where a pixel takes 32 bits, and crashes elsewhere.
    pub fn of(setup: &Setup, screen: &Screen) -> Fallible<Self> {
        let depth = screen.root_depth;
        let is_wide =
            setup.pixmap_formats.iter().any(|format| format.depth == depth && format.bits_per_pixel == 32);
        let mut visuals = screen.allowed_depths.iter().flat_map(|depth| &depth.visuals);
        let visual = visuals
            .find(|visual| visual.visual_id == screen.root_visual)
            .filter(|visual| matches!(visual.class, VisualClass::TRUE_COLOR | VisualClass::DIRECT_COLOR));
        let Some(visual) = visual.filter(|_| is_wide) else {
            return Err(format!("its colour depth is {depth}, and 24 or more is needed").into());
        };
        let masks = [visual.red_mask, visual.green_mask, visual.blue_mask];
        Ok(Self { depth, masks, is_big_endian: setup.image_byte_order == ImageOrder::MSB_FIRST })
    }

    pub fn append(&self, pixels: &[u32], data: &mut Vec<u8>) {
        if self.masks == OWN_MASKS && self.is_big_endian == cfg!(target_endian = "big") {
            data.extend_from_slice(bytemuck::cast_slice(pixels));
            return;
        }
        for &pixel in pixels {
            let mut converted = 0;
            for (own, mask) in OWN_MASKS.into_iter().zip(self.masks) {
                // Repeating the eight bits makes full brightness stay full at any width.
                let level = ((pixel & own) >> own.trailing_zeros()) * 0x0101_0101;
                converted |= level.unbounded_shr(mask.leading_zeros()) & mask;
            }
            data.extend(if self.is_big_endian { converted.to_be_bytes() } else { converted.to_le_bytes() });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_channel_is_widened_to_ten_bits() {
        let format =
            PixelFormat { depth: 30, masks: [0x3FF << 20, 0x3FF << 10, 0x3FF], is_big_endian: false };
        let mut data = Vec::new();
        format.append(&[0xFF_55_00], &mut data);
        assert_eq!(data, (1023u32 << 20 | 341 << 10).to_le_bytes());
    }
}
