//! The colours and attributes of a terminal's cell.

use crate::dos::ansi::SWAP_RED_AND_BLUE;
use crate::hardware::video::Picture;

/// A terminal of 256 colours has its own sixteen, then a cube of these levels, then greys.
const CUBE_START: u8 = 16;
const CUBE_LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
const GREYS_START: u8 = 232;

#[derive(Clone, Copy, PartialEq)]
pub struct CellStyle {
    /// A palette index. Those below [`CUBE_START`] are in the PC's colour order.
    foreground: u8,
    background: u8,
    pub blinking: bool,
    pub underlined: bool,
}

fn distance(one: [u8; 3], other: [u8; 3]) -> u32 {
    one.into_iter().zip(other).map(|(one, other)| u32::from(one.abs_diff(other)).pow(2)).sum()
}

/// The nearest of the cube and the greys to an 0RGB colour.
fn nearest(colour: u32) -> u8 {
    let [_, channels @ ..] = colour.to_be_bytes();
    let steps =
        channels.map(|channel| (0..6).min_by_key(|&step| CUBE_LEVELS[step].abs_diff(channel)).unwrap_or(0));
    // The 24 greys run from 8 in steps of 10.
    let grey = (channels[1].saturating_sub(3) / 10).min(23);
    if distance([8 + 10 * grey; 3], channels) < distance(steps.map(|step| CUBE_LEVELS[step]), channels) {
        return GREYS_START + grey;
    }
    CUBE_START + steps.into_iter().fold(0, |index, step| 6 * index + step as u8)
}

/// The nearest of the sixteen colours of text to one of the cube or the greys.
fn among_sixteen(colour: u8) -> u8 {
    let channels = match colour {
        ..CUBE_START => return colour,
        GREYS_START.. => [8 + 10 * (colour - GREYS_START); 3],
        _ => [36, 6, 1].map(|step| CUBE_LEVELS[usize::from((colour - CUBE_START) / step % 6)]),
    };
    // Red, green and blue each give two thirds, and brightness the last third.
    let levels = |text: u8| [4, 2, 1].map(|bit| u8::from(text & bit != 0) * 0xAA + text / 8 * 0x55);
    (0..16).min_by_key(|&text| distance(levels(text), channels)).unwrap_or(0)
}

impl CellStyle {
    /// From two of the sixteen text colours.
    pub fn standard(foreground: u8, background: u8) -> Self {
        Self { foreground, background, blinking: false, underlined: false }
    }

    pub fn of(picture: &Picture, attribute: u8) -> Self {
        let (foreground, background) = picture.colours(attribute);
        Self {
            foreground,
            background,
            blinking: picture.is_blinking(attribute),
            underlined: picture.is_underlined(attribute),
        }
    }

    /// The nearest palette colours to two 0RGB colours.
    pub fn nearest(foreground: u32, background: u32) -> Self {
        Self::standard(nearest(foreground), nearest(background))
    }

    /// The nearest of the sixteen colours of text, the foreground first.
    pub fn text_colours(self) -> [u8; 2] {
        [self.foreground, self.background].map(among_sixteen)
    }

    /// The SGR sequence for ANSI.SYS and BBS terminals: bold means bright, and there are no bright backgrounds.
    pub fn bbs_sequence(self) -> String {
        let [foreground, background] = self.text_colours();
        let [ink, paper] = [foreground, background].map(|colour| SWAP_RED_AND_BLUE[usize::from(colour & 7)]);
        let (bold, blinking) =
            (if foreground > 7 { ";1" } else { "" }, if self.blinking { ";5" } else { "" });
        format!("\x1b[0{bold}{blinking};3{ink};4{paper}m")
    }

    pub fn sequence(self) -> String {
        let code = |base: u8, colour: u8| match colour {
            ..CUBE_START => (base + SWAP_RED_AND_BLUE[usize::from(colour & 7)] + colour / 8 * 60).to_string(),
            _ => format!("{};5;{colour}", base + 8),
        };
        let (blinking, underlined) =
            (if self.blinking { ";5" } else { "" }, if self.underlined { ";4" } else { "" });
        format!("\x1b[0;{};{}{blinking}{underlined}m", code(30, self.foreground), code(40, self.background))
    }
}
