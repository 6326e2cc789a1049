//! Protected mode: the checks on segments, on far transfers and on interrupts.

pub mod interrupts;
mod segments;
pub mod transfers;

use super::descriptor::RPL;
use super::exception::GENERAL_PROTECTION;
use super::step::{Core, Fallible, Fault};
use super::width::{Dword, Word};

/// Raises `exception` unless the rule holds. The error code names the selector.
#[inline(always)]
pub fn require(holds: bool, exception: u8, selector: u16) -> Fallible<()> {
    if holds { Ok(()) } else { Err(Fault::Exception(exception, selector & !RPL)) }
}

fn requested_privilege(selector: u16) -> u8 {
    (selector & RPL) as u8
}

impl Core<'_> {
    /// For an instruction that only level 0 may run.
    pub fn require_level_0(&self) -> Fallible<()> {
        require(self.cpu.privilege == 0, GENERAL_PROTECTION, 0)
    }

    /// Runs `change`, and puts the registers back if it faults.
    pub fn atomically<T>(&mut self, change: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        let before = (self.cpu, self.status);
        let result = change(self);
        if result.is_err() {
            (self.cpu, self.status) = before;
            self.update_all_limits();
        }
        result
    }

    fn push_sized(&mut self, is_32_bit: bool, values: &[u32]) -> Fallible<()> {
        if is_32_bit { self.push::<Dword>(values) } else { self.push::<Word>(values) }
    }

    fn peek_sized(&mut self, is_32_bit: bool, values: &mut [u32]) -> Fallible<()> {
        if is_32_bit { self.peek::<Dword>(values) } else { self.peek::<Word>(values) }
    }

    fn pop_sized<const COUNT: usize>(&mut self, is_32_bit: bool) -> Fallible<[u32; COUNT]> {
        let mut values = [0; COUNT];
        self.peek_sized(is_32_bit, &mut values)?;
        self.release_stack(COUNT as u32 * if is_32_bit { 4 } else { 2 });
        Ok(values)
    }
}
