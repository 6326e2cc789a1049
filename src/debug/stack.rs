//! The call stack. DOS programs need not keep frames, so it is read from the return addresses on the stack:
//! the words that point just behind a call.

use super::Debugger;
use super::disassembly::{Call, Instruction, is_32_bit};
use super::place::Place;
use crate::dos::frame::Location;
use crate::dos::program::{descriptor_of, is_firmware};
use crate::hardware::Bus;
use crate::hardware::cpu::{Cpu, Register::Sp, Segment::*};

const MAX_FRAMES: usize = 24;
const MAX_WORDS: usize = 4_096;
/// The lengths that a call can have, the commonest first.
const CALL_LENGTHS: [i32; 6] = [3, 5, 2, 4, 6, 7];

impl Debugger {
    fn call_before(&self, bus: &Bus, cpu: &Cpu, after: Place, kind: Call) -> Option<Place> {
        let lengths = CALL_LENGTHS.into_iter().filter(|&length| after.location.offset >= length as u32);
        lengths.map(|length| (length, after.plus(-length))).find_map(|(length, start)| {
            let instruction = Instruction::at(bus, start.linear, start.location.offset, is_32_bit(cpu));
            let is_call = instruction.is_call_of(kind, length as usize);
            let may_be_code =
                !is_firmware(bus, start.linear) && self.symbols.may_start_instruction(start.linear);
            (is_call && may_be_code).then_some(start)
        })
    }

    /// The calls that have not returned, the innermost first.
    pub(super) fn callers(&self, bus: &Bus, cpu: &Cpu) -> Vec<Place> {
        let (stack, size) = (cpu.descriptor(Ss), if is_32_bit(cpu) { 4 } else { 2 });
        let pointer = cpu.dword(Sp) & stack.rights.offset_mask();
        let loaded = self.first_stack.filter(|first| first.segment == cpu[Ss] && !cpu.is_protected());
        let top = loaded.map(|first| u32::from(first.offset)).filter(|&top| top >= pointer);
        let word = |offset: u32| bus.peek_long(stack.base.wrapping_add(offset)) & u32::MAX >> (32 - 8 * size);
        let (mut callers, mut code) = (Vec::new(), (cpu[Cs], cpu.base(Cs)));
        for slot in
            (pointer..top.unwrap_or(stack.rights.offset_mask())).step_by(size as usize).take(MAX_WORDS)
        {
            let offset = word(slot);
            let call_in = |(segment, base): (u16, u32), kind| {
                let after = Place {
                    location: Location { segment, offset },
                    linear: base.wrapping_add(offset),
                    wraps: false,
                };
                Some((self.call_before(bus, cpu, after, kind)?, (segment, base)))
            };
            let selector = word(slot.wrapping_add(size)) as u16;
            let far =
                descriptor_of(cpu, bus, selector).and_then(|far| call_in((selector, far.base), Call::Far));
            if let Some((caller, segment)) = far.or_else(|| call_in(code, Call::Near)) {
                callers.push(caller);
                code = segment;
            }
            if callers.len() == MAX_FRAMES {
                break;
            }
        }
        callers
    }
}
