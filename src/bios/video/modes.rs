//! The modes, and the values that the adapters' registers have in each.

use crate::hardware::video::{Adapter, PixelFormat, SuperVga, fonts};

#[derive(Clone, Copy)]
pub struct Mode {
    pub number: u8,
    pub kind: PixelFormat,
    pub columns: u8,
    pub lines: u16,
    pub page_size: u16,
    /// 0 for monochrome.
    pub colours: u16,
    pub pages: u8,
}

pub const COLOUR_TEXT: u8 = 3;
pub const MONOCHROME_TEXT: u8 = 7;
const LAST_CGA_MODE: u8 = 6;
/// What the data area names any of VESA's modes. Each maker of cards has its own numbers.
const SUPER_VGA: u8 = 0x69;

const fn mode(
    number: u8,
    kind: PixelFormat,
    columns: u8,
    lines: u16,
    page_size: u16,
    colours: u16,
    pages: u8,
) -> Mode {
    Mode { number, kind, columns, lines, page_size, colours, pages }
}

/// The text modes have the lines that a VGA usually gives them.
#[rustfmt::skip]
const MODES: [Mode; 15] = [
    mode(0x00, PixelFormat::Text,   40, 400, 0x0800,  16, 8),
    mode(0x01, PixelFormat::Text,   40, 400, 0x0800,  16, 8),
    mode(0x02, PixelFormat::Text,   80, 400, 0x1000,  16, 8),
    mode(0x03, PixelFormat::Text,   80, 400, 0x1000,  16, 8),
    mode(0x04, PixelFormat::Pairs,  40, 200, 0x4000,   4, 1),
    mode(0x05, PixelFormat::Pairs,  40, 200, 0x4000,   4, 1),
    mode(0x06, PixelFormat::Bits,   80, 200, 0x4000,   2, 1),
    mode(0x07, PixelFormat::Text,   80, 400, 0x1000,   0, 8),
    mode(0x0D, PixelFormat::Planes, 40, 200, 0x2000,  16, 8),
    mode(0x0E, PixelFormat::Planes, 80, 200, 0x4000,  16, 4),
    mode(0x0F, PixelFormat::Planes, 80, 350, 0x8000,   0, 2),
    mode(0x10, PixelFormat::Planes, 80, 350, 0x8000,  16, 2),
    mode(0x11, PixelFormat::Planes, 80, 480, 0xA000,   2, 1),
    mode(0x12, PixelFormat::Planes, 80, 480, 0xA000,  16, 1),
    mode(0x13, PixelFormat::Bytes,  40, 200, 0xFA00, 256, 1),
];

impl Mode {
    /// The MDA takes any mode as 7.
    pub fn find(adapter: Adapter, number: u8) -> Option<Self> {
        let find = |number| MODES.iter().find(|mode| mode.number == number).copied();
        match adapter {
            Adapter::Mda(_) => Some(Self { lines: 350, ..find(MONOCHROME_TEXT)? }),
            Adapter::Cga if number <= LAST_CGA_MODE => Some(Self { lines: 200, ..find(number)? }),
            Adapter::Cga => None,
            Adapter::Vga => find(number),
        }
    }

    pub fn super_vga(size: SuperVga) -> Self {
        mode(SUPER_VGA, PixelFormat::Bytes, (size.width / 8) as u8, size.height, 0, 256, 1)
    }

    /// 80x25 text.
    pub fn default_text(adapter: Adapter) -> Self {
        Self::find(adapter, COLOUR_TEXT).expect("every adapter has it")
    }

    pub fn is_monochrome(self) -> bool {
        self.colours == 0
    }

    pub fn crtc_port(self) -> u16 {
        if self.is_monochrome() { 0x3B4 } else { 0x3D4 }
    }

    pub fn segment(self) -> u16 {
        match self.kind {
            PixelFormat::Planes | PixelFormat::Bytes => 0xA000,
            _ if self.is_monochrome() => 0xB000,
            _ => 0xB800,
        }
    }

    pub fn font(self) -> &'static [u8] {
        match self.lines {
            200 => fonts::CGA_8X8,
            350 => fonts::EGA_8X14,
            _ => fonts::VGA_8X16,
        }
    }

    pub fn character_height(self) -> u8 {
        fonts::height(self.font()) as u8
    }

    /// The mode control register of the MDA and the CGA.
    pub fn control(self) -> u8 {
        [0x2C, 0x28, 0x2D, 0x29, 0x2A, 0x2E, 0x1E].get(usize::from(self.number)).copied().unwrap_or(0x29)
    }

    /// The CGA's colour select register: bright cyan, magenta and white on black, or white alone.
    pub fn colour_select(self) -> u8 {
        if self.kind == PixelFormat::Bits { 0x3F } else { 0x30 }
    }

    /// The first ten registers of the 6845.
    pub fn crtc_of_6845(self) -> [u8; 10] {
        match (self.kind, self.columns) {
            _ if self.is_monochrome() => [0x61, 0x50, 0x52, 0x0F, 0x19, 0x06, 0x19, 0x19, 0x02, 0x0D],
            (PixelFormat::Text, 40) => [0x38, 0x28, 0x2D, 0x0A, 0x1F, 0x06, 0x19, 0x1C, 0x02, 0x07],
            (PixelFormat::Text, _) => [0x71, 0x50, 0x5A, 0x0A, 0x1F, 0x06, 0x19, 0x1C, 0x02, 0x07],
            _ => [0x38, 0x28, 0x2D, 0x0A, 0x7F, 0x06, 0x64, 0x70, 0x02, 0x01],
        }
    }

    fn has_nine_dots(self) -> bool {
        self.kind == PixelFormat::Text && (self.lines == 400 || self.is_monochrome())
    }

    /// Mode 13h takes two clocks for a dot instead.
    fn has_half_clock(self) -> bool {
        self.columns == 40 && self.kind != PixelFormat::Bytes
    }

    /// The polarity of the syncs tells the monitor the number of lines.
    pub fn miscellaneous(self) -> u8 {
        let polarity = match self.lines {
            350 => 0x80,
            480 => 0xC0,
            _ => 0x40,
        };
        polarity | 0x22 | u8::from(self.has_nine_dots()) << 2 | u8::from(!self.is_monochrome())
    }

    pub fn sequencer(self) -> [u8; 5] {
        let (map_mask, memory_mode) = match self.kind {
            PixelFormat::Text => (0x03, 0x03),
            PixelFormat::Pairs => (0x03, 0x02),
            PixelFormat::Bits => (0x01, 0x06),
            PixelFormat::Planes => (0x0F, 0x06),
            PixelFormat::Bytes => (0x0F, 0x0E),
        };
        let clocking = u8::from(self.has_half_clock()) << 3 | u8::from(!self.has_nine_dots());
        [0x03, clocking, map_mask, 0, memory_mode]
    }

    pub fn graphics(self) -> [u8; 9] {
        let (mode, miscellaneous) = match self.kind {
            PixelFormat::Text if self.is_monochrome() => (0x10, 0x0A),
            PixelFormat::Text => (0x10, 0x0E),
            PixelFormat::Pairs => (0x30, 0x0F),
            PixelFormat::Bits => (0x00, 0x0D),
            PixelFormat::Planes => (0x00, 0x05),
            PixelFormat::Bytes => (0x40, 0x05),
        };
        [0, 0, 0, 0, 0, mode, miscellaneous, 0x0F, 0xFF]
    }

    pub fn crtc(self) -> Vec<u8> {
        let (horizontal, offset) = match (self.has_half_clock(), self.kind == PixelFormat::Text) {
            (true, true) => ([0x2D, 0x27, 0x28, 0x90, 0x2B, 0xA0], 0x14),
            (true, false) => ([0x2D, 0x27, 0x28, 0x90, 0x2B, 0x80], 0x14),
            (false, true) => ([0x5F, 0x4F, 0x50, 0x82, 0x55, 0x81], 0x28),
            (false, false) => ([0x5F, 0x4F, 0x50, 0x82, 0x54, 0x80], 0x28),
        };
        let (total, sync_and_end, blanking) = match self.lines {
            350 => ([0xBF, 0x1F], [0x83, 0x85, 0x5D], [0x63, 0xBA]),
            480 => ([0x0B, 0x3E], [0xEA, 0x8C, 0xDF], [0xE7, 0x04]),
            _ => ([0xBF, 0x1F], [0x9C, 0x8E, 0x8F], [0x96, 0xB9]),
        };
        let doubled = if self.lines == 200 { 0xC0 } else { 0x40 };
        let last_line = self.character_height() - 1;
        let (max_scan_line, underline, addressing) = match self.kind {
            PixelFormat::Text if self.is_monochrome() => (doubled | last_line, last_line, 0xA3),
            PixelFormat::Text => (doubled | last_line, 0x1F, 0xA3),
            PixelFormat::Pairs => (0xC1, 0x00, 0xA2),
            PixelFormat::Bits => (0xC1, 0x00, 0xC2),
            PixelFormat::Planes => (doubled, 0x00, 0xE3),
            PixelFormat::Bytes => (0x40 | u8::from(self.lines == 200), 0x40, 0xA3),
        };
        let cursor_and_start = [0; 6];
        let pieces: [&[u8]; 8] = [
            &horizontal,
            &total,
            &[0, max_scan_line],
            &cursor_and_start,
            &sync_and_end,
            &[offset, underline],
            &blanking,
            &[addressing, 0xFF],
        ];
        pieces.concat()
    }

    /// Whether the DAC imitates a CGA's monitor, which has intensity in bit 4.
    pub fn has_cga_signals(self) -> bool {
        self.lines == 200 && self.kind != PixelFormat::Bytes
    }

    /// The sixteen palette registers.
    pub fn palette(self) -> [u8; 16] {
        match (self.kind, self.colours) {
            (PixelFormat::Text, 0) => {
                [0, 8, 8, 8, 8, 8, 8, 8, 0x10, 0x18, 0x18, 0x18, 0x18, 0x18, 0x18, 0x18]
            }
            (_, 0) => [0, 8, 0, 0, 0x18, 0x18, 0, 0, 0, 8, 0, 0, 0, 0x18, 0, 0],
            (PixelFormat::Bits, _) => std::array::from_fn(|colour| if colour == 0 { 0 } else { 0x17 }),
            (_, 2) => std::array::from_fn(|colour| if colour == 0 { 0 } else { 0x3F }),
            (_, 4) => [0, 0x13, 0x15, 0x17, 2, 4, 6, 7, 0x10, 0x11, 0x12, 0x13, 0x14, 0x15, 0x16, 0x17],
            (_, 256) => std::array::from_fn(|colour| colour as u8),
            _ if self.has_cga_signals() => {
                std::array::from_fn(|colour| (colour & 7 | (colour & 8) << 1) as u8)
            }
            _ => [0, 1, 2, 3, 4, 5, 0x14, 7, 0x38, 0x39, 0x3A, 0x3B, 0x3C, 0x3D, 0x3E, 0x3F],
        }
    }

    /// The attribute registers after the palette: mode, overscan, plane enable, panning and colour select.
    pub fn attributes(self) -> [u8; 5] {
        let (mode, planes) = match (self.kind, self.colours) {
            (PixelFormat::Text, 0) => (0x0E, 0x0F),
            (PixelFormat::Text, _) => (0x0C, 0x0F),
            (_, 0) => (0x0B, 0x05),
            (_, 2) => (0x01, 0x01),
            (_, 4) => (0x01, 0x03),
            (_, 16) => (0x01, 0x0F),
            _ => (0x41, 0x0F),
        };
        [mode, 0, planes, if self.has_nine_dots() { 8 } else { 0 }, 0]
    }
}
