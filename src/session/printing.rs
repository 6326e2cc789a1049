//! Divides what the machine prints into jobs, and keeps them.

use super::Session;
use super::library::{PrintJob, Printouts};
use crate::hardware::clock::Time;
use crate::hardware::parallel::PAPER_BYTES;
use std::io;

/// A job ends once nothing has been printed for this long.
const PAUSE: Time = Time::from_secs(5);
/// This bounds the work of making one page.
const MAX_JOB_BYTES: usize = 1 << 20;

/// Where print jobs go.
#[derive(Clone, Default)]
pub(super) enum Tray {
    /// Nowhere, and a notice says so.
    #[default]
    Missing,
    /// A capture takes the bytes.
    Bytes,
    Kept {
        printouts: Printouts,
        place: Option<&'static str>,
    },
}

#[derive(Default)]
pub(super) struct Spool {
    /// All that the machine has printed.
    paper: Vec<u8>,
    job_start: usize,
    last_printed: Time,
    /// The job that is being kept, or why it is not.
    job: Option<io::Result<PrintJob>>,
    change_count: u64,
}

impl Session {
    /// All that the machine has printed.
    pub fn printed(&self) -> &[u8] {
        &self.spool.paper
    }

    /// Grows with every change to the kept jobs.
    pub fn printout_change_count(&self) -> u64 {
        self.spool.change_count
    }

    /// `place` is what notices call a job's file, if not by its path.
    pub fn keep_printouts(&mut self, printouts: Printouts, place: Option<&'static str>) {
        for path in printouts.finish_abandoned_jobs().unwrap_or_default() {
            self.machine.add_notices(vec![format!("An earlier run printed to {}", place.unwrap_or(&path))]);
        }
        self.tray = Tray::Kept { printouts, place };
    }

    /// Stores the bytes at once, so that they outlast a process that is killed.
    fn add_to_job(&mut self, bytes: &[u8]) {
        let Tray::Kept { printouts, .. } = &self.tray else { return };
        let job = self.spool.job.take().unwrap_or_else(|| printouts.begin_job());
        self.spool.job = Some(job.and_then(|mut job| job.append(bytes).map(|()| job)));
        self.spool.change_count += 1;
    }

    pub(super) fn spool(&mut self, bytes: &[u8]) {
        let now = self.machine.now();
        if !bytes.is_empty() {
            if self.spool.paper.is_empty() && matches!(self.tray, Tray::Missing) {
                self.machine.add_notices(vec![
                    "the program prints, and that is kept only by `b800 run` or --printer".into(),
                ]);
            }
            for part in bytes.chunks(MAX_JOB_BYTES) {
                if self.spool.paper.len() - self.spool.job_start >= MAX_JOB_BYTES {
                    self.end_print_job();
                }
                self.spool.paper.extend(part);
                self.add_to_job(part);
            }
            self.spool.last_printed = now;
            if self.spool.paper.len() >= PAPER_BYTES {
                let notice = format!("the printer is out of paper after {} MB", PAPER_BYTES >> 20);
                self.machine.add_notices(vec![notice]);
            }
        }
        // Loading a state can also put the clock back.
        let has_paused = !(self.spool.last_printed..self.spool.last_printed + PAUSE).contains(&now);
        if has_paused || !self.machine.is_running() {
            self.end_print_job();
        }
    }

    /// Makes a page of what has been printed since the last job.
    pub fn end_print_job(&mut self) {
        self.spool.job_start = self.spool.paper.len();
        let (Some(job), Tray::Kept { place, .. }) = (self.spool.job.take(), &self.tray) else { return };
        self.spool.change_count += 1;
        self.machine.add_notices(vec![match job.and_then(PrintJob::finish) {
            Ok(path) => format!("Printed to {}", place.unwrap_or(&path)),
            Err(cause) => format!("Not printed: {cause}"),
        }]);
    }
}
