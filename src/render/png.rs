//! The framebuffer as PNG.

use super::framebuffer::{Framebuffer, draw_in_bands};
use crate::hardware::video::Palette;
use crate::machine::Machine;
use png::{BitDepth, ColorType, Compression, Decoder, Encoder, Filter, Transformations};
use std::borrow::Cow;
use std::io::Write;

const CANNOT_FAIL: &str = "the data fits the header, and writing to memory cannot fail";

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
    written.expect(CANNOT_FAIL);
}

/// Gives the encoder its palette. Returns whether two dots share a byte, as they do with up to 16 colours.
fn set_palette(encoder: &mut Encoder<&mut Vec<u8>>, palette: &Palette, width: usize) -> bool {
    let is_packed = palette.len() <= 16 && width.is_multiple_of(2);
    encoder.set_palette(super::rgb_bytes(palette));
    encoder.set_depth(if is_packed { BitDepth::Four } else { BitDepth::Eight });
    is_packed
}

fn image_data(dots: &[u8], is_packed: bool) -> Cow<'_, [u8]> {
    if !is_packed {
        return dots.into();
    }
    // Whole words, which the compiler turns into vector code.
    let words = dots.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair));
    words.map(|word| (word << 4 | word >> 8) as u8).collect()
}

/// A small file, which is slow to make.
pub fn encode(framebuffer: &Framebuffer<u8>) -> Vec<u8> {
    let mut out = Vec::new();
    let mut encoder = encoder(&mut out, framebuffer.width(), framebuffer.height(), ColorType::Indexed);
    let is_packed = set_palette(&mut encoder, framebuffer.palette(), framebuffer.width());
    encoder.set_compression(Compression::High);
    encoder.set_filter(Filter::NoFilter);
    finish(encoder, &image_data(framebuffer.dots(), is_packed));
    out
}

/// The screen at this instant, as a file that is quick to make.
pub fn screenshot(machine: &Machine) -> Vec<u8> {
    machine.with_video(|video| {
        let picture = video.picture_at(machine.now());
        let style = &picture.style;
        let mut out = Vec::new();
        let mut encoder = encoder(&mut out, style.width, style.height, ColorType::Indexed);
        let is_packed = set_palette(&mut encoder, &style.palette, style.width);
        encoder.set_compression(Compression::Fast);
        encoder.set_filter(Filter::Up);
        let mut writer = encoder.write_header().expect(CANNOT_FAIL);
        let mut stream = writer.stream_writer().expect(CANNOT_FAIL);
        draw_in_bands(&picture, |dots| stream.write_all(&image_data(dots, is_packed)).expect(CANNOT_FAIL));
        stream.finish().expect(CANNOT_FAIL);
        writer.finish().expect(CANNOT_FAIL);
        out
    })
}

impl Image {
    /// The screen at this instant.
    pub fn of_screen(machine: &Machine) -> Self {
        let framebuffer =
            machine.with_video(|video| Framebuffer::<u32>::of(&video.picture_at(machine.now())));
        Self { width: framebuffer.width(), dots: framebuffer.dots().into() }
    }

    pub fn height(&self) -> usize {
        self.dots.len() / self.width.max(1)
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut out = Vec::new();
        finish(encoder(&mut out, self.width, self.height(), ColorType::Rgb), &super::rgb_bytes(&self.dots));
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
