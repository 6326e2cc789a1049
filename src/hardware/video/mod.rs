//! The video adapters: text memory, the CRT controller and the retrace status that all three share.

pub mod fonts;
mod picture;
mod pointer;
mod vga;

pub use picture::{Look, Overlay, Phase, Picture, Style};
pub use pointer::Pointer;

use super::clock::{CLOCK_HZ, Time};
use super::memory::OPEN_BUS;
use serde::{Deserialize, Serialize};
use vga::Vga;

/// Characters in a row.
pub const COLUMNS: usize = 80;
/// Rows on the screen.
pub const ROWS: usize = 25;

const CRTC_OVERFLOW: u8 = 0x07;
pub const CRTC_MAX_SCAN_LINE: u8 = 0x09;
pub const CRTC_CURSOR_START: u8 = 0x0A;
pub const CRTC_CURSOR_END: u8 = 0x0B;
pub const CRTC_START_ADDRESS: u8 = 0x0C;
pub const CRTC_CURSOR_ADDRESS: u8 = 0x0E;
const CRTC_OFFSET: u8 = 0x13;
pub const CRTC_UNDERLINE: u8 = 0x14;
const CRTC_LINE_COMPARE: u8 = 0x18;
/// In the mode control register of the MDA (3B8h) and CGA (3D8h).
pub const MODE_VIDEO_ON: u8 = 0x08;
pub const MODE_BLINK: u8 = 0x20;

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

/// The beam's path: dots a second, dots a line and lines a frame, with the parts that are visible.
struct Raster {
    dot_hz: u64,
    dots: u64,
    lines: u64,
    width: usize,
    height: usize,
    vertical_sync: std::ops::Range<u64>,
}

impl Adapter {
    const fn raster(self) -> Raster {
        let (dot_hz, dots, lines, width, height, vertical_sync) = match self {
            Self::Mda(_) => (16_257_000, 882, 370, 720, 350, 350..366),
            Self::Cga => (CLOCK_HZ, 912, 262, 640, 200, 224..240),
            Self::Vga => (28_322_000, 900, 449, 720, 400, 412..414),
        };
        Raster { dot_hz, dots, lines, width, height, vertical_sync }
    }

    pub(crate) fn is_monochrome(self) -> bool {
        matches!(self, Self::Mda(_))
    }
}

/// The size of what is on show.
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

#[derive(Clone, Serialize, Deserialize)]
pub struct Video {
    adapter: Adapter,
    text: Vec<u8>,
    crtc_index: u8,
    crtc: [u8; 32],
    mode_control: u8,
    vga: Option<Vga>,
    #[serde(skip)]
    revision: u64,
    pointer: Option<Pointer>,
    /// Where text memory appears as plain bytes, if it does. It follows from the registers.
    plain_window: Option<u32>,
}

impl Video {
    pub fn new(adapter: Adapter) -> Self {
        let text_size = match adapter {
            Adapter::Mda(_) => 0x1000,
            Adapter::Cga => 0x4000,
            Adapter::Vga => 0x8000,
        };
        let vga = (adapter == Adapter::Vga).then(Vga::new);
        let mut video = Self {
            adapter,
            text: vec![0; text_size],
            crtc_index: 0,
            crtc: [0; 32],
            mode_control: 0,
            vga,
            revision: 0,
            pointer: None,
            plain_window: None,
        };
        video.find_plain_window();
        video
    }

    pub fn adapter(&self) -> Adapter {
        self.adapter
    }

    pub fn geometry(&self) -> Geometry {
        let picture = self.picture(Phase::LIT);
        let Style { cell_width, height, .. } = picture.style;
        Geometry {
            columns: COLUMNS,
            rows: picture.rows(),
            width: COLUMNS * cell_width,
            height,
            is_graphics: false,
        }
    }

    /// A number that grows with every write that may have changed the picture.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The first of the sixteen ports that move with the monitor type.
    fn port_base(&self) -> u16 {
        let monochrome = self.vga.as_ref().map_or(self.adapter.is_monochrome(), Vga::has_monochrome_ports);
        if monochrome { 0x3B0 } else { 0x3D0 }
    }

    /// The MDA and CGA decode too few address lines, so their memory repeats through 32 KB.
    fn text_offset(&self, address: u32) -> Option<usize> {
        let base = if self.adapter.is_monochrome() { 0xB_0000 } else { 0xB_8000 };
        (base..base + 0x8000).contains(&address).then_some(address as usize & (self.text.len() - 1))
    }

    fn find_plain_window(&mut self) {
        let offset =
            |address| self.vga.as_ref().map_or(self.text_offset(address), |vga| vga.text_offset(address));
        self.plain_window = [0xB_8000, 0xB_0000].into_iter().find(|&address| offset(address) == Some(0));
    }

    #[inline]
    fn plain_range(&self, address: u32, length: usize) -> Option<std::ops::Range<usize>> {
        let start = address.checked_sub(self.plain_window?)? as usize;
        (start + length <= self.text.len()).then_some(start..start + length)
    }

    /// Video memory to read, if all of it is plain bytes.
    #[inline]
    pub fn plain(&self, address: u32, length: usize) -> Option<&[u8]> {
        Some(&self.text[self.plain_range(address, length)?])
    }

    /// Writes at once, or returns false if not all of that memory is plain bytes.
    #[inline]
    pub fn write_plain(&mut self, address: u32, bytes: &[u8]) -> bool {
        let Some(range) = self.plain_range(address, bytes.len()) else { return false };
        let mut difference = 0;
        for (old, &new) in self.text[range].iter_mut().zip(bytes) {
            difference |= std::mem::replace(old, new) ^ new;
        }
        self.revision += u64::from(difference != 0);
        true
    }

    pub fn peek(&self, address: u32) -> u8 {
        let byte = match &self.vga {
            Some(vga) => vga.peek(&self.text, address),
            None => self.text_offset(address).map(|offset| self.text[offset]),
        };
        byte.unwrap_or(OPEN_BUS)
    }

    pub fn poke(&mut self, address: u32, byte: u8) {
        if self.write_plain(address, &[byte]) {
            return;
        }
        self.revision += 1;
        if let Some(vga) = &mut self.vga {
            vga.poke(&mut self.text, address, byte);
        } else if let Some(offset) = self.text_offset(address) {
            self.text[offset] = byte;
        }
    }

    /// A block move between ranges that do not overlap.
    pub fn copy(&mut self, from: u32, to: u32, length: usize) {
        if let Some((from, to)) = self.plain_range(from, length).zip(self.plain_range(to, length)) {
            self.text.copy_within(from, to.start);
            self.revision += 1;
            return;
        }
        for offset in 0..length as u32 {
            self.poke(to + offset, self.peek(from + offset));
        }
    }

    /// Whether `port` is the index or the data of the CRT controller.
    pub fn is_crtc_port(&self, port: u16) -> bool {
        port & !1 == self.port_base() + 4
    }

    pub fn write_port(&mut self, port: u16, byte: u8) {
        match (port.wrapping_sub(self.port_base()), &mut self.vga) {
            (4, _) | (0 | 2 | 6, None) => self.crtc_index = byte & 0x1F,
            (5, _) | (1 | 3 | 7, None) => {
                let old = std::mem::replace(&mut self.crtc[usize::from(self.crtc_index)], byte);
                self.revision += u64::from(old != byte);
            }
            (8, None) => {
                self.mode_control = byte;
                self.revision += 1;
            }
            (_, Some(vga)) => {
                vga.write_port(port, byte);
                self.revision += 1;
                if matches!(port, 0x3C5 | 0x3CF) {
                    self.find_plain_window();
                }
            }
            (_, None) => {}
        }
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

    pub fn read_port(&mut self, port: u16, now: Time) -> Option<u8> {
        let register = self.crtc[usize::from(self.crtc_index)];
        match (port.wrapping_sub(self.port_base()), &mut self.vga) {
            (4, Some(_)) => Some(self.crtc_index),
            (5, Some(_)) => Some(register),
            // Of the 6845's registers only the cursor address and the light pen can be read.
            (1 | 3 | 5 | 7, None) => {
                Some(if (0x0E..=0x11).contains(&self.crtc_index) { register } else { 0 })
            }
            (0x0A, vga) => {
                if let Some(vga) = vga {
                    vga.reset_attribute_flip_flop();
                }
                Some(self.status(now))
            }
            (_, Some(vga)) => vga.read_port(port),
            (_, None) => None,
        }
    }

    fn status(&self, now: Time) -> u8 {
        let raster = self.adapter.raster();
        let dots = now.periods(raster.dot_hz);
        let (x, line) = (dots % raster.dots, dots / raster.dots % raster.lines);
        let in_line = x < raster.width as u64;
        let visible = in_line && line < raster.height as u64;
        if self.adapter.is_monochrome() {
            // Bit 0 is the horizontal drive and bit 3 the video signal; the MDA has no vertical bit.
            0xF0 | u8::from(!in_line) | u8::from(visible) << 3
        } else {
            u8::from(!visible) | u8::from(raster.vertical_sync.contains(&line)) << 3
        }
    }

    fn frames(&self, now: Time) -> u64 {
        let raster = self.adapter.raster();
        now.periods(raster.dot_hz) / (raster.dots * raster.lines)
    }

    /// The cursor changes every 8 frames and blinking text every 16.
    pub fn phase(&self, now: Time) -> Phase {
        let frames = self.frames(now);
        Phase { cursor_lit: frames & 8 == 0, text_lit: frames & 16 == 0 }
    }

    pub fn next_phase_change(&self, now: Time) -> Time {
        let raster = self.adapter.raster();
        let frame = (self.frames(now) | 7) + 1;
        Time::from_periods(frame.saturating_mul(raster.dots * raster.lines), raster.dot_hz)
    }

    fn crtc(&self, index: u8) -> usize {
        usize::from(self.crtc[usize::from(index)])
    }

    fn crtc_word(&self, index: u8) -> usize {
        self.crtc(index) << 8 | self.crtc(index + 1)
    }

    /// The VGA's line compare register: the row, if on the screen, from which it shows address 0 again.
    fn split_row(&self) -> usize {
        let scan_lines = self.crtc(CRTC_MAX_SCAN_LINE);
        let line =
            self.crtc(CRTC_LINE_COMPARE) | (self.crtc(CRTC_OVERFLOW) & 0x10) << 4 | (scan_lines & 0x40) << 3;
        line / ((scan_lines & 0x1F) + 1) + 1
    }

    /// The address, in cells, at which the CRT controller begins a row of the screen.
    fn row_address(&self, row: usize) -> usize {
        let start = self.crtc_word(CRTC_START_ADDRESS);
        if self.vga.is_none() {
            return start + row * COLUMNS;
        }
        let stride = self.crtc(CRTC_OFFSET) * 2;
        row.checked_sub(self.split_row()).map_or(start + row * stride, |below| below * stride)
    }

    /// The cells that are on show in a row.
    pub fn row(&self, row: usize) -> [Cell; COLUMNS] {
        let (address, cells) = (self.row_address(row), self.text.as_chunks().0);
        std::array::from_fn(|column| {
            let [character, attribute] = cells[(address + column) & (cells.len() - 1)];
            Cell { character, attribute }
        })
    }

    #[cfg(test)]
    pub fn cell(&self, row: usize, column: usize) -> Cell {
        self.row(row)[column]
    }
}
