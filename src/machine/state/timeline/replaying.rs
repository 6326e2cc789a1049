//! Visiting the past.

use super::{Ending, Moment};
use crate::board::{Board, Observer};
use crate::dos::Log;
use crate::dos::drive_log::DriveLog;
use crate::hardware::clock::Time;
use crate::machine::state::STATE;
use crate::machine::{Input, KeyQueue, Machine};
use crate::pc::Outcome;
use crate::vfs::{RestoreScope, SavedDrives};
use std::mem::{replace, take};
use std::ops::Range;
use std::pin::Pin;

/// What has been set aside.
pub struct Present {
    pub moment: Moment,
    pub board: Board,
    pub key_queue: KeyQueue,
    pub log: Log,
    drive_log: DriveLog,
    pub running: Option<Pin<Box<dyn Future<Output = Outcome>>>>,
    outcome: Option<Outcome>,
    pub has_failed: bool,
    /// Set once the drives have been put back to the past.
    pub drives: Option<SavedDrives>,
}

pub struct Visit {
    /// The index of the span that the machine is in, and of that span's next input.
    pub span: usize,
    pub next_input: usize,
    pub deferred: Vec<Input>,
    pub present: Present,
}

impl Machine {
    #[inline(always)]
    pub(super) fn visit(&self) -> Option<&Visit> {
        self.debugging.timeline.as_ref().filter(|_| self.is_debugged())?.visit.as_ref()
    }

    #[inline(always)]
    pub(crate) fn is_in_past(&self) -> bool {
        self.visit().is_some()
    }

    /// The time up to which the machine has to run to be in the present again. `None` if it is there.
    pub(crate) fn end_of_replay(&self) -> Option<Time> {
        Some(self.visit()?.present.moment.time.max(self.now() + Time::from_clocks(1)))
    }

    /// How many binaries have crashed up to the present.
    pub(crate) fn crash_count(&self) -> u64 {
        self.visit()
            .map_or_else(|| self.pc.view().peripherals.log.crash_count, |visit| visit.present.log.crash_count)
    }

    /// The earliest cycle that the machine can go back to.
    pub(crate) fn oldest_cycle(&self) -> Option<u64> {
        Some(self.debugging.timeline.as_ref()?.spans.front()?.start.cycles)
    }

    /// The cycles of the past in which any of these physical addresses may have been written, in order.
    pub(crate) fn cycles_that_may_write(&self, addresses: &[Range<usize>]) -> Vec<Range<u64>> {
        let mut found: Vec<Range<u64>> = Vec::new();
        for span in self.debugging.timeline.iter().flat_map(|timeline| &timeline.spans) {
            if span.writes.as_ref().is_some_and(|log| addresses.iter().all(|range| log.rules_out(range))) {
                continue;
            }
            // While the processor is halted, several spans begin at one cycle.
            let start = span.start.cycles.saturating_sub(1);
            let end = span.end.map_or(u64::MAX, |(end, _)| end.cycles + 1);
            match found.last_mut() {
                Some(last) if start <= last.end => last.end = end,
                _ => found.push(start..end),
            }
        }
        found
    }

    /// Goes to just before the first instruction that starts at or after `cycle`, or else to the present.
    pub(crate) fn seek(&mut self, cycle: u64) {
        let Some(timeline) = self.timeline() else { return };
        let index = timeline.spans.partition_point(|span| span.start.cycles <= cycle).saturating_sub(1);
        if self.visit().is_none_or(|visit| visit.span != index) || self.cycles() > cycle {
            self.enter_span(index);
        }
        self.replay_to(cycle, &mut ());
    }

    /// Goes on in the past, as far as [`Self::seek`] would or until the observer pauses.
    pub(crate) fn replay_to(&mut self, cycle: u64, observer: &mut dyn Observer) {
        self.pc.board().forget_idle_loop();
        self.replay(Time::NEVER, cycle, observer);
    }

    /// Calls `search`, which may move about in the past. Unless it finds something, the machine comes back.
    pub(crate) fn search_past<T>(&mut self, search: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.visit().map(|visit| (visit.span, self.moment()));
        let found = search(self);
        match start.filter(|_| found.is_none()) {
            Some((span, moment)) => {
                self.enter_span(span);
                self.replay_to_moment(moment);
            }
            None if found.is_none() => self.return_to_present(),
            None => {}
        }
        found
    }

    pub(super) fn replay_to_moment(&mut self, moment: Moment) {
        self.replay(moment.time, u64::MAX, &mut ());
        if self.cycles() < moment.cycles {
            self.replay(moment.time + Time::from_clocks(1), moment.cycles, &mut ());
        }
    }

    /// Runs up to `end`, the cycle `stop` or the present. Returns whether it has paused before an instruction.
    pub(super) fn replay(&mut self, end: Time, stop: u64, observer: &mut dyn Observer) -> bool {
        let mut is_paused = false;
        while let Some(due) = self.next_due_moment() {
            let now = self.moment();
            if now >= due {
                self.pass_due_moment();
                continue;
            }
            if is_paused || now.time >= end {
                // What the replay puts out has been put out before.
                self.take_sound();
                self.take_printer_output();
                return is_paused;
            }
            // The instructions that start within the clock of that moment may come before it.
            let (until, last) =
                if now.time < due.time { (end.min(due.time), stop) } else { (end, stop.min(due.cycles)) };
            let has_paused = self.run_towards(until, |board, until, peripherals| {
                board.run_observed(until, last, peripherals, observer, &mut 0)
            });
            is_paused = has_paused && self.moment() < due;
        }
        false
    }

    /// The moment of the next input, or of the span's end. `None` in the present.
    fn next_due_moment(&self) -> Option<Moment> {
        let visit = self.visit()?;
        let span = &self.debugging.timeline.as_ref()?.spans[visit.span];
        let input = span.inputs.get(visit.next_input).map(|(moment, _)| *moment);
        Some(input.or(span.end.map(|(moment, _)| moment)).unwrap_or(visit.present.moment))
    }

    fn pass_due_moment(&mut self) {
        let Some(timeline) = &mut self.debugging.timeline else { return };
        let Some(visit) = &mut timeline.visit else { return };
        let (span, following) = (&timeline.spans[visit.span], visit.span + 1);
        if let Some((_, input)) = span.inputs.get(visit.next_input).cloned() {
            visit.next_input += 1;
            return self.apply_input(input);
        }
        match timeline.spans.get(following) {
            Some(next) if span.end == Some((next.start, Ending::Full)) => {
                visit.span = following;
                visit.next_input = 0;
                self.pc.system().peripherals.drive_log = DriveLog::Replaying(next.answers.clone(), 0);
            }
            Some(_) => self.enter_span(following),
            None => self.return_to_present(),
        }
    }

    /// Goes to the start of a span.
    pub(super) fn enter_span(&mut self, index: usize) {
        let moment = self.moment();
        let (Some(timeline), system) = (&mut self.debugging.timeline, &mut *self.pc.system()) else { return };
        let Some(span) = timeline.spans.get(index) else { return };
        let board = span.board.cbor().and_then(|cbor| STATE.read_cbor(&cbor).ok());
        let board = system.board.exchange(board.expect("the span holds a board"));
        let key_queue = replace(&mut self.key_queue, span.key_queue.clone());
        let log = take(&mut system.peripherals.log);
        system.peripherals.log.keys = span.key_log;
        let drive_log =
            replace(&mut system.peripherals.drive_log, DriveLog::Replaying(span.answers.clone(), 0));
        let visit = timeline.visit.get_or_insert_with(|| {
            let present = Present {
                moment,
                board,
                key_queue,
                log,
                drive_log,
                running: self.running.replace(Box::pin(std::future::pending())),
                outcome: self.outcome.take(),
                has_failed: take(&mut system.has_failed),
                drives: None,
            };
            Visit { span: 0, next_input: 0, deferred: Vec::new(), present }
        });
        visit.span = index;
        visit.next_input = 0;
    }

    pub(crate) fn return_to_present(&mut self) {
        let Some(Visit { present, deferred, .. }) =
            self.timeline().and_then(|timeline| timeline.visit.take())
        else {
            return;
        };
        {
            let system = &mut *self.pc.system();
            let past = replace(&mut system.board, present.board);
            system.board.bus.devices.video.continue_from(&past.bus.devices.video);
            system.board.forget_idle_loop();
            system.peripherals.log = present.log;
            system.peripherals.drive_log = present.drive_log;
            system.has_failed = present.has_failed;
            if let Some(Err(error)) =
                present.drives.map(|saved| system.peripherals.drive.restore(&saved, RestoreScope::All))
            {
                system.peripherals.log.notify(error.to_string());
            }
        }
        self.key_queue = present.key_queue;
        self.running = present.running;
        self.outcome = present.outcome;
        for input in deferred {
            self.input(input);
        }
    }
}
