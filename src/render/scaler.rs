//! Scales the framebuffer to the largest 4:3 picture that fits a window.
//!
//! Each window pixel is the mean of the dots that it covers. Edges stay sharp, and every stroke keeps the
//! same weight, where nearest-neighbour scaling would make some a pixel wider than others.

use super::crt;
use super::framebuffer::Area;
use super::vector::{self, Blend, Group, LANES, vectorised};
use std::ops::Range;

/// The weights of one pixel add up to this.
const WHOLE: u16 = 256;

/// For each pixel along one axis, the dots that it covers and by how much.
struct Axis {
    dots: usize,
    first_dots: Vec<usize>,
    /// `span` for each pixel.
    weights: Vec<u16>,
    span: usize,
}

impl Axis {
    fn new(dots: usize, pixels: usize) -> Self {
        let span = (dots.div_ceil(pixels) + 1).min(dots);
        let first_dots: Vec<usize> =
            (0..pixels).map(|pixel| (pixel * dots / pixels).min(dots - span)).collect();
        // On a ruler of dots x pixels units, how much of the pixel lies before the dot.
        let before = |pixel: usize, dot: usize| {
            (dot * pixels).saturating_sub(pixel * dots).min(dots) * usize::from(WHOLE) / dots
        };
        let shares = |(pixel, &first)| {
            (first..first + span).map(move |dot| (before(pixel, dot + 1) - before(pixel, dot)) as u16)
        };
        Self { dots, weights: first_dots.iter().enumerate().flat_map(shares).collect(), first_dots, span }
    }

    fn pixels(&self) -> usize {
        self.first_dots.len()
    }

    fn taps(&self, pixel: usize) -> (usize, &[u16]) {
        (self.first_dots[pixel], &self.weights[pixel * self.span..][..self.span])
    }

    /// The pixels that show any of `dots`, or lie within `margin` dots of them.
    fn covering(&self, dots: &Range<usize>, margin: usize) -> Range<usize> {
        let (start, end) = (dots.start.saturating_sub(margin), (dots.end + margin).min(self.dots));
        start * self.pixels() / self.dots..(end * self.pixels()).div_ceil(self.dots)
    }
}

/// An axis, laid out for vector instructions.
struct Groups {
    groups: Vec<Group>,
    weights: Vec<[u32; LANES]>,
    reach: usize,
}

impl Groups {
    /// The last group repeats the last pixel.
    fn new(axis: &Axis) -> Self {
        let (mut groups, mut weights) = (Vec::new(), Vec::new());
        for start in (0..axis.pixels()).step_by(LANES) {
            let taps: [_; LANES] =
                std::array::from_fn(|lane| axis.taps((start + lane).min(axis.pixels() - 1)));
            let first_dot = axis.first_dots[start];
            groups.push(Group { first_dot, offsets: taps.map(|(first, _)| (first - first_dot) as u32) });
            weights.extend(
                (0..axis.span).map(|tap| taps.map(|(_, weights)| u32::from(weights[tap]) * 0x1_0001)),
            );
        }
        let farthest = groups.iter().map(|group| group.offsets[LANES - 1] as usize).max().unwrap_or(0);
        Self { groups, weights, reach: farthest / LANES + 1 }
    }
}

pub struct Scaler {
    source: (usize, usize),
    window: (usize, usize),
    across: Axis,
    groups: Groups,
    down: Axis,
    crt: bool,
    /// The last few lines of dots, scaled across; line `n` is in slot `n % down.span`.
    lines: Vec<Vec<[u32; LANES]>>,
    /// A line of dots, with room after it for a vector to overhang.
    padded: Vec<u32>,
    /// The channels of a row of pixels, while more than two lines are added up.
    sums: Vec<u16>,
    pixels: Vec<u32>,
}

impl Scaler {
    /// Sizes are width and height.
    pub fn new(source: (usize, usize), window: (usize, usize), crt: bool) -> Self {
        let window = (window.0.max(1), window.1.max(1));
        let (width, height) = (window.0.min(window.1 * 4 / 3).max(1), window.1.min(window.0 * 3 / 4).max(1));
        let (across, mut down) = (Axis::new(source.0, width), Axis::new(source.1, height));
        if crt {
            for (pixel, weights) in down.weights.chunks_mut(down.span).enumerate() {
                let beam = crt::beam(pixel, source.1, height);
                for weight in weights {
                    *weight = (f32::from(*weight) * beam) as u16;
                }
            }
        }
        let groups = Groups::new(&across);
        let lines = vec![vec![[0; LANES]; groups.groups.len()]; down.span];
        let padded = vec![0; source.0 + groups.reach * LANES];
        let pixels = vec![0; window.0 * window.1];
        Self { source, window, across, groups, down, crt, lines, padded, sums: Vec::new(), pixels }
    }

    pub fn fits(&self, source: (usize, usize), window: (usize, usize)) -> bool {
        (self.source, self.window) == (source, window)
    }

    /// The whole window, black bars included.
    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    /// Where the picture lies between the black bars.
    pub fn picture_area(&self) -> Area {
        let centred = |pixels: usize, room: usize| (room - pixels) / 2..(room - pixels) / 2 + pixels;
        Area {
            columns: centred(self.across.pixels(), self.window.0),
            lines: centred(self.down.pixels(), self.window.1),
        }
    }

    pub fn window_size(&self) -> (usize, usize) {
        self.window
    }

    /// Replaces the pixels of `area`, until they are next drawn.
    pub(super) fn cover(&mut self, area: &Area, pixels: &[u32]) {
        for (line, pixels) in area.lines.clone().zip(pixels.chunks(area.columns.len())) {
            self.pixels[line * self.window.0..][area.columns.clone()].copy_from_slice(pixels);
        }
    }

    /// Redraws the pixels that `area` of `dots` shows in, and returns where they are in the window.
    pub fn draw(&mut self, dots: &[u32], area: &Area) -> Area {
        let (margin_across, margin_down) = if self.crt { crt::GLOW_REACH } else { (0, 0) };
        let (columns, rows) = (
            self.across.covering(&area.columns, margin_across),
            self.down.covering(&area.lines, margin_down),
        );
        let (left, top) =
            ((self.window.0 - self.across.pixels()) / 2, (self.window.1 - self.down.pixels()) / 2);
        vectorised(
            #[inline(always)]
            || {
                let mut next_line = 0;
                for row in rows.clone() {
                    let first = self.down.first_dots[row];
                    for line in next_line.max(first)..first + self.down.span {
                        self.scale_across(dots, line, columns.clone());
                    }
                    next_line = first + self.down.span;
                    self.blend_down(row, columns.clone(), (top + row) * self.window.0 + left);
                }
            },
        );
        Area { columns: left + columns.start..left + columns.end, lines: top + rows.start..top + rows.end }
    }

    #[inline(always)]
    fn scale_across(&mut self, dots: &[u32], line: usize, columns: Range<usize>) {
        let width = self.source.0;
        let needed =
            self.across.first_dots[columns.start]..self.across.first_dots[columns.end - 1] + self.across.span;
        let glowing = self.crt.then(|| crt::glow(dots, width, line, needed));
        let (span, reach) = (self.across.span, self.groups.reach);
        // Dots beyond the line's end have weight 0, but a vector load still reads them.
        let dots = match glowing.as_deref().unwrap_or(&dots[line * width..]) {
            dots if dots.len() >= self.padded.len() => dots,
            dots => {
                self.padded[..width].copy_from_slice(&dots[..width]);
                &self.padded
            }
        };
        let (first, end) = (columns.start / LANES, columns.end.div_ceil(LANES));
        let (groups, weights) = (&self.groups.groups[first..end], &self.groups.weights[first * span..]);
        vector::blend(
            dots,
            Blend { groups, weights, span, reach },
            &mut self.lines[line % self.down.span][first..],
        );
    }

    #[inline(always)]
    fn blend_down(&mut self, row: usize, columns: Range<usize>, row_start: usize) {
        let (first, weights) = self.down.taps(row);
        let line = |tap: usize| -> &[u8] {
            bytemuck::cast_slice(&self.lines[(first + tap) % self.down.span].as_flattened()[columns.clone()])
        };
        let out: &mut [u8] = bytemuck::cast_slice_mut(&mut self.pixels[row_start..][columns.clone()]);
        let mut taps = weights.iter().enumerate().filter(|&(_, &weight)| weight > 0);
        match (taps.next(), taps.next(), taps.next()) {
            (Some((tap, &WHOLE)), ..) => out.copy_from_slice(line(tap)),
            (Some((upper_tap, &upper)), Some((lower_tap, &lower)), None) => {
                vector::mix([(line(upper_tap), upper), (line(lower_tap), lower)], out);
            }
            _ => {
                self.sums.clear();
                self.sums.resize(out.len(), 0);
                for (tap, &weight) in weights.iter().enumerate().filter(|&(_, &weight)| weight > 0) {
                    for (sum, &channel) in self.sums.iter_mut().zip(line(tap)) {
                        *sum += u16::from(channel) * weight;
                    }
                }
                for (out, &sum) in out.iter_mut().zip(&self.sums) {
                    *out = (sum >> 8) as u8;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pc::Random;

    const SOURCE: (usize, usize) = (720, 400);
    const ALL: Area = Area { columns: 0..720, lines: 0..400 };

    #[test]
    fn a_1080p_screen_gets_1440x1080_between_black_bars() {
        let mut scaler = Scaler::new(SOURCE, (1920, 1080), false);
        assert_eq!(
            scaler.draw(&vec![0xFF_FFFF; 720 * 400], &ALL),
            Area { columns: 240..1680, lines: 0..1080 }
        );
        assert!(
            scaler
                .pixels()
                .chunks(1920)
                .all(|row| row[239..241] == [0, 0xFF_FFFF] && row[1679..1681] == [0xFF_FFFF, 0])
        );
    }

    #[test]
    fn every_stroke_has_the_same_weight_at_any_size() {
        let stripes: Vec<u32> = (0..720 * 400).map(|dot| if dot % 9 == 4 { 0xFF } else { 0 }).collect();
        for width in [480, 800, 960, 1120] {
            let mut scaler = Scaler::new(SOURCE, (width, width * 3 / 4), false);
            scaler.draw(&stripes, &ALL);
            for cell in scaler.pixels()[..width].chunks(width / 80) {
                assert!(
                    cell.iter().sum::<u32>().abs_diff(255 * width as u32 / 720) <= 3,
                    "{width}: {cell:?}"
                );
            }
        }
    }

    #[test]
    fn redrawing_an_area_equals_redrawing_everything() {
        let mut random = Random::new(5);
        for (window, crt) in [
            ((1, 1), true),
            ((3, 900), false),
            ((333, 251), true),
            ((1001, 700), false),
            (if cfg!(unoptimised) { (730, 420) } else { (1440, 1080) }, true),
        ] {
            let mut dots = vec![0x12_3456; 720 * 400];
            let [mut in_part, mut whole] = [(); 2].map(|()| Scaler::new(SOURCE, window, crt));
            in_part.draw(&dots, &ALL);
            for (x, y) in [(0, 0), (711, 384), (351, 192)] {
                for dot in 0..9 * 16 {
                    dots[(y + dot / 9) * 720 + x + dot % 9] = random.below(1 << 24) as u32;
                }
                in_part.draw(&dots, &Area { columns: x..x + 9, lines: y..y + 16 });
            }
            whole.draw(&dots, &ALL);
            assert!(in_part.pixels() == whole.pixels(), "{window:?}");
        }
    }
}
