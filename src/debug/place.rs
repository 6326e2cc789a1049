//! An address in the machine as it is now.

use crate::dos::frame::Location;
use crate::dos::program::code_address;
use crate::hardware::cpu::Cpu;

#[derive(Clone, Copy)]
pub struct Place {
    pub location: Location,
    pub linear: u32,
}

impl Place {
    /// CS:IP.
    pub fn of(cpu: &Cpu) -> Self {
        Self { location: Location::of(cpu), linear: code_address(cpu) }
    }

    pub fn plus(self, distance: i32) -> Self {
        let location =
            Location { offset: self.location.offset.wrapping_add_signed(distance), ..self.location };
        Self { location, linear: self.linear.wrapping_add_signed(distance) }
    }
}
