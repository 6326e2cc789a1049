//! Detecting and skipping idle loops.
//!
//! If registers, memory and devices are the same as some cycles ago, the program is in a loop that only the
//! next event can end. Skipping whole iterations of that loop saves host time and does not change the
//! emulated state, so it does not matter when a search is made or whether it succeeds.

use crate::hardware::Bus;
use crate::hardware::cpu::Cpu;
use crate::hardware::video::Indices;

/// No search starts for this many cycles after an interrupt, while its handler runs.
const HANDLER_CYCLES: u64 = 400;
/// A loop that makes no call can only be polling memory, and is short.
const SHORTEST_SEARCH: u64 = 1_500;
const LONGEST_SEARCH: u64 = 200_000;
/// A search is slow. After this many failures, the pauses between searches grow.
const FAILURES_BEFORE_BACKOFF: u32 = 4;
/// The pauses grow to this many times the length of a search, and to this many cycles.
const LONGEST_PAUSE: u64 = 4_096;
const LONGEST_PAUSE_CYCLES: u64 = 512 * LONGEST_SEARCH;
/// The first iterations after an interrupt still overwrite what it left on the stack.
const EARLY_RESTARTS: u8 = 3;

#[derive(Default)]
pub struct IdleDetector {
    /// The cycles of one iteration, while the program is known to be in an idle loop.
    period: Option<u64>,
    search: Option<Search>,
    next_search: u64,
    failures: u32,
    last_period: u64,
    /// The cycle from which a query may give another answer although no event has come.
    expiry: Option<u64>,
    /// Whether a query has been made since the last search.
    pub has_polled: bool,
    /// For tests that compare runs with and without skipping.
    #[cfg(test)]
    pub is_disabled: bool,
}

/// The detector is not emulated state, so a copy starts empty.
impl Clone for IdleDetector {
    fn clone(&self) -> Self {
        Self::default()
    }
}

struct Search {
    loop_start: Cpu,
    device_revision: u64,
    video_indices: Indices,
    length: u64,
    restarts: u8,
}

impl Search {
    /// Whether to move the starting point here. Registers can also repeat within a long iteration, in a
    /// routine that it calls often. So after the first few moves there is only one more, half a search later.
    fn should_restart_after(&self, cycles: u64) -> bool {
        self.restarts < EARLY_RESTARTS || (self.restarts == EARLY_RESTARTS && cycles >= self.length / 2)
    }
}

impl IdleDetector {
    pub fn is_idle(&self) -> bool {
        self.period.is_some()
    }

    /// Whether the program was idle, and few searches have failed since.
    pub fn was_recently_idle(&self) -> bool {
        self.last_period > 0 && self.failures <= FAILURES_BEFORE_BACKOFF
    }

    /// Something has happened that may end the loop.
    pub fn reset(&mut self, cpu: &Cpu, bus: &mut Bus) {
        self.period = None;
        self.next_search = self.next_search.max(cpu.cycles + HANDLER_CYCLES);
        if self.search.take().is_some() {
            bus.memory.watch.end_journal();
            self.failures += 1;
        }
    }

    /// Says that the loop may end at `cycle`.
    pub fn expire_at(&mut self, cycle: u64) {
        self.expiry = Some(self.expiry.map_or(cycle, |expiry| expiry.min(cycle)));
    }

    /// Skips whole iterations of a loop that is known to be idle.
    #[inline]
    pub fn skip(&self, cpu: &mut Cpu, deadline: u64) {
        if let Some(period) = self.period {
            let deadline = self.expiry.map_or(deadline, |expiry| expiry.min(deadline));
            cpu.cycles += deadline.saturating_sub(cpu.cycles) / period * period;
        }
    }

    /// Skips what can be skipped before `deadline`. Returns the cycle up to which the processor should
    /// then run, and the registers at which it should stop.
    pub fn plan(&mut self, cpu: &mut Cpu, bus: &mut Bus, deadline: u64) -> (u64, Option<&Cpu>) {
        #[cfg(test)]
        if self.is_disabled {
            return (deadline, None);
        }
        if self.expiry.take_if(|expiry| cpu.cycles >= *expiry).is_some() {
            self.reset(cpu, bus);
        }
        let deadline = self.expiry.map_or(deadline, |expiry| expiry.min(deadline));
        // The processor compares after each instruction, which misses an iteration that ends in a service.
        let has_repeated =
            |search: &Search| cpu.cycles > search.loop_start.cycles && cpu.repeats(&search.loop_start);
        if self.search.as_ref().is_some_and(has_repeated) {
            self.note_repetition(cpu, bus);
        }
        if self.is_idle() {
            self.skip(cpu, deadline);
            return (deadline, None);
        }
        let is_over = |search: &Search| {
            cpu.cycles >= search.loop_start.cycles + search.length
                || bus.devices.revision() != search.device_revision
        };
        if self.search.as_ref().is_some_and(is_over) {
            self.abandon_search(cpu, bus);
        }
        if self.search.is_none() && cpu.cycles >= self.next_search {
            let growth = if std::mem::take(&mut self.has_polled) { self.failures.min(8) } else { 0 };
            let length = (SHORTEST_SEARCH << growth).max(2 * self.last_period).min(LONGEST_SEARCH);
            self.search = Some(Search {
                loop_start: *cpu,
                device_revision: bus.devices.revision(),
                video_indices: bus.devices.video.indices(),
                length,
                restarts: 0,
            });
            bus.memory.watch.begin_journal();
        }
        match &self.search {
            Some(search) => {
                (deadline.min(search.loop_start.cycles + search.length), Some(&search.loop_start))
            }
            None => (deadline.min(self.next_search), None),
        }
    }

    /// Call this when the registers are the same as when the search began.
    pub fn note_repetition(&mut self, cpu: &Cpu, bus: &mut Bus) {
        let Some(search) = &mut self.search else { return };
        let period = cpu.cycles - search.loop_start.cycles;
        let are_devices_same = bus.devices.revision() == search.device_revision
            && bus.devices.video.indices() == search.video_indices;
        if period > 0 && are_devices_same && bus.memory.is_unchanged_since_journal_began() {
            bus.memory.watch.end_journal();
            *self = Self {
                period: Some(period),
                last_period: period,
                expiry: self.expiry,
                has_polled: self.has_polled,
                ..Self::default()
            };
        } else if search.should_restart_after(period) {
            search.restarts += 1;
            search.loop_start = *cpu;
            search.video_indices = bus.devices.video.indices();
            bus.memory.watch.begin_journal();
        }
    }

    fn abandon_search(&mut self, cpu: &Cpu, bus: &mut Bus) {
        let length = self.search.take().map_or(0, |search| search.length);
        bus.memory.watch.end_journal();
        self.failures = self.failures.saturating_add(1);
        let doublings = self.failures.saturating_sub(FAILURES_BEFORE_BACKOFF);
        if doublings > FAILURES_BEFORE_BACKOFF {
            self.last_period = 0;
        }
        let pause = length * 2u64.saturating_pow(doublings).min(LONGEST_PAUSE);
        self.next_search = cpu.cycles + pause.min(LONGEST_PAUSE_CYCLES);
    }
}
