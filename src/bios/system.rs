//! INT 15h, and INT 13h for a drive that holds no diskette.

use super::data_area::{COM1_PORT, DISK_STATUS, EQUIPMENT, MEMORY_KB, SERIAL_TIMEOUTS};
use super::rom::{self, CONFIGURATION, MODEL_AT, MODEL_BYTE};
use super::{Bios, CallStatus, KEYBOARD_INTERCEPT, MOVE_EXTENDED, Registers, SYSTEM_WAIT};
use crate::hardware::clock::Time;
use crate::hardware::devices::{PORT_A, PORT_A_A20};
use crate::hardware::game_port::GAME_PORT;
use crate::hardware::serial::COM1;

const A20_GATE: u8 = 0x24;
/// These three are there for a multitasker to hook.
const DEVICE_OPEN: u8 = 0x80;
const DEVICE_CLOSE: u8 = 0x81;
const PROGRAM_END: u8 = 0x82;
const EVENT_WAIT: u8 = 0x83;
const JOYSTICK: u8 = 0x84;
const SYSTEM_REQUEST_KEY: u8 = 0x85;
const EXTENDED_SIZE: u8 = 0x88;
const DEVICE_BUSY: u8 = 0x90;
const DEVICE_DONE: u8 = 0x91;
const GET_CONFIGURATION: u8 = 0xC0;
const NOT_SUPPORTED: u8 = 0x86;

const RESET_DISK: u8 = 0x00;
const LAST_DISK_STATUS: u8 = 0x01;
const READ_SECTORS: u8 = 0x02;
const FORMAT_TRACK: u8 = 0x05;
const BAD_COMMAND: u8 = 0x01;
const TIME_OUT: u8 = 0x80;

impl Bios<'_> {
    pub(super) fn start_system(&mut self, memory_kb: u16, has_x87: bool) {
        // One serial port, in bits 4-5 the first display (80 columns, colour or monochrome), and in bit 1 the x87.
        let equipment = if self.adapter().is_monochrome() { 0x0230 } else { 0x0220 };
        self.set_word(EQUIPMENT, equipment | u16::from(has_x87) << 1);
        self.set_word(MEMORY_KB, memory_kb);
        self.set_word(COM1_PORT, COM1);
        for port in 0..4 {
            self.set_byte(SERIAL_TIMEOUTS + port, 1);
        }
    }

    pub fn memory_kb(&self) -> u16 {
        self.word(MEMORY_KB)
    }

    /// A wait sets the alarm, and returns at once. The stub in ROM waits for it.
    pub(super) fn system_call(&mut self, registers: &mut Registers) -> CallStatus {
        if self.extended_memory_call(registers) {
            return CallStatus::Done;
        }
        let (function, is_at) = (registers.ah(), self.bus.peek(MODEL_BYTE.linear()) == MODEL_AT);
        let has_clock = is_at && rom::has(self.bus, rom::CLOCK);
        registers.carry = false;
        registers.set_ah(0);
        match (function, registers.al()) {
            (KEYBOARD_INTERCEPT, _) => registers.carry = true,
            (EVENT_WAIT, 1) if has_clock => self.cancel_event_wait(),
            (EVENT_WAIT, _) if has_clock && !self.is_event_wait_active() => self.start_event_wait(registers),
            // With no game port, no button is down and every axis times out.
            (JOYSTICK, _) if is_at && registers.dx == 0 => {
                registers.set_al(self.bus.read_port(GAME_PORT) & 0xF0)
            }
            (JOYSTICK, _) if is_at && registers.dx == 1 => {
                let now = self.bus.now();
                let [ax, bx] = self.bus.devices.game_port.counts(now).unwrap_or_default();
                *registers = Registers { ax, bx, cx: 0, dx: 0, ..*registers }
            }
            (DEVICE_OPEN | DEVICE_CLOSE | PROGRAM_END, _) if is_at => {}
            (SYSTEM_WAIT, _) => {
                let micros = u64::from(registers.cx) << 16 | u64::from(registers.dx);
                self.bus.devices.alarm = self.bus.now() + Time::from_micros(micros);
                self.bus.devices.needs_attention = true;
            }
            (A20_GATE, opens @ (0 | 1)) if is_at => self.bus.write_port(PORT_A, opens * PORT_A_A20),
            (A20_GATE, 2) if is_at => registers.set_al(self.bus.memory.is_a20_open().into()),
            // Both the keyboard controller and port 92h can switch it.
            (A20_GATE, 3) if is_at => registers.bx = 3,
            // A 286 has extended memory only through XMS.
            (EXTENDED_SIZE, _) if is_at => registers.ax = 0,
            (SYSTEM_REQUEST_KEY | DEVICE_BUSY | DEVICE_DONE, _) => {}
            (GET_CONFIGURATION, _) => {
                registers.es = CONFIGURATION.segment;
                registers.bx = CONFIGURATION.offset;
            }
            _ => registers.carry = true,
        }
        if registers.carry {
            registers.set_ah(NOT_SUPPORTED);
        }
        // Programs probe for features here, so an unsupported function is not reported to the user.
        if function == MOVE_EXTENDED { CallStatus::Unknown } else { CallStatus::Done }
    }

    /// Bit 0 of the equipment word says that there are diskette drives, and bits 6-7 how many more than one.
    pub fn announce_diskette_drives(&mut self, count: u8) {
        if let Some(more) = count.checked_sub(1) {
            self.set_word(EQUIPMENT, self.word(EQUIPMENT) | 1 | u16::from(more) << 6);
        }
    }

    /// Bit 12 of the equipment word says that there is a game port.
    pub fn announce_game_port(&mut self, is_present: bool) {
        self.set_word(EQUIPMENT, self.word(EQUIPMENT) & !0x1000 | u16::from(is_present) << 12);
    }

    pub fn set_disk_status(&mut self, status: u8) {
        self.set_byte(DISK_STATUS, status);
    }

    pub(super) fn disk_call(&mut self, registers: &mut Registers) -> CallStatus {
        let wants_sectors = (READ_SECTORS..=FORMAT_TRACK).contains(&registers.ah());
        let status = match registers.ah() {
            LAST_DISK_STATUS => self.byte(DISK_STATUS),
            RESET_DISK => TIME_OUT,
            _ if wants_sectors => TIME_OUT,
            _ => BAD_COMMAND,
        };
        self.set_disk_status(status);
        registers.ax = u16::from(status) << 8;
        registers.carry = status != 0;
        if wants_sectors && self.word(EQUIPMENT) & 1 == 0 { CallStatus::Unknown } else { CallStatus::Done }
    }
}
