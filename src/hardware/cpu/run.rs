//! Running up to a deadline: chains of operations, and between them decoding, interrupts and single steps.

use super::cache::Cache;
use super::dispatch::{USES_SWITCH, run_chain};
use super::exception::SINGLE_STEP;
use super::flags::{self, INTERRUPT, LazyFlags, TRAP};
use super::protection::interrupts::Cause;
use super::registers::Segment::Cs;
use super::state::{Cpu, Shadow, cr0};
use super::step::{Core, Exit, Feature, Returns, Stop};
use super::timing::Timing;
use crate::hardware::devices::Devices;
use crate::hardware::memory::Memory;

/// A chain of operations gets at most this many cycles. That bounds the stack where the compiler does not
/// eliminate the tail calls, as in a debug build.
const LONGEST_CHAIN: u64 = if cfg!(any(unoptimised, debug_assertions)) { 160 } else { 4096 };

pub struct Limits<'a> {
    /// No instruction starts at or after this cycle.
    pub deadline: u64,
    /// The vector of an interrupt to take first.
    pub interrupt: Option<u8>,
    /// Whether the interrupt controller has a request, so that the run ends as soon as it can be taken.
    pub interrupt_pending: bool,
    /// Stop when the registers equal these. The run then takes the slow path, which journals every write.
    pub loop_start: Option<&'a Cpu>,
    /// Take the slow path in any case, so that [`Memory::write`] sees the writes to video memory too.
    pub is_slow: bool,
}

/// Runs a processor that is not halted, or that an interrupt wakes.
pub fn run(
    cpu: &mut Cpu,
    cache: &mut Cache,
    memory: &mut Memory,
    devices: &mut Devices,
    limits: &Limits,
) -> Stop {
    let (mut interrupt, mut first, started) = (limits.interrupt, None, cpu.cycles);
    loop {
        let mut core = Core::new(cpu, cache, memory, devices, limits);
        let stop = interrupt.take().and_then(|vector| core.deliver(vector, Cause::Device));
        let stop = stop.or_else(|| core.run_decoded(cache, first, limits));
        core.store_status();
        *cpu = core.cpu;
        if let Some(stop) = stop {
            return stop;
        }
        let branch = if let Exit::Unlinked(index) = core.exit { Some(index as usize) } else { None };
        // A debugger's points end the run here, off the path of decoded instructions.
        let address = memory.physical(cpu.base(Cs).wrapping_add(cpu.ip));
        if (memory.watch.has_hit() || memory.watch.is_breakpoint(address)) && cpu.cycles > started {
            return Stop::Deadline;
        }
        first = Some(cache.find(cpu, memory, devices, branch));
    }
}

impl<'a> Core<'a> {
    #[inline(always)]
    fn new(
        cpu: &Cpu,
        cache: &'a Cache,
        memory: &'a mut Memory,
        devices: &'a mut Devices,
        limits: &Limits,
    ) -> Self {
        let mut core = Self {
            cpu: *cpu,
            status: LazyFlags::from_bits(cpu.flags),
            read_limits: [0; 6],
            write_limits: [0; 6],
            stack_mask: 0,
            code_limit: 0,
            upper_half: if cache.has_32_bit_code || cpu.is_any_register_wide() { 0xFFFF_0000 } else { 0 },
            mode_tag: 0,
            memory,
            devices,
            operations: &cache.operations,
            forms: &cache.forms,
            starts: &cache.starts,
            returns: Returns::default(),
            timing: Timing::of(cpu),
            interrupt_pending: limits.interrupt_pending,
            is_journaling: limits.loop_start.is_some() | limits.is_slow,
            uses_switch: cfg!(test) && USES_SWITCH.get(),
            chain_ends: 0,
            reserve: 0,
            shadow: (cpu.shadow, cpu.cycles),
            exit: Exit::Pause,
        };
        core.update_all_limits();
        core
    }

    fn store_status(&mut self) {
        self.cpu.flags = self.cpu.flags & !flags::STATUS | self.status.bits();
    }

    /// Runs from the operation at index `first`, or else from CS:IP. `None` if the cache has to change.
    fn run_decoded(&mut self, cache: &Cache, mut first: Option<usize>, limits: &Limits) -> Option<Stop> {
        loop {
            let started = self.cpu.cycles;
            if self.interrupt_pending && self.cpu.accepts_interrupts() {
                return Some(Stop::Attention);
            }
            if started >= limits.deadline {
                return Some(Stop::Deadline);
            }
            if self.cpu.checks_alignment
                && self.cpu.privilege == 3
                && self.cpu.system.cr0 & cr0::ALIGNMENT_MASK != 0
            {
                return Some(Stop::Unsupported(Feature::AlignmentChecks));
            }
            let needs_cache = matches!(self.exit, Exit::Decode | Exit::Unlinked(_));
            let operations = match first.take() {
                Some(index) => &cache.operations[index..],
                None if needs_cache || self.memory.watch.has_changed_code() || !cache.fits(&self.cpu) => {
                    return None;
                }
                None => self.operations_at(self.cpu.ip)?,
            };
            let is_traced = self.cpu.flag(TRAP);
            let is_inhibited = self.interrupt_pending && self.cpu.flag(INTERRUPT);
            let is_single = is_traced || is_inhibited || self.is_journaling;
            let available = if is_single { 1 } else { limits.deadline - started };
            let cycles = available.min(LONGEST_CHAIN);
            self.chain_ends = started + cycles;
            self.reserve = (available - cycles).min(u32::MAX.into()) as i64;
            run_chain(self, operations, cycles as i64);

            let (shadow, shadow_ends) = self.shadow;
            self.cpu.shadow = if shadow_ends == self.cpu.cycles { shadow } else { Shadow::Nothing };
            let has_run = self.cpu.cycles > started;
            if let Some(stop) = self.after_chain(is_traced && has_run) {
                return Some(stop);
            }
            if let Some(loop_start) = limits.loop_start.filter(|start| has_run && start.ip == self.cpu.ip) {
                self.store_status();
                if self.cpu.repeats(loop_start) {
                    return Some(Stop::Repeated);
                }
            }
        }
    }

    /// Takes the exception or the single step that a chain has ended in.
    #[inline(always)]
    fn after_chain(&mut self, is_traced: bool) -> Option<Stop> {
        match self.exit {
            Exit::Exception(vector, code) => {
                let stop = self.deliver(vector, Cause::Exception(code));
                stop.or_else(|| self.is_at_null_vector().then_some(Stop::NullVector(vector)))
            }
            Exit::Interrupted => None,
            Exit::Stop(stop) if !is_traced || !matches!(stop, Stop::Attention | Stop::Halt) => Some(stop),
            _ if is_traced && self.cpu.shadow != Shadow::InterruptsAndTrap => {
                self.deliver(SINGLE_STEP, Cause::Exception(0)).or(Some(Stop::Attention))
            }
            _ => None,
        }
    }
}
