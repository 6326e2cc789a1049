//! The processor's registers.

use super::descriptor::{Descriptor, Rights};
use super::flags::{self, INTERRUPT};
use super::registers::{FarPointer, Reg8, Register, Segment};
use crate::hardware::clock::LARGEST_COUNT;
use crate::hardware::x87::X87;
use serde::{Deserialize, Serialize};
use std::ops::{Index, IndexMut};

/// The model of processor in the machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Processor {
    /// The Intel 8086.
    I8086,
    /// The Intel 80286, in real mode.
    I286,
    /// The Intel 486DX, with its x87.
    #[default]
    I486,
}

/// The bits of CR0, whose low half is the 286's machine status word.
pub mod cr0 {
    pub const PROTECTION_ENABLE: u32 = 0x01;
    pub const MONITOR_COPROCESSOR: u32 = 0x02;
    pub const EMULATE_COPROCESSOR: u32 = 0x04;
    pub const TASK_SWITCHED: u32 = 0x08;
    /// Always set in a 486.
    pub const EXTENSION_TYPE: u32 = 0x10;
    /// The x87's errors are exception 10h, and not IRQ 13.
    pub const NUMERIC_ERROR: u32 = 0x20;
    pub const ALIGNMENT_MASK: u32 = 1 << 18;
    pub const PAGING: u32 = 1 << 31;
}

/// The interrupt shadow: what the last instruction inhibits until the next one has run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shadow {
    #[default]
    Nothing,
    /// After STI.
    Interrupts,
    /// After a load of SS, so that SP can follow.
    InterruptsAndTrap,
}

/// The register for the global descriptor table, or for the interrupts'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Table {
    pub limit: u16,
    pub base: u32,
}

/// The register for the local descriptor table, or for the task state segment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SystemSegment {
    pub selector: u16,
    pub descriptor: Descriptor,
}

/// The registers that only system software uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct System {
    pub cr0: u32,
    pub cr2: u32,
    pub cr3: u32,
    pub debug: [u32; 8],
    pub global_table: Table,
    pub interrupt_table: Table,
    pub local_table: SystemSegment,
    pub task: SystemSegment,
    /// Whether SMSW shows protected mode in real mode too, as it does in virtual 8086 mode.
    #[serde(default)]
    pub appears_virtual: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "super::stored::Cpu")]
pub struct Cpu {
    pub(super) general: [u32; Register::Zero as usize + 1],
    // The parts of the segment registers have an array each, so that a register's number is their index.
    pub(super) selectors: [u16; 6],
    pub(super) bases: [u32; 6],
    pub(super) limits: [u32; 6],
    pub(super) rights: [Rights; 6],
    pub ip: u32,
    /// Only the bits that can change.
    pub flags: u16,
    /// The one bit of EFLAGS above those that can be set.
    pub checks_alignment: bool,
    /// The current privilege level, which is 0 in real mode.
    pub privilege: u8,
    pub model: Processor,
    pub is_halted: bool,
    pub(super) shadow: Shadow,
    pub system: System,
    pub x87: X87,
    /// Since power-on.
    pub cycles: u64,
}

impl Cpu {
    pub fn is_valid(&self) -> bool {
        let may_be_protected = self.is_486() || !self.is_protected();
        may_be_protected && self.privilege <= 3 && self.cycles < LARGEST_COUNT
    }

    /// Resets all but the count of cycles.
    pub fn reset(&mut self) {
        *self = Self { cycles: self.cycles, ..Self::new(self.model) };
    }

    pub fn new(model: Processor) -> Self {
        Self {
            general: Default::default(),
            selectors: [0; 6],
            bases: [0; 6],
            limits: [0xFFFF; 6],
            rights: [Rights::REAL; 6],
            ip: 0,
            flags: 0,
            checks_alignment: false,
            privilege: 0,
            model,
            is_halted: false,
            shadow: Shadow::Nothing,
            system: System {
                cr0: if model == Processor::I486 { cr0::EXTENSION_TYPE } else { 0 },
                cr2: 0,
                cr3: 0,
                debug: [0, 0, 0, 0, 0, 0, 0xFFFF_0FF0, 0x400],
                global_table: Table { limit: 0xFFFF, base: 0 },
                interrupt_table: Table { limit: 0x3FF, base: 0 },
                local_table: SystemSegment::default(),
                task: SystemSegment::default(),
                appears_virtual: false,
            },
            x87: X87::default(),
            cycles: 0,
        }
    }

    #[inline(always)]
    pub fn is_8086(&self) -> bool {
        self.model == Processor::I8086
    }

    #[inline(always)]
    pub fn is_486(&self) -> bool {
        self.model == Processor::I486
    }

    #[inline(always)]
    pub fn is_protected(&self) -> bool {
        self.system.cr0 & cr0::PROTECTION_ENABLE != 0
    }

    /// Leaves protected mode. Large limits remain, and every segment may be read and written.
    pub fn enter_real_mode(&mut self) {
        self.system.cr0 &= !cr0::PROTECTION_ENABLE;
        self.privilege = 0;
        for (limit, rights) in self.limits.iter_mut().zip(&mut self.rights) {
            *limit = (*limit).max(0xFFFF);
            *rights = Rights(Rights::REAL.0 | rights.0 & Rights::BIG);
        }
    }

    #[inline(always)]
    pub fn get(&self, half: Reg8) -> u8 {
        self.numbered_byte(half as usize)
    }

    #[inline(always)]
    pub fn set(&mut self, half: Reg8, byte: u8) {
        self.set_numbered_byte(half as usize, byte);
    }

    #[inline(always)]
    pub(super) fn numbered_byte(&self, number: usize) -> u8 {
        let offset = (number << 2 | number >> 2) & 0x0D;
        bytemuck::cast_slice::<_, u8>(&self.general)[offset ^ (3 * LOW_HALF)]
    }

    #[inline(always)]
    pub(super) fn set_numbered_byte(&mut self, number: usize, byte: u8) {
        static KEPT_AND_FACTOR: [(u32, u32); 2] = [(!0x00FF, 1), (!0xFF00, 0x100)];
        let (kept, factor) = KEPT_AND_FACTOR[number >> 2 & 1];
        let whole = &mut self.general[number & 3];
        *whole = *whole & kept | (u32::from(byte) * factor);
    }

    #[inline(always)]
    pub fn dword(&self, register: Register) -> u32 {
        self.general[register as usize]
    }

    #[inline(always)]
    pub fn set_dword(&mut self, register: Register, value: u32) {
        self.general[register as usize] = value;
    }

    /// Whether a register or the stack pointer has more than 16 bits in use.
    #[inline(always)]
    pub(super) fn is_any_register_wide(&self) -> bool {
        let [ax, cx, dx, bx, sp, bp, si, di, _] = self.general;
        ax | cx | dx | bx | sp | bp | si | di > 0xFFFF || self.rights[Segment::Ss as usize].has(Rights::BIG)
    }

    /// Changes the bits of a register that are set in `mask`.
    #[inline(always)]
    pub(super) fn set_masked(&mut self, register: Register, value: u32, mask: u32) {
        let whole = &mut self.general[register as usize];
        *whole = *whole & !mask | value & mask;
    }

    /// Loads a segment register as real mode does, which leaves its limit and rights alone.
    #[inline(always)]
    pub fn set_segment(&mut self, segment: Segment, paragraph: u16) {
        self.selectors[segment as usize] = paragraph;
        self.bases[segment as usize] = u32::from(paragraph) << 4;
    }

    #[inline(always)]
    pub fn base(&self, segment: Segment) -> u32 {
        self.bases[segment as usize]
    }

    #[inline(always)]
    pub fn descriptor(&self, segment: Segment) -> Descriptor {
        let number = segment as usize;
        Descriptor { base: self.bases[number], limit: self.limits[number], rights: self.rights[number] }
    }

    /// Loads all of a segment register, with no checks.
    pub fn set_descriptor(&mut self, segment: Segment, selector: u16, descriptor: Descriptor) {
        let number = segment as usize;
        self.selectors[number] = selector;
        self.bases[number] = descriptor.base;
        self.limits[number] = descriptor.limit;
        self.rights[number] = descriptor.rights;
    }

    pub fn pointer(&self, segment: Segment, offset: Register) -> FarPointer {
        FarPointer::new(self[segment], self[offset])
    }

    pub fn set_pointer(&mut self, segment: Segment, offset: Register, pointer: FarPointer) {
        self.set_segment(segment, pointer.segment);
        self[offset] = pointer.offset;
    }

    /// CS:IP.
    pub fn position(&self) -> FarPointer {
        FarPointer::new(self[Segment::Cs], self.ip as u16)
    }

    /// A far jump in real mode.
    #[inline(always)]
    pub fn jump(&mut self, target: FarPointer) {
        self.set_segment(Segment::Cs, target.segment);
        self.ip = target.offset.into();
    }

    #[inline(always)]
    pub fn flag(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }

    #[inline(always)]
    pub fn set_flag(&mut self, flag: u16, is_set: bool) {
        self.flags = self.flags & !flag | if is_set { flag } else { 0 };
    }

    /// The bits that PUSHF always finds set. Programs tell the models apart by bits 12-15.
    #[inline(always)]
    pub fn fixed_flags(&self) -> u16 {
        if self.is_8086() { 0xF002 } else { 0x0002 }
    }

    #[inline(always)]
    pub fn load_flags(&mut self, word: u16) {
        let system = if self.is_486() { flags::IO_PRIVILEGE | flags::NESTED_TASK } else { 0 };
        self.flags = word & (flags::STATUS | flags::CONTROL | system);
    }

    /// Whether the I/O privilege level allows CLI, STI and all ports.
    #[inline(always)]
    pub(super) fn has_io_privilege(&self) -> bool {
        u16::from(self.privilege) << 12 <= self.flags & flags::IO_PRIVILEGE
    }

    pub fn accepts_interrupts(&self) -> bool {
        self.flag(INTERRUPT) && self.shadow == Shadow::Nothing
    }

    /// Whether everything but the cycle count is the same.
    #[inline]
    pub fn repeats(&self, earlier: &Self) -> bool {
        self.ip == earlier.ip && *self == Self { cycles: self.cycles, ..*earlier }
    }
}

const LOW_HALF: usize = cfg!(target_endian = "big") as usize;

impl Index<Register> for Cpu {
    type Output = u16;

    #[inline(always)]
    fn index(&self, register: Register) -> &u16 {
        &bytemuck::cast_ref::<u32, [u16; 2]>(&self.general[register as usize])[LOW_HALF]
    }
}

impl IndexMut<Register> for Cpu {
    #[inline(always)]
    fn index_mut(&mut self, register: Register) -> &mut u16 {
        &mut bytemuck::cast_mut::<u32, [u16; 2]>(&mut self.general[register as usize])[LOW_HALF]
    }
}

impl Index<Segment> for Cpu {
    type Output = u16;

    #[inline(always)]
    fn index(&self, segment: Segment) -> &u16 {
        &self.selectors[segment as usize]
    }
}
