//! What the user is told of a binary's calls: the trace, the last few, and those that b800 does not support.

use super::frame::FatalError;
use crate::bios::Registers;
use crate::cp437;
use crate::hardware::clock::Time;
use crate::hardware::cpu::FarPointer;
use crate::vfs::error::DosError;
use std::collections::{BTreeSet, VecDeque};
use std::fmt::{self, Write};

/// A program that tries every number would bury the user in notices.
const MOST_NOTICES: usize = 40;
const MOST_RECENT_CALLS: usize = 10;
/// A loop of up to this many calls takes only their places among the recent ones.
const LONGEST_LOOP: usize = 3;

/// A call to DOS, the BIOS or a driver.
pub struct Entry {
    /// Where it returns to.
    pub caller: FarPointer,
    pub number: u8,
    /// Only the functions of DOS have one.
    pub name: &'static str,
    /// The file that it is about.
    pub subject: Option<Vec<u8>>,
    pub given: Registers,
}

/// How a call came out, with the registers after it.
#[derive(Clone, Copy)]
pub enum Return {
    NotYet,
    Done(Registers),
    Failed(Registers, DosError),
    BrokenOff(Registers),
}

struct Call {
    time: Time,
    entry: Entry,
    outcome: Return,
    is_repeated: bool,
}

#[derive(Default)]
pub struct Log {
    /// The lines that the host has yet to take, while it wants any.
    pub trace: Option<String>,
    last_call: String,
    is_repeating: bool,
    /// The last calls to DOS, and the last to anything else.
    recent: VecDeque<Call>,
    latest_other: Option<Call>,
    /// Why a binary was ended, and its registers then, until DOS is called again.
    pub fault: Option<(FatalError, Registers)>,
    pub notices: Vec<String>,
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
    pub fn new(caller: FarPointer, number: u8, given: Registers) -> Self {
        Self { caller, number, name: "", subject: None, given }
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

    /// Whether `later` says all that is worth keeping of this one.
    fn is_outdated_by(&self, later: &Entry) -> bool {
        let Entry { caller, given, subject, .. } = &self.entry;
        *caller == later.caller
            && given.ah() == later.given.ah()
            && *subject == later.subject
            && !matches!(self.outcome, Return::Failed(..))
    }

    fn line(&self) -> String {
        format!("{} {self}{}", seconds(self.time), if self.is_repeated { " (repeated)" } else { "" })
    }
}

/// The call with its arguments, and after the arrow what it has changed.
impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Entry { caller, number, name, subject, given } = &self.entry;
        write!(f, "{caller} INT {number:02X}h")?;
        for (name, value) in named(given).into_iter().take(4) {
            write!(f, " {name}={value:04X}")?;
        }
        if !name.is_empty() {
            write!(f, " {name}")?;
        }
        if let Some(subject) = subject {
            write!(f, " \"{}\"", cp437::decode(subject))?;
        }
        match &self.outcome {
            Return::NotYet => write!(f, " -> waiting"),
            Return::Done(after) => write!(f, " ->{}", self.changes(after)),
            Return::Failed(after, error) => write!(f, " ->{}, error: {error}", self.changes(after)),
            Return::BrokenOff(after) => write!(f, " ->{}, Ctrl+C", self.changes(after)),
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
        let mut in_loop = (0..self.recent.len()).rev().take(LONGEST_LOOP);
        let outdated = in_loop.find(|&index| self.recent[index].is_outdated_by(&call.entry));
        if let Some(earlier) = outdated.and_then(|index| self.recent.remove(index)) {
            call.is_repeated = earlier.is_repeated || !matches!(earlier.outcome, Return::NotYet);
        } else if self.recent.len() == MOST_RECENT_CALLS {
            self.recent.pop_front();
        }
        self.recent.push_back(call);
    }

    /// A call that is the same as the last one, results and all, is only marked.
    fn add_to_trace(&mut self, now: Time, call: String) {
        let Some(trace) = &mut self.trace else { return };
        let was_repeating = std::mem::replace(&mut self.is_repeating, call == self.last_call);
        let text = match self.is_repeating {
            true if was_repeating => return,
            true => "and again, until the next line",
            false => &call,
        };
        writeln!(trace, "{} {text}", seconds(now)).ok();
        self.last_call = call;
    }

    /// The last calls to DOS as lines of the trace, the latest last.
    pub fn recent_calls(&self) -> Vec<String> {
        self.recent.iter().map(Call::line).collect()
    }

    /// The last call to the BIOS or a driver.
    pub fn latest_other_call(&self) -> Option<String> {
        self.latest_other.as_ref().map(Call::line)
    }

    /// The latest call of any kind.
    pub fn latest(&self) -> Option<&Entry> {
        self.latest_other
            .iter()
            .chain(self.recent.back())
            .max_by_key(|call| call.time)
            .map(|call| &call.entry)
    }

    /// Each notice is given once.
    pub fn notify(&mut self, notice: String) {
        if self.given.len() < MOST_NOTICES && self.given.insert(notice.clone()) {
            self.notices.push(notice);
        }
    }
}
