//! Drawing and states, opened to `benches/`. It is no part of the public API and may change at any time.

use super::{Area, Framebuffer, Scaler};
use crate::Error;
use crate::hardware::video::Phase;
use crate::machine::Machine;
use crate::machine::state::State;

/// What a window does for each frame, short of sending it to the display.
pub struct Drawing {
    framebuffer: Framebuffer<u32>,
    scaler: Scaler,
}

impl Drawing {
    /// For the mode that the machine is in, and a window of that width and height.
    pub fn new(machine: &Machine, window: (usize, usize), crt: bool) -> Self {
        let framebuffer = machine.with_video(|video| Framebuffer::of(&video.picture(Phase::LIT)));
        Self { scaler: Scaler::new((framebuffer.width(), framebuffer.height()), window, crt), framebuffer }
    }

    /// The mode's width and height.
    pub fn size(&self) -> (usize, usize) {
        (self.framebuffer.width(), self.framebuffer.height())
    }

    /// Draws what changed, and scales it too if `scale` is set.
    pub fn draw(&mut self, machine: &Machine, scale: bool) {
        let changes = machine.with_video(|video| self.framebuffer.update(&video.picture(Phase::LIT)));
        for area in changes.iter().filter(|_| scale) {
            self.scaler.draw(self.framebuffer.dots(), area);
        }
    }

    /// Scales the whole framebuffer.
    pub fn scale_all(&mut self) {
        self.scaler.draw(self.framebuffer.dots(), &Area::whole(self.size()));
    }
}

/// The bytes of a state's file.
pub fn save_state(machine: &Machine) -> Result<Vec<u8>, Error> {
    machine.with_state(|state| state.encode())
}

/// Goes on from what [`save_state`] gave.
pub fn load_state(machine: &mut Machine, file: &[u8]) -> Result<(), Error> {
    machine.restore(State::decode(file)?)
}
