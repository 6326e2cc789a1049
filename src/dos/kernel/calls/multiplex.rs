//! INT 2Fh, the multiplex interrupt. An unknown function leaves the registers unchanged.

use crate::bios::{CallStatus, Registers};
use crate::dos::kernel::Dos;
use crate::dos::{dpmi, drivers};
use std::ops::RangeInclusive;

const HAS_SHARE: u16 = 0x1000;
const INTERNALS: RangeInclusive<u16> = 0x1200..=0x12FF;
const HAS_DPMI: u16 = 0x1687;
const HAS_ANSI: u16 = 0x1A00;
const HAS_XMS: u16 = 0x4300;
const XMS_ENTRY: u16 = 0x4310;
const FREE_HIGH_MEMORY: u16 = 0x4A01;
const ALLOCATE_HIGH_MEMORY: u16 = 0x4A02;
const INSTALLED: u8 = 0xFF;
const XMS_INSTALLED: u8 = 0x80;

impl Dos<'_> {
    pub(in crate::dos::kernel) fn multiplex(&mut self, registers: &mut Registers) -> CallStatus {
        let has_xms = !self.cpu.is_8086();
        match registers.ax {
            HAS_SHARE | HAS_ANSI => registers.set_al(INSTALLED),
            function if INTERNALS.contains(&function) => return self.internal_call(registers),
            HAS_DPMI if self.cpu.is_486() => dpmi::describe_host(registers, self.cpu),
            HAS_XMS if has_xms => registers.set_al(XMS_INSTALLED),
            XMS_ENTRY if has_xms => {
                let entry = drivers::xms_entry(self.bus);
                registers.es = entry.segment;
                registers.bx = entry.offset;
            }
            // DOS is not loaded high, so it has no free space in the high memory area.
            FREE_HIGH_MEMORY | ALLOCATE_HIGH_MEMORY => {
                *registers = Registers { bx: 0, es: 0xFFFF, di: 0xFFFF, ..*registers };
            }
            _ => {}
        }
        CallStatus::Done
    }
}
