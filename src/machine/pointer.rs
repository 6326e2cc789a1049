//! What a live front end needs to know in order to pass on the host's pointer.

use super::{Input, Machine};
use crate::hardware::mouse::Report;

/// How the running program uses the mouse.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum MouseUse {
    #[default]
    Nothing,
    Text,
    /// The guest draws its own pointer.
    Graphics,
}

impl MouseUse {
    pub fn of(machine: &Machine) -> Self {
        if !machine.wants_mouse() {
            return Self::Nothing;
        }
        if machine.geometry().is_graphics { Self::Graphics } else { Self::Text }
    }
}

/// Converts a mouse report to an input. If no program uses the mouse, only button releases are passed on, so
/// that moving it neither wakes the machine nor fills a recording.
pub fn input_for(machine: &Machine, report: Report, is_open: bool) -> Option<Input> {
    let old = machine.mouse();
    let is_taken = is_open && machine.wants_mouse();
    let new = if is_taken { report } else { Report { buttons: old.buttons & report.buttons, ..old } };
    (new != old).then_some(Input::Mouse(new))
}
