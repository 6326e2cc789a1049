//! The desktop where minifb is all there is: Windows and macOS. It has no fullscreen and no grab.

use super::{Fallible, News};
use crate::hardware::keyboard::Scancode;
use crate::host::live::Descriptor;
use crate::render::{Area, Scaler};

pub struct Desktop;

impl Desktop {
    pub fn of(_: &minifb::Window) -> Fallible<Self> {
        Ok(Self)
    }

    pub fn is_viewable(&self) -> bool {
        true
    }

    pub fn take_focus(&self) -> Fallible<()> {
        Ok(())
    }

    /// The window stays on top in the corner, for the user to maximise.
    pub fn set_fullscreen(&mut self, window: &mut minifb::Window, on: bool) -> Fallible<()> {
        window.topmost(on);
        window.set_position(0, 0);
        Ok(())
    }

    pub fn lock_down(&self) {}

    pub fn news(&self) -> News {
        News::default()
    }

    /// Nothing to sleep on, so the loop polls.
    pub fn descriptors(&self) -> Option<Vec<Descriptor>> {
        Some(Vec::new())
    }

    pub fn show(&self, window: &mut minifb::Window, scaler: &Scaler, _: &[Area]) -> Fallible<()> {
        let (width, height) = scaler.window_size();
        Ok(window.update_with_buffer(scaler.pixels(), width, height)?)
    }
}

pub fn chord_probe(_: &[Scancode]) -> Option<Box<dyn Fn() -> bool + Send>> {
    None
}
