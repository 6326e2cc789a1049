//! The video adapters: the MDA, the CGA and the VGA, behind their ports.
//!
//! The processor reaches `memory` through `access`. The registers give a `layout`, by which a `picture` is
//! read out of it: cell by cell in plain text, otherwise as `lines` of dots.

mod access;
mod beam;
pub mod fonts;
mod layout;
mod lines;
mod memory;
mod palette;
mod picture;
mod pointer;
mod raster;
mod reading;
pub mod registers;
mod super_vga;
mod vga;

pub use beam::Phase;
pub use layout::PixelFormat;
pub use lines::{PACKED_BLOCK, PackedLine, combine_planes};
pub use palette::{CGA_COLOURS, Palette};
pub use picture::{Overlay, Picture, ResolvedCell, Style};
pub use pointer::Pointer;
pub use super_vga::{BANK_SIZE, BANKS, SuperVga};

use super::clock::Time;
use access::FlatWindow;
use beam::{OldStart, StatusCache};
use memory::{Order, VideoMemory};
use raster::ColourLog;
use registers::{crtc, port};
use serde::{Deserialize, Serialize};
use vga::Vga;

/// Characters in a row of the usual text mode.
pub const COLUMNS: usize = 80;
/// Rows on the screen in the usual text mode.
pub const ROWS: usize = 25;

/// One character position: a CP437 byte and its attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    /// The CP437 code.
    pub character: u8,
    /// Foreground in bits 0-3, background in bits 4-6, blink or bright background in bit 7.
    pub attribute: u8,
}

impl Cell {
    /// A space in light grey on black.
    pub const BLANK: Self = Self { character: b' ', attribute: 0x07 };
}

/// The video card in the machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Adapter {
    /// The Monochrome Display Adapter, 720x350, and the colour of its monitor.
    Mda(Phosphor),
    /// The Color Graphics Adapter, 640x200.
    Cga,
    /// The Video Graphics Array, 720x400.
    #[default]
    Vga,
}

/// The colour of a monochrome monitor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Phosphor {
    /// P39, as on the IBM 5151.
    #[default]
    Green,
    /// P3.
    Amber,
}

impl Adapter {
    pub(crate) fn is_monochrome(self) -> bool {
        matches!(self, Self::Mda(_))
    }
}

/// See [`Video::indices`].
pub type Indices = (u8, Option<[usize; 6]>);

/// The size of the displayed picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    /// In characters, also in a graphics mode.
    pub columns: usize,
    pub rows: usize,
    /// In the dots of the picture.
    pub width: usize,
    pub height: usize,
    pub is_graphics: bool,
}

impl Geometry {
    /// Whether the rows are too low for letters, as in a game that makes 160 by 100 dots of text.
    fn has_tiny_rows(self) -> bool {
        self.height / self.rows < fonts::height(fonts::CGA_8X8)
    }

    /// The rows that an [`Overlay`] has.
    pub fn overlay_rows(self) -> usize {
        if self.has_tiny_rows() { ROWS } else { self.rows }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Video {
    adapter: Adapter,
    memory: VideoMemory,
    crtc_index: u8,
    crtc: [u8; 32],
    /// The two registers that the MDA and the CGA have beside their 6845.
    mode_control: u8,
    colour_select: u8,
    vga: Option<Vga>,
    #[serde(default)]
    super_vga: Option<SuperVga>,
    #[serde(skip)]
    revision: u64,
    pointer: Option<Pointer>,
    /// The height of the characters that the BIOS draws in a graphics mode. No register holds it.
    graphics_font_height: u8,
    /// Derived from the registers.
    #[serde(skip)]
    flat_window: FlatWindow,
    #[serde(skip)]
    status: StatusCache,
    old_start: OldStart,
    #[serde(skip)]
    colour_log: ColourLog,
}

impl Video {
    pub fn new(adapter: Adapter) -> Self {
        let mut video = Self {
            adapter,
            memory: VideoMemory::default(),
            crtc_index: 0,
            crtc: [0; 32],
            mode_control: 0,
            colour_select: 0,
            vga: (adapter == Adapter::Vga).then(Vga::new),
            super_vga: None,
            revision: 0,
            pointer: None,
            graphics_font_height: 8,
            flat_window: FlatWindow::default(),
            status: StatusCache::default(),
            old_start: OldStart::default(),
            colour_log: ColourLog::default(),
        };
        video.update_flat_window();
        video
    }

    pub fn adapter(&self) -> Adapter {
        self.adapter
    }

    /// A number that grows whenever the picture may have changed. [`Self::indices`] has the rest of the state.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The index registers and flip-flops, which select the register that a data port reaches.
    pub fn indices(&self) -> Indices {
        (self.crtc_index, self.vga.as_ref().map(Vga::indices))
    }

    pub fn is_valid(&self) -> bool {
        let is_mode_valid = self.super_vga.is_none_or(|mode| mode.is_valid() && self.vga.is_some());
        let has_memory = self.memory.is_valid(self.super_vga.is_some());
        self.vga.is_some() == (self.adapter == Adapter::Vga) && is_mode_valid && has_memory
    }

    /// For an adapter from a saved state. Its revisions are set above those of `former`.
    pub fn continue_from(&mut self, former: &Self) {
        self.update_flat_window();
        self.revision = former.revision + 1;
        self.memory.font_revision = former.memory.font_revision + 1;
    }

    /// Says how a graphics mode divides into rows of text.
    pub fn set_graphics_font_height(&mut self, height: u8) {
        self.revision += u64::from(self.graphics_font_height != height);
        self.graphics_font_height = height;
    }

    /// The first of the sixteen ports that move with the monitor type.
    fn port_base(&self) -> u16 {
        let monochrome = self.vga.as_ref().map_or(self.adapter.is_monochrome(), Vga::has_monochrome_ports);
        if monochrome { port::MONOCHROME_BASE } else { port::COLOUR_BASE }
    }

    /// Whether `port` is the index or the data of the CRT controller.
    pub fn is_crtc_port(&self, port: u16) -> bool {
        port & !1 == self.port_base() + port::CRTC_INDEX
    }

    pub fn write_port(&mut self, port: u16, byte: u8) {
        // The 6845 answers at all four pairs of ports before the mode control register.
        let has_changed = match (port.wrapping_sub(self.port_base()), &mut self.vga) {
            (port::CRTC_INDEX, _) | (0 | 2 | 6, None) => {
                self.crtc_index = byte & 0x1F;
                false
            }
            (port::CRTC_DATA, _) | (1 | 3 | 7, None) => self.write_crtc(byte),
            (port::MODE_CONTROL, None) => replace(&mut self.mode_control, byte),
            (port::COLOUR_SELECT, None) => replace(&mut self.colour_select, byte),
            (_, Some(vga)) => vga.write_port(port, byte),
            (_, None) => false,
        };
        if has_changed {
            self.note_register_change();
        }
    }

    fn note_register_change(&mut self) {
        self.revision += 1;
        self.status = StatusCache::default();
        self.update_flat_window();
    }

    fn write_crtc(&mut self, mut byte: u8) -> bool {
        let index = self.crtc_index;
        if self.vga.is_none() {
            return replace(&mut self.crtc[usize::from(index)], byte);
        }
        if index <= crtc::OVERFLOW && self.has_crtc_bit(crtc::VERTICAL_SYNC_END, crtc::PROTECT) {
            let open_bits = if index == crtc::OVERFLOW { crtc::LINE_COMPARE_BIT_8 } else { 0 };
            byte = self.crtc[usize::from(index)] & !open_bits | byte & open_bits;
        }
        let has_changed = replace(&mut self.crtc[usize::from(index)], byte);
        self.memory.arrange(if self.has_crtc_bit(crtc::UNDERLINE, crtc::DOUBLEWORD_MODE) {
            Order::Doublewords
        } else if self.has_crtc_bit(crtc::MODE, crtc::BYTE_MODE) {
            Order::Bytes
        } else {
            Order::Words
        });
        has_changed
    }

    /// Writes a register that has an index port with its data port after it.
    pub fn write_indexed(&mut self, port: u16, index: u8, byte: u8) {
        self.write_port(port, index);
        self.write_port(port + 1, byte);
    }

    /// Writes two registers of the CRT controller at `port`, the high byte first.
    pub fn write_crtc_pair(&mut self, port: u16, index: u8, word: u16) {
        for (index, byte) in (index..).zip(word.to_be_bytes()) {
            self.write_indexed(port, index, byte);
        }
    }

    #[inline]
    pub fn read_port(&mut self, port: u16, now: Time) -> Option<u8> {
        let register = self.crtc[usize::from(self.crtc_index & 0x1F)];
        match (port.wrapping_sub(self.port_base()), &mut self.vga) {
            (port::STATUS, vga) => {
                if let Some(vga) = vga {
                    vga.reset_attribute_flip_flop();
                }
                Some(self.status(now))
            }
            (port::CRTC_INDEX, Some(_)) => Some(self.crtc_index),
            (port::CRTC_DATA, Some(_)) => Some(register),
            // Of the 6845's registers only the cursor address and the light pen can be read.
            (1 | 3 | 5 | 7, None) => {
                let readable = crtc::CURSOR_ADDRESS..crtc::CURSOR_ADDRESS + 4;
                Some(if readable.contains(&self.crtc_index) { register } else { 0 })
            }
            (_, Some(vga)) => vga.read_port(port),
            (_, None) => None,
        }
    }

    fn crtc(&self, index: u8) -> usize {
        usize::from(self.crtc[usize::from(index)])
    }

    fn crtc_word(&self, index: u8) -> usize {
        self.crtc(index) << 8 | self.crtc(index + 1)
    }

    fn has_crtc_bit(&self, index: u8, bit: u8) -> bool {
        self.crtc[usize::from(index)] & bit != 0
    }

    /// A vertical count of the VGA, whose bits 8 and 9 lie in the overflow register.
    fn crtc_lines(&self, index: u8, [bit_8, bit_9]: [u8; 2]) -> usize {
        let overflow = |bit| usize::from(self.has_crtc_bit(crtc::OVERFLOW, bit));
        self.crtc(index) | overflow(bit_8) << 8 | overflow(bit_9) << 9
    }

    #[cfg(test)]
    pub fn cell(&self, row: usize, column: usize) -> Cell {
        self.row(row)[column]
    }
}

/// Stores a byte, and returns whether that has changed it.
#[inline]
fn replace(register: &mut u8, byte: u8) -> bool {
    std::mem::replace(register, byte) != byte
}
