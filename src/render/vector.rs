//! Wide vector instructions, chosen at run time.

use crate::hardware::video::{PACKED_BLOCK, Palette, combine_planes};

/// Runs `work` compiled for AVX2 if the processor has it.
///
/// Only code that is inlined into it gains, so mark the closure and its hot callees `#[inline(always)]`.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        #[expect(unsafe_code, reason = "the only way to call code for a feature found at run time")]
        // SAFETY: the processor has just reported AVX2.
        return unsafe { with_avx2(work) };
    }
    work()
}

/// The pixels that one vector holds.
pub const LANES: usize = 8;

/// Where the pixels of one vector take their dots from.
pub struct Group {
    pub first_dot: usize,
    /// For each pixel, how much later its own first dot is.
    pub offsets: [u32; LANES],
}

/// How to scale a line of dots: for each group, `span` sets of weights, each twice in its word.
#[derive(Clone, Copy)]
pub struct Blend<'a> {
    pub groups: &'a [Group],
    pub weights: &'a [[u32; LANES]],
    pub span: usize,
    /// How many vectors of dots the offsets of a group may reach into. `dots` must go on for that long.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code, reason = "only AVX2 needs it"))]
    pub reach: usize,
}

/// Makes each pixel the weighted mean of its dots. Weights add up to 256 at most.
pub fn blend(dots: &[u32], how: Blend, pixels: &mut [[u32; LANES]]) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[expect(unsafe_code, reason = "the only way to call code for a feature found at run time")]
        // SAFETY: the processor has just reported AVX2.
        return unsafe { avx2::blend(dots, how, pixels) };
    }
    blend_portable(dots, how, pixels);
}

fn blend_portable(dots: &[u32], how: Blend, pixels: &mut [[u32; LANES]]) {
    for ((group, weights), pixels) in how.groups.iter().zip(how.weights.chunks(how.span)).zip(pixels) {
        for (lane, pixel) in pixels.iter_mut().enumerate() {
            let (mut red_blue, mut green) = (0, 0);
            for (dot, weights) in dots[group.first_dot + group.offsets[lane] as usize..].iter().zip(weights) {
                red_blue += (dot & 0xFF_00FF) * (weights[lane] & 0xFFFF);
                green += (dot & 0xFF00) * (weights[lane] & 0xFFFF);
            }
            *pixel = (red_blue & 0xFF00_FF00 | green & 0xFF_0000) >> 8;
        }
    }
}

/// Adds up two lines of pixels, channel by channel. Their weights add up to 256 at most.
#[inline(always)]
pub fn mix([(above, upper), (below, lower)]: [(&[u8], u16); 2], out: &mut [u8]) {
    // A browser's build is made small, and no loop in it is vectorised.
    if cfg!(target_family = "wasm") {
        let [above, below]: [&[u32]; 2] = [above, below].map(bytemuck::cast_slice);
        let (out, upper, lower): (&mut [u32], u32, u32) =
            (bytemuck::cast_slice_mut(out), upper.into(), lower.into());
        for (index, out) in out.iter_mut().enumerate() {
            let red_blue = (above[index] & 0xFF_00FF) * upper + (below[index] & 0xFF_00FF) * lower;
            let green = (above[index] & 0xFF00) * upper + (below[index] & 0xFF00) * lower;
            *out = (red_blue & 0xFF00_FF00 | green & 0xFF_0000) >> 8;
        }
        return;
    }
    for ((out, &above), &below) in out.iter_mut().zip(above).zip(below) {
        *out = ((u16::from(above) * upper + u16::from(below) * lower) >> 8) as u8;
    }
}

/// Gives each dot its colour in a palette of 16 or 256.
#[inline(always)]
pub fn look_up(colours: &[u8], palette: &Palette, dots: &mut [u32]) {
    #[cfg(target_arch = "x86_64")]
    if palette.len() == 16 && colours.len().is_multiple_of(LANES) && is_x86_feature_detected!("avx2") {
        #[expect(unsafe_code, reason = "the only way to call code for a feature found at run time")]
        // SAFETY: the processor has just reported AVX2.
        return unsafe { avx2::look_up(colours.as_chunks().0, palette, dots.as_chunks_mut().0) };
    }
    let ((groups, last_dots), (colour_groups, last_colours)) =
        (dots.as_chunks_mut::<LANES>(), colours.as_chunks::<LANES>());
    for (dots, colours) in groups.iter_mut().zip(colour_groups) {
        *dots = colours.map(|colour| palette.colour(colour));
    }
    for (dot, &colour) in last_dots.iter_mut().zip(last_colours) {
        *dot = palette.colour(colour);
    }
}

/// The same for whole blocks of dots that have a bit in each plane.
#[inline(always)]
pub fn look_up_planes(planes: [&[u8]; 4], palette: &Palette, dots: &mut [u32]) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[expect(unsafe_code, reason = "the only way to call code for a feature found at run time")]
        // SAFETY: the processor has just reported AVX2.
        return unsafe { avx2::look_up_planes(planes, palette, dots.as_chunks_mut().0) };
    }
    look_up_planes_portable(planes, palette, dots);
}

fn look_up_planes_portable(planes: [&[u8]; 4], palette: &Palette, dots: &mut [u32]) {
    let mut colours = [0; PACKED_BLOCK];
    for (number, dots) in dots.chunks_mut(PACKED_BLOCK).enumerate() {
        combine_planes(planes.map(|plane| &plane[number * PACKED_BLOCK / 8..]), &mut colours);
        look_up(&colours, palette, dots);
    }
}

/// The compiler does not find these shuffles by itself.
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use super::{Blend, LANES, PACKED_BLOCK, Palette};
    use bytemuck::cast;
    use std::arch::x86_64::*;

    #[target_feature(enable = "avx2")]
    pub fn blend(dots: &[u32], how: Blend, pixels: &mut [[u32; LANES]]) {
        // Any window that is larger than the picture has these, and as constants they unroll the loops.
        match (how.span, how.reach) {
            (2, 1) => blend_as::<2, 1>(dots, how, pixels),
            (3, 2) => blend_as::<3, 2>(dots, how, pixels),
            _ => blend_as::<0, 0>(dots, how, pixels),
        }
    }

    /// With constants of 0, `how` has the span and the reach.
    #[target_feature(enable = "avx2")]
    fn blend_as<const SPAN: usize, const REACH: usize>(
        dots: &[u32],
        how: Blend,
        pixels: &mut [[u32; LANES]],
    ) {
        let (span, reach) = if SPAN == 0 { (how.span, how.reach) } else { (SPAN, REACH) };
        let even_bytes = _mm256_set1_epi16(0xFF);
        for ((group, weights), pixels) in how.groups.iter().zip(how.weights.chunks_exact(span)).zip(pixels) {
            let (offsets, dots): (__m256i, _) =
                (cast(group.offsets), &dots[group.first_dot..][..span + reach * LANES]);
            let (mut red_blue, mut green) = (_mm256_setzero_si256(), _mm256_setzero_si256());
            for (tap, &weights) in weights.iter().enumerate() {
                let picked = |start: usize| {
                    let near =
                        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&dots[tap + start..][..LANES]));
                    _mm256_permutevar8x32_epi32(near, offsets)
                };
                let mut colours = picked(0);
                for start in (1..reach).map(|vector| vector * LANES) {
                    let is_later = _mm256_cmpgt_epi32(offsets, _mm256_set1_epi32(start as i32 - 1));
                    colours = _mm256_blendv_epi8(colours, picked(start), is_later);
                }
                let weighted = |channels| _mm256_mullo_epi16(channels, cast(weights));
                red_blue = _mm256_add_epi16(red_blue, weighted(_mm256_and_si256(colours, even_bytes)));
                green = _mm256_add_epi16(green, weighted(_mm256_srli_epi16::<8>(colours)));
            }
            *pixels = cast(_mm256_or_si256(
                _mm256_srli_epi16::<8>(red_blue),
                _mm256_andnot_si256(even_bytes, green),
            ));
        }
    }

    /// The low three bits of `colours` choose within a half of the palette, and the sign of `is_bright` the half.
    #[target_feature(enable = "avx2")]
    #[inline]
    fn of_sixteen([dark, bright]: [__m256; 2], colours: __m256i, is_bright: __m256i) -> [u32; LANES] {
        let (dark, bright) =
            (_mm256_permutevar8x32_ps(dark, colours), _mm256_permutevar8x32_ps(bright, colours));
        cast(_mm256_blendv_ps(dark, bright, _mm256_castsi256_ps(is_bright)))
    }

    fn first_sixteen(palette: &Palette) -> [__m256; 2] {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&palette[..16]))
    }

    #[target_feature(enable = "avx2")]
    pub fn look_up(colours: &[[u8; LANES]], palette: &Palette, dots: &mut [[u32; LANES]]) {
        let widened = |colours| _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(colours)));
        let sixteen = first_sixteen(palette);
        for (dots, &colours) in dots.iter_mut().zip(colours) {
            *dots = of_sixteen(sixteen, widened(colours), _mm256_slli_epi32::<28>(widened(colours)));
        }
    }

    #[target_feature(enable = "avx2")]
    pub fn look_up_planes(planes: [&[u8]; 4], palette: &Palette, dots: &mut [[u32; PACKED_BLOCK]]) {
        let sixteen = first_sixteen(palette);
        let (to_top, to_bottom) =
            (_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0));
        for (number, dots) in dots.iter_mut().enumerate() {
            let eight =
                |plane: usize| _mm_cvtsi64_si128(i64::from_le_bytes(planes[plane].as_chunks().0[number]));
            let (low, high) = (_mm_unpacklo_epi8(eight(0), eight(1)), _mm_unpacklo_epi8(eight(2), eight(3)));
            // For each address, a word with its byte of every plane.
            let words: [i32; 8] = cast([_mm_unpacklo_epi16(low, high), _mm_unpackhi_epi16(low, high)]);
            for (dots, word) in dots.as_chunks_mut().0.iter_mut().zip(words) {
                let word = _mm256_set1_epi32(word);
                let bits = _mm256_and_si256(_mm256_srlv_epi32(word, to_bottom), _mm256_set1_epi8(1));
                let halves = _mm256_maddubs_epi16(bits, _mm256_set1_epi32(0x0004_0201));
                let colours = _mm256_madd_epi16(halves, _mm256_set1_epi16(1));
                *dots = of_sixteen(sixteen, colours, _mm256_sllv_epi32(word, to_top));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pc::Random;

    #[test]
    fn planes_give_the_same_colours_with_any_instructions() {
        let mut random = Random::new(3);
        let palette = crate::Machine::new(&Default::default())
            .with_video(|video| video.picture(crate::hardware::video::Phase::LIT).style.palette);
        let planes: [[u8; 16]; 4] = std::array::from_fn(|_| std::array::from_fn(|_| random.below(256) as u8));
        let (planes, [mut chosen, mut plain]) = (planes.each_ref().map(|plane| &plane[..]), [[0; 128]; 2]);
        look_up_planes(planes, &palette, &mut chosen);
        look_up_planes_portable(planes, &palette, &mut plain);
        assert_eq!(chosen, plain);
    }

    #[test]
    fn a_blend_is_the_same_with_any_instructions() {
        let mut random = Random::new(3);
        let mut below = |limit: usize| random.below(limit as _) as u32;
        for (span, reach) in [(2, 1), (3, 2), (5, 4)] {
            let dots: Vec<u32> = (0..64).map(|_| below(1 << 24)).collect();
            let groups = [Group { first_dot: 7, offsets: std::array::from_fn(|_| below(reach * LANES)) }];
            let weights: Vec<_> =
                (0..span).map(|_| std::array::from_fn(|_| below(256 / span + 1) * 0x1_0001)).collect();
            let how = Blend { groups: &groups, weights: &weights, span, reach };
            let [mut chosen, mut plain] = [[[0; LANES]]; 2];
            blend(&dots, how, &mut chosen);
            blend_portable(&dots, how, &mut plain);
            assert_eq!(chosen, plain);
        }
    }
}
