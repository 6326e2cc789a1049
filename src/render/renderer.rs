//! A framebuffer and its scaler, kept in step with the mode and the window.

use super::{Area, Framebuffer, Inset, Scaler};
use crate::hardware::video::Picture;

/// Turns pictures into a window's pixels, redrawing only what has changed.
#[derive(Default)]
pub struct Renderer {
    pub(super) framebuffer: Framebuffer<u32>,
    /// `None` when the whole window has to be redrawn.
    pub(super) scaler: Option<Scaler>,
    inset: Option<Inset>,
}

impl Renderer {
    /// Forces a full redraw, for a window that has lost its pixels, or whose CRT look has been switched.
    pub fn invalidate(&mut self) {
        self.scaler = None;
    }

    /// The inset stays until it is replaced.
    pub fn set_inset(&mut self, inset: Option<Inset>) {
        if self.inset != inset {
            self.inset = inset;
            self.invalidate();
        }
    }

    /// Gives the scaler with the window's pixels, and the areas of the window that have changed.
    pub fn draw(&mut self, picture: &Picture, window: (usize, usize), crt: bool) -> (&Scaler, Vec<Area>) {
        let changes = self.framebuffer.update(picture);
        let (source, dots) = ((self.framebuffer.width(), self.framebuffer.height()), self.framebuffer.dots());
        let (scaler, mut areas) = match self.scaler.take().filter(|scaler| scaler.fits(source, window)) {
            Some(scaler) => {
                let scaler = self.scaler.insert(scaler);
                let areas = changes.iter().map(|area| scaler.draw(dots, area)).collect();
                (scaler, areas)
            }
            None => {
                let scaler = self.scaler.insert(Scaler::new(source, window, crt));
                scaler.draw(dots, &Area::whole(source));
                let whole = Area::whole(scaler.window_size());
                (scaler, vec![whole])
            }
        };
        if let Some(inset) = self.inset.as_ref().filter(|_| !areas.is_empty()) {
            areas.push(inset.draw(scaler));
        }
        (scaler, areas)
    }
}
