//! The host's end of the machine's serial lines. What the host sends goes in as [`super::Input::Line`].

use super::Machine;
use crate::pc::line::{FIRST_DIALLED, LINE_BUFFER, LineId};

/// The state of COM1, as the remote caller sees it.
pub(crate) struct PortStatus {
    /// Whether a program has touched the port.
    pub is_used: bool,
    pub has_carrier: bool,
    /// Whether there was a call, and it has ended.
    pub has_hung_up: bool,
    /// Bytes received that the program has yet to read.
    pub unread: usize,
}

impl Machine {
    pub(crate) fn com1(&self) -> PortStatus {
        let port = &self.pc.view().board.bus.devices.serial;
        PortStatus {
            is_used: port.is_used,
            has_carrier: port.has_caller(),
            has_hung_up: port.has_modem() && !port.has_caller(),
            unread: port.unread() + port.unread_in_driver,
        }
    }

    /// Whether a Rust program answers the lines.
    pub(crate) fn is_answering(&self) -> bool {
        self.pc.view().lines.is_answered
    }

    /// Whether a call that the machine placed is ringing or connected.
    pub(crate) fn has_outgoing_call(&self) -> bool {
        self.pc.view().lines.states.range(FIRST_DIALLED..).any(|(_, line)| line.dropped.is_none())
    }

    /// The calls that the host has yet to place, with their addresses.
    pub(crate) fn take_dial_requests(&mut self) -> Vec<(LineId, String)> {
        let lines = &mut self.pc.system().lines.states;
        lines.range_mut(FIRST_DIALLED..).filter_map(|(&id, line)| Some((id, line.dial.take()?))).collect()
    }

    /// Whether a program still holds the line.
    pub(crate) fn is_line_in_use(&self, id: LineId) -> bool {
        self.pc.view().lines.states.get(&id).is_some_and(|line| !line.hung_up)
    }

    /// Whether the host should stop reading from the peer until the program has caught up.
    pub(crate) fn is_line_congested(&self, id: LineId) -> bool {
        self.pc.view().lines.states.get(&id).is_some_and(|line| line.received.len() > LINE_BUFFER / 2)
    }

    pub(crate) fn take_line_output(&mut self, id: LineId) -> Vec<u8> {
        self.pc.system().lines.take_sent(id)
    }

    /// Forgets the lines that programs have hung up. Their output must have been taken.
    pub(crate) fn remove_closed_lines(&mut self) {
        self.pc.system().lines.states.retain(|_, line| !line.hung_up);
    }
}
