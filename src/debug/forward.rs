//! Running forward. The caller lets time pass in its own way, and asks after each slice whether to stop.

use super::coverage::Executed;
use super::points::Points;
use super::{Debugger, Stop};
use crate::bios::rom::PARKED;
use crate::board::{Board, Interest, Observer, Verdict};
use crate::dos::program::{code_address, is_firmware};
use crate::machine::Machine;
use crate::machine::state::SharedObserver;
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// A breakpoint or a watchpoint.
    Point,
    /// This many instructions, whatever points they pass.
    Steps(u64),
}

struct Watcher {
    goal: Goal,
    points: Points,
    executed: Option<Rc<RefCell<Executed>>>,
    /// The address of an instruction that the machine has stopped at already. An interrupt may come before it runs.
    resumed_at: Option<u32>,
    /// The watchpoint that the last instruction has written.
    written: Option<usize>,
    stop: Option<Stop>,
}

impl Observer for Watcher {
    fn interest(&mut self, board: &Board) -> Interest {
        Interest { counts_idle_loops: self.goal != Goal::Point, ..self.points.interest(board) }
    }

    fn before(&mut self, board: &Board) -> Verdict {
        if self.stop.is_some() {
            return Verdict::Pause;
        }
        let sees_all = self.goal != Goal::Point || self.executed.is_some() || self.written.is_some();
        let usual = if sees_all { Verdict::Step } else { Verdict::Run };
        if is_firmware(&board.bus, code_address(&board.cpu)) {
            return usual;
        }
        let verdict = self.points.verdict(board);
        let is_breakpoint = verdict == Verdict::Note;
        let is_resumed = self.resumed_at.take_if(|address| *address == code_address(&board.cpu)).is_some();
        let written = self.written.take().map(Stop::Written);
        self.stop = match &mut self.goal {
            Goal::Steps(0) => written.or(Some(Stop::Stepped)),
            Goal::Steps(left) => {
                *left -= 1;
                None
            }
            Goal::Point => written.or((is_breakpoint && !is_resumed).then_some(Stop::Breakpoint)),
        };
        if self.stop.is_some() {
            return Verdict::Pause;
        }
        if let Some(executed) = &self.executed {
            executed.borrow_mut().before(board);
        }
        if verdict == Verdict::Run { usual } else { verdict }
    }

    fn written(&mut self, _: &Board, address: usize) {
        self.written.get_or_insert(address);
    }
}

pub(super) struct Run {
    watcher: Rc<RefCell<Watcher>>,
    former: Option<SharedObserver>,
    crash_count: u64,
}

impl Debugger {
    /// The machine will pause at `goal`. Call [`Self::halt`] before anything else is done with the debugger.
    pub fn resume(&mut self, machine: &mut Machine, goal: Goal) {
        self.resume_from(machine, machine.cycles(), goal);
    }

    /// Like [`Self::resume`], but from an earlier cycle.
    pub fn resume_from(&mut self, machine: &mut Machine, cycle: u64, goal: Goal) {
        if cycle < machine.cycles() {
            machine.seek(cycle);
        }
        self.refresh(machine);
        let resumed_at = self.stopped_at.filter(|&(stopped, _)| stopped == cycle).map(|(_, address)| address);
        let (points, executed) = (self.points.clone(), self.executed.clone());
        let watcher =
            Rc::new(RefCell::new(Watcher { goal, points, executed, resumed_at, written: None, stop: None }));
        let former = machine.set_observer(Some(watcher.clone()));
        self.run = Some(Run { watcher, former, crash_count: machine.crash_count() });
    }

    /// Why the machine has stopped, once it has.
    pub fn stop(&self, machine: &Machine) -> Option<Stop> {
        let run = self.run.as_ref()?;
        // The machine's own program prints the message of a crash before it ends.
        let has_crashed_in_shell = machine.crash_count() > run.crash_count
            && !machine.has_failed()
            && machine.with_board(|board| board.cpu.position() != PARKED || board.is_parked());
        run.watcher.borrow().stop.or((!machine.is_running() || has_crashed_in_shell).then_some(Stop::Ended))
    }

    /// The stop that will come at the program's next instruction. That may be long, if it is in a call that waits.
    pub fn pending_stop(&self) -> Option<Stop> {
        let watcher = self.run.as_ref()?.watcher.borrow();
        match watcher.goal {
            Goal::Steps(0) => Some(Stop::Stepped),
            Goal::Steps(_) => None,
            Goal::Point => watcher.written.map(Stop::Written),
        }
    }

    /// Ends what [`Self::resume`] has begun.
    pub fn halt(&mut self, machine: &mut Machine) {
        if let Some(run) = self.run.take() {
            if run.watcher.borrow().stop.is_some() {
                self.note_stop(machine);
            }
            self.points = run.watcher.borrow().points.clone();
            machine.set_observer(run.former);
        }
        self.refresh(machine);
    }
}
