//! A FOSSIL driver for COM1, on INT 14h. The authority is FSC-0015, revision 5.
//!
//! Functions 00h to 03h are the BIOS's until a program uses one of the driver's own functions for the port. Many doors
//! never initialise it, because the BBS has done so.

mod port;
mod rom;

pub use rom::{AFTER_TICK_SERVICE, SERVICE, TICK_SERVICE, entry_code, install};

use crate::bios::video_function::{SET_CURSOR, TELETYPE};
use crate::bios::{Bios, CallStatus, Registers, vector};
use crate::dos::frame;
use crate::hardware::Bus;
use crate::hardware::cpu::{Cpu, FarPointer};
use port::Port;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

const SIGNATURE: u16 = 0x1954;
const REVISION: u8 = 5;
const HIGHEST_FUNCTION: u8 = function::INFORMATION;
/// The port number given by a program that uses only the keyboard and the screen.
const NO_PORT: u16 = 0x00FF;
const NO_DATA: u16 = 0xFFFF;
const MAX_TICK_ROUTINES: usize = 8;
/// The function numbers that external applications may install.
const APPENDAGES: RangeInclusive<u8> = 0x80..=0xBF;

mod function {
    pub const SET_BAUD: u8 = 0x00;
    pub const SEND: u8 = 0x01;
    pub const RECEIVE: u8 = 0x02;
    pub const STATUS: u8 = 0x03;
    pub const INITIALISE: u8 = 0x04;
    pub const DEINITIALISE: u8 = 0x05;
    pub const SET_DTR: u8 = 0x06;
    pub const TICK_PARAMETERS: u8 = 0x07;
    pub const FLUSH: u8 = 0x08;
    pub const PURGE_OUTPUT: u8 = 0x09;
    pub const PURGE_INPUT: u8 = 0x0A;
    pub const TRY_TO_SEND: u8 = 0x0B;
    pub const PEEK: u8 = 0x0C;
    pub const PEEK_KEY: u8 = 0x0D;
    pub const READ_KEY: u8 = 0x0E;
    pub const FLOW_CONTROL: u8 = 0x0F;
    pub const CHECK_ABORT: u8 = 0x10;
    pub const SET_CURSOR: u8 = 0x11;
    pub const GET_CURSOR: u8 = 0x12;
    pub const WRITE_ANSI: u8 = 0x13;
    pub const WATCHDOG: u8 = 0x14;
    pub const WRITE_BIOS: u8 = 0x15;
    pub const TICK_CHAIN: u8 = 0x16;
    pub const REBOOT: u8 = 0x17;
    pub const READ_BLOCK: u8 = 0x18;
    pub const WRITE_BLOCK: u8 = 0x19;
    pub const BREAK: u8 = 0x1A;
    pub const INFORMATION: u8 = 0x1B;
    pub const ADD_APPENDAGE: u8 = 0x7E;
    pub const REMOVE_APPENDAGE: u8 = 0x7F;
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Fossil {
    port: Port,
    tick_routines: Vec<FarPointer>,
    /// The previous INT 1Ch handler, while the driver's own is installed.
    next_tick_handler: Option<FarPointer>,
    appendages: BTreeMap<u8, FarPointer>,
}

fn call_video(bus: &mut Bus, function: u8, registers: &Registers) {
    let mut bios = Bios { bus };
    let bx = u16::from_be_bytes([bios.page(), 0x07]);
    let mut call = Registers { ax: u16::from_be_bytes([function, registers.al()]), bx, ..*registers };
    bios.interrupt(vector::VIDEO, &mut call);
}

impl Fossil {
    /// Returns the answer, and the cycles that the work has taken.
    pub fn call(&mut self, registers: &mut Registers, cpu: &mut Cpu, bus: &mut Bus) -> (CallStatus, u64) {
        // A door that is configured for another port still gets the caller's port.
        let is_our_port = registers.dx == 0 || (registers.dx != NO_PORT && bus.devices.serial.has_modem());
        match registers.ah() {
            _ if self.port.has_watchdog_expired(bus) => cpu.jump(rom::REBOOT),
            ..=function::STATUS if !is_our_port || (registers.dx == 0 && !self.port.is_open) => {
                cpu.jump(rom::BIOS)
            }
            function::INITIALISE if is_our_port || registers.dx == NO_PORT => {
                if is_our_port {
                    self.port.open(bus);
                }
                registers.ax = SIGNATURE;
                registers.bx = u16::from_be_bytes([REVISION, HIGHEST_FUNCTION]);
            }
            function::TICK_PARAMETERS => {
                let (ticks_a_second, milliseconds) = (18, 55);
                registers.ax = u16::from_be_bytes([ticks_a_second, vector::USER_TICK]);
                registers.dx = milliseconds;
            }
            function::PEEK_KEY => {
                let key = Bios { bus }.peek_key().map(|key| key.compatible());
                registers.ax = key.map_or(NO_DATA, |key| u16::from_be_bytes([key.scan, key.character]));
            }
            function::READ_KEY => cpu.jump(rom::WAIT_FOR_KEY),
            function::SET_CURSOR => call_video(bus, SET_CURSOR, registers),
            function::GET_CURSOR => {
                let cursor = Bios { bus }.active_cursor();
                registers.dx = u16::from_be_bytes([cursor.row, cursor.column]);
            }
            function::WRITE_ANSI => cpu.jump(rom::WRITE_ANSI),
            function::WRITE_BIOS => call_video(bus, TELETYPE, registers),
            function::TICK_CHAIN => self.change_tick_chain(registers, bus),
            function::REBOOT => cpu.jump(rom::REBOOT),
            function::INFORMATION => self.port.describe(registers, bus),
            function::ADD_APPENDAGE | function::REMOVE_APPENDAGE => self.change_appendage(registers),
            ..=HIGHEST_FUNCTION if is_our_port => return self.port.call(registers, bus),
            // The port does not exist, so it has no input and no room for output.
            function::PEEK => registers.ax = NO_DATA,
            ..=HIGHEST_FUNCTION => registers.ax = 0,
            other => match self.appendages.get(&other) {
                Some(&routine) => frame::call_far(cpu, bus, routine, rom::RETURN),
                None => return (CallStatus::Unknown, 0),
            },
        }
        (CallStatus::Done, 0)
    }

    fn change_appendage(&mut self, registers: &mut Registers) {
        let (code, routine) = (registers.al(), FarPointer::new(registers.es, registers.dx));
        let is_done = match (registers.ah(), self.appendages.get(&code)) {
            (function::ADD_APPENDAGE, None) if APPENDAGES.contains(&code) => {
                self.appendages.insert(code, routine).is_none()
            }
            (function::REMOVE_APPENDAGE, Some(&known)) if known == routine => {
                self.appendages.remove(&code).is_some()
            }
            _ => false,
        };
        registers.ax = SIGNATURE;
        registers.bx = u16::from_be_bytes([is_done.into(), code]);
    }

    fn change_tick_chain(&mut self, registers: &mut Registers, bus: &mut Bus) {
        let (routine, count) = (FarPointer::new(registers.es, registers.dx), self.tick_routines.len());
        if registers.al() == 0 {
            self.tick_routines.retain(|&known| known != routine);
        } else if count < MAX_TICK_ROUTINES {
            self.tick_routines.push(routine);
        }
        registers.ax = if self.tick_routines.len() == count { NO_DATA } else { 0 };
        let handler = bus.vector(vector::USER_TICK);
        match self.next_tick_handler {
            None if !self.tick_routines.is_empty() => {
                self.next_tick_handler = Some(handler);
                bus.set_vector(vector::USER_TICK, rom::TICK);
            }
            // If another program has hooked the vector since, the driver's handler must stay in the chain.
            Some(next) if self.tick_routines.is_empty() && handler == rom::TICK => {
                self.next_tick_handler = None;
                bus.set_vector(vector::USER_TICK, next);
            }
            _ => {}
        }
    }

    pub fn call_tick_routine(&self, index: u16, cpu: &mut Cpu, bus: &mut Bus) {
        if let Some(&routine) = self.tick_routines.get(usize::from(index)) {
            frame::push(cpu, bus, index + 1);
            frame::call_far(cpu, bus, routine, rom::NEXT_ROUTINE);
        }
    }

    pub fn end_tick(&self, cpu: &mut Cpu) {
        cpu.jump(self.next_tick_handler.unwrap_or(rom::RETURN));
    }
}
