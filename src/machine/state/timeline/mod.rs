//! A run that a debugger can pause, and go back in.
//!
//! The past is a list of spans. Each has the board at its start, and the inputs and the drives' answers up to its
//! end, which is all that a replay needs. Going back sets the present aside untouched, and replays a copy. When
//! that copy has caught up, the present takes its place again. So nothing is written twice, and nothing changes.
//!
//! What a Rust program does cannot be replayed. It lies between two spans, and a replay jumps over it.

mod branching;
mod replaying;

use super::chunks::{ChunkStore, Stored};
use crate::board::Observer;
use crate::dos::drive_log::{Answers, DriveLog};
use crate::dos::key_log::KeyLog;
use crate::hardware::clock::Time;
use crate::hardware::memory::WriteLog;
use crate::machine::{Input, KeyQueue, Machine};
use crate::vfs::SavedDrives;
use replaying::Visit;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

/// A span ends after this much work, in cycles. That bounds the time that going back takes.
const SPAN_WORK: u64 = 2_000_000;
/// It also ends after this long. A program that waits takes few cycles, but the devices' events have to be replayed.
const SPAN_TIME: Time = Time::from_secs(4);
/// The oldest spans are dropped when all take more host memory than this.
const MAX_BYTES: usize = 256 << 20;
/// Larger drives are not saved with a span.
const MAX_FILE_BYTES: u64 = 4 << 20;

pub type SharedObserver = Rc<RefCell<dyn Observer>>;

/// A point in a run. The cycles stand still while the processor is halted, and several may begin in one clock.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    time: Time,
    cycles: u64,
}

/// Why a span has ended.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    /// The next one starts with the same state.
    Full,
    /// A script or a debugger has changed the machine.
    Changed,
    RustProgram,
}

struct Span {
    start: Moment,
    board: Stored,
    key_queue: KeyQueue,
    key_log: KeyLog,
    /// Only drives that live for this run.
    drives: Option<SavedDrives>,
    inputs: Vec<(Moment, Input)>,
    answers: Rc<RefCell<Answers>>,
    /// `None` while it lasts.
    end: Option<(Moment, Ending)>,
    /// `None` while it lasts, and once it has been cut short.
    writes: Option<WriteLog>,
    /// The host memory that it takes outside the chunk store, as far as that has been counted.
    bytes: usize,
}

#[derive(Default)]
struct Timeline {
    spans: VecDeque<Span>,
    store: ChunkStore,
    /// The sum of the spans' own bytes.
    bytes: usize,
    /// Since the last span began.
    work: u64,
    /// [`crate::vfs::Drives::change_count`] when the last span began. While it stays, spans share their files.
    change_count: Option<u64>,
    may_branch: bool,
    /// Set while the machine is in the past.
    visit: Option<Visit>,
}

impl Timeline {
    fn open_span(&mut self) -> Option<&mut Span> {
        self.spans.back_mut().filter(|span| span.end.is_none())
    }

    fn is_span_full(&self, now: Time) -> bool {
        self.work >= SPAN_WORK || self.spans.back().is_some_and(|span| now >= span.start.time + SPAN_TIME)
    }

    fn discard(&mut self, span: Span) {
        self.bytes -= span.bytes;
        self.store.remove(span.board);
    }
}

/// What a machine has for a debugger. With the default, a run takes no notice of it.
#[derive(Default)]
pub struct Debugging {
    timeline: Option<Box<Timeline>>,
    observer: Option<SharedObserver>,
    is_paused: bool,
    has_branched: bool,
}

impl Machine {
    /// The browser has no debugger.
    #[inline(always)]
    pub(in crate::machine) fn is_debugged(&self) -> bool {
        let Debugging { timeline, observer, .. } = &self.debugging;
        !cfg!(target_family = "wasm") && (timeline.is_some() || observer.is_some())
    }

    #[inline(always)]
    fn timeline(&mut self) -> Option<&mut Timeline> {
        self.debugging.timeline.as_deref_mut().filter(|_| !cfg!(target_family = "wasm"))
    }

    /// Keeps what it takes to go back to now. With `may_branch`, the run can also take another course from there.
    /// A terminal's screen is not part of the board, so a machine with one keeps nothing.
    pub(crate) fn keep_past(&mut self, may_branch: bool) {
        if self.terminal.is_none() {
            self.debugging.timeline.get_or_insert_default().may_branch = may_branch;
        }
    }

    pub(in crate::machine) fn forget_past(&mut self) {
        if let Some(may_branch) = self.timeline().map(|timeline| timeline.may_branch) {
            self.return_to_present();
            self.pc.system().peripherals.drive_log = DriveLog::Off;
            self.debugging.timeline = None;
            self.keep_past(may_branch);
        }
    }

    /// Returns the former observer.
    pub(crate) fn set_observer(&mut self, observer: Option<SharedObserver>) -> Option<SharedObserver> {
        let mut board = self.pc.board();
        board.forget_idle_loop();
        board.bus.memory.watch.set_breakpoints(&[]);
        board.bus.memory.watch.set_watchpoints(&[]);
        self.debugging.is_paused = false;
        std::mem::replace(&mut self.debugging.observer, observer)
    }

    /// Whether the observer has ended the last run early.
    pub(crate) fn is_paused(&self) -> bool {
        self.is_debugged() && self.debugging.is_paused
    }

    pub(crate) fn moment(&self) -> Moment {
        Moment { time: self.now(), cycles: self.cycles() }
    }

    pub(in crate::machine) fn run_debugged(&mut self, end: Time) {
        let observer = self.debugging.observer.clone().unwrap_or_else(|| Rc::new(RefCell::new(())));
        let observer = &mut *observer.borrow_mut();
        let mut is_paused = self.replay(end, u64::MAX, observer);
        while !is_paused && self.now() < end {
            self.begin_span_if_due();
            let mut work = 0;
            is_paused = self.run_towards(end, |board, until, peripherals| {
                board.run_observed(until, u64::MAX, peripherals, observer, &mut work)
            });
            if let Some(timeline) = self.timeline() {
                timeline.work += work;
            }
        }
        self.debugging.is_paused = is_paused;
    }

    /// Input that comes while the machine is in the past waits for the present.
    pub(in crate::machine) fn debugged_input(&mut self, input: Input) {
        let moment = self.moment();
        if let Some(visit) = self.timeline().and_then(|timeline| timeline.visit.as_mut()) {
            return visit.deferred.push(input);
        }
        // These also change what lies outside the board.
        if matches!(input, Input::Line(_) | Input::Diskette(_)) {
            self.note_outside_change();
        } else if let Some(span) = self.timeline().and_then(Timeline::open_span) {
            span.inputs.push((moment, input.clone()));
        }
        self.apply_input(input);
    }

    /// Call this when anything but an [`Input`] changes the board from outside, before the machine settles.
    pub(crate) fn note_outside_change(&mut self) {
        self.end_span(Ending::Changed);
    }

    /// Call this before a Rust program is polled.
    #[inline(always)]
    pub(in crate::machine) fn note_rust_program(&mut self) {
        if self.is_debugged() {
            self.end_span(Ending::RustProgram);
        }
    }

    fn end_span(&mut self, ending: Ending) {
        let moment = self.moment();
        let Some(timeline) = self.debugging.timeline.as_deref_mut().filter(|_| !cfg!(target_family = "wasm"))
        else {
            return;
        };
        let Some(span) = timeline.open_span() else { return };
        let system = &mut *self.pc.system();
        span.end = Some((moment, ending));
        span.writes = system.board.bus.memory.watch.take_log();
        let bytes = span.answers.borrow().bytes
            + size_of_val(&span.inputs[..])
            + span.writes.as_ref().map_or(0, WriteLog::host_bytes);
        span.bytes += bytes;
        timeline.bytes += bytes;
        system.peripherals.drive_log = DriveLog::Off;
    }

    fn begin_span_if_due(&mut self) {
        let start = self.moment();
        if self.timeline().is_some_and(|timeline| timeline.is_span_full(start.time)) {
            self.end_span(Ending::Full);
        }
        let (Some(timeline), system) = (&mut self.debugging.timeline, &mut *self.pc.system()) else { return };
        if timeline.open_span().is_some() || system.board.bypasses_cpu() {
            return;
        }
        system.board.bus.memory.log_writes();
        // The writes of a loop that is skipped from the span's start would not be logged.
        system.board.forget_idle_loop();
        let drives = &mut system.peripherals.drive;
        let saved = (timeline.may_branch && drives.are_temporary())
            .then(|| drives.save(MAX_FILE_BYTES).ok())
            .flatten();
        let are_files_new =
            timeline.change_count.replace(drives.change_count()) != Some(drives.change_count());
        let file_bytes = saved.as_ref().filter(|_| are_files_new).map_or(0, SavedDrives::file_bytes);
        let span = Span {
            start,
            board: timeline.store.add(&system.board),
            key_queue: self.key_queue.clone(),
            key_log: system.peripherals.log.keys,
            drives: saved,
            inputs: Vec::new(),
            answers: Rc::default(),
            end: None,
            writes: None,
            bytes: size_of::<Span>() + file_bytes + size_of::<u32>() * self.key_queue.backlog(),
        };
        system.peripherals.drive_log = DriveLog::Recording(span.answers.clone());
        timeline.bytes += span.bytes;
        timeline.work = 0;
        timeline.spans.push_back(span);
        while timeline.bytes + timeline.store.bytes > MAX_BYTES
            && timeline.spans.len() > 1
            && let Some(oldest) = timeline.spans.pop_front()
        {
            timeline.discard(oldest);
        }
    }
}
