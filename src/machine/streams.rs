//! What comes out of a machine besides picture and sound: a batch job's streams, the trace and notices.

use super::Machine;
use crate::dos::console::{Batch, Demand, Printed, Stream};
use crate::dos::log::{Crash, Failure};
use crate::hardware::clock::Time;
use crate::vfs::drive_letter;

impl Machine {
    pub(super) fn with_batch<T: Default>(&self, act: impl FnOnce(&mut Batch) -> T) -> T {
        self.pc.system().peripherals.console.as_batch().map(act).unwrap_or_default()
    }

    pub(crate) fn take_printed(&mut self) -> Vec<(Stream, Printed)> {
        self.with_batch(|batch| std::mem::take(&mut batch.printed))
    }

    /// Whether a batch job is asking for more standard input, and whether that input has ended.
    pub(crate) fn wanted_input(&self) -> (Demand, bool) {
        self.with_batch(|batch| (batch.input.demand, batch.input.has_ended))
    }

    /// Whether a batch job has reported success, even if its output was lost.
    pub(crate) fn has_done_work(&self) -> bool {
        self.with_batch(|batch| batch.has_done_work)
    }

    /// Whether a Rust program is waiting with no timer pending. Events of resident programs do not count.
    pub(crate) fn is_program_stuck(&self) -> bool {
        let system = self.pc.view();
        let is_due = system.wake_at.min(system.board.bus.devices.next_event()) != Time::NEVER;
        self.is_running() && system.board.is_parked() && !is_due
    }

    pub(crate) fn is_polling_keys(&self) -> bool {
        self.pc.view().board.is_polling_keys()
    }

    /// The speed of x86 code.
    pub(crate) fn x86_khz(&self) -> u32 {
        self.pc.view().board.bus.devices.pace.khz()
    }

    /// What has gone to LPT1 since the last call.
    pub(crate) fn take_printer_output(&mut self) -> Vec<u8> {
        self.pc.system().board.bus.devices.parallel.take_printed()
    }

    pub(crate) fn take_trace(&mut self) -> String {
        self.pc.system().peripherals.log.trace.as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub(crate) fn add_notices(&mut self, notices: Vec<String>) {
        self.pc.system().peripherals.log.notices.extend(notices);
    }

    pub(crate) fn take_crashes(&mut self) -> Vec<Crash> {
        std::mem::take(&mut self.pc.system().peripherals.log.crashes)
    }

    pub(crate) fn take_failures(&mut self) -> Vec<Failure> {
        std::mem::take(&mut self.pc.system().peripherals.log.failures)
    }

    /// Whether a program of a batch file has succeeded since the last failure.
    pub(crate) fn has_recovered(&self) -> bool {
        self.pc.system().peripherals.log.has_recovered
    }

    /// Takes the notices about a binary that the user has not seen yet.
    pub(crate) fn take_notices(&mut self) -> Vec<String> {
        let peripherals = &mut self.pc.system().peripherals;
        if let Some(drive) = peripherals.drive.overfull_drive.take().map(drive_letter) {
            peripherals
                .log
                .notify(format!("{drive}: has more files than its diskette holds, so sector calls fail"));
        }
        std::mem::take(&mut peripherals.log.notices)
    }
}
