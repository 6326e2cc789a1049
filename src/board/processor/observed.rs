//! Running the processor for a debugger.
//!
//! A run does not depend on how it is sliced. So it is cut into pieces as short as one instruction, and an
//! observer looks at the board between them. The processor itself knows nothing of this.

use crate::board::Board;
use crate::dos::Peripherals;
use crate::hardware::clock::Time;
use crate::hardware::memory::Page;
use std::ops::Range;

/// Starting a piece takes the host about as long as running this many cycles.
const PIECE_COST: u64 = 500;

/// What an observer has to see.
#[derive(Clone)]
pub struct Interest {
    /// The most cycles in a piece. With 1, a piece is one instruction, or one iteration under REP.
    pub stride: u64,
    /// Whether an idle loop may be skipped, once an iteration has shown nothing of note.
    pub skips_idle_loops: bool,
    /// The physical addresses whose writes it is told of.
    pub watchpoints: Vec<Range<usize>>,
}

impl Default for Interest {
    fn default() -> Self {
        Self { stride: u64::MAX, skips_idle_loops: true, watchpoints: Vec::new() }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Run,
    /// Run, and do not skip the loop that this instruction is in.
    Note,
    Pause,
}

pub trait Observer {
    fn interest(&self) -> Interest {
        Interest::default()
    }

    /// The next piece starts with the instruction at CS:IP.
    fn before(&mut self, _: &Board) -> Verdict {
        Verdict::Run
    }

    /// The piece that started at `cycle` has written to a watchpoint.
    fn written(&mut self, _cycle: u64, _address: usize) {}
}

/// Observes nothing.
impl Observer for () {}

impl Board {
    /// Like [`Self::run`], but it also pauses before the first instruction that starts at or after the cycle
    /// `stop`, or where the observer says. Returns the time of the pause, if there is one. `work` grows by what
    /// a replay would cost, in cycles.
    pub fn run_observed(
        &mut self,
        until: Time,
        stop: u64,
        peripherals: &mut Peripherals,
        observer: &mut dyn Observer,
        work: &mut u64,
    ) -> Option<Time> {
        if self.attention_at != Time::NEVER {
            return None;
        }
        let Interest { stride, skips_idle_loops, watchpoints } = observer.interest();
        self.bus.memory.watch.set_watchpoints(&watchpoints);
        let mut video = WatchedVideo::of(self, &watchpoints);
        let deadline = self.bus.devices.pace.cycle_at(until);
        while self.is_awake() && self.cpu.cycles < deadline {
            if !(self.cpu.accepts_interrupts() && self.bus.devices.interrupts.has_request()) {
                if skips_idle_loops {
                    self.idle.skip(&mut self.cpu, deadline.min(stop));
                }
                if self.cpu.cycles >= deadline {
                    break;
                }
                let verdict = if self.cpu.cycles >= stop { Verdict::Pause } else { observer.before(self) };
                if verdict != Verdict::Run {
                    self.forget_idle_loop();
                }
                if verdict == Verdict::Pause {
                    return Some(self.bus.devices.pace.time_of(self.cpu.cycles));
                }
            }
            let start = self.cpu.cycles;
            let end = deadline.min(stop).min(start.saturating_add(stride));
            let is_event = self.run_piece(end, !video.bytes.is_empty(), peripherals);
            *work += self.cpu.cycles.saturating_sub(start) + if stride == 1 { 0 } else { PIECE_COST };
            let changed = video.take_change(self);
            if let Some(address) = self.bus.memory.watch.take_hit().or(changed) {
                observer.written(start, address);
                self.forget_idle_loop();
            }
            if is_event {
                break;
            }
        }
        None
    }

    /// The loop runs again before it is skipped, so that an observer sees it.
    pub fn forget_idle_loop(&mut self) {
        self.idle.reset(&self.cpu, &mut self.bus);
    }
}

/// The watched bytes of video memory. The BIOS scrolls and clears the screen without the bus, so its writes are
/// found by comparison.
struct WatchedVideo {
    bytes: Vec<(usize, u8)>,
    revision: u64,
}

impl WatchedVideo {
    fn of(board: &Board, watchpoints: &[Range<usize>]) -> Self {
        let in_video =
            watchpoints.iter().filter(|range| board.bus.memory.page(range.start) == Some(Page::Video));
        let bytes = in_video.cloned().flatten().map(|address| (address, board.bus.peek(address as u32)));
        Self { bytes: bytes.collect(), revision: board.bus.devices.video.revision() }
    }

    /// The first address that has changed since the last call.
    fn take_change(&mut self, board: &Board) -> Option<usize> {
        let (revision, mut first) = (board.bus.devices.video.revision(), None);
        if std::mem::replace(&mut self.revision, revision) != revision {
            for (address, old) in &mut self.bytes {
                let new = board.bus.peek(*address as u32);
                first = first.or((std::mem::replace(old, new) != new).then_some(*address));
            }
        }
        first
    }
}
