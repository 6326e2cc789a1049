//! Video memory: four planes of 64 KB.
//!
//! Text, the CGA's graphics and mode 13h chain planes together, so that neighbouring addresses lie in
//! different planes. The bytes that such a mode shows are stored separately, in the order of their addresses,
//! so that the processor and the picture can both take them as a block. The MDA and the CGA have only these.

use super::replace;
use crate::hardware::memory::FRAMEBUFFER_SIZE;
use serde::{Deserialize, Serialize};

pub const PLANE_SIZE: usize = 0x1_0000;
/// The chained bytes and the four planes.
pub const VGA_BYTES: usize = 5 * PLANE_SIZE;
const FONT_PLANE: usize = 2;

/// How the CRT controller steps through the planes.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Order {
    /// Nothing is chained.
    Bytes = 0,
    /// The even offsets of planes 0 and 1 are chained.
    #[default]
    Words = 1,
    /// Every fourth offset of all planes is chained.
    Doublewords = 2,
}

impl Order {
    /// By how many bits the controller's address is shifted to give an offset.
    pub fn shift(self) -> usize {
        self as usize
    }

    /// How many planes are chained, which is also the distance between their chained offsets.
    #[inline]
    fn chained_planes(self) -> usize {
        2 * self as usize
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct VideoMemory {
    /// The chained bytes, then the planes, and once a Super VGA mode has been set, its framebuffer.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
    order: Order,
    #[serde(skip)]
    pub(super) font_revision: u64,
}

/// Where a plane begins in [`VideoMemory::bytes`].
#[inline]
pub const fn plane_start(plane: usize) -> usize {
    (plane + 1) * PLANE_SIZE
}

impl Default for VideoMemory {
    fn default() -> Self {
        Self { bytes: vec![0; VGA_BYTES], order: Order::default(), font_revision: 0 }
    }
}

impl VideoMemory {
    pub fn is_valid(&self, needs_framebuffer: bool) -> bool {
        self.bytes.len() == VGA_BYTES + FRAMEBUFFER_SIZE
            || (self.bytes.len() == VGA_BYTES && !needs_framebuffer)
    }

    pub fn order(&self) -> Order {
        self.order
    }

    pub fn arrange(&mut self, order: Order) {
        if order == self.order {
            return;
        }
        self.swap_chained();
        self.order = order;
        self.swap_chained();
        self.font_revision += 1;
    }

    fn swap_chained(&mut self) {
        let count = self.order.chained_planes();
        let (chained, planes) = self.bytes.split_at_mut(PLANE_SIZE);
        for (number, plane) in planes.chunks_mut(PLANE_SIZE).take(count).enumerate() {
            for offset in (0..PLANE_SIZE).step_by(count) {
                std::mem::swap(&mut chained[offset + number], &mut plane[offset]);
            }
        }
    }

    pub fn clear(&mut self) {
        self.bytes.fill(0);
        self.font_revision += 1;
    }

    #[inline]
    fn index_of(&self, plane: usize, offset: u16) -> usize {
        let (count, offset) = (self.order.chained_planes(), usize::from(offset));
        if plane < count && offset & (count - 1) == 0 { offset + plane } else { plane_start(plane) + offset }
    }

    #[inline]
    pub fn byte(&self, plane: usize, offset: u16) -> u8 {
        self.bytes[self.index_of(plane, offset)]
    }

    /// Returns whether the byte has changed.
    #[inline]
    pub fn set_byte(&mut self, plane: usize, offset: u16, byte: u8) -> bool {
        let index = self.index_of(plane, offset);
        let has_changed = replace(&mut self.bytes[index], byte);
        self.font_revision += u64::from(has_changed && plane == FONT_PLANE);
        has_changed
    }

    /// The bytes of all planes at an offset, plane 0 lowest.
    #[inline]
    pub fn all_planes(&self, offset: u16) -> u32 {
        u32::from_le_bytes([
            self.byte(0, offset),
            self.byte(1, offset),
            self.byte(2, offset),
            self.byte(3, offset),
        ])
    }

    pub fn chained(&self) -> &[u8] {
        &self.bytes[..PLANE_SIZE]
    }

    /// A plane, whose chained bytes are missing from it.
    pub fn plane(&self, plane: usize) -> &[u8] {
        &self.bytes[plane_start(plane)..][..PLANE_SIZE]
    }

    /// Eight fonts, with 32 bytes for each glyph.
    pub fn fonts(&self) -> &[u8] {
        self.plane(FONT_PLANE)
    }

    /// A number that grows whenever the fonts change.
    pub fn font_revision(&self) -> u64 {
        self.font_revision
    }
}
