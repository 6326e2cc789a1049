//! Finding out that a program only waits.
//!
//! If registers, memory and devices are all again as they were some cycles ago, the program is in a loop
//! that only the next event can end. Skipping whole rounds of it changes nothing but the host's time. So
//! a program that works between its polls is never slowed, and it does not matter when a search is made.

use crate::hardware::Bus;
use crate::hardware::cpu::Cpu;
use crate::hardware::video::Indices;

/// After an interrupt, so many cycles are left to its handler.
const SETTLING: u64 = 400;
/// A loop that makes no call can only be watching memory, and is short.
const SHORTEST_SEARCH: u64 = 1_500;
const LONGEST_SEARCH: u64 = 200_000;
/// A search is slow. After so many failures, the pauses between searches grow.
const PATIENT_FAILURES: u32 = 4;
/// They grow to this many times the length of a search.
const LONGEST_PAUSE: u64 = 512;
/// The first rounds after an interrupt still write over what it left on the stack.
const SHORT_ROUNDS: u8 = 3;

#[derive(Default)]
pub struct IdleSearch {
    /// The cycles of one round, while the program is known to be in such a loop.
    period: Option<u64>,
    search: Option<Search>,
    next_search: u64,
    failures: u32,
    last_period: u64,
    /// The cycle from which a query may give another answer although no event has come.
    expiry: Option<u64>,
    /// Whether a call that only asks has been made since the last search.
    pub has_polled: bool,
}

/// It is no part of the emulated state.
impl Clone for IdleSearch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

struct Search {
    earlier: Cpu,
    device_revision: u64,
    video_indices: Indices,
    length: u64,
    rounds: u8,
}

impl Search {
    /// Registers can also repeat within a long round, in a routine that it calls often. So the search stays
    /// with one starting point in the end, and moves that only once more, when a long round is over.
    fn begins_again_after(&self, cycles: u64) -> bool {
        self.rounds < SHORT_ROUNDS || (self.rounds == SHORT_ROUNDS && cycles >= self.length / 2)
    }
}

impl IdleSearch {
    pub fn is_proven(&self) -> bool {
        self.period.is_some()
    }

    /// Whether the program has been idle, and has not been found at work since.
    pub fn has_lately_been_proven(&self) -> bool {
        self.last_period > 0 && self.failures <= PATIENT_FAILURES
    }

    /// Something has happened that may end the loop.
    pub fn forget(&mut self, cpu: &Cpu, bus: &mut Bus) {
        self.period = None;
        self.next_search = self.next_search.max(cpu.cycles + SETTLING);
        if self.search.take().is_some() {
            bus.memory.watch.end_journal();
            self.failures += 1;
        }
    }

    /// Says that the loop may end at `cycle`.
    pub fn expire_at(&mut self, cycle: u64) {
        self.expiry = Some(self.expiry.map_or(cycle, |earlier| earlier.min(cycle)));
    }

    /// Skips what can be skipped before `deadline`. Returns the cycle up to which the processor should
    /// then run, and the registers that it should look out for.
    pub fn plan(&mut self, cpu: &mut Cpu, bus: &mut Bus, deadline: u64) -> (u64, Option<&Cpu>) {
        if self.expiry.take_if(|expiry| cpu.cycles >= *expiry).is_some() {
            self.forget(cpu, bus);
        }
        let deadline = self.expiry.map_or(deadline, |expiry| expiry.min(deadline));
        // The processor looks after each instruction, which misses a round that ends in a service.
        let has_come_round =
            |search: &Search| cpu.cycles > search.earlier.cycles && cpu.repeats(&search.earlier);
        if self.search.as_ref().is_some_and(has_come_round) {
            self.note_repetition(cpu, bus);
        }
        if let Some(period) = self.period {
            cpu.cycles += deadline.saturating_sub(cpu.cycles) / period * period;
            return (deadline, None);
        }
        let is_over = |search: &Search| {
            cpu.cycles >= search.earlier.cycles + search.length
                || bus.devices.revision() != search.device_revision
        };
        if self.search.as_ref().is_some_and(is_over) {
            self.give_up(cpu, bus);
        }
        if self.search.is_none() && cpu.cycles >= self.next_search {
            let growth = if std::mem::take(&mut self.has_polled) { self.failures.min(8) } else { 0 };
            let length = (SHORTEST_SEARCH << growth).max(2 * self.last_period).min(LONGEST_SEARCH);
            self.search = Some(Search {
                earlier: *cpu,
                device_revision: bus.devices.revision(),
                video_indices: bus.devices.video.indices(),
                length,
                rounds: 0,
            });
            bus.memory.watch.begin_journal();
        }
        match &self.search {
            Some(search) => (deadline.min(search.earlier.cycles + search.length), Some(&search.earlier)),
            None => (deadline.min(self.next_search), None),
        }
    }

    /// The registers are as they were when the search began.
    pub fn note_repetition(&mut self, cpu: &Cpu, bus: &mut Bus) {
        let Some(search) = &mut self.search else { return };
        let period = cpu.cycles - search.earlier.cycles;
        let are_devices_same = bus.devices.revision() == search.device_revision
            && bus.devices.video.indices() == search.video_indices;
        if period > 0 && are_devices_same && bus.memory.is_as_journal_began() {
            bus.memory.watch.end_journal();
            *self = Self {
                period: Some(period),
                last_period: period,
                expiry: self.expiry,
                has_polled: self.has_polled,
                ..Self::default()
            };
        } else if search.begins_again_after(period) {
            search.rounds += 1;
            search.earlier = *cpu;
            search.video_indices = bus.devices.video.indices();
            bus.memory.watch.begin_journal();
        }
    }

    fn give_up(&mut self, cpu: &Cpu, bus: &mut Bus) {
        let length = self.search.take().map_or(0, |search| search.length);
        bus.memory.watch.end_journal();
        self.failures = self.failures.saturating_add(1);
        let doublings = self.failures.saturating_sub(PATIENT_FAILURES);
        if doublings > PATIENT_FAILURES {
            self.last_period = 0;
        }
        self.next_search = cpu.cycles + length * 2u64.saturating_pow(doublings).min(LONGEST_PAUSE);
    }
}
