//! Tells the sysop how a call's programs have failed, with the local screen that the caller never saw.

use crate::dos::log::Failure;
use crate::os::network::call_log::LoggedCall;

/// A batch file that fails in a loop must not fill the log.
const MAX_LOGGED: usize = 10;

#[derive(Default)]
pub struct Failures {
    count: usize,
    has_exit_code: bool,
    /// The last exit code other than 0, if its screen has not been logged.
    unshown: Option<Failure>,
    /// What the last failure would say as the call's ending.
    last: Option<String>,
    is_call_over: bool,
}

pub fn log_screen(log: &LoggedCall, screen: &str) {
    for row in screen.lines().map(str::trim_end).filter(|row| !row.is_empty()) {
        log.write(format!("| {row}"));
    }
}

impl Failures {
    /// The screen is logged for each fault, and for the first exit code.
    pub fn note(&mut self, failure: Failure, log: &LoggedCall) {
        let Failure { cause, is_fault, screen } = &failure;
        self.count += 1;
        self.last = Some(if *is_fault { format!("the program failed: {cause}") } else { cause.clone() });
        let is_first_exit =
            !is_fault && !self.is_call_over && !std::mem::replace(&mut self.has_exit_code, true);
        if self.count <= MAX_LOGGED || is_first_exit {
            log.write(cause);
            if *is_fault || is_first_exit {
                log_screen(log, screen);
            }
        }
        if !is_fault && !is_first_exit {
            self.unshown = Some(failure);
        }
    }

    /// Logs the screen of the last exit code. One that follows a hang-up is no sign of trouble.
    pub fn end_call(&mut self, log: &LoggedCall) {
        self.is_call_over = true;
        if let Some(Failure { cause, screen, .. }) = self.unshown.take() {
            log.write(format!("the screen when {cause}:"));
            log_screen(log, &screen);
        }
    }

    /// Why a program that ended by itself, with `status` and on `screen`, did not end well, if it did not.
    /// `has_recovered` is whether a program has succeeded since the last failure.
    pub fn conclude(self, status: u8, has_recovered: bool, screen: &str, log: &LoggedCall) -> Option<String> {
        let failure = self.last.filter(|_| !has_recovered);
        if failure.is_some() || status == 0 {
            return failure;
        }
        log_screen(log, screen);
        Some(format!("the program's exit code was {status}"))
    }
}
