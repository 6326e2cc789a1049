//! The frames of a GIF with `--crt`: what a window of a fixed size would show.

use super::canvas::{Size, frame_at};
use super::palette::Palette;
use crate::machine::Machine;
use crate::render::{Area, Renderer, rgb_bytes};

/// Three rows to each of 400 scan lines. With fewer, the gaps between the lines fade or make moire.
pub const SIZE: Size = (1_600, 1_200);

#[derive(Default)]
pub struct Tube {
    renderer: Renderer,
    /// The pixels as of the last frame. Empty before the first.
    shown: Vec<u32>,
}

impl Tube {
    /// The frame that shows what has changed, if anything has.
    pub fn update(&mut self, machine: &Machine) -> Option<gif::Frame<'static>> {
        let (scaler, areas) = machine
            .with_video(|video| self.renderer.draw(&video.picture(video.phase(machine.now())), SIZE, true));
        let area = areas.into_iter().reduce(Area::joined)?;

        let (width, pixels) = (SIZE.0, scaler.pixels());
        let places = || area.lines.clone().flat_map(|y| area.columns.clone().map(move |x| y * width + x));
        let is_new = |place: usize| self.shown.get(place) != Some(&pixels[place]);
        let new: Vec<u32> = places().filter(|&place| is_new(place)).map(|place| pixels[place]).collect();
        if new.is_empty() {
            return None;
        }
        let palette = Palette::of(&new);
        let transparent = palette.colours.len() as u8;
        let buffer = places()
            .map(|place| if is_new(place) { palette.index(pixels[place]) } else { transparent })
            .collect();
        pixels.clone_into(&mut self.shown);
        let colours = rgb_bytes(&[&palette.colours[..], &[0]].concat());
        Some(gif::Frame { transparent: Some(transparent), palette: Some(colours), ..frame_at(&area, buffer) })
    }
}
