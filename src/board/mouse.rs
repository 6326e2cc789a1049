//! Passing the mouse's reports to its driver.

use super::Board;
use crate::hardware::mouse::{MousePosition, Report};

/// How many mickeys wide and high the picture is for a Rust program, as for the driver after a reset.
const PICTURE_MICKEYS: [i32; 2] = [640, 400];

impl Board {
    /// Whether moving the mouse or clicking could make a difference.
    pub fn wants_mouse(&self) -> bool {
        let is_driver_in_use = self.kernel.as_ref().is_some_and(|kernel| kernel.drivers.mouse.is_in_use());
        self.bus.devices.mouse.is_awaited || (is_driver_in_use && !self.is_parked())
    }

    pub fn steers_by_motion(&self) -> bool {
        let is_steering = self.kernel.as_ref().is_some_and(|kernel| kernel.drivers.mouse.steers_by_motion());
        is_steering && self.wants_mouse() && !self.is_parked()
    }

    /// A Rust program knows only positions, so for it the motion becomes one.
    pub fn move_mouse_by(&mut self, mickeys: [i16; 2]) {
        if self.is_parked() {
            let latest = self.bus.devices.mouse.latest();
            let moved = |from: u16, axis: usize| {
                let distance = (i32::from(mickeys[axis]) << 16) / PICTURE_MICKEYS[axis];
                (i32::from(from) + distance).clamp(0, u16::MAX.into()) as u16
            };
            let place = MousePosition { x: moved(latest.place.x, 0), y: moved(latest.place.y, 1) };
            self.bus.devices.mouse.send(Report { place, ..latest });
        } else if let Some(kernel) = &mut self.kernel {
            kernel.drivers.mouse.note_motion(mickeys, &mut self.bus);
        }
    }

    /// A binary's event handlers are not called while a Rust program runs.
    pub(super) fn deliver_mouse_report(&mut self) {
        let (now, may_interrupt) = (self.now(), !self.is_parked());
        let before = self.bus.devices.mouse.deliver(now);
        let Some(kernel) = &mut self.kernel else { return };
        if let Some(before) = before {
            kernel.drivers.mouse.note_report(before, may_interrupt, &mut self.bus);
        }
        kernel.drivers.mouse.remove_hidden_pointer(&mut self.bus);
    }

    pub fn notify_mouse_of_video_call(&mut self, has_set_mode: bool) {
        if let Some(kernel) = &mut self.kernel {
            kernel.drivers.mouse.note_video_call(has_set_mode, &mut self.bus);
        }
    }
}
