//! Serial lines to the world outside: callers who ring in, and calls that a program makes.

use super::Pc;
use std::collections::{BTreeMap, VecDeque};

pub type LineId = u32;

/// Something that happened at the far end of a line. It is input, so a recording holds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LineEvent {
    /// A caller rings in, or a dialled call is answered.
    Opened(LineId),
    Received(LineId, Vec<u8>),
    /// The line dropped or a dialled call failed, for this reason.
    Closed(LineId, String),
}

#[derive(Default)]
pub struct LineState {
    pub received: VecDeque<u8>,
    /// Bytes that the host has yet to take.
    pub sent: Vec<u8>,
    pub is_open: bool,
    /// Why the far end is gone, once it is.
    pub dropped: Option<String>,
    /// The program has let go of the line; the host sends what is left and closes it.
    pub hung_up: bool,
    /// The address that the host is to connect this line to.
    pub dial: Option<String>,
}

/// Every line of the machine.
#[derive(Default)]
pub struct Lines {
    pub states: BTreeMap<LineId, LineState>,
    ringing: VecDeque<LineId>,
}

impl Lines {
    pub fn apply(&mut self, event: LineEvent) {
        match event {
            LineEvent::Opened(id) => {
                if !self.states.contains_key(&id) {
                    self.ringing.push_back(id);
                }
                self.states.entry(id).or_default().is_open = true;
            }
            LineEvent::Received(id, bytes) => {
                self.states.entry(id).and_modify(|line| line.received.extend(bytes));
            }
            LineEvent::Closed(id, reason) => {
                self.states.entry(id).and_modify(|line| line.dropped = Some(reason));
            }
        }
    }
}

impl Pc {
    /// The next caller who waits to be answered.
    pub(crate) fn poll_caller(&self) -> Option<LineId> {
        self.system().lines.ringing.pop_front()
    }
}
