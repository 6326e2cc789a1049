//! A framebuffer and its scaler, kept in step with the mode and the window.

use super::{Area, Framebuffer, Scaler};
use crate::hardware::video::Picture;

/// Turns pictures into a window's pixels, redrawing only what has changed.
#[derive(Default)]
pub struct Renderer {
    pub(super) framebuffer: Framebuffer<u32>,
    /// `None` when the whole window has to be redrawn.
    pub(super) scaler: Option<Scaler>,
}

impl Renderer {
    /// Forces a full redraw, for a window that has lost its pixels, or whose CRT look has been switched.
    pub fn invalidate(&mut self) {
        self.scaler = None;
    }

    /// Gives the scaler with the window's pixels, and the areas of the window that have changed.
    pub fn draw(&mut self, picture: &Picture, window: (usize, usize), crt: bool) -> (&Scaler, Vec<Area>) {
        let changes = self.framebuffer.update(picture);
        let (source, dots) = ((self.framebuffer.width(), self.framebuffer.height()), self.framebuffer.dots());
        match self.scaler.take().filter(|scaler| scaler.fits(source, window)) {
            Some(scaler) => {
                let scaler = self.scaler.insert(scaler);
                let areas = changes.iter().map(|area| scaler.draw(dots, area)).collect();
                (scaler, areas)
            }
            None => {
                let scaler = self.scaler.insert(Scaler::new(source, window, crt));
                scaler.draw(dots, &Area::whole(source));
                (scaler, vec![Area::whole(scaler.window_size())])
            }
        }
    }
}
