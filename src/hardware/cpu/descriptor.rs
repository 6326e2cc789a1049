//! Selectors, and the descriptors of segments and gates.

use serde::{Deserialize, Serialize};

/// In a selector: the requested privilege level, and whether it names the local table.
pub const RPL: u16 = 3;
pub const LOCAL: u16 = 4;

pub fn is_null(selector: u16) -> bool {
    selector & !RPL == 0
}

/// Bytes 5 and 6 of a descriptor, without the limit's bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rights(pub u16);

impl Rights {
    pub const ACCESSED: u16 = 0x01;
    /// Data may be written, or code may be read.
    pub const READ_WRITE: u16 = 0x02;
    /// Data expands down, or code is conforming.
    pub const DIRECTION: u16 = 0x04;
    pub const CODE: u16 = 0x08;
    /// Code or data, and not a system descriptor.
    pub const SEGMENT: u16 = 0x10;
    pub const PRESENT: u16 = 0x80;
    /// The D and B bit: operands, addresses and the stack pointer have 32 bits.
    pub const BIG: u16 = 0x4000;
    /// The limit counts pages of 4 KB.
    pub const GRANULAR: u16 = 0x8000;

    /// Of every segment in real mode.
    pub const REAL: Self = Self(Self::PRESENT | Self::SEGMENT | Self::READ_WRITE | Self::ACCESSED);

    #[inline(always)]
    pub fn has(self, bits: u16) -> bool {
        self.0 & bits == bits
    }

    /// The descriptor's privilege level.
    pub fn privilege(self) -> u8 {
        (self.0 >> 5 & 3) as u8
    }

    #[inline]
    pub fn is_code(self) -> bool {
        self.has(Self::SEGMENT | Self::CODE)
    }

    #[inline]
    pub fn is_data(self) -> bool {
        self.0 & (Self::SEGMENT | Self::CODE) == Self::SEGMENT
    }

    pub fn is_conforming(self) -> bool {
        self.is_code() && self.has(Self::DIRECTION)
    }

    #[inline]
    pub fn expands_down(self) -> bool {
        self.is_data() && self.has(Self::DIRECTION)
    }

    #[inline]
    pub fn is_readable(self) -> bool {
        self.is_data() || self.has(Self::SEGMENT | Self::READ_WRITE)
    }

    #[inline]
    pub fn is_writable(self) -> bool {
        self.is_data() && self.has(Self::READ_WRITE)
    }

    /// The largest offset that the B bit allows.
    #[inline]
    pub fn offset_mask(self) -> u32 {
        if self.has(Self::BIG) { u32::MAX } else { 0xFFFF }
    }

    /// `None` for code, data and the reserved types.
    pub fn system_kind(self) -> Option<SystemKind> {
        Some(match self.0 & 0x1F {
            0x01 | 0x09 => SystemKind::AvailableTask,
            0x02 => SystemKind::LocalTable,
            0x03 | 0x0B => SystemKind::BusyTask,
            0x04 | 0x0C => SystemKind::CallGate,
            0x05 => SystemKind::TaskGate,
            0x06 | 0x0E => SystemKind::InterruptGate,
            0x07 | 0x0F => SystemKind::TrapGate,
            _ => return None,
        })
    }

    /// Whether a gate or a task state segment has the 386's layout.
    pub fn is_386_system(self) -> bool {
        self.has(0x08)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SystemKind {
    AvailableTask,
    LocalTable,
    BusyTask,
    CallGate,
    TaskGate,
    InterruptGate,
    TrapGate,
}

/// A segment, as a segment register caches it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Descriptor {
    pub base: u32,
    /// In bytes.
    pub limit: u32,
    pub rights: Rights,
}

impl Descriptor {
    /// Whether `length` bytes from `offset` on lie in the segment.
    #[inline]
    pub fn contains(self, offset: u32, length: u32) -> bool {
        let end = u64::from(offset) + u64::from(length);
        if self.rights.expands_down() {
            offset > self.limit && end <= u64::from(self.rights.offset_mask()) + 1
        } else {
            end <= u64::from(self.limit) + 1
        }
    }
}

/// The eight bytes of a descriptor in a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry(pub u64);

impl From<Descriptor> for Entry {
    fn from(Descriptor { base, limit, rights }: Descriptor) -> Self {
        let limit = if rights.has(Rights::GRANULAR) { limit >> 12 } else { limit };
        let high = base & 0xFF00_0000 | limit & 0xF_0000 | u32::from(rights.0) << 8 | base >> 16 & 0xFF;
        Self(u64::from(high) << 32 | u64::from(base << 16 | limit & 0xFFFF))
    }
}

impl Entry {
    pub fn rights(self) -> Rights {
        Rights((self.0 >> 40) as u16 & 0xF0FF)
    }

    pub fn descriptor(self) -> Descriptor {
        let base = (self.0 >> 16) as u32 & 0xFF_FFFF | ((self.0 >> 56) as u32) << 24;
        let limit = self.0 as u32 & 0xFFFF | (self.0 >> 32) as u32 & 0xF_0000;
        let rights = self.rights();
        Descriptor {
            base,
            limit: if rights.has(Rights::GRANULAR) { limit << 12 | 0xFFF } else { limit },
            rights,
        }
    }

    /// The selector and the offset that a gate leads to.
    pub fn gate_target(self) -> (u16, u32) {
        let high = if self.rights().is_386_system() { (self.0 >> 48) as u32 } else { 0 };
        ((self.0 >> 16) as u16, high << 16 | self.0 as u32 & 0xFFFF)
    }

    /// How many words or doublewords a call gate copies to the new stack.
    pub fn gate_parameters(self) -> u32 {
        (self.0 >> 32) as u32 & 0x1F
    }
}
