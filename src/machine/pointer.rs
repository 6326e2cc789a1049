//! What a live front end needs to know in order to pass on the host's pointer.

use super::{Input, Machine};
use crate::hardware::mouse::Report;
use crate::hardware::video::Video;

/// What the machine makes of the mouse.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum MouseUse {
    #[default]
    Nothing,
    Text,
    /// The picture has a pointer of its own.
    Graphics,
}

impl MouseUse {
    pub fn of(machine: &Machine) -> Self {
        match machine.wants_mouse() {
            false => Self::Nothing,
            true if machine.with_video(Video::geometry).is_graphics => Self::Graphics,
            true => Self::Text,
        }
    }
}

/// The input that a report makes. A mouse that nothing takes only lets go of its buttons, so it neither
/// wakes the machine nor fills a recording.
pub fn input_for(machine: &Machine, report: Report, is_open: bool) -> Option<Input> {
    let old = machine.mouse();
    let is_taken = is_open && machine.wants_mouse();
    let new = if is_taken { report } else { Report { buttons: old.buttons & report.buttons, ..old } };
    (new != old).then_some(Input::Mouse(new))
}
