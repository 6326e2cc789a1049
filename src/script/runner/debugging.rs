//! The debugger's commands, and what symbols add to a failure.

use super::Runner;
use crate::Error;
use crate::debug::{Coverage, DebugCommand, Debugger, Goal};
use crate::dos::frame::Location;
use crate::hardware::clock::Time;
use crate::machine::Machine;
use crate::script::Script;
use crate::script::command::Command;
use crate::script::snapshot::Mismatch;
use crate::script::steps::Step;
use crate::script::words::exact_time;

/// The debugger is asked this often whether the program has ended.
const POLL_INTERVAL: Time = Time::from_millis(10);
/// A step into a call that takes longer than this, such as one that waits for a key, ends within the call.
const LONGEST_CALL: Time = Time::from_secs(1);

/// What a test has to measure, and then has measured.
pub type Measurements = Option<Coverage>;

pub fn goes_forward(command: &Command) -> bool {
    matches!(command, Command::Debug(DebugCommand::Run(..)))
}

#[derive(Default)]
pub struct DebugState {
    debugger: Debugger,
    /// The cycle at which the commands for keys, the mouse and the gamepad began, if the last command was one.
    input_start: Option<u64>,
}

impl DebugState {
    pub fn begin(
        script: &Script,
        machine: &mut Machine,
        is_recorded: bool,
        wanted: Option<&Measurements>,
    ) -> Self {
        let mut state = Self::default();
        if script.needs_past {
            machine.keep_past(!is_recorded);
        }
        if wanted.is_some_and(Option::is_some) {
            state.debugger.measure_coverage(machine);
        }
        state
    }

    pub fn measurements(&mut self, machine: &Machine) -> Measurements {
        self.debugger.refresh(machine);
        self.debugger.coverage()
    }

    /// Input changes the past, and a check of a file looks at it as it was then.
    pub fn prepare_for(&mut self, command: &Command, machine: &mut Machine) -> Result<(), Error> {
        let takes_time =
            matches!(command, Command::Type(_) | Command::Key(..) | Command::Mouse(..) | Command::Pad(_));
        if takes_time || matches!(command, Command::Input(_) | Command::Hardware(..)) {
            machine.branch()?;
        } else if matches!(command, Command::ExpectFile(_) | Command::SaveState(_)) {
            machine.rewind_drives()?;
        }
        if takes_time {
            self.input_start.get_or_insert(machine.cycles());
        } else if !matches!(command, Command::Debug(DebugCommand::Run(Goal::Point, _))) {
            self.input_start = None;
        }
        if self.debugger.has_symbols() {
            self.debugger.refresh(machine);
        }
        Ok(())
    }

    pub fn name_caller(&self, machine: &Machine, after: Location) -> String {
        self.debugger.name_caller(machine, after)
    }

    /// With symbols: the call stack and the registers.
    pub fn describe_program(&mut self, machine: &Machine) -> Option<String> {
        self.debugger.refresh(machine);
        let state = self.debugger.has_symbols().then(|| self.debugger.describe(machine))??;
        let when = if machine.running_binary().is_some() { "" } else { " when it ended" };
        Some(format!("the program's call stack and registers{when}:{state}"))
    }

    /// With symbols: the instruction that has written the first cell that differs.
    pub fn explain(&self, mismatch: &Mismatch, machine: &mut Machine) -> Option<String> {
        let index = *mismatch.cells.first().filter(|_| self.debugger.has_symbols())?;
        let (stored, found) = (mismatch.stored.grid.cells.get(index)?, *machine.cells().get(index)?);
        let columns = machine.geometry().columns;
        let (row, column) = (index / columns, index % columns);
        let cell =
            machine.with_video(|video| video.address_of_cell(row, column)).filter(|_| *stored != found)?;
        let writer =
            self.debugger.describe_last_write(machine, cell + u32::from(stored.character == found.character));
        let writer = writer.map_or(" has not been written by the program".into(), |state| {
            format!(" was last written by:{state}")
        });
        Some(format!("row {}, column {}{writer}", row + 1, column + 1))
    }
}

impl Runner<'_> {
    pub(super) async fn debug(
        &mut self,
        command: &DebugCommand,
        step: &Step<'_>,
        state: &mut DebugState,
    ) -> Result<(), Error> {
        let text = match *command {
            DebugCommand::Run(goal, limit) => self.run_to(goal, limit, state).await?,
            DebugCommand::Poke(..) if self.handle.session().is_recorded() => {
                return Err(Error::usage(
                    "in a run that is being recorded, poke needs SEGMENT:OFFSET in numbers",
                ));
            }
            _ => {
                let result = state.debugger.execute(
                    command,
                    &mut self.handle.session().machine,
                    self.files,
                    step.folder,
                );
                let is_check = matches!(command, DebugCommand::ExpectRegister(..));
                result.map_err(if is_check { Error::new } else { Error::usage })?
            }
        };
        if text.is_empty() { Ok(()) } else { self.print(vec![text]) }
    }

    async fn run_to(&self, goal: Goal, limit: Time, state: &mut DebugState) -> Result<String, Error> {
        let (debugger, mut deadline) = (&mut state.debugger, self.now() + limit);
        // The program has acted on a key by the time that `key` ends, and may have passed a point in doing so.
        let start = state
            .input_start
            .take()
            .filter(|_| !debugger.points.is_empty())
            .unwrap_or(self.machine().cycles());
        if goal != Goal::Point && !self.machine().is_running() {
            return Err(Error::usage("no program is running"));
        }
        debugger.resume_from(&mut self.handle.session().machine, start, goal);
        let stop = loop {
            let (now, stop) = (self.now(), debugger.stop(&self.machine()));
            if stop.is_some() || now >= deadline {
                break stop.or(debugger.pending_stop());
            }
            if debugger.pending_stop().is_some() {
                deadline = deadline.min(now + LONGEST_CALL);
            }
            let next = self.machine().next_event().max(now + POLL_INTERVAL);
            self.handle.advance(deadline.min(next)).await;
        };
        debugger.halt(&mut self.handle.session().machine);
        let missed = if goal == Goal::Point {
            "reach a breakpoint or a watchpoint"
        } else {
            "run so many instructions"
        };
        let stop = stop.ok_or_else(|| {
            self.failure(&format!("the program did not {missed} within {}", exact_time(limit)))
        })?;
        Ok(debugger.describe_stop(&self.machine(), stop, false))
    }
}
