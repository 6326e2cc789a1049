//! An address in the machine as it is now.

use super::disassembly::is_32_bit;
use crate::dos::frame::Location;
use crate::dos::program::code_address;
use crate::hardware::cpu::Cpu;

#[derive(Clone, Copy)]
pub struct Place {
    pub location: Location,
    pub linear: u32,
    /// Whether the offset wraps at 64 KB.
    pub wraps: bool,
}

impl Place {
    /// CS:IP.
    pub fn of(cpu: &Cpu) -> Self {
        Self { location: Location::of(cpu), linear: code_address(cpu), wraps: !is_32_bit(cpu) }
    }

    pub fn plus(self, distance: i32) -> Self {
        let base = self.linear.wrapping_sub(self.location.offset);
        let offset =
            self.location.offset.wrapping_add_signed(distance) & if self.wraps { 0xFFFF } else { u32::MAX };
        Self { location: Location { offset, ..self.location }, linear: base.wrapping_add(offset), ..self }
    }

    /// A watchpoint is one run of linear addresses, so it cannot follow an offset that wraps.
    pub fn check_watchable(self, length: u32) -> Result<(), String> {
        if self.wraps && self.location.offset.saturating_add(length) > 0x1_0000 {
            return Err("those bytes pass the end of the segment; name each part by itself".into());
        }
        Ok(())
    }

    /// The linear addresses of the bytes from here on.
    pub fn addresses(self) -> impl Iterator<Item = u32> {
        (0..).map(move |distance| self.plus(distance).linear)
    }
}
