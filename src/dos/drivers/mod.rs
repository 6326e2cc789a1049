//! The drivers that CONFIG.SYS would have loaded.

mod ems;
mod fossil;
pub mod mouse;
mod xms;

use super::pool::Pool;
use crate::bios::rom::{self, Image, at, code};
use crate::bios::{CallStatus, Registers, vector};
use crate::hardware::Bus;
use crate::hardware::cpu::{Cpu, FarPointer};
use crate::hardware::memory::{DRIVER_AREA, Memory};
use serde::{Deserialize, Serialize};

const EMS_VECTOR: u8 = 0x67;
const XMS_SERVICE: u8 = 0xD0;
const EMS_RETURN_SERVICE: u8 = 0xD1;

/// The drivers' entries are in RAM, since programs take a vector into the ROM to mean that there is no driver.
const fn in_ram(offset: u16) -> FarPointer {
    FarPointer::new((DRIVER_AREA.start / 16) as u16, offset)
}

/// Programs find the expanded memory manager by the name at offset 10 of its handler's segment.
pub const FIRST_HEADER: FarPointer = in_ram(0);
const EMS_ENTRY: FarPointer = in_ram(0x12);
const MOUSE_ENTRY: FarPointer = in_ram(0x20);
const FOSSIL_ENTRY: FarPointer = in_ram(0x30);
const XMS_ENTRY: FarPointer = in_ram(0x40);
/// States of release 9d4b7c5 have only this entry.
const XMS_ENTRY_IN_ROM: FarPointer = at(0x9040);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Drivers {
    ems: ems::Ems,
    xms: xms::Xms,
    pub mouse: mouse::MouseDriver,
    fossil: fossil::Fossil,
}

/// The result of a call to a driver.
pub struct Reply {
    pub status: CallStatus,
    /// The cycles that the work has taken.
    pub cycles: u64,
    /// Whether the driver's own state is unchanged.
    pub is_query: bool,
}

/// The interrupt number under which `service` is logged.
pub fn interrupt_of(service: u8) -> u8 {
    if service == fossil::SERVICE { vector::SERIAL } else { service }
}

pub fn install(rom: &mut Image, bus: &mut Bus) {
    rom.place(ems::AFTER_CALL, &[&code::service(EMS_RETURN_SERVICE), code::IRET]);
    mouse::install(rom, bus);
    fossil::install(rom, bus);
    for (number, entry) in
        [(EMS_VECTOR, EMS_ENTRY), (mouse::VECTOR, MOUSE_ENTRY), (vector::SERIAL, FOSSIL_ENTRY)]
    {
        bus.set_vector(number, entry);
    }
}

pub fn place_entries(bus: &mut Bus) {
    let mut place = |at: FarPointer, pieces: &[&[u8]]| bus.poke_bytes(at.linear(), &pieces.concat());
    // The device header: last in the chain, a character device with IOCTL support, and no entry points.
    place(FIRST_HEADER, &[&[0xFF; 4], &[0x00, 0xC0], &[0; 4], b"EMMXXXX0"]);
    place(EMS_ENTRY, &[&code::service(EMS_VECTOR), code::IRET]);
    place(MOUSE_ENTRY, &[&code::service(mouse::VECTOR), code::IRET]);
    place(FOSSIL_ENTRY, &[&fossil::entry_code()]);
    // A short jump over three NOPs, in whose place a program may hook the driver.
    place(XMS_ENTRY, &[&[0xEB, 0x03, 0x90, 0x90, 0x90], &code::service(XMS_SERVICE), code::RETF]);
}

pub fn xms_entry(bus: &Bus) -> FarPointer {
    if rom::has(bus, XMS_ENTRY_IN_ROM) { XMS_ENTRY_IN_ROM } else { XMS_ENTRY }
}

impl Drivers {
    pub fn is_valid(&self, memory: &Memory) -> bool {
        self.ems.is_valid(memory) && self.xms.is_valid() && self.mouse.is_valid()
    }

    pub fn upgrade(&mut self, pool: &mut Pool, bus: &mut Bus) {
        self.xms.upgrade(pool, bus);
    }

    pub fn serve(
        &mut self,
        number: u8,
        registers: &mut Registers,
        cpu: &mut Cpu,
        bus: &mut Bus,
        pool: &mut Pool,
    ) -> Reply {
        let mut reply = Reply { status: CallStatus::Done, cycles: 0, is_query: false };
        match number {
            fossil::SERVICE => {
                let before = self.fossil.clone();
                let (status, cycles) = self.fossil.call(registers, cpu, bus);
                return Reply { status, cycles, is_query: self.fossil == before };
            }
            fossil::TICK_SERVICE => self.fossil.call_tick_routine(registers.bx, cpu, bus),
            fossil::AFTER_TICK_SERVICE => self.fossil.end_tick(cpu),
            EMS_VECTOR => reply.cycles = self.ems.call(registers, cpu, bus),
            EMS_RETURN_SERVICE => self.ems.finish_call(registers, cpu, bus),
            XMS_SERVICE => reply.cycles = self.xms.call(registers, cpu, bus, pool),
            _ => reply.status = CallStatus::Unknown,
        }
        reply
    }
}
