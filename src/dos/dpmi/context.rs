//! The registers of a client, or of real-mode code, while the host works on them.

use crate::dos::frame::Location;
use crate::hardware::cpu::{Cpu, FarPointer, Register, Register::Sp, Segment, Segment::*, flags};
use serde::{Deserialize, Serialize};
use std::ops::{Index, IndexMut};

/// The size of DPMI's real-mode call structure.
pub const STRUCTURE_SIZE: usize = 0x32;
/// The part of it before IP, CS, SP and SS, which a call to real mode changes.
pub const RESULTS_SIZE: usize = 0x2A;
const FLAGS_OFFSET: usize = 0x20;
const SEGMENT_OFFSETS: [(Segment, usize); 6] =
    [(Es, 0x22), (Ds, 0x24), (Fs, 0x26), (Gs, 0x28), (Cs, 0x2C), (Ss, 0x30)];
const IP_OFFSET: usize = 0x2A;
const SP_OFFSET: usize = 0x2E;

/// An address in protected mode.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct SelectorOffset {
    pub selector: u16,
    pub offset: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Context {
    pub general: [u32; 8],
    pub selectors: [u16; 6],
    pub ip: u32,
    pub flags: u16,
}

impl Context {
    pub fn of(cpu: &Cpu) -> Self {
        Self {
            general: Register::ALL.map(|register| cpu.dword(register)),
            selectors: Segment::ALL.map(|segment| cpu[segment]),
            ip: cpu.ip,
            flags: cpu.flags,
        }
    }

    /// Loads the processor, with its segments' bases as in real mode.
    pub fn store(&self, cpu: &mut Cpu) {
        for register in Register::ALL {
            cpu.set_dword(register, self[register]);
        }
        for segment in Segment::ALL {
            cpu.set_segment(segment, self[segment]);
        }
        cpu.ip = self.ip;
        cpu.load_flags(self.flags);
    }

    /// The structure begins with the registers as PUSHAD leaves them.
    pub fn from_structure(bytes: &[u8; STRUCTURE_SIZE]) -> Self {
        let word = |offset: usize| u16::from_le_bytes([bytes[offset], bytes[offset + 1]]);
        let mut context = Self { ip: word(IP_OFFSET).into(), flags: word(FLAGS_OFFSET), ..Self::default() };
        for (value, stored) in context.general.iter_mut().rev().zip(bytes.as_chunks().0) {
            *value = u32::from_le_bytes(*stored);
        }
        for (segment, offset) in SEGMENT_OFFSETS {
            context[segment] = word(offset);
        }
        context[Sp] = word(SP_OFFSET).into();
        context
    }

    pub fn to_structure(mut self) -> [u8; STRUCTURE_SIZE] {
        let mut bytes = [0; STRUCTURE_SIZE];
        let sp = std::mem::take(&mut self[Sp]) as u16;
        for (value, stored) in self.general.iter().rev().zip(bytes.as_chunks_mut().0) {
            *stored = value.to_le_bytes();
        }
        let others = [(self.flags | 2, FLAGS_OFFSET), (self.ip as u16, IP_OFFSET), (sp, SP_OFFSET)];
        let segments = SEGMENT_OFFSETS.map(|(segment, offset)| (self[segment], offset));
        for (word, offset) in segments.into_iter().chain(others) {
            bytes[offset..][..2].copy_from_slice(&word.to_le_bytes());
        }
        bytes
    }

    pub fn word(&self, register: Register) -> u16 {
        self[register] as u16
    }

    pub fn set_word(&mut self, register: Register, word: u16) {
        self[register] = self[register] & 0xFFFF_0000 | u32::from(word);
    }

    /// The number in two registers, such as CX:DX.
    pub fn pair(&self, high: Register, low: Register) -> u32 {
        self[high] << 16 | u32::from(self.word(low))
    }

    pub fn set_pair(&mut self, high: Register, low: Register, value: u32) {
        self.set_word(high, (value >> 16) as u16);
        self.set_word(low, value as u16);
    }

    pub fn set_flag(&mut self, flag: u16, is_set: bool) {
        self.flags = self.flags & !flag | if is_set { flag } else { 0 };
    }

    /// As on entry to the handler of a device's interrupt.
    pub fn mask_interrupts(&mut self) {
        self.set_flag(flags::INTERRUPT | flags::TRAP, false);
    }

    pub fn jump(&mut self, target: SelectorOffset) {
        self[Cs] = target.selector;
        self.ip = target.offset;
    }

    pub fn jump_real(&mut self, target: FarPointer) {
        self[Cs] = target.segment;
        self.ip = target.offset.into();
    }

    pub fn stack(&self) -> SelectorOffset {
        SelectorOffset { selector: self[Ss], offset: self[Sp] }
    }

    pub fn set_stack(&mut self, stack: SelectorOffset) {
        self[Ss] = stack.selector;
        self[Sp] = stack.offset;
    }

    pub fn real_stack(&self) -> FarPointer {
        FarPointer::new(self[Ss], self.word(Sp))
    }

    /// What an interrupt pushes, the topmost first.
    pub fn interrupt_frame(&self) -> [u32; 3] {
        [self.ip, self[Cs].into(), u32::from(self.flags) | 2]
    }

    pub fn return_through(&mut self, [ip, selector, flags]: [u32; 3]) {
        self.jump(SelectorOffset { selector: selector as u16, offset: ip });
        self.flags = flags as u16;
    }

    pub fn location(&self) -> Location {
        Location { segment: self[Cs], offset: self.ip }
    }
}

impl Index<Register> for Context {
    type Output = u32;

    fn index(&self, register: Register) -> &u32 {
        &self.general[register as usize]
    }
}

impl IndexMut<Register> for Context {
    fn index_mut(&mut self, register: Register) -> &mut u32 {
        &mut self.general[register as usize]
    }
}

impl Index<Segment> for Context {
    type Output = u16;

    fn index(&self, segment: Segment) -> &u16 {
        &self.selectors[segment as usize]
    }
}

impl IndexMut<Segment> for Context {
    fn index_mut(&mut self, segment: Segment) -> &mut u16 {
        &mut self.selectors[segment as usize]
    }
}
