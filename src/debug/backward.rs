//! Going backward: replaying ever longer stretches of the past, the latest first, until one holds what is wanted.

use super::points::Points;
use super::service::Service;
use super::{Debugger, Stop};
use crate::board::{Board, Interest, Observer, Verdict};
use crate::dos::program::{code_address, is_firmware};
use crate::machine::Machine;
use std::ops::Range;

/// The cycles of the first stretch in which instructions are counted, and of the first that is searched at full speed.
const FIRST_COUNTED: u64 = 4_096;
const FIRST_SEARCHED: u64 = 1 << 20;
/// Each stretch is this many times as long as the one before.
const GROWTH: u64 = 4;

/// The stretches of those cycles that have been kept, the latest first.
fn stretches(
    machine: &Machine,
    cycles: Range<u64>,
    mut length: u64,
) -> impl Iterator<Item = Range<u64>> + use<> {
    let (oldest, mut end) = (machine.oldest_cycle().unwrap_or(u64::MAX).max(cycles.start), cycles.end);
    std::iter::from_fn(move || {
        let stretch = end.saturating_sub(length).max(oldest)..end;
        end = stretch.start;
        length = length.saturating_mul(GROWTH);
        Some(stretch).filter(|stretch| !stretch.is_empty())
    })
}

fn replay(machine: &mut Machine, stretch: Range<u64>, observer: &mut dyn Observer) {
    machine.seek(stretch.start);
    machine.replay_to(stretch.end, observer);
}

/// Counts the program's instructions, and pauses after `most`.
struct Counter {
    count: u64,
    most: u64,
}

impl Observer for Counter {
    fn interest(&mut self, _: &Board) -> Interest {
        Interest { counts_idle_loops: true, ..Interest::default() }
    }

    fn before(&mut self, board: &Board) -> Verdict {
        if !is_firmware(&board.bus, code_address(&board.cpu)) {
            if self.count == self.most {
                return Verdict::Pause;
            }
            self.count += 1;
        }
        Verdict::Step
    }
}

/// Goes back over `count` of the instructions that start before the cycle `end`.
fn go_back(machine: &mut Machine, end: u64, mut count: u64) -> Option<()> {
    for stretch in stretches(machine, 0..end, FIRST_COUNTED) {
        let mut all = Counter { count: 0, most: u64::MAX };
        replay(machine, stretch.clone(), &mut all);
        if let Some(most) = all.count.checked_sub(count) {
            replay(machine, stretch, &mut Counter { count: 0, most });
            return Some(());
        }
        count -= all.count;
    }
    None
}

/// Finds the last breakpoint or write before the cycle `end`.
struct Finder {
    points: Points,
    end: u64,
    /// With a cycle after the start of its instruction, and no later than the start of the next.
    last: Option<(u64, Stop)>,
    /// Set if the last is a write by the BIOS or DOS.
    service: Option<Service>,
    /// If set, a breakpoint counts only with the stack that this service was called on.
    caller_of: Option<Service>,
}

impl Observer for Finder {
    fn interest(&mut self, board: &Board) -> Interest {
        self.points.interest(board)
    }

    fn before(&mut self, board: &Board) -> Verdict {
        if is_firmware(&board.bus, code_address(&board.cpu)) {
            return Verdict::Run;
        }
        let verdict = self.points.verdict(board);
        if verdict == Verdict::Note && self.caller_of.is_none_or(|service| service.has_callers_stack(board)) {
            self.last = Some((board.cpu.cycles + 1, Stop::Breakpoint));
            self.service = None;
        }
        verdict
    }

    fn written(&mut self, board: &Board, address: usize) {
        if board.cpu.cycles <= self.end {
            self.last = Some((board.cpu.cycles, Stop::Written(address)));
            self.service = Service::of(board);
        }
    }
}

impl Finder {
    fn new(machine: &Machine, points: Points) -> Self {
        Self { points, end: machine.cycles(), last: None, service: None, caller_of: None }
    }

    fn find(&mut self, machine: &mut Machine) -> Option<(u64, Stop)> {
        let end = self.end;
        let candidates = match self.points.fixed_watchpoints() {
            Some(addresses) => machine.cycles_that_may_write(addresses),
            None => Vec::from_iter(std::iter::once(0..end)),
        };
        candidates.into_iter().rev().find_map(|cycles| {
            stretches(machine, cycles.start..cycles.end.min(end), FIRST_SEARCHED).find_map(|stretch| {
                replay(machine, stretch, self);
                self.last
            })
        })
    }
}

/// Goes to just before the last instruction that is at one of the points, or has written to one. The BIOS and DOS
/// write on behalf of the instruction that has called them.
fn go_to_last(machine: &mut Machine, points: Points) -> Option<Stop> {
    let mut finder = Finder::new(machine, points);
    let (cycle, stop) = finder.find(machine)?;
    go_back(machine, cycle, 1)?;
    if let Some(service) = finder.service
        && let Some(calls) = machine.with_board(|board| service.calls_if_interrupted(board))
    {
        let call = Finder { caller_of: Some(service), ..Finder::new(machine, calls) }.find(machine);
        go_back(machine, call.map_or(cycle, |(cycle, _)| cycle), 1)?;
    }
    Some(stop)
}

fn points_at(machine: &Machine, address: u32, length: u32) -> Option<Points> {
    let mut points = Points::default();
    points.add_linear(address, length).ok()?;
    machine.with_board(|board| points.resolve(board));
    Some(points)
}

/// Each of these leaves the machine where it is if the past that has been kept does not have what is wanted.
impl Debugger {
    fn search(
        &mut self,
        machine: &mut Machine,
        search: impl FnOnce(&mut Machine) -> Option<Stop>,
    ) -> Option<Stop> {
        let stop = machine.search_past(search)?;
        self.note_stop(machine);
        self.refresh(machine);
        Some(stop)
    }

    pub fn back(&mut self, machine: &mut Machine, count: u64) -> Option<Stop> {
        self.search(machine, |machine| go_back(machine, machine.cycles(), count).map(|()| Stop::Stepped))
    }

    /// Goes back one instruction, and says so if that changes a watchpoint.
    pub fn back_watching(&mut self, machine: &mut Machine) -> Option<Stop> {
        self.refresh(machine);
        let addresses = self.points.watchpoints.clone().into_iter().flatten();
        let peek =
            |machine: &Machine, address: usize| machine.with_board(|board| board.bus.peek(address as u32));
        let before = Vec::from_iter(addresses.map(|address| (address, peek(machine, address))));
        let stop = self.back(machine, 1)?;
        let changed = before.into_iter().find(|&(address, byte)| peek(machine, address) != byte);
        Some(changed.map_or(stop, |(address, _)| Stop::Written(address)))
    }

    pub fn back_to_point(&mut self, machine: &mut Machine) -> Option<Stop> {
        self.refresh(machine);
        let points = Some(self.points.clone()).filter(|points| !points.is_empty())?;
        self.search(machine, |machine| go_to_last(machine, points))
    }

    pub fn back_to_write(&mut self, machine: &mut Machine, address: u32, length: u32) -> Option<Stop> {
        let points = points_at(machine, address, length)?;
        self.search(machine, |machine| go_to_last(machine, points))
    }

    /// Goes to the first instruction that has been kept.
    pub fn back_to_start(&mut self, machine: &mut Machine) -> Option<Stop> {
        self.search(machine, |machine| {
            replay(machine, machine.oldest_cycle()?..u64::MAX, &mut Counter { count: 0, most: 0 });
            Some(Stop::Stepped)
        })
    }

    /// Describes the program as it was just before it last wrote to a byte. The machine does not move.
    pub fn describe_last_write(&self, machine: &mut Machine, address: u32) -> Option<String> {
        let (points, mut description) = (points_at(machine, address, 1)?, None);
        machine.search_past(|machine| {
            description = go_to_last(machine, points).and_then(|_| self.describe(machine));
            None::<()>
        });
        description
    }
}
