//! INT 15h function 89h, by which the BIOS switches to protected mode for its caller.

use super::faults;
use crate::board::Board;
use crate::dos::frame::{self, Served};
use crate::hardware::cpu::descriptor::{Descriptor, Entry};
use crate::hardware::cpu::{Feature, Reg8::*, Register::*, Segment, Segment::*, Table, cr0};
use crate::hardware::devices::{PORT_A, PORT_A_A20};
use crate::hardware::interrupts::{CASCADE_LINE, COMMAND_PORT, SECOND_COMMAND_PORT};

// The selectors in the caller's table.
const GLOBAL_TABLE: u16 = 0x08;
const INTERRUPT_TABLE: u16 = 0x10;
const SEGMENTS: [(Segment, u16); 4] = [(Ds, 0x18), (Es, 0x20), (Ss, 0x28), (Cs, 0x30)];

impl Board {
    /// ES:SI is the global descriptor table, and BH and BL are the first vectors of the interrupt controllers.
    pub(super) fn switch_to_protected_mode(&mut self) -> Served {
        let caller = frame::caller(&self.cpu, &self.bus);
        if !self.cpu.is_486() {
            return faults::unsupported(caller.into(), Feature::ProtectedMode);
        }
        self.bus.write_port(PORT_A, PORT_A_A20);
        for (port, vector, wiring) in
            [(COMMAND_PORT, Bh, 1 << CASCADE_LINE), (SECOND_COMMAND_PORT, Bl, CASCADE_LINE)]
        {
            // The four words that initialise a controller, and then a mask for all its lines.
            self.bus.write_port(port, 0x11);
            for byte in [self.cpu.get(vector), wiring, 0x01, 0xFF] {
                self.bus.write_port(port + 1, byte);
            }
        }
        let (table, bus) = (self.cpu.pointer(Es, Si), &self.bus);
        let descriptor =
            |selector| Entry(u64::from_le_bytes(bus.peek_array(table.plus(selector).linear()))).descriptor();
        let as_table = |Descriptor { base, limit, .. }| Table { base, limit: limit as u16 };
        self.cpu.system.global_table = as_table(descriptor(GLOBAL_TABLE));
        self.cpu.system.interrupt_table = as_table(descriptor(INTERRUPT_TABLE));
        self.cpu.system.cr0 |= cr0::PROTECTION_ENABLE;
        for (segment, selector) in SEGMENTS {
            self.cpu.set_descriptor(segment, selector, descriptor(selector));
        }
        self.cpu.ip = caller.offset.into();
        self.cpu[Sp] = self.cpu[Sp].wrapping_add(6);
        self.cpu.flags = 0;
        self.cpu.set(Ah, 0);
        Served::Done
    }
}
