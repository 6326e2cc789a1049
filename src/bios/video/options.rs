//! Functions 12, 1A and 1B: a VGA's options, and the information that it reports.

use crate::bios::data_area::{
    CHARACTER_HEIGHT, COLOUR_SELECT, MODE_CONTROL, VGA_FLAGS, VIDEO_CONTROL, VIDEO_MODE,
};
use crate::bios::registers::pair;
use crate::bios::{Bios, Registers, rom};
use crate::hardware::linear;
use crate::hardware::video::registers::{control, miscellaneous, port, sequencer};

// The numbers in BL.
const EGA_INFORMATION: u8 = 0x10;
const TEXT_LINES: u8 = 0x30;
const DEFAULT_COLOURS: u8 = 0x31;
const MEMORY: u8 = 0x32;
const GREYS: u8 = 0x33;
const CURSOR_FITTING: u8 = 0x34;
const SCREEN: u8 = 0x36;

/// The bits of the VGA's flags in the data area.
pub mod flag {
    const ACTIVE: u8 = 0x01;
    pub const GREYS: u8 = 0x02;
    pub const KEEPS_COLOURS: u8 = 0x08;
    pub const LINES_400: u8 = 0x10;
    const DISPLAY_SWITCHING: u8 = 0x40;
    pub const LINES_200: u8 = 0x80;
    pub const AT_POWER_ON: u8 = ACTIVE | LINES_400 | DISPLAY_SWITCHING;
}

/// In the video control byte.
pub(super) const NO_CURSOR_FITTING: u8 = 0x01;
/// The EGA's switches for an enhanced colour display.
pub(super) const SWITCHES: u8 = 0x09;
const MEMORY_256_KB: u8 = 3;
const VGA_WITH_COLOUR_MONITOR: u8 = 0x08;

/// A function shows that it is supported by returning its number in AL.
fn acknowledge(registers: &mut Registers) {
    registers.set_al(registers.ah());
}

impl Bios<'_> {
    pub(super) fn has_vga_flag(&self, flag: u8) -> bool {
        self.byte(VGA_FLAGS) & flag != 0
    }

    /// The lines that the next text mode will have.
    pub(super) fn text_lines(&self) -> u16 {
        match (self.has_vga_flag(flag::LINES_400), self.has_vga_flag(flag::LINES_200)) {
            (true, _) => 400,
            (false, true) => 200,
            (false, false) => 350,
        }
    }

    pub(super) fn options_call(&mut self, registers: &mut Registers) {
        let (choice, is_off) = (registers.al(), registers.al() != 0);
        match registers.bx as u8 {
            EGA_INFORMATION => {
                registers.bx = pair(self.mode().is_monochrome().into(), MEMORY_256_KB);
                registers.cx = SWITCHES.into();
                return;
            }
            TEXT_LINES if choice <= 2 => {
                self.set_bits(VGA_FLAGS, flag::LINES_200, choice == 0);
                self.set_bits(VGA_FLAGS, flag::LINES_400, choice == 2);
            }
            DEFAULT_COLOURS => self.set_bits(VGA_FLAGS, flag::KEEPS_COLOURS, is_off),
            MEMORY => {
                let others = self.bus.read_port(port::MISCELLANEOUS_READ) & !miscellaneous::MEMORY_ON;
                let memory_on = if is_off { 0 } else { miscellaneous::MEMORY_ON };
                self.bus.write_port(port::MISCELLANEOUS, others | memory_on);
            }
            GREYS => self.set_bits(VGA_FLAGS, flag::GREYS, !is_off),
            CURSOR_FITTING => self.set_bits(VIDEO_CONTROL, NO_CURSOR_FITTING, is_off),
            SCREEN => {
                let clocking = self.bus.read_indexed(port::SEQUENCER, sequencer::CLOCKING);
                let screen_off = if is_off { sequencer::SCREEN_OFF } else { 0 };
                self.bus.write_port(port::SEQUENCER_DATA, clocking & !sequencer::SCREEN_OFF | screen_off);
            }
            _ => return,
        }
        acknowledge(registers);
    }

    /// AL is 0 to get the code. There is one display, so setting it changes nothing.
    pub(super) fn display_code_call(&mut self, registers: &mut Registers) {
        match registers.al() {
            0 => registers.bx = VGA_WITH_COLOUR_MONITOR.into(),
            1 => {}
            _ => return,
        }
        acknowledge(registers);
    }

    /// Fills the 64 bytes at ES:DI.
    pub(super) fn state_call(&mut self, registers: &mut Registers) {
        const ALL_MODES_ON_ALL_DISPLAYS: u8 = 0x01;
        const FITS_CURSOR: u8 = 0x10;
        const MEMORY_AT: usize = 0x31;
        let mode = self.mode();
        let lines = match self.video().geometry().height {
            ..350 => 0,
            350..400 => 1,
            400..480 => 2,
            _ => 3,
        };
        let blocks = self.bus.read_indexed(port::SEQUENCER, sequencer::CHARACTER_MAP);
        let flags = ALL_MODES_ON_ALL_DISPLAYS
            | self.byte(VGA_FLAGS) & (flag::GREYS | flag::KEEPS_COLOURS)
            | if self.byte(VIDEO_CONTROL) & NO_CURSOR_FITTING == 0 { FITS_CURSOR } else { 0 }
            | self.byte(MODE_CONTROL) & control::BLINK;
        let mut state =
            [rom::VIDEO_ABILITIES.offset, rom::VIDEO_ABILITIES.segment].map(u16::to_le_bytes).concat();
        state.extend((VIDEO_MODE..=COLOUR_SELECT).map(|offset| self.byte(offset)));
        state.push(self.last_row().wrapping_add(1));
        state.extend(self.word(CHARACTER_HEIGHT).to_le_bytes());
        state.extend([VGA_WITH_COLOUR_MONITOR, 0]);
        state.extend(mode.colours.to_le_bytes());
        let primary_font = blocks & 3 | blocks >> 2 & 4;
        let secondary_font = blocks >> 2 & 3 | blocks >> 3 & 4;
        state.extend([mode.pages, lines, primary_font, secondary_font, flags]);
        state.resize(64, 0);
        state[MEMORY_AT] = MEMORY_256_KB;
        self.bus.poke_bytes(linear(registers.es, registers.di), &state);
        acknowledge(registers);
    }
}
