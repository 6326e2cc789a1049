//! From a picture to pixels: the framebuffer, scaling, the CRT look, notices and PNG.

mod banner;
mod blocks;
mod crt;
mod framebuffer;
mod inset;
pub mod measure;
pub mod png;
pub mod printout;
mod renderer;
pub mod resize;
mod scaler;
mod vector;

pub use banner::{Banner, PlacedBanner};
pub use blocks::draw_blocks;
pub use framebuffer::{Area, Framebuffer};
pub use inset::{Fit, Inset};
pub use renderer::Renderer;
pub use scaler::Scaler;

/// A palette of 0RGB colours as bytes of red, green and blue.
pub fn rgb_bytes(palette: &[u32]) -> Vec<u8> {
    palette.iter().flat_map(|colour| colour.to_be_bytes().into_iter().skip(1)).collect()
}
