//! The adapters' ports, registers and bits, after IBM's technical references.

/// A register that decides colours.
#[derive(Clone, Copy)]
pub enum ColourRegister {
    /// One component of an entry.
    Dac(u16),
    DacMask,
    Attribute(u8),
    /// The register of this name, on the CGA.
    ColourSelect,
}

pub mod port {
    pub const MONOCHROME_BASE: u16 = 0x3B0;
    pub const COLOUR_BASE: u16 = 0x3D0;
    // These count from one of the two bases.
    pub const CRTC_INDEX: u16 = 4;
    pub const CRTC_DATA: u16 = 5;
    pub const MODE_CONTROL: u16 = 8;
    pub const COLOUR_SELECT: u16 = 9;
    pub const STATUS: u16 = 10;

    /// Takes an index and its data in turn.
    pub const ATTRIBUTE: u16 = 0x3C0;
    pub const ATTRIBUTE_READ: u16 = 0x3C1;
    /// When read, it is input status 0.
    pub const MISCELLANEOUS: u16 = 0x3C2;
    pub const SEQUENCER: u16 = 0x3C4;
    pub const SEQUENCER_DATA: u16 = 0x3C5;
    pub const DAC_MASK: u16 = 0x3C6;
    pub const DAC_READ_INDEX: u16 = 0x3C7;
    pub const DAC_WRITE_INDEX: u16 = 0x3C8;
    pub const DAC_DATA: u16 = 0x3C9;
    pub const MISCELLANEOUS_READ: u16 = 0x3CC;
    pub const GRAPHICS: u16 = 0x3CE;
    pub const GRAPHICS_DATA: u16 = 0x3CF;
}

/// The bits of the MDA's and the CGA's mode control register.
pub mod control {
    pub const GRAPHICS: u8 = 0x02;
    pub const NO_COLOUR_BURST: u8 = 0x04;
    pub const VIDEO_ON: u8 = 0x08;
    pub const DOTS_640: u8 = 0x10;
    pub const BLINK: u8 = 0x20;
}

/// The bits of the CGA's colour select register, above the colour itself.
pub mod colour_select {
    pub const BRIGHT: u8 = 0x10;
    pub const CYAN_AND_MAGENTA: u8 = 0x20;
}

/// The VGA's miscellaneous output register.
pub mod miscellaneous {
    pub const COLOUR_PORTS: u8 = 0x01;
    pub const MEMORY_ON: u8 = 0x02;
    pub const CLOCK_28_MHZ: u8 = 0x04;
}

/// The CRT controller. Each register is followed by its bits.
pub mod crtc {
    pub const HORIZONTAL_TOTAL: u8 = 0x00;
    pub const HORIZONTAL_DISPLAYED: u8 = 0x01;
    /// On the 6845.
    pub const ROWS_DISPLAYED: u8 = 0x06;
    pub const VERTICAL_TOTAL: u8 = 0x06;
    pub const OVERFLOW: u8 = 0x07;
    pub const TOTAL_BITS: [u8; 2] = [0x01, 0x20];
    pub const DISPLAYED_BITS: [u8; 2] = [0x02, 0x40];
    pub const SYNC_START_BITS: [u8; 2] = [0x04, 0x80];
    pub const LINE_COMPARE_BIT_8: u8 = 0x10;
    pub const PRESET_ROW_SCAN: u8 = 0x08;
    pub const MAX_SCAN_LINE: u8 = 0x09;
    pub const LINE_COMPARE_BIT_9: u8 = 0x40;
    pub const DOUBLE_SCAN: u8 = 0x80;
    pub const CURSOR_START: u8 = 0x0A;
    pub const CURSOR_END: u8 = 0x0B;
    pub const START_ADDRESS: u8 = 0x0C;
    pub const CURSOR_ADDRESS: u8 = 0x0E;
    pub const VERTICAL_SYNC_START: u8 = 0x10;
    pub const VERTICAL_SYNC_END: u8 = 0x11;
    /// Locks registers 0-7.
    pub const PROTECT: u8 = 0x80;
    pub const VERTICAL_DISPLAYED: u8 = 0x12;
    pub const OFFSET: u8 = 0x13;
    pub const UNDERLINE: u8 = 0x14;
    pub const DOUBLEWORD_MODE: u8 = 0x40;
    pub const MODE: u8 = 0x17;
    /// Where one of these is clear, a bit of the scan line replaces address bit 13 or 14.
    pub const NO_BANKS: u8 = 0x03;
    pub const BYTE_MODE: u8 = 0x40;
    pub const LINE_COMPARE: u8 = 0x18;
}

pub mod sequencer {
    pub const CLOCKING: u8 = 1;
    pub const EIGHT_DOTS: u8 = 0x01;
    pub const HALF_CLOCK: u8 = 0x08;
    pub const SCREEN_OFF: u8 = 0x20;
    pub const MAP_MASK: u8 = 2;
    pub const CHARACTER_MAP: u8 = 3;
    pub const MEMORY_MODE: u8 = 4;
    pub const SEQUENTIAL: u8 = 0x04;
    pub const CHAIN_4: u8 = 0x08;
}

/// The graphics controller.
pub mod graphics {
    pub const SET_RESET: u8 = 0;
    pub const ENABLE_SET_RESET: u8 = 1;
    pub const COLOUR_COMPARE: u8 = 2;
    /// The count in bits 0-2, and the logical function in bits 3-4.
    pub const ROTATE: u8 = 3;
    pub const READ_MAP: u8 = 4;
    pub const MODE: u8 = 5;
    pub const WRITE_MODE: u8 = 0x03;
    pub const READ_COMPARES: u8 = 0x08;
    pub const ODD_EVEN: u8 = 0x10;
    pub const SHIFT_PAIRS: u8 = 0x20;
    pub const SHIFT_BYTES: u8 = 0x40;
    /// The window in bits 2-3.
    pub const MISCELLANEOUS: u8 = 6;
    pub const COLOUR_CARE: u8 = 7;
    pub const BIT_MASK: u8 = 8;
}

/// The attribute controller, after its sixteen palette registers.
pub mod attribute {
    pub const MODE: u8 = 0x10;
    pub const GRAPHICS: u8 = 0x01;
    pub const LINE_GRAPHICS: u8 = 0x04;
    pub const BLINK: u8 = 0x08;
    pub const PANNING_STOPS_AT_SPLIT: u8 = 0x20;
    pub const SIXTEEN_PAGES: u8 = 0x80;
    pub const OVERSCAN: u8 = 0x11;
    pub const PLANE_ENABLE: u8 = 0x12;
    pub const PANNING: u8 = 0x13;
    pub const COLOUR_SELECT: u8 = 0x14;
    /// While this bit of the index is clear, the processor owns the palette and the screen is dark.
    pub const PALETTE_TO_SCREEN: u8 = 0x20;
}
