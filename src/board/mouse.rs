//! Passing the mouse's reports to its driver.

use super::Board;

impl Board {
    /// Whether moving the mouse or clicking could make a difference.
    pub fn wants_mouse(&self) -> bool {
        let is_driver_in_use = self.kernel.as_ref().is_some_and(|kernel| kernel.drivers.mouse.is_in_use());
        self.bus.devices.mouse.is_awaited || (is_driver_in_use && !self.is_parked())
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
