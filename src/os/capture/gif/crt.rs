//! The frames of a GIF with `--crt`: what a window of a fixed size would show.

use super::canvas::{Size, frame_at};
use super::palette::Palette;
use crate::machine::Machine;
use crate::render::{Area, Renderer, rgb_bytes};

/// Three rows to each of 400 scan lines. With fewer, the gaps between the lines fade or make moire.
pub const SIZE: Size = (1_600, 1_200);

#[derive(Default)]
pub struct CrtFrames {
    renderer: Renderer,
    /// The pixels as of the last frame. Empty before the first.
    shown: Vec<u32>,
}

impl CrtFrames {
    /// The frame that shows what has changed, if anything has.
    pub fn update(&mut self, machine: &Machine) -> Option<gif::Frame<'static>> {
        let (scaler, areas) =
            machine.with_video(|video| self.renderer.draw(&video.picture_at(machine.now()), SIZE, true));
        let area = areas.into_iter().reduce(Area::joined)?;

        let (width, pixels) = (SIZE.0, scaler.pixels());
        let positions = || area.lines.clone().flat_map(|y| area.columns.clone().map(move |x| y * width + x));
        let is_new = |index: usize| self.shown.get(index) != Some(&pixels[index]);
        let new: Vec<u32> = positions().filter(|&index| is_new(index)).map(|index| pixels[index]).collect();
        if new.is_empty() {
            return None;
        }
        let palette = Palette::of(&new);
        let transparent = palette.colours.len() as u8;
        let buffer = positions()
            .map(|index| if is_new(index) { palette.index(pixels[index]) } else { transparent })
            .collect();
        pixels.clone_into(&mut self.shown);
        let colours = rgb_bytes(&[&palette.colours[..], &[0]].concat());
        Some(gif::Frame { transparent: Some(transparent), palette: Some(colours), ..frame_at(&area, buffer) })
    }
}
