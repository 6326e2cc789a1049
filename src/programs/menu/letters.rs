//! Large letters for the logo, made of half blocks: two dots to a cell.

use crate::cp437;
use crate::hardware::video::fonts::CGA_8X8;

const FONT_SIZE: usize = 8;
const SPACE_WIDTH: u32 = 3;
/// The capitals and digits that `NARROW_FONT` has, in its order.
const NARROW_GLYPHS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-.!' ";
/// Five lines of dots. A `|` ends each glyph.
#[rustfmt::skip]
const NARROW_FONT: [&str; 5] = [
    " # |## | ##|## |###|###| ###|# #|###|  #|# #|#  |#   #|#  #| ## |## | ## |## | ##|###|# #|# #|#   #|# #|# #|###|###| # |###|###|# #|###|###|###|###|###|  | |#|#| |",
    "# #|# #|#  |# #|#  |#  |#   |# #| # |  #|# #|#  |## ##|## #|#  #|# #|#  #|# #|#  | # |# #|# #|#   #|# #|# #|  #|# #|## |  #|  #|# #|#  |#  |  #|# #|# #|  | |#|#| |",
    "###|## |#  |# #|## |## |# ##|###| # |  #|## |#  |# # #|# ##|#  #|## |#  #|## | # | # |# #|# #|# # #| # | # | # |# #| # |###| ##|###|###|###|  #|###|###|##| |#| | |",
    "# #|# #|#  |# #|#  |#  |#  #|# #| # |# #|# #|#  |#   #|#  #|#  #|#  |# # |# #|  #| # |# #|# #|## ##|# #| # |#  |# #| # |#  |  #|  #|  #|# #|  #|# #|  #|  | | | | |",
    "# #|## | ##|## |###|#  | ## |# #|###| # |# #|###|#   #|#  #| ## |#  | # #|# #|## | # |###| # |#   #|# #| # |###|###|###|###|###|  #|###|###|  #|###|###|  |#|#| | |",
];

/// Rows of half blocks for lines of dots that are equally long.
fn half_blocks(lines: &[Vec<bool>]) -> Vec<String> {
    let row = |pair: &[Vec<bool>]| {
        let is_set = |line: usize, x: usize| usize::from(pair.get(line).is_some_and(|dots| dots[x]));
        let cells = (0..pair[0].len()).map(|x| [' ', '▀', '▄', '█'][is_set(0, x) | is_set(1, x) << 1]);
        cells.collect::<String>().trim_end().into()
    };
    lines.chunks(2).map(row).collect()
}

/// `text` in the 8x8 font, with one column between letters.
pub fn large(text: &str) -> Vec<String> {
    let mut lines = vec![Vec::new(); FONT_SIZE];
    for code in text.chars().map(|glyph| cp437::from_char(glyph).unwrap_or(b'?')) {
        let glyph = &CGA_8X8[usize::from(code) * FONT_SIZE..][..FONT_SIZE];
        let bits = match glyph.iter().fold(0, |ink, line| ink | line) {
            0 => 0..SPACE_WIDTH,
            ink => ink.trailing_zeros()..u8::BITS - ink.leading_zeros(),
        };
        for (line, dots) in lines.iter_mut().zip(glyph) {
            line.extend(bits.clone().rev().map(|bit| dots >> bit & 1 == 1).chain([false]));
        }
    }
    half_blocks(&lines)
}

/// `text` in capitals of about four columns each, or `None` if it has a sign that they lack.
pub fn narrow(text: &str) -> Option<Vec<String>> {
    let mut lines = vec![Vec::new(); NARROW_FONT.len()];
    for glyph in text.chars() {
        let index = NARROW_GLYPHS.find(glyph.to_ascii_uppercase())?;
        for (line, glyphs) in lines.iter_mut().zip(NARROW_FONT) {
            line.extend(glyphs.split('|').nth(index)?.chars().map(|dot| dot == '#').chain([false]));
        }
    }
    Some(half_blocks(&lines))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_narrow_glyph_is_a_rectangle() {
        let widths = NARROW_FONT.map(|line| line.split_terminator('|').map(str::len).collect::<Vec<_>>());
        assert!(widths.iter().all(|line| *line == widths[0] && line.len() == NARROW_GLYPHS.len()));
        assert_eq!(narrow("Hi").unwrap(), ["█ █ ▀█▀", "█▀█  █", "▀ ▀ ▀▀▀"]);
        assert_eq!(narrow("é"), None);
    }
}
