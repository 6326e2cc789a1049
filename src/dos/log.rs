//! The log of a binary's calls: the trace, the most recent calls, and notices about unsupported ones.

use super::frame::{FatalError, Location};
use super::key_log::KeyLog;
use super::program::ProgramState;
use crate::bios::Registers;
use crate::cp437;
use crate::hardware::clock::Time;
use crate::hardware::cpu::{Cpu, FarPointer};
use crate::vfs::error::DosError;
use std::collections::{BTreeSet, VecDeque};
use std::fmt::{self, Write};

/// Limits the notices from a program that probes every function.
const MAX_NOTICES: usize = 40;
const MAX_FAILURES: usize = 8;
const MAX_RECENT_CALLS: usize = 10;
/// A loop of up to this many calls appears only once among the recent calls.
const MAX_LOOP: usize = 3;

/// Gives what is added to the line of a call that returns to this address.
pub type NameCaller<'a> = &'a dyn Fn(Location) -> String;

/// A call to DOS, the BIOS or a driver.
pub struct Entry {
    /// The return address.
    pub caller: Location,
    pub number: u8,
    /// The function's name. Empty unless this is a call to DOS.
    pub name: &'static str,
    /// The file name that the call operates on.
    pub file_name: Option<Vec<u8>>,
    pub given: Registers,
}

/// The result of a call, with the registers after it.
#[derive(Clone, Copy)]
pub enum Return {
    NotYet,
    Done(Registers),
    Failed(Registers, DosError),
    Interrupted(Registers),
}

struct Call {
    time: Time,
    entry: Entry,
    outcome: Return,
    is_repeated: bool,
}

/// A program of a batch file that did not end with exit code 0.
pub struct Failure {
    pub cause: String,
    /// Whether it crashed or could not be started.
    pub is_fault: bool,
    /// The text on the screen at that moment.
    pub screen: String,
}

/// A binary that has been stopped for a [`FatalError`].
pub struct Crash {
    /// With the program's name and the address.
    pub message: String,
    pub reason: String,
}

#[derive(Default)]
pub struct Log {
    /// Trace lines that the host has not taken yet. `None` if tracing is off.
    pub trace: Option<String>,
    last_call: String,
    is_repeating: bool,
    /// The last calls to DOS, and the last to anything else.
    recent: VecDeque<Call>,
    latest_other: Option<Call>,
    /// Why a binary was ended, and its registers then, until DOS is called again.
    pub fault: Option<(FatalError, Cpu)>,
    /// Those that the host has not taken yet.
    pub crashes: Vec<Crash>,
    pub crash_count: u64,
    /// SS:SP with which the latest program has started.
    pub first_stack: Option<FarPointer>,
    /// The program that has ended last.
    pub ended: Option<ProgramState>,
    pub keys: KeyLog,
    pub notices: Vec<String>,
    /// Those that the host has not taken yet.
    pub failures: Vec<Failure>,
    /// Whether a program has ended with exit code 0 since the last failure.
    pub has_recovered: bool,
    given: BTreeSet<String>,
}

pub fn named(registers: &Registers) -> [(&'static str, u16); 9] {
    let Registers { ax, bx, cx, dx, si, di, bp, ds, es, .. } = *registers;
    [
        ("AX", ax),
        ("BX", bx),
        ("CX", cx),
        ("DX", dx),
        ("SI", si),
        ("DI", di),
        ("BP", bp),
        ("DS", ds),
        ("ES", es),
    ]
}

fn seconds(time: Time) -> String {
    format!("{:4}.{:06}", time.as_micros() / 1_000_000, time.as_micros() % 1_000_000)
}

impl Entry {
    pub fn new(caller: impl Into<Location>, number: u8, given: Registers) -> Self {
        Self { caller: caller.into(), number, name: "", file_name: None, given }
    }
}

impl Call {
    fn changes(&self, after: &Registers) -> String {
        let (given, mut changes) = (&self.entry.given, String::new());
        for ((name, after), (_, before)) in named(after).into_iter().zip(named(given)) {
            if after != before {
                write!(changes, " {name}={after:04X}").ok();
            }
        }
        for (name, before, after) in [("ZF", given.zero, after.zero), ("CF", given.carry, after.carry)] {
            if after != before {
                write!(changes, " {name}={}", u8::from(after)).ok();
            }
        }
        if changes.is_empty() { " done".into() } else { changes }
    }

    /// Whether `later` repeats this call, and so can replace it.
    fn is_outdated_by(&self, later: &Entry) -> bool {
        let Entry { caller, given, file_name, .. } = &self.entry;
        *caller == later.caller
            && given.ah() == later.given.ah()
            && *file_name == later.file_name
            && !matches!(self.outcome, Return::Failed(..))
    }

    fn line(&self, name_caller: NameCaller) -> String {
        let repeated = if self.is_repeated { " (repeated)" } else { "" };
        format!("{} {self}{repeated}{}", seconds(self.time), name_caller(self.entry.caller))
    }
}

/// The call with its arguments, then an arrow and the registers that it changed.
impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Entry { caller, number, name, file_name, given } = &self.entry;
        write!(f, "{caller} INT {number:02X}h")?;
        for (name, value) in named(given).into_iter().take(4) {
            write!(f, " {name}={value:04X}")?;
        }
        if !name.is_empty() {
            write!(f, " {name}")?;
        }
        if let Some(file_name) = file_name {
            write!(f, " \"{}\"", cp437::decode(file_name))?;
        }
        match &self.outcome {
            Return::NotYet => write!(f, " -> waiting"),
            Return::Done(after) => write!(f, " ->{}", self.changes(after)),
            Return::Failed(after, error) => write!(f, " ->{}, error: {error}", self.changes(after)),
            Return::Interrupted(after) => write!(f, " ->{}, Ctrl+C", self.changes(after)),
        }
    }
}

impl Log {
    pub fn new(is_tracing: bool) -> Self {
        Self { trace: is_tracing.then(String::new), ..Self::default() }
    }

    pub fn note_call(&mut self, time: Time, entry: Entry, outcome: Return) {
        let mut call = Call { time, entry, outcome, is_repeated: false };
        if self.trace.is_some() && !matches!(outcome, Return::NotYet) {
            self.add_to_trace(time, call.to_string());
        }
        if call.entry.name.is_empty() {
            self.latest_other = Some(call);
            return;
        }
        self.fault = None;
        let mut in_loop = (0..self.recent.len()).rev().take(MAX_LOOP);
        let outdated = in_loop.find(|&index| self.recent[index].is_outdated_by(&call.entry));
        if let Some(earlier) = outdated.and_then(|index| self.recent.remove(index)) {
            call.is_repeated = earlier.is_repeated || !matches!(earlier.outcome, Return::NotYet);
        } else if self.recent.len() == MAX_RECENT_CALLS {
            self.recent.pop_front();
        }
        self.recent.push_back(call);
    }

    /// An exception in protected mode, which the program may handle.
    pub fn note_exception(&mut self, time: Time, at: Location, description: &str) {
        if self.trace.is_some() {
            self.add_to_trace(time, format!("{at} {description}"));
        }
    }

    /// Repeats of the previous call with the same results are collapsed into one line.
    fn add_to_trace(&mut self, now: Time, call: String) {
        let Some(trace) = &mut self.trace else { return };
        let was_repeating = std::mem::replace(&mut self.is_repeating, call == self.last_call);
        if self.is_repeating && was_repeating {
            return;
        }
        let text = if self.is_repeating { "and again, until the next line" } else { &call };
        writeln!(trace, "{} {text}", seconds(now)).ok();
        self.last_call = call;
    }

    /// The last calls to DOS as lines of the trace, the latest last.
    pub fn recent_calls(&self, name_caller: NameCaller) -> Vec<String> {
        self.recent.iter().map(|call| call.line(name_caller)).collect()
    }

    /// The last call to the BIOS or a driver.
    pub fn latest_other_call(&self, name_caller: NameCaller) -> Option<String> {
        self.latest_other.as_ref().map(|call| call.line(name_caller))
    }

    /// The latest call of any kind.
    pub fn latest(&self) -> Option<&Entry> {
        let last_calls = self.latest_other.iter().chain(self.recent.back());
        last_calls.max_by_key(|call| call.time).map(|call| &call.entry)
    }

    /// `program` is at the instruction that has failed.
    pub fn note_crash(&mut self, error: &FatalError, program: Option<ProgramState>) {
        let name = program.and_then(|program| program.process).map(|(_, name)| format!("{name}: "));
        let reason = match error {
            FatalError::Instruction(_, reason) => reason.clone(),
            FatalError::NoMoreInput | FatalError::Restart => error.to_string(),
        };
        self.crashes.truncate(MAX_FAILURES - 1);
        self.crashes.push(Crash { message: format!("{}{error}", name.unwrap_or_default()), reason });
        self.crash_count += 1;
        self.ended = program;
    }

    /// Of too many, the first ones and the last are kept.
    pub fn note_failure(&mut self, failure: Failure) {
        self.has_recovered = false;
        self.failures.truncate(MAX_FAILURES - 1);
        self.failures.push(failure);
    }

    /// Each notice is given once.
    pub fn notify(&mut self, notice: String) {
        if self.given.len() < MAX_NOTICES && self.given.insert(notice.clone()) {
            self.notices.push(notice);
        }
    }
}
