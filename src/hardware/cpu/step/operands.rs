//! The kinds of operand, as types, so that an instruction is written once for all of them.

use super::{Fallible, Step};
use crate::hardware::cpu::state::{Cpu, Register};
use crate::hardware::cpu::width::Width;

pub trait Source: 'static {
    fn get<W: Width>(step: &mut Step) -> Fallible<u32>;
}

pub trait Destination: Source {
    /// Bits of `value` beyond the width are dropped.
    fn set<W: Width>(step: &mut Step, value: u32) -> Fallible<()>;
}

/// The register in the reg field, or in the opcode.
pub struct Reg;
/// The register in the r/m field.
pub struct RmReg;
/// The memory that the r/m field addresses.
pub struct Mem;
pub struct Imm;
/// The count of a shift by one.
pub struct One;
/// The count of a shift by CL.
pub struct Count;

impl Cpu {
    /// The byte or word register of that number.
    #[inline(always)]
    pub fn sized<W: Width>(&self, register: Register) -> u32 {
        match W::BYTES {
            1 => self.numbered_byte(register as usize).into(),
            _ => self.word(register),
        }
    }

    #[inline(always)]
    pub fn set_sized<W: Width>(&mut self, register: Register, value: u32) {
        match W::BYTES {
            1 => self.set_numbered_byte(register as usize, value as u8),
            _ => self.set_word(register, value as u16),
        }
    }
}

impl Source for Reg {
    #[inline(always)]
    fn get<W: Width>(step: &mut Step) -> Fallible<u32> {
        Ok(step.core.cpu.sized::<W>(step.operation.register))
    }
}

impl Destination for Reg {
    #[inline(always)]
    fn set<W: Width>(step: &mut Step, value: u32) -> Fallible<()> {
        step.core.cpu.set_sized::<W>(step.operation.register, value);
        Ok(())
    }
}

impl Source for RmReg {
    #[inline(always)]
    fn get<W: Width>(step: &mut Step) -> Fallible<u32> {
        Ok(step.core.cpu.sized::<W>(step.operation.base))
    }
}

impl Destination for RmReg {
    #[inline(always)]
    fn set<W: Width>(step: &mut Step, value: u32) -> Fallible<()> {
        step.core.cpu.set_sized::<W>(step.operation.base, value);
        Ok(())
    }
}

impl Source for Mem {
    #[inline(always)]
    fn get<W: Width>(step: &mut Step) -> Fallible<u32> {
        step.read::<W>(step.operation.segment, step.offset())
    }
}

impl Destination for Mem {
    #[inline(always)]
    fn set<W: Width>(step: &mut Step, value: u32) -> Fallible<()> {
        step.write::<W>(step.operation.segment, step.offset(), value)
    }
}

impl Source for Imm {
    #[inline(always)]
    fn get<W: Width>(step: &mut Step) -> Fallible<u32> {
        Ok(u32::from(step.operation.immediate) & W::MASK)
    }
}

impl Source for One {
    #[inline(always)]
    fn get<W: Width>(_: &mut Step) -> Fallible<u32> {
        Ok(1)
    }
}

impl Source for Count {
    #[inline(always)]
    fn get<W: Width>(step: &mut Step) -> Fallible<u32> {
        Ok(step.core.cpu.sized::<W>(Register::Cx))
    }
}
