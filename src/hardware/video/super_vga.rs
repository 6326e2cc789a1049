//! The card's modes beyond the VGA's: a byte for each dot, in a megabyte of their own.
//!
//! The processor reaches that memory through a bank of 64 KB at A0000h, and as a whole at
//! [`LINEAR_FRAMEBUFFER`]. The VGA's DAC gives the colours; its other registers have no effect.

use super::Video;
use super::layout::{Layout, PixelFormat};
use super::memory::{PLANE_SIZE, VGA_BYTES};
use crate::hardware::memory::{CONVENTIONAL, FRAMEBUFFER_SIZE, LINEAR_FRAMEBUFFER};
use serde::{Deserialize, Serialize};

pub const BANK_SIZE: usize = PLANE_SIZE;
pub const BANKS: u8 = (FRAMEBUFFER_SIZE / BANK_SIZE) as u8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SuperVga {
    pub width: u16,
    pub height: u16,
    /// The bytes from one line to the next.
    pub pitch: u16,
    /// The offset of the top left dot.
    pub start: u32,
    pub bank: u8,
    /// Whether the program has asked for the linear framebuffer, which is then the quicker way in.
    pub is_linear: bool,
}

impl SuperVga {
    /// Whether all of the picture lies in memory.
    pub fn is_valid(&self) -> bool {
        let (width, height) = (u64::from(self.width), u64::from(self.height));
        let end = || u64::from(self.start) + (height - 1) * u64::from(self.pitch) + width;
        let has_size = (8..=800).contains(&width) && width % 8 == 0 && (1..=600).contains(&height);
        has_size && self.pitch >= self.width && self.bank < BANKS && end() <= FRAMEBUFFER_SIZE as u64
    }

    /// The bank or the linear framebuffer: its address, its size, and where it starts in video memory.
    pub(super) fn window(&self, is_linear: bool) -> (u32, usize, usize) {
        if is_linear {
            (LINEAR_FRAMEBUFFER, FRAMEBUFFER_SIZE, VGA_BYTES)
        } else {
            (CONVENTIONAL as u32, BANK_SIZE, VGA_BYTES + usize::from(self.bank) * BANK_SIZE)
        }
    }

    /// Where an address leads to in video memory, through either window.
    pub(super) fn index_of(&self, address: u32) -> Option<usize> {
        let (first, size, start) = self.window(address >= LINEAR_FRAMEBUFFER);
        let offset = address.wrapping_sub(first) as usize;
        (offset < size).then(|| start + offset)
    }

    /// An address of this layout is an offset in memory, and gives one dot.
    pub(super) fn layout(&self) -> Layout {
        Layout::plain(
            PixelFormat::Bytes,
            self.width.into(),
            self.height.into(),
            self.start as usize,
            self.pitch.into(),
        )
    }
}

impl Video {
    pub fn super_vga(&self) -> Option<SuperVga> {
        self.super_vga
    }

    /// Enters or changes such a mode, or with `None` leaves it. Returns false for one that is not valid.
    pub fn set_super_vga(&mut self, mode: Option<SuperVga>) -> bool {
        if mode.is_some_and(|mode| !mode.is_valid() || self.vga.is_none()) {
            return false;
        }
        if mode.is_some() {
            self.memory.bytes.resize(VGA_BYTES + FRAMEBUFFER_SIZE, 0);
        }
        if std::mem::replace(&mut self.super_vga, mode) != mode {
            self.note_register_change();
        }
        true
    }

    /// The dots of the line that starts at `offset`, in such a mode.
    #[inline(always)]
    pub(super) fn super_vga_line(&self, offset: usize) -> Option<&[u8]> {
        self.memory.bytes.get(VGA_BYTES + offset..)?.get(..self.super_vga?.width.into())
    }
}
