//! Drawing, sound and states, opened to `benches/`. It is not part of the public API and may change at any time.

use super::Area;
pub use super::Renderer;
use crate::Error;
use crate::hardware::video::Phase;
use crate::machine::Machine;
use crate::machine::state::State;

/// Does what a window of that width and height does for each frame, short of sending it to the display.
pub fn draw(renderer: &mut Renderer, machine: &Machine, window: (usize, usize), crt: bool) {
    machine.with_video(|video| renderer.draw(&video.picture(Phase::LIT), window, crt));
}

/// Updates only the framebuffer, and returns its width and height.
pub fn draw_unscaled(renderer: &mut Renderer, machine: &Machine) -> (usize, usize) {
    machine.with_video(|video| renderer.framebuffer.update(&video.picture(Phase::LIT)));
    (renderer.framebuffer.width(), renderer.framebuffer.height())
}

/// Scales all of what [`draw`] has drawn again.
pub fn scale_all(Renderer { framebuffer, scaler, .. }: &mut Renderer) {
    if let Some(scaler) = scaler {
        scaler.draw(framebuffer.dots(), &Area::whole((framebuffer.width(), framebuffer.height())));
    }
}

/// Turns the generation of samples on or off, and returns those that have been generated.
pub fn listen(machine: &mut Machine, is_listening: bool) -> Vec<i16> {
    machine.listen(is_listening);
    machine.take_sound()
}

/// The bytes of a state's file.
pub fn save_state(machine: &Machine) -> Result<Vec<u8>, Error> {
    machine.with_state(|state| state.encode())
}

/// Goes on from what [`save_state`] gave.
pub fn load_state(machine: &mut Machine, file: &[u8]) -> Result<(), Error> {
    machine.restore(State::decode(file)?, Default::default())
}
