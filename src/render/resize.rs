//! Scales an image to any size and shape.

use super::png::Image;

/// The largest size of this shape that fits in `room`.
pub fn fitted((width, height): (usize, usize), room: (usize, usize)) -> (usize, usize) {
    (room.0.min(room.1 * width / height).max(1), room.1.min(room.0 * height / width).max(1))
}

/// Scales each line to `new_width`, and makes it a column. Each new dot is the mean of those that it covers.
fn scaled_and_transposed(image: &Image, new_width: usize) -> Image {
    let (width, height) = (image.width, image.height());
    let mut dots = vec![0; new_width * height];
    for (y, line) in image.dots.chunks(width).enumerate() {
        for x in 0..new_width {
            // On a ruler of `width * new_width` units.
            let (start, end, mut sums) = (x * width, (x + 1) * width, [width / 2; 4]);
            for (source, dot) in line.iter().enumerate().take(end.div_ceil(new_width)).skip(start / new_width)
            {
                let share = end.min((source + 1) * new_width) - start.max(source * new_width);
                for (sum, channel) in sums.iter_mut().zip(dot.to_be_bytes()) {
                    *sum += share * usize::from(channel);
                }
            }
            dots[x * height + y] = u32::from_be_bytes(sums.map(|sum| (sum / width) as u8));
        }
    }
    Image { width: height, dots }
}

pub fn resized(image: &Image, (width, height): (usize, usize)) -> Image {
    scaled_and_transposed(&scaled_and_transposed(image, width), height)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_dot_of_a_resized_image_is_the_mean_of_those_that_it_covers() {
        let image = Image { width: 3, dots: vec![0, 90, 180, 0x3C00, 0x3C00 + 90, 0x3C00 + 180] };
        assert_eq!(resized(&image, (2, 1)).dots, [0x1E00 + 30, 0x1E00 + 150]);
        assert_eq!(resized(&image, (6, 2)).dots[..6], [0, 0, 90, 90, 180, 180]);
    }
}
