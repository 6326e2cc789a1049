//! Tells the sysop how a call's programs have failed, with the local screen that the caller never saw.

use crate::dos::log::Failure;
use crate::os::network::call_log::LoggedCall;

/// A batch file that fails in a loop must not fill the log.
const MAX_LOGGED: usize = 10;

#[derive(Default)]
pub struct Failures {
    count: usize,
    /// The last fault, or else the last exit code other than 0.
    worst: Option<Failure>,
}

pub fn log_screen(log: &LoggedCall, screen: &str) {
    for row in screen.lines().map(str::trim_end).filter(|row| !row.is_empty()) {
        log.write(format!("| {row}"));
    }
}

impl Failures {
    pub fn note(&mut self, failure: Failure, log: &LoggedCall) {
        self.count += 1;
        if self.count <= MAX_LOGGED {
            log.write(&failure.cause);
            if failure.is_fault {
                log_screen(log, &failure.screen);
            }
        }
        if failure.is_fault || self.worst.as_ref().is_none_or(|worst| !worst.is_fault) {
            self.worst = Some(failure);
        }
    }

    /// Why a program that ended by itself, with `status` and on `screen`, did not end well, if it did not.
    pub fn conclude(self, status: u8, screen: &str, log: &LoggedCall) -> Option<String> {
        match self.worst {
            Some(Failure { cause, is_fault: true, .. }) => Some(format!("the program failed: {cause}")),
            Some(Failure { cause, screen, .. }) => {
                log_screen(log, &screen);
                Some(cause)
            }
            None if status == 0 => None,
            None => {
                log_screen(log, screen);
                Some(format!("the program's exit code was {status}"))
            }
        }
    }
}
