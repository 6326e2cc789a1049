//! Reads the picture for an entry's placard from a PNG or JPEG file.

use crate::render::png::Image;
use crate::render::resize::{fitted, resized};
use std::io::{Cursor, Read};
use std::path::Path;
use std::sync::Arc;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

/// The extensions of a picture beside an entry, in order of preference.
pub const EXTENSIONS: [&str; 3] = ["png", "jpg", "jpeg"];
const LARGEST_FILE: u64 = 64 << 20;
const MOST_DOTS: usize = 64_000_000;
/// A larger picture is reduced to fit this, which is more than a placard has on a screen of 1920x1200.
const KEPT_SIZE: (usize, usize) = (960, 800);
/// Both black and white drawings show on this grey.
const BEHIND_TRANSPARENT: u32 = 0xAA;
const EXIF_ORIENTATION: usize = 0x112;

type Decoded = Result<Image, Box<dyn std::error::Error>>;

#[derive(Clone)]
pub struct Picture {
    pub image: Arc<Image>,
    pub aspect: (usize, usize),
}

fn check_size(width: usize, height: usize) -> Result<(), String> {
    match width.saturating_mul(height) {
        1..=MOST_DOTS => Ok(()),
        _ => {
            Err(format!("it has {width}x{height} pixels, and the limit is {} million", MOST_DOTS / 1_000_000))
        }
    }
}

/// A dot from its grey or RGB samples, which an alpha sample may follow.
fn dot(samples: &[u8]) -> u32 {
    let (colour, alpha) = match *samples {
        [red, green, blue, alpha] => ([red, green, blue], alpha),
        [red, green, blue] => ([red, green, blue], u8::MAX),
        [grey, alpha] => ([grey; 3], alpha),
        _ => ([samples[0]; 3], u8::MAX),
    };
    let alpha = u32::from(alpha);
    let blended = |channel: u8| (u32::from(channel) * alpha + BEHIND_TRANSPARENT * (255 - alpha)) / 255;
    blended(colour[0]) << 16 | blended(colour[1]) << 8 | blended(colour[2])
}

fn decode_png(bytes: &[u8]) -> Decoded {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    check_size(reader.info().width as usize, reader.info().height as usize)?;
    let mut data = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut data)?;
    let dots = data[..frame.buffer_size()].chunks(frame.color_type.samples()).map(dot).collect();
    Ok(Image { width: frame.width as usize, dots })
}

fn decode_jpeg(bytes: &[u8]) -> Decoded {
    let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(bytes), options);
    decoder.decode_headers()?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    check_size(width, height)?;
    let data = decoder.decode()?;
    let dots = data.chunks_exact((data.len() / (width * height)).max(1)).map(dot).collect();
    let orientation = decoder.exif().and_then(|exif| orientation(exif));
    Ok(upright(Image { width, dots }, orientation.unwrap_or(1)))
}

/// How the camera was held, from the first directory of the TIFF structure that Exif uses.
fn orientation(exif: &[u8]) -> Option<usize> {
    let number = |at: usize, length: usize| {
        let mut bytes = exif.get(at..)?.get(..length)?.to_vec();
        if exif.starts_with(b"II") {
            bytes.reverse();
        }
        Some(bytes.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    };
    let directory = number(4, 4)?;
    let mut entries = (0..number(directory, 2)?).map(|index| directory + 2 + 12 * index);
    number(entries.find(|&entry| number(entry, 2) == Some(EXIF_ORIENTATION))? + 8, 2)
}

fn upright(image: Image, orientation: usize) -> Image {
    if !(2..=8).contains(&orientation) {
        return image;
    }
    let (width, height) = (image.width, image.height());
    let is_on_its_side = orientation >= 5;
    let new_width = if is_on_its_side { height } else { width };
    let source = |at: usize| {
        let (x, y) = (at % new_width, at / new_width);
        let (x, y) = if is_on_its_side { (y, x) } else { (x, y) };
        let x = if matches!(orientation, 2 | 3 | 7 | 8) { width - 1 - x } else { x };
        let y = if matches!(orientation, 3 | 4 | 6 | 7) { height - 1 - y } else { y };
        image.dots[y * width + x]
    };
    Image { width: new_width, dots: (0..image.dots.len()).map(source).collect() }
}

/// A screenshot has the dots of its video mode, which filled a 4:3 screen whatever their number.
fn aspect_of(size: (usize, usize)) -> (usize, usize) {
    match size {
        (160 | 320 | 360 | 640 | 720, 100 | 200 | 240 | 350 | 400) | (360 | 720, 480) => (4, 3),
        _ => size,
    }
}

impl Picture {
    pub fn load(path: &Path) -> Result<Self, String> {
        let mut bytes = Vec::new();
        let read =
            std::fs::File::open(path).and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes));
        let decoded = match read {
            Err(cause) => Err(cause.into()),
            Ok(size) if size as u64 > LARGEST_FILE => {
                Err(format!("it is larger than the limit of {} MB", LARGEST_FILE >> 20).into())
            }
            Ok(_) if bytes.starts_with(b"\x89PNG") => decode_png(&bytes),
            Ok(_) if bytes.starts_with(b"\xFF\xD8") => decode_jpeg(&bytes),
            Ok(_) => Err("it is not a PNG or JPEG file".into()),
        };
        let name = path.file_name().unwrap_or_default().display();
        let mut image =
            decoded.map_err(|cause| format!("{name} cannot be shown: {}", cause.to_string().trim()))?;
        let size = (image.width, image.height());
        if size.0 > KEPT_SIZE.0 || size.1 > KEPT_SIZE.1 {
            image = resized(&image, fitted(size, KEPT_SIZE));
        }
        Ok(Self { image: Arc::new(image), aspect: aspect_of(size) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_photograph_is_turned_as_its_exif_data_says() {
        let big_endian =
            b"MM\0*\0\0\0\x08\0\x02\x01\x0F\0\x02\0\0\0\x02x\0\0\0\x01\x12\0\x03\0\0\0\x01\0\x06\0\0";
        assert_eq!(orientation(big_endian), Some(6));
        assert_eq!(orientation(b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x08\0\0\0"), Some(8));
        assert!((0..big_endian.len() - 2).all(|end| orientation(&big_endian[..end]).is_none()));
        let turned = |orientation| upright(Image { width: 3, dots: vec![1, 2, 3, 4, 5, 6] }, orientation);
        assert_eq!((turned(3).width, turned(3).dots), (3, vec![6, 5, 4, 3, 2, 1]));
        // 6 needs a quarter turn clockwise, and 8 one the other way.
        assert_eq!((turned(6).width, turned(6).dots), (2, vec![4, 1, 5, 2, 6, 3]));
        assert_eq!(turned(8).dots, [3, 6, 2, 5, 1, 4]);
    }

    #[test]
    fn transparent_dots_are_grey() {
        assert_eq!([dot(&[1, 2, 3, 255]), dot(&[1, 2, 3, 0]), dot(&[7])], [0x01_0203, 0xAA_AAAA, 0x07_0707]);
    }
}
