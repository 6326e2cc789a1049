//! Running the processor for a debugger.
//!
//! A run does not depend on how it is sliced. So it is cut into pieces as short as one instruction, and an
//! observer looks at the board between them. A piece also ends before a breakpoint, and after a write to a watchpoint.

use crate::board::Board;
use crate::dos::Peripherals;
use crate::hardware::clock::Time;
use crate::hardware::memory::Page;
use std::ops::Range;

/// Starting a piece takes the host about as long as running this many cycles.
const PIECE_COST: u64 = 500;

/// What an observer has to see. The addresses are physical.
#[derive(Default)]
pub struct Interest {
    /// Otherwise an idle loop is skipped, once an iteration has shown nothing of note.
    pub counts_idle_loops: bool,
    pub breakpoints: Vec<usize>,
    pub watchpoints: Vec<Range<usize>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Run,
    /// Run one instruction, or one iteration under REP.
    Step,
    /// Step, and do not skip the loop that this instruction is in.
    Note,
    Pause,
}

pub trait Observer {
    /// This is asked again whenever a program starts or ends.
    fn interest(&mut self, _: &Board) -> Interest {
        Interest::default()
    }

    /// The next piece starts with the instruction at CS:IP.
    fn before(&mut self, _: &Board) -> Verdict {
        Verdict::Run
    }

    /// The last instruction or service of a piece has written to a watchpoint.
    fn written(&mut self, _: &Board, _address: usize) {}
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
        let (mut counts_idle_loops, mut video) = self.take_interest(observer);
        let (deadline, mut process) =
            (self.bus.devices.pace.cycle_at(until), self.processes().last().copied());
        while self.is_awake() && self.cpu.cycles < deadline {
            let mut verdict = Verdict::Step;
            if !(self.cpu.accepts_interrupts() && self.bus.devices.interrupts.has_request()) {
                if !counts_idle_loops {
                    self.idle.skip(&mut self.cpu, deadline.min(stop));
                }
                if self.cpu.cycles >= deadline {
                    break;
                }
                verdict = if self.cpu.cycles >= stop { Verdict::Pause } else { observer.before(self) };
            }
            if matches!(verdict, Verdict::Note | Verdict::Pause) {
                self.forget_idle_loop();
            }
            let (start, is_whole) = (self.cpu.cycles, verdict == Verdict::Run);
            if verdict == Verdict::Pause {
                return Some(self.bus.devices.pace.time_of(start));
            }
            let end = if is_whole { deadline.min(stop) } else { start + 1 };
            let is_event = self.run_piece(end, !video.bytes.is_empty(), peripherals);
            *work += self.cpu.cycles.saturating_sub(start) + if is_whole { PIECE_COST } else { 0 };
            let changed = video.take_change(self);
            if let Some(address) = self.bus.memory.watch.take_hit().or(changed) {
                observer.written(self, address);
                self.forget_idle_loop();
            }
            if is_event {
                break;
            }
            if self.processes().last() != process.as_ref() {
                process = self.processes().last().copied();
                (counts_idle_loops, video) = self.take_interest(observer);
            }
        }
        None
    }

    /// Sets the observer's points. Returns whether it counts idle loops, and what it watches of the screen.
    fn take_interest(&mut self, observer: &mut dyn Observer) -> (bool, WatchedVideo) {
        let interest = observer.interest(self);
        self.bus.memory.watch.set_breakpoints(&interest.breakpoints);
        self.bus.memory.watch.set_watchpoints(&interest.watchpoints);
        (interest.counts_idle_loops, WatchedVideo::of(self, &interest.watchpoints))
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
