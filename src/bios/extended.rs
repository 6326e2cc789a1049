//! The functions of INT 15h for extended memory, which only the 486's BIOS has.

use super::{Bios, Registers};
use crate::hardware::cpu::FarPointer;
use crate::hardware::cpu::descriptor::Entry;

pub const MOVE_EXTENDED: u8 = 0x87;
const EXTENDED_SIZE: u8 = 0x88;
const LARGE_SIZES: u16 = 0xE801;
/// In the table of descriptors for a move.
const SOURCE: u16 = 0x10;
const TARGET: u16 = 0x18;
/// The status of a move that has run over the end of a segment.
const EXCEPTION: u8 = 0x02;

impl Bios<'_> {
    /// Returns false for any other function.
    pub(super) fn extended_memory_call(&mut self, registers: &mut Registers) -> bool {
        let kb = self.bus.devices.cmos.extended_kb();
        match registers.ah() {
            _ if kb == 0 => false,
            MOVE_EXTENDED => {
                let has_moved = self.move_extended(FarPointer::new(registers.es, registers.si), registers.cx);
                registers.set_ah(if has_moved { 0 } else { EXCEPTION });
                registers.zero = has_moved;
                registers.carry = !has_moved;
                true
            }
            _ => report_extended_size(registers, kb),
        }
    }

    fn move_extended(&mut self, table: FarPointer, words: u16) -> bool {
        let entry = |offset| Entry(u64::from_le_bytes(self.bus.peek_array(table.plus(offset).linear())));
        let ([source, target], length) =
            ([SOURCE, TARGET].map(|at| entry(at).descriptor()), 2 * u32::from(words));
        if !source.contains(0, length) || !target.contains(0, length) {
            return false;
        }
        let was_open = self.bus.memory.is_a20_open();
        self.bus.memory.set_a20(true);
        let bytes = self.bus.peek_bytes(source.base, length as usize);
        self.bus.poke_bytes(target.base, &bytes);
        self.bus.memory.set_a20(was_open);
        true
    }
}

/// Answers a call that asks for the size of extended memory. Returns false for any other.
pub fn report_extended_size(registers: &mut Registers, kb: u16) -> bool {
    match registers.ax {
        // The sizes below and above 16 MB, twice.
        LARGE_SIZES => *registers = Registers { ax: kb, bx: 0, cx: kb, dx: 0, ..*registers },
        _ if registers.ah() == EXTENDED_SIZE => registers.ax = kb,
        _ => return false,
    }
    registers.carry = false;
    true
}
