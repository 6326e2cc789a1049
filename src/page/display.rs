//! The picture, scaled as in the window, in the form that a canvas takes.

use super::request::Reply;
use crate::machine::Machine;
use crate::render::{Area, Banner, Framebuffer, Scaler};
use serde_json::json;

#[derive(Default)]
pub struct Display {
    size: (usize, usize),
    crt: bool,
    framebuffer: Framebuffer<u32>,
    /// `None` when the whole canvas has to be drawn afresh.
    scaler: Option<Scaler>,
}

/// From 0RGB.
fn rgba(pixel: u32) -> [u8; 4] {
    (pixel << 8 | 0xFF).to_be_bytes()
}

impl Display {
    pub fn resize(&mut self, size: (usize, usize)) {
        (self.size, self.scaler) = (size, None);
    }

    pub fn set_crt(&mut self, crt: bool) {
        (self.crt, self.scaler) = (crt, None);
    }

    pub fn draw(&mut self, machine: &Machine) -> Reply {
        let notice = machine.pc().view().notice.as_deref().map(Banner::at_top);
        let notice = notice.map(|notice| notice.placed(machine.geometry()));
        let overlay = notice.as_ref().map(|notice| notice as _);
        let mut changes = machine
            .with_video(|video| self.framebuffer.update(&video.live_picture(machine.now()).under(overlay)));
        let source = (self.framebuffer.width(), self.framebuffer.height());
        self.scaler.take_if(|scaler| !scaler.fits(source, self.size));
        if self.scaler.is_none() {
            changes = vec![Area::whole(source)];
        }
        let scaler = self.scaler.get_or_insert_with(|| Scaler::new(source, self.size, self.crt));
        let (mut areas, mut pixels) = (Vec::new(), Vec::new());
        for change in &changes {
            let Area { columns, lines } = scaler.draw(self.framebuffer.dots(), change);
            areas.push([columns.start, lines.start, columns.len(), lines.len()]);
            for line in lines {
                let row = &scaler.pixels()[line * scaler.window_size().0..][columns.clone()];
                pixels.extend(row.iter().map(|&pixel| rgba(pixel)));
            }
        }
        Reply { fields: json!({ "areas": areas }), bytes: pixels.into_flattened() }
    }
}
