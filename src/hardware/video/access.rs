//! The processor's access to video memory: the window, the latches, and the read and write modes.

use super::memory::{Order, PLANE_SIZE, plane_start};
use super::registers::{graphics, miscellaneous, sequencer};
use super::vga::Vga;
use super::{Adapter, Video, replace};
use crate::hardware::memory::OPEN_BUS;
use std::ops::Range;

const MONOCHROME_WINDOW: u32 = 0xB_0000;
const COLOUR_WINDOW: u32 = 0xB_8000;
const TEXT_WINDOW_SIZE: u32 = 0x8000;
/// The addresses and sizes among which the graphics controller chooses.
const WINDOWS: [(u32, u32); 4] = [
    (0xA_0000, 0x2_0000),
    (0xA_0000, 0x1_0000),
    (MONOCHROME_WINDOW, TEXT_WINDOW_SIZE),
    (COLOUR_WINDOW, TEXT_WINDOW_SIZE),
];

/// The addresses at which video memory behaves as plain bytes. Reading there leaves the latches alone.
#[derive(Clone, Copy, Default)]
pub struct FlatWindow {
    address: u32,
    size: u32,
    /// Where it starts in video memory.
    start: u32,
}

/// A byte of ones for each plane whose bit is set.
#[inline]
fn by_plane(planes: u8) -> u32 {
    ((u32::from(planes & 15) * 0x0020_4081) & 0x0101_0101) * 0xFF
}

#[inline]
fn in_all_planes(byte: u8) -> u32 {
    u32::from(byte) * 0x0101_0101
}

impl Vga {
    #[inline]
    fn window(&self) -> (u32, u32) {
        if self.miscellaneous & miscellaneous::MEMORY_ON == 0 {
            return (0, 0);
        }
        WINDOWS[usize::from(self.graphics(graphics::MISCELLANEOUS) >> 2 & 3)]
    }

    #[inline]
    fn window_offset(&self, address: u32) -> Option<u16> {
        let (start, size) = self.window();
        let offset = address.wrapping_sub(start);
        (offset < size).then_some(offset as u16)
    }

    #[inline]
    fn has_memory_mode(&self, bit: u8) -> bool {
        self.sequencer(sequencer::MEMORY_MODE) & bit != 0
    }

    /// The plane and the offset that a read comes from.
    #[inline]
    fn source(&self, address: u32) -> Option<(u16, u16)> {
        let offset = self.window_offset(address)?;
        let plane = u16::from(self.graphics(graphics::READ_MAP) & 3);
        Some(if self.has_memory_mode(sequencer::CHAIN_4) {
            (offset & 3, offset & !3)
        } else if self.graphics(graphics::MODE) & graphics::ODD_EVEN != 0 {
            (plane & 2 | offset & 1, offset & !1)
        } else {
            (plane, offset)
        })
    }

    /// The planes, as bits, and the offset that a write goes to.
    #[inline]
    fn target(&self, address: u32) -> Option<(u8, u16)> {
        let offset = self.window_offset(address)?;
        let planes = self.sequencer(sequencer::MAP_MASK);
        Some(if self.has_memory_mode(sequencer::CHAIN_4) {
            (planes & 1 << (offset & 3), offset & !3)
        } else if self.has_memory_mode(sequencer::SEQUENTIAL) {
            (planes, offset)
        } else {
            (planes & 0b0101 << (offset & 1), offset & !1)
        })
    }

    /// Applies the read mode to the four planes' bytes.
    #[inline]
    fn apply_read_mode(&self, bytes: u32, plane: u16) -> u8 {
        if self.graphics(graphics::MODE) & graphics::READ_COMPARES == 0 {
            return (bytes >> (8 * plane)) as u8;
        }
        let differences = (bytes ^ by_plane(self.graphics(graphics::COLOUR_COMPARE)))
            & by_plane(self.graphics(graphics::COLOUR_CARE));
        !differences.to_le_bytes().into_iter().fold(0, |any, bits| any | bits)
    }

    /// Applies the write mode to the processor's byte, and returns a byte for each plane.
    #[inline]
    fn apply_write_mode(&self, byte: u8) -> u32 {
        let rotate = self.graphics(graphics::ROTATE);
        let rotated = in_all_planes(byte.rotate_right(u32::from(rotate & 7)));
        let set_reset = by_plane(self.graphics(graphics::SET_RESET));
        let bit_mask = in_all_planes(self.graphics(graphics::BIT_MASK));
        let (data, mask) = match self.graphics(graphics::MODE) & graphics::WRITE_MODE {
            0 => {
                let enabled = by_plane(self.graphics(graphics::ENABLE_SET_RESET));
                (rotated & !enabled | set_reset & enabled, bit_mask)
            }
            1 => return self.latches,
            2 => (by_plane(byte), bit_mask),
            _ => (set_reset, bit_mask & rotated),
        };
        let combined = match rotate >> 3 & 3 {
            0 => data,
            1 => data & self.latches,
            2 => data | self.latches,
            _ => data ^ self.latches,
        };
        combined & mask | self.latches & !mask
    }

    fn flat_window(&self, order: Order) -> FlatWindow {
        let mode = self.graphics(graphics::MODE);
        let passes_bytes = mode & (graphics::WRITE_MODE | graphics::READ_COMPARES) == 0
            && self.graphics(graphics::ENABLE_SET_RESET) & 15 == 0
            && self.graphics(graphics::ROTATE) == 0
            && self.graphics(graphics::BIT_MASK) == 0xFF;
        let (address, size) = self.window();
        let (planes, read_map) =
            (self.sequencer(sequencer::MAP_MASK) & 15, self.graphics(graphics::READ_MAP));
        let odd_even = [!self.has_memory_mode(sequencer::SEQUENTIAL), mode & graphics::ODD_EVEN != 0];
        let is_plain = match (order, self.has_memory_mode(sequencer::CHAIN_4)) {
            (Order::Doublewords, true) => planes == 15,
            (Order::Words, false) => odd_even == [true; 2] && planes == 3 && read_map == 0,
            // Mode 6. The modes at A000 need their latches.
            (Order::Bytes, false) => {
                odd_even == [false; 2] && planes == 1 && read_map == 0 && address == COLOUR_WINDOW
            }
            _ => false,
        };
        let size = if passes_bytes && is_plain { size.min(PLANE_SIZE as u32) } else { 0 };
        FlatWindow { address, size, start: if order == Order::Bytes { plane_start(0) as u32 } else { 0 } }
    }
}

impl Video {
    pub(super) fn update_flat_window(&mut self) {
        if let Some(mode) = self.super_vga {
            let (address, size, start) = mode.window(mode.is_linear);
            self.flat_window = FlatWindow { address, size: size as u32, start: start as u32 };
            return;
        }
        self.flat_window = match (&self.vga, self.adapter) {
            (Some(vga), _) => vga.flat_window(self.memory.order()),
            (None, Adapter::Mda(_)) => FlatWindow { address: MONOCHROME_WINDOW, size: 0x1000, start: 0 },
            (None, _) => FlatWindow { address: COLOUR_WINDOW, size: 0x4000, start: 0 },
        };
    }

    /// Where the processor finds the character of a cell that is displayed. `None` in a graphics mode.
    pub fn address_of_cell(&self, row: usize, column: usize) -> Option<u32> {
        let layout = self.layout();
        let offset = self.offset_of(layout.origin(row * layout.row_height).address + column) as u32;
        (!self.geometry().is_graphics).then_some(self.flat_window.address + offset)
    }

    /// The number of bytes after which the CRT controller's addresses wrap.
    pub(super) fn memory_size(&self) -> usize {
        if self.vga.is_some() { PLANE_SIZE } else { self.flat_window.size as usize }
    }

    #[inline(always)]
    fn flat_range(&self, address: u32, length: usize) -> Option<Range<usize>> {
        let window = self.flat_window;
        let offset = address.checked_sub(window.address)? as usize;
        let start = offset.wrapping_add(window.start as usize);
        (offset as u64 + length as u64 <= window.size.into()).then_some(start..start.wrapping_add(length))
    }

    /// Video memory to read, if the whole range is in the flat window.
    #[inline(always)]
    pub fn flat(&self, address: u32, length: usize) -> Option<&[u8]> {
        self.memory.bytes.get(self.flat_range(address, length)?)
    }

    /// Writes a block, or returns false if the range is not wholly in the flat window.
    #[inline]
    pub fn write_flat(&mut self, address: u32, bytes: &[u8]) -> bool {
        let Some(range) = self.flat_range(address, bytes.len()) else { return false };
        let mut difference = 0;
        for (old, &new) in self.memory.bytes[range].iter_mut().zip(bytes) {
            difference |= std::mem::replace(old, new) ^ new;
        }
        self.revision += u64::from(difference != 0);
        true
    }

    /// [`Self::write_flat`] for a byte or a word, with no loop.
    #[inline(always)]
    pub fn write_flat_value<const LENGTH: usize>(&mut self, address: u32, bytes: [u8; LENGTH]) -> bool {
        let Some(range) = self.flat_range(address, LENGTH) else { return false };
        let Some(old) = self.memory.bytes.get_mut(range).and_then(<[u8]>::first_chunk_mut) else {
            return false;
        };
        self.revision += u64::from(*old != bytes);
        *old = bytes;
        true
    }

    /// The MDA and CGA decode too few address lines, so their memory repeats through 32 KB.
    fn first_alias(&self, address: u32) -> Option<u32> {
        let FlatWindow { address: start, size, .. } = self.flat_window;
        let offset = address.wrapping_sub(start);
        (offset < TEXT_WINDOW_SIZE).then(|| start + (offset & size.wrapping_sub(1)))
    }

    /// What [`Self::read`] would give, without loading the latches.
    #[inline]
    pub fn peek(&self, address: u32) -> u8 {
        match self.flat(address, 1) {
            Some(&[byte]) => byte,
            _ => self.peek_through_logic(address),
        }
    }

    fn peek_through_logic(&self, address: u32) -> u8 {
        if let Some(mode) = self.super_vga {
            return mode.index_of(address).map_or(OPEN_BUS, |index| self.memory.bytes[index]);
        }
        let byte = match &self.vga {
            Some(vga) => vga
                .source(address)
                .map(|(plane, offset)| vga.apply_read_mode(self.memory.all_planes(offset), plane)),
            None => self.first_alias(address).and_then(|address| Some(self.flat(address, 1)?[0])),
        };
        byte.unwrap_or(OPEN_BUS)
    }

    #[inline]
    pub fn read(&mut self, address: u32) -> u8 {
        if let Some(&[byte]) = self.flat(address, 1) {
            return byte;
        }
        let (Some(vga), None) = (&mut self.vga, self.super_vga) else { return self.peek(address) };
        let Some((plane, offset)) = vga.source(address) else { return OPEN_BUS };
        let bytes = self.memory.all_planes(offset);
        self.revision += u64::from(vga.latches != bytes);
        vga.latches = bytes;
        vga.apply_read_mode(bytes, plane)
    }

    #[inline]
    pub fn poke(&mut self, address: u32, byte: u8) {
        if self.write_flat_value(address, [byte]) {
            return;
        }
        if let Some(mode) = self.super_vga {
            if let Some(index) = mode.index_of(address) {
                self.revision += u64::from(replace(&mut self.memory.bytes[index], byte));
            }
            return;
        }
        let Some(vga) = &self.vga else {
            if let Some(address) = self.first_alias(address) {
                self.write_flat_value(address, [byte]);
            }
            return;
        };
        let Some((planes, offset)) = vga.target(address) else { return };
        let bytes = vga.apply_write_mode(byte).to_le_bytes();
        for (plane, &byte) in bytes.iter().enumerate() {
            if planes >> plane & 1 != 0 {
                self.set_plane_byte(plane, offset, byte);
            }
        }
    }

    /// A block move between ranges that do not overlap.
    pub fn copy(&mut self, from: u32, to: u32, length: usize) {
        if let Some((from, to)) = self.flat_range(from, length).zip(self.flat_range(to, length)) {
            self.memory.bytes.copy_within(from, to.start);
            self.revision += 1;
            return;
        }
        for offset in 0..length as u32 {
            self.poke(to + offset, self.peek(from + offset));
        }
    }

    /// For the BIOS, which accesses the planes regardless of the registers.
    pub fn plane_byte(&self, plane: usize, offset: u16) -> u8 {
        self.memory.byte(plane, offset)
    }

    #[inline]
    pub fn set_plane_byte(&mut self, plane: usize, offset: u16, byte: u8) {
        self.revision += u64::from(self.memory.set_byte(plane, offset, byte));
    }

    pub fn clear_memory(&mut self) {
        self.memory.clear();
        self.revision += 1;
    }
}
