//! A decoded operation, what it works on, and how one leads to the next.
//!
//! An instruction's function is compiled twice. The fast copy handles only RAM that holds no code
//! and flat video memory, and so makes no calls. On any other access it fails, and the slow copy restarts the
//! instruction. So a function must change no register before its last access to memory. Exceptions
//! need the same rule.

pub mod access;
mod lookup;
pub mod operands;
mod stack;

pub use lookup::Returns;

use super::flags::{self, ALIGNMENT_CHECK, LazyFlags};
use super::registers::{FarPointer, Register, Segment};
use super::starts::Starts;
use super::state::{Cpu, Shadow};
use super::timing::Timing;
use crate::hardware::devices::Devices;
use crate::hardware::memory::Memory;

/// The link of a branch that has not been taken yet.
pub const UNLINKED: u32 = u32::MAX;

/// No operation starts later than this many cycles into its block.
pub const LATEST_START: i64 = if cfg!(any(unoptimised, debug_assertions)) { 40 } else { 200 };

/// The rank of a form that the dispatcher does not list.
pub const UNCOMMON: u8 = u8::MAX;

/// Why the processor has stopped running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Deadline,
    /// A device has changed, or a waiting interrupt can now be taken.
    Attention,
    Halt,
    /// The program has switched to protected mode.
    ProtectedMode,
    /// Code in ROM requests the service of this number. IP is past the request.
    Service(u8),
    /// IP is at an instruction that needs this.
    Unsupported(Feature),
    /// The instruction at this address computes with an x87, and there is none. IP is past it.
    NoX87(FarPointer),
    /// Neither this exception nor the double fault after it could be delivered.
    Shutdown(u8),
    /// The instruction at this address has gone to 0000:0000, where the vector table is.
    NullJump(FarPointer),
    /// This interrupt has been taken, and its vector is 0000:0000.
    NullVector(u8),
    /// The registers are again as in [`super::Limits::loop_start`].
    Repeated,
}

/// What a program may need, and the processor lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    /// On the 286.
    ProtectedMode,
    Paging,
    TaskSwitching,
    Virtual8086,
    AlignmentChecks,
    Breakpoints,
}

/// Why a chain of operations has ended. IP is at the next instruction to run.
#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    /// The cycles are spent, or the next instruction has to be looked up.
    Pause,
    /// The switch dispatcher is to continue with these operations.
    Before {
        index: u32,
        count: u32,
    },
    /// The next instruction has to be decoded.
    Decode,
    /// The branch at this index is taken for the first time.
    Unlinked(u32),
    /// An instruction has entered an interrupt's handler, so no single step follows it.
    Interrupted,
    /// With its error code.
    Exception(u8, u16),
    Stop(Stop),
}

/// Where execution continues after an instruction.
#[derive(Clone, Copy)]
pub enum Next {
    Follow,
    /// At the fixed target in the operation.
    Branch,
    /// At this offset in CS.
    Jump(u32),
    /// The same, where the latest call has probably come from.
    Return(u32),
    /// At the same instruction, whose repetition is not finished.
    Again,
    /// Outside the chain. The instruction has set IP.
    Leave(Exit),
}

#[derive(Clone, Copy)]
pub enum Fault {
    /// The fast copy cannot perform this access.
    NeedsSlowPath,
    /// The interrupt of this number, which returns to the instruction itself, and its error code.
    Exception(u8, u16),
    Unsupported(Feature),
}

pub type Fallible<T> = Result<T, Fault>;
pub type Flow = Fallible<Next>;

/// Runs the first of the operations, and those that follow, with this budget of cycles. The arguments are few, so that
/// they and a handler's own values all fit in the host's registers.
pub type Handler = fn(&mut Core, &[Operation], i64);

/// The two copies of an instruction's function.
#[derive(Clone, Copy)]
pub struct Form {
    pub fast: Handler,
    pub slow: Handler,
    pub rank: u8,
}

impl Form {
    pub fn single(rank: u8, handler: Handler) -> Self {
        Self { fast: handler, slow: handler, rank }
    }
}

/// A decoded instruction. A block is a run of them that were decoded together.
#[derive(Clone, Copy)]
pub struct Operation {
    /// Its form's fast copy, or a handler that runs the next operation too.
    pub handler: Handler,
    pub ip: u32,
    /// Of an address. In a branch it is the index of the target's operation, and under REP an iteration's cycles.
    pub displacement: u32,
    /// In a branch, the target.
    pub immediate: u32,
    /// The largest offset that the address size allows.
    pub address_mask: u32,
    pub rank: u8,
    pub length: u8,
    /// The cycles of its block that have passed when it starts, and when it ends.
    pub start: u16,
    pub end: u16,
    /// What taking a branch subtracts from the budget. Until it is linked, its target counts as starting at 0.
    pub jump_cycles: i16,
    /// The factor of the index.
    pub scale: u8,
    /// The reg field of the ModR/M byte.
    pub register: Register,
    /// The r/m field's register, or the first of the two in an address.
    pub base: Register,
    pub index: Register,
    pub segment: Segment,
}

/// What a chain of operations works on.
pub struct Core<'a> {
    /// Its status flags and cycles are out of date until the chain ends.
    pub cpu: Cpu,
    pub status: LazyFlags,
    /// For each segment, the offset below which a word may be read on the fast path, and written.
    pub read_limits: [u64; 6],
    pub write_limits: [u64; 6],
    /// The largest values of the stack pointer and the instruction pointer.
    pub stack_mask: u32,
    pub code_limit: u32,
    /// FFFF0000h, or 0 while no register has an upper half and no operation could give it one.
    pub upper_half: u32,
    /// The tag in [`Starts`] of code for the present mode.
    pub mode_tag: u32,
    pub memory: &'a mut Memory,
    pub devices: &'a mut Devices,
    pub operations: &'a [Operation],
    /// The form of each operation.
    pub forms: &'a [Form],
    pub starts: &'a Starts,
    pub returns: Returns,
    pub timing: &'static Timing,
    pub interrupt_pending: bool,
    /// Whether every access takes the slow path, which keeps the journal of writes.
    pub is_journaling: bool,
    /// Only unit tests read it.
    pub uses_switch: bool,
    /// The cycle at which the chain's cycles run out, and how many more there are until the deadline.
    pub chain_ends: u64,
    pub reserve: i64,
    /// The last interrupt shadow, and the cycle at which the instruction that set it ended.
    pub shadow: (Shadow, u64),
    pub exit: Exit,
}

impl<'a> Core<'a> {
    /// EFLAGS, as it is pushed.
    #[inline(always)]
    pub fn flags(&self) -> u32 {
        let low = self.cpu.flags & !flags::STATUS | self.status.bits() | self.cpu.fixed_flags();
        u32::from(low) | (u32::from(self.cpu.checks_alignment) * ALIGNMENT_CHECK)
    }

    #[inline(always)]
    pub fn index_of(&self, operation: &Operation) -> usize {
        (std::ptr::from_ref(operation).addr() - self.operations.as_ptr().addr()) / size_of::<Operation>()
    }

    #[inline(always)]
    pub fn form_of(&self, operation: &Operation) -> &'a Form {
        &self.forms[self.index_of(operation)]
    }
}

/// One instruction while it runs.
pub struct Step<'a, 'core> {
    pub core: &'a mut Core<'core>,
    pub operation: &'a Operation,
    /// The cycles that were left at the start of the operation's block.
    pub budget: i64,
    /// Beyond the operation's own cycles.
    pub spent: i64,
    pub is_slow: bool,
}

impl Step<'_, '_> {
    #[inline(always)]
    pub fn cpu(&mut self) -> &mut Cpu {
        &mut self.core.cpu
    }

    #[inline(always)]
    pub fn spend(&mut self, cycles: u32) {
        self.spent += i64::from(cycles);
    }

    /// In the chain, after this instruction.
    #[inline(always)]
    pub fn cycles_left(&self) -> i64 {
        self.budget - self.spent - i64::from(self.operation.end)
    }

    /// The cycle at which this instruction ends.
    #[inline(always)]
    pub fn end_cycle(&self) -> u64 {
        self.core.chain_ends.wrapping_sub_signed(self.cycles_left())
    }

    /// Lets only the slow copy go on.
    #[inline(always)]
    pub fn need_slow_path(&self) -> Fallible<()> {
        if self.is_slow { Ok(()) } else { Err(Fault::NeedsSlowPath) }
    }

    #[inline(always)]
    pub fn next_ip(&self) -> u32 {
        self.operation.ip.wrapping_add(self.operation.length.into())
    }

    /// Ends the chain after this instruction.
    #[inline(always)]
    pub fn leave(&mut self, exit: Exit) -> Flow {
        self.core.cpu.ip = self.next_ip() & self.core.cpu.descriptor(Segment::Cs).rights.offset_mask();
        Ok(Next::Leave(exit))
    }

    #[inline(always)]
    pub fn set_shadow(&mut self, shadow: Shadow) {
        self.core.shadow = (shadow, self.end_cycle());
    }
}
