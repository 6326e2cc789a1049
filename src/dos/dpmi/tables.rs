//! The host's block of extended memory: the descriptor tables, the task state segment and level 0's stack.

use super::Host;
use super::context::SelectorOffset;
use super::rom::{self, Stub};
use crate::hardware::cpu::descriptor::{Descriptor, Entry, LOCAL, Rights, is_null};
use crate::hardware::cpu::{FarPointer, SystemSegment, Table};

// Offsets in the block.
const GLOBAL_TABLE: u32 = 0;
const GLOBAL_LIMIT: u16 = 0x4F;
const TASK: u32 = 0x80;
const TASK_LIMIT: u32 = 0x67;
const STACK: u32 = 0x100;
pub const STACK_SIZE: u32 = 0x100;
/// A byte each: the index of the running client, and the number of switches that wait for their return.
pub const CURRENT_CLIENT: u32 = 0x200;
pub const SWITCH_DEPTH: u32 = 0x201;
const INTERRUPT_TABLE: u32 = 0x800;
pub const SWITCHES: u32 = 0x1000;
const LOCAL_TABLE: u32 = 0x3000;
pub const LOCAL_ENTRIES: usize = 8_192;
const LOCAL_LIMIT: u32 = 8 * LOCAL_ENTRIES as u32 - 1;
pub const SIZE: u32 = LOCAL_TABLE + LOCAL_LIMIT + 1;

// The selectors in the global table.
const GATE_CODE: u16 = 0x08;
const GATE_STACK: u16 = 0x10;
const TASK_SELECTOR: u16 = 0x18;
const LOCAL_TABLE_SELECTOR: u16 = 0x20;
const STUB_CODE: u16 = 0x2B;
/// Extenders load 40h as in real mode, to reach the BIOS's data.
const BIOS_DATA: u16 = 0x40;

pub const LEVEL_3: u16 = 0x60;
pub const DATA: u16 = Rights::REAL.0 | LEVEL_3;
pub const CODE: u16 = DATA | Rights::CODE;
const BUSY_TASK: u16 = Rights::PRESENT | 0x0B;
const LOCAL_TABLE_KIND: u16 = Rights::PRESENT | 0x02;
const INTERRUPT_GATE: u16 = Rights::PRESENT | 0x0E;

pub fn segment(base: u32, limit: u32, rights: u16) -> Descriptor {
    Descriptor { base, limit, rights: Rights(rights) }
}

/// The address at which a client reaches code in the host's ROM.
pub fn in_protected_mode(code: FarPointer) -> SelectorOffset {
    SelectorOffset { selector: STUB_CODE, offset: code.offset.into() }
}

/// The vectors of the two interrupt controllers.
pub fn is_hardware_vector(vector: u8) -> bool {
    matches!(vector, 0x08..=0x0F | 0x70..=0x77)
}

/// An INT instruction faults on a gate of level 0. That tells it from a device's interrupt or an exception with
/// the same vector. INT3 and INTO count as exceptions.
fn gate(vector: u8) -> Entry {
    let is_guarded = is_hardware_vector(vector) || matches!(vector, 0..=2 | 5..=7);
    let rights = INTERRUPT_GATE | if is_guarded { 0 } else { LEVEL_3 };
    let offset = Stub::Gate(vector).address().offset;
    Entry(u64::from(rights) << 40 | u64::from(GATE_CODE) << 16 | u64::from(offset))
}

impl Host<'_> {
    fn task(&self) -> Descriptor {
        segment(self.dpmi.tables + TASK, TASK_LIMIT, BUSY_TASK)
    }

    pub(super) fn local_table(&self) -> Descriptor {
        segment(self.dpmi.tables + LOCAL_TABLE, LOCAL_LIMIT, LOCAL_TABLE_KIND)
    }

    pub(super) fn build_tables(&mut self) {
        let (tables, rom_base) = (self.dpmi.tables, u32::from(rom::SEGMENT) << 4);
        self.bus.poke_bytes(tables, &vec![0; SIZE as usize]);
        for (selector, descriptor) in [
            (GATE_CODE, segment(rom_base, 0xFFFF, CODE & !LEVEL_3)),
            (GATE_STACK, segment(tables + STACK, STACK_SIZE - 1, DATA & !LEVEL_3 | Rights::BIG)),
            (TASK_SELECTOR, self.task()),
            (LOCAL_TABLE_SELECTOR, self.local_table()),
            (STUB_CODE, segment(rom_base, 0xFFFF, CODE)),
            (BIOS_DATA, segment(0x400, 0xFFFF, DATA)),
        ] {
            self.set_descriptor(selector, descriptor);
        }
        // ESP0 and SS0.
        self.bus.poke_long(tables + TASK + 4, STACK_SIZE);
        self.bus.poke_word(tables + TASK + 8, GATE_STACK);
        let gates = Vec::from_iter((0..=u8::MAX).flat_map(|vector| gate(vector).0.to_le_bytes()));
        self.bus.poke_bytes(tables + INTERRUPT_TABLE, &gates);
    }

    /// Real-mode code may have changed these registers.
    pub(super) fn load_tables(&mut self) {
        let (tables, task, local_table) = (self.dpmi.tables, self.task(), self.local_table());
        let system = &mut self.cpu.system;
        system.global_table = Table { base: tables + GLOBAL_TABLE, limit: GLOBAL_LIMIT };
        system.interrupt_table = Table { base: tables + INTERRUPT_TABLE, limit: 0x7FF };
        system.task = SystemSegment { selector: TASK_SELECTOR, descriptor: task };
        system.local_table = SystemSegment { selector: LOCAL_TABLE_SELECTOR, descriptor: local_table };
    }

    fn entry_address(&self, selector: u16) -> u32 {
        let table = if selector & LOCAL != 0 { LOCAL_TABLE } else { GLOBAL_TABLE };
        self.dpmi.tables + table + u32::from(selector & !7)
    }

    /// A selector that names no entry gets one of zeros.
    pub(super) fn entry(&self, selector: u16) -> Entry {
        let exists = selector & LOCAL != 0 || (!is_null(selector) && selector <= GLOBAL_LIMIT);
        Entry(if exists { u64::from_le_bytes(self.bus.peek_array(self.entry_address(selector))) } else { 0 })
    }

    pub(super) fn set_entry(&mut self, selector: u16, entry: Entry) {
        self.bus.poke_bytes(self.entry_address(selector), &entry.0.to_le_bytes());
    }

    pub(super) fn descriptor(&self, selector: u16) -> Descriptor {
        self.entry(selector).descriptor()
    }

    pub(super) fn set_descriptor(&mut self, selector: u16, descriptor: Descriptor) {
        self.set_entry(selector, descriptor.into());
    }
}
