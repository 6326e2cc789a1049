//! A framebuffer and its scaler, kept in step with the mode and the window.

use super::{Area, Framebuffer, Scaler};
use crate::hardware::video::Picture;

#[derive(Default)]
pub struct Renderer {
    framebuffer: Framebuffer<u32>,
    /// `None` when the whole window has to be drawn afresh.
    scaler: Option<Scaler>,
}

impl Renderer {
    /// For a window that has lost its pixels, or whose CRT look has been switched.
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
