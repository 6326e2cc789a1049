//! The processor's registers.

use super::flags::{self, INTERRUPT};
use crate::hardware::clock::LARGEST_COUNT;
use crate::hardware::memory::linear;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::{Index, IndexMut};

/// The model of processor in the machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Processor {
    /// The Intel 8086.
    I8086,
    /// The Intel 80286, in real mode.
    #[default]
    I286,
}

/// In the order of their numbers in an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Register {
    Ax,
    Cx,
    Dx,
    Bx,
    Sp,
    Bp,
    Si,
    Di,
    /// Always 0, so that every address is the sum of two registers and a displacement.
    Zero,
}

impl Register {
    pub const ALL: [Self; 8] =
        [Self::Ax, Self::Cx, Self::Dx, Self::Bx, Self::Sp, Self::Bp, Self::Si, Self::Di];

    /// The register that the low three bits name.
    #[inline(always)]
    pub const fn numbered(number: u8) -> Self {
        Self::ALL[number as usize & 7]
    }
}

/// The byte registers, in the order of their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reg8 {
    Al,
    Cl,
    Dl,
    Bl,
    Ah,
    Ch,
    Dh,
    Bh,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Segment {
    Es,
    Cs,
    Ss,
    Ds,
}

impl Segment {
    /// The segment register that the low two bits name.
    #[inline(always)]
    pub const fn numbered(number: u8) -> Self {
        [Self::Es, Self::Cs, Self::Ss, Self::Ds][number as usize & 3]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FarPointer {
    pub segment: u16,
    pub offset: u16,
}

impl FarPointer {
    #[inline(always)]
    pub const fn new(segment: u16, offset: u16) -> Self {
        Self { segment, offset }
    }

    /// Further on in the same segment, which wraps.
    #[inline(always)]
    pub const fn plus(self, distance: u16) -> Self {
        Self::new(self.segment, self.offset.wrapping_add(distance))
    }

    #[inline(always)]
    pub const fn linear(self) -> u32 {
        linear(self.segment, self.offset)
    }
}

impl fmt::Display for FarPointer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:04X}:{:04X}", self.segment, self.offset)
    }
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

/// The 286's register for a descriptor table. In real mode only the vector table's has an effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Table {
    pub limit: u16,
    pub base: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cpu {
    /// As wide as a 386's, with the upper halves 0. The host forwards a whole stored
    /// register to the next load at once, but stalls after a partial store.
    general: [u32; Register::Zero as usize + 1],
    segments: [u32; 4],
    pub ip: u16,
    /// Only the bits that can change.
    pub flags: u16,
    pub model: Processor,
    pub is_halted: bool,
    pub(super) shadow: Shadow,
    /// The low bits of the 286's machine status word.
    pub(super) machine_status: u8,
    /// The global descriptor table, then the vector table.
    pub(super) tables: [Table; 2],
    /// Since power-on.
    pub cycles: u64,
}

impl Cpu {
    pub fn is_valid(&self) -> bool {
        let are_words = self.general.iter().chain(&self.segments).all(|&value| value <= u16::MAX.into());
        are_words && self.tables.iter().all(|table| table.base < 1 << 24) && self.cycles < LARGEST_COUNT
    }

    pub fn new(model: Processor) -> Self {
        Self {
            general: Default::default(),
            segments: [0; 4],
            ip: 0,
            flags: 0,
            model,
            is_halted: false,
            shadow: Shadow::Nothing,
            machine_status: 0,
            tables: [Table { limit: 0xFFFF, base: 0 }, Table { limit: 0x3FF, base: 0 }],
            cycles: 0,
        }
    }

    #[inline(always)]
    pub fn is_8086(&self) -> bool {
        self.model == Processor::I8086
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
        (self.general[number & 3] >> ((number & 4) * 2)) as u8
    }

    #[inline(always)]
    pub(super) fn set_numbered_byte(&mut self, number: usize, byte: u8) {
        let written = if number & 4 == 0 { 0x00FF } else { 0xFF00 };
        let word = &mut self.general[number & 3];
        *word = *word & !written | (u32::from(byte) * 0x0101) & written;
    }

    #[inline(always)]
    pub(super) fn word(&self, register: Register) -> u32 {
        self.general[register as usize]
    }

    /// Like assigning to the register, but stores all 32 bits, so that the next read does not stall.
    #[inline(always)]
    pub(super) fn set_word(&mut self, register: Register, word: u16) {
        self.general[register as usize] = word.into();
    }

    #[inline(always)]
    pub(super) fn set_segment(&mut self, segment: Segment, word: u16) {
        self.segments[segment as usize] = word.into();
    }

    /// The address of `offset` in a segment.
    #[inline(always)]
    pub(super) fn address(&self, segment: Segment, offset: u16) -> usize {
        self.segments[segment as usize] as usize * 16 + usize::from(offset)
    }

    pub fn pointer(&self, segment: Segment, offset: Register) -> FarPointer {
        FarPointer::new(self[segment], self[offset])
    }

    #[inline(always)]
    pub fn set_pointer(&mut self, segment: Segment, offset: Register, pointer: FarPointer) {
        self.set_segment(segment, pointer.segment);
        self.set_word(offset, pointer.offset);
    }

    /// CS:IP.
    pub fn position(&self) -> FarPointer {
        FarPointer::new(self[Segment::Cs], self.ip)
    }

    #[inline(always)]
    pub fn jump(&mut self, target: FarPointer) {
        self.set_segment(Segment::Cs, target.segment);
        self.ip = target.offset;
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
        self.flags = word & (flags::STATUS | flags::CONTROL);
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

#[inline(always)]
fn low_half(whole: &u32) -> &u16 {
    &bytemuck::cast_ref::<u32, [u16; 2]>(whole)[LOW_HALF]
}

#[inline(always)]
fn low_half_mut(whole: &mut u32) -> &mut u16 {
    &mut bytemuck::cast_mut::<u32, [u16; 2]>(whole)[LOW_HALF]
}

impl Index<Register> for Cpu {
    type Output = u16;

    #[inline(always)]
    fn index(&self, register: Register) -> &u16 {
        low_half(&self.general[register as usize])
    }
}

impl IndexMut<Register> for Cpu {
    #[inline(always)]
    fn index_mut(&mut self, register: Register) -> &mut u16 {
        low_half_mut(&mut self.general[register as usize])
    }
}

impl Index<Segment> for Cpu {
    type Output = u16;

    #[inline(always)]
    fn index(&self, segment: Segment) -> &u16 {
        low_half(&self.segments[segment as usize])
    }
}

impl IndexMut<Segment> for Cpu {
    #[inline(always)]
    fn index_mut(&mut self, segment: Segment) -> &mut u16 {
        low_half_mut(&mut self.segments[segment as usize])
    }
}
