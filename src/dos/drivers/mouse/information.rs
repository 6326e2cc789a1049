//! The mouse functions that query and configure the driver.

use super::settings::TextShape;
use super::{MouseDriver, rom};
use crate::bios::{Bios, Registers};
use crate::hardware::cpu::FarPointer;
use crate::hardware::interrupts::MOUSE_LINE;
use crate::hardware::video::Adapter;
use crate::hardware::{Bus, linear};

const SET_DOUBLE_SPEED: u16 = 0x13;
const SET_SENSITIVITY: u16 = 0x1A;
const GET_SENSITIVITY: u16 = 0x1B;
const SET_INTERRUPT_RATE: u16 = 0x1C;
const SET_LANGUAGE: u16 = 0x22;
const GET_LANGUAGE: u16 = 0x23;
const GET_VERSION: u16 = 0x24;
const GET_STATUS: u16 = 0x25;
const GET_SCREEN_SIZE: u16 = 0x26;
const SET_VIDEO_MODE: u16 = 0x28;
const LIST_VIDEO_MODES: u16 = 0x29;
const GET_HOT_SPOT: u16 = 0x2A;
const LOAD_PROFILES: u16 = 0x2B;
const GET_PROFILES: u16 = 0x2C;
const SELECT_PROFILE: u16 = 0x2D;
const BALLPOINT: u16 = 0x30;
const GET_RANGE: u16 = 0x31;
const GET_FUNCTIONS: u16 = 0x32;
const GET_SWITCHES: u16 = 0x33;
const GET_NAME: u16 = 0x4D;
const GET_VERSION_BYTES: u16 = 0x6D;

const INPORT_MOUSE: u8 = 3;
const ENGLISH: u16 = 0;
const MAX_SENSITIVITY: u16 = 100;
const HIGHEST_RATE: u16 = 4;
const NO_BALLPOINT: u16 = 0xFFFF;
const PRESENT_PROFILE: u16 = 0xFFFF;
const NO_SUCH_PROFILE: u16 = 0xFFFE;
/// One bit for each function from 25h to 34h, highest bit first. 2Eh and 34h were added in version 8.
const LATER_FUNCTIONS: u16 = 0xFFBE;

fn video_modes(bus: &Bus) -> &'static [u16] {
    match bus.devices.video.adapter() {
        Adapter::Mda(_) => &[7],
        Adapter::Cga => &[1, 2, 3, 4, 5, 6],
        Adapter::Vga => &[1, 2, 3, 4, 5, 6, 7, 0x0D, 0x0E, 0x10, 0x11, 0x12, 0x13],
    }
}

impl MouseDriver {
    pub(super) fn dispatch_information(&mut self, registers: &mut Registers, bus: &mut Bus) {
        let Registers { ax: function, bx, cx, dx, .. } = *registers;
        let settings = &mut self.settings;
        match function {
            SET_DOUBLE_SPEED | SET_LANGUAGE => {}
            SET_SENSITIVITY => settings.sensitivity = [bx, cx, dx].map(|value| value.min(MAX_SENSITIVITY)),
            GET_SENSITIVITY => [registers.bx, registers.cx, registers.dx] = settings.sensitivity,
            SET_INTERRUPT_RATE => settings.interrupt_rate = bx.min(HIGHEST_RATE),
            GET_LANGUAGE => registers.bx = ENGLISH,
            GET_VERSION => {
                registers.bx = u16::from_be_bytes(rom::VERSION);
                registers.cx = u16::from_be_bytes([INPORT_MOUSE, MOUSE_LINE]);
            }
            GET_STATUS => *registers = Registers { ax: self.status(), bx: 0, cx: 0, dx: 0, ..*registers },
            GET_SCREEN_SIZE => {
                registers.bx = (!settings.is_enabled).into();
                [registers.cx, registers.dx] = self.screen.size.map(|size| (size - 1).cast_unsigned());
            }
            SET_VIDEO_MODE if video_modes(bus).contains(&cx) => {
                Bios { bus }.set_mode(cx as u8);
                self.note_video_call(true, bus);
                registers.cx = 0;
            }
            // CL is still the mode, and anything but 0 there means failure.
            SET_VIDEO_MODE => {}
            LIST_VIDEO_MODES => {
                registers.cx = video_modes(bus).iter().copied().find(|&mode| mode > cx).unwrap_or(0);
                registers.ds = 0;
                registers.dx = 0;
            }
            GET_HOT_SPOT => {
                registers.ax = settings.times_hidden.wrapping_neg();
                [registers.bx, registers.cx] = settings.graphic_shape.hot_spot.map(|offset| offset as u16);
                registers.dx = INPORT_MOUSE.into();
            }
            LOAD_PROFILES => registers.ax = self.select_profile(bx),
            GET_PROFILES => self.return_profile(0, rom::PROFILES, registers),
            SELECT_PROFILE => {
                let status = self.select_profile(bx);
                self.return_profile(status, rom::PROFILE_NAMES, registers);
            }
            BALLPOINT => registers.ax = NO_BALLPOINT,
            GET_RANGE => {
                [registers.ax, registers.bx] = settings.range.map(|span| span.first.cast_unsigned());
                [registers.cx, registers.dx] = settings.range.map(|span| span.last.cast_unsigned());
            }
            GET_FUNCTIONS => {
                *registers = Registers { ax: LATER_FUNCTIONS, bx: 0, cx: 0, dx: 0, ..*registers }
            }
            GET_SWITCHES => self.write_switches(registers, bus),
            GET_NAME | GET_VERSION_BYTES => {
                let address = if function == GET_NAME { rom::NAME } else { rom::VERSION_BYTES };
                registers.es = address.segment;
                registers.di = address.offset;
            }
            // Programs probe for other vendors' drivers, so an unknown function is not reported.
            _ => {}
        }
    }

    fn status(&self) -> u16 {
        let pointer_kind = match self.settings.text_shape {
            _ if !self.screen.is_text => 2,
            TextShape::Cursor(..) => 1,
            TextShape::Masks(..) => 0,
        };
        pointer_kind << 12 | self.settings.interrupt_rate << 8
    }

    /// Returns AX.
    fn select_profile(&mut self, number: u16) -> u16 {
        match number {
            1..=4 => self.settings.acceleration_profile = number,
            PRESENT_PROFILE => {}
            _ => return NO_SUCH_PROFILE,
        }
        0
    }

    fn return_profile(&self, status: u16, table: FarPointer, registers: &mut Registers) {
        registers.ax = status;
        registers.bx = self.settings.acceleration_profile;
        registers.es = table.segment;
        registers.si = table.offset;
    }

    /// A buffer size of 0 asks for the size that is needed.
    fn write_switches(&self, registers: &mut Registers, bus: &mut Bus) {
        const PRIMARY_AND_SECONDARY_BUTTON: [u8; 2] = [1, 3];
        let mut bytes = vec![INPORT_MOUSE, ENGLISH as u8];
        bytes.extend(self.settings.sensitivity.map(|value| value as u8));
        bytes.extend([self.settings.acceleration_profile as u8, self.settings.interrupt_rate as u8]);
        bytes.resize(0x0D, 0);
        bytes.extend(PRIMARY_AND_SECONDARY_BUTTON);
        bytes.push(0);
        bytes.extend(bus.peek_bytes(rom::PROFILES.linear(), rom::PROFILES_SIZE));
        if registers.cx != 0 {
            bytes.truncate(registers.cx.into());
            bus.poke_bytes(linear(registers.es, registers.dx), &bytes);
        }
        registers.ax = 0;
        registers.cx = bytes.len() as u16;
    }
}
