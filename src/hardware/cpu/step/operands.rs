//! The kinds of operand, as types, so that an instruction is written once for all of them.

use super::{Core, Fallible, Step};
use crate::hardware::cpu::registers::Register;
use crate::hardware::cpu::width::Width;

pub trait Source: 'static {
    const IS_MEMORY: bool = false;
    const IS_IMMEDIATE: bool = false;

    fn get<W: Width>(step: &mut Step) -> Fallible<u32>;
}

pub trait Destination: Source {
    /// Bits of `value` beyond the width are dropped.
    fn set<W: Width>(step: &mut Step, value: u32) -> Fallible<()>;

    /// The same, where `value` does not depend on the operand.
    #[inline(always)]
    fn load<W: Width>(step: &mut Step, value: u32) -> Fallible<()> {
        Self::set::<W>(step, value)
    }
}

/// The register in the reg field, or in the opcode.
pub struct Reg;
/// The register in the r/m field.
pub struct RmReg;
/// The memory that the r/m field addresses.
pub struct Mem;
/// The same, where the address has no index.
pub struct Based;
pub struct Imm;
/// The count of a shift by one.
pub struct One;
/// The count of a shift by CL.
pub struct Count;

impl Core<'_> {
    /// The register of that number and width.
    #[inline(always)]
    pub fn register<W: Width>(&self, register: Register) -> u32 {
        match W::BYTES {
            1 => self.cpu.numbered_byte(register as usize).into(),
            _ => self.cpu.dword(register) & W::MASK,
        }
    }

    /// A host forwards a whole stored register to the next load at once, but stalls after a partial store.
    /// The mask is a variable, so that the compiler cannot turn this into one.
    #[inline(always)]
    pub fn set_register<W: Width>(&mut self, register: Register, value: u32) {
        match W::BYTES {
            1 => self.cpu.set_numbered_byte(register as usize, value as u8),
            2 => self.cpu.set_dword(register, self.cpu.dword(register) & self.upper_half | value & W::MASK),
            _ => self.cpu.set_dword(register, value),
        }
    }

    /// The same for a value that does not depend on the old one, and so need not wait for it.
    #[inline(always)]
    pub fn load_register<W: Width>(&mut self, register: Register, value: u32) {
        if W::BYTES == 2 && self.upper_half == 0 {
            self.cpu.set_dword(register, value & W::MASK);
        } else {
            self.set_register::<W>(register, value);
        }
    }
}

impl Source for Reg {
    #[inline(always)]
    fn get<W: Width>(step: &mut Step) -> Fallible<u32> {
        Ok(step.core.register::<W>(step.operation.register))
    }
}

impl Destination for Reg {
    #[inline(always)]
    fn set<W: Width>(step: &mut Step, value: u32) -> Fallible<()> {
        step.core.set_register::<W>(step.operation.register, value);
        Ok(())
    }

    #[inline(always)]
    fn load<W: Width>(step: &mut Step, value: u32) -> Fallible<()> {
        step.core.load_register::<W>(step.operation.register, value);
        Ok(())
    }
}

impl Source for RmReg {
    #[inline(always)]
    fn get<W: Width>(step: &mut Step) -> Fallible<u32> {
        Ok(step.core.register::<W>(step.operation.base))
    }
}

impl Destination for RmReg {
    #[inline(always)]
    fn set<W: Width>(step: &mut Step, value: u32) -> Fallible<()> {
        step.core.set_register::<W>(step.operation.base, value);
        Ok(())
    }

    #[inline(always)]
    fn load<W: Width>(step: &mut Step, value: u32) -> Fallible<()> {
        step.core.load_register::<W>(step.operation.base, value);
        Ok(())
    }
}

impl Source for Mem {
    const IS_MEMORY: bool = true;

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

impl Source for Based {
    const IS_MEMORY: bool = true;

    #[inline(always)]
    fn get<W: Width>(step: &mut Step) -> Fallible<u32> {
        step.read::<W>(step.operation.segment, step.based_offset())
    }
}

impl Destination for Based {
    #[inline(always)]
    fn set<W: Width>(step: &mut Step, value: u32) -> Fallible<()> {
        step.write::<W>(step.operation.segment, step.based_offset(), value)
    }
}

impl Source for Imm {
    const IS_IMMEDIATE: bool = true;

    #[inline(always)]
    fn get<W: Width>(step: &mut Step) -> Fallible<u32> {
        Ok(step.operation.immediate & W::MASK)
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
        Ok(step.core.register::<W>(Register::Cx))
    }
}
