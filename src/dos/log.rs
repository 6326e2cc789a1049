//! What the user is told of a binary's calls: the trace, and those that b800 does not support.

use crate::hardware::clock::Time;
use std::collections::BTreeSet;
use std::fmt::Write;

/// A program that tries every number would bury the user in notices.
const MOST_NOTICES: usize = 40;

#[derive(Default)]
pub struct Log {
    /// The lines that the host has yet to take, while it wants any.
    pub trace: Option<String>,
    last_call: String,
    is_repeating: bool,
    pub notices: Vec<String>,
    given: BTreeSet<String>,
}

impl Log {
    pub fn new(is_tracing: bool) -> Self {
        Self { trace: is_tracing.then(String::new), ..Self::default() }
    }

    pub fn is_tracing(&self) -> bool {
        self.trace.is_some()
    }

    /// A call that is the same as the last one, results and all, is only marked.
    pub fn note_call(&mut self, now: Time, call: String) {
        let Some(trace) = &mut self.trace else { return };
        let was_repeating = std::mem::replace(&mut self.is_repeating, call == self.last_call);
        let text = match self.is_repeating {
            true if was_repeating => return,
            true => "and again, until the next line",
            false => &call,
        };
        let micros = now.as_micros();
        writeln!(trace, "{:4}.{:06} {text}", micros / 1_000_000, micros % 1_000_000).ok();
        self.last_call = call;
    }

    /// Each notice is given once.
    pub fn notify(&mut self, notice: String) {
        if self.given.len() < MOST_NOTICES && self.given.insert(notice.clone()) {
            self.notices.push(notice);
        }
    }
}
