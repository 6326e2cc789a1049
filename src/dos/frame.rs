//! The caller's stack during a service, with the interrupt's IP, CS and flags on top.

use crate::hardware::Bus;
use crate::hardware::cpu::{Cpu, FarPointer, Register::Sp, Segment::Cs, Segment::Ss};
use std::fmt;

const FLAGS_OFFSET: u16 = 4;
/// The length of the trap instruction by which a ROM stub calls a service.
const REQUEST_LENGTH: u32 = 3;

pub fn push(cpu: &mut Cpu, bus: &mut Bus, word: u16) {
    cpu[Sp] = cpu[Sp].wrapping_sub(2);
    bus.poke_word(cpu.pointer(Ss, Sp).linear(), word);
}

pub fn pop(cpu: &mut Cpu, bus: &Bus) -> u16 {
    let word = bus.peek_word(cpu.pointer(Ss, Sp).linear());
    cpu[Sp] = cpu[Sp].wrapping_add(2);
    word
}

pub fn call_far(cpu: &mut Cpu, bus: &mut Bus, routine: FarPointer, returns_to: FarPointer) {
    push(cpu, bus, returns_to.segment);
    push(cpu, bus, returns_to.offset);
    cpu.jump(routine);
}

/// Pushes an interrupt frame that returns to `address`.
pub fn push_interrupt(cpu: &mut Cpu, bus: &mut Bus, address: FarPointer) {
    for word in [cpu.flags | cpu.fixed_flags(), address.segment, address.offset] {
        push(cpu, bus, word);
    }
}

/// Where the interrupt returns to.
pub fn caller(cpu: &Cpu, bus: &Bus) -> FarPointer {
    bus.peek_pointer(cpu.pointer(Ss, Sp).linear())
}

/// The flags that the caller will get back.
pub fn flags(cpu: &Cpu, bus: &Bus) -> u16 {
    bus.peek_word(cpu.pointer(Ss, Sp).plus(FLAGS_OFFSET).linear())
}

pub fn set_flag(cpu: &Cpu, bus: &mut Bus, flag: u16, is_set: bool) {
    let flags = flags(cpu, bus) & !flag | if is_set { flag } else { 0 };
    bus.poke_word(cpu.pointer(Ss, Sp).plus(FLAGS_OFFSET).linear(), flags);
}

/// Rewinds IP, so that the stub calls the same service again.
pub fn ask_again(cpu: &mut Cpu) {
    cpu.ip = cpu.ip.wrapping_sub(REQUEST_LENGTH);
}

/// What the board must do after a service.
#[derive(Debug, PartialEq)]
pub enum Served {
    /// Nothing. A loop that calls this service is never skipped as idle.
    Done,
    /// Nothing, and the service was a query: it depended on and changed only registers, memory and ports, or
    /// it has called `note_side_effect`. A loop that makes only queries can be skipped as idle.
    Query,
    /// Halt the processor until the next event.
    Wait,
    /// End the program, for this reason.
    Fatal(FatalError),
}

impl Served {
    pub fn done(is_query: bool) -> Self {
        if is_query { Self::Query } else { Self::Done }
    }
}

/// The address of an instruction in either mode, for messages.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Location {
    pub segment: u16,
    pub offset: u32,
}

impl Location {
    pub fn of(cpu: &Cpu) -> Self {
        Self { segment: cpu[Cs], offset: cpu.ip }
    }
}

impl From<FarPointer> for Location {
    fn from(pointer: FarPointer) -> Self {
        Self { segment: pointer.segment, offset: pointer.offset.into() }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let digits = if self.offset > 0xFFFF { 8 } else { 4 };
        write!(f, "{:04X}:{:0digits$X}", self.segment, self.offset)
    }
}

/// Why a program cannot continue.
#[derive(Clone, Debug, PartialEq)]
pub enum FatalError {
    /// The instruction at this address cannot be run, for this reason.
    Instruction(Location, String),
    NoMoreInput,
    Restart,
}

impl fmt::Display for FatalError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Instruction(at, reason) => write!(f, "stopped at {at}: {reason}"),
            Self::NoMoreInput => f.write_str("it waits for input, but there is no more; try `b800 run`"),
            Self::Restart => f.write_str("it tried to restart the machine"),
        }
    }
}
