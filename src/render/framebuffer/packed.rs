//! Graphics straight from video memory to dots. Changes are found in the packed bytes, which are fewer.

use super::Dot;
use crate::hardware::video::{PACKED_BLOCK, PackedLine, Palette};
use std::ops::Range;

/// The dots that a byte of the CGA's formats stands for, in the current palette.
#[derive(Clone, Default)]
pub struct Unpacker<D> {
    pairs: Vec<[D; 4]>,
}

/// Copies `new` to `shown`, and returns the blocks from the first that differed to the last.
#[inline(always)]
fn refresh<const BYTES: usize>(shown: &mut [u8], new: &[u8]) -> Range<usize> {
    let (mut first, mut end) = (usize::MAX, 0);
    let blocks = shown.as_chunks_mut::<BYTES>().0.iter_mut().zip(new.as_chunks().0);
    for (number, (shown, new)) in blocks.enumerate() {
        // In words, since comparing the arrays would be a call.
        let words = shown.as_chunks().0.iter().zip(new.as_chunks().0);
        if words.fold(0, |bits, (&old, &new)| bits | u64::from_ne_bytes(old) ^ u64::from_ne_bytes(new)) != 0 {
            *shown = *new;
            first = first.min(number);
            end = number + 1;
        }
    }
    first..end
}

impl<D: Dot> Unpacker<D> {
    pub fn set_palette(&mut self, palette: &Palette) {
        let dots = |byte: u8| [6, 4, 2, 0].map(|shift| D::of(byte >> shift & 3, palette));
        self.pairs.clear();
        self.pairs.extend((0..=u8::MAX).map(dots));
    }

    /// Draws what differs from `shown`, or everything if `is_new`, and returns those columns.
    #[inline(always)]
    pub fn update(
        &self,
        line: PackedLine,
        palette: &Palette,
        is_new: bool,
        shown: &mut [u8],
        dots: &mut [D],
    ) -> Option<Range<usize>> {
        let changed = match line {
            PackedLine::Bits(bytes) => refresh::<{ PACKED_BLOCK / 8 }>(shown, bytes),
            PackedLine::Pairs(bytes) => refresh::<{ PACKED_BLOCK / 4 }>(shown, bytes),
            PackedLine::Bytes(bytes) => refresh::<PACKED_BLOCK>(shown, bytes),
            PackedLine::Planes(planes) => {
                let (mut first, mut end) = (usize::MAX, 0);
                for (number, plane) in planes.into_iter().enumerate() {
                    let changed = refresh::<{ PACKED_BLOCK / 8 }>(&mut shown[number * plane.len()..], plane);
                    first = first.min(changed.start);
                    end = end.max(changed.end);
                }
                first..end
            }
        };
        if !is_new && changed.is_empty() {
            return None;
        }
        let columns =
            if is_new { 0..dots.len() } else { changed.start * PACKED_BLOCK..changed.end * PACKED_BLOCK };
        self.draw(line, palette, columns.start, &mut dots[columns.clone()]);
        Some(columns)
    }

    #[inline(always)]
    fn draw(&self, line: PackedLine, palette: &Palette, column: usize, dots: &mut [D]) {
        match line {
            PackedLine::Bits(bytes) => {
                let (clear, set) = (D::of(0, palette), D::of(1, palette));
                for (dots, &byte) in dots.as_chunks_mut().0.iter_mut().zip(&bytes[column / 8..]) {
                    *dots = D::MASKS[usize::from(byte)].map(|mask| clear ^ ((clear ^ set) & mask));
                }
            }
            PackedLine::Pairs(bytes) => {
                let pairs = &self.pairs[..256];
                for (dots, &byte) in dots.as_chunks_mut().0.iter_mut().zip(&bytes[column / 4..]) {
                    *dots = pairs[usize::from(byte)];
                }
            }
            PackedLine::Bytes(bytes) => D::convert(&bytes[column..][..dots.len()], palette, dots),
            PackedLine::Planes([first, second, third, fourth]) => {
                let at = column / 8;
                D::convert_planes([&first[at..], &second[at..], &third[at..], &fourth[at..]], palette, dots);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::hardware::video::{Phase, Pointer};
    use crate::render::Framebuffer;
    use crate::{Adapter, Config, Machine, Random};

    #[test]
    fn after_any_changes_the_dots_are_those_that_each_line_gives() {
        let vga = [0x04, 0x06, 0x0D, 0x0E, 0x10, 0x12, 0x13].map(|mode| (Adapter::Vga, mode));
        for (adapter, mode) in vga.into_iter().chain([(Adapter::Cga, 0x04), (Adapter::Cga, 0x06)]) {
            let (machine, random) =
                (Machine::new(&Config { adapter, ..Config::default() }), &mut Random::new(1));
            let (pc, mut colours, mut numbers) =
                (machine.pc(), Framebuffer::<u32>::default(), Framebuffer::<u8>::default());
            pc.board().bios().set_mode(mode);
            for round in 0..4 {
                for _ in 0..2_000 {
                    pc.write_port(0x3C4, 2);
                    pc.write_port(
                        0x3C5,
                        if mode < 0x0D || mode == 0x13 { 15 } else { random.below(16) as u8 },
                    );
                    let (segment, size) = if mode < 0x0D { (0xB800, 0x4000) } else { (0xA000, 0x1_0000) };
                    pc.poke(segment, random.below(size) as u16, random.below(256) as u8);
                }
                // The pointer comes and goes, and from the third round on a line wraps around memory's end.
                let pointer = Pointer::Graphics { x: 60, y: 9, and: [0x0FF0; 16], xor: [0x3C3C; 16] };
                pc.board().bus.devices.video.set_pointer((round == 1).then_some(pointer));
                pc.write_port(0x3D4, 0x0C);
                pc.write_port(0x3D5, if round < 2 { 0 } else { 0xFF });
                machine.with_video(|video| {
                    let (picture, mut buffer) = (video.picture(Phase::LIT), Vec::new());
                    colours.update(&picture);
                    numbers.update(&picture);
                    let lines =
                        (0..picture.style.height).flat_map(|line| picture.line(line, &mut buffer).to_vec());
                    let expected = Vec::from_iter(lines);
                    assert!(numbers.dots() == expected, "{mode:02X} {round}");
                    let expected = expected.iter().map(|&dot| picture.style.palette.colour(dot));
                    assert!(colours.dots().iter().copied().eq(expected), "{mode:02X} {round}");
                });
            }
        }
    }
}
