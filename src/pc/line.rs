//! Serial lines to the outside: incoming calls, and calls that a program makes.
//!
//! Flow control reaches a program only as input events, so a recording replays the run. Unless a Rust program answers
//! calls, the first line is connected to COM1.

use super::{Pc, System};
use crate::dos::console::Console;
use std::collections::{BTreeMap, VecDeque};

pub type LineId = u32;

/// Incoming calls have IDs below this, given by the host. Outgoing calls are numbered from here.
pub const FIRST_DIALLED: LineId = 1_000_000_000;
pub const COM1_LINE: LineId = 1;
/// Bytes that a line holds in each direction. More are lost, as on a real serial port.
pub const LINE_BUFFER: usize = 1 << 20;

/// Something that happened at the far end of a line. It is input, so a recording holds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LineEvent {
    /// A call has come in, or a dialled call was answered.
    Opened(LineId),
    Received(LineId, Vec<u8>),
    /// Whether the far end wants its typing echoed, as it does at first.
    Echo(LineId, bool),
    /// Whether the far end has fallen behind with the output. Only COM1 waits for it.
    Stalled(LineId, bool),
    /// The caller came through a BBS, where he has this user name.
    User(LineId, String),
    /// The line dropped or a dialled call failed, for this reason.
    /// An empty reason means that the far end has only closed its sending side, and may still receive.
    Closed(LineId, String),
}

impl LineEvent {
    fn line(&self) -> LineId {
        use LineEvent::*;
        let (Opened(id) | Received(id, _) | Echo(id, _) | Stalled(id, _) | User(id, _) | Closed(id, _)) =
            self;
        *id
    }
}

#[derive(Default)]
pub struct LineState {
    pub received: VecDeque<u8>,
    /// Output that the host has not taken yet.
    pub sent: Vec<u8>,
    pub is_open: bool,
    pub refuses_echo: bool,
    pub user: Option<String>,
    /// Why the far end is gone, once it is.
    pub dropped: Option<String>,
    /// The program has hung up. The host sends what is left and closes the connection.
    pub hung_up: bool,
    /// The address that the host is to connect this line to.
    pub dial: Option<String>,
}

/// Every line of the machine.
#[derive(Default)]
pub struct Lines {
    pub states: BTreeMap<LineId, LineState>,
    /// Whether a program has ever polled for a call.
    pub is_answered: bool,
    ringing: VecDeque<LineId>,
    calls_made: LineId,
}

impl LineState {
    fn send(&mut self, bytes: &[u8]) {
        self.sent.extend(&bytes[..bytes.len().min(LINE_BUFFER - self.sent.len())]);
    }
}

impl System {
    fn is_com1_on_line(&self) -> bool {
        !self.lines.is_answered && !matches!(self.peripherals.console, Console::Serial(_))
    }

    pub fn apply_line_event(&mut self, event: LineEvent) {
        if event.line() != COM1_LINE || !self.is_com1_on_line() {
            return self.lines.apply(event);
        }
        self.board.bus.devices.change_serial(|port, now| match &event {
            LineEvent::Opened(_) => port.answer(now),
            LineEvent::Received(_, bytes) => {
                if !port.has_modem() {
                    port.answer(now);
                }
                port.receive(&bytes[..bytes.len().min(LINE_BUFFER.saturating_sub(port.unread()))], now);
            }
            LineEvent::Stalled(_, is_stalled) => port.stall(*is_stalled, now),
            LineEvent::Closed(..) => port.hang_up(now),
            LineEvent::Echo(..) | LineEvent::User(..) => {}
        });
        // Until a binary has run, the call may be meant for a Rust program that has not answered yet.
        if !(self.board.has_dos() && matches!(event, LineEvent::Received(..))) {
            self.lines.apply(event);
        }
    }

    /// Sends a byte that has left COM1 to the caller on it, if there is one.
    pub fn pass_to_caller(&mut self, byte: u8) {
        if self.board.bus.devices.serial.has_modem() && self.is_com1_on_line() {
            self.lines.states.entry(COM1_LINE).or_default().send(&[byte]);
        }
    }
}

impl Lines {
    pub fn take_sent(&mut self, id: LineId) -> Vec<u8> {
        self.states.get_mut(&id).map(|line| std::mem::take(&mut line.sent)).unwrap_or_default()
    }

    fn apply(&mut self, event: LineEvent) {
        let id = event.line();
        match (event, self.states.get_mut(&id)) {
            (LineEvent::Opened(_), Some(line)) => line.is_open = true,
            (LineEvent::Opened(_), None) => {
                self.ringing.push_back(id);
                self.states.insert(id, LineState { is_open: true, ..LineState::default() });
            }
            (LineEvent::Received(_, bytes), Some(line)) if !line.hung_up => {
                line.received.extend(bytes.iter().take(LINE_BUFFER - line.received.len()));
            }
            (LineEvent::Echo(_, is_wanted), Some(line)) => line.refuses_echo = !is_wanted,
            (LineEvent::User(_, name), Some(line)) => line.user = Some(name),
            (LineEvent::Closed(..), _) if self.ringing.contains(&id) => {
                self.ringing.retain(|&other| other != id);
                self.states.remove(&id);
            }
            (LineEvent::Closed(_, reason), Some(line)) => line.dropped = Some(reason),
            _ => {}
        }
    }
}

/// A program's end of a line. Dropping it hangs up.
pub struct Line {
    pc: Pc,
    id: LineId,
}

impl Line {
    fn with<T>(&self, act: impl FnOnce(&mut LineState) -> T) -> Option<T> {
        self.pc.system().lines.states.get_mut(&self.id).map(act)
    }

    /// All that has arrived since the last call.
    pub fn receive(&self) -> VecDeque<u8> {
        self.with(|line| std::mem::take(&mut line.received)).unwrap_or_default()
    }

    pub fn send(&self, bytes: &[u8]) {
        self.with(|line| line.send(bytes));
    }

    pub fn is_open(&self) -> bool {
        self.with(|line| line.is_open).unwrap_or_default()
    }

    /// The caller's own terminal shows what is typed, as a telnet client in line mode does.
    pub fn refuses_echo(&self) -> bool {
        self.with(|line| line.refuses_echo).unwrap_or_default()
    }

    /// The name of [`LineEvent::User`], once there has been one.
    pub fn user(&self) -> Option<String> {
        self.with(|line| line.user.clone()).flatten()
    }

    /// The reason of [`LineEvent::Closed`], once there has been one.
    pub fn dropped(&self) -> Option<String> {
        self.with(|line| line.dropped.clone()).flatten()
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.with(|line| line.hung_up = true);
    }
}

impl Pc {
    /// Answers the next caller, if one waits.
    pub(crate) fn poll_caller(&self) -> Option<Line> {
        let lines = &mut self.system().lines;
        lines.is_answered = true;
        lines.ringing.pop_front().map(|id| Line { pc: self.clone(), id })
    }

    /// Asks the host to connect to `HOST:PORT`. The line then opens or drops.
    pub(crate) fn dial(&self, address: &str) -> Line {
        let lines = &mut self.system().lines;
        let id = FIRST_DIALLED + lines.calls_made;
        lines.calls_made += 1;
        lines.states.insert(id, LineState { dial: Some(address.into()), ..LineState::default() });
        Line { pc: self.clone(), id }
    }

    /// The speed of the machine's serial lines.
    pub(crate) fn baud(&self) -> u32 {
        self.board().bus.devices.serial.baud()
    }
}
