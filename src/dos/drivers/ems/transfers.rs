//! Functions 55h and 56h: alter the page map and jump or call, for code that runs in expanded memory.

use super::maps::PageList;
use super::{Ems, EmsError, MAP_AND_CALL, source};
use crate::bios::Registers;
use crate::bios::rom::at;
use crate::dos::frame;
use crate::hardware::Bus;
use crate::hardware::cpu::{Cpu, FarPointer, Register::Sp, Segment::Ss};

/// Where the called code returns to.
pub const AFTER_CALL: FarPointer = at(0x9050);

// In the caller's request, after the target's address: a count, and a pointer to that many pages.
const PAGES_BEFORE: u16 = 4;
const PAGES_AFTER: u16 = 9;
const STACK_NEEDED: u8 = 2;
/// The caller's interrupt frame, the page list, the return address and a second interrupt frame.
const STACK_BYTES: u16 = 2 * (3 + 5 + 2 + 3);

fn pages_in(request: &Registers, field: u16, bus: &Bus) -> PageList {
    let field = source(request).plus(field);
    PageList {
        handle: request.dx,
        count: bus.peek(field.linear()).into(),
        table: bus.peek_pointer(field.plus(1).linear()),
        by_segment: request.al() == 1,
    }
}

impl Ems {
    pub(super) fn transfer(
        &mut self,
        registers: &mut Registers,
        cpu: &mut Cpu,
        bus: &mut Bus,
    ) -> Result<(), EmsError> {
        let is_call = registers.ah() == MAP_AND_CALL;
        match registers.al() {
            0 | 1 => {}
            STACK_NEEDED if is_call => {
                registers.bx = STACK_BYTES;
                return Ok(());
            }
            _ => return Err(EmsError::NoSuchSubfunction),
        }
        // The request may lie in a page that is about to leave its window.
        let target = bus.peek_pointer(source(registers).linear());
        let after = pages_in(registers, PAGES_AFTER, bus);
        self.map_pages(&pages_in(registers, PAGES_BEFORE, bus), bus)?;
        if !is_call {
            bus.poke_pointer(cpu.pointer(Ss, Sp).linear(), target);
            return Ok(());
        }
        let list =
            [after.handle, after.count, after.table.segment, after.table.offset, after.by_segment.into()];
        let return_address = [AFTER_CALL.segment, AFTER_CALL.offset];
        let target_frame = [frame::flags(cpu, bus), target.segment, target.offset];
        for word in [list.as_slice(), &return_address, &target_frame].concat() {
            frame::push(cpu, bus, word);
        }
        Ok(())
    }

    pub fn finish_call(&mut self, registers: &mut Registers, cpu: &mut Cpu, bus: &mut Bus) {
        let [by_segment, offset, segment, count, handle] = [(); 5].map(|()| frame::pop(cpu, bus));
        let table = FarPointer::new(segment, offset);
        let result = self.map_pages(&PageList { handle, count, table, by_segment: by_segment != 0 }, bus);
        registers.set_ah(EmsError::code_of(result));
    }
}
