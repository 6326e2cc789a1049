//! The names of the registers, and real mode's pointers.

use crate::hardware::memory::linear;
use serde::{Deserialize, Serialize};
use std::fmt;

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
    Fs,
    Gs,
}

impl Segment {
    pub const ALL: [Self; 6] = [Self::Es, Self::Cs, Self::Ss, Self::Ds, Self::Fs, Self::Gs];
    /// Those that may hold a null selector.
    pub const DATA: [Self; 4] = [Self::Es, Self::Ds, Self::Fs, Self::Gs];

    /// The segment register that the low two bits name.
    pub const fn numbered(number: u8) -> Self {
        Self::ALL[number as usize & 3]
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
