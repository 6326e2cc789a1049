//! A decoded operation, what it works on, and how one leads to the next.
//!
//! An instruction's function is compiled twice. The fast copy handles only conventional memory that holds
//! no code, and so makes no calls. On any other access it fails, and the slow copy restarts the
//! instruction. So a function must change no register before its last access to memory. Exceptions
//! need the same rule.

pub mod access;
pub mod operands;

use super::flags::LazyFlags;
use super::state::{Cpu, FarPointer, Register, Segment, Shadow};
use super::timing::Timing;
use crate::hardware::memory::{ADDRESS_SPACE, Memory};

/// The cache holds this many operations.
pub const CAPACITY: usize = 1 << 15;
/// The index that stands for no operation.
pub const UNKNOWN: u16 = 0;

/// The rank of a form that is not among the commonest.
pub const UNCOMMON: u8 = u8::MAX;

pub type Operations = [Operation; CAPACITY];
/// For each address, the index of the operation that begins there.
pub type Starts = [u16; ADDRESS_SPACE];

/// The devices, as the processor sees them. `cycles` is the time of the access.
pub trait IoBus {
    fn read_video(&mut self, address: usize) -> u8;
    fn write_video(&mut self, address: usize, byte: u8);
    /// The low byte first.
    fn read_video_word(&mut self, address: usize) -> u16;
    fn write_video_word(&mut self, address: usize, word: u16);
    /// Video memory to read, if the whole range is in the adapter's flat window.
    fn flat_video(&self, address: usize, length: usize) -> Option<&[u8]>;
    /// Writes a block, or returns false if the range is not wholly in the flat window.
    fn write_flat_video(&mut self, address: usize, bytes: &[u8]) -> bool;
    fn read_port(&mut self, port: u16, cycles: u64) -> u8;
    fn write_port(&mut self, port: u16, byte: u8, cycles: u64);
    /// Whether an access may have moved the next event or raised an interrupt.
    fn needs_attention(&self) -> bool;
}

/// Why the processor has stopped running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Deadline,
    /// A device has changed, or a waiting interrupt can now be taken.
    Attention,
    Halt,
    /// Code in ROM requests the service of this number. IP is past the request.
    Service(u8),
    /// IP is at the instruction that would leave real mode.
    ProtectedMode,
    /// The instruction at this address has gone to 0000:0000, where the vector table is.
    NullJump(FarPointer),
    /// This interrupt has been taken, and its vector is 0000:0000.
    NullVector(u8),
    /// The registers are again as in [`super::Limits::loop_start`].
    Repeated,
}

/// Why a chain of operations has ended. IP is at the next instruction to run.
#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    /// The cycles are spent, or the next instruction has to be looked up.
    Pause,
    /// The switch dispatcher is to continue with the operation at this index.
    Before(u16),
    /// The branch at this index is taken for the first time.
    Unlinked(u16),
    Interrupt(u8),
    Stop(Stop),
}

/// Where execution continues after an instruction.
#[derive(Clone, Copy)]
pub enum Next {
    Follow,
    /// At the fixed target in the operation.
    Branch,
    /// At CS:IP, which the instruction has set.
    Jump,
    /// At the same instruction, whose repetition is not finished.
    Again,
    /// Outside the chain. The instruction has set IP.
    Leave(Exit),
}

#[derive(Clone, Copy)]
pub enum Fault {
    /// The fast copy cannot perform this access.
    NeedsSlowPath,
    /// The interrupt of this number, which returns to the instruction itself.
    Exception(u8),
}

pub type Fallible<T> = Result<T, Fault>;
pub type Flow = Fallible<Next>;

/// All that changes with each instruction is an argument, and so stays in the host's registers:
/// the operation's index, the cycles left, and the status flags.
pub type Handler = fn(&mut Core, &Operations, usize, i64, LazyFlags);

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

/// Its size is a power of two with pointers of 32 bits too, so that indexing is a shift.
#[derive(Clone, Copy)]
#[cfg_attr(target_pointer_width = "32", repr(align(32)))]
pub struct Operation {
    /// The fields of its [`Form`]. Stored separately, they let an operation fit in 32 bytes.
    pub fast: Handler,
    pub slow: Handler,
    pub rank: u8,
    pub ip: u16,
    pub next_ip: u16,
    /// Of an address. In a branch it is the cycles that taking it adds, and under REP those of one iteration.
    pub displacement: u16,
    /// In a branch, the target.
    pub immediate: u16,
    /// The index of the operation at a branch's target, once that is known.
    pub link: u16,
    pub cycles: u8,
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
    pub memory: &'a mut Memory,
    pub io: &'a mut dyn IoBus,
    pub starts: &'a mut Starts,
    pub timing: &'static Timing,
    pub interrupt_pending: bool,
    /// Only unit tests read it.
    pub uses_switch: bool,
    /// The cycle at which the chain's cycles run out, and how many more there are until the deadline.
    pub chain_ends: u64,
    pub reserve: i64,
    /// The last interrupt shadow, and the cycle at which the instruction that set it ended.
    pub shadow: (Shadow, u64),
    pub status: LazyFlags,
    pub exit: Exit,
}

/// One instruction while it runs.
pub struct Step<'a, 'core> {
    pub core: &'a mut Core<'core>,
    pub operation: &'a Operation,
    pub status: LazyFlags,
    /// After the operation's own cycles.
    pub cycles_left: i64,
    pub is_slow: bool,
}

impl Step<'_, '_> {
    #[inline(always)]
    pub fn cpu(&mut self) -> &mut Cpu {
        &mut self.core.cpu
    }

    #[inline(always)]
    pub fn spend(&mut self, cycles: u32) {
        self.cycles_left -= i64::from(cycles);
    }

    /// The cycle at which this instruction ends.
    #[inline(always)]
    pub fn end_cycle(&self) -> u64 {
        self.core.chain_ends.wrapping_sub_signed(self.cycles_left)
    }

    /// Ends the chain after this instruction.
    #[inline(always)]
    pub fn leave(&mut self, exit: Exit) -> Flow {
        self.core.cpu.ip = self.operation.next_ip;
        Ok(Next::Leave(exit))
    }

    #[inline(always)]
    pub fn set_shadow(&mut self, shadow: Shadow) {
        self.core.shadow = (shadow, self.end_cycle());
    }
}
