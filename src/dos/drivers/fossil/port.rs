//! The FOSSIL functions for the serial port.
//!
//! The driver uses no interrupts. It fetches received bytes whenever it is called. A call that finds none
//! changes no state, so a door that polls is detected as idle.

use super::{NO_DATA, REVISION, function, rom};
use crate::bios::{Bios, CallStatus, Registers};
use crate::hardware::Bus;
use crate::hardware::cpu::FarPointer;
use crate::hardware::serial::{
    CARRIER, DATA_READY, HOLDING_EMPTY, LINE_CONTROL, MODEM_CONTROL, OUTPUT_BUFFER, REQUEST_TO_SEND,
    SEND_BREAK, SHIFTER_EMPTY, TERMINAL_READY,
};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

const INPUT_BUFFER: usize = 4096;
const CYCLES_PER_BYTE: u64 = 8;
/// By bits 5-7 of function 00h's settings.
const BAUD_RATES: [u32; 8] = [19_200, 38_400, 300, 600, 1_200, 2_400, 4_800, 9_600];
const FRAMING_BITS: u8 = 0x1F;
/// Bit 3 of the status is always set, for links that have no carrier signal.
const ALWAYS_SET: u8 = 0x08;
const INFORMATION_SIZE: u16 = 19;
const DRIVER_VERSION: u8 = 1;

// In AL of functions 0Fh and 10h.
const XON_XOFF: u8 = 0x01;
const WATCH_FOR_ABORT: u8 = 0x01;
const STOP_TRANSMITTER: u8 = 0x02;

const CTRL_C: u8 = 0x03;
const CTRL_K: u8 = 0x0B;
const XON: u8 = 0x11;
const XOFF: u8 = 0x13;

/// The flow control state, which initialising the driver resets.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Flow {
    obeys_xoff: bool,
    has_had_xoff: bool,
    is_stopped: bool,
    watches_for_abort: bool,
    has_had_abort: bool,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Port {
    pub is_open: bool,
    has_watchdog: bool,
    input: VecDeque<u8>,
    flow: Flow,
}

fn set_bits(bus: &mut Bus, register: u16, bits: u8, is_on: bool) {
    let old = bus.read_port(register);
    let new = if is_on { old | bits } else { old & !bits };
    if new != old {
        bus.write_port(register, new);
    }
}

fn has_carrier(bus: &Bus) -> bool {
    bus.devices.serial.signals() & CARRIER != 0
}

/// Returns whether there was room for it.
fn send(bus: &mut Bus, byte: u8) -> bool {
    let has_room = bus.devices.serial.output_room() > 0;
    if has_room {
        bus.devices.change_serial(|port, now| port.send_buffered(byte, now));
    }
    has_room
}

impl Port {
    /// The caller's type-ahead is still in the modem, so it is not lost.
    pub fn open(&mut self, bus: &mut Bus) {
        *self = Self { is_open: true, has_watchdog: self.has_watchdog, ..Self::default() };
        bus.devices.serial.unread_in_driver = 0;
        set_bits(bus, LINE_CONTROL, SEND_BREAK, false);
        set_bits(bus, MODEM_CONTROL, TERMINAL_READY | REQUEST_TO_SEND, true);
        self.apply_flow_control(bus);
    }

    pub fn has_watchdog_expired(&mut self, bus: &Bus) -> bool {
        !has_carrier(bus) && std::mem::take(&mut self.has_watchdog)
    }

    fn apply_flow_control(&self, bus: &mut Bus) {
        let is_held = self.flow.has_had_xoff || self.flow.is_stopped;
        bus.devices.change_serial(|port, now| port.hold_output(is_held, now));
    }

    fn fetch(&mut self, bus: &mut Bus) {
        // After a hang-up, no XON can arrive.
        self.flow.has_had_xoff &= has_carrier(bus);
        while self.input.len() < INPUT_BUFFER && bus.devices.serial.unread() > 0 {
            match bus.devices.change_serial(|port, now| port.take_received(now)) {
                Some(byte @ (XON | XOFF)) if self.flow.obeys_xoff => self.flow.has_had_xoff = byte == XOFF,
                Some(CTRL_C | CTRL_K) if self.flow.watches_for_abort => self.flow.has_had_abort = true,
                Some(byte) => self.input.push_back(byte),
                None => break,
            }
        }
    }

    fn status(&self, bus: &Bus) -> u16 {
        let port = &bus.devices.serial;
        let bits = [
            (DATA_READY, !self.input.is_empty()),
            (HOLDING_EMPTY, port.output_room() > 0),
            (SHIFTER_EMPTY, port.unsent() == 0),
        ];
        let line = bits.iter().filter(|(_, is_set)| *is_set).map(|(bit, _)| bit).sum();
        u16::from_be_bytes([line, port.signals() | ALWAYS_SET])
    }

    pub fn call(&mut self, registers: &mut Registers, bus: &mut Bus) -> (CallStatus, u64) {
        bus.devices.serial.is_used = true;
        // The BIOS would not see the bytes that are fetched from now on.
        self.is_open = true;
        let flow = self.flow;
        self.fetch(bus);
        if self.flow != flow {
            self.apply_flow_control(bus);
        }
        let before = (self.flow, self.input.len());
        let answer = self.dispatch(registers, bus);
        if (self.flow, self.input.len()) != before {
            self.apply_flow_control(bus);
        }
        bus.devices.serial.unread_in_driver = self.input.len();
        answer
    }

    fn dispatch(&mut self, registers: &mut Registers, bus: &mut Bus) -> (CallStatus, u64) {
        let (al, block) = (registers.al(), FarPointer::new(registers.es, registers.di));
        let mut bytes_moved = 0;
        match registers.ah() {
            function::SET_BAUD => {
                bus.devices.serial.set_baud(BAUD_RATES[usize::from(al >> 5)]);
                bus.write_port(LINE_CONTROL, al & FRAMING_BITS);
                registers.ax = self.status(bus);
            }
            function::SEND if !send(bus, al) => return (CallStatus::Wait, 0),
            function::SEND | function::STATUS => registers.ax = self.status(bus),
            function::RECEIVE => match self.input.pop_front() {
                Some(byte) => registers.ax = byte.into(),
                None => return (CallStatus::Wait, 0),
            },
            function::DEINITIALISE => {
                self.is_open = false;
                self.flow = Flow::default();
                set_bits(bus, LINE_CONTROL, SEND_BREAK, false);
            }
            function::SET_DTR => set_bits(bus, MODEM_CONTROL, TERMINAL_READY, al != 0),
            function::FLUSH if bus.devices.serial.unsent() > 0 => return (CallStatus::Wait, 0),
            function::PURGE_OUTPUT => bus.devices.change_serial(|port, _| port.discard_unsent()),
            function::PURGE_INPUT => self.input.clear(),
            function::TRY_TO_SEND => registers.ax = send(bus, al).into(),
            function::PEEK => registers.ax = self.input.front().map_or(NO_DATA, |&byte| byte.into()),
            // The modem's own flow control is always on, so no XOFF is ever sent.
            function::FLOW_CONTROL => {
                self.flow.obeys_xoff = al & XON_XOFF != 0;
                self.flow.has_had_xoff &= self.flow.obeys_xoff;
            }
            function::CHECK_ABORT => {
                registers.ax = std::mem::take(&mut self.flow.has_had_abort).into();
                self.flow.watches_for_abort = al & WATCH_FOR_ABORT != 0;
                self.flow.is_stopped = al & STOP_TRANSMITTER != 0;
            }
            function::WATCHDOG => self.has_watchdog = al != 0,
            function::READ_BLOCK => {
                bytes_moved = registers.cx.min(self.input.len() as u16);
                for (offset, byte) in (0..bytes_moved).zip(self.input.drain(..usize::from(bytes_moved))) {
                    bus.poke(block.plus(offset).linear(), byte);
                }
                registers.ax = bytes_moved;
            }
            function::WRITE_BLOCK => {
                bytes_moved = registers.cx.min(bus.devices.serial.output_room() as u16);
                for offset in 0..bytes_moved {
                    send(bus, bus.peek(block.plus(offset).linear()));
                }
                registers.ax = bytes_moved;
            }
            function::BREAK => {
                self.flow.has_had_xoff = false;
                set_bits(bus, LINE_CONTROL, SEND_BREAK, al != 0);
            }
            _ => {}
        }
        (CallStatus::Done, CYCLES_PER_BYTE * u64::from(bytes_moved))
    }

    /// Function 1Bh.
    pub fn describe(&mut self, registers: &mut Registers, bus: &mut Bus) {
        if self.is_open {
            self.call(registers, bus);
        }
        let port = &bus.devices.serial;
        let buffers = [(INPUT_BUFFER, self.input.len()), (OUTPUT_BUFFER, port.unsent())];
        let sizes = buffers.into_iter().flat_map(|(size, used)| [size, size.saturating_sub(used)]);
        let nearest_rate = (0..8).min_by_key(|&code| BAUD_RATES[usize::from(code)].abs_diff(port.baud()));
        let settings = nearest_rate.unwrap_or(0u8) << 5 | port.line_control() & FRAMING_BITS;
        let bios = Bios { bus };
        let mut record = Vec::from(INFORMATION_SIZE.to_le_bytes());
        record.extend([REVISION, DRIVER_VERSION]);
        record.extend([rom::NAME.offset, rom::NAME.segment].into_iter().flat_map(u16::to_le_bytes));
        record.extend(sizes.flat_map(|size| (size as u16).to_le_bytes()));
        record.extend([bios.columns(), bios.last_row().wrapping_add(1), settings]);
        registers.ax = registers.cx.min(INFORMATION_SIZE);
        for (offset, byte) in (0..registers.ax).zip(record) {
            bus.poke(FarPointer::new(registers.es, registers.di).plus(offset).linear(), byte);
        }
    }
}
