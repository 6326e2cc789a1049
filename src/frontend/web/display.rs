//! The picture, scaled as in the window, in the form that a canvas takes.

use super::request::Reply;
use crate::render::{Area, Banner, Renderer};
use crate::session::Session;
use crate::session::player::Player;
use serde_json::json;

#[derive(Default)]
pub struct Display {
    size: (usize, usize),
    crt: bool,
    renderer: Renderer,
}

/// Converts a 0RGB pixel.
fn rgba(pixel: u32) -> [u8; 4] {
    (pixel << 8 | 0xFF).to_be_bytes()
}

impl Display {
    pub fn resize(&mut self, size: (usize, usize)) {
        self.size = size;
        self.renderer.invalidate();
    }

    pub fn draw(&mut self, session: &Session, player: &Player) -> Reply {
        if std::mem::replace(&mut self.crt, player.crt) != player.crt {
            self.renderer.invalidate();
        }
        self.renderer.set_inset(session.inset());
        let machine = session.visible_machine();
        let notice = player.banner(session).or(machine.program_notice().as_deref().map(Banner::at_top));
        let notice = notice.map(|notice| notice.placed(machine.geometry()));
        let overlay = notice.as_ref().map(|notice| notice as _);
        let (scaler, changes) = machine.with_video(|video| {
            self.renderer.draw(&video.live_picture(machine.now()).with_overlay(overlay), self.size, self.crt)
        });
        let (mut areas, mut pixels) = (Vec::new(), Vec::new());
        for Area { columns, lines } in changes {
            areas.push([columns.start, lines.start, columns.len(), lines.len()]);
            for line in lines {
                let row = &scaler.pixels()[line * scaler.window_size().0..][columns.clone()];
                pixels.extend(row.iter().map(|&pixel| rgba(pixel)));
            }
        }
        Reply { fields: json!({ "areas": areas }), bytes: pixels.into_flattened() }
    }
}
