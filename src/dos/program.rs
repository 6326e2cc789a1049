//! The registers of a program, as opposed to those of the BIOS, DOS or the DPMI host that works for it.

use crate::hardware::Bus;
use crate::hardware::cpu::descriptor::{Descriptor, Entry, LOCAL, is_null};
use crate::hardware::cpu::{Cpu, Register::Sp, Segment, Segment::*};
use crate::hardware::memory::{DRIVER_AREA, Page};
use crate::vfs::ShortName;

/// No stub in ROM, and no nest of stubs, has more words than this on the stack.
const MAX_STUB_WORDS: u16 = 24;
/// The bits of FLAGS that no program can change.
const FIXED_FLAGS: u16 = 0x802A;
const INT: u8 = 0xCD;

/// A process, by the segment of its PSP and the name of its file.
pub type Process = (u16, ShortName);

/// A program that runs, or as it was when it ended.
#[derive(Clone, Copy)]
pub struct ProgramState {
    pub cpu: Cpu,
    pub process: Option<Process>,
}

impl ProgramState {
    /// Moves IP back to the INT instruction of a call that does not return.
    pub fn at_its_call(mut self, bus: &Bus) -> Self {
        if self.cpu.ip >= 2 && bus.peek(code_address(&self.cpu).wrapping_sub(2)) == INT {
            self.cpu.ip -= 2;
        }
        self
    }
}

/// Whether a linear address holds b800's own code.
pub fn is_firmware(bus: &Bus, address: u32) -> bool {
    let address = bus.memory.physical(address);
    DRIVER_AREA.contains(&address) || matches!(bus.memory.page(address), Some(Page::Rom(_)))
}

/// The linear address of the next instruction.
pub fn code_address(cpu: &Cpu) -> u32 {
    cpu.base(Cs).wrapping_add(cpu.ip)
}

/// What a segment register would hold after it was loaded with `selector`. `None` if no table has that entry.
pub fn descriptor_of(cpu: &Cpu, bus: &Bus, selector: u16) -> Option<Descriptor> {
    if !cpu.is_protected() {
        return Some(Descriptor { base: u32::from(selector) << 4, ..cpu.descriptor(Cs) });
    }
    let (global, local) = (cpu.system.global_table, cpu.system.local_table.descriptor);
    let (base, limit) =
        if selector & LOCAL == 0 { (global.base, global.limit.into()) } else { (local.base, local.limit) };
    let entry = Entry(u64::from_le_bytes(bus.peek_array(base.wrapping_add((selector & !7).into()))));
    (!is_null(selector) && u32::from(selector | 7) <= limit).then(|| entry.descriptor())
}

/// Gives each segment register the descriptor that its selector names.
pub fn load_descriptors(cpu: &mut Cpu, bus: &Bus) {
    for segment in Segment::ALL {
        if let Some(descriptor) = descriptor_of(cpu, bus, cpu[segment]) {
            cpu.set_descriptor(segment, cpu[segment], descriptor);
        }
    }
}

/// The registers after the innermost interrupt has returned to code outside the firmware. A stub may have pushed
/// words above its frame, so the frame of an INT instruction is preferred to others that look like one.
pub(super) fn return_to_program(mut cpu: Cpu, bus: &Bus) -> Option<Cpu> {
    let stack = cpu.pointer(Ss, Sp);
    let frame = |depth: u16| {
        let address = stack.plus(2 * depth).linear();
        let (target, flags) = (bus.peek_pointer(address), bus.peek_word(address + 4));
        let is_frame = flags & FIXED_FLAGS == cpu.fixed_flags() & FIXED_FLAGS;
        (is_frame && !is_firmware(bus, target.linear())).then_some((depth, target, flags))
    };
    let (depth, target, flags) = frame(0).or_else(|| {
        let mut frames = (1..MAX_STUB_WORDS).filter_map(frame);
        let first = frames.clone().next();
        frames.find(|(_, target, _)| bus.peek(target.plus(2u16.wrapping_neg()).linear()) == INT).or(first)
    })?;
    cpu[Sp] = stack.plus(2 * depth + 6).offset;
    cpu.jump(target);
    cpu.load_flags(flags);
    Some(cpu)
}
