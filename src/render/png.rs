//! The framebuffer as PNG.

use super::Framebuffer;
use crate::machine::Machine;
use png::{BitDepth, ColorType, Compression, Decoder, Encoder, Filter, Transformations};

/// A picture of 0RGB dots.
#[derive(PartialEq)]
pub struct Image {
    pub width: usize,
    pub dots: Vec<u32>,
}

fn encoder(
    out: &mut Vec<u8>,
    width: usize,
    height: usize,
    colour: ColorType,
) -> Encoder<'static, &mut Vec<u8>> {
    let mut encoder = Encoder::new(out, width as u32, height as u32);
    encoder.set_color(colour);
    encoder
}

fn finish(encoder: Encoder<&mut Vec<u8>>, data: &[u8]) {
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(data));
    written.expect("the data fits the header, and memory takes every write");
}

/// Two dots to a byte. That is done in place, since fresh pages cost more than the packing.
fn packed(mut dots: Vec<u8>) -> Vec<u8> {
    const STRETCH: usize = 4_096;
    let mut bytes = Vec::with_capacity(STRETCH / 2);
    for start in (0..dots.len()).step_by(STRETCH) {
        let pairs = dots[start..dots.len().min(start + STRETCH)].as_chunks().0;
        bytes.clear();
        bytes.extend(pairs.iter().map(|[left, right]| left << 4 | right));
        dots[start / 2..][..bytes.len()].copy_from_slice(&bytes);
    }
    dots.truncate(dots.len() / 2);
    dots
}

/// Four bits a dot, or eight for more than sixteen colours. `small` takes longer, and is for files that are kept.
pub fn encode(framebuffer: Framebuffer<u8>, small: bool) -> Vec<u8> {
    let mut out = Vec::new();
    let mut encoder = encoder(&mut out, framebuffer.width(), framebuffer.height(), ColorType::Indexed);
    encoder.set_palette(super::rgb_bytes(framebuffer.palette()));
    encoder.set_compression(if small { Compression::High } else { Compression::Fast });
    encoder.set_filter(if small { Filter::NoFilter } else { Filter::Up });
    if framebuffer.palette().len() > 16 || !framebuffer.width().is_multiple_of(2) {
        finish(encoder, framebuffer.dots());
    } else {
        encoder.set_depth(BitDepth::Four);
        finish(encoder, &packed(framebuffer.into_dots()));
    }
    out
}

/// The screen at this instant.
pub fn screenshot(machine: &Machine) -> Vec<u8> {
    encode(machine.with_video(|video| Framebuffer::of(&video.picture(video.phase(machine.now())))), false)
}

impl Image {
    pub fn encode(&self) -> Vec<u8> {
        let mut out = Vec::new();
        finish(
            encoder(&mut out, self.width, self.dots.len() / self.width, ColorType::Rgb),
            &super::rgb_bytes(&self.dots),
        );
        out
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, png::DecodingError> {
        let mut decoder = Decoder::new(std::io::Cursor::new(bytes));
        decoder.set_transformations(Transformations::normalize_to_color8());
        let mut reader = decoder.read_info()?;
        let size = reader.output_buffer_size().filter(|&size| size <= 64 << 20);
        let mut data = vec![0; size.ok_or(png::DecodingError::LimitsExceeded)?];
        let frame = reader.next_frame(&mut data)?;
        let dot = |samples: &[u8]| match *samples {
            [red, green, blue, ..] => u32::from_be_bytes([0, red, green, blue]),
            _ => u32::from(samples[0]) * 0x01_0101,
        };
        let dots = data[..frame.buffer_size()].chunks(frame.color_type.samples()).map(dot).collect();
        Ok(Self { width: frame.width as usize, dots })
    }
}
