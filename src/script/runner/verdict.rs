//! Crashes, and what a failure says.

use super::debugging::goes_forward;
use super::{RunState, Runner};
use crate::Error;
use crate::dos::log::Crash;
use crate::hardware::clock::Time;
use crate::script::command::Command;
use crate::script::pattern::Pattern;
use crate::script::steps::Step;

/// A program that has failed gets this long to print why.
const MESSAGE_TIMEOUT: Time = Time::from_secs(60);

/// A shorter word, such as "the", does not name the reason for a crash.
const SHORTEST_WORD: usize = 4;

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|glyph: char| !glyph.is_ascii_alphanumeric())
}

/// A crash that the script has not shown to expect.
pub(super) struct UnexpectedCrash {
    crash: Crash,
    /// With the place in the script.
    pub message: String,
}

impl RunState {
    /// The crashes and the snapshots' failures since the last call.
    pub(in crate::script) fn take_failures(&mut self, step: &Step) -> Vec<String> {
        let crashes = self.crashes.drain(..).map(|crash| crash.message);
        crashes.chain(self.snapshot_failures.drain(..).map(|cause| step.with_location(&cause))).collect()
    }

    /// A script expects the crash of a program in the shell if it looks for the message. A pattern that matches
    /// by chance, such as `/\w+/` or `"0"`, has none of its words.
    pub(super) fn expect_crash_message(&mut self, pattern: &Pattern) {
        self.crashes.retain(|UnexpectedCrash { crash, .. }| {
            let is_quoted = matches!(pattern, Pattern::Text(text) if text.contains("stopped at") || text.contains(&crash.reason));
            let is_named = pattern.is_in(&crash.message) && words(&pattern.to_string()).any(|word| {
                word.len() >= SHORTEST_WORD && words(&crash.reason).chain(["stopped"]).any(|own| own.eq_ignore_ascii_case(word))
            });
            !is_quoted && !is_named
        });
    }
}

impl Runner<'_> {
    /// Takes note of the crashes that have happened during `step`.
    pub(super) fn note_crashes(&self, step: &Step, state: &mut RunState) {
        for crash in self.handle.session().machine.take_crashes() {
            let message = step.with_location(&format!("the program crashed: {}", crash.message));
            state.crashes.push(UnexpectedCrash { crash, message });
        }
    }

    /// Going back does not undo a program's end. But `continue` after a key stops before what the key has led to.
    pub(super) fn note_outcome(&self, command: &Command, state: &mut RunState) {
        if !self.machine().is_in_past() {
            state.present_outcome = self.machine().outcome().cloned().filter(|_| !goes_forward(command));
        }
    }

    /// The result of a script that has ended, with the failures of its commands.
    pub(super) async fn verdict(&self, state: &RunState, mut failures: Vec<String>) -> Result<u8, Error> {
        let has_failed = self.machine().has_failed();
        if has_failed && failures.is_empty() {
            self.run_until(MESSAGE_TIMEOUT, |machine| !machine.is_running()).await;
        }
        let left_behind = state.present_outcome.clone().filter(|_| self.machine().is_in_past());
        let outcome = self.machine().outcome().cloned().or(left_behind).filter(|_| !state.status_was_checked);
        let crashes = state.crashes.iter().map(|crash| crash.message.clone());
        match outcome {
            Some(Err(error)) if failures.is_empty() => Err(error),
            outcome if failures.is_empty() && state.crashes.is_empty() => outcome.unwrap_or(Ok(0)),
            _ => {
                failures.splice(..0, crashes);
                Err(Error::new(failures.join("\n")))
            }
        }
    }

    pub(super) fn check(&self, holds: bool, message: impl FnOnce() -> String) -> Result<(), Error> {
        if holds { Ok(()) } else { Err(self.failure(&message())) }
    }

    /// An error with `message`, the program's status and the screen.
    pub(super) fn failure(&self, message: &str) -> Error {
        let edge = "─".repeat(self.machine().geometry().columns);
        let screen: String = self.machine().text().lines().map(|line| format!("│{line}│\n")).collect();
        let ended = match self.machine().outcome() {
            Some(Err(error)) => format!("; the program has failed: {error}"),
            Some(Ok(status)) => format!("; the program has ended with status {status}"),
            None => String::new(),
        };
        Error::new(format!("{message}{ended}\n┌{edge}┐\n{screen}└{edge}┘"))
    }

    /// The last DOS calls and where the processor is, if a binary has run.
    pub(in crate::script) fn failure_report(&self, state: &mut RunState) -> Option<String> {
        let machine = self.machine();
        let program = state.debug.describe_program(&machine);
        let system = machine.pc().view();
        let report = system
            .board
            .failure_report(&system.peripherals.log, &|after| state.debug.name_caller(&machine, after))?;
        Some(report + &program.map(|program| format!("\n{program}")).unwrap_or_default())
    }

    /// What may have caused a failure: keys that the program has thrown away.
    pub(in crate::script) fn lost_keys(&self, state: &RunState) -> Vec<String> {
        let last = state.sent_keys.as_ref().and_then(|sent| sent.loss(&self.machine()));
        state.lost_key.iter().cloned().chain(last).collect()
    }
}
