//! Divides what the machine prints into jobs, and keeps them.

use super::Session;
use super::library::Printouts;
use crate::hardware::clock::Time;
use crate::hardware::parallel::PAPER_BYTES;

/// A job ends once nothing has been printed for this long.
const PAUSE: Time = Time::from_secs(5);
/// This bounds the work of making one page.
const MAX_JOB_BYTES: usize = 1 << 20;

/// Where print jobs go.
#[derive(Clone, Default)]
pub enum Tray {
    /// Nowhere, and a notice says so.
    #[default]
    Missing,
    /// A capture takes the bytes.
    Bytes,
    /// `place` is what the notice calls it, if that is not the file's path.
    Kept { printouts: Printouts, place: Option<&'static str> },
}

#[derive(Default)]
pub(super) struct Spool {
    /// All that the machine has printed.
    paper: Vec<u8>,
    job_start: usize,
    last_printed: Time,
    jobs_kept: u64,
}

impl Session {
    /// All that the machine has printed.
    pub fn printed(&self) -> &[u8] {
        &self.spool.paper
    }

    pub fn print_jobs_kept(&self) -> u64 {
        self.spool.jobs_kept
    }

    pub(super) fn spool(&mut self, bytes: &[u8]) {
        let now = self.machine.now();
        if !bytes.is_empty() {
            if self.spool.paper.is_empty() && matches!(self.tray, Tray::Missing) {
                self.machine.add_notices(vec![
                    "the program prints, and that is kept only by `b800 run` or --printer".into(),
                ]);
            }
            self.spool.paper.extend(bytes);
            self.spool.last_printed = now;
            if self.spool.paper.len() >= PAPER_BYTES {
                let notice = format!("the printer is out of paper after {} MB", PAPER_BYTES >> 20);
                self.machine.add_notices(vec![notice]);
            }
        }
        let Spool { ref paper, job_start, last_printed, .. } = self.spool;
        // Loading a state can also put the clock back.
        let has_paused = !(last_printed..last_printed + PAUSE).contains(&now);
        if has_paused || !self.machine.is_running() || paper.len() - job_start >= MAX_JOB_BYTES {
            self.end_print_job();
        }
    }

    /// Keeps what has been printed since the last job.
    pub fn end_print_job(&mut self) {
        let Spool { paper, job_start, jobs_kept, .. } = &mut self.spool;
        let pending = &paper[std::mem::replace(job_start, paper.len())..];
        let Tray::Kept { printouts, place } = &self.tray else { return };
        for job in pending.chunks(2 * MAX_JOB_BYTES) {
            *jobs_kept += 1;
            self.machine.add_notices(vec![match printouts.keep(job) {
                Ok(path) => format!("Printed to {}", place.unwrap_or(&path)),
                Err(cause) => format!("Not printed: {cause}"),
            }]);
        }
    }
}
