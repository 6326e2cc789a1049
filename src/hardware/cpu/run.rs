//! Running up to a deadline: chains of operations, and between them interrupts and single steps.

use super::cache::Cache;
use super::dispatch::{USES_SWITCH, enter};
use super::flags::{self, INTERRUPT, LazyFlags, TRAP};
use super::instructions::exception::SINGLE_STEP;
use super::state::{Cpu, FarPointer, Register::Sp, Segment, Shadow};
use super::step::{Core, Exit, IoBus, Stop};
use super::timing::Timing;
use crate::hardware::memory::Memory;

/// A chain of operations gets at most this many cycles. That bounds the stack where the compiler does not
/// eliminate the tail calls, as in a debug build.
const LONGEST_CHAIN: u64 = if cfg!(any(unoptimised, debug_assertions)) { 128 } else { 2048 };

pub struct Limits<'a> {
    /// No instruction starts at or after this cycle.
    pub deadline: u64,
    /// The vector of an interrupt to take first.
    pub interrupt: Option<u8>,
    /// Whether the interrupt controller has a request, so that the run ends as soon as it can be taken.
    pub interrupt_pending: bool,
    /// Stop when the registers equal these. The run then takes the slow path, which journals every write.
    pub loop_start: Option<&'a Cpu>,
}

/// Runs a processor that is not halted, or that an interrupt wakes.
pub fn run(
    cpu: &mut Cpu,
    cache: &mut Cache,
    memory: &mut Memory,
    io: &mut dyn IoBus,
    limits: &Limits,
) -> Stop {
    let (code, starts) = cache.parts();
    let mut core = Core {
        cpu: *cpu,
        memory,
        io,
        starts,
        timing: Timing::of(cpu.model),
        interrupt_pending: limits.interrupt_pending,
        uses_switch: cfg!(test) && USES_SWITCH.get(),
        chain_ends: 0,
        reserve: 0,
        shadow: (cpu.shadow, cpu.cycles),
        status: LazyFlags::from_bits(cpu.flags),
        exit: Exit::Pause,
    };
    if let Some(vector) = limits.interrupt {
        core.interrupt(vector);
    }
    let stop = loop {
        let started = core.cpu.cycles;
        if core.interrupt_pending && core.cpu.accepts_interrupts() {
            break Stop::Attention;
        }
        if started >= limits.deadline {
            break Stop::Deadline;
        }
        let index = match core.exit {
            Exit::Unlinked(branch) => code.find_and_link(&mut core, branch.into()),
            _ => code.find(&mut core),
        };
        let is_traced = core.cpu.flag(TRAP);
        let is_inhibited = core.interrupt_pending && core.cpu.flag(INTERRUPT);
        let is_single = is_traced || is_inhibited || limits.loop_start.is_some();
        let available = if is_single { 1 } else { limits.deadline - started };
        let cycles = available.min(LONGEST_CHAIN);
        core.chain_ends = started + cycles;
        core.reserve = (available - cycles).min(u32::MAX.into()) as i64;
        let (operations, status) = (&*code.operations, core.status);
        let handler = if limits.loop_start.is_some() { operations[index].slow } else { enter };
        handler(&mut core, operations, index, cycles as i64, status);

        let (shadow, shadow_ends) = core.shadow;
        core.cpu.shadow = if shadow_ends == core.cpu.cycles { shadow } else { Shadow::Nothing };
        match core.exit {
            Exit::Interrupt(vector) => {
                core.interrupt(vector);
                if core.cpu.position() == FarPointer::default() {
                    break Stop::NullVector(vector);
                }
            }
            Exit::Stop(stop @ (Stop::Service(_) | Stop::ProtectedMode | Stop::NullJump(_))) => break stop,
            _ if is_traced && core.cpu.shadow != Shadow::InterruptsAndTrap => {
                core.interrupt(SINGLE_STEP);
                break Stop::Attention;
            }
            Exit::Stop(stop) => break stop,
            Exit::Pause | Exit::Before(_) | Exit::Unlinked(_) => {}
        }
        if let Some(loop_start) = limits.loop_start.filter(|loop_start| loop_start.ip == core.cpu.ip) {
            core.store_status();
            if core.cpu.repeats(loop_start) {
                break Stop::Repeated;
            }
        }
    };
    core.store_status();
    *cpu = core.cpu;
    stop
}

impl Core<'_> {
    fn store_status(&mut self) {
        self.cpu.flags = self.cpu.flags & flags::CONTROL | self.status.bits();
    }

    fn interrupt(&mut self, vector: u8) {
        let [_, vectors] = self.cpu.tables;
        let entry = vectors.base + 4 * u32::from(vector);
        let [ip_low, ip_high, cs_low, cs_high] = [0, 1, 2, 3].map(|byte| self.read_byte(entry + byte));
        self.store_status();
        for word in [self.cpu.flags | self.cpu.fixed_flags(), self.cpu[Segment::Cs], self.cpu.ip] {
            self.cpu[Sp] = self.cpu[Sp].wrapping_sub(2);
            self.write_word(self.cpu.pointer(Segment::Ss, Sp), word);
        }
        self.cpu.set_flag(INTERRUPT | TRAP, false);
        self.cpu.jump(FarPointer::new(
            u16::from_le_bytes([cs_low, cs_high]),
            u16::from_le_bytes([ip_low, ip_high]),
        ));
        self.cpu.is_halted = false;
        self.cpu.shadow = Shadow::Nothing;
        self.cpu.cycles += u64::from(self.timing.interrupt);
        self.exit = Exit::Pause;
    }
}
