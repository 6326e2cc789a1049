//! INT 10h function 4Fh: the VESA BIOS Extension 2.0, with its modes of 256 colours.

use super::modes::Mode;
use crate::bios::{Bios, Registers, rom};
use crate::hardware::cpu::FarPointer;
use crate::hardware::memory::{FRAMEBUFFER_SIZE, LINEAR_FRAMEBUFFER};
use crate::hardware::video::{BANK_SIZE, BANKS, SuperVga};

const CARD_INFORMATION: u8 = 0x00;
const MODE_INFORMATION: u8 = 0x01;
const SET_MODE: u8 = 0x02;
const GET_MODE: u8 = 0x03;
const WINDOW: u8 = 0x05;
const LINE_LENGTH: u8 = 0x06;
const DISPLAY_START: u8 = 0x07;
const DAC_WIDTH: u8 = 0x08;
const PALETTE: u8 = 0x09;

// In AX.
const SUCCEEDED: u16 = 0x004F;
const FAILED: u16 = 0x014F;
// In a mode's number.
const NUMBER: u16 = 0x01FF;
const LINEAR: u16 = 0x4000;
const KEEP_MEMORY: u16 = 0x8000;
/// In BL.
const AT_RETRACE: u8 = 0x80;
const DAC_BITS: u8 = 6;

fn size_of_mode(number: u16) -> Option<(u16, u16)> {
    rom::VESA_MODES.iter().find(|mode| mode.0 == number & NUMBER).map(|&(_, width, height)| (width, height))
}

/// Lays fields out in a block of zeros, each at its offset.
fn block(size: usize, fields: &[(usize, &[u8])]) -> Vec<u8> {
    let mut block = vec![0; size];
    for (offset, bytes) in fields {
        block[*offset..][..bytes.len()].copy_from_slice(bytes);
    }
    block
}

fn far(pointer: FarPointer) -> [u8; 4] {
    (u32::from(pointer.segment) << 16 | u32::from(pointer.offset)).to_le_bytes()
}

fn mode_information((width, height): (u16, u16)) -> Vec<u8> {
    // Supported, with the BIOS's text output, in colour, graphics, and with a linear framebuffer.
    const ATTRIBUTES: u8 = 0x9F;
    // The first window can be moved, read and written. There is no second.
    const WINDOWS: [u8; 2] = [0x07, 0];
    const PACKED_PIXELS: u8 = 4;
    let bank_kb = ((BANK_SIZE / 1_024) as u16).to_le_bytes();
    let page_size = (usize::from(width) * usize::from(height)).next_multiple_of(BANK_SIZE);
    let further_pages = (FRAMEBUFFER_SIZE / page_size - 1) as u8;
    block(
        256,
        &[
            (0x00, &[ATTRIBUTES]),
            (0x02, &WINDOWS),
            (0x04, &bank_kb),
            (0x06, &bank_kb),
            (0x08, &0xA000u16.to_le_bytes()),
            (0x0C, &far(rom::VESA_WINDOW)),
            (0x10, &width.to_le_bytes()),
            (0x12, &width.to_le_bytes()),
            (0x14, &height.to_le_bytes()),
            // The size of a character, planes, bits in a dot, and interleaved banks.
            (0x16, &[8, 16, 1, 8, 1]),
            (0x1B, &[PACKED_PIXELS, 0, further_pages, 1]),
            (0x28, &LINEAR_FRAMEBUFFER.to_le_bytes()),
        ],
    )
}

impl Bios<'_> {
    pub(super) fn vesa_call(&mut self, registers: &mut Registers) {
        let buffer = FarPointer::new(registers.es, registers.di).linear();
        let result = match registers.al() {
            CARD_INFORMATION => {
                self.give_card_information(buffer);
                Some(())
            }
            MODE_INFORMATION => {
                size_of_mode(registers.cx).map(|size| self.bus.poke_bytes(buffer, &mode_information(size)))
            }
            SET_MODE => self.set_vesa_mode(registers.bx),
            GET_MODE => {
                registers.bx = self.vesa_mode_number();
                Some(())
            }
            WINDOW | LINE_LENGTH | DISPLAY_START => self.change_vesa_mode(registers),
            DAC_WIDTH => {
                registers.bx = registers.bx & 0xFF | u16::from(DAC_BITS) << 8;
                Some(())
            }
            PALETTE => self.vesa_palette(registers, buffer),
            _ => None,
        };
        registers.ax = if result.is_some() { SUCCEEDED } else { FAILED };
    }

    /// A caller that knows version 2 says so in the buffer, and has room for twice as much.
    fn give_card_information(&mut self, buffer: u32) {
        let size = if self.bus.peek_bytes(buffer, 4) == b"VBE2" { 512 } else { 256 };
        let name = far(rom::VESA_NAME);
        let fields: [(usize, &[u8]); 5] = [
            (0x00, b"VESA\x00\x02"),
            (0x06, &name),
            (0x0E, &far(rom::VESA_MODE_LIST)),
            (0x12, &[BANKS]),
            // The names of the vendor, the product and its revision.
            (0x16, &name.repeat(3)),
        ];
        self.bus.poke_bytes(buffer, &block(size, &fields));
    }

    fn set_vesa_mode(&mut self, request: u16) -> Option<()> {
        let keeps_memory = request & KEEP_MEMORY != 0;
        if let Ok(number) = u8::try_from(request & !KEEP_MEMORY) {
            self.enter_mode(Mode::find(self.adapter(), number)?, keeps_memory, None);
            return Some(());
        }
        let (width, height) = size_of_mode(request)?;
        let mode =
            SuperVga { width, height, pitch: width, start: 0, bank: 0, is_linear: request & LINEAR != 0 };
        self.enter_mode(Mode::super_vga(mode), keeps_memory, Some(mode));
        Some(())
    }

    fn vesa_mode_number(&mut self) -> u16 {
        let Some(mode) = self.video().super_vga() else { return self.mode().number.into() };
        let known = rom::VESA_MODES.iter().find(|known| (known.1, known.2) == (mode.width, mode.height));
        known.map_or(0, |known| known.0) | (u16::from(mode.is_linear) * LINEAR)
    }

    fn change_vesa_mode(&mut self, registers: &mut Registers) -> Option<()> {
        let (mut mode, [bh, bl]) = (self.video().super_vga()?, registers.bx.to_be_bytes());
        let pitch = u32::from(mode.pitch);
        match (registers.al(), bl) {
            (WINDOW, 0) if bh == 0 => mode.bank = registers.dx.try_into().ok()?,
            (WINDOW, 0) => registers.dx = mode.bank.into(),
            (LINE_LENGTH, ..=3) => {
                let longest = (FRAMEBUFFER_SIZE / usize::from(mode.height) / 8 * 8).min(0xFFF8) as u16;
                if bl % 2 == 0 {
                    mode.pitch =
                        registers.cx.checked_next_multiple_of(8).filter(|&wanted| wanted >= mode.width)?;
                }
                registers.bx = if bl == 3 { longest } else { mode.pitch };
                registers.cx = registers.bx;
                registers.dx = (FRAMEBUFFER_SIZE / usize::from(registers.bx)) as u16;
            }
            (DISPLAY_START, 0 | AT_RETRACE) => {
                mode.start = u32::from(registers.dx) * pitch + u32::from(registers.cx)
            }
            (DISPLAY_START, 1) => {
                registers.bx = bl.into();
                registers.cx = (mode.start % pitch) as u16;
                registers.dx = (mode.start / pitch) as u16;
            }
            _ => return None,
        }
        self.video().set_super_vga(Some(mode)).then_some(())?;
        if (registers.al(), bl) == (DISPLAY_START, AT_RETRACE) {
            self.wait_for_retrace();
        }
        Some(())
    }

    /// Sets the alarm. The stub in ROM waits for it.
    fn wait_for_retrace(&mut self) {
        let devices = &mut self.bus.devices;
        devices.alarm = devices.video.next_retrace(devices.now());
        devices.needs_attention = true;
        devices.note_side_effect();
    }

    /// An entry in the buffer is blue, green, red and a byte that is unused.
    fn vesa_palette(&mut self, registers: &Registers, buffer: u32) -> Option<()> {
        let (function, end) =
            (registers.bx as u8, registers.dx.checked_add(registers.cx).filter(|&end| end <= 256)?);
        if !matches!(function, 0 | 1 | AT_RETRACE) {
            return None;
        }
        for (entry, address) in (registers.dx..end).zip((buffer..).step_by(4)) {
            if function == 1 {
                let [red, green, blue] = self.dac(entry as u8);
                self.bus.poke_bytes(address, &[blue, green, red, 0]);
            } else {
                self.set_dac(entry as u8, [2, 1, 0].map(|offset| self.bus.peek(address + offset)));
            }
        }
        if function == AT_RETRACE {
            self.wait_for_retrace();
        }
        Some(())
    }
}
